//! The fog that a camera under water looks through.
//!
//! It is a mesh that `underwater.gdshader` stretches over the screen. So it serves every camera of its
//! world, each with its own waterline, and no Environment is touched.

use glam::Vec3;
use godot::classes::{Mesh, ShaderMaterial};
use godot::prelude::*;

use super::assets::Assets;
use super::instance::Instance;
use super::look::Look;
use super::surface_mesh::triangle_mesh;

/// Along each side of the screen. The waterline is straight within one.
const CELLS: i32 = 12;
/// Metres down to which bottomless water is fogged.
const DEEPEST: f32 = 20_000.0;

pub(super) struct UnderwaterView {
    instance: Instance,
    material: Gd<ShaderMaterial>,
    _mesh: Gd<Mesh>,
}

impl UnderwaterView {
    pub fn new(node: &Node3D, assets: &Assets) -> Self {
        let (instance, material, mesh) = (Instance::new(node), assets.underwater_material(), screens());
        instance.set_base(mesh.get_rid());
        instance.set_material(material.get_rid());
        Self { instance, material, _mesh: mesh }
    }

    /// Returns its material, which must then be fed.
    pub fn place(&self, look: &Look) -> Rid {
        let depth = if look.water.depth > 0.0 { look.water.depth } else { DEEPEST };
        self.instance.place(look.pose(), look.half_size() + Vec3::Y * depth);
        self.material.get_rid()
    }
}

/// Two grids from -1 to 1. The first has a z of 0 and is drawn on the lens, and the second, with a z of 1,
/// behind everything else.
fn screens() -> Gd<Mesh> {
    let (mut vertices, mut indices, row) = (Vec::new(), Vec::new(), CELLS + 1);
    for index in 0..2 * row * row {
        let (x, y, z) = (index % row, index / row % row, index / (row * row));
        let across = |cell: i32| 2.0 * cell as f32 / CELLS as f32 - 1.0;
        vertices.push(Vector3::new(across(x), across(y), z as f32));
        if x < CELLS && y < CELLS {
            indices.extend([0, 1, row + 1, 0, row + 1, row].map(|step| index + step));
        }
    }
    triangle_mesh(vertices, indices)
}
