//! The linear and the angular half of a motion or a load, kept together.

use std::ops::{Add, AddAssign, Sub};

use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

/// A rigid body's velocity, or a change in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Twist {
    /// m/s, of the centre of mass.
    pub linear: Vec3,
    /// Radians a second.
    pub angular: Vec3,
}

impl Twist {
    /// The same motion in other axes.
    pub fn rotated(self, rotation: Mat3) -> Self {
        Self { linear: rotation * self.linear, angular: rotation * self.angular }
    }

    /// The velocity of the point at the end of `arm`.
    pub fn at(self, arm: Vec3) -> Vec3 {
        self.linear + self.angular.cross(arm)
    }
}

impl Sub for Twist {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

/// A force through the centre of mass, and a torque about it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wrench {
    /// Newtons.
    pub linear: Vec3,
    /// Newton metres.
    pub angular: Vec3,
}

impl Wrench {
    /// A force that acts at the end of `arm`.
    pub fn at(arm: Vec3, force: Vec3) -> Self {
        Self { linear: force, angular: arm.cross(force) }
    }

    /// The watts that it puts into a body with that motion.
    pub fn power(self, motion: Twist) -> f32 {
        self.linear.dot(motion.linear) + self.angular.dot(motion.angular)
    }

    /// The same load in other axes.
    pub fn rotated(self, rotation: Mat3) -> Self {
        Self { linear: rotation * self.linear, angular: rotation * self.angular }
    }
}

impl Add for Wrench {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl AddAssign for Wrench {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// a bᵀ.
pub(crate) fn outer(a: Vec3, b: Vec3) -> Mat3 {
    Mat3::from_cols(a * b.x, a * b.y, a * b.z)
}

/// |r|² I − r rᵀ: the torque per radian of a unit spring at `r` that acts in every direction.
pub(crate) fn lever_tensor(r: Vec3) -> Mat3 {
    Mat3::from_diagonal(Vec3::splat(r.length_squared())) - outer(r, r)
}
