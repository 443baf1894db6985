use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::Arc;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use buoyancy_core::Inertia;
use buoyancy_core::drag::DragPreset;
use buoyancy_core::hull::{Hull, HullStep, Solid, Surroundings, Wake};
use buoyancy_core::statics::Floating;
use buoyancy_core::water::{Sea, Wave};
use glam::{Affine3A, DVec2, Mat3, Quat, Vec3};
use proptest::prelude::*;

use crate::models::{skiff, wigley, wigley_volume};
use crate::seeded;
use crate::sim::{GRAVITY, RAFT, Sim};

const SPECIFIC_WEIGHT: f32 = 1000.0 * GRAVITY;

pub struct HullSim {
    pub sim: Sim,
    pub hull: Hull,
    pub drag: DragPreset,
    wake: Wake,
}

impl HullSim {
    /// With the inertia of the box around it, and its origin at `height`.
    pub fn new(solid: Solid, relative_density: f32, height: f32, rate: u32) -> Self {
        let ((low, high), hull) = (solid.bounds(), Hull::new(solid).unwrap());
        let mut sim = Sim::new(Inertia::of_box(hull.mass_at(relative_density), high - low), height, rate);
        sim.body.center_of_mass = hull.whole().center;
        Self { sim, hull, drag: DragPreset::default(), wake: Wake::default() }
    }

    fn measure(&mut self) -> HullStep {
        let dt = self.sim.dt;
        let (body, water) = self.sim.sample(self.hull.points());
        self.wake.step(&self.hull, body, &Surroundings { water, density: 1000.0, drag: &self.drag, dt })
    }

    pub fn tick(&mut self) -> HullStep {
        let step = self.measure();
        self.sim.advance(step.push, self.drag.hull_damping(step.wet));
        step
    }

    pub fn run(&mut self, seconds: f32) {
        self.sim.ticks(seconds).for_each(|_| _ = self.tick());
    }

    /// Kinetic energy, and the potential of the body and of the water that it displaces.
    fn energy(&self) -> f32 {
        let Sim { body, position, .. } = &self.sim;
        let (up, spin) = (body.rotation.row(1), body.rotation.transpose() * body.angular_velocity);
        let wet = self.hull.solid().below(up, -position.y);
        let kinetic =
            body.inertia.mass * body.linear_velocity.length_squared() + body.inertia.momentum(spin).dot(spin);
        let height = |point: Vec3| position.y + up.dot(point);
        0.5 * kinetic + body.weight() * height(body.center_of_mass)
            - SPECIFIC_WEIGHT * wet.volume * height(wet.center)
    }
}

fn with_floating<R>(solid: Solid, relative_density: f32, ask: impl FnOnce(Floating) -> R) -> R {
    let hull = Hull::new(solid).unwrap();
    let weight = hull.mass_at(relative_density) * GRAVITY;
    ask(Floating { buoyancy: &hull.in_water(SPECIFIC_WEIGHT), weight, center_of_mass: Vec3::ZERO })
}

fn log() -> Solid {
    Solid::cylinder(0.5, 4.0).transformed(&Affine3A::from_rotation_x(FRAC_PI_2))
}

#[test]
fn drafts_match_the_formulas_at_any_tick_rate() {
    let densities = [0.1, 0.25, 0.5, 0.75, 0.9];
    for (name, solid, drafts) in [
        ("box", Solid::cuboid(Vec3::new(3.0, 1.0, 3.0)), densities),
        ("sphere", Solid::sphere(0.5), [0.1958, 0.32635, 0.5, 0.67365, 0.8042]),
        ("cylinder", log(), [0.15648, 0.29801, 0.5, 0.70199, 0.84352]),
    ] {
        let mut worst = 0.0f32;
        for (density, draft) in densities.into_iter().zip(drafts) {
            for rate in [30, 60, 120] {
                let mut boat = HullSim::new(solid.clone(), density, 0.55 - draft, rate);
                boat.run(40.0);
                worst = worst.max((0.5 - boat.sim.position.y - draft).abs());
            }
        }
        println!("{name}: at most {:.2} mm off", 1000.0 * worst);
        assert!(worst < 0.002, "{name}: {worst}");
    }
}

