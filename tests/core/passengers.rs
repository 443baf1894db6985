//! Reading a controller from its movement, the turn of a deck at any angle, and parked vehicles.

use std::f32::consts::{FRAC_PI_2, PI};

use approx::assert_abs_diff_eq;
use buoyancy_core::passenger::{ClimbWatch, FallWatch, TurnWatch, is_attached, is_placed, may_have_walked};
use buoyancy_core::{parking, rider};
use glam::{Affine3A, Quat, Vec3};
use proptest::prelude::*;

use crate::seeded;

const DT: f32 = 1.0 / 60.0;

/// Whether it counts as in flight on each tick of the second half of a second with those upward speeds.
fn flights(speed: impl Fn(usize) -> f32) -> Vec<bool> {
    let mut watch = FallWatch::default();
    (0..60).map(|tick| watch.update(speed(tick), speed(tick) * DT, DT)).collect::<Vec<_>>().split_off(30)
}

#[test]
fn a_fall_is_told_from_a_seat_or_a_ladder() {
    for gravity in [1.62, 9.8, 40.0] {
        assert_eq!(flights(|tick| 4.5 - gravity * DT * tick as f32), [true; 30], "a jump at {gravity} m/s²");
    }
    assert_eq!(
        flights(|tick| -9.8 * DT * (tick / 4 * 4) as f32),
        [true; 30],
        "a controller at 15 frames a second"
    );
    assert_eq!(flights(|_| -20.0), [true; 30], "a fall at its top speed");
    for speed in [-3.0, 0.0, 1.5, 6.0] {
        assert_eq!(flights(|_| speed), [false; 30], "a ladder at {speed} m/s");
    }
}

#[test]
fn a_walk_is_told_from_being_put_somewhere() {
    let velocities = [Vec3::NAN, Vec3::X * 5.0];
    for (moved, expected) in [
        (Vec3::X * 5.0 * DT, false),
        (Vec3::X * 2.0 * DT + Vec3::Y * 0.005, false),
        (Vec3::X * -5.0 * DT, true),
        (Vec3::X, true),
        (Vec3::Z * 0.05, true),
    ] {
        assert_eq!(is_placed(moved, velocities, 2.0 * DT), expected, "{moved}");
    }
}

#[test]
fn only_a_controller_that_takes_the_decks_turn_back_is_noticed() {
    let is_noticed = |own_turn: &dyn Fn(usize) -> f32| {
        let mut watch = TurnWatch::default();
        (1..=600).any(|tick| {
            watch.give(0.01);
            watch.see(own_turn(tick))
        })
    };
    assert!(is_noticed(&|_| -0.01), "one that sets its heading on every tick");
    assert!(is_noticed(&|tick| if tick == 100 { -0.97 } else { 0.0 }), "one that does when the mouse moves");
    assert!(!is_noticed(&|_| 0.0) && !is_noticed(&|_| -0.011), "one that stands, or looks the other way");
}

#[test]
fn a_brake_holds_up_to_its_grip_and_then_slips() {
    for dt in [1.0 / 15.0, DT, 1.0 / 240.0] {
        let slide = |pull: f32| {
            let (mut place, mut spot, mut velocity) = (Vec3::ZERO, Vec3::ZERO, Vec3::ZERO);
            for _ in 0..(4.0 / dt) as usize {
                let (acceleration, offset) = parking::hold(place - spot, 2.0, dt);
                spot = place - offset;
                // The wheels' own damping.
                velocity += (Vec3::X * pull + acceleration - 6.0 * velocity) * dt;
                place += velocity * dt;
            }
            velocity.x
        };
        assert_abs_diff_eq!(slide(1.5), 0.0, epsilon = 1e-3);
        assert_abs_diff_eq!(slide(5.0), (5.0 - 2.0) / 6.0, epsilon = 1e-3);
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_deck_in_any_pose_turns_its_rider_as_it_turns(angles in [-PI..PI, -PI..PI, -PI..PI], turn in -1.0f32..1.0) {
        let before = Affine3A::from_quat(Quat::from_euler(glam::EulerRot::YXZ, angles[0], angles[1], angles[2]));
        let (_, yaw) = rider::carry(&before, &(Affine3A::from_rotation_y(turn) * before), Vec3::X);
        assert_abs_diff_eq!(yaw, turn, epsilon = 1e-4);
    }

    #[test]
    fn rocking_turns_no_rider_whichever_side_is_up(side in 0..4, heading in -PI..PI, axis in -PI..PI, tilt in 0.0f32..0.4) {
        let before = Affine3A::from_rotation_y(heading) * Affine3A::from_rotation_z(FRAC_PI_2 * side as f32);
        let after = Affine3A::from_axis_angle(Vec3::new(axis.cos(), 0.0, axis.sin()), tilt) * before;
        assert_abs_diff_eq!(rider::carry(&before, &after, Vec3::X).1, 0.0, epsilon = 1e-4);
    }
}

#[test]
fn a_step_with_no_velocity_is_told_from_a_seat_that_a_script_keeps() {
    let (shift, still, seconds) = (Vec3::X * 5.0 * DT, [Vec3::ZERO; 2], 2.0 * DT);
    for speed in [-5.0, 2.0, 4.0, 6.0] {
        let step = Vec3::X * speed * DT;
        assert!(may_have_walked(step, still, seconds), "{speed} m/s is a walk");
        assert!(!is_attached(step, shift, still, seconds), "{speed} m/s is not the boat's speed");
    }
    assert!(!may_have_walked(Vec3::X, still, seconds), "a metre in a tick");
    assert!(!may_have_walked(shift, [Vec3::Z; 2], seconds), "a controller that does set its velocity");
    assert!(is_attached(shift, shift, still, seconds));
    assert!(is_attached(shift + Vec3::Y * 4.0 * DT, shift, [Vec3::Y * 4.0; 2], seconds), "in a jump");
}

#[test]
fn a_climb_is_told_from_bobbing_up_and_from_swimming_away() {
    let climbs = |velocity: &dyn Fn(f32) -> Vec3| {
        let mut watch = ClimbWatch::default();
        let climbs = (0..30).map(|tick| watch.update(velocity(tick as f32 * DT)));
        climbs.filter(|climb| climb.is_up && climb.is_upright && climb.is_steady).count()
    };
    assert_eq!(climbs(&|_| Vec3::new(0.2, 1.0, 0.0)), 29, "a ladder on a heeled boat");
    assert_eq!(climbs(&|time| Vec3::Y * 3.0 * (-2.0 * time).exp()), 0, "bobbing up");
    assert_eq!(climbs(&|_| Vec3::new(2.0, 1.0, 0.0)), 0, "swimming away");
}
