//! Bodies that lie on other bodies. Their snapshots are in their carrier's space, so that they keep their place on
//! its deck whichever moment of the carrier a peer shows.

use std::collections::VecDeque;

use glam::Vec3;

use super::{BoatState, BoatTrack, Kinematics};

/// Changes of carrier that may be waiting to be shown; more is a flood.
const MAX_LEGS: usize = 8;
/// Metres or radians, and the same a second, within which cargo lies still.
const RESTING_MOVE: f32 = 4e-3;
const RESTING_SPEED: f32 = 0.05;

impl Kinematics {
    /// As it is seen from `carrier`. Both velocities must be those of the origins.
    pub fn within(&self, carrier: &Self) -> Self {
        let (inverse, arm) = (carrier.rotation.inverse(), self.position - carrier.position);
        Self {
            position: inverse * arm,
            rotation: (inverse * self.rotation).normalize(),
            velocity: inverse * (self.velocity - carrier.velocity - carrier.spin.cross(arm)),
            spin: inverse * (self.spin - carrier.spin),
        }
    }

    /// The reverse of [`Self::within`].
    pub fn carried_by(&self, carrier: &Self) -> Self {
        let arm = carrier.rotation * self.position;
        Self {
            position: carrier.position + arm,
            rotation: (carrier.rotation * self.rotation).normalize(),
            velocity: carrier.velocity + carrier.spin.cross(arm) + carrier.rotation * self.velocity,
            spin: carrier.spin + carrier.rotation * self.spin,
        }
    }

    /// The pose `rest` with no motion, if it only trembles about that. Then there is nothing to send.
    pub fn resting_at(&self, rest: &Self) -> Option<Self> {
        let is_near = self.position.distance(rest.position) < RESTING_MOVE
            && super::boat::turn_between(rest.rotation, self.rotation).length() < RESTING_MOVE;
        let is_slow = self.velocity.length().max(self.spin.length()) < RESTING_SPEED;
        (is_near && is_slow).then_some(Self { velocity: Vec3::ZERO, spin: Vec3::ZERO, ..*rest })
    }
}

/// A body at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Shown {
    /// In its carrier's space, or else the world's.
    pub kinematics: Kinematics,
    /// The snapshot in force.
    pub state: BoatState,
    /// Whether it got there by a teleport.
    pub is_teleport: bool,
}

/// The path of a body that may be put on a carrier and taken off again. Each leg of it is in one space.
#[derive(Clone, Debug, Default)]
pub struct Journey {
    legs: VecDeque<Leg>,
    /// Of the snapshot that was last shown.
    epoch: Option<u8>,
    is_continuous: bool,
}

#[derive(Clone, Debug)]
struct Leg {
    start: f64,
    end: f64,
    carrier: Option<u32>,
    track: BoatTrack,
}

impl Journey {
    /// Returns false for a stale snapshot, and drops it.
    pub fn push(&mut self, time: f64, carrier: Option<u32>, state: BoatState) -> bool {
        if self.legs.back().is_some_and(|leg| leg.end >= time) {
            return false;
        }
        if self.legs.back().is_none_or(|leg| leg.carrier != carrier) {
            if self.legs.len() == MAX_LEGS {
                self.legs.pop_back();
            }
            self.legs.push_back(Leg { start: time, end: time, carrier, track: BoatTrack::default() });
        }
        self.legs.back_mut().is_some_and(|leg| {
            leg.end = time;
            leg.track.push(time, state)
        })
    }

    /// The newest snapshot, and its carrier.
    pub fn newest(&self) -> Option<(&BoatState, Option<u32>)> {
        self.legs.back().and_then(|leg| Some((leg.track.newest()?, leg.carrier)))
    }

    /// The [`BoatState::epoch`] that was last shown.
    pub fn shown_epoch(&self) -> Option<u8> {
        self.epoch
    }

    /// Drops what is no longer needed to show `time`, and returns the carrier at that moment.
    pub fn advance(&mut self, time: f64) -> Option<u32> {
        while self.legs.get(1).is_some_and(|next| next.start <= time) {
            self.legs.pop_front();
            self.is_continuous = false;
        }
        let leg = self.legs.front_mut()?;
        leg.track.forget_before(time);
        leg.carrier
    }

    /// For a body that something else has been moving. It will be eased back to its path.
    pub fn interrupt(&mut self) {
        (self.epoch, self.is_continuous) = (self.newest().map(|(state, _)| state.epoch), false);
    }

    /// After [`Self::advance`]; see [`BoatTrack::show`]. `drifted` is where the body would be if it just carried on,
    /// in the same space. It is eased across from there when a leg begins.
    pub fn show(&mut self, time: f64, interval: f64, drifted: impl FnOnce() -> Kinematics) -> Option<Shown> {
        let track = &mut self.legs.front_mut()?.track;
        let (mut kinematics, state, _) = track.show(time, interval)?;
        let is_teleport = self.epoch.replace(state.epoch) != Some(state.epoch);
        if !std::mem::replace(&mut self.is_continuous, true) && !is_teleport {
            let drifted = drifted();
            track.ease(&drifted, &kinematics);
            (kinematics.position, kinematics.rotation) = (drifted.position, drifted.rotation);
        }
        Some(Shown { kinematics, state, is_teleport })
    }
}
