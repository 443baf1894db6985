//! Static bodies inside a boat, such as a model's import hints make.
//!
//! The engine would push the boat out of such a body, which moves with it, without end.

use godot::classes::object::ConnectFlags;
use godot::classes::{PhysicsServer3D, RigidBody3D, StaticBody3D};
use godot::prelude::*;

use crate::engine::calls::callable;

/// The rigid body that a collider is, or that it is a static part of.
pub fn body_of(collider: Gd<Object>) -> Option<Gd<RigidBody3D>> {
    collider.try_cast().map_or_else(|other| carriers(&other.try_cast().ok()?).next(), Some)
}

/// Makes an exception between `part` and each boat that it moves with, until it leaves the tree.
pub(super) fn keep_from_boat(mut part: Gd<StaticBody3D>) {
    for boat in carriers(&part).filter(|body| body.is_class("BuoyantBody")) {
        let (own, other) = (part.get_rid(), boat.get_rid());
        // One that the user has made must stay.
        if !part.get_collision_exceptions().upcast_any_array().contains(&boat.to_variant()) {
            PhysicsServer3D::singleton().body_add_collision_exception(own, other);
            let remove = move || PhysicsServer3D::singleton().body_remove_collision_exception(own, other);
            part.connect_flags("tree_exiting", &callable("remove_exception", remove), ConnectFlags::ONE_SHOT);
        }
    }
}

/// The rigid bodies that it moves with, from the nearest up.
fn carriers(part: &Gd<StaticBody3D>) -> impl Iterator<Item = Gd<RigidBody3D>> + use<> {
    let ancestors = std::iter::successors(part.get_parent_node_3d(), |node| node.get_parent_node_3d());
    ancestors.filter_map(|node| node.try_cast().ok())
}
