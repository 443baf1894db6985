//! A rider's or a vehicle's weight on one body, as a part of that body's vessel.

use buoyancy_core::parts::Weight;
use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::{Fitting, SharedPart, World};
use crate::engine::convert::ToGlam;
use crate::engine::nodes;

/// How a rider presses in one tick.
#[derive(Clone, Copy)]
pub struct Standing {
    /// The character or the vehicle.
    pub rider: InstanceId,
    /// Kilograms.
    pub mass: f32,
    /// In world space.
    pub feet: Vec3,
    /// `None` takes the body's.
    pub gravity: Option<Vec3>,
    /// m/s at which the rider has just met the body, or 0.
    pub landing_speed: f32,
}

#[derive(Default)]
pub struct Load {
    weight: SharedPart<Weight>,
    fitted: Option<Fitted>,
}

struct Fitted {
    body: InstanceId,
    rider: InstanceId,
    /// The body is no BuoyantBody, and so does not step its own parts.
    is_plain: bool,
}

impl Load {
    /// It acts from the body's next step on, until it is set again or removed.
    pub fn set(&mut self, world: &World, body: &Gd<RigidBody3D>, standing: Standing) {
        let Standing { rider, mass, feet, gravity, landing_speed } = standing;
        if !self.is_on(body) {
            self.remove(world);
            world.attach(body.instance_id(), rider, Fitting::new(&self.weight));
            self.fitted =
                Some(Fitted { body: body.instance_id(), rider, is_plain: !body.is_class("BuoyantBody") });
        }
        let pose = body.get_global_transform();
        let feet = nodes::without_scale(pose.basis.glam()).transpose() * (feet - pose.origin.glam());
        let mut slot = self.weight.lock();
        let weight = &mut slot.part;
        if weight.mass != mass {
            world.resume_ticks(body.instance_id());
        }
        (weight.mass, weight.feet, weight.gravity) = (mass, feet, gravity);
        weight.landing_speed = weight.landing_speed.max(landing_speed);
        drop(slot);
        if self.fitted.as_ref().is_some_and(|fitted| fitted.is_plain) {
            world.step_plain_body(body);
        }
    }

    pub fn is_on(&self, body: &Gd<RigidBody3D>) -> bool {
        self.fitted.as_ref().is_some_and(|fitted| fitted.body == body.instance_id())
    }

    pub fn remove(&mut self, world: &World) {
        if let Some(Fitted { body, rider, .. }) = self.fitted.take() {
            world.detach(body, rider);
            self.weight.lock().part = Weight::default();
        }
    }
}
