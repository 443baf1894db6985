//! A body's two-way link with the physics engine: what is read from it, and what is applied.

use buoyancy_core::{Body, Inertia, Push};
use glam::{Mat3, Vec3};
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{PhysicsDirectBodyState3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use super::overrides::Overrides;
use crate::convert::{ToEngine, ToGlam};
use crate::rigid;
use crate::tick::default_gravity;

/// Metres. A force and a torque that meet farther out are applied separately.
const FARTHEST_ARM: f32 = 1e3;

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
    /// The server keeps it for as long as the body. It saves looking the body up on every call.
    state: Option<Gd<PhysicsDirectBodyState3D>>,
    /// What [`Self::traits`] gave at the last refresh.
    known_traits: Option<[Vector3; 3]>,
}

impl EngineLink {
    pub fn new(node: Gd<RigidBody3D>) -> Self {
        let body = Body::new(Inertia::of_box(node.get_mass(), Vec3::ONE), 0.0);
        let (rid, overrides) = (node.get_rid(), Overrides::default());
        Self {
            node,
            rid,
            body,
            origin: Vec3::ZERO,
            overrides,
            stepped: false,
            inertia_known: false,
            held: false,
            state: None,
            known_traits: None,
        }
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

    /// Whether a refresh would find nothing new, for a third of the calls.
    pub fn looks_unchanged(&self) -> bool {
        self.known_traits.is_some() && self.known_traits == self.traits()
    }

    fn traits(&self) -> Option<[Vector3; 3]> {
        let state = self.state.as_ref()?;
        Some([state.get_total_gravity(), state.get_center_of_mass_local(), state.get_inverse_inertia()])
    }

    /// Reads what seldom changes, and returns whether any of it has.
    pub fn refresh(&mut self) -> bool {
        self.state = PhysicsServer3D::singleton().body_get_direct_state(self.rid);
        self.known_traits = self.traits();
        let Some(read) = rigid::read(&self.node) else { return false };
        let before = self.body;
        let body = &mut self.body;

        if self.stepped && !self.node.is_sleeping() {
            body.gravity = read.gravity;
        } else if !self.inertia_known {
            body.gravity = default_gravity().glam() * self.node.get_gravity_scale();
        }
        // Both come by way of world axes, so small differences are rounding.
        if !read.center_of_mass.abs_diff_eq(body.center_of_mass, 1e-5 * (1.0 + read.center_of_mass.length()))
        {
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
        (before.inertia, before.center_of_mass, before.gravity)
            != (body.inertia, body.center_of_mass, body.gravity)
    }

    /// Stands in for the engine's inertia with that of the box around `points`.
    pub fn guess_inertia(&mut self, points: &[Vec3]) {
        let reach = points.iter().map(|&point| (point - self.body.center_of_mass).abs());
        self.body.inertia =
            Inertia::of_box(self.body.inertia.mass, 2.0 * reach.fold(Vec3::splat(0.05), Vec3::max));
    }

    pub fn apply(&mut self, push: &Push) {
        // Carrying water replaces the engine's inertia, which must be learnt first.
        if !push.is_finite() || (push.carried.is_some() && !self.inertia_known) {
            return;
        }
        self.overrides.carry(&self.node, push.carried);
        let Some(state) = &mut self.state else { return };
        let Push { force, torque, .. } = *push;
        // Plain lift is one upward force at one place, which takes one call.
        if force.y > 0.0 && [force.x, force.z, torque.y] == [0.0; 3] {
            let place =
                self.body.rotation * self.body.center_of_mass + Vec3::new(torque.z, 0.0, -torque.x) / force.y;
            if place.length_squared() < FARTHEST_ARM * FARTHEST_ARM {
                return state.apply_force_ex(force.engine()).position(place.engine()).done();
            }
        }
        if force != Vec3::ZERO {
            state.apply_central_force_ex().force(force.engine()).done();
        }
        if torque != Vec3::ZERO {
            state.apply_torque(torque.engine());
        }
    }

    /// For a body that has left its space, as a disabled one does.
    pub fn forget_state(&mut self) {
        self.state = None;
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
