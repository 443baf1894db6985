//! Shelters, shoaling and surf, and the seabed that they come from.

use std::f64::consts::TAU;
use std::sync::Arc;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use buoyancy_core::hull::{Shape, Solid};
use buoyancy_core::sim::{Drive, Simulation};
use buoyancy_core::slices;
use buoyancy_core::water::{
    Coast, DisturbedWater, Land, Ripple, Sea, Seabed, SeabedError, Shelter, Terrain, Water, Waters, Wave,
};
use glam::{Affine3A, DVec2, Mat3, Quat, Vec2, Vec3, Vec3Swizzles};
use proptest::prelude::*;

use crate::boats::{DT, afloat, floater_raft, wind_sea, with_motor};
use crate::fields::sample;
use crate::hull_motion::vector;
use crate::seeded;

/// A sine wave with a period of 8 s.
fn swell(amplitude: f64, angle: f64) -> Water {
    let wavelength = 9.8 * 64.0 / TAU;
    let wave =
        Wave { wavelength, amplitude, direction: DVec2::from_angle(angle), steepness: 0.0, phase: 0.0 };
    Water { sea: Some(Arc::new(Sea::new([wave], 9.8))), ..Water::flat(0.0) }
}

fn map(shapes: Vec<(Terrain, Affine3A)>) -> Result<Seabed, SeabedError> {
    slices::finish(Seabed::map(shapes, 0.0, 9.8))
}

fn with_land(water: Water, shelters: &[Shelter], seabed: Option<&Arc<Seabed>>) -> DisturbedWater {
    let seabed = seabed.map(|seabed| (Arc::clone(seabed), Vec3::ZERO));
    let coast = Coast::new(water.sea.as_deref(), shelters.iter().copied(), seabed);
    DisturbedWater { land: coast.map_or(Land::None, |coast| Land::Coast(Arc::new(coast))), ..water.into() }
}

/// `side` metres square, with a height every metre.
fn height_map(side: usize, height: impl Fn(Vec2) -> f32) -> Terrain {
    let place = |index: usize| {
        Vec2::new((index % (side + 1)) as f32, (index / (side + 1)) as f32) - 0.5 * side as f32
    };
    Terrain::Heights {
        width: side + 1,
        heights: Arc::new((0..(side + 1).pow(2)).map(place).map(height).collect()),
    }
}

/// It rises along +X, and its shore is at x = 0.
fn beach(slope: f32, depth: f32) -> Arc<Seabed> {
    let corner = |x: f32, z: f32| Vec3::new(x, slope * x, z);
    let [a, b, c, d] = [
        corner(-depth / slope, -20.0),
        corner(20.0, -20.0),
        corner(20.0, 20.0),
        corner(-depth / slope, 20.0),
    ];
    Arc::new(map(vec![(Terrain::Triangles(Arc::new(vec![a, b, c, a, c, d])), Affine3A::IDENTITY)]).unwrap())
}

/// A cone whose shore is 20 m from the origin.
fn island_height(place: Vec2) -> f32 {
    0.05 * (20.0 - place.length())
}

fn island() -> &'static Arc<Seabed> {
    static ISLAND: std::sync::LazyLock<Arc<Seabed>> = std::sync::LazyLock::new(|| {
        Arc::new(map(vec![(height_map(300, island_height), Affine3A::IDENTITY)]).unwrap())
    });
    &ISLAND
}

fn heights_in_time(water: &mut DisturbedWater, point: Vec3, seconds: f64, count: u32) -> Vec<f32> {
    let height = |step: u32| {
        water.water.time = seconds * f64::from(step) / f64::from(count);
        water.height(point) as f32
    };
    (0..count).map(height).collect()
}

/// From trough to crest, over 8 s.
fn wave_height(water: &mut DisturbedWater, point: Vec3) -> f32 {
    let heights = heights_in_time(water, point, 8.0, 160);
    heights.iter().copied().fold(f32::MIN, f32::max) - heights.iter().copied().fold(f32::MAX, f32::min)
}

