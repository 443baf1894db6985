//! Drag: the damping pairs that switch at the surface, drag along the body's own axes, and the
//! coefficients of a hull.

mod builtin;
mod json;

use glam::DVec3;
use serde::{Deserialize, Serialize};

pub use builtin::BUILTIN_NAMES;
pub use json::{FORMAT_VERSION, MAX_JSON_BYTES, PresetError};

pub use crate::compatibility::add_water_drag;
use crate::limits::{Limit, OutOfRange};
use crate::spatial::Twist;

/// Damping rates are per second; this one stops a body within a tick at any tick rate.
const MAX_RATE: f64 = 1e6;
/// Linear damping while wet.
pub const UNDERWATER_DRAG: Limit = Limit::new("underwater_drag", 0.0, MAX_RATE, 3.0);
/// Angular damping while wet.
pub const UNDERWATER_ANGULAR_DRAG: Limit = Limit::new("underwater_angular_drag", 0.0, MAX_RATE, 1.0);
/// Linear damping while dry.
pub const AIR_DRAG: Limit = Limit::new("air_drag", 0.0, MAX_RATE, 0.0);
/// Angular damping while dry.
pub const AIR_ANGULAR_DRAG: Limit = Limit::new("air_angular_drag", 0.0, MAX_RATE, 0.05);
/// The drag coefficient of a face that meets the water squarely.
pub const PRESSURE_DRAG: Limit = Limit::new("pressure_drag", 0.0, 100.0, 0.8);
/// The lift coefficient per radian of a face that glides over the water.
pub const PLANING_LIFT: Limit = Limit::new("planing_lift", 0.0, 100.0, 0.5);
/// A factor on the friction of a smooth hull.
pub const SKIN_FRICTION: Limit = Limit::new("skin_friction", 0.0, 1000.0, 1.0);
/// A factor on the blow of a hull that enters the water.
pub const SLAMMING: Limit = Limit::new("slamming", 0.0, 100.0, 1.0);
/// A factor on the mass of water that moves with a hull.
pub const ADDED_MASS: Limit = Limit::new("added_mass", 0.0, 100.0, 1.0);
/// A factor on the lag of that water, by which a hull's bobbing dies away.
pub const WAVE_DAMPING: Limit = Limit::new("wave_damping", 0.0, 100.0, 1.0);
/// The share of the underwater pair that a hull gets on top of its own forces.
pub const UNDERWATER_DRAG_SHARE: Limit = Limit::new("underwater_drag_share", 0.0, 1.0, 0.0);
const AXIS_DRAG: [Limit; 3] = [
    Limit::new("axis_drag.x", 0.0, MAX_RATE, 0.0),
    Limit::new("axis_drag.y", 0.0, MAX_RATE, 0.0),
    Limit::new("axis_drag.z", 0.0, MAX_RATE, 0.0),
];

/// How water and air slow a body. Rates are per second and do not depend on mass.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DragPreset {
    /// Linear damping while wet.
    pub underwater_drag: f64,
    /// Angular damping while wet.
    pub underwater_angular_drag: f64,
    /// Linear damping while dry.
    pub air_drag: f64,
    /// Angular damping while dry.
    pub air_angular_drag: f64,
    /// More linear damping while wet, along the body's X (sideways), Y (up) and Z (forward).
    pub axis_drag: DVec3,
    /// See [`PRESSURE_DRAG`].
    pub pressure_drag: f64,
    /// See [`PLANING_LIFT`].
    pub planing_lift: f64,
    /// See [`SKIN_FRICTION`].
    pub skin_friction: f64,
    /// See [`SLAMMING`].
    pub slamming: f64,
    /// See [`ADDED_MASS`].
    pub added_mass: f64,
    /// See [`WAVE_DAMPING`].
    pub wave_damping: f64,
    /// See [`UNDERWATER_DRAG_SHARE`].
    pub underwater_drag_share: f64,
}

impl Default for DragPreset {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// The damping that an engine applies as `velocity *= 1 - rate * dt`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Damping {
    /// Per second.
    pub linear: f32,
    /// Per second.
    pub angular: f32,
}

impl Damping {
    /// What an engine leaves of `motion` after one tick.
    pub(crate) fn apply(self, motion: Twist, dt: f32) -> Twist {
        let kept = |rate: f32| (1.0 - rate * dt).max(0.0);
        Twist { linear: motion.linear * kept(self.linear), angular: motion.angular * kept(self.angular) }
    }
}

impl DragPreset {
    const DEFAULT: Self = Self {
        underwater_drag: UNDERWATER_DRAG.default,
        underwater_angular_drag: UNDERWATER_ANGULAR_DRAG.default,
        air_drag: AIR_DRAG.default,
        air_angular_drag: AIR_ANGULAR_DRAG.default,
        axis_drag: DVec3::ZERO,
        pressure_drag: PRESSURE_DRAG.default,
        planing_lift: PLANING_LIFT.default,
        skin_friction: SKIN_FRICTION.default,
        slamming: SLAMMING.default,
        added_mass: ADDED_MASS.default,
        wave_damping: WAVE_DAMPING.default,
        underwater_drag_share: UNDERWATER_DRAG_SHARE.default,
    };

    /// The damping pair for a body that is wet or dry.
    pub fn damping(&self, wet: bool) -> Damping {
        let (linear, angular) = if wet {
            (self.underwater_drag, self.underwater_angular_drag)
        } else {
            (self.air_drag, self.air_angular_drag)
        };
        Damping { linear: linear as f32, angular: angular as f32 }
    }

    /// The damping pair for a hull, whose own forces take the place of the underwater pair.
    pub fn hull_damping(&self, wet: bool) -> Damping {
        let (pair, share) = (self.damping(wet), if wet { self.underwater_drag_share as f32 } else { 1.0 });
        Damping { linear: pair.linear * share, angular: pair.angular * share }
    }

    /// Brings each value into its range, and calls `report` for those that were outside it.
    pub fn clamp(&mut self, mut report: impl FnMut(OutOfRange)) {
        for (limit, value) in [
            (UNDERWATER_DRAG, &mut self.underwater_drag),
            (UNDERWATER_ANGULAR_DRAG, &mut self.underwater_angular_drag),
            (AIR_DRAG, &mut self.air_drag),
            (AIR_ANGULAR_DRAG, &mut self.air_angular_drag),
            (AXIS_DRAG[0], &mut self.axis_drag.x),
            (AXIS_DRAG[1], &mut self.axis_drag.y),
            (AXIS_DRAG[2], &mut self.axis_drag.z),
            (PRESSURE_DRAG, &mut self.pressure_drag),
            (PLANING_LIFT, &mut self.planing_lift),
            (SKIN_FRICTION, &mut self.skin_friction),
            (SLAMMING, &mut self.slamming),
            (ADDED_MASS, &mut self.added_mass),
            (WAVE_DAMPING, &mut self.wave_damping),
            (UNDERWATER_DRAG_SHARE, &mut self.underwater_drag_share),
        ] {
            if let Err(fault) = limit.check(*value) {
                report(fault);
                *value = limit.clamp(*value);
            }
        }
    }
}
