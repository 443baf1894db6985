//! From a body's collision shapes or model to its hull, derived once however many bodies share it.

mod cache;
mod recipe;
pub mod revisions;

use std::sync::Arc;

use godot::classes::RigidBody3D;
use godot::prelude::*;

pub use cache::SharedHull;
use recipe::Recipe;
pub use recipe::{Form, Part};

use crate::problems::Problems;

/// When to follow an edit that is slow to derive.
#[derive(Clone, Copy, PartialEq)]
pub enum Follow {
    AtOnce,
    /// Once it is the same on two looks in a row, so that an animated oar or a dragged handle costs nothing.
    OnceSettled,
}

/// One body's hull, and what it was made from.
#[derive(Default)]
pub struct HullSlot {
    hull: Option<Arc<SharedHull>>,
    /// The hashes of the recipe that is built, and of the one seen last.
    built: Option<u64>,
    seen: u64,
    fault: Option<String>,
}

impl HullSlot {
    pub fn get(&self) -> Option<&Arc<SharedHull>> {
        self.hull.as_ref()
    }

    /// Looks at the shapes, or at the model that `path` leads to.
    pub fn update(
        &mut self,
        body: &Gd<RigidBody3D>,
        path: &NodePath,
        follow: Follow,
        problems: &mut Problems,
    ) {
        match Recipe::of(body, path) {
            Ok(recipe) => self.follow(&recipe, path, follow),
            Err(fault) => *self = Self { fault: Some(fault), ..Self::default() },
        }
        if let Some(fault) = &self.fault {
            problems.warn(fault, fault);
        }
    }

    /// As [`Self::update`], for a body that needs a hull only if it has an inside to keep dry.
    pub fn update_if_hollow(&mut self, body: &Gd<RigidBody3D>, path: &NodePath) {
        if let Some(recipe) = Recipe::of(body, path).ok().filter(Recipe::may_be_hollow) {
            self.follow(&recipe, path, Follow::OnceSettled);
        } else {
            *self = Self::default();
        }
    }

    pub fn looks_unchanged(&self, body: &Gd<RigidBody3D>, path: &NodePath) -> bool {
        Recipe::of(body, path).is_ok_and(|recipe| self.built == Some(recipe.hash()))
    }

    fn follow(&mut self, recipe: &Recipe, path: &NodePath, follow: Follow) {
        let hash = recipe.hash();
        let settled = std::mem::replace(&mut self.seen, hash) == hash;
        let due = settled || follow == Follow::AtOnce || self.built.is_none() || recipe.is_quick();
        if self.built == Some(hash) || !due {
            return;
        }
        self.built = Some(hash);
        let outcome = cache::hull_of(recipe);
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
        });
        self.hull = outcome.ok();
    }
}
