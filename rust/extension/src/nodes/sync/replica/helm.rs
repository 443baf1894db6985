//! The helm, on a peer that does not have authority over the boat.

use buoyancy_core::net::{Entry, Helm, Timeline};

use crate::nodes::sync::fleet::Member;
use crate::nodes::sync::session::{Delivery, Session};

/// Orders a second at the least, so that a few can be lost before the authority closes the throttle.
const MIN_RATE: f64 = 10.0;
/// Seconds by which an order is taken to count later than the shown moment, until the authority has timed one.
const GUESSED_LEAD: f64 = 0.3;

#[derive(Default)]
pub struct HelmSender {
    /// What was last sent, and when it must be again.
    sent: Option<(Helm, f64)>,
    /// See [`Entry::OrderDelay`].
    delays: Timeline<Option<f64>>,
}

impl HelmSender {
    pub fn hear_delay(&mut self, time: f64, delay: Option<f64>) {
        self.delays.push(time, delay);
        self.delays.forget_before(time);
    }

    /// What this peer must add to its clock to have the authority's time at which an order can count. `None` while the
    /// authority's boat stands still for a pause or a freeze.
    pub fn wanted_offset(&self, shown: f64, session: &Session) -> Option<f64> {
        // An order waits for one tick here, and for up to one there.
        let measured = self.delays.newest().map(|(_, delay)| delay.map(|delay| delay + 2.0 * session.dt));
        measured.unwrap_or(Some(shown - session.now + GUESSED_LEAD))
    }

    /// Sends the helm's order. If the boat is predicted to the time `ahead`, every change goes at once, and is to
    /// count from the last tick, in which a script made it.
    pub fn send(&mut self, boat: &Member, helm: Helm, ahead: Option<f64>, session: &mut Session) {
        if self.sent.is_none_or(|(last, due)| session.now >= due || (ahead.is_some() && helm != last)) {
            self.sent = Some((helm, session.now + 1.0 / boat.rate.max(MIN_RATE) - 0.5 * session.dt));
            let entry = ahead
                .map_or(Entry::Helm(boat.id, helm), |time| Entry::Order(boat.id, time - session.dt, helm));
            session.send(&[boat.authority], Delivery::Unreliable, entry);
        }
    }
}
