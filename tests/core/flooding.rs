//! Known answers of flooding. Those for the barge are closed forms: a free surface takes l b³ / (12 ∇) from the
//! metacentric height, and a hole passes 0.6 a √(2 g h).

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use buoyancy_core::flooding::{Amount, Fill, Flooded, Leak, Space};
use buoyancy_core::hull::{Hull, Solid};
use buoyancy_core::sim::{Drive, Simulation};
use buoyancy_core::sinking::{Flotation, SinkWatch};
use buoyancy_core::statics::Floating;
use buoyancy_core::water::{Sea, Water, Wave};
use glam::{Affine3A, Mat3, Vec3};

use crate::barges::*;
use crate::boats::{DT, choppy, floater_raft, hull_boat, sail};
use crate::models::skiff;
use crate::sim::{GRAVITY, RAFT};

const RATES: [f32; 4] = [30.0, 60.0, 120.0, 240.0];
const WHOLE: (Vec3, Vec3) = (Vec3::ZERO, Vec3::ZERO);
const MIDDLE: (Vec3, Vec3) = (Vec3::ZERO, SLICE);

fn rest(boat: &mut Simulation, seconds: f32, dt: f32) {
    sail(boat, &mut Water::flat(0.0), seconds, dt);
}

/// The seconds until `is_done`.
fn time_until(boat: &mut Simulation, dt: f32, is_done: impl Fn(&Simulation) -> bool) -> f32 {
    let ticks = (0..(4000.0 / dt) as u32).take_while(|_| {
        boat.tick(&mut Water::flat(0.0), dt);
        !is_done(boat)
    });
    ticks.count() as f32 * dt
}

#[test]
fn a_box_is_cut_to_the_hull() {
    let (barge, ball) = (Solid::cuboid(BARGE), Solid::sphere(1.0));
    let capacity = |hull, at, size| space(hull, at, size).capacity();
    assert_relative_eq!(capacity(&barge, Vec3::ZERO, Vec3::ZERO), 80.0, max_relative = 1e-5);
    assert_relative_eq!(capacity(&barge, Vec3::ZERO, BARGE), 80.0, max_relative = 1e-5);
    assert_relative_eq!(capacity(&barge, Vec3::ZERO, SLICE), 16.0, max_relative = 1e-5);
    assert_relative_eq!(capacity(&barge, Vec3::ZERO, Vec3::ONE), 1.0, max_relative = 1e-5);
    assert_relative_eq!(capacity(&barge, 0.5 * BARGE, Vec3::ONE), 0.125, max_relative = 1e-4);
    assert_relative_eq!(capacity(&ball, Vec3::ONE, Vec3::splat(2.0)), PI / 6.0, max_relative = 0.005);
    assert!(Space::new(&barge, Affine3A::from_translation(Vec3::X * 2.5), Vec3::ONE).is_none());

    let (first, second) = (space(&barge, Vec3::ZERO, SLICE), space(&barge, Vec3::Z * 1.5, SLICE));
    assert_relative_eq!(first.overlap(&second), 4.0, max_relative = 1e-4);
    assert_abs_diff_eq!(first.overlap(&space(&barge, Vec3::Z * 2.0, SLICE)), 0.0, epsilon = 1e-5);
}

#[test]
fn water_in_a_corner_is_a_wedge() {
    // At 45°, 5 m³ along a 10 m edge are a triangle with sides of 1 m.
    let (hold, up) =
        (space(&Solid::cuboid(BARGE), Vec3::ZERO, Vec3::ZERO), Vec3::new(-1.0, 1.0, 0.0).normalize());
    let fill = hold.fill(up, 5.0, &Fill::default());
    assert_abs_diff_eq!(
        fill.center.distance(Vec3::new(2.0 - 1.0 / 3.0, 1.0 / 3.0 - 1.0, 0.0)),
        0.0,
        epsilon = 1e-3
    );
    assert_abs_diff_eq!(fill.surface.distance(Vec3::new(1.5, -0.5, 0.0)), 0.0, epsilon = 1e-3);
    assert_relative_eq!(fill.area, 10.0 * 2f32.sqrt(), max_relative = 0.01);
}

