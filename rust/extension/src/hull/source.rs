//! What a hull is made from, in a form that is cheap to read again and to compare.
//!
//! A raft may have hundreds of pieces, so whatever visits them all works in [`slices`].

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;

use buoyancy_core::hull::{self, Assembly, HullError, Shape};
use buoyancy_core::slices;
use glam::{Affine3A, Mat3, Vec3};
use godot::classes::{CollisionObject3D, MeshInstance3D};
use godot::prelude::*;

use super::piece::{Form, Piece};
use super::revisions::Revisions;
use super::surfaces;
use crate::engine::convert::{ToEngine, ToGlam};
use crate::engine::nodes;

/// Shapes or nodes that are visited between two pauses.
pub(super) const PIECES_PER_STEP: usize = 48;

/// It holds resources and no nodes, so any thread may derive it.
#[derive(Clone)]
pub struct HullSource {
    pub(super) pieces: Arc<[Piece]>,
    /// Whether it is the collision shapes, because the model's meshes are empty placeholders.
    pub(super) is_substitute: bool,
}

/// The error is the cause and the remedy.
pub type Reading = Result<HullSource, String>;

/// Pauses after every so many pieces, counted by `index`.
pub(super) async fn pace(index: usize) {
    if (index + 1).is_multiple_of(PIECES_PER_STEP) {
        slices::pause().await;
    }
}

impl HullSource {
    /// `path` is that of the model, or empty for the collision shapes.
    pub fn of(body: &Gd<CollisionObject3D>, path: &NodePath) -> Reading {
        slices::finish(Self::read(body, path))
    }

    /// `body` must outlast the work. Anything in it may change during a pause.
    pub(super) async fn read(body: &Gd<CollisionObject3D>, path: &NodePath) -> Reading {
        if path.is_empty() {
            let pieces = read_shapes(body).await;
            let text = "It has no hull. Add an enabled box, sphere, capsule, cylinder or polygon collision \
                        shape, or set hull_mesh.";
            return if pieces.is_empty() { Err(text.into()) } else { Ok(Self::from(pieces)) };
        }
        let fault = |cause: &str| {
            format!(
                "hull_mesh (\"{path}\") {cause}, so it has no hull. Pick a MeshInstance3D or an imported \
                 model inside the body, or clear the path."
            )
        };
        let node = nodes::find(body, path).ok_or_else(|| fault("leads to no node"))?;
        let node = node.try_cast::<Node3D>().map_err(|_| fault("is not a Node3D"))?;
        let within = nodes::transform_within(&node, body.instance_id());
        let transform = nodes::scale_of(body) * within.ok_or_else(|| fault("does not move with the body"))?;
        let (pieces, is_missing) = read_meshes(node, transform).await;
        let shapes = if is_missing { read_shapes(body).await } else { Vec::new() };
        if !shapes.is_empty() {
            return Ok(Self { is_substitute: true, ..shapes.into() });
        }
        if pieces.is_empty() { Err(fault("holds no mesh")) } else { Ok(pieces.into()) }
    }

    pub fn is_model(&self) -> bool {
        matches!(self.pieces.first(), Some(Piece { form: Form::Mesh(_), .. }))
    }

    /// Whether it is one convex shape, which needs no deriving.
    pub fn is_quick(&self) -> bool {
        self.pieces.len() == 1 && !self.may_be_hollow()
    }

    /// Whether it is one box, sphere, capsule or cylinder.
    pub fn is_primitive(&self) -> bool {
        self.pieces.len() == 1 && self.pieces[0].form.resource().is_none()
    }

    /// It takes a floor and three walls to make a hollow of convex shapes.
    pub fn may_be_hollow(&self) -> bool {
        self.pieces.len() > 3 || self.pieces.iter().any(|piece| !piece.form.is_convex())
    }

    /// The least and the greatest corner of a box around it once it is turned by `rotation`, roughly.
    pub fn bounds(&self, rotation: Mat3) -> Option<(Vec3, Vec3)> {
        let some = self.pieces.iter().step_by(1 + self.pieces.len() / (2 * PIECES_PER_STEP));
        let turned =
            |piece: &Piece| (Affine3A::from_mat3(rotation) * piece.transform).engine() * piece.form.bounds();
        let all = some.map(turned).filter(|bounds| bounds.is_finite()).reduce(Aabb::merge)?;
        Some((all.position.glam(), all.end().glam()))
    }

    /// Those of all pieces, in metres along the body's axes.
    pub fn triangles(&self) -> Result<Vec<[Vec3; 3]>, HullError> {
        slices::finish(self.assembly()).triangles()
    }

