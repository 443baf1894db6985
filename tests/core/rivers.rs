//! Rivers, what drifts down them, and where they meet other water.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use buoyancy_core::WaterSample;
use buoyancy_core::hull::{Hull, Solid};
use buoyancy_core::sim::Simulation;
use buoyancy_core::water::{
    Channel, Coast, CourseError, CourseFault, DisturbedWater, Edge, Extent, Land, Query, Ripple, River,
    Samples, Water, WaterField, Waters, sample_waters,
};
use glam::{DVec2, Mat3, Quat, Vec2, Vec3, Vec3Swizzles};
use proptest::prelude::*;

use crate::boats::{afloat, floater_boat, floater_raft, wind_sea};
use crate::fields::sample;
use crate::hull_motion::vector;
use crate::hulls::{dinghy, prism};
use crate::seeded;

fn flowing(speed: f32) -> Channel<'static> {
    Channel { speed, ..Channel::default() }
}

fn water_of(line: &[Vec3], channel: &Channel) -> DisturbedWater {
    DisturbedWater {
        land: Land::River(Arc::new(River::new(line, channel).unwrap())),
        ..Water::flat(0.0).into()
    }
}

/// It starts at the origin along +X, and turns towards +Z.
fn arc(radius: f32, angle: f32, slope: f32) -> Vec<Vec3> {
    let point = |angle: f32| Vec3::new(angle.sin(), -slope * angle, 1.0 - angle.cos()) * radius;
    (0..=2000).map(|step| point(angle * step as f32 / 2000.0)).collect()
}

/// It swings 15 m to either side in each 120 m, which makes bends of 24 m.
fn meander(slope: f32) -> Vec<Vec3> {
    (0..4000)
        .map(|step| 0.2 * step as f32)
        .map(|x| Vec3::new(x, -slope * x, 15.0 * (TAU * x / 120.0).sin()))
        .collect()
}

fn felt(waters: &[&DisturbedWater], point: Vec3) -> WaterSample {
    let mut waters = Waters(waters.iter().map(|water| water.felt_by(1)));
    sample(&mut waters, point, Mat3::IDENTITY, &[Vec3::ZERO]).points[0]
}

fn drifters() -> [Simulation; 5] {
    [
        floater_raft(400.0),
        floater_boat(400.0),
        afloat(Solid::cuboid(Vec3::new(2.0, 0.4, 3.0)), 1200.0, 0.0),
        afloat(dinghy(4.0, 1.5), 150.0, 0.2),
        afloat(prism(5.0, 1.8, 15.0), 700.0, 0.35),
    ]
}

/// Lays it on the water at `place`, heading along +X and moving with the current.
fn launch(mut boat: Simulation, water: &DisturbedWater, place: Vec3) -> Simulation {
    boat.position += place.with_y(water.level(place));
    let tilt = Quat::from_rotation_arc(Vec3::Y, water.normal(boat.position));
    boat.body.rotation = Mat3::from_quat(tilt * Quat::from_rotation_y(-0.5 * PI));
    boat.body.linear_velocity = water.sample_at(place).velocity;
    boat
}

fn tick(boat: &mut Simulation, waters: &[&DisturbedWater], dt: f32) -> bool {
    boat.tick(&mut Waters(waters.iter().map(|water| water.felt_by(1))), dt).immersion.wet
}

/// The flows are Manning's, for rectangular channels.
#[test]
fn with_no_speed_set_it_carries_the_flow_of_mannings_formula() {
    for (width, depth, slope, roughness, mean, flow) in [
        (10.0, 1.0, 0.001, 0.03, 0.933, 9.33),
        (50.0, 3.0, 0.0002, 0.03, 0.909, 136.4),
        (4.0, 0.5, 0.02, 0.05, 1.536, 3.07),
        (3.0, 1.0, 0.001, 0.013, 1.73, 5.19),
    ] {
        let line = [Vec3::ZERO, Vec3::new(500.0, -500.0 * slope, 0.0)];
        let water = water_of(&line, &Channel { width, depth, roughness, ..Channel::default() });
        let speed = |side: f32| water.sample_at(line[1] * 0.5 + Vec3::Z * side * width).velocity.x;
        let across = (0..100).map(|step| speed((step as f32 - 49.5) / 100.0));
        assert_relative_eq!(across.sum::<f32>() / 100.0 * width * depth, flow, max_relative = 0.01);
        assert_relative_eq!(speed(0.0), 1.15 * mean, max_relative = 0.01);
        assert!(speed(0.0) > speed(0.2) && speed(0.2) > speed(0.45));
    }
}

