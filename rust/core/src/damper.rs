//! Linear damping at many points of a rigid body, solved implicitly so that no coefficient,
//! however large, can reverse the motion that it opposes.

use glam::{DMat3, Mat3, Vec3};

use crate::stiffness::outer;

/// A symmetric 6 × 6 damping matrix in three blocks, and the force of the moving water on a body
/// held still. All of it is in one set of axes, about the centre of mass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Damper {
    pub linear: Mat3,
    /// Force per angular velocity.
    pub coupling: Mat3,
    pub angular: Mat3,
    pub flow_force: Vec3,
    pub flow_torque: Vec3,
}

impl Damper {
    pub const NONE: Self = Self {
        linear: Mat3::ZERO,
        coupling: Mat3::ZERO,
        angular: Mat3::ZERO,
        flow_force: Vec3::ZERO,
        flow_torque: Vec3::ZERO,
    };

    /// Adds `coefficient` N·s/m along the unit vector `direction` at the end of `arm`, against
    /// water that moves at `flow`.
    pub fn add(&mut self, arm: Vec3, direction: Vec3, coefficient: f32, flow: Vec3) {
        let lever = arm.cross(direction);
        self.linear += outer(direction * coefficient, direction);
        self.coupling += outer(direction * coefficient, lever);
        self.angular += outer(lever * coefficient, lever);
        let force = coefficient * flow.dot(direction);
        self.flow_force += direction * force;
        self.flow_torque += lever * force;
    }

    /// The force and torque at the velocities that they themselves leave after `dt` (backward
    /// Euler). It works from the inverse tensor, so that a locked axis is no special case, and in
    /// doubles, since the force on a light body is a small difference of large terms.
    pub fn resist(
        &self,
        mass: f32,
        inverse_tensor: Mat3,
        (velocity, spin): (Vec3, Vec3),
        dt: f32,
    ) -> (Vec3, Vec3) {
        let (linear, coupling, angular) =
            (self.linear.as_dmat3(), self.coupling.as_dmat3(), self.angular.as_dmat3());
        let (velocity, spin) = (velocity.as_dvec3(), spin.as_dvec3());
        let force = self.flow_force.as_dvec3() - linear * velocity - coupling * spin;
        let torque = self.flow_torque.as_dvec3() - coupling.transpose() * velocity - angular * spin;

        // Solves (I + dt C M⁻¹) f = f_explicit by eliminating the linear block.
        let yield_linear = f64::from(dt / mass);
        let yield_angular = inverse_tensor.as_dmat3() * f64::from(dt);
        let top_left = (DMat3::IDENTITY + linear * yield_linear).inverse();
        let top_right = coupling * yield_angular;
        let eliminate = coupling.transpose() * yield_linear * top_left;
        let schur = DMat3::IDENTITY + angular * yield_angular - eliminate * top_right;
        let torque = schur.inverse() * (torque - eliminate * force);
        let force = top_left * (force - top_right * torque);
        (force.as_vec3(), torque.as_vec3())
    }
}
