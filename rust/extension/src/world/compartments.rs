//! What the nodes of compartments and leaks share with their body's tick.

use std::sync::Arc;

use buoyancy_core::Loads;
use buoyancy_core::flooding::{Fill, MAX_COMPARTMENTS, Space};
use buoyancy_core::hull::Hull;
use buoyancy_core::parts::{Part, PartContext, Propulsion};
use glam::{Affine3A, Vec3};
use godot::prelude::*;

/// Compartments overlap if they share more than this share of the smaller one.
const MAX_OVERLAP: f32 = 0.005;

#[derive(Debug, Default)]
pub struct CompartmentSlot {
    pub size: Vec3,
    pub open_top: bool,
    pub pump_rate: f32,
    /// m³.
    pub volume: f64,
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

/// A compartment's box, cut to a hull.
#[derive(Clone, Debug)]
pub struct Cut {
    pub hull: Arc<Hull>,
    /// In metres along the body's axes.
    pub placement: Affine3A,
    pub size: Vec3,
    /// `None` if the box misses the hull.
    pub space: Option<Arc<Space>>,
}

impl Cut {
    /// The `known` one if it still fits.
    pub fn of(hull: &Arc<Hull>, placement: Affine3A, size: Vec3, known: Option<&Self>) -> Self {
        let fits = |known: &&Self| {
            Arc::ptr_eq(&known.hull, hull)
                && known.size == size
                && is_same_place(&known.placement, &placement)
        };
        known.filter(fits).cloned().unwrap_or_else(|| {
            let space = Space::new(hull.solid(), placement, size).map(Arc::new);
            Self { hull: Arc::clone(hull), placement, size, space }
        })
    }

    /// m³.
    pub fn capacity(&self) -> f64 {
        self.space.as_ref().map_or(0.0, |space| space.capacity().into())
    }
}

/// Placements come by way of the body's rotation, so small differences are rounding.
pub fn is_same_place(a: &Affine3A, b: &Affine3A) -> bool {
    a.abs_diff_eq(*b, 2e-5 * (1.0 + a.translation.length() + a.matrix3.x_axis.length()))
}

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
