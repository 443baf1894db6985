//! The nodes that stand for a boat's parts. Each is its settings and a [`mount::PartNode`].

mod mount;
mod rudder;
mod thruster;

pub use rudder::BoatRudder;
pub use thruster::BoatThruster;
