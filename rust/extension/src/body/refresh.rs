//! Keeps a running body in step with what can change without telling it.

use std::mem;
use std::sync::Arc;

use buoyancy_core::floaters::Floaters;
use buoyancy_core::hull::Wake;

use super::BuoyantBody;
use super::model::Model;
use super::simulation::{POINTS, Running};
use crate::convert::ToGlam;
use crate::hull::Follow;
use crate::problems::Problems;
use crate::tick::{REFRESH_TICKS, Tick};

impl BuoyantBody {
    /// The dormitory's visit.
    pub(super) fn look_in(&mut self) {
        let Some(run) = self.simulation.running.as_ref().filter(|run| run.link.node.can_process()) else {
            return;
        };
        let (link, tick) = (&run.link, Tick::current(&run.link.node));
        let is_as_left = link.node.get_mass() == link.body.inertia.mass
            && link.node.get_global_position().glam() == link.origin;
        if !is_as_left || !self.looks_unchanged(tick) {
            self.simulation.refresh_soon();
        }
    }

    /// A quick look at what most often changes without telling us.
    pub(super) fn looks_unchanged(&self, tick: Tick) -> bool {
        let Some(run) = &self.simulation.running else { return true };
        let has_landed = run.link.overrides.is_kept_awake() && tick.frame > run.wet_frame + REFRESH_TICKS;
        let is_audit = tick.is_audit_for(run.link.node.instance_id_unchecked()) && !run.dormant;
        if is_audit || has_landed || !self.simulation.water.is_settled() || !run.link.looks_unchanged() {
            return false;
        }
        let has_hull = self.uses_hull() || self.relative_density > 0.0 || self.hull.get().is_some();
        (self.uses_hull() || run.floaters.looks_unchanged(&self.floaters))
            && (!has_hull || self.hull.looks_unchanged(&run.link.node, &self.hull_mesh))
    }

    /// Reads again whatever can change without telling us.
    pub(super) fn refresh(&mut self, tick: Tick) {
        let Some(mut run) = self.simulation.running.take() else { return };
        let mut problems = Problems::default();
        self.check_engine_settings(&mut problems);
        let mut water = mem::take(&mut self.simulation.water);
        water.refresh(&self.water_choice(), &run.link.node.clone().upcast(), tick, &mut problems);
        self.simulation.water = water;

        self.refresh_hull(Follow::OnceSettled, &mut problems);
        let body_changed = run.link.refresh();
        let gravity = run.link.body.gravity;
        if self.simulation.is_wet() && gravity.with_y(0.0).length() > gravity.y.abs() {
            let text = "Its gravity does not point down, but water is always level and lifts along +Y. Keep it \
                        out of areas that turn gravity sideways.";
            problems.warn("gravity", text);
        }
        run.needs_refresh = body_changed || !run.link.inertia_known;
        let dt = tick.dt as f32;
        let retune = mem::replace(&mut run.dt, dt) != dt || body_changed;
        let rebuilt = if self.uses_hull() {
            self.use_hull(&mut run)
        } else {
            self.use_floaters(&mut run, retune, &mut problems)
        };
        if rebuilt || retune {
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
    fn use_hull(&self, run: &mut Running) -> bool {
        let Some(hull) = self.hull.get() else {
            return !mem::replace(&mut run.model, Model::none(&run.link.body)).points().is_empty();
        };
        if !run.link.inertia_known {
            run.link.guess_inertia(hull.hull.points());
        }
        match &mut run.model {
            Model::Hull(old, _) => !Arc::ptr_eq(&mem::replace(old, Arc::clone(hull)), hull),
            model => {
                *model = Model::Hull(Arc::clone(hull), Wake::default());
                true
            }
        }
    }

    /// Returns whether the model had to be built anew.
    fn use_floaters(&self, run: &mut Running, retune: bool, problems: &mut Problems) -> bool {
        let (settings, mut points) = (self.lift_settings(problems), POINTS.take());
        self.find_floaters(&mut points, problems);
        run.floaters.learn(&run.link.node, &self.floaters);
        let current =
            matches!(&run.model, Model::Floaters(old, with) if *with == settings && old.points() == points);
        if retune || !current {
            if !run.link.inertia_known {
                run.link.guess_inertia(&points);
            }
            run.model =
                Model::Floaters(Floaters::new(points.clone(), settings, &run.link.body, run.dt), settings);
        }
        POINTS.set(points);
        retune || !current
    }
}
