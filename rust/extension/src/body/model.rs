//! The lift model of a running body, kept in step with its settings.

use buoyancy_core::drag::{DragPreset, add_water_drag};
use buoyancy_core::floaters::{Floaters, LiftSettings};
use buoyancy_core::statics::Buoyancy;
use buoyancy_core::water::Edge;
use buoyancy_core::{Push, WaterSample};
use glam::Vec3;

use super::link::EngineLink;

/// How much of a body is in the water.
#[derive(Clone, Copy, Default)]
pub(super) struct Immersion {
    pub wet_floaters: usize,
}

impl Immersion {
    pub fn is_wet(&self) -> bool {
        self.wet_floaters > 0
    }
}

pub(super) enum Model {
    Floaters(Floaters, LiftSettings),
}

impl Model {
    /// Where the water is sampled, in metres along the body's axes.
    pub fn points(&self) -> &[Vec3] {
        match self {
            Self::Floaters(floaters, _) => floaters.points(),
        }
    }

    pub fn buoyancy(&self) -> &dyn Buoyancy {
        match self {
            Self::Floaters(floaters, _) => floaters,
        }
    }

    pub fn edge(&self) -> Edge {
        Edge::Sharp
    }

    pub fn step(&mut self, link: &mut EngineLink, drag: &DragPreset, water: &[WaterSample], dt: f32) -> (Push, Immersion) {
        let axis_drag = drag.axis_drag.as_vec3();
        match self {
            Self::Floaters(floaters, _) => {
                // Calls into the engine are most of a tick's cost, and the plain model needs no velocity.
                if floaters.needs_steadying() || axis_drag != Vec3::ZERO {
                    link.read_motion();
                }
                let mut step = floaters.step(&link.body, water, dt);
                if step.wet_count > 0 {
                    add_water_drag(&mut step.push, &link.body, drag.damping(true), axis_drag, step.flow, dt);
                }
                (step.push, Immersion { wet_floaters: step.wet_count })
            }
        }
    }
}