#[test]
fn the_righting_arms_and_the_metacentric_height_of_a_barge() {
    with_floating(Solid::cuboid(Vec3::new(12.0, 8.0, 65.0)), 0.5, |barge| {
        assert_relative_eq!(barge.metacentric_height(Vec3::Y).unwrap(), 1.0, max_relative = 0.002);
        for (degrees, arm) in [(10.0f32, 0.18175), (25.0, 0.56046), (30.0, 0.75)] {
            let up = Quat::from_rotation_z(degrees.to_radians()) * Vec3::Y;
            assert_relative_eq!(barge.arm(up).unwrap().length(), arm, max_relative = 0.001);
        }
    });
}

#[test]
fn the_square_bar_finds_its_tilt_in_motion_and_by_solving() {
    let from_a_face = |degrees: f32| 45.0 - (degrees.rem_euclid(90.0) - 45.0).abs();
    for (density, tilt) in [(0.1, 0.0), (0.25, 26.565), (0.5, 45.0)] {
        let solid = Solid::cuboid(Vec3::new(1.0, 1.0, 8.0));
        let solved =
            with_floating(solid.clone(), density, |bar| bar.rest(Vec3::Y).unwrap().heel().to_degrees());
        assert_abs_diff_eq!(from_a_face(solved), tilt, epsilon = 0.1);
        let mut bar = HullSim::new(solid, density, 0.5 - density, 60);
        bar.sim.body.rotation = Mat3::from_rotation_z(0.05);
        bar.run(90.0);
        assert_abs_diff_eq!(from_a_face(bar.sim.tilt_degrees()), tilt, epsilon = 0.5);
    }
}

#[test]
fn a_load_heels_the_raft_as_the_formula_says() {
    for rate in [30, 60, 240] {
        let mut raft = HullSim::new(Solid::cuboid(RAFT), 400.0 / 4800.0, 0.25, rate);
        raft.sim.load = (Vec3::NEG_Y * 80.0 * GRAVITY, Vec3::new(0.8, 0.3, 0.0));
        raft.run(15.0);
        assert_relative_eq!(raft.sim.tilt_degrees(), 1.458, max_relative = 0.005);
    }
}

#[test]
fn the_calibration_of_wave_damping_still_fits_the_tank_test_sphere() {
    let bob = |added_mass: f64, rate| {
        let mut sphere = HullSim::new(Solid::sphere(0.15), 0.5, 0.03, rate);
        (sphere.drag.added_mass, sphere.drag.slamming) = (added_mass, added_mass);
        let heights: Vec<f32> =
            sphere.sim.ticks(4.0).map(|_| (sphere.tick(), sphere.sim.position.y).1).collect();
        let peaks: Vec<_> = (1..heights.len() - 1)
            .filter(|&i| heights[i] > heights[i - 1] && heights[i] >= heights[i + 1])
            .collect();
        let decrement = (heights[peaks[0]] / heights[peaks[3]]).ln() / 3.0;
        ((peaks[3] - peaks[0]) as f32 / 3.0 / rate as f32, decrement / TAU.hypot(decrement))
    };
    for rate in [240, 60] {
        let (period, damping) = bob(1.0, rate);
        println!("{rate} ticks a second: period {period:.3} s, damping ratio {damping:.3}");
        assert!((0.73..0.81).contains(&period) && (0.05..0.14).contains(&damping));
    }
    assert_abs_diff_eq!(bob(0.0, 240).0, 0.634, epsilon = 0.005);
}

#[test]
fn the_calibration_of_pressure_drag_still_gives_a_cube_its_drag_coefficient() {
    let mut cube = HullSim::new(Solid::cuboid(Vec3::ONE), 2.0, 0.0, 120);
    cube.run(8.0);
    // (ρ_body − ρ) g V = ½ ρ C_d A v², with Hoerner's C_d of 1.05. The default drag was fitted to this
    // case, so it shows only that the fit holds.
    assert_relative_eq!(-cube.sim.body.linear_velocity.y, (2.0 * GRAVITY / 1.05).sqrt(), max_relative = 0.05);
}

