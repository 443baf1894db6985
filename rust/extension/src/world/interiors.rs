//! Which bodies keep the sea out of their hulls, and where those are in this tick.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use buoyancy_core::WaterSample;
use buoyancy_core::interior::{Enclosure, Interior, InteriorIndex, PlacedInterior};
use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;
use smallvec::SmallVec;

use super::World;
use super::tick::REFRESH_TICKS;
use crate::engine::convert::ToGlam;
use crate::engine::nodes::{self, WeakNode};

/// A body that has an inside.
#[derive(Clone, Copy)]
pub struct HostId {
    pub body: InstanceId,
    /// Its World3D.
    pub space: Option<InstanceId>,
}

pub type Index = InteriorIndex<HostId>;

/// What cargo does to the water in one compartment of its ship.
#[derive(Clone, Copy)]
pub(super) struct CargoEffect {
    pub compartment: usize,
    /// m³ that it floats in place of.
    pub displaced: f32,
    /// m³ that have leaked into it, if it is a boat itself.
    pub taken: f64,
}

type CargoEffects = SmallVec<[CargoEffect; 2]>;

struct Host {
    node: WeakNode<Node3D>,
    space: Option<InstanceId>,
    interior: Arc<Interior>,
}

/// It costs nothing while no hull has an inside, and little while nothing is small enough to be in one.
#[derive(Default)]
pub struct Interiors {
    hosts: RefCell<BTreeMap<InstanceId, Host>>,
    /// For each ship, since its last tick.
    cargo: RefCell<BTreeMap<InstanceId, CargoEffects>>,
    /// Metres across the largest that there has been since there were none.
    largest: Cell<f32>,
    index: RefCell<Arc<Index>>,
    /// The physics frame whose poses the index has, and the last in which it was made a second time.
    frame: Cell<Option<u64>>,
    redone_frame: Cell<Option<u64>>,
    /// Whether a hull has come, gone or changed since other threads were last given the index.
    has_news: Cell<bool>,
    pub(super) shared: Arc<SharedIndex>,
}

/// The index for other threads, which may not read the nodes.
#[derive(Default)]
pub(super) struct SharedIndex {
    index: Mutex<Arc<Index>>,
    is_used: AtomicBool,
}

impl World {
    /// Says what a body in the tree keeps the sea out of, if anything.
    pub fn set_enclosure(&self, node: &Gd<Node3D>, enclosure: Option<&Arc<Enclosure>>) {
        let (Interiors { hosts, largest, frame, has_news, .. }, id) = (&self.interiors, node.instance_id());
        let mut hosts = hosts.borrow_mut();
        if hosts.get(&id).map(|host| Arc::as_ptr(&host.interior.enclosure)) == enclosure.map(Arc::as_ptr) {
            return;
        }
        let old = hosts.remove(&id);
        self.interiors.take_cargo(id);
        if let Some(enclosure) = enclosure.cloned() {
            largest.set(largest.get().max(enclosure.diagonal()));
            let mut interior = old.map_or_else(
                || Interior::new(Arc::clone(&enclosure)),
                |old| Arc::unwrap_or_clone(old.interior),
            );
            interior.enclosure = enclosure;
            let (space, node) =
                (node.get_world_3d().map(|world| world.instance_id()), WeakNode::new(node.clone()));
            hosts.insert(id, Host { node, space, interior: Arc::new(interior) });
        } else if hosts.is_empty() {
            largest.set(0.0);
        }
        frame.set(None);
        has_news.set(true);
        self.show_interior(id, hosts.get(&id));
    }

    /// Changes the water in a body's hull.
    pub(super) fn edit_interior(&self, body: InstanceId, edit: impl FnOnce(&mut Interior)) {
        if let Some(host) = self.interiors.hosts.borrow_mut().get_mut(&body) {
            edit(Arc::make_mut(&mut host.interior));
            self.show_interior(body, Some(host));
        }
    }

