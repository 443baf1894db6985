use std::f32::consts::{FRAC_PI_2, PI};

use approx::{assert_abs_diff_eq, assert_relative_eq};
use buoyancy_core::foil::{Foil, coefficients};
use buoyancy_core::thruster::{Jet, spool_towards, wet_share};
use glam::{Mat3, Vec3};
use proptest::prelude::*;

use crate::seeded;

fn rudder(angle: f32) -> Foil {
    Foil { area: 0.5, normal: Mat3::from_rotation_y(angle).x_axis, stock: Vec3::Y }
}

#[test]
fn thrust_spools_at_an_even_rate_and_stops_at_the_throttle() {
    let after = |ticks, throttle| (0..ticks).fold(0.0, |spool, _| spool_towards(spool, throttle, 2.0, 0.1));
    assert_abs_diff_eq!(after(5, 1.0), 0.25, epsilon = 1e-6);
    assert_abs_diff_eq!(after(50, -0.6), -0.6, epsilon = 1e-6);
    assert_eq!(spool_towards(0.0, 1.0, 0.0, 0.1), 1.0);
}

#[test]
fn thrust_follows_the_wet_segment_of_the_disc() {
    // The segment beyond half the radius has the area r² (π/3 − √3/4).
    let segment = 1.0 / 3.0 - 3f32.sqrt() / (4.0 * PI);
    for (depth, share) in [(-9.0, 0.0), (-0.1, segment), (0.0, 0.5), (0.1, 1.0 - segment), (0.2, 1.0)] {
        assert_abs_diff_eq!(wet_share(depth, 0.4), share, epsilon = 1e-6);
    }
}

#[test]
fn the_jet_carries_the_momentum_of_the_thrust() {
    let jet = Jet::new(Vec3::ZERO, Vec3::NEG_Z * 2000.0, Vec3::NEG_Z * 3.0, 0.4, 1000.0);
    let through_disc = 1000.0 * PI * 0.04 * (3.0 + 0.5 * jet.velocity.z);
    assert_relative_eq!(through_disc * jet.velocity.z, 2000.0, max_relative = 1e-5);
    assert_relative_eq!(
        jet.limit(Vec3::X * 1e5, rudder(0.3).normal).x,
        2000.0 * 0.3f32.sin(),
        max_relative = 1e-5
    );
    assert_eq!(jet.wash(Vec3::ZERO, 0.8), (0.5, jet.velocity));
    assert_eq!([Vec3::NEG_Z, Vec3::new(2.0, 0.0, 1.0)].map(|point| jet.wash(point, 0.8).0), [0.0; 2]);
}

#[test]
fn a_foil_lifts_by_helmbolds_slope_until_it_stalls() {
    // 2π A / (2 + √(A² + 4)) is 2.6026 for A = 2.
    let force = rudder(0.1).force(Vec3::NEG_Z * 4.0, 1000.0) / (500.0 * 0.5 * 16.0);
    assert!(
        force.abs_diff_eq(Vec3::new(-0.26026, 0.0, 0.01 + 0.26026f32.powi(2) / (2.0 * PI)), 1e-4),
        "{force}"
    );
    assert!(coefficients(0.7).0 < 0.6 * coefficients(0.44).0);
    assert_abs_diff_eq!(coefficients(FRAC_PI_2).1, 1.18, epsilon = 1e-4);
    assert_eq!([Vec3::ZERO, Vec3::Y].map(|motion| rudder(0.3).force(motion, 1000.0)), [Vec3::ZERO; 2]);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_foil_never_adds_energy_or_reverses_the_slip(angle in -4.0f32..4.0, motion in proptest::array::uniform3(-30.0f32..30.0), mass in 0.01f32..1e3) {
        let (foil, motion) = (rudder(angle), Vec3::from(motion));
        let slip = motion.dot(foil.normal);
        let force = foil.steadied(foil.force(motion, 1000.0), slip, mass, 0.05);
        prop_assert!(force.dot(motion) <= 0.0);
        prop_assert!((slip + force.dot(foil.normal) * 0.05 / mass) * slip >= 0.0);
    }
}