#[test]
fn the_surface_and_the_current_follow_a_bend() {
    let water = water_of(&arc(30.0, 5.0, 0.02), &flowing(2.0));
    for (angle, radius) in [(0.3f32, 30.0f32), (1.7, 26.0), (3.0, 34.5), (4.6, 30.0)] {
        let point = Vec3::new(radius * angle.sin(), -0.6 * angle - 0.1, 30.0 - radius * angle.cos());
        let at = felt(&[&water], point);
        assert_abs_diff_eq!(at.depth, 0.1, epsilon = 0.001);
        // Near the banks it draws in by 3°.
        let inward = if radius == 30.0 { 0.0 } else { 0.05f32.copysign(radius - 30.0) };
        assert_abs_diff_eq!(Vec2::from_angle(angle).angle_to(at.velocity.xz()), inward, epsilon = 0.002);
        assert_abs_diff_eq!(water.normal(point).xz().length(), 0.02, epsilon = 0.001);
        assert!(!water.reaches(point - Vec3::Y * 2.0, 0.0));
    }
    // Past the outer bank, in the middle of the ring, and before the source.
    for point in [Vec3::new(35.1, -1.0, 30.0), Vec3::new(0.0, -1.0, 30.0), Vec3::new(-0.1, -0.1, 0.0)] {
        assert_eq!(felt(&[&water], point), WaterSample::DRY);
    }
}

#[test]
fn its_width_and_speed_vary_along_it() {
    let channel = Channel {
        width_scale: &|share| 1.0 - 0.8 * share,
        speed_scale: &|share| 1.0 + share,
        ..flowing(2.0)
    };
    let water = water_of(&[Vec3::ZERO, Vec3::X * 100.0], &channel);
    assert!(
        water.reaches(Vec3::new(50.0, 0.0, 2.99), 0.0) && !water.reaches(Vec3::new(50.0, 0.0, 3.01), 0.0)
    );
    assert_abs_diff_eq!(water.sample_at(Vec3::X * 50.0).velocity.x, 3.0, epsilon = 0.001);
    // Along a bank, the water runs as that bank does, and draws in by 0.05 more.
    let at_bank = water.sample_at(Vec3::new(50.0, 0.0, 3.0)).velocity;
    assert_abs_diff_eq!(at_bank.z / at_bank.x, -0.04 - 0.05, epsilon = 0.001);
}

#[test]
fn a_ring_has_no_ends() {
    let water = water_of(&arc(30.0, TAU, 0.0), &flowing(2.0));
    for x in [-0.3, -0.001, 0.0, 0.3] {
        assert_abs_diff_eq!(felt(&[&water], Vec3::new(x, -0.1, -4.9)).depth, 0.1, epsilon = 1e-4);
    }
}

#[test]
fn a_drifting_body_keeps_to_the_bends_at_the_waters_speed() {
    for (slope, channel) in [(0.002, flowing(0.0)), (0.03, flowing(3.0)), (0.1, flowing(1.0))] {
        let water = water_of(&meander(slope), &channel);
        for (index, rate) in (0..5).flat_map(|index| [(index, 30), (index, 60)]) {
            let mut boat =
                launch(drifters().into_iter().nth(index).unwrap(), &water, Vec3::new(30.0, 0.0, 15.0));
            let (mut slip, mut aside) = (0.0f32, 0.0f32);
            for step in 0..100 * rate {
                assert!(tick(&mut boat, &[&water], 1.0 / rate as f32) || step < 3 * rate);
                let (place, flow) = (boat.position, water.sample_at(boat.position).velocity);
                slip = slip.max((boat.body.linear_velocity - flow).xz().length() / flow.length());
                let (sin, cos) = (TAU * place.x / 120.0).sin_cos();
                aside = aside.max((place.z - 15.0 * sin).abs() / (15.0 * TAU / 120.0 * cos).hypot(1.0));
            }
            // The banks are 5 m from the middle, and the boats up to 1 m from theirs.
            assert!(
                slip < 0.15 && aside < 4.0,
                "{index} at {rate} Hz on {slope}: slip {slip}, {aside} m aside"
            );
        }
    }
}

