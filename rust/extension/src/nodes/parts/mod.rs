//! The nodes that stand for a boat's parts. Each is its settings and a [`mount::PartNode`].

mod assist;
mod compartment;
mod leak;
mod mount;
mod rudder;
mod thruster;
mod wake;

pub use compartment::BoatCompartment;
pub use leak::BoatLeak;
pub use mount::fitted_to;
pub use rudder::BoatRudder;
pub use thruster::BoatThruster;
