use std::f32::consts::PI;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use buoyancy_core::floaters::{Floaters, LiftSettings};
use buoyancy_core::hull::{
    Columns, Hull, HullError, MAX_HULL_TRIANGLES, MAX_SOURCE_TRIANGLES, Solid, TRIANGLE_BUDGET,
};
use buoyancy_core::statics::Floating;
use buoyancy_core::{Body, Inertia};
use glam::{Affine3A, Vec3};
use proptest::prelude::*;

use crate::models::{Mesh, block, dinghy, moved, rigging, sheet, wigley, wigley_volume};
use crate::seeded;

const BOAT: Vec3 = Vec3::new(1.6, 0.7, 5.0);

fn derive(mesh: &Mesh) -> Solid {
    let solid = Solid::enclosing(mesh).unwrap();
    assert!(solid.triangles().len() <= TRIANGLE_BUDGET);
    let areas = solid.triangles().map(|[a, b, c]| (b - a).cross(c - a));
    assert!(
        areas.clone().sum::<Vec3>().length() < 1e-4 * areas.map(Vec3::length).sum::<f32>(),
        "it is closed"
    );
    solid
}

#[track_caller]
fn assert_wigley(solid: &Solid, size: Vec3, hulls: f32, tolerance: f32) {
    for share in [0.2, 0.35, 0.5, 0.7, 0.9] {
        let ratio =
            solid.below(Vec3::Y, share * size.y).volume / (hulls * wigley_volume(size, share * size.y));
        println!("{size} at {share} of its depth: {:+.2}%", 100.0 * (ratio - 1.0));
        assert_abs_diff_eq!(ratio, 1.0, epsilon = tolerance);
    }
}

#[test]
fn primitives_have_their_true_volumes() {
    let corners: Vec<_> = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, Vec3::splat(0.1)].into();
    for (solid, volume) in [
        (Solid::cuboid(Vec3::new(1.0, 2.0, 30.0)), 60.0),
        (Solid::sphere(2.0), 32.0 / 3.0 * PI),
        (Solid::cylinder(0.5, 9.0), 2.25 * PI),
        (Solid::capsule(0.5, 3.0), 0.5 * PI + PI / 6.0),
        (Solid::convex(&corners).unwrap(), 1.0 / 6.0),
        (Solid::convex(Solid::sphere(1.0).vertices()).unwrap(), 4.0 / 3.0 * PI),
        (Solid::sphere(1.0).transformed(&Affine3A::from_scale(Vec3::new(-2.0, 1.0, 3.0))), 8.0 * PI),
    ] {
        let hull = Hull::new(solid).unwrap();
        assert_relative_eq!(hull.whole().volume, volume, max_relative = 1e-4);
        assert!(hull.solid().triangles().len() <= MAX_HULL_TRIANGLES);
    }
}

#[test]
fn smooth_hulls_from_1_to_300_m_are_within_3_percent() {
    for size in [Vec3::new(0.1, 0.0625, 1.0), BOAT, Vec3::new(30.0, 19.0, 300.0)] {
        let solid = derive(&wigley(size, 40));
        assert_wigley(&solid, size, 1.0, 0.01);
        assert!(solid.is_hollow());
        assert_abs_diff_eq!(solid.below(Vec3::Y, 0.4 * size.y).center.x, 0.0, epsilon = 1e-5 * size.x);
    }
}

#[test]
fn a_hull_of_100_000_triangles_is_reduced_to_the_budget() {
    assert_wigley(&derive(&wigley(BOAT, 112)), BOAT, 1.0, 0.01);
}

#[test]
fn oars_masts_and_sails_are_left_out() {
    let solid = derive(&[wigley(BOAT, 20), rigging(BOAT)].concat());
    assert_wigley(&solid, BOAT, 1.0, 0.05);
    assert_relative_eq!(solid.whole().volume, wigley_volume(BOAT, BOAT.y), max_relative = 0.05);
}

#[test]
fn holes_cracks_and_doubled_faces_let_no_water_in() {
    let whole = wigley(BOAT, 20);
    let holed: Mesh =
        whole.iter().enumerate().filter(|(i, _)| i * 7919 % 101 >= 5).map(|(_, face)| *face).collect();
    let shrunk = |face: &[Vec3; 3]| face.map(|corner| corner.lerp(face.iter().sum::<Vec3>() / 3.0, 0.02));
    let inner_skin = moved(&wigley(BOAT * 0.9, 10), Affine3A::from_translation(Vec3::Y * 0.07));
    for mesh in
        [holed, whole.iter().map(shrunk).collect(), whole.repeat(2), [whole.clone(), inner_skin].concat()]
    {
        assert_wigley(&derive(&mesh), BOAT, 1.0, 0.05);
    }
}

#[test]
fn a_box_that_lacks_any_one_side_is_still_a_box() {
    for missing in 0..6 {
        let mut mesh = block(Vec3::new(2.0, 1.0, 4.0), Vec3::new(5.0, 0.5, 0.0));
        mesh.drain(4 * missing..4 * missing + 4);
        assert_relative_eq!(derive(&mesh).below(Vec3::Y, 0.3).volume, 2.4, max_relative = 0.005);
    }
}

