//! A rigid body as the lift models see it, and what they do to it.

use glam::{DMat3, Mat3, Vec3};
use serde::{Deserialize, Serialize};

use crate::spatial::Twist;

/// A body's resistance to being moved and turned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inertia {
    /// Kilograms.
    pub mass: f32,
    /// Inverse inertia tensor about the centre of mass, in the body's axes. Zero on a locked axis.
    pub inverse_tensor: Mat3,
}

impl Inertia {
    /// A uniform box of the given edge lengths.
    pub fn of_box(mass: f32, size: Vec3) -> Self {
        let s = size * size;
        let moments = mass / 12.0 * Vec3::new(s.y + s.z, s.x + s.z, s.x + s.y);
        Self { mass, inverse_tensor: Mat3::from_diagonal(moments.recip()) }
    }

    /// The angular momentum at `spin`, both in the body's axes. A locked axis has none.
    pub fn momentum(&self, spin: Vec3) -> Vec3 {
        // In doubles and at unit scale, since a ship's determinant is far below a single's range.
        let scale = f64::from(self.inverse_tensor.diagonal().max_element());
        if scale <= 0.0 {
            return Vec3::ZERO;
        }
        let unit = self.inverse_tensor.as_dmat3() / scale;
        // A pseudo-inverse: the small term makes it invertible, and `unit` then removes locked axes.
        let inverse = (unit + DMat3::IDENTITY * 1e-7).inverse();
        (inverse * (unit * (inverse * spin.as_dvec3())) / scale).as_vec3()
    }
}

/// A rigid body at the start of a tick.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// From the body's axes to the world's.
    pub rotation: Mat3,
    /// In the body's own space.
    pub center_of_mass: Vec3,
    /// Mass and inertia of the body alone.
    pub inertia: Inertia,
    /// Of the centre of mass, in world axes.
    pub linear_velocity: Vec3,
    /// Radians a second, in world axes.
    pub angular_velocity: Vec3,
    /// The acceleration that the engine gives the body, in world axes.
    pub gravity: Vec3,
}

impl Body {
    /// An upright body at rest.
    pub fn new(inertia: Inertia, gravity: f32) -> Self {
        Self {
            rotation: Mat3::IDENTITY,
            center_of_mass: Vec3::ZERO,
            inertia,
            linear_velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            gravity: Vec3::NEG_Y * gravity,
        }
    }

    /// The downward part of gravity, in m/s². Zero when gravity points up.
    pub fn downward_gravity(&self) -> f32 {
        (-self.gravity.y).max(0.0)
    }

    /// Newtons that the water must carry.
    pub fn weight(&self) -> f32 {
        self.inertia.mass * self.downward_gravity()
    }

    /// From the centre of mass to a point of the body's own space, in world axes.
    pub fn arm(&self, local_point: Vec3) -> Vec3 {
        self.rotation * (local_point - self.center_of_mass)
    }

    pub(crate) fn twist(&self) -> Twist {
        Twist { linear: self.linear_velocity, angular: self.angular_velocity }
    }

    /// The velocity of the point at the end of `arm`.
    pub fn velocity_at(&self, arm: Vec3) -> Vec3 {
        self.linear_velocity + self.angular_velocity.cross(arm)
    }

    /// The mass felt by a push along the unit vector `direction` at the end of `arm`.
    pub fn mass_at(&self, arm: Vec3, direction: Vec3) -> f32 {
        let lever = self.rotation.transpose() * arm.cross(direction);
        1.0 / (1.0 / self.inertia.mass + lever.dot(self.inertia.inverse_tensor * lever))
    }
}

/// What the water does to a body during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Push {
    /// Newtons through the centre of mass, in world axes.
    pub force: Vec3,
    /// Newton metres about the centre of mass, in world axes.
    pub torque: Vec3,
    /// For a body too light for its lift: the inertia that the engine must use for this tick,
    /// which includes water that the body carries along. Its tensor is diagonal. `force`
    /// already holds up the weight of that water.
    pub carried: Option<Inertia>,
}

impl Push {
    /// Adds a force that acts at the end of `arm`.
    pub fn add_at(&mut self, arm: Vec3, force: Vec3) {
        self.force += force;
        self.torque += arm.cross(force);
    }

    /// Whether it is safe to hand to an engine.
    pub fn is_finite(&self) -> bool {
        self.force.is_finite() && self.torque.is_finite()
    }
}
