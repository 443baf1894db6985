//! Tells whether the physics server has taken a step.
//!
//! Ticks can come without steps: after `PhysicsServer3D.set_active(false)`, in a space that is not
//! active, and when a pause begins in mid-tick. The server adds up the forces of all such ticks, and
//! releases them at once. It has no way to ask, so each space gets one hidden body that collides with
//! nothing and creeps along. If that has moved, there has been a step.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use godot::classes::physics_server_3d::{BodyDampMode, BodyParameter, BodyState};
use godot::classes::{PhysicsServer3D, World3D};
use godot::prelude::*;

use super::World;
use super::tick::Tick;

/// One node's view of its space's steps.
pub struct StepWatch {
    counter: Option<Rc<StepCounter>>,
    seen: Option<u64>,
}

impl StepWatch {
    pub fn new(world: &World, node: &Node3D) -> Self {
        Self { counter: node.get_world_3d().map(|space| world.step_counters.of(space)), seen: None }
    }

    /// True the first time, and then only if there has been a step since it was last true.
    pub fn has_stepped(&mut self, tick: Tick) -> bool {
        let count = self.counter.as_ref().map(|counter| counter.count(tick));
        std::mem::replace(&mut self.seen, count) != count
    }
}

/// A counter lasts as long as it is watched.
#[derive(Default)]
pub(super) struct StepCounters(RefCell<Vec<Weak<StepCounter>>>);

impl StepCounters {
    fn of(&self, space: Gd<World3D>) -> Rc<StepCounter> {
        let mut counters = self.0.borrow_mut();
        counters.retain(|counter| counter.strong_count() > 0);
        let known = counters.iter().filter_map(Weak::upgrade).find(|counter| counter.space == space);
        known.unwrap_or_else(|| {
            let counter = Rc::new(StepCounter::new(space));
            counters.push(Rc::downgrade(&counter));
            counter
        })
    }
}

struct StepCounter {
    /// Held so that it outlasts the body in it.
    space: Gd<World3D>,
    body: Rid,
    shape: Rid,
    count: Cell<u64>,
    frame: Cell<Option<u64>>,
}

impl StepCounter {
    fn new(space: Gd<World3D>) -> Self {
        let mut server = PhysicsServer3D::singleton();
        let (body, shape) = (server.body_create(), server.sphere_shape_create());
        server.shape_set_data(shape, &0.1.to_variant());
        server.body_add_shape(body, shape);
        server.body_set_collision_layer(body, 0);
        server.body_set_collision_mask(body, 0);
        server.body_set_param(body, BodyParameter::GRAVITY_SCALE, &0.0.to_variant());
        server.body_set_param(body, BodyParameter::LINEAR_DAMP_MODE, &BodyDampMode::REPLACE.to_variant());
        server.body_set_state(body, BodyState::CAN_SLEEP, &false.to_variant());
        server.body_set_space(body, space.get_space());
        server.body_set_state(body, BodyState::LINEAR_VELOCITY, &(Vector3::RIGHT * 0.01).to_variant());
        Self { space, body, shape, count: Cell::new(0), frame: Cell::new(None) }
    }

    /// Grows by one if there has been any step since the last call.
    fn count(&self, tick: Tick) -> u64 {
        if self.frame.replace(Some(tick.frame)) != Some(tick.frame) {
            let mut server = PhysicsServer3D::singleton();
            let start = Transform3D::IDENTITY.to_variant();
            if server.body_get_state(self.body, BodyState::TRANSFORM) != start {
                self.count.set(self.count.get() + 1);
                // Back at the origin, no step is short enough to be lost in rounding.
                server.body_set_state(self.body, BodyState::TRANSFORM, &start);
            }
        }
        self.count.get()
    }
}

impl Drop for StepCounter {
    fn drop(&mut self) {
        let mut server = PhysicsServer3D::singleton();
        server.free_rid(self.body);
        server.free_rid(self.shape);
    }
}
