//! Skin friction: water that slides along a face at vₜ drags on it with ½ ρ C_f vₜ² per m².
//!
//! C_f is the ITTC 1957 line, 0.075 / (log₁₀ Re − 2)². The Reynolds number Re is speed × length /
//! viscosity, so a long or fast hull has a little less friction for its area.

use fearless_simd::{f32x8, prelude::*};

use super::face_dampers::FaceMotion;
use crate::drag::DragPreset;
use crate::hull::clip::WetFaces;
use crate::spatial::Twist;

/// m²/s, of water at 20 °C.
const VISCOSITY: f32 = 1e-6;
/// The line is for turbulent flow, and is held at this Reynolds number below it.
const MIN_REYNOLDS: f32 = 1e4;

/// ½ ρ C_f, times the preset's factor.
pub(super) struct Friction(f32);

impl Friction {
    pub fn new(drag: &DragPreset, density: f32, length: f32, motion: Twist) -> Self {
        // A quarter of the length is the mean distance of the skin from the middle.
        let speed = motion.linear.length() + 0.25 * length * motion.angular.length();
        let reynolds = (speed * length / VISCOSITY).max(MIN_REYNOLDS);
        Self(0.5 * density * drag.skin_friction as f32 * 0.075 / (reynolds.log10() - 2.0).powi(2))
    }

    /// N·s/m along each face.
    #[inline(always)]
    pub fn coefficient<S: Simd>(&self, faces: &WetFaces<S>, motion: &FaceMotion<S>) -> f32x8<S> {
        faces.area * motion.sliding_speed * self.0
    }
}
