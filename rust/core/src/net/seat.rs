//! Where a rider is on a boat.

use std::f32::consts::TAU;

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

/// Millimetres from the boat's origin: a kilometre.
const MAX_DISTANCE: u32 = 1_000_000;
/// Metres between two snapshots that are a teleport.
const MAX_STRIDE: f32 = 3.0;

/// A rider's place in a boat's own space. It holds no mass, so that no peer can claim one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    /// The [`super::id_of`] the boat.
    pub boat: u32,
    millimetres: IVec3,
    /// In 65,536ths of a turn.
    heading: u16,
    /// False in mid-jump.
    pub standing: bool,
}

impl Seat {
    /// `heading` is in radians about the vertical, from the boat's own.
    pub fn new(boat: u32, place: Vec3, heading: f32, standing: bool) -> Self {
        let heading = (heading / TAU * 65536.0).round() as i32 as u16;
        Self { boat, millimetres: (place * 1e3).round().as_ivec3(), heading, standing }
    }

    /// Metres.
    pub fn place(&self) -> Vec3 {
        self.millimetres.as_vec3() / 1e3
    }

    /// Radians.
    pub fn heading(&self) -> f32 {
        f32::from(self.heading) / 65536.0 * TAU
    }

    /// For [`super::Timeline::blend`]. Boarding, leaving and teleports happen at once.
    pub fn mix(from: &Option<Self>, to: &Option<Self>, share: f64) -> Option<Self> {
        let walked = |(a, b): &(Self, Self)| a.boat == b.boat && a.place().distance(b.place()) < MAX_STRIDE;
        let Some((a, b)) = from.zip(*to).filter(walked) else { return *from };
        let turn = f32::from(b.heading.wrapping_sub(a.heading) as i16) / 65536.0 * TAU;
        Some(Self::new(
            a.boat,
            a.place().lerp(b.place(), share as f32),
            a.heading() + turn * share as f32,
            a.standing,
        ))
    }

    pub(super) fn is_valid(&self) -> bool {
        self.millimetres.to_array().iter().all(|part| part.unsigned_abs() <= MAX_DISTANCE)
    }
}
