//! Water: the node, its waves and its surface, and how bodies find and sample any kind of water.

pub mod dry_hulls;
mod link;
mod node;
pub mod registry;
mod scripted;
mod surface;
mod surface_mesh;
mod wave_list;
mod waves;

pub use link::{Probe, WaterChoice, WaterLink};
pub use node::BuoyancyWater;

/// Any Node3D in this group is water to bodies that have no path set.
pub const GROUP: &str = "buoyancy_water";
