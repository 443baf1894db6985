//! Decides when a part is worth sending.
//!
//! A control is sent as soon as it changes. The state is sent only a few times a second, since receivers step
//! the part too. When both have stopped changing, they are sent once more, reliably, and then never again.

use super::{PartState, PartUpdate};

/// Seconds between updates of a state that keeps changing.
const STATE_INTERVAL: f64 = 0.2;
/// Seconds without a change after which a part has settled.
const SETTLING_TIME: f64 = 0.3;
/// A number of the state has changed when it has moved by this, and by this share of its size.
const TOLERANCE: f64 = 1e-3;

/// What was last sent about one part.
#[derive(Clone, Debug, Default)]
pub struct PartOutbox {
    sent: Option<(f64, PartState)>,
    is_settled: bool,
}

impl PartOutbox {
    /// Takes the part at the snapshot rate. An update that [is settled](PartUpdate::is_settled) must not be lost.
    pub fn update(&mut self, time: f64, part: &PartState) -> Option<PartUpdate> {
        if let Some((then, sent)) = &self.sent {
            // The nudge keeps a tick that falls on the limit from landing either side by rounding.
            let age = time - then + 1e-6;
            let is_set_anew = (&sent.controls, &sent.link) != (&part.controls, &part.link);
            let has_moved = !is_near(&sent.state, &part.state);
            let is_news = is_set_anew || (has_moved && age >= STATE_INTERVAL);
            if !is_news && (has_moved || self.is_settled || age < SETTLING_TIME) {
                return None;
            }
            self.is_settled = !is_news;
        }
        self.sent = Some((time, part.clone()));
        Some(PartUpdate::new(part, self.is_settled))
    }

    /// The part for a peer that has had no update yet.
    pub fn current(&self, part: &PartState) -> PartUpdate {
        PartUpdate::new(part, self.is_settled)
    }
}

fn is_near(a: &[f64], b: &[f64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= TOLERANCE * (1.0 + a.abs()))
}
