//! What peers must share for their seas to be the same.

use std::f64::consts::{PI, TAU};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::water::{CURRENT, TIME, WindWaves};
use crate::wind::{GUSTINESS, VELOCITY};

/// Seconds by which a water's clock may stray from what was sent.
const TOLERANCE: f64 = 1e-4;
/// The greatest time scale.
const MAX_TIME_SCALE: f32 = 1000.0;

/// A water's clock as a function of its sender's, which stays the same while both just run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaterClock {
    /// What it would have read when the sender's read 0.
    start: f64,
    /// The time scale; 0 in a pause.
    rate: f32,
}

impl WaterClock {
    /// The clock that reads `water_time` at `time`. It is `known` if that still fits.
    pub fn fit(known: Option<&Self>, water_time: f64, rate: f32, time: f64) -> Self {
        let fits = |known: &&Self| known.rate == rate && (known.read(time) - water_time).abs() < TOLERANCE;
        known.filter(fits).copied().unwrap_or(Self { start: water_time - f64::from(rate) * time, rate })
    }

    /// The water's time at the sender's `time`.
    pub fn read(&self, time: f64) -> f64 {
        TIME.clamp(self.start + f64::from(self.rate) * time)
    }

    pub(super) fn is_valid(&self) -> bool {
        self.start.is_finite() && (0.0..=MAX_TIME_SCALE).contains(&self.rate)
    }
}

/// What a game may change from moment to moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WaterConditions {
    /// With its seed.
    pub wind: WindWaves,
    /// m/s.
    pub current: Vec3,
}

impl WaterConditions {
    /// For [`super::Timeline::blend`].
    pub fn mix(from: &Self, to: &Self, share: f64) -> Self {
        let (a, b) = (from.wind, to.wind);
        let turn = (b.direction - a.direction + PI).rem_euclid(TAU) - PI;
        let wind = WindWaves {
            speed: a.speed + (b.speed - a.speed) * share,
            direction: a.direction + if a.direction == b.direction { 0.0 } else { turn * share },
            spread: a.spread + (b.spread - a.spread) * share,
            seed: a.seed,
        };
        Self { wind, current: from.current + (to.current - from.current) * share as f32 }
    }

    pub(super) fn is_valid(&self) -> bool {
        let WindWaves { speed, direction, spread, .. } = self.wind;
        let current = CURRENT.into_iter().zip(self.current.as_dvec3().to_array());
        let wind =
            [(WindWaves::SPEED, speed), (WindWaves::DIRECTION, direction), (WindWaves::SPREAD, spread)];
        current.chain(wind).all(|(limit, value)| limit.check(value).is_ok())
    }
}

/// A water's own wind and its gusts. The default has neither.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WindSettings {
    /// m/s. Zero leaves it to the waves' wind.
    pub velocity: Vec3,
    /// From 0 to 1.
    pub gustiness: f64,
}

impl WindSettings {
    /// For [`super::Timeline::blend`].
    pub fn mix(from: &Self, to: &Self, share: f64) -> Self {
        Self {
            velocity: from.velocity.lerp(to.velocity, share as f32),
            gustiness: from.gustiness + (to.gustiness - from.gustiness) * share,
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        let velocity = VELOCITY.into_iter().zip(self.velocity.as_dvec3().to_array());
        velocity.chain([(GUSTINESS, self.gustiness)]).all(|(limit, value)| limit.check(value).is_ok())
    }
}
