//! One collision shape or mesh of a body.

use std::hash::{DefaultHasher, Hash, Hasher};

use buoyancy_core::hull::{HullError, Shape, Solid};
use glam::{Affine3A, Vec3};
use godot::classes::{
    BoxShape3D, CapsuleShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CylinderShape3D, Mesh, Shape3D,
    SphereShape3D,
};
use godot::prelude::*;

use super::revisions::Revisions;
use super::surfaces;
use crate::engine::convert::ToGlam;

/// A polygon's rough bounds come from this many of its points at most.
const BOUNDING_POINTS: usize = 256;

#[derive(Clone)]
pub enum Form {
    Box(Gd<BoxShape3D>),
    Sphere(Gd<SphereShape3D>),
    Capsule(Gd<CapsuleShape3D>),
    Cylinder(Gd<CylinderShape3D>),
    Convex(Gd<ConvexPolygonShape3D>),
    Concave(Gd<ConcavePolygonShape3D>),
    Mesh(Gd<Mesh>),
}

/// The node that holds a piece, and which of that node's shapes it is.
pub type PieceId = (Option<InstanceId>, i32);

#[derive(Clone)]
pub struct Piece {
    pub id: PieceId,
    pub form: Form,
    /// Into metres along the body's axes.
    pub transform: Affine3A,
}

impl Form {
    /// `None` for a shape that can have no volume.
    pub fn of(shape: Gd<Shape3D>) -> Option<Self> {
        godot::classes::match_class! { shape,
            shape @ BoxShape3D => Some(Self::Box(shape)),
            shape @ CylinderShape3D => Some(Self::Cylinder(shape)),
            shape @ ConvexPolygonShape3D => Some(Self::Convex(shape)),
            shape @ SphereShape3D => Some(Self::Sphere(shape)),
            shape @ CapsuleShape3D => Some(Self::Capsule(shape)),
            shape @ ConcavePolygonShape3D => Some(Self::Concave(shape)),
            _ => None,
        }
    }

    /// As plain data.
    pub fn shape(&self) -> Shape {
        match self {
            Self::Box(shape) => Shape::Cuboid(shape.get_size().glam()),
            Self::Sphere(shape) => Shape::Sphere(shape.get_radius()),
            Self::Capsule(shape) => Shape::Capsule(shape.get_radius(), shape.get_height()),
            Self::Cylinder(shape) => Shape::Cylinder(shape.get_radius(), shape.get_height()),
            Self::Convex(shape) => {
                Shape::Convex(shape.get_points().as_slice().iter().map(|point| point.glam()).collect())
            }
            Self::Concave(shape) => Shape::Mesh([surfaces::of_faces(&shape.get_faces())].into()),
            Self::Mesh(mesh) => Shape::Mesh(surfaces::of_mesh(mesh)),
        }
    }

    /// The resource that holds its points. `None` for a primitive, which is a few numbers.
    pub fn resource(&self) -> Option<Gd<Resource>> {
        match self {
            Self::Convex(shape) => Some(shape.clone().upcast()),
            Self::Concave(shape) => Some(shape.clone().upcast()),
            Self::Mesh(mesh) => Some(mesh.clone().upcast()),
            _ => None,
        }
    }

    pub fn is_convex(&self) -> bool {
        !matches!(self, Self::Concave(_) | Self::Mesh(_))
    }

    /// The box around it, roughly and quickly.
    pub fn bounds(&self) -> Aabb {
        let around = |points: PackedVector3Array| {
            let some = points.as_slice().iter().step_by(1 + points.len() / BOUNDING_POINTS);
            some.map(|&point| Aabb::new(point, Vector3::ZERO)).reduce(Aabb::merge).unwrap_or_default()
        };
        match self {
            Self::Convex(shape) => around(shape.get_points()),
            Self::Concave(shape) => around(shape.get_faces()),
            Self::Mesh(mesh) => mesh.get_aabb(),
            _ => {
                let size = Vector3::from_array(self.size().to_array());
                Aabb::new(-0.5 * size, size)
            }
        }
    }

    /// The edges of the box around a primitive.
    fn size(&self) -> Vec3 {
        let round = |radius: f32, height: f32| Vec3::new(2.0 * radius, height, 2.0 * radius);
        match self {
            Self::Box(shape) => shape.get_size().glam(),
            Self::Sphere(shape) => Vec3::splat(2.0 * shape.get_radius()),
            Self::Capsule(shape) => round(shape.get_radius(), shape.get_height()),
            Self::Cylinder(shape) => round(shape.get_radius(), shape.get_height()),
            _ => Vec3::ZERO,
        }
    }
}

impl Piece {
    /// The same for pieces of the same form in the same place.
    pub fn key(&self, revisions: &Revisions) -> u64 {
        let mut hasher = DefaultHasher::new();
        std::mem::discriminant(&self.form).hash(&mut hasher);
        // To 10 µm, since transforms that are worked out differ in their rounding.
        self.transform.to_cols_array().map(|value| ((value * 1e5).round() + 0.0).to_bits()).hash(&mut hasher);
        match self.form.resource() {
            Some(resource) => revisions.of(&resource).hash(&mut hasher),
            None => self.form.size().to_array().map(f32::to_bits).hash(&mut hasher),
        }
        hasher.finish()
    }

    /// A convex piece's solid, in the body's axes.
    pub fn solid(&self) -> Result<Solid, HullError> {
        let shape = self.form.is_convex().then(|| self.form.shape()).ok_or(HullError::Flat)?;
        Ok(shape.solid()?.transformed(&self.transform))
    }
}
