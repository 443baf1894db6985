//! Water: a level, optional bounds, a current and Gerstner waves. Shelters, shores and rivers build on that.

#[cfg(feature = "unstable")]
pub mod appearance;
#[cfg(feature = "unstable")]
mod circle_tree;
#[cfg(feature = "unstable")]
mod coast;
#[cfg(feature = "unstable")]
mod disturbances;
mod field;
#[cfg(feature = "unstable")]
mod heights;
#[cfg(feature = "unstable")]
mod land;
mod lanes;
mod overlap;
mod patch;
#[cfg(feature = "unstable")]
mod ray;
#[cfg(feature = "unstable")]
mod river;
mod sea;
mod spike;
#[cfg(feature = "unstable")]
mod waters;
mod wave;
mod wind;

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

#[cfg(feature = "unstable")]
pub use coast::{
    BREAKING_HEIGHT, Coast, PlacedSeabed, SURF_WAVES, Seabed, SeabedError, Shelter, SurfWave, Swell, Terrain,
};
#[cfg(feature = "unstable")]
pub use disturbances::{
    BodyId, Disturbances, DisturbedWater, FeltWater, MAX_RIPPLES, MAX_WAKES, OUTLINE_SIDES, Outline,
    RECORD_TEXELS, Record, Ripple, RippleKind, WakeSource, Wash, deepest_of,
};
#[cfg(not(feature = "unstable"))]
pub(crate) use field::RiverFlow;
#[cfg(feature = "unstable")]
pub use field::{Extent, Query, RiverFlow, Samples, WaterField};
#[cfg(feature = "unstable")]
pub use heights::{HeightField, HeightHistory, HeightSource, RiseSpeed};
#[cfg(feature = "unstable")]
pub use land::Land;
#[cfg(feature = "unstable")]
pub use overlap::WaterLayers;
pub use overlap::{Edge, sample_waters};
#[cfg(feature = "unstable")]
pub use river::{
    Channel, CourseError, CourseFault, Join, Overlay, River, RiverPoint, Station, Underlay, manning_speed,
};
pub use sea::{LocalWave, MAX_SEA_WAVES, Sea};
pub use spike::SpikeFilter;
#[cfg(feature = "unstable")]
pub use waters::Waters;
pub use wave::{MAX_LISTED_WAVES, Wave, WaveError};
pub use wind::WindWaves;

use crate::WaterSample;
pub use crate::compatibility::Wind;
use crate::limits::Limit;

/// kg/m³.
pub const DENSITY: Limit = Limit::new("density", 1e-3, 1e6, 1000.0);
/// Metres; 0 is bottomless.
pub const DEPTH: Limit = Limit::new("depth", 0.0, 1e6, 0.0);
/// Metres; 0 is endless.
pub const SIZE: [Limit; 2] = [Limit::new("size.x", 0.0, 1e7, 0.0), Limit::new("size.y", 0.0, 1e7, 0.0)];
/// m/s.
pub const CURRENT: [Limit; 3] = [
    Limit::new("current.x", -200.0, 200.0, 0.0),
    Limit::new("current.y", -200.0, 200.0, 0.0),
    Limit::new("current.z", -200.0, 200.0, 0.0),
];
/// Seconds. At the limit, 300 years, a double still resolves two microseconds.
pub const TIME: Limit = Limit::new("time", -1e10, 1e10, 0.0);

/// Metres by which bounds overlap, so that rounding leaves no dry seam between two waters.
const SEAM: f32 = 2e-3;

/// One body of water at one moment.
#[derive(Clone, Debug)]
pub struct Water {
    /// The middle of the mean surface, in world space.
    pub center: Vec3,
    /// The world's (x, z) direction of the first side of `size`; a unit vector.
    pub axis: Vec2,
    /// Metres. A side of 0 is endless.
    pub size: Vec2,
    /// Metres from the mean surface to the bottom. 0 is bottomless.
    pub depth: f32,
    /// kg/m³.
    pub density: f32,
    /// m/s, in world axes.
    pub current: Vec3,
    /// The waves, if it has any.
    pub sea: Option<Arc<Sea>>,
    /// The waves' clock, in seconds.
    pub time: f64,
    /// Where the world's origin lies on the sea. It changes when a game shifts its origin.
    pub sea_origin: DVec2,
}

impl Water {
    /// Endless, still fresh water.
    pub fn flat(level: f32) -> Self {
        Self {
            center: Vec3::Y * level,
            axis: Vec2::X,
            size: Vec2::ZERO,
            depth: 0.0,
            density: DENSITY.default as f32,
            current: Vec3::ZERO,
            sea: None,
            time: 0.0,
            sea_origin: DVec2::ZERO,
        }
    }

    /// Whether it has neither waves nor a current.
    pub fn is_still(&self) -> bool {
        self.sea.is_none() && self.current == Vec3::ZERO
    }

    /// Whether some point within `margin` of `point` may be in or above this water.
    pub fn reaches(&self, point: Vec3, margin: f32) -> bool {
        let offset = point - self.center;
        let within = |side: f32, along: f32| side <= 0.0 || along.abs() <= 0.5 * side + margin + SEAM;
        within(self.size.x, offset.xz().dot(self.axis))
            && within(self.size.y, offset.xz().dot(self.axis.perp()))
            && (self.depth <= 0.0 || offset.y >= -self.depth - margin)
    }

    /// Whether it covers the same space as `other`, waves aside.
    pub fn has_bounds_of(&self, other: &Self) -> bool {
        (self.center, self.axis, self.size, self.depth) == (other.center, other.axis, other.size, other.depth)
    }

    /// The world height of the surface above or below `point`, whatever the bounds.
    pub fn height(&self, point: Vec3) -> f64 {
        let waves = self.sea.as_ref().map_or(0.0, |sea| sea.height(self.on_sea(point), self.time));
        f64::from(self.center.y) + waves
    }

    /// The surface's unit normal above or below `point`.
    pub fn normal(&self, point: Vec3) -> Vec3 {
        self.sea.as_ref().map_or(DVec3::Y, |sea| sea.normal(self.on_sea(point), self.time)).as_vec3()
    }

    /// The water at `point`, whatever the bounds. This is the plain version of [`Self::sample`].
    pub fn sample_at(&self, point: Vec3) -> WaterSample {
        let height = point.y - self.center.y;
        let sample = match &self.sea {
            Some(sea) => sea.sample(self.on_sea(point), f64::from(height), self.time),
            None => WaterSample::still(-height),
        };
        WaterSample { velocity: sample.velocity + self.current, ..sample }
    }

    /// The water at `origin` plus each of `offsets`, whatever the bounds.
    pub fn sample(&self, origin: Vec3, offsets: &[Vec3], samples: &mut [WaterSample]) {
        let depth = self.center.y - origin.y;
        if let Some(sea) = &self.sea {
            self.local_sea(sea, origin).sample(self.current, offsets, samples);
        } else {
            for (sample, offset) in samples.iter_mut().zip(offsets) {
                *sample = WaterSample { velocity: self.current, ..WaterSample::still(depth - offset.y) };
            }
        }
    }

    /// Where `point` lies on the sea.
    pub fn on_sea(&self, point: Vec3) -> DVec2 {
        point.xz().as_dvec2() + self.sea_origin
    }

    fn local_sea<'a>(&self, sea: &'a Sea, origin: Vec3) -> lanes::LocalSea<'a> {
        lanes::LocalSea { sea, origin: self.on_sea(origin), time: self.time, depth: self.center.y - origin.y }
    }
}
