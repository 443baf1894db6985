//! Keeps a character from shoving boats about.
//!
//! To the solver a character is unstoppable, yet `move_and_slide` must still collide with the
//! deck. So collision exceptions are added for the physics step alone, and removed before any
//! script runs. Layers stay as they are, and areas and rays see the character as usual.

use godot::classes::{CharacterBody3D, PhysicsServer3D};
use godot::prelude::*;

#[derive(Default)]
pub struct CollisionExceptions {
    /// The character, and the bodies that it is now kept from.
    added: Option<(Rid, Vec<Rid>)>,
    /// The exceptions that the user has made, which must stay.
    own: Vec<Rid>,
    /// Godot prints an error each time that a list with a freed body is read, so it is read no more.
    own_is_stale: bool,
}

impl CollisionExceptions {
    /// Keeps the character from `bodies`.
    pub fn add(&mut self, character: &Gd<CharacterBody3D>, mut bodies: Vec<Rid>) {
        self.remove();
        if bodies.is_empty() {
            return;
        }
        if !self.own_is_stale {
            let listed = character.clone().get_collision_exceptions().upcast_any_array();
            let rid =
                |body: Variant| Some(body.try_to::<Gd<godot::classes::PhysicsBody3D>>().ok()?.get_rid());
            let before = std::mem::replace(&mut self.own, listed.iter_shared().filter_map(rid).collect());
            // A freed body stays in the server's list, and can be taken out only if it was seen alive.
            let gone: Vec<Rid> = before.into_iter().filter(|body| !self.own.contains(body)).collect();
            for &body in &gone {
                PhysicsServer3D::singleton().body_remove_collision_exception(character.get_rid(), body);
            }
            self.own_is_stale = self.own.len() + gone.len() < listed.len();
        }
        bodies.sort_unstable();
        bodies.dedup();
        bodies.retain(|body| !self.own.contains(body));
        for &body in &bodies {
            PhysicsServer3D::singleton().body_add_collision_exception(character.get_rid(), body);
        }
        self.added = Some((character.get_rid(), bodies));
    }

    pub fn remove(&mut self) {
        if let Some((character, bodies)) = self.added.take() {
            for body in bodies {
                PhysicsServer3D::singleton().body_remove_collision_exception(character, body);
            }
        }
    }
}
