//! The physics of floating bodies, independent of any engine.
//!
//! Start with [`floaters`], which is the whole idea on one screen. A tick flows one way. The caller
//! reads a [`Body`] from its engine and takes a [`WaterSample`] at each point of a lift model. The
//! model turns those into a [`Push`], which the caller applies.
//!
//! Units are SI, up is +Y and forward is -Z. Positions are relative to the body, which keeps
//! their precision far from the world's origin.
//!
//! ```
//! use buoyancy_core::floaters::{Floaters, LiftSettings};
//! use buoyancy_core::{Body, Inertia, WaterSample, glam::Vec3, water::Water};
//!
//! let (body, dt) = (Body::new(Inertia::of_box(200.0, Vec3::ONE), 9.8), 1.0 / 60.0);
//! let settings = LiftSettings { rest_depth: 0.1, ..LiftSettings::default() };
//! let floaters = Floaters::new(vec![Vec3::ZERO], settings, &body, dt);
//!
//! // Each tick, with the floaters' offsets turned into the world's axes:
//! let (position, mut samples) = (Vec3::new(0.0, -0.1, 0.0), [WaterSample::DRY]);
//! Water::flat(0.0).sample(position, &[body.rotation * floaters.points()[0]], &mut samples);
//! let push = floaters.step(&body, &samples, dt).push;
//!
//! // At its rest depth, the water carries its weight.
//! assert!((push.force.y - 200.0 * 9.8).abs() < 0.01);
//! ```
//!
//! # The `unstable` feature
//!
//! It adds `sim::Vessel`, which steps a lift model and any `parts` together, and the trait
//! `water::WaterField`. The Godot addon is built on those. They may change in any release.

// Without the feature, only the released functions reach the code that it shares with them.
#![cfg_attr(not(feature = "unstable"), allow(dead_code))]

mod body;
mod calibration;
#[cfg(feature = "unstable")]
pub mod capsize;
mod compatibility;
pub mod drag;
pub mod floaters;
#[cfg(feature = "unstable")]
pub mod flooding;
pub mod foil;
pub mod hull;
#[cfg(feature = "unstable")]
pub mod interior;
pub mod limits;
mod loads;
#[cfg(feature = "unstable")]
pub mod motion;
pub mod net;
#[cfg(feature = "unstable")]
pub mod parking;
#[cfg(feature = "unstable")]
pub mod parts;
#[cfg(feature = "unstable")]
pub mod passenger;
mod ramp;
mod random;
pub mod rider;
mod sample;
#[cfg(feature = "unstable")]
pub mod sim;
#[cfg(feature = "unstable")]
pub mod sinking;
pub mod sleep;
#[cfg(feature = "unstable")]
pub mod slices;
#[cfg(not(feature = "unstable"))]
mod slices;
mod spatial;
pub mod splash;
pub mod statics;
pub mod thruster;
pub mod water;
#[cfg(feature = "unstable")]
pub mod wind;
#[cfg(not(feature = "unstable"))]
mod wind;

pub use body::{Body, Inertia, Push};
pub use glam;
#[cfg(feature = "unstable")]
pub use loads::Loads;
pub use sample::WaterSample;
#[cfg(feature = "unstable")]
pub use spatial::{Twist, Wrench};
