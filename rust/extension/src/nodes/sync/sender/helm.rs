//! The helm, on the boat's authority.

use buoyancy_core::net::{Entry, OrderQueue, Outbox};

use crate::nodes::sync::fleet::Member;
use crate::nodes::sync::session::{Delivery, Session, pace_of};

/// The other peer that steers, if one does.
#[derive(Default)]
pub struct HelmReceiver(Option<Helmsman>);

struct Helmsman {
    peer: i32,
    orders: OrderQueue,
    delay: Outbox<Option<f64>>,
}

impl HelmReceiver {
    pub fn peer(&self) -> Option<i32> {
        self.0.as_ref().map(|helmsman| helmsman.peer)
    }

    pub fn is_remote(&self) -> bool {
        self.0.is_some()
    }

    /// Takes an order that was stamped `time` and has come at `now`, if it is the helmsman's.
    pub fn hear(&mut self, from: i32, time: f64, now: f64, entry: &Entry) {
        let Some(Helmsman { orders, .. }) = self.0.as_mut().filter(|helmsman| helmsman.peer == from) else {
            return;
        };
        match *entry {
            Entry::Helm(_, helm) => orders.hear(time, now, None, helm),
            Entry::Order(_, due, helm) => orders.hear(time, now, Some(due), helm),
            _ => {}
        }
    }

    /// Gives the node this tick's order, and tells the helmsman how early its orders must be.
    pub fn steer(&mut self, boat: &Member, session: &mut Session) {
        let mut sync = boat.sync.clone();
        let mut sync = sync.bind_mut();
        let other = session.peers.iter().copied().find(|&peer| i64::from(peer) == sync.helm_peer);
        if other.is_none() && sync.helm_peer != i64::from(session.me) {
            sync.helm_peer = 0;
        }
        if self.peer() != other {
            self.0 =
                other.map(|peer| Helmsman { peer, orders: OrderQueue::default(), delay: Outbox::default() });
            (sync.throttle, sync.steering) = (0.0, 0.0);
        }
        let Some(Helmsman { peer, orders, delay }) = &mut self.0 else { return };
        [sync.throttle, sync.steering] = orders.helm_at(session.now, session.dt).values();

        let Some(offset) = orders.arrival_offset() else { return };
        // In whole milliseconds, or rounding would make news of it on every tick.
        let offset = (pace_of(&boat.body) == 1.0 && !boat.body.is_freeze_enabled())
            .then_some((offset * 1e3).round() / 1e3);
        if delay.is_due(session.now, boat.rate, &offset) {
            session.send(&[*peer], Delivery::Unreliable, Entry::OrderDelay(boat.id, offset));
        }
    }
}
