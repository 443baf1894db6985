//! From the collision shapes under a node to a seabed, a little in each frame.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use buoyancy_core::slices::{self, Task};
use buoyancy_core::water::{Seabed, SeabedError, Terrain};
use glam::{Affine3A, Quat, Vec3};
use godot::classes::{HeightMapShape3D, Shape3D, StaticBody3D, WorldBoundaryShape3D};
use godot::prelude::*;

use super::HullCache;
use super::background::Background;
use super::piece::Form;
use crate::engine::convert::ToGlam;
use crate::engine::{nodes, shapes};

/// What a reading may add to a frame.
const TIME_PER_FRAME: Duration = Duration::from_millis(3);
/// Numbers that are copied between two pauses.
const COPIES_PER_STEP: usize = 1 << 15;
/// Metres from its node that an endless plane is mapped to.
const PLANE_REACH: f32 = 1000.0;

/// A seabed that is on its way. Dropping it stops the work.
pub struct SeabedReading {
    work: Task<'static, Result<Seabed, SeabedError>>,
    background: Rc<Background>,
}

impl SeabedReading {
    /// Of the ground under `root`, which must be in the tree, for a water at `level`. That and its places are
    /// relative to [`origin_of`] that node.
    pub fn start(root: &Gd<Node>, level: f32, gravity: f32) -> Self {
        let (holders, origin, background) = (holders(root), origin_of(root), Rc::<Background>::default());
        let (runner, from_world) = (Rc::clone(&background), Affine3A::from_translation(-origin));
        // The places are taken now, so that a shift of the origin meanwhile does no harm.
        let holders: Vec<_> =
            holders.map(|node| (from_world * node.get_global_transform().glam(), node)).collect();
        let work = Box::pin(async move {
            let (mut placed, mut copies) = (Vec::new(), HashMap::new());
            for (pose, node) in holders {
                let shapes = if node.is_instance_valid() { shapes_of(&node) } else { Vec::new() };
                for (shape, transform) in shapes {
                    // A level's rocks are mostly copies of a few. Each is kept, so that its id stays its own.
                    let id = shape.instance_id();
                    if let Entry::Vacant(entry) = copies.entry(id) {
                        entry.insert((plain_copy(shape.clone()).await, shape));
                    }
                    placed.extend(copies[&id].0.clone().map(|terrain| (terrain, pose * transform)));
                }
                slices::pause().await;
            }
            runner.run(async move || Seabed::map(placed, level, gravity).await).await
        });
        Self { work, background }
    }

    /// Does one frame's share, and returns the outcome if that was the last.
    pub fn work(&mut self) -> Option<Result<Seabed, SeabedError>> {
        let end = Instant::now() + TIME_PER_FRAME;
        // It waits for its thread too. With `--fixed-fps`, minutes of a game could pass otherwise.
        self.background.wait_until.set(Some(end));
        std::iter::repeat_with(|| slices::step(self.work.as_mut()))
            .find(|outcome| outcome.is_some() || Instant::now() >= end)
            .flatten()
    }
}

/// The world position that a seabed moves with.
pub fn origin_of(root: &Gd<Node>) -> Vec3 {
    root.clone().try_cast::<Node3D>().map_or(Vec3::ZERO, |root| root.get_global_position().glam())
}

/// Differs whenever a shape under `root` has been added, moved or edited. `None` if there are none.
pub fn fingerprint(root: &Gd<Node>, cache: &HullCache) -> Option<u64> {
    let (mut hasher, mut has_any) = (DefaultHasher::new(), false);
    let mut add = |transform: Affine3A, identity: (InstanceId, u64)| {
        (transform.to_cols_array().map(f32::to_bits), identity).hash(&mut hasher);
        has_any = true;
    };
    for node in holders(root) {
        let pose = node.get_global_transform().glam();
        match node.try_cast::<StaticBody3D>() {
            Ok(body) => {
                for (shape, transform) in shapes::enabled(&body) {
                    add(pose * transform, cache.revision_of(&shape));
                }
            }
            // Its shape is made anew each time that it is asked for, so its bounds must do.
            Err(mut csg) => add(pose, (csg.instance_id(), csg.call("get_aabb", &[]).hash_u32().into())),
        }
    }
    has_any.then(|| hasher.finish())
}

/// The static bodies and the colliding CSG shapes at or under `root` that do not move.
fn holders(root: &Gd<Node>) -> impl Iterator<Item = Gd<Node3D>> + use<> {
    let of_class = |class: &str| {
        let below = root.find_children_ex("*").type_(class).owned(false).done();
        below.iter_shared().chain(root.is_class(class).then(|| root.clone())).collect::<Vec<_>>()
    };
    let collides = |csg: &Gd<Node>| {
        csg.get("use_collision").booleanize() && csg.clone().call("is_root_shape", &[]).booleanize()
    };
    let found = of_class("StaticBody3D")
        .into_iter()
        .filter(|body| !body.is_class("AnimatableBody3D"))
        .chain(of_class("CSGShape3D").into_iter().filter(collides));
    found
        .filter_map(|node| node.try_cast::<Node3D>().ok())
        .filter(|node| node.is_inside_tree() && nodes::body_at(node).is_none())
}

fn shapes_of(holder: &Gd<Node3D>) -> Vec<(Gd<Shape3D>, Affine3A)> {
    match holder.clone().try_cast::<StaticBody3D>() {
        Ok(body) => shapes::enabled(&body),
        Err(mut csg) => {
            let shape = csg.call("bake_collision_shape", &[]).try_to::<Gd<Shape3D>>();
            shape.into_iter().map(|shape| (shape, Affine3A::IDENTITY)).collect()
        }
    }
}

/// `None` for a shape that has no surface.
async fn plain_copy(shape: Gd<Shape3D>) -> Option<Terrain> {
    if let Ok(map) = shape.clone().try_cast::<HeightMapShape3D>() {
        let (width, heights) = (map.get_map_width() as usize, map.get_map_data());
        return Some(Terrain::Heights { width, heights: copied(heights.as_slice(), |height| height).await });
    }
    if let Ok(plane) = shape.clone().try_cast::<WorldBoundaryShape3D>().map(|shape| shape.get_plane()) {
        // One that is not about level is a fence or a ceiling.
        let up = plane.normal.glam().try_normalize().filter(|up| up.y > 0.5)?;
        let corner = |[x, z]: [f32; 2]| {
            Quat::from_rotation_arc(Vec3::Y, up) * Vec3::new(x, 0.0, z) * PLANE_REACH + up * plane.d
        };
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        return Some(Terrain::Triangles(Arc::new(corners.map(corner).into())));
    }
    Some(match Form::of(shape)? {
        Form::Concave(mesh) => Terrain::Triangles(copied(mesh.get_faces().as_slice(), ToGlam::glam).await),
        convex => Terrain::Convex(convex.shape()),
    })
}

async fn copied<A: Copy, B>(items: &[A], convert: impl Fn(A) -> B) -> Arc<Vec<B>> {
    let mut copy = Vec::with_capacity(items.len());
    for chunk in items.chunks(COPIES_PER_STEP) {
        copy.extend(chunk.iter().copied().map(&convert));
        slices::pause().await;
    }
    Arc::new(copy)
}
