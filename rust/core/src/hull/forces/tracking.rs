//! The side force that keeps a long hull on its course.
//!
//! Water that a drifting hull has pushed sideways leaves its stern with that momentum. That is a
//! force at the stern of speed × added mass per length × sideways speed (Lighthill, J. Fluid Mech. 9,
//! 1960). The opposite Munk moment, which makes real bare hulls wander, is left out.

use glam::Vec3;

use super::added_mass::AddedMass;
use crate::calibration::TRACKING_FACTOR;
use crate::drag::DragPreset;
use crate::hull::wetted::Wetted;
use crate::loads::PointDamper;
use crate::spatial::Twist;

/// `middle` is the arm to the middle of the hull.
pub(super) fn damper(
    wetted: &Wetted,
    added: &AddedMass,
    middle: Vec3,
    motion: Twist,
    drag: &DragPreset,
) -> PointDamper {
    let size = wetted.size;
    let (along, across) = if size.z >= size.x { (2, 0) } else { (0, 2) };
    let slenderness = 1.0 - size[across] / size[along];
    let per_length = added.mass.linear[across].max(0.0) / size[along];
    let speed = motion.linear[along];
    // Going astern, the bow is the end that the water leaves.
    let arm = Vec3::AXES[along] * (middle[along] - 0.5 * size[along].copysign(speed));
    let direction = Vec3::AXES[across];
    PointDamper {
        direction,
        lever: arm.cross(direction),
        coefficient: TRACKING_FACTOR * drag.planing_lift as f32 * slenderness * per_length * speed.abs(),
        speed: motion.at(arm)[across],
    }
}
