//! Arcade handling: a torque from nowhere that rights a boat, leans it and steers it in the air.
//!
//! Each of its motions is a damper towards a wanted rate of turning. So it is solved with the
//! water's dampers, and cannot overshoot at any mass or tick rate.

use glam::Vec3;

use super::{Part, PartContext, Propulsion};
use crate::calibration::{
    ASSIST_AIR_TURN_RATE, ASSIST_FREE_TILT, ASSIST_MAX_LEAN, ASSIST_STRENGTH, ASSIST_TIME_SCALE,
};
use crate::limits::Limit;
use crate::loads::Loads;

/// How firmly the boat is brought upright.
pub const UPRIGHT: Limit = Limit::new("upright", 0.0, 1.0, 0.5);
/// How far it leans into a turn.
pub const BANK: Limit = Limit::new("bank", 0.0, 1.0, 0.5);
/// How well it is steered and levelled in the air.
pub const AIR_CONTROL: Limit = Limit::new("air_control", 0.0, 1.0, 0.5);

/// Radians of lean at which banking has its whole strength. So it leaves a straight run to the waves.
const MIN_LEAN: f32 = 0.1;
/// A body is in the air while its acceleration is within this share of gravity.
const FREE_FALL_TOLERANCE: f32 = 0.3;

/// It acts on the body's own axes, wherever it is placed. Each setting must be within its limit.
#[derive(Clone, Copy, Debug)]
pub struct Assist {
    /// See [`UPRIGHT`].
    pub upright: f32,
    /// See [`BANK`].
    pub bank: f32,
    /// See [`AIR_CONTROL`].
    pub air_control: f32,
    /// The body's upward speed in the last tick.
    last_rise: f32,
    is_airborne: bool,
    /// Whether it has found the body upright.
    is_idle: bool,
}

impl Default for Assist {
    fn default() -> Self {
        let [upright, bank, air_control] = [UPRIGHT, BANK, AIR_CONTROL].map(|limit| limit.default as f32);
        Self { upright, bank, air_control, last_rise: 0.0, is_airborne: false, is_idle: false }
    }
}

impl Assist {
    /// Radians to starboard: a share of the angle at which a bicycle would take the same turn.
    fn lean(&self, at: &PartContext) -> f32 {
        let body = at.body;
        let turning = -body.angular_velocity.y * body.linear_velocity.dot(-body.rotation.z_axis);
        self.bank * turning.atan2(body.downward_gravity()).clamp(-ASSIST_MAX_LEAN, ASSIST_MAX_LEAN)
    }
}

impl Part for Assist {
    fn probes(&self, _points: &mut Vec<Vec3>) {}

    fn prepare(&mut self, at: &PartContext, _propulsion: &mut Propulsion) {
        // Water, a deck and a beach all show as a force, so none needs to be asked.
        let (rise, gravity) = (at.body.linear_velocity.y, at.body.gravity.y);
        let acceleration = (rise - std::mem::replace(&mut self.last_rise, rise)) / at.dt;
        self.is_airborne = (acceleration - gravity).abs() <= FREE_FALL_TOLERANCE * gravity.abs();
        self.is_idle = at.body.rotation.y_axis.y > ASSIST_FREE_TILT.cos();
    }

    fn add_loads(&self, at: &PartContext, propulsion: &Propulsion, loads: &mut Loads) {
        let (body, servo) = (at.body, Servo::new(at));
        let (up, forward) = (body.rotation.y_axis, -body.rotation.z_axis);
        let level_forward = forward.with_y(0.0).normalize_or(Vec3::NEG_Z);
        let lean = self.lean(at);
        let wanted_up = Vec3::Y.rotate_axis(level_forward, lean);
        // Exactly upside down, any way round is as short. Rolling is the easiest.
        let (axis, tilt) = (up.cross(wanted_up).normalize_or(forward), up.angle_between(wanted_up));

        // Its strength sets in gradually, so that the waves still rock the boat.
        let excess = tilt - ASSIST_FREE_TILT;
        servo.add(axis, servo.rate_for(excess), self.upright * (excess / ASSIST_FREE_TILT).min(1.0), loads);

        let roll = axis.dot(forward) * tilt;
        servo.add(forward, servo.rate_for(roll), self.bank.min(lean.abs() / MIN_LEAN), loads);

        if self.is_airborne {
            let turn = -propulsion.helm_share() * ASSIST_AIR_TURN_RATE * self.air_control;
            servo.add(Vec3::Y, turn, self.air_control, loads);
            for level_axis in [level_forward, level_forward.cross(Vec3::Y)] {
                servo.add(level_axis, servo.rate_for(axis.dot(level_axis) * tilt), self.air_control, loads);
            }
        }
    }

    fn allows_sleep(&self) -> bool {
        self.is_idle || self.upright == 0.0
    }

    fn save(&self) -> Vec<f32> {
        vec![self.last_rise, self.is_idle.into()]
    }

    fn restore(&mut self, state: &[f32]) {
        (self.last_rise, self.is_idle) = (state[0], state[1] != 0.0);
    }
}

/// Turns a body at a wanted rate, with a strength and a haste that suit its size.
struct Servo {
    /// Seconds in which an error of angle falls to a third.
    time: f32,
    /// N·m for each radian of error, while the body is held still.
    stiffness: f32,
}

impl Servo {
    fn new(at: &PartContext) -> Self {
        let (inertia, gravity) = (at.body.inertia, at.body.gravity.length().max(1.0));
        // The least radius of gyration, which is about a third of a boat's beam.
        let radius =
            (inertia.mass * inertia.inverse_tensor.diagonal().max_element()).max(1e-6).sqrt().recip();
        Self {
            time: (ASSIST_TIME_SCALE * (radius / gravity).sqrt()).max(2.0 * at.dt),
            stiffness: ASSIST_STRENGTH * inertia.mass * gravity * radius,
        }
    }

    fn rate_for(&self, error: f32) -> f32 {
        error / self.time
    }

    /// `strength` is at most 1.
    fn add(&self, axis: Vec3, rate: f32, strength: f32, loads: &mut Loads) {
        if strength > 0.0 {
            loads.add_turning_damper(axis, strength * self.stiffness * self.time, rate);
        }
    }
}
