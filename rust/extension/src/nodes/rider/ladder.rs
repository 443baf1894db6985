//! Finds the boat whose side a character climbs.

use buoyancy_core::passenger::ClimbWatch;
use godot::classes::{BoxShape3D, CharacterBody3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;

use super::press::Wall;
use super::ride::Stance;
use crate::nodes::body::BuoyantBody;
use crate::world::reader::await_server;
use crate::world::static_parts::body_of;

/// Metres between a climber and the hull. A ladder is often only an area, which the climber does not touch.
const REACH: f32 = 0.4;
const MAX_SHAPES: i32 = 16;

#[derive(Default)]
pub struct Ladder(ClimbWatch);

impl Ladder {
    /// For a character that is off its feet and not falling. One that `is_aboard` may also climb down.
    pub fn boat_climbed(
        &mut self,
        character: &CharacterBody3D,
        stance: &Stance,
        walls: &[Wall],
        is_aboard: bool,
    ) -> Option<Gd<BuoyantBody>> {
        let climb = self.0.update(stance.own_move / stance.tick.dt as f32);
        let touched = walls.iter().find_map(|wall| wall.body.clone()?.try_cast().ok());
        let must_look = if is_aboard {
            climb.is_upright && stance.water_depth > 0.0
        } else {
            climb.is_upright && climb.is_up && climb.is_steady && stance.is_near_boat
        };
        touched
            .filter(|_| climb.is_up)
            .or_else(|| must_look.then(|| boat_in_reach(character, stance.bounds))?)
    }
}

/// `None` if the ground is in reach too, since the ladder may then be a jetty's.
fn boat_in_reach(character: &CharacterBody3D, bounds: Aabb) -> Option<Gd<BuoyantBody>> {
    let (mut query, mut shape) = (PhysicsShapeQueryParameters3D::new_gd(), BoxShape3D::new_gd());
    let bounds = character.get_global_transform() * bounds;
    shape.set_size(bounds.size + Vector3::new(2.0 * REACH, 0.1, 2.0 * REACH));
    await_server(character.get_rid());
    query.set_shape(&shape);
    query.set_transform(Transform3D::IDENTITY.translated(bounds.center()));
    query.set_collision_mask(character.get_collision_mask());
    query.set_exclude(&array![character.get_rid()]);
    let mut space = character.get_world_3d()?.get_direct_space_state()?;
    let hits = space.intersect_shape_ex(&query).max_results(MAX_SHAPES).done();
    let colliders = hits.iter_shared().map(|hit| hit.get("collider")?.try_to::<Gd<Object>>().ok());
    let others = colliders.filter(|node| !node.as_ref().is_some_and(|node| node.is_class("CharacterBody3D")));
    let bodies: Option<Vec<_>> = others.map(|node| body_of(node?)).collect();
    bodies?.into_iter().find_map(|body| body.try_cast().ok())
}
