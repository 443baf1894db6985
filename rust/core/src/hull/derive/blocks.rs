//! A few blocks that float as a model of any number of parts does.
//!
//! Floating depends only on how much volume lies at each height, and on how that is spread. So the model
//! is cut into level layers, and seen from above into 4 × 4 patches. Each patch becomes a stack of
//! blocks. In every layer, the blocks have the model's volume, its centre, and its second moments, on
//! which the resistance to tipping depends.

use std::ops::Range;

use glam::{DVec2, Vec2, Vec3};

use super::grid::PER_STEP;
use super::rods::{BINS, Profile, Rod, Rods};
use crate::hull::Solid;
use crate::slices;

/// How often the patches are halved, across and along by turns.
const HALVINGS: usize = 4;
const MAX_LAYERS: usize = 8;
/// A layer is split while the volume below some height in it is off by more than this share.
const TOLERANCE: f64 = 0.008;
/// That share is taken of at least this share of the whole volume, or layers would crowd at the keel.
const MIN_JUDGED_SHARE: f64 = 0.08;
/// The most that blocks are moved apart, as a factor.
const MAX_SPREADING: f64 = 2.0;

/// The sums over a volume of 1, of the place seen from above, of its square, and of the height.
#[derive(Clone, Copy, Default)]
struct Moments {
    volume: f64,
    place: DVec2,
    square: DVec2,
    height: f64,
}

impl Moments {
    /// Adds the part of `rod` that lies within `heights`.
    fn add(&mut self, rod: &Rod, heights: &Range<f32>) {
        let (bottom, top) = (rod.bottom.max(heights.start), rod.top.min(heights.end));
        let (volume, place) = (f64::from(rod.area * (top - bottom).max(0.0)), rod.place.as_dvec2());
        self.volume += volume;
        self.place += place * volume;
        // Its own width counts too, or a single rod would have none.
        self.square += (place * place + f64::from(rod.area) / 12.0) * volume;
        self.height += f64::from(bottom.midpoint(top)) * volume;
    }

    fn center(&self) -> DVec2 {
        self.place / self.volume
    }

    fn variance(&self) -> DVec2 {
        (self.square / self.volume - self.center() * self.center()).max(DVec2::splat(1e-20))
    }
}

/// One patch in one layer.
struct Block {
    volume: f64,
    center: DVec2,
    /// Its x and z halfway up.
    size: DVec2,
    /// From -1 to 1: by what share its cross-section is larger at the top, and smaller at the bottom.
    flare: f64,
}

/// `rods` must have a volume.
pub(super) async fn floating_like(rods: &Rods) -> Solid {
    let layers = layers(&rods.profile().await).await;
    let patch_of = patches(&rods.list).await;
    let mut blocks = Vec::new();
    for heights in &layers {
        let mut patches = [Moments::default(); 1 << HALVINGS];
        let rods = rods.list.iter().zip(&patch_of);
        slices::for_each(rods, PER_STEP, |(rod, &patch)| patches[patch].add(rod, heights)).await;
        blocks.push(blocks_of_layer(&patches, heights));
    }
    let mut solid = Solid::default();
    for patch in 0..1 << HALVINGS {
        let stack: Vec<_> = blocks.iter().map(|layer| layer[patch].as_ref()).zip(&layers).collect();
        for joined in stack.split(|(block, _)| block.is_none()) {
            let ends = joined.iter().flat_map(|(block, heights)| block.map(|block| block.ends(heights)));
            add_tube(&mut solid, &ends.flatten().collect::<Vec<_>>());
        }
    }
    solid
}

/// The patch that each rod is in.
async fn patches(rods: &[Rod]) -> Vec<usize> {
    let mut patch_of = slices::filled(0, rods.len()).await;
    for halving in 0..HALVINGS {
        let (axis, mut patches) = (halving % 2, [Moments::default(); 1 << HALVINGS]);
        let all = f32::NEG_INFINITY..f32::INFINITY;
        slices::for_each(rods.iter().zip(&patch_of), PER_STEP, |(rod, &patch)| patches[patch].add(rod, &all))
            .await;
        let middles = patches.map(|patch| patch.center()[axis] as f32);
        slices::for_each(rods.iter().zip(&mut patch_of), 4 * PER_STEP, |(rod, patch)| {
            *patch = 2 * *patch + usize::from(rod.place[axis] > middles[*patch])
        })
        .await;
    }
    patch_of
}

/// The heights of layers in each of which the cross-section changes at nearly a steady rate.
async fn layers(profile: &Profile) -> Vec<Range<f32>> {
    let sums = RunningSums::of(&profile.volumes);
    let mut cuts = vec![0, BINS];
    while cuts.len() <= MAX_LAYERS {
        let misses = cuts.windows(2).map(|ends| sums.miss(ends[0]..ends[1])).enumerate();
        let Some((layer, _)) =
            misses.filter(|(_, miss)| *miss > TOLERANCE).max_by(|a, b| a.1.total_cmp(&b.1))
        else {
            break;
        };
        let (from, to) = (cuts[layer], cuts[layer + 1]);
        let fits = (from + 1..to).map(|cut| (cut, sums.fit(from..cut) + sums.fit(cut..to)));
        let Some((cut, _)) = fits.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        cuts.insert(layer + 1, cut);
        slices::pause().await;
    }
    let height = |bin: usize| profile.bottom + profile.thickness * bin as f32;
    cuts.windows(2).map(|ends| height(ends[0])..height(ends[1])).collect()
}

