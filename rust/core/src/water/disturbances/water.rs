//! A water together with its land, its wakes and its ripples, as queries and bodies see it.

use std::cmp::Ordering;

use glam::{Vec2, Vec3};

use super::{BodyId, Disturbances, Ripple, RippleKind};
use crate::WaterSample;
use crate::water::{Land, Water, WaterLayers, overlap};

/// Metres between the heights from which the slope of a water near land is worked out.
const SLOPE_STEP: f32 = 0.05;

/// A water with all that shapes it. Its queries are those of [`Water`].
#[derive(Clone, Debug)]
pub struct DisturbedWater {
    /// The water as it would be without the rest.
    pub water: Water,
    /// Its shelters and shores, or its river.
    pub land: Land,
    /// Its wakes and ripples.
    pub disturbances: Disturbances,
}

impl From<Water> for DisturbedWater {
    fn from(water: Water) -> Self {
        Self { water, land: Land::None, disturbances: Disturbances::default() }
    }
}

impl DisturbedWater {
    /// See [`Water::reaches`]. With a margin, a river may be farther than that.
    pub fn reaches(&self, point: Vec3, margin: f32) -> bool {
        match &self.land {
            Land::River(river) if margin > 0.0 => river.is_near(point - self.water.center, margin),
            Land::River(river) => river.at(point - self.water.center).is_some(),
            _ => self.water.reaches(point, margin),
        }
    }

    /// Whether it covers the same space as `other`, waves aside.
    pub fn has_bounds_of(&self, other: &Self) -> bool {
        self.water.has_bounds_of(&other.water)
            && (self.land.river().or(other.land.river()).is_none() || self.land == other.land)
    }

    /// Of two waters at one level, the first is the one that a body is in: a river, or else the smaller.
    pub fn precedence(&self, other: &Self) -> Ordering {
        let is_level = |water: &Self| water.land.river().is_none();
        is_level(self).cmp(&is_level(other)).then_with(|| overlap::precedence(&self.water, &other.water))
    }

    /// The world height of the surface at `point` if it had no waves, whatever the bounds.
    pub fn level(&self, point: Vec3) -> f32 {
        let center = self.water.center;
        center.y + self.land.river().map_or(0.0, |river| river.nearest(point - center).level)
    }

    /// The world height of its bottom at `point`, if it has one and the point is in or above it.
    pub fn bottom(&self, point: Vec3) -> Option<f32> {
        let Water { center, depth, .. } = self.water;
        match &self.land {
            Land::River(river) => river.at(point - center).map(|at| center.y + at.level - at.depth),
            _ => (depth > 0.0 && self.water.reaches(point, 0.0)).then_some(center.y - depth),
        }
    }

    /// See [`Water::height`].
    pub fn height(&self, point: Vec3) -> f64 {
        let mut sample = [WaterSample::still(0.0)];
        self.disturbances.add_to(None, point, &[Vec3::ZERO], &mut sample);
        let wakes = sample[0].depth;
        match (&self.land, self.land.coast_around(&self.water, point, 0.0)) {
            (Land::River(_), _) => f64::from(self.level(point) + wakes),
            (_, Some(coast)) => f64::from(self.water.center.y) + f64::from(coast.rise(wakes)),
            (_, None) => self.water.height(point) + f64::from(wakes),
        }
    }

    /// See [`Water::normal`].
    pub fn normal(&self, point: Vec3) -> Vec3 {
        if self.land.coast_around(&self.water, point, 0.0).is_some() {
            let slope = |axis: Vec3| {
                let [behind, ahead] = [point - axis * SLOPE_STEP, point + axis * SLOPE_STEP];
                (self.height(ahead) - self.height(behind)) as f32 / ahead.distance(behind)
            };
            return Vec3::new(-slope(Vec3::X), 1.0, -slope(Vec3::Z)).normalize_or(Vec3::Y);
        }
        let fall =
            self.land.river().map_or(Vec2::ZERO, |river| river.nearest(point - self.water.center).slope);
        let (normal, slope) = (self.water.normal(point), self.disturbances.slope(point) + fall);
        if slope == Vec2::ZERO {
            normal
        } else {
            (normal - Vec3::new(slope.x, 0.0, slope.y) * normal.y).normalize()
        }
    }

    /// See [`Water::sample_at`].
    pub fn sample_at(&self, point: Vec3) -> WaterSample {
        if self.land.coast_around(&self.water, point, 0.0).is_some() {
            return self.quick_sample(point);
        }
        let mut sample = [match &self.land {
            Land::River(river) => {
                let (local, at) = (point - self.water.center, river.nearest(point - self.water.center));
                WaterSample { velocity: at.velocity, ..WaterSample::still(at.level - local.y) }
            }
            _ => self.water.sample_at(point),
        }];
        self.disturbances.add_to(None, point, &[Vec3::ZERO], &mut sample);
        sample[0]
    }

    /// The same for a level water, in single precision.
    pub(in crate::water) fn quick_sample(&self, point: Vec3) -> WaterSample {
        let mut sample = [WaterSample::DRY];
        FeltWater { water: self, body: None }.sample_layers(point, &[Vec3::ZERO], &mut sample);
        sample[0]
    }

    /// Starts a ripple that every body feels.
    pub fn add_ripple(&mut self, ripple: Ripple, gravity: f32) {
        self.disturbances.add_ripple(ripple, RippleKind::Felt, gravity);
    }

    /// For [`super::Waters`]: the water as that body feels it.
    pub fn felt_by(&self, body: BodyId) -> FeltWater<'_> {
        FeltWater { water: self, body: Some(body) }
    }
}

/// The index of the water that holds the deepest of the points at `offsets` from `origin`, if any is in or above one.
pub fn deepest_of(waters: &[DisturbedWater], origin: Vec3, offsets: &[Vec3]) -> Option<usize> {
    let depths = waters.iter().enumerate().flat_map(|(index, water)| {
        let points =
            offsets.iter().map(move |offset| origin + offset).filter(|&point| water.reaches(point, 0.0));
        points.map(move |point| (index, water.height(point) as f32 - point.y))
    });
    Some(depths.min_by(|a, b| b.1.total_cmp(&a.1).then_with(|| waters[a.0].precedence(&waters[b.0])))?.0)
}

/// A [`DisturbedWater`] without one body's own fresh waves.
#[derive(Clone, Copy, Debug)]
pub struct FeltWater<'a> {
    water: &'a DisturbedWater,
    body: Option<BodyId>,
}

impl<'a> WaterLayers<'a> for FeltWater<'a> {
    fn base(self) -> &'a Water {
        &self.water.water
    }

    fn land(self) -> &'a Land {
        &self.water.land
    }

    fn sample_layers(self, origin: Vec3, offsets: &[Vec3], samples: &mut [WaterSample]) {
        let radius = || offsets.iter().map(|offset| offset.length_squared()).fold(0.0, f32::max).sqrt();
        match self.land().coast().and_then(|_| self.land().coast_around(self.base(), origin, radius())) {
            Some(coast) => {
                coast.sample(offsets, samples, |offsets, samples| self.add_layers(origin, offsets, samples))
            }
            None => {
                self.base().sample(origin, offsets, samples);
                self.add_layers(origin, offsets, samples);
            }
        }
    }

    fn add_layers(self, origin: Vec3, offsets: &[Vec3], samples: &mut [WaterSample]) {
        self.water.disturbances.add_to(self.body, origin, offsets, samples);
    }

    fn has_layers_within(self, center: Vec3, radius: f32) -> bool {
        self.water.disturbances.reach(center, radius) && self.water.reaches(center, radius)
    }
}
