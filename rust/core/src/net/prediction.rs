//! Keeps a boat that is simulated ahead of its authority on that authority's track.
//!
//! The boat takes its usual steps, so it feels scripts' forces and the level's walls. Its recent track is kept. A
//! snapshot tells how wrong that track was a moment ago, and the rest of the track is moved to match. The boat then
//! closes the gap to the end of that track, a little on each tick.
//!
//! Only its place and heading on the water are corrected in this way. It floats on the same waves as the authority's
//! boat, so its height and tilt agree by themselves, and news that is half a bob old would only rock it.

use std::collections::VecDeque;

use glam::{Quat, Vec3};

use super::boat::turn_between;
use super::{BoatState, Kinematics, Timeline};
use crate::spatial::Twist;

/// Seconds of track that are kept: the greatest lead, and a little.
const HISTORY: f64 = 1.25;
/// Metres or radians, and the same a second. Less error is rounding, and must not keep a boat awake.
const TOLERANCE: f32 = 4e-3;
/// Seconds in which the water takes away an error of sideways speed or of the rate of turn. A calibration.
const SIDEWAYS_DECAY_TIME: f32 = 0.5;
/// m/s of error that may be a collision which came at another moment here, and the seconds by which it may have.
const BLOW_SPEED: f32 = 0.5;
const BLOW_WINDOW: f64 = 0.1;
/// An error of height or tilt is corrected when it has passed these metres or radians for this many seconds, as when
/// the boat has capsized or dived only on its authority.
const MAX_HEIGHT_ERROR: f32 = 0.2;
const MAX_TILT_ERROR: f32 = 0.35;
const UPSET_TIME: f64 = 0.4;
/// Seconds in which the gap is closed, and in which the speed of that changes.
const CLOSING_TIME: f32 = 0.1;
const EASING_TIME: f32 = 0.025;
/// The most that a correction moves the boat, in m/s and in metres a tick, and the radians a second that it turns it.
const MAX_CLOSING_SPEED: f32 = 5.4;
const MAX_SHIFT: f32 = 0.09;
const MAX_CLOSING_SPIN: f32 = 2.0;
/// Metres of gap that are jumped over instead.
const MAX_GAP: f32 = 20.0;
/// A gap of over these metres that lasts these seconds is held open by something that the authority lacks.
const OPEN_GAP: f32 = 0.25;
const BLOCKED_TIME: f32 = 0.6;

/// What to do to the boat on one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Correction {
    /// Its new pose, and the motion of its origin.
    pub kinematics: Kinematics,
    /// Whether it is put there, and does not travel.
    pub is_teleport: bool,
}

/// One predicted boat. All times are by its authority's clock.
#[derive(Clone, Debug, Default)]
pub struct Prediction {
    /// Where the authority's boat is now believed to be on each recent tick.
    track: VecDeque<(f64, Kinematics)>,
    /// Those that the track has yet to reach, and the time of the last one that it has.
    snapshots: Timeline<BoatState>,
    compared: Option<f64>,
    epoch: u8,
    /// From the boat to the end of the track, as a shift and a turn; and how fast that is being closed.
    gap: Twist,
    closing: Twist,
    /// Since when its height or its tilt has been wrong.
    upset_since: Option<f64>,
    /// Seconds for which the gap has been open.
    open_for: f32,
}

impl Prediction {
    /// For a boat that was last shown from a snapshot of that [`BoatState::epoch`].
    pub fn new(epoch: u8) -> Self {
        Self { epoch, ..Self::default() }
    }

    /// Takes a snapshot.
    pub fn hear(&mut self, time: f64, state: BoatState) {
        self.snapshots.push(time, state);
    }

    /// Whether it should pass through obstacles, since one is keeping it from the track.
    pub fn is_blocked(&self) -> bool {
        self.open_for > BLOCKED_TIME
    }

    /// Takes the `boat` on the tick at `time`, after a step of `dt`. `None` leaves it as it is.
    pub fn correct(&mut self, time: f64, dt: f32, boat: &Kinematics) -> Option<Correction> {
        // While the clock gains or loses its lead, more or less time passes than the boat was stepped by.
        let skipped = self.track.back().map_or(0.0, |(last, _)| (time - last) as f32 - dt);
        let skip =
            Twist { linear: boat.velocity.with_y(0.0) * skipped, angular: boat.spin * Vec3::Y * skipped };
        self.track.retain(|(then, _)| (time - HISTORY..time).contains(then));
        self.track.push_back((time, moved(&moved(boat, skip), self.gap)));

        let snapshot = self.due_snapshot(time);
        if let Some((then, state)) = snapshot.filter(|(_, state)| state.epoch != self.epoch) {
            self.epoch = state.epoch;
            return Some(self.jump(time, state.kinematics().after((time - then) as f32)));
        }
        snapshot.into_iter().for_each(|(then, state)| self.compare(then, &state.kinematics()));

        let goal = self.track.back()?.1;
        let gap = Twist {
            linear: goal.position - boat.position,
            angular: turn_between(boat.rotation, goal.rotation),
        };
        if gap.linear.length() > MAX_GAP {
            return Some(self.jump(time, goal));
        }
        let step = self.close(gap - skip, dt);
        let step = Twist {
            linear: (skip.linear + step.linear).clamp_length_max(MAX_SHIFT.min(MAX_CLOSING_SPEED * dt)),
            angular: skip.angular + step.angular,
        };
        self.gap = gap - step;
        self.open_for = if self.gap.linear.length() > OPEN_GAP { self.open_for + dt } else { 0.0 };

        // Its velocity is corrected at once, but keeps its angle to a hull that has yet to be turned.
        let unturned = moved(&goal, Twist { linear: Vec3::ZERO, angular: -self.gap.angular });
        let kinematics = Kinematics { velocity: unturned.velocity, spin: unturned.spin, ..moved(boat, step) };
        let changes = [
            step.linear / dt,
            step.angular / dt,
            kinematics.velocity - boat.velocity,
            kinematics.spin - boat.spin,
        ];
        let is_needed = changes.iter().any(|change| change.length() > 0.5 * TOLERANCE);
        (is_needed && kinematics.is_valid()).then_some(Correction { kinematics, is_teleport: false })
    }

