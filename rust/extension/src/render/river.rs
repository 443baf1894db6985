//! Draws one river.

use std::sync::Arc;

use buoyancy_core::water::{Join, River, Station};
use glam::{Affine3A, Vec3};
use godot::classes::{Material, Mesh, RenderingServer, ShaderMaterial};
use godot::prelude::*;

use super::assets::{Assets, shader_has};
use super::instance::Instance;
use super::look::Look;
use super::river_mesh;
use super::uniforms::Uniforms;

/// Stations in one mesh. Those that are out of view are then not drawn.
const STATIONS_IN_STRETCH: usize = 128;
/// Metres by which a shader may lift a stretch, as it does where the river runs under a lake.
const LIFT_REACH: f32 = 10.0;
/// Metres nearer than it is that a river is sorted at. So it is drawn after the water that it fades into, and a
/// tributary, at twice that, after its river.
const SORTING_OFFSET: f32 = 1e5;
/// The level that tells the shader that there is none.
const NO_LEVEL: f32 = -1e9;

#[derive(Default)]
pub struct RiverSurface {
    stretches: Vec<Stretch>,
    river: Option<Arc<River>>,
    builtin: Option<Gd<ShaderMaterial>>,
    /// What the server was last told. Telling it again would keep an idle editor redrawing.
    placed: Option<Placement>,
    shown: Option<Look>,
}

#[derive(Clone, Copy, PartialEq)]
struct Placement {
    origin: Vec3,
    material: Rid,
    is_visible: bool,
    joins: [Option<Join>; 2],
}

struct Stretch {
    instance: Instance,
    _mesh: Gd<Mesh>,
    /// Of the box around it, in the river's space.
    center: Vec3,
    half_size: Vec3,
    /// The end that it lies beyond, if it does: 0 for the source and 1 for the mouth.
    plume: Option<usize>,
}

impl RiverSurface {
    /// For a river `node` that is in the tree.
    pub fn update(
        &mut self,
        node: &Node3D,
        (look, joins): (Look, [Option<Join>; 2]),
        custom: Option<&Gd<Material>>,
        uniforms: &mut Uniforms,
        assets: &Assets,
    ) {
        let Some(river) = look.land.river().filter(|_| look.water.center.is_finite()) else { return };
        if self.river.as_ref().is_none_or(|built| !Arc::ptr_eq(built, river)) {
            (self.stretches, self.river, self.placed) =
                (stretches(node, river), Some(Arc::clone(river)), None);
        }
        let material = match custom {
            Some(custom) => custom.get_rid(),
            None => self.builtin.get_or_insert_with(|| assets.river_material()).get_rid(),
        };
        let placement =
            Placement { origin: look.water.center, material, is_visible: node.is_visible_in_tree(), joins };
        if self.placed.replace(placement) != self.placed {
            self.place(&placement, custom.is_none_or(|custom| shader_has(custom, "BUOYANCY_RIVER")));
            self.shown = None;
        }
        if self.shown.as_ref().is_none_or(|shown| !shown.equals(&look)) {
            uniforms.feed(material, &look, Some(assets));
            self.shown = Some(look);
        }
    }

    /// Only a material that `fades` can draw the river beyond its ends.
    fn place(&self, Placement { origin, material, is_visible, joins }: &Placement, fades: bool) {
        let is_tributary = joins.iter().flatten().any(|join| join.level.is_none());
        for Stretch { instance, center, half_size, plume, .. } in &self.stretches {
            let is_joined = |end: usize| fades && joins[end].is_some();
            instance.place(Affine3A::from_translation(origin + center), half_size + Vec3::Y * LIFT_REACH);
            instance.set_material(*material);
            instance.set_visible(*is_visible && plume.is_none_or(is_joined));
            instance.set_sorting_offset(SORTING_OFFSET * if is_tributary { 2.0 } else { 1.0 });
        }
        let rows = joins.iter().zip([-1.0, 1.0]).map(|(join, way)| match *join {
            Some(Join { entry, fade: [start, end], level }) => {
                Vector4::new(entry, start, end, level.map_or(NO_LEVEL, |level| origin.y + level))
            }
            None => Vector4::new(way * 1e9, way * 1e9, way * 2e9, NO_LEVEL),
        });
        let rows = rows.collect::<PackedVector4Array>().to_variant();
        RenderingServer::singleton().material_set_param(*material, "buoyancy_joins", &rows);
    }
}

fn stretches(node: &Node3D, river: &River) -> Vec<Stretch> {
    let (stations, surface) = river.stations();
    let (columns, last) = (river_mesh::columns(stations), surface.end - 1);
    let own = (surface.start..last)
        .step_by(STATIONS_IN_STRETCH)
        .map(|first| (first..=last.min(first + STATIONS_IN_STRETCH), None));
    let plumes = [(0..=surface.start, Some(0)), (last..=stations.len() - 1, Some(1))];
    let stretch = |stations: &[Station], plume| {
        let banks = || stations.iter().flat_map(|station| [station.bank(-1.0), station.bank(1.0)]);
        let (low, high) = (banks().fold(Vec3::MAX, Vec3::min), banks().fold(Vec3::MIN, Vec3::max));
        let (instance, mesh) =
            (Instance::new(node), river_mesh::stretch(stations, columns, low.midpoint(high)));
        instance.set_base(mesh.get_rid());
        Stretch { instance, _mesh: mesh, center: low.midpoint(high), half_size: 0.5 * (high - low), plume }
    };
    let ranges = own.chain(plumes).filter(|(range, _)| range.start() < range.end());
    ranges.map(|(range, plume)| stretch(&stations[range], plume)).collect()
}
