//! Draws one river.

use std::sync::Arc;

use buoyancy_core::water::{Join, River, Underlay};
use glam::{Affine3A, Vec3};
use godot::classes::{Material, Mesh, RenderingServer, ShaderMaterial};
use godot::prelude::*;

use super::assets::{Assets, shader_has};
use super::instance::Instance;
use super::look::Look;
use super::river_mesh::RiverMesher;
use super::uniforms::Uniforms;
use crate::engine::convert::ToGlam;

/// Stations in one mesh. Those that are out of view are then not drawn.
const STATIONS_IN_STRETCH: usize = 128;
/// Metres by which a shader may lift a stretch, as it does where the river runs under a lake.
const LIFT_REACH: f32 = 10.0;
/// Metres nearer than it is that a river is sorted at, for each step of its rank. So it is drawn after the water that it
/// fades into.
const SORTING_OFFSET: f32 = 1e5;
/// The level that tells the shader that there is none, and the depth.
const NO_LEVEL: f32 = -1e9;
const BOTTOMLESS: f32 = 1e6;

/// The other waters that a river meets.
#[derive(Clone, Default, PartialEq)]
pub struct Surroundings {
    /// At its source and at its mouth.
    pub joins: [Option<Join>; 2],
    pub underlay: Underlay,
    /// How many rivers are drawn before it.
    pub rank: usize,
}

#[derive(Default)]
pub struct RiverSurface {
    stretches: Vec<Stretch>,
    builtin: Option<Gd<ShaderMaterial>>,
    /// What the server was last told. Telling it again would keep an idle editor redrawing.
    built: Option<(Arc<River>, Underlay, [Option<bool>; 2])>,
    placed: Option<Placement>,
    shown: Option<Look>,
}

#[derive(Clone, Copy, PartialEq)]
struct Placement {
    origin: Vec3,
    material: Rid,
    is_visible: bool,
    joins: [Option<Join>; 2],
    rank: usize,
}

struct Stretch {
    instance: Instance,
    mesh: Gd<Mesh>,
    /// In the river's space.
    middle: Vec3,
}

impl RiverSurface {
    /// For a river `node` that is in the tree.
    pub fn update(
        &mut self,
        node: &Node3D,
        (look, Surroundings { joins, underlay, rank }): (Look, &Surroundings),
        custom: Option<&Gd<Material>>,
        uniforms: &mut Uniforms,
        assets: &Assets,
    ) {
        let Some(river) = look.land.river().filter(|_| look.water.center.is_finite()) else { return };
        let material = match custom {
            Some(custom) => custom.get_rid(),
            None => self.builtin.get_or_insert_with(|| assets.river_material()).get_rid(),
        };
        // Only a material that fades can draw the river beyond its ends.
        let fades = custom.is_none_or(|custom| shader_has(custom, "#define BUOYANCY_RIVER"));
        let plumes = joins.map(|join| fades.then_some(join.is_some()));
        if self
            .built
            .as_ref()
            .is_none_or(|old| !Arc::ptr_eq(&old.0, river) || (&old.1, old.2) != (underlay, plumes))
        {
            self.stretches = stretches(node, river, underlay, plumes);
            (self.built, self.placed) = (Some((Arc::clone(river), underlay.clone(), plumes)), None);
        }
        let is_visible = node.is_visible_in_tree();
        let placement =
            Placement { origin: look.water.center, material, is_visible, joins: *joins, rank: *rank };
        if self.placed.replace(placement) != self.placed {
            self.place(&placement);
            self.shown = None;
        }
        if self.shown.as_ref().is_none_or(|shown| !shown.equals(&look)) {
            uniforms.feed(material, &look, Some(assets));
            self.shown = Some(look);
        }
    }

    fn place(&self, Placement { origin, material, is_visible, joins, rank }: &Placement) {
        for Stretch { instance, mesh, middle } in &self.stretches {
            let bounds = mesh.get_aabb();
            let reach = bounds.position.glam().abs().max(bounds.end().glam().abs());
            instance.place(Affine3A::from_translation(origin + middle), reach + Vec3::Y * LIFT_REACH);
            instance.set_material(*material);
            instance.set_visible(*is_visible);
            instance.set_sorting_offset(SORTING_OFFSET * (1 + rank) as f32);
        }
        let rows = joins.iter().zip([-1.0, 1.0]).map(|(join, way)| match *join {
            Some(Join { entry, fade: [start, end], level, .. }) => Vector4::new(entry, start, end, level),
            None => Vector4::new(way * 1e9, way * 1e9, way * 2e9, NO_LEVEL),
        });
        let depths =
            Vector2::from_array(joins.map(|join| join.and_then(|join| join.depth).unwrap_or(BOTTOMLESS)));
        let mut server = RenderingServer::singleton();
        server.material_set_param(
            *material,
            "buoyancy_joins",
            &rows.collect::<PackedVector4Array>().to_variant(),
        );
        server.material_set_param(*material, "buoyancy_joined_depths", &depths.to_variant());
    }
}

/// For each end, `plumes` has `None` if nothing is to be drawn beyond it, and otherwise whether that is in a lake.
fn stretches(node: &Node3D, river: &River, underlay: &Underlay, plumes: [Option<bool>; 2]) -> Vec<Stretch> {
    let ((stations, surface), mesher) = (river.stations(), RiverMesher::new(river, underlay));
    let last = surface.end - 1;
    let firsts = (surface.start..last).step_by(STATIONS_IN_STRETCH);
    let own = firsts.map(|first| (first..=last.min(first + STATIONS_IN_STRETCH), false));
    let beyond = [0..=surface.start, last..=stations.len() - 1].into_iter().zip(plumes);
    let beyond = beyond.filter_map(|(range, is_in_lake)| Some((range, is_in_lake?)));
    let shown = |(mesh, middle): (Gd<Mesh>, Vec3)| {
        let instance = Instance::new(node);
        instance.set_base(mesh.get_rid());
        Stretch { instance, mesh, middle }
    };
    own.chain(beyond).filter_map(|(range, is_in_lake)| mesher.stretch(range, is_in_lake)).map(shown).collect()
}
