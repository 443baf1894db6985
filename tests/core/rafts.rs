//! Hulls of many pieces, and deriving them in slices.

use std::f32::consts::{FRAC_PI_2, PI};
use std::pin::pin;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use buoyancy_core::floaters::{Floaters, StandIn};
use buoyancy_core::hull::{Assembly, Derived, Hull, Piece, Shape, Solid, Surface};
use buoyancy_core::slices;
use buoyancy_core::statics::Floating;
use buoyancy_core::{Body, Inertia};
use glam::{Affine3A, Mat3, Quat, Vec3};
use proptest::prelude::*;

use crate::models::{dinghy, rigging, wigley};
use crate::seeded;

const RADIUS: f32 = 0.3;
const LENGTH: f32 = 0.9;
const TILE: Vec3 = Vec3::new(1.0, 0.3, 1.0);

/// A kind of float. Its bottom is at y = 0.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Float {
    Standing,
    Lying,
    Ball,
    Tile,
}

impl Float {
    fn height(self) -> f32 {
        match self {
            Self::Standing => LENGTH,
            Self::Lying | Self::Ball => 2.0 * RADIUS,
            Self::Tile => TILE.y,
        }
    }

    fn piece(self, x: f32, z: f32) -> Piece {
        let shape = match self {
            Self::Standing | Self::Lying => Shape::Cylinder(RADIUS, LENGTH),
            Self::Ball => Shape::Sphere(RADIUS),
            Self::Tile => Shape::Cuboid(TILE),
        };
        let turn = Quat::from_rotation_x(if self == Self::Lying { FRAC_PI_2 } else { 0.0 });
        Piece {
            shape,
            transform: Affine3A::from_rotation_translation(turn, Vec3::new(x, 0.5 * self.height(), z)),
        }
    }

    /// The segment of a circle, the cap of a sphere, or a prism.
    fn volume_below(self, draft: f32) -> f32 {
        let dry = RADIUS - draft;
        match self {
            Self::Standing => PI * RADIUS * RADIUS * draft,
            Self::Lying => {
                LENGTH
                    * (RADIUS * RADIUS * (dry / RADIUS).acos() - dry * (RADIUS * RADIUS - dry * dry).sqrt())
            }
            Self::Ball => PI * draft * draft * (RADIUS - draft / 3.0),
            Self::Tile => draft,
        }
    }
}

fn block(size: Vec3, at: Vec3) -> Piece {
    Piece { shape: Shape::Cuboid(size), transform: Affine3A::from_translation(at) }
}

fn rows(float: Float, count: usize, across: usize, pitch: f32) -> Vec<Piece> {
    (0..count).map(|i| float.piece(pitch * (i % across) as f32, (i / across) as f32)).collect()
}

/// A plank over a raft of that many metres.
fn deck(float: Float, width: f32, length: f32) -> Piece {
    block(
        Vec3::new(width, 0.05, length),
        Vec3::new(0.5 * width - 0.5, float.height() + 0.025, 0.5 * length - 0.5),
    )
}

fn derive(pieces: Vec<Piece>) -> Derived {
    slices::finish(Assembly(pieces).derive()).unwrap()
}

#[track_caller]
fn assert_displaces(derived: &Derived, float: Float, count: usize) {
    let miss = |share: f32| {
        let draft = share * float.height();
        derived.solid.below(Vec3::Y, draft).volume / (count as f32 * float.volume_below(draft)) - 1.0
    };
    let worst = [0.2, 0.35, 0.5, 0.75, 0.999].map(miss).into_iter().fold(0.0, |a, b| b.abs().max(a));
    println!(
        "{count} {float:?}: {:.1}% off, {} triangles, says {}",
        100.0 * worst,
        derived.solid.triangles().len(),
        derived.miss
    );
    assert!(
        worst <= 0.03 && derived.miss <= 0.05,
        "{count} {float:?}: {worst}, and it says {}",
        derived.miss
    );
}

#[test]
fn rafts_of_1_to_500_floats_displace_within_3_percent() {
    for float in [Float::Standing, Float::Lying, Float::Ball, Float::Tile] {
        for (count, across) in
            [(1, 1), (2, 2), (6, 2), (12, 3), (40, 5), (100, 10), (100, 2), (500, 20), (500, 5)]
        {
            let mut pieces = rows(float, count, across, 1.0);
            assert_displaces(&derive(pieces.clone()), float, count);
            pieces.push(deck(float, across as f32, (count / across) as f32));
            assert_displaces(&derive(pieces), float, count);
        }
    }
}

