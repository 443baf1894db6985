//! Steps one vessel on one rigid body. [`Driver::tick`] is the whole tick.

use std::sync::Arc;

use buoyancy_core::drag::Damping;
use buoyancy_core::sim::{Drive, LiftModel, Situation, Step, Vessel, Workspace};
use buoyancy_core::water::Ripple;
use buoyancy_core::{Body, Push};
use glam::{Affine3A, Mat3, Vec3};
use godot::classes::{PhysicsBody3D, RigidBody3D};
use godot::prelude::*;

use super::disturbing::Disturbance;
use super::flooding::HullStatus;
use super::handle::{BodyKind, Handle};
use super::interiors::CargoEffect;
use super::parts::PartList;
use super::reader::Reader;
use super::steps::StepWatch;
use super::stowage::Stowage;
use super::tick::Tick;
use super::water_link::WaterLink;
use super::writer::{MIN_FALL_TIME, Mode, Writer};
use super::{MAX_USUAL_MOVE, World};
use crate::hull::HullKeeper;
use crate::problems::Problems;

/// m/s. Less is the trembling of a body that lies on something.
const RISING_SPEED: f32 = 0.01;

pub struct Driver {
    pub vessel: Vessel,
    pub water: WaterLink,
    handle: Handle,
    reader: Reader,
    writer: Writer,
    parts: PartList,
    stowage: Stowage,
    steps: StepWatch,
    last_origin: Option<Vec3>,
    /// Seconds since the body was last wet or rising.
    fall_time: f32,
    was_wet: bool,
    /// Metres from the origin to the farthest point that was sampled.
    radius: f32,
    /// Whether the body is one that knows nothing of the addon, so that its node must not be changed.
    is_guest: bool,
}

impl Driver {
    /// One tick, after [`Self::begin`]. `None` if the body's position is not finite, or if a water
    /// method has taken it out of the tree.
    pub fn tick(&mut self, world: &World, tick: Tick, problems: &mut Problems) -> Option<Step> {
        // Read the body, and where its parts are.
        let basis = self.read_pose(world, tick)?;
        self.read_parts(world, tick, basis);

        // Sample the water at the points of the lift model and of every part. Inside a hull, it is the water in there.
        // Then the wind, if any part needs it.
        let mut work = world.workspace.take().unwrap_or_default();
        self.vessel.place_probes(&self.reader.body, self.reader.origin, &mut work);
        let query = work.query();
        self.radius = query.0.extent.radius;
        self.water.sample(&world.waters, tick, query, true, problems);
        if self.water.is_scripted() && !self.handle.node.is_inside_tree() {
            return None;
        }
        self.stowage.replace_sea(world, tick, &self.handle, &self.vessel, &self.reader.body, &mut work);
        if let Some(wind) = &mut self.parts.wind {
            work.set_wind(wind.read(world, tick, &self.water, &self.handle.node, self.reader.origin));
        }

        // Add up all loads, and solve them together.
        let situation = self.read_situation(&work, tick.dt as f32);
        let step = self.vessel.step(&self.reader.body, &situation, &mut work);

        // Apply their sum, once.
        self.apply(world, &step, &situation, tick);

        // Tell others of the water aboard, and disturb the sea.
        self.stowage.finish(world, &self.handle, &self.vessel, &self.reader.body, &step, &mut work);
        if let Some(flooding) = &mut self.parts.flooding {
            let water = || self.water.node_under(&world.waters, tick, self.reader.origin);
            flooding.write(&self.vessel, || world.can_draw().then(water).flatten());
        }
        let fall = self.fall(&step);
        if (fall.is_some() || self.parts.wake().is_some()) && !self.stowage.is_stowed() {
            let contact = self.vessel.contact(&self.reader.body, &situation, &work);
            let disturbance = Disturbance::of(world, self.handle.id(), self.parts.wake(), &contact, fall);
            disturbance.apply(world, tick, &self.water, self.reader.origin, problems);
        }
        world.workspace.set(Some(work));
        Some(step)
    }

    /// `node` must be in the tree.
    pub fn new(world: &World, node: Gd<RigidBody3D>) -> Self {
        Self { is_guest: false, ..Self::for_guest(world, BodyKind::Rigid(node)) }
    }

