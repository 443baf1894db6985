//! What a camera under water sees: the haze, and the underside of the surface.
//!
//! The haze is a mesh that `underwater.gdshader` stretches over the screen. So it serves every camera of
//! its world, each with its own waterline, and no Environment is touched.

use glam::Vec3;
use godot::classes::{Mesh, ShaderMaterial};
use godot::prelude::*;

use super::assets::Assets;
use super::instance::Instance;
use super::look::Look;
use super::surface_mesh::triangle_mesh;
use super::uniforms::Uniforms;

/// Along each side of the screen. The waterline is straight within one.
const CELLS: i32 = 12;
/// Metres down to which bottomless water is fogged.
const DEEPEST: f32 = 20_000.0;
/// Metres by which a lens is taken to reach below its camera at most.
const LENS_REACH: f32 = 1.0;

pub(super) struct UnderwaterView {
    haze: (Instance, Gd<ShaderMaterial>),
    underside: (Instance, Gd<ShaderMaterial>),
    _screens: Gd<Mesh>,
}

impl UnderwaterView {
    /// `surface` is the mesh of the water's surface, which the caller must keep, with the size of its cells.
    pub fn new(node: &Node3D, (surface, cell): &(Gd<Mesh>, f32), assets: &Assets) -> Self {
        let screens = screens();
        let shown = |mesh: &Gd<Mesh>, material: Gd<ShaderMaterial>| {
            let instance = Instance::new(node);
            instance.set_base(mesh.get_rid());
            instance.set_material(material.get_rid());
            (instance, material)
        };
        let mut underside = shown(surface, assets.underside_material());
        underside.1.set_shader_parameter("buoyancy_cell", &cell.to_variant());
        Self { haze: shown(&screens, assets.underwater_material()), underside, _screens: screens }
    }

    pub fn update(&mut self, look: &Look, uniforms: &mut Uniforms, assets: &Assets) {
        let depth = if look.water.depth > 0.0 { look.water.depth } else { DEEPEST };
        self.haze.0.place(look.pose(), look.half_size() + Vec3::Y * depth);
        self.underside.0.place(look.pose(), look.half_size());
        self.underside
            .1
            .set_shader_parameter("highest_crest", &(look.half_size().y + LENS_REACH).to_variant());
        look.hulls.feed_pools(self.haze.1.get_rid());
        for (_, material) in [&self.haze, &self.underside] {
            uniforms.feed(material.get_rid(), look, Some(assets));
        }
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
