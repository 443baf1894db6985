//! [`Sea::sample`] for many points at once, with the vector instructions that this processor has.
//!
//! A vector holds 16 points and one wave. A few floaters would leave most of that empty, so for
//! them it holds 4 points and 4 waves. `WAVES` is the 1 or the 4.
//!
//! Angles are in turns here, so that reducing one is a single rounding.

use std::f32::consts::TAU;

use fearless_simd::{Level, dispatch, f32x4, f32x16, prelude::*};
use glam::{DVec2, Vec3};

use super::sea::{Component, MAX_SEA_WAVES, MAX_STEPS, MIN_DETERMINANT, NEWTON_STEPS, Sea};
use crate::WaterSample;

pub(super) const LANES: usize = 16;
/// Up to this many points, it is quicker to take them four at a time.
const FEW_POINTS: usize = 8;
/// Metres of error in the rest position at which the search ends.
const TOLERANCE: f32 = 1e-4;

/// The sea around one body.
pub(super) struct LocalSea<'a> {
    pub sea: &'a Sea,
    /// The body's origin on the sea.
    pub origin: DVec2,
    pub time: f64,
    /// Of the body's origin below the mean level.
    pub depth: f32,
}

/// Each wave's angle at a body's origin, in groups of four.
pub(super) type Phases = [[f32; 4]; MAX_SEA_WAVES.div_ceil(4)];

/// Several [`Component`]s in single precision.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Waves<T> {
    /// Turns per metre along x and z.
    pub turns: [T; 2],
    /// direction · sway.
    sway: [T; 2],
    /// The xx, xz and zz terms of the squeeze at a crest.
    pub squeeze: [T; 3],
    /// The greatest speed of the water along each axis.
    pub orbit: [T; 3],
    pub amplitude: T,
    pub wavenumber: T,
}

/// Four waves. Those that only fill it up have no height.
pub(super) type WaveGroup = Waves<[f32; 4]>;

impl WaveGroup {
    pub fn of(components: &[Component]) -> Self {
        let row = |read: &dyn Fn(&Component) -> f64| {
            std::array::from_fn(|i| components.get(i).map_or(0.0, read) as f32)
        };
        let squeeze = |a: usize, b: usize| row(&|c| c.direction[a] * c.direction[b] * c.sway * c.wavenumber);
        let sideways = |axis: usize| row(&|c| c.direction[axis] * c.sway * c.frequency);
        Self {
            turns: [0, 1].map(|axis| row(&|c| c.direction[axis] * c.wavenumber / std::f64::consts::TAU)),
            sway: [0, 1].map(|axis| row(&|c| c.direction[axis] * c.sway)),
            squeeze: [squeeze(0, 0), squeeze(0, 1), squeeze(1, 1)],
            orbit: [sideways(0), row(&|c| c.amplitude * c.frequency), sideways(1)],
            amplitude: row(&|c| c.amplitude),
            wavenumber: row(&|c| c.wavenumber),
        }
    }

    /// The wave at `index`, or all four, for every point.
    #[inline(always)]
    pub fn spread<S: Simd, const WAVES: usize>(&self, simd: S, index: usize) -> Waves<f32x16<S>> {
        let Self { turns, sway, squeeze, orbit, amplitude, wavenumber } = self;
        let row = spread::<S, WAVES>;
        Waves {
            turns: [row(simd, &turns[0], index), row(simd, &turns[1], index)],
            sway: [row(simd, &sway[0], index), row(simd, &sway[1], index)],
            squeeze: [
                row(simd, &squeeze[0], index),
                row(simd, &squeeze[1], index),
                row(simd, &squeeze[2], index),
            ],
            orbit: [row(simd, &orbit[0], index), row(simd, &orbit[1], index), row(simd, &orbit[2], index)],
            amplitude: row(simd, amplitude, index),
            wavenumber: row(simd, wavenumber, index),
        }
    }
}