/// For each boundary between bins, the sums below it of the volume and of the volume times the height.
/// Heights are in bins.
struct RunningSums(Vec<DVec2>);

impl RunningSums {
    fn of(volumes: &[f64]) -> Self {
        let mut sums = vec![DVec2::ZERO];
        for (bin, volume) in volumes.iter().enumerate() {
            sums.push(sums[bin] + DVec2::new(1.0, bin as f64 + 0.5) * volume);
        }
        Self(sums)
    }

    /// The mean cross-section of those bins, and the flare that gives them their centre's height.
    fn section(&self, bins: &Range<usize>) -> (f64, f64) {
        let (sum, count) = (self.0[bins.end] - self.0[bins.start], bins.len() as f64);
        (sum.x / count, flare((sum.y / sum.x.max(f64::MIN_POSITIVE) - bins.start as f64) / count))
    }

    /// The greater it is, the less squared error one block leaves in the cross-section of those bins.
    fn fit(&self, bins: Range<usize>) -> f64 {
        let (mean, flare) = self.section(&bins);
        bins.len() as f64 * mean * mean * (1.0 + flare * flare / 3.0)
    }

    /// The greatest share by which one block would miss the volume below a height within those bins.
    fn miss(&self, bins: Range<usize>) -> f64 {
        let ((mean, flare), count) = (self.section(&bins), bins.len() as f64);
        let miss = |bin: usize| {
            let up = (bin - bins.start) as f64 / count;
            let below = self.0[bins.start].x + mean * count * up * (1.0 + flare * (up - 1.0));
            (below - self.0[bin].x).abs() / self.0[bin].x.max(MIN_JUDGED_SHARE * self.0[BINS].x)
        };
        bins.clone().map(miss).fold(0.0, f64::max)
    }
}

/// The flare of a block whose centre lies at that share of its height. A wedge's is at 2/3.
fn flare(center: f64) -> f64 {
    (6.0 * (center - 0.5)).clamp(-1.0, 1.0)
}

fn blocks_of_layer(patches: &[Moments], heights: &Range<f32>) -> Vec<Option<Block>> {
    let (bottom, thickness) = (f64::from(heights.start), f64::from(heights.end - heights.start));
    let volume: f64 = patches.iter().map(|patch| patch.volume).sum();
    let block = |patch: &Moments| {
        let spread = patch.variance().map(f64::sqrt);
        (patch.volume > 1e-4 * volume).then(|| Block {
            volume: patch.volume,
            center: patch.center(),
            size: spread * (patch.volume / thickness / spread.element_product()).sqrt(),
            flare: flare((patch.height / patch.volume - bottom) / thickness),
        })
    };
    let mut blocks: Vec<_> = patches.iter().map(block).collect();

    // A block packs its patch's parts together. Moving the blocks apart makes up for that.
    let (place, square) = (patches.iter().map(|patch| patch.place), patches.iter().map(|patch| patch.square));
    let layer = Moments { volume, place: place.sum(), square: square.sum(), height: 0.0 };
    let mean = |of: &dyn Fn(&Block) -> DVec2| {
        blocks.iter().flatten().map(|block| of(block) * of(block) * block.volume).sum::<DVec2>() / volume
    };
    let (between, within) = (mean(&|block| block.center - layer.center()), mean(&|block| block.size) / 12.0);
    let spreading = ((layer.variance() - within).max(DVec2::ZERO) / between.max(DVec2::splat(1e-20)))
        .map(f64::sqrt)
        .min(DVec2::splat(MAX_SPREADING));
    for block in blocks.iter_mut().flatten() {
        block.center = layer.center() + (block.center - layer.center()) * spreading;
    }
    blocks
}

impl Block {
    /// The corners of its bottom and of its top, anticlockwise seen from above. Only its narrower side
    /// flares, so that its cross-section changes at a steady rate.
    fn ends(&self, heights: &Range<f32>) -> [[Vec3; 4]; 2] {
        [(heights.start, -self.flare), (heights.end, self.flare)].map(|(y, flare)| {
            let mut half = 0.5 * self.size;
            half[self.size.min_position()] *= 1.0 + flare;
            [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|signs| {
                let Vec2 { x, y: z } = (self.center + half * DVec2::from(signs)).as_vec2();
                Vec3::new(x, y, z)
            })
        })
    }
}

/// Adds the closed surface through `rings`, which run from the bottom up.
fn add_tube(solid: &mut Solid, rings: &[[Vec3; 4]]) {
    let Some(last) = (rings.len() as u32).checked_sub(1) else { return };
    let first = solid.vertices.len() as u32;
    solid.vertices.extend(rings.as_flattened());
    let at = |ring: u32, corner: u32| first + 4 * ring + corner % 4;
    for corner in [1, 2] {
        solid.triangles.push([at(0, 0), at(0, corner + 1), at(0, corner)]);
        solid.triangles.push([at(last, 0), at(last, corner), at(last, corner + 1)]);
    }
    for (ring, side) in (0..last).flat_map(|ring| (0..4).map(move |side| (ring, side))) {
        let [a, b, c, d] = [at(ring, side), at(ring, side + 1), at(ring + 1, side + 1), at(ring + 1, side)];
        // Diagonals alternate, or drag would screw it along.
        solid.triangles.extend(if side % 2 == 0 { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] });
    }
}
