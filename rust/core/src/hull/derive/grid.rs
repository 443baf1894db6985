//! A grid whose planes crowd where there is most to see, so that a mast does not starve the hull.

use glam::Vec3;

use crate::slices;

/// Steps in which the wish for planes is tallied along an axis.
const BINS: usize = 4096;
/// The share of the planes that is spread evenly, whatever is there.
const EVEN_SHARE: f64 = 0.2;

/// Nodes or triangles that take about a tenth of a millisecond to look at.
pub(super) const PER_STEP: usize = 4096;

/// Layers lie twice as far apart at this share of the height as at the keel, where drafts are decided.
const KEEL_BIAS: f32 = 0.3;

/// Nodes lie in the middles of the cells, with one more outside each end.
pub(super) struct Grid {
    /// The nodes' coordinates along each axis.
    pub nodes: [Vec<f32>; 3],
    /// The cells' boundaries along each axis.
    pub walls: [Vec<f32>; 3],
    /// Nodes along each axis.
    pub side: usize,
}

impl Grid {
    pub async fn along_surfaces(triangles: &[[Vec3; 3]], (low, high): (Vec3, Vec3), cells: usize) -> Self {
        let mut walls: [Vec<f32>; 3] = Default::default();
        for axis in 0..3 {
            let spans = triangles.iter().map(|&[a, b, c]| {
                let mut across = (b - a).cross(c - a);
                across[axis] = 0.0;
                (a.min(b).min(c)[axis], a.max(b).max(c)[axis], across.length())
            });
            walls[axis] = spread(spans, (low[axis], high[axis]), cells).await;
        }
        Self::new(walls)
    }

    /// A grid for the nodes of this one that are `inside`, symmetric about x = `keel`.
    pub async fn along_bulk(&self, inside: &[bool], keel: f32, cells: usize) -> Self {
        let mut new_walls: [Vec<f32>; 3] = Default::default();
        for (axis, walls) in self.walls.iter().enumerate() {
            let (areas, low, high) =
                (self.cross_sections(inside, axis).await, walls[0], walls[walls.len() - 1]);
            // The bulk may end anywhere in the next cell.
            let span = |cell: usize| {
                let (from, to) = (walls[cell], walls[cell + 1]);
                let height = if axis == 1 { (from - low) / (high - low) } else { 0.0 };
                let wish =
                    areas[cell].max(areas[cell + 1]).max(areas[cell + 2]).sqrt() / (height + KEEL_BIAS);
                (from, to, wish * (to - from))
            };
            let spans = (0..walls.len() - 1).map(span);
            new_walls[axis] = if axis > 0 {
                spread(spans, (low, high), cells).await
            } else {
                let reach = (high - keel).max(keel - low);
                let both = spans
                    .flat_map(|(a, b, weight)| [(a, b, weight), (2.0 * keel - b, 2.0 * keel - a, weight)]);
                spread(both, (keel - reach, keel + reach), cells).await
            };
        }
        Self::new(new_walls)
    }

    fn new(walls: [Vec<f32>; 3]) -> Self {
        let nodes = walls.each_ref().map(|walls| {
            let mut nodes: Vec<f32> = walls.windows(2).map(|ends| 0.5 * (ends[0] + ends[1])).collect();
            // Mirrored, so that a lid halfway between two nodes lies on the bounds.
            nodes.push(2.0 * walls[nodes.len()] - nodes[nodes.len() - 1]);
            nodes.insert(0, 2.0 * walls[0] - nodes[0]);
            nodes
        });
        Self { side: nodes[0].len(), nodes, walls }
    }

    pub fn node_count(&self) -> usize {
        self.side.pow(3)
    }

    /// What an index grows by with a step along each axis.
    pub fn strides(&self) -> [usize; 3] {
        [1, self.side, self.side * self.side]
    }

    pub fn index(&self, [x, y, z]: [usize; 3]) -> usize {
        x + self.side * (y + self.side * z)
    }

