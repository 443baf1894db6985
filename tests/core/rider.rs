use approx::assert_abs_diff_eq;
use buoyancy_core::drag::Damping;
use buoyancy_core::rider::{Footing, carry, shove};
use buoyancy_core::{Body, Inertia, Push};
use glam::{Affine3A, Quat, Vec3};

use crate::sim::{GRAVITY, RAFT, Sim};

#[test]
fn a_landing_passes_on_the_impulse_of_a_plastic_collision() {
    let deck = Body::new(Inertia::of_box(400.0, RAFT), GRAVITY);
    for rate in [15, 60, 240] {
        let (mut footing, dt) = (Footing::default(), 1.0 / rate as f32);
        footing.land(80.0, &deck, Vec3::ZERO, 6.0);
        let impulse: f32 = (0..rate).map(|_| -footing.press(80.0, &deck, deck.gravity, dt).y * dt).sum();
        assert_abs_diff_eq!(impulse, 80.0 * GRAVITY + 6.0 * 80.0 * 400.0 / 480.0, epsilon = 0.1);
    }
}

#[test]
fn a_shove_ends_at_the_shared_speed() {
    for mass in [1.0, 400.0] {
        let mut sim = Sim::new(Inertia::of_box(mass, RAFT), 0.0, 60);
        for _ in sim.ticks(5.0) {
            let force = shove(80.0, &sim.body, Vec3::NEG_X, Vec3::X, 5.0, sim.dt);
            sim.advance(Push { force, ..Push::default() }, Damping::default());
        }
        assert_abs_diff_eq!(sim.body.linear_velocity.x, 5.0 * 80.0 / (80.0 + mass), epsilon = 1e-3);
    }
}

#[test]
fn a_shove_adds_nothing_once_the_centre_has_the_shared_speed() {
    let mut body = Body::new(Inertia::of_box(400.0, RAFT), GRAVITY);
    // It rolls, so that a point above its centre stands still.
    (body.linear_velocity, body.angular_velocity) = (Vec3::X, Vec3::Z);
    assert_eq!(shove(80.0, &body, Vec3::Y, Vec3::X, 5.0, 1.0 / 60.0), Vec3::ZERO);
}

#[test]
fn a_rider_moves_and_turns_with_the_deck() {
    let before = Affine3A::from_rotation_translation(Quat::from_rotation_z(0.2), Vec3::new(5.0, 0.0, 1.0));
    let turned = Quat::from_rotation_y(0.3) * Quat::from_rotation_z(0.2);
    let after = Affine3A::from_rotation_translation(turned, Vec3::new(6.0, 0.5, 1.0));
    let spot = Vec3::new(1.5, 0.3, -1.0);
    let (shift, yaw) = carry(&before, &after, before.transform_point3(spot));
    assert!((before.transform_point3(spot) + shift).abs_diff_eq(after.transform_point3(spot), 1e-5));
    assert_abs_diff_eq!(yaw, 0.3, epsilon = 1e-4);
}
