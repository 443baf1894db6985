use approx::assert_abs_diff_eq;
use buoyancy_core::drag::DragPreset;
use buoyancy_core::floaters::{Floaters, LiftSettings};
use buoyancy_core::sleep::grounded_share;
use buoyancy_core::statics::Floating;
use buoyancy_core::{Body, Inertia, WaterSample};
use glam::{Mat3, Vec3};
use proptest::prelude::*;

use crate::boats::corners;
use crate::seeded;
use crate::sim::{GRAVITY, RAFT, Sim};

fn tick(sim: &mut Sim, floaters: &Floaters) {
    let dt = sim.dt;
    let (body, water) = sim.sample(floaters.points());
    let step = floaters.step(body, water, dt);
    sim.advance(step.push, DragPreset::default().damping(step.wet_count > 0));
}

fn raft(spread: f32) -> (Sim, Floaters) {
    let sim = Sim::new(Inertia::of_box(400.0, RAFT), 0.25, 60);
    let settings = LiftSettings { floating_power: 19_600.0, ..LiftSettings::default() };
    let floaters = Floaters::new(corners(spread, -0.3, 2.0 * spread), settings, &sim.body, sim.dt);
    (sim, floaters)
}

#[test]
fn each_wet_floater_gets_power_times_depth_at_its_own_place() {
    let body = Body::new(Inertia::of_box(1.0, Vec3::ONE), GRAVITY);
    let floaters =
        Floaters::new(vec![Vec3::X, Vec3::NEG_X, Vec3::Z], LiftSettings::default(), &body, 1.0 / 60.0);
    let step = floaters.step(&body, &[0.5, 0.25, -0.1].map(WaterSample::still), 1.0 / 60.0);
    assert_eq!(step.wet_count, 2);
    assert_eq!((step.push.force, step.push.torque), (Vec3::Y * 15.0, Vec3::Z * 5.0));
    assert_eq!(step.push.carried, None);
}

#[test]
fn lift_is_capped_at_three_rest_depths_unless_told_otherwise() {
    let body = Body::new(Inertia::of_box(10.0, Vec3::ONE), GRAVITY);
    let lift = |rest_depth, max_depth| {
        let settings = LiftSettings { rest_depth, max_depth, ..LiftSettings::default() };
        Floaters::new(vec![Vec3::ZERO], settings, &body, 1.0 / 60.0).lift(100.0)
    };
    assert_abs_diff_eq!(lift(0.2, 0.0), 3.0 * 98.0, epsilon = 1e-3);
    assert_abs_diff_eq!(lift(0.2, 1.0), 5.0 * 98.0, epsilon = 1e-3);
    assert_eq!((lift(0.0, 0.0), lift(0.0, 2.0)), (2000.0, 40.0));
}

#[test]
fn the_known_raft_heels_under_a_load() {
    for (spread, height, heel) in [(0.577_35, 0.3, 1.47), (0.577_35, 1.2, 1.52), (1.0, 0.3, 0.47)] {
        let (mut sim, floaters) = raft(spread);
        let place = Vec3::new(0.8, height, 0.0);
        sim.load = (Vec3::NEG_Y * 80.0 * GRAVITY, place);
        sim.ticks(20.0).for_each(|_| tick(&mut sim, &floaters));
        assert_abs_diff_eq!(0.3 - sim.position.y, 0.06, epsilon = 2e-4);
        assert_abs_diff_eq!(sim.tilt_degrees(), heel, epsilon = 0.01);

        let loaded = Floating { buoyancy: &floaters, weight: 480.0 * GRAVITY, center_of_mass: place / 6.0 };
        assert_abs_diff_eq!(loaded.rest(Vec3::Y).unwrap().heel().to_degrees(), heel, epsilon = 0.01);
    }
}

