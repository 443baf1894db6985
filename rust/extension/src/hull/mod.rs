//! From a body's collision shapes or model to its hull, derived once however many bodies share it.
//!
//! All of it may run on any thread.

mod cache;
pub mod mass_center;
mod revisions;
mod slot;
mod source;

pub use cache::{HullCache, SharedHull};
pub use slot::{HullSlot, RebuildPolicy};
pub use source::HullSource;
