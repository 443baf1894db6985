//! The body's configuration warnings.

use buoyancy_core::floaters::Floaters;
use buoyancy_core::statics::Floating;
use buoyancy_core::{Body, Inertia};
use glam::Vec3;
use godot::prelude::*;

use super::BuoyantBody;
use crate::convert::{ToEngine, ToGlam};
use crate::problems::Problems;
use crate::tick::default_gravity;
use crate::{rigid, shapes};

impl BuoyantBody {
    pub(super) fn watch_warnings(&mut self) {
        let delta = self.base().get_process_delta_time();
        if self.warning_watch.is_due(delta) {
            let (warnings, node) = (self.setup_problems().texts(), self.to_gd().upcast());
            self.warning_watch.show(warnings, node);
        }
    }

    pub(super) fn setup_problems(&self) -> Problems {
        let mut problems = Problems::default();
        self.drag_settings(&mut problems);
        self.water_choice().check(&self.to_gd().upcast(), &mut problems);
        self.check_floaters(&mut problems);
        self.check_integrator(&mut problems);
        problems
    }

    pub(super) fn check_integrator(&self, problems: &mut Problems) {
        if self.base().is_using_custom_integrator() {
            let text = "custom_integrator is on, so Godot ignores all forces, lift included. Turn it off: \
                        _integrate_forces is called either way.";
            problems.warn("custom_integrator", text);
        }
    }

    fn check_floaters(&self, problems: &mut Problems) {
        let node = self.base();
        let (settings, mut points) = (self.lift_settings(problems), Vec::new());
        self.find_floaters(&mut points, problems);
        let gravity = -default_gravity().y * node.get_gravity_scale();
        if points.is_empty() || gravity <= 0.0 {
            return;
        }
        let mean_height = points.iter().map(|point| point.y).sum::<f32>() / points.len() as f32;
        let body = Body::new(Inertia::of_box(node.get_mass(), Vec3::ONE), gravity);
        let floaters = Floaters::new(points, settings, &body, 0.0);
        let floating = Floating { buoyancy: &floaters, weight: body.weight(), center_of_mass: Vec3::ZERO };

        let Some(waterline) = floating.waterline(Vec3::Y) else {
            let remedy = if settings.rest_depth > 0.0 {
                "Make max_depth greater than rest_depth, or set it to 0"
            } else {
                "Raise floating_power or max_depth, or set rest_depth"
            };
            problems.warn("sinks", format!("It will sink: its floaters cannot lift its weight. {remedy}."));
            return;
        };
        let Some(bounds) = shapes::bounds(&node) else { return };
        let top = (rigid::scale_of(&node).engine() * bounds).end().glam().y;
        if waterline.level >= top {
            let (depth, height) = (waterline.level - mean_height, top - mean_height);
            let remedy = if height > 0.0 {
                format!("Set rest_depth above 0 and below {height:.2} m, or move the floaters down")
            } else {
                "Move the floaters down".to_owned()
            };
            let text = format!(
                "The whole body will be under water: its floaters rest {depth:.2} m deep, and its top is \
                 {height:.2} m above them. {remedy}."
            );
            problems.warn("submerged", text);
        }
    }
}
