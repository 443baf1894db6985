//! How hubs find each other. A hub says hello to the server and to each authority, and is welcomed.

use std::collections::{BTreeMap, BTreeSet};

use buoyancy_core::net::{Entry, PACKET_VERSION};

use super::session::{Delivery, SERVER, Session};
use crate::problems::{Problems, Reporter};

/// Seconds between greetings to a peer that does not answer, and between answers to greetings.
const INTERVAL: f64 = 0.5;
/// Seconds of silence after which a peer is greeted again, since it may have a new hub that knows nothing of us.
const SILENCE: f64 = 3.0;
/// A hello in version 1. A peer of that version ignores ours in silence, and gives itself away only by answering this.
/// Its own hellos never have this time stamp of 0.
pub const VERSION_1_HELLO: [u8; 4] = [1, 0, 1, 0];

#[derive(Default)]
pub struct Greetings {
    /// When it last greeted or answered.
    last: Option<f64>,
    /// The number in our welcomes: the time of the first, in microseconds.
    number: Option<u64>,
    /// Of the boats and waters at that time, and whether there have been new ones since.
    authorities: Vec<i32>,
    has_new_nodes: bool,
    /// When each peer was last heard, or else first greeted.
    heard: BTreeMap<i32, f64>,
    /// The peers that are owed a welcome.
    greeters: BTreeSet<i32>,
    reporter: Reporter,
}

#[derive(Default)]
pub struct Outcome {
    /// Whether a peer has asked for the state of all waters and riders.
    pub must_repeat: bool,
    /// The peers to try [`VERSION_1_HELLO`] on.
    pub unanswering: Vec<i32>,
}

impl Greetings {
    pub fn note_new_nodes(&mut self) {
        self.has_new_nodes = true;
    }

    pub fn note_packet(&mut self, from: i32, now: f64) {
        self.heard.insert(from, now);
    }

    pub fn hear_hello(&mut self, from: i32, session: &mut Session) {
        session.listeners.insert(from);
        self.greeters.insert(from);
    }

    /// Says so once, and answers once so that the other peer can say so too.
    pub fn hear_other_version(&mut self, from: i32, version: u8, session: &mut Session) {
        let is_understood = session.listeners.contains(&from) || session.welcomes.contains_key(&from);
        if is_understood || !session.incompatible.insert(from) {
            return;
        }
        session.send(&[from], Delivery::Reliable, Entry::Hello);
        let text = format!(
            "Peer {from} sends packets of version {version}, and this one of version {PACKET_VERSION}, so they share \
             no boats. Give all players the same release of the addon."
        );
        self.reporter.tell(&Problems::warning("version", text), || "BoatSync".into());
    }

    /// Greets and answers, if it is time to. `authorities` gives those of all boats and waters.
    pub fn exchange(
        &mut self,
        authorities: impl FnOnce(&Session) -> Vec<i32>,
        session: &mut Session,
    ) -> Outcome {
        let now = session.now;
        if self.last.is_some_and(|then| now - then < INTERVAL) {
            return Outcome::default();
        }
        let authorities = authorities(session);
        let has_news = std::mem::take(&mut self.has_new_nodes) || authorities != self.authorities;
        let mut asked = BTreeSet::from_iter(authorities.iter().flat_map(|&peer| [peer, SERVER]));
        self.authorities = authorities;
        self.heard.retain(|peer, _| session.peers.contains(peer));
        asked.retain(|peer| session.peers.contains(peer) && !session.incompatible.contains(peer));

        let mut outcome = Outcome { must_repeat: !self.greeters.is_empty(), unanswering: Vec::new() };
        for peer in asked {
            let is_silent = now - *self.heard.entry(peer).or_insert(now) > SILENCE;
            let is_stranger = !session.welcomes.contains_key(&peer);
            if has_news || is_silent || is_stranger {
                session.send(&[peer], Delivery::Reliable, Entry::Hello);
                self.last = Some(now);
            }
            outcome.unanswering.extend((is_silent && is_stranger).then_some(peer));
        }
        if outcome.must_repeat {
            let welcome = Entry::Welcome(*self.number.get_or_insert((now * 1e6) as u64));
            session.send(&Vec::from_iter(std::mem::take(&mut self.greeters)), Delivery::Reliable, welcome);
            self.last = Some(now);
        }
        outcome
    }
}
