//! How a line stretches.
//!
//! A spring between two bodies is stable only if it is soft enough for the lighter one and for the length of a tick.
//! So a line has no stiffness of its own. It is as stiff as a rope that suits that body, and no stiffer than a tick allows.

use crate::calibration::{
    LINE_HARDENING, LINE_SOFT_STRAIN, LINE_STRAIN_AT_BODY_WEIGHT, LINE_STRAIN_AT_OWN_WEIGHT,
};

/// It is soft at first, and harder once it has stretched by [`LINE_SOFT_STRAIN`].
pub(super) struct Elasticity {
    /// Metres, unstretched.
    length: f64,
    /// N/m.
    soft: f64,
    hard: f64,
}

impl Elasticity {
    /// For `length` metres at `weight` N/m, whose lighter body weighs `body_weight` newtons. `max_stiffness` is in N/m.
    pub fn new(length: f32, weight: f32, body_weight: f32, max_stiffness: f32) -> Self {
        let wanted =
            (body_weight / (LINE_STRAIN_AT_BODY_WEIGHT * length)).max(weight / LINE_STRAIN_AT_OWN_WEIGHT);
        let [soft, hard] =
            [wanted, wanted * LINE_HARDENING].map(|stiffness| stiffness.min(max_stiffness).into());
        Self { length: length.into(), soft, hard }
    }

    /// The line's length at that tension, and the metres that one more newton adds.
    pub fn stretched(&self, tension: f64) -> (f64, f64) {
        let soft_limit = f64::from(LINE_SOFT_STRAIN) * self.length * self.soft;
        let stretch = tension.min(soft_limit) / self.soft + (tension - soft_limit).max(0.0) / self.hard;
        (self.length + stretch, if tension < soft_limit { self.soft } else { self.hard }.recip())
    }
}
