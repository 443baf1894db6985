//! A part in its place on a vessel, and the pulls that parts keep up on a vessel at rest.

use glam::{Affine3A, Vec3};

use crate::Body;
use crate::motion::MotionEstimate;
use crate::parts::Part;
use crate::spatial::Wrench;
use crate::wind::Wind;

/// What is left of a vessel's pulls counts as nothing if it is under this share of them all, and also gives the body
/// less than this many m/s². So a ship never sleeps through a small boat's tow.
const BALANCED_SHARE: f32 = 0.02;
const BALANCED_ACCELERATION: f32 = 1e-3;
/// A body that is slower than its pulls would make it in this many seconds is blocked by something.
const BLOCKED_TIME: f32 = 0.05;

#[derive(Debug)]
pub(super) struct FittedPart {
    pub part: Box<dyn Part>,
    /// From the part's space to the body's, with no scale.
    pub placement: Affine3A,
    /// Of its origin within the body, if it feels that.
    pub motion: Option<MotionEstimate>,
}

impl FittedPart {
    pub fn new(part: Box<dyn Part>, placement: Affine3A) -> Self {
        Self { motion: part.feels_own_motion().then(MotionEstimate::default), part, placement }
    }

    pub fn track_motion(&mut self, dt: f32) {
        if let Some(motion) = &mut self.motion {
            motion.update(self.placement.translation.into(), dt);
        }
    }

    /// In the body's axes.
    pub fn own_velocity(&self) -> Vec3 {
        self.motion.as_ref().map_or(Vec3::ZERO, MotionEstimate::velocity)
    }

    pub fn allows_sleep(&self, wind: &Wind) -> bool {
        self.part.allows_sleep()
            && self.own_velocity() == Vec3::ZERO
            && (wind.is_calm() || !self.part.catches_wind())
    }
}

/// All of a vessel's [`Part::pull`]s, in world axes.
#[derive(Default)]
pub(super) struct Pulls {
    pub sum: Wrench,
    /// The sum of their newtons, whichever way they point.
    size: f32,
}

impl Pulls {
    pub fn of(parts: &[FittedPart], body: &Body) -> Self {
        let mut pulls = Self::default();
        for (fitted, pull) in parts.iter().filter_map(|fitted| Some((fitted, fitted.part.pull()?))) {
            pulls.sum +=
                Wrench::at(body.arm(fitted.placement.transform_point3(pull.point)) + pull.shift, pull.force);
            pulls.size += pull.force.length();
        }
        pulls
    }

    /// Whether they would neither move nor swing a body of that `radius` on the water.
    pub fn is_balanced(&self, body: &Body, radius: f32) -> bool {
        let level = Wrench { linear: self.sum.linear.with_y(0.0), angular: self.sum.angular * Vec3::Y };
        self.is_negligible(level, body, radius)
    }

    /// Whether they hold the body against something, such as a jetty, given that it stays slower than `speed`.
    pub fn is_blocked(&self, body: &Body, speed: f32) -> bool {
        speed * body.inertia.mass < BLOCKED_TIME * self.level_force()
    }

    /// Newtons.
    pub fn level_force(&self) -> f32 {
        self.sum.linear.with_y(0.0).length()
    }

    /// Whether their sum is as good as that `other`.
    pub fn is_near(&self, other: Wrench, body: &Body, radius: f32) -> bool {
        let change =
            Wrench { linear: self.sum.linear - other.linear, angular: self.sum.angular - other.angular };
        self.is_negligible(change, body, radius)
    }

    /// The newtons, and the point of the body's own space, of a weight that presses and tilts it as its own weight
    /// and these together do.
    pub fn added_to_weight(&self, body: &Body) -> (f32, Vec3) {
        let weight = body.weight() - self.sum.linear.y;
        let shift = self.sum.angular.cross(Vec3::Y) / weight.max(f32::MIN_POSITIVE);
        (weight, body.center_of_mass + body.rotation.transpose() * shift)
    }

    fn is_negligible(&self, load: Wrench, body: &Body, radius: f32) -> bool {
        let most = (BALANCED_SHARE * self.size).min(BALANCED_ACCELERATION * body.inertia.mass);
        load.linear.length() <= most && load.angular.length() <= most * radius.max(1.0)
    }
}
