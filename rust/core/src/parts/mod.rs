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
mod blade;
pub mod line;
pub mod oar;
mod pull;
mod rudder;
pub mod sail;
mod thruster;
pub mod wake;
mod weight;
pub mod windage;

use std::any::Any;
use std::fmt::Debug;

use glam::{Mat3, Vec3};

pub use assist::Assist;
pub use line::Line;
pub use oar::Oar;
pub use pull::Pull;
pub use rudder::Rudder;
pub use sail::Sail;
pub use thruster::Thruster;
pub use wake::WakeMaker;
pub use weight::Weight;
pub use windage::Windage;

use crate::loads::Loads;
use crate::thruster::Jet;
use crate::wind::Wind;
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

    /// Tells it the force, in world axes, that its loads came to, and what all parts have told.
    fn finish(&mut self, _force: Vec3, _propulsion: &Propulsion) {}

    /// Whether it does nothing to a body at rest on still water and in a calm, but for its [`Self::pull`].
    fn allows_sleep(&self) -> bool {
        true
    }

    /// Whether any wind keeps the body awake.
    fn catches_wind(&self) -> bool {
        false
    }

    /// A force that it keeps up on a body at rest. The body may sleep while that is balanced and stays the same.
    fn pull(&self) -> Option<Pull> {
        None
    }

    /// Whether it needs [`PartContext::own_velocity`]. It is asked once, as the part is fitted.
    fn feels_own_motion(&self) -> bool {
        false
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
    /// How far through their stroke the oars are, from 0 to 1.
    pub stroke: f32,
}

impl Propulsion {
    /// The helm that counts as full lock.
    const FULL_HELM: f32 = 0.5;

    /// From -1, full lock to port, to 1.
    pub fn helm_share(&self) -> f32 {
        (self.helm / Self::FULL_HELM).clamp(-1.0, 1.0)
    }

    pub(crate) fn clear(&mut self) {
        self.jets.clear();
        (self.helm, self.stroke) = (0.0, 0.0);
    }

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
    /// m/s at which it is being moved within the body, if it [feels that](Part::feels_own_motion).
    pub own_velocity: Vec3,
    /// A sample for each of its probes.
    pub water: &'a [WaterSample],
    /// The water's, in kg/m³.
    pub density: f32,
    /// Seconds.
    pub dt: f32,
    pub(crate) wind: &'a Wind,
    /// Of the body's origin.
    pub(crate) position: Vec3,
}

impl PartContext<'_> {
    /// The body's velocity at the part's origin.
    pub fn velocity(&self) -> Vec3 {
        self.body.velocity_at(self.arm)
    }

    /// The air's velocity at the end of `arm`.
    pub fn wind_at(&self, arm: Vec3) -> Vec3 {
        self.wind.at(self.position + self.body.rotation * self.body.center_of_mass + arm)
    }
}
