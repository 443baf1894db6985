//! The state of a body or a water in full precision, for save games.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::packet::{are_valid, decode, encode};
use super::{DecodeError, Kinematics, MAX_PACKET_BYTES, PartState, WaterConditions, WindSettings};
use crate::water::{TIME, Wave, WindWaves};

/// The first byte of every saved state that is written. Every earlier version stays readable.
pub const SAVE_VERSION: u8 = 2;
/// The version that had no checksum, and is the same in all else.
const UNCHECKED_VERSION: u8 = 1;
/// The kind bytes of [`Saved::BodyWithParts`] and [`Saved::Vessel`], which alone may be longer than a packet.
const KINDS_WITH_PARTS: [u8; 2] = [4, 6];
/// Their most bytes: over 10,000 parts.
const MAX_BYTES_WITH_PARTS: usize = 1 << 20;

/// Stored as a version byte, then postcard, and then the CRC-32 of both. New kinds go at the end, and no field may
/// move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Saved {
    /// Its velocity is that of the centre of mass.
    Body(Kinematics),
    /// A water.
    Water(SavedWater),
    /// A water whose wind has this fetch, in metres. One with an endless fetch is saved as [`Self::Water`].
    WaterWithFetch(SavedWater, f64),
    /// A body with water aboard, and each of its compartments. [`Self::Vessel`] has taken its place.
    BodyWithWater(Kinematics, Vec<SavedCompartment>),
    /// A body with sails, oars or lines. [`Self::Vessel`] has taken its place.
    BodyWithParts(Kinematics, Vec<SavedCompartment>, Vec<SavedPart>),
    /// A water with a wind of its own or with gusts, and its fetch.
    WaterWithWind(SavedWater, f64, WindSettings),
    /// A body and its parts. One without any is saved as [`Self::Body`].
    Vessel(Kinematics, Vec<PartState>),
}

/// One part of a [`Saved::BodyWithParts`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SavedPart {
    /// [`super::id_of`] its path within the body.
    pub id: u32,
    /// What kind of part it is: 0 a sail, 1 an oar and 2 a line.
    pub kind: u8,
    /// A sail's or a line's two controls, and then the part's state.
    pub values: Vec<f32>,
}

/// The water in one compartment of a [`Saved::BodyWithWater`].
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

impl From<SavedPart> for PartState {
    fn from(SavedPart { id, kind, values }: SavedPart) -> Self {
        const OAR: u8 = 1;
        let mut controls: Vec<f64> = values.into_iter().map(f64::from).collect();
        let state = controls.split_off(if kind == OAR { 0 } else { controls.len().min(2) });
        Self { id, kind, controls, state, ..Self::default() }
    }
}

impl From<SavedCompartment> for PartState {
    fn from(SavedCompartment { id, volume, has_leaked_in }: SavedCompartment) -> Self {
        Self { id, kind: Self::COMPARTMENT, state: vec![volume, has_leaked_in.into()], ..Self::default() }
    }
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
        let mut bytes = encode(SAVE_VERSION, self);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The pose, the motion and the parts of any kind of body. `None` for a water.
    pub fn into_vessel(self) -> Option<(Kinematics, Vec<PartState>)> {
        let (kinematics, water, parts) = match self {
            Self::Vessel(kinematics, parts) => return Some((kinematics, parts)),
            Self::Body(kinematics) => (kinematics, Vec::new(), Vec::new()),
            Self::BodyWithWater(kinematics, water) => (kinematics, water, Vec::new()),
            Self::BodyWithParts(kinematics, water, parts) => (kinematics, water, parts),
            Self::Water(_) | Self::WaterWithFetch(..) | Self::WaterWithWind(..) => return None,
        };
        let water = water.into_iter().map(PartState::from);
        Some((kinematics, water.chain(parts.into_iter().map(PartState::from)).collect()))
    }

    /// Reads what [`Self::encode`] wrote, in this release or an earlier one.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let has_parts = bytes.get(1).is_some_and(|kind| KINDS_WITH_PARTS.contains(kind));
        let max_bytes = if has_parts { MAX_BYTES_WITH_PARTS } else { MAX_PACKET_BYTES };
        let saved = match bytes.first() {
            _ if bytes.len() > max_bytes => return Err(DecodeError::TooLong),
            Some(&SAVE_VERSION) => decode(SAVE_VERSION, without_checksum(bytes)?)?,
            _ => decode(UNCHECKED_VERSION, bytes)?,
        };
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
            Self::Vessel(kinematics, parts) => kinematics.is_valid() && parts.iter().all(PartState::is_valid),
        };
        if valid { Ok(saved) } else { Err(DecodeError::OutOfRange) }
    }
}

fn without_checksum(bytes: &[u8]) -> Result<&[u8], DecodeError> {
    match bytes.split_last_chunk() {
        Some((body, &checksum)) if crc32fast::hash(body) == u32::from_le_bytes(checksum) => Ok(body),
        _ => Err(DecodeError::Malformed),
    }
}
