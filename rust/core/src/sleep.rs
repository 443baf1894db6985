//! When a floating body may sleep.
//!
//! Engines put a body to sleep when it is slow, and a bobbing body is slow at each end of its
//! swing. Here it must also stay put, and be where its lift says that it will end up.

use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

use crate::statics::Floating;

/// Seconds for which a body must stay put.
pub(crate) const STILL_TIME: f32 = 0.5;
/// Metres that a body, or the water around a sleeping one, may move and still count as still.
pub const STILL_DISTANCE: f32 = 2e-4;
/// Radians; 0.01°.
pub(crate) const STILL_ANGLE: f32 = 1.7e-4;
/// Metres from the rest pose. With [`STILL_DISTANCE`] it stays within 1 mm.
const REST_DISTANCE: f32 = 4e-4;
/// Radians from the rest pose; 0.02°.
const REST_ANGLE: f32 = 3.5e-4;
/// A still body that lacks this share of its weight in lift must be lying on something.
const AGROUND_SHARE: f32 = 0.02;

/// Notices when a body has stayed put.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stillness {
    position: Vec3,
    rotation: Mat3,
    seconds: f32,
}

impl Stillness {
    /// Takes the pose of each tick. True once for every half second without movement.
    pub fn update(&mut self, position: Vec3, rotation: Mat3, dt: f32) -> bool {
        let still = self.is_at(position, rotation);
        self.seconds += dt;
        let due = still && self.seconds >= STILL_TIME;
        if due || !still {
            *self = Self { position, rotation, seconds: 0.0 };
        }
        due
    }

    /// What [`Self::update`] would return.
    pub(crate) fn is_due(&self, position: Vec3, rotation: Mat3, dt: f32) -> bool {
        self.seconds + dt >= STILL_TIME && self.is_at(position, rotation)
    }

    /// Whether the last update began a new half second.
    pub(crate) fn has_restarted(&self) -> bool {
        self.seconds == 0.0
    }

    fn is_at(&self, position: Vec3, rotation: Mat3) -> bool {
        position.abs_diff_eq(self.position, STILL_DISTANCE)
            && rotation.abs_diff_eq(self.rotation, STILL_ANGLE)
    }
}

/// For a still body with the surface at `up · p = level`: the share of its weight that is left to
/// the ground if it may sleep, which is 0 afloat. `None` if it must stay awake, because it is not
/// yet at rest or because something else presses on it.
pub fn grounded_share(floating: &Floating, up: Vec3, level: f32) -> Option<f32> {
    if floating.weight <= 0.0 {
        return None;
    }
    let lift = |level: f32| floating.buoyancy.support(up, level).force / floating.weight;
    let (least, most) = (lift(level - REST_DISTANCE), lift(level + REST_DISTANCE));
    if most < 1.0 - AGROUND_SHARE {
        return Some(1.0 - lift(level));
    }
    let afloat = (least..=most).contains(&1.0) && floating.step_to_rest(up)?.length() < REST_ANGLE;
    afloat.then_some(0.0)
}
