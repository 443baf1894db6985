//! What every shared thing needs to know during one tick, and what it has to send.

use std::collections::BTreeMap;

use buoyancy_core::net::Entry;
use godot::prelude::*;

pub const SERVER: i32 = 1;

#[derive(Default)]
pub struct Session {
    pub me: i32,
    pub peers: Vec<i32>,
    /// This peer's own clock, and the length of its tick. Neither follows the time scale.
    pub now: f64,
    pub dt: f64,
    /// The moment of each sender's clock that is shown.
    pub shown: BTreeMap<i32, f64>,
    /// Seconds between the snapshots of the boat that sends least often.
    pub interval: f64,
    pub outgoing: BTreeMap<Address, Vec<Entry>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Address {
    Listeners,
    ListenersReliably,
    Peer(i32),
}

impl Session {
    /// What belonged to a peer that has left falls to the server.
    pub fn authority_of(&self, node: &Node) -> i32 {
        let peer = node.get_multiplayer_authority();
        if peer == self.me || self.peers.contains(&peer) { peer } else { SERVER }
    }

    pub fn send(&mut self, address: Address, entry: Entry) {
        // One that is not valid would take the rest of its packet with it.
        if entry.is_valid() {
            self.outgoing.entry(address).or_default().push(entry);
        }
    }
}
