use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use approx::assert_abs_diff_eq;
use buoyancy_core::WaterSample;
use buoyancy_core::water::{Edge, MAX_SEA_WAVES, Sea, SpikeFilter, Water, Wave, Wind, sample_waters};
use glam::{DVec2, DVec3, Vec2, Vec3};
use proptest::prelude::*;

use crate::seeded;

const G: f64 = 9.81;

pub fn wavy(waves: Vec<Wave>, time: f64) -> Water {
    Water { sea: Some(Arc::new(Sea::new(waves, G))), time, ..Water::flat(0.0) }
}

/// The wave convention, written out.
fn displaced(waves: &[Wave], rest: DVec2, time: f64) -> DVec3 {
    waves.iter().fold(DVec3::new(rest.x, 0.0, rest.y), |point, wave| {
        let k = TAU / wave.wavelength;
        let angle = k * wave.direction.dot(rest) - (G * k).sqrt() * time + wave.phase;
        let sideways = -wave.direction * wave.steepness * wave.amplitude * angle.sin();
        point + DVec3::new(sideways.x, wave.amplitude * angle.cos(), sideways.y)
    })
}

/// Trochoids whose Σ k · amplitude is `sharpness`.
fn seas(sharpness: f64) -> impl Strategy<Value = Vec<Wave>> {
    prop::collection::vec((0.0..5.0, 0.05..1.0, 0.0..TAU, 0.0..TAU), 1..10).prop_map(
        move |rows: Vec<(f64, f64, _, _)>| {
            let total: f64 = rows.iter().map(|row| row.1).sum();
            let wave = |&(log_length, share, angle, phase): &(f64, f64, f64, f64)| Wave {
                wavelength: log_length.exp(),
                amplitude: sharpness * share / total * log_length.exp() / TAU,
                direction: DVec2::from_angle(angle),
                steepness: 1.0,
                phase,
            };
            rows.iter().map(wave).collect()
        },
    )
}

#[test]
fn periods_are_those_of_deep_water() {
    for (wavelength, period) in [(1.0, 0.8003), (10.0, 2.5308), (100.0, 8.0030)] {
        let sea = Sea::new([Wave { wavelength, amplitude: 1.0, steepness: 0.0, ..Wave::default() }], G);
        let heights = [0.25, 0.5, 1.25].map(|share| sea.height(DVec2::ZERO, share * period));
        assert_abs_diff_eq!(heights[..], [0.0, -1.0, 0.0], epsilon = 5e-4);
    }
}

#[test]
fn orbital_motion_and_pressure_fade_with_depth() {
    let water = wavy(vec![Wave { wavelength: 20.0, amplitude: 0.01, ..Wave::default() }], 0.0);
    let k = std::f32::consts::TAU / 20.0;
    let sample = water.sample_at(Vec3::NEG_Y * 3.0);
    let fade = (-k * 3.01).exp();
    assert_abs_diff_eq!(sample.velocity.x, 0.01 * (9.81 * k).sqrt() * fade, epsilon = 1e-6);
    assert_abs_diff_eq!(sample.head, 3.0 + 0.01 * fade, epsilon = 1e-6);
}

#[test]
fn a_wind_sea_has_its_spectrums_height_and_peak() {
    for (speed, seed) in [(2.0, 1), (7.0, 2), (20.0, -3)] {
        let waves = Wind { speed, seed, direction: 1.0, ..Wind::default() }.waves(G);
        let sea = Sea::new(waves.clone(), G);
        let squares: f64 = (0..20_000).map(|i| sea.height(DVec2::ZERO, f64::from(i) * 0.37).powi(2)).sum();
        let expected = 0.21 * speed * speed / G;
        assert_abs_diff_eq!(4.0 * (squares / 20_000.0).sqrt(), expected, epsilon = 0.03 * expected);

        // The spectrum's mean frequency is 1.296 times its peak of 0.877 g / U.
        let energy = |wave: &Wave| wave.amplitude * wave.amplitude / (expected * expected / 8.0);
        let mean: f64 = waves.iter().map(|wave| energy(wave) * (G * TAU / wave.wavelength).sqrt()).sum();
        assert_abs_diff_eq!(mean * speed / (0.877 * G), 1.296, epsilon = 0.1);
        let heading: DVec2 = waves.iter().map(|wave| wave.direction * energy(wave)).sum();
        assert_abs_diff_eq!(heading.to_angle(), 1.0, epsilon = 0.15);
    }
}

