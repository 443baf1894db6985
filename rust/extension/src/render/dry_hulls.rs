//! The hulls that the surface is not drawn in, as `waves.gdshaderinc` takes them.

use std::collections::BTreeMap;
use std::sync::Arc;

use buoyancy_core::WaterSample;
use buoyancy_core::hull::Columns;
use buoyancy_core::interior::{Enclosure, Interior, PlacedInterior};
use buoyancy_core::water::Water;
use glam::{Affine3A, Vec3};
use godot::classes::image::Format;
use godot::classes::{Engine, Image, RenderingServer, Texture2DArray, World3D};
use godot::prelude::*;

use super::cameras::cameras_of;
use crate::engine::convert::ToGlam;
use crate::engine::nodes;

/// The nearest this many are kept dry. The include's arrays are as long.
const MAX_HULLS: usize = 16;
/// The most flooded compartments that the underwater view knows of. Its arrays are as long.
const MAX_POOLS: usize = 4;
/// Metres from a camera within which they count. It may yet move in this frame.
const POOL_MARGIN: f32 = 1.0;
/// The height that tells the shader that a pool is simply the sea.
const SEA: f32 = 1e9;

/// The hulls of all bodies that have an inside.
#[derive(Default)]
pub struct DryHulls {
    bodies: BTreeMap<InstanceId, Arc<Interior>>,
    /// The columns of one hull in each layer.
    maps: Option<Gd<Texture2DArray>>,
    layers: [Option<Arc<Enclosure>>; MAX_HULLS],
    /// For each World3D, as of that frame.
    nearest: BTreeMap<InstanceId, Vec<PlacedHull>>,
    /// The frame, the tick, and whether that tick was running.
    frame: (u64, u64, bool),
}

struct PlacedHull {
    body: InstanceId,
    /// Where it is shown, between two ticks.
    placed: PlacedInterior,
    layer: usize,
    /// For each pool that a camera may be in: from the world to ±½ across its box, and its height.
    viewed_pools: Vec<(Affine3A, f32)>,
}

/// The hulls of one frame.
#[derive(Clone, Default, PartialEq)]
pub struct NearbyHulls {
    /// For each, three rows that take a world position to shares of its bounds.
    rows: Vec<Vector4>,
    layers: Vec<f32>,
    maps: Option<Rid>,
    pools: Vec<(Affine3A, f32)>,
}

/// One body's hull in this frame.
pub struct ShownHull {
    pub(super) pose: Affine3A,
    /// Whether all of it is under the sea.
    pub(super) is_under: bool,
    pub(super) alone: NearbyHulls,
}

