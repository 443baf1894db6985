//! A receiver's estimate of a sender's clock, run late enough that snapshots arrive before they
//! are needed.

use std::collections::VecDeque;

/// Seconds of packets from which the quickest is taken as the link's own delay.
const WINDOW: f64 = 2.0;
const MAX_ARRIVALS: usize = 256;
/// The buffer is this many snapshot intervals, which bridges one lost packet, and twice the jitter.
const INTERVALS: f64 = 2.0;
/// Seconds.
const MAX_JITTER: f64 = 0.06;
/// The share by which the clock may run fast or slow to catch up, and the seconds that it aims to take.
const MAX_SLEW: f64 = 0.1;
const CATCH_UP_TIME: f64 = 1.0;
/// Seconds of error that are jumped over instead.
const MAX_ERROR: f64 = 0.5;

/// The moment of one sender's clock that is being shown.
#[derive(Clone, Debug, Default)]
pub struct Playout {
    /// When each recent packet came, and the sender's clock less ours.
    arrivals: VecDeque<(f64, f64)>,
    /// The mean by which packets are slower than the quickest.
    jitter: f64,
    /// The shown time less our own clock.
    offset: Option<f64>,
}

impl Playout {
    /// A packet that was stamped `sent` has come at `now` on our own clock.
    pub fn hear(&mut self, sent: f64, now: f64) {
        self.arrivals.push_back((now, sent - now));
        while self.arrivals.len() > MAX_ARRIVALS
            || self.arrivals.front().is_some_and(|(then, _)| now - then > WINDOW)
        {
            self.arrivals.pop_front();
        }
        self.jitter += 0.05 * ((self.lead() - (sent - now)).min(MAX_JITTER) - self.jitter);
    }

    /// The time to show on the tick at `now`, with snapshots `interval` seconds apart. `None` until
    /// a packet has come.
    pub fn advance(&mut self, now: f64, dt: f64, interval: f64) -> Option<f64> {
        let wanted = Some(self.lead() - INTERVALS * interval - 2.0 * self.jitter)
            .filter(|wanted| wanted.is_finite())?;
        let offset = self.offset.filter(|offset| (wanted - offset).abs() < MAX_ERROR).unwrap_or(wanted);
        let slew = ((wanted - offset) / CATCH_UP_TIME).clamp(-MAX_SLEW, MAX_SLEW);
        Some(now + *self.offset.insert(offset + slew * dt))
    }

    fn lead(&self) -> f64 {
        self.arrivals.iter().map(|(_, lead)| *lead).fold(f64::NEG_INFINITY, f64::max)
    }
}