#[test]
fn a_change_of_wind_makes_no_jump_even_late_and_far_away() {
    let height = |share: f64| {
        let wind = Wind { speed: 8.0 * share, direction: 4.0 * share, spread: 0.3 + share, seed: 5 };
        Sea::new(wind.waves(G), G).height(DVec2::new(9000.0, -4000.0), 864_000.0)
    };
    let heights: Vec<f64> = (0..=3000).map(|step| height(f64::from(step) / 3000.0)).collect();
    let jump = heights.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f64::max);
    assert!(jump < 0.01, "{jump}");
    assert!(heights.iter().any(|height| height.abs() > 0.1));
}

#[test]
fn a_point_takes_the_water_that_it_is_deepest_in() {
    let lake = Water { size: Vec2::splat(10.0), depth: 3.0, ..Water::flat(10.0) };
    let waters = [Water::flat(0.0), lake];
    let points = [(0.0, 9.0), (0.0, 5.0), (0.0, -2.0), (6.0, 9.0)].map(|(x, y)| Vec3::new(x, y, 0.0));
    let mut samples = [WaterSample::DRY; 4];
    sample_waters(waters.iter(), Edge::Sharp, Vec3::ZERO, &points, &mut samples);
    assert_eq!(samples.map(|sample| sample.depth), [1.0, -5.0, 2.0, -9.0]);
}

#[test]
fn the_spike_filter_drops_a_spike_and_keeps_a_step() {
    let run = |heights: [f32; 5]| {
        let mut filter = SpikeFilter::default();
        heights.map(|height| filter.filter(height))
    };
    assert_eq!(run([1.0, 1.1, 1.2, 1.1, 1.0]), [1.0, 1.1, 1.2, 1.1, 1.0]);
    assert_eq!(run([1.0, 6.0, 1.0, 1.0, -4.0]), [1.0; 5]);
    assert_eq!(run([1.0, 6.0, 6.0, 6.0, 6.0]), [1.0, 1.0, 6.0, 6.0, 6.0]);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn heights_invert_the_sideways_motion(waves in seas(0.7), time in 0.0..864_000.0, x in -1e4..1e4, z in -1e4..1e4) {
        let point = displaced(&waves, DVec2::new(x, z), time);
        let height = Sea::new(waves, G).height(DVec2::new(point.x, point.z), time);
        prop_assert!((height - point.y).abs() < 1e-4, "{height} is not {}", point.y);
    }

    #[test]
    fn vector_sampling_agrees_with_the_plain_version(
        waves in seas(0.7),
        time in 0.0..864_000.0,
        offsets in prop::collection::vec(prop::array::uniform3(-160i16..160), 1..20),
    ) {
        // Sixteenths of a metre add to the origin without rounding.
        let offsets: Vec<Vec3> = offsets.iter().map(|offset| Vec3::from(offset.map(f32::from)) / 16.0).collect();
        let (water, origin) = (wavy(waves, time), Vec3::new(10_000.0, -1.0, -3000.0));
        let mut samples = vec![WaterSample::DRY; offsets.len()];
        water.sample(origin, &offsets, &mut samples);
        for (sample, offset) in samples.iter().zip(offsets) {
            let plain = water.sample_at(origin + offset);
            prop_assert!((sample.depth - plain.depth).abs() < 5e-4, "{sample:?} is not {plain:?}");
            prop_assert!((sample.head - plain.head).abs() < 5e-3, "{sample:?} is not {plain:?}");
            prop_assert!(sample.velocity.abs_diff_eq(plain.velocity, 0.01), "{sample:?} is not {plain:?}");
        }
    }

    #[test]
    fn folded_crests_stay_within_the_amplitudes(waves in seas(4.0), x in -50f32..50.0) {
        let highest: f64 = waves.iter().map(|wave| wave.amplitude).sum();
        let (water, mut sample) = (wavy(waves, 1.0), [WaterSample::DRY]);
        water.sample(Vec3::ZERO, &[Vec3::X * x], &mut sample);
        prop_assert!(water.height(Vec3::X * x).abs() <= highest && water.normal(Vec3::X * x).is_normalized());
        prop_assert!(f64::from(sample[0].depth.abs()) <= highest * 1.001 && sample[0].velocity.is_finite());
    }

    #[test]
    fn any_wind_fits_the_limits(speed in 0.2..50.0, direction in -7.0..7.0, spread in 0.0..PI, seed: i64) {
        let waves = Wind { speed, direction, spread, seed }.waves(G);
        prop_assert!(waves.len() <= MAX_SEA_WAVES - 64);
        let sea = Sea::new(waves, G);
        prop_assert!(sea.sharpness() <= 0.7);
        prop_assert!((sea.significant_height() / (0.21 * speed * speed / G) - 1.0).abs() < 0.01);
    }
}