#[test]
fn a_body_comes_through_rapids_and_a_waterfall() {
    for (run, drop) in [(30.0, 6.0), (5.0, 5.0), (0.0, 4.0), (-0.3, 8.0), (0.0, 25.0)] {
        let line = [
            Vec3::ZERO,
            Vec3::new(30.0, -0.1, 0.0),
            Vec3::new(30.0 + run, -drop, 0.0),
            Vec3::new(400.0, -1.0 - drop, 0.0),
        ];
        let water = water_of(&line, &flowing(2.5));
        for (index, boat) in drifters().into_iter().enumerate() {
            let (mut boat, mut fastest) = (launch(boat, &water, Vec3::X * 15.0), 0.0f32);
            for _ in 0..60 * 60 {
                tick(&mut boat, &[&water], 1.0 / 60.0);
                fastest = fastest.max(boat.body.linear_velocity.length());
            }
            let (place, case) = (boat.position, format!("{index} down {drop} m in {run} m"));
            assert!(place.x > 90.0 && (place.y - water.level(place)).abs() < 1.5, "{case} ends at {place}");
            // Nothing is faster than a free fall from the top.
            assert!(fastest < (2.5f32.powi(2) + 2.0 * 9.8 * (drop + 1.0)).sqrt(), "{case}: {fastest} m/s");
        }
    }
}

/// A river that falls into a storm at x = 100, as the addon joins the two.
fn estuary() -> [DisturbedWater; 2] {
    let (river, sea) = (water_of(&[Vec3::Y, Vec3::new(110.0, -0.1, 0.0)], &flowing(2.0)), wind_sea(9.0, 0));
    let shelters = river.land.river().unwrap().shelters(Vec3::ZERO, 0.0, 1.7);
    let coast = Coast::new(sea.sea.as_deref(), shelters, None).unwrap();
    [DisturbedWater { land: Land::Coast(Arc::new(coast)), ..sea.into() }, river]
}

#[test]
fn there_is_no_step_in_height_or_current_where_waters_meet() {
    let [sea, river] = estuary();
    let main = water_of(&[Vec3::new(100.0, 0.0, -100.0), Vec3::new(100.0, 0.0, 100.0)], &flowing(1.0));
    let tributary = water_of(&[Vec3::ZERO, Vec3::X * 100.0], &Channel { width: 6.0, ..flowing(2.0) });
    let along = [Vec3::X * 50.0, Vec3::X * 150.0];
    let across = [Vec3::new(105.0, 0.0, -30.0), Vec3::new(105.0, 0.0, 30.0)];
    let ways = [
        (along, [&sea, &river]),
        (across, [&sea, &river]),
        ([along[0], Vec3::X * 104.0], [&main, &tributary]),
    ];
    for ([from, to], [a, b]) in ways {
        let points = (0..=2000).map(|step| from.lerp(to, step as f32 / 2000.0) - Vec3::Y * 0.3);
        let samples: Vec<_> = points.clone().map(|point| felt(&[a, b], point)).collect();
        for [last, next] in samples.array_windows() {
            let (rise, change) = ((last.depth - next.depth).abs(), last.velocity.distance(next.velocity));
            assert!(rise < 0.02 && change < 0.1, "{last:?} and then {next:?}, from {from}");
        }
        assert!(points.zip(samples).all(|(point, sample)| felt(&[b, a], point) == sample));
    }
}

#[test]
fn rivers_that_meet_end_to_end_at_an_angle_leave_no_gap() {
    let upper = water_of(&[Vec3::new(-50.0, 1.0, 0.0), Vec3::ZERO], &flowing(2.0));
    let lower = water_of(&[Vec3::ZERO, Vec3::new(40.0, -1.0, 30.0)], &flowing(2.0));
    for step in 0..=100 {
        // Round the outside of the corner.
        let point = (Vec2::from_angle(-2.0 + 0.015 * step as f32) * 4.5).extend(-0.3).xzy();
        let at = felt(&[&upper, &lower], point);
        assert!((at.depth - 0.3).abs() < 0.05 && at.velocity.length() > 1.0, "{at:?} at {point}");
    }
    let far_below = water_of(&[Vec3::new(3.0, -1.0, 0.0), Vec3::new(40.0, -2.0, 0.0)], &flowing(2.0));
    for waters in [&[&upper][..], &[&upper, &far_below], &[&far_below, &upper]] {
        assert_eq!(felt(waters, Vec3::new(0.1, -1.3, -4.0)), WaterSample::DRY);
    }
}

