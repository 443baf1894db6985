//! The points at which a seabed is mapped.

use glam::Vec2;

/// Metres. A finer grid would show nothing more, since waves are longer.
const MIN_CELL: f32 = 0.5;
/// Along the longer side. The map then takes 8 MB.
const MAX_CELLS: f32 = 1024.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    /// The first point.
    pub corner: Vec2,
    /// Metres.
    pub cell: f32,
    /// Points along X and along Z; at least 2.
    pub columns: usize,
    pub rows: usize,
}

impl Grid {
    pub fn around(low: Vec2, high: Vec2) -> Self {
        let cell = ((high - low).max_element() / MAX_CELLS).max(MIN_CELL);
        let cells = ((high - low) / cell).ceil().clamp(Vec2::ONE, Vec2::splat(MAX_CELLS));
        Self { corner: low, cell, columns: cells.x as usize + 1, rows: cells.y as usize + 1 }
    }

    pub fn to_cells(self, place: Vec2) -> Vec2 {
        (place - self.corner) / self.cell
    }
}
