//! The water at a body that is in or near rivers, which may meet one another, a lake or the sea.

use glam::{Vec3, Vec3Swizzles};
use smallvec::{SmallVec, smallvec};

use super::fit::Fit;
use super::mixing::{Held, MIXING_DEPTH, Mixed, NearbyRiver, mix};
use crate::water::overlap::WaterLayers;
use crate::water::{Edge, Land, Query, RiverFlow, Samples, Waters};

/// Metres along the current over which its acceleration is measured.
const PROBE_DISTANCE: f32 = 0.25;
/// m/s². A current that changes faster than this has an edge there, which no pressure would carry a body round.
const MAX_ACCELERATION: f32 = 5.0;

/// Samples a set of [`Waters`], where any of them is a river.
pub(in crate::water) fn sample_with_rivers<'a, L: WaterLayers<'a>>(
    waters: impl Iterator<Item = L>,
    query: &Query,
    samples: &mut Samples,
) {
    let Query { origin, offsets, extent, .. } = *query;
    let (mut flats, mut layers): (SmallVec<[L; 4]>, SmallVec<[L; 4]>) = Default::default();
    let mut rivers = SmallVec::<[NearbyRiver; 2]>::new();
    for water in waters {
        if let Land::River(river) = water.land() {
            rivers.push(NearbyRiver::new(river, water.base(), origin, extent.radius + PROBE_DISTANCE));
            layers.push(water);
        } else {
            flats.push(water);
        }
    }

    // A sea may lie far under a whole valley, and its waves are costly.
    if !flats.is_empty() && rivers.iter().any(|river| river.holds(center_of(query))) {
        let lowest = origin.y - extent.radius - MIXING_DEPTH;
        flats.retain(|flat| flat.land().highest_crest(flat.base()) >= lowest);
    }
    Waters(flats.iter().copied()).sample_level(query, samples);
    // Only floaters read these.
    if query.edge == Edge::Sharp {
        samples.currents.resize(offsets.len(), flats.first().map_or(Vec3::ZERO, |flat| flat.base().current));
    }
    let is_on_top = add_rivers(&rivers, query, samples);
    for (river, _) in layers.iter().zip(is_on_top).filter(|(_, is_on_top)| *is_on_top) {
        river.add_layers(origin, offsets, &mut samples.points);
    }
}

fn center_of(Query { edge, extent, .. }: &Query) -> Vec3 {
    match edge {
        Edge::Around(center) => *center,
        Edge::Sharp => extent.rotation * extent.low.midpoint(extent.high),
    }
}

/// From samples of the level waters to those of all. Returns, for each river, whether any point has its surface.
fn add_rivers(rivers: &[NearbyRiver], query: &Query, samples: &mut Samples) -> SmallVec<[bool; 4]> {
    let (offsets, center, mut is_on_top) = (query.offsets, center_of(query), smallvec![false; rivers.len()]);
    // The level waters count as being at the centre as they are at the point that is nearest to it.
    let gaps = offsets.iter().map(|offset| offset.distance_squared(center)).enumerate();
    let Some((nearest, _)) = gaps.reduce(|best, next| if next.1 < best.1 { next } else { best }) else {
        return is_on_top;
    };
    let (flat, flat_level) = (samples.points[nearest], samples.points[nearest].depth + offsets[nearest].y);
    let at_center = mix(rivers, center, flat_level, None);
    let held = match query.edge {
        Edge::Around(_) => match Held::new(center, &at_center, flat_level) {
            None => return is_on_top,
            held => held,
        },
        Edge::Sharp => None,
    };

    let fit = held.as_ref().and_then(|held| Fit::new(rivers, query, flat_level, held));
    for (index, (sample, &offset)) in samples.points.iter_mut().zip(offsets).enumerate() {
        let flat_level = sample.depth + offset.y;
        let mixed =
            fit.as_ref().map_or_else(|| mix(rivers, offset, flat_level, held.as_ref()), |fit| fit.at(offset));
        if let Some(river) = mixed.river_over(flat_level) {
            is_on_top[river] = true;
        }
        if let Some(current) = samples.currents.get_mut(index) {
            *current = mixed.with_current(current.xz()).extend(0.0).xzy();
        }
        *sample = mixed.over(*sample, offset.y);
    }
    if let Some(river) = at_center.river_over(flat_level) {
        samples.density = rivers[river].density();
    }

    // The change of the current along its own way, from just upstream to just downstream.
    let velocity = |mixed: &Mixed| mixed.with_current(flat.velocity.xz());
    let (direction, speed) = velocity(&at_center).normalize_and_length();
    samples.river = (at_center.share > 0.0).then(|| {
        let step = (direction * PROBE_DISTANCE).extend(0.0).xzy();
        let [behind, ahead] = [-step, step].map(|step| mix(rivers, center + step, flat_level, None));
        let has_both = behind.share > 0.0 && ahead.share > 0.0;
        let change = (velocity(&ahead) - velocity(&behind)) * f32::from(has_both);
        let acceleration = (change * speed / (2.0 * PROBE_DISTANCE)).clamp_length_max(MAX_ACCELERATION);
        RiverFlow { share: at_center.share, acceleration: acceleration.extend(0.0).xzy() }
    });
    is_on_top
}
