//! A body's properties, and what they mean in the core's terms.

use buoyancy_core::drag::{Damping, DragPreset};
use buoyancy_core::floaters::{FLOATING_POWER, LiftSettings, MAX_DEPTH, REST_DEPTH};
use buoyancy_core::hull::RELATIVE_DENSITY;
use buoyancy_core::parts::windage::WINDAGE;
use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::floater_nodes::FloaterPaths;
use crate::hull::Subject;
use crate::nodes::drag_preset::BuoyancyDragPreset;
use crate::problems::Problems;
use crate::world::WaterChoice;

pub const LIFT_FLOATERS: i64 = 0;
pub const LIFT_HULL: i64 = 1;

/// A copy of the properties as they are set, which may be out of range.
pub struct Settings {
    pub node: Gd<RigidBody3D>,
    pub lift_model: i64,
    pub relative_density: f64,
    pub hull_mesh: NodePath,
    pub floaters: FloaterPaths,
    pub floating_power: f64,
    pub rest_depth: f64,
    pub max_depth: f64,
    pub water: WaterChoice,
    pub drag_preset: Option<Gd<BuoyancyDragPreset>>,
    /// The body's own four drag values.
    pub own_drag: DragPreset,
    pub windage: f64,
}

impl Settings {
    pub fn uses_hull(&self) -> bool {
        self.lift_model == LIFT_HULL
    }

    pub fn subject(&self) -> Subject {
        Subject { body: self.node.clone().upcast(), model: self.hull_mesh.clone() }
    }

    pub fn check_lift_model(&self, problems: &mut Problems) {
        if ![LIFT_FLOATERS, LIFT_HULL].contains(&self.lift_model) {
            let text =
                format!("lift_model is {}, and acts as 0. Use LIFT_FLOATERS or LIFT_HULL.", self.lift_model);
            problems.warn("lift_model", text);
        }
    }

    /// `None` if the mass is left as it is set.
    pub fn relative_density(&self, problems: &mut Problems) -> Option<f32> {
        Some(problems.clamp(RELATIVE_DENSITY, self.relative_density) as f32).filter(|&density| density > 0.0)
    }

    /// The floaters' positions and their lift, or `None` for a body that floats by its hull.
    pub fn floaters(&self, problems: &mut Problems) -> Option<(Vec<Vec3>, LiftSettings)> {
        (!self.uses_hull()).then(|| {
            let lift = LiftSettings {
                floating_power: problems.clamp(FLOATING_POWER, self.floating_power) as f32,
                rest_depth: problems.clamp(REST_DEPTH, self.rest_depth) as f32,
                max_depth: problems.clamp(MAX_DEPTH, self.max_depth) as f32,
            };
            (self.floaters.points(&self.node, problems), lift)
        })
    }

    /// The preset if one is set, and otherwise the body's own four values.
    pub fn drag(&self, problems: &mut Problems) -> DragPreset {
        let (mut drag, owner) = match &self.drag_preset {
            Some(preset) => (preset.bind().values(), "drag_preset."),
            None => (self.own_drag, ""),
        };
        drag.clamp(|fault| problems.out_of_range(owner, fault));
        drag
    }

    /// m².
    pub fn windage(&self, problems: &mut Problems) -> f32 {
        problems.clamp(WINDAGE, self.windage) as f32
    }

    pub fn damping(&self, drag: &DragPreset, wet: bool) -> Damping {
        if self.uses_hull() { drag.hull_damping(wet) } else { drag.damping(wet) }
    }
}