fn shelter(x: f32, wave_scale: f32) -> Shelter {
    Shelter { center: Vec2::X * x, axis: Vec2::X, size: Vec2::new(40.0, 40.0), falloff: 20.0, wave_scale }
}

fn tick(boat: &mut Simulation, water: &mut DisturbedWater) -> Drive {
    let step = boat.tick(&mut Waters([water.felt_by(1)].into_iter()), DT);
    water.water.time += f64::from(DT);
    step.drive
}

#[test]
fn a_shelter_scales_the_waves_within_it_and_fades_outside() {
    let turned = Shelter { axis: Vec2::from_angle(0.5), size: Vec2::new(40.0, 4.0), ..shelter(0.0, 0.2) };
    let mut water = with_land(swell(1.0, 0.0), &[turned], None);
    // Half way through the falloff, a smooth step is at a half.
    for (along, across, scale) in
        [(0.0, 0.0, 0.2), (-19.9, 1.9, 0.2), (30.0, 0.0, 0.6), (0.0, 12.0, 0.6), (0.0, 22.1, 1.0)]
    {
        let point = turned.axis.rotate(Vec2::new(along, across)).extend(0.0).xzy();
        assert_relative_eq!(wave_height(&mut water, point), 2.0 * scale, max_relative = 1e-3);
    }
}

#[test]
fn of_overlapping_shelters_the_calmest_counts_in_any_order() {
    let mut shelters: Vec<_> = (0..100).map(|index| shelter(30.0 * index as f32, 0.5)).collect();
    shelters.extend([shelter(600.0, 0.1), shelter(1500.0, 3.0)]);
    for _ in 0..2 {
        shelters.reverse();
        let mut water = with_land(swell(1.0, 0.0), &shelters, None);
        for (x, scale) in [(15.0, 0.5), (600.0, 0.1), (1500.0, 1.5), (2970.0, 0.5), (3100.0, 1.0)] {
            assert_relative_eq!(wave_height(&mut water, Vec3::X * x), 2.0 * scale, max_relative = 1e-3);
        }
    }
}

#[test]
fn a_boat_runs_from_a_storm_into_a_harbour_with_no_jolt_and_rests_there() {
    let harbour = Shelter {
        center: Vec2::NEG_Y * 1100.0,
        size: Vec2::splat(2000.0),
        falloff: 40.0,
        ..shelter(0.0, 0.0)
    };
    for boat in [floater_raft(400.0), afloat(Solid::cuboid(Vec3::new(2.0, 0.8, 4.0)), 1500.0, -0.3)] {
        let (mut boat, mut water) =
            (with_motor(boat, 1.0, 0.0), with_land(wind_sea(12.0, 0), &[harbour], None));
        boat.position.y += water.height(Vec3::ZERO) as f32;
        let (mut outside, mut entering) = (0.0f32, 0.0f32);
        for index in 0..10_000 {
            // A helmsman holds it on course.
            boat.body.angular_velocity.y = 2.0 * crate::boats::heading(&boat);
            let before = boat.body.linear_velocity;
            tick(&mut boat, &mut water);
            let most = if boat.position.z > -60.0 { &mut outside } else { &mut entering };
            *most = most.max(f32::from(index > 180) * before.distance(boat.body.linear_velocity) / DT);
            if boat.position.z < -110.0 {
                break;
            }
        }
        assert!(boat.position.z < -110.0 && entering <= outside, "{entering} m/s² after {outside}");
        boat.vessel.clear_parts();
        boat.may_sleep = true;
        assert!((0..20_000).any(|_| matches!(tick(&mut boat, &mut water), Drive::Rest { .. })));
    }
}

