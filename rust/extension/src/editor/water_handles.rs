//! A water's bounds in the 3D view, and the handles that set them.

use glam::Vec3;
use godot::classes::Camera3D;
use godot::prelude::*;

use super::actions::Action;
use super::drawing::cuboid;
use super::handles::pulled_to;
use crate::engine::convert::ToEngine;
use crate::nodes::water::BuoyancyWater;

/// The way that each handle pulls.
const DIRECTIONS: [Vec3; 5] = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y];
/// Metres from the middle at which the handle of an endless side waits to be pulled.
const ENDLESS_HANDLE: f32 = 5.0;
/// Metres. A handle sets whole steps and at least one, since 0 would mean endless.
const STEP: f32 = 0.05;

pub fn property(id: i32) -> &'static str {
    if id < 4 { "size" } else { "depth" }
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

pub fn drag(mut water: Gd<BuoyancyWater>, id: i32, camera: &Camera3D, pointer: Vector2) {
    let Some(&direction) = DIRECTIONS.get(id as usize) else { return };
    let reach = (pulled_to(&water, Vec3::ZERO, direction, camera, pointer) / STEP).round().max(1.0) * STEP;
    {
        let mut water = water.bind_mut();
        match id {
            0 | 1 => water.size.x = 2.0 * reach,
            2 | 3 => water.size.y = 2.0 * reach,
            _ => water.depth = (f64::from(reach) * 100.0).round() / 100.0,
        }
    }
    water.update_gizmos();
}

pub fn release(mut water: Gd<BuoyancyWater>, id: i32, before: &Variant, cancel: bool) {
    let dragged = water.get(property(id));
    water.set(property(id), before);
    if !cancel {
        let mut action = Action::begin("Resize Water", &water);
        action.set(&water, property(id), &dragged);
        action.commit();
    }
    water.update_gizmos();
}
