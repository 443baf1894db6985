//! Keeps a running body's vessel in step with its settings.

use buoyancy_core::Push;
use buoyancy_core::floaters::{Floaters, LiftSettings};
use buoyancy_core::sim::{Drive, LiftModel, Step};
use glam::Affine3A;
use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::floater_nodes::FloaterWatch;
use super::settings::Settings;
use super::shape::Shape;
use super::warnings::check_engine_settings;
use super::windage::FittedWindage;
use crate::engine::calls::{callable, defer};
use crate::hull::Subject;
use crate::nodes::drag_preset::BuoyancyDragPreset;
use crate::problems::Problems;
use crate::world::{self, Driver, Guess, HullLift, Sleeper, Tick, World};

/// Seconds: a little over that of 15 ticks a second.
const MAX_STEP: f64 = 0.07;
/// The same for floaters with parts, whose steering suffers sooner: 25 ticks a second.
const MAX_STEERED_STEP: f64 = 0.041;

pub struct Simulation {
    pub driver: Driver,
    /// Whether its ticks were stopped after the last one, because it sleeps.
    pub is_suspended: bool,
    /// What the floaters are tuned for: their settings, and the length of a tick.
    lift: Option<LiftSettings>,
    dt: f64,
    floaters: FloaterWatch,
    hull_lift: HullLift,
    windage: FittedWindage,
    /// What the hull is made from, if the body depends on that.
    subject: Option<Subject>,
    /// The drag preset that it listens to.
    preset: Option<Box<(Gd<BuoyancyDragPreset>, Callable)>>,
    hooks: &'static Hooks,
}

/// How a simulation calls the body that owns it, outside that body's tick.
pub struct Hooks {
    pub on_drag_changed: fn(Gd<RigidBody3D>),
    pub check_sleeper: fn(Gd<RigidBody3D>),
}

impl Simulation {
    pub fn new(world: &World, node: Gd<RigidBody3D>, hooks: &'static Hooks) -> Self {
        let mut driver = Driver::new(world, node);
        HullLift::remove(&mut driver);
        Self {
            driver,
            is_suspended: false,
            lift: None,
            dt: 0.0,
            floaters: FloaterWatch::default(),
            hull_lift: HullLift::default(),
            windage: FittedWindage::default(),
            subject: None,
            preset: None,
            hooks,
        }
    }

    /// Returns the step, and the body's pose.
    pub fn tick(
        &mut self,
        world: &World,
        tick: Tick,
        may_suspend: bool,
        problems: &mut Problems,
    ) -> Option<(Step, Affine3A)> {
        let step = self.driver.tick(world, tick, problems)?;
        let max_step =
            if self.lift.is_some() && self.driver.has_parts() { MAX_STEERED_STEP } else { MAX_STEP };
        if tick.dt > max_step
            && matches!(step.drive, Drive::Push(Push { carried: Some(_), .. }))
            && world.should_warn_long_steps()
        {
            let text = format!(
                "A physics step is {:.2} s long, and past {max_step:.2} s this body answers forces too slowly. \
                 Raise Engine.physics_ticks_per_second, by as much as any Engine.time_scale.",
                tick.dt
            );
            problems.warn("long steps", text);
        }
        self.is_suspended =
            may_suspend && self.is_refresh_due(tick) && self.driver.needs_no_ticks(world, tick);
        if self.is_suspended {
            let (node, water) = (self.driver.node().clone().cast(), self.driver.water.node());
            world.suspend_ticks(Sleeper {
                node,
                water,
                reach: self.driver.reach(),
                check: self.hooks.check_sleeper,
            });
        }
        Some((step, self.driver.pose()))
    }

    /// Whether something may have changed without telling the body.
    pub fn is_stale(&self, shape: &Shape, tick: Tick) -> bool {
        let is_full_refresh = || tick.is_full_refresh_for(self.driver.node().instance_id_unchecked());
        self.driver.must_refresh()
            || tick.dt != self.dt
            || (self.is_refresh_due(tick) && (is_full_refresh() || !self.looks_unchanged(shape)))
    }

    pub fn has_changed_in_sleep(&self, shape: &Shape) -> bool {
        self.driver.node().can_process()
            && (shape.keeper.is_busy()
                || !(self.driver.has_same_mass_and_place() && self.looks_unchanged(shape)))
    }

