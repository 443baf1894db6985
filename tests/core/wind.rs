//! A wind's fetch, and what the wind does to the water's look.

use std::f64::consts::TAU;

use approx::assert_relative_eq;
use buoyancy_core::net::{DecodeError, Saved, SavedWater, WaterConditions};
use buoyancy_core::water::appearance::{WindLook, textures, whitecap_cover};
use buoyancy_core::water::{Sea, Wave, WindWaves};
use glam::DVec2;
use proptest::prelude::*;

use crate::seeded;

const G: f64 = 9.81;

#[test]
fn a_short_fetch_gives_jonswaps_height_and_period() {
    for (speed, fetch, seed) in [(10.0, 1000.0, 1), (20.0, 5000.0, 2), (15.0, 100_000.0, 3)] {
        let waves = WindWaves { speed, seed, ..WindWaves::default() }.waves_at_fetch(fetch, G);
        // Hasselmann's laws: m₀ g² / U⁴ = 1.6 · 10⁻⁷ X, and f U / g = 3.5 X^(-1/3).
        let reach = G * fetch / (speed * speed);
        let (variance, peak) = (1.6e-7 * reach * speed.powi(4) / (G * G), 3.5 / reach.cbrt() * G / speed);
        assert_relative_eq!(
            Sea::new(waves.clone(), G).significant_height(),
            4.0 * variance.sqrt(),
            max_relative = 0.001
        );
        // With a peak enhancement of 3.3, the mean period is 0.834 of the peak's; without any, 0.772.
        let share = |wave: &Wave| 0.5 * wave.amplitude.powi(2) / variance;
        let mean: f64 = waves.iter().map(|wave| share(wave) * (G / (TAU * wave.wavelength)).sqrt()).sum();
        assert_relative_eq!(peak / mean, 0.834, max_relative = 0.05);
    }
}

#[test]
fn a_long_fetch_gives_the_endless_sea_and_a_growing_one_makes_no_jump() {
    let wind = WindWaves { speed: 8.0, seed: 5, ..WindWaves::default() };
    assert_eq!(wind.waves_at_fetch(1e6, G), wind.waves(G));
    let height = |step: i32| {
        let waves = wind.waves_at_fetch(10f64.powf(f64::from(step) / 500.0), G);
        Sea::new(waves, G).height(DVec2::new(9000.0, -4000.0), 864_000.0)
    };
    let heights: Vec<f64> = (0..=3000).map(height).collect();
    assert!(heights.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.01));
}

#[test]
fn a_saved_fetch_is_read_back_and_checked() {
    let water = SavedWater {
        time: 1.0,
        sea_origin: DVec2::ZERO,
        weather: WaterConditions::default(),
        listed: vec![],
    };
    let [good, bad] = [5000.0, -1.0].map(|fetch| Saved::WaterWithFetch(water.clone(), fetch));
    assert_eq!(Saved::decode(&good.encode()), Ok(good));
    assert_eq!(Saved::decode(&bad.encode()), Err(DecodeError::OutOfRange));
}

#[test]
fn whitecaps_cover_one_percent_at_ten_metres_a_second_and_ten_at_twenty() {
    assert_relative_eq!([10.0, 20.0].map(whitecap_cover)[..], [0.01, 0.1], max_relative = 0.06);
    assert_eq!(whitecap_cover(3.0), 0.0);
}

#[test]
fn the_textures_have_the_deviation_that_the_shaders_assume() {
    let variance = |bytes: &[u8], channel: usize| {
        let values = bytes.iter().skip(channel).step_by(4).map(|&byte| f64::from(byte) / 255.0 * 8.0 - 4.0);
        values.map(|value| value * value).sum::<f64>() / (textures::SIDE * textures::SIDE) as f64
    };
    let (waves, patterns) = (textures::fine_waves(), textures::patterns());
    let found = [variance(&waves, 0) + variance(&waves, 1), variance(&waves, 2) + variance(&waves, 3)];
    assert_relative_eq!(found[..], [1.0; 2], max_relative = 0.02);
    assert_relative_eq!(
        [0, 1, 3].map(|channel| variance(&patterns, channel))[..],
        [1.0; 3],
        max_relative = 0.12
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn fine_waves_hold_their_share_of_cox_and_munks_slope_in_any_wind(
        speed in 0.0..50.0, direction in -9.0..9.0, fetch in prop_oneof![Just(0.0), 0.0..10.0, 0.0..1e5],
    ) {
        let wind = WindWaves { speed, direction, ..WindWaves::default() };
        let waves = wind.waves_at_fetch(fetch, G);
        prop_assert!(Sea::new(waves.clone(), G).sharpness() < 0.7);
        let layers = WindLook::new(&wind, &waves, G).layers(DVec2::splat(1e6), 1e9);
        let variance: f32 = layers.iter().map(|layer| layer.slope * layer.slope).sum();
        let share = f64::from(variance) / (0.003 + 0.00512 * speed);
        prop_assert!((0.5..0.6).contains(&share), "{share}");
    }
}
