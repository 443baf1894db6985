//! The recent states of one thing, in the order of their sender's clock.

use std::collections::VecDeque;

/// States that are kept. Two seconds' worth at the highest rate; more is a flood.
const CAPACITY: usize = 256;

/// States that are waiting to be shown, and the last one that has been.
#[derive(Clone, Debug)]
pub struct Timeline<T>(VecDeque<(f64, T)>);

impl<T> Default for Timeline<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

/// A state, and the moment at which it held.
type Stamped<'a, T> = (f64, &'a T);

impl<T> Timeline<T> {
    /// Returns false for a stale state, which is one no newer than the newest, and drops it.
    pub fn push(&mut self, time: f64, state: T) -> bool {
        if self.0.back().is_some_and(|(newest, _)| *newest >= time) {
            return false;
        }
        if self.0.len() == CAPACITY {
            self.0.pop_front();
        }
        self.0.push_back((time, state));
        true
    }

    /// The newest state.
    pub fn newest(&self) -> Option<Stamped<'_, T>> {
        self.0.back().map(|(time, state)| (*time, state))
    }

    /// Drops what is no longer needed to show `time`.
    pub fn forget_before(&mut self, time: f64) {
        while self.0.get(1).is_some_and(|(next, _)| *next <= time) {
            self.0.pop_front();
        }
    }

    /// The last state at or before `time`, or the first of all if none is; and the one after it.
    pub fn around(&self, time: f64) -> Option<(Stamped<'_, T>, Option<Stamped<'_, T>>)> {
        let stamped = |index: usize| self.0.get(index).map(|(time, state)| (*time, state));
        let before = self.0.partition_point(|(at, _)| *at <= time).saturating_sub(1);
        Some((stamped(before)?, stamped(before + 1)))
    }

    /// The state at `time`, by `mix` of the two around it and the share of the way between them.
    /// What has not changed is seldom sent, so no change takes longer than `longest` seconds.
    pub fn blend(&self, time: f64, longest: f64, mix: impl FnOnce(&T, &T, f64) -> T) -> Option<T> {
        let ((start, from), next) = self.around(time)?;
        let (end, to) = next.unwrap_or((f64::INFINITY, from));
        Some(mix(from, to, (1.0 - (end - time) / (end - start).min(longest)).clamp(0.0, 1.0)))
    }
}