#[test]
fn a_hull_in_the_very_middle_of_an_even_fork_takes_a_branch() {
    let branch =
        |z: f32| water_of(&[Vec3::ZERO, Vec3::new(85.0, -0.2, z)], &Channel { width: 8.0, ..flowing(2.0) });
    let waters =
        [water_of(&[Vec3::new(-100.0, 0.2, 0.0), Vec3::ZERO], &flowing(2.0)), branch(50.0), branch(-50.0)];
    for (index, boat) in drifters().into_iter().enumerate().skip(2) {
        let mut boat = launch(boat, &waters[0], Vec3::X * -15.0);
        (0..25 * 60).for_each(|_| _ = tick(&mut boat, &waters.each_ref(), 1.0 / 60.0));
        assert!(boat.position.z.abs() > 8.0 && boat.position.y > -1.0, "{index} ends at {}", boat.position);
    }
}

#[test]
fn a_waterfall_leaves_the_speed_above_and_below_it_to_the_slope() {
    let line = [Vec3::Y * 8.2, Vec3::new(50.0, 8.1, 0.0), Vec3::new(50.0, 0.1, 0.0), Vec3::X * 100.0];
    let water = water_of(&line, &Channel::default());
    // Manning's, for 10 × 2 m at 1 in 500, and 15% more.
    for (x, tolerance) in [(5.0, 0.01), (45.0, 0.01), (55.0, 0.3), (95.0, 0.02)] {
        let speed = water.sample_at(Vec3::new(x, water.level(Vec3::new(x, 9.0, 0.0)), 0.0)).velocity.x;
        assert_relative_eq!(speed, 2.174, max_relative = tolerance);
    }
}

#[test]
fn a_body_drifts_from_a_lake_down_two_rivers_and_out_into_another() {
    let lake =
        |x: f32, y: f32| Water { center: Vec3::new(x, y, 0.0), size: Vec2::splat(100.0), ..Water::flat(0.0) };
    let waters = [
        lake(-50.0, 1.0).into(),
        water_of(&[Vec3::Y, Vec3::new(50.0, 0.5, 0.0)], &flowing(2.0)),
        water_of(&[Vec3::new(50.0, 0.5, 0.0), Vec3::X * 100.0], &Channel { width: 14.0, ..flowing(1.5) }),
        lake(150.0, 0.0).into(),
    ];
    for (index, boat) in drifters().into_iter().enumerate() {
        let (mut boat, mut jolt) = (launch(boat, &waters[0], Vec3::X * -8.0), 0.0f32);
        for step in 0..110 * 60 {
            let before = boat.body.linear_velocity;
            assert!(tick(&mut boat, &waters.each_ref(), 1.0 / 60.0), "{index} is dry at {}", boat.position);
            jolt = jolt.max(f32::from(step > 180) * before.distance(boat.body.linear_velocity));
        }
        // Where the slope starts, the water itself gains 0.02 m/s downward within a tick.
        assert!(
            boat.position.x > 105.0 && jolt < 0.04,
            "{index} ends at {}, after {jolt} m/s",
            boat.position
        );
    }
}

#[test]
fn of_two_level_waters_the_smaller_gives_the_current_in_either_order() {
    let stream = Water { size: Vec2::new(100.0, 5.0), current: Vec3::X, ..Water::flat(0.0) };
    let sea = Water { current: Vec3::Z * 3.0, ..Water::flat(0.0) };
    for (waters, current) in [([&stream, &sea], Vec3::X), ([&sea, &Water::flat(0.0)], Vec3::Z * 3.0)] {
        for order in [waters, [waters[1], waters[0]]] {
            let (mut samples, edge) = ([WaterSample::DRY], Edge::Sharp);
            sample_waters(order.into_iter(), edge, Vec3::NEG_Y, &[Vec3::ZERO], &mut samples);
            assert_eq!(samples[0].velocity, current);
        }
    }
}

#[test]
fn a_ripple_drifts_downstream() {
    let [mut still, mut river] =
        [Water::flat(0.0).into(), water_of(&[Vec3::X * -50.0, Vec3::X * 50.0], &flowing(2.0))];
    river.disturbances.set_drift(Vec3::X * 2.0);
    for water in [&mut still, &mut river] {
        water.add_ripple(Ripple { position: Vec3::ZERO, radius: 1.0, height: 0.3 }, 9.8);
        water.disturbances.advance_to(2.0, DVec2::ZERO);
    }
    for x in (0..30).map(|step| 0.1 * step as f32) {
        assert_abs_diff_eq!(river.height(Vec3::X * (x + 4.0)), still.height(Vec3::X * x), epsilon = 1e-4);
    }
}

