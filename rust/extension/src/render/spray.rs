//! Draws one boat's spray.

use buoyancy_core::parts::wake::{MAX_DROPS, Puff, Spray};
use glam::{Affine3A, Mat3, Vec3};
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

    /// Shows it as it is that many `seconds` after the last tick.
    pub fn update(&mut self, spray: &Spray, seconds: f32, visible: bool) {
        let (mut numbers, mut reach) = (Vec::new(), Vec3::ZERO);
        for Puff { place, velocity, height, size, age, seed } in spray.puffs(seconds).filter(|_| visible) {
            // Its X lies along its flight.
            let along = velocity.normalize_or(Vec3::Y);
            let (second, third) = along.any_orthonormal_pair();
            let basis = Mat3::from_cols(along, second, third) * size;
            numbers.extend((0..3).flat_map(|row| basis.row(row).extend(place[row]).to_array()));
            numbers.extend([age, seed, height, 0.0]);
            reach = reach.max(place.abs() + 2.0 * size);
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
