//! The ways to reach one rigid body.

use godot::classes::{PhysicsDirectBodyState3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

pub struct Handle {
    pub node: Gd<RigidBody3D>,
    pub rid: Rid,
    /// The server keeps it for as long as the body, and it saves looking the body up on every call.
    /// `None` while the body is in no space.
    pub state: Option<Gd<PhysicsDirectBodyState3D>>,
}

impl Handle {
    pub fn new(node: Gd<RigidBody3D>) -> Self {
        Self { rid: node.get_rid(), node, state: None }
    }

    pub fn id(&self) -> InstanceId {
        self.node.instance_id_unchecked()
    }

    pub fn find_state(&mut self) {
        self.state = PhysicsServer3D::singleton().body_get_direct_state(self.rid);
    }
}
