//! How long a wave takes from each point of a seabed to the nearest shore.
//!
//! In shallow water every wave travels at √(g × depth). The time then obeys the eikonal equation, |∇time| = 1 / speed,
//! which is solved here by fast sweeping: each point takes its time from its earliest neighbours, in four passes
//! that start from the four corners.

use super::grid::Grid;
use crate::slices;

/// Seconds. There is no surf farther out. `coast.gdshaderinc` repeats it.
pub(in crate::water::coast) const MAX_TRAVEL_TIME: f32 = 120.0;
/// Past the map's edge: that of water 10 m deep. `coast.gdshaderinc` repeats it.
pub(super) const SECONDS_PER_METRE_OUTSIDE: f32 = 0.1;
/// Metres. Shallower water counts as this deep, or the last waves would be shorter than a cell. So does land, which a
/// tide may cover.
const MIN_DEPTH: f32 = 0.5;
const POINTS_PER_STEP: usize = 10_000;

/// Sets the second number of each point from the first, which is its height.
pub(super) async fn fill(grid: &Grid, points: &mut [[f32; 2]], level: f32, gravity: f32) {
    let Grid { columns, rows, cell, .. } = *grid;
    let rows_per_step = POINTS_PER_STEP / columns;
    let crossing_time = |height: f32| cell / (gravity * (level - height).max(MIN_DEPTH)).sqrt();
    // At the map's edge, a point is its own neighbour.
    let neighbours = |column: usize, row: usize| {
        let index = row * columns + column;
        [
            [index - usize::from(column > 0), index + usize::from(column + 1 < columns)],
            [index - columns * usize::from(row > 0), index + columns * usize::from(row + 1 < rows)],
        ]
    };

    // The points on either side of the shore start with their share of a cell.
    slices::for_each(0..rows, rows_per_step, |row| {
        for column in 0..columns {
            let (height, mut time) = (points[row * columns + column][0], MAX_TRAVEL_TIME);
            for other in neighbours(column, row).as_flattened().iter().map(|&index| points[index][0]) {
                if (other < level) != (height < level) {
                    time = time.min(crossing_time(height) * (level - height) / (other - height));
                }
            }
            points[row * columns + column][1] = time;
        }
    })
    .await;

    for (is_leftward, is_upward) in [(false, false), (true, false), (true, true), (false, true)] {
        slices::for_each(0..rows, rows_per_step, |row| {
            let row = if is_upward { rows - 1 - row } else { row };
            for column in 0..columns {
                let column = if is_leftward { columns - 1 - column } else { column };
                let [x, z] = neighbours(column, row).map(|[a, b]| points[a][1].min(points[b][1]));
                let [height, time] = &mut points[row * columns + column];
                if x.min(z) < *time {
                    // The front comes along one axis, or at an angle from both.
                    let (step, gap) = (crossing_time(*height), (x - z).abs());
                    let slanted = || 0.5 * (x + z + (2.0 * step * step - gap * gap).sqrt());
                    *time = time.min(if gap >= step { x.min(z) + step } else { slanted() });
                }
            }
        })
        .await;
    }

    let on_land = points.iter_mut().filter(|[height, _]| *height >= level);
    slices::for_each(on_land, POINTS_PER_STEP, |[_, time]| *time = -*time).await;
}
