//! Showing one peer's boats, water and riders on the others. It sends nothing itself.
//!
//! A sender stamps each [`Packet`] with its own clock, and an [`Outbox`] decides what is worth
//! sending. A receiver's [`Playout`] runs a little behind that clock, and reads everything from that
//! sender at the one moment: boats from a [`BoatTrack`], the rest from a [`Timeline`].

mod boat;
mod conditions;
mod outbox;
mod packet;
mod playout;
mod saved;
mod seat;
mod timeline;

pub use boat::{BoatState, BoatTrack, Helm, Kinematics};
pub use conditions::{WaterClock, WaterConditions, WindSettings};
pub use outbox::Outbox;
pub use packet::{DecodeError, Entry, MAX_PACKET_BYTES, PACKET_VERSION, Packet, id_of};
pub use playout::Playout;
pub use saved::{SAVE_VERSION, Saved, SavedCompartment, SavedPart, SavedWater};
pub use seat::Seat;
pub use timeline::Timeline;

pub use crate::compatibility::{FORMAT_VERSION, Weather};
use crate::limits::Limit;

/// Snapshots a second.
pub const SNAPSHOT_RATE: Limit = Limit::new("snapshot_rate", 2.0, 120.0, 20.0);
