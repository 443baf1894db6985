//! What the nodes of compartments and leaks share with their body's tick.

use std::sync::Arc;

use buoyancy_core::Loads;
use buoyancy_core::flooding::{Fill, MAX_COMPARTMENTS, Space};
use buoyancy_core::parts::{Part, PartContext, Propulsion};
use glam::Vec3;
use godot::prelude::*;

use crate::hull::Cut;

/// Compartments overlap if they share more than this share of the smaller one.
const MAX_OVERLAP: f32 = 0.005;

#[derive(Debug, Default)]
pub struct CompartmentSlot {
    pub size: Vec3,
    pub open_top: bool,
    pub pump_rate: f32,
    /// m³.
    pub volume: f64,
    /// Whether that came from the sea, and is not ballast.
    pub has_leaked_in: bool,
    /// Whether the node has set the volume since the body last read it.
    pub is_volume_new: bool,
    /// As of the body's last tick. `None` until that has cut it to the hull.
    pub cut: Option<Cut>,
    pub fault: Option<Fault>,
    /// Where its water lies, unless it is dry.
    pub fill: Option<Fill>,
    /// The node of the water that its body is in, whose look its own water takes.
    pub water: Option<InstanceId>,
}

#[derive(Debug, Default)]
pub struct LeakSlot {
    pub area: f32,
    /// The path from its node. It is empty for the sea.
    pub other_side: String,
    /// Whether the node has changed that since the body last read it.
    pub is_other_side_new: bool,
    /// m³/s into its compartment in the last tick.
    pub inflow: f32,
}

/// Neither is stepped as a part. They are parts so as to be fitted to a body, and to move with it, as others do.
macro_rules! part_without_loads {
    ($slot:ty) => {
        impl Part for $slot {
            fn add_loads(&self, _at: &PartContext, _propulsion: &Propulsion, _loads: &mut Loads) {}

            /// So that any edit gives the body a tick, in which it finds out.
            fn allows_sleep(&self) -> bool {
                false
            }
        }
    };
}
part_without_loads!(CompartmentSlot);
part_without_loads!(LeakSlot);

/// What is wrong with a compartment among the others of its body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    NoHull,
    TooMany,
    MissesHull,
    /// That compartment, by this many m³.
    Overlaps(InstanceId, f32),
}

impl Fault {
    /// For the compartment at `index` of all those of a body. Of two that overlap, the later one is at fault.
    pub fn of(all: &[(InstanceId, Option<Arc<Space>>)], index: usize) -> Option<Self> {
        if index >= MAX_COMPARTMENTS {
            return Some(Self::TooMany);
        }
        let Some(own) = &all[index].1 else { return Some(Self::MissesHull) };
        Self::overlap(own, &all[..index])
    }

    /// With the first of the `others` that `own` overlaps.
    pub fn overlap(own: &Space, others: &[(InstanceId, Option<Arc<Space>>)]) -> Option<Self> {
        others.iter().find_map(|(id, other)| {
            let (other, shared) = other.as_ref().map(|other| (other, own.overlap(other)))?;
            (shared > MAX_OVERLAP * own.capacity().min(other.capacity()))
                .then_some(Self::Overlaps(*id, shared))
        })
    }
}
