//! The wind's drag on a boat's hull, cabin and rigging.

use glam::Vec3;

use super::{Part, PartContext, Propulsion, blade};
use crate::calibration::WINDAGE_DRAG;
use crate::limits::Limit;
use crate::loads::Loads;
use crate::ramp::ramp;
use crate::water::Extent;
use crate::wind::AIR_DENSITY;

/// m² above the water, as seen from the side.
pub const WINDAGE: Limit = Limit::new("windage", 0.0, 1e6, 0.0);

/// The least area that a boat shows from ahead, as a share of that from the side.
const MIN_FRONT_SHARE: f32 = 0.15;

/// Its own space is the body's. It pushes at the middle of the boat, at the height of the centre of mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Windage {
    /// m², as seen along X and along Z.
    areas: [f32; 2],
    /// The top of that area, which is dry until the boat has sunk.
    top: Vec3,
    height: f32,
}

impl Windage {
    /// For `area` m², which must be within [`WINDAGE`], on a boat whose lift model has that `extent`.
    pub fn new(area: f32, extent: &Extent) -> Self {
        let size = extent.high - extent.low;
        let front_share = if size.x < size.z { (size.x / size.z).max(MIN_FRONT_SHARE) } else { 1.0 };
        let height = area / size.z.max(area.sqrt()).max(1e-6);
        let top = extent.low.midpoint(extent.high).with_y(extent.high.y + height);
        Self { areas: [area, area * front_share], top, height }
    }
}

impl Part for Windage {
    fn probes(&self, points: &mut Vec<Vec3>) {
        points.push(self.top);
    }

    fn add_loads(&self, at: &PartContext, _propulsion: &Propulsion, loads: &mut Loads) {
        let arm = at.body.arm(self.top.with_y(at.body.center_of_mass.y));
        let wind = at.wind_at(arm);
        let speed = (wind - at.body.velocity_at(arm)).length();
        let dry_share = ramp(-at.water[0].depth, 0.0..(0.25 * self.height).max(1e-6));
        if speed >= blade::MIN_SPEED && dry_share > 0.0 {
            for (axis, area) in [at.axes.x_axis, at.axes.z_axis].into_iter().zip(self.areas) {
                loads.add_damper(
                    arm,
                    axis,
                    0.5 * AIR_DENSITY * WINDAGE_DRAG * area * dry_share * speed,
                    wind,
                );
            }
        }
    }

    fn catches_wind(&self) -> bool {
        self.areas[0] > 0.0
    }
}
