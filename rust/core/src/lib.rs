//! The physics of floating bodies, independent of any engine.
//!
//! A tick flows one way. The caller reads a [`Body`] from its engine and takes a [`WaterSample`]
//! at each point of a lift model. The model turns those into a [`Push`], which the caller applies.
//!
//! Units are SI, up is +Y and forward is -Z. Positions are relative to the body, which keeps
//! their precision far from the world's origin.

mod body;
mod damper;
pub mod drag;
pub mod floaters;
pub mod foil;
pub mod hull;
pub mod limits;
pub mod net;
pub mod rider;
mod sample;
pub mod sleep;
pub mod splash;
pub mod statics;
mod stiffness;
pub mod thruster;
pub mod water;

pub use body::{Body, Inertia, Push};
pub use glam;
pub use sample::WaterSample;
