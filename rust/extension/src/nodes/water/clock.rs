//! The clock that a water's waves move by.

use glam::{DVec2, Vec3, Vec3Swizzles};
use godot::classes::Engine;
use godot::prelude::*;

use crate::engine::settings::in_editor;
use crate::world::World;

#[derive(Clone, Copy, Default)]
pub struct WaveClock {
    pub seconds: f64,
    /// The same, but never set: wakes and ripples move by this.
    pub elapsed: f64,
    /// The last tick that has been counted, and the seconds that it added.
    frame: u64,
    pub step: f64,
    /// Metres that the current has carried the water.
    pub drift: DVec2,
}

impl WaveClock {
    /// Counts the present tick as done, without adding it.
    pub fn skip_to_now(&mut self) {
        self.frame = Engine::singleton().get_physics_frames();
    }

    /// Seconds by which it is behind the present tick. If that is not counted yet, which a worker thread
    /// may not do, it is taken to be as long as the last.
    pub fn lag(&self) -> f64 {
        if Engine::singleton().get_physics_frames() == self.frame + 1 { self.step } else { 0.0 }
    }

    /// The drift that many seconds on.
    pub fn drift_at(&self, seconds: f64, current: Vec3) -> DVec2 {
        self.drift + current.xz().as_dvec2() * seconds
    }

    /// Adds the present tick of the water `node`, unless that has been done. `current` must be finite.
    pub fn count_tick(&mut self, node: &Node, current: Vec3) {
        let frame = Engine::singleton().get_physics_frames();
        if std::mem::replace(&mut self.frame, frame) == frame {
            return;
        }
        let world = World::get().filter(|_| !in_editor() && node.is_inside_tree() && node.can_process());
        self.step = world.map_or(0.0, |world| world.clock.tick(node).dt);
        self.seconds += self.step;
        self.elapsed += self.step;
        self.drift = self.drift_at(self.step, current);
    }
}