#[test]
fn a_ray_hits_a_slope_and_a_waterfall() {
    let line = [Vec3::Y * 6.0, Vec3::new(10.0, 5.0, 0.0), Vec3::X * 10.0, Vec3::X * 30.0];
    let water = water_of(&line, &flowing(2.0));
    let hit = |from: Vec3, way: Vec3| water.intersect_ray(from, from + way * 100.0);
    assert!(hit(Vec3::new(5.0, 20.0, 4.0), Vec3::NEG_Y).unwrap().abs_diff_eq(Vec3::new(5.0, 5.5, 4.0), 1e-3));
    assert!(
        hit(Vec3::new(50.0, 2.0, 1.0), Vec3::NEG_X).unwrap().abs_diff_eq(Vec3::new(10.0, 2.0, 1.0), 0.01)
    );
    assert_eq!(hit(Vec3::new(5.0, 20.0, 5.1), Vec3::NEG_Y), None);
    assert_eq!(hit(Vec3::new(31.0, 20.0, 0.0), Vec3::NEG_Y), None);
}

#[test]
fn mistakes_in_a_line_are_told() {
    let faults =
        |line: &[Vec3], speed: f32| River::new(line, &flowing(speed)).map(|river| river.faults().to_vec());
    assert_eq!(faults(&arc(11.0, PI, 0.01), 0.0), Ok(vec![]));
    let [CourseFault::TightBend { radius, .. }] = faults(&arc(8.0, PI, 0.01), 0.0).unwrap()[..] else {
        panic!()
    };
    assert_relative_eq!(radius, 8.0, max_relative = 0.05);
    let hump = [Vec3::Y * 2.0, Vec3::X * 50.0, Vec3::new(80.0, 0.5, 0.0), Vec3::new(150.0, -1.0, 0.0)];
    let [CourseFault::Uphill { distance, rise }] = faults(&hump, 1.0).unwrap()[..] else { panic!() };
    assert!((distance - 80.0).abs() < 0.6 && (rise - 0.5).abs() < 0.02);
    assert_eq!(faults(&[Vec3::ZERO, Vec3::X], 0.0), Ok(vec![CourseFault::NoFall]));
    for line in [&[][..], &[Vec3::ONE], &[Vec3::ONE; 2], &[Vec3::Y, Vec3::ZERO]] {
        assert_eq!(faults(line, 1.0), Err(CourseError::TooShort));
    }
    assert_eq!(faults(&[Vec3::ZERO, Vec3::NAN], 1.0), Err(CourseError::NotFinite));
    assert_eq!(faults(&[Vec3::ZERO, Vec3::X * 2e5], 1.0), Err(CourseError::TooLong(2e5)));
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn a_hull_feels_the_level_that_queries_give((x, z) in (20.0f32..80.0, -2.0f32..2.0), heading in 0.0f32..6.3) {
        let line = [Vec3::Y * 3.0, Vec3::new(40.0, 2.9, 0.0), Vec3::new(60.0, 0.2, 0.0), Vec3::X * 100.0];
        let (water, hull) = (water_of(&line, &flowing(2.0)), Hull::new(prism(5.0, 1.8, 15.0)).unwrap());
        let (origin, rotation) = (Vec3::new(x, water.level(Vec3::X * x), z), Mat3::from_rotation_y(heading));
        let offsets: Vec<Vec3> = hull.points().iter().map(|&point| rotation * point).collect();
        let (extent, mut samples) = (Extent { rotation, ..Extent::around(hull.points()) }, Samples::default());
        samples.reset(offsets.len());
        let query = Query { origin, offsets: &offsets, extent, edge: Edge::Around(Vec3::ZERO) };
        Waters([water.felt_by(1)].into_iter()).sample_all(&query, &mut samples);
        for (offset, felt) in offsets.iter().zip(&samples.points) {
            let asked = water.sample_at(origin + offset);
            prop_assert!((felt.depth - asked.depth).abs() < 0.01 && felt.velocity.distance(asked.velocity) < 0.2);
        }
    }

    #[test]
    fn any_scribble_gives_finite_water_and_launches_nothing(
        line in prop::collection::vec(vector(20.0), 2..7),
        (width, speed) in (0.1f32..40.0, prop_oneof![Just(0.0f32), 0.0f32..5.0]),
        index in 0usize..3,
    ) {
        let water = water_of(&line, &Channel { width, ..flowing(speed) });
        let mut boat = launch(drifters().into_iter().nth(index).unwrap(), &water, line[0].midpoint(line[1]));
        for _ in 0..180 {
            tick(&mut boat, &[&water], 1.0 / 60.0);
            prop_assert!(water.normal(boat.position).is_normalized() && water.height(boat.position).is_finite());
            prop_assert!(boat.body.linear_velocity.length() < 100.0);
        }
    }
}