impl DryHulls {
    /// Says what is inside a body's hull, if it has an inside.
    pub fn set(&mut self, body: InstanceId, interior: Option<&Arc<Interior>>) {
        match interior.filter(|interior| interior.enclosure.has_columns()) {
            Some(interior) => self.bodies.insert(body, Arc::clone(interior)),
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
        let reaches = |hull: &&PlacedHull| {
            let (low, high) = hull.placed.interior.enclosure.bounds();
            water.reaches(hull.placed.pose.transform_point3(low.midpoint(high)), 0.5 * low.distance(high))
        };
        self.nearest(node).iter().filter(reaches).for_each(|hull| nearby.add(hull));
        nearby.maps = self.maps.as_ref().map(|maps| maps.get_rid());
        nearby
    }

    /// The hull of `body`, if it is one of the nearest in the world of `node`.
    pub fn of_body(&mut self, node: &Node3D, body: InstanceId) -> Option<ShownHull> {
        let (hull, mut alone) =
            (self.nearest(node).iter().find(|hull| hull.body == body)?, NearbyHulls::default());
        alone.add(hull);
        let (pose, is_under) = (hull.placed.pose, hull.placed.interior.is_under);
        alone.maps = self.maps.as_ref().map(|maps| maps.get_rid());
        Some(ShownHull { pose, is_under, alone })
    }

    /// The water that is shown at a point in the world of `node`, where the sea is as in `sea`.
    pub fn sample(&mut self, node: &Node3D, point: Vec3, sea: WaterSample) -> WaterSample {
        let around = self.nearest(node).iter().filter_map(|hull| hull.placed.at(point));
        let size = |hull: &PlacedInterior| hull.interior.enclosure.diagonal();
        around
            .min_by(|a, b| size(a.hull).total_cmp(&size(b.hull)))
            .map_or(sea, |within| within.sample(point, sea))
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
        let shown = |(&id, interior): (&InstanceId, &Arc<Interior>)| {
            let has_inside = !(interior.is_overwhelmed() && interior.pools().is_empty());
            let mut body = Gd::<Node3D>::try_from_instance_id(id).ok().filter(|_| has_inside)?;
            let is_shown = body.is_visible_in_tree() && body.get_world_3d().as_ref() == Some(world);
            let pose = is_shown.then(|| nodes::unscaled(body.get_global_transform_interpolated().glam()))?;
            let distances = eyes.iter().map(|eye| eye.distance_squared(pose.translation.into()));
            Some((distances.fold(f32::MAX, f32::min), id, PlacedInterior::new(Arc::clone(interior), pose)))
        };
        let mut hulls: Vec<_> = self.bodies.iter().filter_map(shown).collect();
        hulls.sort_by(|a, b| a.0.total_cmp(&b.0));
        hulls.truncate(MAX_HULLS);

        let is_needed = |other: &Arc<Enclosure>| {
            hulls.iter().any(|(.., shown)| Arc::ptr_eq(&shown.interior.enclosure, other))
        };
        let place = |(_, body, placed): &(f32, InstanceId, PlacedInterior)| PlacedHull {
            body: *body,
            layer: self.layer_of(&placed.interior.enclosure, is_needed),
            viewed_pools: viewed_pools(placed, &eyes),
            placed: placed.clone(),
        };
        hulls.iter().map(place).collect()
    }

    /// The layer that holds `hull`. If none does, it takes one that is empty or not `needed`.
    fn layer_of(&mut self, hull: &Arc<Enclosure>, needed: impl Fn(&Arc<Enclosure>) -> bool) -> usize {
        if let Some(layer) =
            self.layers.iter().position(|held| held.as_ref().is_some_and(|held| Arc::ptr_eq(held, hull)))
        {
            return layer;
        }
        let empty = self.layers.iter().position(Option::is_none);
        let layer =
            empty.or_else(|| self.layers.iter().flatten().position(|held| !needed(held))).unwrap_or(0);
        let cells = hull.columns().map_or(&[][..], |columns| &columns.cells);
        let bytes: PackedByteArray = cells.iter().flatten().flat_map(|y| y.to_le_bytes()).collect();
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

/// Those of a hull's pools that any of the `eyes` is in or near.
fn viewed_pools(hull: &PlacedInterior, eyes: &[Vec3]) -> Vec<(Affine3A, f32)> {
    let to_hull = || Affine3A::from_translation(Vec3::splat(-0.5)) * to_shares(hull);
    let is_viewed = |to_box: &Affine3A| {
        let reach = Vec3::from([0, 1, 2].map(|axis| 0.5 + POOL_MARGIN * to_box.matrix3.row(axis).length()));
        eyes.iter().any(|&eye| to_box.transform_point3(eye).abs().cmple(reach).all())
    };
    let pools = hull.interior.pools().iter().filter(|_| is_viewed(&to_hull())).map(|pool| {
        let to_box = pool.to_box.map_or_else(to_hull, |to_box| to_box * hull.pose.inverse());
        (to_box, if pool.is_sea { SEA } else { hull.height_of(pool) })
    });
    let rest_of_hull = hull.interior.is_overwhelmed().then(|| (to_hull(), SEA));
    pools.chain(rest_of_hull).filter(|(to_box, _)| is_viewed(to_box)).collect()
}

/// From the world to shares of a hull's bounds.
fn to_shares(hull: &PlacedInterior) -> Affine3A {
    let (low, high) = hull.interior.enclosure.bounds();
    (hull.pose * Affine3A::from_translation(low) * Affine3A::from_scale(high - low)).inverse()
}

/// As a shader takes a transform: each, times (x, y, z, 1), gives one coordinate.
pub(super) fn rows_of(transform: &Affine3A) -> [Vector4; 3] {
    [0, 1, 2].map(|axis| {
        Vector4::from_array(transform.matrix3.row(axis).extend(transform.translation[axis]).to_array())
    })
}

impl NearbyHulls {
    fn add(&mut self, hull: &PlacedHull) {
        self.rows.extend(rows_of(&to_shares(&hull.placed)));
        self.layers.push(hull.layer as f32);
        self.pools.extend(hull.viewed_pools.iter().take(MAX_POOLS - self.pools.len()));
    }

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

    /// Sets the uniforms that only `underwater.gdshader` has.
    pub(super) fn feed_pools(&self, material: Rid) {
        let mut server = RenderingServer::singleton();
        let mut rows: PackedVector4Array =
            self.pools.iter().flat_map(|(to_box, _)| rows_of(to_box)).collect();
        let mut heights: PackedFloat32Array = self.pools.iter().map(|&(_, height)| height).collect();
        rows.resize(3 * MAX_POOLS);
        heights.resize(MAX_POOLS);
        server.material_set_param(material, "pool_count", &(self.pools.len() as i64).to_variant());
        server.material_set_param(material, "pool_rows", &rows.to_variant());
        server.material_set_param(material, "pool_heights", &heights.to_variant());
    }
}
