//! The shelters and rivers of all levels, which every sea must know of.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use buoyancy_core::water::{River, Shelter};
use glam::Vec3;
use godot::prelude::*;

/// Something that calms a sea.
#[derive(Clone)]
pub enum Feature {
    Shelter(Shelter),
    /// With the world position that its space starts at.
    River(Arc<River>, Vec3),
}

#[derive(Default)]
pub struct LandRegistry {
    /// By node, each with its World3D.
    features: RefCell<BTreeMap<InstanceId, (InstanceId, Feature)>>,
    revision: Cell<u64>,
}

impl LandRegistry {
    /// Changes whenever a feature comes, goes or changes.
    pub fn revision(&self) -> u64 {
        self.revision.get()
    }

    /// Says what `node` is now. It is nothing while it is outside the tree.
    pub fn set(&self, node: &Gd<Node3D>, feature: Option<Feature>) {
        let space = node.is_inside_tree().then(|| node.get_world_3d()).flatten();
        let (mut features, id) = (self.features.borrow_mut(), node.instance_id());
        let had_one = match space.map(|space| space.instance_id()).zip(feature) {
            Some(entry)
                if features.get(&id).is_some_and(|old| old.0 == entry.0 && old.1.equals(&entry.1)) =>
            {
                return;
            }
            Some(entry) => features.insert(id, entry).is_some(),
            None => features.remove(&id).is_some(),
        };
        self.revision.set(self.revision.get() + u64::from(had_one || features.contains_key(&id)));
    }

    /// Those of one World3D.
    pub fn features_in(&self, space: Option<InstanceId>) -> Vec<Feature> {
        let features = self.features.borrow();
        features.values().filter(|(own, _)| Some(*own) == space).map(|(_, feature)| feature.clone()).collect()
    }
}

impl Feature {
    fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Shelter(a), Self::Shelter(b)) => a == b,
            (Self::River(a, here), Self::River(b, there)) => Arc::ptr_eq(a, b) && here == there,
            _ => false,
        }
    }
}
