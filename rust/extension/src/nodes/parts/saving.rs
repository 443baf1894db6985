//! What sails, oars and lines add to a body's saved state.

use std::collections::{HashMap, HashSet};

use buoyancy_core::net::{SavedPart, id_of};
use buoyancy_core::parts::Part;
use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::mount::{PartNode, nodes_of};
use super::{BoatLine, BoatOar, BoatSail};

/// A part that is saved. Its values are its controls, and then its core part's state.
pub(super) trait SavedNode: PartNode + Inherits<Node> {
    /// See [`SavedPart::kind`].
    const KIND: u8;

    /// The settings that a player leaves set. They are always as many.
    fn controls(&self) -> Vec<f32> {
        Vec::new()
    }

    fn set_controls(&mut self, _controls: &[f32]) {}
}

/// Puts one part back.
pub type Restoration = Box<dyn FnOnce()>;

pub fn capture_parts(body: &Gd<RigidBody3D>) -> Vec<SavedPart> {
    [capture::<BoatSail>(body), capture::<BoatOar>(body), capture::<BoatLine>(body)].concat()
}

/// Changes nothing yet. Parts that the state lacks are left as they are. `None` if the state is damaged.
pub fn plan_restoring(body: &Gd<RigidBody3D>, saved: &[SavedPart]) -> Option<Vec<Restoration>> {
    let plans =
        [plan::<BoatSail>(body, saved)?, plan::<BoatOar>(body, saved)?, plan::<BoatLine>(body, saved)?];
    Some(plans.into_iter().flatten().collect())
}

/// What a node is saved under.
pub fn id_within(body: &Node, node: &Gd<Node>) -> u32 {
    id_of(&body.get_path_to(node).to_string())
}

/// For each of the nodes' `ids`, the index of the saved id that is the same. Those that are left are matched in
/// order, since Godot names a node that a script has added differently in each run.
pub fn match_ids(ids: &[u32], saved: &[u32]) -> Vec<Option<usize>> {
    let indices: HashMap<_, _> = saved.iter().zip(0..).collect();
    let present: HashSet<_> = ids.iter().collect();
    let mut unmatched = (0..saved.len()).filter(|&index| !present.contains(&saved[index]));
    ids.iter().map(|id| indices.get(id).copied().or_else(|| unmatched.next())).collect()
}

fn capture<N: SavedNode>(body: &Gd<RigidBody3D>) -> Vec<SavedPart> {
    let save = |node: Gd<N>| {
        let mut saved = SavedPart::default();
        saved.values = node.bind().controls();
        saved.values.extend(node.bind().mount().part.lock().part.save());
        (saved.id, saved.kind) = (id_within(body, &node.upcast()), N::KIND);
        saved
    };
    nodes_of(body).into_iter().map(save).collect()
}

fn plan<N: SavedNode>(body: &Gd<RigidBody3D>, saved: &[SavedPart]) -> Option<Vec<Restoration>> {
    let (nodes, saved): (_, Vec<_>) =
        (nodes_of::<N>(body), saved.iter().filter(|part| part.kind == N::KIND).collect());
    let ids: Vec<_> = nodes.iter().map(|node| id_within(body, &node.clone().upcast())).collect();
    let indices = match_ids(&ids, &saved.iter().map(|part| part.id).collect::<Vec<_>>());
    let restoration = |(mut node, index): (Gd<N>, usize)| -> Option<Restoration> {
        let (values, count) = (saved[index].values.clone(), node.bind().controls().len());
        (values.len() == count + N::Part::default().save().len()).then_some(Box::new(move || {
            let (controls, state) = values.split_at(count);
            node.bind_mut().set_controls(controls);
            node.bind().mount().part.lock().part.restore(state);
        }))
    };
    nodes.into_iter().zip(indices).filter_map(|(node, index)| Some((node, index?))).map(restoration).collect()
}
