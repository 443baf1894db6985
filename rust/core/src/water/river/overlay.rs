//! How a river is drawn where it overlaps others.
//!
//! Rivers are drawn in one order, the widest first. Each fades out only over those before it, so however they meet,
//! cross or fork, there is always an opaque one underneath.

use std::sync::Arc;

use glam::Vec3;

use super::River;
use super::join::MAX_STEP;
use super::mixing::MAX_WEDGE_STEP;
use crate::ramp::ramp;

/// The share of its own half width over which a river fades, from the edge of the one under it.
const FADE_SHARE: f32 = 0.6;

/// The rivers that are drawn before one, each with the place that its space starts at in that one's.
#[derive(Clone, Default)]
pub struct Underlay(Vec<(Arc<River>, Vec3)>);

/// One point of the upper river's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlay {
    /// Where it is drawn, which is never under the others.
    pub point: Vec3,
    /// From 0 to 1.
    pub opacity: f32,
    /// How many others lie under it.
    pub layers: u32,
}

impl PartialEq for Underlay {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
            && self.0.iter().zip(&other.0).all(|(a, b)| Arc::ptr_eq(&a.0, &b.0) && a.1.abs_diff_eq(b.1, 1e-3))
    }
}

impl Underlay {
    /// Those of the `earlier` ones that come near `river`.
    pub fn new(river: &River, earlier: impl Iterator<Item = (Arc<River>, Vec3)>) -> Self {
        let touches = |(other, origin): &(Arc<River>, Vec3)| {
            let is_near = |circle: &super::Circle| {
                other.is_near(Vec3::new(circle.center.x, 0.0, circle.center.y) - origin, circle.radius)
            };
            river.pieces.find(is_near).next().is_some()
        };
        Self(earlier.filter(touches).collect())
    }

    /// At `side`, from -1 to 1, of the upper `river`'s station `index`. Beyond its ends it shows only in the wedge
    /// that it leaves with a river which it meets end to end.
    pub fn overlay(&self, river: &River, index: usize, side: f32) -> Overlay {
        let (station, (first, last)) = (&river.stations[index], (river.surface.start, river.surface.end - 1));
        let point = station.bank(side);
        let past_end = (station.distance - river.stations[index.clamp(first, last)].distance).abs();
        let (mut overlay, mut is_joined) = (Overlay { point, opacity: 1.0, layers: 0 }, false);
        for (other, origin) in &self.0 {
            let Some(at) = other.around(point - origin, 0.0).locate(point - origin) else { continue };
            let rise = origin.y + at.level - point.y;
            let is_level = ramp(rise.abs(), MAX_WEDGE_STEP..MAX_STEP);
            if (at.is_within || at.is_past_end) && is_level > 0.0 {
                is_joined = true;
                overlay.layers += 1;
                overlay.point.y = overlay.point.y.max(point.y + rise * is_level * f32::from(at.is_within));
                overlay.opacity *= 1.0 - is_level * ramp(at.inset, 0.0..FADE_SHARE * station.half_width);
            }
        }
        if past_end > 0.0 && !(is_joined && past_end <= station.half_width) {
            overlay.opacity = 0.0;
        }
        overlay
    }
}
