//! Finds the ground beneath a line.

use buoyancy_core::parts::line::Ground;
use buoyancy_core::water::DisturbedWater;
use glam::Vec3;
use godot::classes::{PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, RigidBody3D};
use godot::prelude::*;

use super::static_parts::body_of;
use super::waters::{self, WATER_GROUP};
use crate::engine::convert::{ToEngine, ToGlam};

/// The places from one end to the other at which it is looked for.
const STATIONS: usize = 9;
/// The moving things that one ray looks through before it gives up.
const MAX_SKIPPED: usize = 8;
/// Metres above the higher end at which the rays start, so that they find ground which that end lies on.
const HEADROOM: f32 = 0.05;

/// Whatever `body` could run aground on, or else the bottom of one of the `waters`, under a line of that `length`.
pub fn find(body: &Gd<RigidBody3D>, ends: [Vec3; 2], length: f32, waters: &[DisturbedWater]) -> Ground {
    let space = body.get_world_3d().and_then(|world| world.get_direct_space_state());
    let Some(mut space) = space.filter(|_| (ends[0] + ends[1]).is_finite()) else { return Ground::default() };
    let mut ray = PhysicsRayQueryParameters3D::new_gd();
    ray.set_collision_mask(body.get_collision_mask());
    ray.set_exclude(&array![body.get_rid()]);
    let top = ends[0].y.max(ends[1].y) + HEADROOM;
    let bottom = ends[0].y.min(ends[1].y) - 0.5 * length - HEADROOM;
    let height_at = |station: usize| {
        let place = ends[0].lerp(ends[1], station as f32 / (STATIONS - 1) as f32).with_y(top);
        ray.set_from(place.engine());
        ray.set_to(place.with_y(bottom).engine());
        first_fixed_hit(&mut space, &mut ray)
            .or_else(|| waters.iter().filter_map(|water| water.bottom(place)).reduce(f32::max))
    };
    Ground::new((0..STATIONS).map(height_at).collect())
}

/// The same outside a game, where no tick has read the waters.
pub fn find_in_editor(body: &Gd<RigidBody3D>, ends: [Vec3; 2], length: f32) -> Ground {
    let nodes = body.get_tree().get_nodes_in_group(WATER_GROUP);
    let waters: Vec<_> =
        nodes.iter_shared().filter_map(|node| waters::read(&node.try_cast().ok()?)).collect();
    find(body, ends, length, &waters)
}

fn first_fixed_hit(
    space: &mut Gd<PhysicsDirectSpaceState3D>,
    ray: &mut Gd<PhysicsRayQueryParameters3D>,
) -> Option<f32> {
    for _ in 0..=MAX_SKIPPED {
        let hit = space.intersect_ray(&*ray);
        let height = hit.get("position")?.try_to::<Vector3>().ok()?.glam().y;
        // Terrain that is made through the server alone has no node.
        if !hit.get("collider")?.try_to::<Gd<Object>>().is_ok_and(is_loose) {
            return Some(height);
        }
        let mut skipped = ray.get_exclude();
        skipped.push(hit.get("rid")?.try_to::<Rid>().ok()?);
        ray.set_exclude(&skipped);
    }
    None
}

fn is_loose(collider: Gd<Object>) -> bool {
    collider.is_class("CharacterBody3D") || collider.is_class("PhysicalBone3D") || body_of(collider).is_some()
}
