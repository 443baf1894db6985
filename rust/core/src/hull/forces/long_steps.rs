//! Keeps a hull's steady speed and turn right when steps are long, as they are in fast-forward.
//!
//! With long steps even an ordinary boat carries water to stay stable: at time scale 8, several
//! times its own mass (see [`crate::loads::stabilization`]). That water must not also add drag, nor
//! slide the boat outwards in a turn. The boat is still slower to gather speed.

use glam::{Quat, Vec3};

use crate::spatial::Twist;

/// Takes the water's `share` out of a loss of motion that is a rate times the mass.
pub(super) fn undo_drag(before: Twist, after: Twist, share: f32) -> Twist {
    Twist {
        linear: after.linear.lerp(before.linear, share),
        angular: after.angular.lerp(before.angular, share),
    }
}

/// Turns the water's `share` of the momentum with the hull, so that no force need do it. The speed,
/// and so the energy, stays the same.
pub(super) fn turn_with_hull(motion: Twist, up: Vec3, share: f32, dt: f32) -> Twist {
    let turn = Quat::from_axis_angle(up, share * motion.angular.dot(up) * dt);
    Twist { linear: turn * motion.linear, ..motion }
}
