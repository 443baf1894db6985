//! Reads any RigidBody3D into the core's terms, and places nodes within it.

use buoyancy_core::{Body, Inertia};
use glam::{Affine3A, Mat3, Vec3};
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use crate::convert::{ToEngine, ToGlam};

/// The state that the physics server holds, or `None` while the body is in no space. Until its
/// first step, gravity is zero, and under Godot Physics so is the inverse inertia.
pub fn read(node: &RigidBody3D) -> Option<Body> {
    let state = PhysicsServer3D::singleton().body_get_direct_state(node.get_rid())?;
    let rotation = without_scale(state.get_transform().basis.glam());
    let inverse_tensor = rotation.transpose() * state.get_inverse_inertia_tensor().glam() * rotation;
    let body = Body {
        rotation,
        center_of_mass: rotation.transpose() * state.get_center_of_mass().glam(),
        inertia: Inertia { mass: node.get_mass(), inverse_tensor },
        linear_velocity: state.get_linear_velocity().glam(),
        angular_velocity: state.get_angular_velocity().glam(),
        gravity: state.get_total_gravity().glam(),
    };
    (inverse_tensor.is_finite() && body.center_of_mass.is_finite() && body.gravity.is_finite())
        .then_some(body)
}

/// From the centre of mass of `node`, which `body` describes, to a point of the world.
pub fn arm_to(node: &RigidBody3D, body: &Body, point: Vec3) -> Vec3 {
    point - node.get_global_position().glam() - body.rotation * body.center_of_mass
}

/// Applies `force` at a point of the world. It does nothing to a frozen body, on which Godot
/// Physics would store it up.
pub fn push(node: &RigidBody3D, force: Vec3, point: Vec3) {
    let offset = point - node.get_global_position().glam();
    if force != Vec3::ZERO && force.is_finite() && offset.is_finite() && !node.is_freeze_enabled() {
        let mut server = PhysicsServer3D::singleton();
        server.body_apply_force_ex(node.get_rid(), force.engine()).position(offset.engine()).done();
    }
}

/// Waits for the server to carry out what it has been told. It queues that when it has a thread of
/// its own, and answers a question only once the queue is empty.
pub fn await_server(any_body: Rid) {
    PhysicsServer3D::singleton().body_get_collision_layer(any_body);
}

/// The rotation of a basis that may be scaled.
pub fn without_scale(basis: Mat3) -> Mat3 {
    let lengths =
        Vec3::new(basis.x_axis.length_squared(), basis.y_axis.length_squared(), basis.determinant());
    if lengths.abs_diff_eq(Vec3::ONE, 1e-5) {
        return basis;
    }
    let x = basis.x_axis.normalize_or(Vec3::X);
    let y = basis.y_axis.reject_from_normalized(x).normalize_or(Vec3::Y);
    Mat3::from_cols(x, y, x.cross(y))
}

/// The scale that remains of a node's global basis once its rotation is taken out. The core works
/// in metres along the body's axes, so local positions are multiplied by this.
pub fn scale_of(node: &Node3D) -> Affine3A {
    let basis = if node.is_inside_tree() { node.get_global_basis() } else { node.get_basis() }.glam();
    let scale = without_scale(basis).transpose() * basis;
    // Exactly none, where rounding in the rotation would look like an edit on every tick.
    if scale.abs_diff_eq(Mat3::IDENTITY, 1e-4) {
        return Affine3A::IDENTITY;
    }
    let rounded = |axis: Vec3| (axis * 1e4).round() / 1e4;
    Affine3A::from_mat3(Mat3::from_cols(rounded(scale.x_axis), rounded(scale.y_axis), rounded(scale.z_axis)))
}

/// The transform from `node` to `ancestor`, or `None` if it does not move with that node. It
/// multiplies local transforms, since global ones lose precision far from the origin.
pub fn transform_within(node: &Gd<Node3D>, ancestor: InstanceId) -> Option<Affine3A> {
    let (mut node, mut transform) = (node.clone(), Affine3A::IDENTITY);
    while node.instance_id() != ancestor {
        transform = node.get_transform().glam() * transform;
        node = node.get_parent_node_3d()?;
    }
    Some(transform)
}

/// The node at `path`, without Godot's error for an absolute path from outside the tree.
pub fn find(from: &Node, path: &NodePath) -> Option<Gd<Node>> {
    (!path.is_absolute() || from.is_inside_tree()).then(|| from.get_node_or_null(path)).flatten()
}

/// The node, unless it has been freed or has left the tree.
pub fn living<T: Inherits<Node>>(id: InstanceId) -> Option<Gd<T>> {
    Gd::<T>::try_from_instance_id(id).ok().filter(|node| node.upcast_ref().is_inside_tree())
}
