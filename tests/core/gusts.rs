//! The wind, and its drag on a boat.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use buoyancy_core::parts::Windage;
use buoyancy_core::water::{Extent, Water};
use buoyancy_core::wind::Wind;
use glam::{DVec2, Vec3};

use crate::boats::{DT, corners, fit, floater_boat, force_in_tick, sail, test_stand};

fn gusty(seed: i64, time: f64) -> Wind {
    Wind { gustiness: 1.0, seed, time, ..Wind::steady(Vec3::X * 10.0) }
}

#[test]
fn gusts_keep_the_mean_and_have_the_stated_spread() {
    let samples: Vec<Vec3> = (0..20_000).map(|second| gusty(3, f64::from(second)).at(Vec3::ONE)).collect();
    let mean = samples.iter().sum::<Vec3>() / 20_000.0;
    let variance = samples.iter().map(|&sample| (sample - mean).powf(2.0)).sum::<Vec3>() / 20_000.0;
    assert!(mean.abs_diff_eq(Vec3::X * 10.0, 0.05), "{mean}");
    assert!(variance.powf(0.5).abs_diff_eq(Vec3::new(3.0, 0.0, 2.25), 0.05), "{variance}");
}

#[test]
fn gusts_follow_from_the_seed_the_place_and_the_time_and_never_jump() {
    let (place, shift) = (Vec3::new(40.0, 2.0, -7.0), Vec3::new(5000.0, 0.0, -300.0));
    for time in [0.0, -50.0, 1e9] {
        let wind = gusty(1, time).at(place);
        assert!(wind.distance(gusty(2, time).at(place)) > 0.1);
        assert!(wind.distance(gusty(1, time).at(place + shift)) > 0.1);
        assert!(wind.distance(gusty(1, time + 0.01).at(place)) < 0.08);
        let shifted = Wind { origin: DVec2::new(-5000.0, 300.0), ..gusty(1, time) };
        assert!(wind.abs_diff_eq(shifted.at(place + shift), 1e-4));
        // Another steady wind only scales and turns them.
        let veered = Wind { velocity: Vec3::Z * 20.0, ..gusty(1, time) };
        assert_relative_eq!(veered.at(place).length(), 2.0 * wind.length(), max_relative = 1e-5);
    }
}

#[test]
fn windage_is_the_drag_of_its_area_from_the_side_and_less_from_ahead() {
    let force = |wind: Vec3, height: f32| {
        let mut stand = test_stand(Vec3::Y * height);
        fit(&mut stand, Windage::new(6.0, &Extent::around(&corners(1.0, 0.0, 3.0))), Vec3::ZERO);
        stand.wind = Wind::steady(wind);
        force_in_tick(&mut stand, DT)
    };
    let side = 0.5 * 1.225 * 6.0 * 100.0;
    assert_relative_eq!(force(Vec3::X * 10.0, 0.0).x, side, max_relative = 1e-3);
    assert_relative_eq!(force(Vec3::Z * 10.0, 0.0).z, side / 3.0, max_relative = 1e-3);
    assert_eq!(force(Vec3::X * 10.0, -2.0), Vec3::ZERO, "it has sunk");
}

#[test]
fn a_boat_with_windage_sleeps_in_a_calm_and_drifts_in_a_wind() {
    let mut boat = floater_boat(400.0);
    let windage = Windage::new(4.0, boat.vessel.extent());
    fit(&mut boat, windage, Vec3::ZERO);
    boat.may_sleep = true;
    sail(&mut boat, &mut Water::flat(0.0), 5.0, DT);
    assert!(boat.vessel.is_resting());
    boat.wind = Wind::steady(Vec3::X * 10.0);
    sail(&mut boat, &mut Water::flat(0.0), 10.0, DT);
    // The preset's sideways drag is 3.1 m v, and it balances ½ ρ A (10 − v)².
    let speed = boat.body.linear_velocity.x;
    assert_abs_diff_eq!(3.1 * 400.0 * speed / (2.45 * (10.0 - speed).powi(2)), 1.0, epsilon = 0.03);
}
