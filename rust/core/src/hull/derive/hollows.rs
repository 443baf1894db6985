//! The dry spaces of a closed model, such as a cockpit, as against its material.
//!
//! The votes of `fill` also count the crannies between barrels as dry. Those are narrow, or open to the
//! water on most sides, and are left out here.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::crossings::Crossings;
use super::grid::{Grid, PER_STEP};
use super::rods::Spans;
use crate::slices;

/// Hollows that hold under this share of the nodes that are inside are not worth finding.
const MIN_SHARE: f32 = 0.005;

pub(super) struct Hollows<'a> {
    grid: &'a Grid,
    /// For each upright line of nodes, with x running fastest: the y from and to of its dry cells.
    spans: Vec<Vec<Range<f32>>>,
    /// Whether any of them is large enough to be a room.
    pub has_room: bool,
}

impl Hollows<'_> {
    /// Adds the spans that are dry at that x and z.
    pub fn add_spans(&self, place: Vec2, spans: &mut Vec<Range<f32>>) {
        let [x, z] = [(0, place.x), (2, place.y)]
            .map(|(axis, at)| self.grid.walls[axis].partition_point(|&wall| wall <= at));
        spans.extend_from_slice(&self.spans[x + self.grid.side * z]);
    }
}

/// How many faces of a space's cells end at material, and how many at the outside.
#[derive(Default)]
struct Faces {
    walled: usize,
    open: usize,
}

/// `inside` holds the votes for the nodes of `grid`.
pub(super) async fn find<'a>(grid: &'a Grid, inside: &[bool], triangles: &[[Vec3; 3]]) -> Hollows<'a> {
    let material = material_nodes(grid, triangles).await;
    let (mut unvisited, mut seeds) = (vec![false; inside.len()], Vec::new());
    grid.for_each_node(|_, node| {
        unvisited[node] = inside[node] && !material[node];
        seeds.extend(unvisited[node].then_some(node));
    })
    .await;
    let min_nodes = MIN_SHARE * inside.iter().filter(|&&is_inside| is_inside).count() as f32;
    let mut hollows = Hollows { grid, spans: vec![Vec::new(); grid.side * grid.side], has_room: false };
    if (seeds.len() as f32) < min_nodes {
        return hollows;
    }

    let crossings = Crossings::find(grid, triangles).await;
    let (mut dry, mut visits) = (vec![false; inside.len()], 0usize);
    for seed in seeds {
        if !std::mem::take(&mut unvisited[seed]) {
            continue;
        }
        // All the nodes that are joined to it, with the material that borders them.
        let (mut space, mut border, mut next) = (vec![seed], Vec::new(), 0);
        let (mut sides, mut floor, mut is_sealed) = (Faces::default(), Faces::default(), true);
        while let Some(&node) = space.get(next) {
            for (axis, stride) in grid.strides().into_iter().enumerate() {
                for other in [node - stride, node + stride] {
                    let is_walled = material[other] || crossings.on(axis, node.min(other)).is_some();
                    let is_open = !is_walled && !inside[other];
                    space.extend((!is_walled && std::mem::take(&mut unvisited[other])).then_some(other));
                    border.extend(material[other].then_some(other));
                    if axis != 1 || other < node {
                        let faces = if axis == 1 { &mut floor } else { &mut sides };
                        faces.walled += usize::from(is_walled);
                        faces.open += usize::from(is_open);
                    }
                    is_sealed &= !is_open;
                }
            }
            (next, visits) = (next + 1, visits + 1);
            if visits.is_multiple_of(PER_STEP / 4) {
                slices::pause().await;
            }
        }
        // A space that is under four nodes wide has more sides than nodes.
        let is_roomy = space.len() > sides.walled + sides.open;
        if is_sealed || (is_roomy && sides.open < sides.walled && 4 * floor.open < floor.walled) {
            hollows.has_room |= is_roomy;
            // The cells of the border are partly dry too.
            space.into_iter().chain(border).for_each(|node| dry[node] = true);
        }
    }
    grid.for_each_node(|[x, y, z], node| {
        if dry[node] {
            let (spans, cell) =
                (&mut hollows.spans[x + grid.side * z], grid.walls[1][y - 1]..grid.walls[1][y]);
            match spans.last_mut().filter(|last| last.end == cell.start) {
                Some(last) => last.end = cell.end,
                None => spans.push(cell),
            }
        }
    })
    .await;
    hollows
}

async fn material_nodes(grid: &Grid, triangles: &[[Vec3; 3]]) -> Vec<bool> {
    let spans = Spans::of(triangles, [&grid.nodes[2], &grid.nodes[0]]).await;
    let mut material = vec![false; grid.node_count()];
    slices::for_each(spans.rows.iter().enumerate(), 1, |(z, row)| {
        for (x, span) in row {
            let layers = (0..grid.side).filter(|&y| span.contains(&grid.nodes[1][y]));
            layers.for_each(|y| material[grid.index([*x, y, z])] = true);
        }
    })
    .await;
    material
}
