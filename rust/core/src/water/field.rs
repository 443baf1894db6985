//! Any kind of water, as a vessel sees it.

use glam::{Mat3, Vec3};

use super::{DENSITY, Edge};
use crate::WaterSample;

/// Something that can tell what the water is like at a body's points.
pub trait WaterField {
    /// Fills `samples`, which has room for each of the query's points. It is called once a tick, so
    /// a field that belongs to one body may remember the last answer.
    fn sample_all(&mut self, query: &Query, samples: &mut Samples);

    /// Whether nothing within `radius` of `center` will move unless the field itself is changed.
    /// Only then may a sleeping body there stop sampling.
    fn is_still_within(&self, _center: Vec3, _radius: f32) -> bool {
        false
    }
}

/// Where a body needs the water.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    /// In world space.
    pub origin: Vec3,
    /// From the origin, in world axes.
    pub offsets: &'a [Vec3],
    /// Holds every offset.
    pub extent: Extent,
    /// What a water's bounds mean for these points.
    pub edge: Edge,
}

impl Query<'_> {
    /// For one point of the world.
    pub fn point(point: Vec3) -> Self {
        Self { origin: point, offsets: &[Vec3::ZERO], extent: Extent::default(), edge: Edge::Sharp }
    }
}

/// A box and a ball around a body's points.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// From the box's axes to the world's.
    pub rotation: Mat3,
    /// The box's least corner, in its own axes.
    pub low: Vec3,
    /// The box's greatest corner.
    pub high: Vec3,
    /// No point is farther from the origin.
    pub radius: f32,
}

impl Extent {
    /// Around `points`, or around the origin if there are none.
    pub fn around(points: &[Vec3]) -> Self {
        let first = points.first().copied().unwrap_or_default();
        let mut extent = Self { low: first, high: first, ..Self::default() };
        points.iter().for_each(|&point| extent.include(point));
        extent
    }

    /// Grows to hold a point of its own axes.
    pub fn include(&mut self, point: Vec3) {
        (self.low, self.high) = (self.low.min(point), self.high.max(point));
        self.radius = self.radius.max(point.length());
    }
}

/// The answer to a [`Query`].
#[derive(Clone, Debug, Default)]
pub struct Samples {
    /// One for each offset.
    pub points: Vec<WaterSample>,
    /// The water's velocity without its waves at each offset, or empty if that is the same at all.
    pub currents: Vec<Vec3>,
    /// kg/m³, at the deepest point.
    pub density: f32,
    /// `None` unless the body is in a river's current.
    pub river: Option<RiverFlow>,
}

/// What a body must know of a river besides its samples.
///
/// A sloping surface pushes whatever floats on it downhill. It pushes the water too, but the bed holds that back, and
/// the banks turn it. So a body gets the water's real acceleration in place of that push, and drifts as the water does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RiverFlow {
    /// From 0 in other water to 1 in the river.
    pub share: f32,
    /// m/s² of the current, as something that drifts with it feels it. It is level.
    pub acceleration: Vec3,
}

impl Samples {
    /// Makes room for `count` points, whose values are left for the field to set.
    pub fn reset(&mut self, count: usize) {
        self.points.resize(count, WaterSample::DRY);
        self.currents.clear();
        (self.density, self.river) = (DENSITY.default as f32, None);
    }

    /// The answer where there is no water.
    pub fn set_dry(&mut self) {
        self.points.fill(WaterSample::DRY);
        self.currents.clear();
        self.river = None;
    }
}
