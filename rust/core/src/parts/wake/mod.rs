//! What a hull does to the water: it finds the hull's wet edge, and from that its wake, foam and spray.
//!
//! It pushes nothing. The energy of the waves is already in the hull's resistance.

mod held;
mod spray;
mod waterline;

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use held::HeldMotion;
pub use spray::{MAX_DROPS, Puff, Spray};
use waterline::Waterline;

use super::{Part, PartContext, Propulsion};
use crate::calibration::{FOAM_SPEEDS, WAKE_FROUDE_NUMBERS, WASH_SPEEDS};
use crate::hull::Hull;
use crate::limits::Limit;
use crate::loads::Loads;
use crate::ramp::ramp;
use crate::sim::LiftModel;
use crate::spatial::Twist;
use crate::thruster::Jet;
use crate::water::{WakeSource, Wash};
use crate::{Body, WaterSample};

/// Times the true height of the waves.
pub const WAVE_SCALE: Limit = Limit::new("wave_scale", 0.0, 10.0, 1.0);
/// Times the usual foam.
pub const FOAM: Limit = Limit::new("foam", 0.0, 10.0, 1.0);
/// Times the usual number of drops.
pub const SPRAY: Limit = Limit::new("spray", 0.0, 10.0, 1.0);

/// m/s and radians a second. Nothing that is faster makes a wake.
const MAX_SPEED: f32 = 300.0;
/// Seconds in which a strength falls to a third. It rises at once, so that no frame misses a peak.
const RELEASE_TIME: f32 = 0.2;
/// The most propellers whose wash is drawn.
const MAX_WASHES: usize = 4;

/// A vessel and the water around it, after its step.
#[derive(Clone, Copy, Debug)]
pub struct Contact<'a> {
    pub(crate) body: &'a Body,
    pub(crate) origin: Vec3,
    pub(crate) lift: &'a LiftModel,
    /// The lift model's points in world axes, and the water at each.
    pub(crate) offsets: &'a [Vec3],
    pub(crate) water: &'a [WaterSample],
    pub(crate) density: f32,
    pub(crate) jets: &'a [Jet],
    pub(crate) is_held: bool,
    pub(crate) dt: f32,
}

/// How hard a hull works the water, each from 0 to 1 and in proportion to its size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Strengths {
    /// The spray that its bow throws.
    pub spray: f32,
    /// The splash of its falling onto the water.
    pub slam: f32,
    /// The churning of its propellers.
    pub wash: f32,
}

/// The part that makes a wake. Each setting must be within its limit.
#[derive(Clone, Debug)]
pub struct WakeMaker {
    /// See [`WAVE_SCALE`].
    pub wave_scale: f32,
    /// See [`FOAM`].
    pub foam: f32,
    /// See [`SPRAY`]. It does not change the strengths.
    pub spray_amount: f32,
    /// Whether there is a screen to throw drops for.
    pub is_drawn: bool,
    /// The shape of a body on floaters, in its own space. Without one, it is a box around the floaters.
    pub shape: Option<Arc<Hull>>,
    waterline: Waterline,
    held: HeldMotion,
    /// Smoothed over part of a leg. Its `bow` is not used.
    source: WakeSource,
    /// From the body's origin to the front of the waterline, in the body's axes. It is smoothed too.
    bow: Vec3,
    /// The share of its waves that it makes, which is 0 at rest and in the air.
    effort: f32,
    strengths: Strengths,
    spray: Spray,
}

impl Default for WakeMaker {
    fn default() -> Self {
        let (shape, waterline, held, source, bow, effort, strengths, spray) = Default::default();
        let [wave_scale, foam, spray_amount] = [WAVE_SCALE, FOAM, SPRAY].map(|limit| limit.default as f32);
        Self {
            wave_scale,
            foam,
            spray_amount,
            is_drawn: true,
            shape,
            waterline,
            held,
            source,
            bow,
            effort,
            strengths,
            spray,
        }
    }
}

impl Part for WakeMaker {
    fn probes(&self, _points: &mut Vec<Vec3>) {}

    fn add_loads(&self, _at: &PartContext, _propulsion: &Propulsion, _loads: &mut Loads) {}
}

impl WakeMaker {
    /// As of the last tick.
    pub fn strengths(&self) -> Strengths {
        self.strengths
    }

    /// The drops that are in the air.
    pub fn spray(&self) -> &Spray {
        &self.spray
    }

    /// Ends its spray and forgets its motion, for a body whose ticks stop.
    pub fn reset(&mut self) {
        (self.held, self.source, self.effort, self.strengths, self.spray) = Default::default();
    }

