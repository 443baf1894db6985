//! A sail: a wing of cloth that swings about its mast.
//!
//! It feels the *apparent wind*, which is the true wind less the sail's own velocity. Only the part of that across
//! the mast counts, so a boat that heels spills wind. Near the bow the lift, at right angles to the wind, points
//! a little ahead and mostly sideways. A keel resists the sideways part, and what is left drives the boat.
//! Pointed too near the wind, the cloth *luffs*: it flaps and gives nothing.

mod polar;

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Affine3A, Mat3, Vec3};

use super::{Part, PartContext, Propulsion, blade};
use crate::calibration::{
    BACKING_ANGLES, BACKING_RATE, BACKING_TORQUE, SAIL_FILL_ANGLES, SAIL_FILL_TIME, SAIL_PINCH_ANGLES,
    SAIL_SIDE_MARGIN, SAIL_SWING_RATE, SAIL_SWING_TIME, SAIL_SWINGING_ANGLES, YARD_MAX_ANGLE,
};
use crate::limits::Limit;
use crate::loads::Loads;
use crate::ramp::ramp;
use crate::wind::AIR_DENSITY;

/// m². The default suits a dinghy.
pub const AREA: Limit = Limit::new("area", 0.0, 1e5, 7.0);
/// The share of the area that is set.
pub const HOIST: Limit = Limit::new("hoist", 0.0, 1.0, 1.0);
/// Radians that it may swing to either side while it is not trimmed for the player.
pub const SHEET: Limit = Limit::new("sheet", 0.0, PI as f64, std::f64::consts::FRAC_PI_4);
/// Metres from the centre of effort ahead to the mast.
pub const MAST_OFFSET: Limit = Limit::new("mast_offset", -1e3, 1e3, 0.0);

/// m² of the sail that the calibrated times are for. They grow with the root of a sail's length.
const REFERENCE_AREA: f32 = 10.0;
/// A sail is wholly dry once its centre is this share of the root of its area above the water.
const DRY_HEIGHT: f32 = 0.1;
/// Radians. An idle sail stops here on its way to the middle, which it would otherwise never reach.
const PARKED_ANGLE: f32 = 1e-3;

/// Its mast stands along its own Y, and the bow is towards -Z. Each setting must be within its limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sail {
    /// See [`AREA`].
    pub area: f32,
    /// See [`HOIST`].
    pub hoist: f32,
    /// Whether it sets itself for the most drive.
    pub auto_trim: bool,
    /// See [`SHEET`].
    pub sheet: f32,
    /// Whether it hangs from a yard across the boat, and not from a boom along it.
    pub is_square: bool,
    /// See [`MAST_OFFSET`].
    pub mast_offset: f32,
    /// `None` until its first tick, which finds it already set.
    swing: Option<Swing>,
    air: Air,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Swing {
    /// Radians about Y.
    angle: f32,
    /// The share of its load that it carries. A sail that is pinched, or swings across, carries none.
    load: f32,
}

/// What this tick's wind comes to. Vectors are in world axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Air {
    arm: Vec3,
    wind: Vec3,
    apparent: Vec3,
    /// As [`blade::add_resultant`] takes them.
    resultant: Vec3,
    drag: f32,
    scale: f32,
    /// From 0 while it flaps to 1 while it draws.
    fill: f32,
    /// The N·m with which it can turn the boat out of the wind.
    backing: f32,
}

impl Default for Sail {
    fn default() -> Self {
        let [area, hoist, sheet, mast_offset] =
            [AREA, HOIST, SHEET, MAST_OFFSET].map(|limit| limit.default as f32);
        let (swing, air) = Default::default();
        Self { area, hoist, auto_trim: true, sheet, is_square: false, mast_offset, swing, air }
    }
}

impl Sail {
    /// Radians about Y from where it rests. A boom is then to starboard, and a yard's starboard end is ahead.
    pub fn angle(&self) -> f32 {
        self.swing.map_or(0.0, |swing| swing.angle)
    }

    /// From where it rests to where it has swung, in its own space.
    pub fn pose(&self) -> Affine3A {
        let (turn, mast) = (Mat3::from_rotation_y(self.angle()), Vec3::NEG_Z * self.mast_offset);
        Affine3A::from_mat3_translation(turn, mast - turn * mast)
    }

    /// The air's velocity as the sail meets it, in world axes.
    pub fn apparent_wind(&self) -> Vec3 {
        self.air.apparent
    }

    /// From 0 while it flaps or is furled to 1 while it draws.
    pub fn fill(&self) -> f32 {
        self.air.fill
    }

    /// Radians that it can swing to either side.
    pub fn max_angle(&self) -> f32 {
        let most = if self.is_square { YARD_MAX_ANGLE } else { FRAC_PI_2 };
        if self.auto_trim { most } else { most.min(self.sheet) }
    }

    /// The angle that it goes to, in a wind in which a flag would lie at the angle `flag`.
    fn wanted_angle(&self, flag: f32) -> f32 {
        let (off_bow, angle) = (flag.abs(), self.angle());
        // Where the two sides meet, it stays on the one that it has. A boom would otherwise cross with every roll.
        if self.is_square {
            let side = if off_bow < SAIL_SIDE_MARGIN && angle != 0.0 { angle } else { -flag };
            (FRAC_PI_2 - polar::trim(off_bow)).min(self.max_angle()).copysign(side)
        } else {
            let side = if off_bow > PI - SAIL_SIDE_MARGIN && angle != 0.0 { angle } else { flag };
            if self.auto_trim { polar::trim(off_bow) } else { off_bow.min(self.max_angle()) }.copysign(side)
        }
    }

