//! What is inside a hull, and what is not.

use std::sync::Arc;

use approx::assert_abs_diff_eq;
use buoyancy_core::WaterSample;
use buoyancy_core::hull::Solid;
use buoyancy_core::interior::{Enclosure, Interior, InteriorIndex, PlacedInterior, Underside};
use buoyancy_core::water::Water;
use glam::{Affine3A, Mat3, Quat, Vec3};
use proptest::prelude::*;

use crate::barges::{BARGE, SLICE, barge, compartment, hold, hole_in_bottom, volumes};
use crate::boats::DT;
use crate::hull_motion::vector;
use crate::seeded;

fn placed(enclosure: Enclosure, pose: Affine3A) -> PlacedInterior {
    PlacedInterior::new(Arc::new(Interior::new(Arc::new(enclosure))), pose)
}

/// Whether a box is in the barge, which lies about the origin.
fn is_aboard(size: Vec3, at: Vec3, roll: f32) -> bool {
    let offsets: Vec<_> =
        Solid::cuboid(size).vertices().iter().map(|&point| Mat3::from_rotation_z(roll) * point).collect();
    let underside = Underside::of(at, &offsets, Vec3::ZERO, size.length()).unwrap();
    placed(Enclosure::new(Solid::cuboid(BARGE)), Affine3A::IDENTITY)
        .around(&underside, size.length(), false)
        .is_some()
}

#[test]
fn cargo_is_aboard_even_in_a_corner_or_when_it_stands_out() {
    assert!(is_aboard(Vec3::ONE, Vec3::new(1.5, -0.5, 4.5), 0.0));
    assert!(is_aboard(Vec3::ONE, Vec3::Y * (0.5f32.sqrt() - 1.0), 0.785));
    assert!(is_aboard(Vec3::new(0.3, 8.0, 0.3), Vec3::Y * 3.0, 0.0));
    assert!(is_aboard(Vec3::new(3.9, 0.02, 3.0), Vec3::Y * -0.99, 0.0));
}

#[test]
fn what_only_touches_or_overlaps_a_hull_is_not_aboard() {
    assert!(!is_aboard(Vec3::ONE, Vec3::X * 2.5, 0.0), "alongside");
    assert!(!is_aboard(Vec3::ONE, Vec3::Y * 1.5, 0.0), "on deck");
    assert!(!is_aboard(Vec3::new(2.0, 0.02, 2.0), Vec3::Y * -1.01, 0.0), "under the keel");
    assert!(!is_aboard(Vec3::new(2.0, 0.5, 4.0), Vec3::X * 1.5, 0.0), "through the side");
    assert!(!is_aboard(BARGE, Vec3::Y * 0.1, 0.0), "its twin");
}

#[test]
fn the_water_in_a_compartment_has_its_own_level_and_moves_with_the_ship() {
    let mut barge = barge(&[(Vec3::ZERO, SLICE)], &[]);
    compartment(&mut barge, 0).set_volume(2.0);
    (barge.body.linear_velocity, barge.body.angular_velocity) = (Vec3::NEG_Z * 3.0, Vec3::Y);
    hold(&mut barge, &mut Water::flat(0.0), 1, DT);
    let mut interior = Interior::new(Arc::new(Enclosure::new(Solid::cuboid(BARGE))));
    interior.set_pools(barge.vessel.flooding(), &barge.body, 1e3);
    let ship = PlacedInterior::new(Arc::new(interior), Affine3A::from_translation(Vec3::Y * -20.0));
    let at = |point| ship.at(point).unwrap().sample(point, WaterSample::still(20.9));
    let sample = at(Vec3::new(1.0, -20.9, 0.0));
    assert_abs_diff_eq!(sample.depth, 0.15, epsilon = 1e-4);
    assert_abs_diff_eq!(sample.velocity.distance(Vec3::NEG_Z * 4.0), 0.0, epsilon = 1e-5);
    assert!(!at(Vec3::new(1.0, -20.9, 1.5)).is_wet());
}

#[test]
fn cargo_that_floats_in_a_holed_compartment_pushes_its_volume_out() {
    let mut barge = barge(&[(Vec3::ZERO, SLICE)], &[hole_in_bottom(1.0)]);
    for _ in 0..1500 {
        compartment(&mut barge, 0).displaced = 0.5;
        hold(&mut barge, &mut Water::flat(0.0), 1, DT);
    }
    assert_abs_diff_eq!(volumes(&barge)[0], 4.0 - 0.5, epsilon = 1e-3);
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn the_index_finds_the_smallest_hull_around_a_point(
        hulls in prop::collection::vec((vector(20.0), vector(3.0), 1.0f32..15.0), 0..60),
        points in prop::collection::vec(vector(20.0), 40),
    ) {
        let place = |&(at, turn, size): &(Vec3, Vec3, f32)| {
            let pose = Affine3A::from_rotation_translation(Quat::from_scaled_axis(turn), at);
            (size, placed(Enclosure::of_box(Vec3::ZERO, Vec3::splat(size)), pose))
        };
        let mut index = InteriorIndex::default();
        index.rebuild(hulls.iter().map(place));
        for point in points {
            let around = hulls.iter().map(place).filter(|(_, hull)| hull.at(point).is_some());
            let smallest = around.map(|(size, _)| size).min_by(f32::total_cmp);
            prop_assert_eq!(index.find(point, |_, hull| hull.at(point)).map(|(&size, _)| size), smallest);
            prop_assert!(smallest.is_none() || index.is_near(point, 0.0, 0.0));
        }
    }
}
