//! The velocity of a point that a script or an animation moves, worked out from its places.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Seconds. A move after a longer pause starts a new motion.
const MAX_PAUSE: f32 = 0.11;
/// m/s. Anything faster acts as this.
const MAX_SPEED: f32 = 100.0;
/// Less than this share of a point's distance from its origin is rounding.
const ROUNDING: f32 = 1e-6;

/// Tells steady motion from a jump.
///
/// The velocity is the median of the last three moves, and none unless all three go much the same way. So a jump counts for
/// nothing, and nor do the two of a rudder that keys put from one side to the other. Each move is spread
/// over the time since the one before, since an animation may run at fewer frames than the physics has ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MotionEstimate {
    place: Option<Vec3>,
    /// m/s, the newest first.
    moves: [Vec3; 3],
    /// Seconds since the last move, and between the last two.
    pause: f32,
    interval: f32,
}

impl MotionEstimate {
    /// Takes the point's place on every tick.
    pub fn update(&mut self, place: Vec3, dt: f32) {
        let last = *self.place.get_or_insert(place);
        if place.abs_diff_eq(last, ROUNDING * (1.0 + place.abs().max_element())) {
            self.pause = (self.pause + dt).min(MAX_PAUSE);
            if self.pause == MAX_PAUSE {
                self.moves = Default::default();
            }
            return;
        }
        self.interval = if self.pause < MAX_PAUSE { self.pause + dt } else { dt };
        let velocity = (place - last) / self.interval;
        let velocity = velocity.clamp_length_max(MAX_SPEED);
        (self.place, self.pause, self.moves) = (Some(place), 0.0, [velocity, self.moves[0], self.moves[1]]);
    }

    /// m/s, in the axes of the places.
    pub fn velocity(&self) -> Vec3 {
        let [a, b, c] = self.moves;
        let is_steady = self.pause <= self.interval && a.dot(b) > 0.0 && b.dot(c) > 0.0;
        if is_steady { a.min(b).max(a.max(b).min(c)) } else { Vec3::ZERO }
    }

    /// Whether it has moved so lately that this may be the start of a motion.
    pub fn has_just_moved(&self) -> bool {
        self.pause < MAX_PAUSE && self.moves[0] != Vec3::ZERO
    }
}
