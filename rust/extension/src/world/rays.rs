//! Finds the rigid body under a foot or a wheel.

use glam::Vec3;
use godot::classes::{PhysicsRayQueryParameters3D, RigidBody3D};
use godot::prelude::*;

use super::static_parts::body_of;
use crate::engine::convert::{ToEngine, ToGlam};

pub struct Hit {
    /// The body itself, or a static part of it.
    pub collider: Rid,
    pub body: Gd<RigidBody3D>,
    pub point: Vec3,
}

/// What the ray meets first in the world of `node`, if that belongs to a rigid body.
pub fn cast(node: &Node3D, [from, to]: [Vec3; 2], mask: u32, exclude: &Array<Rid>) -> Option<Hit> {
    let ray = PhysicsRayQueryParameters3D::create_ex(from.engine(), to.engine())
        .collision_mask(mask)
        .exclude(exclude)
        .done()?;
    let hit = node.get_world_3d()?.get_direct_space_state()?.intersect_ray(&ray);
    Some(Hit {
        body: body_of(hit.get("collider")?.try_to().ok()?)?,
        collider: hit.get("rid")?.try_to().ok()?,
        point: hit.get("position")?.try_to::<Vector3>().ok()?.glam(),
    })
}
