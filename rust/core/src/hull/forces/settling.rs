//! Calms a hull that is so light for its size that it would hop on the surface. See
//! [`crate::loads::stabilization`].

use glam::Vec3;

use crate::Inertia;
use crate::calibration::HULL_SETTLING_SHARE;
use crate::spatial::Twist;

/// Shares a body's momentum with the water that it has begun to carry.
pub(super) fn pick_up_water(motion: Twist, before: &Inertia, now: &Inertia) -> Twist {
    let mobility = |inertia: &Inertia| inertia.inverse_tensor.diagonal().element_sum();
    let spin_kept = if mobility(now) < mobility(before) { mobility(now) / mobility(before) } else { 1.0 };
    Twist { linear: motion.linear * (before.mass / now.mass).min(1.0), angular: motion.angular * spin_kept }
}

/// Takes a share of the bobbing and rocking away, by a damper of `coefficient` N·s/m along `up`.
pub(super) fn settle(motion: Twist, inertia: &Inertia, up: Vec3, coefficient: f32, dt: f32) -> Twist {
    if coefficient <= 0.0 {
        return motion;
    }
    let stopped_mass = HULL_SETTLING_SHARE * coefficient * dt;
    let share = stopped_mass / (inertia.mass + stopped_mass);
    // The turn about the vertical that has the body's angular momentum about it. Keeping the
    // angular velocity instead could add energy to a tilted body.
    let per_turn = inertia.momentum(up);
    let turning = up * (per_turn.dot(motion.angular) / per_turn.dot(up).max(f32::MIN_POSITIVE));
    Twist {
        linear: motion.linear - motion.linear.project_onto_normalized(up) * share,
        angular: motion.angular.lerp(turning, share),
    }
}
