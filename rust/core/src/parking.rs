//! Holds a braked vehicle at its spot on a deck.
//!
//! Wheels that are rays only damp their slip, so they creep under any lasting force, such as a ferry's
//! acceleration or its heel. A spring to the spot gives them the static friction that they lack.

use glam::Vec3;

/// Radians a second. It keeps a car within 1 cm at a tenth of gravity.
const STIFFNESS: f32 = 10.0;
/// Radians a tick, to which that is lowered for long ticks.
const MAX_STIFFNESS_PER_TICK: f32 = 0.5;
/// m/s over the deck. A faster vehicle is still stopping.
pub const MAX_PARKED_SPEED: f32 = 1.0;

/// For a vehicle that is `offset` from its spot, and whose brakes hold up to `grip` m/s². Returns the
/// acceleration that holds it, and the offset that remains once the spot has slipped after it.
pub fn hold(offset: Vec3, grip: f32, dt: f32) -> (Vec3, Vec3) {
    let spring = STIFFNESS.min(MAX_STIFFNESS_PER_TICK / dt).powi(2);
    let offset = offset.clamp_length_max(grip / spring);
    (-spring * offset, offset)
}