impl LocalSea<'_> {
    pub fn sample(&self, current: Vec3, offsets: &[Vec3], samples: &mut [WaterSample]) {
        self.sample_any(current, offsets, &[], samples);
    }

    /// With no current, and with the waves at each point multiplied by its gain.
    pub fn sample_scaled(&self, offsets: &[Vec3], gains: &[f32], samples: &mut [WaterSample]) {
        self.sample_any(Vec3::ZERO, offsets, gains, samples);
    }

    /// Points that have no gain take 1.
    fn sample_any(&self, current: Vec3, offsets: &[Vec3], gains: &[f32], samples: &mut [WaterSample]) {
        if offsets.len() <= FEW_POINTS {
            dispatch!(Level::new(), simd => self.sample_with::<_, 4>(simd, current, offsets, gains, samples));
        } else {
            dispatch!(Level::new(), simd => self.sample_with::<_, 1>(simd, current, offsets, gains, samples));
        }
    }

    #[inline(always)]
    fn sample_with<S: Simd, const WAVES: usize>(
        &self,
        simd: S,
        current: Vec3,
        offsets: &[Vec3],
        gains: &[f32],
        samples: &mut [WaterSample],
    ) {
        let (phases, mut gains) = (self.phases(), gains.chunks(LANES / WAVES));
        for (offsets, samples) in offsets.chunks(LANES / WAVES).zip(samples.chunks_mut(LANES / WAVES)) {
            let mut points = [[0.0; LANES]; 3];
            for lane in 0..LANES {
                let offset = offsets[(lane / WAVES).min(offsets.len() - 1)];
                (points[0][lane], points[1][lane], points[2][lane]) = offset.into();
            }
            let (x, z) = (f32x16::load_array(simd, points[0]), f32x16::load_array(simd, points[2]));
            let mean_depth = -f32x16::load_array(simd, points[1]) + self.depth;
            let (rest, rough_rise) = self.rest_of::<S, WAVES>(simd, &phases, [x, z]);
            let gain = gains.next().map_or([1.0; LANES], |gains| {
                std::array::from_fn(|lane| gains[(lane / WAVES).min(gains.len() - 1)])
            });
            let gain = f32x16::load_array(simd, gain);
            let fading_depth = (mean_depth + rough_rise * gain).max(0.0);

            let mut sums = [f32x16::splat(simd, 0.0); 5];
            for (group, phases) in self.sea.groups.iter().zip(&phases) {
                for index in 0..4 / WAVES {
                    let wave = group.spread::<S, WAVES>(simd, index);
                    let (sin, cos) = sin_cos(&wave, spread::<S, WAVES>(simd, phases, index), rest);
                    let fade = exp_negative(fading_depth * wave.wavenumber);
                    let (faded_sin, faded_cos) = (sin * fade, cos * fade);
                    let [rise, head, flow_x, flow_y, flow_z] = &mut sums;
                    *rise = cos.mul_add(wave.amplitude, *rise);
                    *head = faded_cos.mul_add(wave.amplitude, *head);
                    *flow_x = faded_cos.mul_add(wave.orbit[0], *flow_x);
                    *flow_y = faded_sin.mul_add(wave.orbit[1], *flow_y);
                    *flow_z = faded_cos.mul_add(wave.orbit[2], *flow_z);
                }
            }
            let [rise, head, x, y, z] = over_waves::<S, WAVES, 5>(sums);
            let (depth, head) = (mean_depth + rise * gain, mean_depth + head * gain);
            let flow = [x * gain, y * gain, z * gain];
            for (point, sample) in samples.iter_mut().enumerate() {
                let lane = point * WAVES;
                let velocity = current + Vec3::new(flow[0][lane], flow[1][lane], flow[2][lane]);
                *sample = WaterSample { depth: depth[lane], head: head[lane], velocity };
            }
        }
    }

    /// Place and time are folded in with doubles; what is left fits a single.
    #[inline(always)]
    pub fn phases(&self) -> Phases {
        let mut phases = [[0.0; 4]; MAX_SEA_WAVES.div_ceil(4)];
        for (phase, component) in phases.as_flattened_mut().iter_mut().zip(&self.sea.components) {
            let turns = component.angle(self.origin, self.time) * (1.0 / std::f64::consts::TAU);
            *phase = (turns - turns.round_ties_even()) as f32;
        }
        phases
    }

    /// The rest positions of the water above `point`, and its height to first order.
    #[inline(always)]
    pub fn rest_of<S: Simd, const WAVES: usize>(
        &self,
        simd: S,
        phases: &[[f32; 4]],
        point: [f32x16<S>; 2],
    ) -> ([f32x16<S>; 2], f32x16<S>) {
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        let (mut rest, mut rough_rise) = (point, zero);
        for step in 0..MAX_STEPS {
            let mut sums = [zero; 8];
            for (group, phases) in self.sea.groups.iter().zip(phases) {
                for index in 0..4 / WAVES {
                    let wave = group.spread::<S, WAVES>(simd, index);
                    let (sin, cos) = sin_cos(&wave, spread::<S, WAVES>(simd, phases, index), rest);
                    let [sway_x, sway_z, xx, xz, zz, rise, fall_x, fall_z] = &mut sums;
                    *sway_x = sin.mul_add(wave.sway[0], *sway_x);
                    *sway_z = sin.mul_add(wave.sway[1], *sway_z);
                    *xx = cos.mul_add(wave.squeeze[0], *xx);
                    *xz = cos.mul_add(wave.squeeze[1], *xz);
                    *zz = cos.mul_add(wave.squeeze[2], *zz);
                    *rise = cos.mul_add(wave.amplitude, *rise);
                    let lift = sin * wave.amplitude;
                    *fall_x = lift.mul_add(wave.turns[0], *fall_x);
                    *fall_z = lift.mul_add(wave.turns[1], *fall_z);
                }
            }
            let [sway_x, sway_z, xx, xz, zz, rise, fall_x, fall_z] = over_waves::<S, WAVES, 8>(sums);
            let mut miss = [point[0] - rest[0] + sway_x, point[1] - rest[1] + sway_z];
            let newton = step < NEWTON_STEPS;
            if newton {
                let (xx, zz) = (one - xx, one - zz);
                let scale = one / (xx * zz - xz * xz).max(MIN_DETERMINANT);
                miss = [(zz * miss[0] + xz * miss[1]) * scale, (xx * miss[1] + xz * miss[0]) * scale];
            }
            rest = [rest[0] + miss[0], rest[1] + miss[1]];
            rough_rise = rise - (fall_x * miss[0] + fall_z * miss[1]) * TAU;

            let moved = miss[0] * miss[0] + miss[1] * miss[1];
            let error = moved * if newton { self.sea.curvature } else { 1.0 / TOLERANCE };
            if !error.simd_gt(TOLERANCE).any_true() {
                break;
            }
        }
        (rest, rough_rise)
    }
}

