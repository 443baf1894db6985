//! Static bodies inside a boat, such as a model's import hints make.
//!
//! The engine would push the boat out of such a body, which moves with it, without end.

use godot::classes::object::ConnectFlags;
use godot::classes::{PhysicsServer3D, RigidBody3D, StaticBody3D};
use godot::prelude::*;

use crate::engine::calls::callable;
use crate::engine::shapes;
use crate::problems::Problems;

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

/// Warns of the colliders inside `boat` for which no exception is made: those whose body Godot keeps to
/// itself, and frozen cargo, which may be let go.
pub fn check(boat: &Gd<RigidBody3D>, problems: &mut Problems) {
    let inner = |node: &Gd<Node>| {
        let moves_along = |child: &Gd<Node3D>| !child.is_set_as_top_level();
        let children = node.get_children();
        children
            .iter_shared()
            .filter_map(|child| child.try_cast().ok())
            .filter(moves_along)
            .map(Gd::upcast)
            .collect()
    };
    let mut nodes: Vec<Gd<Node>> = inner(&boat.clone().upcast());
    while let Some(node) = nodes.pop() {
        let layers = || node.get("collision_layer").try_to::<u32>().unwrap_or(0);
        if let Some(remedy) = remedy_for(&node, boat).filter(|_| layers() & boat.get_collision_mask() != 0) {
            let name = node.get_name();
            let text = format!(
                "It collides with \"{name}\", which moves with it, so it will be pushed away without end. {remedy}."
            );
            problems.warn(format!("inner collider {}", node.instance_id()), text);
        }
        // Only the root of a CSG tree has a collider.
        if !(node.is_class("CSGShape3D") || node.is_class("RigidBody3D")) {
            nodes.extend::<Vec<_>>(inner(&node));
        }
    }
}

/// `None` if the node cannot push the boat.
fn remedy_for(node: &Gd<Node>, boat: &Gd<RigidBody3D>) -> Option<&'static str> {
    if let Ok(mut cargo) = node.clone().try_cast::<RigidBody3D>() {
        let has_exception = |body: &mut Gd<RigidBody3D>, other: Variant| {
            body.get_collision_exceptions().upcast_any_array().contains(&other)
        };
        let is_solid = cargo.is_freeze_enabled()
            && !shapes::enabled(&cargo).is_empty()
            && !has_exception(&mut cargo, boat.to_variant())
            && !has_exception(&mut boat.clone(), node.to_variant());
        is_solid.then_some(
            "Call add_collision_exception_with on the two, or disable that body's shapes while it is frozen",
        )
    } else if node.is_class("CSGShape3D") {
        let remedy = "Switch that node's use_collision off, and give the boat collision shapes of its own";
        node.get("use_collision").booleanize().then_some(remedy)
    } else {
        node.is_class("GridMap")
            .then_some("Put that node on a collision layer that is not in the boat's mask")
    }
}

/// The rigid bodies that it moves with, from the nearest up.
fn carriers(part: &Gd<StaticBody3D>) -> impl Iterator<Item = Gd<RigidBody3D>> + use<> {
    let ancestors = std::iter::successors(part.get_parent_node_3d(), |node| node.get_parent_node_3d());
    ancestors.filter_map(|node| node.try_cast().ok())
}
