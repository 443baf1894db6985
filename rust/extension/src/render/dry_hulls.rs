//! The hulls that the surface is not drawn in, as `waves.gdshaderinc` takes them.

use std::collections::BTreeMap;
use std::sync::Arc;

use buoyancy_core::hull::Columns;
use buoyancy_core::water::Water;
use glam::{Affine3A, Vec3};
use godot::classes::image::Format;
use godot::classes::{Engine, Image, RenderingServer, Texture2DArray, World3D};
use godot::prelude::*;

use super::cameras::cameras_of;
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
    /// For each World3D, as of that frame.
    nearest: BTreeMap<InstanceId, Vec<PlacedHull>>,
    /// The frame, the tick, and whether that tick was running.
    frame: (u64, u64, bool),
}

struct PlacedHull {
    shared: Arc<SharedHull>,
    /// From the world to shares of its bounds.
    to_shares: Affine3A,
    /// The ball around it.
    center: Vec3,
    radius: f32,
    layer: usize,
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

    /// Those of the nearest hulls that may reach into `water`, which is that of `node`.
    pub fn on(&mut self, node: &Node3D, water: &Water) -> NearbyHulls {
        let mut nearby = NearbyHulls::default();
        for hull in self.nearest(node).iter().filter(|hull| water.reaches(hull.center, hull.radius)) {
            let row = |axis: usize| hull.to_shares.matrix3.row(axis).extend(hull.to_shares.translation[axis]);
            nearby.rows.extend([0, 1, 2].map(|axis| Vector4::from_array(row(axis).to_array())));
            nearby.layers.push(hull.layer as f32);
        }
        nearby.maps = self.maps.as_ref().map(|maps| maps.get_rid());
        nearby
    }

    /// Whether a point in the world of `node` is inside one of the nearest hulls.
    pub fn contains(&mut self, node: &Node3D, point: Vec3) -> bool {
        self.nearest(node).iter().any(|hull| {
            let columns = hull.shared.columns();
            columns.contains(columns.origin + columns.size * hull.to_shares.transform_point3(point))
        })
    }

    /// The visible hulls in the world of `node` that are nearest to any of its cameras. They are found once
    /// in a frame, however many waters ask.
    fn nearest(&mut self, node: &Node3D) -> &[PlacedHull] {
        let Some(world) = node.is_inside_tree().then(|| node.get_world_3d()).flatten() else { return &[] };
        // A script that sets a water's time in a tick has it drawn then, when bodies are not where they are
        // shown.
        let engine = Engine::singleton();
        let frame = (engine.get_process_frames(), engine.get_physics_frames(), engine.is_in_physics_frame());
        if std::mem::replace(&mut self.frame, frame) != frame {
            self.nearest.clear();
        }
        if !self.bodies.is_empty() && !self.nearest.contains_key(&world.instance_id()) {
            let hulls = self.find_nearest(node, &world);
            self.nearest.insert(world.instance_id(), hulls);
        }
        self.nearest.get(&world.instance_id()).map_or(&[], Vec::as_slice)
    }

    fn find_nearest(&mut self, node: &Node3D, world: &Gd<World3D>) -> Vec<PlacedHull> {
        let eyes: Vec<Vec3> =
            cameras_of(node).iter().map(|camera| camera.get_global_position().glam()).collect();
        let shown = |(&id, hull): (&InstanceId, &Arc<SharedHull>)| {
            let mut body = Gd::<Node3D>::try_from_instance_id(id).ok()?;
            let is_shown = body.is_visible_in_tree() && body.get_world_3d().as_ref() == Some(world);
            let pose = is_shown.then(|| body.get_global_transform_interpolated().glam())?;
            let distances = eyes.iter().map(|eye| eye.distance_squared(pose.translation.into()));
            Some((distances.fold(f32::MAX, f32::min), pose, Arc::clone(hull)))
        };
        let mut hulls: Vec<_> = self.bodies.iter().filter_map(shown).collect();
        hulls.sort_by(|a, b| a.0.total_cmp(&b.0));
        hulls.truncate(MAX_HULLS);

        let place = |(_, pose, shared): &(f32, Affine3A, Arc<SharedHull>)| {
            let Columns { origin, size, .. } = *shared.columns();
            let pose = Affine3A::from_mat3_translation(
                nodes::without_scale(pose.matrix3.into()),
                pose.translation.into(),
            );
            let from_shares = pose * Affine3A::from_translation(origin) * Affine3A::from_scale(size);
            PlacedHull {
                to_shares: from_shares.inverse(),
                center: from_shares.transform_point3(Vec3::splat(0.5)),
                radius: 0.5 * size.length(),
                layer: self
                    .layer_of(shared, |other| hulls.iter().any(|(_, _, shown)| Arc::ptr_eq(shown, other))),
                shared: Arc::clone(shared),
            }
        };
        hulls.iter().map(place).collect()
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
