//! Moves a part's children as the part swings. Its own node stays put, so that scripts can still place that.

use glam::Affine3A;
use godot::prelude::*;

use crate::engine::convert::{ToEngine, ToGlam};

#[derive(Default)]
pub(super) struct SwungChildren {
    /// What they were last given.
    pose: Affine3A,
    children: Vec<Child>,
    is_listed: bool,
    /// Whether the children that it has not yet seen are swung, as those of a copy are.
    is_inherited: bool,
}

struct Child {
    node: Gd<Node3D>,
    /// Its transform while the part rests. Turning it a little on every tick would let rounding add up.
    rest: Affine3A,
    /// Any other transform is a script's edit.
    shown: Transform3D,
}

impl SwungChildren {
    pub fn pose(&self) -> Transform3D {
        self.pose.engine()
    }

    pub fn has_any(&self) -> bool {
        !self.children.is_empty()
    }

    /// For a copy of a part, whose children come with that pose.
    pub fn inherit(&mut self, pose: Transform3D) {
        let pose = pose.glam();
        if self.children.is_empty() && pose.inverse().is_finite() {
            (self.pose, self.is_inherited) = (pose, true);
        }
    }

    /// For when children have come or gone.
    pub fn forget_list(&mut self) {
        self.is_listed = false;
    }

    /// `pose` leads from where the children of `part` rest to where they are to be.
    pub fn show(&mut self, part: &Gd<Node3D>, pose: Affine3A) {
        if (self.is_listed && pose == self.pose) || !pose.is_finite() {
            return;
        }
        if !std::mem::replace(&mut self.is_listed, true) {
            self.list(part);
        }
        let last = std::mem::replace(&mut self.pose, pose);
        for Child { node, rest, shown } in
            self.children.iter_mut().filter(|child| child.node.is_instance_valid())
        {
            let transform = node.get_transform();
            if transform != *shown {
                *rest = last.inverse() * transform.glam();
            }
            *shown = (pose * *rest).engine();
            node.set_transform(*shown);
        }
    }

    /// A new child is taken to be placed for a part at rest, and one that has gone is put back to that.
    fn list(&mut self, part: &Gd<Node3D>) {
        let mut known = std::mem::take(&mut self.children);
        let to_rest =
            if std::mem::take(&mut self.is_inherited) { self.pose.inverse() } else { Affine3A::IDENTITY };
        let nodes = part.get_children();
        for node in nodes.iter_shared().filter_map(|node| node.try_cast::<Node3D>().ok()) {
            let id = node.instance_id();
            if let Some(index) = known.iter().position(|child| child.node.instance_id_unchecked() == id) {
                self.children.push(known.swap_remove(index));
            } else if !node.is_set_as_top_level() {
                let shown = node.get_transform();
                self.children.push(Child { node, rest: to_rest * shown.glam(), shown });
            }
        }
        for Child { mut node, rest, shown } in known {
            if node.is_instance_valid() && node.get_transform() == shown {
                node.set_transform(rest.engine());
            }
        }
    }
}
