//! A lift model with water aboard, for finding a rest pose without simulating.

use std::sync::Arc;

use glam::Vec3;

use super::space::{Fill, Space};
use crate::statics::{Buoyancy, Support};

/// How much water a compartment has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    /// m³.
    Volume(f32),
    /// It is open to the sea, and filled to the waterline.
    ToWaterline,
}

impl Amount {
    /// The m³ that count as a load. Water that is open to the sea does not.
    pub fn volume(self) -> f32 {
        if let Self::Volume(volume) = self { volume } else { 0.0 }
    }
}

/// The lift that is left for the body's own weight. Naval architects call this the method of lost buoyancy.
#[derive(Clone, Copy)]
pub struct Flooded<'a> {
    /// The dry body's lift.
    pub buoyancy: &'a dyn Buoyancy,
    /// The compartments that have water.
    pub water: &'a [(Arc<Space>, Amount)],
    /// N/m³.
    pub specific_weight: f32,
}

impl Buoyancy for Flooded<'_> {
    fn support(&self, up: Vec3, level: f32) -> Support {
        let dry = self.buoyancy.support(up, level);
        if self.water.is_empty() {
            return dry;
        }
        let (mut force, mut moment) = (dry.force, dry.center * dry.force);
        for (space, amount) in self.water {
            let (volume, center) = match *amount {
                Amount::Volume(volume) => {
                    let volume = volume.min(space.capacity());
                    // The second search starts from the first, which makes it exact.
                    (volume, space.fill(up, volume, &space.fill(up, volume, &Fill::default())).center)
                }
                Amount::ToWaterline => {
                    let below = space.solid().below(up, level);
                    (below.volume, below.center)
                }
            };
            force -= self.specific_weight * volume;
            moment -= self.specific_weight * volume * center;
        }
        Support { force, center: if force > 0.0 { moment / force } else { Vec3::ZERO } }
    }

    fn level_range(&self, up: Vec3, weight: f32) -> (f32, f32) {
        let capacity: f32 = self.water.iter().map(|(space, _)| space.capacity()).sum();
        self.buoyancy
            .level_range(up, if weight > 0.0 { weight + self.specific_weight * capacity } else { 0.0 })
    }
}