#[test]
fn floats_that_touch_keep_no_water_out_between_them() {
    for float in [Float::Standing, Float::Lying, Float::Ball] {
        for (count, across) in [(9, 3), (100, 10), (500, 20)] {
            assert_displaces(&derive(rows(float, count, across, 2.0 * RADIUS)), float, count);
        }
    }
}

#[test]
fn a_hole_in_a_raft_of_tiles_stays_open_for_any_rim() {
    for (side, rim) in [(3, 1), (8, 1), (8, 2), (8, 3), (22, 4)] {
        let is_rim = |i: &usize| [i % side, i / side].iter().any(|at| !(rim..side - rim).contains(at));
        let tiles: Vec<_> = (0..side * side)
            .filter(is_rim)
            .map(|i| Float::Tile.piece((i % side) as f32, (i / side) as f32))
            .collect();
        let derived = derive(tiles.clone());
        assert_displaces(&derived, Float::Tile, tiles.len());
        assert!(derived.outer_hull.is_none() && !derived.solid.is_hollow(), "it keeps its own shape");
    }
}

#[test]
fn a_raft_of_barrels_is_as_hard_to_tip_as_its_barrels_make_it() {
    for (count, across) in [(40, 5), (100, 2), (500, 20)] {
        let hull = Hull::new(derive(rows(Float::Standing, count, across, 1.0)).solid).unwrap();
        let (draft, middle) = (0.4, Vec3::new(across as f32 - 1.0, 0.0, (count / across) as f32 - 1.0) / 2.0);
        let weight = count as f32 * Float::Standing.volume_below(draft);
        // GM = KB + I / V - KG, with the second moment of a row of discs by the parallel axis theorem.
        let gyration = ((across * across) as f32 - 1.0) / 12.0 + RADIUS * RADIUS / 4.0;
        let raft = Floating { buoyancy: &hull.in_water(1.0), weight, center_of_mass: middle };
        let expected = draft / 2.0 + gyration / draft;
        assert_relative_eq!(raft.metacentric_height(Vec3::Y).unwrap(), expected, max_relative = 0.03);
        assert_abs_diff_eq!(raft.rest(Vec3::Y).unwrap().up.y, 1.0, epsilon = 1e-5);
    }
}

#[test]
fn barrels_that_reach_into_the_deck_count_once_and_a_cabin_is_dry() {
    let mut pieces = rows(Float::Standing, 100, 10, 1.0);
    pieces.push(block(Vec3::new(10.0, 0.3, 10.0), Vec3::new(4.5, 0.85, 4.5)));
    let below_deck = 100.0 * Float::Standing.volume_below(0.7);
    assert_relative_eq!(derive(pieces.clone()).solid.whole().volume, below_deck + 30.0, max_relative = 0.01);
    for side in [-2.0, 2.0] {
        pieces.push(block(Vec3::new(0.2, 2.0, 4.2), Vec3::new(4.5 + side, 2.0, 4.5)));
        pieces.push(block(Vec3::new(4.2, 2.0, 0.2), Vec3::new(4.5, 2.0, 4.5 + side)));
    }
    let solid = derive(pieces).solid;
    assert_relative_eq!(solid.below(Vec3::Y, 0.7).volume, below_deck, max_relative = 0.03);
    assert_relative_eq!(solid.whole().volume, below_deck + 30.0 + 2.0 * 4.2 * 4.2, max_relative = 0.03);
}

#[test]
fn boats_keep_their_own_lines() {
    let size = Vec3::new(1.6, 0.7, 5.0);
    for mesh in [dinghy(), wigley(size, 20), [wigley(size, 20), rigging(size)].concat()] {
        let derived = {
            let corners = mesh.iter().flat_map(|&[a, b, c]| [a, c, b]);
            let surface = Surface {
                coordinates: corners.flat_map(|corner| corner.to_array()).collect(),
                ..Surface::default()
            };
            derive(vec![Piece { shape: Shape::Mesh([surface].into()), transform: Affine3A::IDENTITY }])
        };
        assert_eq!(Ok(derived.solid), Solid::enclosing(&mesh));
        assert!(derived.miss < 0.03, "{}", derived.miss);
    }
}

