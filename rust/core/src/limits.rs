//! The range of each number that users can set, and what stands in for one outside it.

use std::fmt;

/// The values that a setting accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    /// The setting, as users spell it.
    pub name: &'static str,
    /// The least value.
    pub min: f64,
    /// The greatest value.
    pub max: f64,
    /// The value of a new object.
    pub default: f64,
}

impl Limit {
    /// A setting from `min` to `max`.
    pub const fn new(name: &'static str, min: f64, max: f64, default: f64) -> Self {
        Self { name, min, max, default }
    }

    /// Returns `value` if it is within the limit.
    pub fn check(&self, value: f64) -> Result<f64, OutOfRange> {
        if (self.min..=self.max).contains(&value) {
            Ok(value)
        } else {
            Err(OutOfRange { limit: *self, value })
        }
    }

    /// `value` clamped to the limit, or the default if it is not finite.
    pub fn clamp(&self, value: f64) -> f64 {
        if value.is_finite() { value.clamp(self.min, self.max) } else { self.default }
    }
}

/// A value that its setting does not accept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutOfRange {
    /// The setting.
    pub limit: Limit,
    /// What it was given.
    pub value: f64,
}

impl fmt::Display for OutOfRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Limit { name, min, max, .. } = self.limit;
        // Debug switches to an exponent where Display would print 300 digits.
        write!(f, "{name} is {:?}, but must be from {min} to {max}", self.value)
    }
}

impl std::error::Error for OutOfRange {}