#[inline(always)]
fn spread<S: Simd, const WAVES: usize>(simd: S, row: &[f32; 4], index: usize) -> f32x16<S> {
    if WAVES == 1 {
        f32x16::splat(simd, row[index])
    } else {
        f32x16::block_splat(f32x4::load_array(simd, *row))
    }
}

/// Gives each of a point's lanes the sum of them all.
#[inline(always)]
fn over_waves<S: Simd, const WAVES: usize, const N: usize>(mut sums: [f32x16<S>; N]) -> [f32x16<S>; N] {
    if WAVES > 1 {
        for sum in &mut sums {
            *sum += sum.slide_within_blocks::<2>(*sum);
            *sum += sum.slide_within_blocks::<1>(*sum);
        }
    }
    sums
}

/// Of the wave's angle at `rest`.
#[inline(always)]
pub(super) fn sin_cos<S: Simd>(
    wave: &Waves<f32x16<S>>,
    phase: f32x16<S>,
    rest: [f32x16<S>; 2],
) -> (f32x16<S>, f32x16<S>) {
    sin_cos_of_turns(rest[0].mul_add(wave.turns[0], rest[1].mul_add(wave.turns[1], phase)))
}

/// Within 1e-5: Taylor series of the half angle, then doubled.
#[inline(always)]
pub(super) fn sin_cos_of_turns<S: Simd>(turns: f32x16<S>) -> (f32x16<S>, f32x16<S>) {
    let half = (turns - turns.round_ties_even()) * (0.5 * TAU);
    let h2 = half * half;
    let sin = h2.mul_add(1.0 / 362_880.0, -1.0 / 5040.0).mul_add(h2, 1.0 / 120.0);
    let sin = sin.mul_add(h2, -1.0 / 6.0).mul_add(h2, 1.0) * half;
    let cos = h2.mul_add(-1.0 / 3_628_800.0, 1.0 / 40_320.0).mul_add(h2, -1.0 / 720.0);
    let cos = cos.mul_add(h2, 1.0 / 24.0).mul_add(h2, -0.5).mul_add(h2, 1.0);
    let twice_cos = cos + cos;
    (sin * twice_cos, cos.mul_sub(twice_cos, 1.0))
}

/// exp(−x) for x ≥ 0, within 1e-4: a series for exp(x / 8), inverted and raised to the eighth power.
#[inline(always)]
pub(super) fn exp_negative<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // The cap keeps the result out of the subnormal range, where arithmetic is slow.
    let y = x.min(100.0) * 0.125;
    let root = y.mul_add(1.0 / 5.6, 0.5).mul_add(y, 1.0).mul_add(y, 1.0).recip();
    let square = root * root;
    let fourth = square * square;
    fourth * fourth
}
