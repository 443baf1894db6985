//! Finds the edge over which an open compartment fills.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use crate::hull::Solid;

/// Towards a corner of the box around it and three points of the next side, in shares of its half size.
const BEARINGS: [[f32; 2]; 4] = [[1.0, -1.0], [1.0, -0.5], [1.0, 0.0], [1.0, 0.5]];
/// The rim is where the side turns into the top: the point of a cross-section that is both far out and high up.
/// Being far out counts this many times as much, so that the roof of a narrow cabin does not win.
const OUTWARD_WEIGHT: f32 = 2.0;
/// The hull's top is looked for this share of the way in from the rim, to be clear of its very edge.
const INSET_SHARE: f32 = 0.01;

/// One of the points that stand for the edge of a compartment's top. Places are in the body's own space.
#[derive(Clone, Copy, Debug)]
pub struct RimPoint {
    /// Where its water pours out.
    pub position: Vec3,
    /// Where the sea comes in: the top of the hull there. That is higher for a bilge that stops short of it.
    pub inlet: Vec3,
    /// Metres of the edge that are nearest to it.
    pub length: f32,
}

/// In order around the top of `solid`, which is a part of `hull` and has that `center`.
pub(super) fn around(solid: &Solid, center: Vec3, hull: &Solid) -> Vec<RimPoint> {
    let centered = solid.transformed(&Affine3A::from_translation(-center));
    let (low, high) = centered.bounds();
    let points: Vec<Vec3> = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
        .into_iter()
        .flat_map(|side| BEARINGS.map(|bearing| side.rotate(bearing.into())))
        .map(|share| low.xz().midpoint(high.xz()) + 0.5 * share * (high - low).xz())
        .filter_map(|target| {
            upper_corner(&centered, target.extend(0.0).xzy().try_normalize()?, high.y - low.y)
        })
        .map(|point| center + point)
        .collect();
    let gap = |index: usize| points[index % points.len()].distance(points[(index + 1) % points.len()]);
    let point = |(index, &position): (usize, &Vec3)| RimPoint {
        position,
        inlet: position.with_y(top_at(hull, position.lerp(center, INSET_SHARE)).max(position.y)),
        length: 0.5 * (gap(index + points.len() - 1) + gap(index)),
    };
    points.iter().enumerate().map(point).collect()
}

/// The rim in the upright half plane that runs `outward` from the origin.
fn upper_corner(solid: &Solid, outward: Vec3, height: f32) -> Option<Vec3> {
    let profile: Vec<Vec3> = solid.outline(outward.cross(Vec3::Y), 0.0).flatten().collect();
    let reach = profile.iter().map(|point| point.dot(outward)).fold(0.0, f32::max);
    let score = |point: &Vec3| OUTWARD_WEIGHT * point.dot(outward) / reach + point.y / height;
    profile.into_iter().filter(|_| reach > 0.0).max_by(|a, b| score(a).total_cmp(&score(b)))
}

/// The greatest y of `solid` on the upright line through `place`.
fn top_at(solid: &Solid, place: Vec3) -> f32 {
    let crossings = solid.outline(Vec3::Z, place.z).filter(|[a, b]| (a.x < place.x) != (b.x < place.x));
    crossings.map(|[a, b]| a.lerp(b, (place.x - a.x) / (b.x - a.x)).y).fold(f32::MIN, f32::max)
}
