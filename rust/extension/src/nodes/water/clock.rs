//! The clock that a water's waves move by.

use glam::{DVec2, Vec3, Vec3Swizzles};
use godot::classes::Engine;
use godot::prelude::*;

use crate::engine::settings::in_editor;
use crate::world::World;

#[derive(Clone, Copy, Default)]
pub struct WaveClock {
    pub seconds: f64,
    /// The last tick that has been counted, and the seconds that it added.
    frame: u64,
    pub step: f64,
    /// Metres that the current has carried the ripples.
    pub drift: DVec2,
}

impl WaveClock {
    /// Counts the present tick as done, without adding it.
    pub fn skip_to_now(&mut self) {
        self.frame = Engine::singleton().get_physics_frames();
    }

    /// Its reading in the present tick. If that is not counted yet, which a worker thread may not do, it
    /// is taken to be as long as the last.
    pub fn expected_seconds(&self) -> f64 {
        self.seconds
            + if Engine::singleton().get_physics_frames() == self.frame + 1 { self.step } else { 0.0 }
    }

    /// Adds the present tick of the water `node`, unless that has been done.
    pub fn count_tick(&mut self, node: &Node, current: Vec3) {
        let frame = Engine::singleton().get_physics_frames();
        if std::mem::replace(&mut self.frame, frame) == frame {
            return;
        }
        let world = World::get().filter(|_| !in_editor() && node.is_inside_tree() && node.can_process());
        self.step = world.map_or(0.0, |world| world.clock.tick(node).dt);
        self.seconds += self.step;
        let drift = current.xz().as_dvec2() * self.step;
        self.drift += if drift.is_finite() { drift } else { DVec2::ZERO };
    }
}
