//! Showing one peer's boats, water and riders on the others. It sends nothing itself.
//!
//! A sender stamps each [`Packet`] with its own clock, and an [`Outbox`] decides what is worth
//! sending. A receiver's [`Playout`] runs a little behind that clock, and reads everything from that
//! sender at the one moment: boats from a [`BoatTrack`], the rest from a [`Timeline`].
//!
//! With the `unstable` feature, the peer at a boat's helm can run it ahead of that clock instead. `Lead` gives the
//! moment, `Prediction` corrects the boat, and the authority's `OrderQueue` steers it at that same moment.

mod boat;
#[cfg(feature = "unstable")]
mod cargo;
mod conditions;
#[cfg(feature = "unstable")]
mod lead;
#[cfg(feature = "unstable")]
mod orders;
mod outbox;
mod packet;
mod part;
#[cfg(feature = "unstable")]
mod part_outbox;
mod playout;
#[cfg(feature = "unstable")]
mod prediction;
#[cfg(feature = "unstable")]
mod refloat;
mod saved;
mod seat;
mod timeline;

pub use boat::{BoatState, BoatTrack, Helm, Kinematics};
#[cfg(feature = "unstable")]
pub use cargo::{Journey, Shown};
pub use conditions::{WaterClock, WaterConditions, WindSettings};
#[cfg(feature = "unstable")]
pub use lead::Lead;
#[cfg(feature = "unstable")]
pub use orders::OrderQueue;
pub use outbox::Outbox;
pub use packet::{DecodeError, Entry, MAX_PACKET_BYTES, PACKET_VERSION, Packet, id_of};
pub use part::{PartState, PartUpdate};
#[cfg(feature = "unstable")]
pub use part_outbox::PartOutbox;
pub use playout::Playout;
#[cfg(feature = "unstable")]
pub use prediction::{Correction, Prediction};
#[cfg(feature = "unstable")]
pub use refloat::{LeadingWater, Refloating};
pub use saved::{SAVE_VERSION, Saved, SavedCompartment, SavedPart, SavedWater};
pub use seat::Seat;
pub use timeline::Timeline;

pub use crate::compatibility::{FORMAT_VERSION, Weather};
use crate::limits::Limit;

/// Snapshots a second.
pub const SNAPSHOT_RATE: Limit = Limit::new("snapshot_rate", 2.0, 120.0, 20.0);
