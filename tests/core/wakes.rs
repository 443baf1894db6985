//! Kelvin's wake, against his own results and against Havelock's integral summed by brute force.

use std::f32::consts::TAU;
use std::f64::consts::PI;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use buoyancy_core::water::{
    DisturbedWater, MAX_WAKES, Query, Samples, WakeSource, Water, WaterField, Waters,
};
use glam::{DVec2, Vec2, Vec3};
use proptest::prelude::*;

use crate::seeded;
use crate::sim::GRAVITY;

/// A hull of that length, five times as long as it is wide. It is light, so that none of its waves break.
fn hull(length: f32) -> WakeSource {
    let (beam, draft) = (length / 5.0, length / 20.0);
    WakeSource {
        hull_length: length,
        length,
        beam,
        draft,
        volume: 0.1 * length * beam * draft,
        ..Default::default()
    }
}

/// Drives a bow along `path`, which gives its (x, z) at each time up to 0.
fn drive(source: &WakeSource, seconds: f32, steps: u32, path: impl Fn(f32) -> Vec2) -> DisturbedWater {
    let mut water = DisturbedWater::from(Water::flat(0.0));
    let dt = seconds / steps as f32;
    for step in 0..=steps {
        let time = step as f32 * dt - seconds;
        let (place, velocity) = (path(time), (path(time + 0.5 * dt) - path(time - 0.5 * dt)) / dt);
        water.disturbances.advance_to(f64::from(time) + 1000.0, DVec2::ZERO);
        let source = WakeSource { bow: Vec3::new(place.x, 0.0, place.y), velocity, ..source.clone() };
        assert!(water.disturbances.extend_wake(1, &source, Vec3::ZERO, GRAVITY));
    }
    water
}

/// A straight run along -Z that has reached the origin.
fn straight(source: &WakeSource, speed: f32) -> DisturbedWater {
    drive(source, 40.0 * WakeSource::leg_time(source.length, GRAVITY), 400, |time| Vec2::NEG_Y * speed * time)
}

fn height(water: &DisturbedWater, x: f32, z: f32) -> f32 {
    water.height(Vec3::new(x, 0.0, z)) as f32
}

/// Twice the mean distance between the zeros of `profile`, from `from` to `to`.
fn wavelength(from: f32, to: f32, profile: impl Fn(f32) -> f32) -> f32 {
    let place = |step: u32| from + (to - from) * step as f32 / 2000.0;
    let zeros: Vec<f32> =
        (0..2000).filter(|&i| profile(place(i)) * profile(place(i + 1)) < 0.0).map(place).collect();
    assert!(zeros.len() >= 2, "{zeros:?}");
    2.0 * (zeros[zeros.len() - 1] - zeros[0]) / (zeros.len() - 1) as f32
}

fn highest(points: impl Iterator<Item = Vec2>, water: &DisturbedWater) -> f32 {
    points.map(|point| height(water, point.x, point.y).abs()).fold(0.0, f32::max)
}

fn grid(center: Vec2, half_side: f32) -> impl Iterator<Item = Vec2> {
    (0..81 * 81).map(move |i| center + (Vec2::new((i % 81) as f32, (i / 81) as f32) / 40.0 - 1.0) * half_side)
}

#[test]
fn transverse_waves_keep_pace_with_anything_from_a_duck_to_a_ship() {
    for (length, speed) in [(0.3, 0.6), (4.0, 2.0), (4.0, 3.0), (4.0, 5.0), (10.0, 10.0), (300.0, 12.0)] {
        let (water, expected) = (straight(&hull(length), speed), TAU * speed * speed / GRAVITY);
        let found = wavelength(0.2 * expected, 1.7 * expected, |z| height(&water, 0.0, z));
        assert_relative_eq!(found, expected, max_relative = 0.005);
    }
}

#[test]
fn the_waves_end_at_kelvins_wedge_and_those_on_it_are_two_thirds_as_long() {
    for (length, speed) in [(4.0, 2.0), (4.0, 3.0), (300.0, 15.0)] {
        let (water, transverse) = (straight(&hull(length), speed), TAU * speed * speed / GRAVITY);
        let along_ray = |degrees: f32| {
            let ray = Vec2::from_angle((90.0 - degrees).to_radians());
            highest((100..250).map(|step| ray * transverse * step as f32 / 100.0), &water)
        };
        assert!(along_ray(19.47) > 0.4 * along_ray(0.0), "{length} m at {speed} m/s");
        assert!([21.5, 30.0, 90.0, 180.0, -21.5].map(along_ray) == [0.0; 5]);

        // They travel 35.26° off the track, so along the wedge their crests are 1 / sin(35.26°) as far apart.
        let edge = Vec2::from_angle((90.0f32 - 19.47).to_radians());
        let spacing =
            wavelength(transverse, 3.0 * transverse, |run| height(&water, edge.x * run, edge.y * run));
        assert_relative_eq!(
            spacing * 35.26f32.to_radians().sin(),
            transverse * 2.0 / 3.0,
            max_relative = 0.02
        );
    }
}