    /// The same for a body whose node keeps its own damping.
    pub fn for_guest(world: &World, body: BodyKind) -> Self {
        let handle = Handle::new(body);
        Self {
            vessel: Vessel::default(),
            water: WaterLink::of_body(handle.id()),
            reader: Reader::new(&handle),
            writer: Writer::default(),
            parts: PartList::default(),
            stowage: Stowage::default(),
            steps: StepWatch::new(world, &handle.node),
            last_origin: None,
            fall_time: 0.0,
            was_wet: false,
            radius: 0.0,
            is_guest: true,
            handle,
        }
    }

    /// The tick to act in. `None` if no time passes, or if the engine still holds the last push.
    pub fn begin(&mut self, world: &World) -> Option<Tick> {
        let tick = world.clock.tick(&self.handle.node);
        if tick.dt > 0.0 {
            return self.steps.has_stepped(tick).then_some(tick);
        }
        if self.has_lift() {
            self.writer.suspend_gravity(&self.handle);
            self.reader.has_stepped = false;
        }
        None
    }

    /// The whole tick of a body that only has parts. They are in any water of the group.
    pub(super) fn tick_without_lift(&mut self, world: &World) {
        let Some(tick) = self.begin(world).filter(|_| self.handle.node.can_process()) else { return };
        if self.must_refresh() || (tick.is_refresh_for(self.handle.id()) && !self.looks_unchanged()) {
            self.refresh(world);
            self.reader.guess_inertia(&[]);
            self.water.use_group(&self.handle.node);
        }
        self.tick(world, tick, &mut Problems::default());
    }

    pub fn node(&self) -> &Gd<PhysicsBody3D> {
        &self.handle.node
    }

    pub(super) fn is_frozen(&self) -> bool {
        self.handle.is_frozen()
    }

    pub fn body(&self) -> &Body {
        &self.reader.body
    }

    /// As of the last tick.
    pub fn pose(&self) -> Affine3A {
        Affine3A::from_mat3_translation(self.reader.body.rotation, self.reader.origin)
    }

    /// What is checked on every tick. Lift for a stale mass could be a catapult, and a keel's damper
    /// for a stale inertia could overshoot.
    pub fn must_refresh(&self) -> bool {
        let checks_inertia = self.has_parts() && !self.writer.is_carrying();
        (!self.reader.knows_inertia && !self.handle.is_frozen())
            || !self.reader.has_same_mass(&self.handle)
            || self.reader.has_stale_locks(&self.handle)
            || (self.has_lift()
                && !self.is_guest
                && self.parts.flooding.as_ref().is_some_and(|link| link.needs_hull()))
            || (checks_inertia && !self.reader.has_same_inertia(&self.handle))
    }

    /// A quick look at what else can change without telling.
    pub fn looks_unchanged(&self) -> bool {
        // While it carries water, the server's inertia is not its own.
        self.reader.looks_unchanged(&self.handle)
            && (self.writer.is_carrying() || self.reader.has_same_inertia(&self.handle))
    }

    /// Reads the body's mass, inertia and gravity again, and returns whether any has changed.
    pub fn refresh(&mut self, world: &World) -> bool {
        self.handle.find_state();
        // Godot Physics keeps the carried inertia until its next step.
        let has_carried_inertia = self.writer.is_carrying();
        let is_unlocked = self.reader.has_stale_locks(&self.handle);
        if is_unlocked {
            self.writer.stop_carrying(&self.handle);
            self.reader.forget_inertia();
        }
        let mass = self.reader.body.inertia.mass;
        let has_changed = self.reader.refresh(&self.handle, has_carried_inertia) || is_unlocked;
        if self.reader.body.inertia.mass != mass {
            self.parts.refit(&world.parts, self.handle.id(), &mut self.vessel);
            self.parts.notify_of_new_mass();
        }
        // Setting the node's `can_sleep` would have ended the override.
        if self.writer.is_kept_awake() && self.writer.mode() == Mode::Active {
            self.writer.keep_awake(&self.handle, true);
        }
        has_changed
    }

    /// The body, with a guess at its inertia from `points` if the engine has not yet worked that out.
    pub fn body_around(&mut self, points: &[Vec3]) -> &Body {
        self.reader.guess_inertia(points);
        &self.reader.body
    }

