//! The answers that `BuoyancyWater` and `BuoyancyRiver` share. None needs its node, which stays unlocked meanwhile.

use buoyancy_core::water::{DisturbedWater, Ripple};
use godot::prelude::*;

use crate::engine::convert::{ToEngine, ToGlam};
use crate::problems::Problems;
use crate::world;

pub fn heights(water: &DisturbedWater, positions: &PackedVector3Array) -> PackedFloat32Array {
    positions.as_slice().iter().map(|position| water.height(position.glam()) as f32).collect()
}

/// `space` is the water's World3D.
pub fn is_submerged(water: &DisturbedWater, space: Option<InstanceId>, position: Vector3) -> bool {
    let point = position.glam();
    let sea = water.reaches(point, 0.0).then(|| water.sample_at(point));
    sea.is_some_and(|sea| world::water_inside(space, point, sea).unwrap_or(sea).is_wet())
}

/// As Godot's own `intersect_ray` answers. A ray that is not finite hits nothing.
pub fn ray_hit(water: &DisturbedWater, from: Vector3, to: Vector3) -> VarDictionary {
    let mut hit = VarDictionary::new();
    if let Some(point) =
        (to - from).is_finite().then(|| water.intersect_ray(from.glam(), to.glam())).flatten()
    {
        hit.set("position", point.engine());
        hit.set("normal", water.normal(point).engine());
    }
    hit
}

/// The ripple that the arguments of `add_ripple` ask for, if there can be one.
pub fn ripple(position: Vector3, radius: f64, height: f64, problems: &mut Problems) -> Option<Ripple> {
    let (argument, cause) = match Ripple::RADIUS.check(radius).and(Ripple::HEIGHT.check(height)) {
        Err(fault) => (fault.limit.name, fault.to_string()),
        Ok(_) if !position.is_finite() => ("position", format!("position is {position}, but must be finite")),
        Ok(_) => {
            return Some(Ripple { position: position.glam(), radius: radius as f32, height: height as f32 });
        }
    };
    problems.error(argument, format!("add_ripple did nothing: {cause}."));
    None
}
