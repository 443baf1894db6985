//! When a vessel stops pushing, so that the engine can put its body to sleep.
//!
//! A force that someone else has applied cannot be read from an engine, and on a heavy ship it may
//! take a minute to show. So the body is never *put* to sleep. It is stopped, and its lift and weight
//! are taken away together. From then on any velocity at all is a push. That ends the rest, and the
//! motion that was stopped is given back, so nothing is lost however small it is.

use glam::{Mat3, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::fitted::Pulls;
use super::lift::LiftModel;
use super::workspace::Probes;
use crate::Body;
use crate::flooding::{Flooded, Flooding};
use crate::sleep::{STILL_ANGLE, STILL_DISTANCE, STILL_TIME, Stillness, grounded_share};
use crate::spatial::{Twist, Wrench};
use crate::statics::{Buoyancy, Floating};
use crate::water::Samples;

/// m/s of drift that rounding in a hull's forces can keep up for ever.
const ROUNDING_SPEED: f32 = 1e-5;
/// A rest may cut a glide short by this many metres, or by this share of its length.
const LOST_DISTANCE: f32 = 5e-4;
const LOST_SHARE: f32 = 0.05;
/// m/s and radians a second that count as none, on a body that has been stopped.
const NO_SPEED: f32 = 1e-9;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SleepState {
    stillness: Stillness,
    /// m/s of drift when the body was last found still, if it has stayed so.
    last_drift: Option<f32>,
    /// Where its present glide began.
    glide_start: Option<Vec3>,
    rest: Option<Rest>,
    /// What was taken from the body when its rest began, in world axes.
    stopped_motion: Option<Twist>,
}

/// How things stood when the rest began.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Rest {
    position: Vec3,
    rotation: Mat3,
    /// The surface's height above the body's origin.
    level: f32,
    density: f32,
    weight_share: f32,
    pull: Wrench,
    /// Whether its lines hold it against something. The engine's contacts then leave it a trace of speed.
    is_blocked: bool,
}

/// A wet body in one tick.
pub(super) struct Observation<'a> {
    /// Without the water aboard.
    pub body: &'a Body,
    pub flooding: Option<&'a Flooding>,
    pub probes: &'a Probes,
    pub samples: &'a Samples,
    pub lift: &'a LiftModel,
    pub pulls: &'a dyn Fn() -> Pulls,
    pub dt: f32,
}

impl SleepState {
    pub fn is_resting(&self) -> bool {
        self.rest.is_some()
    }

    pub fn is_checking(&self, position: Vec3, rotation: Mat3, dt: f32) -> bool {
        self.is_resting() || self.stillness.is_due(position, rotation, dt)
    }

    pub fn wake(&mut self) {
        if self.rest.take().is_some() {
            (self.stillness, self.glide_start) = Default::default();
        }
    }

    pub fn take_stopped_motion(&mut self) -> Option<Twist> {
        self.stopped_motion.take()
    }

    /// While the body rests: the share of its weight that is left, and whether to stop it now.
    pub fn update(&mut self, seen: &Observation, may_rest: impl Fn() -> bool) -> Option<(f32, bool)> {
        if let Some(rest) = self.rest {
            if may_rest() && rest.is_undisturbed(seen) {
                return Some((rest.weight_share, false));
            }
            self.wake();
        }
        self.glide_start.get_or_insert(seen.probes.origin);
        let is_still = self.stillness.update(seen.probes.origin, seen.body.rotation, seen.dt);
        self.last_drift.take_if(|_| self.stillness.has_restarted() && !is_still);
        if !is_still {
            return None;
        }
        // One look could catch a boat as it turns back at the end of its line, so it takes two.
        let (last_drift, has_stopped, pulls) =
            (self.last_drift, self.has_stopped_drifting(seen), (seen.pulls)());
        let is_blocked =
            last_drift.zip(self.last_drift).is_some_and(|(a, b)| pulls.is_blocked(seen.body, a.max(b)));
        let is_balanced = has_stopped && pulls.is_balanced(seen.body, seen.probes.extent.radius);
        if !((is_blocked || is_balanced) && may_rest()) {
            return None;
        }
        let rest = self.rest.insert(Rest::find(seen, &pulls, is_blocked)?);
        // On the ground, friction decides what a small push does.
        let is_afloat = rest.weight_share == 0.0;
        self.stopped_motion = is_afloat.then(|| seen.body.twist());
        Some((rest.weight_share, is_afloat))
    }

