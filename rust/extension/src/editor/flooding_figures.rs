//! What the 3D view shows of compartments and leaks.

use buoyancy_core::flooding::Fill;
use glam::Vec3;
use godot::classes::EditorInterface;
use godot::prelude::*;

use super::compartment_handles;
use super::drawing::{ball, creases, cuboid};
use crate::engine::convert::ToEngine;
use crate::hull::RebuildPolicy;
use crate::nodes::parts::{BoatCompartment, BoatLeak};

const BOX: Color = Color::from_rgba(1.0, 0.82, 0.25, 0.9);
const SPACE: Color = Color::from_rgba(0.45, 0.7, 1.0, 0.3);
const WATER: Color = Color::from_rgb(0.3, 0.88, 1.0);
const OPENING: Color = Color::from_rgb(1.0, 0.45, 0.2);
const DOOR: Color = Color::from_rgb(1.0, 0.82, 0.25);
/// The cosine of the least bend that is drawn. The body's own gizmo shows the rest of the hull.
const SHARP: f32 = 0.6;
/// Metres. A smaller hole could not be seen or clicked.
const MIN_RADIUS: f32 = 0.04;

/// Its box while it is selected, the part of the hull that is in it, its rim if that is open, and the surface of its water.
pub fn of_compartment(compartment: &BoatCompartment) -> Vec<(Color, PackedVector3Array)> {
    let selected =
        EditorInterface::singleton().get_selection().map(|selection| selection.get_selected_nodes());
    let is_selected = selected.is_some_and(|nodes| nodes.contains(&compartment.to_gd().upcast::<Node>()));
    let mut figures = Vec::new();
    if is_selected {
        figures
            .push((BOX, cuboid(compartment_handles::corners(compartment)).map(ToEngine::engine).collect()));
    }
    let cut = compartment.cut(RebuildPolicy::OnceSettled);
    let Some((to_own, space)) = cut.and_then(|cut| Some((cut.placement.inverse(), cut.space?))) else {
        return figures;
    };
    let mut add = |color, points: Vec<Vec3>| {
        figures
            .push((color, points.into_iter().map(|point| to_own.transform_point3(point).engine()).collect()));
    };
    add(if is_selected { SPACE.with_alpha(1.0) } else { SPACE }, creases(space.solid(), SHARP));
    if compartment.is_open() {
        let rim = || space.rim().iter().map(|point| point.inlet);
        add(OPENING, rim().zip(rim().cycle().skip(1)).flat_map(|(from, to)| [from, to]).collect());
    }
    let fill = space.fill(Vec3::Y, compartment.get_water_volume() as f32, &Fill::default());
    if fill.area > 0.0 {
        add(WATER, space.solid().outline(Vec3::Y, fill.surface.y).flatten().collect());
    }
    figures
}

/// A ball as wide as the hole.
pub fn of_leak(leak: &BoatLeak) -> Vec<(Color, PackedVector3Array)> {
    let color = if leak.is_door() { DOOR } else { OPENING };
    vec![(color, ball(Vec3::ZERO, leak.radius().max(MIN_RADIUS)).map(ToEngine::engine).collect())]
}
