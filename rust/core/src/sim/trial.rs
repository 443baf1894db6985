//! Predicts a boat's resistance and top speed, by towing a copy of it over flat water.
//!
//! The copy runs the same ticks as the boat in a game, so the two cannot disagree. It is held on a
//! straight course, and is free to rise and to trim. One tow takes about two milliseconds.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec3};

use super::{Drive, LiftModel, Simulation, Vessel};
use crate::drag::DragPreset;
use crate::floaters::{Floaters, LiftSettings};
use crate::hull::Hull;
use crate::parts::{Part, PartContext, Propulsion, Rudder, Thruster};
use crate::statics::Floating;
use crate::thruster::{POWER, wet_share};
use crate::water::{Extent, Water};
use crate::{Body, Inertia, Loads};

/// Ticks of a tow: gathering speed, settling, and being measured.
const PHASES: [usize; 3] = [120, 240, 120];
/// A tick's length over √(length / g), for a boat so large that it would not settle at 60 a second.
const TICK_SCALE: f32 = 0.022;
/// The ratio between the speeds at which the top speed is first looked for. It must not step over the hump.
const SEARCH_RATIO: f32 = 1.2;
/// The sine of the trim at which a boat is held, if the tow would flip it: 20°.
const MAX_TRIM_SINE: f32 = 0.342;
/// A thruster drives the boat ahead if it points within 60° of that way. Others are left out.
const MIN_FORWARD_SHARE: f32 = 0.5;

/// A boat, as far as it decides its speed. Lengths are metres along its axes.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    /// What holds it up.
    pub lift: TrialLift,
    /// Its drag.
    pub drag: DragPreset,
    /// Kilograms.
    pub mass: f32,
    /// In its own space.
    pub center_of_mass: Vec3,
    /// m/s², downward.
    pub gravity: f32,
    /// The water's, in kg/m³.
    pub density: f32,
    /// Its rudders and keels, and where they are.
    pub foils: Vec<(Rudder, Affine3A)>,
    /// Those for which [`Self::is_driving`] holds. The tow acts where they do, or with none, at the
    /// centre of mass.
    pub thrusters: Vec<(Thruster, Affine3A)>,
}

/// A lift model that is not yet tuned for any length of tick.
#[derive(Clone, Debug)]
pub enum TrialLift {
    /// Their points, and their lift.
    Floaters(Vec<Vec3>, LiftSettings),
    /// See [`crate::hull`].
    Hull(Arc<Hull>),
}

impl PartialEq for TrialLift {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Floaters(points, lift), Self::Floaters(others, other)) => {
                (points, lift) == (others, other)
            }
            (Self::Hull(hull), Self::Hull(other)) => Arc::ptr_eq(hull, other),
            _ => false,
        }
    }
}

/// How a boat runs at one speed.
#[derive(Clone, Debug)]
pub struct Tow {
    /// m/s ahead.
    pub speed: f32,
    /// The level newtons that keep up that speed.
    pub resistance: f32,
    /// For each thruster, the share of its thrust that is under water and level.
    useful_shares: Vec<f32>,
}

impl Trial {
    /// m/s. A tow is never faster.
    pub const MAX_SPEED: f32 = 200.0;

    /// Whether a thruster with that placement counts towards the speed ahead.
    pub fn is_driving(placement: &Affine3A) -> bool {
        placement.matrix3.z_axis.z > MIN_FORWARD_SHARE
    }

    /// √(g × length), in m/s. A heavy hull's drag climbs steeply from 0.4 of it, and a light one planes
    /// from about 1.
    pub fn wave_speed(&self) -> f32 {
        (self.gravity.max(1.0) * self.size().z).sqrt()
    }

