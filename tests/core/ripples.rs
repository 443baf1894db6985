use std::f64::consts::PI;

use approx::assert_abs_diff_eq;
use buoyancy_core::water::{DisturbedWater, MAX_RIPPLES, Ripple, RippleKind, Water};
use glam::{DVec2, Vec3};

use crate::sim::GRAVITY;

const HUMP: Ripple = Ripple { position: Vec3::new(5.0, 9.0, -3.0), radius: 1.0, height: 0.1 };

fn bessel_j0(x: f64) -> f64 {
    (0..200).map(|step| (x * (PI * (f64::from(step) + 0.5) / 200.0).sin()).cos()).sum::<f64>() / 200.0
}

/// The exact surface, as a sum over all wavenumbers, of a bell with a deviation of half the radius.
fn exact(distance: f64, time: f64) -> f64 {
    let term = |step: i32| {
        let k = (f64::from(step) + 0.5) / 100.0;
        0.25 * k * (-0.125 * k * k).exp() * bessel_j0(k * distance) * ((9.8 * k).sqrt() * time).cos() / 100.0
    };
    f64::from(HUMP.height) * (0..1000).map(term).sum::<f64>()
}

#[test]
fn a_hump_falls_and_spreads_as_cauchy_and_poisson_found() {
    let mut water = DisturbedWater::from(Water::flat(2.0));
    water.add_ripple(HUMP, GRAVITY);
    for (time, from, to) in [(0.0, 0.0, 3.0), (0.3, 0.0, 0.3), (3.0, 3.2, 5.0)] {
        water.disturbances.advance_to(time, DVec2::ZERO);
        let distances = (0..20).map(|step| from + (to - from) * f64::from(step) / 20.0);
        let found =
            |distance: f64| water.height(HUMP.position + Vec3::new(0.6, 0.0, 0.8) * distance as f32) - 2.0;
        let pairs: Vec<_> = distances.map(|distance| (found(distance), exact(distance, time))).collect();
        let peak = pairs.iter().map(|pair| pair.1.abs()).fold(0.0, f64::max);
        // Near the middle, only the first swing is claimed.
        let tolerance = if time == 0.3 { 0.02 } else { 0.3 * peak };
        pairs.iter().for_each(|pair| assert_abs_diff_eq!(pair.0, pair.1, epsilon = tolerance));
    }
    water.disturbances.advance_to(10.0, DVec2::ZERO);
    assert!(water.disturbances.is_empty());
}

#[test]
fn the_newest_are_kept_and_those_that_are_only_drawn_push_out_no_others() {
    let mut water = DisturbedWater::from(Water::flat(0.0));
    let place = |index: usize| Vec3::X * 10.0 * index as f32;
    for kind in [RippleKind::Felt, RippleKind::OnlyDrawn] {
        for index in 0..=MAX_RIPPLES {
            water.disturbances.add_ripple(Ripple { position: place(index), ..HUMP }, kind, GRAVITY);
        }
    }
    assert_eq!(water.disturbances.records(Vec3::ZERO).len(), 1 + 2 * MAX_RIPPLES);
    assert_eq!(water.height(place(0)), 0.0);
    (1..=MAX_RIPPLES).for_each(|index| assert_abs_diff_eq!(water.height(place(index)), 0.1, epsilon = 1e-4));
}
