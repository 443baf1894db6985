//! The body's configuration warnings.

use glam::{Affine3A, Vec3};
use godot::classes::RigidBody3D;

use super::rest_pose::{Rest, RestPose, RestPoseCache, RestPoseInputs};
use super::settings::Settings;
use super::shape::Shape;
use crate::engine::nodes;
use crate::engine::settings::uses_jolt;
use crate::hull::RebuildPolicy;
use crate::problems::{Problems, WarningWatch};
use crate::world::{check_wind, expected_wind, static_parts};

/// Kilograms. A hull of 1 kg that could carry more has most likely been given no mass.
const BALLOON_LOAD: f32 = 100.0;

/// What the editor last showed of a body.
#[derive(Default)]
pub(super) struct EditorWatch {
    pub warnings: WarningWatch,
    drawn: Option<RestPoseInputs>,
}

impl EditorWatch {
    /// Shows the warnings, and has the gizmo drawn again if the rest pose may have changed.
    pub fn update(&mut self, settings: &Settings, shape: &mut Shape, rest_pose: &mut RestPoseCache) {
        let problems = check_setup(settings, shape, rest_pose, RebuildPolicy::OnceSettled);
        self.warnings.show(problems.texts(), settings.node.clone().upcast());
        if rest_pose.last_inputs() != self.drawn.as_ref() {
            self.drawn = rest_pose.last_inputs().cloned();
            settings.node.clone().update_gizmos();
        }
    }
}

pub(super) fn check_setup(
    settings: &Settings,
    shape: &mut Shape,
    rest_pose: &mut RestPoseCache,
    policy: RebuildPolicy,
) -> Problems {
    let mut problems = Problems::default();
    settings.drag(&mut problems);
    settings.water.check(&settings.node.clone().upcast(), &mut problems);
    if settings.windage(&mut problems) > 0.0 {
        check_wind(expected_wind(&settings.node.clone().upcast(), &settings.water), &mut problems);
    }
    shape.refresh(settings, policy, &mut problems);
    settings.floaters(&mut problems);
    check_rest_pose(rest_pose.get(settings, shape, policy), settings.relative_density > 0.0, &mut problems);
    check_engine_settings(&settings.node, &mut problems);
    static_parts::check(&settings.node, &mut problems);
    problems.check_thread_group(&settings.node.clone().upcast());
    problems
}

pub(super) fn check_engine_settings(node: &RigidBody3D, problems: &mut Problems) {
    if node.is_using_custom_integrator() {
        let text = "custom_integrator is on, so Godot ignores all forces, lift included. Turn it off: \
                    _integrate_forces is called either way.";
        problems.warn("custom_integrator", text);
    }
    if nodes::scale_of(node) != Affine3A::IDENTITY && !uses_jolt() {
        let text = "It or a parent is scaled, and Godot Physics drops a body's scale, so it will float at its \
                    unscaled size. Scale its model and its shapes instead.";
        problems.warn("scale", text);
    }
}

fn check_rest_pose(pose: &RestPose, by_density: bool, problems: &mut Problems) {
    let RestPose { inputs, rest, spare_load } = pose;
    if !inputs.has_lift() || inputs.gravity <= 0.0 {
        return;
    }
    let Some(rest) = rest else {
        let (mass, most) = (inputs.mass, inputs.mass + spare_load);
        let text = match &inputs.floaters {
            _ if !inputs.water.is_empty() && spare_load + inputs.water_mass() > 0.0 => {
                format!(
                    "it has {:.0} kg of water aboard. Lower the water_volume of its compartments",
                    inputs.water_mass()
                )
            }
            Some((_, settings)) if settings.rest_depth > 0.0 => {
                "its floaters cannot lift its weight. Make max_depth greater than rest_depth, or set it to 0"
                    .into()
            }
            Some(_) => {
                "its floaters cannot lift its weight. Raise floating_power or max_depth, or set rest_depth"
                    .into()
            }
            None if by_density => {
                format!("it is denser than the water. Set relative_density below {:.3}", inputs.density / 1e3)
            }
            None => format!(
                "it weighs {mass:.1} kg, and its hull displaces only {most:.1} kg. Lower the mass, or give it a larger hull with hull_mesh or its shapes"
            ),
        };
        problems.warn("sinks", format!("It will sink: {text}."));
        return;
    };
    if inputs.floaters.is_none() && inputs.mass == 1.0 && *spare_load > BALLOON_LOAD {
        let text = "It has Godot's default mass of 1 kg, so it will sit on the water like a balloon. Set its \
                    mass or relative_density, or press Set Mass for Draft.";
        problems.warn("default mass", text);
    } else if pose.capsizes() {
        let widen = if inputs.floaters.is_some() { "spread the floaters" } else { "widen the hull" };
        let text = format!(
            "It will capsize, and come to rest {:.0}° from how it is placed. Lower its centre of mass (Mass \
             Distribution > Center of Mass Mode: Custom), {widen}, or move it to its rest pose.",
            rest.waterline.up.angle_between(inputs.up).to_degrees()
        );
        problems.warn("capsizes", text);
    } else if pose.is_submerged() {
        warn_submerged(inputs, rest, problems);
    }
}

fn warn_submerged(inputs: &RestPoseInputs, rest: &Rest, problems: &mut Problems) {
    let (Some((points, _)), Some(shared)) = (&inputs.floaters, &inputs.hull) else { return };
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
