//! What lies around and under a water.

use std::sync::Arc;

use glam::Vec3;

use super::coast::LocalCoast;
use super::{Coast, River, Water};

/// What a [`Water`] knows of the land. Two are equal only if they are the very same.
#[derive(Clone, Debug, Default)]
pub enum Land {
    /// Nothing: it is level, with the same waves everywhere.
    #[default]
    None,
    /// Shelters and shores.
    Coast(Arc<Coast>),
    /// It runs along this river, whose space starts at the water's centre. The water's own bounds are then not used.
    River(Arc<River>),
}

impl PartialEq for Land {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Coast(a), Self::Coast(b)) => Arc::ptr_eq(a, b),
            (Self::River(a), Self::River(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Land {
    /// Its coast, if it is one.
    pub fn coast(&self) -> Option<&Coast> {
        if let Self::Coast(coast) = self { Some(coast) } else { None }
    }

    /// Its river, if it is one.
    pub fn river(&self) -> Option<&Arc<River>> {
        if let Self::River(river) = self { Some(river) } else { None }
    }

    /// Metres that no crest, trough or sideways motion of the sea on `water` exceeds.
    pub fn wave_reach(&self, water: &Water) -> f32 {
        water.sea.as_ref().map_or(0.0, |sea| sea.reach() as f32)
            * self.coast().map_or(1.0, Coast::greatest_gain)
    }

    /// The world height that no wave of a level `water` passes.
    pub(super) fn highest_crest(&self, water: &Water) -> f32 {
        water.center.y + self.wave_reach(water)
    }

    /// Whether nothing of `water` moves within `radius` of `center`.
    pub(super) fn is_still_within(&self, water: &Water, center: Vec3, radius: f32) -> bool {
        if let Self::River(river) = self {
            return !river.is_near(center - water.center, radius);
        }
        let is_sheltered = || self.coast().is_some_and(|coast| coast.flattens(center, radius));
        water.is_still()
            || !water.reaches(center, radius)
            || self.highest_crest(water) < center.y - radius
            || (water.current == Vec3::ZERO && is_sheltered())
    }

    /// In line, so that a water with no coast pays for no call.
    #[inline]
    pub(super) fn coast_around<'a>(
        &'a self,
        water: &'a Water,
        origin: Vec3,
        radius: f32,
    ) -> Option<LocalCoast<'a>> {
        LocalCoast::new(self.coast()?, water, origin, radius)
    }
}