#[test]
fn heights_are_those_of_havelocks_integral() {
    let (source, speed) = (hull(6.0), 2.5);
    let [length, beam, draft, volume] =
        [source.length, source.beam, source.draft, source.volume].map(f64::from);
    // A longer hull keeps its wake for longer, so that it has not begun to fade.
    let lasting = WakeSource { hull_length: 150.0, ..source };
    let water = drive(&lasting, 100.0, 400, |time| Vec2::NEG_Y * speed * time);
    let k0 = f64::from(GRAVITY / (speed * speed));
    let integral = |x: f64, y: f64| {
        let term = |step: i32| {
            let t = f64::from(step) / 5000.0;
            let (along, k) = (k0 * t.hypot(1.0), k0 * (1.0 + t * t));
            let transform = volume
                / ((along * length).powi(2) / 12.0).hypot(1.0)
                / (1.0 + (along * t * beam).powi(2) / 32.0)
                / (1.0 + 0.5 * k * draft);
            k0 * k / PI * transform * (along * (x - y * t)).cos() / 5000.0
        };
        (-30_000..30_000).map(term).sum::<f64>()
    };
    for slope in [0.0, 0.15, 0.25] {
        let places = (0..30).map(|step| 40.0 + 0.2 * step as f32);
        let pairs: Vec<_> = places
            .map(|z| (height(&water, slope * z, z), integral(z.into(), (slope * z).into()) as f32))
            .collect();
        let peak = pairs.iter().map(|pair| pair.1.abs()).fold(0.0, f32::max);
        let miss = pairs.iter().map(|pair| (pair.0 - pair.1).abs()).fold(0.0, f32::max);
        assert!(peak > 1e-4 && miss < 0.15 * peak, "{miss} of {peak} at {slope}");
    }
}

#[test]
fn a_model_has_the_wake_of_its_ship_to_scale() {
    let [model, ship] =
        [(0.3, 0.6), (300.0, 0.6 * 1000f32.sqrt())].map(|(length, speed)| straight(&hull(length), speed));
    let peak = highest(grid(Vec2::Y * 600.0, 400.0), &ship);
    for point in grid(Vec2::Y * 0.6, 0.4) {
        let scaled = 1000.0 * height(&model, point.x, point.y);
        assert_abs_diff_eq!(scaled, height(&ship, 1000.0 * point.x, 1000.0 * point.y), epsilon = 0.02 * peak);
    }
}

#[test]
fn in_a_turn_the_waves_are_those_of_rings_from_the_whole_track() {
    let (speed, radius) = (3.0, 40.0);
    let path = |time: f32| Vec2::from_angle(speed * time / radius) * radius;
    let water = drive(&hull(6.0), 25.0, 500, path);
    // By Cauchy and Poisson, what left the track t ago has the phase g t² / 4 r at the distance r. The
    // transverse wave is made where that is least.
    let phase = |point: Vec2| {
        let phases: Vec<f32> = (1..2500)
            .map(|step| step as f32 / 100.0)
            .map(|age| GRAVITY * age * age / (4.0 * point.distance(path(-age))))
            .collect();
        phases.windows(3).find(|three| three[1] < three[0] && three[1] <= three[2]).unwrap()[1]
    };
    let (mut product, mut found_squared, mut expected_squared) = (0.0, 0.0, 0.0);
    for step in 40..200 {
        let point = path(-step as f32 / 10.0 / speed);
        let (found, expected) = (height(&water, point.x, point.y), (phase(point) + TAU / 8.0).cos());
        product += found * expected;
        found_squared += found * found;
        expected_squared += expected * expected;
    }
    let correlation = product / (found_squared * expected_squared).sqrt();
    assert!(correlation > 0.9, "{correlation}");
}

#[test]
fn after_a_stop_the_waves_run_on_at_half_the_speed_and_die_away() {
    let mut water = straight(&hull(6.0), 3.0);
    let front = |water: &DisturbedWater| {
        (-400..400).map(|step| step as f32 / 10.0).find(|&z| height(water, 0.0, z).abs() > 1e-5).unwrap()
    };
    let fronts = [4.0, 8.0].map(|seconds| {
        water.disturbances.advance_to(1000.0 + seconds, DVec2::ZERO);
        front(&water)
    });
    assert_abs_diff_eq!(fronts[0] - fronts[1], 4.0 * 1.5, epsilon = 0.3);
    water.disturbances.advance_to(1000.0 + 35.0 * f64::from(WakeSource::leg_time(6.0, GRAVITY)), DVec2::ZERO);
    assert!(water.disturbances.is_empty());
}

