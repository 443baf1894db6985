//! The water near the land, around one body or one point.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::seabed::MAX_TRAVEL_TIME;
use super::shoaling::{BREAKING_HEIGHT, share_within, shoal};
use super::swell::{SURF_WAVES, Surf, SurfWave};
use super::{Coast, PlacedSeabed, Shelter, Swell, shelter};
use crate::WaterSample;
use crate::calibration::SURF_ONSET;
use crate::ramp::ramp;
use crate::water::Water;
use crate::water::circle_tree::Circle;

/// Metres. Less counts as dry land.
const MIN_DEPTH: f32 = 1e-3;

/// The part of a [`Coast`] that bears on the points around one origin.
pub(in crate::water) struct LocalCoast<'a> {
    water: &'a Water,
    origin: Vec3,
    shelters: SmallVec<[&'a Shelter; 8]>,
    /// `None` in deep water.
    seabed: Option<&'a PlacedSeabed>,
    surf: Option<(&'a Swell, [SurfWave; SURF_WAVES])>,
}

/// What the land does at one place.
#[derive(Clone, Copy, Default)]
struct Effect {
    /// What the open sea's waves are multiplied by.
    gain: f32,
    /// Metres by which the surf raises the surface.
    surf: f32,
    /// The surf's velocity, and the drift towards the shore.
    flow: Vec3,
    /// Metres that the surface may be above or below its mean.
    limit: f32,
}

impl<'a> LocalCoast<'a> {
    /// `None` if the water within `radius` of `origin` is as it would be with no land.
    pub fn new(coast: &'a Coast, water: &'a Water, origin: Vec3, radius: f32) -> Option<Self> {
        let shelters: SmallVec<_> = coast.shelters.over(Circle { center: origin.xz(), radius }).collect();
        let seabed =
            coast.seabed().filter(|_| coast.least_depth(water.center.y, origin, radius) < coast.deep_water());
        let surf = seabed
            .and(coast.swell())
            .map(|swell| (swell, swell.surf_waves(water.on_sea(origin), water.time)));
        (seabed.is_some() || !shelters.is_empty()).then_some(Self { water, origin, shelters, seabed, surf })
    }

    /// Metres above the mean level at the origin, in full precision. `wakes` is what those add there.
    pub fn rise(&self, wakes: f32) -> f32 {
        let Effect { gain, surf, limit, .. } = self.effect_at(Vec2::ZERO);
        let open = self.water.height(self.origin) - f64::from(self.water.center.y);
        let rise = gain * open as f32 + surf;
        (rise * share_within(rise, limit) + wakes).clamp(-limit, limit)
    }

    /// As [`Water::sample`]. `add_wakes` adds those to samples at some of the offsets.
    pub fn sample(
        &self,
        offsets: &[Vec3],
        samples: &mut [WaterSample],
        add_wakes: impl Fn(&[Vec3], &mut [WaterSample]),
    ) {
        const BATCH: usize = 128;
        let (level, current) = (self.water.center.y - self.origin.y, self.water.current);
        for (offsets, samples) in offsets.chunks(BATCH).zip(samples.chunks_mut(BATCH)) {
            let effects: SmallVec<[Effect; BATCH]> =
                offsets.iter().map(|at| self.effect_at(at.xz())).collect();
            let gains: SmallVec<[f32; BATCH]> = effects.iter().map(|effect| effect.gain).collect();
            // Surf is a shallow-water wave: its pressure does not fade with depth, just as if the point lay deeper.
            let lowered: SmallVec<[Vec3; BATCH]> =
                offsets.iter().zip(&effects).map(|(offset, effect)| offset - Vec3::Y * effect.surf).collect();
            match self.water.sea.as_ref().filter(|_| gains.iter().any(|&gain| gain > 0.0)) {
                Some(sea) => self.water.local_sea(sea, self.origin).sample_scaled(&lowered, &gains, samples),
                None => samples
                    .iter_mut()
                    .zip(&lowered)
                    .for_each(|(sample, at)| *sample = WaterSample::still(level - at.y)),
            }

            let rise_of = |sample: &WaterSample, offset: &Vec3| sample.depth - (level - offset.y);
            for ((sample, offset), effect) in samples.iter_mut().zip(offsets).zip(&effects) {
                let rise = rise_of(sample, offset);
                let kept = share_within(rise, effect.limit);
                lower(sample, rise * (1.0 - kept));
                // The slope of rise × kept is kept⁹.
                sample.velocity =
                    current + (sample.velocity + effect.flow) * Vec3::new(kept, kept.powi(9), kept);
            }
            add_wakes(offsets, samples);
            for ((sample, offset), effect) in samples.iter_mut().zip(offsets).zip(&effects) {
                let rise = rise_of(sample, offset);
                if rise.abs() > effect.limit {
                    lower(sample, rise - effect.limit.copysign(rise));
                    sample.velocity.y = current.y;
                }
            }
        }
    }

    fn effect_at(&self, offset: Vec2) -> Effect {
        let scale = shelter::scale_at(&self.shelters, self.origin.xz() + offset);
        let Some((seabed, origin)) = self.seabed else {
            return Effect { gain: scale, limit: f32::INFINITY, ..Effect::default() };
        };
        let bottom = seabed.at((self.origin - origin).xz() + offset);
        let depth = (self.water.center.y - origin.y - bottom.height).max(0.0);
        let limit = 0.5 * BREAKING_HEIGHT * depth;
        let Some((swell, waves)) = self.surf.as_ref().filter(|_| depth > MIN_DEPTH) else {
            return Effect { limit, ..Effect::default() };
        };

        // The waves grow, and as they break they hand their energy over to the surf. Far from any shore, as on a reef,
        // they keep their own way.
        let shoaled = shoal(swell.wavenumber * depth);
        let grown = scale * shoaled.growth;
        let near_shore = ramp(bottom.travel_time, MAX_TRAVEL_TIME..0.5 * MAX_TRAVEL_TIME);
        let broken = near_shore * ramp(grown * swell.high_waves / depth, SURF_ONSET);
        let typical_gain = grown * share_within(grown * swell.amplitude, limit);

        // Water in a wave does not quite come back to where it was. That is Stokes' drift, and at the surface it is
        // a² ω k (1 + tanh² kh) / (2 tanh² kh). Waves that feel the bottom have turned to the shore, so it goes that way.
        let (frequency, slowing) = ((swell.gravity * swell.wavenumber).sqrt(), shoaled.slowing);
        let drift = (typical_gain * swell.amplitude).powi(2)
            * frequency
            * swell.wavenumber
            * (1.0 + slowing * slowing)
            / (2.0 * slowing.powi(3));
        let mut shoreward = drift * shoaled.shallowness * near_shore;

        let (mut rise, mut rise_speed) = (0.0, 0.0);
        if broken > 0.0 {
            let surf = Surf::at(waves, offset, bottom.travel_time);
            let gain = broken * (2.0 - broken) * grown * share_within(grown * surf.envelope, limit);
            (rise, rise_speed) = (gain * surf.rise, gain * surf.rise_speed);
            // In a shallow-water wave, all the water moves at its height times √(g / depth).
            shoreward += rise * (swell.gravity / depth).sqrt();
        }
        let flow = (bottom.to_shore * shoreward).extend(rise_speed).xzy();
        Effect { gain: (1.0 - broken * broken) * typical_gain, surf: rise, flow, limit }
    }
}

/// Lowers the surface over a sample.
fn lower(sample: &mut WaterSample, metres: f32) {
    // The waves' pressure fades with the depth under the surface, which is now less.
    let depth = sample.depth - metres;
    let share = if sample.depth > 0.0 { (depth / sample.depth).clamp(0.0, 1.0) } else { 1.0 };
    (sample.depth, sample.head) = (depth, depth + (sample.head - sample.depth) * share);
}
