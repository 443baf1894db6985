//! Figures made of line segments, two points for each.

use std::f32::consts::TAU;

use glam::Vec3;

pub fn circle(center: Vec3, normal: Vec3, radius: f32) -> impl Iterator<Item = Vec3> {
    const SIDES: usize = 24;
    let (u, v) = normal.any_orthonormal_pair();
    (0..SIDES).flat_map(|side| [side, side + 1]).map(move |corner| {
        let (sin, cos) = (TAU * corner as f32 / SIDES as f32).sin_cos();
        center + (u * cos + v * sin) * radius
    })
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