#[test]
fn a_crate_with_recessed_sides_keeps_its_own_shape() {
    let mut pieces = vec![block(Vec3::splat(0.94), Vec3::ZERO)];
    for (axis, corner) in (0..3).flat_map(|axis| (0..4).map(move |corner| (axis, corner))) {
        let (mut size, mut place) = (Vec3::splat(0.12), Vec3::ZERO);
        size[axis] = 1.0;
        place[(axis + 1) % 3] = if corner % 2 == 0 { 0.44 } else { -0.44 };
        place[(axis + 2) % 3] = if corner / 2 == 0 { 0.44 } else { -0.44 };
        pieces.push(block(size, place));
    }
    let derived = derive(pieces);
    assert!(derived.outer_hull.is_none() && derived.miss <= 0.05, "it says {}", derived.miss);
    assert_relative_eq!(derived.solid.whole().volume, 1.0 - 6.0 * 0.76 * 0.76 * 0.03, max_relative = 0.05);
}

#[test]
fn poles_that_are_too_thin_to_measure_say_so() {
    let pole = |i: usize| {
        let place = Vec3::new((i * 37 % 101) as f32, 0.0, (i * 59 % 103) as f32);
        block(Vec3::new(0.1, 1.0, 0.1), place)
    };
    let derived = derive((0..400).map(pole).collect());
    let miss = (derived.solid.whole().volume / 4.0 - 1.0).abs();
    assert!(miss > 0.05 && derived.miss > 0.05, "it misses by {miss}, and says {}", derived.miss);
}

/// The time of a step is a benchmark. Here it is enough that the work is cut up as it grows.
#[test]
fn deriving_pauses_often() {
    let steps = |count: usize| {
        let assembly = Assembly(rows(Float::Standing, count, 10, 1.0));
        let mut work = pin!(assembly.derive());
        (0..).find(|_| slices::step(work.as_mut()).is_some()).unwrap_or(0)
    };
    let (few, many) = (steps(20), steps(500));
    assert!(few > 500 && many > few + 480, "{few} and {many} steps");
}

#[test]
fn a_stand_in_holds_a_body_where_it_was_placed_or_at_a_likely_draft() {
    let (bounds, center) =
        ((Vec3::new(-0.5, -1.0, -2.0), Vec3::new(0.5, 1.0, 2.0)), Vec3::new(0.1, 0.0, 0.3));
    let body = Body { center_of_mass: center, ..Body::new(Inertia::of_box(500.0, Vec3::ONE), 9.8) };
    for (level, expected) in [(0.3, 0.3), (-5.0, -0.5)] {
        let StandIn { points, lift } = StandIn::new(bounds, Mat3::IDENTITY, center, level, 0.25);
        let floaters = Floaters::new(points, lift, &body, 0.0);
        let rest = Floating { buoyancy: &floaters, weight: 500.0 * 9.8, center_of_mass: center }
            .rest(Vec3::Y)
            .unwrap();
        assert_abs_diff_eq!(rest.level, expected, epsilon = 1e-3);
        assert_abs_diff_eq!(rest.up.y, 1.0, epsilon = 1e-5);
    }
    let StandIn { points, lift } = StandIn::new(bounds, Mat3::IDENTITY, center, 9.0, 0.25);
    assert_relative_eq!(
        4.0 * Floaters::new(points, lift, &body, 0.0).lift(8.0),
        500.0 * 9.8,
        max_relative = 1e-5
    );
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn tiles_with_any_holes_displace_within_3_percent(
        side in 2usize..23,
        kept in proptest::collection::vec(proptest::bool::weighted(0.6), 22 * 22),
        pitch in prop_oneof![Just(1.0f32), 1.0f32..1.3],
    ) {
        let places = (0..side * side).filter(|&i| i == 0 || kept[i]);
        let tiles: Vec<_> = places.map(|i| Float::Tile.piece(pitch * (i % side) as f32, pitch * (i / side) as f32)).collect();
        assert_displaces(&derive(tiles.clone()), Float::Tile, tiles.len());
    }
}
