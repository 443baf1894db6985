//! Samples rivers at a hull's hundred points for the price of nine.
//!
//! Over one hull, a river's level and current are nearly parabolas. So they are sampled on a 3 × 3 grid around it, and
//! interpolated. Where the surface bends sharply, as at a fall, every point must be sampled.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::mixing::{Held, Mixed, NearbyRiver, mix};
use crate::water::Query;
use crate::water::patch::Patch;

/// Fewer points are quicker to sample one by one.
const MIN_POINTS: usize = 12;
/// Metres by which the middle of three nodes may miss the line between the others. At a corner in the surface, the
/// parabola is then within 6 mm.
const MAX_BEND: f32 = 0.02;

pub(super) struct Fit {
    center: Vec2,
    /// Each takes an offset from the centre to -1 to 1 along a side.
    axes: [Vec2; 2],
    river: Option<usize>,
    /// In rows along the first side: the level, and the current, the rise speed and the share.
    levels: [Vec3; 3],
    flows: [[Vec4; 3]; 3],
}

impl Fit {
    /// `None` if it would not be close enough.
    pub fn new(rivers: &[NearbyRiver], query: &Query, flat_level: f32, held: &Held) -> Option<Self> {
        let Patch { center, axes, half_size, .. } =
            (query.offsets.len() >= MIN_POINTS).then(|| Patch::around(&query.extent))?;
        let nodes = [-1.0, 0.0, 1.0].map(|across| {
            [-1.0, 0.0, 1.0].map(|along| {
                let place = center + axes[0] * along * half_size.x + axes[1] * across * half_size.y;
                mix(rivers, place.extend(held.center.y).xzy(), flat_level, Some(held))
            })
        });
        let (river, levels) = (nodes[1][1].river, nodes.map(|row| Vec3::from(row.map(|node| node.level))));
        let bends_along = Vec3::from(levels.map(|row| row.x.midpoint(row.z) - row.y));
        let bend = (levels[0].midpoint(levels[2]) - levels[1]).abs().max(bends_along.abs()).max_element();
        let is_smooth = nodes.as_flattened().iter().all(|node| node.river.is_some() == river.is_some())
            && bend <= MAX_BEND;
        is_smooth.then(|| Self {
            center,
            axes: [axes[0] / half_size.x, axes[1] / half_size.y],
            river,
            levels,
            flows: nodes.map(|row| row.map(|node| node.current.extend(node.rise_speed).extend(node.share))),
        })
    }

    #[inline]
    pub fn at(&self, offset: Vec3) -> Mixed {
        // The weights of the nodes at -1, 0 and 1 in the parabola through them (Lagrange's basis).
        let weights = |axis: Vec2| {
            let x = (offset.xz() - self.center).dot(axis);
            Vec3::new(0.5 * x * (x - 1.0), 1.0 - x * x, 0.5 * x * (x + 1.0))
        };
        let (along, across) = (weights(self.axes[0]), weights(self.axes[1]));
        let sum = |[a, b, c]: &[Vec4; 3], weights: Vec3| a * weights.x + b * weights.y + c * weights.z;
        let [first, middle, last] = &self.flows;
        let flow = sum(&[sum(first, along), sum(middle, along), sum(last, along)], across);
        let level =
            (self.levels[0] * across.x + self.levels[1] * across.y + self.levels[2] * across.z).dot(along);
        Mixed { river: self.river, level, rise_speed: flow.z, share: flow.w, current: flow.xy() }
    }
}