    pub fn position(&self, node: [usize; 3]) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| self.nodes[axis][node[axis]]))
    }

    /// Every node within the bounds.
    pub fn inner_nodes(&self) -> impl Iterator<Item = [usize; 3]> + use<> {
        let end = self.side - 1;
        (1..end).flat_map(move |z| (1..end).flat_map(move |y| (1..end).map(move |x| [x, y, z])))
    }

    /// Calls `visit` with every node within the bounds, and its index.
    pub async fn for_each_node(&self, mut visit: impl FnMut([usize; 3], usize)) {
        let end = self.side - 1;
        slices::for_each(1..end, 1, |z| {
            (1..end).for_each(|y| (1..end).for_each(|x| visit([x, y, z], self.index([x, y, z]))))
        })
        .await
    }

    /// The median width of the cells along each axis.
    pub fn usual_cell(&self) -> Vec3 {
        Vec3::from(self.walls.each_ref().map(|walls| {
            let mut widths: Vec<f32> = walls.windows(2).map(|ends| ends[1] - ends[0]).collect();
            widths.sort_by(f32::total_cmp);
            widths[widths.len() / 2].max(1e-9)
        }))
    }

    /// The area that is `inside`, in each plane of nodes across `axis`.
    pub async fn cross_sections(&self, inside: &[bool], axis: usize) -> Vec<f32> {
        let mut areas = vec![0.0; self.side];
        self.for_each_node(|node, index| {
            if inside[index] {
                areas[node[axis]] += self.width(node, (axis + 1) % 3) * self.width(node, (axis + 2) % 3);
            }
        })
        .await;
        areas
    }

    /// The x of the centroid of the nodes that are `inside`, if any are.
    pub fn middle_of(&self, inside: &[bool]) -> Option<f32> {
        let (mut total, mut moment) = (0.0, 0.0);
        for node in self.inner_nodes().filter(|&node| inside[self.index(node)]) {
            let volume = f64::from(self.width(node, 0) * self.width(node, 1) * self.width(node, 2));
            total += volume;
            moment += volume * f64::from(self.nodes[0][node[0]]);
        }
        (total > 0.0).then(|| (moment / total) as f32)
    }

    fn width(&self, node: [usize; 3], axis: usize) -> f32 {
        self.walls[axis][node[axis]] - self.walls[axis][node[axis] - 1]
    }
}

/// The boundaries of `cells` cells that each hold as much of the (from, to, weight) spans.
pub(super) async fn spread(
    spans: impl Iterator<Item = (f32, f32, f32)>,
    (low, high): (f32, f32),
    cells: usize,
) -> Vec<f32> {
    let per_metre = BINS as f32 / (high - low);
    let (mut steps, mut total) = (vec![0.0f64; BINS + 1], 0.0);
    slices::for_each(spans, PER_STEP, |(from, to, weight)| {
        let first = (((from - low) * per_metre) as usize).min(BINS - 1);
        let end = (((to - low) * per_metre).ceil() as usize).clamp(first + 1, BINS);
        let density = f64::from(weight) / (end - first) as f64;
        steps[first] += density;
        steps[end] -= density;
        total += f64::from(weight);
    })
    .await;
    let (scale, even) = if total > 0.0 { ((1.0 - EVEN_SHARE) / total, EVEN_SHARE) } else { (0.0, 1.0) };
    let (mut walls, mut density, mut passed) = (vec![low], 0.0, 0.0);
    for (bin, step) in steps[..BINS].iter().enumerate() {
        density += step;
        let share = (density.max(0.0) * scale + even / BINS as f64) * cells as f64;
        while walls.len() < cells && passed + share >= walls.len() as f64 {
            walls.push(low + (bin as f64 + (walls.len() as f64 - passed) / share) as f32 / per_metre);
        }
        passed += share;
    }
    walls.resize(cells + 1, high);
    walls
}
