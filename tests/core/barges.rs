//! Boats with compartments, for the tests of flooding.

use std::sync::Arc;

use buoyancy_core::flooding::{Compartment, Flooding, Leak, Space};
use buoyancy_core::hull::Solid;
use buoyancy_core::sim::{Simulation, Situation, Workspace};
use buoyancy_core::water::Water;
use glam::{Affine3A, Vec3};

use crate::boats::hull_boat;

/// The barge of the closed forms. Its origin is 1 m above its keel.
pub const BARGE: Vec3 = Vec3::new(4.0, 2.0, 10.0);
pub const BARGE_MASS: f32 = 20e3;
/// A full-width compartment that is 2 m long.
pub const SLICE: Vec3 = Vec3::new(0.0, 0.0, 2.0);
/// 0.6 √(2 g).
pub const TORRICELLI: f32 = 2.656_313;

pub fn space(hull: &Solid, at: Vec3, size: Vec3) -> Arc<Space> {
    Arc::new(Space::new(hull, Affine3A::from_translation(at), size).unwrap())
}

/// Fits compartments, each with its place and its size.
pub fn divide(boat: &mut Simulation, hull: &Solid, boxes: &[(Vec3, Vec3)], leaks: &[Leak]) {
    let compartments = boxes.iter().map(|&(at, size)| Compartment::new(space(hull, at, size))).collect();
    boat.vessel.set_flooding(Some(Flooding::new(hull, compartments, leaks.to_vec())));
}

/// At its draft of 0.5 m, with its centre of mass 0.8 m above the keel.
pub fn barge(boxes: &[(Vec3, Vec3)], leaks: &[Leak]) -> Simulation {
    let mut barge = hull_boat(Solid::cuboid(BARGE), BARGE_MASS);
    (barge.position.y, barge.body.center_of_mass.y) = (0.5, -0.2);
    divide(&mut barge, &Solid::cuboid(BARGE), boxes, leaks);
    barge
}

pub fn hole_in_bottom(area: f32) -> Leak {
    Leak::new(0, None, Vec3::NEG_Y, area)
}

pub fn compartment(boat: &mut Simulation, index: usize) -> &mut Compartment {
    &mut boat.vessel.flooding_mut().unwrap().compartments_mut()[index]
}

pub fn volumes(boat: &Simulation) -> Vec<f64> {
    boat.vessel.flooding().unwrap().compartments().iter().map(Compartment::volume).collect()
}

/// Ticks of a body that is held where it is.
pub fn hold(boat: &mut Simulation, water: &mut Water, ticks: u32, dt: f32) {
    let mut work = Workspace::default();
    for _ in 0..ticks {
        boat.vessel.place_probes(&boat.body, boat.position, &mut work);
        work.sample(water);
        boat.vessel.step(&boat.body, &Situation { dt, is_held: true, may_sleep: false }, &mut work);
        water.time += f64::from(dt);
    }
}

/// Radians; positive with starboard down.
pub fn heel(boat: &Simulation) -> f32 {
    (-boat.body.rotation.x_axis.y).atan2(boat.body.rotation.y_axis.y)
}
