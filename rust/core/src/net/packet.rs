//! The wire format, in postcard. Nothing that is read from it is trusted.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::WindSettings;
use super::{BoatState, Helm, Seat, WaterClock, WaterConditions};
use crate::water::{MAX_LISTED_WAVES, TIME, Wave, WindWaves};

/// The first byte of every packet. Peers talk only if theirs are equal. Saved states have a version
/// of their own, so a change to the wire format leaves save games readable.
pub const PACKET_VERSION: u8 = 1;
/// Longer ones are refused unread. The longest honest one lists 64 waves in 3.1 kB.
pub const MAX_PACKET_BYTES: usize = 4096;
/// Entries in one packet. They then fit one datagram of 1,200 bytes.
const ENTRIES_PER_PACKET: usize = 16;

/// Why bytes are not a packet or a saved state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecodeError {
    /// There are more than [`MAX_PACKET_BYTES`].
    TooLong,
    /// They are of this other format version.
    Version(u8),
    /// They end early, go on past the end, or make no sense.
    Malformed,
    /// A number is not finite, or is beyond its limit.
    OutOfRange,
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong => write!(f, "it is longer than {MAX_PACKET_BYTES} bytes"),
            Self::Version(version) => {
                write!(f, "it has format version {version}, which this release of the addon cannot read")
            }
            Self::Malformed => f.write_str("it is cut short or damaged"),
            Self::OutOfRange => f.write_str("it holds a number that is not finite or is out of range"),
        }
    }
}

impl std::error::Error for DecodeError {}

/// One piece of news. Each `u32` is the [`id_of`] the node that it is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Entry {
    /// The sender is ready to be sent to.
    Hello,
    /// From a boat's authority.
    Boat(u32, BoatState),
    /// From the peer at a boat's helm, to its authority.
    Helm(u32, Helm),
    /// From a character's authority to the boat's, which passes it on. `None` is off the boat.
    Rider(u32, Option<Seat>),
    /// From a water's authority.
    Clock(u32, WaterClock),
    /// From a water's authority.
    Weather(u32, WaterConditions),
    /// From a water's authority: the waves that are listed by hand. It is too long to repeat, so it
    /// must be sent reliably.
    Waves(u32, Vec<Wave>),
    /// From a water's authority: the wind's fetch, in metres. Until one comes, it is endless.
    Fetch(u32, f64),
    /// From a water's authority: its own wind and its gusts. Until one comes, it has neither.
    Wind(u32, WindSettings),
}

/// What one peer tells another in one tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Packet {
    /// The sender's clock.
    pub microseconds: u64,
    /// The news.
    pub entries: Vec<Entry>,
}

impl Packet {
    /// As many packets as `entries` need, sent at `time` seconds.
    pub fn split(time: f64, entries: &[Entry]) -> impl Iterator<Item = Self> {
        let microseconds = (time * 1e6).round() as u64;
        entries
            .chunks(ENTRIES_PER_PACKET)
            .map(move |entries| Self { microseconds, entries: entries.to_vec() })
    }

    /// The sender's clock, in seconds.
    pub fn time(&self) -> f64 {
        self.microseconds as f64 * 1e-6
    }

    /// Its bytes.
    pub fn encode(&self) -> Vec<u8> {
        encode(PACKET_VERSION, self)
    }

    /// One bad entry refuses the whole packet.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let packet: Self = decode(PACKET_VERSION, MAX_PACKET_BYTES, bytes)?;
        let valid = TIME.check(packet.time()).is_ok() && packet.entries.iter().all(Entry::is_valid);
        if valid { Ok(packet) } else { Err(DecodeError::OutOfRange) }
    }
}

impl Entry {
    /// Whether a receiver would take it.
    pub fn is_valid(&self) -> bool {
        match self {
            Self::Hello => true,
            Self::Boat(_, state) => state.is_valid(),
            Self::Helm(_, helm) => helm.is_valid(),
            Self::Rider(_, seat) => seat.is_none_or(|seat| seat.is_valid()),
            Self::Clock(_, clock) => clock.is_valid(),
            Self::Weather(_, weather) => weather.is_valid(),
            Self::Waves(_, waves) => are_valid(waves),
            Self::Fetch(_, fetch) => WindWaves::FETCH.check(*fetch).is_ok(),
            Self::Wind(_, wind) => wind.is_valid(),
        }
    }
}

pub(super) fn are_valid(waves: &[Wave]) -> bool {
    waves.len() <= MAX_LISTED_WAVES && waves.iter().all(|wave| wave.checked().is_ok())
}

/// A number for a node's path that is the same on every peer: its 32-bit FNV-1a hash.
pub fn id_of(path: &str) -> u32 {
    path.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

pub(super) fn encode(version: u8, value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, vec![version]).expect("numbers and lists always serialise")
}

pub(super) fn decode<T: DeserializeOwned>(
    version: u8,
    max_bytes: usize,
    bytes: &[u8],
) -> Result<T, DecodeError> {
    match bytes {
        _ if bytes.len() > max_bytes => Err(DecodeError::TooLong),
        [first, body @ ..] if *first == version => match postcard::take_from_bytes(body) {
            Ok((value, [])) => Ok(value),
            _ => Err(DecodeError::Malformed),
        },
        [other, ..] => Err(DecodeError::Version(*other)),
        [] => Err(DecodeError::Malformed),
    }
}
