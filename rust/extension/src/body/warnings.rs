//! The body's configuration warnings.

use glam::{Affine3A, Vec3};
use godot::prelude::*;

use super::BuoyantBody;
use super::prediction::{Prediction, Premises, Rest};
use crate::hull::Follow;
use crate::problems::{Problems, WarningWatch};
use crate::rigid;
use crate::tick::uses_jolt;

/// Kilograms. A hull of 1 kg that could carry more has most likely been given no mass.
const BALLOON_LOAD: f32 = 100.0;

/// What the editor last showed of a body.
#[derive(Default)]
pub(super) struct EditorWatch {
    pub warnings: WarningWatch,
    drawn: Option<Premises>,
}

impl BuoyantBody {
    pub(super) fn watch_warnings(&mut self) {
        let mut watch = self.watch.take().unwrap_or_default();
        if watch.warnings.is_due(self.base().get_process_delta_time()) {
            watch.warnings.show(self.setup_problems(Follow::OnceSettled).texts(), self.to_gd().upcast());
            let premises = self.prediction.as_ref().map(|known| &known.premises);
            if premises != watch.drawn.as_ref() {
                watch.drawn = premises.cloned();
                self.to_gd().update_gizmos();
            }
        }
        self.watch = Some(watch);
    }

    pub(super) fn setup_problems(&mut self, follow: Follow) -> Problems {
        let mut problems = Problems::default();
        self.drag_settings(&mut problems);
        self.water_choice().check(&self.to_gd().upcast(), &mut problems);
        self.refresh_hull(follow, &mut problems);
        if !self.uses_hull() {
            self.lift_settings(&mut problems);
            self.find_floaters(&mut Vec::new(), &mut problems);
        }
        check_prediction(&self.predict(follow), self.relative_density > 0.0, &mut problems);
        self.check_engine_settings(&mut problems);
        problems
    }

    pub(super) fn check_engine_settings(&self, problems: &mut Problems) {
        if self.base().is_using_custom_integrator() {
            let text = "custom_integrator is on, so Godot ignores all forces, lift included. Turn it off: \
                        _integrate_forces is called either way.";
            problems.warn("custom_integrator", text);
        }
        if rigid::scale_of(&self.base()) != Affine3A::IDENTITY && !uses_jolt() {
            let text = "It or a parent is scaled, and Godot Physics drops a body's scale, so it will float at its \
                        unscaled size. Scale its model and its shapes instead.";
            problems.warn("scale", text);
        }
    }
}

fn check_prediction(prediction: &Prediction, by_density: bool, problems: &mut Problems) {
    let Prediction { premises, rest, spare_load } = prediction;
    if !premises.has_lift() || premises.gravity <= 0.0 {
        return;
    }
    let Some(rest) = rest else {
        let (mass, most) = (premises.mass, premises.mass + spare_load);
        let text = match &premises.floaters {
            Some((_, settings)) if settings.rest_depth > 0.0 => {
                "its floaters cannot lift its weight. Make max_depth greater than rest_depth, or set it to 0"
                    .into()
            }
            Some(_) => {
                "its floaters cannot lift its weight. Raise floating_power or max_depth, or set rest_depth"
                    .into()
            }
            None if by_density => format!(
                "it is denser than the water. Set relative_density below {:.3}",
                premises.density / 1e3
            ),
            None => format!(
                "it weighs {mass:.1} kg, and its hull displaces only {most:.1} kg. Lower the mass, or give it a larger hull with hull_mesh or its shapes"
            ),
        };
        problems.warn("sinks", format!("It will sink: {text}."));
        return;
    };
    if premises.floaters.is_none() && premises.mass == 1.0 && *spare_load > BALLOON_LOAD {
        let text = "It has Godot's default mass of 1 kg, so it will sit on the water like a balloon. Set its \
                    mass or relative_density, or press Set Mass for Draft.";
        problems.warn("default mass", text);
    } else if prediction.capsizes() {
        let widen = if premises.floaters.is_some() { "spread the floaters" } else { "widen the hull" };
        let text = format!(
            "It will capsize, and come to rest {:.0}° from how it is placed. Lower its centre of mass (Mass \
             Distribution > Center of Mass Mode: Custom), {widen}, or move it to its rest pose.",
            rest.waterline.up.angle_between(premises.up).to_degrees()
        );
        problems.warn("capsizes", text);
    } else if prediction.is_submerged() {
        warn_submerged(premises, rest, problems);
    }
}

fn warn_submerged(premises: &Premises, rest: &Rest, problems: &mut Problems) {
    let (Some((points, _)), Some(shared)) = (&premises.floaters, &premises.hull) else { return };
    let (up, level) = (rest.waterline.up, rest.waterline.level);
    let top = shared.hull.solid().span(up).1;
    let mean_height = up.dot(points.iter().sum::<Vec3>()) / points.len() as f32;
    let (depth, height) = (level - mean_height, top - mean_height);
    let remedy = if height > 0.0 {
        format!("Set rest_depth above 0 and below {height:.2} m, or move the floaters down")
    } else {
        "Move the floaters down".to_owned()
    };
    let text = format!(
        "The whole body will be under water: its floaters rest {depth:.2} m deep, and its top is {height:.2} m \
         above them. {remedy}."
    );
    problems.warn("submerged", text);
}