#[test]
fn an_undivided_barge_fills_at_a_steady_head() {
    let (mut barge, dt) = (barge(&[WHOLE], &[hole_in_bottom(0.01)]), 1.0 / 30.0);
    // It would loll on the way down, which the closed form leaves out.
    barge.body.inertia.inverse_tensor = Mat3::ZERO;
    rest(&mut barge, 600.0, dt);
    assert_relative_eq!(barge.vessel.flooding().unwrap().leaks()[0].inflow(), 0.01878, max_relative = 0.01);
    assert_relative_eq!(1.0 - barge.position.y, 0.782, max_relative = 0.005);
    assert_relative_eq!(
        600.0 + time_until(&mut barge, dt, |barge| barge.position.y < -1.0),
        3194.0,
        max_relative = 0.01
    );
}

#[test]
fn a_middle_compartment_fills_in_its_time_and_to_its_draft_at_any_rate() {
    for dt in RATES.map(f32::recip) {
        let mut barge = barge(&[MIDDLE], &[hole_in_bottom(0.01)]);
        let half = time_until(&mut barge, dt, |barge| volumes(barge)[0] > 2.5);
        let most = half + time_until(&mut barge, dt, |barge| volumes(barge)[0] > 4.5);
        assert_relative_eq!(half, 156.0, max_relative = 0.01);
        assert_relative_eq!(most, 364.0, max_relative = 0.01);
        rest(&mut barge, 540.0 - most, dt);
        assert_relative_eq!(1.0 - barge.position.y, 0.625, max_relative = 0.002);
    }
}

/// Metres, from the heel of a barge of `mass` whose centre of mass is moved by 300 kg·m.
fn inclining_test(barge: &mut Simulation, mass: f32, dt: f32) -> f32 {
    barge.body.center_of_mass.x = 300.0 / BARGE_MASS;
    rest(barge, 40.0, dt);
    300.0 / (mass * heel(barge).tan())
}

#[test]
fn a_free_surface_takes_from_the_metacentric_height_at_any_rate() {
    for dt in RATES.map(f32::recip) {
        let mut shut = barge(&[MIDDLE], &[]);
        compartment(&mut shut, 0).set_volume(4.0);
        let loss = 1.814 - inclining_test(&mut shut, 24e3, dt);
        assert_relative_eq!(loss, 1.814 - 1.369, max_relative = 0.02);
        let loss = 2.117 - inclining_test(&mut barge(&[MIDDLE], &[hole_in_bottom(1.0)]), 20e3, dt);
        assert_relative_eq!(loss, 2.117 - 1.646, max_relative = 0.02);
    }
}

#[test]
fn the_statics_give_the_same_heights_and_drafts() {
    let (hull, middle) =
        (Hull::new(Solid::cuboid(BARGE)).unwrap(), space(&Solid::cuboid(BARGE), Vec3::ZERO, SLICE));
    let (specific_weight, center_of_mass) = (1e3 * GRAVITY, Vec3::Y * -0.2);
    for (amount, draft, height) in
        [(Amount::ToWaterline, 0.625, 1.646), (Amount::Volume(4.0), 0.6, 1.369 * 1.2)]
    {
        let water = &[(Arc::clone(&middle), amount)];
        let buoyancy = &Flooded { buoyancy: &hull.in_water(specific_weight), water, specific_weight };
        let floating = Floating { buoyancy, weight: BARGE_MASS * GRAVITY, center_of_mass };
        assert_relative_eq!(floating.rest(Vec3::Y).unwrap().level + 1.0, draft, max_relative = 1e-3);
        assert_relative_eq!(floating.metacentric_height(Vec3::Y).unwrap(), height, max_relative = 0.005);
    }
}

