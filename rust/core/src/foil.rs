//! A rudder or a keel: a symmetric foil twice as deep as it is long.

use std::f32::consts::{PI, SQRT_2, TAU};

use glam::Vec3;

use crate::calibration::{PROFILE_DRAG, STALL_ANGLES};
use crate::limits::Limit;
use crate::ramp::ramp;

/// m². The default suits a boat of 400 kg.
pub const AREA: Limit = Limit::new("area", 0.0, 1e4, 0.06);
/// Radians.
pub const ANGLE: Limit = Limit::new("angle", -1e6, 1e6, 0.0);

/// A blade's depth over its length.
const ASPECT_RATIO: f32 = 2.0;
/// The lift coefficient per radian, by Helmbold's formula for a short wing: 2π A / (2 + √(A² + 4)).
pub(crate) const LIFT_SLOPE: f32 = TAU * ASPECT_RATIO / (2.0 + 2.0 * SQRT_2);
/// The normal force coefficient of a stalled plate (Hoerner, Fluid-Dynamic Drag, ch. 3).
pub(crate) const PLATE_DRAG: f32 = 1.17;

/// The lift and drag coefficients at `attack` radians, from 0 to π/2.
pub fn coefficients(attack: f32) -> (f32, f32) {
    let lift = attack * LIFT_SLOPE;
    // Prandtl's induced drag: the price of the vortex that lift leaves at the tip.
    let drag = lift * lift / (PI * ASPECT_RATIO);
    if attack <= STALL_ANGLES.start {
        return (lift, PROFILE_DRAG + drag);
    }
    // Past the stall the flow comes away, and the foil becomes a flat plate.
    let (sin, cos) = attack.sin_cos();
    let stalled = ramp(attack, STALL_ANGLES);
    let mix = |attached: f32, plate: f32| attached + (PLATE_DRAG * sin * plate - attached) * stalled;
    (mix(lift, cos), PROFILE_DRAG + mix(drag, sin))
}

/// A foil, in any one space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Foil {
    /// m².
    pub area: f32,
    /// The unit normal of its blade.
    pub normal: Vec3,
    /// The unit vector along its stock, the shaft that it turns about.
    pub stock: Vec3,
}

impl Foil {
    /// Its length along the stock, in metres.
    pub fn span(&self) -> f32 {
        (ASPECT_RATIO * self.area).sqrt()
    }

    /// The share of it that is under water when its centre is `depth` metres down.
    pub fn wet_share(&self, depth: f32) -> f32 {
        (0.5 + depth / self.span().max(1e-9)).clamp(0.0, 1.0)
    }

    /// The force on it as it moves through the water at `motion`. Flow along the stock does nothing.
    pub fn force(&self, motion: Vec3, density: f32) -> Vec3 {
        let Attack { heading, across, speed, angle } = self.attack(motion);
        let (lift, drag) = coefficients(angle);
        -0.5 * density * self.area * speed * speed * (across * lift + heading * drag)
    }

    pub(crate) fn attack(&self, motion: Vec3) -> Attack {
        let (heading, speed) = motion.reject_from_normalized(self.stock).normalize_and_length();
        let sin = heading.dot(self.normal).clamp(-1.0, 1.0);
        let across = self.normal.reject_from_normalized(heading).normalize_or_zero() * sin.signum();
        Attack { heading, across, speed, angle: sin.abs().asin() }
    }
}

/// How a foil meets the water, seen along its stock.
pub(crate) struct Attack {
    /// The unit vector that it moves along. Drag acts against this.
    pub heading: Vec3,
    /// The unit vector at right angles to that, which lift acts against.
    pub across: Vec3,
    /// m/s.
    pub speed: f32,
    /// Radians between the blade and the heading, from 0 to π/2.
    pub angle: f32,
}
