//! The meshes of the drawn surface.

use glam::Vec2;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Mesh, PlaneMesh};
use godot::prelude::*;

use crate::engine::convert::ToEngine;

/// Metres between the vertices nearest to the camera.
const FINEST_CELL: f32 = 0.125;
/// Cells from the middle of a ring to its edge. `waves.gdshaderinc` repeats it.
const RING_CELLS: i32 = 48;
/// Each ring is twice the size of the last, and the last reaches 25 km.
const RINGS: i32 = 13;

/// Metres from the middle of the rings to their edge.
pub const REACH: f32 = FINEST_CELL * (RING_CELLS << (RINGS - 1)) as f32;
/// The most cells along a side of an even grid.
const MAX_EVEN_CELLS: f32 = 256.0;

/// The longest side, in metres, that one even grid draws well. Wakes need cells half as large as the sea's
/// waves do.
pub fn largest_even_grid(has_wakes: bool) -> f32 {
    MAX_EVEN_CELLS * FINEST_CELL * if has_wakes { 1.0 } else { 2.0 }
}

/// An even grid of this size, and the size of its cells.
pub fn even_grid(size: Vec2, has_wakes: bool) -> (Gd<Mesh>, f32) {
    let cells = (size * MAX_EVEN_CELLS / largest_even_grid(has_wakes))
        .ceil()
        .clamp(Vec2::ONE, Vec2::splat(MAX_EVEN_CELLS));
    let mut plane = PlaneMesh::new_gd();
    plane.set_size(size.engine());
    plane.set_subdivide_width(cells.x as i32 - 1);
    plane.set_subdivide_depth(cells.y as i32 - 1);
    (plane.upcast(), (size / cells).max_element())
}

/// Nested square rings, which the shader moves with the camera. A vertex holds its cell in x and
/// z, and its ring's cell size in y. Each ring is two cells too wide, and the shader trims it to
/// the hole in the next, wherever that has snapped to.
pub fn rings() -> Gd<Mesh> {
    let edge = RING_CELLS + 2;
    let row = 2 * edge + 1;
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for ring in 0..RINGS {
        let first = vertices.len() as i32;
        let in_hole = |cell: i32| ring > 0 && (-RING_CELLS / 2..RING_CELLS / 2).contains(&cell);
        for z in -edge..=edge {
            for x in -edge..=edge {
                vertices.push(Vector3::new(x as f32, FINEST_CELL * (1 << ring) as f32, z as f32));
                if x < edge && z < edge && !(in_hole(x) && in_hole(z)) {
                    let corner = first + (z + edge) * row + x + edge;
                    indices.extend([0, 1, row + 1, 0, row + 1, row].map(|step| corner + step));
                }
            }
        }
    }
    triangle_mesh(vertices, indices)
}

pub fn triangle_mesh(vertices: Vec<Vector3>, indices: Vec<i32>) -> Gd<Mesh> {
    mesh_with([
        (ArrayType::VERTEX, PackedVector3Array::from(vertices).to_variant()),
        (ArrayType::INDEX, PackedInt32Array::from(indices).to_variant()),
    ])
}

/// A mesh of triangles from those of Godot's arrays.
pub fn mesh_with<const N: usize>(given: [(ArrayType, Variant); N]) -> Gd<Mesh> {
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    given.iter().for_each(|(kind, array)| arrays.set(kind.ord() as usize, array));
    let mut mesh = ArrayMesh::new_gd();
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    mesh.upcast()
}
