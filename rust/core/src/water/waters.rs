//! The addon's own waters as a [`WaterField`].

use glam::Vec3;

use super::field::{Query, Samples, WaterField};
use super::overlap::{WaterLayers, sample_deepest};
use super::river::sample_with_rivers;
use super::{Water, patch};

impl WaterField for Water {
    fn sample_all(&mut self, query: &Query, samples: &mut Samples) {
        Waters(std::iter::once(&*self)).sample_all(query, samples);
    }

    fn is_still_within(&self, center: Vec3, radius: f32) -> bool {
        Waters(std::iter::once(self)).is_still_within(center, radius)
    }
}

/// Any number of waters, which may overlap. A point takes the one that it is deepest in.
#[derive(Clone, Debug)]
pub struct Waters<I>(pub I);

impl<'a, I: Iterator<Item: WaterLayers<'a>> + Clone> WaterField for Waters<I> {
    fn sample_all(&mut self, query: &Query, samples: &mut Samples) {
        if self.0.clone().any(|water| water.land().river().is_some()) {
            sample_with_rivers(self.0.clone(), query, samples);
        } else {
            self.sample_level(query, samples);
        }
    }

    fn is_still_within(&self, center: Vec3, radius: f32) -> bool {
        self.0.clone().all(|water| {
            water.land().is_still_within(water.base(), center, radius)
                && !water.has_layers_within(center, radius)
        })
    }
}

impl<'a, I: Iterator<Item: WaterLayers<'a>> + Clone> Waters<I> {
    /// Where none of them is a river.
    pub(super) fn sample_level(&self, query: &Query, samples: &mut Samples) {
        let Query { origin, offsets, extent, edge } = *query;
        let mut waters = self.0.clone();
        let Some(layers) = waters.next() else { return samples.set_dry() };
        let first = layers.base();
        if waters.clone().next().is_none() && first.reaches(origin, -extent.radius) {
            samples.density = first.density;
            let is_open = layers.land().coast_around(first, origin, extent.radius).is_none();
            if is_open && patch::sample(first, query, &mut samples.points) {
                return layers.add_layers(origin, offsets, &mut samples.points);
            }
            return layers.sample_layers(origin, offsets, &mut samples.points);
        }

        let Samples { points, currents, density, .. } = samples;
        if waters.any(|other| other.base().current != first.current) {
            currents.resize(offsets.len(), Vec3::ZERO);
        }
        let note_current = |index: usize, water: &Water| {
            if let Some(current) = currents.get_mut(index) {
                *current = water.current;
            }
        };
        if let Some(deepest) = sample_deepest(self.0.clone(), edge, origin, offsets, points, note_current) {
            *density = deepest.density;
        }
    }
}
