//! The wire format, in postcard. Nothing that is read from it is trusted.

use std::fmt;

use postcard::ser_flavors::Size;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{BoatState, Helm, PartUpdate, Seat, WaterClock, WaterConditions, WindSettings};
use crate::water::{MAX_LISTED_WAVES, TIME, Wave, WindWaves};

/// The first byte of every packet. Peers talk only if theirs are equal. Saved states have a version
/// of their own, so a change to the wire format leaves save games readable.
pub const PACKET_VERSION: u8 = 2;
/// Longer ones are refused unread. The longest honest one lists 64 waves in 3.1 kB.
pub const MAX_PACKET_BYTES: usize = 4096;
/// Bytes of entries in a packet that has several. It then fits one datagram of 1,200 bytes, even if it is relayed.
const SHARED_PACKET_BYTES: usize = 1100;
/// Metres from its carrier's origin at which cargo can lie.
const MAX_CARGO_DISTANCE: f32 = 1000.0;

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
    /// To a boat's authority: whether the sender has that boat, and wants its snapshots.
    Want(u32, bool),
    /// From a boat's authority, in place of snapshots: the receiver may not see it.
    Hidden(u32),
    /// The answer to [`Self::Hello`]. The number changes when the sender has forgotten what it was asked for.
    Welcome(u64),
    /// From a body's authority: a snapshot in the space of the second body, which carries it.
    Cargo(u32, u32, BoatState),
    /// From a boat's authority: one of its parts.
    Part(u32, PartUpdate),
    /// As [`Self::Helm`], from a peer that predicts the boat. It counts from that time of the authority's clock.
    Order(u32, f64, Helm),
    /// From a boat's authority to the peer at its helm: the seconds that the helm's orders come later by the
    /// authority's clock than they were sent by their own. `None` while the boat is frozen or paused.
    OrderDelay(u32, Option<f64>),
    /// From the server: its clients, or none if they are too many to list.
    Peers(Vec<u32>),
    /// A packet between two clients that cannot reach each other. The id is the receiver's on the way to the server,
    /// and the sender's on the way from it.
    Relayed(u32, Vec<u8>),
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
        let mut rest = entries;
        std::iter::from_fn(move || {
            let mut bytes = 0;
            let fitting = rest.iter().take_while(|entry| {
                bytes += postcard::serialize_with_flavor(entry, Size::default()).unwrap_or(MAX_PACKET_BYTES);
                bytes <= SHARED_PACKET_BYTES
            });
            let entries = rest.split_off(..fitting.count().max(1))?;
            Some(Self { microseconds, entries: entries.to_vec() })
        })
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
        if bytes.len() > MAX_PACKET_BYTES {
            return Err(DecodeError::TooLong);
        }
        let packet: Self = decode(PACKET_VERSION, bytes)?;
        let valid = TIME.check(packet.time()).is_ok() && packet.entries.iter().all(Entry::is_valid);
        if valid { Ok(packet) } else { Err(DecodeError::OutOfRange) }
    }
}

impl Entry {
    /// Whether a receiver would take it.
    pub fn is_valid(&self) -> bool {
        match self {
            Self::Hello | Self::Want(..) | Self::Hidden(_) | Self::Welcome(_) | Self::Relayed(..) => true,
            Self::Boat(_, state) => state.is_valid(),
            Self::Helm(_, helm) => helm.is_valid(),
            Self::Rider(_, seat) => seat.is_none_or(|seat| seat.is_valid()),
            Self::Clock(_, clock) => clock.is_valid(),
            Self::Weather(_, weather) => weather.is_valid(),
            Self::Waves(_, waves) => are_valid(waves),
            Self::Fetch(_, fetch) => WindWaves::FETCH.check(*fetch).is_ok(),
            Self::Wind(_, wind) => wind.is_valid(),
            Self::Cargo(id, carrier, state) => {
                id != carrier
                    && state.is_valid()
                    && state.kinematics().position.length() <= MAX_CARGO_DISTANCE
            }
            Self::Part(_, update) => update.is_valid(),
            Self::Order(_, due, helm) => TIME.check(*due).is_ok() && helm.is_valid(),
            Self::OrderDelay(_, delay) => delay.is_none_or(|delay| TIME.check(delay).is_ok()),
            Self::Peers(peers) => peers.iter().all(|&peer| (2..=i32::MAX as u32).contains(&peer)),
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

pub(super) fn decode<T: DeserializeOwned>(version: u8, bytes: &[u8]) -> Result<T, DecodeError> {
    match bytes {
        [first, body @ ..] if *first == version => match postcard::take_from_bytes(body) {
            Ok((value, [])) => Ok(value),
            _ => Err(DecodeError::Malformed),
        },
        [other, ..] => Err(DecodeError::Version(*other)),
        [] => Err(DecodeError::Malformed),
    }
}
