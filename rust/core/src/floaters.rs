//! Floaters: the simplest way to float. It has three rules.
//!
//! 1. The water pushes each floater up in proportion to its depth.
//! 2. The body is in the water while any floater is.
//! 3. It has its underwater damping while it is in the water, and otherwise its air damping.
//!
//! So n floaters of power k carry a mass m at the depth m g / (n k).

mod flow;
mod settling;
#[cfg(feature = "unstable")]
mod stand_in;
mod statics;
mod tuning;

use glam::Vec3;
use smallvec::SmallVec;

pub(crate) use flow::linear_drag;
#[cfg(feature = "unstable")]
pub use stand_in::StandIn;
pub use tuning::{FLOATING_POWER, LiftSettings, MAX_DEPTH, MAX_FLOATERS, REST_DEPTH};

use crate::WaterSample;
pub use crate::compatibility::FloaterStep;
use crate::drag::DragPreset;
use crate::loads::Loads;
use crate::loads::stabilization::Stabilization;

/// The floaters of one body, tuned for its mass and the length of a tick.
#[derive(Clone, Debug)]
pub struct Floaters {
    /// In line for the usual four, since a tick's cost is mostly in reaching its memory.
    points: SmallVec<[Vec3; 4]>,
    /// Newtons per metre of depth.
    power: f32,
    /// Metres below which lift stops growing.
    max_depth: f32,
    stabilization: Stabilization,
}

impl Floaters {
    /// The upward force, in newtons, on one floater `depth` metres down.
    pub fn lift(&self, depth: f32) -> f32 {
        self.power * depth.clamp(0.0, self.max_depth)
    }

    /// The three rules. `water` holds a sample for each floater. Returns how many are wet.
    pub(crate) fn add_loads(&self, water: &[WaterSample], drag: &DragPreset, loads: &mut Loads) -> usize {
        let mut wet_count = 0;
        for (point, sample) in self.wet(water) {
            loads.add_force(loads.body().arm(point), Vec3::Y * self.lift(sample.depth));
            wet_count += 1;
        }
        let is_in_water = wet_count > 0;
        loads.set_damping(drag.damping(is_in_water));

        // An addition for bodies so light that these springs would make them skip over the surface.
        if is_in_water && self.needs_settling() {
            self.add_settling(water, loads);
        }
        wet_count
    }

    /// The floaters, in the body's own space.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    fn wet<'a>(&'a self, water: &'a [WaterSample]) -> impl Iterator<Item = (Vec3, &'a WaterSample)> {
        self.points.iter().copied().zip(water).filter(|(_, sample)| sample.is_wet())
    }
}