#[test]
fn water_over_the_whole_floor_makes_it_loll_to_either_side() {
    // Once the water is a wedge of width w = √(0.8 / tan φ), the moments balance where
    // 24 (2.222 tan φ (1 + ½ tan² φ) + 0.3 tan φ) = 20 × 0.8 tan φ + 4 (2 − w / 3 + w tan² φ / 3).
    let excess = |tan: f32| {
        let width = (0.8 / tan).sqrt();
        24.0 * tan * (2.222 * (1.0 + 0.5 * tan * tan) + 0.3)
            - 16.0 * tan
            - 4.0 * (2.0 - width / 3.0 * (1.0 - tan * tan))
    };
    let tan = (500..3000).map(|step| step as f32 * 1e-4).find(|&tan| excess(tan) > 0.0).unwrap();
    for side in [-1.0, 1.0] {
        let mut barge = barge(&[WHOLE], &[]);
        compartment(&mut barge, 0).set_volume(4.0);
        // So nearly upright and at its draft that it would sleep, if it were stable.
        (barge.body.rotation, barge.position.y) = (Mat3::from_rotation_z(-1e-5 * side), 0.4);
        barge.may_sleep = true;
        rest(&mut barge, 90.0, DT);
        assert_relative_eq!(heel(&barge), side * tan.atan(), max_relative = 0.02);
    }
}

#[test]
fn a_full_wing_tank_lists_it_and_a_bow_tank_trims_it() {
    // 1 t, 0.25 m above the keel. The heights are KB + BM − KG at 21 t.
    let (draft, gravity_height) = (0.525, (20.0 * 0.8 + 0.25) / 21.0);
    for (at, side) in [(Vec3::new(1.5, -0.75, 0.0), 4.0f32), (Vec3::new(0.0, -0.75, -4.0), 10.0)] {
        let mut barge = barge(&[(at, Vec3::new(1.0, 0.5, 2.0))], &[]);
        compartment(&mut barge, 0).set_volume(1.0);
        rest(&mut barge, 40.0, DT);
        let height = 0.5 * draft + side * side / (12.0 * draft) - gravity_height;
        let lean = barge.body.rotation.y_axis.with_y(0.0) / barge.body.rotation.y_axis.y;
        assert_abs_diff_eq!(
            lean.distance(at.with_y(0.0) / (21.0 * height)),
            0.0,
            epsilon = 0.01 * lean.length()
        );
    }
}

#[test]
fn floaters_with_a_rest_depth_settle_by_the_waters_weight_and_then_sink() {
    let mut raft = floater_raft(400.0);
    divide(&mut raft, &Solid::cuboid(RAFT), &[(Vec3::ZERO, Vec3::new(0.5, 0.0, 4.0))], &[]);
    compartment(&mut raft, 0).set_volume(0.2);
    rest(&mut raft, 10.0, DT);
    assert_relative_eq!(0.3 - raft.position.y, 0.15, max_relative = 0.002);
    assert_eq!(raft.body.inertia.mass, 400.0);
    // They lift three times its own weight at most.
    compartment(&mut raft, 0).set_volume(0.9);
    rest(&mut raft, 10.0, DT);
    assert!(raft.position.y < -1.0);
}

#[test]
fn a_hole_drains_a_tank_on_land_in_torricellis_time() {
    let mut barge = barge(&[MIDDLE], &[hole_in_bottom(0.1)]);
    barge.position.y = 5.0;
    compartment(&mut barge, 0).set_volume(8.0);
    // The root of the head falls evenly, and takes 2 A √h / (0.6 a √(2 g)) to reach 0.
    let half_time = (8.0 / (0.1 * TORRICELLI) / DT) as u32;
    hold(&mut barge, &mut Water::flat(0.0), half_time, DT);
    assert_relative_eq!(volumes(&barge)[0], 2.0, max_relative = 0.005);
    hold(&mut barge, &mut Water::flat(0.0), half_time + 5, DT);
    assert_abs_diff_eq!(volumes(&barge)[0], 0.0, epsilon = 1e-4);
}

