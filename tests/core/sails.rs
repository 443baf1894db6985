//! Sails, against the Offshore Racing Congress's coefficients and a dinghy's balance of forces.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use buoyancy_core::Loads;
use buoyancy_core::drag::DragPreset;
use buoyancy_core::hull::Hull;
use buoyancy_core::parts::{Part, PartContext, Propulsion, Rudder, Sail};
use buoyancy_core::sim::{SailingTrial, SailingVerdict, Simulation, Trial, TrialLift, Vessel};
use buoyancy_core::water::Water;
use buoyancy_core::wind::Wind;
use buoyancy_core::{Body, Inertia};
use glam::{Affine3A, Mat3, Vec3};

use crate::boats::{DT, afloat, fit, floater_boat, force_in_tick, heading, sail, test_stand};
use crate::hulls::dinghy;

const SAIL_PLACE: Vec3 = Vec3::new(0.0, 2.2, 0.1);
const KEEL_PLACE: Vec3 = Vec3::new(0.0, -0.4, 0.1);
const RUDDER_PLACE: Vec3 = Vec3::new(0.0, -0.2, 2.1);

/// From that many degrees off the port bow of a boat that points along -Z.
fn wind_from(degrees: f32, speed: f32) -> Wind {
    Wind::steady(Vec3::Z.rotate_y(degrees.to_radians()) * speed)
}

fn sail_of(area: f32, edit: impl FnOnce(&mut Sail)) -> Sail {
    let mut sail = Sail::default();
    sail.area = area;
    edit(&mut sail);
    sail
}

/// 10 m², held still in 5 m/s of wind.
fn on_stand(degrees: f32, edit: impl FnOnce(&mut Sail)) -> Simulation {
    let mut stand = test_stand(Vec3::Y * 3.0);
    fit(&mut stand, sail_of(10.0, edit), Vec3::ZERO);
    stand.wind = wind_from(degrees, 5.0);
    stand
}

fn sail_in(boat: &mut Simulation) -> Sail {
    *boat.vessel.part_mut(0).unwrap()
}

#[test]
fn the_calibration_of_the_polar_gives_the_published_drive_and_side_force_on_either_tack() {
    let table = [
        (28.0, 73.0, 208.0),
        (60.0, 161.0, 145.0),
        (90.0, 194.0, 82.0),
        (120.0, 204.0, 68.0),
        (150.0, 206.0, 50.0),
    ];
    for (degrees, drive, side) in table {
        for tack in [1.0, -1.0] {
            let force = force_in_tick(&mut on_stand(tack * degrees, |_| {}), DT);
            assert_relative_eq!(-force.z, drive, max_relative = 0.02);
            assert_relative_eq!(tack * force.x, side, max_relative = 0.02);
        }
    }
    assert_relative_eq!(-force_in_tick(&mut on_stand(180.0, |_| {}), DT).z, 206.0, max_relative = 0.02);
}

#[test]
fn it_feels_the_apparent_wind_with_heel_and_roll() {
    let upright = force_in_tick(&mut on_stand(90.0, |_| {}), DT);
    let mut moving = on_stand(0.0, |_| {});
    (moving.wind, moving.body.linear_velocity) = (Wind::steady(Vec3::new(5.0, 0.0, -3.0)), Vec3::NEG_Z * 3.0);
    assert!(force_in_tick(&mut moving, DT).abs_diff_eq(upright, 0.1));

    // Heeled by 60°, half of a beam wind crosses the mast.
    let mut heeled = on_stand(90.0, |_| {});
    heeled.body.rotation = Mat3::from_rotation_z(-PI / 3.0);
    assert_relative_eq!(force_in_tick(&mut heeled, DT).z, 0.25 * upright.z, max_relative = 0.01);

    // In a calm, a roll to port at 1 radian a second is 5 m/s of wind at a height of 5 m.
    let mut rolling = test_stand(Vec3::ZERO);
    fit(&mut rolling, sail_of(10.0, |_| {}), Vec3::Y * 5.0);
    rolling.body.angular_velocity = Vec3::Z;
    assert_relative_eq!(force_in_tick(&mut rolling, DT).x, upright.x, max_relative = 0.05);
}

