//! A replica that is simulated here, ahead of its authority, because this peer steers it.

use buoyancy_core::net::{Kinematics, Prediction};
use godot::classes::RigidBody3D;
use godot::prelude::*;

use crate::world::World;
use crate::world::reader::read_origin_motion;
use crate::world::writer::{ignore_obstacles, place_origin};

pub struct Predicted {
    pub prediction: Prediction,
    ignores_obstacles: bool,
}

impl Predicted {
    /// Frees a body that was `shown` from a snapshot of that epoch.
    pub fn start(world: &World, body: &mut Gd<RigidBody3D>, shown: &Kinematics, epoch: u8) -> Self {
        world.set_predicted(body.instance_id(), true);
        body.set_freeze_enabled(false);
        super::resume(body);
        place_origin(body, shown);
        Self { prediction: Prediction::new(epoch), ignores_obstacles: false }
    }

    /// For the tick at `time` of the authority's clock.
    pub fn correct(&mut self, body: &mut Gd<RigidBody3D>, time: f64, dt: f64) {
        if let Some(correction) = self.prediction.correct(time, dt as f32, &read_origin_motion(body)) {
            place_origin(body, &correction.kinematics);
            if correction.is_teleport {
                super::resume(body);
                body.reset_physics_interpolation();
            }
        }
        let is_blocked = self.prediction.is_blocked();
        if std::mem::replace(&mut self.ignores_obstacles, is_blocked) != is_blocked {
            ignore_obstacles(body, is_blocked);
        }
    }

    /// The body with that id may have been freed.
    pub fn end(self, world: &World, id: InstanceId) {
        world.set_predicted(id, false);
        if let Ok(body) = Gd::<RigidBody3D>::try_from_instance_id(id) {
            ignore_obstacles(&body, false);
        }
    }
}
