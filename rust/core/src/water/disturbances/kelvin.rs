//! The waves of a hull that holds one course and speed: Kelvin's wake, by stationary phase.
//!
//! A hull at the speed U makes waves in every direction θ off its course, but only those that keep pace
//! with it build up. In deep water they have the wavenumber k = k₀ / cos²θ, where k₀ = g / U². At x behind
//! the bow and y aside, all of them cancel but for the two whose t = tan θ solves 2 y t² − x t + y = 0.
//! The lesser root is the *transverse* wave, which follows the boat, and the greater the *divergent* one,
//! which runs off sideways. There are roots only while x² ≥ 8 y², which is the wedge of 19.47°.
//!
//! `wakes.gdshaderinc` repeats this file.

use std::f32::consts::{FRAC_2_PI, FRAC_PI_4};

use fearless_simd::{f32x16, prelude::*};
use glam::Vec2;

use super::sums::{LocalWaves, Points, Sums, die_away, limit_slope, ramp};
use super::track::LEGS;
use crate::calibration::SHORTEST_WAKE_WAVES;

/// The value of 1 − 8 y² / x² at which the waves have faded out: 2° outside the wedge.
const OUTER_EDGE: f32 = -0.24;
/// Near the bow, high waves would end there in a cliff. So they fade over at least this much of that value
/// for each unit of amplitude / x, which is seven amplitudes sideways.
const EDGE_WIDTH: f32 = 40.0;
/// Stationary phase gives an infinite height on the wedge's edge, where the true one is that of Airy's
/// function. Rounding 1 − 8 y² / x² off at this value gives about that height, a few waves astern.
const EDGE_ROUNDING: f32 = 0.25;

/// The two roots part as the square root of that number, which would leave a crease. So the root is
/// rounded off below this value. The phase is stationary there, and hardly changes.
const ROOT_ROUNDING: f32 = 0.1;

/// One leg of a track, as the boat that would have gone straight on from it. It makes only those waves
/// of that boat which left the hull within `interval` of `age` seconds ago.
#[derive(Clone, Copy, Debug)]
pub(super) struct LocalLeg {
    /// Where that boat's bow is now.
    pub bow: Vec2,
    /// A unit vector.
    pub heading: Vec2,
    /// m/s; above 0.
    pub speed: f32,
    /// k₀.
    pub wavenumber: f32,
    pub age: f32,
    pub interval: f32,
    /// m³ that it displaces.
    pub volume: f32,
    /// Of the wet hull, in metres.
    pub length: f32,
    pub beam: f32,
    pub draft: f32,
}

/// Points as the boat sees them.
struct Astern<S: Simd> {
    x: f32x16<S>,
    /// Never negative.
    y: f32x16<S>,
    /// 1 to starboard and -1 to port.
    side: f32x16<S>,
    /// 1 − 8 y² / x².
    inside: f32x16<S>,
}

impl LocalLeg {
    #[inline(always)]
    pub fn add_waves<S: Simd>(&self, points: &Points<S>, sums: &mut Sums<S>) {
        let (dx, dz) = (points.x - self.bow.x, points.z - self.bow.y);
        let x = (dx * -self.heading.x - dz * self.heading.y).max(1e-4);
        let aside = dz * self.heading.x - dx * self.heading.y;
        // The floor keeps the divergent root finite on the track itself.
        let y = aside.abs().max(x * 1e-3);
        let inside = (y * y * -8.0 / (x * x) + 1.0).max(OUTER_EDGE);
        if !inside.simd_gt(OUTER_EDGE).any_true() {
            return;
        }
        let astern = Astern { x, y, side: f32x16::splat(x.simd, 1.0).copysign(aside), inside };
        let within = inside.max(0.0);
        let sum = x * (within * ((within + ROOT_ROUNDING).recip() * (1.0 + ROOT_ROUNDING)).sqrt() + 1.0);
        // The floor on the sum keeps the transverse root small outside the wedge, where it is not used.
        self.add_system(y * 2.0 / sum.max(y), FRAC_PI_4, &astern, points, sums);
        self.add_system(sum / (y * 4.0), -FRAC_PI_4, &astern, points, sums);
    }

    /// The waves that travel at atan(`tangent`) off the course.
    #[inline(always)]
    fn add_system<S: Simd>(
        &self,
        tangent: f32x16<S>,
        phase_shift: f32,
        at: &Astern<S>,
        points: &Points<S>,
        sums: &mut Sums<S>,
    ) {
        // Their energy travels at half their speed, which tells when they left the hull.
        let secant_squared = tangent * tangent + 1.0;
        let age = at.x * secant_squared / ((secant_squared - 0.5) * self.speed);
        let share = ((age - self.age).abs() * -self.interval.recip() + 1.0).max(0.0);
        if !share.simd_gt(0.0).any_true() {
            return;
        }
        let (k0, secant) = (self.wavenumber, secant_squared.sqrt());
        let (wavenumber, along) = (secant_squared * k0, secant * k0);
        let across = along * tangent * self.beam;

        // How strongly the hull makes each wave: the envelope of its Fourier transform, with parabolic
        // ends, a bell-shaped section, and pressure that fades over its draft.
        let ends = along * along * (self.length * self.length / 12.0);
        let falloff = (ends * ends + 1.0).sqrt()
            * (across * across * (1.0 / 32.0) + 1.0)
            * (wavenumber * (0.5 * self.draft) + 1.0);
        // Havelock's integral, with half a length added to x so that it stays finite at the hull.
        let spreading = (secant * (FRAC_2_PI * k0) / (at.x + 0.5 * self.length)).sqrt()
            / (at.inside * at.inside + EDGE_ROUNDING * EDGE_ROUNDING).sqrt().sqrt().sqrt();
        let amplitude = limit_slope(wavenumber * spreading * self.volume / falloff, wavenumber);
        let edge_width = (amplitude * EDGE_WIDTH / at.x).max(-OUTER_EDGE).min(1.0 - OUTER_EDGE);
        let amplitude = amplitude
            * share
            * ramp((at.inside - OUTER_EDGE) / edge_width, 0.0, 1.0)
            * ramp(at.x, 0.0, 0.25 * self.length)
            * ramp(across, SHORTEST_WAKE_WAVES.end, SHORTEST_WAKE_WAVES.start)
            * die_away(age * age * (LEGS as f32 * self.interval).powi(-2));

        let (ahead, outward) = (secant.recip(), tangent * at.side / secant);
        let waves = LocalWaves {
            amplitude,
            phase: along * (at.x - at.y * tangent) + phase_shift,
            wavenumber,
            frequency: along * self.speed,
            direction: [
                ahead * self.heading.x - outward * self.heading.y,
                ahead * self.heading.y + outward * self.heading.x,
            ],
        };
        sums.add(&waves, points);
    }
}
