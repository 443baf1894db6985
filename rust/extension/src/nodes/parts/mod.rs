//! The nodes that stand for a boat's parts. Each is its settings and a [`mount::PartNode`].

mod assist;
mod mount;
mod rudder;
mod thruster;
mod wake;

pub use mount::fitted_to;
pub use rudder::BoatRudder;
pub use thruster::BoatThruster;
