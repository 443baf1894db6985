//! A water's bounds in the 3D view, and the handles that set them or a shelter's.

use buoyancy_core::water::Shelter;
use glam::Vec3;
use godot::classes::Camera3D;
use godot::prelude::*;

use super::actions::Action;
use super::drawing::cuboid;
use super::handles::pulled_to;
use crate::engine::convert::ToEngine;
use crate::nodes::water::{BuoyancyShelter, BuoyancyWater};
use crate::problems::Problems;

/// The way that each handle pulls.
const DIRECTIONS: [Vec3; 5] = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y];
/// Metres from the middle at which the handle of an endless side waits to be pulled.
const ENDLESS_HANDLE: f32 = 5.0;
/// Metres. A handle sets whole steps and at least one, since 0 would mean endless.
const STEP: f32 = 0.05;

pub fn property(node: &Node3D, id: i32) -> &'static str {
    match id {
        ..4 => "size",
        _ if is_shelter(node) => "falloff",
        _ => "depth",
    }
}

/// From the middle to the sides and the bottom; 0 where it is endless.
fn reach(water: &BuoyancyWater) -> Vec3 {
    Vec3::new(0.5 * water.size.x, water.depth as f32, 0.5 * water.size.y)
        .map(|side| if side.is_finite() { side.max(0.0) } else { 0.0 })
}

pub fn places(water: &BuoyancyWater) -> PackedVector3Array {
    let reach = reach(water).map(|side| if side > 0.0 { side } else { ENDLESS_HANDLE });
    DIRECTIONS.iter().map(|&direction| (direction * reach).engine()).collect()
}

pub fn outline(water: &BuoyancyWater) -> PackedVector3Array {
    let reach = reach(water);
    if reach == Vec3::ZERO {
        return PackedVector3Array::new();
    }
    let [x, z] = [reach.x, reach.z].map(|side| if side > 0.0 { side } else { 1000.0 });
    cuboid((Vec3::new(-x, -reach.y, -z), Vec3::new(x, 0.0, z))).map(ToEngine::engine).collect()
}

/// Four at the sides of its size, and one at the edge of its falloff.
pub fn shelter_places(shelter: &BuoyancyShelter) -> PackedVector3Array {
    let Shelter { size, falloff, .. } = shelter.read(&mut Problems::default());
    let sides = DIRECTIONS[..4].iter().map(|direction| 0.5 * direction * Vec3::new(size.x, 0.0, size.y));
    sides.chain([Vec3::X * (0.5 * size.x + falloff)]).map(ToEngine::engine).collect()
}

/// `node` is a water or a shelter.
pub fn drag(mut node: Gd<Node3D>, id: i32, camera: &Camera3D, pointer: Vector2) {
    let (property, size) = (property(&node, id), node.get("size").try_to::<Vector2>().unwrap_or_default());
    let (start, direction) = match DIRECTIONS.get(id as usize) {
        Some(_) if property == "falloff" => (Vec3::X * 0.5 * size.x, Vec3::X),
        Some(&direction) => (Vec3::ZERO, direction),
        None => return,
    };
    let reach = (pulled_to(&node, start, direction, camera, pointer) / STEP).round().max(1.0) * STEP;
    let value = match id {
        0 | 1 => Vector2::new(2.0 * reach, size.y).to_variant(),
        2 | 3 => Vector2::new(size.x, 2.0 * reach).to_variant(),
        _ => ((f64::from(reach) * 100.0).round() / 100.0).to_variant(),
    };
    node.set(property, &value);
    node.update_gizmos();
}

pub fn release(mut node: Gd<Node3D>, id: i32, before: &Variant, cancel: bool) {
    let property = property(&node, id);
    let dragged = node.get(property);
    node.set(property, before);
    if !cancel {
        let mut action =
            Action::begin(if is_shelter(&node) { "Resize Shelter" } else { "Resize Water" }, &node);
        action.set(&node, property, &dragged);
        action.commit();
    }
    node.update_gizmos();
}

fn is_shelter(node: &Node3D) -> bool {
    node.is_class("BuoyancyShelter")
}
