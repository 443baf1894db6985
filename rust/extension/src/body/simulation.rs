//! One physics tick of a body: read, sample, compute, apply.

use std::cell::Cell;
use std::mem;

use buoyancy_core::WaterSample;
use buoyancy_core::drag::DragPreset;
use buoyancy_core::floaters::Floaters;
use buoyancy_core::splash::SplashWatch;
use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;

use super::BuoyantBody;
use super::link::EngineLink;
use super::model::{Immersion, Model};
use super::slumber::Slumber;
use crate::convert::ToEngine;
use crate::problems::{Problems, Reporter, describe};
use crate::tick::{REFRESH_TICKS, Tick};
use crate::water::{Probe, WaterLink};

thread_local! {
    /// Working storage that all bodies share, so that a tick allocates nothing.
    static POINTS: Cell<Vec<Vec3>> = Cell::default();
    static SAMPLES: Cell<Vec<WaterSample>> = Cell::default();
}

#[derive(Default)]
pub(super) struct Simulation {
    pub drag: DragPreset,
    /// Outlasts a change of parent, so that one gives no false signal.
    pub immersion: Immersion,
    /// Present while the body is in the tree of a running game.
    running: Option<Box<Running>>,
    water: WaterLink,
    reporter: Reporter,
}

struct Running {
    link: EngineLink,
    model: Model,
    /// Metres from the origin to the farthest point of the model.
    radius: f32,
    /// The tick length that the model is tuned for.
    dt: f32,
    needs_refresh: bool,
    /// The last tick that the body has had, and the last in which it was wet.
    frame: Option<u64>,
    wet_frame: u64,
    /// A pause began after the last push, so the engine still holds that.
    push_pending: bool,
    /// It was the tree's pause that stopped the body, not its process mode.
    tree_paused: bool,
    slumber: Slumber,
    splashes: SplashWatch,
}

impl Simulation {
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn is_wet(&self) -> bool {
        self.immersion.is_wet()
    }

    pub fn refresh_soon(&mut self) {
        if let Some(running) = &mut self.running {
            running.needs_refresh = true;
        }
    }
}

impl BuoyantBody {
    pub(super) fn start(&mut self) {
        let link = EngineLink::new(self.to_gd().upcast());
        let floaters = Floaters::new(Vec::new(), Default::default(), &link.body, 0.0);
        self.simulation.running = Some(Box::new(Running {
            link,
            model: Model::Floaters(floaters, Default::default()),
            radius: 0.0,
            dt: 0.0,
            needs_refresh: true,
            frame: None,
            wet_frame: 0,
            push_pending: false,
            tree_paused: false,
            slumber: Slumber::default(),
            splashes: SplashWatch::default(),
        }));
        self.follow_preset();
        self.reload_drag();
        self.base_mut().set_physics_process_internal(true);
    }

    pub(super) fn stop(&mut self) {
        if let Some(mut run) = self.simulation.running.take() {
            run.slumber.wake(&mut run.link);
            run.link.overrides.end_all(&run.link.node);
            self.follow_preset();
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
        if changed || run.needs_refresh || tick.is_refresh_for(run.link.node.instance_id_unchecked()) {
            self.refresh(tick);
        }
        let (mut offsets, mut samples) = (POINTS.take(), SAMPLES.take());
        if self.sample_water(tick, &mut offsets, &mut samples) {
            self.float(tick, &offsets, &samples);
        }
        POINTS.set(offsets);
        SAMPLES.set(samples);
    }

    /// Reads again whatever can change without telling us.
    fn refresh(&mut self, tick: Tick) {
        let Some(mut run) = self.simulation.running.take() else { return };
        let mut problems = Problems::default();
        self.check_integrator(&mut problems);
        let mut water = mem::take(&mut self.simulation.water);
        water.refresh(&self.water_choice(), &run.link.node.clone().upcast(), tick, &mut problems);
        self.simulation.water = water;

        let body_changed = run.link.refresh();
        run.needs_refresh = body_changed || !run.link.inertia_known;
        let dt = tick.dt as f32;
        let retune = mem::replace(&mut run.dt, dt) != dt || body_changed;
        if self.refresh_model(&mut run, retune, &mut problems) {
            run.radius = run.model.points().iter().map(|point| point.length()).fold(0.0, f32::max);
            run.slumber.wake(&mut run.link);
        }
        // After a moment in the air, the fall has reset Godot Physics' own sleep timer.
        let awake = tick.frame <= run.wet_frame + REFRESH_TICKS && !run.slumber.is_asleep();
        run.link.overrides.keep_awake(&run.link.node, awake);

        self.simulation.running = Some(run);
        self.report(&problems);
    }

    /// Returns whether the model had to be built anew.
    fn refresh_model(&self, run: &mut Running, retune: bool, problems: &mut Problems) -> bool {
        let (settings, mut points) = (self.lift_settings(problems), POINTS.take());
        self.find_floaters(&mut points, problems);
        let current = matches!(&run.model, Model::Floaters(old, with) if *with == settings && old.points() == points);
        if retune || !current {
            if !run.link.inertia_known {
                run.link.guess_inertia(&points);
            }
            run.model = Model::Floaters(Floaters::new(points.clone(), settings, &run.link.body, run.dt), settings);
        }
        POINTS.set(points);
        retune || !current
    }

    fn sample_water(&mut self, tick: Tick, offsets: &mut Vec<Vec3>, samples: &mut Vec<WaterSample>) -> bool {
        let Some(run) = &mut self.simulation.running else { return false };
        if !run.link.read_pose() {
            return false;
        }
        offsets.clear();
        offsets.extend(run.model.points().iter().map(|&point| run.link.body.rotation * point));
        samples.resize(offsets.len(), WaterSample::DRY);
        let probe = Probe { origin: run.link.origin, offsets, radius: run.radius, edge: run.model.edge() };

        let mut problems = Problems::default();
        if self.simulation.water.is_scripted() {
            let mut water = mem::take(&mut self.simulation.water);
            // While this guard lives, the user's method may call back into the body.
            let node = self.base_mut();
            water.sample(tick, &probe, samples, &mut problems);
            drop(node);
            self.simulation.water = water;
        } else {
            self.simulation.water.sample(tick, &probe, samples, &mut problems);
        }
        self.report(&problems);
        true
    }

    fn float(&mut self, tick: Tick, offsets: &[Vec3], samples: &[WaterSample]) {
        let Simulation { running: Some(run), drag, immersion, .. } = &mut self.simulation else { return };
        let Running { link, model, slumber, splashes, wet_frame, dt, .. } = &mut **run;
        if slumber.is_asleep() && slumber.is_undisturbed(link, (offsets, samples)) {
            return;
        }
        slumber.wake(link);

        let (push, now) = model.step(link, drag, samples, *dt);
        let was_wet = mem::replace(immersion, now).is_wet();
        let splash = splashes.update(model.points(), samples, *dt, || link.read_motion());
        if now.is_wet() && mem::replace(wet_frame, tick.frame) + 1 != tick.frame {
            link.overrides.keep_awake(&link.node, true);
        }
        // Godot Physics would store up forces on a frozen body.
        if link.node.is_freeze_enabled() {
            link.stepped = false;
        } else if !(now.is_wet() && slumber.try_sleep(link, model.buoyancy(), (offsets, samples), *dt)) {
            link.apply(&push);
            link.stepped = true;
        }

        let origin = link.origin;
        if now.is_wet() != was_wet {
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
