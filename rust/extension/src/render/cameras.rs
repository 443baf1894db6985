//! Finds the cameras that look into a world.

use godot::classes::{Camera3D, Viewport};
use godot::prelude::*;

/// Godot puts every viewport in it, and has no other way to list them.
const VIEWPORT_GROUP: &str = "_viewports";

/// The current camera of each viewport that shows the world of `node`, which must be in the tree.
pub fn cameras_of(node: &Node3D) -> Vec<Gd<Camera3D>> {
    let (viewports, world) = (node.get_tree().get_nodes_in_group(VIEWPORT_GROUP), node.get_world_3d());
    let viewports = viewports.iter_shared().filter_map(|viewport| viewport.try_cast::<Viewport>().ok());
    let cameras = viewports.filter_map(|viewport| viewport.get_camera_3d());
    cameras.filter(|camera| camera.is_inside_tree() && camera.get_world_3d() == world).collect()
}
