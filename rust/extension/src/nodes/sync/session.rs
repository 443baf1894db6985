//! What every shared thing needs to know during one tick, and what it has to send.

use std::collections::{BTreeMap, BTreeSet};

use buoyancy_core::net::{Entry, LeadingWater};
use godot::classes::Engine;
use godot::prelude::*;

pub const SERVER: i32 = 1;

#[derive(Default)]
pub struct Session {
    /// 0 while there is no connection.
    pub me: i32,
    pub peers: Vec<i32>,
    /// Those that have said hello. Others may have no hub to receive with.
    pub listeners: BTreeSet<i32>,
    /// Those that have answered our hello, each with the number in its last [`Entry::Welcome`].
    pub welcomes: BTreeMap<i32, u64>,
    /// Those whose packets are of another version.
    pub incompatible: BTreeSet<i32>,
    /// The boats that each has asked for, and when by its clock.
    pub wants: BTreeMap<i32, BTreeMap<u32, f64>>,
    /// This peer's own clock, and the length of its tick. Neither follows the time scale.
    pub now: f64,
    pub dt: f64,
    /// The moment of each sender's clock that is shown.
    pub shown: BTreeMap<i32, f64>,
    /// The later one to which its boats are predicted, if any are.
    pub ahead: BTreeMap<i32, Ahead>,
    /// The waters that run ahead with those.
    pub leading_waters: Vec<LeadingWater>,
    /// Seconds between the snapshots of the boat that sends least often.
    pub interval: f64,
    pub outgoing: BTreeMap<(i32, Delivery), Vec<Entry>>,
}

#[derive(Clone, Copy)]
pub struct Ahead {
    pub time: f64,
    /// Whether it is on its way back to the shown moment, because no boat is to be predicted any more.
    pub is_ending: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Delivery {
    Unreliable,
    Reliable,
}

impl Session {
    /// What belonged to a peer that has left falls to the server.
    pub fn authority_of(&self, node: &Node) -> i32 {
        let peer = node.get_multiplayer_authority();
        if peer == self.me || self.peers.contains(&peer) { peer } else { SERVER }
    }

    pub fn set_peers(&mut self, peers: Vec<i32>) {
        self.listeners.retain(|peer| peers.contains(peer));
        self.welcomes.retain(|peer, _| peers.contains(peer));
        self.incompatible.retain(|peer| peers.contains(peer));
        self.wants.retain(|peer, _| peers.contains(peer));
        self.peers = peers;
    }

    pub fn send(&mut self, peers: &[i32], delivery: Delivery, entry: Entry) {
        // One that is not valid would take the rest of its packet with it.
        if entry.is_valid() {
            peers
                .iter()
                .for_each(|&peer| self.outgoing.entry((peer, delivery)).or_default().push(entry.clone()));
        }
    }

    /// To all listeners.
    pub fn broadcast(&mut self, delivery: Delivery, entry: Entry) {
        self.send(&Vec::from_iter(self.listeners.iter().copied()), delivery, entry);
    }
}

/// The seconds that pass for `node` in one of the wall clock.
pub fn pace_of(node: &Node) -> f32 {
    let runs = node.can_process() && !node.get_tree().is_paused();
    if runs { Engine::singleton().get_time_scale() as f32 } else { 0.0 }
}
