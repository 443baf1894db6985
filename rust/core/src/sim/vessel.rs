//! One boat, and its one step.

use std::any::Any;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::fitted::{FittedPart, Pulls};
use super::lift::{Immersion, LiftModel};
use super::sleep::{Observation, SleepState};
use super::workspace::Workspace;
use crate::drag::{Damping, DragPreset};
use crate::flooding::Flooding;
use crate::hull::forces::HullState;
use crate::parts::wake::Contact;
use crate::parts::{Part, PartContext};
use crate::sinking::Flotation;
use crate::spatial::Twist;
use crate::splash::{Splash, SplashWatch};
use crate::water::Extent;
use crate::{Body, Push};

/// A lift model, its parts, the water aboard and its sleep.
///
/// A tick is [`Self::place_probes`], [`Workspace::sample`] and [`Self::step`]. The step is pure: its
/// outcome follows from its arguments, the settings and [`Self::save`] alone.
#[derive(Debug, Default)]
pub struct Vessel {
    lift: LiftModel,
    /// Around the lift model's points.
    extent: Extent,
    drag: Arc<DragPreset>,
    pub(super) parts: Vec<FittedPart>,
    pub(super) flooding: Option<Box<Flooding>>,
    pub(super) hull_state: Option<Box<HullState>>,
    pub(super) sleep: SleepState,
    pub(super) splashes: SplashWatch,
    pub(super) immersion: Immersion,
    /// The motion that a very light hull had before it was braked for landing, on that tick alone.
    pub(super) before_braking: Option<Twist>,
}

/// What a step needs to know besides the body and the water.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    /// Seconds; above 0.
    pub dt: f32,
    /// Whether no force can move the body, as when it is frozen.
    pub is_held: bool,
    /// Whether the body may sleep. It is read only while [`Vessel::is_checking_rest`].
    pub may_sleep: bool,
}

/// The outcome of one tick.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// What the engine must do to the body.
    pub drive: Drive,
    /// The damping that the engine must apply.
    pub damping: Damping,
    /// How much of the body is in the water.
    pub immersion: Immersion,
    /// Newtons from the lift model alone, or `None` if they are as they were.
    pub water_force: Option<Vec3>,
    /// Where the body has just hit the water, if it has.
    pub splash: Option<Splash>,
    /// Whether it floats or goes down.
    pub flotation: Flotation,
}

/// What an engine must do to a body for one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drive {
    /// Apply this sum of all loads.
    Push(Push),
    /// The body is at rest. Apply nothing, so that the engine can put it to sleep, and take the lift
    /// off its weight instead. That makes the step right in which something else disturbs it.
    Rest {
        /// The share of its weight that is left to the ground. It is 0 afloat.
        weight_share: f32,
        /// Whether its velocity must now be set to zero.
        stop: bool,
    },
}

impl Vessel {
    /// What holds it up.
    pub fn lift(&self) -> &LiftModel {
        &self.lift
    }

    /// Gives it another lift model, and wakes it.
    pub fn set_lift(&mut self, lift: LiftModel) {
        if !matches!(lift, LiftModel::Hull(_)) {
            self.hull_state = None;
        }
        self.extent = Extent::around(lift.points());
        self.lift = lift;
        self.wake();
    }

    /// Its drag.
    pub fn drag(&self) -> &DragPreset {
        &self.drag
    }

    /// Each value must be within its limit, as [`DragPreset::clamp`] makes it.
    pub fn set_drag(&mut self, drag: Arc<DragPreset>) {
        self.drag = drag;
    }

    /// Fits a part, and returns its index. `placement` is in the body's space, and has no scale.
    pub fn add_part(&mut self, part: Box<dyn Part>, placement: Affine3A) -> usize {
        self.parts.push(FittedPart::new(part, placement));
        self.parts.len() - 1
    }

    /// Removes every part.
    pub fn clear_parts(&mut self) {
        self.parts.clear();
    }

    /// Moves or turns a part.
    pub fn place_part(&mut self, index: usize, placement: Affine3A) {
        self.parts[index].placement = placement;
    }

    /// Where a part is, if it would push when it is moved within the body.
    pub fn place_of_movable_part(&self, index: usize) -> Option<Vec3> {
        self.parts
            .get(index)
            .filter(|fitted| fitted.motion.is_some())
            .map(|fitted| fitted.placement.translation.into())
    }

    /// Whether any such part has just been moved.
    pub fn has_moving_part(&self) -> bool {
        self.parts.iter().any(|fitted| fitted.motion.is_some_and(|motion| motion.has_just_moved()))
    }

    /// The part at that index, if it is a `P`.
    pub fn part_mut<P: Part>(&mut self, index: usize) -> Option<&mut P> {
        (self.parts.get_mut(index)?.part.as_mut() as &mut dyn Any).downcast_mut()
    }

