//! One physics tick of a body: read, sample, compute, apply.

use std::cell::Cell;
use std::mem;
use std::sync::Arc;

use buoyancy_core::drag::DragPreset;
use buoyancy_core::hull::{Surroundings, Wake};
use buoyancy_core::splash::SplashWatch;
use buoyancy_core::{Body, WaterSample};
use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;

use super::BuoyantBody;
use super::dormitory;
use super::floater_nodes::FloaterWatch;
use super::link::EngineLink;
use super::model::{Immersion, Model};
use super::slumber::{Sampled, Slumber};
use crate::convert::ToEngine;
use crate::problems::{Problems, Reporter, describe};
use crate::tick::Tick;
use crate::water::{Probe, WaterLink, dry_hulls};

thread_local! {
    /// Working storage that all bodies share, so that a tick allocates nothing.
    pub(super) static POINTS: Cell<Vec<Vec3>> = Cell::default();
    static SAMPLES: Cell<Vec<WaterSample>> = Cell::default();
}

#[derive(Default)]
pub(super) struct Simulation {
    pub drag: Arc<DragPreset>,
    /// Outlasts a change of parent, so that one gives no false signal.
    pub immersion: Immersion,
    /// Newtons on the last tick.
    pub force: Vec3,
    /// Present while the body is in the tree of a running game.
    pub running: Option<Running>,
    pub water: WaterLink,
    reporter: Reporter,
}

pub(super) struct Running {
    pub link: EngineLink,
    pub model: Model,
    /// Metres from the origin to the farthest point of the model.
    pub radius: f32,
    /// The tick length that the model is tuned for.
    pub dt: f32,
    pub needs_refresh: bool,
    /// The last tick that the body has had, and the last in which it was wet.
    frame: Option<u64>,
    pub wet_frame: u64,
    /// A pause began after the last push, so the engine still holds that.
    push_pending: bool,
    /// It was the tree's pause that stopped the body, not its process mode.
    tree_paused: bool,
    pub slumber: Slumber,
    splashes: SplashWatch,
    pub floaters: FloaterWatch,
    /// It has no tick of its own, and the dormitory looks in on it.
    pub dormant: bool,
}

impl Simulation {
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn is_wet(&self) -> bool {
        self.immersion.wet
    }

    pub fn refresh_soon(&mut self) {
        if let Some(running) = &mut self.running {
            running.needs_refresh = true;
            running.floaters.forget();
            running.rouse();
        }
    }
}

impl Running {
    fn rouse(&mut self) {
        if mem::take(&mut self.dormant) {
            dormitory::leave(self.link.node.instance_id());
            self.link.node.set_physics_process_internal(true);
        }
    }
}

impl BuoyantBody {
    pub(super) fn start(&mut self) {
        let link = EngineLink::new(self.to_gd().upcast());
        self.simulation.running = Some(Running {
            model: Model::none(&link.body),
            link,
            radius: 0.0,
            dt: 0.0,
            needs_refresh: true,
            frame: None,
            wet_frame: 0,
            push_pending: false,
            tree_paused: false,
            slumber: Slumber::default(),
            splashes: SplashWatch::default(),
            floaters: FloaterWatch::default(),
            dormant: false,
        });
        self.follow_preset();
        self.reload_drag();
        self.base_mut().set_physics_process_internal(true);
    }

    pub(super) fn stop(&mut self) {
        dry_hulls::set(self.base().instance_id(), None);
        if let Some(mut run) = self.simulation.running.take() {
            run.rouse();
            run.slumber.wake(&mut run.link);
            run.link.overrides.end_all(&run.link.node);
            self.follow_preset();
        }
    }

    pub(super) fn on_disabled(&mut self) {
        self.simulation.refresh_soon();
        if let Some(run) = &mut self.simulation.running {
            run.link.forget_state();
        }
    }

    /// For a body that is given a new pose and motion from outside.
    pub fn resume(&mut self) {
        self.simulation.refresh_soon();
        if let Some(run) = &mut self.simulation.running {
            run.slumber.wake(&mut run.link);
            run.splashes = SplashWatch::default();
            if let Model::Hull(_, wake) = &mut run.model {
                *wake = Wake::resumed();
            }
        }
    }

    /// Gives a dormant body its own tick back.
    pub(super) fn rouse(&mut self) {
        if let Some(run) = &mut self.simulation.running {
            run.rouse();
        }
    }

    pub(super) fn on_paused(&mut self) {
        let engine = Engine::singleton();
        if let Some(run) = &mut self.simulation.running {
            let ticked = engine.is_in_physics_frame() && run.frame == Some(engine.get_physics_frames());
            run.tree_paused = run.link.node.get_tree().is_paused();
            run.push_pending |= ticked && run.tree_paused;
        }
    }

    /// A pause that ends after the body's turn in a tick would leave it one step without lift.
    pub(super) fn on_unpaused(&mut self) {
        let was_paused = self.simulation.running.as_mut().is_some_and(|run| mem::take(&mut run.tree_paused));
        if was_paused && Engine::singleton().is_in_physics_frame() {
            Tick::read(&self.base());
            self.tick();
        }
    }