#[test]
fn sleep_is_allowed_only_at_rest_or_aground() {
    let (sim, floaters) = raft(0.577_35);
    let floating = Floating { buoyancy: &floaters, weight: sim.body.weight(), center_of_mass: Vec3::ZERO };
    let heeled = Mat3::from_rotation_z(0.05f32.to_radians()) * Vec3::Y;
    assert_eq!(grounded_share(&floating, Vec3::Y, -0.25), Some(0.0));
    assert_eq!(grounded_share(&floating, Vec3::Y, -0.249), None);
    assert_eq!(grounded_share(&floating, Vec3::Y, -0.251), None);
    assert_eq!(grounded_share(&floating, heeled, -0.25), None);
    assert_abs_diff_eq!(grounded_share(&floating, Vec3::Y, -0.28).unwrap(), 0.6, epsilon = 1e-4);
}

/// Drops a cube with four default floaters, and gives its state 20 s later and each floater's depth.
fn drop_cube(mass: f32, size: f32, spread: f32, tilt: f32, rate: u32) -> (Sim, Vec<f32>) {
    let mut sim = Sim::new(Inertia::of_box(mass, Vec3::splat(size)), 1.0 + spread * tilt.abs(), rate);
    sim.body.rotation = Mat3::from_rotation_z(tilt);
    let start = sim.position.y;
    let floaters = Floaters::new(corners(spread, 0.0, spread), LiftSettings::default(), &sim.body, sim.dt);
    for _ in sim.ticks(20.0) {
        tick(&mut sim, &floaters);
        assert!(sim.position.y < start, "it rose to {}", sim.position.y);
    }
    let depths = sim.sample(floaters.points()).1.iter().map(|sample| sample.depth).collect();
    (sim, depths)
}

fn masses(powers: std::ops::Range<f32>) -> impl Strategy<Value = f32> {
    powers.prop_map(|power| 10f32.powf(power))
}

fn rates() -> impl Strategy<Value = u32> {
    prop::sample::select(vec![15, 30, 60, 120, 240])
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_mass_comes_to_rest_at_the_formulas_depth(
        mass in masses(-5.0..0.5), size in 0.05f32..2.0, spread in 0.3f32..2.0, rate in rates(),
    ) {
        let (_, depths) = drop_cube(mass, size, spread, 0.0, rate);
        prop_assert!(depths.iter().all(|depth| (depth - mass * GRAVITY / 80.0).abs() < 1e-3), "{depths:?}");
    }

    #[test]
    fn an_ordinary_mass_that_lands_on_an_edge_comes_level_at_that_depth(
        mass in masses(-0.7..0.5), size in 0.5f32..2.0, spread in 0.3f32..2.0, tilt in -0.4f32..0.4, rate in rates(),
    ) {
        let (_, depths) = drop_cube(mass, size, spread, tilt, rate);
        prop_assert!(depths.iter().all(|depth| (depth - mass * GRAVITY / 80.0).abs() < 1e-3), "{depths:?}");
    }

    /// One that carries many times its mass in water is slow to tip, so it may still be on its edge.
    #[test]
    fn any_mass_that_lands_on_an_edge_is_held_up_and_tips_towards_level(
        mass in masses(-5.0..0.5), size in 0.05f32..2.0, spread in 0.3f32..2.0, tilt in -0.4f32..0.4, rate in rates(),
    ) {
        let (mut sim, depths) = drop_cube(mass, size, spread, tilt, rate);
        let mean = depths.iter().map(|depth| depth.max(0.0)).sum::<f32>() / 4.0;
        // While it tips, the damping bears some of its weight.
        prop_assert!(mean > 0.0 && mean < mass * GRAVITY / 80.0 + 1e-3, "{depths:?}");
        let floaters = Floaters::new(corners(spread, 0.0, spread), LiftSettings::default(), &sim.body, sim.dt);
        let before = sim.tilt_degrees();
        sim.ticks(5.0).for_each(|_| tick(&mut sim, &floaters));
        prop_assert!(sim.tilt_degrees() < before.max(0.01), "from {before}° to {}°", sim.tilt_degrees());
    }
}
