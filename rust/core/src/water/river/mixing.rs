//! The water at one point where rivers and level waters overlap.
//!
//! The surface is the highest one. The current is a mix of all that lie at about that level, so it has no jump at a
//! bank or an end, and does not depend on their order.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::{LocalRiver, River, RiverPoint};
use crate::WaterSample;
use crate::ramp::ramp;
use crate::water::Water;

/// Metres under the highest surface at which a water has no more say in the current.
pub(super) const MIXING_DEPTH: f32 = 1.0;
/// The steepest that a surface rises from a hull's centre to its ends. A hull that has gone over a fall would
/// otherwise have its stern as deep as the fall is high.
const MAX_RISE: f32 = 1.0;
/// Metres by which the ends of two rivers may differ in level, and still meet.
pub(super) const MAX_WEDGE_STEP: f32 = 0.3;
/// A level under this is that of [`WaterSample::DRY`].
const NO_LEVEL: f32 = 0.5 * WaterSample::DRY.depth;

/// One river around a body. Its offsets and levels are from that body's origin.
pub(super) struct NearbyRiver<'a> {
    local: LocalRiver<'a>,
    /// The body's origin, in the river's space.
    origin: Vec3,
    water: &'a Water,
}

/// What the rivers give at one point.
#[derive(Clone, Copy, Default)]
pub(super) struct Mixed {
    /// The index of the highest that has a surface there, that surface's level, and the m/s at which it rises.
    pub river: Option<usize>,
    pub level: f32,
    pub rise_speed: f32,
    /// Their share in the current, and their part of it.
    pub share: f32,
    pub current: Vec2,
}

/// A hull, which is in whatever water its centre is in, even where it reaches past the bounds. See
/// [`crate::water::Edge::Around`].
pub(super) struct Held {
    pub center: Vec3,
    /// The surface there, and the river that it belongs to.
    level: f32,
    river: Option<usize>,
}

impl<'a> NearbyRiver<'a> {
    /// For points within `radius` of the world's `origin`.
    pub fn new(river: &'a River, water: &'a Water, origin: Vec3, radius: f32) -> Self {
        Self { local: river.around(origin - water.center, radius), origin: origin - water.center, water }
    }

    pub fn holds(&self, offset: Vec3) -> bool {
        self.at(offset).is_some_and(|at| at.is_within)
    }

    pub fn density(&self) -> f32 {
        self.water.density
    }

    fn at(&self, offset: Vec3) -> Option<RiverPoint> {
        self.local.locate(self.origin + offset).map(|at| RiverPoint { level: at.level - self.origin.y, ..at })
    }
}

impl Held {
    /// `None` if there is no water at its `center`.
    pub fn new(center: Vec3, mixed: &Mixed, flat_level: f32) -> Option<Self> {
        let river = mixed.river_over(flat_level);
        let level = if river.is_some() { mixed.level } else { flat_level };
        (level > NO_LEVEL).then_some(Self { center, level, river })
    }
}

impl Mixed {
    /// The river whose surface is on top, where the level waters have theirs at `flat_level`.
    #[inline]
    pub fn river_over(&self, flat_level: f32) -> Option<usize> {
        self.river.filter(|_| self.level >= flat_level)
    }

    /// The whole current, where that of the level waters is `flat`.
    #[inline]
    pub fn with_current(&self, flat: Vec2) -> Vec2 {
        self.current + flat * (1.0 - self.share)
    }

    /// The water at a point of that `height`, where the level waters are as in `flat`.
    #[inline]
    pub fn over(&self, flat: WaterSample, height: f32) -> WaterSample {
        let (surface, rise_speed) = match self.river_over(flat.depth + height) {
            Some(_) => (WaterSample::still(self.level - height), self.rise_speed),
            None => (flat, flat.velocity.y),
        };
        WaterSample { velocity: self.with_current(flat.velocity.xz()).extend(rise_speed).xzy(), ..surface }
    }
}

/// At `offset` from the body's origin, where the level waters have their surface at `flat_level`.
pub(super) fn mix(rivers: &[NearbyRiver], offset: Vec3, flat_level: f32, held: Option<&Held>) -> Mixed {
    let ceiling =
        held.map_or(f32::INFINITY, |held| held.level + MAX_RISE * held.center.xz().distance(offset.xz()));
    let mut found = SmallVec::<[(usize, RiverPoint); 2]>::new();
    for (index, river) in rivers.iter().enumerate() {
        let holder = held.filter(|held| held.river == Some(index));
        let Some(mut at) = river.at(offset).or_else(|| river.at(holder?.center)) else { continue };
        // Past the banks its current gives way to another water's, if there is one.
        if holder.is_some() && at.level > flat_level + MIXING_DEPTH {
            at.strength = 1.0;
        }
        at.level = at.level.min(ceiling);
        found.push((index, RiverPoint { is_within: at.is_within || holder.is_some(), ..at }));
    }
    // Two rivers that meet end to end at an angle leave a wedge between them, which is water too.
    let is_in_wedge = |index: usize, at: &RiverPoint| {
        let meets = |other: &RiverPoint| other.is_past_end && (other.level - at.level).abs() < MAX_WEDGE_STEP;
        at.is_past_end && found.iter().any(|(other, end)| *other != index && meets(end))
    };
    let surfaces = found.iter().filter(|(index, at)| at.is_within || is_in_wedge(*index, at));
    let highest =
        surfaces.max_by(|a, b| a.1.level.total_cmp(&b.1.level).then(a.1.weight.total_cmp(&b.1.weight)));
    let mixed = highest.map_or_else(Mixed::default, |&(index, at)| Mixed {
        river: Some(index),
        level: at.level,
        rise_speed: at.velocity.y + rivers[index].water.current.y,
        ..Mixed::default()
    });
    let top = if mixed.river.is_some() { mixed.level.max(flat_level) } else { flat_level };
    if top <= NO_LEVEL {
        return mixed;
    }

    let presence = |level: f32| ramp((top - level).abs(), MIXING_DEPTH..0.0);
    let (mut sum, mut weights, mut untouched) = (Vec2::ZERO, 0.0, 1.0);
    for (_, at) in &found {
        let strength = at.strength * presence(at.level);
        let weight = at.weight * strength * strength;
        (sum, weights, untouched) =
            (sum + at.velocity.xz() * weight, weights + weight, untouched * (1.0 - strength));
    }
    let of_rivers = 1.0 - untouched;
    let share = of_rivers / (of_rivers + untouched * presence(flat_level)).max(f32::MIN_POSITIVE);
    Mixed { share, current: sum / weights.max(f32::MIN_POSITIVE) * share, ..mixed }
}
