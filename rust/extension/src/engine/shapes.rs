//! The collision shapes of a body.

use glam::Affine3A;
use godot::classes::{CollisionObject3D, Shape3D};
use godot::prelude::*;

use super::convert::{ToEngine, ToGlam};

/// Each enabled shape, with its transform within the body.
pub fn enabled(body: &CollisionObject3D) -> Vec<(Gd<Shape3D>, Affine3A)> {
    let mut shapes = Vec::new();
    for owner in body.get_shape_owners().as_slice().iter().map(|&owner| owner as u32) {
        if !body.is_shape_owner_disabled(owner) {
            let transform = body.shape_owner_get_transform(owner).glam();
            let owned = (0..body.shape_owner_get_shape_count(owner))
                .filter_map(|index| body.shape_owner_get_shape(owner, index));
            shapes.extend(owned.map(|shape| (shape, transform)));
        }
    }
    shapes
}

/// The box around the enabled shapes, in the body's space.
pub fn bounds(body: &CollisionObject3D) -> Option<Aabb> {
    enabled(body)
        .into_iter()
        .filter_map(|(shape, transform)| Some(transform.engine() * shape.get_debug_mesh()?.get_aabb()))
        .reduce(|all, next| all.merge(next))
}