/// The factors are from the dispersion relation, solved for a period of 8 s.
#[test]
fn waves_shoal_as_linear_theory_has_it() {
    let mut water = with_land(swell(0.25, 0.0), &[], Some(&beach(0.1, 110.0)));
    for (depth, factor) in [(100.0, 1.0), (20.0, 0.918), (10.0, 0.933), (5.0, 1.023), (2.0, 1.225)] {
        assert_relative_eq!(
            wave_height(&mut water, Vec3::X * -10.0 * depth),
            0.5 * factor,
            max_relative = 0.02
        );
    }
}

/// The lengths are from the same relation. Surf travels at √(g × depth), which is a little faster.
#[test]
fn surf_shortens_with_the_depth() {
    let mut water = with_land(swell(2.5, 0.0), &[], Some(&beach(0.02, 8.0)));
    for (depth, length) in [(5.0, 53.05), (2.0, 34.67)] {
        let [outer, inner] = [-1.0, 1.0].map(|side| phase(&mut water, Vec3::X * (side - depth / 0.02)));
        assert_relative_eq!(2.0 * std::f32::consts::TAU / inner.angle_to(outer), length, max_relative = 0.15);
    }
}

/// Of a wave of 8 s, as a complex number. It turns anticlockwise with time.
fn phase(water: &mut DisturbedWater, point: Vec3) -> Vec2 {
    let turned = |(step, height): (usize, &f32)| Vec2::from_angle(step as f32 / 64.0 * -TAU as f32) * height;
    heights_in_time(water, point, 8.0, 64).iter().enumerate().map(turned).sum()
}

#[test]
fn surf_runs_in_on_every_side_of_an_island() {
    let mut water = with_land(swell(1.2, 0.0), &[], Some(island()));
    for side in 0..12 {
        let outward = Vec2::from_angle(side as f32 * TAU as f32 / 12.0);
        let mut phase_at = |place: Vec2| phase(&mut water, place.extend(0.0).xzy());
        let here = phase_at(outward * 45.0);
        // A wave travels towards where its phase lags.
        let travel = Vec2::AXES.map(|axis| phase_at(outward * 45.0 + axis).angle_to(here));
        assert!(Vec2::from(travel).angle_to(-outward).abs() < 0.15, "{travel:?} at {outward}");
    }
}

#[test]
fn a_wind_that_rises_moves_the_surf_with_no_jump() {
    let height = |step: i32| {
        let water = Water { time: 1000.0, ..wind_sea(8.0 + 0.002 * f64::from(step), 0) };
        with_land(water, &[], Some(island())).height(Vec3::X * 50.0)
    };
    let heights: Vec<f64> = (0..2000).map(height).collect();
    let steps = heights.array_windows().map(|[a, b]| (a - b).abs());
    // At 60 steps a second, 3 cm is the speed of the surf's own rise.
    assert!(steps.fold(0.0, f64::max) < 0.03);
}

#[test]
fn whatever_floats_in_the_surf_is_carried_in() {
    let hull = afloat(Solid::cuboid(Vec3::splat(0.6)), 60.0, -0.1);
    for (mut boat, side) in [(floater_raft(400.0), 1.0), (floater_raft(400.0), -1.0), (hull, -1.0)] {
        let mut water = with_land(wind_sea(9.0, 0), &[], Some(island()));
        boat.position.x = 60.0 * side;
        (0..240 * 60).for_each(|_| _ = tick(&mut boat, &mut water));
        // There it is 0.3 m deep.
        assert!(boat.position.xz().length() < 26.0, "{}", boat.position);
    }
}

#[test]
fn a_ripple_does_not_rise_through_the_beach() {
    let mut water = with_land(Water::flat(0.0), &[], Some(island()));
    for x in [19.0, 100.0] {
        water.add_ripple(Ripple { position: Vec3::X * x, radius: 2.0, height: 0.5 }, 9.8);
    }
    assert_eq!(water.height(Vec3::X * 19.0), 0.0);
    assert_abs_diff_eq!(water.height(Vec3::X * 100.0), 0.5, epsilon = 1e-3);
}

