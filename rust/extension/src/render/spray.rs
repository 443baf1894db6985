//! Draws one boat's spray.

use buoyancy_core::parts::wake::{MAX_DROPS, Puff, Spray};
use glam::{Affine3A, Vec3};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{MultiMesh, QuadMesh, ShaderMaterial};
use godot::prelude::*;

use super::assets::Assets;
use super::instance::Instance;

/// In a multimesh's buffer: three rows of a transform, and the custom data.
const NUMBERS_PER_PUFF: usize = 16;

pub struct SprayView {
    instance: Instance,
    puffs: Gd<MultiMesh>,
    _material: Gd<ShaderMaterial>,
}

impl SprayView {
    /// In the world of `node`.
    pub fn new(node: &Node3D, assets: &Assets) -> Self {
        let (instance, mut puffs, material) =
            (Instance::new(node), MultiMesh::new_gd(), assets.spray_material());
        puffs.set_transform_format(TransformFormat::TRANSFORM_3D);
        puffs.set_use_custom_data(true);
        puffs.set_instance_count(MAX_DROPS as i32);
        puffs.set_visible_instance_count(0);
        puffs.set_mesh(&QuadMesh::new_gd());
        instance.set_base(puffs.get_rid());
        instance.set_material(material.get_rid());
        Self { instance, puffs, _material: material }
    }

    /// Shows it as it is that many `ticks` after the last one.
    pub fn update(&mut self, spray: &Spray, ticks: f32, visible: bool) {
        let (mut numbers, mut reach) = (Vec::new(), Vec3::ZERO);
        for Puff { place, size, age, seed } in spray.puffs(ticks).filter(|_| visible) {
            let Vec3 { x, y, z } = place;
            numbers.extend([size, 0.0, 0.0, x, 0.0, size, 0.0, y, 0.0, 0.0, size, z, age, seed, 0.0, 0.0]);
            reach = reach.max(place.abs() + size);
        }
        let count = (numbers.len() / NUMBERS_PER_PUFF) as i32;
        if count > 0 {
            numbers.resize(MAX_DROPS * NUMBERS_PER_PUFF, 0.0);
            self.puffs.set_buffer(&numbers.into());
            self.instance.place(Affine3A::from_translation(spray.origin()), reach);
        }
        if count != self.puffs.get_visible_instance_count() {
            self.puffs.set_visible_instance_count(count);
        }
    }
}