#[test]
fn waves_come_in_by_a_hole_above_the_waterline() {
    let wave = Wave { wavelength: 200.0, amplitude: 0.3, steepness: 0.0, ..Wave::default() };
    let mut swell = Water { sea: Some(Arc::new(Sea::new([wave], 9.8))), ..Water::flat(0.0) };
    let [mut calm, mut rough] =
        [(); 2].map(|()| barge(&[MIDDLE], &[Leak::new(0, None, Vec3::new(2.0, -0.5, 0.0), 0.01)]));
    let period = (2.0 * PI * 200.0 / GRAVITY).sqrt();
    (calm.position.y, rough.position.y) = (0.501, 0.5);
    hold(&mut calm, &mut Water::flat(0.0), 100, DT);
    hold(&mut rough, &mut swell, (period / DT) as u32, DT);
    assert_eq!(volumes(&calm), [0.0]);
    // Over a whole period, the mean of √sin where that is positive is 0.3814.
    assert_relative_eq!(
        volumes(&rough)[0] as f32,
        0.01 * TORRICELLI * 0.3f32.sqrt() * 0.3814 * period,
        max_relative = 0.02
    );
}

#[test]
fn the_sea_presses_through_full_compartments_into_the_deck_above() {
    let lower = |z: f32| (Vec3::new(0.0, -0.5, z), Vec3::new(0.0, 1.0, 2.0));
    let boxes = [lower(0.0), lower(2.0), (Vec3::Y * 0.5, Vec3::Y)];
    for areas in [[0.02, 5.0, 0.02], [1.0, 0.01, 1.0], [0.01, 0.03, 0.05]] {
        let (door, hatch) = (Vec3::new(0.0, -1.0, 1.0), Vec3::Z * 2.0);
        let leaks = [
            hole_in_bottom(areas[0]),
            Leak::new(0, Some(1), door, areas[1]),
            Leak::new(2, Some(1), hatch, areas[2]),
        ];
        let mut barge = barge(&boxes, &leaks);
        barge.position.y = -9.0;
        (0..2).for_each(|index| compartment(&mut barge, index).set_volume(8.0));
        hold(&mut barge, &mut Water::flat(0.0), 60, DT);
        // Holes in a row pass as much as one whose inverse square is the sum of theirs.
        let area = areas.map(|area| area.powi(-2)).iter().sum::<f32>().powf(-0.5);
        assert_relative_eq!(volumes(&barge)[2] as f32, area * TORRICELLI * 3.0, max_relative = 0.02);
        assert_relative_eq!(volumes(&barge)[0] + volumes(&barge)[1], 16.0, max_relative = 1e-5);
    }
}

#[test]
fn a_pump_holds_a_leak_at_the_head_where_their_flows_are_equal() {
    let mut barge = barge(&[MIDDLE], &[hole_in_bottom(0.2)]);
    compartment(&mut barge, 0).pump_rate = 0.2 * TORRICELLI * 0.25f32.sqrt();
    hold(&mut barge, &mut Water::flat(0.0), 9000, DT);
    assert_relative_eq!(volumes(&barge)[0], 8.0 * 0.25, max_relative = 0.005);
}

fn open_boat(hull: Solid, mass: f32) -> Simulation {
    let mut boat = hull_boat(hull.clone(), mass);
    divide(&mut boat, &hull, &[WHOLE], &[]);
    compartment(&mut boat, 0).open_top = true;
    boat
}

#[test]
fn a_rim_passes_what_a_weir_does() {
    // ⅔ × 0.6 √(2 g) L h^1.5, over all 12 m of the rim.
    for (depth, expected) in [(-0.001, 0.0), (0.02, 2.0 / 3.0 * TORRICELLI * 12.0 * 0.02f32.powf(1.5))] {
        let mut boat = open_boat(Solid::cuboid(RAFT), 400.0);
        boat.position.y = -0.3 - depth;
        hold(&mut boat, &mut Water::flat(0.0), 60, DT);
        assert_relative_eq!(volumes(&boat)[0] as f32, expected, max_relative = 0.01);
    }
}

