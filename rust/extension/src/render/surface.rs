//! Draws a water, and feeds `waves.gdshaderinc`.
//!
//! It talks to the rendering server directly. A child node or a material's parameters would end
//! up in the user's scene file.

use std::cell::Cell;

use buoyancy_core::water::{MAX_SEA_WAVES, Water};
use glam::{Affine3A, DVec2, Mat3, Vec2, Vec3, Vec3Swizzles};
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{Material, Mesh, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;

use super::dry_hulls::NearbyHulls;
use super::surface_mesh::{self, LARGEST_EVEN_GRID, REACH};
use crate::engine::convert::ToEngine;

pub const DEFAULT_COLOR: Color = Color::from_rgb(0.03, 0.24, 0.33);

/// Compiled in, so that an export which leaves out unreferenced files still has its water.
const SHADER: &str = include_str!("../../../../godot_project/addons/buoyancy/shaders/water.gdshader");
const INCLUDE: &str = include_str!("../../../../godot_project/addons/buoyancy/shaders/waves.gdshaderinc");
/// The ripple pattern repeats after this many metres and seconds, so both can wrap unseen.
const RIPPLE_PERIOD: f64 = 1024.0;

/// What all surfaces share while any of them uses it. Ids, unlike references, leak nothing at exit.
#[derive(Default)]
pub struct SurfaceAssets {
    shader: Cell<Option<InstanceId>>,
    rings: Cell<Option<InstanceId>>,
}

/// A water as it is shown in one frame.
pub struct Look {
    pub water: Water,
    /// Metres that the current has carried the ripples.
    pub drift: DVec2,
    pub color: Color,
    pub hulls: NearbyHulls,
}

pub struct Surface {
    instance: Rid,
    builtin: Option<Gd<ShaderMaterial>>,
    /// The mesh, and the size of its cells. That is 0 for the rings.
    mesh: Option<(Gd<Mesh>, f32)>,
    shown: Option<Shown>,
}

/// What the server was last told. Telling it again would keep an idle editor redrawing.
struct Shown {
    look: Look,
    material: Rid,
    /// The size of the even grid, or `None` for the rings.
    grid: Option<Vec2>,
    visible: bool,
}

impl Default for Surface {
    fn default() -> Self {
        let mut server = RenderingServer::singleton();
        let instance = server.instance_create();
        server.instance_geometry_set_cast_shadows_setting(instance, ShadowCastingSetting::OFF);
        Self { instance, builtin: None, mesh: None, shown: None }
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
    }
}

impl Surface {
    pub fn update(
        &mut self,
        node: &Node3D,
        look: Look,
        custom: Option<&Gd<Material>>,
        assets: &SurfaceAssets,
    ) {
        let material = match custom {
            Some(custom) => custom.get_rid(),
            None => self.builtin.get_or_insert_with(|| builtin_material(assets)).get_rid(),
        };
        let water = &look.water;
        let extent = Vec2::select(water.size.cmpgt(Vec2::ZERO), water.size, Vec2::splat(2.0 * REACH));
        let use_rings = extent.max_element() > LARGEST_EVEN_GRID && custom.is_none_or(follows_camera);
        let (grid, visible) = ((!use_rings).then_some(extent), node.is_visible_in_tree());
        let unchanged = self.shown.as_ref().is_some_and(|shown| {
            (shown.material, shown.grid, shown.visible) == (material, grid, visible)
                && shown.look.equals(&look)
        });
        if unchanged || !water.center.is_finite() {
            return;
        }

        let mut server = RenderingServer::singleton();
        if self.shown.as_ref().is_none_or(|shown| shown.grid != grid) {
            let mesh = grid
                .map_or_else(|| (shared(&assets.rings, surface_mesh::rings), 0.0), surface_mesh::even_grid);
            server.instance_set_base(self.instance, mesh.0.get_rid());
            server.instance_set_scenario(
                self.instance,
                node.get_world_3d().map_or(Rid::Invalid, |w| w.get_scenario()),
            );
            self.mesh = Some(mesh);
        }
        let x_axis = Vec3::new(water.axis.x, 0.0, water.axis.y);
        let basis = Mat3::from_cols(x_axis, Vec3::Y, x_axis.cross(Vec3::Y));
        server.instance_set_transform(
            self.instance,
            Affine3A::from_mat3_translation(basis, water.center).engine(),
        );
        // The rings go wherever the camera does.
        let sides = Vec2::select(water.size.cmpgt(Vec2::ZERO), water.size, Vec2::splat(40.0 * REACH));
        let half =
            0.5 * sides.extend(0.0).xzy() + water.sea.as_ref().map_or(0.0, |sea| sea.reach() as f32) + 0.1;
        server.instance_set_custom_aabb(self.instance, Aabb::new((-half).engine(), (2.0 * half).engine()));
        server.instance_geometry_set_material_override(self.instance, material);
        server.instance_set_visible(self.instance, visible);

        feed(material, &look);
        let cell = self.mesh.as_ref().map_or(0.0, |mesh| mesh.1);
        server.material_set_param(material, "buoyancy_cell", &cell.to_variant());
        self.shown = Some(Shown { look, material, grid, visible });
    }
}

impl Look {
    fn equals(&self, other: &Self) -> bool {
        let (a, b) = (&self.water, &other.water);
        a.has_bounds_of(b)
            && self.hulls == other.hulls
            && (a.time, a.sea_origin, &a.sea, self.color) == (b.time, b.sea_origin, &b.sea, other.color)
    }
}

/// Sets the uniforms of `waves.gdshaderinc`.
pub fn feed(material: Rid, look: &Look) {
    let water = &look.water;
    let origin = water.on_sea(water.center);
    let (mut waves, mut phases) = (PackedVector4Array::new(), PackedFloat32Array::new());
    for wave in water.sea.iter().flat_map(|sea| sea.local_waves(origin, water.time)) {
        waves.push(Vector4::new(wave.wave_vector.x, wave.wave_vector.y, wave.amplitude, wave.sway));
        phases.push(wave.phase);
    }
    let count = waves.len() as i64;
    waves.resize(MAX_SEA_WAVES);
    phases.resize(MAX_SEA_WAVES);
    let ripples = (origin - look.drift).extend(water.time).rem_euclid([RIPPLE_PERIOD; 3].into());

    let mut server = RenderingServer::singleton();
    let mut set = |name: &str, value: Variant| server.material_set_param(material, name, &value);
    set("buoyancy_wave_count", count.to_variant());
    set("buoyancy_waves", waves.to_variant());
    set("buoyancy_phases", phases.to_variant());
    set("buoyancy_center", water.center.engine().to_variant());
    set("buoyancy_bounds", Vector4::new(water.axis.x, water.axis.y, water.size.x, water.size.y).to_variant());
    set("buoyancy_ripples", ripples.as_vec3().engine().to_variant());
    set("buoyancy_color", look.color.to_variant());
    look.hulls.feed(material);
}

/// Only a shader that places its vertices with the include's function can draw the rings.
fn follows_camera(material: &Gd<Material>) -> bool {
    let shader =
        material.clone().try_cast::<ShaderMaterial>().ok().and_then(|material| material.get_shader());
    shader.is_some_and(|shader| shader.get_code().contains("buoyancy_surface_point"))
}

fn builtin_material(assets: &SurfaceAssets) -> Gd<ShaderMaterial> {
    let shader = shared(&assets.shader, || {
        let mut shader = Shader::new_gd();
        shader.set_code(&SHADER.replace("#include \"waves.gdshaderinc\"", INCLUDE));
        shader
    });
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(&shader);
    // Before other transparent things, such as spray, which it would otherwise paint over.
    material.set_render_priority(-1);
    material
}

fn shared<T: GodotClass>(slot: &Cell<Option<InstanceId>>, create: impl FnOnce() -> Gd<T>) -> Gd<T> {
    let resource = slot.get().and_then(|id| Gd::try_from_instance_id(id).ok()).unwrap_or_else(create);
    slot.set(Some(resource.instance_id()));
    resource
}