#[test]
fn the_water_moves_as_its_surface_does() {
    let water = straight(&hull(6.0), 3.0);
    let later =
        DisturbedWater { disturbances: water.disturbances.shifted(0.01, Vec3::ZERO), ..water.clone() };
    let (mut fastest, mut misses) = (0.0f32, [0.0f32; 2]);
    for point in (0..100).map(|step| Vec3::new(1.0, 0.0, 10.0 + 0.1 * step as f32)) {
        let rise = (later.height(point) - water.height(point)) as f32 / 0.01;
        let slope = (water.height(point + Vec3::Z * 0.01) - water.height(point)) as f32 / 0.01;
        fastest = fastest.max(rise.abs());
        misses[0] = misses[0].max((water.sample_at(point).velocity.y - rise).abs());
        misses[1] = misses[1].max((water.normal(point).z + slope).abs() * 3.0);
    }
    assert!(fastest > 0.005 && misses.iter().all(|miss| *miss < 0.15 * fastest), "{misses:?} of {fastest}");
    let speeds = [0.0, -1.0].map(|y| water.sample_at(Vec3::new(0.0, y, 12.0)).velocity.length());
    assert_relative_eq!(speeds[1] / speeds[0], (-GRAVITY / 9.0).exp(), max_relative = 0.01);
}

#[test]
fn a_boat_feels_every_wake_but_its_own_fresh_one() {
    for speed in [1.5, 3.0, 15.0] {
        let water = straight(&hull(6.0), speed);
        let offsets: Vec<Vec3> =
            (0..40).map(|i| Vec3::new(0.3 * (i % 5 - 2) as f32, 0.0, 0.85 * (i / 5) as f32)).collect();
        let felt = [1, 2].map(|body| {
            let (query, mut samples) =
                (Query { offsets: &offsets, ..Query::point(Vec3::ZERO) }, Samples::default());
            samples.reset(offsets.len());
            Waters([water.felt_by(body)].into_iter()).sample_all(&query, &mut samples);
            samples.points
        });
        assert!(felt[0].iter().all(|sample| sample.depth == 0.0 && sample.velocity == Vec3::ZERO));
        assert!(felt[1].iter().any(|sample| sample.depth.abs() > 1e-4));
        for (sample, offset) in felt[1].iter().zip(&offsets) {
            assert_abs_diff_eq!(sample.depth, water.height(*offset) as f32, epsilon = 1e-5);
        }
    }
}

#[test]
fn there_is_a_limit_to_wakes_and_a_stopped_boats_gives_way() {
    let mut water = DisturbedWater::from(Water::flat(0.0)).disturbances;
    let source = WakeSource { velocity: Vec2::X * 5.0, ..hull(4.0) };
    for tick in 0..600 {
        water.advance_to(f64::from(tick) / 10.0, DVec2::ZERO);
        let taken = (0..100).filter(|&body| water.extend_wake(body, &source, Vec3::ZERO, GRAVITY));
        assert_eq!(taken.count(), MAX_WAKES);
    }
    assert!(water.records(Vec3::ZERO).len() < 2048, "every GPU has a texture of that many rows");
    water.advance_to(61.0, DVec2::ZERO);
    assert!(water.extend_wake(99, &source, Vec3::ZERO, GRAVITY));
}

proptest! {
    #![proptest_config(seeded(40))]

    /// A wave that reached past the circle of its leg would end in a step.
    #[test]
    fn any_track_leaves_a_finite_surface_with_no_step(
        size in -1.5f32..5.5, froude in 0.1f32..3.0, turn in -0.1f32..0.1, surge in 0.0f32..0.5, load in 0.1f32..1000.0,
    ) {
        let length = size.exp();
        let (speed, unit) = (froude * (GRAVITY * length).sqrt(), (length / GRAVITY).sqrt());
        let path = |time: f32| {
            let run = speed * (time + surge * 4.0 * unit * (0.25 * time / unit).sin());
            Vec2::from_angle(turn * time / unit) * run
        };
        let source = WakeSource { volume: hull(length).volume * load, ..hull(length) };
        let water = drive(&source, 30.0 * unit, 200, path);
        let step = 0.002 * length;
        let center = path(-6.0 * unit);
        let heights: Vec<f32> = (-2000..2000).map(|i| height(&water, center.x, center.y + step * i as f32)).collect();
        let steepest = heights.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max) / step;
        let peak = heights.iter().map(|height| height.abs()).fold(0.0, f32::max);
        prop_assert!(heights.iter().all(|height| height.is_finite()));
        prop_assert!(steepest * step <= 0.25 * peak + 1e-6, "{steepest} with waves of {peak}");
    }
}