    /// `load` is the share that it could carry there.
    fn swing_towards(&mut self, wanted: f32, load: f32, dt: f32) -> Swing {
        let dt = dt / self.slowness();
        let swing = self.swing.get_or_insert(Swing { angle: wanted, load });
        let (way, most) = (wanted - swing.angle, SAIL_SWING_RATE * dt);
        swing.angle += (way * (dt / (SAIL_SWING_TIME + dt))).clamp(-most, most);
        if wanted == 0.0 && swing.angle.abs() < PARKED_ANGLE {
            swing.angle = 0.0;
        }
        let load = load * (1.0 - ramp(way.abs(), SAIL_SWINGING_ANGLES));
        swing.load += (load - swing.load) * (dt / (SAIL_FILL_TIME + dt));
        *swing
    }

    /// Radians from the cloth to the wind, from -π to π.
    fn attack(&self, flag: f32) -> f32 {
        if self.is_square {
            // Either edge may lead.
            (flag - self.angle()).rem_euclid(PI) - FRAC_PI_2
        } else {
            (flag - self.angle() + PI).rem_euclid(TAU) - PI
        }
    }

    /// A boat that has stopped head to wind has no flow over its rudder. Its crew then *back* a sail: they hold it out
    /// against the wind, which pushes the bow round. A sail that trims itself does so whichever way the helm is put.
    fn backing(&self, flag: f32, area: f32, wind: Vec3) -> f32 {
        let share = 1.0 - ramp(flag.abs(), BACKING_ANGLES[usize::from(self.is_square)].clone());
        let pressure = 0.5 * AIR_DENSITY * wind.length_squared();
        if self.auto_trim { BACKING_TORQUE * share * pressure * area * area.sqrt() } else { 0.0 }
    }

    /// Its times over the calibrated ones.
    fn slowness(&self) -> f32 {
        (self.area / REFERENCE_AREA).max(0.01).sqrt().sqrt()
    }

    fn center(&self) -> Vec3 {
        if self.mast_offset == 0.0 { Vec3::ZERO } else { self.pose().translation.into() }
    }
}

impl Part for Sail {
    fn probes(&self, points: &mut Vec<Vec3>) {
        points.push(self.center());
    }

    fn prepare(&mut self, at: &PartContext, _propulsion: &mut Propulsion) {
        let arm = at.arm + at.axes * self.center();
        let wind = at.wind_at(arm);
        let apparent = wind - at.body.velocity_at(arm);
        let (downwind, speed) = (at.axes.transpose() * apparent).with_y(0.0).normalize_and_length();
        let dry_share = ramp(-at.water[0].depth, 0.0..DRY_HEIGHT * self.area.sqrt().max(1e-3));
        let area = self.area * self.hoist * dry_share;
        self.air = Air { arm, wind, apparent, ..Air::default() };
        if self.hoist == 0.0 {
            self.swing_towards(0.0, 0.0, at.dt);
        }
        if area == 0.0 || speed < blade::MIN_SPEED {
            return;
        }

        let flag = downwind.x.atan2(downwind.z);
        // A square sail that is pinched takes the wind on its front instead, and pushes astern.
        let load = if self.is_square { 1.0 } else { ramp(flag.abs(), SAIL_PINCH_ANGLES) };
        let Swing { load, .. } = self.swing_towards(self.wanted_angle(flag), load, at.dt);
        let attack = self.attack(flag);
        let (lift, drag) = polar::coefficients(attack.abs());
        let (lift, drag) = (lift * load, polar::FLAPPING_DRAG + (drag - polar::FLAPPING_DRAG) * load);
        let across = Vec3::Y.cross(downwind) * attack.signum();
        self.air = Air {
            resultant: at.axes * (across * lift + downwind * drag),
            drag,
            scale: 0.5 * AIR_DENSITY * area * speed,
            fill: load * dry_share * ramp(attack.abs(), SAIL_FILL_ANGLES),
            backing: self.backing(flag, area, wind),
            ..self.air
        };
    }

    fn add_loads(&self, at: &PartContext, propulsion: &Propulsion, loads: &mut Loads) {
        let Air { arm, wind, resultant, drag, scale, backing, .. } = self.air;
        if scale > 0.0 {
            blade::add_resultant(arm, resultant, drag, scale, wind, loads);
        }
        let (helm, rate) = (propulsion.helm_share(), BACKING_RATE / self.slowness());
        let axis = Vec3::NEG_Y * helm.signum();
        if backing * helm != 0.0 && at.body.angular_velocity.dot(axis) < rate {
            loads.add_turning_damper(axis, backing * helm.abs() / rate, rate);
        }
    }

    fn allows_sleep(&self) -> bool {
        self.hoist > 0.0 || self.angle() == 0.0
    }

    fn catches_wind(&self) -> bool {
        self.area * self.hoist > 0.0
    }

    fn save(&self) -> Vec<f32> {
        self.swing.map_or(vec![0.0, -1.0], |swing| vec![swing.angle, swing.load])
    }

    fn restore(&mut self, state: &[f32]) {
        // A negative load stands for a sail that has not had its first tick.
        let &[angle, load] = state else { return };
        self.swing =
            (load >= 0.0).then(|| Swing { angle: angle.clamp(-FRAC_PI_2, FRAC_PI_2), load: load.min(1.0) });
    }
}
