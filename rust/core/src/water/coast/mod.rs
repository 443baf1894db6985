//! What the land does to a sea: shelters scale its waves, and shallows raise them and break them into surf.
//!
//! The surface at a place is `gain` × the open sea's height there + the surf, kept within what the depth allows. All
//! three depend on that place alone, so `coast.gdshaderinc` can repeat them, and a server needs no picture.
//!
//! ```
//! use std::sync::Arc;
//! use buoyancy_core::glam::{Vec2, Vec3};
//! use buoyancy_core::water::{Coast, DisturbedWater, Land, Sea, Shelter, Water, Wave};
//!
//! let sea = Sea::new([Wave { amplitude: 1.0, ..Wave::default() }], 9.8);
//! let harbour = Shelter { center: Vec2::ZERO, axis: Vec2::X, size: Vec2::ONE, falloff: 5.0, wave_scale: 0.25 };
//! let land = Land::Coast(Arc::new(Coast::new(Some(&sea), [harbour], None).unwrap()));
//! let water = DisturbedWater { land, ..Water { sea: Some(Arc::new(sea)), ..Water::flat(0.0) }.into() };
//!
//! // Two crests, ten wavelengths apart.
//! assert!((water.height(Vec3::ZERO) - 0.25).abs() < 1e-4);
//! assert!((water.height(Vec3::X * 100.0) - 1.0).abs() < 1e-4);
//! ```

mod local;
mod seabed;
mod shelter;
mod shoaling;
mod swell;

use std::f32::consts::SQRT_2;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

pub(super) use local::LocalCoast;
pub use seabed::{Seabed, SeabedError, Terrain};
pub use shelter::Shelter;
use shelter::Shelters;
pub use shoaling::BREAKING_HEIGHT;
pub use swell::{SURF_WAVES, SurfWave, Swell};

use super::circle_tree::Circle;
use super::{Record, Sea};

/// Waves whose crests stay under this share of what the depth allows lose less than a part in 10,000.
const HARMLESS_SHARE: f32 = 0.4;

/// A seabed, and the place in the world that its origin has.
pub type PlacedSeabed = (Arc<Seabed>, Vec3);

/// The land around one sea.
#[derive(Clone, Debug)]
pub struct Coast {
    swell: Option<Swell>,
    shelters: Shelters,
    seabed: Option<PlacedSeabed>,
}

impl Coast {
    /// `None` if it would change nothing.
    pub fn new(
        sea: Option<&Sea>,
        shelters: impl IntoIterator<Item = Shelter>,
        seabed: Option<PlacedSeabed>,
    ) -> Option<Self> {
        let shelters = Shelters::new(shelters.into_iter().filter(|_| sea.is_some()));
        (seabed.is_some() || !shelters.is_empty()).then(|| Self {
            swell: sea.and_then(Swell::of),
            shelters,
            seabed,
        })
    }

    /// The sea's waves, if it has any.
    pub fn swell(&self) -> Option<&Swell> {
        self.swell.as_ref()
    }

    /// Its bottom, if that is known.
    pub fn seabed(&self) -> Option<&PlacedSeabed> {
        self.seabed.as_ref()
    }

    /// Its shelters for a shader, with their places relative to `center`.
    pub fn shelter_records(&self, center: Vec3) -> impl Iterator<Item = Record> {
        self.shelters.records(center)
    }

    /// No crest is more than this many times the open sea's highest.
    pub fn greatest_gain(&self) -> f32 {
        // A long, low swell may grow that much before it breaks.
        const GREATEST_GROWTH: f32 = 3.0;
        self.shelters.greatest_scale * if self.seabed.is_some() { GREATEST_GROWTH } else { 1.0 }
    }

    /// Whether it leaves no waves within `radius` of `center`.
    pub fn flattens(&self, center: Vec3, radius: f32) -> bool {
        self.shelters.flatten(Circle { center: center.xz(), radius })
    }

    /// Metres that a water at `level` is deep at least, within `radius` of `center`.
    pub(super) fn least_depth(&self, level: f32, center: Vec3, radius: f32) -> f32 {
        self.seabed.as_ref().map_or(f32::INFINITY, |(seabed, origin)| {
            level - origin.y - seabed.at((center - origin).xz()).height - SQRT_2 * seabed::MAX_SLOPE * radius
        })
    }

    /// Metres beyond which the bottom makes no difference.
    fn deep_water(&self) -> f32 {
        // No wake or ripple is a third as high.
        const FOR_WAKES: f32 = 5.0;
        self.swell.map_or(FOR_WAKES, |swell| {
            let reach = swell.reach * self.shelters.greatest_scale;
            let unbroken = reach / (HARMLESS_SHARE * 0.5 * BREAKING_HEIGHT);
            (shoaling::DEEP_WATER.end / swell.wavenumber).max(unbroken).max(FOR_WAKES)
        })
    }
}
