//! Floaters on still water, for finding a rest pose without simulating.

use glam::Vec3;

use super::Floaters;
use crate::statics::{Buoyancy, Support};

impl Floaters {
    /// The newtons that they can lift, which is infinite without a `max_depth`.
    pub fn most_lift(&self) -> f32 {
        if self.power > 0.0 && !self.points.is_empty() {
            self.points.len() as f32 * self.lift(self.max_depth)
        } else {
            0.0
        }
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
