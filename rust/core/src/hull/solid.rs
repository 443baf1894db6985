//! A closed surface of triangles, and the volume that it encloses.

use glam::{Affine3A, DVec3, Vec3};

/// A closed surface whose triangles run anticlockwise seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solid {
    pub(super) vertices: Vec<Vec3>,
    pub(super) triangles: Vec<[u32; 3]>,
    pub(super) hollow: bool,
}

/// A part of a solid.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Displacement {
    /// m³.
    pub volume: f32,
    /// Its centroid, or zero if it has no volume.
    pub center: Vec3,
}

impl Solid {
    pub(super) fn new(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self { vertices, triangles, hollow: false }
    }

    /// The corners of its triangles.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// Each triangle, as its three corners.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> + Clone {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }

    /// Each triangle, as the indices of its corners.
    pub(crate) fn corner_indices(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Whether it was derived from something open to the sky, such as a dinghy.
    pub fn is_hollow(&self) -> bool {
        self.hollow
    }

    /// The least and the greatest corner of the box around it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        bounds(self.vertices.iter().copied())
    }

    /// A moved, scaled or mirrored copy.
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        let mut solid = self.clone();
        solid.vertices.iter_mut().for_each(|vertex| *vertex = transform.transform_point3(*vertex));
        if transform.matrix3.determinant() < 0.0 {
            solid.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        solid
    }

    /// The least and the greatest `up · p` of its points.
    pub fn span(&self, up: Vec3) -> (f32, f32) {
        let heights = self.vertices.iter().map(|&vertex| up.dot(vertex));
        heights.fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), y| (low.min(y), high.max(y)))
    }

    /// All of it.
    pub fn whole(&self) -> Displacement {
        self.below(Vec3::Y, f32::INFINITY)
    }

    /// The part with `up · p < level`, for a unit vector `up`. It sums tetrahedra from a point of
    /// that plane, so the cut itself adds nothing and need not be built.
    pub fn below(&self, up: Vec3, level: f32) -> Displacement {
        let Some(&first) = self.vertices.first() else { return Displacement::default() };
        let level = level.min(self.span(up).1 + 1.0);
        let (first, normal) = (first.as_dvec3(), up.as_dvec3());
        let apex = first + normal * (f64::from(level) - normal.dot(first));
        let (mut volume, mut moment) = (0.0, DVec3::ZERO);
        for triangle in self.triangles() {
            let (corners, count) = clip(triangle.map(|corner| corner.as_dvec3() - apex), normal);
            for pair in corners[1..count.max(1)].windows(2) {
                let six_volumes = corners[0].dot(pair[0].cross(pair[1]));
                volume += six_volumes / 6.0;
                moment += (corners[0] + pair[0] + pair[1]) * (six_volumes / 24.0);
            }
        }
        if volume > 0.0 {
            Displacement { volume: volume as f32, center: (apex + moment / volume).as_vec3() }
        } else {
            Displacement::default()
        }
    }

    /// The segments in which the plane `up · p = level` cuts it. They run anticlockwise seen from above.
    pub fn outline(&self, up: Vec3, level: f32) -> impl Iterator<Item = [Vec3; 2]> {
        self.triangles().filter_map(move |corners| Self::cut(corners, up, level))
    }

    /// One triangle's share of [`Self::outline`].
    pub(super) fn cut(corners: [Vec3; 3], up: Vec3, level: f32) -> Option<[Vec3; 2]> {
        let heights = corners.map(|corner| up.dot(corner) - level);
        let crossing = |rising: bool| {
            let (from, to) = [(0, 1), (1, 2), (2, 0)]
                .into_iter()
                .find(|&(from, to)| (heights[from] < 0.0) == rising && (heights[to] < 0.0) != rising)?;
            Some(corners[from].lerp(corners[to], heights[from] / (heights[from] - heights[to])))
        };
        Some([crossing(false)?, crossing(true)?])
    }

    /// Its surface with `up · p < level`, open along that plane.
    pub(super) fn triangles_below(&self, up: Vec3, level: f32) -> impl Iterator<Item = [Vec3; 3]> {
        parts_below(self.triangles(), up, level)
    }
}

/// A triangle's unit normal, and its area.
pub(super) fn normal_and_area(&[a, b, c]: &[Vec3; 3]) -> (Vec3, f32) {
    let (normal, double_area) = (b - a).cross(c - a).normalize_and_length();
    (normal, 0.5 * double_area)
}

/// What is left of `triangles` where `up · p < level`.
pub(super) fn parts_below(
    triangles: impl Iterator<Item = [Vec3; 3]>,
    up: Vec3,
    level: f32,
) -> impl Iterator<Item = [Vec3; 3]> {
    let (normal, origin) = (up.as_dvec3(), (up * level).as_dvec3());
    triangles.flat_map(move |triangle| {
        let (corners, count) = clip(triangle.map(|corner| corner.as_dvec3() - origin), normal);
        (2..count).map(move |last| [0, last - 1, last].map(|i| (corners[i] + origin).as_vec3()))
    })
}

pub(super) fn bounds(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), point| (low.min(point), high.max(point)))
}

/// The polygon that is left of a triangle below the plane through the origin, and its corner count.
fn clip(triangle: [DVec3; 3], up: DVec3) -> ([DVec3; 4], usize) {
    let heights = triangle.map(|corner| up.dot(corner));
    let (mut corners, mut count) = ([DVec3::ZERO; 4], 0);
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        if heights[from] < 0.0 {
            corners[count] = triangle[from];
            count += 1;
        }
        if (heights[from] < 0.0) != (heights[to] < 0.0) {
            corners[count] = triangle[from].lerp(triangle[to], heights[from] / (heights[from] - heights[to]));
            count += 1;
        }
    }
    (corners, count)
}
