//! What is the same for every node during one physics tick, read from the engine once.

use std::cell::Cell;

use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;

/// Settings and nodes that have no change signal are read again after this many ticks.
pub const REFRESH_TICKS: u64 = 8;

/// What a quick look would miss, such as a renamed node, is found after this many.
const AUDIT_TICKS: u64 = 64;

#[derive(Clone, Copy)]
pub struct Tick {
    pub frame: u64,
    /// Seconds that the physics will step. 0 in a pause and at time scale 0, when the engines
    /// keep any force that is applied and release the sum later.
    pub dt: f64,
}

thread_local! {
    static CURRENT: Cell<Option<Tick>> = const { Cell::new(None) };
}

impl Tick {
    /// `node` must be in the tree.
    pub fn current(node: &Node) -> Self {
        let frame = Engine::singleton().get_physics_frames();
        CURRENT.get().filter(|tick| tick.frame == frame).unwrap_or_else(|| Self::read(node))
    }

    /// Reads it afresh, for when the pause has changed during the tick.
    pub fn read(node: &Node) -> Self {
        let dt = if node.get_tree().is_paused() { 0.0 } else { node.get_physics_process_delta_time() };
        let tick = Self { frame: Engine::singleton().get_physics_frames(), dt };
        CURRENT.set(Some(tick));
        tick
    }

    /// Makes the next node read it afresh.
    pub fn forget() {
        CURRENT.set(None);
    }

    /// True once every [`REFRESH_TICKS`], on a tick that differs from node to node.
    pub fn is_refresh_for(&self, node: InstanceId) -> bool {
        self.frame % REFRESH_TICKS == turn_of(node) % REFRESH_TICKS
    }

    /// True on one refresh in every [`AUDIT_TICKS`].
    pub fn is_audit_for(&self, node: InstanceId) -> bool {
        self.frame % AUDIT_TICKS == turn_of(node) % AUDIT_TICKS
    }
}

/// A number that is spread evenly over nodes.
pub fn turn_of(node: InstanceId) -> u64 {
    (node.to_i64() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56
}

pub fn in_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

pub fn uses_jolt() -> bool {
    ProjectSettings::singleton().get_setting("physics/3d/physics_engine").stringify() == "Jolt Physics"
}

/// The project's default gravity, in m/s².
pub fn default_gravity() -> Vector3 {
    let setting = |name: &str| ProjectSettings::singleton().get_setting(name);
    let strength: f32 = setting("physics/3d/default_gravity").try_to_relaxed().unwrap_or(9.8);
    setting("physics/3d/default_gravity_vector").try_to().unwrap_or(Vector3::DOWN) * strength
}

/// Calls `action` once all nodes have had their turn, unless the object has been freed by then.
/// gdext's own `run_deferred` does not check that.
pub fn defer<T: GodotClass>(object: &Gd<T>, action: fn(Gd<T>)) {
    let id = object.instance_id();
    Callable::from_fn("deferred", move |_| Gd::try_from_instance_id(id).into_iter().for_each(action))
        .call_deferred(&[]);
}
