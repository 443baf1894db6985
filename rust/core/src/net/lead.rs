//! The clock of a peer that predicts a boat.
//!
//! Snapshots are shown late. A predicted boat must instead run early, at the moment of its authority's clock at
//! which an order that is given now will count. The clock eases from the one moment to the other, and back.

/// Seconds. A slower link is predicted by only this much, and its orders count late.
const MAX_LEAD: f64 = 1.0;
/// The share by which the clock may run fast or slow, and the m/s that this may add to a boat's speed.
const MAX_SLEW: f64 = 0.3;
const MAX_ADDED_SPEED: f64 = 2.5;
/// Seconds in which it aims to arrive, and in which its pace changes. A ratio of four is critically damped.
const CATCH_UP_TIME: f64 = 0.24;
const EASING_TIME: f64 = 0.06;
/// Seconds by which orders may come earlier than they need to. A clock that followed the jitter would never be steady.
const SLACK: f64 = 0.05;
/// Seconds of lead that count as none.
const ARRIVED: f64 = 0.005;

/// One authority's clock, as far ahead as its boats are predicted.
#[derive(Clone, Debug, Default)]
pub struct Lead {
    /// That clock less our own, while it leads.
    offset: Option<f64>,
    /// The offset that it is on its way to.
    goal: Option<f64>,
    /// The share by which it runs fast.
    slew: f64,
}

impl Lead {
    /// The moment for the tick at `now`, or `None` if that is just the `shown` one. `wanted` is the offset from our
    /// own clock that orders need, while any boat is to be predicted. The fastest has `speed`, in m/s.
    pub fn advance(&mut self, now: f64, dt: f64, shown: f64, wanted: Option<f64>, speed: f64) -> Option<f64> {
        let behind = shown - now;
        self.goal = wanted
            .map(|wanted| self.goal.filter(|goal| (wanted..wanted + SLACK).contains(goal)).unwrap_or(wanted));
        let within_limits = |offset: f64| offset.clamp(behind, behind + MAX_LEAD);
        let offset = within_limits(self.offset.unwrap_or(behind));
        if wanted.is_none() && offset - behind < ARRIVED {
            *self = Self::default();
            return None;
        }
        let most = MAX_SLEW.min(MAX_ADDED_SPEED / speed);
        let slew = ((within_limits(self.goal.unwrap_or(behind)) - offset) / CATCH_UP_TIME).clamp(-most, most);
        self.slew += (slew - self.slew) * dt / (EASING_TIME + dt);
        Some(now + *self.offset.insert(offset + self.slew * dt))
    }
}
