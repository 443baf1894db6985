//! A boat's snapshots, and its path between them.

use glam::{IVec3, Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::Timeline;

/// Metres from the origin, and m/s or radians a second. The latter fits three bytes in thousandths.
const MAX_DISTANCE: f32 = 1e9;
const MAX_SPEED: f32 = 1000.0;
/// Metres and radians in one tick that velocity does not explain, and that make a teleport.
const TELEPORT: (f32, f32) = (0.25, 0.5);
/// Seconds for which a boat carries on when snapshots stop, and over which it then slows to a halt.
const EXTRAPOLATION: (f32, f32) = (0.25, 0.25);
/// Seconds. A wrong guess fades as (1 + t/τ) exp(−t/τ), which starts without a jolt.
const CORRECTION_TIME: f32 = 0.08;

/// A body's pose and motion, in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Kinematics {
    /// Of its origin.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// m/s.
    pub velocity: Vec3,
    /// Radians a second.
    pub spin: Vec3,
}

impl Kinematics {
    /// Whether it is safe to hand to an engine.
    pub fn is_valid(&self) -> bool {
        let within = |vector: Vec3, most: f32| vector.abs().cmple(Vec3::splat(most)).all();
        within(self.position, MAX_DISTANCE)
            && within(self.velocity, MAX_SPEED)
            && within(self.spin, MAX_SPEED)
            && self.rotation.is_normalized()
    }

    /// Whether the body was put here, and did not come from `before` in `dt` by itself.
    pub fn is_teleport_from(&self, before: &Self, dt: f32) -> bool {
        let (expected, blow) = (before.after(dt), self.velocity.distance(before.velocity) * dt);
        expected.position.distance(self.position) > TELEPORT.0 + blow
            || expected.rotation.angle_between(self.rotation)
                > TELEPORT.1 + self.spin.distance(before.spin) * dt
    }

    /// Carried on for `seconds`. A boat's velocity turns with its heading.
    pub fn after(&self, seconds: f32) -> Self {
        let veer = |share: f32| Quat::from_rotation_y(self.spin.y * seconds * share) * self.velocity;
        Self {
            position: self.position + veer(0.5) * seconds,
            rotation: (Quat::from_scaled_axis(self.spin * seconds) * self.rotation).normalize(),
            velocity: veer(1.0),
            spin: self.spin,
        }
    }

    /// The cubic Hermite curve to `next`, which comes `span` seconds later.
    pub(super) fn towards(&self, next: &Self, span: f32, t: f32) -> Self {
        let curve = |chord: Vec3, start: Vec3, end: Vec3| {
            // A body that a script moves has no velocity, and goes in a straight line.
            let bend = if (start, end) == (Vec3::ZERO, Vec3::ZERO) { 0.0 } else { t * (1.0 - t) };
            chord * t + ((start * span - chord) * (1.0 - t) + (chord - end * span) * t) * bend
        };
        let turn = curve(turn_between(self.rotation, next.rotation), self.spin, next.spin);
        Self {
            position: self.position + curve(next.position - self.position, self.velocity, next.velocity),
            rotation: (Quat::from_scaled_axis(turn) * self.rotation).normalize(),
            velocity: self.velocity.lerp(next.velocity, t),
            spin: self.spin.lerp(next.spin, t),
        }
    }
}

/// The short way round, as an axis times an angle.
pub(super) fn turn_between(from: Quat, to: Quat) -> Vec3 {
    let turn = to * from.inverse();
    if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis()
}

/// What the helm is set to. Its form cannot hold more than full throttle or full lock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Helm([i8; 2]);

impl Helm {
    /// Each from -1 to 1. More is clamped, and NaN is 0.
    pub fn new(throttle: f64, steering: f64) -> Self {
        Self([throttle, steering].map(|value| (value.clamp(-1.0, 1.0) * 127.0).round() as i8))
    }

    /// The throttle and the steering.
    pub fn values(&self) -> [f64; 2] {
        self.0.map(|value| f64::from(value) / 127.0)
    }

    pub(super) fn is_valid(&self) -> bool {
        !self.0.contains(&i8::MIN)
    }
}

/// One snapshot of a boat: at most 46 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoatState {
    position: Vec3,
    /// In 32,767ths. Pairs of bytes, since postcard would spend three on most `i16`s.
    rotation: [[u8; 2]; 4],
    /// In thousandths.
    velocity: IVec3,
    spin: IVec3,
    /// Counts teleports. No path is drawn from one count to the next.
    pub epoch: u8,
    /// The peer that may steer, or 0.
    pub helm_peer: u32,
    /// What it is steered with.
    pub helm: Helm,
}

