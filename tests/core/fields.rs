//! Waters as a vessel samples them.

use std::f32::consts::TAU;
use std::sync::Arc;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use buoyancy_core::hull::{Hull, Solid};
use buoyancy_core::water::{
    Edge, Extent, HeightField, HeightHistory, HeightSource, Query, RiseSpeed, Samples, Sea, Water,
    WaterField, Waters, Wave,
};
use glam::{Affine3A, DVec2, Mat3, Quat, Vec2, Vec3};
use proptest::prelude::*;

use crate::boats::{DT, choppy, floater_raft, wind_sea};
use crate::hull_motion::vector;
use crate::seeded;

/// An ocean that is two functions of the place.
struct Ocean<H, V>(H, V);

impl<H: Fn(Vec3) -> f32, V: Fn(Vec3) -> Option<Vec3>> HeightSource for Ocean<H, V> {
    fn heights(&mut self, points: &[Vec3], heights: &mut Vec<f32>) -> Option<()> {
        heights.extend(points.iter().map(|&point| self.0(point)));
        Some(())
    }

    fn velocities(&mut self, points: &[Vec3], velocities: &mut Vec<Vec3>) -> Option<()> {
        velocities.extend(points.iter().filter_map(|&point| self.1(point)));
        Some(())
    }
}

pub fn sample(water: &mut impl WaterField, origin: Vec3, rotation: Mat3, points: &[Vec3]) -> Samples {
    let offsets: Vec<Vec3> = points.iter().map(|&point| rotation * point).collect();
    let mut samples = Samples::default();
    samples.reset(points.len());
    let extent = Extent { rotation, ..Extent::around(points) };
    water.sample_all(&Query { origin, offsets: &offsets, extent, edge: Edge::Sharp }, &mut samples);
    samples
}

/// The greatest errors of a hull's samples against the plain sum of all waves: of the depth, the
/// head and the velocity.
fn errors(water: &mut Water, size: Vec3, origin: Vec3, turn: Vec3) -> Vec3 {
    let hull = Hull::new(Solid::sphere(0.5).transformed(&Affine3A::from_scale(size))).unwrap();
    let rotation = Mat3::from_quat(Quat::from_scaled_axis(turn));
    let samples = sample(water, origin, rotation, hull.points());
    let error = |(&point, fitted): (&Vec3, &buoyancy_core::WaterSample)| {
        let plain = water.sample_at(origin + rotation * point);
        Vec3::new(
            fitted.depth - plain.depth,
            fitted.head - plain.head,
            fitted.velocity.distance(plain.velocity),
        )
        .abs()
    };
    hull.points().iter().zip(&samples.points).map(error).fold(Vec3::ZERO, Vec3::max)
}

#[test]
fn heights_alone_give_the_vertical_speed_even_to_a_moving_body() {
    let (wavenumber, frequency) = (TAU / 60.0, (9.8 * TAU / 60.0).sqrt());
    for (count, speed) in [(1, 0.0), (4, 10.0), (100, -10.0)] {
        let (points, mut history) = (vec![Vec3::ZERO; count], HeightHistory::default());
        for tick in 0..400 {
            let time = tick as f32 * DT;
            let angle = move |point: Vec3| wavenumber * point.z - frequency * time;
            let source = Ocean(|point| 2.0 * angle(point).sin(), |_| None);
            let origin = Vec3::Z * speed * time;
            let samples = sample(
                &mut HeightField { source, history: &mut history, dt: Some(DT) },
                origin,
                Mat3::IDENTITY,
                &points,
            );
            if tick > 30 {
                // Smoothing delays it by 0.02 s, taking turns by up to 3.5 ticks, and waiting for a
                // second change by 3 more. The speed swings by 2.03 m/s at up to 2.06 rad/s.
                assert_abs_diff_eq!(
                    samples.points[0].velocity.y,
                    -2.0 * frequency * angle(origin).cos(),
                    epsilon = 2.03 * 2.06 * (0.02 + 6.5 * DT)
                );
            }
        }
    }
}

/// The speed on each tick of a surface that has `height(tick)`.
fn rise_speeds(height: impl Fn(i32) -> f32) -> Vec<f32> {
    let mut speed = RiseSpeed::default();
    (0..120).map(|tick| (speed.update(height(tick) - height(tick - 1), DT, DT), speed.get()).1).collect()
}

#[test]
fn a_jump_a_spike_or_a_flicker_of_the_surface_is_no_speed() {
    let shapes: [fn(i32) -> bool; 3] = [|tick| tick >= 9, |tick| tick == 9, |tick| tick % 2 == 0];
    for is_high in shapes {
        assert_eq!(rise_speeds(|tick| if is_high(tick) { 0.15 } else { 0.0 }), [0.0; 120]);
    }
}

