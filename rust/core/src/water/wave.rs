//! One Gerstner wave.

use std::fmt;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::limits::{Limit, OutOfRange};

/// The most waves that can be listed by hand.
pub const MAX_LISTED_WAVES: usize = 64;

/// With k = 2π / wavelength, ω = √(g k) and θ = k (direction · p) − ω time + phase, the water that
/// rests at p is raised by amplitude · cos θ and moved by −direction · steepness · amplitude · sin θ.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wave {
    /// Metres from crest to crest.
    pub wavelength: f64,
    /// Metres from the mean level to a crest.
    pub amplitude: f64,
    /// The (x, z) that it travels towards. Its length does not matter.
    pub direction: DVec2,
    /// 0 is a sine wave, 1 a trochoid.
    pub steepness: f64,
    /// Radians.
    pub phase: f64,
}

impl Default for Wave {
    fn default() -> Self {
        Self {
            wavelength: Self::WAVELENGTH.default,
            amplitude: Self::AMPLITUDE.default,
            direction: DVec2::X,
            steepness: Self::STEEPNESS.default,
            phase: Self::PHASE.default,
        }
    }
}

impl Wave {
    const WAVELENGTH: Limit = Limit::new("wavelength", 0.001, 1e5, 10.0);
    const AMPLITUDE: Limit = Limit::new("amplitude", 0.0, 1e3, 0.1);
    const STEEPNESS: Limit = Limit::new("steepness", 0.0, 10.0, 1.0);
    const PHASE: Limit = Limit::new("phase", -1e9, 1e9, 0.0);

    /// Returns the wave if a sea can be made of it.
    pub fn checked(self) -> Result<Self, WaveError> {
        for (limit, value) in [
            (Self::WAVELENGTH, self.wavelength),
            (Self::AMPLITUDE, self.amplitude),
            (Self::STEEPNESS, self.steepness),
            (Self::PHASE, self.phase),
        ] {
            limit.check(value).map_err(WaveError::Range)?;
        }
        self.direction.try_normalize().map(|_| self).ok_or(WaveError::Direction(self.direction))
    }
}

/// Why a wave is refused.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum WaveError {
    /// A number is outside its limit.
    Range(OutOfRange),
    /// The direction is zero or not finite.
    Direction(DVec2),
    /// There would be more than [`MAX_LISTED_WAVES`].
    TooMany,
}

impl fmt::Display for WaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Range(fault) => fault.fmt(f),
            Self::Direction(DVec2 { x, y }) => {
                write!(f, "direction is ({x}, {y}), but must be finite and not zero, such as (1, 0)")
            }
            Self::TooMany => write!(f, "the limit is {MAX_LISTED_WAVES} listed waves; remove some"),
        }
    }
}

impl std::error::Error for WaveError {}
