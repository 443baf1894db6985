//! The rigid body that carries a character, and how far it has done so.

use buoyancy_core::passenger::MOVE_TOLERANCE;
use buoyancy_core::rider;
use glam::{Affine3A, Mat3, Vec3};
use godot::classes::{RigidBody3D, StaticBody3D};
use godot::prelude::*;

use crate::engine::convert::ToGlam;
use crate::engine::nodes::{self, WeakNode};

/// Metres between two ticks that no walking explains.
pub const MAX_WALKING_MOVE: f32 = 0.3;
/// Metres. A character that is put farther from its place on deck is no longer on that ride.
pub const TELEPORT: f32 = 3.0;
/// Radians in a tick that a deck's spin may leave unexplained.
const TURN_TOLERANCE: f32 = 0.01;

pub struct Deck {
    pub node: WeakNode<RigidBody3D>,
    /// As of the last move.
    pose: Affine3A,
    /// Where the feet last stood or were held, in the deck's space.
    foothold: Vec3,
    /// That point's, in m/s. In a jump, the upward part stays as it was at take-off.
    pub velocity: Vec3,
    /// Seconds for which the character has been in free flight, if it is.
    pub flight: Option<f32>,
    /// In this tick, so that the physics server may not have it there yet.
    pub was_teleported: bool,
    /// A static body that the feet are on, such as a lift or a conveyor belt, and its last pose in the deck.
    part: Option<(WeakNode<StaticBody3D>, Affine3A)>,
}

/// What may have moved a deck.
#[derive(Clone, Copy, PartialEq)]
pub enum Mover {
    /// A physics step of that many seconds, and any script between the ticks.
    Physics(f32),
    /// A script within the tick.
    Script,
}

impl Mover {
    fn seconds(self) -> f32 {
        if let Self::Physics(seconds) = self { seconds } else { 0.0 }
    }
}

/// What a deck's move does to its rider.
#[derive(Clone, Copy, Default)]
pub struct Carry {
    pub shift: Vec3,
    /// That of a child of the deck at the character's origin.
    pub rigid_shift: Vec3,
    /// Radians about the vertical.
    pub turn: f32,
    /// Whether the deck was put there, and did not travel.
    pub is_jump: bool,
    /// Whether it was put too far to have passed what lies between.
    pub is_teleport: bool,
}

impl Deck {
    /// For feet at that point of the world.
    pub fn new(node: &Gd<RigidBody3D>, feet: Vec3, velocity: Vec3) -> Self {
        let pose = node.get_global_transform().glam();
        let foothold = pose.matrix3.inverse() * (feet - Vec3::from(pose.translation));
        Self {
            node: WeakNode::new(node.clone()),
            pose,
            foothold,
            velocity,
            flight: None,
            was_teleported: false,
            part: None,
        }
    }

    /// For feet on that static part of the deck.
    pub fn on_part(self, part: Option<Gd<StaticBody3D>>) -> Self {
        let placed = |part: Gd<StaticBody3D>| {
            let pose = nodes::transform_within(&part.clone().upcast(), self.node.get()?.instance_id())?;
            Some((WeakNode::new(part), pose))
        };
        Self { part: part.and_then(placed), ..self }
    }

    pub fn part(&self) -> Option<Gd<StaticBody3D>> {
        self.part.as_ref()?.0.get()
    }

    /// In world space.
    pub fn foothold(&self) -> Vec3 {
        self.pose.transform_point3(self.foothold)
    }

    pub fn local_foothold(&self) -> Vec3 {
        self.foothold
    }

    pub fn pose(&self) -> &Affine3A {
        &self.pose
    }

    /// Takes the deck's move since the last call, for a character that is at `position`. The engine's own
    /// platform motion follows the tangent, and so creeps outward in a turn.
    pub fn advance(
        &mut self,
        node: &Gd<RigidBody3D>,
        mover: Mover,
        position: Vec3,
        is_placed: bool,
    ) -> Carry {
        let mut carry = self.follow_body(node, mover, position, is_placed);
        if let Some((shift, turn)) = self.follow_part(node, mover) {
            (carry.shift, carry.turn) = (carry.shift + shift, carry.turn + turn);
        }
        if carry.shift.is_finite() { carry } else { Carry::default() }
    }

