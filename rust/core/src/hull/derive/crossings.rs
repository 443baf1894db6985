//! Where the triangles cross the edges of a grid.

use glam::{DVec3, Vec3};

use super::grid::{Grid, PER_STEP};
use crate::slices;

/// The first and the last crossing of one edge: the coordinate along it, and the triangle.
#[derive(Clone, Copy)]
pub(super) struct Crossed {
    pub first: (f32, u32),
    pub last: (f32, u32),
}

pub(super) struct Crossings<'a> {
    pub triangles: &'a [[Vec3; 3]],
    /// For each axis, the edge that leaves each node.
    edges: [Vec<Crossed>; 3],
}

impl<'a> Crossings<'a> {
    pub async fn find(grid: &Grid, triangles: &'a [[Vec3; 3]]) -> Self {
        let strides = grid.strides();
        let mut edges: [Vec<Crossed>; 3] = Default::default();
        for (axis, edges) in edges.iter_mut().enumerate() {
            let none = Crossed { first: (f32::INFINITY, 0), last: (f32::NEG_INFINITY, 0) };
            *edges = slices::filled(none, grid.node_count()).await;
            let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
            cast_all(triangles, axis, [&grid.nodes[u], &grid.nodes[v]], |id, [row, column], at| {
                let step = grid.nodes[axis].partition_point(|&node| node <= at).clamp(1, grid.side - 1) - 1;
                let edge = &mut edges[row * strides[u] + column * strides[v] + step * strides[axis]];
                if at < edge.first.0 {
                    edge.first = (at, id as u32);
                }
                if at > edge.last.0 {
                    edge.last = (at, id as u32);
                }
            })
            .await;
        }
        Self { triangles, edges }
    }

    pub fn on(&self, axis: usize, node: usize) -> Option<&Crossed> {
        Some(&self.edges[axis][node]).filter(|edge| edge.first.0 <= edge.last.0)
    }
}

/// Casts rays along `axis` from each pair of `lines`, which are the sorted coordinates on the next
/// two axes. `hit` gets a triangle's index, the pair's indices and the coordinate at which they meet.
pub(in crate::hull) async fn cast_all(
    triangles: &[[Vec3; 3]],
    axis: usize,
    lines: [&[f32]; 2],
    mut hit: impl FnMut(usize, [usize; 2], f32),
) {
    // A triangle takes as long as this many hits, besides its own.
    const HITS_PER_TRIANGLE: usize = 4;
    let mut work = 0;
    for (id, triangle) in triangles.iter().enumerate() {
        cast(triangle, axis, lines, |pair, at| {
            work += 1;
            hit(id, pair, at)
        });
        work += HITS_PER_TRIANGLE;
        if work >= PER_STEP {
            work = 0;
            slices::pause().await;
        }
    }
}

/// The same for one triangle.
pub(in crate::hull) fn cast(
    triangle: &[Vec3; 3],
    axis: usize,
    lines: [&[f32]; 2],
    mut hit: impl FnMut([usize; 2], f32),
) {
    let turned = |p: Vec3| DVec3::new(p[(axis + 1) % 3].into(), p[(axis + 2) % 3].into(), p[axis].into());
    let mut corners = triangle.map(turned);
    corners.sort_by(|a, b| a.x.total_cmp(&b.x));
    let [a, b, c] = corners;
    let between = |lines: &[f32], from: f64, to: f64| {
        lines.partition_point(|&line| f64::from(line) < from)
            ..lines.partition_point(|&line| f64::from(line) < to)
    };
    // Ranges are half open and both triangles work out a shared edge alike, so no ray slips between.
    for row in between(lines[0], a.x, c.x) {
        let x = f64::from(lines[0][row]);
        let along = |from: DVec3, to: DVec3| from + (to - from) * ((x - from.x) / (to.x - from.x));
        let (long, short) = (along(a, c), if x < b.x { along(a, b) } else { along(b, c) });
        let (from, to) = if long.y < short.y { (long, short) } else { (short, long) };
        for column in between(lines[1], from.y, to.y) {
            let share = (f64::from(lines[1][column]) - from.y) / (to.y - from.y);
            hit([row, column], (from.z + (to.z - from.z) * share) as f32);
        }
    }
}