#[test]
fn every_kind_of_shape_is_mapped() {
    let floor = (
        Terrain::Convex(Shape::Cuboid(Vec3::new(100.0, 2.0, 100.0))),
        Affine3A::from_translation(Vec3::Y * -31.0),
    );
    let cube = Solid::cuboid(Vec3::splat(4.0));
    // Each has its top 2 m above its origin.
    for shape in [
        Terrain::Convex(Shape::Cuboid(Vec3::splat(4.0))),
        Terrain::Convex(Shape::Sphere(2.0)),
        Terrain::Convex(Shape::Capsule(1.0, 4.0)),
        Terrain::Convex(Shape::Cylinder(0.05, 4.0)),
        Terrain::Convex(Shape::Convex(cube.vertices().into())),
        Terrain::Triangles(Arc::new(cube.triangles().flatten().collect())),
        height_map(4, |place| if place.x > 1.5 { f32::NAN } else { 2.0 }),
    ] {
        let pose =
            Affine3A::from_rotation_translation(Quat::from_rotation_y(0.7), Vec3::new(10.2, -3.0, -20.1));
        let seabed = Arc::new(map(vec![floor.clone(), (shape, pose)]).unwrap());
        let mut water = with_land(swell(3.0, 0.0), &[], Some(&seabed));
        // Over it the waves are as high as a depth of 1 m allows, and elsewhere they are whole.
        assert_abs_diff_eq!(wave_height(&mut water, Vec3::new(10.2, 0.0, -20.1)), 0.7, epsilon = 0.08);
        assert_relative_eq!(
            wave_height(&mut water, Vec3::new(-30.0, 0.0, 20.0)),
            6.0 * 0.95,
            max_relative = 0.02
        );
    }
}

#[test]
fn waves_come_as_near_to_a_high_cliff_as_to_a_low_one() {
    let block =
        |size: Vec3, y: f32| (Terrain::Convex(Shape::Cuboid(size)), Affine3A::from_translation(Vec3::Y * y));
    let shapes = vec![block(Vec3::new(100.0, 2.0, 100.0), -41.0), block(Vec3::new(10.0, 200.0, 10.0), 0.0)];
    let mut water = with_land(swell(1.0, 0.0), &[], Some(&Arc::new(map(shapes).unwrap())));
    assert_eq!(wave_height(&mut water, Vec3::X * 4.9), 0.0);
    // 12 m out, the map is about 10 m deep.
    assert_relative_eq!(wave_height(&mut water, Vec3::X * 17.5), 2.0 * 0.933, max_relative = 0.02);
}

#[test]
fn no_shapes_or_too_wide_a_spread_is_refused() {
    let block = |x: f32| (Terrain::Convex(Shape::Cuboid(Vec3::ONE)), Affine3A::from_translation(Vec3::X * x));
    assert_eq!(map(Vec::new()).err(), Some(SeabedError::Empty));
    assert_eq!(map(vec![block(f32::NAN)]).err(), Some(SeabedError::Empty));
    assert_eq!(map(vec![(height_map(2, |_| f32::NAN), Affine3A::IDENTITY)]).err(), Some(SeabedError::Empty));
    assert_eq!(map(vec![block(0.0), block(2e5)]).err(), Some(SeabedError::TooLarge(200_001.0)));
}

