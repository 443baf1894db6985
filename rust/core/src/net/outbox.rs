//! Decides when a state is worth sending.

/// How often a new state is sent, so that losing it is rare.
const REPEATS: u8 = 3;
/// Seconds between reminders of a state that has not changed.
const REMINDER: f64 = 1.0;

/// What was last sent about one thing.
#[derive(Clone, Debug)]
pub struct Outbox<T> {
    sent: Option<(f64, T)>,
    repeats: u8,
}

impl<T> Default for Outbox<T> {
    fn default() -> Self {
        Self { sent: None, repeats: 0 }
    }
}

impl<T: Clone + PartialEq> Outbox<T> {
    /// Takes the state on each tick, and returns whether to send it now. Everything with the same
    /// `rate` falls due on the same ticks, and so shares packets.
    pub fn is_due(&mut self, time: f64, rate: f64, state: &T) -> bool {
        // The nudge keeps a tick that falls on a boundary from landing either side by rounding.
        let slot = |time: f64, rate: f64| (time * rate + 1e-6).floor();
        if let Some((then, last)) = &self.sent {
            let is_news = last != state || self.repeats < REPEATS;
            let rate = if is_news { rate } else { 1.0 / REMINDER };
            if slot(time, rate) == slot(*then, rate) {
                return false;
            }
            self.repeats = if last == state { self.repeats.saturating_add(1) } else { 1 };
        }
        self.sent = Some((time, state.clone()));
        true
    }

    /// The state that was sent last.
    pub fn last(&self) -> Option<&T> {
        self.sent.as_ref().map(|(_, state)| state)
    }
}
