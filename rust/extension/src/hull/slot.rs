//! One body's hull, and when it follows an edit.

use std::sync::Arc;

use godot::prelude::*;

use super::cache::{HullCache, SharedHull};
use super::source::HullSource;
use crate::problems::Problems;

/// When to follow an edit that is slow to derive.
#[derive(Clone, Copy, PartialEq)]
pub enum RebuildPolicy {
    AtOnce,
    /// Once it is the same on two looks in a row, so that an animated oar or a dragged handle costs nothing.
    OnceSettled,
}

#[derive(Default)]
pub struct HullSlot {
    hull: Option<Arc<SharedHull>>,
    /// The keys of the source that is built, and of the one seen last.
    built: Option<u64>,
    seen: u64,
    fault: Option<Box<str>>,
}

impl HullSlot {
    pub fn get(&self) -> Option<&Arc<SharedHull>> {
        self.hull.as_ref()
    }

    pub fn is_built_from(&self, source: &HullSource, cache: &HullCache) -> bool {
        self.built == Some(cache.key_of(source))
    }

    /// `path` is that of the model, or empty for the collision shapes.
    pub fn update(
        &mut self,
        source: &Result<HullSource, String>,
        path: &NodePath,
        policy: RebuildPolicy,
        cache: &HullCache,
        problems: &mut Problems,
    ) {
        match source {
            Ok(source) => self.follow(source, path, policy, cache),
            Err(fault) => *self = Self { fault: Some(fault[..].into()), ..Self::default() },
        }
        if let Some(fault) = self.fault.as_deref() {
            problems.warn(fault, fault);
        }
    }

    fn follow(&mut self, source: &HullSource, path: &NodePath, policy: RebuildPolicy, cache: &HullCache) {
        let key = cache.key_of(source);
        let settled = std::mem::replace(&mut self.seen, key) == key;
        let due = settled || policy == RebuildPolicy::AtOnce || self.built.is_none() || source.is_quick();
        if self.built == Some(key) || !due {
            return;
        }
        self.built = Some(key);
        let outcome = cache.hull_of(source);
        self.fault = outcome.as_ref().err().map(|error| {
            if path.is_empty() {
                format!(
                    "Its collision shape {error}, so it has no hull. Give it a solid shape, or set hull_mesh."
                )
            } else {
                format!(
                    "hull_mesh (\"{path}\") {error}, so it has no hull. Pick another mesh, or clear the path."
                )
            }
            .into()
        });
        self.hull = outcome.ok();
    }
}
