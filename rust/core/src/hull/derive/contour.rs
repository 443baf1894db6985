//! The surface between the nodes that are inside and those that are not, by dual contouring (Ju,
//! Losasso, Schaefer and Warren, 2002). Each cell gets one vertex, where the planes of the
//! triangles that cross its edges meet, so sharp corners stay sharp.

use glam::{Mat3, Vec3};

use super::crossings::Crossings;
use super::grid::Grid;
use crate::hull::Solid;
use crate::slices;
use crate::spatial::outer;

/// The weight of a lid or a patch, whose place is only known to half a cell.
const GUESS_WEIGHT: f32 = 0.2;
/// Draws a vertex towards the mean of its crossings, in the directions that the planes leave open.
const CENTERING: f32 = 1e-3;

/// With `half`, only the side of greater x. Also returns which vertices lie on its open seam.
pub(super) async fn contour(
    grid: &Grid,
    crossings: &Crossings<'_>,
    inside: &[bool],
    half: bool,
) -> (Solid, Vec<bool>) {
    let strides = grid.strides();
    let first_x = if half { grid.side / 2 } else { 0 };
    let (mut solid, mut seam) = (Solid::default(), Vec::new());
    let mut vertex_of = slices::filled(u32::MAX, grid.node_count()).await;
    slices::for_each(grid.inner_nodes(), 256, |node| {
        if node[0] < first_x || !inside[grid.index(node)] {
            return;
        }
        for (axis, forward) in (0..3).flat_map(|axis| [(axis, false), (axis, true)]) {
            let mut start = node;
            start[axis] -= usize::from(!forward);
            let edge = grid.index(start);
            if inside[edge] == inside[edge + strides[axis]] || start[0] < first_x {
                continue;
            }
            let [a, b, c, d] = [(1, 1), (0, 1), (0, 0), (1, 0)].map(|(u, v)| {
                let mut cell = start;
                cell[(axis + 1) % 3] -= u;
                cell[(axis + 2) % 3] -= v;
                let vertex = &mut vertex_of[grid.index(cell)];
                if *vertex == u32::MAX {
                    *vertex = solid.vertices.len() as u32;
                    solid.vertices.push(place(grid, crossings, inside, cell));
                    seam.push(cell[0] < first_x);
                }
                *vertex
            });
            solid.triangles.extend(if forward { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
        }
    })
    .await;
    (solid, seam)
}

/// The vertex of the cell whose least corner is `cell`. It is solved in units of that cell.
fn place(grid: &Grid, crossings: &Crossings, inside: &[bool], cell: [usize; 3]) -> Vec3 {
    let origin = grid.position(cell);
    let size = (grid.position(cell.map(|step| step + 1)) - origin).max(Vec3::splat(1e-9));
    let (mut matrix, mut target, mut sum, mut count) = (Mat3::ZERO, Vec3::ZERO, Vec3::ZERO, 0.0);
    for (axis, (u, v)) in
        (0..3).flat_map(|axis| [(0, 0), (0, 1), (1, 0), (1, 1)].map(|corner| (axis, corner)))
    {
        let mut start = cell;
        start[(axis + 1) % 3] += u;
        start[(axis + 2) % 3] += v;
        let edge = grid.index(start);
        if inside[edge] == inside[edge + grid.strides()[axis]] {
            continue;
        }
        let mut point = (grid.position(start) - origin) / size;
        let mut normal = Vec3::AXES[axis] * GUESS_WEIGHT;
        point[axis] = 0.5;
        if let Some(crossed) = crossings.on(axis, edge) {
            let (at, triangle) = if inside[edge] { crossed.last } else { crossed.first };
            let [a, b, c] = crossings.triangles[triangle as usize];
            point[axis] = (at - origin[axis]) / size[axis];
            normal = ((b - a) / size).cross((c - a) / size).normalize_or(normal);
        }
        matrix += outer(normal, normal);
        target += normal * normal.dot(point);
        sum += point;
        count += 1.0;
    }
    let mean = sum / count;
    let shift = (matrix + Mat3::IDENTITY * CENTERING).inverse() * (target - matrix * mean);
    origin + size * (mean + shift.clamp_length_max(1.0))
}
