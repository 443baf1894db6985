//! What the 3D view shows of bodies, their parts and waters.

use glam::Vec3;
use godot::classes::base_material_3d::{Flags, ShadingMode, Transparency};
use godot::classes::{
    Camera3D, EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin, StandardMaterial3D,
};
use godot::prelude::*;

use super::drawing::{arrow, ball, circle, creases, rectangle};
use super::handles::Resizable;
use super::{flooding_figures, land_figures, rigging_figures, water_handles};
use crate::engine::convert::ToEngine;
use crate::engine::nodes;
use crate::hull::RebuildPolicy;
use crate::nodes::body::{BuoyantBody, RestPose};
use crate::nodes::parts::{BoatCompartment, BoatLeak, BoatLine, BoatOar, BoatRudder, BoatSail, BoatThruster};
use crate::nodes::water::{BuoyancyRiver, BuoyancyShelter, BuoyancyWater};
use crate::problems::Problems;

const HULL: Color = Color::from_rgba(0.55, 1.0, 0.75, 0.35);
const WATERLINE: Color = Color::from_rgb(1.0, 1.0, 1.0);
const BUOYANCY: Color = Color::from_rgb(0.3, 0.88, 1.0);
const MASS: Color = Color::from_rgb(1.0, 0.35, 0.3);
const PART: Color = Color::from_rgb(1.0, 0.82, 0.25);
/// Faces that meet at less than this cosine's angle are one plane, with no line between them.
const FLAT: f32 = 0.9999;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub struct BuoyancyGizmos {
    materials: Vec<(Color, Gd<StandardMaterial3D>)>,
    base: Base<EditorNode3DGizmoPlugin>,
}

pub fn has_one(node: &Gd<Node3D>) -> bool {
    [
        "BuoyantBody",
        "BuoyancyWater",
        "BuoyancyShelter",
        "BuoyancyRiver",
        "BoatThruster",
        "BoatRudder",
        "BoatCompartment",
        "BoatLeak",
        "BoatSail",
        "BoatOar",
        "BoatLine",
    ]
    .iter()
    .any(|&class| node.is_class(class))
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for BuoyancyGizmos {
    fn get_gizmo_name(&self) -> GString {
        "Buoyancy".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| has_one(&node))
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some((node, mut gizmo)) = gizmo.and_then(|gizmo| Some((gizmo.get_node_3d()?, gizmo))) else {
            return;
        };
        gizmo.clear();
        if let Some(resizable) = Resizable::of(node.clone()) {
            self.add_handles(&mut gizmo, &resizable.places());
        }
        let figures = godot::classes::match_class! { node,
            mut body @ BuoyantBody => body_figures(&mut body.bind_mut()),
            thruster @ BoatThruster => thruster_figures(&thruster.bind()),
            rudder @ BoatRudder => rudder_figures(&rudder.bind()),
            sail @ BoatSail => vec![(PART, rigging_figures::of_sail(&sail.bind()))],
            oar @ BoatOar => vec![(PART, rigging_figures::of_oar(&oar.bind()))],
            line @ BoatLine => vec![(PART, rigging_figures::of_line(&line.bind()))],
            compartment @ BoatCompartment => flooding_figures::of_compartment(&compartment.bind()),
            leak @ BoatLeak => flooding_figures::of_leak(&leak.bind()),
            water @ BuoyancyWater => vec![(BUOYANCY, water_handles::outline(&water.bind()))],
            shelter @ BuoyancyShelter => shelter_figures(&shelter.bind()),
            river @ BuoyancyRiver => vec![(BUOYANCY, land_figures::of_river(&river.bind()))],
            _ => Vec::new(),
        };
        for (color, lines) in figures.iter().filter(|(_, lines)| !lines.is_empty()) {
            if lines.as_slice().iter().all(|point| point.is_finite()) {
                gizmo.add_lines(lines, &self.material(*color));
                gizmo.add_collision_segments(lines);
            }
        }
    }

    fn get_handle_name(&self, gizmo: Option<Gd<EditorNode3DGizmo>>, id: i32, _secondary: bool) -> GString {
        resizable(gizmo).map_or("", |node| node.name(id)).into()
    }

    fn get_handle_value(&self, gizmo: Option<Gd<EditorNode3DGizmo>>, id: i32, _secondary: bool) -> Variant {
        resizable(gizmo).map(|node| node.value(id)).unwrap_or_default()
    }

    fn set_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        id: i32,
        _: bool,
        camera: Option<Gd<Camera3D>>,
        at: Vector2,
    ) {
        if let Some((node, camera)) = resizable(gizmo).zip(camera) {
            node.drag(id, &camera, at);
        }
    }

    fn commit_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        id: i32,
        _: bool,
        restore: Variant,
        cancel: bool,
    ) {
        if let Some(node) = resizable(gizmo) {
            node.release(id, &restore, cancel);
        }
    }
}