#[test]
fn a_thin_plate_meets_the_friction_of_the_ittc_line() {
    let mut plate = HullSim::new(Solid::cuboid(Vec3::new(0.001, 2.0, 10.0)), 1.0, -5.0, 240);
    (plate.drag.pressure_drag, plate.drag.added_mass, plate.drag.slamming) = (0.0, 0.0, 0.0);
    plate.sim.body.inertia = Inertia::of_box(1e5, Vec3::splat(10.0));
    plate.sim.body.linear_velocity = Vec3::NEG_Z * 10.0;
    // Re = 10⁸, so C_f = 0.075 / 36, on 40 m².
    assert_relative_eq!(
        plate.measure().push.force.z,
        500.0 * 0.075 / 36.0 * 40.0 * 100.0,
        max_relative = 0.01
    );
}

#[test]
fn a_one_kilogram_cube_lands_without_bouncing_and_rests_on_the_surface() {
    for rate in [15, 30, 60, 240] {
        for tilt in [0.0, 0.3] {
            let mut cube = HullSim::new(Solid::cuboid(Vec3::ONE), 0.001, 2.5, rate);
            cube.sim.body.rotation = Mat3::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), tilt);
            cube.run(0.8);
            let highest =
                cube.sim.ticks(30.0).map(|_| (cube.tick(), cube.sim.position.y).1).fold(0.0, f32::max);
            assert!(highest < 0.8, "{highest} at {rate}");
            assert_abs_diff_eq!(cube.sim.position.y, 0.499, epsilon = 0.001);
            assert!(cube.sim.body.linear_velocity.length() < 0.005, "{:?} at {rate}", cube.sim.body);
        }
    }
}

#[test]
fn a_long_hull_holds_its_course_and_resists_sliding_sideways() {
    let size = Vec3::new(1.2, 0.6, 6.0);
    let solid = Solid::enclosing(&wigley(size, 20)).unwrap();
    let launch = |velocity: Vec3| {
        let density = wigley_volume(size, 0.3) / wigley_volume(size, 0.6);
        let mut boat = HullSim::new(solid.clone(), density, -0.3, 60);
        (boat.sim.body.center_of_mass.y, boat.sim.body.linear_velocity) = (0.15, velocity);
        boat
    };
    let (mut ahead, mut abeam) = (launch(Vec3::NEG_Z * 2.0), launch(Vec3::X * 2.0));
    ahead.run(3.0);
    abeam.run(3.0);
    let (ahead, abeam) = (-ahead.sim.body.linear_velocity.z, abeam.sim.body.linear_velocity.x);
    assert!(ahead > 1.4 && abeam < 0.3, "{ahead} m/s ahead, {abeam} abeam");

    let mut boat = launch(Vec3::new(0.3, 0.0, -3.0));
    boat.sim.body.angular_velocity.y = 0.2;
    for _ in boat.sim.ticks(20.0) {
        boat.sim.load = (boat.sim.body.rotation.z_axis * -300.0, boat.sim.body.center_of_mass);
        boat.tick();
    }
    assert!(boat.sim.body.angular_velocity.y.abs() < 0.002, "{:?}", boat.sim.body);
    assert!(boat.sim.body.rotation.z_axis.z > 0.95, "{:?}", boat.sim.body);
}

#[test]
fn a_flat_hull_planes() {
    for (solid, keel) in [(skiff(), 0.0), (Solid::cuboid(RAFT), -0.3)] {
        let density = 0.4 / solid.whole().volume;
        let mut boat = HullSim::new(solid, density, -keel - 0.07, 60);
        for tick in boat.sim.ticks(20.0) {
            let thrust = (tick as f32 * 10.0).min(3000.0);
            boat.sim.load = (boat.sim.body.rotation.z_axis * -thrust, Vec3::new(0.0, keel, 2.0));
            boat.tick();
        }
        let (volume, speed) = (boat.tick().volume, boat.sim.body.linear_velocity.length());
        println!(
            "{speed:.1} m/s, displacing {:.0}% of its weight, at {:.1}°",
            volume / 0.004,
            boat.sim.tilt_degrees()
        );
        assert!(speed > 6.0 && volume < 0.7 * 0.4 && boat.sim.tilt_degrees() < 10.0);
    }
}

#[test]
fn a_hull_drifts_with_a_river_and_rides_a_long_wave() {
    let mut cube = HullSim::new(Solid::cuboid(Vec3::new(1.0, 0.5, 1.0)), 0.4, 0.05, 60);
    cube.sim.water.current = Vec3::X * 2.0;
    cube.run(25.0);
    assert_relative_eq!(cube.sim.body.linear_velocity.x, 2.0, max_relative = 0.01);

    cube.sim.water.sea =
        Some(Arc::new(Sea::new([Wave { wavelength: 40.0, amplitude: 0.5, ..Wave::default() }], 9.8)));
    cube.run(20.0);
    for _ in cube.sim.ticks(10.0) {
        cube.tick();
        let surface = cube.sim.water.height(cube.sim.position) as f32;
        assert_abs_diff_eq!(cube.sim.position.y - surface, 0.05, epsilon = 0.02);
    }
}

