//! Cuts a solid to a box, and measures what lies below a plane quickly enough for every tick.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use glam::{Affine3A, Vec3};

use super::Solid;
use super::clip::{self, Batch};
use super::lanes::Vec3x8;

/// The part of a solid below a level plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Section {
    /// m³.
    pub volume: f32,
    /// The volume times its centroid.
    pub moment: Vec3,
    /// m² of the cut.
    pub area: f32,
    /// The area times a point straight below or above the cut's centroid.
    pub area_moment: Vec3,
}

/// A solid's faces, ready to be cut by any plane.
#[derive(Clone, Debug)]
pub(crate) struct Sections(Vec<Batch>);

impl Sections {
    pub fn of(solid: &Solid) -> Self {
        Self(clip::batches(solid))
    }

    /// The part with `up · p < level`, for a unit vector `up`.
    pub fn below(&self, up: Vec3, level: f32) -> Section {
        dispatch!(Level::new(), simd => self.sum_columns(simd, up, level))
    }

    /// Each face stands for the column from it up to the plane. One that faces up takes its column away.
    #[inline(always)]
    fn sum_columns<S: Simd>(&self, simd: S, up: Vec3, level: f32) -> Section {
        let (zero, none, ups) =
            (f32x8::splat(simd, 0.0), Vec3x8::splat(simd, Vec3::ZERO), Vec3x8::splat(simd, up));
        let (mut volume, mut rise, mut moment, mut area, mut area_moment) = (zero, zero, none, zero, none);
        for batch in &self.0 {
            let Some(columns) = batch.columns_below(simd, ups, level) else { continue };
            volume += columns.volume;
            rise += columns.rise;
            moment = moment + columns.moment;
            area += columns.area;
            area_moment = area_moment.add_scaled(columns.foot, columns.area);
        }
        Section {
            volume: volume.reduce_sum(),
            moment: moment.total() + up * rise.reduce_sum(),
            area: area.reduce_sum(),
            area_moment: area_moment.total(),
        }
    }
}

impl Solid {
    /// What is left of it in the box that `to_box` takes to ±½ on each axis. Its triangles share no vertices,
    /// and in a cut that is not convex, some of them face inward to cancel others.
    pub(crate) fn within(&self, to_box: &Affine3A) -> Self {
        let mut triangles: Vec<[Vec3; 3]> = self.triangles().collect();
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            triangles = cut(&triangles, |point| sign * to_box.transform_point3(point)[axis] - 0.5);
        }
        let indices = (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner));
        Self::new(triangles.as_flattened().to_vec(), indices.collect())
    }
}

/// The closed surface of the part where `height`, which must be linear, is negative.
fn cut(triangles: &[[Vec3; 3]], height: impl Fn(Vec3) -> f32) -> Vec<[Vec3; 3]> {
    let (mut kept, mut edges) = (Vec::new(), Vec::new());
    for corners in triangles {
        let heights = corners.map(&height);
        let (mut polygon, mut edge) = (smallvec::SmallVec::<[Vec3; 4]>::new(), [None; 2]);
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let is_leaving = heights[from] < 0.0;
            polygon.extend(is_leaving.then_some(corners[from]));
            if is_leaving != (heights[to] < 0.0) {
                // Always from the kept end, so that both triangles of an edge find the very same point.
                let (inner, outer) = if is_leaving { (from, to) } else { (to, from) };
                let share = heights[inner] / (heights[inner] - heights[outer]);
                let point = corners[inner].lerp(corners[outer], share);
                polygon.push(point);
                edge[usize::from(is_leaving)] = Some(point);
            }
        }
        kept.extend((2..polygon.len()).map(|last| [polygon[0], polygon[last - 1], polygon[last]]));
        edges.extend(edge[0].zip(edge[1]));
    }
    let middle = edges.iter().map(|edge| edge.0).sum::<Vec3>() / edges.len() as f32;
    kept.extend(edges.into_iter().map(|(start, end)| [middle, start, end]));
    kept.retain(|[a, b, c]| a != b && b != c && c != a);
    kept
}