#[test]
fn it_luffs_when_pinched_or_let_out_and_does_nothing_furled_or_under_water() {
    let manual = |sheet: f32| move |sail: &mut Sail| (sail.auto_trim, sail.sheet) = (false, sheet);
    for mut stand in [on_stand(15.0, |_| {}), on_stand(15.0, manual(0.0)), on_stand(60.0, manual(1.5))] {
        let force = force_in_tick(&mut stand, DT);
        assert!(force.z > 0.0 && force.length() < 15.0, "{force}");
        assert_eq!(sail_in(&mut stand).fill(), 0.0);
    }
    let mut sheeted = on_stand(-100.0, manual(0.5));
    force_in_tick(&mut sheeted, DT);
    assert_eq!((sail_in(&mut sheeted).angle(), sail_in(&mut sheeted).fill()), (-0.5, 1.0));

    let drive = |hoist: f32| force_in_tick(&mut on_stand(90.0, |sail| sail.hoist = hoist), DT);
    assert_eq!(drive(0.0), Vec3::ZERO);
    assert!(drive(0.5).abs_diff_eq(0.5 * drive(1.0), 0.01));
    let mut sunk = on_stand(90.0, |_| {});
    sunk.position.y = -0.1;
    assert_eq!(force_in_tick(&mut sunk, DT), Vec3::ZERO);
}

#[test]
fn a_tack_and_a_gybe_bring_no_jolt_at_any_tick_rate() {
    for (from, to) in [(50.0, -50.0), (140.0, 220.0)] {
        for (rate, is_square) in [(30, false), (240, false), (60, true)] {
            let (mut stand, dt) = (on_stand(from, |sail| sail.is_square = is_square), 1.0 / rate as f32);
            let (mut force, start) = (force_in_tick(&mut stand, dt), sail_in(&mut stand).angle());
            for tick in 0..8 * rate {
                stand.wind = wind_from(from + (to - from) * (tick as f32 * dt / 4.0).min(1.0), 5.0);
                let (last, angle) = (force, sail_in(&mut stand).angle());
                force = force_in_tick(&mut stand, dt);
                // Its whole load of 220 N takes at least a fifth of a second to come or go.
                assert!(force.distance(last) / dt < 1100.0 && force.length() < 240.0, "{last} to {force}");
                assert!((sail_in(&mut stand).angle() - angle).abs() / dt < 2.01);
            }
            assert_abs_diff_eq!(sail_in(&mut stand).angle(), -start, epsilon = 0.01);
        }
    }
}

#[test]
fn a_boom_stays_on_its_side_while_the_wind_wanders_about_the_stern() {
    let mut stand = on_stand(170.0, |_| {});
    for tick in 0..600 {
        stand.wind = wind_from(180.0 - 10.0 * (0.05 * tick as f32).cos(), 5.0);
        force_in_tick(&mut stand, DT);
        assert!(sail_in(&mut stand).angle() > 1.3);
    }
}

#[test]
fn a_square_sail_runs_as_well_but_is_taken_aback_near_the_wind() {
    let drive = |degrees: f32| -force_in_tick(&mut on_stand(degrees, |sail| sail.is_square = true), DT).z;
    assert_relative_eq!(drive(180.0), 206.0, max_relative = 0.02);
    assert_relative_eq!(drive(-90.0), 194.0, max_relative = 0.02);
    assert!(drive(40.0) < 0.0);
    // With its yard turned as far as it goes, the attack is 40°.
    assert_relative_eq!(drive(0.0), -0.53 * 0.5 * 1.225 * 25.0 * 10.0, max_relative = 0.02);
}

/// A hull whose only force is a drag of 15 v² newtons.
#[derive(Debug)]
struct Drag;

