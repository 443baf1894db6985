//! What holds a vessel up.

use std::sync::Arc;

use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

use crate::drag::{Damping, DragPreset};
use crate::floaters::Floaters;
use crate::hull::Hull;
use crate::hull::forces::{HullState, Inputs};
use crate::loads::Loads;
use crate::statics::Buoyancy;
use crate::water::{Edge, Samples};

/// How much of a body is in the water.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Immersion {
    /// Whether any of it is.
    pub wet: bool,
    /// 0 for a hull.
    pub wet_floaters: usize,
    /// m³; 0 for floaters.
    pub volume: f32,
}

/// A vessel has one of these.
#[derive(Clone, Debug, Default)]
pub enum LiftModel {
    /// No lift, as for parts on a body that floats by other means.
    #[default]
    None,
    /// See [`crate::floaters`].
    Floaters(Floaters),
    /// See [`crate::hull`].
    Hull(Arc<Hull>),
}

impl LiftModel {
    /// Where it needs the water, in the body's own space.
    pub fn points(&self) -> &[Vec3] {
        match self {
            Self::None => &[],
            Self::Floaters(floaters) => floaters.points(),
            Self::Hull(hull) => hull.points(),
        }
    }

    /// Lends out the model on still water that weighs `specific_weight` N/m³.
    pub fn with_buoyancy<R>(&self, specific_weight: f32, ask: impl FnOnce(&dyn Buoyancy) -> R) -> Option<R> {
        match self {
            Self::None => None,
            Self::Floaters(floaters) => Some(ask(floaters)),
            Self::Hull(hull) => Some(ask(&hull.in_water(specific_weight))),
        }
    }

    pub(super) fn edge(&self, rotation: Mat3) -> Edge {
        match self {
            Self::Hull(hull) => Edge::Around(rotation * hull.whole().center),
            _ => Edge::Sharp,
        }
    }

    pub(super) fn damping(&self, drag: &DragPreset, wet: bool) -> Damping {
        match self {
            Self::None => Damping::default(),
            Self::Floaters(_) => drag.damping(wet),
            Self::Hull(_) => drag.hull_damping(wet),
        }
    }

    pub(super) fn reads_velocity(&self, drag: &DragPreset) -> bool {
        match self {
            Self::None => false,
            Self::Floaters(floaters) => floaters.needs_settling() || drag.axis_drag.max_element() > 0.0,
            Self::Hull(_) => true,
        }
    }

    /// `hull_state` is made when a hull first needs it, so that floaters do not pay for its size.
    pub(super) fn add_loads(
        &self,
        hull_state: &mut Option<Box<HullState>>,
        samples: &Samples,
        drag: &DragPreset,
        loads: &mut Loads,
    ) -> Immersion {
        let water = &samples.points[..self.points().len()];
        match self {
            Self::None => Immersion::default(),
            Self::Floaters(floaters) => {
                let wet_floaters = floaters.add_loads(water, drag, loads);
                if wet_floaters > 0 {
                    floaters.add_flow(water, &samples.currents, drag, loads);
                    samples.river.iter().for_each(|river| floaters.add_river(water, river, loads));
                }
                Immersion { wet: wet_floaters > 0, wet_floaters, volume: 0.0 }
            }
            Self::Hull(hull) => {
                let inputs = Inputs { hull, water, density: samples.density, drag, river: samples.river };
                let volume = hull_state.get_or_insert_default().add_loads(&inputs, loads);
                Immersion { wet: volume.is_some(), wet_floaters: 0, volume: volume.unwrap_or(0.0) }
            }
        }
    }
}
