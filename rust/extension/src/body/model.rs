//! The lift model of a running body, kept in step with its settings.

use std::sync::Arc;

use buoyancy_core::drag::add_water_drag;
use buoyancy_core::floaters::{Floaters, LiftSettings};
use buoyancy_core::hull::{Surroundings, Wake};
use buoyancy_core::statics::Buoyancy;
use buoyancy_core::water::Edge;
use buoyancy_core::{Body, Push};
use glam::Vec3;

use super::link::EngineLink;
use crate::hull::SharedHull;

/// How much of a body is in the water.
#[derive(Clone, Copy, Default)]
pub(super) struct Immersion {
    pub wet: bool,
    pub wet_floaters: usize,
    /// m³.
    pub volume: f32,
}

pub(super) enum Model {
    Floaters(Floaters, LiftSettings),
    Hull(Arc<SharedHull>, Wake),
}

impl Model {
    /// One that gives no lift.
    pub fn none(body: &Body) -> Self {
        Self::Floaters(Floaters::new(Vec::new(), LiftSettings::default(), body, 0.0), LiftSettings::default())
    }

    /// Where the water is sampled, in metres along the body's axes.
    pub fn points(&self) -> &[Vec3] {
        match self {
            Self::Floaters(floaters, _) => floaters.points(),
            Self::Hull(shared, _) => shared.hull.points(),
        }
    }

    /// Lends out the model on still water that weighs `specific_weight` N/m³.
    pub fn with_buoyancy<R>(&self, specific_weight: f32, ask: impl FnOnce(&dyn Buoyancy) -> R) -> R {
        match self {
            Self::Floaters(floaters, _) => ask(floaters),
            Self::Hull(shared, _) => ask(&shared.hull.in_water(specific_weight)),
        }
    }

    pub fn edge(&self) -> Edge {
        match self {
            Self::Floaters(..) => Edge::Sharp,
            Self::Hull(shared, _) => Edge::Around(shared.hull.whole().center),
        }
    }

    pub fn step(&mut self, link: &mut EngineLink, around: &Surroundings) -> (Push, Immersion) {
        match self {
            Self::Floaters(floaters, _) => step_floaters(floaters, link, around),
            Self::Hull(shared, wake) => {
                let step = wake.step(&shared.hull, &link.read_motion(), around);
                (step.push, Immersion { wet: step.wet, wet_floaters: 0, volume: step.volume })
            }
        }
    }
}

fn step_floaters(floaters: &Floaters, link: &mut EngineLink, around: &Surroundings) -> (Push, Immersion) {
    let Surroundings { water, drag, dt, .. } = *around;
    let axis_drag = drag.axis_drag.as_vec3();
    // Calls into the engine are most of a tick's cost, and the plain model needs no velocity.
    if floaters.needs_steadying() || axis_drag != Vec3::ZERO {
        link.read_motion();
    }
    let mut step = floaters.step(&link.body, water, dt);
    if step.wet_count > 0 {
        add_water_drag(&mut step.push, &link.body, drag.damping(true), axis_drag, step.flow, dt);
    }
    (step.push, Immersion { wet: step.wet_count > 0, wet_floaters: step.wet_count, volume: 0.0 })
}
