//! Oars, and foils that are moved within their boat.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use buoyancy_core::parts::{Oar, Rudder};
use buoyancy_core::sim::Simulation;
use buoyancy_core::water::Water;
use glam::{Affine3A, Quat, Vec3};

use crate::boats::{DT, afloat, choppy, fit, floater_boat, force_in_tick, heading, sail, test_stand};
use crate::hulls::dinghy;

fn with_oars(mut boat: Simulation, height: f32, efforts: [f32; 2]) -> Simulation {
    for (side, effort) in [-0.65, 0.65].into_iter().zip(efforts) {
        let index = fit(&mut boat, Oar::default(), Vec3::new(side, height, 0.3));
        oar(&mut boat, index).effort = effort;
    }
    boat
}

fn skiff(efforts: [f32; 2]) -> Simulation {
    with_oars(afloat(dinghy(4.5, 1.3), 150.0, 0.25), 0.55, efforts)
}

fn oar(boat: &mut Simulation, index: usize) -> &mut Oar {
    boat.vessel.part_mut(index).unwrap()
}

/// Over ten strokes, once it has gathered way.
fn mean_speed(mut boat: Simulation, water: &mut Water, dt: f32) -> f32 {
    sail(&mut boat, water, 18.0, dt);
    let start = boat.position;
    sail(&mut boat, water, 18.0, dt);
    (boat.position - start).with_y(0.0).length() / 18.0 * (start.z - boat.position.z).signum()
}

#[test]
fn the_calibration_rows_a_skiff_at_two_metres_a_second_at_any_tick_rate() {
    for rate in [30.0, 60.0, 240.0] {
        let speeds = [skiff([1.0; 2]), with_oars(floater_boat(150.0), 0.2, [1.0; 2])]
            .map(|boat| mean_speed(boat, &mut Water::flat(0.0), 1.0 / rate));
        println!("{rate}: {speeds:?}");
        speeds.into_iter().for_each(|speed| assert_abs_diff_eq!(speed, 2.0, epsilon = 0.3));
    }
}

#[test]
fn effort_sets_the_speed_and_the_way_and_waves_do_not_stop_it() {
    let [full, gentle, astern] =
        [1.0, 0.2, -1.0].map(|effort| mean_speed(skiff([effort; 2]), &mut Water::flat(0.0), DT));
    let in_waves = mean_speed(skiff([1.0; 2]), &mut choppy(), DT);
    println!("{full} {gentle} {astern} {in_waves}");
    assert!(
        (0.3 * full..0.7 * full).contains(&gentle) && astern < -0.6 * full && in_waves.abs() > 0.7 * full
    );
}

#[test]
fn opposite_efforts_spin_a_skiff_on_the_spot() {
    let mut boat = skiff([1.0, -1.0]);
    let mut turn = 0.0;
    for _ in 0..600 {
        boat.tick(&mut Water::flat(0.0), DT);
        turn -= boat.body.angular_velocity.y * DT;
    }
    println!("{turn} {}", boat.position);
    assert!(turn > 4.0 && boat.position.length() < 2.0, "{turn} radians to starboard, at {}", boat.position);
}

#[test]
fn an_oar_rows_alike_however_its_node_is_turned() {
    let mut boat = skiff([1.0; 2]);
    let turned = Affine3A::from_rotation_translation(Quat::from_rotation_y(2.0), Vec3::new(-0.65, 0.55, 0.3));
    boat.vessel.place_part(0, turned);
    sail(&mut boat, &mut Water::flat(0.0), 5.0, DT);
    assert!(heading(&boat).abs() < 0.05 && boat.position.z < -5.0, "{}", boat.position);
}

#[test]
fn an_oar_that_joins_in_falls_into_step_and_idle_oars_come_to_rest() {
    let mut boat = with_oars(floater_boat(150.0), 0.2, [1.0, 0.0]);
    sail(&mut boat, &mut Water::flat(0.0), 0.7, DT);
    oar(&mut boat, 1).effort = 1.0;
    sail(&mut boat, &mut Water::flat(0.0), 0.2, DT);
    assert_abs_diff_eq!(oar(&mut boat, 1).phase(), 0.5, epsilon = 0.01);
    (oar(&mut boat, 0).effort, oar(&mut boat, 1).effort, boat.may_sleep) = (0.0, 0.0, true);
    sail(&mut boat, &mut Water::flat(0.0), 30.0, DT);
    assert!(boat.vessel.is_resting() && oar(&mut boat, 0).pose() == Affine3A::IDENTITY);
}

#[test]
fn a_blade_pushes_only_while_it_is_in_the_water_and_moves_smoothly() {
    let mut stand = with_oars(test_stand(Vec3::ZERO), 0.4, [0.0, 1.0]);
    let (mut last, mut most) = (Vec3::X * 1.6, 0.0f32);
    for _ in 0..300 {
        let force = force_in_tick(&mut stand, DT);
        let blade = oar(&mut stand, 1).pose().transform_point3(Vec3::X * 1.6);
        assert!(force.z <= 0.0 && (force == Vec3::ZERO || blade.y < -0.25), "{force} at {blade}");
        assert!(blade.distance(last) < 8.0 * DT, "{last} to {blade}");
        (last, most) = (blade, most.max(force.length()));
    }
    // The blade slips until its drag is the calibrated strength of a rower.
    assert_relative_eq!(most, 300.0, max_relative = 0.05);
    let mut too_high = with_oars(test_stand(Vec3::ZERO), 1.5, [1.0; 2]);
    assert!((0..200).all(|_| force_in_tick(&mut too_high, DT) == Vec3::ZERO));
}

/// The force on a rudder of 0.5 m² in each tick, while it is at those places across the body.
fn forces_at(places: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut stand = test_stand(Vec3::NEG_Y * 5.0);
    fit(&mut stand, Rudder::new(0.5, 0.0), Vec3::ZERO);
    let force = |x: f32| {
        stand.vessel.place_part(0, Affine3A::from_translation(Vec3::X * x));
        force_in_tick(&mut stand, DT).x
    };
    places.map(force).collect()
}

#[test]
fn a_rudder_that_is_moved_has_the_drag_of_a_plate_whatever_the_frame_rate() {
    for ticks_per_frame in [1, 2, 4] {
        let forces = forces_at((0..40).map(|tick| 2.0 * DT * (tick - tick % ticks_per_frame) as f32));
        for &force in &forces[12..] {
            assert_relative_eq!(force, -500.0 * 0.5 * 1.18 * 4.0, max_relative = 0.01);
        }
    }
}

#[test]
fn a_jump_is_no_stroke() {
    for jump in [0.01, 0.5, 100.0] {
        let there_and_back = [0.0, 0.0, jump, 2.0 * jump, 2.0 * jump, jump, jump, 0.0, 0.0];
        let steps = (0..60).map(|tick| jump * (tick / 10) as f32);
        assert!(
            forces_at(there_and_back.into_iter()).iter().chain(&forces_at(steps)).all(|&force| force == 0.0)
        );
    }
    // One that is carried back at once for each stroke only ever pushes one way.
    assert!(forces_at((0..60).map(|tick| DT * (tick % 20) as f32)).iter().all(|&force| force <= 0.0));
}