impl BoatState {
    /// Rounds the rotation to 0.004° and the velocities to thousandths.
    pub fn new(kinematics: &Kinematics, epoch: u8, helm_peer: u32, helm: Helm) -> Self {
        let thousandths = |vector: Vec3| (vector.clamp_length_max(MAX_SPEED) * 1e3).round().as_ivec3();
        Self {
            position: kinematics.position,
            rotation: kinematics
                .rotation
                .to_array()
                .map(|part| ((part * 32767.0).round() as i16).to_le_bytes()),
            velocity: thousandths(kinematics.velocity),
            spin: thousandths(kinematics.spin),
            epoch,
            helm_peer,
            helm,
        }
    }

    /// The pose and motion that it holds.
    pub fn kinematics(&self) -> Kinematics {
        let rotation = Vec4::from(self.rotation.map(|bytes| f32::from(i16::from_le_bytes(bytes))));
        Kinematics {
            position: self.position,
            rotation: Quat::from_vec4(rotation.normalize_or_zero()),
            velocity: self.velocity.as_vec3() / 1e3,
            spin: self.spin.as_vec3() / 1e3,
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        self.kinematics().is_valid() && self.helm.is_valid()
    }
}

/// Turns a boat's snapshots into a smooth path.
#[derive(Clone, Debug, Default)]
pub struct BoatTrack {
    timeline: Timeline<BoatState>,
    /// The time, the snapshot interval and the epoch that were last shown.
    shown: Option<(f64, f64, u8)>,
    /// What is left of wrong guesses: a shift and a turn.
    error: [Vec3; 2],
    /// The exp(−t/τ) part of that.
    fading: [Vec3; 2],
}

impl BoatTrack {
    /// Returns false for a stale snapshot, and drops it.
    pub fn push(&mut self, time: f64, state: BoatState) -> bool {
        let shown = |track: &Self| track.shown.and_then(|(time, interval, _)| track.path(time, interval));
        let before = shown(self);
        if !self.timeline.push(time, state) {
            return false;
        }
        // Where the news changes the past, the boat is eased across and not snapped.
        if let Some(((before, _), (after, _))) =
            before.zip(shown(self)).filter(|(a, b)| a.1.epoch == b.1.epoch)
        {
            self.ease(&before, &after);
        }
        true
    }

    /// For a boat whose path has jumped from one pose to another: it is shown at the first, and eased across.
    pub(super) fn ease(&mut self, from: &Kinematics, to: &Kinematics) {
        let jump = [from.position - to.position, turn_between(to.rotation, from.rotation)];
        [self.error, self.fading] = [self.error, self.fading].map(|old| [old[0] + jump[0], old[1] + jump[1]]);
    }

    pub(super) fn forget_before(&mut self, time: f64) {
        self.timeline.forget_before(time);
    }

    /// The newest snapshot.
    pub fn newest(&self) -> Option<&BoatState> {
        self.timeline.newest().map(|(_, state)| state)
    }

    /// The boat at `time`, the snapshot in force then, and whether it got there by a teleport.
    /// Snapshots of a moving boat are `interval` seconds apart.
    pub fn show(&mut self, time: f64, interval: f64) -> Option<(Kinematics, BoatState, bool)> {
        self.forget_before(time);
        let (mut kinematics, state) = self.path(time, interval)?;
        let last =
            self.shown.replace((time, interval, state.epoch)).filter(|(_, _, epoch)| *epoch == state.epoch);
        let elapsed = last.map_or(0.0, |(then, ..)| (time - then).abs() as f32 / CORRECTION_TIME);
        let kept = if last.is_some() { (-elapsed).exp() } else { 0.0 };
        self.error = [0, 1].map(|i| (self.error[i] + self.fading[i] * elapsed) * kept);
        self.fading = self.fading.map(|part| part * kept);
        kinematics.position += self.error[0];
        kinematics.rotation = (Quat::from_scaled_axis(self.error[1]) * kinematics.rotation).normalize();
        Some((kinematics, state, last.is_none()))
    }

    fn path(&self, time: f64, interval: f64) -> Option<(Kinematics, BoatState)> {
        let ((mut start, state), next) = self.timeline.around(time)?;
        let from = state.kinematics();
        let Some((end, next)) = next.filter(|(_, next)| next.epoch == state.epoch) else {
            let (elapsed, (full, slowing)) = ((time - start).max(0.0) as f32, EXTRAPOLATION);
            let slowed = (elapsed - full).clamp(0.0, slowing);
            return Some((from.after(elapsed.min(full) + slowed - 0.5 * slowed * slowed / slowing), *state));
        };
        // A boat at rest is seldom sent, and stayed so until just before the next snapshot.
        if (from.velocity, from.spin) == (Vec3::ZERO, Vec3::ZERO) {
            start = start.max(end - 2.0 * interval);
        }
        let share = ((time - start) / (end - start)).clamp(0.0, 1.0);
        // Velocities say little about a long gap, and would throw the curve wide.
        let span = ((end - start) as f32).min(4.0 * EXTRAPOLATION.0);
        Some((from.towards(&next.kinematics(), span, share as f32), *state))
    }
}