#[test]
fn a_surface_that_moves_once_a_frame_has_its_mean_speed_until_it_stops() {
    for ticks_a_frame in 1..=4 {
        let speeds = rise_speeds(|tick| (tick.min(60) / ticks_a_frame * ticks_a_frame) as f32 * 2.0 * DT);
        speeds[30..60].iter().for_each(|&speed| assert_abs_diff_eq!(speed, 2.0, epsilon = 0.01));
        assert_eq!(speeds[119], 0.0);
    }
}

#[test]
fn a_slope_that_stands_still_has_no_vertical_speed() {
    let mut history = HeightHistory::default();
    for tick in 0..20 {
        let mut field = HeightField {
            source: Ocean(|point: Vec3| 0.1 * point.x, |_| None),
            history: &mut history,
            dt: Some(DT),
        };
        let samples = sample(&mut field, Vec3::X * 0.1 * tick as f32, Mat3::IDENTITY, &[Vec3::ZERO]);
        assert_eq!(samples.points[0].velocity, Vec3::ZERO);
    }
}

#[test]
fn floaters_turn_with_a_whirlpool() {
    let (mut raft, mut history) = (floater_raft(400.0), HeightHistory::default());
    for _ in 0..900 {
        let source = Ocean(|_| 0.0, |point| Some((Vec3::Y * 0.4).cross(point)));
        raft.tick(&mut HeightField { source, history: &mut history, dt: Some(DT) }, DT);
    }
    assert_relative_eq!(raft.body.angular_velocity.y, 0.4, max_relative = 0.001);
}

#[test]
fn floaters_turn_on_the_line_between_a_stream_and_still_water() {
    let bank = |x: f32, current| Water {
        center: Vec3::X * x,
        size: Vec2::new(100.0, 0.0),
        current,
        ..Water::flat(0.0)
    };
    let (waters, mut raft) = ([bank(-50.0, Vec3::ZERO), bank(50.0, Vec3::NEG_Z * 3.0)], floater_raft(400.0));
    raft.tick(&mut Waters(waters.iter()), DT);
    // The rigid turn that fits best is Σ r × u / Σ r² = 6 / 20, and the default angular drag is 1 a second.
    assert_relative_eq!(raft.body.angular_velocity.y, 0.3 * DT, max_relative = 0.001);
}

#[test]
fn a_sea_is_not_still_for_anything_that_its_crests_can_reach() {
    let sea = Water {
        sea: Some(Arc::new(Sea::new([Wave { amplitude: 1.0, ..Wave::default() }], 9.8))),
        ..Water::flat(0.0)
    };
    let waters = [Water::flat(0.0), sea];
    assert!(!Waters(waters.iter()).is_still_within(Vec3::Y * 1.9, 1.0));
    assert!(Waters(waters.iter()).is_still_within(Vec3::Y * 2.1, 1.0));
}

#[test]
fn a_small_hull_in_the_choppy_sea_is_sampled_by_a_fit() {
    // Sampling every point is exact to 0.1 mm, so a larger error shows that it was not done.
    let mut water = choppy();
    let fitted = (0..100).filter(|&second| {
        water.time = second.into();
        let error =
            errors(&mut water, Vec3::new(1.6, 0.6, 2.4), Vec3::ZERO, Vec3::new(0.1, second as f32, 0.0));
        error.z > 5e-4
    });
    let count = fitted.count();
    assert!(count > 90, "{count}");
}

fn any_sea() -> impl Strategy<Value = Water> {
    let wave = (-0.3f64..2.0, 0.0f64..0.25, 0.0f64..6.3, 0.0f64..1.0).prop_map(
        |(length, slope, angle, steepness)| {
            let wavelength = 10f64.powf(length);
            Wave {
                wavelength,
                amplitude: slope * wavelength / 6.3,
                direction: DVec2::from_angle(angle),
                steepness,
                phase: angle,
            }
        },
    );
    let listed = prop::collection::vec(wave, 1..4)
        .prop_map(|waves| Water { sea: Some(Arc::new(Sea::new(waves, 9.8))), ..Water::flat(0.0) });
    let sea = prop_oneof![listed, (1.0f64..25.0, 0i64..100).prop_map(|(speed, seed)| wind_sea(speed, seed))];
    (sea, 0.0f64..1e4).prop_map(|(water, time)| Water { time, ..water })
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_hull_of_any_size_gets_heights_within_5_mm(
        mut water in any_sea(),
        (scale, proportions) in (-0.7f32..1.5, proptest::array::uniform3(0.15f32..1.0)),
        (origin, tilt, heading) in (vector(1.0), vector(0.5), 0.0f32..6.3),
    ) {
        let size = Vec3::from(proportions) * 10f32.powf(scale);
        let error = errors(&mut water, size, origin * Vec3::new(100.0, 1.0, 100.0), tilt + Vec3::Y * heading);
        prop_assert!(error.x <= 0.005 && error.y <= 0.015 && error.z <= 0.2, "{error} at a size of {size}");
    }
}