#[test]
fn an_open_boat_ships_water_once_its_rim_dips_and_pours_it_out_when_tipped() {
    // With its middle at the waterline, the rim touches at atan(0.3 / 1).
    for (heel, ships_water) in [(0.28, false), (0.3, true)] {
        let mut boat = open_boat(Solid::cuboid(RAFT), 400.0);
        (boat.position.y, boat.body.rotation) = (0.0, Mat3::from_rotation_z(heel));
        hold(&mut boat, &mut Water::flat(0.0), 10, DT);
        assert_eq!(volumes(&boat)[0] > 0.0, ships_water);
    }
    // At 45° it keeps a wedge with sides of 0.6 m, and on its side nothing.
    for (heel, kept) in [(0.5 * FRAC_PI_2, 0.72), (FRAC_PI_2, 0.0), (PI, 0.0)] {
        let mut boat = open_boat(Solid::cuboid(RAFT), 400.0);
        (boat.position.y, boat.body.rotation) = (5.0, Mat3::from_rotation_z(heel));
        compartment(&mut boat, 0).set_volume(3.0);
        hold(&mut boat, &mut Water::flat(0.0), 1200, DT);
        assert_abs_diff_eq!(volumes(&boat)[0], kept, epsilon = 0.01);
    }
}

#[test]
fn the_sea_reaches_a_low_or_turned_open_top_only_over_the_hulls_side() {
    let hull = Solid::cuboid(BARGE);
    let upside_down = Arc::new(Space::new(&hull, Affine3A::from_rotation_x(PI), Vec3::ZERO).unwrap());
    let bilges = [Vec3::Y * 0.6, Vec3::new(2.0, 0.6, 2.0)].map(|size| space(&hull, Vec3::NEG_Y, size));
    for space in bilges.into_iter().chain([upside_down]) {
        for (height, fills) in [(-0.99, false), (-1.01, true)] {
            let mut barge = barge(&[WHOLE], &[]);
            compartment(&mut barge, 0).set_space(Arc::clone(&space));
            (compartment(&mut barge, 0).open_top, barge.position.y) = (true, height);
            hold(&mut barge, &mut Water::flat(0.0), 10, DT);
            assert_eq!(volumes(&barge)[0] > 0.0, fills, "at {height} with {} m³", space.capacity());
        }
    }
}

#[test]
fn a_door_makes_water_neither_leaked_nor_part_of_the_sea() {
    for area in [0.0, 1.0] {
        let door = Leak::new(0, Some(1), Vec3::NEG_Y, 1.0);
        let mut barge = barge(&[MIDDLE, (Vec3::Z * 2.0, SLICE)], &[door, hole_in_bottom(area)]);
        (compartment(&mut barge, 0).pump_rate, barge.position.y) = (-4.0, -20.0);
        hold(&mut barge, &mut Water::flat(0.0), 900, DT);
        let far = compartment(&mut barge, 1);
        assert!(far.is_full());
        assert_eq!([far.has_leaked_in(), far.is_part_of_sea()], [area > 0.0; 2]);
    }
}

#[test]
fn the_rim_of_a_derived_hull_follows_its_gunwale() {
    let (hull, (low, high)) = (skiff(), skiff().bounds());
    let hold = space(&hull, Vec3::ZERO, Vec3::ZERO);
    assert_eq!(hold.rim().len(), 16);
    assert!(
        hold.rim().iter().all(|point| point.position.y > high.y - 0.1 * (high - low).y),
        "{:?}",
        hold.rim()
    );
}

#[test]
fn an_open_boat_that_is_let_go_deep_down_fills_and_sinks_once() {
    for (mass, dt) in [(24.0, 1.0 / 30.0), (100.0, DT), (1000.0, 1.0 / 240.0)] {
        let (mut boat, mut watch) = (open_boat(Solid::cuboid(RAFT), mass), SinkWatch::default());
        boat.position.y = -5.0;
        let mut tick = |_: &u32| watch.update(boat.tick(&mut Water::flat(0.0), dt).flotation, false, dt);
        assert_eq!((0..(10.0 / dt) as u32).filter(&mut tick).count(), 1);
        assert!(boat.position.y < -4.5 && boat.body.linear_velocity.y < 0.0, "{mass} kg: {}", boat.position);
        assert_relative_eq!(volumes(&boat)[0], 4.8, max_relative = 1e-4);
    }
}