#[test]
fn the_surface_is_clipped_as_a_wave_and_not_as_a_plane() {
    for (wavelength, waves) in [(40.0, 0.5), (20.0, 1.0), (13.333, 1.5), (10.0, 2.0)] {
        let mut barge = HullSim::new(Solid::cuboid(Vec3::new(4.0, 2.0, 20.0)), 0.5, 0.0, 60);
        let wave = Wave { wavelength, amplitude: 0.5, direction: DVec2::Y, steepness: 0.0, phase: 0.0 };
        barge.sim.water.sea = Some(Arc::new(Sea::new([wave], 9.8)));
        let mean_height = 0.5 * (PI * waves).sin() / (PI * waves);
        assert_relative_eq!(barge.measure().volume, 80.0 * (1.0 + mean_height), max_relative = 0.02);
    }
}

pub fn any_solid() -> impl Strategy<Value = Solid> {
    (0..5, -1.3f32..1.0, proptest::array::uniform3(0.25f32..1.0)).prop_map(|(kind, scale, proportions)| {
        let solid = match kind {
            0 => Solid::cuboid(Vec3::ONE),
            1 => Solid::sphere(0.5),
            2 => Solid::cylinder(0.5, 1.0),
            3 => Solid::capsule(0.3, 1.0),
            _ => skiff(),
        };
        solid.transformed(&Affine3A::from_scale(Vec3::from(proportions) * 10f32.powf(scale)))
    })
}

pub fn vector(most: f32) -> impl Strategy<Value = Vec3> {
    proptest::array::uniform3(-most..most).prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_vector_clipper_agrees_with_the_plain_one(solid in any_solid(), turn in vector(3.0), height in -0.5f32..0.5) {
        let size = solid.span(Vec3::Y).1 - solid.span(Vec3::Y).0;
        let mut boat = HullSim::new(solid, 20.0, height * size, 240);
        (boat.drag.pressure_drag, boat.sim.body.rotation) = (0.0, Mat3::from_quat(Quat::from_scaled_axis(turn)));
        let (body, step) = (boat.sim.body, boat.measure());
        let plain = boat.hull.solid().below(body.rotation.row(1), -height * size);
        let (lift, full) = (Vec3::Y * SPECIFIC_WEIGHT * plain.volume, SPECIFIC_WEIGHT * boat.hull.whole().volume);
        prop_assert!((step.volume - plain.volume).abs() <= 1e-4 * boat.hull.whole().volume);
        prop_assert!(step.push.force.abs_diff_eq(lift, 1e-4 * full));
        prop_assert!(step.push.torque.abs_diff_eq(body.arm(plain.center).cross(lift), 1e-3 * full * size));
    }

    #[test]
    fn still_water_never_adds_energy(
        solid in any_solid(),
        density in -3.0f32..1.3,
        (turn, velocity, spin) in (vector(3.0), vector(10.0), vector(4.0)),
        (height, vigour) in (-2.0f32..2.0, 0.0f32..1.0),
        rate in prop::sample::select(vec![15, 30, 60, 120, 240]),
    ) {
        let (low, high) = solid.bounds();
        let size = (high - low).max_element();
        let mut boat = HullSim::new(solid, 10f32.powf(density), height * size, rate);
        let body = &mut boat.sim.body;
        body.rotation = Mat3::from_quat(Quat::from_scaled_axis(turn));
        (body.linear_velocity, body.angular_velocity) = (velocity * vigour.powi(2), spin * vigour.powi(2));
        let (start, weight) = (boat.energy(), boat.sim.body.weight());
        // The stepping itself moves the energy by a little, in the air too.
        let slack = 0.02 * (start.abs() + weight * size);
        for tick in boat.sim.ticks(4.0) {
            boat.tick();
            prop_assert!(boat.energy() <= start + slack, "{} from {start} at tick {tick}, size {size}", boat.energy());
        }
    }
}
