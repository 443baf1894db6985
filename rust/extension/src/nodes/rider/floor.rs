//! Finds what a character stands on.

use glam::Vec3;
use godot::classes::{CharacterBody3D, PhysicsRayQueryParameters3D, RigidBody3D};
use godot::prelude::*;

use crate::engine::convert::ToEngine;
use crate::nodes::body::BuoyantBody;

/// Metres below the feet in which the floor is looked for.
pub const FLOOR_REACH: f32 = 0.1;
/// How many pieces of stacked cargo, and how many metres, a boat is looked for beneath.
const MAX_STACK_COUNT: usize = 4;
const MAX_STACK_HEIGHT: f32 = 4.0;

/// The rigid body that the character stands on. A character that stands still has no slide
/// collision to tell.
pub fn floor_under(character: &mut Gd<CharacterBody3D>) -> Option<Gd<RigidBody3D>> {
    let down = -character.get_up_direction() * FLOOR_REACH;
    let hit = character
        .move_and_collide_ex(down)
        .test_only(true)
        .recovery_as_collision(true)
        .max_collisions(4)
        .done()?;
    let flatness = |index: &i32| hit.get_normal_ex().collision_index(*index).done().y;
    let flattest = (0..hit.get_collision_count()).max_by(|a, b| flatness(a).total_cmp(&flatness(b)))?;
    hit.get_collider_ex().collision_index(flattest).done()?.try_cast().ok()
}

/// `floor` if it is afloat, or else the floating body that it lies on.
pub fn boat_under(floor: &Gd<RigidBody3D>, feet: Vec3) -> Option<Gd<BuoyantBody>> {
    let afloat = |node: &Gd<RigidBody3D>| {
        node.clone().try_cast::<BuoyantBody>().ok().filter(|boat| boat.clone().bind_mut().is_in_water())
    };
    let (mut node, mut passed) = (floor.clone(), Array::new());
    for _ in 0..MAX_STACK_COUNT {
        if let Some(boat) = afloat(&node) {
            return Some(boat);
        }
        passed.push(node.get_rid());
        let (from, to) = (feet - Vec3::Y * 0.01, feet - Vec3::Y * MAX_STACK_HEIGHT);
        let ray =
            PhysicsRayQueryParameters3D::create_ex(from.engine(), to.engine()).exclude(&passed).done()?;
        let hit = floor.get_world_3d()?.get_direct_space_state()?.intersect_ray(&ray);
        let Some(below) = hit.get("collider").and_then(|collider| collider.try_to().ok()) else { break };
        node = below;
    }
    // A boat in mid-leap is still a boat.
    floor.clone().try_cast().ok()
}
