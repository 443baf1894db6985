//! An oar that rows by itself.
//!
//! A stroke has a fixed length in time, so that all of a boat's oars keep together. In the *drive* the blade is
//! buried, and is swept as fast as a rower's strength allows: slowly from a standstill, and faster as the boat
//! gathers way. In the *recovery* it is lifted, turned flat and carried back. The force is that of a foil that
//! moves so through the water.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Mat3, Vec3};

use super::{Part, PartContext, Propulsion, blade};
use crate::calibration::{
    OAR_BLADE_AREA, OAR_CATCH_ANGLE, OAR_DIP_TIME, OAR_DRIVE_SHARE, OAR_FINISH_ANGLES, OAR_FORCE,
    OAR_MAX_DIP, OAR_STROKE_TIME, OAR_TOP_SPEED,
};
use crate::foil::{Foil, PLATE_DRAG};
use crate::limits::Limit;
use crate::loads::Loads;
use crate::ramp::ramp;

/// From -1, backing water, to 1.
pub const EFFORT: Limit = Limit::new("effort", -1.0, 1.0, 0.0);
/// Metres from the rowlock to the middle of the blade. The calibration is for the default, and other lengths are
/// scale models of it.
pub const LENGTH: Limit = Limit::new("length", 0.02, 100.0, 1.6);

/// Half of the blade's width, in lengths of the oar. It is buried by this, and lifted by twice this.
const BLADE_DEPTH: f32 = 0.06;
/// Radians. An idle oar stops here on its way to rest, which it would otherwise never reach.
const PARKED_ANGLE: f32 = 1e-3;

/// Its origin is the rowlock. It points away from the body's centre of mass, and rows along the body's -Z however
/// it is turned. Each setting must be within its limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Oar {
    /// See [`EFFORT`].
    pub effort: f32,
    /// See [`LENGTH`].
    pub length: f32,
    stroke: Stroke,
    /// From where it rests to where it is, in its own axes.
    turn: Mat3,
    /// The middle of the blade, in its own space.
    tip: Vec3,
    /// While the blade is in the water.
    bite: Option<Bite>,
}

/// At rest, with the oar level and straight out, all of it is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Stroke {
    /// From 0, as the drive begins, to 1.
    phase: f32,
    /// Radians by which the blade is ahead of the rowlock, and below it.
    sweep: f32,
    dip: f32,
    /// From 0, lifted, to 1, buried.
    buried: f32,
    /// From 0, upright, to 1, turned flat.
    feathered: f32,
}

/// Vectors are in world axes.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Bite {
    foil: Foil,
    arm: Vec3,
    /// The water's velocity less the blade's own.
    flow: Vec3,
}

/// The oar's directions as it is swept, in world axes.
struct Frame {
    /// 1 to starboard, and -1 to port.
    side: f32,
    /// Along the shaft while that is level.
    out: Vec3,
    /// The way that the blade moves as it is swept ahead.
    ahead: Vec3,
    up: Vec3,
}

impl Default for Oar {
    fn default() -> Self {
        let (effort, length) = (EFFORT.default as f32, LENGTH.default as f32);
        Self { effort, length, stroke: Stroke::default(), turn: Mat3::IDENTITY, tip: Vec3::ZERO, bite: None }
    }
}

impl Oar {
    /// From where it rests to where it is, in its own space.
    pub fn pose(&self) -> Affine3A {
        Affine3A::from_mat3(self.turn)
    }

    /// From 0, as the blade goes in, to 1. It is 0 at rest.
    pub fn phase(&self) -> f32 {
        self.stroke.phase
    }

    /// Metres below the rowlock to which it can bury its blade.
    pub fn reach(&self) -> f32 {
        self.length * OAR_MAX_DIP.sin()
    }

    /// Radians that it sweeps to either side.
    pub fn max_sweep() -> f32 {
        OAR_FINISH_ANGLES.end
    }

    /// Its size over that of the calibrated one.
    fn scale(&self) -> f32 {
        self.length / LENGTH.default as f32
    }