impl Part for Drag {
    fn add_loads(&self, at: &PartContext, _propulsion: &Propulsion, loads: &mut Loads) {
        loads.add_damper(Vec3::ZERO, Vec3::Z, 15.0 * at.velocity().z.abs(), Vec3::ZERO);
    }
}

/// The known speeds are a balance of forces for 7 m² of sail and 0.35 m² of keel, in 5 m/s of wind.
#[test]
fn an_upright_dinghy_has_the_known_speed_and_leeway_on_each_course() {
    for (course, speed, leeway) in [
        (45.0, 2.43, 5.7),
        (60.0, 2.86, 3.9),
        (90.0, 2.99, 2.0),
        (120.0, 2.47, 0.9),
        (150.0, 1.98, 0.6),
        (180.0, 1.85, 0.2),
    ] {
        let mut body = Body::new(Inertia { mass: 150.0, inverse_tensor: Mat3::ZERO }, 0.0);
        body.linear_velocity.z = -2.0;
        let mut boat = Simulation::new(Vessel::default(), body, Vec3::ZERO);
        fit(&mut boat, Sail::default(), SAIL_PLACE);
        fit(&mut boat, Rudder::new(0.35, 0.0), Vec3::NEG_Y);
        fit(&mut boat, Drag, Vec3::ZERO);
        boat.wind = wind_from(course - leeway, 5.0);
        sail(&mut boat, &mut Water::flat(0.0), 40.0, DT);
        let Vec3 { x, z, .. } = boat.body.linear_velocity;
        println!("{course}°: {} m/s, {}° of leeway", x.hypot(z), x.atan2(-z).to_degrees());
        assert_relative_eq!(x.hypot(z), speed, max_relative = 0.15);
        assert_abs_diff_eq!(x.atan2(-z).to_degrees(), leeway, epsilon = 1.0);
    }
}

fn rigged(mut boat: Simulation, wind_speed: f32) -> Simulation {
    fit(&mut boat, Sail::default(), SAIL_PLACE);
    fit(&mut boat, Rudder::new(0.12, 0.0), RUDDER_PLACE);
    fit(&mut boat, Rudder::new(0.35, 0.0), KEEL_PLACE);
    boat.wind = wind_from(0.0, wind_speed);
    boat
}

fn sailing_dinghy(wind_speed: f32) -> Simulation {
    rigged(afloat(dinghy(4.2, 1.6), 220.0, 0.45), wind_speed)
}

/// Steers for that heading, with the wind from -Z. Returns the mean velocity.
fn steer(boat: &mut Simulation, degrees: f32, seconds: f32) -> Vec3 {
    let start = boat.position;
    for _ in 0..(seconds / DT) as u32 {
        let error = (degrees.to_radians() - heading(boat) + PI).rem_euclid(TAU) - PI;
        let helm = (2.0 * error + boat.body.angular_velocity.y).clamp(-0.45, 0.45);
        *boat.vessel.part_mut(1).unwrap() = Rudder::new(0.12, helm);
        boat.tick(&mut Water::flat(0.0), DT);
    }
    (boat.position - start) / seconds
}

fn under_way(mut boat: Simulation, degrees: f32) -> Simulation {
    boat.body.rotation = Mat3::from_rotation_y(-degrees.to_radians());
    boat.body.linear_velocity = -boat.body.rotation.z_axis;
    boat
}

#[test]
fn a_dinghy_is_fastest_on_a_reach_and_makes_no_way_within_30_degrees_of_the_wind() {
    let velocity = |degrees: f32| {
        let mut boat = under_way(sailing_dinghy(5.0), degrees);
        steer(&mut boat, degrees, 30.0);
        steer(&mut boat, degrees, 90.0)
    };
    let [beat, reach, run] = [50.0, 90.0, 175.0].map(velocity);
    println!("{beat} {reach} {run}");
    assert!(-beat.z > 0.9, "{beat}");
    assert!(reach.length() > 1.05 * beat.length().max(run.length()), "{beat} {reach} {run}");
    for degrees in [0.0, 10.0, 20.0, 25.0, 30.0] {
        let pinched = velocity(degrees);
        println!("{degrees}: {pinched}");
        assert!(pinched.angle_between(Vec3::NEG_Z).to_degrees() > 30.0, "{degrees}°: {pinched}");
        assert!(pinched.length() < 0.5 * beat.length(), "{degrees}°: {pinched}");
    }
}