#[test]
fn a_boat_full_of_water_falls_as_any_other_body_does() {
    let mut boat = hull_boat(Solid::cuboid(RAFT), 10.0);
    divide(&mut boat, &Solid::cuboid(RAFT), &[(Vec3::Z, SLICE)], &[]);
    compartment(&mut boat, 0).set_volume(2.0);
    boat.position.y = 100.0;
    let mut dry = hull_boat(Solid::cuboid(RAFT), 10.0);
    dry.position.y = 100.0;
    rest(&mut boat, 1.0, DT);
    rest(&mut dry, 1.0, DT);
    assert_relative_eq!(boat.position.y, dry.position.y, max_relative = 1e-5);
    // The first tick cannot tell that it falls, and turns it as a support at its middle would.
    assert!(boat.body.angular_velocity.length() < GRAVITY * DT);
}

#[test]
fn ballast_dives_a_submarine_and_does_not_sink_it() {
    let mut submarine = hull_boat(Solid::cuboid(BARGE), 72e3);
    divide(&mut submarine, &Solid::cuboid(BARGE), &[(Vec3::ZERO, Vec3::new(2.0, 0.0, 3.0))], &[]);
    (submarine.body.center_of_mass.y, submarine.position.y) = (-0.4, -0.8);
    for (volume, direction) in [(9.0, -1.0), (8.0, 0.0), (7.0, 1.0)] {
        compartment(&mut submarine, 0).set_volume(volume);
        submarine.body.linear_velocity = Vec3::ZERO;
        submarine.vessel.resume();
        let start = submarine.position.y;
        let is_buoyant = |_| submarine.tick(&mut Water::flat(0.0), DT).flotation == Flotation::Buoyant;
        assert!((0..900).all(is_buoyant));
        assert_abs_diff_eq!((submarine.position.y - start).clamp(-1.0, 1.0), direction, epsilon = 0.01);
    }
}

#[test]
fn it_sleeps_only_when_the_water_has_stopped_coming() {
    let mut barge = barge(&[MIDDLE], &[hole_in_bottom(0.2)]);
    barge.may_sleep = true;
    let time = time_until(&mut barge, DT, |barge| barge.vessel.is_resting());
    assert!(time < 90.0, "{time}");
    assert_relative_eq!(volumes(&barge)[0], 5.0, max_relative = 0.002);
    compartment(&mut barge, 0).pump_rate = 1e-4;
    assert!(matches!(barge.tick(&mut Water::flat(0.0), DT).drive, Drive::Push(_)));
}

#[test]
fn a_dry_compartment_changes_nothing() {
    let [mut plain, mut divided] = [(); 2].map(|()| barge(&[MIDDLE], &[]));
    plain.vessel.set_flooding(None);
    [&mut plain, &mut divided].into_iter().for_each(|barge| sail(barge, &mut choppy(), 5.0, DT));
    assert_eq!((plain.position, plain.body.rotation), (divided.position, divided.body.rotation));
}

#[test]
fn a_restored_vessel_floods_the_same_way_bit_for_bit() {
    let launch = || {
        barge(
            &[MIDDLE, (Vec3::Z * 2.0, SLICE)],
            &[hole_in_bottom(0.5), Leak::new(0, Some(1), Vec3::NEG_Y, 0.2)],
        )
    };
    let (mut first, mut restored, mut water) = (launch(), launch(), choppy());
    sail(&mut first, &mut water, 2.0, DT);
    restored.vessel.restore(&first.vessel.save()).unwrap();
    (restored.body, restored.position) = (first.body, first.position);
    [&mut first, &mut restored].into_iter().for_each(|barge| sail(barge, &mut water.clone(), 2.0, DT));
    assert_eq!((first.position, volumes(&first)), (restored.position, volumes(&restored)));
    assert!(barge(&[MIDDLE], &[]).vessel.restore(&first.vessel.save()).is_err());
}