    /// Whether the way that the body has yet to glide is too short to see. Far from the origin a
    /// slow ship's position does not change at all, so this goes by its velocity.
    fn has_stopped_drifting(&mut self, seen: &Observation) -> bool {
        let body = seen.body;
        let drift =
            body.linear_velocity.xz().length() + body.angular_velocity.y.abs() * seen.probes.extent.radius;
        let slowing = self.last_drift.replace(drift).map_or(0.0, |last| last - drift);
        if slowing < 0.0 {
            // Something has pushed it.
            self.glide_start = None;
        }
        let glided = self.glide_start.map_or(0.0, |start| start.xz().distance(seen.probes.origin.xz()));
        // A speed v that falls by Δv in the time T goes on for about v² T / Δv.
        drift <= ROUNDING_SPEED
            || drift * drift * STILL_TIME < slowing * LOST_DISTANCE.max(LOST_SHARE * glided)
    }
}

impl Rest {
    /// `None` unless the water is still and the body lies where its lift says that it will end up. One that `is_blocked`
    /// by something lies as that lets it, and friction there may carry as much as its lines pull.
    fn find(seen: &Observation, pulls: &Pulls, is_blocked: bool) -> Option<Self> {
        let Observation { body, probes, samples, lift, .. } = *seen;
        let (level, density) = (still_level(seen)?, samples.density);
        // Taking gravity away would take a sideways pull away with it.
        if body.gravity.xz().length() > 1e-6 * body.gravity.y.abs() {
            return None;
        }
        let (weight, center_of_mass) = pulls.added_to_weight(body);
        let (water, specific_weight) =
            (seen.flooding.map(Flooding::water).unwrap_or_default(), density * body.downward_gravity());
        let own_share = lift.with_buoyancy(specific_weight, |buoyancy| {
            let buoyancy = &Flooded { buoyancy, water: &water, specific_weight };
            let floating = Floating { buoyancy, weight, center_of_mass };
            let up = body.rotation.row(1);
            let is_carried =
                is_blocked && (buoyancy.support(up, level).force - weight).abs() <= pulls.level_force();
            if is_carried { Some(0.0) } else { grounded_share(&floating, up, level) }
        })??;
        // The engine's gravity acts on the water aboard too.
        let water_mass = density * water.iter().map(|(_, amount)| amount.volume()).sum::<f32>();
        let weight_share = (own_share * (body.inertia.mass / (body.inertia.mass + water_mass))).min(1.0);
        debug_assert!((0.0..=1.0).contains(&weight_share));
        Some(Self {
            position: probes.origin,
            rotation: body.rotation,
            level,
            density,
            weight_share,
            pull: pulls.sum,
            is_blocked,
        })
    }

    fn is_undisturbed(&self, seen: &Observation) -> bool {
        let body = seen.body;
        let speed = body.linear_velocity.abs().max(body.angular_velocity.abs()).max_element();
        (self.weight_share > 0.0 || self.is_blocked || speed <= NO_SPEED)
            && seen.probes.origin.abs_diff_eq(self.position, STILL_DISTANCE)
            && body.rotation.abs_diff_eq(self.rotation, STILL_ANGLE)
            && seen.samples.density == self.density
            && (seen.pulls)().is_near(self.pull, body, seen.probes.extent.radius)
            && still_level(seen).is_some_and(|level| (level - self.level).abs() <= STILL_DISTANCE)
    }
}

/// The surface's height above the body's origin, if the water is level and at rest at every wet point.
fn still_level(seen: &Observation) -> Option<f32> {
    let points = seen.probes.offsets.iter().zip(&seen.samples.points);
    let mut wet = points.filter(|(_, sample)| sample.is_wet()).peekable();
    let level = wet.peek().map(|(offset, sample)| offset.y + sample.depth)?;
    wet.all(|(offset, sample)| {
        sample.velocity == Vec3::ZERO && (offset.y + sample.depth - level).abs() <= STILL_DISTANCE
    })
    .then_some(level)
}
