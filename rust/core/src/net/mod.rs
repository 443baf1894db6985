//! Showing one peer's boats, water and riders on the others. It sends nothing itself.
//!
//! A sender stamps each [`Packet`] with its own clock, and an [`Outbox`] decides what is worth
//! sending. A receiver's [`Playout`] runs a little behind that clock, and reads everything from that
//! sender at the one moment: boats from a [`BoatTrack`], the rest from a [`Timeline`].

mod boat;
mod outbox;
mod packet;
mod playout;
mod saved;
mod seat;
mod timeline;
mod weather;

pub use boat::{BoatState, BoatTrack, Helm, Kinematics};
pub use outbox::Outbox;
pub use packet::{DecodeError, Entry, MAX_PACKET_BYTES, PACKET_VERSION, Packet, id_of};
pub use playout::Playout;
pub use saved::{SAVE_VERSION, Saved, SavedWater};
pub use seat::Seat;
pub use timeline::Timeline;
pub use weather::{WaterClock, Weather};

use crate::limits::Limit;

/// The one version that packets and saved states had in the first release. Use [`PACKET_VERSION`] or
/// [`SAVE_VERSION`].
pub const FORMAT_VERSION: u8 = 1;
/// Snapshots a second.
pub const SNAPSHOT_RATE: Limit = Limit::new("snapshot_rate", 2.0, 120.0, 20.0);
