//! The solids of collision shapes. Round ones are enlarged a little, to have their true volume.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::LazyLock;

use glam::{Affine3A, Vec3};

use super::{HullError, Solid, TRIANGLE_BUDGET, derive};
use crate::slices;

/// Corners around a cylinder or a capsule. Its draft is then within 1 mm a metre.
const SIDES: u32 = 16;
/// Bands in each end of a capsule.
const CAP_BANDS: u32 = 4;
/// The most bands along a cylinder, so that waves are felt along a log.
const MAX_BANDS: f32 = 8.0;

impl Solid {
    /// A box with these edge lengths.
    pub fn cuboid(size: Vec3) -> Self {
        let corner =
            |index: u32| Vec3::from([1, 2, 4].map(|bit| if index & bit == 0 { -0.5 } else { 0.5 })) * size;
        let mut solid = Self::new((0..8).map(corner).collect(), Vec::new());
        // Fans around each face's middle, since a diagonal would make drag lopsided.
        for face in [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]] {
            let middle = solid.vertices.len() as u32;
            solid.vertices.push(corner(face[0]).midpoint(corner(face[2])));
            solid.triangles.extend((0..4).map(|side| [middle, face[side], face[(side + 1) % 4]]));
        }
        solid
    }

    /// A sphere of 320 triangles.
    pub fn sphere(radius: f32) -> Self {
        static UNIT: LazyLock<Solid> = LazyLock::new(Solid::geodesic);
        let scale = radius * (4.0 / 3.0 * PI / UNIT.whole().volume).cbrt();
        UNIT.transformed(&Affine3A::from_scale(Vec3::splat(scale)))
    }

    /// An icosahedron whose edges are halved twice, with its corners on the unit sphere.
    fn geodesic() -> Self {
        let golden = 0.5 + 1.25f32.sqrt();
        let mut points: Vec<Vec3> = [(1.0, golden), (-1.0, golden), (1.0, -golden), (-1.0, -golden)]
            .into_iter()
            .flat_map(|(a, b)| [Vec3::new(0.0, a, b), Vec3::new(a, b, 0.0), Vec3::new(b, 0.0, a)])
            .map(Vec3::normalize)
            .collect();
        let mut solid = wrap(&points).unwrap_or_default();
        for _ in 0..2 {
            let edges = solid.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
            let middle =
                |(a, b): (u32, u32)| (solid.vertices[a as usize] + solid.vertices[b as usize]).normalize();
            points.extend(edges.filter(|(a, b)| a < b).map(middle));
            solid = wrap(&points).unwrap_or_default();
        }
        solid
    }

    /// A cylinder along Y.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        let bands = (height / radius).ceil().clamp(1.0, MAX_BANDS);
        let rings: Vec<_> =
            (0..=bands as u32).map(|ring| (radius, height * (ring as f32 / bands - 0.5))).collect();
        lathe(&rings, 0.5 * height, PI * radius * radius * height)
    }

    /// A capsule along Y. `height` includes its ends.
    pub fn capsule(radius: f32, height: f32) -> Self {
        let straight = height - 2.0 * radius;
        if straight <= 1e-3 * radius {
            return Self::sphere(radius);
        }
        let upper = (0..CAP_BANDS).map(|band| {
            let (sin, cos) = (FRAC_PI_2 * band as f32 / CAP_BANDS as f32).sin_cos();
            // Chords cut inside the arc, so the rings between them stand a little proud.
            let proud = if band == 0 { radius } else { 1.013 * radius };
            (proud * cos, 0.5 * straight + proud * sin)
        });
        let lower = upper.clone().rev().map(|(radius, y)| (radius, -y));
        let rings: Vec<_> = lower.chain([(radius, 0.0)]).chain(upper).collect();
        lathe(&rings, 0.5 * height + 0.013 * radius, PI * radius * radius * (straight + 4.0 / 3.0 * radius))
    }

    /// The convex hull of `points`, within the triangle budget.
    pub fn convex(points: &[Vec3]) -> Result<Self, HullError> {
        slices::finish(Self::convex_in_slices(points))
    }

    pub(super) async fn convex_in_slices(points: &[Vec3]) -> Result<Self, HullError> {
        derive::check(points.iter().copied(), points.len())?;
        let solid = wrap(points).filter(|solid| solid.whole().volume > 0.0).ok_or(HullError::Flat)?;
        Ok(if solid.triangles.len() > TRIANGLE_BUDGET { derive::reduce(&solid).await } else { solid })
    }
}

fn wrap(points: &[Vec3]) -> Option<Solid> {
    let (vertices, triangles) = parry3d::transformation::try_convex_hull(points).ok()?;
    Some(Solid::new(vertices, triangles))
}

/// Turns rings of (radius, y) about Y, closes them at ±`pole`, and widens the result to `volume`.
fn lathe(rings: &[(f32, f32)], pole: f32, volume: f32) -> Solid {
    let mut solid = Solid::new(vec![Vec3::Y * -pole, Vec3::Y * pole], Vec::new());
    for &(radius, y) in rings {
        let around = (0..SIDES).map(|side| (TAU * side as f32 / SIDES as f32).sin_cos());
        solid.vertices.extend(around.map(|(sin, cos)| Vec3::new(radius * sin, y, radius * cos)));
    }
    let at = |ring: u32, side: u32| 2 + ring * SIDES + side % SIDES;
    let top = rings.len() as u32 - 1;
    for side in 0..SIDES {
        solid.triangles.extend([[0, at(0, side + 1), at(0, side)], [1, at(top, side), at(top, side + 1)]]);
        for ring in 0..top {
            let [a, b, c, d] =
                [at(ring, side), at(ring, side + 1), at(ring + 1, side + 1), at(ring + 1, side)];
            // Diagonals alternate, or drag would screw it along.
            let halves = if (ring + side) % 2 == 0 { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] };
            solid.triangles.extend(halves);
        }
    }
    let widen = (volume / solid.whole().volume).sqrt();
    solid.transformed(&Affine3A::from_scale(Vec3::new(widen, 1.0, widen)))
}
