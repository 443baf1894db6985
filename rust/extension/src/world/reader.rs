//! The one place that reads a rigid body into the core's terms.
//!
//! Calls into the engine are most of a floater's cost. So a tick reads the pose and the mass, the
//! velocity only if it is needed, and all else on a refresh.

use buoyancy_core::net::Kinematics;
use buoyancy_core::{Body, Inertia};
use glam::{Mat3, Quat, Vec3};
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{PhysicsDirectBodyState3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use super::handle::{Handle, RotationLocks};
use crate::engine::convert::ToGlam;
use crate::engine::nodes;
use crate::engine::settings::default_gravity;

/// The state that the physics server holds, or `None` while the body is in no space. Until its
/// first step, gravity is zero, and under Godot Physics so is the inverse inertia.
pub fn read_body(node: &RigidBody3D) -> Option<Body> {
    from_state(node.get_mass(), &*PhysicsServer3D::singleton().body_get_direct_state(node.get_rid())?)
}

/// The node's pose and motion, as they are saved and sent.
pub fn read_kinematics(node: &RigidBody3D) -> Kinematics {
    let pose = node.get_global_transform();
    Kinematics {
        position: pose.origin.glam(),
        rotation: Quat::from_mat3(&nodes::without_scale(pose.basis.glam())).normalize(),
        velocity: node.get_linear_velocity().glam(),
        spin: node.get_angular_velocity().glam(),
    }
}

/// The same with the velocity of its origin, and not of its centre of mass.
pub fn read_origin_motion(node: &RigidBody3D) -> Kinematics {
    let motion = read_kinematics(node);
    Kinematics { velocity: motion.velocity - motion.spin.cross(arm_to_center_of_mass(node)), ..motion }
}

/// From its origin, in world axes.
pub fn arm_to_center_of_mass(node: &RigidBody3D) -> Vec3 {
    let state = PhysicsServer3D::singleton().body_get_direct_state(node.get_rid());
    state.map(|state| state.get_center_of_mass().glam()).filter(|arm| arm.is_finite()).unwrap_or_default()
}

/// Whether the server has the body within `distance` of its node. It hears of a teleport only at the
/// end of the tick.
pub fn is_in_place(node: &RigidBody3D, distance: f32) -> bool {
    let state = PhysicsServer3D::singleton().body_get_direct_state(node.get_rid());
    state
        .is_some_and(|state| state.get_transform().origin.distance_to(node.get_global_position()) <= distance)
}

/// From the centre of mass of `node`, which `body` describes, to a point of the world.
pub fn arm_to(node: &RigidBody3D, body: &Body, point: Vec3) -> Vec3 {
    point - node.get_global_position().glam() - body.rotation * body.center_of_mass
}

/// Waits for the server to carry out what it has been told. It queues that when it has a thread of
/// its own, and answers a question only once the queue is empty.
pub fn await_server(any_body: Rid) {
    PhysicsServer3D::singleton().body_get_collision_layer(any_body);
}

fn from_state(mass: f32, state: &PhysicsDirectBodyState3D) -> Option<Body> {
    let rotation = nodes::without_scale(state.get_transform().basis.glam());
    let inverse_tensor = rotation.transpose() * state.get_inverse_inertia_tensor().glam() * rotation;
    let body = Body {
        rotation,
        center_of_mass: rotation.transpose() * state.get_center_of_mass().glam(),
        inertia: Inertia { mass, inverse_tensor },
        linear_velocity: state.get_linear_velocity().glam(),
        angular_velocity: state.get_angular_velocity().glam(),
        gravity: state.get_total_gravity().glam(),
    };
    (inverse_tensor.is_finite() && body.center_of_mass.is_finite() && body.gravity.is_finite())
        .then_some(body)
}

/// What is known of one body.
pub struct Reader {
    /// Inertia, centre of mass and gravity as of the last refresh. Pose and motion as last read.
    pub body: Body,
    pub origin: Vec3,
    /// Whether the engine's last step of the body was under its true gravity. Only then does the
    /// server know what that is.
    pub has_stepped: bool,
    /// False until the body is free and the engine has worked it out, which Godot Physics does in a step.
    /// A change of its locks makes it false again.
    pub knows_inertia: bool,
    /// The locks that the body had when its inertia was read.
    locks: RotationLocks,
    /// The node's `inertia` at that time.
    custom_inertia: Vector3,
    at_refresh: Option<ChangeMarkers>,
}

/// Three cheap answers that change when a refresh would find something new.
struct ChangeMarkers {
    gravity: Vector3,
    center_of_mass: Vec3,
    inverse_inertia: Vector3,
}

impl Reader {
    pub fn new(handle: &Handle) -> Self {
        let body = Body::new(Inertia::of_box(handle.mass(), Vec3::ONE), 0.0);
        Self {
            body,
            origin: Vec3::ZERO,
            has_stepped: false,
            knows_inertia: false,
            locks: [false; 3],
            custom_inertia: handle.inertia(),
            at_refresh: None,
        }
    }

    /// Returns the basis with its scale, or `None` if the position is not finite.
    pub fn read_pose(&mut self, handle: &Handle) -> Option<Mat3> {
        let transform = handle.node.get_global_transform();
        let basis = transform.basis.glam();
        (self.origin, self.body.rotation) = (transform.origin.glam(), nodes::without_scale(basis));
        self.origin.is_finite().then_some(basis)
    }

    /// As of the last step, or as a script has set it since.
    pub fn read_motion(&mut self, handle: &Handle) {
        [self.body.linear_velocity, self.body.angular_velocity] = handle.velocities().map(ToGlam::glam);
    }

    /// Slower than [`Self::read_motion`], but it includes the impulses of this tick.
    pub fn read_server_motion(&mut self, handle: &Handle) {
        let read = |state| handle.server_state(state).try_to::<Vector3>().unwrap_or_default().glam();
        self.body.linear_velocity = read(BodyState::LINEAR_VELOCITY);
        self.body.angular_velocity = read(BodyState::ANGULAR_VELOCITY);
    }

    /// The node's own flag is a tick late when a collision wakes the body.
    pub fn is_asleep(&self, handle: &Handle) -> bool {
        handle.server_state(BodyState::SLEEPING).booleanize()
    }

    /// A ragdoll's bones may not, since one cannot rest while its neighbours pull at it.
    pub fn may_sleep(&self, handle: &Handle) -> bool {
        handle.rigid().is_some_and(|node| {
            node.is_able_to_sleep()
                && [node.get_constant_force(), node.get_constant_torque()] == [Vector3::ZERO; 2]
        })
    }

    /// Whether the last step had `share` of the gravity that is known.
    pub fn had_gravity(&self, handle: &Handle, share: f32) -> bool {
        let known = self.body.gravity;
        let gravity = handle.state.as_ref().map(|state| state.get_total_gravity().glam() / share);
        gravity.is_some_and(|gravity| gravity.abs_diff_eq(known, 1e-6 * known.length()))
    }

    pub fn has_same_mass(&self, handle: &Handle) -> bool {
        handle.mass() == self.body.inertia.mass
    }

    pub fn has_same_inertia(&self, handle: &Handle) -> bool {
        let look = self.at_refresh.as_ref().zip(handle.state.as_ref());
        look.is_some_and(|(known, state)| known.inverse_inertia == state.get_inverse_inertia())
    }

    pub fn has_same_custom_inertia(&self, handle: &Handle) -> bool {
        self.custom_inertia == handle.inertia()
    }

    /// Whether the known inertia is that of a lock which has been changed since. A frozen body can wait.
    pub fn has_stale_locks(&self, handle: &Handle) -> bool {
        self.locks.contains(&true) && self.locks != handle.rotation_locks() && !handle.is_frozen()
    }

    pub fn has_same_place(&self, handle: &Handle) -> bool {
        handle.node.get_global_position().glam() == self.origin
    }

    /// Whether a refresh would find the same gravity and centre of mass, for a third of the calls.
    pub fn looks_unchanged(&self, handle: &Handle) -> bool {
        let Some((known, state)) = self.at_refresh.as_ref().zip(handle.state.as_ref()) else { return false };
        (!self.has_stepped || known.gravity == state.get_total_gravity())
            && self.is_same_point(known.center_of_mass, state.get_center_of_mass_local().glam())
    }

    /// Reads what seldom changes, and returns whether any of it has. While the body `is_carrying`
    /// water, the server has that inertia in place of the body's own.
    pub fn refresh(&mut self, handle: &Handle, is_carrying: bool) -> bool {
        let node = &handle.node;
        self.at_refresh = handle.state.as_ref().map(|state| ChangeMarkers {
            gravity: state.get_total_gravity(),
            center_of_mass: state.get_center_of_mass_local().glam(),
            inverse_inertia: state.get_inverse_inertia(),
        });
        let Some(read) = handle.state.as_ref().and_then(|state| from_state(handle.mass(), state)) else {
            return false;
        };
        let before = self.body;

        if self.has_stepped && !handle.is_sleeping() {
            self.body.gravity = read.gravity;
        } else if !self.knows_inertia {
            self.body.gravity = default_gravity().glam() * handle.gravity_scale();
        }
        self.origin = node.get_global_position().glam();
        let custom =
            handle.custom_center_of_mass().map(|point| nodes::scale_of(node).transform_point3(point.glam()));
        // An exact value that agrees with the server's is better than that.
        let mut exact = custom.into_iter().chain([before.center_of_mass]);
        self.body.center_of_mass = exact
            .find(|&point| self.is_same_point(point, read.center_of_mass))
            .unwrap_or(read.center_of_mass);

        let inertia = &mut self.body.inertia;
        if read.inertia.mass != inertia.mass {
            // Godot Physics updates the tensor only in its next step.
            if handle.inertia().glam().min_element() <= 0.0 {
                inertia.inverse_tensor *= inertia.mass / read.inertia.mass;
            }
            inertia.mass = read.inertia.mass;
        } else if !is_carrying && !handle.is_frozen() {
            self.learn_inertia(read.inertia.inverse_tensor, handle.rotation_locks());
            self.custom_inertia = handle.inertia();
        }
        (before.inertia, before.center_of_mass, before.gravity)
            != (self.body.inertia, self.body.center_of_mass, self.body.gravity)
    }

    /// Takes the engine's inverse `tensor`, unless that is false, as it is while a body is frozen. On Godot
    /// Physics, one that has just been let go still reports that it cannot turn. Torques that were sized for
    /// that would spin it.
    fn learn_inertia(&mut self, tensor: Mat3, locks: RotationLocks) {
        let can_turn = tensor != Mat3::ZERO
            && self.at_refresh.as_ref().is_some_and(|known| known.inverse_inertia != Vector3::ZERO);
        let is_true = if locks == [true; 3] { self.has_stepped } else { can_turn };
        if !is_true {
            return;
        }
        // It comes by way of world axes, so small differences are rounding.
        if !tensor.abs_diff_eq(self.body.inertia.inverse_tensor, 1e-4 * tensor.diagonal().max_element()) {
            self.body.inertia.inverse_tensor = tensor;
        }
        (self.knows_inertia, self.locks) = (true, locks);
    }

    pub fn forget_inertia(&mut self) {
        (self.knows_inertia, self.locks) = (false, [false; 3]);
        self.guess_inertia(&[]);
    }

    /// Until the engine's inertia is known, stands in for it with that of the box around `points`.
    pub fn guess_inertia(&mut self, points: &[Vec3]) {
        if !self.knows_inertia {
            let reach = points.iter().map(|&point| (point - self.body.center_of_mass).abs());
            self.body.inertia =
                Inertia::of_box(self.body.inertia.mass, 2.0 * reach.fold(Vec3::splat(0.05), Vec3::max));
        }
    }

    /// Jolt gives points of the body by way of world positions, whose rounding grows with the
    /// distance from the world's origin.
    fn is_same_point(&self, a: Vec3, b: Vec3) -> bool {
        a.abs_diff_eq(b, 1e-5 * (1.0 + b.length()) + 4.0 * f32::EPSILON * self.origin.length())
    }
}
