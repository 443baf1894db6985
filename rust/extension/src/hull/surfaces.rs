//! A mesh's triangles, also where an export has put a placeholder in its place.

use std::sync::Arc;

use buoyancy_core::hull::Surface;
use godot::classes::file_access::CompressionMode;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Mesh, PlaceholderMesh};
use godot::obj::IndexEnum;
use godot::prelude::*;

/// The metadata in which a placeholder keeps its mesh's triangles. Each surface is an array of its
/// compressed coordinates and their size in bytes, the same for its indices, and whether it is a strip.
const KEPT_SURFACES: &str = "_buoyancy_surfaces";

/// One surface in Godot's own arrays.
struct Arrays {
    coordinates: PackedByteArray,
    indices: PackedByteArray,
    is_strip: bool,
}

pub fn of_mesh(mesh: &Gd<Mesh>) -> Arc<[Surface]> {
    let arrays = if mesh.has_meta(KEPT_SURFACES) { kept_arrays(mesh) } else { own_arrays(mesh) };
    arrays.into_iter().map(Arrays::into_surface).collect()
}

pub fn of_faces(faces: &PackedVector3Array) -> Surface {
    Arrays { coordinates: faces.to_byte_array(), indices: PackedByteArray::new(), is_strip: false }
        .into_surface()
}

/// Whether it is a placeholder that has lost its triangles.
pub fn is_missing(mesh: &Gd<Mesh>) -> bool {
    mesh.clone().try_cast::<PlaceholderMesh>().is_ok() && !mesh.has_meta(KEPT_SURFACES)
}

/// Godot's placeholder for a mesh, with the triangles and nothing else of it.
pub fn placeholder_for(mesh: &Gd<Mesh>) -> Option<Gd<Resource>> {
    let packed = |bytes: &PackedByteArray| bytes.compress(CompressionMode::ZSTD).unwrap_or_default();
    let kept = own_arrays(mesh).into_iter().map(|Arrays { coordinates, indices, is_strip }| {
        let sizes = [coordinates.len() as i64, indices.len() as i64];
        varray![&packed(&coordinates), sizes[0], &packed(&indices), sizes[1], is_strip].to_variant()
    });
    let mut placeholder = mesh.create_placeholder()?;
    placeholder.set_meta(KEPT_SURFACES, &kept.collect::<VarArray>().to_variant());
    Some(placeholder)
}

fn kept_arrays(placeholder: &Gd<Mesh>) -> Vec<Arrays> {
    let unpack = |surface: Variant| {
        let surface: VarArray = surface.try_to().ok()?;
        let bytes = |at: usize| match surface.get(at + 1)?.try_to::<u32>().ok()? {
            0 => Some(PackedByteArray::new()),
            size => {
                let packed: PackedByteArray = surface.get(at)?.try_to().ok()?;
                packed.decompress(size as usize, CompressionMode::ZSTD).ok()
            }
        };
        Some(Arrays { coordinates: bytes(0)?, indices: bytes(2)?, is_strip: surface.get(4)?.booleanize() })
    };
    let surfaces: VarArray = placeholder.get_meta(KEPT_SURFACES).try_to().unwrap_or_default();
    surfaces.iter_shared().filter_map(unpack).collect()
}

/// `Mesh.get_faces` would first build a search tree that nothing here needs.
fn own_arrays(mesh: &Gd<Mesh>) -> Vec<Arrays> {
    let array_mesh = mesh.clone().try_cast::<ArrayMesh>().ok();
    let read = |surface: i32| {
        let kind = array_mesh
            .as_ref()
            .map_or(PrimitiveType::TRIANGLES, |mesh| mesh.surface_get_primitive_type(surface));
        let is_strip = kind == PrimitiveType::TRIANGLE_STRIP;
        let arrays =
            (is_strip || kind == PrimitiveType::TRIANGLES).then(|| mesh.surface_get_arrays(surface))?;
        let array = |kind: ArrayType| arrays.get(kind.to_index()).unwrap_or_default();
        let vertices: PackedVector3Array = array(ArrayType::VERTEX).try_to().unwrap_or_default();
        let indices: PackedInt32Array = array(ArrayType::INDEX).try_to().unwrap_or_default();
        Some(Arrays { coordinates: vertices.to_byte_array(), indices: indices.to_byte_array(), is_strip })
    };
    (0..mesh.get_surface_count()).filter_map(read).collect()
}

impl Arrays {
    /// By way of bytes, each step is one copy of memory, where a loop would be slow in a debug build.
    fn into_surface(self) -> Surface {
        Surface {
            coordinates: self.coordinates.to_float32_array().as_slice().to_vec(),
            indices: self.indices.to_int32_array().as_slice().to_vec(),
            is_strip: self.is_strip,
        }
    }
}
