//! A body's collision shapes or meshes as plain data, which any thread can derive a hull from.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::{Derived, HullError, MAX_HULL_TRIANGLES, MAX_SOURCE_TRIANGLES, Solid};
use crate::slices::{self, Task};

/// Triangles that take about a tenth of a millisecond to place.
const TRIANGLES_PER_STEP: usize = 2048;

/// One collision shape or mesh, in its own space.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// With these edge lengths.
    Cuboid(Vec3),
    /// With this radius.
    Sphere(f32),
    /// Along Y, with this radius and whole height.
    Capsule(f32, f32),
    /// Along Y, with this radius and height.
    Cylinder(f32, f32),
    /// The convex hull of these points.
    Convex(Arc<[Vec3]>),
    /// Any triangles.
    Mesh(Arc<[Surface]>),
}

/// Triangles as renderers hold them, clockwise seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    /// Three coordinates for each vertex.
    pub coordinates: Vec<f32>,
    /// If empty, the vertices come in order. A triangle with an index out of range is left out.
    pub indices: Vec<i32>,
    /// Whether each triangle shares an edge with the last.
    pub is_strip: bool,
}

/// A shape and its place.
#[derive(Clone, Debug)]
pub struct Piece {
    /// Pieces in a row with the same convex shape share the work of making its solid.
    pub shape: Shape,
    /// Into the body's space.
    pub transform: Affine3A,
}

/// All the pieces of one body.
#[derive(Clone, Debug)]
pub struct Assembly(pub Vec<Piece>);

impl Assembly {
    /// One convex piece is its own hull, and anything else is derived. It works in [slices].
    pub fn derive(&self) -> Task<'_, Result<Derived, HullError>> {
        Box::pin(async {
            match &self.0[..] {
                [Piece { shape, transform }] if !matches!(shape, Shape::Mesh(_)) => {
                    Ok(Derived::exact(shape.solid_in_slices().await?.transformed(transform)))
                }
                _ => Derived::of(&self.gather().await?).await,
            }
        })
    }

    /// Those of all pieces in the body's space, anticlockwise seen from outside.
    pub fn triangles(&self) -> Result<Vec<[Vec3; 3]>, HullError> {
        slices::finish(self.gather())
    }

    async fn gather(&self) -> Result<Vec<[Vec3; 3]>, HullError> {
        let surfaces = self.0.iter().flat_map(|piece| piece.shape.surfaces());
        let count: usize = surfaces.map(Surface::triangle_count).sum();
        if count > MAX_SOURCE_TRIANGLES {
            return Err(HullError::TooLarge(count));
        }
        // Room for all, since growing a long list would take a long step.
        let (mut triangles, mut last) = (Vec::with_capacity(count + self.0.len() * MAX_HULL_TRIANGLES), None);
        for Piece { shape, transform } in &self.0 {
            let is_mirrored = transform.matrix3.determinant() < 0.0;
            let mut add = |[a, b, c]: [Vec3; 3]| {
                let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
                triangles.push(corners.map(|corner| transform.transform_point3(corner)));
            };
            for surface in shape.surfaces() {
                slices::for_each(surface.triangles(), TRIANGLES_PER_STEP, &mut add).await;
            }
            if last.as_ref().is_none_or(|(known, _)| *known != shape) {
                last = match shape.solid_in_slices().await {
                    // One flat or unfinished piece among others adds nothing.
                    Err(HullError::Flat | HullError::Empty) => None,
                    solid => Some((shape, solid?)),
                };
            }
            last.iter().flat_map(|(_, solid)| solid.triangles()).for_each(add);
            slices::pause().await;
        }
        Ok(triangles)
    }
}

impl Shape {
    /// A convex shape's solid.
    pub fn solid(&self) -> Result<Solid, HullError> {
        slices::finish(self.solid_in_slices())
    }

    async fn solid_in_slices(&self) -> Result<Solid, HullError> {
        match *self {
            Self::Cuboid(size) => Ok(Solid::cuboid(size)),
            Self::Sphere(radius) if radius > 0.0 => Ok(Solid::sphere(radius)),
            Self::Capsule(radius, height) if radius > 0.0 => Ok(Solid::capsule(radius, height)),
            Self::Cylinder(radius, height) if radius.min(height) > 0.0 => Ok(Solid::cylinder(radius, height)),
            Self::Convex(ref points) => Solid::convex_in_slices(points).await,
            _ => Err(HullError::Flat),
        }
    }

    fn surfaces(&self) -> &[Surface] {
        if let Self::Mesh(surfaces) = self { surfaces } else { &[] }
    }
}

impl Surface {
    fn triangle_count(&self) -> usize {
        let corners = if self.indices.is_empty() { self.coordinates.len() / 3 } else { self.indices.len() };
        if self.is_strip { corners.saturating_sub(2) } else { corners / 3 }
    }

    /// Anticlockwise seen from outside.
    fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let vertices = self.coordinates.as_chunks().0;
        let corner = move |at: usize| {
            Some(Vec3::from_array(*vertices.get(self.indices.get(at).map_or(at, |&index| index as usize))?))
        };
        (0..self.triangle_count()).filter_map(move |triangle| {
            let first = if self.is_strip { triangle } else { 3 * triangle };
            let [a, b, c] = [corner(first)?, corner(first + 1)?, corner(first + 2)?];
            Some(if self.is_strip && triangle % 2 == 1 { [a, b, c] } else { [a, c, b] })
        })
    }
}
