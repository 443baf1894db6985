//! What is the same for every node during one physics tick, read from the engine once.

use std::cell::Cell;

use godot::classes::Engine;
use godot::prelude::*;

/// Settings and nodes that have no change signal are read again after this many ticks.
pub const REFRESH_TICKS: u64 = 8;

/// What a quick look would miss, such as a renamed node, is found after this many.
const FULL_REFRESH_TICKS: u64 = 64;

#[derive(Clone, Copy)]
pub struct Tick {
    pub frame: u64,
    /// Seconds that the physics will step. 0 in a pause and at time scale 0, when the engines
    /// keep any force that is applied and release the sum later.
    pub dt: f64,
}

/// Keeps the present [`Tick`].
#[derive(Default)]
pub struct Clock(Cell<Option<Tick>>);

impl Clock {
    /// `node` must be in the tree.
    pub fn tick(&self, node: &Node) -> Tick {
        let frame = Engine::singleton().get_physics_frames();
        self.0.get().filter(|tick| tick.frame == frame).unwrap_or_else(|| {
            let dt = if node.get_tree().is_paused() { 0.0 } else { node.get_physics_process_delta_time() };
            self.0.set(Some(Tick { frame, dt }));
            Tick { frame, dt }
        })
    }

    /// Makes the next node read it afresh, for when the pause may have changed within the tick.
    pub fn forget(&self) {
        self.0.set(None);
    }
}

impl Tick {
    /// True once every [`REFRESH_TICKS`], on a tick that differs from node to node.
    pub fn is_refresh_for(&self, node: InstanceId) -> bool {
        self.frame % REFRESH_TICKS == phase_of(node) % REFRESH_TICKS
    }

    /// True on one refresh in every [`FULL_REFRESH_TICKS`].
    pub fn is_full_refresh_for(&self, node: InstanceId) -> bool {
        self.frame % FULL_REFRESH_TICKS == phase_of(node) % FULL_REFRESH_TICKS
    }
}

/// A number that is spread evenly over nodes.
pub fn phase_of(node: InstanceId) -> u64 {
    (node.to_i64() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56
}
