//! The parts that drive and steer a boat.

mod mount;
mod rudder;
mod thruster;

pub use rudder::BoatRudder;
pub use thruster::BoatThruster;