    /// Tows the boat at `speed` m/s, which is negative for astern. One that sinks is held level under water.
    pub fn tow(&self, speed: f32) -> Tow {
        let speed = speed.clamp(-Self::MAX_SPEED, Self::MAX_SPEED);
        let dt = self.tick_length();
        let (mut boat, floats) = self.launch(Vec3::X, dt);
        let (line, placement) = self.towline(speed);
        let line = boat.vessel.add_part(Box::new(line), placement);
        let mut water = Water { density: self.density, ..Water::flat(0.0) };

        let mut tow = Tow { speed, resistance: 0.0, useful_shares: vec![0.0; self.thrusters.len()] };
        let mut pull = 0.0;
        for tick in 0..PHASES.iter().sum() {
            let wanted = speed * (tick as f32 / PHASES[0] as f32).min(1.0);
            let Body { linear_velocity, angular_velocity, inertia, rotation, .. } = &mut boat.body;
            *linear_velocity = Vec3::new(0.0, if floats { linear_velocity.y } else { 0.0 }, -wanted);
            *angular_velocity *= Vec3::X;
            if !floats || rotation.z_axis.y.abs() > MAX_TRIM_SINE {
                (*angular_velocity, inertia.inverse_tensor) = (Vec3::ZERO, Mat3::ZERO);
            }
            (boat.position.x, boat.position.z) = (0.0, 0.0);
            let Drive::Push(push) = boat.tick(&mut water, dt).drive else { continue };

            // The pull makes up half of what the boat has just lost.
            let mass = push.carried.map_or(self.mass, |carried| carried.mass);
            pull += 0.5 * mass * (wanted + boat.body.linear_velocity.z) / dt;
            if let Some(line) = boat.vessel.part_mut::<Towline>(line) {
                line.pull = pull;
            }
            if tick >= PHASES[0] + PHASES[1] {
                tow.resistance += pull * speed.signum() / PHASES[2] as f32;
                for (share, (thruster, placement)) in tow.useful_shares.iter_mut().zip(&self.thrusters) {
                    let height = boat.position.y + (boat.body.rotation * Vec3::from(placement.translation)).y;
                    let level = (boat.body.rotation * unsteered(placement)).dot(Vec3::NEG_Z);
                    *share += wet_share(-height, thruster.diameter) * level / PHASES[2] as f32;
                }
            }
        }
        tow.resistance =
            if tow.resistance.is_finite() && speed != 0.0 { tow.resistance.max(0.0) } else { 0.0 };
        tow
    }

    /// The level newtons that the thrusters give at full throttle during that tow.
    pub fn thrust(&self, tow: &Tow) -> f32 {
        self.thrust_with(tow, |thruster| thruster)
    }

    /// The m/s that full throttle reaches from rest. A boat that cannot cross its hump stays below it.
    pub fn top_speed(&self) -> f32 {
        if self.thrusters.is_empty() {
            return 0.0;
        }
        let is_reached = |speed: f32| {
            let tow = self.tow(speed);
            self.thrust(&tow) > tow.resistance
        };
        let mut slow = 0.0;
        for fast in self.search_speeds() {
            if !is_reached(fast) {
                return bisect(slow, fast, 7, is_reached);
            }
            slow = fast;
        }
        Self::MAX_SPEED
    }

    /// The watts for each thruster that bring the boat from rest to `speed` m/s. Where crossing the
    /// hump takes more than that speed does, the boat ends up faster. `None` if no power will do,
    /// because the propellers leave the water.
    pub fn power_for(&self, speed: f32) -> Option<f32> {
        let speeds = self.search_speeds().take_while(|&slower| slower < speed).chain([speed]);
        let tows: Vec<_> = speeds.map(|speed| self.tow(speed)).collect();
        let is_short = |exponent: f32| {
            let with_power = |mut thruster: Thruster| {
                thruster.power = exponent.exp();
                thruster
            };
            tows.iter().any(|tow| self.thrust_with(tow, with_power) <= tow.resistance)
        };
        let most = (POWER.max as f32).ln();
        (!is_short(most)).then(|| bisect(-most, most, 24, is_short).exp())
    }

    fn search_speeds(&self) -> impl Iterator<Item = f32> {
        let speeds =
            std::iter::successors(Some(0.25 * self.wave_speed()), |speed| Some(speed * SEARCH_RATIO));
        speeds.take_while(|&speed| speed < Self::MAX_SPEED)
    }

    fn thrust_with(&self, tow: &Tow, change: impl Fn(Thruster) -> Thruster) -> f32 {
        let full = |thruster: Thruster| change(thruster).full_thrust(tow.speed, self.density, self.mass);
        self.thrusters
            .iter()
            .zip(&tow.useful_shares)
            .map(|((thruster, _), share)| full(*thruster) * share)
            .sum()
    }

