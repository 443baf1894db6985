//! The water at a body that is in or near rivers, which may meet one another, a lake or the sea.
//!
//! The surface is the highest one. The current is a mix of all that lie at about that level, so it has no jump at a
//! bank or an end, and does not depend on their order.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::{LocalRiver, RiverPoint};
use crate::WaterSample;
use crate::ramp::ramp;
use crate::water::overlap::WaterLayers;
use crate::water::{Edge, Land, Query, RiverFlow, Samples, Water, Waters};

/// Metres under the highest surface at which a water has no more say in the current.
const MIXING_DEPTH: f32 = 1.0;
/// The steepest that a surface rises from a hull's centre to its ends. A hull that has gone over a fall would
/// otherwise have its stern as deep as the fall is high.
const MAX_RISE: f32 = 1.0;
/// Metres along the current over which its acceleration is measured.
const PROBE_DISTANCE: f32 = 0.25;
/// m/s². A current that changes faster than this has an edge there, which no pressure would carry a body round.
const MAX_ACCELERATION: f32 = 5.0;

/// One river around the body.
struct Nearby<'a> {
    local: LocalRiver<'a>,
    /// The body's origin, in the river's space.
    origin: Vec3,
    water: &'a Water,
}

/// The water at one point.
struct Mixed {
    sample: WaterSample,
    /// The index of the river whose surface that is.
    river: Option<usize>,
    /// The rivers' share in the velocity, and their part of it.
    share: f32,
    current: Vec2,
}

/// Samples a set of [`Waters`], where any of them is a river.
pub(in crate::water) fn sample_with_rivers<'a, L: WaterLayers<'a>>(
    waters: impl Iterator<Item = L>,
    query: &Query,
    samples: &mut Samples,
) {
    let Query { origin, offsets, extent, edge } = *query;
    let (mut flats, mut layers, mut rivers) =
        (SmallVec::<[L; 4]>::new(), SmallVec::<[L; 4]>::new(), SmallVec::<[_; 2]>::new());
    for water in waters {
        if let Land::River(river) = water.land() {
            let origin = origin - water.base().center;
            rivers.push(Nearby {
                local: river.around(origin, extent.radius + PROBE_DISTANCE),
                origin,
                water: water.base(),
            });
            layers.push(water);
        } else {
            flats.push(water);
        }
    }
    let center = match edge {
        Edge::Around(center) => center,
        Edge::Sharp => extent.rotation * extent.low.midpoint(extent.high),
    };

    // A sea may lie far under a whole valley, and its waves are costly.
    if rivers.iter().any(|river| river.at(center).is_some_and(|at| at.is_within)) {
        let lowest = origin.y - extent.radius - MIXING_DEPTH;
        flats.retain(|flat| flat.land().highest_crest(flat.base()) >= lowest);
    }
    Waters(flats.iter().copied()).sample_level(query, samples);

    // The other waters count as being at the centre as they are at the point that is nearest to it.
    let gap = |index: &usize| offsets[*index].distance_squared(center);
    let Some(nearest) = (0..offsets.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))) else { return };
    let flat_at_center = WaterSample {
        depth: samples.points[nearest].depth + offsets[nearest].y - center.y,
        ..samples.points[nearest]
    };
    let at_center = mix(&rivers, center, flat_at_center, None);
    let held = match edge {
        Edge::Around(_) if at_center.sample.depth <= 0.5 * WaterSample::DRY.depth => return,
        Edge::Around(_) => Some(Held { center, mixed: &at_center }),
        Edge::Sharp => None,
    };

    let flat_current = flats.first().map_or(Vec3::ZERO, |flat| flat.base().current);
    samples.currents.resize(offsets.len(), flat_current);
    let mut is_on_top: SmallVec<[bool; 4]> = smallvec::smallvec![false; rivers.len()];
    for ((sample, current), &offset) in samples.points.iter_mut().zip(&mut samples.currents).zip(offsets) {
        let mixed = mix(&rivers, offset, *sample, held.as_ref());
        (*sample, *current) =
            (mixed.sample, *current * (1.0 - mixed.share) + mixed.current.extend(0.0).xzy());
        mixed.river.into_iter().for_each(|index| is_on_top[index] = true);
    }
    for (river, _) in layers.iter().zip(is_on_top).filter(|(_, is_on_top)| *is_on_top) {
        river.add_layers(origin, offsets, &mut samples.points);
    }
    if let Some(index) = at_center.river {
        samples.density = rivers[index].water.density;
    }

    // The change of the current along its own way, from just upstream to just downstream.
    let (direction, speed) = at_center.sample.velocity.xz().normalize_and_length();
    let step = (direction * PROBE_DISTANCE).extend(0.0).xzy();
    let [behind, ahead] = [-step, step].map(|step| mix(&rivers, center + step, flat_at_center, None));
    let has_both = behind.share > 0.0 && ahead.share > 0.0 && speed > 0.0;
    let change =
        if has_both { (ahead.sample.velocity - behind.sample.velocity).with_y(0.0) } else { Vec3::ZERO };
    let acceleration = (change * speed / (2.0 * PROBE_DISTANCE)).clamp_length_max(MAX_ACCELERATION);
    samples.river = (at_center.share > 0.0).then_some(RiverFlow { share: at_center.share, acceleration });
}

