//! A water as it is shown in one frame.

use buoyancy_core::limits::Limit;
use buoyancy_core::water::appearance::WindLook;
use buoyancy_core::water::{Land, Record, Water};
use glam::{Affine3A, DVec2, Mat3, Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;

use super::dry_hulls::NearbyHulls;
use super::surface_mesh::REACH;
use crate::problems::Problems;

pub const DEFAULT_COLOR: Color = Color::from_rgb(0.03, 0.24, 0.33);
/// Metres of water that hide two thirds of what lies under them.
pub const CLARITY: Limit = Limit::new("clarity", 0.01, 1000.0, 1.6);
/// Times the usual foam.
pub const FOAM: Limit = Limit::new("foam", 0.0, 10.0, 1.0);

/// Metres by which wakes and ripples are taken to raise or lower the surface at most, for culling.
const DISTURBANCE_REACH: f32 = 10.0;

/// The water's own settings, each within its limit.
#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    pub color: Color,
    pub clarity: f32,
    pub foam: f32,
    pub underwater_view: bool,
}

impl Style {
    /// From a node's settings, with no underwater view.
    pub fn new(color: Color, clarity: f64, foam: f64, problems: &mut Problems) -> Self {
        let (clarity, foam) = (problems.clamp(CLARITY, clarity) as f32, problems.clamp(FOAM, foam) as f32);
        Self { color, clarity, foam, underwater_view: false }
    }
}

impl Default for Style {
    fn default() -> Self {
        Self {
            color: DEFAULT_COLOR,
            clarity: CLARITY.default as f32,
            foam: FOAM.default as f32,
            underwater_view: false,
        }
    }
}

pub struct Look {
    pub water: Water,
    pub land: Land,
    /// Its wakes and ripples, relative to its centre.
    pub records: Vec<Record>,
    /// Whether any of those moves the surface.
    pub is_disturbed: bool,
    pub wind: WindLook,
    /// Metres that the current has carried the fine waves.
    pub drift: DVec2,
    pub style: Style,
    pub hulls: NearbyHulls,
}

impl Look {
    pub(super) fn equals(&self, other: &Self) -> bool {
        let (a, b) = (&self.water, &other.water);
        a.has_bounds_of(b)
            && (a.time, a.sea_origin, &a.sea) == (b.time, b.sea_origin, &b.sea)
            && (self.style, self.wind, &self.hulls) == (other.style, other.wind, &other.hulls)
            && (&self.land, &self.records) == (&other.land, &other.records)
    }

    /// The middle of the mean surface, turned as its bounds are.
    pub(super) fn pose(&self) -> Affine3A {
        let x_axis = Vec3::new(self.water.axis.x, 0.0, self.water.axis.y);
        Affine3A::from_mat3_translation(
            Mat3::from_cols(x_axis, Vec3::Y, x_axis.cross(Vec3::Y)),
            self.water.center,
        )
    }

    /// Half the box around its surface. Endless water goes wherever the camera does.
    pub(super) fn half_size(&self) -> Vec3 {
        let size = &self.water.size;
        let sides = Vec2::select(size.cmpgt(Vec2::ZERO), *size, Vec2::splat(40.0 * REACH));
        let disturbances = if self.is_disturbed { DISTURBANCE_REACH } else { 0.0 };
        0.5 * sides.extend(2.0 * disturbances).xzy() + self.land.wave_reach(&self.water) + 0.1
    }
}
