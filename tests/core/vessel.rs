//! A lift model and its parts, stepped together.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use buoyancy_core::drag::DragPreset;
use buoyancy_core::hull::Solid;
use buoyancy_core::parts::{Rudder, Thruster, Weight};
use buoyancy_core::sim::{Simulation, StateMismatch, Vessel};
use buoyancy_core::water::Water;
use buoyancy_core::{Body, Inertia};
use glam::{Affine3A, Vec3};

use crate::boats::{
    DT, choppy, floater_raft, force_in_tick, hull_boat, sail, thruster, with_motor, with_rig,
};
use crate::sim::RAFT;

/// A weightless body with no lift, deep under water.
fn submerged(mass: f32, velocity: Vec3) -> Simulation {
    let body = Body { linear_velocity: velocity, ..Body::new(Inertia::of_box(mass, Vec3::ONE), 0.0) };
    Simulation::new(Vessel::default(), body, Vec3::NEG_Y * 20.0)
}

#[test]
fn a_rudder_on_a_heavy_body_gives_the_force_of_the_formula() {
    let mut boat = submerged(1e7, Vec3::NEG_Z * 4.0);
    boat.vessel.add_part(Box::new(Rudder::new(0.5, 0.1)), Affine3A::IDENTITY);
    // Helmbold's slope of 2.6026, and Prandtl's induced drag, times ½ ρ A v².
    let expected = Vec3::new(-0.26026, 0.0, 0.01 + 0.26026f32.powi(2) / std::f32::consts::TAU) * 4000.0;
    let force = force_in_tick(&mut boat, DT);
    assert!(force.abs_diff_eq(expected, 0.5), "{force}");
}

#[test]
fn five_small_keels_act_as_one_large_one() {
    let slip_after = |count: usize| {
        let mut boat = submerged(20.0, Vec3::new(0.2, 0.0, -5.0));
        for _ in 0..count {
            boat.vessel.add_part(Box::new(Rudder::new(5.0 / count as f32, 0.0)), Affine3A::IDENTITY);
        }
        force_in_tick(&mut boat, DT);
        boat.body.linear_velocity
    };
    assert!(slip_after(5).abs_diff_eq(slip_after(1), 1e-4));
    // A damper of ½ ρ A v × 2.6 on 20 kg leaves 1 / (1 + c dt / m) of the slip.
    assert_relative_eq!(slip_after(5).x, 0.2 / (1.0 + 2500.0 * 5.0 * 2.6026 * DT / 20.0), max_relative = 0.1);
}

#[test]
fn the_order_of_parts_makes_no_difference() {
    let forces = [false, true].map(|is_reversed| {
        let mut parts: Vec<(Box<dyn buoyancy_core::parts::Part>, f32)> = vec![
            (thruster(900.0, 1.0), 0.0),
            (Box::new(Rudder::new(0.1, 0.3)), 0.2),
            (thruster(500.0, 0.5), -0.3),
        ];
        if is_reversed {
            parts.reverse();
        }
        let mut boat = submerged(400.0, Vec3::ZERO);
        for (part, z) in parts {
            boat.vessel.add_part(part, Affine3A::from_translation(Vec3::Z * z));
        }
        [(); 5].map(|()| force_in_tick(&mut boat, DT))
    });
    assert!(forces[0][0].x < -1.0, "the wash reaches the rudder in the first tick: {}", forces[0][0]);
    assert!(forces[0].iter().zip(forces[1]).all(|(a, b)| a.abs_diff_eq(b, 1e-3)), "{forces:?}");
}

#[test]
fn a_riders_weight_sinks_a_raft_by_its_share() {
    let (mut raft, mut rider) = (floater_raft(400.0), Box::<Weight>::default());
    rider.mass = 80.0;
    raft.vessel.add_part(rider, Affine3A::IDENTITY);
    sail(&mut raft, &mut Water::flat(0.0), 10.0, DT);
    assert_abs_diff_eq!(0.3 - raft.position.y, 0.1 * 480.0 / 400.0, epsilon = 1e-4);
}

#[test]
fn a_restored_vessel_repeats_its_voyage_bit_for_bit() {
    let launches: [fn() -> Simulation; 3] = [
        || floater_raft(400.0),
        || hull_boat(Solid::cuboid(RAFT), 800.0),
        || hull_boat(Solid::sphere(0.8), 15.0),
    ];
    for launch in launches {
        let (mut first, mut water) = (with_rig(with_motor(launch(), 1.0, 0.2)), choppy());
        // It is saved while the thrust is still building up.
        sail(&mut first, &mut water, 0.3, DT);
        let state = serde_json::to_string(&first.vessel.save()).unwrap();
        let [mut restored, mut fresh] = [(); 2].map(|()| with_rig(with_motor(launch(), 1.0, 0.2)));
        restored.vessel.restore(&serde_json::from_str(&state).unwrap()).unwrap();
        (restored.body, restored.position) = (first.body, first.position);
        (fresh.body, fresh.position) = (first.body, first.position);

        let [first, restored, fresh] = [first, restored, fresh].map(|mut boat| {
            sail(&mut boat, &mut water.clone(), 5.0, DT);
            (boat.position, boat.body.rotation, boat.vessel.save())
        });
        assert_eq!(restored, first);
        assert_ne!(fresh.0, first.0);
    }
}

#[test]
fn a_state_of_other_parts_is_refused_and_changes_nothing() {
    let mut boat = with_motor(floater_raft(400.0), 1.0, 0.0);
    sail(&mut boat, &mut Water::flat(0.0), 0.2, DT);
    let before = boat.vessel.save();
    assert_eq!(boat.vessel.restore(&floater_raft(400.0).vessel.save()), Err(StateMismatch));
    assert_eq!(boat.vessel.save(), before);
    assert!(boat.vessel.part_mut::<Thruster>(0).is_some() && boat.vessel.part_mut::<Thruster>(1).is_none());
}

#[test]
fn a_steered_hull_keeps_its_speed_and_its_turn_at_long_steps() {
    let steady = |time_scale: f32, angle: f32, preset: &str| {
        let mut boat = with_motor(hull_boat(Solid::cuboid(RAFT), 800.0), 1.0, angle);
        boat.vessel.set_drag(DragPreset::builtin(preset).unwrap().into());
        sail(&mut boat, &mut Water::flat(0.0), 90.0, time_scale * DT);
        (boat.body.linear_velocity.length(), boat.body.angular_velocity.y)
    };
    for (angle, preset) in [(0.0, "default"), (0.3, "default"), (0.1, "boat"), (0.5, "boat")] {
        let (speed, turn) = steady(1.0, angle, preset);
        for time_scale in [4.0, 8.0] {
            let (long_speed, long_turn) = steady(time_scale, angle, preset);
            assert_relative_eq!(long_speed, speed, max_relative = 0.05);
            assert_relative_eq!(long_turn, turn, max_relative = 0.05, epsilon = 1e-6);
        }
    }
}
