//! Finds what is under a character.

use glam::Vec3;
use godot::classes::{CharacterBody3D, RigidBody3D, StaticBody3D};
use godot::prelude::*;

use crate::nodes::body::BuoyantBody;
use crate::world::rays::{self, Hit};
use crate::world::static_parts::body_of;

/// Metres below the feet in which the floor is looked for, if the controller says that there is one.
pub const FLOOR_REACH: f32 = 0.1;
/// The same if it does not, as one that uses `move_and_collide` never does.
const TOUCHING_REACH: f32 = 0.02;
/// How many pieces of stacked cargo, and how many metres, a boat is looked for beneath.
const MAX_STACK_COUNT: usize = 4;
const MAX_STACK_HEIGHT: f32 = 4.0;

pub enum Floor {
    /// With the static part of it that the feet are on, if they are.
    Body(Gd<RigidBody3D>, Option<Gd<StaticBody3D>>),
    /// Anything that is no rigid body, nor part of one.
    Ground,
}

/// What the character stands on. A character that stands still has no slide collision to tell.
pub fn floor_under(character: &mut Gd<CharacterBody3D>, is_on_floor: bool) -> Option<Floor> {
    let up = character.get_up_direction();
    let down = -up * if is_on_floor { FLOOR_REACH } else { TOUCHING_REACH };
    let hit = character
        .move_and_collide_ex(down)
        .test_only(true)
        .recovery_as_collision(true)
        .max_collisions(4)
        .done()?;
    let flatness = |index: &i32| hit.get_normal_ex().collision_index(*index).done().dot(up);
    let flattest = (0..hit.get_collision_count()).max_by(|a, b| flatness(a).total_cmp(&flatness(b)))?;
    // A wall is no floor, and a character that is stuck in a deck does not stand on it.
    let steepest = if is_on_floor { 0.1 } else { character.get_floor_max_angle().cos() };
    if flatness(&flattest) < steepest || (!is_on_floor && hit.get_travel().dot(up) > TOUCHING_REACH) {
        return None;
    }
    let collider = hit.get_collider_ex().collision_index(flattest).done();
    let part = collider.clone().and_then(|collider| collider.try_cast().ok());
    Some(collider.and_then(body_of).map_or(Floor::Ground, |body| Floor::Body(body, part)))
}

/// The rigid body that is the first thing within `reach` metres below the feet, and the point on it.
pub fn body_below(character: &CharacterBody3D, feet: Vec3, reach: f32) -> Option<(Gd<RigidBody3D>, Vec3)> {
    let (from, to) = (feet + Vec3::Y * FLOOR_REACH, feet - Vec3::Y * reach);
    let (mask, itself) = (character.get_collision_mask(), array![character.get_rid()]);
    rays::cast(character, [from, to], mask, &itself).map(|hit| (hit.body, hit.point))
}

/// `floor` if it is afloat, or else the floating body that it lies on.
pub fn boat_under(floor: &Gd<RigidBody3D>, feet: Vec3) -> Option<Gd<BuoyantBody>> {
    let afloat = |node: &Gd<RigidBody3D>| {
        node.clone().try_cast::<BuoyantBody>().ok().filter(|boat| boat.clone().bind_mut().is_in_water())
    };
    let (mut node, mut passed) = (floor.clone(), array![floor.get_rid()]);
    for _ in 0..MAX_STACK_COUNT {
        if let Some(boat) = afloat(&node) {
            return Some(boat);
        }
        let ends = [feet - Vec3::Y * 0.01, feet - Vec3::Y * MAX_STACK_HEIGHT];
        let Some(Hit { collider, body, .. }) = rays::cast(floor, ends, u32::MAX, &passed) else { break };
        passed.push(collider);
        node = body;
    }
    // A boat in mid-leap is still a boat.
    floor.clone().try_cast().ok()
}