    fn show_interior(&self, body: InstanceId, host: Option<&Host>) {
        if self.can_draw() {
            self.dry_hulls.borrow_mut().set(body, host.map(|host| &host.interior));
        }
    }
}

impl Interiors {
    /// Whether any hull could hold something that is `size` metres across.
    pub fn has_room_for(&self, size: f32) -> bool {
        PlacedInterior::is_roomy(self.largest.get(), size)
    }

    /// What that body keeps the sea out of.
    pub(super) fn enclosure_of(&self, body: InstanceId) -> Option<Arc<Enclosure>> {
        self.hosts.borrow().get(&body).map(|host| Arc::clone(&host.interior.enclosure))
    }

    /// The hulls as they were when they were first asked for in that physics frame.
    pub fn at(&self, frame: u64) -> Arc<Index> {
        let mut index = self.index.borrow_mut();
        if self.frame.replace(Some(frame)) != Some(frame) {
            let place = |(&body, host): (&InstanceId, &Host)| {
                // One that is hidden and disabled is out of play, as in a pool of spare boats.
                let node = host.node.get().filter(|node| node.is_visible_in_tree() || node.can_process())?;
                let pose = nodes::unscaled(node.get_global_transform().glam());
                Some((
                    HostId { body, space: host.space },
                    PlacedInterior::new(Arc::clone(&host.interior), pose),
                ))
            };
            if Arc::get_mut(&mut index).is_none() {
                *index = Arc::default();
            }
            Arc::make_mut(&mut index).rebuild(self.hosts.borrow().iter().filter_map(place));
        }
        Arc::clone(&index)
    }

    /// For a body that has been teleported, perhaps together with its ship. It acts once in a frame at most.
    pub(super) fn look_again(&self, frame: u64) {
        if self.frame.get() == Some(frame) && self.redone_frame.replace(Some(frame)) != Some(frame) {
            self.frame.set(None);
        }
    }

    /// Called by each water on every tick. Until another thread has asked, that gets the index only now and then.
    pub fn share(&self) {
        if self.largest.get() == 0.0 && !self.has_news.get() {
            return;
        }
        let frame = Engine::singleton().get_physics_frames();
        if self.has_news.take()
            || frame.is_multiple_of(REFRESH_TICKS)
            || self.shared.is_used.load(Ordering::Relaxed)
        {
            *self.shared.index.lock().unwrap_or_else(PoisonError::into_inner) = self.at(frame);
        }
    }

    pub(super) fn add_cargo(&self, ship: InstanceId, effect: CargoEffect) {
        let mut all = self.cargo.borrow_mut();
        let effects = all.entry(ship).or_default();
        match effects.iter_mut().find(|sum| sum.compartment == effect.compartment) {
            Some(sum) => {
                (sum.displaced, sum.taken) = (sum.displaced + effect.displaced, sum.taken + effect.taken)
            }
            None => effects.push(effect),
        }
    }

    /// What [`Self::add_cargo`] has been told of that ship since the last call.
    pub(super) fn take_cargo(&self, ship: InstanceId) -> CargoEffects {
        self.cargo.borrow_mut().remove(&ship).unwrap_or_default()
    }

    pub(super) fn clear(&self) {
        self.hosts.take();
        self.index.take();
    }
}

/// The water at a `point` of the World3D `space`, where the sea is as in `sea`. `None` outside every hull. Any
/// thread may ask.
pub fn water_inside(space: Option<InstanceId>, point: Vec3, sea: WaterSample) -> Option<WaterSample> {
    let index = match World::get() {
        Some(world) if !world.interiors.has_room_for(0.0) => return None,
        Some(world) => world.interiors.at(Engine::singleton().get_physics_frames()),
        None => {
            let shared = super::shared_index();
            shared.is_used.store(true, Ordering::Relaxed);
            Arc::clone(&shared.index.lock().unwrap_or_else(PoisonError::into_inner))
        }
    };
    let (_, within) = index.find(point, |host, hull| hull.at(point).filter(|_| host.space == space))?;
    Some(within.sample(point, sea))
}