    /// The newest that the track has reached, once.
    fn due_snapshot(&mut self, time: f64) -> Option<(f64, BoatState)> {
        self.snapshots.forget_before(time);
        let ((then, state), _) = self.snapshots.around(time).filter(|((then, _), _)| *then <= time)?;
        (self.compared.replace(then) != Some(then)).then_some((then, *state))
    }

    fn jump(&mut self, time: f64, kinematics: Kinematics) -> Correction {
        self.track = [(time, kinematics)].into();
        (self.gap, self.closing, self.upset_since, self.open_for) = Default::default();
        Correction { kinematics, is_teleport: true }
    }

    /// Moves the track so that it goes through `truth` at `time`.
    fn compare(&mut self, time: f64, truth: &Kinematics) {
        let Some(believed) = self.track_at(time) else { return };
        let turn = truth.rotation * believed.rotation.inverse();
        let yaw = Quat::from_xyzw(0.0, turn.y, 0.0, turn.w);
        let yaw = if yaw.length_squared() > 1e-6 { yaw.normalize() } else { Quat::IDENTITY };
        let shift = truth.position - believed.position;
        let is_upset = shift.y.abs() > MAX_HEIGHT_ERROR || turn.angle_between(yaw) > MAX_TILT_ERROR;
        self.upset_since = is_upset.then(|| self.upset_since.unwrap_or(time));
        let is_whole = self.upset_since.take_if(|since| time - *since >= UPSET_TIME).is_some();
        let (shift, turn) = if is_whole { (shift, turn) } else { (shift.with_y(0.0), yaw) };

        let moving = self.most_like(time, truth).unwrap_or(believed);
        let velocity = (truth.velocity - yaw * moving.velocity).with_y(0.0);
        let rate_of_turn = truth.spin.y - moving.spin.y;
        let angle = turn_between(Quat::IDENTITY, turn).length();
        if shift.length().max(angle).max(velocity.length()).max(rate_of_turn.abs()) < TOLERANCE {
            return;
        }

        // An error of the speed ahead lasts. The others die away, and add up to only `faded_time` times themselves.
        let ahead = (truth.rotation * Vec3::Z).with_y(0.0).normalize_or_zero();
        let surge = ahead * velocity.dot(ahead);
        for (then, point) in &mut self.track {
            let age = (*then - time).max(0.0) as f32;
            let kept = (-age / SIDEWAYS_DECAY_TIME).exp();
            let faded_time = SIDEWAYS_DECAY_TIME * (1.0 - kept);
            let veer = Quat::from_rotation_y(rate_of_turn * faded_time);
            let travelled = yaw * (point.position - believed.position);
            *point = Kinematics {
                position: believed.position
                    + shift
                    + travelled
                    + surge * age
                    + (velocity - surge) * faded_time,
                rotation: (veer * turn * point.rotation).normalize(),
                velocity: veer * (yaw * point.velocity + surge + (velocity - surge) * kept),
                spin: yaw * point.spin + Vec3::Y * rate_of_turn * kept,
            };
        }
    }

    fn track_at(&self, time: f64) -> Option<Kinematics> {
        let after = self.track.partition_point(|(then, _)| *then < time);
        let ((start, from), (end, to)) = (self.track.get(after.checked_sub(1)?)?, self.track.get(after)?);
        Some(from.towards(to, (end - start) as f32, ((time - start) / (end - start)) as f32))
    }

    /// If the two boats have struck something a few ticks apart, the point of the track on the same side of the blow
    /// as `truth`. Their whole difference of velocity would otherwise be taken for an error.
    fn most_like(&self, time: f64, truth: &Kinematics) -> Option<Kinematics> {
        let error = |point: &Kinematics| (truth.velocity - point.velocity).with_y(0.0).length();
        let own_error = error(&self.track_at(time)?);
        let near = self.track.iter().filter(|(then, _)| (then - time).abs() <= BLOW_WINDOW);
        let best = near.map(|(_, point)| *point).min_by(|a, b| error(a).total_cmp(&error(b)))?;
        (own_error - error(&best) > BLOW_SPEED).then_some(best)
    }

    /// This tick's share of the gap.
    fn close(&mut self, gap: Twist, dt: f32) -> Twist {
        let (time, share) = (CLOSING_TIME.max(2.0 * dt), dt / (EASING_TIME + dt));
        let ease = |rate: Vec3, gap: Vec3, most: f32| rate.lerp((gap / time).clamp_length_max(most), share);
        self.closing = Twist {
            linear: ease(self.closing.linear, gap.linear, MAX_CLOSING_SPEED),
            angular: ease(self.closing.angular, gap.angular, MAX_CLOSING_SPIN),
        };
        Twist { linear: self.closing.linear * dt, angular: self.closing.angular * dt }
    }
}

/// Shifted and turned by `by`. Its velocities turn with its heading.
fn moved(boat: &Kinematics, by: Twist) -> Kinematics {
    let yaw = Quat::from_rotation_y(by.angular.y);
    Kinematics {
        position: boat.position + by.linear,
        rotation: (Quat::from_scaled_axis(by.angular) * boat.rotation).normalize(),
        velocity: yaw * boat.velocity,
        spin: yaw * boat.spin,
    }
}