    /// At least a metre each way, since one floater has no size.
    pub(super) fn size(&self) -> Vec3 {
        let extent = Extent::around(match &self.lift {
            TrialLift::Floaters(points, _) => points,
            TrialLift::Hull(hull) => hull.points(),
        });
        let least = if matches!(self.lift, TrialLift::Hull(_)) { 0.01 } else { 1.0 };
        (extent.high - extent.low).max(Vec3::splat(least))
    }

    /// Seconds.
    pub(super) fn tick_length(&self) -> f32 {
        (TICK_SCALE * self.size().z / self.wave_speed()).max(1.0 / 60.0)
    }

    /// The boat at its waterline, and whether it has one. It can turn about the axes that are 1 in `free_axes`. Its
    /// foils are its first parts.
    pub(super) fn launch(&self, free_axes: Vec3, dt: f32) -> (Simulation, bool) {
        // A steady course and speed hardly depend on the inertia.
        let turning = Inertia::of_box(self.mass, self.size()).inverse_tensor.diagonal() * free_axes;
        let inertia = Inertia { mass: self.mass, inverse_tensor: Mat3::from_diagonal(turning) };
        let body = Body { center_of_mass: self.center_of_mass, ..Body::new(inertia, self.gravity) };
        let mut vessel = Vessel::default();
        vessel.set_drag(Arc::new(self.drag));
        vessel.set_lift(match &self.lift {
            TrialLift::Floaters(points, lift) => {
                LiftModel::Floaters(Floaters::new(points.clone(), *lift, &body, dt))
            }
            TrialLift::Hull(hull) => LiftModel::Hull(Arc::clone(hull)),
        });
        for &(foil, placement) in &self.foils {
            vessel.add_part(Box::new(foil), placement);
        }
        let waterline = vessel.lift().with_buoyancy(self.density * self.gravity, |buoyancy| {
            Floating { buoyancy, weight: body.weight(), center_of_mass: self.center_of_mass }
                .waterline(Vec3::Y)
        });
        let level = waterline.flatten().map(|waterline| waterline.level);
        let deep = Extent::around(vessel.lift().points()).high.y + self.size().z;
        (Simulation::new(vessel, body, Vec3::NEG_Y * level.unwrap_or(deep)), level.is_some())
    }

    fn towline(&self, speed: f32) -> (Towline, Affine3A) {
        let (mut total, mut place, mut direction) = (0.0, Vec3::ZERO, Vec3::ZERO);
        for (thruster, placement) in self.thrusters.iter().filter(|_| speed > 0.0) {
            let weight = thruster.full_thrust(speed, self.density, self.mass).max(1e-9);
            total += weight;
            place += Vec3::from(placement.translation) * weight;
            direction += unsteered(placement) * weight;
        }
        let place = if total > 0.0 { place / total } else { self.center_of_mass };
        (Towline { direction: direction.try_normalize(), pull: 0.0 }, Affine3A::from_translation(place))
    }
}

/// The way that a thruster pushes once its steering is centred, in the body's axes.
fn unsteered(placement: &Affine3A) -> Vec3 {
    let rise = -placement.matrix3.z_axis.y;
    Vec3::new(0.0, rise, -(1.0 - rise * rise).max(0.0).sqrt())
}

/// Where `is_below` turns false between `low` and `high`.
fn bisect(mut low: f32, mut high: f32, steps: u32, is_below: impl Fn(f32) -> bool) -> f32 {
    for _ in 0..steps {
        let middle = low.midpoint(high);
        *(if is_below(middle) { &mut low } else { &mut high }) = middle;
    }
    low.midpoint(high)
}

#[derive(Debug)]
struct Towline {
    /// In the body's axes. `None` keeps it level.
    direction: Option<Vec3>,
    /// The newtons of its level part, ahead.
    pull: f32,
}

impl Part for Towline {
    fn probes(&self, _points: &mut Vec<Vec3>) {}

    fn add_loads(&self, at: &PartContext, _propulsion: &Propulsion, loads: &mut Loads) {
        let direction = self.direction.map_or(Vec3::NEG_Z, |direction| at.axes * direction);
        loads.add_force(at.arm, direction * (self.pull / (-direction.z).max(MIN_FORWARD_SHARE)));
    }
}
