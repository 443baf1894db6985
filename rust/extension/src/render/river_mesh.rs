//! The mesh of a stretch of river.

use buoyancy_core::water::Station;
use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::Mesh;
use godot::classes::mesh::ArrayType;
use godot::prelude::*;

use super::surface_mesh::mesh_with;
use crate::engine::convert::ToEngine;

/// Metres between vertices across the river, unless that would take more than `MAX_COLUMNS`.
const CELL: f32 = 0.5;
const MAX_COLUMNS: f32 = 32.0;

/// The cells across all of a river. Its stretches share the number, so that their edges meet.
pub fn columns(stations: &[Station]) -> usize {
    let widest = stations.iter().map(|station| 2.0 * station.half_width).fold(0.0, f32::max);
    (widest / CELL).ceil().clamp(4.0, MAX_COLUMNS) as usize
}

/// Its vertices are relative to `origin`. `flow.gdshaderinc` says what they hold.
pub fn stretch(stations: &[Station], columns: usize, origin: Vec3) -> Gd<Mesh> {
    let sides = || (0..=columns).map(|column| 2.0 * column as f32 / columns as f32 - 1.0);
    let points = || stations.iter().flat_map(|station| sides().map(move |side| (station, side)));
    let normal = |station: &Station| (-station.ahead * station.slope).extend(1.0).xzy().normalize();
    let tangent = |station: &Station| station.ahead.extend(station.slope).xzy().normalize().extend(1.0);

    let row = columns as i32 + 1;
    let corners = (0..stations.len() as i32 - 1)
        .flat_map(|station| (0..row - 1).map(move |column| station * row + column));
    let indices = corners.flat_map(|corner| [0, row, 1, 1, row, row + 1].map(|step| corner + step));
    let uv = |read: fn(&Station, f32) -> Vec2| -> PackedVector2Array {
        points().map(|(station, side)| read(station, side).engine()).collect()
    };
    let vertices: PackedVector3Array =
        points().map(|(station, side)| (station.bank(side) - origin).engine()).collect();
    let normals: PackedVector3Array = points().map(|(station, _)| normal(station).engine()).collect();
    let tangents: PackedFloat32Array =
        points().flat_map(|(station, _)| tangent(station).to_array()).collect();
    let colors: PackedColorArray =
        points().map(|(_, side)| Color::from_rgba(1.0, 1.0, 1.0, 1.0 - side.abs())).collect();
    mesh_with([
        (ArrayType::VERTEX, vertices.to_variant()),
        (ArrayType::NORMAL, normals.to_variant()),
        (ArrayType::TANGENT, tangents.to_variant()),
        (ArrayType::COLOR, colors.to_variant()),
        (
            ArrayType::TEX_UV,
            uv(|station, side| Vec2::new(side * station.half_width, station.distance)).to_variant(),
        ),
        (
            ArrayType::TEX_UV2,
            uv(|station, side| Vec2::new(station.speed_at(side), station.foam)).to_variant(),
        ),
        (ArrayType::INDEX, indices.collect::<PackedInt32Array>().to_variant()),
    ])
}
