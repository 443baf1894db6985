//! Adds up deep-water waves at sixteen points at once.

use std::f32::consts::TAU;

use fearless_simd::{f32x16, prelude::*};
use glam::{Vec2, Vec3};

use super::LocalSource;
use crate::WaterSample;
use crate::calibration::MAX_WAKE_SLOPE;
use crate::water::lanes::{LANES, exp_negative, sin_cos_of_turns};

pub(super) struct Points<S: Simd> {
    pub x: f32x16<S>,
    pub z: f32x16<S>,
    /// Metres below the undisturbed surface, or 0 above it.
    pub depth: f32x16<S>,
}

impl<S: Simd> Points<S> {
    /// Spare lanes repeat the last point.
    #[inline(always)]
    pub fn new(simd: S, offsets: &[Vec3], samples: &[WaterSample]) -> Self {
        let mut rows = [[0.0; LANES]; 3];
        for (lane, index) in
            (0..offsets.len()).chain(std::iter::repeat(offsets.len() - 1)).take(LANES).enumerate()
        {
            (rows[0][lane], rows[1][lane], rows[2][lane]) =
                (offsets[index].x, offsets[index].z, samples[index].depth.max(0.0));
        }
        Self {
            x: f32x16::load_array(simd, rows[0]),
            z: f32x16::load_array(simd, rows[1]),
            depth: f32x16::load_array(simd, rows[2]),
        }
    }
}

/// At each point, a wave that raises the surface by amplitude · cos(phase). The phase grows with time.
pub(super) struct LocalWaves<S: Simd> {
    pub amplitude: f32x16<S>,
    /// Radians.
    pub phase: f32x16<S>,
    pub wavenumber: f32x16<S>,
    /// Radians a second.
    pub frequency: f32x16<S>,
    /// The unit (x, z) that it travels along, or zero if it stands.
    pub direction: [f32x16<S>; 2],
}

pub(super) struct Sums<S: Simd> {
    rise: f32x16<S>,
    head: f32x16<S>,
    flow: [f32x16<S>; 3],
    pub slope: [f32x16<S>; 2],
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    pub fn of(sources: &[LocalSource], points: &Points<S>) -> Self {
        let zero = f32x16::splat(points.x.simd, 0.0);
        let mut sums = Self { rise: zero, head: zero, flow: [zero; 3], slope: [zero; 2] };
        for source in sources {
            match source {
                LocalSource::Leg(leg) => leg.add_waves(points, &mut sums),
                LocalSource::Ripple(ripple) => ripple.add_waves(points, &mut sums),
            }
        }
        sums
    }

    /// Returns the rise. Motion and pressure fade as exp(−k depth), as those of the sea's waves do.
    #[inline(always)]
    pub fn add(&mut self, waves: &LocalWaves<S>, points: &Points<S>) -> f32x16<S> {
        let (sin, cos) = sin_cos_of_turns(waves.phase * (1.0 / TAU));
        let (rise, quadrature) = (waves.amplitude * cos, waves.amplitude * sin);
        let fade = exp_negative(waves.wavenumber * points.depth);
        let speed = waves.frequency * fade;
        self.rise += rise;
        self.head += rise * fade;
        self.flow[0] += rise * speed * waves.direction[0];
        self.flow[1] -= quadrature * speed;
        self.flow[2] += rise * speed * waves.direction[1];
        self.slope[0] += quadrature * waves.wavenumber * waves.direction[0];
        self.slope[1] += quadrature * waves.wavenumber * waves.direction[1];
        rise
    }

    #[inline(always)]
    pub fn add_to(&self, samples: &mut [WaterSample]) {
        for (lane, sample) in samples.iter_mut().enumerate() {
            sample.depth += self.rise[lane];
            sample.head += self.head[lane];
            sample.velocity += Vec3::new(self.flow[0][lane], self.flow[1][lane], self.flow[2][lane]);
        }
    }

    #[inline(always)]
    pub fn first_slope(&self) -> Vec2 {
        Vec2::new(self.slope[0][0], self.slope[1][0])
    }
}

/// The amplitude that is left of a wave which breaks as its slope nears [`MAX_WAKE_SLOPE`].
#[inline(always)]
pub(super) fn limit_slope<S: Simd>(amplitude: f32x16<S>, wavenumber: f32x16<S>) -> f32x16<S> {
    let share = (amplitude * wavenumber * (1.0 / MAX_WAKE_SLOPE)).min(1e9);
    amplitude / (share * share + 1.0).sqrt()
}

/// [`crate::ramp::ramp`] for each point.
#[inline(always)]
pub(super) fn ramp<S: Simd>(value: f32x16<S>, start: f32, end: f32) -> f32x16<S> {
    let share = ((value - start) * (1.0 / (end - start))).max(0.0).min(1.0);
    share * share * share.mul_add(-2.0, 3.0)
}

/// From 1 at a `share` of 0 to 0 at 1 and beyond, with no corner.
#[inline(always)]
pub(super) fn die_away<S: Simd>(share: f32x16<S>) -> f32x16<S> {
    let left = (-share * share + 1.0).max(0.0);
    left * left
}
