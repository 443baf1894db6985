//! The hulls that the surface is not drawn in, as `waves.gdshaderinc` takes them.

use std::collections::BTreeMap;
use std::sync::Arc;

use buoyancy_core::hull::Columns;
use glam::{Affine3A, Vec3};
use godot::classes::image::Format;
use godot::classes::{Image, RenderingServer, Texture2DArray};
use godot::prelude::*;

use crate::engine::convert::ToGlam;
use crate::engine::nodes;
use crate::hull::SharedHull;

/// The nearest this many are kept dry. The include's arrays are as long.
const MAX_HULLS: usize = 16;

/// The hulls of all bodies that have an inside.
#[derive(Default)]
pub struct DryHulls {
    bodies: BTreeMap<InstanceId, Arc<SharedHull>>,
    /// The columns of one hull in each layer.
    maps: Option<Gd<Texture2DArray>>,
    layers: [Option<Arc<SharedHull>>; MAX_HULLS],
}

/// The hulls of one frame.
#[derive(Clone, Default, PartialEq)]
pub struct NearbyHulls {
    /// For each, three rows that take a world position to shares of its bounds.
    rows: Vec<Vector4>,
    layers: Vec<f32>,
    maps: Option<Rid>,
}

impl DryHulls {
    /// Says which hull a body keeps dry, if any.
    pub fn set(&mut self, body: InstanceId, hull: Option<&Arc<SharedHull>>) {
        match hull {
            Some(hull) => self.bodies.insert(body, Arc::clone(hull)),
            None => self.bodies.remove(&body),
        };
        // Nothing may outlive the rendering server.
        if self.bodies.is_empty() {
            *self = Self::default();
        }
    }

    /// The visible hulls in the world of `water` that are nearest to its camera.
    pub fn near(&mut self, water: &Node3D) -> NearbyHulls {
        if self.bodies.is_empty() || !water.is_inside_tree() {
            return NearbyHulls::default();
        }
        let camera = water.get_viewport().and_then(|viewport| viewport.get_camera_3d());
        let eye = camera.map_or(Vec3::ZERO, |camera| camera.get_global_position().glam());
        let world = water.get_world_3d();
        let shown = |(&id, hull): (&InstanceId, &Arc<SharedHull>)| {
            let mut body = Gd::<Node3D>::try_from_instance_id(id).ok()?;
            let is_shown = body.is_visible_in_tree() && body.get_world_3d() == world;
            is_shown.then(|| (body.get_global_transform_interpolated().glam(), Arc::clone(hull)))
        };
        let mut hulls: Vec<_> = self.bodies.iter().filter_map(shown).collect();
        let distance = |pose: &Affine3A| eye.distance_squared(pose.translation.into());
        hulls.sort_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0)));
        hulls.truncate(MAX_HULLS);

        let mut nearby = NearbyHulls::default();
        for (pose, hull) in &hulls {
            let Columns { origin, size, .. } = *hull.columns();
            let pose = Affine3A::from_mat3_translation(
                nodes::without_scale(pose.matrix3.into()),
                pose.translation.into(),
            );
            let to_shares =
                (pose * Affine3A::from_translation(origin) * Affine3A::from_scale(size)).inverse();
            let row =
                |axis: usize| to_shares.matrix3.row(axis).extend(to_shares.translation[axis]).to_array();
            nearby.rows.extend([0, 1, 2].map(|axis| Vector4::from_array(row(axis))));
            let layer = self.layer_of(hull, |other| hulls.iter().any(|(_, shown)| Arc::ptr_eq(shown, other)));
            nearby.layers.push(layer as f32);
        }
        nearby.maps = self.maps.as_ref().map(|maps| maps.get_rid());
        nearby
    }

    /// The layer that holds `hull`. If none does, it takes one that is empty or not `needed`.
    fn layer_of(&mut self, hull: &Arc<SharedHull>, needed: impl Fn(&Arc<SharedHull>) -> bool) -> usize {
        if let Some(layer) =
            self.layers.iter().position(|held| held.as_ref().is_some_and(|held| Arc::ptr_eq(held, hull)))
        {
            return layer;
        }
        let empty = self.layers.iter().position(Option::is_none);
        let layer =
            empty.or_else(|| self.layers.iter().flatten().position(|held| !needed(held))).unwrap_or(0);
        let bytes: PackedByteArray =
            hull.columns().cells.iter().flatten().flat_map(|y| y.to_le_bytes()).collect();
        let side = Columns::SIDE as i32;
        if let Some(mut image) = Image::create_from_data(side, side, false, Format::RGF, &bytes) {
            image.convert(Format::RGH);
            let maps = self.maps.get_or_insert_with(|| {
                let mut maps = Texture2DArray::new_gd();
                maps.create_from_images(&std::iter::repeat_n(image.clone(), MAX_HULLS).collect());
                maps
            });
            maps.update_layer(&image, layer as i32);
        }
        self.layers[layer] = Some(Arc::clone(hull));
        layer
    }
}

impl NearbyHulls {
    pub fn feed(&self, material: Rid) {
        let mut server = RenderingServer::singleton();
        let (mut rows, mut layers) =
            (PackedVector4Array::from(&self.rows[..]), PackedFloat32Array::from(&self.layers[..]));
        rows.resize(3 * MAX_HULLS);
        layers.resize(MAX_HULLS);
        server.material_set_param(material, "buoyancy_hull_count", &(self.layers.len() as i64).to_variant());
        server.material_set_param(material, "buoyancy_hull_rows", &rows.to_variant());
        server.material_set_param(material, "buoyancy_hull_layers", &layers.to_variant());
        server.material_set_param(
            material,
            "buoyancy_hull_maps",
            &self.maps.map(|rid| rid.to_variant()).unwrap_or_default(),
        );
    }
}
