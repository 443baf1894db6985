//! Floaters that hold a body up for the moments until its hull has been derived.

use glam::{Mat3, Vec3};

use super::LiftSettings;

/// Floaters lie no deeper than this share of their distance from the middle, which keeps any body upright.
const MAX_DEPTH_SHARE: f32 = 0.25;

/// Four floaters and their lift.
#[derive(Clone, Debug, PartialEq)]
pub struct StandIn {
    /// In the body's own space.
    pub points: Vec<Vec3>,
    /// They carry any mass.
    pub lift: LiftSettings,
}

impl StandIn {
    /// For a body with that `rotation` and `center_of_mass`, whose shapes lie within `bounds`. Those are
    /// along the world's axes and from the body's origin, as is the water's `level`.
    ///
    /// A body that was placed afloat is taken to be at its draft, and stays there. One that is under water
    /// hovers. Any other will float with `wet_share` of its height under water.
    pub fn new(
        bounds: (Vec3, Vec3),
        rotation: Mat3,
        center_of_mass: Vec3,
        level: f32,
        wet_share: f32,
    ) -> Self {
        let ((low, high), center) = (bounds, rotation * center_of_mass);
        let (height, reach) = (high.y - low.y, (0.5 * (high - low)).max(Vec3::splat(1e-3)));
        let waterline =
            if level > low.y { level.min(high.y) } else { low.y + wet_share.clamp(0.05, 1.0) * height };
        let rest_depth = (waterline - low.y).clamp(1e-4, MAX_DEPTH_SHARE * reach.x.min(reach.z));
        let points = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|(x, z)| {
            rotation.transpose() * (center + Vec3::new(x, 0.0, z) * reach).with_y(waterline - rest_depth)
        });
        let max_depth = if level >= high.y { rest_depth } else { 0.0 };
        Self {
            points: points.into(),
            lift: LiftSettings { rest_depth, max_depth, ..LiftSettings::default() },
        }
    }
}
