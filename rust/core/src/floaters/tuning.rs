//! From the settings that users give floaters to the numbers that a tick needs.

use glam::{Mat3, Vec3};
use smallvec::SmallVec;

use super::Floaters;
use crate::Body;
use crate::calibration::REST_DEPTHS_PER_MAX_DEPTH;
use crate::limits::Limit;
use crate::loads::stabilization::Stiffness;
use crate::spatial::lever_tensor;

/// Newtons per metre of depth, per floater.
pub const FLOATING_POWER: Limit = Limit::new("floating_power", 0.0, 1e12, 20.0);
/// Metres; 0 leaves the power as it is set.
pub const REST_DEPTH: Limit = Limit::new("rest_depth", 0.0, 1e4, 0.0);
/// Metres; 0 derives it from the rest depth.
pub const MAX_DEPTH: Limit = Limit::new("max_depth", 0.0, 1e6, 0.0);
/// The most floaters on one body.
pub const MAX_FLOATERS: usize = 1024;

/// Metres. Shallower rests are lost in the rounding of positions.
const MIN_REST_DEPTH: f32 = 1e-4;

/// How hard floaters push, as users set it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LiftSettings {
    /// Newtons per metre of depth, per floater.
    pub floating_power: f32,
    /// Above 0, the power is derived so that the floaters rest this deep.
    pub rest_depth: f32,
    /// Lift stops growing below this depth. 0: three rest depths if that is set, else no limit.
    pub max_depth: f32,
}

impl Default for LiftSettings {
    fn default() -> Self {
        Self {
            floating_power: FLOATING_POWER.default as f32,
            rest_depth: REST_DEPTH.default as f32,
            max_depth: MAX_DEPTH.default as f32,
        }
    }
}

impl Floaters {
    /// `points` are in the body's own space. Build it anew when they, the body's inertia or
    /// gravity, or `dt` change.
    pub fn new(points: Vec<Vec3>, settings: LiftSettings, body: &Body, dt: f32) -> Self {
        let count = points.len() as f32;
        let (power, derived_max_depth) = if settings.rest_depth > 0.0 {
            let rest_depth = settings.rest_depth.max(MIN_REST_DEPTH);
            (body.weight() / (count.max(1.0) * rest_depth), REST_DEPTHS_PER_MAX_DEPTH * rest_depth)
        } else {
            (settings.floating_power, f32::INFINITY)
        };
        let max_depth = if settings.max_depth > 0.0 { settings.max_depth } else { derived_max_depth };
        let levers: Mat3 = points.iter().map(|&p| lever_tensor(p - body.center_of_mass)).sum();
        let stiffness = Stiffness { heave: power * count, rotation: levers * power };
        let stabilization = stiffness.stabilization(&body.inertia, 0.0, dt);
        Self { points: SmallVec::from_slice(&points), power, max_depth, stabilization }
    }
}