    /// Gives its wake and its compartments the body's hull, which they need even if it floats on floaters.
    pub fn set_shape(&mut self, world: &World, keeper: &HullKeeper) {
        self.parts.refit(&world.parts, self.handle.id(), &mut self.vessel);
        self.stowage.refresh(world, self.handle.id());
        // Its scale may have changed.
        self.parts.forget_places();
        if let Some(wake) = self.parts.wake() {
            wake.lock().part.shape = keeper.hull().map(|shared| Arc::clone(&shared.hull));
        }
        if let Some(flooding) = &mut self.parts.flooding {
            let is_missing =
                keeper.has_failed() || keeper.last_seen().is_some_and(|seen| seen.source.is_err());
            let without = if is_missing { HullStatus::Missing } else { HullStatus::Expected };
            let is_edited = flooding.set_hull(keeper.hull().cloned().map_or(without, HullStatus::Ready));
            // The water's inertia hides the body's own, and may stay aboard for good.
            if self.writer.is_carrying() && (is_edited || !self.reader.has_same_custom_inertia(&self.handle))
            {
                self.writer.stop_carrying(&self.handle);
                self.reader.forget_inertia();
            }
        }
    }

    /// The centre and the radius of a ball around all the points that were last sampled.
    pub fn reach(&self) -> (Vec3, f32) {
        (self.reader.origin, self.radius)
    }

    /// Sets it at once, where a tick would only switch it.
    pub fn set_damping(&mut self, damping: Damping) {
        self.writer.set_damping(&mut self.handle, damping);
    }

    /// Whether the body is asleep on water that stays still unless it is edited.
    pub fn needs_no_ticks(&mut self, world: &World, tick: Tick) -> bool {
        self.writer.mode() == Mode::Asleep
            && !self.vessel.has_moving_part()
            && self.water.is_resolved()
            && self.water.is_still_within(&world.waters, tick, self.reader.origin, self.radius)
    }

    /// For a body that has no ticks: whether a script has neither moved it or a rudder of it, nor changed its mass.
    pub fn has_same_mass_and_place(&self) -> bool {
        self.reader.has_same_mass(&self.handle)
            && self.reader.has_same_place(&self.handle)
            && !self.parts.has_moved_part(&self.vessel, &self.handle.node)
    }

    /// For a body that is given a new pose and motion from outside.
    pub fn resume(&mut self) {
        self.vessel.resume();
        self.writer.activate(&self.handle);
    }

    /// For a body that is disabled. It may leave its space, or stay in it and need its gravity.
    pub fn disable(&mut self) {
        self.vessel.wake();
        self.writer.activate(&self.handle);
        self.writer.hold();
        self.parts.wake().into_iter().for_each(|wake| wake.lock().part.reset());
        (self.handle.state, self.last_origin) = (None, None);
    }

    /// Leaves the body as its node's properties describe it.
    pub fn release(mut self) {
        self.writer.release(&self.handle);
    }

    pub fn has_parts(&self) -> bool {
        self.parts.has_loads()
    }

    /// Whether nothing moves the body, and it has no parts that could.
    pub fn is_idle(&self) -> bool {
        !self.has_parts() && self.handle.is_sleeping()
    }

    pub fn known_center_of_mass(&self) -> Option<Vec3> {
        (self.reader.knows_inertia || self.handle.custom_center_of_mass().is_some())
            .then_some(self.reader.body.center_of_mass)
    }

    /// The ripple of a body that has come down from the air in this step.
    fn fall(&mut self, step: &Step) -> Option<Ripple> {
        let was_wet = std::mem::replace(&mut self.was_wet, step.immersion.wet);
        let (splash, Reader { origin, body, .. }) = (step.splash.filter(|_| !was_wet)?, &self.reader);
        Some(Ripple::of_fall(origin + splash.offset, self.vessel.extent(), body.inertia.mass, splash.speed))
    }

    fn has_lift(&self) -> bool {
        !matches!(self.vessel.lift(), LiftModel::None)
    }

    fn read_pose(&mut self, world: &World, tick: Tick) -> Option<Mat3> {
        let last_rotation = self.reader.body.rotation;
        let basis = self.reader.read_pose(&self.handle)?;
        let origin = self.reader.origin;
        let has_swung =
            !self.reader.body.rotation.abs_diff_eq(last_rotation, MAX_USUAL_MOVE / self.radius.max(1.0));
        let moved = self.last_origin.replace(origin).map(|last| origin - last);
        if has_swung || moved.is_none_or(|moved| moved.length() > MAX_USUAL_MOVE) {
            world.sudden_move_frame.set(tick.frame);
            world.interiors.look_again(tick.frame);
        }
        if moved.is_some_and(|moved| moved.y > RISING_SPEED * tick.dt as f32) {
            self.fall_time = 0.0;
        }
        Some(basis)
    }

