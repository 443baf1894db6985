//! Lift from floaters: points that the water pushes up in proportion to their depth.
//!
//! n floaters of power k carry a mass m at the depth m g / (n k).

use glam::{Mat3, Vec3};
use smallvec::SmallVec;

use crate::damper::Damper;
use crate::limits::Limit;
use crate::statics::{Buoyancy, Support};
use crate::stiffness::{Steadying, Stiffness, lever_tensor};
use crate::{Body, Inertia, Push, WaterSample};

/// Newtons per metre of depth, per floater.
pub const FLOATING_POWER: Limit = Limit::new("floating_power", 0.0, 1e12, 20.0);
/// Metres; 0 leaves the power as it is set.
pub const REST_DEPTH: Limit = Limit::new("rest_depth", 0.0, 1e4, 0.0);
/// Metres; 0 derives it from the rest depth.
pub const MAX_DEPTH: Limit = Limit::new("max_depth", 0.0, 1e6, 0.0);
/// The most floaters on one body.
pub const MAX_FLOATERS: usize = 1024;

/// Lets a boat carry twice its own mass before it sinks.
const REST_DEPTHS_PER_MAX_DEPTH: f32 = 3.0;
/// Metres. Shallower rests are lost in the rounding of positions.
const LEAST_REST_DEPTH: f32 = 1e-4;

/// How hard floaters push, as users set it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LiftSettings {
    /// Newtons per metre of depth, per floater.
    pub floating_power: f32,
    /// Above 0, the power is derived so that the floaters rest this deep.
    pub rest_depth: f32,
    /// Lift stops growing below this depth. 0: three rest depths if that is set, else no limit.
    pub max_depth: f32,
}

impl Default for LiftSettings {
    fn default() -> Self {
        Self {
            floating_power: FLOATING_POWER.default as f32,
            rest_depth: REST_DEPTH.default as f32,
            max_depth: MAX_DEPTH.default as f32,
        }
    }
}

/// The floaters of one body, tuned for its mass and the length of a tick.
#[derive(Clone, Debug)]
pub struct Floaters {
    /// In line for the usual four, since a tick's cost is mostly in reaching its memory.
    points: SmallVec<[Vec3; 4]>,
    power: f32,
    max_depth: f32,
    steadying: Steadying,
}

/// The outcome of one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct FloaterStep {
    /// Lift, and whatever keeps it stable.
    pub push: Push,
    /// How many floaters are under water.
    pub wet_count: usize,
    /// The mean velocity of the water at the wet floaters.
    pub flow: Vec3,
}

impl Floaters {
    /// `points` are in the body's own space. Build it anew when they, the body's inertia or
    /// gravity, or `dt` change.
    pub fn new(points: Vec<Vec3>, settings: LiftSettings, body: &Body, dt: f32) -> Self {
        let count = points.len() as f32;
        let (power, derived_max_depth) = if settings.rest_depth > 0.0 {
            let rest_depth = settings.rest_depth.max(LEAST_REST_DEPTH);
            (body.weight() / (count.max(1.0) * rest_depth), REST_DEPTHS_PER_MAX_DEPTH * rest_depth)
        } else {
            (settings.floating_power, f32::INFINITY)
        };
        let max_depth = if settings.max_depth > 0.0 { settings.max_depth } else { derived_max_depth };
        let levers: Mat3 = points.iter().map(|&p| lever_tensor(p - body.center_of_mass)).sum();
        let stiffness = Stiffness { heave: power * count, rotation: levers * power };
        let steadying = stiffness.steadying(&body.inertia, 0.0, dt);
        Self { points: SmallVec::from_slice(&points), power, max_depth, steadying }
    }

    /// The floaters, in the body's own space.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// Whether the body is so light for its lift that [`Self::step`] adds to the plain model.
    /// Only then does it read the body's velocity.
    pub fn needs_steadying(&self) -> bool {
        self.steadying.settling_time > 0.0
    }

    /// The newtons that they can lift, which is infinite without a `max_depth`.
    pub fn most_lift(&self) -> f32 {
        if self.power > 0.0 && !self.points.is_empty() {
            self.points.len() as f32 * self.lift(self.max_depth)
        } else {
            0.0
        }
    }

    /// The upward force, in newtons, on one floater `depth` metres down.
    pub fn lift(&self, depth: f32) -> f32 {
        self.power * depth.clamp(0.0, self.max_depth)
    }

    /// One tick. `water` holds a sample for each of [`Self::points`].
    pub fn step(&self, body: &Body, water: &[WaterSample], dt: f32) -> FloaterStep {
        let mut step = FloaterStep::default();
        for (point, sample) in self.wet(water) {
            step.push.add_at(body.arm(point), Vec3::Y * self.lift(sample.depth));
            step.flow += sample.velocity;
            step.wet_count += 1;
        }
        if step.wet_count > 0 {
            step.flow /= step.wet_count as f32;
            if self.needs_steadying() {
                self.steady(body, water, dt, &mut step.push);
            }
        }
        step
    }

    fn wet<'a>(&'a self, water: &'a [WaterSample]) -> impl Iterator<Item = (Vec3, &'a WaterSample)> {
        self.points.iter().copied().zip(water).filter(|(_, sample)| sample.is_wet())
    }

    /// Damps each wet floater's own bobbing. The force is zero at rest, so no rest pose changes.
    fn steady(&self, body: &Body, water: &[WaterSample], dt: f32, push: &mut Push) {
        let mut damper = Damper::NONE;
        let coefficient = self.power * self.steadying.settling_time;
        for (point, sample) in self.wet(water) {
            damper.add(body.arm(point), Vec3::Y, coefficient, sample.velocity);
        }
        let Inertia { mass, inverse_tensor } = self.steadying.carried.unwrap_or(body.inertia);
        let world_tensor = body.rotation * inverse_tensor * body.rotation.transpose();
        let motion = (body.linear_velocity, body.angular_velocity);
        let (force, torque) = damper.resist(mass, world_tensor, motion, dt);
        push.force += force;
        push.torque += torque;
        push.carry(body, self.steadying.carried);
    }
}

impl Buoyancy for Floaters {
    fn support(&self, up: Vec3, level: f32) -> Support {
        let (mut force, mut moment) = (0.0, Vec3::ZERO);
        for &point in &self.points {
            let lift = self.lift(level - up.dot(point));
            force += lift;
            moment += point * lift;
        }
        Support { force, center: if force > 0.0 { moment / force } else { Vec3::ZERO } }
    }

    fn level_range(&self, up: Vec3, weight: f32) -> (f32, f32) {
        let heights = self.points.iter().map(|&point| up.dot(point));
        let lowest = heights.clone().fold(f32::INFINITY, f32::min);
        let highest = heights.fold(f32::NEG_INFINITY, f32::max);
        (lowest, highest + self.max_depth.min(2.0 * weight / self.power))
    }
}
