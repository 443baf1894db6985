//! The pressure on a hull in a river. See [`RiverFlow`].

use glam::Vec3;

use crate::spatial::Wrench;
use crate::water::RiverFlow;

/// From the `buoyancy` under a sloping surface, in world axes, to that in water which runs down that slope.
/// `displaced` is the kg of water that the hull takes the place of.
pub(super) fn in_current(buoyancy: Wrench, river: &RiverFlow, displaced: f32) -> Wrench {
    // On level water, pressure gives no force along the surface, and no torque about the vertical.
    let kept = 1.0 - river.share;
    Wrench {
        linear: buoyancy.linear * Vec3::new(kept, 1.0, kept) + river.acceleration * displaced,
        angular: buoyancy.angular * Vec3::new(1.0, kept, 1.0),
    }
}
