//! Slamming: the blow that a hull takes as it enters the water.
//!
//! As more of it gets wet, its added mass grows. That new water was at rest, and takes its momentum
//! from the body (von Kármán, NACA TN 321).

use glam::Vec3;

use crate::drag::DragPreset;

/// The water at rest that the body collides with when its added mass grows by `gained`.
pub(super) fn struck_mass(gained: Vec3, drag: &DragPreset) -> Vec3 {
    gained * drag.slamming as f32
}

/// The share of the body's speed that the new added mass starts with. With a weak slam, the body
/// has not paid for all of it.
pub(super) fn joining_share(drag: &DragPreset) -> f32 {
    (drag.slamming / drag.added_mass.max(drag.slamming).max(1e-9)) as f32
}
