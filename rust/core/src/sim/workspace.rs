//! The memory that a tick works in.

use std::ops::Range;

use glam::{Mat3, Vec3};

use crate::loads::Loads;
use crate::parts::Propulsion;
use crate::water::{Edge, Extent, Query, Samples, WaterField};
use crate::wind::Wind;

/// Holds nothing from one tick to the next, so any number of vessels can take turns with one. Once
/// it has grown to fit them, a tick allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    pub(super) probes: Probes,
    pub(super) samples: Samples,
    pub(super) wind: Wind,
    pub(super) propulsion: Propulsion,
    pub(super) loads: Loads,
}

/// Where a vessel needs the water: the lift model's points, those of each part, and those of its leaks.
#[derive(Clone, Debug)]
pub(super) struct Probes {
    pub origin: Vec3,
    /// From the origin, in world axes.
    pub offsets: Vec<Vec3>,
    /// For each part, its range of `offsets`.
    pub of_parts: Vec<Range<usize>>,
    pub first_of_flooding: usize,
    pub extent: Extent,
    pub edge: Edge,
}

impl Default for Probes {
    fn default() -> Self {
        let extent = Extent { rotation: Mat3::IDENTITY, low: Vec3::ZERO, high: Vec3::ZERO, radius: 0.0 };
        Self {
            origin: Vec3::ZERO,
            offsets: Vec::new(),
            of_parts: Vec::new(),
            first_of_flooding: 0,
            extent,
            edge: Edge::Sharp,
        }
    }
}

impl Workspace {
    /// Samples `water` at the points that [`super::Vessel::place_probes`] has placed.
    pub fn sample(&mut self, water: &mut (impl WaterField + ?Sized)) {
        let (query, samples) = self.query();
        water.sample_all(&query, samples);
    }

    /// Gives this tick's step a wind, after [`super::Vessel::place_probes`]. Without this it has a calm.
    pub fn set_wind(&mut self, wind: Wind) {
        self.wind = wind;
    }

    /// The height of the surface above the body's origin, at the first point that was sampled.
    pub fn surface_height(&self) -> Option<f32> {
        Some(self.probes.offsets.first()?.y + self.samples.points.first()?.depth)
    }

    /// The query and its answer, for a caller that changes the answer.
    pub fn sampled(&mut self) -> (Query<'_>, &mut Samples) {
        let Probes { origin, offsets, extent, edge, .. } = &self.probes;
        (Query { origin: *origin, offsets, extent: *extent, edge: *edge }, &mut self.samples)
    }

    /// [`Self::sample`] in two halves, for a caller that picks its water by the query.
    pub fn query(&mut self) -> (Query<'_>, &mut Samples) {
        self.samples.reset(self.probes.offsets.len());
        self.sampled()
    }
}
