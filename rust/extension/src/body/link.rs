//! A body's two-way link with the physics engine: what is read from it, and what is applied.

use buoyancy_core::{Body, Inertia, Push};
use glam::{Mat3, Vec3};
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use super::overrides::Overrides;
use crate::convert::{ToEngine, ToGlam};
use crate::rigid;
use crate::tick::default_gravity;

pub(super) struct EngineLink {
    pub node: Gd<RigidBody3D>,
    pub rid: Rid,
    /// Inertia, centre of mass and gravity as of the last refresh. Motion as last read.
    pub body: Body,
    pub origin: Vec3,
    pub overrides: Overrides,
    /// Whether the engine has stepped the body since it last slept, froze or entered the tree.
    /// Only then does the server know its gravity.
    pub stepped: bool,
    /// False until the engine has worked it out, which Godot Physics does in the first step.
    pub inertia_known: bool,
    held: bool,
}

impl EngineLink {
    pub fn new(node: Gd<RigidBody3D>) -> Self {
        let body = Body::new(Inertia::of_box(node.get_mass(), Vec3::ONE), 0.0);
        let (rid, overrides) = (node.get_rid(), Overrides::default());
        Self { node, rid, body, origin: Vec3::ZERO, overrides, stepped: false, inertia_known: false, held: false }
    }

    /// Reads the pose. False if it is not finite.
    pub fn read_pose(&mut self) -> bool {
        let transform = self.node.get_global_transform();
        self.origin = transform.origin.glam();
        self.body.rotation = rigid::without_scale(transform.basis.glam());
        self.origin.is_finite()
    }

    pub fn read_motion(&mut self) -> Body {
        self.body.linear_velocity = self.node.get_linear_velocity().glam();
        self.body.angular_velocity = self.node.get_angular_velocity().glam();
        self.body
    }

    /// Reads what seldom changes, and returns whether any of it has.
    pub fn refresh(&mut self) -> bool {
        let Some(read) = rigid::read(&self.node) else { return false };
        let before = self.body;
        let body = &mut self.body;

        if self.stepped && !self.node.is_sleeping() {
            body.gravity = read.gravity;
        } else if !self.inertia_known {
            body.gravity = default_gravity().glam() * self.node.get_gravity_scale();
        }
        // Both come by way of world axes, so small differences are rounding.
        if !read.center_of_mass.abs_diff_eq(body.center_of_mass, 1e-5 * (1.0 + read.center_of_mass.length())) {
            body.center_of_mass = read.center_of_mass;
        }
        let tensor = read.inertia.inverse_tensor;
        if read.inertia.mass != body.inertia.mass {
            // Godot Physics updates the tensor only in its next step.
            if self.node.get_inertia().glam().min_element() <= 0.0 {
                body.inertia.inverse_tensor *= body.inertia.mass / read.inertia.mass;
            }
            body.inertia.mass = read.inertia.mass;
        } else if !self.overrides.is_carrying() && (self.stepped || tensor != Mat3::ZERO) {
            if !tensor.abs_diff_eq(body.inertia.inverse_tensor, 1e-4 * tensor.diagonal().max_element()) {
                body.inertia.inverse_tensor = tensor;
            }
            self.inertia_known = true;
        }
        (before.inertia, before.center_of_mass, before.gravity) != (body.inertia, body.center_of_mass, body.gravity)
    }

    /// Stands in for the engine's inertia with that of the box around `points`.
    pub fn guess_inertia(&mut self, points: &[Vec3]) {
        let reach = points.iter().map(|&point| (point - self.body.center_of_mass).abs());
        self.body.inertia = Inertia::of_box(self.body.inertia.mass, 2.0 * reach.fold(Vec3::splat(0.05), Vec3::max));
    }

    pub fn apply(&mut self, push: &Push) {
        // Carrying water replaces the engine's inertia, which must be learnt first.
        if !push.is_finite() || (push.carried.is_some() && !self.inertia_known) {
            return;
        }
        self.overrides.carry(&self.node, push.carried);
        let mut server = PhysicsServer3D::singleton();
        if push.force != Vec3::ZERO {
            server.body_apply_central_force(self.rid, push.force.engine());
        }
        if push.torque != Vec3::ZERO {
            server.body_apply_torque(self.rid, push.torque.engine());
        }
    }

    /// Turns gravity off while no time passes, and returns `timeless`. At time scale 0, Jolt adds up
    /// the gravity of every tick and releases it in the first real step.
    pub fn hold_still(&mut self, timeless: bool, asleep: bool) -> bool {
        let hold = timeless && !asleep;
        if hold != self.held && (self.held || !self.node.is_sleeping()) {
            (self.held, self.stepped) = (hold, false);
            self.overrides.reduce_gravity(&self.node, hold.then_some(0.0));
        }
        timeless
    }

    /// The node's own flag is a tick late when a collision wakes the body.
    pub fn is_sleeping(&self) -> bool {
        PhysicsServer3D::singleton().body_get_state(self.rid, BodyState::SLEEPING).booleanize()
    }

    pub fn wake(&mut self) {
        PhysicsServer3D::singleton().body_set_state(self.rid, BodyState::SLEEPING, &false.to_variant());
    }
}
