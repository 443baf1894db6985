//! A whole sea summed up as one wave, and the surf that it makes.
//!
//! Surf is the sea's highest few waves, at their own periods, turned to run straight at the nearest shore. A crest
//! passes a place as many seconds before it lands as it takes to get there. So it slows down, shortens and bends round
//! headlands as real surf does, and comes in sets.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};

use crate::calibration::{SURF_OBLIQUITY, SURF_SKEW};
use crate::water::Sea;
use crate::water::sea::Component;

/// How many waves make up the surf. `coast.gdshaderinc` repeats it.
pub const SURF_WAVES: usize = 4;
/// In a wind sea, the highest tenth of the waves average this many significant heights (Rayleigh's distribution).
const HIGHEST_TENTH: f64 = 1.27;

/// For a sea of one wave, these are that wave's.
#[derive(Clone, Copy, Debug)]
pub struct Swell {
    /// Metres: that of a single wave with all the sea's energy.
    pub amplitude: f32,
    /// Metres from trough to crest of its highest waves, which are the first to break.
    pub high_waves: f32,
    /// Radians a metre in deep water, at the sea's mean frequency.
    pub wavenumber: f32,
    /// m/s².
    pub gravity: f32,
    /// Metres that no crest or trough exceeds.
    pub(super) reach: f32,
    surf: [Component; SURF_WAVES],
}

/// One wave of the surf, with the time and a nearby origin folded in. At `offset` from that origin and `seconds` from
/// the shore, its angle is phase + frequency · seconds − wave_vector · offset.
#[derive(Clone, Copy, Debug)]
pub struct SurfWave {
    /// What makes it break at one end of a beach before the other.
    pub wave_vector: Vec2,
    /// Metres, before shoaling.
    pub amplitude: f32,
    /// Radians a second.
    pub frequency: f32,
    /// Radians.
    pub phase: f32,
}

/// The surf at one place, before shoaling.
pub(super) struct Surf {
    /// Metres: the amplitude of the present set of waves.
    pub envelope: f32,
    /// Metres, and m/s.
    pub rise: f32,
    pub rise_speed: f32,
}

impl Swell {
    /// `None` for a sea with no waves.
    pub fn of(sea: &Sea) -> Option<Self> {
        let mut waves = sea.components.clone();
        waves.sort_by(|a, b| b.amplitude.total_cmp(&a.amplitude));
        let highest = *waves.first()?;
        let energy = |waves: &[Component]| waves.iter().map(|wave| wave.amplitude.powi(2)).sum::<f64>();
        let total = energy(&waves).max(f64::MIN_POSITIVE);
        let frequency = waves.iter().map(|wave| wave.amplitude.powi(2) / total * wave.frequency).sum::<f64>();
        let gravity = highest.frequency.powi(2) / highest.wavenumber;
        let reach = waves.iter().map(|wave| wave.amplitude).sum::<f64>();

        // Each counts by its lead over the next highest, so that none joins or leaves with a jump as the wind changes.
        let next = waves.get(SURF_WAVES).map_or(0.0, |wave| 0.999 * wave.amplitude);
        let mut surf: [Component; SURF_WAVES] = std::array::from_fn(|index| match waves.get(index) {
            Some(wave) => Component { amplitude: wave.amplitude - next, ..*wave },
            None => Component { amplitude: 0.0, ..highest },
        });
        let scale = (total / energy(&surf).max(f64::MIN_POSITIVE)).sqrt();
        surf.iter_mut().for_each(|wave| wave.amplitude *= scale);
        Some(Self {
            amplitude: total.sqrt() as f32,
            high_waves: (2.0 * reach).min(HIGHEST_TENTH * sea.significant_height()) as f32,
            wavenumber: ((frequency * frequency / gravity) as f32).max(1e-6),
            gravity: gravity as f32,
            reach: reach as f32,
            surf,
        })
    }

    /// For places relative to `origin`, which is on the sea.
    pub fn surf_waves(&self, origin: DVec2, time: f64) -> [SurfWave; SURF_WAVES] {
        self.surf.map(|wave| {
            let wave_vector = wave.direction * (wave.wavenumber * f64::from(SURF_OBLIQUITY));
            SurfWave {
                wave_vector: wave_vector.as_vec2(),
                amplitude: wave.amplitude as f32,
                frequency: wave.frequency as f32,
                phase: (wave.frequency * time - wave_vector.dot(origin) - wave.phase).rem_euclid(TAU) as f32,
            }
        })
    }
}

impl Surf {
    pub fn at(waves: &[SurfWave; SURF_WAVES], offset: Vec2, seconds_from_shore: f32) -> Self {
        // As complex numbers: the sum, and its rate of change.
        let (mut sum, mut rate) = (Vec2::ZERO, Vec2::ZERO);
        for wave in waves {
            let angle = wave.phase + wave.frequency * seconds_from_shore - wave.wave_vector.dot(offset);
            let turn = Vec2::from_angle(angle) * wave.amplitude;
            (sum, rate) = (sum + turn, rate + turn.perp() * wave.frequency);
        }
        // A wave of twice the frequency makes each front steep and each back gentle.
        let envelope = sum.length().max(1e-6);
        let skew = 2.0 * SURF_SKEW / envelope;
        Self {
            envelope,
            rise: sum.x + skew * sum.x * sum.y,
            rise_speed: rate.x + skew * (rate.x * sum.y + sum.x * rate.y),
        }
    }
}
