//! What a line knows of each of its ends.

use glam::Vec3;

use super::STEP_LIMIT;
use crate::Body;

/// One end of a line during one tick. Vectors are in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct End {
    /// Where it is.
    pub position: Vec3,
    /// m/s.
    pub velocity: Vec3,
    /// Kilograms of the body that it is on, or infinity.
    pub mass: f32,
    /// The most m/s² that one newton in each of that body's lines can give it. It is 0 if nothing can move it.
    pub(super) mobility: f32,
    /// From the body's centre of mass.
    arm: Vec3,
    /// The most radians/s² that one N·m from each of its lines can give the body.
    turning_mobility: f32,
}

impl End {
    /// One that the line cannot move.
    pub fn fixed(position: Vec3) -> Self {
        Self::driven(position, Vec3::ZERO, f32::INFINITY)
    }

    /// One that something else moves, on a frozen body of that `mass` or on none.
    pub fn driven(position: Vec3, velocity: Vec3, mass: f32) -> Self {
        Self { position, velocity, mass, mobility: 0.0, arm: Vec3::ZERO, turning_mobility: 0.0 }
    }

    /// At `position`, which is the end of `arm`, on a body that has that many `lines`. Each of them must count on
    /// only its share of the mass, or together they would overshoot.
    pub fn on_body(position: Vec3, body: &Body, arm: Vec3, lines: usize) -> Self {
        let (lever, inertia, lines) = (body.rotation.transpose() * arm, body.inertia, lines.max(1) as f32);
        // The sum over three axes is no less than the most along any one direction.
        let torques = Vec3::AXES.map(|axis| lever.cross(axis));
        let by_turning: f32 = torques.iter().map(|&torque| torque.dot(inertia.inverse_tensor * torque)).sum();
        Self {
            position,
            velocity: body.velocity_at(arm),
            mass: inertia.mass,
            mobility: (inertia.mass.recip() + by_turning) * lines,
            arm,
            turning_mobility: by_turning / arm.length_squared().max(f32::MIN_POSITIVE) * lines,
        }
    }

    /// From the end to where a pull of `tension` newtons is applied.
    ///
    /// A pull also turns its body to face it, as a spring of tension × arm. A small buoy that holds a ship would be
    /// spun by that ever faster. So the pull is moved as much nearer to the centre of mass as a tick needs.
    pub(super) fn shift_for(&self, tension: f32, dt: f32) -> Vec3 {
        let excess = tension * self.arm.length() * self.turning_mobility * dt * dt / STEP_LIMIT;
        self.arm * (excess.max(1.0).recip() - 1.0)
    }
}