    /// Its compartments, if it has any.
    pub fn flooding(&self) -> Option<&Flooding> {
        self.flooding.as_deref()
    }

    /// For changing the settings of its compartments and leaks.
    pub fn flooding_mut(&mut self) -> Option<&mut Flooding> {
        self.flooding.as_deref_mut()
    }

    /// Gives it other compartments, and wakes it.
    pub fn set_flooding(&mut self, flooding: Option<Flooding>) {
        self.flooding = flooding.map(Box::new);
        self.wake();
    }

    /// Whether the last step gave [`Drive::Rest`], and nothing has woken it since.
    pub fn is_resting(&self) -> bool {
        self.sleep.is_resting()
    }

    /// Ends a rest.
    pub fn wake(&mut self) {
        self.sleep.wake();
    }

    /// For a body that is given a new pose and motion from outside, in mid-voyage.
    pub fn resume(&mut self) {
        (self.sleep, self.splashes, self.before_braking) = Default::default();
        self.hull_state = matches!(self.lift, LiftModel::Hull(_)).then(|| Box::new(HullState::resumed()));
    }

    /// Joules in the motion of the water that moves with its hull.
    pub fn entrained_energy(&self) -> f32 {
        self.hull_state.as_ref().map_or(0.0, |state| state.entrained_energy(&self.drag))
    }

    /// Starts a tick of a body whose origin is at `position`: says where the water is needed.
    pub fn place_probes(&self, body: &Body, position: Vec3, work: &mut Workspace) {
        work.wind.velocity = Vec3::ZERO;
        let probes = &mut work.probes;
        (probes.origin, probes.edge) = (position, self.lift.edge(body.rotation));
        probes.extent = Extent { rotation: body.rotation, ..self.extent };
        probes.offsets.clear();
        probes.offsets.extend(self.lift.points().iter().map(|&point| body.rotation * point));
        probes.of_parts.clear();
        for FittedPart { part, placement, .. } in &self.parts {
            let first = probes.offsets.len();
            part.probes(&mut probes.offsets);
            for probe in &mut probes.offsets[first..] {
                let point = placement.transform_point3(*probe);
                probes.extent.include(point);
                *probe = body.rotation * point;
            }
            probes.of_parts.push(first..probes.offsets.len());
        }
        probes.first_of_flooding = probes.offsets.len();
        for point in self.flooding.iter().flat_map(|flooding| flooding.probes()) {
            probes.extent.include(point);
            probes.offsets.push(body.rotation * point);
        }
    }

    /// Whether this tick's step reads the body's velocity. Asking an engine for it takes time, and
    /// plain floaters seldom need it.
    pub fn reads_velocity(&self, work: &Workspace) -> bool {
        !self.parts.is_empty()
            || self.flooding.as_ref().is_some_and(|flooding| flooding.may_hold_water())
            || self.lift.reads_velocity(&self.drag)
            || self.splashes.has_entry(&work.samples.points[..self.lift.points().len()])
    }

    /// Whether this tick's step decides if the body is at rest. It then needs
    /// [`Situation::may_sleep`], and a velocity that includes every impulse so far.
    pub fn is_checking_rest(&self, body: &Body, work: &Workspace, dt: f32) -> bool {
        self.immersion.wet && self.sleep.is_checking(work.probes.origin, body.rotation, dt)
    }

    /// Around the points of its lift model, in its own axes.
    pub fn extent(&self) -> &Extent {
        &self.extent
    }

    /// The m³ of water that it takes the place of, right after a step with the same arguments. For floaters, that
    /// is the water that weighs as much as they lift.
    pub fn displaced_volume(&self, body: &Body, work: &Workspace) -> f32 {
        let LiftModel::Floaters(floaters) = &self.lift else { return self.immersion.volume };
        let water = &work.samples.points[..floaters.points().len()];
        let lift: f32 = water.iter().map(|sample| floaters.lift(sample.depth)).sum();
        Some(lift / (work.samples.density * body.downward_gravity()))
            .filter(|volume| volume.is_finite())
            .unwrap_or(0.0)
    }

