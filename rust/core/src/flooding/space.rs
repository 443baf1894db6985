//! The shape of a compartment, and where some volume of water lies in it.

use glam::{Affine3A, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::rim::{self, RimPoint};
use crate::hull::Solid;
use crate::hull::sections::Sections;

/// A space is empty or full within this share of its capacity, which is all that single precision can tell.
const RESOLUTION: f32 = 1e-5;
/// The level is found when the volume is right within this share of the water, or of the air above it. What is
/// left is then made up along the surface, which leaves an error of about its square.
const TOLERANCE: f32 = 0.01;
/// Halving the range this often reaches single precision.
const MAX_STEPS: usize = 24;
/// Metres: more than any hull measures.
const ENDLESS: f32 = 1e6;

/// A hull, or the part of it that is inside a box. Places are in the body's own space.
#[derive(Clone, Debug)]
pub struct Space {
    solid: Solid,
    sections: Sections,
    /// Its vertices, each once.
    corners: Vec<Vec3>,
    to_box: Option<Affine3A>,
    capacity: f32,
    center: Vec3,
    bounds: (Vec3, Vec3),
    rim: Vec<RimPoint>,
}

/// Water at rest in a [`Space`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fill {
    /// m³.
    pub volume: f32,
    /// Its centroid.
    pub center: Vec3,
    /// The centroid of its surface. The surface turns about this point when the body tilts.
    pub surface: Vec3,
    /// m² of that surface; 0 if the space is empty or full.
    pub area: f32,
}

impl Space {
    /// A box of that `size` at `placement`. Along an axis on which its size is 0, it takes in the whole hull. Returns
    /// `None` if the box misses the hull.
    pub fn new(hull: &Solid, placement: Affine3A, size: Vec3) -> Option<Self> {
        let edges = Vec3::select(size.cmpgt(Vec3::ZERO), size, Vec3::splat(ENDLESS));
        let to_box = (size != Vec3::ZERO).then(|| Affine3A::from_scale(edges.recip()) * placement.inverse());
        if to_box.is_some_and(|to_box| !to_box.is_finite()) {
            return None;
        }
        let solid = to_box.map_or_else(|| hull.clone(), |to_box| hull.within(&to_box));
        let (whole, bounds) = (solid.whole(), solid.bounds());
        let mut corners = solid.vertices().to_vec();
        corners.sort_by_key(|corner| corner.to_array().map(f32::to_bits));
        corners.dedup();
        (whole.volume > 1e-7 * hull.whole().volume).then(|| Self {
            sections: Sections::of(&solid),
            rim: rim::around(&solid, whole.center, hull),
            capacity: whole.volume,
            center: whole.center,
            corners,
            to_box,
            bounds,
            solid,
        })
    }

    /// Its shape.
    pub fn solid(&self) -> &Solid {
        &self.solid
    }

    /// m³.
    pub fn capacity(&self) -> f32 {
        self.capacity
    }

