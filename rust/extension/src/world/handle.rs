//! The ways to reach one body, and the settings that its node holds.

use godot::classes::physics_server_3d::{BodyAxis, BodyState};
use godot::classes::rigid_body_3d::CenterOfMassMode;
use godot::classes::{PhysicalBone3D, PhysicsBody3D, PhysicsDirectBodyState3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

pub struct Handle {
    pub node: Gd<PhysicsBody3D>,
    pub kind: BodyKind,
    pub rid: Rid,
    /// The server keeps it for as long as the body, and it saves looking the body up on every call.
    /// `None` while the body is in no space.
    pub state: Option<Gd<PhysicsDirectBodyState3D>>,
}

/// The two classes that forces move. Godot gives them the same methods, but no common base.
#[derive(Clone)]
pub enum BodyKind {
    Rigid(Gd<RigidBody3D>),
    Bone(Gd<PhysicalBone3D>),
}

/// Whether a body is kept from turning about X, Y and Z.
pub type RotationLocks = [bool; 3];

/// The same expression for either kind.
macro_rules! either {
    ($kind:expr, $node:ident => $expression:expr) => {
        match $kind {
            BodyKind::Rigid($node) => $expression,
            BodyKind::Bone($node) => $expression,
        }
    };
}

impl BodyKind {
    pub fn of(node: Gd<Node>) -> Option<Self> {
        node.try_cast().map(Self::Rigid).or_else(|node| node.try_cast().map(Self::Bone)).ok()
    }
}

impl Handle {
    pub fn new(kind: BodyKind) -> Self {
        let node: Gd<PhysicsBody3D> = either!(&kind, node => node.clone().upcast());
        Self { rid: node.get_rid(), node, kind, state: None }
    }

    pub fn id(&self) -> InstanceId {
        self.node.instance_id_unchecked()
    }

    pub fn find_state(&mut self) {
        self.state = PhysicsServer3D::singleton().body_get_direct_state(self.rid);
    }

    pub fn server_state(&self, state: BodyState) -> Variant {
        PhysicsServer3D::singleton().body_get_state(self.rid, state)
    }

    pub fn rigid(&self) -> Option<&Gd<RigidBody3D>> {
        if let BodyKind::Rigid(node) = &self.kind { Some(node) } else { None }
    }

    pub fn mass(&self) -> f32 {
        either!(&self.kind, node => node.get_mass())
    }

    /// Zero if it is automatic.
    pub fn inertia(&self) -> Vector3 {
        self.rigid().map_or(Vector3::ZERO, |node| node.get_inertia())
    }

    pub fn custom_center_of_mass(&self) -> Option<Vector3> {
        let node = self.rigid().filter(|node| node.get_center_of_mass_mode() == CenterOfMassMode::CUSTOM)?;
        Some(node.get_center_of_mass())
    }

    pub fn gravity_scale(&self) -> f32 {
        either!(&self.kind, node => node.get_gravity_scale())
    }

    /// The ordinal of its `linear_damp_mode`, which is the server's too.
    pub fn linear_damp_mode(&self) -> i32 {
        either!(&self.kind, node => node.get_linear_damp_mode().ord())
    }

    /// Linear, and angular.
    pub fn velocities(&self) -> [Vector3; 2] {
        either!(&self.kind, node => [node.get_linear_velocity(), node.get_angular_velocity()])
    }

    pub fn stop(&mut self) {
        either!(&mut self.kind, node => {
            node.set_linear_velocity(Vector3::ZERO);
            node.set_angular_velocity(Vector3::ZERO);
        })
    }

    /// Whether no force can move it.
    pub fn is_frozen(&self) -> bool {
        match &self.kind {
            BodyKind::Rigid(node) => node.is_freeze_enabled(),
            BodyKind::Bone(node) => !node.clone().is_simulating_physics(),
        }
    }

    pub fn rotation_locks(&self) -> RotationLocks {
        if self.rigid().is_some_and(|node| node.is_lock_rotation_enabled()) {
            return [true; 3];
        }
        [BodyAxis::ANGULAR_X, BodyAxis::ANGULAR_Y, BodyAxis::ANGULAR_Z]
            .map(|axis| self.node.get_axis_lock(axis))
    }

    pub fn can_sleep(&self) -> bool {
        either!(&self.kind, node => node.is_able_to_sleep())
    }

    /// A rigid body's node is a tick late when a collision wakes it.
    pub fn is_sleeping(&self) -> bool {
        self.rigid()
            .map_or_else(|| self.server_state(BodyState::SLEEPING).booleanize(), |node| node.is_sleeping())
    }
}
