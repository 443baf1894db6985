//! The nodes that stand for a boat's parts. Each is its settings and a [`mount::PartNode`].

mod assist;
mod compartment;
mod leak;
mod line;
mod mount;
mod oar;
mod rudder;
mod sail;
pub mod saving;
mod swing;
mod thruster;
mod wake;

pub use compartment::BoatCompartment;
pub use leak::BoatLeak;
pub use line::BoatLine;
pub use mount::{PartNode, fitted_to};
pub use oar::BoatOar;
pub use rudder::BoatRudder;
pub use sail::BoatSail;
pub use thruster::BoatThruster;