    fn frame(&self, at: &PartContext) -> Frame {
        let Mat3 { x_axis, y_axis: up, z_axis } = at.body.rotation;
        let (side, (sin, cos)) = (at.arm.dot(x_axis).signum(), self.stroke.sweep.sin_cos());
        Frame {
            side,
            out: x_axis * (side * cos) - z_axis * sin,
            ahead: x_axis * (-side * sin) - z_axis * cos,
            up,
        }
    }

    /// The m/s at which the rower sweeps the blade, and the share of the blade that can then be held in the water.
    /// The boat has `headway` the way that it is rowed, and the water meets the blade's face at `passing`.
    ///
    /// The pull falls with speed, as F (1 − headway² / V²), and the blade slips until its drag equals that.
    fn pull(&self, headway: f32, passing: f32, density: f32) -> (f32, f32) {
        let (scale, effort) = (self.scale(), self.effort.abs());
        let top_speed_squared = OAR_TOP_SPEED * OAR_TOP_SPEED * scale;
        let force = OAR_FORCE * scale.powi(3) * (effort - headway.max(0.0).powi(2) / top_speed_squared);
        let slip = (force.max(0.0) / (0.5 * density * PLATE_DRAG * OAR_BLADE_AREA * scale * scale)).sqrt();
        if force <= 0.0 {
            (passing.clamp(0.0, top_speed_squared.sqrt()), 0.0)
        } else if passing < -slip {
            // Even a blade that is held still would take too much.
            (0.0, (slip / passing).powi(2))
        } else {
            (passing + slip, 1.0)
        }
    }

    /// The radians of dip that put the blade `depth` metres under the water.
    fn dip_for(&self, depth: f32, at: &PartContext, frame: &Frame) -> f32 {
        let height = (at.axes * self.tip).y + at.water[0].depth - depth;
        // The blade's height is length × (out.y cos dip − up.y sin dip).
        let (out, up) = (frame.out.y, frame.up.y);
        let share = height / (self.length * out.hypot(up).max(1e-3));
        (share.clamp(-1.0, 1.0).acos() - up.atan2(out)).clamp(-0.5 * OAR_MAX_DIP, OAR_MAX_DIP)
    }

    /// Moves the stroke on. Returns the radians a second of its sweep, and the share of the blade that bites.
    fn row(&mut self, at: &PartContext, dt: f32) -> (f32, f32) {
        let (frame, way) = (self.frame(at), self.effort.signum());
        let wanted_dip =
            self.dip_for(BLADE_DEPTH * self.length * (3.0 * self.stroke.buried - 2.0), at, &frame);
        let motion = (at.body.velocity_at(at.arm + at.axes * self.tip) - at.water[0].velocity) * way;
        let (speed, grip) =
            self.pull(-motion.dot(at.body.rotation.z_axis), motion.dot(frame.ahead), at.density);
        let (stroke, quick) = (&mut self.stroke, dt / OAR_DIP_TIME);
        let (mut rate, mut buried) = (0.0, 0.0);
        if stroke.phase < OAR_DRIVE_SHARE {
            rate = -way * speed / (self.length * stroke.dip.cos());
            stroke.sweep = (stroke.sweep + rate * at.dt).clamp(-Self::max_sweep(), Self::max_sweep());
            // It comes out as its time or its room runs out.
            let time_left = (OAR_DRIVE_SHARE - stroke.phase) * OAR_STROKE_TIME / OAR_DIP_TIME;
            buried = time_left.min(1.0 - ramp(-way * stroke.sweep, OAR_FINISH_ANGLES));
        } else {
            // Of the way that is left, it covers what a smooth step does in this tick.
            let left = |phase: f32| 1.0 - ramp(phase, OAR_DRIVE_SHARE..1.0);
            let kept = left(stroke.phase + dt / OAR_STROKE_TIME) / left(stroke.phase).max(1e-6);
            let catch = way * OAR_CATCH_ANGLE * self.effort.abs().sqrt();
            stroke.sweep = catch + (stroke.sweep - catch) * kept;
        }
        let is_carried = (OAR_DRIVE_SHARE..0.85).contains(&stroke.phase);
        stroke.buried += (buried - stroke.buried).clamp(-quick, quick);
        stroke.feathered += (f32::from(is_carried) - stroke.feathered).clamp(-0.5 * quick, 0.5 * quick);
        stroke.dip += (wanted_dip - stroke.dip).clamp(-0.5 * quick, 0.5 * quick);
        stroke.phase = (stroke.phase + dt / OAR_STROKE_TIME).fract();
        (rate, grip * stroke.buried.min(buried))
    }

