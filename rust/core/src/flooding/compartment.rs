//! One compartment, and the water in it.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::space::{Fill, Space};
use crate::calibration::CARGO_SETTLING_TIME;

/// Cargo displaces at most this many times the water that it floats in. Floaters would lift in any puddle.
const MAX_DISPLACED_SHARE: f32 = 4.0;
/// The water is levelled exactly after this many seconds, or a tilt of this many radians. In between, its surface
/// turns about its middle, and its weight stays where it is. That lag can only damp a roll.
const LEVELLING_TIME: f32 = 0.033;
const LEVELLING_TILT: f32 = 0.03;

/// A space that holds water.
#[derive(Clone, Debug)]
pub struct Compartment {
    /// Whether water passes over its rim.
    pub open_top: bool,
    /// m³/s out of it, or into it if negative.
    pub pump_rate: f32,
    /// m³ of its water that floating cargo takes the place of. The next tick uses it and sets it to 0.
    pub displaced: f32,
    /// What that was in this tick. The cargo presses on the body with the weight of so much water.
    pub(super) cargo: f32,
    pub(super) is_sea: bool,
    pub(super) space: Arc<Space>,
    pub(super) water: Contents,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Contents {
    /// m³. In doubles, since a tick's drip would be lost in a ship's flood.
    pub volume: f64,
    /// m³ that cargo displaces, smoothed. The water stands that much higher.
    pub displaced: f32,
    /// Of both together.
    pub fill: Fill,
    pub has_leaked_in: bool,
    /// The world's up when it was last levelled, and the seconds since.
    levelled_for: Vec3,
    age: f32,
}

impl Compartment {
    /// A dry one, with a closed top.
    pub fn new(space: Arc<Space>) -> Self {
        Self {
            open_top: false,
            pump_rate: 0.0,
            displaced: 0.0,
            cargo: 0.0,
            is_sea: false,
            space,
            water: Contents::default(),
        }
    }

    /// Its shape.
    pub fn space(&self) -> &Arc<Space> {
        &self.space
    }

    /// Gives it another shape. Water for which there is no more room is lost.
    pub fn set_space(&mut self, space: Arc<Space>) {
        (self.space, self.water.fill.area) = (space, 0.0);
        self.set_volume(self.water.volume);
    }

    /// m³ of water.
    pub fn volume(&self) -> f64 {
        self.water.volume
    }

    /// `volume` must not be NaN. It is kept between empty and full.
    pub fn set_volume(&mut self, volume: f64) {
        self.water.volume = volume.clamp(0.0, self.space.capacity().into());
    }

    /// Whether any of its water has come from the sea through an opening, and not by a pump or a script.
    pub fn has_leaked_in(&self) -> bool {
        self.water.has_leaked_in
    }

    /// For water that is put back as it was.
    pub fn set_leaked_in(&mut self, has_leaked_in: bool) {
        self.water.has_leaked_in = has_leaked_in;
    }

    /// Whether it is full, and is open to the outside, at once or through others that are full. If it is under the
    /// sea, its water is then simply the sea.
    pub fn is_part_of_sea(&self) -> bool {
        self.is_sea
    }

    /// Where its water lay in the last tick, or `None` if it was dry.
    pub fn fill(&self) -> Option<&Fill> {
        (!self.space.is_empty(self.water.fill.volume)).then_some(&self.water.fill)
    }

    /// Whether there is no room for more.
    pub fn is_full(&self) -> bool {
        self.space.is_full(self.occupied())
    }

    /// Runs the pump, makes way for cargo, and levels the water. Returns whether none of that changes anything.
    pub(super) fn begin_tick(&mut self, up: Vec3, dt: f32) -> bool {
        let (before, cargo) = (self.water.fill.volume, std::mem::take(&mut self.displaced));
        let unpumped = self.water.volume;
        self.set_volume(unpumped - f64::from(self.pump_rate) * f64::from(dt));
        let Contents { volume, displaced, has_leaked_in, fill, .. } = &mut self.water;
        if *volume == 0.0 {
            (*displaced, *has_leaked_in, fill.volume, fill.area) = (0.0, false, 0.0, 0.0);
            self.cargo = 0.0;
            return before == 0.0;
        }
        self.cargo = cargo.min(MAX_DISPLACED_SHARE * *volume as f32);
        *displaced += (self.cargo - *displaced) * dt / (dt + CARGO_SETTLING_TIME);
        *displaced = displaced.min(MAX_DISPLACED_SHARE * *volume as f32);
        if cargo == 0.0 && self.space.is_empty(*displaced) {
            *displaced = 0.0;
        }
        self.level_water(up, dt);
        self.water.fill.volume == before && self.water.volume == unpumped && cargo == 0.0
    }

    fn level_water(&mut self, up: Vec3, dt: f32) {
        let (volume, water) = (self.occupied(), &mut self.water);
        water.age += dt;
        if water.age < LEVELLING_TIME && up.distance(water.levelled_for) < LEVELLING_TILT {
            water.fill = self.space.refill(up, volume, &water.fill);
        } else {
            (water.fill, water.levelled_for, water.age) = (self.space.fill(up, volume, &water.fill), up, 0.0);
        }
    }

    /// The `up · p` of its surface, or of its lowest point if it is dry.
    pub(super) fn level(&self, up: Vec3) -> f32 {
        if self.water.fill.volume > 0.0 { up.dot(self.water.fill.surface) } else { self.space.span(up).0 }
    }

    /// m³ under its surface.
    pub(super) fn occupied(&self) -> f32 {
        (self.water.volume as f32 + self.water.displaced).min(self.space.capacity())
    }

    /// m³ that it can still take.
    pub(super) fn room(&self) -> f64 {
        (f64::from(self.space.capacity()) - self.water.volume - f64::from(self.water.displaced)).max(0.0)
    }

    /// Takes m³ that have come through an opening, or gives them if negative.
    pub(super) fn receive(&mut self, up: Vec3, volume: f64, has_leaked_in: bool) {
        self.set_volume(self.water.volume + volume);
        self.water.has_leaked_in |= has_leaked_in && volume > 0.0;
        self.water.fill = self.space.refill(up, self.occupied(), &self.water.fill);
    }
}
