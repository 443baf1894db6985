//! Draws one water.

use glam::Vec2;
use godot::classes::{Material, Mesh, RenderingServer, ShaderMaterial};
use godot::prelude::*;

use super::assets::{Assets, shader_has};
use super::instance::Instance;
use super::look::Look;
use super::surface_mesh::{self, REACH};
use super::underwater::UnderwaterView;
use super::uniforms::Uniforms;

pub struct Surface {
    instance: Instance,
    builtin: Option<Gd<ShaderMaterial>>,
    has_had_wakes: bool,
    underwater: Option<UnderwaterView>,
    /// The mesh, and the size of its cells. That is 0 for the rings.
    mesh: Option<(Gd<Mesh>, f32)>,
    shown: Option<Shown>,
}

/// What the server was last told. Telling it again would keep an idle editor redrawing.
struct Shown {
    look: Look,
    material: Rid,
    /// The size of the even grid and whether it is fine enough for wakes, or `None` for the rings.
    grid: Option<(Vec2, bool)>,
    visible: bool,
}

impl Surface {
    /// For a water `node` that is in the tree.
    pub fn new(node: &Node3D) -> Self {
        Self {
            instance: Instance::new(node),
            builtin: None,
            mesh: None,
            has_had_wakes: false,
            underwater: None,
            shown: None,
        }
    }

    pub fn update(
        &mut self,
        node: &Node3D,
        look: Look,
        custom: Option<&Gd<Material>>,
        uniforms: &mut Uniforms,
        assets: &Assets,
    ) {
        let material = match custom {
            Some(custom) => custom.get_rid(),
            None => self.builtin.get_or_insert_with(|| assets.surface_material()).get_rid(),
        };
        let water = &look.water;
        let extent = Vec2::select(water.size.cmpgt(Vec2::ZERO), water.size, Vec2::splat(2.0 * REACH));
        self.has_had_wakes |= look.is_disturbed;
        // Only a shader that places its vertices with the include's function can draw the rings.
        let use_rings = extent.max_element() > surface_mesh::largest_even_grid(self.has_had_wakes)
            && custom.is_none_or(|custom| shader_has(custom, "buoyancy_surface_point"));
        let (grid, visible) =
            ((!use_rings).then_some((extent, self.has_had_wakes)), node.is_visible_in_tree());
        let unchanged = self.shown.as_ref().is_some_and(|shown| {
            (shown.material, shown.grid, shown.visible) == (material, grid, visible)
                && shown.look.equals(&look)
        });
        if unchanged || !water.center.is_finite() {
            return;
        }

        if self.shown.as_ref().is_none_or(|shown| shown.grid != grid) {
            let mesh = grid
                .map_or_else(|| (assets.rings(), 0.0), |(size, fine)| surface_mesh::even_grid(size, fine));
            self.instance.set_base(mesh.0.get_rid());
            (self.underwater, self.mesh) = (None, Some(mesh));
        }
        self.instance.place(look.pose(), look.half_size());
        self.instance.set_material(material);
        self.instance.set_visible(visible);
        uniforms.feed(material, &look, Some(assets));
        let cell = self.mesh.as_ref().map_or(0.0, |mesh| mesh.1);
        RenderingServer::singleton().material_set_param(material, "buoyancy_cell", &cell.to_variant());

        match self.mesh.as_ref().filter(|_| look.style.underwater_view && visible) {
            Some(mesh) => {
                let view = self.underwater.get_or_insert_with(|| UnderwaterView::new(node, mesh, assets));
                view.update(&look, uniforms, assets);
            }
            None => self.underwater = None,
        }
        self.shown = Some(Shown { look, material, grid, visible });
    }
}
