//! The helm's orders, as a boat's authority receives them.

use std::collections::VecDeque;

use super::Helm;

/// Seconds of silence from the helm after which the throttle closes.
const PATIENCE: f64 = 0.5;
/// Seconds for which an order may wait for its moment.
const MAX_WAIT: f64 = 1.0;
/// Seconds of orders from which the slowest is taken as the link's delay.
const WINDOW: f64 = 2.0;
/// Two seconds' worth at one a tick; more is a flood.
const CAPACITY: usize = 128;

#[derive(Clone, Copy, Debug)]
struct Order {
    /// By the helmsman's clock.
    sent: f64,
    /// By ours.
    due: f64,
    helm: Helm,
}

/// Holds each order back until the moment for which the helmsman has predicted it, so that both peers steer the
/// boat alike however the packets jitter.
#[derive(Clone, Debug, Default)]
pub struct OrderQueue {
    /// As they were sent. The first may be in force.
    orders: VecDeque<Order>,
    /// When each recent one came, and that time less its stamp.
    arrivals: VecDeque<(f64, f64)>,
}

impl OrderQueue {
    /// An order that is stamped `sent` has come at `now`. Unless it is `due` later, it counts at once.
    pub fn hear(&mut self, sent: f64, now: f64, due: Option<f64>, helm: Helm) {
        self.arrivals.push_back((now, now - sent));
        while self.arrivals.len() > CAPACITY
            || self.arrivals.front().is_some_and(|(then, _)| now - then > WINDOW)
        {
            self.arrivals.pop_front();
        }
        let index = self.orders.partition_point(|order| order.sent <= sent);
        self.orders.insert(index, Order { sent, due: due.unwrap_or(now).clamp(now, now + MAX_WAIT), helm });
        if self.orders.len() > CAPACITY {
            self.orders.pop_front();
        }
    }

    /// The last order that is due on the tick at `now`, which is `dt` long.
    pub fn helm_at(&mut self, now: f64, dt: f64) -> Helm {
        let Some(index) = self.orders.iter().rposition(|order| order.due < now + 0.5 * dt) else {
            return Helm::default();
        };
        self.orders.drain(..index);
        if now - self.orders[0].due < PATIENCE { self.orders[0].helm } else { Helm::default() }
    }

    /// What the helmsman must add to its own clock to know by when an order will have come. It takes in both the
    /// link's delay and the difference between the two clocks.
    pub fn arrival_offset(&self) -> Option<f64> {
        self.arrivals.iter().map(|(_, offset)| *offset).reduce(f64::max)
    }
}