    /// The least and the greatest corner of the box around it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.bounds
    }

    /// Takes its box to ±½ on each axis. `None` for a whole hull.
    pub fn to_box(&self) -> Option<Affine3A> {
        self.to_box
    }

    /// The edge of its top, in order. The top is the body's, however the box is turned.
    pub fn rim(&self) -> &[RimPoint] {
        &self.rim
    }

    /// The m³ that it shares with another space of the same hull.
    pub fn overlap(&self, other: &Self) -> f32 {
        if (self.bounds.0.max(other.bounds.0)).cmpge(self.bounds.1.min(other.bounds.1)).any() {
            return 0.0;
        }
        other.to_box.map_or(self.capacity, |to_box| self.solid.within(&to_box).whole().volume)
    }

    /// The m³ with `up · p < level`.
    pub fn volume_below(&self, up: Vec3, level: f32) -> f32 {
        // Far above, the columns would be long and their differences inexact.
        if level > up.dot(self.center) + self.diagonal() {
            return self.capacity;
        }
        self.sections.below(up, level).volume.clamp(0.0, self.capacity)
    }

    /// The least and the greatest `up · p` of its points.
    pub fn span(&self, up: Vec3) -> (f32, f32) {
        let widen = |(low, high): (f32, f32), y: f32| {
            (if y < low { y } else { low }, if y > high { y } else { high })
        };
        self.corners.iter().map(|&corner| up.dot(corner)).fold((f32::INFINITY, f32::NEG_INFINITY), widen)
    }

    /// Where `volume` m³ lie while the world's up is `up`. With the fill of the last tick as `near`, the first
    /// guess nearly always serves.
    pub fn fill(&self, up: Vec3, volume: f32, near: &Fill) -> Fill {
        if self.is_full(volume) || self.is_empty(volume) {
            let (low, high) = self.span(up);
            let (level, center) = (if self.is_full(volume) { high } else { low }, self.center);
            return Fill { volume, center, surface: center + up * (level - up.dot(center)), area: 0.0 };
        }
        let reach = 0.5 * up.abs().dot(self.bounds.1 - self.bounds.0);
        let middle = up.dot(self.bounds.0.midpoint(self.bounds.1));
        let (mut low, mut high) = (middle - reach, middle + reach);
        let tolerance = TOLERANCE * volume.min(self.capacity - volume);
        let (mut level, mut found) = (up.dot(near.surface) + (volume - near.volume) / near.area, None);
        // Newton's method, since the area is the slope of the volume. Halving takes over where it strays.
        for _ in 0..MAX_STEPS {
            level = if level > low && level < high { level } else { low.midpoint(high) };
            let section = self.sections.below(up, level);
            let lacking = volume - section.volume;
            if section.area > 0.0 && section.volume > 0.0 {
                let below = section.area_moment / section.area;
                let (center, surface) =
                    (section.moment / section.volume, below + up * (level - up.dot(below)));
                found = Some(Fill { volume: section.volume, center, surface, area: section.area });
                if lacking.abs() <= tolerance {
                    return found.unwrap_or_default().topped_up(up, volume);
                }
            }
            (low, high) = if lacking > 0.0 { (level, high) } else { (low, level) };
            level += lacking / section.area;
        }
        let nowhere = Fill { volume, center: self.center, surface: up * low, area: 0.0 };
        found.map_or(nowhere, |found| Fill { volume, ..found })
    }

    /// [`Self::fill`] for another volume at nearly the same tilt.
    pub(super) fn refill(&self, up: Vec3, volume: f32, last: &Fill) -> Fill {
        let is_near = (volume - last.volume).abs() <= TOLERANCE * volume.min(self.capacity - volume);
        if is_near && last.area > 0.0 { last.topped_up(up, volume) } else { self.fill(up, volume, last) }
    }

    pub(super) fn is_empty(&self, volume: f32) -> bool {
        volume <= 0.1 * RESOLUTION * self.capacity
    }

    pub(super) fn is_full(&self, volume: f32) -> bool {
        volume >= (1.0 - RESOLUTION) * self.capacity
    }

    /// Metres across the box around it.
    pub(super) fn diagonal(&self) -> f32 {
        self.bounds.0.distance(self.bounds.1)
    }

    /// The moments of inertia, per kilogram and about the body's axes through `pivot`, of the water of `fill`.
    /// It is taken as a block on the floor.
    pub(super) fn gyration(&self, fill: &Fill, pivot: Vec3) -> Vec3 {
        let size = (self.bounds.1 - self.bounds.0) * Vec3::new(1.0, fill.volume / self.capacity, 1.0);
        let offset = fill.center - pivot;
        let squares = offset * offset + size * size / 12.0;
        squares.yzx() + squares.zxy()
    }
}

impl Fill {
    /// With a thin layer added or taken away.
    fn topped_up(&self, up: Vec3, volume: f32) -> Self {
        let added = volume - self.volume;
        let center = self.center.lerp(self.surface, added / volume);
        Self { volume, center, surface: self.surface + up * (added / self.area), area: self.area }
    }
}
