//! Watches over sleeping bodies, which then need no tick of their own.
//!
//! Being told of a tick is itself much of an awake body's cost. A sleeper gets its ticks back at once
//! when the engine wakes it or any water or its wind changes. It is checked as often as others refresh, and gets them
//! back then if a wake or a ripple is near.

use std::collections::{BTreeMap, BTreeSet};

use buoyancy_core::water::{Land, Water};
use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::World;
use super::tick::{REFRESH_TICKS, Tick, phase_of};
use super::waters::Entry;

/// A body without ticks. It must get them back before it leaves the tree.
#[derive(Clone)]
pub struct Sleeper {
    pub node: Gd<RigidBody3D>,
    /// The node that it has chosen as its water by path, if any.
    pub water: Option<InstanceId>,
    /// The centre and the radius of a ball around it.
    pub reach: (Vec3, f32),
    /// Looks for changes that send no signal, and resumes the body's ticks if it finds any.
    pub check: fn(Gd<RigidBody3D>),
}

#[derive(Default)]
pub(super) struct SleepingSet {
    /// By the tick on which they are checked.
    sleepers: [BTreeMap<InstanceId, Sleeper>; REFRESH_TICKS as usize],
    /// The waters that sleepers have chosen by path.
    named_waters: BTreeSet<InstanceId>,
    /// All waters as they were last seen, each with its land and whether it had any wind.
    seen: Vec<(Water, (Land, bool))>,
    listener: Option<Gd<BuoyancyInternalListener>>,
}

/// What the tree's `physics_frame` is connected to.
#[derive(GodotClass)]
#[class(init, internal, base = RefCounted)]
struct BuoyancyInternalListener;

#[godot_api]
impl BuoyancyInternalListener {
    #[func]
    fn check_sleepers(&self) {
        let Some(world) = World::get() else { return };
        let Some(due) = world.sleeping.borrow_mut().begin_tick(world) else { return };
        due.into_iter().for_each(|sleeper| (sleeper.check)(sleeper.node));
        // Scripts have yet to move the waters, or pause the game, in this tick.
        world.waters.invalidate();
        world.clock.forget();
    }
}

impl SleepingSet {
    pub fn insert(&mut self, mut sleeper: Sleeper, world: &World) {
        sleeper.node.set_physics_process_internal(false);
        let is_new_water = sleeper.water.is_some_and(|water| self.named_waters.insert(water));
        if self.all().next().is_none() {
            self.waters_have_changed(world, world.clock.tick(&sleeper.node));
        } else if is_new_water {
            // The others compare against the old list, and so get their ticks back once.
            self.seen.clear();
        }
        self.listener.get_or_insert_with(|| {
            let listener = BuoyancyInternalListener::new_gd();
            sleeper.node.get_tree().connect("physics_frame", &listener.callable("check_sleepers"));
            listener
        });
        let id = sleeper.node.instance_id();
        self.sleepers_in_phase_with(id).insert(id, sleeper);
    }

    pub fn remove(&mut self, body: InstanceId) {
        if let Some(mut sleeper) = self.sleepers_in_phase_with(body).remove(&body) {
            sleeper.node.set_physics_process_internal(true);
        }
    }

    fn all(&self) -> impl Iterator<Item = &Sleeper> {
        self.sleepers.iter().flat_map(BTreeMap::values)
    }

    fn sleepers_in_phase_with(&mut self, body: InstanceId) -> &mut BTreeMap<InstanceId, Sleeper> {
        &mut self.sleepers[(phase_of(body) % REFRESH_TICKS) as usize]
    }

    /// Removes those that are disturbed, and returns those whose turn it is to be checked.
    fn begin_tick(&mut self, world: &World) -> Option<Vec<Sleeper>> {
        let Some(tick) = self.all().next().map(|sleeper| world.clock.tick(&sleeper.node)) else {
            self.named_waters.clear();
            return None;
        };
        let has_water_changed = self.waters_have_changed(world, tick);
        // No signal tells of a script that sets `sleeping` itself.
        let disturbed = self.all().filter(|sleeper| has_water_changed || !sleeper.node.is_sleeping());
        let disturbed: Vec<InstanceId> = disturbed.map(|sleeper| sleeper.node.instance_id()).collect();
        disturbed.into_iter().for_each(|body| self.remove(body));

        // A wake's edge is so low that it can wait for a sleeper's turn.
        let snapshot = world.waters.at(tick);
        let layers: Vec<_> =
            snapshot.entries.iter().filter(|entry| entry.state.disturbances.moves_water()).collect();
        let (reached, due): (Vec<_>, _) =
            self.sleepers[(tick.frame % REFRESH_TICKS) as usize].values().cloned().partition(|sleeper| {
                layers.iter().any(|entry| entry.state.disturbances.reach(sleeper.reach.0, sleeper.reach.1))
            });
        reached.iter().for_each(|sleeper| self.remove(sleeper.node.instance_id()));
        Some(due)
    }

    fn waters_have_changed(&mut self, world: &World, tick: Tick) -> bool {
        let mut snapshot = world.waters.at(tick);
        let in_group = snapshot.entries.iter().filter(|entry| entry.world.is_some());
        let look = |Entry { state, wind, .. }: &Entry| {
            (state.water.clone(), (state.land.clone(), wind.is_some_and(|wind| !wind.is_calm())))
        };
        let mut now: Vec<_> = in_group.map(look).collect();
        now.extend(self.named_waters.iter().filter_map(|&node| snapshot.entry_of(node, &mut 0).map(look)));
        // Higher waves may reach a sleeper that lies above them.
        let traits = |water: &Water| {
            (water.density, water.current == Vec3::ZERO, water.sea.as_ref().map(|sea| sea.reach()))
        };
        let same = |(a, b): (&(Water, _), &(Water, _))| {
            a.0.has_bounds_of(&b.0) && (traits(&a.0), &a.1) == (traits(&b.0), &b.1)
        };
        let has_changed = now.len() != self.seen.len() || !now.iter().zip(&self.seen).all(same);
        self.seen = now;
        has_changed
    }
}