    /// `basis` is the body's, with its scale.
    fn read_parts(&mut self, world: &World, tick: Tick, basis: Mat3) {
        let Self { parts, vessel, reader, handle, .. } = self;
        let id = handle.id();
        parts.refit(&world.parts, id, vessel);
        if parts.may_have_moved(&world.parts, id, tick) {
            parts.place(basis, reader.body.rotation, reader.origin, vessel);
        }
        if let Some(link) = &mut parts.flooding {
            link.read(vessel, world.parts.take_edit(id));
        }
        if let Some(flooding) = vessel.flooding_mut() {
            for CargoEffect { compartment, displaced, taken } in world.interiors.take_cargo(id) {
                let Some(compartment) = flooding.compartments_mut().get_mut(compartment) else { continue };
                compartment.displaced = displaced;
                compartment.set_volume(compartment.volume() - taken);
            }
        }
    }

    /// Reads what else this tick's step needs, and no more.
    fn read_situation(&mut self, work: &Workspace, dt: f32) -> Situation {
        let Self { vessel, handle, reader, writer, stowage, .. } = self;
        let mut situation = Situation { dt, is_held: handle.is_frozen(), may_sleep: false };
        if vessel.is_checking_rest(&reader.body, work, dt) {
            reader.read_server_motion(handle);
            // Nothing would wake it when the ship's water moves.
            situation.may_sleep = reader.may_sleep(handle) && !stowage.is_in_pool();
            let is_disturbed = match writer.mode() {
                Mode::Resting(share) => !reader.had_gravity(handle, share),
                Mode::Asleep => !reader.is_asleep(handle),
                Mode::Active | Mode::TimeStopped => false,
            };
            if is_disturbed {
                vessel.wake();
            }
        } else if vessel.reads_velocity(work) {
            reader.read_motion(handle);
        }
        situation
    }

    fn apply(&mut self, world: &World, step: &Step, situation: &Situation, tick: Tick) {
        if self.is_guest {
            self.writer.drop_default_damping(&self.handle, step.immersion.wet);
        } else if self.has_lift() {
            self.writer.switch_damping(&mut self.handle, step.damping);
        }
        let is_flooded = self.vessel.flooding().is_some();
        // A server with a thread of its own answers slowly.
        let may_round = is_flooded && !world.has_physics_thread();
        let Self { handle, reader, writer, fall_time, .. } = self;
        reader.has_stepped = matches!(step.drive, Drive::Push(_)) && !situation.is_held;
        match (step.drive, writer.mode()) {
            (Drive::Push(push), _) => {
                let was_wet = step.immersion.wet || matches!(writer.mode(), Mode::Resting(_) | Mode::Asleep);
                *fall_time = if was_wet { 0.0 } else { *fall_time + situation.dt };
                writer.activate(handle);
                let stays_awake = was_wet || (writer.is_kept_awake() && *fall_time < MIN_FALL_TIME);
                if stays_awake != writer.is_kept_awake() {
                    writer.keep_awake(handle, stays_awake);
                }
                // Godot Physics would store up forces on a frozen body. Carried water replaces the
                // engine's inertia, which must be learnt first. Meanwhile a flooded body is only held up.
                if situation.is_held {
                    writer.hold();
                } else if push.carried.is_none() || reader.knows_inertia {
                    writer.push(handle, &reader.body, &push, may_round, tick);
                } else if let Some(laden) = push.carried.filter(|_| is_flooded) {
                    let force = push.force * (reader.body.inertia.mass / laden.mass);
                    writer.push(handle, &reader.body, &Push { force, ..Push::default() }, false, tick);
                }
            }
            (Drive::Rest { weight_share, stop }, Mode::Active | Mode::TimeStopped) => {
                writer.begin_rest(handle, weight_share, stop)
            }
            (Drive::Rest { .. }, Mode::Resting(_)) if reader.is_asleep(handle) => {
                writer.confirm_sleep(handle)
            }
            (Drive::Rest { .. }, _) => {}
        }
    }
}