    fn park(&mut self, dt: f32) {
        let Stroke { sweep, dip, feathered, .. } = self.stroke;
        let kept = OAR_DIP_TIME / (OAR_DIP_TIME + 0.4 * dt);
        let ease = |value: f32| if value.abs() < PARKED_ANGLE { 0.0 } else { value * kept };
        self.stroke =
            Stroke { sweep: ease(sweep), dip: ease(dip), feathered: ease(feathered), ..Stroke::default() };
    }
}

impl Part for Oar {
    fn probes(&self, points: &mut Vec<Vec3>) {
        points.push(self.tip);
    }

    fn prepare(&mut self, at: &PartContext, propulsion: &mut Propulsion) {
        // Times are those of the calibrated oar. A scale model's go as the root of its size.
        let dt = at.dt / self.scale().sqrt();
        let (mut rate, mut grip) = (0.0, 0.0);
        if self.effort == 0.0 {
            self.park(dt);
        } else {
            (rate, grip) = self.row(at, dt);
            propulsion.stroke = propulsion.stroke.max(self.stroke.phase);
        }

        let Frame { side, out, ahead, up } = self.frame(at);
        let (sin, cos) = self.stroke.dip.sin_cos();
        let (shaft, edge) = (out * cos - up * sin, out * sin + up * cos);
        let to_own = at.axes.transpose();
        self.tip = to_own * shaft * self.length;
        self.turn = if self.stroke == Stroke::default() {
            Mat3::IDENTITY
        } else {
            let swung = Mat3::from_cols(shaft * side, edge, -ahead)
                * Mat3::from_rotation_x(-FRAC_PI_2 * self.stroke.feathered);
            to_own * swung * (at.body.rotation.transpose() * at.axes)
        };

        let wet_share = (0.5 + at.water[0].depth / (2.0 * BLADE_DEPTH * self.length)).clamp(0.0, 1.0);
        let area = OAR_BLADE_AREA * self.scale().powi(2) * grip * wet_share;
        self.bite = (area > 0.0).then(|| Bite {
            foil: Foil { area, normal: ahead, stock: edge },
            arm: at.arm + shaft * self.length,
            flow: at.water[0].velocity - ahead * (rate * self.length * cos),
        });
    }

    fn add_loads(&self, at: &PartContext, _propulsion: &Propulsion, loads: &mut Loads) {
        if let Some(Bite { foil, arm, flow }) = &self.bite {
            blade::add_foil(foil, *arm, *flow, at.density, loads);
        }
    }

    /// An oar that has just joined in is at the start of its stroke, so it is the one that falls into step.
    fn finish(&mut self, _force: Vec3, propulsion: &Propulsion) {
        if self.effort != 0.0 {
            self.stroke.phase = propulsion.stroke;
        }
    }

    fn allows_sleep(&self) -> bool {
        self.effort == 0.0 && self.stroke == Stroke::default()
    }

    fn save(&self) -> Vec<f32> {
        let Stroke { phase, sweep, dip, buried, feathered } = self.stroke;
        vec![phase, sweep, dip, buried, feathered, self.tip.x, self.tip.y, self.tip.z]
    }

    fn restore(&mut self, state: &[f32]) {
        let &[phase, sweep, dip, buried, feathered, x, y, z] = state else { return };
        let [phase, buried, feathered] = [phase, buried, feathered].map(|share| share.clamp(0.0, 1.0));
        let sweep = sweep.clamp(-Self::max_sweep(), Self::max_sweep());
        self.stroke = Stroke { phase, sweep, dip: dip.clamp(-OAR_MAX_DIP, OAR_MAX_DIP), buried, feathered };
        self.tip = Vec3::new(x, y, z).clamp(Vec3::splat(-self.length), Vec3::splat(self.length));
    }
}