#[test]
fn a_boat_of_either_lift_model_tacks_to_windward() {
    for boat in [sailing_dinghy(5.0), rigged(floater_boat(150.0), 5.0)] {
        let mut boat = under_way(boat, 50.0);
        for degrees in [50.0, -50.0, 50.0, -50.0] {
            steer(&mut boat, degrees, 20.0);
            assert_abs_diff_eq!(heading(&boat).to_degrees(), degrees, epsilon = 8.0);
        }
        println!("{}", boat.position);
        assert!(boat.position.z < -50.0, "{}", boat.position);
    }
}

#[test]
fn a_boat_that_lies_head_to_wind_is_steered_out_of_it_either_way() {
    for degrees in [60.0, -60.0] {
        for mut boat in [sailing_dinghy(5.0), rigged(floater_boat(150.0), 5.0)] {
            steer(&mut boat, degrees, 15.0);
            assert_abs_diff_eq!(heading(&boat).to_degrees(), degrees, epsilon = 10.0);
            assert!(boat.body.linear_velocity.length() > 1.0);
        }
    }
}

#[test]
fn a_gale_blows_a_dinghy_over() {
    let mut boat = under_way(sailing_dinghy(16.0), 80.0);
    let least_up = (0..600)
        .map(|_| (steer(&mut boat, 80.0, 1.01 * DT), boat.body.rotation.y_axis.y).1)
        .fold(1.0, f32::min);
    assert!(least_up < 0.0, "{least_up}");
}

#[test]
fn a_sail_sleeps_in_a_calm_or_furled_and_a_wind_wakes_it() {
    let mut boat = rigged(floater_boat(400.0), 0.0);
    boat.may_sleep = true;
    for (hoist, wind, rests) in [(1.0, 0.0, true), (0.0, 5.0, true), (1.0, 5.0, false)] {
        (boat.vessel.part_mut::<Sail>(0).unwrap().hoist, boat.wind) = (hoist, wind_from(90.0, wind));
        sail(&mut boat, &mut Water::flat(0.0), 5.0, DT);
        assert_eq!(boat.vessel.is_resting(), rests);
    }
}

#[test]
fn the_trial_foresees_a_capsize_and_a_rudder_that_is_too_small() {
    let trial = |wind_speed: f32, sail_ahead: f32, rudder_area: f32| SailingTrial {
        boat: Trial {
            lift: TrialLift::Hull(Arc::new(Hull::new(dinghy(4.2, 1.6)).unwrap())),
            drag: DragPreset::default(),
            mass: 220.0,
            center_of_mass: sailing_dinghy(0.0).body.center_of_mass,
            gravity: 9.8,
            density: 1000.0,
            foils: [(rudder_area, RUDDER_PLACE), (0.35, KEEL_PLACE)]
                .map(|(area, place)| (Rudder::new(area, 0.0), Affine3A::from_translation(place)))
                .into(),
            thrusters: Vec::new(),
        },
        sails: vec![(Sail::default(), Affine3A::from_translation(SAIL_PLACE - Vec3::Z * sail_ahead))],
        wind_speed,
    };
    assert_eq!((trial(5.0, 0.0, 0.12).keel_area(), trial(5.0, 0.0, 0.12).rudder_area()), (0.35, 0.12));
    let verdicts = [(5.0, 0.0, 0.12), (16.0, 0.0, 0.12), (5.0, -2.0, 0.03), (5.0, 3.0, 0.03)]
        .map(|(wind, ahead, rudder)| trial(wind, ahead, rudder).verdict());
    use SailingVerdict::*;
    assert_eq!(verdicts, [Sails, Capsizes, RoundsUp, BearsAway]);
}
