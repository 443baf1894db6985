//! Several waters that may touch or overlap, and bodies that straddle their bounds.

use std::cmp::Ordering;

use glam::{Vec2, Vec3};
use smallvec::SmallVec;

#[cfg(feature = "unstable")]
use super::Land;
use super::Water;
use crate::WaterSample;

/// What the bounds of a water mean for a body that straddles them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edge {
    /// A point outside every water is dry. Right for floaters, which are independent.
    Sharp,
    /// The waters that reach this point, relative to the origin, go on past their bounds. A hull
    /// needs that: with one end dry, the pressure on the other would fire it out of the water.
    Around(Vec3),
}

/// A [`Water`], and whatever has been added on top of it.
pub trait WaterLayers<'a>: Copy {
    /// The water itself.
    fn base(self) -> &'a Water;

    /// The land that shapes it.
    #[cfg(feature = "unstable")]
    fn land(self) -> &'a Land {
        &Land::None
    }

    /// The whole of a level water at `origin` plus each of `offsets`, whatever the bounds.
    fn sample_layers(self, origin: Vec3, offsets: &[Vec3], samples: &mut [WaterSample]) {
        self.base().sample(origin, offsets, samples);
    }

    /// Adds its wakes and ripples to samples of it.
    fn add_layers(self, _origin: Vec3, _offsets: &[Vec3], _samples: &mut [WaterSample]) {}

    /// Whether those may move the water within `radius` of `center`.
    fn has_layers_within(self, _center: Vec3, _radius: f32) -> bool {
        false
    }
}

impl<'a> WaterLayers<'a> for &'a Water {
    fn base(self) -> &'a Water {
        self
    }
}

/// Samples several waters at `origin` plus each of `offsets`. A point takes the one that it is
/// deepest in, and of two at one level the smaller. Returns the water that holds the deepest point, if any point is in or above one.
pub fn sample_waters<'a>(
    waters: impl Iterator<Item = &'a Water> + Clone,
    edge: Edge,
    origin: Vec3,
    offsets: &[Vec3],
    samples: &mut [WaterSample],
) -> Option<&'a Water> {
    sample_deepest(waters, edge, origin, offsets, samples, |_, _| {})
}

/// As [`sample_waters`]. `taken` hears the index of each point that a water takes from those before it.
pub(super) fn sample_deepest<'a>(
    layered: impl Iterator<Item = impl WaterLayers<'a>> + Clone,
    edge: Edge,
    origin: Vec3,
    offsets: &[Vec3],
    samples: &mut [WaterSample],
    mut taken: impl FnMut(usize, &Water),
) -> Option<&'a Water> {
    let waters = layered.clone().map(WaterLayers::base);
    let holds_body =
        |water: &Water| matches!(edge, Edge::Around(center) if water.reaches(origin + center, 0.0));
    samples.fill(WaterSample::DRY);
    if edge != Edge::Sharp && !waters.clone().any(holds_body) {
        return None;
    }
    let mut deepest: Option<(&Water, f32)> = None;
    let mut in_order: SmallVec<[_; 8]> = layered.collect();
    in_order.sort_unstable_by(|a, b| precedence(a.base(), b.base()));
    for layers in in_order {
        let water = layers.base();
        let holds_body = holds_body(water);
        let claims = |point: Vec3| {
            water.reaches(point, 0.0)
                || (holds_body && !waters.clone().any(|other| other.reaches(point, 0.0)))
        };
        const BATCH: usize = 32;
        let mut batch = [WaterSample::DRY; BATCH];
        for (chunk, (offsets, samples)) in offsets.chunks(BATCH).zip(samples.chunks_mut(BATCH)).enumerate() {
            if !offsets.iter().any(|&offset| claims(origin + offset)) {
                continue;
            }
            layers.sample_layers(origin, offsets, &mut batch[..offsets.len()]);
            for (index, ((best, sample), &offset)) in samples.iter_mut().zip(&batch).zip(offsets).enumerate()
            {
                if sample.depth > best.depth && claims(origin + offset) {
                    *best = *sample;
                    taken(chunk * BATCH + index, water);
                    if deepest.is_none_or(|(_, depth)| sample.depth > depth) {
                        deepest = Some((water, sample.depth));
                    }
                }
            }
        }
    }
    deepest.map(|(water, _)| water)
}

/// The first takes the points that are equally deep in both. That is the smaller, as for a stream through a lake, and
/// then the faster. The rest is only there to make their order in a list count for nothing.
pub(super) fn precedence(a: &Water, b: &Water) -> Ordering {
    let key = |water: &Water| {
        const ENDLESS: f32 = 1e9;
        let area =
            Vec2::select(water.size.cmpgt(Vec2::ZERO), water.size, Vec2::splat(ENDLESS)).element_product();
        [
            area,
            -water.current.length_squared(),
            water.current.x,
            water.current.z,
            water.current.y,
            water.density,
        ]
    };
    let pairs = key(a).into_iter().zip(key(b));
    pairs.map(|(a, b)| a.total_cmp(&b)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}
