//! From a body's collision shapes or model to its hull, derived once however many bodies share it.
//!
//! Start with [`keeper`]. The [`HullQueue`] belongs to the main thread, and all else may run on any. [`terrain`] reads a
//! seabed from collision shapes in the same way.

mod background;
mod cache;
mod cut;
mod keeper;
pub mod mass_center;
mod piece;
mod queue;
mod revisions;
mod shared;
mod slot;
mod source;
pub mod surfaces;
pub mod terrain;
mod watch;

pub use cache::HullCache;
pub use cut::{Cut, is_same_place};
pub use keeper::{Geometry, HullKeeper, Subject};
pub use queue::HullQueue;
pub use shared::{Needs, SharedHull};
pub use slot::{HullSlot, MAX_MISS, RebuildPolicy};
pub use source::HullSource;
