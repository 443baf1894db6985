//! Finds the edge over which an open compartment fills.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};

use crate::hull::Solid;

/// Towards the corners of the box around it and three points of each side, in shares of its half size.
const BEARINGS: [[f32; 2]; 4] = [[1.0, -1.0], [1.0, -0.5], [1.0, 0.0], [1.0, 0.5]];
/// The rim is where the side turns into the top: the point of a cross-section that is both far out and high up.
/// Being far out counts this many times as much, so that the roof of a narrow cabin does not win.
const OUTWARD_WEIGHT: f32 = 2.0;

/// One of the points that stand for the edge of a compartment's top.
#[derive(Clone, Copy, Debug)]
pub struct RimPoint {
    /// In the body's own space.
    pub position: Vec3,
    /// Metres of the edge that are nearest to it.
    pub length: f32,
}

/// In order around the side of `solid` that looks along the unit vector `top`.
pub(super) fn around(solid: &Solid, center: Vec3, top: Vec3) -> Vec<RimPoint> {
    let turn = Quat::from_rotation_arc(Vec3::Y, top);
    let upright =
        solid.transformed(&(Affine3A::from_quat(turn.inverse()) * Affine3A::from_translation(-center)));
    let (low, high) = upright.bounds();
    let sides = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
    let points: Vec<Vec3> = sides
        .into_iter()
        .flat_map(|side| BEARINGS.map(|bearing| side.rotate(bearing.into())))
        .map(|share| low.xz().midpoint(high.xz()) + 0.5 * share * (high - low).xz())
        .filter_map(|target| {
            upper_corner(&upright, Vec3::new(target.x, 0.0, target.y).try_normalize()?, high.y - low.y)
        })
        .map(|point| center + turn * point)
        .collect();
    let gap = |index: usize| points[index % points.len()].distance(points[(index + 1) % points.len()]);
    let point = |index| RimPoint {
        position: points[index],
        length: 0.5 * (gap(index + points.len() - 1) + gap(index)),
    };
    (0..points.len()).map(point).collect()
}

/// The rim in the upright half plane that runs `outward` from the origin.
fn upper_corner(solid: &Solid, outward: Vec3, height: f32) -> Option<Vec3> {
    let profile: Vec<Vec3> = solid.outline(outward.cross(Vec3::Y), 0.0).flatten().collect();
    let reach = profile.iter().map(|point| point.dot(outward)).fold(0.0, f32::max);
    let score = |point: &Vec3| OUTWARD_WEIGHT * point.dot(outward) / reach + point.y / height;
    profile.into_iter().filter(|_| reach > 0.0).max_by(|a, b| score(a).total_cmp(&score(b)))
}
