//! Results of release b05bca4, which later releases and other platforms must repeat. They are the
//! only expected values here that come from the code's own output.

use std::sync::Arc;

use approx::assert_abs_diff_eq;
use buoyancy_core::Inertia;
use buoyancy_core::drag::{DragPreset, add_water_drag};
use buoyancy_core::floaters::{Floaters, LiftSettings};
use buoyancy_core::net::{FORMAT_VERSION, PACKET_VERSION, Packet, SAVE_VERSION, Saved};
use buoyancy_core::sim::{LiftModel, Simulation, Vessel};
use buoyancy_core::water::{Sea, Water, Wind};
use glam::{DVec2, Mat3, Vec3};

use crate::sim::{RAFT, Sim};

/// x, z and time.
const PLACES: [(f64, f64, f64); 3] = [(0.0, 0.0, 0.0), (13.0, -7.0, 5.25), (-4000.0, 2500.0, 86_400.0)];
/// The wind's speed and seed, and the height at each of [`PLACES`].
const SEAS: [(f64, i64, [f64; 3]); 5] = [
    (2.5, 0, [0.027_606_505, -0.022_050_156, -0.036_463_487]),
    (5.5, 0, [-0.085_341_124, 0.045_953_388, 0.123_609_960]),
    (5.5, 1, [-0.156_935_978, -0.273_955_626, 0.035_515_082]),
    (12.0, -7, [-0.068_604_861, -1.248_046_518, 0.006_726_185]),
    (30.0, 123_456_789, [3.745_727_420, 3.211_518_647, -10.001_824_892]),
];

/// A raft on four floaters that is thrown onto the water.
struct Voyage {
    mass: f32,
    preset: &'static str,
    wind_speed: f64,
    current: f32,
    /// Of its first floater, after 2, 4 and 6 s.
    track: [[f32; 3]; 3],
}

const FLOATERS: [Vec3; 4] = [
    Vec3::new(-1.0, -0.3, -2.0),
    Vec3::new(1.0, -0.3, -2.0),
    Vec3::new(-1.0, -0.3, 2.0),
    Vec3::new(1.0, -0.3, 2.0),
];
const VOYAGES: [Voyage; 4] = [
    Voyage {
        mass: 400.0,
        preset: "default",
        wind_speed: 0.0,
        current: 0.0,
        track: [
            [-0.78026, -0.11021, -2.93120],
            [-0.76334, -0.16040, -2.93333],
            [-0.76388, -0.15916, -2.93333],
        ],
    },
    Voyage {
        mass: 400.0,
        preset: "boat",
        wind_speed: 5.5,
        current: 0.0,
        track: [
            [-0.96170, -0.03891, -5.22371],
            [-0.85475, -0.12359, -6.95781],
            [-0.86300, -0.19941, -7.94633],
        ],
    },
    Voyage {
        mass: 400.0,
        preset: "raft",
        wind_speed: 0.0,
        current: 1.5,
        track: [[0.40186, -0.14689, -4.69984], [2.80333, -0.15003, -5.69268], [5.58373, -0.15000, -6.05639]],
    },
    Voyage {
        mass: 0.05,
        preset: "crate",
        wind_speed: 0.0,
        current: 0.0,
        track: [
            [-0.63343, -0.00613, -3.52176],
            [-0.61575, -0.00613, -3.59625],
            [-0.61491, -0.00613, -3.59982],
        ],
    },
];

impl Voyage {
    fn start(&self) -> (Sim, LiftSettings, DragPreset) {
        let mut sim = Sim::new(Inertia::of_box(self.mass, RAFT), 0.6, 60);
        sim.body.rotation = Mat3::from_rotation_z(0.2);
        sim.body.linear_velocity = Vec3::new(0.5, 0.0, -2.0);
        let sea = Sea::new(Wind { speed: self.wind_speed, ..Wind::default() }.waves(9.8), 9.8);
        let sea = (!sea.is_flat()).then(|| Arc::new(sea));
        sim.water = Water { sea, current: Vec3::X * self.current, ..Water::flat(0.0) };
        let rest_depth = if self.mass > 1.0 { 0.15 } else { 0.0 };
        (
            sim,
            LiftSettings { rest_depth, ..LiftSettings::default() },
            DragPreset::builtin(self.preset).unwrap(),
        )
    }

    fn check(&self, sim: &mut Sim, mut tick: impl FnMut(&mut Sim)) {
        for released in self.track {
            sim.ticks(2.0).for_each(|_| tick(sim));
            let place = sim.position + sim.body.rotation * FLOATERS[0];
            assert!(place.abs_diff_eq(released.into(), 1e-3), "{}: {place}, not {released:?}", self.preset);
        }
    }
}

#[test]
fn a_seed_gives_the_sea_that_it_gave() {
    for (speed, seed, heights) in SEAS {
        let sea = Sea::new(Wind { speed, seed, direction: 0.4, ..Wind::default() }.waves(9.8), 9.8);
        for ((x, z, time), released) in PLACES.into_iter().zip(heights) {
            assert_abs_diff_eq!(sea.height(DVec2::new(x, z), time), released, epsilon = 1e-5);
        }
    }
}

#[test]
fn the_released_functions_move_floater_boats_as_they_did() {
    for voyage in VOYAGES {
        let (mut sim, settings, drag) = voyage.start();
        let floaters = Floaters::new(FLOATERS.into(), settings, &sim.body, sim.dt);
        voyage.check(&mut sim, |sim| {
            let dt = sim.dt;
            let (body, water) = sim.sample(floaters.points());
            let mut step = floaters.step(body, water, dt);
            let damping = drag.damping(step.wet_count > 0);
            if step.wet_count > 0 {
                add_water_drag(&mut step.push, body, damping, drag.axis_drag.as_vec3(), step.flow, dt);
            }
            sim.advance(step.push, damping);
        });
    }
}

#[test]
fn a_vessel_moves_floater_boats_as_those_did() {
    for voyage in VOYAGES {
        let (mut sim, settings, drag) = voyage.start();
        let mut vessel = Vessel::default();
        vessel.set_lift(LiftModel::Floaters(Floaters::new(FLOATERS.into(), settings, &sim.body, sim.dt)));
        vessel.set_drag(Arc::new(drag));
        let mut boat = Simulation::new(vessel, sim.body, sim.position);
        voyage.check(&mut sim, |sim| {
            boat.tick(&mut sim.water, sim.dt);
            sim.water.time += f64::from(sim.dt);
            (sim.body, sim.position) = (boat.body, boat.position);
        });
    }
}

#[test]
fn saves_and_packets_each_carry_their_own_version() {
    // A body at (1, 2, 3) that is not turned and not moving, in format 1.
    let numbers = [1.0f32, 2.0, 3.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    let bytes = [&[1, 0], numbers.map(f32::to_le_bytes).as_flattened()].concat();
    let saved = Saved::decode(&bytes).unwrap();
    assert!(matches!(saved, Saved::Body(body) if body.position == Vec3::new(1.0, 2.0, 3.0)));
    assert_eq!(saved.encode()[0], SAVE_VERSION);
    assert_eq!(Packet { microseconds: 0, entries: Vec::new() }.encode()[0], PACKET_VERSION);
    assert_eq!(FORMAT_VERSION, 1);
}