    /// The same for sources that give the same hull.
    pub(super) async fn key(&self, revisions: &Revisions) -> u64 {
        let mut hasher = DefaultHasher::new();
        for (index, piece) in self.pieces.iter().enumerate() {
            hasher.write_u64(piece.key(revisions));
            pace(index).await;
        }
        hasher.finish()
    }

    /// Moving or stretching a model along the body's axes changes its hull in just the same way. This is the
    /// source without that, and the transform that puts it back.
    pub(super) async fn unplaced(&self) -> Result<(Self, Affine3A), HullError> {
        let first = self.pieces.first().ok_or(HullError::Empty)?.transform;
        if !first.is_finite() {
            return Err(HullError::NotFinite);
        }
        let stretch = Vec3::from([0, 1, 2].map(|axis| first.matrix3.row(axis).length()));
        let stretch = if stretch.min_element() > 1e-9 { stretch } else { Vec3::ONE };
        let placement =
            Affine3A::from_mat3_translation(Mat3::from_diagonal(stretch), first.translation.into());
        let (undo, mut pieces) = (placement.inverse(), Vec::new());
        for (index, piece) in self.pieces.iter().enumerate() {
            pieces.push(Piece { transform: undo * piece.transform, ..piece.clone() });
            pace(index).await;
        }
        Ok((pieces.into(), placement))
    }

    pub(super) async fn assembly(&self) -> Assembly {
        let (mut pieces, mut read) = (Vec::new(), HashMap::<InstanceId, Shape>::new());
        for (index, Piece { form, transform, .. }) in self.pieces.iter().enumerate() {
            let known = read.len();
            let shape = match form.resource() {
                Some(resource) => read.entry(resource.instance_id()).or_insert_with(|| form.shape()).clone(),
                None => form.shape(),
            };
            pieces.push(hull::Piece { shape, transform: *transform });
            if read.len() > known { slices::pause().await } else { pace(index).await }
        }
        Assembly(pieces)
    }
}

impl From<Vec<Piece>> for HullSource {
    fn from(pieces: Vec<Piece>) -> Self {
        Self { pieces: pieces.into(), is_substitute: false }
    }
}

/// The enabled collision shapes that can have a volume.
pub(super) async fn read_shapes(body: &CollisionObject3D) -> Vec<Piece> {
    let (scale, mut pieces, mut last) = (nodes::scale_of(body), Vec::new(), -1);
    loop {
        // Asked for again after each pause, since an owner may be gone. They are in order.
        let owners = body.get_shape_owners();
        let left = &owners.as_slice()[owners.as_slice().partition_point(|&owner| owner <= last)..];
        for owner in left.iter().take(PIECES_PER_STEP).map(|&owner| owner as u32) {
            if body.is_shape_owner_disabled(owner) {
                continue;
            }
            let transform = scale * body.shape_owner_get_transform(owner).glam();
            let node = body.shape_owner_get_owner(owner).map(|node| node.instance_id());
            for index in 0..body.shape_owner_get_shape_count(owner) {
                let form = body.shape_owner_get_shape(owner, index).and_then(Form::of);
                pieces.extend(form.map(|form| Piece { id: (node, index), form, transform }));
            }
        }
        if left.len() <= PIECES_PER_STEP {
            return pieces;
        }
        last = left[PIECES_PER_STEP - 1];
        slices::pause().await;
    }
}

/// Also returns whether any mesh is missing. The model's root counts even when it is hidden, as a
/// simple mesh that is there only for the hull usually is.
async fn read_meshes(root: Gd<Node3D>, transform: Affine3A) -> (Vec<Piece>, bool) {
    let (mut pieces, mut is_missing) = (Vec::new(), false);
    // Each node on the way down, with its transform and the index of its next child.
    let (mut path, mut next) = (Vec::<(Gd<Node3D>, Affine3A, i32)>::new(), Some((root, transform)));
    for visit in 0.. {
        if let Some((node, transform)) = next.take() {
            if let Some(mesh) =
                node.clone().try_cast::<MeshInstance3D>().ok().and_then(|node| node.get_mesh())
            {
                is_missing |= surfaces::is_missing(&mesh);
                pieces.push(Piece { id: (Some(node.instance_id()), 0), form: Form::Mesh(mesh), transform });
            }
            path.push((node, transform, 0));
        }
        pace(visit).await;
        while path
            .pop_if(|(node, _, index)| !node.is_instance_valid() || *index >= node.get_child_count())
            .is_some()
        {}
        let Some((node, transform, index)) = path.last_mut() else { break };
        let child = node.get_child(*index).and_then(|child| child.try_cast::<Node3D>().ok());
        *index += 1;
        next = child.filter(|child| child.is_visible() && !child.is_set_as_top_level()).map(|child| {
            let transform = *transform * child.get_transform().glam();
            (child, transform)
        });
    }
    (pieces, is_missing)
}
