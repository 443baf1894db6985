//! The forces between a walking character and the body under its feet.
//!
//! A character controller has no mass, so an engine treats it as both weightless and unstoppable.
//! These functions give it the effect of a real mass.

use glam::{Affine3A, Vec2, Vec3};

use crate::Body;
use crate::calibration::{LANDING_TIME, PUSH_SHARE};
use crate::limits::Limit;

/// Kilograms.
pub const MASS: Limit = Limit::new("mass", 0.0, 1e6, 80.0);
/// Seconds for which an airborne rider still moves with the deck.
pub const AIRBORNE_CARRY_TIME: f32 = 2.0;

/// The mass with which a rider presses on a deck. More than the deck's own would throw it about.
pub fn pressing_mass(rider_mass: f32, deck: &Body) -> f32 {
    rider_mass.min(deck.inertia.mass)
}

/// A rider's weight and landings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footing {
    /// N·s of the last landing that the deck has yet to receive.
    pub(crate) impulse: f32,
    /// Newtons at which it receives them.
    pub(crate) landing_force: f32,
}

impl Footing {
    /// The rider meets the deck at the end of `arm`, closing at `speed`. They stay together, so
    /// the impulse is that of a plastic collision: the reduced mass times the speed.
    pub fn land(&mut self, rider_mass: f32, deck: &Body, arm: Vec3, speed: f32) {
        let (rider, deck) = (pressing_mass(rider_mass, deck), deck.mass_at(arm, Vec3::Y));
        self.impulse = speed.max(0.0) * rider * deck / (rider + deck);
        self.landing_force = self.impulse / LANDING_TIME;
    }

    /// The force on the deck for one tick, where `gravity` acts on the rider.
    pub fn press(&mut self, rider_mass: f32, deck: &Body, gravity: Vec3, dt: f32) -> Vec3 {
        let landing = self.landing_force.min(self.impulse / dt);
        self.impulse = (self.impulse - landing * dt).max(0.0);
        gravity * pressing_mass(rider_mass, deck) + Vec3::NEG_Y * landing
    }
}

/// The force of a rider who walks at `speed` into `body`, along the unit vector `direction` at the
/// end of `arm`. It ends at the speed that the two would share after a plastic collision.
pub fn shove(rider_mass: f32, body: &Body, arm: Vec3, direction: Vec3, speed: f32, dt: f32) -> Vec3 {
    let shared_speed = speed * rider_mass / (rider_mass + body.inertia.mass);
    let lacking = shared_speed - body.velocity_at(arm).dot(direction);
    // Where the body turns under the push, its centre can be faster than the point that is pushed.
    let center_lacking = shared_speed - body.linear_velocity.dot(direction);
    let impulse = (body.mass_at(arm, direction) * lacking).min(body.inertia.mass * center_lacking);
    let hardest = PUSH_SHARE * rider_mass * body.gravity.length();
    direction * (impulse / dt).min(hardest).max(0.0)
}

/// How far a point at `position` moves, and how many radians it turns about the vertical, when it
/// rides a deck from one pose to the next.
pub fn carry(before: &Affine3A, after: &Affine3A, position: Vec3) -> (Vec3, f32) {
    let turn = after.matrix3 * before.matrix3.inverse();
    // Differences first: a sum of world positions would round away a slow deck's movement.
    let arm = position - Vec3::from(before.translation);
    let shift = Vec3::from(after.translation - before.translation) + (turn * arm - arm);
    let up = after.matrix3.row(1).abs().max_position();
    // `angle_to` goes by the cosine, which loses a slow turn in rounding.
    let (from, to) = (heading(before, up), heading(after, up));
    let yaw = from.perp_dot(to).atan2(from.dot(to));
    (shift, if yaw.is_finite() { yaw } else { 0.0 })
}

/// Radians about the vertical.
pub fn heading_of(pose: &Affine3A) -> f32 {
    heading(pose, 1).to_angle()
}

/// Of a deck whose axis `up` is the nearest to upright, either way up. Of its two other axes, the sum is
/// steady under heel and trim alike.
fn heading(pose: &Affine3A, up: usize) -> Vec2 {
    let [y, z, x] = [0, 1, 2].map(|step| pose.matrix3.col((up + step) % 3));
    let x = if y.y < 0.0 { -x } else { x };
    Vec2::new(x.x + z.z, z.x - x.z)
}
