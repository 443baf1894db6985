//! A rudder or a keel: a symmetric foil twice as deep as it is long.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use crate::limits::Limit;

/// m². The default suits a boat of 400 kg.
pub const AREA: Limit = Limit::new("area", 0.0, 1e4, 0.06);
/// Radians.
pub const ANGLE: Limit = Limit::new("angle", -1e6, 1e6, 0.0);

const ASPECT_RATIO: f32 = 2.0;
/// Radians between which the flow separates: 25° to 35°, as on rudders of this aspect ratio.
const STALL: (f32, f32) = (0.436, 0.611);
/// The drag coefficient when it is edge on.
const PROFILE_DRAG: f32 = 0.01;
/// The normal force coefficient of a stalled plate (Hoerner, Fluid-Dynamic Drag, ch. 3).
const PLATE_DRAG: f32 = 1.17;

/// The lift and drag coefficients at `attack` radians, from 0 to π/2.
pub fn coefficients(attack: f32) -> (f32, f32) {
    // Helmbold's slope for a short wing, and Prandtl's induced drag.
    let lift = attack * TAU * ASPECT_RATIO / (2.0 + ASPECT_RATIO.hypot(2.0));
    let drag = lift * lift / (PI * ASPECT_RATIO);
    let (sin, cos) = attack.sin_cos();
    let stalled = ((attack - STALL.0) / (STALL.1 - STALL.0)).clamp(0.0, 1.0);
    let stalled = stalled * stalled * (3.0 - 2.0 * stalled);
    let mix = |attached: f32, plate: f32| attached + (PLATE_DRAG * sin * plate - attached) * stalled;
    (mix(lift, cos), PROFILE_DRAG + mix(drag, sin))
}

/// A foil, in any one space.
#[derive(Clone, Copy, Debug)]
pub struct Foil {
    /// m².
    pub area: f32,
    /// The unit normal of its blade.
    pub normal: Vec3,
    /// The unit vector along its stock.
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
        let (heading, speed) = motion.reject_from_normalized(self.stock).normalize_and_length();
        let sin = heading.dot(self.normal).clamp(-1.0, 1.0);
        let (lift, drag) = coefficients(sin.abs().asin());
        let across = self.normal.reject_from_normalized(heading).normalize_or_zero() * sin.signum();
        -0.5 * density * self.area * speed * speed * (across * lift + heading * drag)
    }

    /// Scales `force` down where a large foil on a light body would overshoot. `slip` is the speed
    /// of the water across the blade, and `mass` what a push on the blade feels.
    pub fn steadied(&self, force: Vec3, slip: f32, mass: f32, dt: f32) -> Vec3 {
        // Half, so that two foils together are still stable.
        let (most, across) = (0.5 * mass * slip.abs() / dt, force.dot(self.normal).abs());
        if across > most { force * (most / across) } else { force }
    }
}
