//! Linear damping at many points of a rigid body, solved implicitly.
//!
//! It is in doubles, since the force on a light body is a small difference of large terms.

use glam::{DMat3, DVec3, Vec3};

use crate::Inertia;
use crate::spatial::{Twist, Wrench};

/// A damper that acts along one line through the body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PointDamper {
    /// A unit vector.
    pub direction: Vec3,
    /// arm × direction: the torque of one newton along the line.
    pub lever: Vec3,
    /// N·s/m.
    pub coefficient: f32,
    /// m/s through the water along the line, as the tick starts.
    pub speed: f32,
}

impl PointDamper {
    /// Its share of a solution.
    pub fn force(&self, solution: &Solution) -> Vec3 {
        let speed = f64::from(self.speed)
            + self.direction.as_dvec3().dot(solution.linear_change)
            + self.lever.as_dvec3().dot(solution.angular_change);
        self.direction * (-f64::from(self.coefficient) * speed) as f32
    }
}

/// A sum of dampers about the centre of mass, all in the body's axes: the symmetric 6 × 6 matrix C
/// in three blocks, and the load f₀ that they give as the tick starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Damper {
    /// Force per velocity.
    pub linear: DMat3,
    /// Force per angular velocity. Its transpose is the torque per velocity.
    pub coupling: DMat3,
    /// Torque per angular velocity.
    pub angular: DMat3,
    pub force: DVec3,
    pub torque: DVec3,
}

/// The dampers' load, and the whole change of velocity that it goes with.
pub(crate) struct Solution {
    pub wrench: Wrench,
    linear_change: DVec3,
    angular_change: DVec3,
}

impl Default for Damper {
    fn default() -> Self {
        let (none, zero) = (DMat3::ZERO, DVec3::ZERO);
        Self { linear: none, coupling: none, angular: none, force: zero, torque: zero }
    }
}

impl Damper {
    pub fn add(&mut self, point: &PointDamper) {
        debug_assert!(point.coefficient >= 0.0 || point.coefficient.is_nan(), "it would add energy");
        let outer = |a: DVec3, b: DVec3| DMat3::from_cols(a * b.x, a * b.y, a * b.z);
        let (direction, lever) = (point.direction.as_dvec3(), point.lever.as_dvec3());
        let (coefficient, speed) = (f64::from(point.coefficient), f64::from(point.speed));
        self.linear += outer(direction * coefficient, direction);
        self.coupling += outer(direction * coefficient, lever);
        self.angular += outer(lever * coefficient, lever);
        self.force -= direction * (coefficient * speed);
        self.torque -= lever * (coefficient * speed);
    }

    /// For a body whose velocity nothing changes.
    pub fn held(&self) -> Solution {
        let wrench = Wrench { linear: self.force.as_vec3(), angular: self.torque.as_vec3() };
        Solution { wrench, linear_change: DVec3::ZERO, angular_change: DVec3::ZERO }
    }

    /// The load f at the velocity that the tick ends with (backward Euler).
    ///
    /// All else changes the velocity by Δ, which is `undamped`, and f changes it by dt M⁻¹ f. So
    /// f = f₀ − C (Δ + dt M⁻¹ f), or (I + dt C M⁻¹) f = f₀ − C Δ. That needs only the inverse of the
    /// inertia M, so a locked axis is no special case.
    pub fn solve(&self, inertia: &Inertia, undamped: Twist, dt: f32) -> Solution {
        let (linear_change, angular_change) = (undamped.linear.as_dvec3(), undamped.angular.as_dvec3());
        let force = self.force - self.linear * linear_change - self.coupling * angular_change;
        let torque = self.torque - self.coupling.transpose() * linear_change - self.angular * angular_change;

        // dt M⁻¹, and then block elimination: the torque first, and the force from that.
        let linear_response = f64::from(dt) / f64::from(inertia.mass);
        let angular_response = inertia.inverse_tensor.as_dmat3() * f64::from(dt);
        let top_left_inverse = (DMat3::IDENTITY + self.linear * linear_response).inverse();
        let top_right = self.coupling * angular_response;
        let multiplier = self.coupling.transpose() * linear_response * top_left_inverse;
        let schur = DMat3::IDENTITY + self.angular * angular_response - multiplier * top_right;
        let torque = schur.inverse() * (torque - multiplier * force);
        let force = top_left_inverse * (force - top_right * torque);
        Solution {
            wrench: Wrench { linear: force.as_vec3(), angular: torque.as_vec3() },
            linear_change: linear_change + force * linear_response,
            angular_change: angular_change + angular_response * torque,
        }
    }
}
