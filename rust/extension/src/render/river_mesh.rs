//! The mesh of a stretch of river.

use std::ops::RangeInclusive;

use buoyancy_core::water::{Overlay, River, Station, Underlay};
use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::Mesh;
use godot::classes::mesh::ArrayType;
use godot::prelude::*;

use super::surface_mesh::mesh_with;
use crate::engine::convert::ToEngine;

/// Metres between vertices across the river, unless that would take more than `MAX_COLUMNS`.
const CELL: f32 = 0.5;
const MAX_COLUMNS: f32 = 32.0;
/// The layers under a vertex that a colour of 1 stands for. `flow.gdshaderinc` repeats it.
const MAX_LAYERS: f32 = 8.0;

/// Makes the meshes of one river.
pub struct RiverMesher<'a> {
    river: &'a River,
    underlay: &'a Underlay,
    /// The cells across. Its stretches share the number, so that their edges meet.
    columns: i32,
}

struct Vertex<'a> {
    station: &'a Station,
    side: f32,
    overlay: Overlay,
}

impl<'a> RiverMesher<'a> {
    pub fn new(river: &'a River, underlay: &'a Underlay) -> Self {
        let widest = river.stations().0.iter().map(|station| 2.0 * station.half_width).fold(0.0, f32::max);
        Self { river, underlay, columns: (widest / CELL).ceil().clamp(4.0, MAX_COLUMNS) as i32 }
    }

    /// The mesh of those stations, and the middle that its vertices are relative to. `flow.gdshaderinc` says what they
    /// hold. `None` if none of it shows. One that `is_in_lake` is faded by the shader alone.
    pub fn stretch(&self, stations: RangeInclusive<usize>, is_in_lake: bool) -> Option<(Gd<Mesh>, Vec3)> {
        let surface = self.river.stations().1;
        let is_beyond = !(surface.contains(stations.start()) && surface.contains(stations.end()));
        let vertex = |index: usize, column: i32| {
            let side = 2.0 * column as f32 / self.columns as f32 - 1.0;
            let overlay = self.underlay.overlay(self.river, index, side);
            // Beyond an end, even the row that it shares with the river shows only if the next does.
            let opacity = match is_beyond {
                true if is_in_lake => 1.0,
                true if surface.contains(&index) => {
                    let next = if index == *stations.start() { index + 1 } else { index - 1 };
                    self.underlay.overlay(self.river, next, side).opacity
                }
                _ => overlay.opacity,
            };
            Vertex { station: &self.river.stations().0[index], side, overlay: Overlay { opacity, ..overlay } }
        };
        let vertices: Vec<Vertex> = stations
            .clone()
            .flat_map(|index| (0..=self.columns).map(move |column| vertex(index, column)))
            .collect();

        let row = self.columns + 1;
        let cells = (0..vertices.len() as i32 - row).filter(|corner| corner % row < self.columns);
        let cells = cells.map(|corner| [0, row, 1, 1, row, row + 1].map(|step| corner + step));
        let is_shown =
            |cell: &[i32; 6]| cell.iter().any(|&index| vertices[index as usize].overlay.opacity > 0.0);
        let indices: PackedInt32Array = cells.filter(is_shown).flatten().collect();
        if indices.is_empty() {
            return None;
        }

        let middle = vertices[vertices.len() / 2].station.center;
        let places: PackedVector3Array =
            vertices.iter().map(|at| (at.overlay.point - middle).engine()).collect();
        let uv = |read: fn(&Vertex) -> Vec2| {
            vertices.iter().map(|at| read(at).engine()).collect::<PackedVector2Array>()
        };
        let mesh = mesh_with([
            (ArrayType::VERTEX, places.to_variant()),
            (
                ArrayType::NORMAL,
                vertices.iter().map(Vertex::normal).collect::<PackedVector3Array>().to_variant(),
            ),
            (
                ArrayType::TANGENT,
                vertices.iter().flat_map(Vertex::tangent).collect::<PackedFloat32Array>().to_variant(),
            ),
            (ArrayType::COLOR, vertices.iter().map(Vertex::color).collect::<PackedColorArray>().to_variant()),
            (
                ArrayType::TEX_UV,
                uv(|at| Vec2::new(at.side * at.station.half_width, at.station.distance)).to_variant(),
            ),
            (ArrayType::TEX_UV2, uv(|at| Vec2::new(at.surface_speed(), at.station.foam)).to_variant()),
            (ArrayType::INDEX, indices.to_variant()),
        ]);
        Some((mesh, middle))
    }
}

impl Vertex<'_> {
    fn normal(&self) -> Vector3 {
        (-self.station.ahead * self.station.slope).extend(1.0).xzy().normalize().engine()
    }

    fn tangent(&self) -> [f32; 4] {
        self.station.ahead.extend(self.station.slope).xzy().normalize().extend(1.0).into()
    }

    fn color(&self) -> Color {
        let Overlay { opacity, layers, .. } = self.overlay;
        Color::from_rgba((layers as f32 / MAX_LAYERS).min(1.0), 1.0 - self.side.abs(), 0.0, opacity)
    }

    /// m/s along the surface, which down a fall is more than it moves on.
    fn surface_speed(&self) -> f32 {
        self.station.speed_at(self.side) * self.station.slope.hypot(1.0).min(2.5)
    }
}