/// A hull, which is in whatever water its centre is in, even where it reaches past the bounds. See [`Edge::Around`].
struct Held<'a> {
    center: Vec3,
    mixed: &'a Mixed,
}

impl Nearby<'_> {
    /// With its level as a height above the body's origin.
    fn at(&self, offset: Vec3) -> Option<RiverPoint> {
        self.local.locate(self.origin + offset).map(|at| RiverPoint { level: at.level - self.origin.y, ..at })
    }
}

/// The water at `offset` from the body's origin, where the other waters are as in `flat`.
fn mix(rivers: &[Nearby], offset: Vec3, flat: WaterSample, held: Option<&Held>) -> Mixed {
    let flat_level = flat.depth + offset.y;
    let highest = held.map_or(f32::INFINITY, |Held { center, mixed }| {
        center.y + mixed.sample.depth + MAX_RISE * center.xz().distance(offset.xz())
    });
    let (mut found, mut top, mut level) = (SmallVec::<[RiverPoint; 2]>::new(), None, flat_level);
    for (index, river) in rivers.iter().enumerate() {
        let holder = held.filter(|held| held.mixed.river == Some(index));
        let Some(mut at) = river.at(offset).or_else(|| river.at(holder?.center)) else { continue };
        // Past the banks its current gives way to another water's, if there is one.
        if holder.is_some() && at.level > flat_level + MIXING_DEPTH {
            at.strength = 1.0;
        }
        at.level = at.level.min(highest);
        if (at.is_within || holder.is_some()) && at.level >= level {
            (top, level) = (Some((index, at.velocity.y + river.water.current.y)), at.level);
        }
        found.push(at);
    }
    if level <= 0.5 * WaterSample::DRY.depth {
        return Mixed { sample: WaterSample::DRY, river: None, share: 0.0, current: Vec2::ZERO };
    }

    let presence = |other_level: f32| ramp((level - other_level).abs(), MIXING_DEPTH..0.0);
    let (mut sum, mut weights, mut untouched) = (Vec2::ZERO, 0.0, 1.0);
    for at in found {
        let strength = at.strength * presence(at.level);
        let weight = at.weight * strength * strength;
        (sum, weights, untouched) =
            (sum + at.velocity.xz() * weight, weights + weight, untouched * (1.0 - strength));
    }
    let of_rivers = 1.0 - untouched;
    let share = of_rivers / (of_rivers + untouched * presence(flat_level)).max(f32::MIN_POSITIVE);
    let current = sum / weights.max(f32::MIN_POSITIVE) * share;
    let (surface, rise_speed) = top.map_or((flat, flat.velocity.y), |(_, rise_speed)| {
        (WaterSample::still(level - offset.y), rise_speed)
    });
    let velocity = (current + flat.velocity.xz() * (1.0 - share)).extend(rise_speed).xzy();
    Mixed { sample: WaterSample { velocity, ..surface }, river: top.map(|(index, _)| index), share, current }
}
