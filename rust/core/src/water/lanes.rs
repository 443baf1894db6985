//! [`Sea::sample`] for many points at once, with the vector instructions that this processor has.
//!
//! Angles are in turns here, so that reducing one is a single rounding.

use std::f32::consts::TAU;

use fearless_simd::{Level, dispatch, f32x8, f32x16, prelude::*};
use glam::{DVec2, Vec3};

use super::sea::{Component, LEAST_DETERMINANT, MAX_SEA_WAVES, MOST_STEPS, NEWTON_STEPS, Sea};
use crate::WaterSample;

/// The widest vector. Up to half as many points take one of half the width.
const LANES: usize = 16;
/// Metres of error in the rest position at which the search ends.
const TOLERANCE: f32 = 1e-4;

/// The sea around one body.
pub(super) struct Patch<'a> {
    pub sea: &'a Sea,
    /// The body's origin on the sea.
    pub origin: DVec2,
    pub time: f64,
    /// Of the body's origin below the mean level.
    pub depth: f32,
}

/// A [`Component`] in single precision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Single {
    /// Turns per metre along x and z.
    turns: [f32; 2],
    /// direction · sway.
    sway: [f32; 2],
    /// The xx, xz and zz terms of the squeeze at a crest.
    squeeze: [f32; 3],
    amplitude: f32,
    wavenumber: f32,
    frequency: f32,
}

impl From<&Component> for Single {
    fn from(c: &Component) -> Self {
        let (wave_vector, sway) = ((c.direction * c.wavenumber).as_vec2(), (c.direction * c.sway).as_vec2());
        Self {
            turns: (wave_vector / TAU).into(),
            sway: sway.into(),
            squeeze: [sway.x * wave_vector.x, sway.x * wave_vector.y, sway.y * wave_vector.y],
            amplitude: c.amplitude as f32,
            wavenumber: c.wavenumber as f32,
            frequency: c.frequency as f32,
        }
    }
}

