//! Finds nodes, and places them within one another.

use glam::{Affine3A, Mat3, Vec3};
use godot::classes::RigidBody3D;
use godot::classes::node::{ProcessMode, ProcessThreadGroup};
use godot::prelude::*;

use super::convert::ToGlam;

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

/// The same for a whole transform.
pub fn unscaled(Affine3A { matrix3, translation }: Affine3A) -> Affine3A {
    Affine3A::from_mat3_translation(without_scale(matrix3.into()), translation.into())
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

/// The rigid body that a node is, or else the nearest that it moves with.
pub fn body_at(node: &Gd<Node3D>) -> Option<Gd<RigidBody3D>> {
    std::iter::successors(Some(node.clone()), |node| node.get_parent_node_3d())
        .find_map(|node| node.try_cast().ok())
}

/// The node at `path`, without Godot's error for an absolute path from outside the tree.
pub fn find(from: &Node, path: &NodePath) -> Option<Gd<Node>> {
    (!path.is_absolute() || from.is_inside_tree()).then(|| from.get_node_or_null(path)).flatten()
}

/// The node, unless it has been freed or has left the tree.
pub fn living<T: Inherits<Node>>(id: InstanceId) -> Option<Gd<T>> {
    Gd::<T>::try_from_instance_id(id).ok().filter(|node| node.upcast_ref().is_inside_tree())
}

/// Whether `queue_free` has been called on it or on a node above it.
pub fn is_being_deleted(node: Gd<Node>) -> bool {
    std::iter::successors(Some(node), |node| node.get_parent()).any(|node| node.is_queued_for_deletion())
}

/// A node that may be freed at any time. It is quicker than [`living`], which must check the class.
pub struct WeakNode<T: GodotClass>(Gd<T>);

impl<T: Inherits<Node>> WeakNode<T> {
    pub fn new(node: Gd<T>) -> Self {
        Self(node)
    }

    /// It stays the same once the node has been freed.
    pub fn id(&self) -> InstanceId {
        self.0.instance_id_unchecked()
    }

    pub fn is_freed(&self) -> bool {
        !self.0.is_instance_valid()
    }

    /// The node, unless it has been freed or has left the tree.
    pub fn get(&self) -> Option<Gd<T>> {
        (self.0.is_instance_valid() && self.0.upcast_ref().is_inside_tree()).then(|| self.0.clone())
    }
}

/// The node, and then each of its ancestors.
fn lineage(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node.clone()), |node| node.get_parent())
}

/// Whether its process mode lets it run while the game is not paused.
pub fn runs_in_play(node: &Gd<Node>) -> bool {
    may_run(lineage(node))
}

/// The same, given that its `ancestor` runs.
pub fn runs_with(node: &Gd<Node>, ancestor: InstanceId) -> bool {
    may_run(lineage(node).take_while(|node| node.instance_id() != ancestor))
}

fn may_run(lineage: impl Iterator<Item = Gd<Node>>) -> bool {
    let mode = lineage.map(|node| node.get_process_mode()).find(|&mode| mode != ProcessMode::INHERIT);
    !matches!(mode, Some(ProcessMode::DISABLED | ProcessMode::WHEN_PAUSED))
}

/// The node whose process group makes `node` run on a sub-thread, if one does.
pub fn sub_thread_owner(node: &Gd<Node>) -> Option<Gd<Node>> {
    let owner = lineage(node).find(|node| node.get_process_thread_group() != ProcessThreadGroup::INHERIT)?;
    (owner.get_process_thread_group() == ProcessThreadGroup::SUB_THREAD).then_some(owner)
}
