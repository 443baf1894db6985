//! The state of a body or a water in full precision, for save games.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::packet::{are_valid, decode, encode};
use super::{DecodeError, Kinematics, MAX_PACKET_BYTES, WaterConditions, WindSettings};
use crate::water::{TIME, Wave, WindWaves};

/// The first byte of every saved state that is written. Every earlier version stays readable.
pub const SAVE_VERSION: u8 = 1;
/// The kind byte of [`Saved::BodyWithParts`], which alone may be longer than a packet.
const BODY_WITH_PARTS: u8 = 4;
/// Its most bytes: some 25,000 parts.
const MAX_BYTES_WITH_PARTS: usize = 1 << 20;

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
    /// A body with sails, oars or lines.
    BodyWithParts(Kinematics, Vec<SavedCompartment>, Vec<SavedPart>),
    /// A water with a wind of its own or with gusts, and its fetch.
    WaterWithWind(SavedWater, f64, WindSettings),
}

/// What one part remembers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SavedPart {
    /// [`super::id_of`] its path within the body.
    pub id: u32,
    /// What kind of part it is: 0 a sail, 1 an oar and 2 a line.
    pub kind: u8,
    /// Their meaning depends on the kind.
    pub values: Vec<f32>,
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

impl SavedCompartment {
    fn is_valid(&self) -> bool {
        self.volume.is_finite() && self.volume >= 0.0
    }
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
        let max_bytes =
            if bytes.get(1) == Some(&BODY_WITH_PARTS) { MAX_BYTES_WITH_PARTS } else { MAX_PACKET_BYTES };
        let saved = decode(SAVE_VERSION, max_bytes, bytes)?;
        let valid = match &saved {
            Self::Body(kinematics) => kinematics.is_valid(),
            Self::Water(water) => water.is_valid(),
            Self::WaterWithFetch(water, fetch) => water.is_valid() && WindWaves::FETCH.check(*fetch).is_ok(),
            Self::WaterWithWind(water, fetch, wind) => {
                water.is_valid() && WindWaves::FETCH.check(*fetch).is_ok() && wind.is_valid()
            }
            Self::BodyWithWater(kinematics, water) => {
                kinematics.is_valid() && water.iter().all(SavedCompartment::is_valid)
            }
            Self::BodyWithParts(kinematics, water, parts) => {
                kinematics.is_valid()
                    && water.iter().all(SavedCompartment::is_valid)
                    && parts.iter().flat_map(|part| &part.values).all(|value| value.is_finite())
            }
        };
        if valid { Ok(saved) } else { Err(DecodeError::OutOfRange) }
    }
}