#[test]
fn a_catamaran_keeps_its_gap() {
    let size = Vec3::new(0.8, 0.9, 8.0);
    let float = |x: f32| moved(&wigley(size, 20), Affine3A::from_translation(Vec3::X * x));
    let bridge = block(Vec3::new(4.0, 0.2, 5.0), Vec3::Y);
    let solid = derive(&[float(-2.0), float(2.0), bridge].concat());
    assert_wigley(&solid, size, 2.0, 0.05);
    let columns = Columns::of(&solid);
    assert!(columns.contains(Vec3::new(2.0, 0.5, 0.0)) && !columns.contains(Vec3::Y * 0.5));
}

#[test]
fn a_frame_without_a_floor_is_open_in_the_middle() {
    let beam = |size, x, z| block(size, Vec3::new(x, 0.0, z));
    let (long, wide) = (Vec3::new(0.5, 0.5, 4.0), Vec3::new(3.0, 0.5, 0.5));
    let frame =
        [beam(long, -1.25, 0.0), beam(long, 1.25, 0.0), beam(wide, 0.0, -1.75), beam(wide, 0.0, 1.75)];
    assert_relative_eq!(derive(&frame.concat()).whole().volume, 3.0, max_relative = 0.01);
}

#[test]
fn a_dinghy_of_five_planks_is_dry_inside() {
    let solid = derive(&dinghy());
    assert!(solid.is_hollow());
    for draft in [0.02, 0.2, 0.5] {
        assert_relative_eq!(solid.below(Vec3::Y, draft).volume, 4.5 * draft, max_relative = 0.005);
    }
}

#[test]
fn parts_far_apart_are_both_found() {
    let solid = derive(&[block(Vec3::ONE, Vec3::splat(-20.0)), block(Vec3::ONE, Vec3::splat(30.0))].concat());
    assert_relative_eq!(solid.whole().volume, 2.0, max_relative = 0.01);
    assert!(!solid.is_hollow());
}

#[test]
fn meshes_without_a_hull_say_why() {
    let slope = sheet((3, 3), |u, v| Vec3::new(u, 0.3 * u + 0.5 * v, v));
    for (mesh, error) in [
        (Vec::new(), HullError::Empty),
        (sheet((3, 3), |u, v| Vec3::new(u, 0.0, v)), HullError::Flat),
        (slope.clone(), HullError::Flat),
        (vec![[Vec3::ZERO; 3]], HullError::Flat),
        ([dinghy(), vec![[Vec3::NAN; 3]]].concat(), HullError::NotFinite),
        (vec![[Vec3::ZERO; 3]; MAX_SOURCE_TRIANGLES + 1], HullError::TooLarge(MAX_SOURCE_TRIANGLES + 1)),
    ] {
        assert_eq!(Solid::enclosing(&mesh), Err(error));
    }
    assert_eq!(Solid::convex(slope.as_flattened()).and_then(Hull::new).err(), Some(HullError::Flat));
}

#[test]
fn floaters_for_the_raft_lie_at_half_its_size_over_root_three() {
    let hull = Hull::new(Solid::cuboid(crate::sim::RAFT)).unwrap();
    let (floaters, draft) = hull.equivalent_floaters(-0.25).unwrap();
    assert_abs_diff_eq!(draft, 0.05, epsilon = 1e-5);
    assert!(floaters[3].abs_diff_eq(Vec3::new(0.57735, -0.3, 1.1547), 2e-3), "{floaters:?}");
}

#[test]
fn floaters_for_a_deep_barge_keep_its_metacentric_height() {
    let (points, draft) =
        Hull::new(Solid::cuboid(Vec3::new(12.0, 8.0, 65.0))).unwrap().equivalent_floaters(0.0).unwrap();
    let body = Body::new(Inertia::of_box(3.12e6, Vec3::ONE), 9.8);
    let floaters = Floaters::new(
        points.into(),
        LiftSettings { rest_depth: draft, ..LiftSettings::default() },
        &body,
        0.0,
    );
    let barge = Floating { buoyancy: &floaters, weight: body.weight(), center_of_mass: Vec3::ZERO };
    assert_relative_eq!(barge.metacentric_height(Vec3::Y).unwrap(), 1.0, max_relative = 0.005);
}

fn vector(range: std::ops::Range<f32>) -> impl Strategy<Value = Vec3> {
    proptest::array::uniform3(range).prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn overlapping_boxes_count_once(a in vector(0.5..3.0), b in vector(0.5..3.0), at in vector(-1.5..1.5)) {
        let shared = ((0.5 * a).min(at + 0.5 * b) - (-0.5 * a).max(at - 0.5 * b)).max(Vec3::ZERO);
        let expected = a.element_product() + b.element_product() - shared.element_product();
        let solid = derive(&[block(a, Vec3::ZERO), block(b, at)].concat());
        assert_relative_eq!(solid.whole().volume, expected, max_relative = 0.01);
    }

    #[test]
    fn random_triangles_give_a_closed_hull_or_an_error(mesh in proptest::collection::vec(proptest::array::uniform3(vector(-1.0..1.0)), 1..60)) {
        if Solid::enclosing(&mesh).is_ok() {
            prop_assert!(derive(&mesh).whole().volume < 8.5);
        }
    }
}
