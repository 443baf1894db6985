//! From collision shapes to the height at each point of a grid.
//!
//! A point takes the highest ground in the four cells around it. So whatever is interpolated between points is at or
//! above the real ground, and a rock that is smaller than a cell is not missed.

use std::ops::RangeInclusive;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::grid::Grid;
use super::{MAX_SLOPE, Terrain};
use crate::slices;

/// Points that are written between two pauses.
const WORK_PER_STEP: usize = 20_000;
/// Cells by which a face may reach into the next without counting there, so that rounding does not widen it.
const ROUNDING: f32 = 1e-3;

/// Metres above the water's level up to which the slope is limited, so that it still is on a tide.
const TIDAL_RANGE: f32 = 2.0;

/// The least and the greatest (x, z) of the shapes.
pub(super) async fn bounds(shapes: &[(Terrain, Affine3A)]) -> Option<(Vec2, Vec2)> {
    let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
    for (shape, transform) in shapes {
        let include = |point: &Vec3| {
            let place = transform.transform_point3(*point);
            if place.is_finite() {
                (low, high) = (low.min(place.xz()), high.max(place.xz()));
            }
        };
        match shape {
            Terrain::Heights { width, heights } => {
                let corner = first_of_heights(*width, heights);
                [corner, -corner, corner.with_x(-corner.x), corner.with_z(-corner.z)]
                    .iter()
                    .for_each(include);
            }
            Terrain::Triangles(corners) => slices::for_each(corners.iter(), WORK_PER_STEP, include).await,
            Terrain::Convex(shape) => {
                shape.solid().iter().flat_map(|solid| solid.vertices()).for_each(include);
                slices::pause().await;
            }
        }
    }
    low.cmple(high).all().then_some((low, high))
}

/// The first of each pair is the height. All are −∞ if the shapes have no faces.
pub(super) async fn heights(grid: &Grid, shapes: &[(Terrain, Affine3A)], level: f32) -> Vec<[f32; 2]> {
    let points = slices::filled([f32::NEG_INFINITY, 0.0], grid.columns * grid.rows).await;
    let mut raster = Raster { grid: *grid, points, work: 0 };
    let to_cells = Affine3A::from_scale(Vec3::new(grid.cell.recip(), 1.0, grid.cell.recip()))
        * Affine3A::from_translation(-grid.corner.extend(0.0).xzy());
    for (shape, transform) in shapes {
        let transform = to_cells * *transform;
        match shape {
            Terrain::Heights { width, heights } => raster.add_heights(*width, heights, &transform).await,
            Terrain::Triangles(corners) => {
                raster.add_all(corners.as_chunks().0.iter().copied(), &transform).await
            }
            Terrain::Convex(shape) => {
                raster.add_all(shape.solid().iter().flat_map(|solid| solid.triangles()), &transform).await;
                slices::pause().await;
            }
        }
    }
    raster.limit_slope(level + TIDAL_RANGE).await;
    raster.points
}

fn first_of_heights(width: usize, heights: &[f32]) -> Vec3 {
    -0.5 * Vec3::new(width as f32 - 1.0, 0.0, (heights.len() / width.max(1)) as f32 - 1.0)
}

/// Its x and z are in cells, and its y in metres.
struct Raster {
    grid: Grid,
    points: Vec<[f32; 2]>,
    /// Since the last pause.
    work: usize,
}

impl Raster {
    async fn add_heights(&mut self, width: usize, heights: &[f32], transform: &Affine3A) {
        let first = first_of_heights(width, heights);
        let (mut last_row, mut row) = (Vec::new(), Vec::new());
        for (z, heights) in heights.chunks_exact(width.max(1)).enumerate() {
            let place = |(x, &y)| transform.transform_point3(first + Vec3::new(x as f32, y, z as f32));
            row.clear();
            row.extend(heights.iter().enumerate().map(place));
            for (&[a, b], &[c, d]) in last_row.array_windows().zip(row.array_windows()) {
                if !self.add_if_small([a, b, c, d]) {
                    // Physics engines differ in the diagonal that they split it along.
                    [[a, b, c], [b, d, c], [a, b, d], [a, d, c]].into_iter().for_each(|face| self.add(face));
                }
                if self.is_pause_due() {
                    slices::pause().await;
                }
            }
            std::mem::swap(&mut last_row, &mut row);
        }
    }

    async fn add_all(&mut self, triangles: impl Iterator<Item = [Vec3; 3]>, transform: &Affine3A) {
        for triangle in triangles {
            self.add(triangle.map(|corner| transform.transform_point3(corner)));
            if self.is_pause_due() {
                slices::pause().await;
            }
        }
    }

    fn is_pause_due(&mut self) -> bool {
        let is_due = self.work >= WORK_PER_STEP;
        self.work = if is_due { 0 } else { self.work + 4 };
        is_due
    }

