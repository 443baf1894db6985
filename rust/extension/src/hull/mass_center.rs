//! Where a body's centre of mass will be. The physics server knows only once it has run.

use buoyancy_core::hull::Displacement;
use buoyancy_core::slices;
use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::classes::rigid_body_3d::CenterOfMassMode;
use godot::prelude::*;

use super::piece::{Form, Piece};
use super::source::read_shapes;
use crate::engine::convert::ToGlam;
use crate::engine::nodes;
use crate::engine::settings::uses_jolt;

/// In metres along the body's axes.
pub fn predict(body: &RigidBody3D) -> Vec3 {
    if body.get_center_of_mass_mode() == CenterOfMassMode::CUSTOM {
        return nodes::scale_of(body).transform_point3(body.get_center_of_mass().glam());
    }

    let weigh = if uses_jolt() { as_jolt_does } else { as_godot_physics_does };
    let pieces: Vec<Displacement> = slices::finish(read_shapes(body)).iter().filter_map(weigh).collect();
    let volume: f32 = pieces.iter().map(|piece| piece.volume).sum();
    let center = pieces.iter().map(|piece| piece.center * piece.volume).sum::<Vec3>() / volume;
    if center.is_finite() { center } else { Vec3::ZERO }
}

/// Each convex shape at its centroid. Overlaps count twice.
fn as_jolt_does(piece: &Piece) -> Option<Displacement> {
    Some(piece.solid().ok()?.whole())
}

/// Each shape at its node's origin, and a polygon with the volume of the box around it.
fn as_godot_physics_does(piece: &Piece) -> Option<Displacement> {
    let boxed = |points: PackedVector3Array| {
        let corners = points.as_slice().iter().map(|point| point.glam());
        let size = corners.clone().reduce(Vec3::max)? - corners.reduce(Vec3::min)?;
        Some(size.element_product() * piece.transform.matrix3.determinant().abs())
    };
    let volume = match &piece.form {
        Form::Convex(shape) => boxed(shape.get_points())?,
        Form::Concave(shape) => boxed(shape.get_faces())?,
        _ => piece.solid().ok()?.whole().volume,
    };
    Some(Displacement { volume, center: piece.transform.translation.into() })
}