impl BuoyancyGizmos {
    /// Seen through the model and the water, which would otherwise hide all of it.
    fn material(&mut self, color: Color) -> Gd<StandardMaterial3D> {
        if let Some((_, material)) = self.materials.iter().find(|(known, _)| *known == color) {
            return material.clone();
        }
        let mut material = StandardMaterial3D::new_gd();
        material.set_albedo(color);
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_transparency(Transparency::ALPHA);
        material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
        material.set_flag(Flags::DISABLE_FOG, true);
        material.set_render_priority(if color.a < 1.0 { 1 } else { 2 });
        self.materials.push((color, material.clone()));
        material
    }

    fn add_handles(&mut self, gizmo: &mut Gd<EditorNode3DGizmo>, places: &PackedVector3Array) {
        let mut plugin = self.base_mut();
        if !plugin.has_meta("has_handles") {
            plugin.create_handle_material("handles");
            plugin.set_meta("has_handles", &true.to_variant());
        }
        if let Some(material) = plugin.get_material_ex("handles").gizmo(&*gizmo).done() {
            gizmo.add_handles(places, &material, &PackedInt32Array::new());
        }
    }
}

fn resizable(gizmo: Option<Gd<EditorNode3DGizmo>>) -> Option<Resizable> {
    Resizable::of(gizmo?.get_node_3d()?)
}

fn body_figures(body: &mut BuoyantBody) -> Vec<(Color, PackedVector3Array)> {
    let RestPose { inputs, rest, .. } = body.rest_pose(RebuildPolicy::OnceSettled);
    let solid = inputs.hull.as_ref().map(|shared| shared.hull.solid());
    let size = solid.map_or(1.0, |solid| solid.bounds().0.distance(solid.bounds().1));
    let mark = 0.02 * size;

    let mut figures = vec![(MASS, lines(body, ball(inputs.center_of_mass, mark)))];
    if let Some((points, _)) = &inputs.floaters {
        let floater = |&point: &Vec3| ball(point, mark).chain(arrow(point, Vec3::Y * 4.0 * mark));
        figures.push((PART, lines(body, points.iter().flat_map(floater))));
    } else if let Some(solid) = solid {
        figures.push((HULL, lines(body, creases(solid, FLAT).into_iter())));
    }
    if let Some(waterline) = rest.map(|rest| rest.waterline) {
        let (up, center) = (waterline.up, waterline.center_of_buoyancy);
        let lift = ball(center, 0.7 * mark).chain(arrow(center, up * 10.0 * mark));
        figures.push((BUOYANCY, lines(body, lift)));
        // Lines are one pixel wide, so it is drawn a few times over.
        let cuts = solid
            .iter()
            .flat_map(|solid| [-0.03, 0.0, 0.03].map(|by| solid.outline(up, waterline.level + by * mark)));
        let mut line: Vec<Vec3> = cuts.flatten().flatten().collect();
        if line.is_empty() {
            line.extend(circle(center + up * (waterline.level - up.dot(center)), up, 0.3 * size));
        }
        figures.push((WATERLINE, lines(body, line.into_iter())));
    }
    figures
}

fn shelter_figures(shelter: &BuoyancyShelter) -> Vec<(Color, PackedVector3Array)> {
    let outlines = land_figures::of_shelter(&shelter.read(&mut Problems::default()));
    [BUOYANCY, BUOYANCY.with_alpha(0.4)].into_iter().zip(outlines).collect()
}

fn thruster_figures(thruster: &BoatThruster) -> Vec<(Color, PackedVector3Array)> {
    let diameter = thruster.diameter as f32;
    let lines =
        circle(Vec3::ZERO, Vec3::Z, 0.5 * diameter).chain(arrow(Vec3::ZERO, Vec3::NEG_Z * 4.0 * diameter));
    vec![(PART, lines.map(ToEngine::engine).collect())]
}

fn rudder_figures(rudder: &BoatRudder) -> Vec<(Color, PackedVector3Array)> {
    let foil = rudder.foil();
    let (half_span, ahead) = (0.5 * foil.span(), foil.stock.cross(foil.normal));
    let blade = rectangle(Vec3::ZERO, foil.stock * half_span, ahead * 0.5 * half_span);
    vec![(PART, blade.chain(arrow(Vec3::ZERO, ahead * 1.5 * half_span)).map(ToEngine::engine).collect())]
}

/// From metres along the body's axes to its own space.
fn lines(body: &BuoyantBody, points: impl Iterator<Item = Vec3>) -> PackedVector3Array {
    let to_local = nodes::scale_of(&body.base()).inverse();
    points.map(|point| to_local.transform_point3(point).engine()).collect()
}