    pub(super) fn report(&mut self, problems: &Problems) {
        if !problems.is_empty() {
            let node = self.to_gd().upcast::<Node>();
            self.simulation.reporter.tell(problems, || describe(&node));
        }
    }

    pub(super) fn tick(&mut self) {
        let Some(run) = &mut self.simulation.running else { return };
        let tick = Tick::current(&run.link.node);
        let dt = tick.dt as f32;
        if run.link.hold_still(dt <= 0.0, run.slumber.is_asleep()) {
            return;
        }
        if run.frame.replace(tick.frame) == Some(tick.frame) || mem::take(&mut run.push_pending) {
            return;
        }
        // A stale mass could be a catapult, so that alone is read on every tick.
        let changed = run.link.node.get_mass() != run.link.body.inertia.mass || dt != run.dt;
        let is_due = tick.is_refresh_for(run.link.node.instance_id_unchecked());
        if changed || run.needs_refresh || (is_due && !self.looks_unchanged(tick)) {
            self.refresh(tick);
        }
        let (mut offsets, mut samples) = (POINTS.take(), SAMPLES.take());
        if let Some(density) = self.sample_water(tick, &mut offsets, &mut samples) {
            self.float(tick, &offsets, &samples, density);
        }
        POINTS.set(offsets);
        SAMPLES.set(samples);
    }

    /// Returns the water's density.
    fn sample_water(
        &mut self,
        tick: Tick,
        offsets: &mut Vec<Vec3>,
        samples: &mut Vec<WaterSample>,
    ) -> Option<f32> {
        let run = self.simulation.running.as_mut()?;
        if !run.link.read_pose() {
            return None;
        }
        offsets.clear();
        offsets.extend(run.model.points().iter().map(|&point| run.link.body.rotation * point));
        samples.resize(offsets.len(), WaterSample::DRY);
        let probe = Probe { origin: run.link.origin, offsets, radius: run.radius, edge: run.model.edge() };

        let mut problems = Problems::default();
        let density = if self.simulation.water.is_scripted() {
            let mut water = mem::take(&mut self.simulation.water);
            // While this guard lives, the user's method may call back into the body.
            let node = self.base_mut();
            let density = water.sample(tick, &probe, samples, &mut problems);
            drop(node);
            self.simulation.water = water;
            density
        } else {
            self.simulation.water.sample(tick, &probe, samples, &mut problems)
        };
        self.report(&problems);
        Some(density)
    }

    fn float(&mut self, tick: Tick, offsets: &[Vec3], samples: &[WaterSample], density: f32) {
        let Simulation { running: Some(run), drag, immersion, force, water: source, .. } =
            &mut self.simulation
        else {
            return;
        };
        let Running { link, model, slumber, splashes, wet_frame, dt, dormant, .. } = run;
        let water = Sampled { offsets, samples, density };
        if slumber.is_asleep() && slumber.is_undisturbed(link, &water) {
            if tick.is_refresh_for(link.node.instance_id()) && source.is_settled() {
                *dormant = true;
                dormitory::enter(&mut link.node, source.node());
            }
            return;
        }
        slumber.wake(link);

        let earlier = (link.body.linear_velocity, link.body.angular_velocity);
        let (push, now) = model.step(link, &Surroundings { water: samples, density, drag, dt: *dt });
        let was_wet = mem::replace(immersion, now).wet;
        // A very light hull is slowed on its last dry tick.
        let braked = !was_wet && *force != Vec3::ZERO;
        *force = push.force
            + push
                .carried
                .map_or(Vec3::ZERO, |carried| link.body.gravity * (carried.mass - link.body.inertia.mass));
        let splash = splashes.update(model.points(), samples, *dt, || {
            let body = link.read_motion();
            if braked {
                Body { linear_velocity: earlier.0, angular_velocity: earlier.1, ..body }
            } else {
                body
            }
        });
        if now.wet && mem::replace(wet_frame, tick.frame) + 1 != tick.frame {
            link.overrides.keep_awake(&link.node, true);
        }
        // Godot Physics would store up forces on a frozen body.
        if link.node.is_freeze_enabled() {
            link.stepped = false;
        } else if !(now.wet && slumber.try_sleep(link, model, &water, *dt)) {
            link.apply(&push);
            link.stepped = true;
        }

        let origin = link.origin;
        if now.wet != was_wet {
            self.switch_damping();
            self.announce(if was_wet { "exited_water" } else { "entered_water" }, &[]);
        }
        if let Some(splash) = splash {
            self.announce("splashed", vslice![(origin + splash.offset).engine(), splash.speed]);
        }
    }

    /// Deferred, since gdext aborts if a handler frees the body while its tick is running.
    fn announce(&mut self, signal: &str, arguments: &[Variant]) {
        self.base_mut().call_deferred("emit_signal", &[&[signal.to_variant()], arguments].concat());
    }
}
