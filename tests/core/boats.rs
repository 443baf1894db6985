//! Whole vessels that several tests sail.

use std::sync::Arc;

use buoyancy_core::floaters::{Floaters, LiftSettings};
use buoyancy_core::hull::{Hull, Solid};
use buoyancy_core::parts::{Rudder, Thruster};
use buoyancy_core::sim::{LiftModel, Simulation, Vessel};
use buoyancy_core::water::{Sea, Water, WindWaves};
use buoyancy_core::{Body, Inertia};
use glam::{Affine3A, Vec3};

use crate::sim::{GRAVITY, RAFT};

pub const DT: f32 = 1.0 / 60.0;

pub fn corners(x: f32, y: f32, z: f32) -> Vec<Vec3> {
    vec![Vec3::new(-x, y, -z), Vec3::new(x, y, -z), Vec3::new(-x, y, z), Vec3::new(x, y, z)]
}

pub fn wind_sea(speed: f64, seed: i64) -> Water {
    let sea = Sea::new(WindWaves { speed, seed, ..WindWaves::default() }.waves(9.8), 9.8);
    Water { sea: Some(Arc::new(sea)), ..Water::flat(0.0) }
}

/// The wind of the addon's `choppy.tres`.
pub fn choppy() -> Water {
    wind_sea(5.5, 0)
}

/// At rest on water at height 0, with its floaters 0.1 m deep.
pub fn floater_raft(mass: f32) -> Simulation {
    let (body, mut vessel) = (Body::new(Inertia::of_box(mass, RAFT), GRAVITY), Vessel::default());
    let settings = LiftSettings { rest_depth: 0.1, ..LiftSettings::default() };
    vessel.set_lift(LiftModel::Floaters(Floaters::new(corners(1.0, -0.3, 2.0), settings, &body, DT)));
    Simulation::new(vessel, body, Vec3::Y * 0.2)
}

/// With the inertia of the box around it, and its origin at height 0.2.
pub fn hull_boat(solid: Solid, mass: f32) -> Simulation {
    let ((low, high), mut vessel) = (solid.bounds(), Vessel::default());
    vessel.set_lift(LiftModel::Hull(Arc::new(Hull::new(solid).unwrap())));
    Simulation::new(vessel, Body::new(Inertia::of_box(mass, high - low), GRAVITY), Vec3::Y * 0.2)
}

pub fn thruster(max_thrust: f32, throttle: f32) -> Box<Thruster> {
    let mut thruster = Box::<Thruster>::default();
    (thruster.max_thrust, thruster.throttle) = (max_thrust, throttle);
    thruster
}

/// Adds 1,500 N of thrust as part 0, and behind it a rudder as part 1.
pub fn with_motor(mut boat: Simulation, throttle: f32, angle: f32) -> Simulation {
    boat.vessel.add_part(thruster(1500.0, throttle), Affine3A::from_translation(Vec3::new(0.0, -0.45, 2.0)));
    boat.vessel
        .add_part(Box::new(Rudder::new(0.06, angle)), Affine3A::from_translation(Vec3::new(0.0, -0.45, 2.2)));
    boat
}

pub fn sail(boat: &mut Simulation, water: &mut Water, seconds: f32, dt: f32) {
    for _ in 0..(seconds / dt).round() as u32 {
        boat.tick(water, dt);
        water.time += f64::from(dt);
    }
}
