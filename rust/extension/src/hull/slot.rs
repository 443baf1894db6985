//! One body's hull and what is wrong with it, brought up to date on the spot.

use std::sync::Arc;

use godot::prelude::*;

use super::cache::{HullCache, Outcome};
use super::shared::SharedHull;
use super::source::{HullSource, Reading};
use crate::problems::Problems;

/// The share by which a hull's displacement may be off without a warning.
pub const MAX_MISS: f32 = 0.05;

/// When to follow an edit that is slow to derive.
#[derive(Clone, Copy, PartialEq)]
pub enum RebuildPolicy {
    AtOnce,
    /// Once it is the same on two looks in a row, so that a dragged handle costs nothing.
    OnceSettled,
}

#[derive(Default)]
pub struct HullSlot {
    outcome: Option<Outcome>,
    /// The keys of the source that is built, and of the one seen last.
    built: Option<u64>,
    seen: u64,
}

impl HullSlot {
    pub fn get(&self) -> Option<&Arc<SharedHull>> {
        self.outcome.as_ref()?.as_ref().ok()
    }

    pub(super) fn key(&self) -> Option<u64> {
        self.built
    }

    pub(super) fn set(&mut self, key: u64, outcome: Outcome) {
        (self.built, self.outcome) = (Some(key), Some(outcome));
    }

    pub fn update(&mut self, source: &Reading, policy: RebuildPolicy, cache: &HullCache) {
        let Ok(source) = source else { return *self = Self::default() };
        let key = cache.key_of(source);
        let settled = std::mem::replace(&mut self.seen, key) == key;
        let due = settled || policy == RebuildPolicy::AtOnce || self.built.is_none() || source.is_quick();
        if self.built != Some(key) && due {
            self.set(key, cache.hull_of(source));
        }
    }

    /// `path` is that of the model, or empty for the collision shapes.
    pub fn check(&self, source: &Reading, path: &NodePath, problems: &mut Problems) {
        let is_substitute = match source {
            Ok(HullSource { is_substitute, .. }) => *is_substitute,
            Err(fault) => return problems.warn(fault, fault),
        };
        if is_substitute {
            let text = format!(
                "hull_mesh (\"{path}\") holds a placeholder with no triangles, so the collision shapes are its \
                 hull. Export the server with this addon in the project, or set that mesh to Keep."
            );
            problems.warn("placeholder", text);
        }
        match &self.outcome {
            Some(Err(error)) => {
                let text = if path.is_empty() || is_substitute {
                    format!(
                        "Its collision shape {error}, so it has no hull. Give it a solid shape, or set hull_mesh."
                    )
                } else {
                    format!(
                        "hull_mesh (\"{path}\") {error}, so it has no hull. Pick another mesh, or clear the path."
                    )
                };
                problems.warn(&text, &text);
            }
            Some(Ok(shared)) if shared.miss() > MAX_MISS => {
                let text = format!(
                    "Its hull's displacement may be {:.0}% off, since its shape is too intricate or its parts are too \
                     thin. Set hull_mesh to a simpler model with the same volume.",
                    100.0 * shared.miss()
                );
                problems.warn("inexact", text);
            }
            _ => {}
        }
    }
}
