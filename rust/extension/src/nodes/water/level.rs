//! How the nodes that make water take their place in a level.

use glam::Affine3A;
use godot::prelude::*;

use crate::engine::nodes;
use crate::engine::settings::in_editor;
use crate::problems::Problems;
use crate::world::{WATER_GROUP, World};

/// Makes an edit count within this tick. One from another thread counts from the next.
pub fn invalidate_registry() {
    World::get().into_iter().for_each(|world| world.waters.invalidate());
}

/// Makes a water that has entered the tree known to bodies, and gives it its ticks. Returns its World3D.
pub fn join_group(mut node: Gd<Node3D>, float_mask: i64) -> Option<InstanceId> {
    share_float_mask(node.instance_id(), 0, float_mask);
    node.add_to_group(WATER_GROUP);
    node.set_notify_transform(true);
    node.set_process_internal(true);
    node.set_physics_process_internal(!in_editor());
    invalidate_registry();
    node.is_inside_tree().then(|| node.get_world_3d()).flatten().map(|world| world.instance_id())
}

/// Tells the world that a water's mask has changed from `old`.
pub fn share_float_mask(water: InstanceId, old: i64, mask: i64) {
    if mask | old != 0 && !in_editor() {
        World::run(move |world| world.set_float_mask(water, mask as u32));
    }
}

/// Warns of a tilt or a scale, which `subject` ignores.
pub fn check_level(node: &Gd<Node3D>, subject: &str, problems: &mut Problems) {
    let up = node.is_inside_tree().then(|| node.get_global_basis().col_b().normalized_or_zero());
    if nodes::scale_of(node) != Affine3A::IDENTITY || up.is_some_and(|up| up.y < 0.9999) {
        let text = format!(
            "{subject} is always level and ignores scale, but this node is tilted or scaled. Reset those, and use \
             size to set its extent."
        );
        problems.warn("transform", text);
    }
}
