//! What follows from a body's hull: its mass, and its dry inside.

use std::sync::Arc;

use buoyancy_core::interior::Enclosure;
use buoyancy_core::water::DENSITY;
use glam::Mat3;
use godot::classes::RigidBody3D;

use super::settings::Settings;
use crate::engine::settings::in_editor;
use crate::hull::{Geometry, HullKeeper, Needs, RebuildPolicy, SharedHull};
use crate::problems::Problems;
use crate::world::{self, USUAL_FULLNESS, World, static_parts};

/// Kilograms: a cubic millimetre of water. The engines refuse a mass of 0.
const MIN_MASS: f32 = 1e-6;
/// Kilograms: that of a new RigidBody3D.
const UNSET_MASS: f32 = 1.0;
const VOLUME: Needs = Needs { lift: false, volume: true, inside: false, drawn: false };

#[derive(Default)]
pub struct Shape {
    pub keeper: HullKeeper,
    /// Whether the body has had a tick. Until then, its hull may be derived on the spot.
    has_run: bool,
    /// Whether it has a `BoatWake`, which needs its shape even if it floats on floaters.
    has_wake: bool,
    /// The same for a `BoatCompartment`, which also gives any hull an inside.
    has_compartments: bool,
}

impl Shape {
    /// Reads the body's nodes. A thread that may not do that gets them as they were last read.
    pub fn geometry(&mut self, settings: &Settings) -> Geometry {
        let known = self.keeper.last_seen().filter(|_| !world::can_read(&settings.node)).cloned();
        known.unwrap_or_else(|| self.keeper.read(&settings.subject()).clone())
    }

    /// The hull, whichever lift model is in use. It is derived on the spot.
    pub fn update(
        &mut self,
        settings: &Settings,
        policy: RebuildPolicy,
        problems: &mut Problems,
    ) -> Option<Arc<SharedHull>> {
        self.geometry(settings);
        self.keeper.update(policy, world::hulls());
        self.keeper.check(&settings.hull_mesh, problems);
        self.keeper.hull().cloned()
    }

    /// Follows edits on the spot, if anything depends on the hull.
    pub fn refresh(&mut self, settings: &Settings, policy: RebuildPolicy, problems: &mut Problems) {
        let needs = self.needs(settings);
        if self.geometry(settings).source_for(needs).is_some() {
            self.keeper.update(policy, world::hulls());
        } else {
            self.keeper.forget();
        }
        self.apply(settings, problems);
    }

    /// For a body that has become ready, or has had a setting of its hull changed.
    pub fn refresh_after_edit(&mut self, settings: &Settings, has_new_model: bool) {
        let (needs, mut ignored) = (self.needs(settings), Problems::default());
        let Some(world) = World::get().filter(|_| !in_editor() && settings.node.is_inside_tree()) else {
            return self.refresh(settings, RebuildPolicy::AtOnce, &mut ignored);
        };
        if !self.has_run {
            self.keeper.try_at_once(&settings.subject(), needs, &world.hull_queue);
            // Its script may read the mass in `_ready`, and it has none that was saved.
            if needs.volume && settings.node.get_mass() == UNSET_MASS && settings.node.get_script().is_some()
            {
                self.keeper.update(RebuildPolicy::AtOnce, world::hulls());
            }
        } else if needs.volume && (has_new_model || !self.has_slow_hull()) {
            // Scripts expect the mass to follow at once.
            self.keeper.try_at_once(&settings.subject(), VOLUME, &world.hull_queue);
        }
        self.apply(settings, &mut ignored);
    }

    /// Has a running body look for edits, over this tick and the next few.
    pub fn look_again(&mut self, world: &World, settings: &Settings, problems: &mut Problems) {
        self.has_wake = world.has_wake(settings.node.instance_id());
        self.has_compartments = world.has_compartments(settings.node.instance_id());
        let needs = self.needs(settings);
        if !std::mem::replace(&mut self.has_run, true) {
            static_parts::check(&settings.node, problems);
            self.keeper.try_at_once(&settings.subject(), needs, &world.hull_queue);
        }
        self.keeper.look_again(settings.subject(), needs);
    }

    /// Gives the body the mass and the dry inside of the hull that it has now.
    pub fn apply(&self, settings: &Settings, problems: &mut Problems) {
        settings.check_lift_model(problems);
        let (mut node, density) = (settings.node.clone(), settings.relative_density(problems));
        if settings.uses_hull() || density.is_some() {
            self.keeper.check(&settings.hull_mesh, problems);
        }
        let mass = density.and_then(|density| self.mass_at(density, &node)).map(|mass| mass.max(MIN_MASS));
        // Not for rounding, which would change a scene that is merely opened.
        if let Some(mass) = mass.filter(|mass| (mass - node.get_mass()).abs() > 1e-5 * mass) {
            node.set_mass(mass);
        }
        if let Some(world) = World::get().filter(|_| node.is_inside_tree()) {
            world.set_enclosure(&node.upcast(), self.enclosure(world).as_ref());
        }
    }

    /// What it keeps the sea out of. Until a first hull has come, that is the box around anything that may be
    /// hollow, or its cargo would leap out of it.
    fn enclosure(&self, world: &World) -> Option<Arc<Enclosure>> {
        let needs = Needs { inside: true, drawn: world.can_draw(), ..Needs::default() };
        // Where it is drawn, its map is made first, a little on each tick.
        if let Some(shared) =
            if in_editor() || !needs.drawn { self.keeper.hull() } else { self.keeper.prepared(needs) }
        {
            return (shared.has_inside || self.has_compartments).then(|| Arc::clone(&shared.enclosure));
        }
        let may_have_inside =
            !self.keeper.has_failed() && self.keeper.hull().is_none_or(|shared| shared.has_inside);
        let (low, high) =
            self.keeper.last_seen().filter(|_| may_have_inside)?.source_for(needs)?.bounds(Mat3::IDENTITY)?;
        Some(Arc::new(Enclosure::of_box(low, high)))
    }

    /// Whether anything depends on the hull.
    pub fn is_used(&self, settings: &Settings) -> bool {
        settings.uses_hull() || settings.relative_density > 0.0 || self.keeper.hull().is_some()
    }

    /// Until the hull has come, a body with no mass of its own gets an estimate, or anything would toss it.
    fn mass_at(&self, relative_density: f32, node: &RigidBody3D) -> Option<f32> {
        if let Some(shared) = self.keeper.hull() {
            return Some(shared.hull.mass_at(relative_density));
        }
        let seen =
            self.keeper.last_seen().filter(|_| node.get_mass() == UNSET_MASS && !self.keeper.has_failed())?;
        let (low, high) = seen.source.as_ref().ok()?.bounds(Mat3::IDENTITY)?;
        let volume = USUAL_FULLNESS * (high - low).element_product();
        Some(relative_density * DENSITY.default as f32 * volume).filter(|mass| mass.is_normal())
    }

    /// Whether it has a hull that would take long to make again.
    fn has_slow_hull(&self) -> bool {
        let source = self.keeper.last_seen().and_then(|seen| seen.source.as_ref().ok());
        self.keeper.hull().is_some() && source.is_some_and(|source| !source.is_quick())
    }

    fn needs(&self, settings: &Settings) -> Needs {
        let world = World::get().filter(|_| settings.node.is_inside_tree());
        Needs {
            lift: settings.uses_hull(),
            volume: self.has_wake
                || self.has_compartments
                || settings.relative_density(&mut Problems::default()).is_some(),
            inside: world.is_some(),
            drawn: world.is_some_and(World::can_draw),
        }
    }
}
