//! A boat and its tick.
//!
//! A [`Vessel`] owns a lift model and any parts, and turns a body and the water around it into one
//! push. An engine then moves the body. A [`Simulation`] does that too, with no engine:
//!
//! ```
//! use buoyancy_core::floaters::{Floaters, LiftSettings};
//! use buoyancy_core::parts::Thruster;
//! use buoyancy_core::sim::{LiftModel, Simulation, Vessel};
//! use buoyancy_core::{Body, Inertia, glam::{Affine3A, Vec3}, water::Water};
//!
//! let (body, dt) = (Body::new(Inertia::of_box(100.0, Vec3::ONE), 9.8), 1.0 / 60.0);
//! let settings = LiftSettings { rest_depth: 0.2, ..LiftSettings::default() };
//! let mut vessel = Vessel::default();
//! vessel.set_lift(LiftModel::Floaters(Floaters::new(vec![Vec3::ZERO], settings, &body, dt)));
//! let mut thruster = Thruster::default();
//! (thruster.max_thrust, thruster.throttle) = (600.0, 1.0);
//! vessel.add_part(Box::new(thruster), Affine3A::IDENTITY);
//!
//! let mut simulation = Simulation::new(vessel, body, Vec3::ZERO);
//! for _ in 0..600 {
//!     simulation.tick(&mut Water::flat(0.0), dt);
//! }
//! // The thrust now equals the drag: 600 N = 100 kg × 3 per second × 2 m/s.
//! assert!((simulation.body.linear_velocity.z + 2.0).abs() < 0.01);
//! ```

mod fitted;
mod integrator;
mod lift;
mod sailing_trial;
mod sleep;
mod state;
mod trial;
mod vessel;
mod workspace;

pub use integrator::{Simulation, integrate};
pub use lift::{Immersion, LiftModel};
pub use sailing_trial::{SailingTrial, SailingVerdict};
pub use state::{StateMismatch, VesselState};
pub use trial::{Tow, Trial, TrialLift};
pub use vessel::{Drive, Situation, Step, Vessel};
pub use workspace::Workspace;