#[test]
fn a_ray_meets_a_known_wave_where_its_formula_says() {
    let water = DisturbedWater::from(swell(1.0, 0.0));
    let (length, level) = ((9.8 * 64.0 / TAU) as f32, |x: f32, y: f32| Vec3::new(x, y, 3.0));
    // From a trough, level at half the amplitude: cos θ = ½ a sixth of a length before the crest.
    let hit = water.intersect_ray(level(0.5 * length, 0.5), level(1e6, 0.5)).unwrap();
    assert!(hit.abs_diff_eq(level(length * 5.0 / 6.0, 0.5), 0.005), "{hit}");
    assert!(
        water.intersect_ray(level(0.0, -5.0), level(0.0, 5.0)).unwrap().abs_diff_eq(level(0.0, 1.0), 1e-3)
    );
    assert_eq!(water.intersect_ray(level(0.0, 1.01), level(1e6, 1.01)), None);
    assert_eq!(water.intersect_ray(level(0.0, 5.0), level(0.0, 1.1)), None);
    assert_eq!(water.intersect_ray(level(0.0, 1.0), level(0.0, 1.0)), None);

    let pond = DisturbedWater::from(Water { size: Vec2::splat(10.0), ..Water::flat(2.0) });
    assert!(
        pond.intersect_ray(level(-96.0, 3.0), level(104.0, 1.0)).unwrap().abs_diff_eq(level(4.0, 2.0), 1e-3)
    );
    assert_eq!(pond.intersect_ray(level(-94.0, 3.0), level(106.0, 1.0)), None);
}

fn any_coast() -> impl Strategy<Value = DisturbedWater> {
    (2.0f64..25.0, 0i64..100, 0.0f64..1e5, -1.0f32..1.5, 0.0f32..2.0).prop_map(
        |(speed, seed, time, tide, scale)| {
            let water = Water { time, center: Vec3::Y * tide, ..wind_sea(speed, seed) };
            with_land(water, &[shelter(70.0, scale)], Some(island()))
        },
    )
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_wave_passes_its_share_of_the_depth_or_rises_through_land(water in any_coast(), place in vector(1.0)) {
        for point in [place * 30.0, place * 100.0] {
            let level = water.water.center.y;
            let depth = (level - island_height(point.xz())).max(0.0);
            prop_assert!((water.height(point) as f32 - level).abs() <= 0.5 * 0.78 * depth + 1e-5);
        }
    }

    #[test]
    fn bodies_feel_the_height_that_queries_give(water in any_coast(), place in vector(200.0), count in 1usize..200) {
        let points: Vec<Vec3> = (0..count).map(|index| Quat::from_rotation_y(index as f32) * Vec3::X * 0.03 * index as f32).collect();
        let origin = place.with_y(water.height(place) as f32);
        let samples = sample(&mut Waters([water.felt_by(1)].into_iter()), origin, Mat3::IDENTITY, &points);
        for (point, felt) in points.iter().zip(&samples.points) {
            prop_assert!((origin.y + felt.depth - water.height(origin + point) as f32).abs() < 0.005);
            prop_assert!(felt.velocity.is_finite());
        }
        // At the surface there is no pressure.
        prop_assert!(samples.points[0].head.abs() < 0.03, "{:?}", samples.points[0]);
    }

    #[test]
    fn a_ray_stops_at_the_first_crossing(water in any_coast(), from in vector(100.0), to in vector(100.0)) {
        let (from, to) = (from.with_y(15.0), to.with_y(-15.0));
        let hit = water.intersect_ray(from, to).unwrap();
        prop_assert!((hit - from).reject_from(to - from).length() < 0.005);
        for point in (0..20).map(|step| from.lerp(hit, step as f32 / 20.0)) {
            prop_assert!(point.y > water.height(point) as f32);
        }
    }

    #[test]
    fn the_map_is_nowhere_under_a_face(corners in proptest::array::uniform3(vector(15.0)), a in 0.0f32..1.0, b in 0.0f32..1.0) {
        let seabed = Arc::new(map(vec![(Terrain::Triangles(Arc::new(corners.into())), Affine3A::IDENTITY)]).unwrap());
        let point = corners[0].lerp(corners[1], a).lerp(corners[2], b);
        let water = Water { center: Vec3::Y * (point.y - 0.01), ..swell(1.0, 0.0) };
        prop_assert_eq!(with_land(water, &[], Some(&seabed)).height(point) as f32, point.y - 0.01);
    }
}
