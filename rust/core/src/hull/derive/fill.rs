//! Decides which nodes of the grid are inside the hull.
//!
//! A flood would pour in through any crack, so each node looks around instead: down and to four
//! sides. It is inside if it has a floor and at least three walls. The gap of a catamaran has no
//! floor. Nor has a model without a bottom, but there each wall is crossed an odd number of times.
//! Two tiles that touch also count as one wall, so that rule is kept for models that are not closed.

use super::crossings::Crossings;
use super::grid::{Grid, PER_STEP};
use crate::slices;

/// The axis and the direction of each look: four walls, then the floor.
const LOOKS: [(usize, bool); 5] = [(0, false), (0, true), (2, false), (2, true), (1, false)];
const WALLS: u8 = 0b1111;
const FLOOR: u8 = 0b1_0000;
/// Nodes voted in count as walls in the next round, which mends the places where two holes line up.
const ROUNDS: usize = 3;
/// Layers with less than this share of the widest one's area are above the deck.
const SUPERSTRUCTURE_SHARE: f32 = 0.4;
/// In nodes.
const MAX_SLIT: usize = 4;
/// Crossings closer than this share of an edge are one surface, drawn from both sides.
const SAME_SURFACE: f32 = 1e-3;
/// If thin parts are more than this share of the whole, they are the hull.
const MAX_TRIMMED: f32 = 0.3;
/// The share of nodes that may lack a mirror image in a symmetric hull.
const MAX_LOPSIDED: f32 = 0.01;

pub(super) async fn inside(grid: &Grid, crossings: &Crossings<'_>, is_closed: bool) -> Vec<bool> {
    let (mut blocked, mut odd) = (vec![0u8; grid.node_count()], vec![0u8; grid.node_count()]);
    for_each_ray(grid, |look, axis, ray| {
        let (mut seen, mut parity) = (0, 0);
        for (step, pair) in ray.windows(2).enumerate() {
            if let Some(edge) = crossings.on(axis, pair[0].min(pair[1])) {
                let length = grid.nodes[axis][step + 1] - grid.nodes[axis][step];
                seen = look;
                parity ^= if edge.last.0 - edge.first.0 <= SAME_SURFACE * length { look } else { 0 };
            }
            blocked[pair[1]] |= seen;
            odd[pair[1]] |= parity & WALLS;
        }
    })
    .await;

    let walled_in: Vec<bool> = blocked.iter().map(|&looks| looks & WALLS == WALLS).collect();
    let mut inside = vec![false; grid.node_count()];
    for round in 0..ROUNDS {
        if round > 0 {
            for_each_ray(grid, |look, _, ray| {
                ray.iter().skip_while(|&&node| !inside[node]).for_each(|&node| blocked[node] |= look);
            })
            .await;
        }
        grid.for_each_node(|_, node| {
            let walls = (blocked[node] & WALLS).count_ones();
            inside[node] |= if blocked[node] & FLOOR != 0 {
                walls >= 3
            } else {
                !is_closed && walls == 4 && odd[node].count_ones() >= 3
            };
        })
        .await;
        close_slits(grid, crossings, &mut inside).await;
    }
    // The belly of a sail has three walls too.
    let deck = deck_layer(&grid.cross_sections(&inside, 1).await);
    grid.for_each_node(|[_, layer, _], node| inside[node] &= layer < deck || walled_in[node]).await;
    without_thin_parts(grid, inside).await
}

/// Where a plane of the grid lies in a gap between planks, none of its nodes sees a wall. This fills
/// short runs between two nodes that are inside, unless a surface parts them.
async fn close_slits(grid: &Grid, crossings: &Crossings<'_>, inside: &mut [bool]) {
    for (axis, stride) in grid.strides().into_iter().enumerate() {
        grid.for_each_node(|node, start| {
            if !inside[start] || inside[start + stride] {
                return;
            }
            let ahead =
                (1..=(MAX_SLIT + 1).min(grid.side - 1 - node[axis])).map(|step| start + step * stride);
            let mut open = ahead.take_while(|&next| crossings.on(axis, next - stride).is_none());
            if let Some(end) = open.find(|&next| inside[next]) {
                (start..end).step_by(stride).for_each(|between| inside[between] = true);
            }
        })
        .await;
    }
}

/// The first layer above the widest that is much narrower than it.
fn deck_layer(areas: &[f32]) -> usize {
    let widest = (0..areas.len()).max_by(|&a, &b| areas[a].total_cmp(&areas[b])).unwrap_or(0);
    (widest..areas.len())
        .find(|&layer| areas[layer] < SUPERSTRUCTURE_SHARE * areas[widest])
        .unwrap_or(areas.len())
}

/// Calls `visit` with each look's bit and axis, and the nodes of one line from the far end inward.
async fn for_each_ray(grid: &Grid, mut visit: impl FnMut(u8, usize, &[usize])) {
    let (strides, mut ray) = (grid.strides(), Vec::new());
    for (bit, (axis, backward)) in LOOKS.into_iter().enumerate() {
        let (u, v) = (strides[(axis + 1) % 3], strides[(axis + 2) % 3]);
        for row in 1..grid.side - 1 {
            for column in 1..grid.side - 1 {
                ray.clear();
                ray.extend(
                    (0..grid.side).map(|step| row * u.max(v) + column * u.min(v) + step * strides[axis]),
                );
                if backward {
                    ray.reverse();
                }
                visit(1 << bit, axis, &ray);
            }
            slices::pause().await;
        }
    }
}

/// Keeps what is two nodes thick, and what lies within two steps of that, such as a sharp stem.
async fn without_thin_parts(grid: &Grid, inside: Vec<bool>) -> Vec<bool> {
    let [x, y, z] = grid.strides();
    let block = [0, x, y, x + y, z, x + z, y + z, x + y + z];
    let mut nodes = Vec::new();
    grid.for_each_node(|_, node| nodes.extend(inside[node].then_some(node))).await;
    let mut kept = vec![false; inside.len()];
    slices::for_each(&nodes, PER_STEP, |node| {
        if block.iter().all(|step| inside[node + step]) {
            block.iter().for_each(|step| kept[node + step] = true);
        }
    })
    .await;
    for _ in 0..2 {
        let touches =
            |node: usize| !kept[node] && [x, y, z].iter().any(|step| kept[node + step] || kept[node - step]);
        let mut next = Vec::new();
        slices::for_each(&nodes, PER_STEP, |&node| next.extend(touches(node).then_some(node))).await;
        next.into_iter().for_each(|node| kept[node] = true);
    }
    let trimmed = nodes.iter().filter(|&&node| !kept[node]).count();
    if trimmed as f32 > MAX_TRIMMED * nodes.len() as f32 { inside } else { kept }
}

pub(super) fn is_symmetric(grid: &Grid, inside: &[bool]) -> bool {
    let (mut count, mut lopsided) = (0, 0);
    for row in inside.chunks(grid.side) {
        for (&node, &image) in row.iter().zip(row.iter().rev()) {
            count += u32::from(node);
            lopsided += u32::from(node && !image);
        }
    }
    lopsided as f32 <= MAX_LOPSIDED * count as f32
}

/// Whether a tenth or more of the hull's top is a lid that no triangle draws.
pub(super) async fn is_hollow(grid: &Grid, crossings: &Crossings<'_>, inside: &[bool]) -> bool {
    let (mut tops, mut lids) = (0, 0);
    grid.for_each_node(|_, node| {
        if inside[node] && !inside[node + grid.side] {
            tops += 1;
            lids += usize::from(crossings.on(1, node).is_none());
        }
    })
    .await;
    10 * lids >= tops
}
