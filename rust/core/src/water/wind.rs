//! A fully developed wind sea, after the Pierson-Moskowitz spectrum:
//! S(ω) = α g² ω⁻⁵ exp(−β (g / (U ω))⁴).
//!
//! A wind that has had only a short *fetch* of water to blow over raises a younger sea: lower, but much
//! shorter, and so steeper, with more of its energy at the peak. That is the JONSWAP spectrum.
//!
//! Changing a wave's length or direction would make the surface jump, the more so the farther
//! from the origin and the later. So the seed fixes a bank of waves of every length and direction,
//! and the wind sets only their amplitudes, which fade smoothly to zero away from its peak.

use std::f64::consts::{PI, TAU};

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Wave;
use crate::limits::Limit;
use crate::ramp::ramp;
use crate::random;

const ALPHA: f64 = 8.1e-3;
const BETA: f64 = 0.74;

/// Only frequencies between these multiples of the peak's are used. They hold 98% of the energy,
/// and the amplitudes are scaled to make up the rest.
const BAND: (f64, f64) = (0.65, 3.0);
/// How many waves of the bank, of any direction, fall within the band.
pub(super) const WAVES_IN_BAND: usize = 63;
/// rad/s of the bank's first wave, which is 6 km long.
const LOWEST_FREQUENCY: f64 = 0.1;
/// Successive waves turn by the golden angle, which spreads any run of them evenly.
const GOLDEN_TURN: f64 = 0.381_966_011_250_105_1;
/// The most Σ steepness · k · amplitude that the wind makes. Crests fold over at 1.
const MAX_SHARPNESS: f64 = 0.69;
/// m/s. Below it the waves would be under a millimetre high.
const MIN_SPEED: f64 = 0.2;

/// JONSWAP's growth laws, in the dimensionless fetch X = g F / U²: the significant height is
/// 0.0016 √X U² / g, and the peak's frequency 22 X^(-1/3) g / U.
const FETCH_HEIGHT: f64 = 1.6e-3;
const FETCH_FREQUENCY: f64 = 22.0;
/// How many times higher than Pierson and Moskowitz's its peak is.
const PEAK_ENHANCEMENT: f64 = 3.3;
/// The significant height over the peak's wavelength. The laws pass it in the first few metres, where
/// they were not measured.
const MAX_STEEPNESS: f64 = 0.08;

/// Metres. A shorter fetch acts as this, since its waves would be under a few centimetres long.
const MIN_FETCH: f64 = 5.0;

/// Radians: π rounded up, so that 180° from the inspector is within it.
#[expect(clippy::approx_constant)]
const MAX_SPREAD: f64 = 3.1416;

/// The wind that raises a sea.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WindWaves {
    /// m/s, 19.5 m above the water.
    pub speed: f64,
    /// Radians from +X towards +Z of the direction that the waves travel in.
    pub direction: f64,
    /// Radians to either side of `direction` within which waves travel.
    pub spread: f64,
    /// Picks one of the seas that this wind could raise.
    pub seed: i64,
}

impl Default for WindWaves {
    fn default() -> Self {
        Self {
            speed: Self::SPEED.default,
            direction: Self::DIRECTION.default,
            spread: Self::SPREAD.default,
            seed: 0,
        }
    }
}

impl WindWaves {
    /// m/s.
    pub const SPEED: Limit = Limit::new("wind_speed", 0.0, 50.0, 0.0);
    /// Radians.
    pub const DIRECTION: Limit = Limit::new("wind_direction", -1e6, 1e6, 0.0);
    /// Radians.
    pub const SPREAD: Limit = Limit::new("wind_spread", 0.0, MAX_SPREAD, PI / 3.0);
    /// Metres of open water upwind; 0 is endless.
    pub const FETCH: Limit = Limit::new("wind_fetch", 0.0, 1e8, 0.0);
    /// Radians; 20°. A narrower spread would leave too few waves of the bank, and acts as this.
    pub const NARROWEST_SPREAD: f64 = PI / 9.0;

    /// Four standard deviations of the surface's height: 0.209 U² / g.
    pub fn significant_height(&self, gravity: f64) -> f64 {
        2.0 * (ALPHA / BETA).sqrt() * self.speed * self.speed / gravity
    }

    /// The waves that it raises.
    pub fn waves(&self, gravity: f64) -> Vec<Wave> {
        self.waves_at_fetch(0.0, gravity)
    }

