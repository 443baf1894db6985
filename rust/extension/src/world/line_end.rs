//! One end of a line: reads where it is and what holds it, and pulls on a body that is not the line's own.

use buoyancy_core::Body;
use buoyancy_core::motion::MotionEstimate;
use buoyancy_core::parts::Pull;
use buoyancy_core::parts::line::End;
use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::reader::read_body;
use super::{Fitting, SharedPart, World, writer};
use crate::engine::convert::ToGlam;
use crate::engine::nodes::{self, WeakNode};

/// A plain body is not given a pull that is straight down, and less than this share of its weight.
const SLIGHT_SHARE: f32 = 0.02;

#[derive(Default)]
pub(super) struct LineEnd {
    holder: Option<Holder>,
    /// For an end that only scripts and animations move.
    motion: MotionEstimate,
    /// How many lines the holder has.
    pub line_count: usize,
}

/// The rigid body that an end is on.
struct Holder {
    node: WeakNode<RigidBody3D>,
    id: InstanceId,
    /// Its inertia as of the last refresh, while forces can move it.
    known: Option<Body>,
    /// Where the end is, in metres along its axes.
    point: Vec3,
    is_buoyant: bool,
    /// The part by which a BuoyantBody is pulled, so that it can sleep on a steady pull.
    pull: Option<SharedPart<Pull>>,
}

impl LineEnd {
    pub fn holder(&self) -> Option<InstanceId> {
        self.holder.as_ref().map(|holder| holder.id)
    }

    /// Whether it is on a rigid body that forces could not move when it was last read.
    pub fn is_held(&self) -> bool {
        self.holder.as_ref().is_some_and(|holder| holder.known.is_none())
    }

    /// Puts it on that body, or on none. Returns whether that is a change. `line` is the line's node.
    pub fn set_holder(&mut self, world: &World, line: InstanceId, body: Option<Gd<RigidBody3D>>) -> bool {
        if body.as_ref().map(Gd::instance_id) == self.holder() {
            return false;
        }
        if let Some(Holder { id, pull: Some(_), .. }) = self.holder.take() {
            world.parts.remove(id, line);
            world.resume_ticks(id);
        }
        self.holder = body.map(|body| Holder {
            id: body.instance_id(),
            is_buoyant: body.is_class("BuoyantBody"),
            node: WeakNode::new(body),
            known: None,
            point: Vec3::ZERO,
            pull: None,
        });
        true
    }

    /// The line no longer holds this end up.
    pub fn let_go(&self) {
        let plain = self.holder.as_ref().filter(|holder| !holder.is_buoyant);
        plain.and_then(|holder| holder.node.get()).iter().for_each(writer::wake_to_fall);
    }

    /// The end at `position` in this tick.
    pub fn read(&mut self, position: Vec3, is_refresh: bool, dt: f32) -> End {
        self.motion.update(position, dt);
        let velocity = self.motion.velocity();
        let Some((node, holder)) = self.holder.as_mut().and_then(|holder| Some((holder.node.get()?, holder)))
        else {
            return End::driven(position, velocity, f32::INFINITY);
        };
        let (mass, pose) = (node.get_mass(), node.get_global_transform());
        let rotation = nodes::without_scale(pose.basis.glam());
        holder.point = rotation.transpose() * (position - pose.origin.glam());
        // Godot Physics has no inertia for a body until it has stepped it.
        let is_current = |body: &Body| body.inertia.mass == mass && body.inertia.inverse_tensor != Mat3::ZERO;
        holder.known = match node.is_freeze_enabled() {
            true => None,
            false => holder.known.filter(|body| !is_refresh && is_current(body)).or_else(|| read_body(&node)),
        };
        let Some(known) = holder.known else { return End::driven(position, velocity, mass) };
        let (linear_velocity, angular_velocity) =
            (node.get_linear_velocity().glam(), node.get_angular_velocity().glam());
        let body = Body { rotation, linear_velocity, angular_velocity, ..known };
        End::on_body(position, &body, body.arm(holder.point), self.line_count)
    }

    /// Pulls its holder in this tick, after [`Self::read`].
    pub fn pull(&mut self, world: &World, line: InstanceId, pull: Pull, position: Vec3) {
        let Some(holder) = &mut self.holder else { return };
        if !holder.is_buoyant {
            // Any force keeps a body awake on Jolt, and an anchor on a slack chain only bears the last link.
            let is_slight = |body: Body| {
                pull.force.xz() == Vec2::ZERO && pull.force.length() < SLIGHT_SHARE * body.weight()
            };
            let node = holder.node.get().filter(|_| !holder.known.is_some_and(is_slight));
            return node
                .into_iter()
                .for_each(|node| writer::push_at(&node, pull.force, position + pull.shift));
        }
        let part = holder.pull.get_or_insert_with(|| {
            let part = SharedPart::default();
            world.parts.insert(holder.id, line, Fitting::new(&part));
            part
        });
        let last = std::mem::replace(&mut part.lock().part, Pull { point: holder.point, ..pull });
        if last.force != pull.force {
            world.resume_ticks(holder.id);
        }
    }
}