    /// A face that is about as small as a cell counts as level with its highest corner. False if it is larger.
    #[inline]
    fn add_if_small<const N: usize>(&mut self, corners: [Vec3; N]) -> bool {
        if !corners.iter().sum::<Vec3>().is_finite() {
            return N == 3;
        }
        let (low, high) =
            corners.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let is_small = (high - low).xz().max_element() <= 1.1;
        if is_small {
            for row in cells(low.z, high.z, self.grid.rows) {
                cells(low.x, high.x, self.grid.columns).for_each(|column| self.raise(column, row, high.y));
            }
        }
        is_small
    }

    /// Row by row, so that the time goes with the cells that it covers, however long and thin it is.
    fn add(&mut self, corners: [Vec3; 3]) {
        /// Rises over runs. Past the second, rounding spoils the plane.
        const STEEP: f32 = 2.0;
        const UPRIGHT: f32 = 100.0;
        if self.add_if_small(corners) {
            return;
        }
        let [a, b, c] = corners;
        let (low, high, normal) = (a.min(b).min(c), a.max(b).max(c), (b - a).cross(c - a));
        let slope = -normal.xz() / normal.y;
        let steepness = slope.abs().element_sum() / self.grid.cell;
        let (is_gentle, is_upright) = (steepness < STEEP, steepness.is_nan() || steepness > UPRIGHT);
        for row in cells(low.z, high.z, self.grid.rows) {
            let (least, most) = bounds_in_strip(corners, 2, row);
            for column in cells(least.x, most.x, self.grid.columns) {
                let middle = Vec2::new(column as f32, row as f32) + 0.5;
                // A wall's plane says nothing of its height, but its edges do.
                let of_edges =
                    if is_gentle { most.y } else { most.y.min(bounds_in_strip(corners, 0, column).1.y) };
                let of_plane = a.y + slope.dot(middle - a.xz()) + 0.5 * slope.abs().element_sum();
                self.raise(column, row, if is_upright { of_edges } else { of_edges.min(of_plane) });
            }
        }
    }

    /// Raises the four corners of a cell.
    #[inline]
    fn raise(&mut self, column: usize, row: usize, height: f32) {
        let (first, columns) = (row * self.grid.columns + column, self.grid.columns);
        for index in [first, first + 1, first + columns, first + columns + 1] {
            self.points[index][0] = self.points[index][0].max(height);
        }
        self.work += 4;
    }

    /// Raises each point to within [`MAX_SLOPE`] of its neighbours, which also fills the holes. One pass from the
    /// first corner and one from the last carry each height in every direction. Ground counts for its neighbours only up
    /// to `ceiling`, or a high cliff would reach far out to sea.
    async fn limit_slope(&mut self, ceiling: f32) {
        let (Grid { columns, rows, cell, .. }, points) = (self.grid, &mut self.points);
        let (straight, diagonal) = (MAX_SLOPE * cell, MAX_SLOPE * cell * std::f32::consts::SQRT_2);
        for is_backward in [false, true] {
            let index = |column: usize, row: usize| {
                let index = row * columns + column;
                if is_backward { columns * rows - 1 - index } else { index }
            };
            slices::for_each(0..rows, WORK_PER_STEP / columns, |row| {
                let mut last = f32::NEG_INFINITY;
                for column in 0..columns {
                    let above = |column: usize| {
                        points[index(column.min(columns - 1), row.saturating_sub(1))][0].min(ceiling)
                    };
                    let from_above = (above(column) - straight)
                        .max(above(column.saturating_sub(1)).max(above(column + 1)) - diagonal);
                    let height = &mut points[index(column, row)][0];
                    *height = height.max(from_above).max(last - straight);
                    last = height.min(ceiling);
                }
            })
            .await;
        }
    }
}

/// The box around the part of a triangle that lies from `strip` to the next whole number along `axis`.
fn bounds_in_strip([a, b, c]: [Vec3; 3], axis: usize, strip: usize) -> (Vec3, Vec3) {
    let (start, end) = (strip as f32 - ROUNDING, strip as f32 + 1.0 + ROUNDING);
    let (mut least, mut most) = (Vec3::MAX, Vec3::MIN);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let (first, last) = (from[axis], to[axis]);
        if first.max(last) >= start && first.min(last) <= end {
            for (side, if_parallel) in [(start, 0.0), (end, 1.0)] {
                let share = if first == last { if_parallel } else { (side - first) / (last - first) };
                let point = from.lerp(to, share.clamp(0.0, 1.0));
                (least, most) = (least.min(point), most.max(point));
            }
        }
    }
    (least, most)
}

/// The cells from `low` to `high`, along a side that has that many `points`.
#[inline]
fn cells(low: f32, high: f32, points: usize) -> RangeInclusive<usize> {
    let first = ((low + ROUNDING) as usize).min(points - 2);
    let last = if low <= high { ((high - ROUNDING) as usize).clamp(first, points - 2) } else { 0 };
    first + usize::from(low > high)..=last
}
