//! The one place that pushes or moves a rigid body, and changes how the engine treats it.
//!
//! Mass, gravity and sleep are overridden in the physics server alone. The node keeps the user's
//! values, so no setting can be lost: ending an override copies the node's value back.

use buoyancy_core::drag::Damping;
use buoyancy_core::net::Kinematics;
use buoyancy_core::{Body, Inertia, Push};
use glam::{Affine3A, Vec3};
use godot::classes::physics_server_3d::{BodyDampMode, BodyMode, BodyParameter, BodyState};
use godot::classes::rigid_body_3d::{DampMode, FreezeMode};
use godot::classes::{Engine, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use super::handle::{BodyKind, Handle};
use super::reader::arm_to_center_of_mass;
use super::tick::Tick;
use crate::engine::calls::callable;
use crate::engine::convert::{ToEngine, ToGlam};
use crate::engine::nodes;

/// Seconds for which a body that has left the water or a line is still kept awake, once it has stopped rising.
/// Godot Physics' own sleep timer stands still meanwhile, and would stop it at the top of its leap.
pub const MIN_FALL_TIME: f32 = 0.125;
/// Metres. A force and a torque that meet farther out are applied separately.
const MAX_ARM: f32 = 1e3;
/// The share of gravity that a floating body rests with: 2⁻⁴⁰. It moves nothing, yet unlike zero it
/// still shows when gravity changes.
const MIN_GRAVITY_SHARE: f32 = 1.0 / (1u64 << 40) as f32;
/// The share by which the inertia of a flooded body may be out of date.
const INERTIA_TOLERANCE: f32 = 0.02;

/// Applies `force` at a point of the world, to any body. It does nothing to one that is frozen, disabled
/// or out of the tree. Godot Physics would store the force up, and Jolt would print an error.
pub fn push_at(node: &RigidBody3D, force: Vec3, point: Vec3) {
    if force == Vec3::ZERO || !force.is_finite() || !node.is_inside_tree() {
        return;
    }
    let (mut server, body) = (PhysicsServer3D::singleton(), node.get_rid());
    let offset = point - node.get_global_position().glam();
    let is_simulated = server.body_get_space(body).is_valid()
        && matches!(server.body_get_mode(body), BodyMode::RIGID | BodyMode::RIGID_LINEAR);
    if is_simulated && offset.is_finite() {
        server.body_apply_force_ex(body, force.engine()).position(offset.engine()).done();
    }
}

/// Keeps any body from sleeping, or leaves that to its node again.
pub fn keep_awake(node: &RigidBody3D, awake: bool) {
    let can_sleep = !awake && node.is_able_to_sleep();
    PhysicsServer3D::singleton().body_set_state(
        node.get_rid(),
        BodyState::CAN_SLEEP,
        &can_sleep.to_variant(),
    );
}

/// For a plain body that has lost what held it up. Godot Physics would leave one that has long hung still asleep in
/// mid-air, even if it were woken, unless a single step gave it speed enough.
pub fn wake_to_fall(node: &Gd<RigidBody3D>) {
    keep_awake(node, true);
    let (id, timer) = (
        node.instance_id(),
        node.get_tree().create_timer_ex(MIN_FALL_TIME.into()).process_always(false).done(),
    );
    let end =
        move || Gd::<RigidBody3D>::try_from_instance_id(id).iter().for_each(|node| keep_awake(node, false));
    if let Some(mut timer) = timer {
        timer.connect("timeout", &callable("end_fall", end));
    }
}

/// Gives a body a saved pose and motion.
pub fn place(node: &mut Gd<RigidBody3D>, kinematics: &Kinematics) {
    set_pose(node, kinematics);
    node.set_linear_velocity(kinematics.velocity.engine());
    node.set_angular_velocity(kinematics.spin.engine());
}

/// The same for a velocity that is its origin's.
pub fn place_origin(node: &mut Gd<RigidBody3D>, kinematics: &Kinematics) {
    let velocity = kinematics.velocity + kinematics.spin.cross(arm_to_center_of_mass(node));
    place(node, &Kinematics { velocity, ..*kinematics });
}

/// Tells the server at once, and not at the end of the tick.
pub fn set_pose(node: &mut Gd<RigidBody3D>, kinematics: &Kinematics) {
    let pose = pose_for(node, kinematics);
    node.set_global_transform(pose);
    node.force_update_transform();
}

/// Makes a kinematic body reach that pose in the server's next step.
pub fn move_kinematic(node: &mut Gd<RigidBody3D>, kinematics: &Kinematics, is_teleport: bool) {
    if is_teleport {
        // It would sweep there, through all that is in between.
        node.set_freeze_mode(FreezeMode::STATIC);
        set_pose(node, kinematics);
        node.set_freeze_mode(FreezeMode::KINEMATIC);
    }
    let pose = pose_for(node, kinematics);
    PhysicsServer3D::singleton().body_set_state(node.get_rid(), BodyState::TRANSFORM, &pose.to_variant());
}

/// Makes it a body that only [`move_kinematic`] moves.
pub fn make_kinematic(node: &mut Gd<RigidBody3D>) {
    node.set_freeze_mode(FreezeMode::KINEMATIC);
    node.set_freeze_enabled(true);
    // Godot Physics adds the last velocity that was set to a kinematic body's real one.
    for state in [BodyState::LINEAR_VELOCITY, BodyState::ANGULAR_VELOCITY] {
        PhysicsServer3D::singleton().body_set_state(node.get_rid(), state, &Vector3::ZERO.to_variant());
    }
}

/// A body that is not to be frozen keeps the motion that it had.
pub fn set_freeze(node: &mut Gd<RigidBody3D>, is_frozen: bool, mode: FreezeMode) {
    let (velocity, spin) = (node.get_linear_velocity(), node.get_angular_velocity());
    node.set_freeze_enabled(is_frozen);
    node.set_freeze_mode(mode);
    if !is_frozen {
        node.set_linear_velocity(velocity);
        node.set_angular_velocity(spin);
    }
}

/// Lets it pass through everything, or leaves that to its node again.
pub fn ignore_obstacles(node: &RigidBody3D, ignores: bool) {
    let mask = if ignores { 0 } else { node.get_collision_mask() };
    PhysicsServer3D::singleton().body_set_collision_mask(node.get_rid(), mask);
}

/// The global transform, with the scale that the body has now.
fn pose_for(node: &RigidBody3D, kinematics: &Kinematics) -> Transform3D {
    (Affine3A::from_rotation_translation(kinematics.rotation, kinematics.position) * nodes::scale_of(node))
        .engine()
}

/// What one body has been told.
#[derive(Default)]
pub struct Writer {
    damping: Option<Damping>,
    lacks_default_damping: bool,
    /// The last push, if the server has another mass for it than the node's.
    carrying: Option<CarryingPush>,
    /// Whether the body has been frozen or disabled since the last push.
    was_held: bool,
    is_kept_awake: bool,
    mode: Mode,
}

#[derive(Clone, Copy)]
struct CarryingPush {
    frame: u64,
    inertia: Inertia,
    force: Vec3,
    torque: Vec3,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    /// It is pushed on every tick.
    #[default]
    Active,
    /// No time passes, and it has no gravity.
    TimeStopped,
    /// It is not pushed, and has only this share of its gravity. The engine may put it to sleep.
    Resting(f32),
    /// The engine has done so.
    Asleep,
}

impl Writer {
    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn is_carrying(&self) -> bool {
        self.carrying.is_some()
    }

    pub fn is_kept_awake(&self) -> bool {
        self.is_kept_awake
    }

    /// The damping switch.
    pub fn switch_damping(&mut self, handle: &mut Handle, damping: Damping) {
        if self.damping != Some(damping) {
            self.set_damping(handle, damping);
        }
    }

    pub fn set_damping(&mut self, handle: &mut Handle, damping: Damping) {
        self.damping = Some(damping);
        let BodyKind::Rigid(node) = &mut handle.kind else { return };
        // In the default mode the project's damping is added, and a drag of 0 would not be 0.
        node.set_linear_damp_mode(DampMode::REPLACE);
        node.set_angular_damp_mode(DampMode::REPLACE);
        node.set_linear_damp(damping.linear);
        node.set_angular_damp(damping.angular);
    }

    /// For a body whose damping is its user's. While it is wet it goes without the project's, which would
    /// hold it back in a current.
    pub fn drop_default_damping(&mut self, handle: &Handle, is_wet: bool) {
        if std::mem::replace(&mut self.lacks_default_damping, is_wet) != is_wet {
            let mode = if is_wet { BodyDampMode::REPLACE.ord() } else { handle.linear_damp_mode() };
            set_parameter(handle, BodyParameter::LINEAR_DAMP_MODE, mode);
        }
    }

    /// For a body that is frozen or disabled, in place of a push.
    pub fn hold(&mut self) {
        self.was_held = true;
    }

    /// Applies the sum of a tick's loads. If it `may_round`, the body keeps an inertia that is nearly the one asked for.
    pub fn push(&mut self, handle: &mut Handle, body: &Body, push: &Push, may_round: bool, tick: Tick) {
        // Godot Physics keeps a force that came just before a hold for the first step after it. If that was
        // sized for more than twice the mass, the body keeps that mass for the step, and goes without a push.
        let mass = push.carried.unwrap_or(body.inertia).mass;
        if std::mem::take(&mut self.was_held)
            && let Some(last) = self.carrying.filter(|last| last.inertia.mass > 2.0 * mass)
        {
            return carry(handle, Some(last.inertia));
        }
        if !push.is_finite() {
            return;
        }
        let Push { mut force, torque, mut carried, .. } = *push;
        if carried.is_some() || self.is_carrying() {
            match carried
                .zip(self.carrying)
                .filter(|(wanted, last)| may_round && still_has(handle, &last.inertia, wanted))
            {
                Some((wanted, last)) => {
                    // The weight stays exact.
                    force += body.gravity * (wanted.mass - last.inertia.mass);
                    carried = Some(last.inertia);
                }
                None => carry(handle, carried),
            }
            self.carrying = carried.map(|inertia| CarryingPush { frame: tick.frame, inertia, force, torque });
        }
        let Some(state) = &mut handle.state else { return };
        // Plain lift is one upward force at one place, which takes one call.
        if force.y > 0.0 && [force.x, force.z, torque.y] == [0.0; 3] {
            let place = body.rotation * body.center_of_mass + Vec3::new(torque.z, 0.0, -torque.x) / force.y;
            if place.length_squared() < MAX_ARM * MAX_ARM {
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

    /// Takes the lift off the body's weight, so that the engine can put it to sleep. Jolt never does
    /// that to a body that is being pushed.
    pub fn begin_rest(&mut self, handle: &mut Handle, weight_share: f32, stop: bool) {
        if stop {
            handle.stop();
        }
        let share = weight_share.max(MIN_GRAVITY_SHARE);
        scale_gravity(handle, share);
        self.keep_awake(handle, false);
        self.mode = Mode::Resting(share);
    }

    /// For a resting body that the engine has put to sleep. Godot Physics would let a gentle push
    /// wake it for one step only, and nobody would hear of that.
    pub fn confirm_sleep(&mut self, handle: &Handle) {
        self.keep_awake(handle, true);
        set_state(handle, BodyState::SLEEPING, true);
        self.mode = Mode::Asleep;
    }

    /// At time scale 0, Jolt adds up the gravity of every tick and releases it in the first real step.
    pub fn suspend_gravity(&mut self, handle: &Handle) {
        if self.mode == Mode::Active && !handle.is_sleeping() {
            scale_gravity(handle, 0.0);
            self.mode = Mode::TimeStopped;
        }
    }

    /// Gives the body its gravity back, and wakes it, unless it is active already.
    pub fn activate(&mut self, handle: &Handle) {
        if std::mem::take(&mut self.mode) != Mode::Active {
            scale_gravity(handle, 1.0);
            set_state(handle, BodyState::SLEEPING, false);
        }
    }

    /// Godot Physics would put a wet body to sleep at the slow end of any bob.
    pub fn keep_awake(&mut self, handle: &Handle, awake: bool) {
        if awake || self.is_kept_awake {
            self.is_kept_awake = awake;
            set_state(handle, BodyState::CAN_SLEEP, !awake && handle.can_sleep());
        }
    }

    /// Ends every override.
    pub fn release(&mut self, handle: &Handle) {
        self.activate(handle);
        self.take_back_carrying_push(handle);
        self.stop_carrying(handle);
        self.drop_default_damping(handle, false);
        self.keep_awake(handle, false);
    }

    /// Gives the body its own mass and inertia back.
    pub fn stop_carrying(&mut self, handle: &Handle) {
        if self.carrying.take().is_some() {
            carry(handle, None);
        }
    }

    /// Cancels the last push if the engine has yet to step the body with it. It was sized for the carried
    /// water, and would launch a body that has only its own mass.
    fn take_back_carrying_push(&self, handle: &Handle) {
        let (engine, mut server) = (Engine::singleton(), PhysicsServer3D::singleton());
        if let Some(CarryingPush { frame, force, torque, .. }) = self.carrying
            && engine.is_in_physics_frame()
            && engine.get_physics_frames() == frame
            && server.body_get_space(handle.rid).is_valid()
        {
            server.body_apply_central_force(handle.rid, (-force).engine());
            server.body_apply_torque(handle.rid, (-torque).engine());
        }
    }
}

/// Whether the inertia that the server was `told` is near the one that is `wanted`, and has not been overwritten by
/// a script that has set the node's. Asking takes a fraction of the time that telling does.
fn still_has(handle: &Handle, told: &Inertia, wanted: &Inertia) -> bool {
    let is_near = |a: f32, b: f32| (a - b).abs() <= INERTIA_TOLERANCE * b;
    let (moments, server) = (told.inverse_tensor.diagonal(), PhysicsServer3D::singleton());
    is_near(told.mass, wanted.mass)
        && (0..3).all(|axis| is_near(moments[axis], wanted.inverse_tensor.diagonal()[axis]))
        && server.body_get_param(handle.rid, BodyParameter::MASS).try_to().is_ok_and(|mass: f32| mass == told.mass)
        // Jolt sorts its moments.
        && handle.state.as_ref().is_some_and(|state| is_near(state.get_inverse_inertia().glam().element_sum(), moments.element_sum()))
}

/// Gives a body the inertia of the water that it carries. It is written on every tick that does not find it
/// there still, because setting the node's mass or inertia would overwrite it.
fn carry(handle: &Handle, carried: Option<Inertia>) {
    let (mass, moments) = carried.map_or_else(
        || (handle.mass(), handle.inertia()),
        |inertia| {
            let inverse = inertia.inverse_tensor.diagonal();
            // Any moment will do for a locked axis. With all locked, zero means automatic.
            let inverse =
                Vec3::select(inverse.cmpgt(Vec3::ZERO), inverse, Vec3::splat(inverse.max_element()));
            let moments = inverse.recip();
            (inertia.mass, if moments.is_finite() { moments } else { Vec3::ZERO }.engine())
        },
    );
    set_parameter(handle, BodyParameter::MASS, mass);
    set_parameter(handle, BodyParameter::INERTIA, moments);
}

fn scale_gravity(handle: &Handle, share: f32) {
    set_parameter(handle, BodyParameter::GRAVITY_SCALE, handle.gravity_scale() * share);
}

fn set_parameter(handle: &Handle, parameter: BodyParameter, value: impl ToGodot) {
    PhysicsServer3D::singleton().body_set_param(handle.rid, parameter, &value.to_variant());
}

fn set_state(handle: &Handle, state: BodyState, value: bool) {
    PhysicsServer3D::singleton().body_set_state(handle.rid, state, &value.to_variant());
}
