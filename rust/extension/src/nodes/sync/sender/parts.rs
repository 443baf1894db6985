//! Sends a body's parts, whatever they are.

use std::collections::BTreeMap;

use buoyancy_core::net::{Entry, Outbox, PartOutbox};

use crate::nodes::parts::saving::capture_part;
use crate::nodes::sync::fleet::Member;
use crate::nodes::sync::parts::PartList;
use crate::nodes::sync::session::{Delivery, Session};

#[derive(Default)]
pub struct PartSender {
    pub list: PartList,
    outboxes: BTreeMap<u32, PartOutbox>,
    /// It is given the time, which is always news, so that parts are read on the ticks of snapshots.
    beat: Outbox<f64>,
}

impl PartSender {
    /// `viewers` get what has changed, and `newcomers` get everything.
    pub fn send(&mut self, boat: &Member, viewers: &[i32], newcomers: &[i32], session: &mut Session) {
        if !self.beat.is_due(session.now, boat.rate, &session.now) && newcomers.is_empty() {
            return;
        }
        self.outboxes.retain(|id, _| self.list.has(*id));
        for (id, part) in self.list.living() {
            let (state, outbox) = (capture_part(id, part), self.outboxes.entry(id).or_default());
            if let Some(update) = outbox.update(session.now, &state) {
                let delivery = if update.is_settled() { Delivery::Reliable } else { Delivery::Unreliable };
                session.send(viewers, delivery, Entry::Part(boat.id, update));
            }
            if !newcomers.is_empty() {
                session.send(newcomers, Delivery::Reliable, Entry::Part(boat.id, outbox.current(&state)));
            }
        }
    }
}
