//! Notices when part of a body hits the water.

use glam::Vec3;
use smallvec::SmallVec;

use crate::{Body, WaterSample};

/// The slowest entry that splashes, in m/s: a fall of 5 cm.
pub const LEAST_SPEED: f32 = 1.0;
/// Seconds between one body's splashes, so that one landing gives one splash.
pub const INTERVAL: f32 = 0.25;

/// Where and how hard a body hit the water.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Splash {
    /// The point on the surface, from the body's origin, in world axes.
    pub offset: Vec3,
    /// Downward speed relative to the water, in m/s.
    pub speed: f32,
}

/// Remembers which of a body's points were wet.
#[derive(Clone, Debug, Default)]
pub struct SplashWatch {
    was_wet: SmallVec<[bool; 16]>,
    cooldown: f32,
}

impl SplashWatch {
    /// One tick. `water` has a sample for each of `points`, which are in the body's own space.
    /// `body` is asked for only on a tick in which a point enters the water.
    pub fn update(
        &mut self,
        points: &[Vec3],
        water: &[WaterSample],
        dt: f32,
        body: impl FnOnce() -> Body,
    ) -> Option<Splash> {
        // A point that starts under water has not hit it.
        self.was_wet.resize(water.len(), true);
        self.cooldown -= dt;
        let was_wet = self.was_wet.as_mut_slice();
        let entered = |index: &usize| water[*index].is_wet() && !was_wet[*index];
        // Without branches, since it runs for every point on every tick.
        let any_entered =
            was_wet.iter().zip(water).fold(false, |any, (was, now)| any | (now.is_wet() & !was));

        let mut splash = None;
        if self.cooldown <= 0.0 && any_entered {
            let body = body();
            let (mut center, mut total, mut speed) = (Vec3::ZERO, 0.0, 0.0f32);
            for index in (0..water.len()).filter(entered) {
                let sample = &water[index];
                let entry = (sample.velocity - body.velocity_at(body.arm(points[index]))).y;
                if entry >= LEAST_SPEED {
                    center += (body.rotation * points[index] + Vec3::Y * sample.depth) * entry;
                    total += entry;
                    speed = speed.max(entry);
                }
            }
            if total > 0.0 {
                self.cooldown = INTERVAL;
                splash = Some(Splash { offset: center / total, speed });
            }
        }
        for (was_wet, sample) in was_wet.iter_mut().zip(water) {
            *was_wet = sample.is_wet();
        }
        splash
    }
}
