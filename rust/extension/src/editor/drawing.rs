//! Figures made of line segments, two points for each.

use std::f32::consts::TAU;

use buoyancy_core::hull::Solid;
use glam::Vec3;

pub fn circle(center: Vec3, normal: Vec3, radius: f32) -> impl Iterator<Item = Vec3> {
    const SIDES: usize = 24;
    let (u, v) = normal.any_orthonormal_pair();
    (0..SIDES).flat_map(|side| [side, side + 1]).map(move |corner| {
        let (sin, cos) = (TAU * corner as f32 / SIDES as f32).sin_cos();
        center + (u * cos + v * sin) * radius
    })
}

/// The path of the end of `radius` as it turns about the unit vector `axis`, by `angle` radians either way.
pub fn arc(center: Vec3, axis: Vec3, radius: Vec3, angle: f32) -> impl Iterator<Item = Vec3> {
    const STEPS: i32 = 8;
    let corners = (-STEPS..STEPS).flat_map(|step| [step, step + 1]);
    corners.map(move |corner| center + radius.rotate_axis(axis, angle * corner as f32 / STEPS as f32))
}

pub fn ball(center: Vec3, radius: f32) -> impl Iterator<Item = Vec3> {
    Vec3::AXES.into_iter().flat_map(move |axis| circle(center, axis, radius))
}

pub fn arrow(from: Vec3, along: Vec3) -> impl Iterator<Item = Vec3> {
    let (tip, (u, v)) = (from + along, along.normalize_or(Vec3::Y).any_orthonormal_pair());
    let barb = move |side: Vec3| [tip, tip - 0.2 * along + side * 0.07 * along.length()];
    [u, v, -u, -v].into_iter().flat_map(barb).chain([from, tip])
}

/// `u` and `v` reach from the middle to two of its sides.
pub fn rectangle(center: Vec3, u: Vec3, v: Vec3) -> impl Iterator<Item = Vec3> {
    let corners = [u + v, u - v, -u - v, v - u].map(|corner| center + corner);
    (0..4).flat_map(move |side| [corners[side], corners[(side + 1) % 4]])
}

/// The box between its least and its greatest corner.
pub fn cuboid((low, high): (Vec3, Vec3)) -> impl Iterator<Item = Vec3> {
    let (middle, half) = (low.midpoint(high), 0.5 * (high - low));
    let level = move |y: f32| rectangle(middle.with_y(y), Vec3::X * half.x, Vec3::Z * half.z);
    let posts = level(low.y).step_by(2).flat_map(move |corner| [corner, corner.with_y(high.y)]);
    level(low.y).chain(level(high.y)).chain(posts)
}

/// The edges at which the surface bends by more than the angle whose cosine is `flat`.
pub fn creases(solid: &Solid, flat: f32) -> Vec<Vec3> {
    let edges = solid.triangles().flat_map(|[a, b, c]| {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        [(a, b, normal), (b, c, normal), (c, a, normal)]
    });
    let edges: Vec<_> = edges.collect();
    let bends = |&&(a, b, normal): &&(Vec3, Vec3, Vec3)| {
        a.to_array() < b.to_array()
            && edges.iter().any(|other| (other.1, other.0) == (a, b) && other.2.dot(normal) < flat)
    };
    edges.iter().filter(bends).flat_map(|&(a, b, _)| [a, b]).collect()
}
