//! What parts add to a vessel's state, which is both saved and shared with other peers.

use std::collections::{BTreeMap, HashMap, HashSet};

use buoyancy_core::net::{PartState, id_of};
use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::mount::acts_on;

/// The values of [`PartState::kind`]. Saved states hold them, so none may change.
pub mod kind {
    pub const SAIL: u8 = 0;
    pub const OAR: u8 = 1;
    pub const LINE: u8 = 2;
    pub const COMPARTMENT: u8 = buoyancy_core::net::PartState::COMPARTMENT;
    pub const LEAK: u8 = 4;
    pub const THRUSTER: u8 = 5;
    pub const RUDDER: u8 = 6;
}

/// A part that is saved and shared. Implement it with `#[godot_dyn]`, and nothing else need know of the class.
///
/// Every number that it is given is finite, but may be far beyond its limit.
pub trait SavedNode {
    /// One of [`kind`].
    fn kind(&self) -> u8;

    /// The settings that scripts change in play, each within its limit. They are always as many.
    fn controls(&self) -> Vec<f64>;

    /// Takes as many as [`Self::controls`] gives.
    fn set_controls(&mut self, controls: &[f64]);

    /// Whether a player holds its controls, as a throttle is held. Those are shared, but not saved.
    fn has_held_controls(&self) -> bool {
        false
    }

    /// What its physics has come to. The numbers are always as many.
    fn state(&self) -> Vec<f64> {
        Vec::new()
    }

    /// Takes as many as [`Self::state`] gives.
    fn set_state(&mut self, _state: &[f64]) {}

    /// See [`PartState::link`].
    fn link(&self) -> String {
        String::new()
    }

    /// The link is not trusted if another peer has sent it.
    fn set_link(&mut self, _link: &str, _is_trusted: bool) {}

    /// Takes the state that the boat's authority has sent. It is out of date if the boat `is_predicted` here.
    fn follow(&mut self, told: &PartState, is_predicted: bool) {
        if !is_predicted {
            self.set_state(&told.state);
        }
    }

    /// This peer simulates the boat again.
    fn stop_following(&mut self) {}
}

pub type SavedPart = DynGd<Node, dyn SavedNode>;

/// Those that act on `body`, in the order of the scene tree, each with its path within the body.
pub fn parts_of(body: &Gd<RigidBody3D>) -> Vec<(String, SavedPart)> {
    let candidates = body.find_children_ex("*").type_("Node3D").owned(false).done();
    let parts = candidates.iter_shared().filter_map(|node| node.try_dynify::<dyn SavedNode>().ok());
    parts
        .filter(|part| acts_on(part, body))
        .map(|part| (body.get_path_to(&*part).to_string(), part))
        .collect()
}

/// Whether Godot has made up a name in `path`. It does so for a node that a script adds, differently in each run.
pub fn has_generated_name(path: &str) -> bool {
    path.contains('@')
}

/// All that there is to know of one part.
pub fn capture_part(id: u32, part: &SavedPart) -> PartState {
    let (part, mut captured) = (part.dyn_bind(), PartState::default());
    (captured.id, captured.kind) = (id, part.kind());
    (captured.controls, captured.state, captured.link) = (part.controls(), part.state(), part.link());
    captured
}

/// Sets as many of its controls as there are values for, unless it has those already.
pub fn update_controls(part: &mut dyn SavedNode, values: &[f64]) {
    let old = part.controls();
    let new: Vec<f64> = values.iter().chain(old.iter().skip(values.len())).take(old.len()).copied().collect();
    if new != old {
        part.set_controls(&new);
    }
}

/// What a save game holds of the body's parts.
pub fn capture_parts(body: &Gd<RigidBody3D>) -> Vec<PartState> {
    let save = |(path, part): (String, SavedPart)| {
        let mut saved = capture_part(id_of(&path), &part);
        saved.controls.retain(|_| !part.dyn_bind().has_held_controls());
        (!saved.controls.is_empty() || !saved.state.is_empty()).then_some(saved)
    };
    parts_of(body).into_iter().filter_map(save).collect()
}

/// Compartments that `saved` lacks are emptied, and other such parts stay as they are. An error is its cause, and then
/// nothing has changed.
pub fn restore_parts(body: &Gd<RigidBody3D>, saved: &[PartState]) -> Result<(), &'static str> {
    let parts = match_parts(parts_of(body), saved);
    let matched: HashSet<usize> = parts.iter().filter_map(|(_, index)| *index).collect();
    let holds_water = |part: &PartState| part.kind == kind::COMPARTMENT && part.state.first() > Some(&0.0);
    if saved.iter().enumerate().any(|(index, part)| holds_water(part) && !matched.contains(&index)) {
        return Err("the state has water in a BoatCompartment that the body lacks");
    }
    let is_damaged = |(part, index): &(SavedPart, Option<usize>)| {
        index.is_some_and(|index| saved[index].state.len() != part.dyn_bind().state().len())
    };
    if parts.iter().any(is_damaged) {
        return Err("the state of one of its parts is damaged");
    }
    for (mut part, index) in parts {
        let mut part = part.dyn_bind_mut();
        if let Some(saved) = index.map(|index| &saved[index]) {
            part.set_link(&saved.link, true);
            update_controls(&mut *part, &saved.controls);
            part.set_state(&saved.state);
        } else if part.kind() == kind::COMPARTMENT {
            part.set_state(&[0.0; 2]);
        }
    }
    Ok(())
}

/// Each part, with the index of the state that has its kind and its path. Those that are left are matched in order,
/// for the sake of generated names.
fn match_parts(parts: Vec<(String, SavedPart)>, saved: &[PartState]) -> Vec<(SavedPart, Option<usize>)> {
    let keys: Vec<_> = parts.iter().map(|(path, part)| (part.dyn_bind().kind(), id_of(path))).collect();
    let present: HashSet<_> = keys.iter().collect();
    let (mut by_path, mut left) = (HashMap::new(), BTreeMap::<u8, Vec<usize>>::new());
    for (index, part) in saved.iter().enumerate().rev() {
        if present.contains(&(part.kind, part.id)) {
            by_path.insert((part.kind, part.id), index);
        } else {
            left.entry(part.kind).or_default().push(index);
        }
    }
    let mut index_of = |key: &(u8, u32)| by_path.get(key).copied().or_else(|| left.get_mut(&key.0)?.pop());
    parts.into_iter().zip(&keys).map(|((_, part), key)| (part, index_of(key))).collect()
}
