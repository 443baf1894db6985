//! What the physics server is told about a body that differs from the node's own properties.
//!
//! The node is never changed, so no setting can be lost: ending an override copies the node's
//! value back to the server.

use buoyancy_core::Inertia;
use glam::Vec3;
use godot::classes::physics_server_3d::{BodyParameter, BodyState};
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use crate::convert::ToEngine;

#[derive(Default)]
pub(super) struct Overrides {
    carrying: bool,
    kept_awake: bool,
    gravity_reduced: bool,
}

impl Overrides {
    pub fn is_carrying(&self) -> bool {
        self.carrying
    }

    pub fn is_kept_awake(&self) -> bool {
        self.kept_awake
    }

    /// Gives a light body the inertia of the water that it carries. It is written on every tick,
    /// because setting the node's mass or inertia would overwrite it.
    pub fn carry(&mut self, node: &RigidBody3D, carried: Option<Inertia>) {
        if carried.is_none() && !self.carrying {
            return;
        }
        self.carrying = carried.is_some();
        let (mass, moments) = carried.map_or_else(
            || (node.get_mass(), node.get_inertia()),
            |inertia| {
                let inverse = inertia.inverse_tensor.diagonal();
                // Any moment will do for a locked axis. With all locked, zero means automatic.
                let inverse =
                    Vec3::select(inverse.cmpgt(Vec3::ZERO), inverse, Vec3::splat(inverse.max_element()));
                let moments = inverse.recip();
                (inertia.mass, if moments.is_finite() { moments } else { Vec3::ZERO }.engine())
            },
        );
        set(node, BodyParameter::MASS, mass);
        set(node, BodyParameter::INERTIA, moments);
    }

    /// Godot Physics would put a wet body to sleep at the slow end of any bob.
    pub fn keep_awake(&mut self, node: &RigidBody3D, awake: bool) {
        if awake || self.kept_awake {
            self.kept_awake = awake;
            let can_sleep = !awake && node.is_able_to_sleep();
            PhysicsServer3D::singleton().body_set_state(
                node.get_rid(),
                BodyState::CAN_SLEEP,
                &can_sleep.to_variant(),
            );
        }
    }

    /// A sleeping body gets no lift, and whatever wakes it may do so after its own tick. Taking
    /// the lift off its weight makes that one step right.
    pub fn reduce_gravity(&mut self, node: &RigidBody3D, share: Option<f32>) {
        if share.is_some() || self.gravity_reduced {
            self.gravity_reduced = share.is_some();
            set(node, BodyParameter::GRAVITY_SCALE, node.get_gravity_scale() * share.unwrap_or(1.0));
        }
    }

    pub fn end_all(&mut self, node: &RigidBody3D) {
        self.carry(node, None);
        self.keep_awake(node, false);
        self.reduce_gravity(node, None);
    }
}

fn set(node: &RigidBody3D, parameter: BodyParameter, value: impl ToGodot) {
    PhysicsServer3D::singleton().body_set_param(node.get_rid(), parameter, &value.to_variant());
}
