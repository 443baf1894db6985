//! A water together with its wakes and ripples, as queries and bodies see it.

use glam::{Vec2, Vec3};

use super::{BodyId, Disturbances, Ripple, RippleKind};
use crate::WaterSample;
use crate::water::{Water, WaterLayers};

/// A water with its wakes and ripples. Its queries are those of [`Water`].
#[derive(Clone, Debug)]
pub struct DisturbedWater {
    /// The water as it would be without them.
    pub water: Water,
    /// What is added to it.
    pub disturbances: Disturbances,
}

impl From<Water> for DisturbedWater {
    fn from(water: Water) -> Self {
        Self { water, disturbances: Disturbances::default() }
    }
}

impl DisturbedWater {
    /// See [`Water::height`].
    pub fn height(&self, point: Vec3) -> f64 {
        let mut sample = [WaterSample::still(0.0)];
        self.disturbances.add_to(None, point, &[Vec3::ZERO], &mut sample);
        self.water.height(point) + f64::from(sample[0].depth)
    }

    /// See [`Water::normal`].
    pub fn normal(&self, point: Vec3) -> Vec3 {
        let (normal, slope) = (self.water.normal(point), self.disturbances.slope(point));
        if slope == Vec2::ZERO {
            normal
        } else {
            (normal - Vec3::new(slope.x, 0.0, slope.y) * normal.y).normalize()
        }
    }

    /// See [`Water::sample_at`].
    pub fn sample_at(&self, point: Vec3) -> WaterSample {
        let mut sample = [self.water.sample_at(point)];
        self.disturbances.add_to(None, point, &[Vec3::ZERO], &mut sample);
        sample[0]
    }

    /// Starts a ripple that every body feels.
    pub fn add_ripple(&mut self, ripple: Ripple, gravity: f32) {
        self.disturbances.add_ripple(ripple, RippleKind::Felt, gravity);
    }

    /// For [`super::Waters`]: the water as that body feels it.
    pub fn felt_by(&self, body: BodyId) -> FeltWater<'_> {
        FeltWater { water: self, body }
    }
}

/// A [`DisturbedWater`] without one body's own fresh waves.
#[derive(Clone, Copy, Debug)]
pub struct FeltWater<'a> {
    water: &'a DisturbedWater,
    body: BodyId,
}

impl<'a> WaterLayers<'a> for FeltWater<'a> {
    fn base(self) -> &'a Water {
        &self.water.water
    }

    fn add_layers(self, origin: Vec3, offsets: &[Vec3], samples: &mut [WaterSample]) {
        self.water.disturbances.add_to(Some(self.body), origin, offsets, samples);
    }

    fn has_layers_within(self, center: Vec3, radius: f32) -> bool {
        self.water.disturbances.reach(center, radius) && self.base().reaches(center, radius)
    }
}
