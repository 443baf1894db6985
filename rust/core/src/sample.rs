//! What the water is like at one point.

use glam::Vec3;

/// The water at one point of a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaterSample {
    /// Metres below the surface; negative above it.
    pub depth: f32,
    /// Pressure, in metres of water. It equals `depth` unless there are waves.
    pub head: f32,
    /// The water's own velocity, in m/s.
    pub velocity: Vec3,
}

impl WaterSample {
    /// A point that is in no water and above none.
    pub const DRY: Self = Self::still(-1.0e9);

    /// A point `depth` metres down in water that does not move.
    pub const fn still(depth: f32) -> Self {
        Self { depth, head: depth, velocity: Vec3::ZERO }
    }

    /// Whether the point is below the surface.
    pub fn is_wet(&self) -> bool {
        self.depth > 0.0
    }
}