    /// One tick, under the waves' `gravity`. Returns what the water must be told, unless that is nothing.
    pub fn update(&mut self, contact: &Contact, gravity: f32) -> Option<WakeSource> {
        let motion = self.motion(contact);
        self.waterline.measure(contact, self.shape.as_deref(), motion);
        let washes = self.washes(contact);

        let amount = if self.is_drawn { self.spray_amount } else { 0.0 };
        let (spray, slam) = self.spray.update(&self.waterline, contact, motion.linear, amount, gravity);
        let wash = washes.iter().map(|wash| wash.foam).fold(0.0, f32::max);
        let release = |now: f32, last: f32| now.max(last * (-contact.dt / RELEASE_TIME).exp() - 1e-4);
        let last = self.strengths;
        self.strengths = Strengths {
            spray: release(spray, last.spray),
            slam: release(slam, last.slam),
            wash: release(wash, last.wash),
        };

        self.follow_hull(contact, motion, gravity);
        if (self.effort < 1e-3 && washes.is_empty()) || self.wave_scale + self.foam == 0.0 {
            self.effort = 0.0;
            return None;
        }
        let bow = contact.body.rotation * self.bow;
        let churn = (self.source.foam + 0.5 * self.strengths.wash * self.effort) * self.foam;
        let from_bow =
            |wash: Wash| Wash { start: wash.start - bow.xz(), foam: wash.foam * self.foam, ..wash };
        Some(WakeSource {
            bow: contact.origin + bow,
            volume: self.source.volume * self.effort * self.wave_scale,
            foam: churn,
            outline: self.waterline.outline(bow.xz(), self.source.foam * self.foam),
            washes: washes.into_iter().map(from_bow).collect(),
            ..self.source.clone()
        })
    }

    /// The velocity of the body's origin, and its spin.
    fn motion(&mut self, &Contact { body, origin, is_held, dt, .. }: &Contact) -> Twist {
        if is_held {
            return self.held.update(origin, body.rotation, dt);
        }
        let motion = Twist { linear: body.velocity_at(body.arm(Vec3::ZERO)), angular: body.angular_velocity };
        let is_sane = motion.linear.length() < MAX_SPEED && motion.angular.length() < MAX_SPEED;
        let motion = if is_sane { motion } else { Twist::default() };
        self.held = HeldMotion::known(origin, body.rotation, motion);
        motion
    }

    /// Brings the smoothed source nearer to the hull as it lies now. In the air it keeps its last shape.
    fn follow_hull(&mut self, contact: &Contact, motion: Twist, gravity: f32) {
        let (waterline, source) = (&self.waterline, &mut self.source);
        source.hull_length = waterline.hull_size.x;
        let step = 1.0 - (-2.0 * contact.dt / WakeSource::leg_time(source.hull_length, gravity)).exp();
        // A wake that begins has nothing to be smoothed from.
        let shape_step = if self.effort == 0.0 { 1.0 } else { step };
        let follow = |value: &mut f32, target: f32, step: f32| *value += (target - *value) * step;

        let (mut effort, mut foam) = (0.0, 0.0);
        if let Some(wet) = &waterline.wet {
            self.bow = self.bow.lerp(contact.body.rotation.transpose() * wet.bow, shape_step);
            // A planing hull presses on the water with its whole weight, though little of it is wet. The
            // bounds are for a mass that has nothing to do with the shape, as floaters allow.
            let least = 0.3 * wet.length * wet.beam * wet.draft;
            let most = waterline.hull_size.element_product() * wet.draft;
            let volume = (contact.body.inertia.mass / contact.density).min(most).max(least);
            follow(&mut source.volume, volume, shape_step);
            follow(&mut source.length, wet.length, shape_step);
            // The water that a narrow wet patch throws aside still meets the hull above it.
            follow(&mut source.beam, wet.beam.max(0.8 * waterline.hull_size.y), shape_step);
            follow(&mut source.draft, wet.draft, shape_step);
            effort = ramp(wet.speed / (gravity * source.hull_length).sqrt(), WAKE_FROUDE_NUMBERS);
            foam = effort * ramp(wet.speed, FOAM_SPEEDS).sqrt();
        }
        follow(&mut self.effort, effort, step);
        follow(&mut source.foam, foam, step);

        // The course is not smoothed, or the wake would leave the hull in a turn.
        let velocity = (motion.linear + motion.angular.cross(contact.body.rotation * self.bow)).xz();
        source.velocity = velocity.clamp_length_max(MAX_SPEED);
        follow(&mut source.turn_rate, -motion.angular.y, shape_step);
    }

    /// The wash of each propeller that is near the surface, from the body's origin.
    fn washes(&self, contact: &Contact) -> SmallVec<[Wash; 2]> {
        let Some(wet) = &self.waterline.wet else { return SmallVec::new() };
        let wash = |jet: &Jet| {
            let place = jet.origin - contact.body.arm(Vec3::ZERO);
            let (direction, speed) = (jet.velocity.xz().normalize_or(Vec2::X), jet.velocity.length());
            // A jet widens by a fifth of its run, and so a deep one surfaces late and weak.
            let depth = ((wet.bow.y - place.y) / jet.diameter).max(0.0);
            let foam = ramp(speed, WASH_SPEEDS).sqrt() * (1.0 - ramp(depth, 2.0..8.0));
            let run = direction * jet.diameter * (6.0 + 14.0 * foam);
            (foam > 0.0).then_some(Wash { start: place.xz(), run, width: 1.5 * jet.diameter, foam })
        };
        contact.jets.iter().filter_map(wash).take(MAX_WASHES).collect()
    }
}
