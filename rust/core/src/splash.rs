//! Notices when part of a body hits the water.

use std::cell::LazyCell;
use std::mem;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use crate::compatibility::LEAST_SPEED;
use crate::{Body, WaterSample};

/// The slowest entry that splashes, in m/s: a fall of 5 cm.
pub const MIN_SPEED: f32 = 1.0;
/// Seconds between one body's splashes, so that one landing gives one splash.
pub const INTERVAL: f32 = 0.25;

const BITS: usize = u64::BITS as usize;

/// Where and how hard a body hit the water.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Splash {
    /// The point on the surface, from the body's origin, in world axes.
    pub offset: Vec3,
    /// Downward speed relative to the water, in m/s.
    pub speed: f32,
}

/// Remembers which of a body's points were dry.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SplashWatch {
    /// A bit for each point, in line for up to 192 points. None is set at first, since a point
    /// that starts under water has not hit it.
    was_dry: SmallVec<[u64; 3]>,
    cooldown: f32,
}

impl SplashWatch {
    /// Whether a point that was dry is wet in `water`.
    pub(crate) fn has_entry(&self, water: &[WaterSample]) -> bool {
        self.was_dry.iter().zip(water.chunks(BITS)).any(|(&was_dry, water)| {
            was_dry != 0
                && water.iter().enumerate().any(|(i, sample)| sample.is_wet() && was_dry >> i & 1 == 1)
        })
    }

    /// One tick. `water` has a sample for each of `points`, which are in the body's own space.
    /// `body` is asked for only on a tick in which a point enters the water.
    pub fn update(
        &mut self,
        points: &[Vec3],
        water: &[WaterSample],
        dt: f32,
        body: impl FnOnce() -> Body,
    ) -> Option<Splash> {
        self.was_dry.resize(water.len().div_ceil(BITS), 0);
        self.cooldown -= dt;
        let body = LazyCell::new(body);
        let (mut center, mut total, mut speed) = (Vec3::ZERO, 0.0, 0.0f32);
        for ((was_dry, water), points) in
            self.was_dry.iter_mut().zip(water.chunks(BITS)).zip(points.chunks(BITS))
        {
            let dry =
                water.iter().enumerate().fold(0, |bits, (i, sample)| bits | u64::from(!sample.is_wet()) << i);
            let present = u64::MAX >> (BITS - water.len());
            let mut entered = mem::replace(was_dry, dry) & !dry & present;
            while entered != 0 && self.cooldown <= 0.0 {
                let index = entered.trailing_zeros() as usize;
                entered &= entered - 1;
                let (point, sample) = (points[index], &water[index]);
                let entry = (sample.velocity - body.velocity_at(body.arm(point))).y;
                if entry >= MIN_SPEED {
                    center += (body.rotation * point + Vec3::Y * sample.depth) * entry;
                    total += entry;
                    speed = speed.max(entry);
                }
            }
        }
        (total > 0.0).then(|| {
            self.cooldown = INTERVAL;
            Splash { offset: center / total, speed }
        })
    }
}
