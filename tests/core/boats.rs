//! Whole vessels that several tests sail.

use std::sync::Arc;

use buoyancy_core::drag::DragPreset;
use buoyancy_core::floaters::{Floaters, LiftSettings};
use buoyancy_core::hull::{Hull, Solid};
use buoyancy_core::parts::{Oar, Part, Rudder, Sail, Thruster};
use buoyancy_core::sim::{Drive, LiftModel, Simulation, Vessel};
use buoyancy_core::statics::{Buoyancy, Floating};
use buoyancy_core::water::{Sea, Water, WindWaves};
use buoyancy_core::wind::Wind;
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

/// Adds a sail in a gusty wind, and an oar that rows.
pub fn with_rig(mut boat: Simulation) -> Simulation {
    let mut oar = Oar::default();
    oar.effort = 1.0;
    fit(&mut boat, oar, Vec3::new(1.0, 0.3, 0.0));
    fit(&mut boat, Sail::default(), Vec3::Y * 2.0);
    boat.wind = Wind { gustiness: 0.5, ..Wind::steady(Vec3::X * 4.0) };
    boat
}

pub fn sail(boat: &mut Simulation, water: &mut Water, seconds: f32, dt: f32) {
    for _ in 0..(seconds / dt).round() as u32 {
        boat.tick(water, dt);
        water.time += f64::from(dt);
    }
}

pub fn fit(boat: &mut Simulation, part: impl Part, place: Vec3) -> usize {
    boat.vessel.add_part(Box::new(part), Affine3A::from_translation(place))
}

/// Level at its waterline, with its centre of mass that high above its keel.
pub fn afloat(solid: Solid, mass: f32, mass_height: f32) -> Simulation {
    let mut boat = hull_boat(solid, mass);
    let level = |buoyancy: &dyn Buoyancy| {
        Floating { buoyancy, weight: mass, center_of_mass: Vec3::ZERO }.waterline(Vec3::Y)
    };
    let waterline = boat.vessel.lift().with_buoyancy(1000.0, level).unwrap().unwrap();
    boat.body.center_of_mass = Vec3::new(0.0, mass_height, waterline.center_of_buoyancy.z);
    boat.position.y = -waterline.level;
    boat
}

/// The floater raft with the boat preset.
pub fn floater_boat(mass: f32) -> Simulation {
    let mut boat = floater_raft(mass);
    boat.vessel.set_drag(DragPreset::builtin("boat").unwrap().into());
    boat
}

/// Radians to starboard of -Z.
pub fn heading(boat: &Simulation) -> f32 {
    (-boat.body.rotation.z_axis.x).atan2(boat.body.rotation.z_axis.z)
}

/// One so heavy that its parts' forces do not move it, and with no weight.
pub fn test_stand(position: Vec3) -> Simulation {
    Simulation::new(Vessel::default(), Body::new(Inertia::of_box(1e9, Vec3::splat(100.0)), 0.0), position)
}

/// The sum of all forces in one tick on flat water.
pub fn force_in_tick(boat: &mut Simulation, dt: f32) -> Vec3 {
    let Drive::Push(push) = boat.tick(&mut Water::flat(0.0), dt).drive else { panic!("it rests") };
    push.force
}