    /// The waves that it raises over `fetch` metres of water, which must be within [`Self::FETCH`].
    pub fn waves_at_fetch(&self, fetch: f64, gravity: f64) -> Vec<Wave> {
        if self.speed < MIN_SPEED {
            return Vec::new();
        }
        let Spectrum { peak, height, enhancement } = self.spectrum(fetch, gravity);
        let spacing = (BAND.1 / BAND.0).ln() / WAVES_IN_BAND as f64;
        let first = ((BAND.0 * peak / LOWEST_FREQUENCY).ln() / spacing).floor() as i64;

        // Until they are scaled, the amplitudes hold shares of the energy.
        let mut waves: Vec<Wave> = (first..=first + WAVES_IN_BAND as i64)
            .map(|index| {
                let frequency = LOWEST_FREQUENCY * (spacing * (index as f64 + self.random(index, 0))).exp();
                let angle = TAU * (index as f64 * GOLDEN_TURN + self.random(0, 1));
                Wave {
                    wavelength: TAU * gravity / (frequency * frequency),
                    amplitude: frequency_share(frequency / peak)
                        * enhancement.powf(nearness_to_peak(frequency / peak))
                        * self.direction_share(angle),
                    direction: DVec2::from_angle(angle),
                    steepness: 1.0,
                    phase: TAU * self.random(index, 2),
                }
            })
            .filter(|wave| wave.amplitude > 0.0)
            .collect();

        let total: f64 = waves.iter().map(|wave| wave.amplitude).sum();
        let variance = (height / 4.0).powi(2);
        for wave in &mut waves {
            wave.amplitude = (2.0 * variance * wave.amplitude / total).sqrt();
        }
        let sharpness: f64 = waves.iter().map(|wave| TAU / wave.wavelength * wave.amplitude).sum();
        for wave in &mut waves {
            wave.steepness = (MAX_SHARPNESS / sharpness).min(1.0);
        }
        waves
    }

    fn spectrum(&self, fetch: f64, gravity: f64) -> Spectrum {
        let peak = (0.8 * BETA).powf(0.25) * gravity / self.speed;
        let grown = Spectrum { peak, height: self.significant_height(gravity), enhancement: 1.0 };
        if fetch <= 0.0 {
            return grown;
        }
        let scale = self.speed * self.speed / gravity;
        let fetch = fetch.max(MIN_FETCH) / scale;
        let peak = (FETCH_FREQUENCY / fetch.cbrt() * gravity / self.speed).max(grown.peak);
        let height = FETCH_HEIGHT * fetch.sqrt() * scale;
        // The peak flattens as the sea nears its full growth, so that a long fetch gives the endless one's.
        let youth = 1.0 - f64::from(ramp((height / grown.height) as f32, 0.7..1.0));
        Spectrum {
            peak,
            height: height.min(grown.height).min(MAX_STEEPNESS * TAU * gravity / (peak * peak)),
            enhancement: 1.0 + (PEAK_ENHANCEMENT - 1.0) * youth,
        }
    }

    /// Cosine-squared spreading, narrowed to `spread`.
    fn direction_share(&self, angle: f64) -> f64 {
        let off_wind = ((angle - self.direction + PI).rem_euclid(TAU) - PI).abs();
        let share = off_wind / self.spread.max(Self::NARROWEST_SPREAD);
        if share < 1.0 { (0.5 * PI * share).cos().powi(2) } else { 0.0 }
    }

    fn random(&self, index: i64, stream: u64) -> f64 {
        random::unit(self.seed, index, stream)
    }
}

struct Spectrum {
    /// rad/s.
    peak: f64,
    /// The significant height, in metres.
    height: f64,
    enhancement: f64,
}

/// JONSWAP's bell around the peak, at `ratio` times its frequency.
fn nearness_to_peak(ratio: f64) -> f64 {
    let width = if ratio <= 1.0 { 0.07 } else { 0.09 };
    (-0.5 * ((ratio - 1.0) / width).powi(2)).exp()
}

/// ω S(ω), the energy per step of log frequency, at `ratio` times the peak frequency. It is faded
/// out at the ends of the band, so that waves come and go unseen.
fn frequency_share(ratio: f64) -> f64 {
    let fade = ((ratio - BAND.0) / 0.05).clamp(0.0, 1.0) * ((BAND.1 - ratio) / 0.4).clamp(0.0, 1.0);
    fade * fade * ratio.powi(-4) * (-1.25 * ratio.powi(-4)).exp()
}
