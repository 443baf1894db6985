//! The loads of anything that gives lift and drag: a rudder, an oar's blade or a sail.

use glam::Vec3;

use crate::foil::{Foil, LIFT_SLOPE, coefficients};
use crate::loads::Loads;

/// m/s through the water or the air below which a blade does nothing. The least force on every tick would keep
/// an engine from putting a plain rigid body to sleep.
pub(super) const MIN_SPEED: f32 = 0.01;

/// Adds the force on a foil at the end of `arm`, and returns what it is at the present velocity. `flow` is the
/// water's velocity less the foil's own motion within the body.
///
/// At a small angle the force is nearly all drag, and its damper would miss how steeply the lift
/// grows with a sideways slip. A second one across the motion, with no force yet, makes that up.
pub(super) fn add_foil(foil: &Foil, arm: Vec3, flow: Vec3, density: f32, loads: &mut Loads) -> Vec3 {
    let attack = foil.attack(loads.body().velocity_at(arm) - flow);
    if attack.speed < MIN_SPEED {
        return Vec3::ZERO;
    }
    let (lift, drag) = coefficients(attack.angle);
    let scale = 0.5 * density * foil.area * attack.speed;
    let resultant = attack.across * lift + attack.heading * drag;
    add_resultant(arm, resultant, drag, scale, flow, loads);
    let missing_slope = LIFT_SLOPE * attack.angle.cos() - lift * lift / drag;
    if missing_slope > 0.0 {
        loads.add_damper(arm, attack.across, scale * missing_slope, flow);
    }
    -resultant * (scale * attack.speed)
}

/// Adds lift and drag as one damper. `resultant` is their coefficients as a vector, `drag` is that of the drag alone,
/// which must be above 0, and `scale` is ½ × density × area × speed.
///
/// Lift is at right angles to the motion, so alone it is no damper. But lift and drag together
/// always point partly against the motion. So one damper along their sum gives exactly that force.
pub(super) fn add_resultant(
    arm: Vec3,
    resultant: Vec3,
    drag: f32,
    scale: f32,
    flow: Vec3,
    loads: &mut Loads,
) {
    let (direction, size) = resultant.normalize_and_length();
    loads.add_damper(arm, direction, scale * size * size / drag, flow);
}
