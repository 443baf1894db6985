//! The air's motion: a steady wind, and gusts that follow from a seed, the place and the time.
//!
//! Gusts are a few sine waves that scale and turn the steady wind. Their own lengths and periods do not depend on
//! that wind, so it can be changed at any moment with no jump.

use std::f32::consts::TAU;

use glam::{DVec2, Vec3, Vec3Swizzles};

use crate::calibration::{GUST_SIDEWAYS_SHARE, GUST_STRENGTH};
use crate::limits::Limit;
use crate::random;

/// kg/m³, at sea level and 15 °C.
pub const AIR_DENSITY: f32 = 1.225;
/// m/s.
pub const VELOCITY: [Limit; 3] = [
    Limit::new("wind.x", -200.0, 200.0, 0.0),
    Limit::new("wind.y", -200.0, 200.0, 0.0),
    Limit::new("wind.z", -200.0, 200.0, 0.0),
];
/// See [`Wind::gustiness`].
pub const GUSTINESS: Limit = Limit::new("gustiness", 0.0, 1.0, 0.0);

/// Each wave's period in seconds, its amplitude, and its direction. Amplitudes grow as the cube root of the period,
/// as in Kolmogorov's turbulence, and their squares add up to 2, which gives the sum a variance of 1.
const GUSTS: [(f64, f32, DVec2); 6] = [
    (47.3, 0.805, DVec2::new(1.0, 0.0)),
    (29.1, 0.685, DVec2::new(-0.737, 0.675)),
    (17.7, 0.580, DVec2::new(0.087, -0.996)),
    (10.9, 0.494, DVec2::new(0.608, 0.794)),
    (6.7, 0.420, DVec2::new(-0.985, -0.174)),
    (4.1, 0.356, DVec2::new(0.844, -0.537)),
];
/// m/s at which they cross the water. So the longest is 380 m long, and the shortest 33 m.
const GUST_SPEED: f64 = 8.0;
/// Keeps their phases apart from those of the sea's waves, which have the same seed.
const RANDOM_STREAM: u64 = 16;

/// The wind at one moment. The default is a calm.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wind {
    /// The mean, in m/s along the world's axes. It is the same at every height.
    pub velocity: Vec3,
    /// From 0, steady, to 1, where the speed's standard deviation is 30% of its mean.
    pub gustiness: f32,
    /// Picks the gusts.
    pub seed: i64,
    /// Seconds.
    pub time: f64,
    /// Where the world's origin lies among the gusts. It changes when a game shifts its origin.
    pub origin: DVec2,
}

impl Wind {
    /// One with no gusts.
    pub fn steady(velocity: Vec3) -> Self {
        Self { velocity, ..Self::default() }
    }

    /// Whether the air is at rest everywhere.
    pub fn is_calm(&self) -> bool {
        self.velocity == Vec3::ZERO
    }

    /// The air's velocity at a point of the world.
    pub fn at(&self, point: Vec3) -> Vec3 {
        if self.gustiness == 0.0 || self.is_calm() {
            return self.velocity;
        }
        let place = point.xz().as_dvec2() + self.origin;
        let (mut along, mut across) = (0.0, 0.0);
        for (index, (period, amplitude, direction)) in (0..).zip(GUSTS) {
            let turns = (self.time - place.dot(direction) / GUST_SPEED) / period
                + random::unit(self.seed, index, RANDOM_STREAM);
            let (sin, cos) = (TAU * turns.fract() as f32).sin_cos();
            along += amplitude * cos;
            across += amplitude * if index % 2 == 0 { sin } else { -sin };
        }
        let strength = GUST_STRENGTH * self.gustiness;
        self.velocity * (1.0 + strength * along).max(0.0)
            + self.velocity.cross(Vec3::Y) * (strength * GUST_SIDEWAYS_SHARE * across)
    }

    /// The m/s of a strong gust: two standard deviations above the mean.
    pub fn gust_speed(&self) -> f32 {
        self.velocity.length() * (1.0 + 2.0 * GUST_STRENGTH * self.gustiness)
    }
}