    /// Reads the body and its settings again. `shape` must be current.
    pub fn refresh(
        &mut self,
        world: &World,
        tick: Tick,
        settings: &Settings,
        shape: &Shape,
        is_wet: bool,
        problems: &mut Problems,
    ) {
        check_engine_settings(&settings.node, problems);
        self.driver.water.refresh(&settings.water, &settings.node.clone().upcast(), problems);
        self.driver.water.check_group(&world.waters, tick, problems);
        // An edit that a water method makes in mid-tick has not been heard.
        if self.driver.water.is_scripted() {
            self.load_drag(world, settings, is_wet, problems);
        }

        let must_retune = self.driver.refresh(world) | (std::mem::replace(&mut self.dt, tick.dt) != tick.dt);
        let gravity = self.driver.body().gravity;
        if is_wet && gravity.with_y(0.0).length() > gravity.y.abs() {
            let text = "Its gravity does not point down, but water is always level and lifts along +Y. Keep it \
                        out of areas that turn gravity sideways.";
            problems.warn("gravity", text);
        }
        self.subject = shape.is_used(settings).then(|| settings.subject());
        self.driver.set_shape(world, &shape.keeper);
        let has_lost_stand_in = match settings.floaters(problems) {
            Some((points, lift)) => {
                self.floaters.learn(&settings.node, &settings.floaters);
                if self.lift.replace(lift) != Some(lift)
                    || self.driver.vessel.lift().points() != points
                    || must_retune
                {
                    let body = *self.driver.body_around(&points);
                    self.driver.vessel.set_lift(LiftModel::Floaters(Floaters::new(
                        points,
                        lift,
                        &body,
                        tick.dt as f32,
                    )));
                }
                self.hull_lift.end()
            }
            None => {
                self.lift = None;
                self.hull_lift.apply(&mut self.driver, &shape.keeper, must_retune, || Guess {
                    water: settings.water.still_water(&settings.node.clone().upcast()),
                    relative_density: settings.relative_density(&mut Problems::default()),
                    dt: tick.dt as f32,
                })
            }
        };
        self.windage.set(
            world,
            settings.node.instance_id(),
            settings.windage(problems),
            self.driver.vessel.extent(),
        );
        if has_lost_stand_in {
            self.load_drag(world, settings, is_wet, problems);
        }
    }

    /// Sets the drag and the damping, and listens for edits to the preset.
    pub fn load_drag(&mut self, world: &World, settings: &Settings, is_wet: bool, problems: &mut Problems) {
        let drag = settings.drag(problems);
        self.driver.vessel.set_drag(world.share_drag(drag));
        self.driver.set_damping(settings.damping(&drag, is_wet));
        if self.preset.as_ref().map(|known| &known.0) != settings.drag_preset.as_ref() {
            self.stop_listening();
            let (body, on_changed) = (settings.node.instance_id(), self.hooks.on_drag_changed);
            self.preset = settings.drag_preset.clone().map(|mut preset| {
                let listener = callable("on_drag_changed", move || match Gd::try_from_instance_id(body) {
                    Ok(body) if World::get().is_some() => on_changed(body),
                    Ok(body) => defer(&body, on_changed),
                    Err(_) => {}
                });
                preset.connect("changed", &listener);
                Box::new((preset, listener))
            });
        }
    }

    /// Leaves the body as its node's properties describe it.
    pub fn end(mut self) {
        self.stop_listening();
        World::get()
            .into_iter()
            .for_each(|world| self.windage.remove(world, self.driver.node().instance_id_unchecked()));
        self.driver.release();
    }

    fn is_refresh_due(&self, tick: Tick) -> bool {
        tick.is_refresh_for(self.driver.node().instance_id_unchecked())
    }

    /// A quick look at what most often changes without telling.
    fn looks_unchanged(&self, shape: &Shape) -> bool {
        self.driver.water.is_resolved()
            && self.driver.looks_unchanged()
            && (self.lift.is_none() || self.floaters.looks_unchanged())
            && self
                .subject
                .as_ref()
                .is_none_or(|subject| shape.keeper.looks_unchanged(subject, world::hulls()))
    }

    fn stop_listening(&mut self) {
        if let Some((mut preset, listener)) = self.preset.take().map(|known| *known) {
            preset.disconnect("changed", &listener);
        }
    }
}
