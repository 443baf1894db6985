//! The things that are fitted to a vessel and push on it.
//!
//! A part never reads the water or moves the body itself. It names the points where it needs the
//! water, and adds its loads to the vessel's one solve. This one is a sea anchor, a cone of cloth
//! that is towed to slow a boat:
//!
//! ```
//! use buoyancy_core::parts::{Part, PartContext, Propulsion};
//! use buoyancy_core::sim::{Simulation, Vessel};
//! use buoyancy_core::{Body, Inertia, Loads, glam::{Affine3A, Vec3}, water::Water};
//!
//! #[derive(Debug)]
//! struct SeaAnchor {
//!     area: f32,
//! }
//!
//! impl Part for SeaAnchor {
//!     fn add_loads(&self, at: &PartContext, _propulsion: &Propulsion, loads: &mut Loads) {
//!         let water = at.water[0];
//!         let (direction, speed) = (at.velocity() - water.velocity).normalize_and_length();
//!         if water.is_wet() {
//!             // The drag ½ ρ A v² is a damper of ½ ρ A v.
//!             loads.add_damper(at.arm, direction, 0.5 * at.density * self.area * speed, water.velocity);
//!         }
//!     }
//! }
//!
//! let mut vessel = Vessel::default();
//! vessel.add_part(Box::new(SeaAnchor { area: 100.0 }), Affine3A::IDENTITY);
//! let body = Body { linear_velocity: Vec3::X, ..Body::new(Inertia::of_box(1.0, Vec3::ONE), 0.0) };
//! let mut simulation = Simulation::new(vessel, body, Vec3::NEG_Y);
//! simulation.tick(&mut Water::flat(0.0), 1.0 / 60.0);
//!
//! // It is far too large for 1 kg, yet it only stops the body and does not throw it back.
//! assert!((0.0..0.01).contains(&simulation.body.linear_velocity.x));
//! ```

pub mod assist;
mod rudder;
mod thruster;
pub mod wake;
mod weight;

use std::any::Any;
use std::fmt::Debug;

use glam::{Mat3, Vec3};

pub use assist::Assist;
pub use rudder::Rudder;
pub use thruster::Thruster;
pub use wake::WakeMaker;
pub use weight::Weight;

use crate::loads::Loads;
use crate::thruster::Jet;
use crate::{Body, WaterSample};

/// One part of a vessel. In each tick every part is prepared before any adds its loads, so their
/// order makes no difference.
pub trait Part: Any + Debug + Send {
    /// Adds the points, in the part's own space, at which it needs the water. By default that is
    /// its origin.
    fn probes(&self, points: &mut Vec<Vec3>) {
        points.push(Vec3::ZERO);
    }

    /// Moves its own state on by one tick, and tells the other parts of any jet or steering.
    fn prepare(&mut self, _at: &PartContext, _propulsion: &mut Propulsion) {}

    /// Adds what it does to the body. Whatever opposes the body's motion must be a damper.
    fn add_loads(&self, at: &PartContext, propulsion: &Propulsion, loads: &mut Loads);

    /// Tells it the force, in world axes, that its loads came to.
    fn finish(&mut self, _force: Vec3) {}

    /// Whether it does nothing to a body at rest on still water.
    fn allows_sleep(&self) -> bool {
        true
    }

    /// What it remembers from tick to tick. Its settings are not part of that.
    fn save(&self) -> Vec<f32> {
        Vec::new()
    }

    /// Takes finite numbers, as many as [`Self::save`] gives.
    fn restore(&mut self, _state: &[f32]) {}
}

/// What the parts tell one another in a tick.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Propulsion {
    /// Those of all propellers, from the centre of mass and in world axes.
    pub jets: Vec<Jet>,
    /// How hard the parts are set to steer to starboard, in the water or out of it. An outboard at
    /// full throttle, or a rudder, adds about the sine of its angle.
    pub helm: f32,
}

impl Propulsion {
    /// Adds the steering of a part that is set to push along `push`, which is of unit length at most.
    pub fn steer(&mut self, at: &PartContext, push: Vec3) {
        self.helm -= at.arm.normalize_or_zero().cross(push).dot(at.body.rotation.y_axis);
    }
}

/// A part's surroundings during one tick. Vectors are in world axes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PartContext<'a> {
    /// The body that it is fitted to.
    pub body: &'a Body,
    /// From the part's axes to the world's.
    pub axes: Mat3,
    /// From the body's centre of mass to the part's origin.
    pub arm: Vec3,
    /// A sample for each of its probes.
    pub water: &'a [WaterSample],
    /// The water's, in kg/m³.
    pub density: f32,
    /// Seconds.
    pub dt: f32,
}

impl PartContext<'_> {
    /// The velocity of the part's origin.
    pub fn velocity(&self) -> Vec3 {
        self.body.velocity_at(self.arm)
    }
}
