//! One thing that the rendering server draws, with no node.

use glam::{Affine3A, Vec3};
use godot::classes::RenderingServer;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::prelude::*;

use crate::engine::convert::ToEngine;

pub(super) struct Instance(Rid);

impl Instance {
    /// In the world of `node`. It casts no shadow.
    pub fn new(node: &Node3D) -> Self {
        let mut server = RenderingServer::singleton();
        let instance = server.instance_create();
        server.instance_geometry_set_cast_shadows_setting(instance, ShadowCastingSetting::OFF);
        server.instance_set_scenario(
            instance,
            node.get_world_3d().map_or(Rid::Invalid, |world| world.get_scenario()),
        );
        Self(instance)
    }

    /// A mesh or a multimesh, which the caller must keep.
    pub fn set_base(&self, base: Rid) {
        RenderingServer::singleton().instance_set_base(self.0, base);
    }

    pub fn set_material(&self, material: Rid) {
        RenderingServer::singleton().instance_geometry_set_material_override(self.0, material);
    }

    pub fn cast_shadows(&self) {
        RenderingServer::singleton()
            .instance_geometry_set_cast_shadows_setting(self.0, ShadowCastingSetting::ON);
    }

    /// Among transparent things of its priority, it counts as that many metres nearer.
    pub fn set_sorting_offset(&self, metres: f32) {
        RenderingServer::singleton().instance_set_pivot_data(self.0, metres, true);
    }

    pub fn set_visible(&self, visible: bool) {
        RenderingServer::singleton().instance_set_visible(self.0, visible);
    }

    /// Its shader may draw anywhere in the box of `half_size` around `pose`.
    pub fn place(&self, pose: Affine3A, half_size: Vec3) {
        let mut server = RenderingServer::singleton();
        server.instance_set_transform(self.0, pose.engine());
        server.instance_set_custom_aabb(self.0, Aabb::new((-half_size).engine(), (2.0 * half_size).engine()));
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.0);
    }
}
