//! The motion of a frozen body, which a script, an animation or a peer moves. Only its poses tell of it.

use glam::{Mat3, Quat, Vec3};

use crate::spatial::Twist;

/// Seconds of each of two stages of smoothing. An animation moves on frames and not on ticks, so one tick
/// may see it stand still and the next go twice as far.
const SMOOTHING_TIME: f32 = 0.07;
/// Metres, and radians. A body that strays farther from its course in one tick has been put there.
const MAX_STRAY: f32 = 2.0;
const MAX_TURN: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct HeldMotion {
    pose: Option<(Vec3, Mat3)>,
    stages: [Twist; 2],
}

impl HeldMotion {
    /// Starts from a motion that is known, for a body that may be frozen on the next tick.
    pub fn known(origin: Vec3, rotation: Mat3, motion: Twist) -> Self {
        Self { pose: Some((origin, rotation)), stages: [motion; 2] }
    }

    /// The velocity of the body's origin, and its spin.
    pub fn update(&mut self, origin: Vec3, rotation: Mat3, dt: f32) -> Twist {
        let Some((last_origin, last_rotation)) = self.pose.replace((origin, rotation)) else {
            return self.stages[1];
        };
        let turn = Quat::from_mat3(&(rotation * last_rotation.transpose()));
        let (moved, turned) = (origin - last_origin, (turn * turn.w.signum()).to_scaled_axis());
        let velocity = self.stages[1].linear;
        if moved.distance(velocity * dt) < MAX_STRAY + velocity.length() * SMOOTHING_TIME
            && turned.length() < MAX_TURN
        {
            let (mut target, step) =
                (Twist { linear: moved / dt, angular: turned / dt }, 1.0 - (-dt / SMOOTHING_TIME).exp());
            for stage in &mut self.stages {
                stage.linear = stage.linear.lerp(target.linear, step);
                stage.angular = stage.angular.lerp(target.angular, step);
                target = *stage;
            }
        }
        self.stages[1]
    }
}
