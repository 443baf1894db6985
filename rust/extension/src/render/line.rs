//! Draws one line, as a chain of short cylinders.

use buoyancy_core::parts::line::SEGMENTS;
use glam::{Affine3A, Mat3, Vec3};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{CylinderMesh, Material, MultiMesh, StandardMaterial3D};
use godot::prelude::*;

use super::instance::Instance;

const HEMP: Color = Color::from_rgb(0.76, 0.66, 0.47);

pub struct LineView {
    instance: Instance,
    segments: Gd<MultiMesh>,
}

impl LineView {
    /// In the world of `node`.
    pub fn new(node: &Node3D) -> Self {
        let (mut rope, mut cylinder) = (StandardMaterial3D::new_gd(), CylinderMesh::new_gd());
        rope.set_albedo(HEMP);
        cylinder.set_material(&rope);
        cylinder.set_height(1.0);
        cylinder.set_radial_segments(6);
        cylinder.set_rings(0);
        let (instance, mut segments) = (Instance::new(node), MultiMesh::new_gd());
        segments.set_transform_format(TransformFormat::TRANSFORM_3D);
        segments.set_instance_count(SEGMENTS as i32);
        segments.set_mesh(&cylinder);
        instance.set_base(segments.get_rid());
        instance.cast_shadows();
        Self { instance, segments }
    }

    /// The caller must keep it. `None` is plain rope.
    pub fn set_material(&self, material: Option<&Gd<Material>>) {
        self.instance.set_material(material.map_or(Rid::Invalid, |material| material.get_rid()));
    }

    /// `points` are in world axes from `origin`, which keeps their precision.
    pub fn update(&mut self, origin: Vec3, points: &[Vec3; SEGMENTS + 1], thickness: f32) {
        let rows = |pair: &[Vec3]| {
            let (along, length) = (pair[1] - pair[0]).normalize_and_length();
            let along = if length > 0.0 { along } else { Vec3::Y };
            // The same side of each faces up, so that the line does not seem to twist.
            let side = along.cross(Vec3::Y).normalize_or(Vec3::X);
            // They overlap a little, which closes the gaps at bends.
            let basis = Mat3::from_cols(
                side * thickness,
                along * (length + 0.3 * thickness),
                side.cross(along) * thickness,
            );
            let middle = pair[0].midpoint(pair[1]);
            (0..3).flat_map(move |row| basis.row(row).extend(middle[row]).to_array())
        };
        self.segments.set_buffer(&points.windows(2).flat_map(rows).collect());
        let reach = points.iter().fold(Vec3::ZERO, |reach, point| reach.max(point.abs()));
        self.instance.place(Affine3A::from_translation(origin), reach + thickness);
    }
}
