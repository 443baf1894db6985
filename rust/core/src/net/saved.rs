//! The state of a body or a water in full precision, for save games.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::packet::{are_valid, decode, encode};
use super::{DecodeError, Kinematics, WaterConditions};
use crate::water::{TIME, Wave, WindWaves};

/// The first byte of every saved state that is written. Every earlier version stays readable.
pub const SAVE_VERSION: u8 = 1;

/// Stored as a version byte and then postcard. New kinds go at the end, and no field may move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Saved {
    /// Its velocity is that of the centre of mass.
    Body(Kinematics),
    /// A water.
    Water(SavedWater),
    /// A water whose wind has this fetch, in metres. One with an endless fetch is saved as [`Self::Water`].
    WaterWithFetch(SavedWater, f64),
    /// A body with water aboard, and each of its compartments. A dry body is saved as [`Self::Body`].
    BodyWithWater(Kinematics, Vec<SavedCompartment>),
}

/// The water in one compartment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SavedCompartment {
    /// [`super::id_of`] its path within the body.
    pub id: u32,
    /// m³.
    pub volume: f64,
    /// Whether it came from the sea, and is not ballast.
    pub has_leaked_in: bool,
}

/// All that a water's waves follow from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedWater {
    /// Seconds.
    pub time: f64,
    /// Where the world's origin lies on the sea.
    pub sea_origin: DVec2,
    /// The wind and the current.
    pub weather: WaterConditions,
    /// The waves that are listed by hand.
    pub listed: Vec<Wave>,
}

impl SavedWater {
    fn is_valid(&self) -> bool {
        TIME.check(self.time).is_ok()
            && self.sea_origin.abs().cmple(DVec2::splat(1e15)).all()
            && self.weather.is_valid()
            && are_valid(&self.listed)
    }
}

impl Saved {
    /// Its bytes.
    pub fn encode(&self) -> Vec<u8> {
        encode(SAVE_VERSION, self)
    }

    /// Reads what [`Self::encode`] wrote.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let saved = decode(SAVE_VERSION, bytes)?;
        let valid = match &saved {
            Self::Body(kinematics) => kinematics.is_valid(),
            Self::Water(water) => water.is_valid(),
            Self::WaterWithFetch(water, fetch) => water.is_valid() && WindWaves::FETCH.check(*fetch).is_ok(),
            Self::BodyWithWater(kinematics, compartments) => {
                kinematics.is_valid()
                    && compartments.iter().all(|each| each.volume.is_finite() && each.volume >= 0.0)
            }
        };
        if valid { Ok(saved) } else { Err(DecodeError::OutOfRange) }
    }
}
