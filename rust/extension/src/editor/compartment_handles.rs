//! A compartment's box in the 3D view, and the handles that move its sides.

use glam::Vec3;
use godot::classes::Camera3D;
use godot::prelude::*;

use super::actions::Action;
use super::handles::pulled_to;
use crate::engine::convert::{ToEngine, ToGlam};
use crate::hull::RebuildPolicy;
use crate::nodes::parts::BoatCompartment;

/// Metres. A handle sets whole steps, and leaves at least one, since 0 would mean the whole hull.
const STEP: f32 = 0.01;

/// The axis that a handle pulls along, and whether it is on the greater side.
fn side(id: i32) -> (usize, bool) {
    (id as usize / 2 % 3, id % 2 == 0)
}

/// The least and the greatest corner of its box, in its own space. Where its size is 0, they are the hull's.
pub fn corners(compartment: &BoatCompartment) -> (Vec3, Vec3) {
    let half = 0.5 * compartment.box_size();
    let cut = compartment.cut(RebuildPolicy::OnceSettled).filter(|cut| cut.placement.inverse().is_finite());
    let hull = cut.map(|cut| cut.hull.hull.solid().transformed(&cut.placement.inverse()).bounds());
    let (low, high) = hull.unwrap_or((Vec3::splat(-0.5), Vec3::splat(0.5)));
    let is_set = half.cmpgt(Vec3::ZERO);
    (Vec3::select(is_set, -half, low), Vec3::select(is_set, half, high))
}

pub fn places(compartment: &BoatCompartment) -> PackedVector3Array {
    let (low, high) = corners(compartment);
    let place = |(axis, is_greater): (usize, bool)| {
        let mut place = low.midpoint(high);
        place[axis] = if is_greater { high } else { low }[axis];
        place.engine()
    };
    (0..6).map(side).map(place).collect()
}

/// What a drag changes: the size and the position.
pub fn value(node: &Gd<BoatCompartment>) -> Variant {
    PackedVector3Array::from([node.get("size").try_to().unwrap_or_default(), node.get_position()])
        .to_variant()
}

/// Moves one side, and leaves the opposite one where it is.
pub fn drag(mut node: Gd<BoatCompartment>, id: i32, camera: &Camera3D, pointer: Vector2) {
    let ((axis, is_greater), (low, high)) = (side(id), corners(&node.bind()));
    let (direction, mut fixed) = (Vec3::AXES[axis] * if is_greater { 1.0 } else { -1.0 }, low.midpoint(high));
    fixed[axis] = if is_greater { low } else { high }[axis];
    let mut size = node.bind().box_size();
    size[axis] = (pulled_to(&node, fixed, direction, camera, pointer) / STEP).round().max(1.0) * STEP;
    let shift = Vec3::AXES[axis] * (fixed + 0.5 * size[axis] * direction)[axis];
    let position = node.get_transform() * shift.engine();
    resize(&mut node, size.engine(), position);
}

pub fn release(mut node: Gd<BoatCompartment>, before: &Variant, cancel: bool) {
    let before: PackedVector3Array = before.try_to().unwrap_or_default();
    let &[size, position] = before.as_slice() else { return };
    let moved = || children(&node).chain([node.clone().upcast()]).map(|each| (each.get_position(), each));
    let (dragged_size, dragged): (_, Vec<_>) = (node.get("size"), moved().collect());
    resize(&mut node, size, position);
    if !cancel {
        let mut action = Action::begin("Resize Compartment", &node);
        action.set(&node, "size", &dragged_size);
        dragged.iter().for_each(|(position, each)| action.set(each, "position", &position.to_variant()));
        action.commit();
    }
}

/// Its leaks stay where they are in the hull.
fn resize(node: &mut Gd<BoatCompartment>, size: Vector3, position: Vector3) {
    let shift = node.get_basis().glam().inverse() * (position - node.get_position()).glam();
    if shift.is_finite() {
        for mut child in children(node) {
            let place = child.get_position() - shift.engine();
            child.set_position(place);
        }
        node.set_position(position);
    }
    node.set("size", &size.to_variant());
    node.update_gizmos();
}

fn children(node: &Gd<BoatCompartment>) -> impl Iterator<Item = Gd<Node3D>> + use<> {
    let children: Vec<_> =
        node.get_children().iter_shared().filter_map(|child| child.try_cast().ok()).collect();
    children.into_iter()
}