impl Patch<'_> {
    pub fn sample(&self, current: Vec3, offsets: &[Vec3], samples: &mut [WaterSample]) {
        if offsets.len() <= LANES / 2 {
            dispatch!(Level::new(), simd => self.sample_with::<_, f32x8<_>>(simd, current, offsets, samples));
        } else {
            dispatch!(Level::new(), simd => self.sample_with::<_, f32x16<_>>(simd, current, offsets, samples));
        }
    }

    #[inline(always)]
    fn sample_with<S: Simd, V: SimdFloat<S, Element = f32>>(
        &self,
        simd: S,
        current: Vec3,
        offsets: &[Vec3],
        samples: &mut [WaterSample],
    ) {
        // Place and time are folded in with doubles; what is left fits a single.
        let mut phases = [0.0; MAX_SEA_WAVES];
        for (phase, component) in phases.iter_mut().zip(&self.sea.components) {
            let turns = component.angle(self.origin, self.time) * (1.0 / std::f64::consts::TAU);
            *phase = (turns - turns.round_ties_even()) as f32;
        }
        for (offsets, samples) in offsets.chunks(V::LEN).zip(samples.chunks_mut(V::LEN)) {
            let mut points = [[0.0; LANES]; 3];
            for lane in 0..V::LEN {
                let offset = offsets[lane.min(offsets.len() - 1)];
                (points[0][lane], points[1][lane], points[2][lane]) = offset.into();
            }
            let (x, z) =
                (V::from_slice(simd, &points[0][..V::LEN]), V::from_slice(simd, &points[2][..V::LEN]));
            let mean_depth = -V::from_slice(simd, &points[1][..V::LEN]) + self.depth;
            let (rest, rough_rise) = self.rest_of(simd, &phases, [x, z]);
            let fading_depth = (mean_depth + rough_rise).max(0.0);

            let (mut depth, mut head) = (mean_depth, mean_depth);
            let mut flow = [V::splat(simd, 0.0); 3];
            for (wave, &phase) in self.sea.singles.iter().zip(&phases) {
                let (sin, cos) = sin_cos(wave, phase, rest);
                let fade = exp_negative(fading_depth * wave.wavenumber);
                let (faded_sin, faded_cos) = (sin * fade, cos * fade);
                depth = cos.mul_add(wave.amplitude, depth);
                head = faded_cos.mul_add(wave.amplitude, head);
                flow[0] = faded_cos.mul_add(wave.sway[0] * wave.frequency, flow[0]);
                flow[1] = faded_sin.mul_add(wave.amplitude * wave.frequency, flow[1]);
                flow[2] = faded_cos.mul_add(wave.sway[1] * wave.frequency, flow[2]);
            }
            for (lane, sample) in samples.iter_mut().enumerate() {
                let velocity = current + Vec3::new(flow[0][lane], flow[1][lane], flow[2][lane]);
                *sample = WaterSample { depth: depth[lane], head: head[lane], velocity };
            }
        }
    }

    /// The rest positions of the water above `point`, and its height to first order.
    #[inline(always)]
    fn rest_of<S: Simd, V: SimdFloat<S, Element = f32>>(
        &self,
        simd: S,
        phases: &[f32],
        point: [V; 2],
    ) -> ([V; 2], V) {
        let (zero, one) = (V::splat(simd, 0.0), V::splat(simd, 1.0));
        let (mut rest, mut rise) = (point, zero);
        for step in 0..MOST_STEPS {
            let mut miss = [point[0] - rest[0], point[1] - rest[1]];
            let (mut xx, mut xz, mut zz, mut fall) = (one, zero, one, [zero; 2]);
            rise = zero;
            for (wave, &phase) in self.sea.singles.iter().zip(phases) {
                let (sin, cos) = sin_cos(wave, phase, rest);
                miss = [sin.mul_add(wave.sway[0], miss[0]), sin.mul_add(wave.sway[1], miss[1])];
                xx = cos.mul_add(-wave.squeeze[0], xx);
                xz = cos.mul_add(-wave.squeeze[1], xz);
                zz = cos.mul_add(-wave.squeeze[2], zz);
                rise = cos.mul_add(wave.amplitude, rise);
                let lift = sin * wave.amplitude;
                fall = [lift.mul_add(wave.turns[0], fall[0]), lift.mul_add(wave.turns[1], fall[1])];
            }
            let newton = step < NEWTON_STEPS;
            if newton {
                let scale = one / (xx * zz - xz * xz).max(LEAST_DETERMINANT);
                miss = [(zz * miss[0] - xz * miss[1]) * scale, (xx * miss[1] - xz * miss[0]) * scale];
            }
            rest = [rest[0] + miss[0], rest[1] + miss[1]];
            rise -= (fall[0] * miss[0] + fall[1] * miss[1]) * TAU;

            let moved = miss[0] * miss[0] + miss[1] * miss[1];
            let error = moved * if newton { self.sea.bend } else { 1.0 / TOLERANCE };
            if !error.simd_gt(TOLERANCE).any_true() {
                break;
            }
        }
        (rest, rise)
    }
}

/// Of the wave's angle at `rest`, within 1e-5: Taylor series of the half angle, then doubled.
#[inline(always)]
fn sin_cos<S: Simd, V: SimdFloat<S, Element = f32>>(wave: &Single, phase: f32, rest: [V; 2]) -> (V, V) {
    let turns = rest[0].mul_add(wave.turns[0], rest[1].mul_add(wave.turns[1], phase));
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
fn exp_negative<S: Simd, V: SimdFloat<S, Element = f32>>(x: V) -> V {
    // The cap keeps the result out of the subnormal range, where arithmetic is slow.
    let y = x.min(100.0) * 0.125;
    let root = y.mul_add(1.0 / 5.6, 0.5).mul_add(y, 1.0).mul_add(y, 1.0).recip();
    let square = root * root;
    let fourth = square * square;
    fourth * fourth
}