    /// The shift and the turn that a part adds by its own motion.
    fn follow_part(&mut self, node: &Gd<RigidBody3D>, mover: Mover) -> Option<(Vec3, f32)> {
        let (part, foothold) = (self.part().filter(|_| self.flight.is_none())?, self.foothold());
        let pose = nodes::transform_within(&part.clone().upcast(), node.instance_id())?;
        let before = std::mem::replace(&mut self.part.as_mut()?.1, pose);
        let (local_shift, turn) =
            if pose == before { (Vec3::ZERO, 0.0) } else { rider::carry(&before, &pose, self.foothold) };
        let spin = part.get_constant_angular_velocity().glam();
        let belt = part.get_constant_linear_velocity().glam()
            + spin.cross(foothold - part.get_global_position().glam());
        let shift = self.pose.transform_vector3(local_shift) + belt * mover.seconds();
        self.foothold += self.pose.matrix3.inverse() * shift;
        Some((shift, turn * self.pose.matrix3.y_axis.normalize_or_zero().y + spin.y * mover.seconds()))
    }

    fn follow_body(
        &mut self,
        node: &Gd<RigidBody3D>,
        mover: Mover,
        position: Vec3,
        is_placed: bool,
    ) -> Carry {
        let (foothold, pose) = (self.foothold(), node.get_global_transform().glam());
        let (before, seconds) = (std::mem::replace(&mut self.pose, pose), mover.seconds());
        if pose == before {
            self.was_teleported = false;
            self.note_velocity(Vec3::ZERO, seconds);
            return Carry::default();
        }
        let (mut shift, turn) = rider::carry(&before, &pose, foothold);

        // Asking for the deck's velocity takes time, and a steady move needs no explaining.
        let mut travel = shift;
        let mut is_jump = false;
        if is_placed || shift.distance(self.velocity * seconds) > MOVE_TOLERANCE || seconds == 0.0 {
            let expected = velocity_at(node, self.foothold()) * seconds;
            is_jump = shift.distance(expected) > MOVE_TOLERANCE + 0.25 * expected.length()
                || (turn - node.get_angular_velocity().y * seconds).abs() > TURN_TOLERANCE;
            travel = if is_jump { expected } else { shift };
        }
        self.note_velocity(travel, seconds);
        // A boat that a script drives is frozen, and may be fast.
        let is_teleport =
            is_jump && shift.length() > if node.is_freeze_enabled() { TELEPORT } else { MAX_WALKING_MOVE };
        self.was_teleported = mover == Mover::Script && is_teleport;
        let rigid_shift = if is_placed { rider::carry(&before, &pose, position).0 } else { shift };

        if self.flight.is_some() {
            // In the air, the rider keeps the deck's heading and place but not its heaving.
            let lift = shift.y - travel.y;
            shift.y = self.velocity.y * seconds + if lift.abs() > MAX_WALKING_MOVE { lift } else { 0.0 };
            let arm = position - foothold;
            shift += Mat3::from_rotation_y(turn) * arm - arm;
        }
        Carry { shift, rigid_shift, turn, is_jump, is_teleport }
    }

    fn note_velocity(&mut self, travel: Vec3, seconds: f32) {
        let velocity = travel / seconds;
        if velocity.is_finite() {
            self.velocity = if self.flight.is_some() { velocity.with_y(self.velocity.y) } else { velocity };
        }
    }
}

/// Roughly, since it takes the origin for the centre of mass.
pub fn velocity_at(node: &RigidBody3D, point: Vec3) -> Vec3 {
    let arm = point - node.get_global_position().glam();
    node.get_linear_velocity().glam() + node.get_angular_velocity().glam().cross(arm)
}