    /// For [`crate::parts::WakeMaker::update`], right after a step with the same arguments.
    pub fn contact<'a>(&'a self, body: &'a Body, situation: &Situation, work: &'a Workspace) -> Contact<'a> {
        let count = self.lift.points().len();
        Contact {
            body,
            origin: work.probes.origin,
            lift: &self.lift,
            offsets: &work.probes.offsets[..count],
            water: &work.samples.points[..count],
            density: work.samples.density,
            jets: &work.propulsion.jets,
            is_held: situation.is_held,
            dt: situation.dt,
        }
    }

    /// One tick, in the water that `work` has sampled.
    pub fn step(&mut self, body: &Body, situation: &Situation, work: &mut Workspace) -> Step {
        let Workspace { probes, samples, wind, propulsion, loads } = work;
        let Situation { dt, is_held, may_sleep } = *situation;
        assert_eq!(samples.points.len(), probes.offsets.len(), "the water has not been sampled");
        assert_eq!(probes.of_parts.len(), self.parts.len(), "the probes are another vessel's");
        debug_assert!(dt > 0.0 && body.inertia.mass > 0.0);

        // Water flows in and out. From here on, what is aboard is part of the body.
        let (sea, is_wet) = (&samples.points[probes.first_of_flooding..], self.immersion.wet);
        let aboard =
            self.flooding.as_mut().and_then(|water| water.step(body, sea, samples.density, is_wet, dt));
        let (empty, body) = (body, aboard.as_ref().map_or(body, |aboard| &aboard.laden));
        let flotation =
            Flotation::of(&self.lift, self.flooding.as_deref(), body, probes.offsets.first(), samples);

        self.parts.iter_mut().for_each(|fitted| fitted.track_motion(dt));
        propulsion.clear();

        // A body at rest gets no loads at all.
        if self.immersion.wet {
            let (parts, flooding) = (&self.parts, &self.flooding);
            let may_rest = || {
                may_sleep
                    && !is_held
                    && parts.iter().all(|fitted| fitted.allows_sleep(wind))
                    && flooding.as_ref().is_none_or(|flooding| flooding.is_settled())
            };
            let seen = Observation {
                body: empty,
                flooding: flooding.as_deref(),
                probes,
                samples,
                lift: &self.lift,
                pulls: &|| Pulls::of(parts, empty),
                dt,
            };
            if let Some((weight_share, stop)) = self.sleep.update(&seen, may_rest) {
                self.parts.iter_mut().for_each(|fitted| fitted.part.finish(Vec3::ZERO, propulsion));
                let (drive, damping) =
                    (Drive::Rest { weight_share, stop }, self.lift.damping(&self.drag, true));
                let immersion = self.immersion;
                return Step { drive, damping, immersion, water_force: None, splash: None, flotation };
            }
        }

        // The lift model. A force on a dry hull is the braking of a very light one that is about to land.
        loads.reset(body, dt);
        self.immersion = self.lift.add_loads(&mut self.hull_state, samples, &self.drag, loads);
        let is_braked = !self.immersion.wet && loads.forces().linear != Vec3::ZERO;
        // A rest has just ended, so the motion that it stopped is given back.
        if let Some(motion) = self.sleep.take_stopped_motion() {
            loads.add_velocity_change(motion.rotated(body.rotation.transpose()));
        }
        aboard.iter().for_each(|aboard| aboard.add_loads(loads));

        // The parts. All are prepared first, so that every rudder sees every propeller's jet.
        let context = |fitted: &FittedPart, index: usize| PartContext {
            body,
            axes: body.rotation * glam::Mat3::from(fitted.placement.matrix3),
            arm: body.arm(fitted.placement.translation.into()),
            own_velocity: body.rotation * fitted.own_velocity(),
            water: &samples.points[probes.of_parts[index].clone()],
            density: samples.density,
            dt,
            wind,
            position: probes.origin,
        };
        for (index, fitted) in self.parts.iter_mut().enumerate() {
            let at = context(fitted, index);
            fitted.part.prepare(&at, propulsion);
        }
        for (index, fitted) in self.parts.iter().enumerate() {
            loads.begin_part();
            fitted.part.add_loads(&context(fitted, index), propulsion, loads);
        }

        // One solve. The lift model's share is the sum, with the weight of carried water put back and the
        // parts' forces taken off.
        let mut push = loads.solve(is_held);
        push.carried = push.carried.or(aboard.is_some().then_some(body.inertia));
        let mut water_force = push.force + body.gravity * (loads.inertia().mass - body.inertia.mass);
        for (fitted, &force) in self.parts.iter_mut().zip(loads.part_forces()) {
            fitted.part.finish(force, propulsion);
            water_force -= force;
        }

        // A splash has the speed that the body came with, before any braking.
        let approach = std::mem::replace(&mut self.before_braking, is_braked.then(|| body.twist()));
        let points = self.lift.points();
        let splash = self.splashes.update(points, &samples.points[..points.len()], dt, || {
            approach.map_or(*body, |motion| Body {
                linear_velocity: motion.linear,
                angular_velocity: motion.angular,
                ..*body
            })
        });
        let (damping, immersion) = (loads.damping(), self.immersion);
        Step {
            drive: Drive::Push(push),
            damping,
            immersion,
            water_force: Some(water_force),
            splash,
            flotation,
        }
    }
}
