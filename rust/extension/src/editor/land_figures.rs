//! The gizmos of shelters and rivers.

use std::f32::consts::FRAC_PI_4;

use buoyancy_core::water::{Shelter, Station};
use glam::{Vec3, Vec3Swizzles};
use godot::prelude::*;

use super::drawing::{arc, arrow, rectangle};
use crate::engine::convert::{ToEngine, ToGlam};
use crate::nodes::water::BuoyancyRiver;

/// The most line segments along a bank.
const MAX_SEGMENTS: usize = 1000;

/// Where it has its own scale, and where the open sea's waves are back.
pub fn of_shelter(shelter: &Shelter) -> [PackedVector3Array; 2] {
    let half = 0.5 * shelter.size.extend(0.0).xzy();
    let inner = rectangle(Vec3::ZERO, Vec3::X * half, Vec3::Z * half);
    let outer = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].into_iter().flat_map(|outward| {
        let (along, middle) = (outward.cross(Vec3::Y), outward * (half + shelter.falloff));
        let diagonal = (outward + along).normalize() * shelter.falloff;
        arc((outward + along) * half, Vec3::Y, diagonal, FRAC_PI_4)
            .chain([middle - along * half, middle + along * half])
    });
    [inner.map(ToEngine::engine).collect(), outer.map(ToEngine::engine).collect()]
}

/// Its banks, and about once in a width an arrow as long as the water runs in a second.
pub fn of_river(river: &BuoyancyRiver) -> PackedVector3Array {
    let Some((stations, surface)) = river.shape().map(|shape| shape.stations()) else {
        return Default::default();
    };
    let stations = &stations[surface];
    let shown: Vec<&Station> =
        stations.iter().step_by(1 + stations.len() / MAX_SEGMENTS).chain(stations.last()).collect();
    let banks =
        shown.array_windows().flat_map(|[a, b]| [a.bank(-1.0), b.bank(-1.0), a.bank(1.0), b.bank(1.0)]);
    let mut next = 0.0;
    let marked = shown.iter().filter(|station| {
        let is_due = station.distance >= next;
        next = if is_due { station.distance + 2.0 * station.half_width } else { next };
        is_due
    });
    let arrows = marked.flat_map(|station| {
        let along = station.ahead.extend(station.slope).xzy().normalize() * station.speed;
        [-0.5, 0.5].into_iter().flat_map(move |side| arrow(station.bank(side), along))
    });
    let node = river.base();
    let to_local =
        if node.is_inside_tree() { node.get_global_basis() } else { node.get_basis() }.glam().inverse();
    banks.chain(arrows).map(|point| (to_local * point).engine()).collect()
}
