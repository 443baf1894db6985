//! A body in a running game: entering the tree, each tick, and leaving.

use godot::classes::Engine;
use godot::prelude::*;

use super::BuoyantBody;
use super::simulation::{self, Simulation};
use crate::engine::calls::defer;
use crate::problems::Problems;
use crate::world::{Tick, World};

impl BuoyantBody {
    /// One physics tick.
    pub(super) fn tick(&mut self, world: &World) {
        let Some(simulation) = &mut self.simulation else { return };
        let Some(tick) = simulation.driver.begin(world) else { return };
        let mut problems = Problems::default();
        let is_stale = std::mem::take(&mut self.is_edited) || simulation.is_stale(&self.shape, tick);
        if is_stale || self.shape.keeper.is_busy() {
            self.refresh(world, tick, is_stale, &mut problems);
        }
        let may_suspend = !self.shape.keeper.is_busy();
        let outcome =
            self.with_simulation(|simulation| simulation.tick(world, tick, may_suspend, &mut problems));
        if let Some((step, pose)) = outcome.flatten() {
            for (signal, arguments) in self.status.update(&step, &pose, tick.dt as f32) {
                // Deferred, since gdext aborts if a handler frees the body while its tick is running.
                self.base_mut().call_deferred("emit_signal", &[vslice![signal], &arguments[..]].concat());
            }
        }
        self.report(&problems);
    }

    /// Does this tick's work on the hull. If that brings news, or the body `is_stale`, it reads its settings.
    fn refresh(&mut self, world: &World, tick: Tick, is_stale: bool, problems: &mut Problems) {
        let settings = is_stale.then(|| self.settings());
        settings.iter().for_each(|settings| self.shape.look_again(world, settings, problems));
        let has_news = self.shape.keeper.advance(&world.hull_queue);
        let Some(settings) = settings.or_else(|| has_news.then(|| self.settings())) else { return };
        self.shape.apply(&settings, problems);
        if let Some(simulation) = &mut self.simulation {
            simulation.refresh(world, tick, &settings, &self.shape, self.status.immersion.wet, problems);
        }
    }

    /// A user's water method may call back into the body, so the simulation is then taken out of it.
    fn with_simulation<R>(&mut self, act: impl FnOnce(&mut Simulation) -> R) -> Option<R> {
        let Some(mut simulation) =
            self.simulation.take_if(|simulation| simulation.driver.water.is_scripted())
        else {
            return self.simulation.as_mut().map(act);
        };
        let node = self.base_mut();
        let (outcome, is_in_tree) = (act(&mut simulation), node.is_inside_tree());
        drop(node);
        if is_in_tree && self.simulation.is_none() {
            self.simulation = Some(simulation);
        } else {
            simulation.end();
        }
        Some(outcome)
    }

    pub(super) fn start(&mut self, world: &World) {
        let (settings, mut problems) = (self.settings(), Problems::default());
        problems.check_thread_group(&settings.node.clone().upcast());
        self.report(&problems);
        self.shape.geometry(&settings);
        world.watch_scene();
        let hooks = &simulation::Hooks {
            on_drag_changed: |body| body.cast::<Self>().bind_mut().edit_drag(|_| {}),
            check_sleeper: |body| body.cast::<Self>().bind_mut().check_while_asleep(),
        };
        (self.simulation, self.is_edited) = (Some(Simulation::new(world, settings.node, hooks)), true);
        self.reload_drag(world);
        self.base_mut().set_physics_process_internal(true);
    }

    pub(super) fn stop(&mut self, world: &World) {
        let id = self.base().instance_id();
        world.set_enclosure(&self.to_gd().upcast(), None);
        world.resume_ticks(id);
        self.shape.keeper.cancel();
        self.simulation.take().into_iter().for_each(Simulation::end);
    }

    /// A pause that ends after the body's turn in a tick would leave it one step without lift.
    pub(super) fn end_pause(&mut self, world: &World) {
        if std::mem::take(&mut self.status.was_paused) && Engine::singleton().is_in_physics_frame() {
            world.clock.forget();
            self.tick(world);
        }
    }

    fn check_while_asleep(&mut self) {
        if self.is_edited
            || self.simulation.as_ref().is_some_and(|simulation| simulation.has_changed_in_sleep(&self.shape))
        {
            self.edit(|_| {});
        }
    }

    pub(super) fn reload_drag(&mut self, world: &World) {
        let (settings, mut problems) = (self.settings(), Problems::default());
        if let Some(simulation) = &mut self.simulation {
            simulation.load_drag(world, &settings, self.status.immersion.wet, &mut problems);
        }
        self.report(&problems);
    }

    /// Acts at once on the main thread. On another, the action is deferred to the main thread.
    pub(super) fn on_main_thread(&mut self, act: fn(&mut Self, &World)) {
        if let Some(world) = World::get() {
            return act(self, world);
        }
        defer(&self.to_gd(), move |mut body| {
            let mut problems = Problems::default();
            problems.check_thread_group(&body.clone().upcast());
            let mut body = body.bind_mut();
            body.report(&problems);
            body.on_main_thread(act);
        });
    }
}
