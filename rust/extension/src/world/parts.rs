//! Which parts act on which body.
//!
//! A part's node and the body's vessel share one core part. So the node's setters reach it at once,
//! and the vessel's step never has to call a node.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use buoyancy_core::Loads;
use buoyancy_core::parts::{Part, PartContext, Propulsion, Pull, Sail, WakeMaker, Windage};
use buoyancy_core::sim::Vessel;
use glam::{Affine3A, Mat3, Vec3};
use godot::prelude::*;

use super::compartments::{CompartmentSlot, LeakSlot};
use super::flooding::FloodLink;
use super::lines::LineSlot;
use super::tick::Tick;
use super::wind_link::WindLink;
use crate::engine::convert::ToGlam;
use crate::engine::nodes;

/// A core part that a node and a vessel both hold.
#[derive(Debug, Default)]
pub struct SharedPart<P: ?Sized = dyn Part>(Arc<Mutex<PartSlot<P>>>);

#[derive(Debug, Default)]
pub struct PartSlot<P: ?Sized> {
    /// What its loads came to on the last tick, in newtons along the world's axes.
    pub force: Vec3,
    pub part: P,
}

impl<P: ?Sized> Clone for SharedPart<P> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<P: ?Sized> SharedPart<P> {
    pub fn lock(&self) -> MutexGuard<'_, PartSlot<P>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Part for SharedPart {
    fn probes(&self, points: &mut Vec<Vec3>) {
        self.lock().part.probes(points);
    }

    fn prepare(&mut self, at: &PartContext, propulsion: &mut Propulsion) {
        self.lock().part.prepare(at, propulsion);
    }

    fn add_loads(&self, at: &PartContext, propulsion: &Propulsion, loads: &mut Loads) {
        self.lock().part.add_loads(at, propulsion, loads);
    }

    fn finish(&mut self, force: Vec3, propulsion: &Propulsion) {
        let mut slot = self.lock();
        slot.force = force;
        slot.part.finish(force, propulsion);
    }

    fn allows_sleep(&self) -> bool {
        self.lock().part.allows_sleep()
    }

    fn catches_wind(&self) -> bool {
        self.lock().part.catches_wind()
    }

    fn pull(&self) -> Option<Pull> {
        self.lock().part.pull()
    }

    fn feels_own_motion(&self) -> bool {
        self.lock().part.feels_own_motion()
    }

    fn save(&self) -> Vec<f32> {
        self.lock().part.save()
    }

    fn restore(&mut self, state: &[f32]) {
        self.lock().part.restore(state);
    }
}

/// A part, and how it is fixed to its body.
#[derive(Clone)]
pub struct Fitting {
    part: SharedPart,
    /// The part's node and those above it, short of the body. They must be detached before any of
    /// them leaves the tree.
    chain: Box<[Gd<Node3D>]>,
    /// Has the part's owner look for what is wrong with it, as when the body's mass has changed.
    on_change: fn(InstanceId),
    pub(super) role: Role,
}

/// What a part is, with the same part as its own type if a tick needs that.
#[derive(Clone)]
pub(super) enum Role {
    Load,
    /// A load that needs the wind.
    InWind,
    Line(SharedPart<LineSlot>),
    Wake(SharedPart<WakeMaker>),
    Compartment(SharedPart<CompartmentSlot>),
    Leak(SharedPart<LeakSlot>),
}

impl Role {
    fn of(part: &dyn Any) -> Self {
        let wake = part.downcast_ref().cloned().map(Self::Wake);
        let compartment = || part.downcast_ref().cloned().map(Self::Compartment);
        let leak = || part.downcast_ref().cloned().map(Self::Leak);
        let line = || part.downcast_ref().cloned().map(Self::Line);
        let is_in_wind = part.is::<SharedPart<Sail>>() || part.is::<SharedPart<Windage>>();
        wake.or_else(compartment).or_else(leak).or_else(line).unwrap_or(if is_in_wind {
            Self::InWind
        } else {
            Self::Load
        })
    }

    /// Whether it is one of the vessel's flooding, and not of its parts.
    fn floods(&self) -> bool {
        matches!(self, Self::Compartment(_) | Self::Leak(_))
    }
}

impl Fitting {
    /// A part whose own space is the body's, in metres.
    pub fn new<P: Part>(part: &SharedPart<P>) -> Self {
        let role = Role::of(part);
        let part: Arc<Mutex<PartSlot<P>>> = Arc::clone(&part.0);
        Self { part: SharedPart(part), chain: Box::default(), on_change: |_| {}, role }
    }

    /// A part that moves with a node inside the body.
    pub fn on_node<P: Part>(
        part: &SharedPart<P>,
        node: Gd<Node3D>,
        body: InstanceId,
        on_change: fn(InstanceId),
    ) -> Self {
        let lineage = std::iter::successors(Some(node), |node| node.get_parent_node_3d());
        Self {
            chain: lineage.take_while(|node| node.instance_id() != body).collect(),
            on_change,
            ..Self::new(part)
        }
    }

    /// The part's node and those above it, short of the body.
    pub(super) fn nodes(&self) -> &[Gd<Node3D>] {
        &self.chain
    }

    pub(super) fn check_again(&self, owner: InstanceId) {
        (self.on_change)(owner);
    }

    /// Whether the body hears of every move of the part within it. It is not told when a node between them moves,
    /// unless that is one of its parts too, or when it moves away from under a top-level node.
    fn is_notified_of_moves(&self, all: &Fittings) -> bool {
        self.chain
            .iter()
            .all(|node| all.contains_key(&node.instance_id_unchecked()) && !node.is_set_as_top_level())
    }

    /// In metres along the body's axes, and with the part's own scale. `pose` is the body's without its scale, and `scale` is that.
    fn placement(&self, pose: &Affine3A, scale: Mat3) -> Option<Affine3A> {
        let mut placement = Affine3A::IDENTITY;
        let mut outermost = Affine3A::from_mat3(scale);
        for node in &self.chain {
            placement = node.get_transform().glam() * placement;
            if node.is_set_as_top_level() {
                outermost = pose.inverse();
                break;
            }
        }
        let placement = outermost * placement;
        (!self.chain.is_empty() && placement.is_finite()).then_some(placement)
    }
}

/// By the node that each stands for, so that the order of siblings plays no part.
type Fittings = Rc<BTreeMap<InstanceId, Fitting>>;

fn wake_among(fittings: &Fittings) -> Option<&SharedPart<WakeMaker>> {
    fittings.values().find_map(|fitting| if let Role::Wake(wake) = &fitting.role { Some(wake) } else { None })
}

#[derive(Default)]
pub(super) struct PartRegistry {
    by_body: RefCell<HashMap<InstanceId, Fittings>>,
    /// Counts the changes, so that a tick need not look its body up.
    revision: Cell<u64>,
    /// The bodies on which a part has moved since their last tick.
    moved: RefCell<HashSet<InstanceId>>,
    /// Those whose compartments or leaks may have been edited since then.
    edited: RefCell<HashSet<InstanceId>>,
}

impl PartRegistry {
    pub fn insert(&self, body: InstanceId, owner: InstanceId, fitting: Fitting) {
        self.revision.set(self.revision.get() + 1);
        Rc::make_mut(self.by_body.borrow_mut().entry(body).or_default()).insert(owner, fitting);
    }

    /// Returns how many the body has left.
    pub fn remove(&self, body: InstanceId, owner: InstanceId) -> usize {
        self.revision.set(self.revision.get() + 1);
        let mut by_body = self.by_body.borrow_mut();
        let Some(fittings) = by_body.get_mut(&body).map(Rc::make_mut) else { return 0 };
        if let Some(fitting) = fittings.remove(&owner) {
            fitting.part.lock().force = Vec3::ZERO;
        }
        let left = fittings.len();
        if left == 0 {
            by_body.remove(&body);
            self.take_move(body);
            self.take_edit(body);
        }
        left
    }

    pub fn has(&self, body: InstanceId, is_wanted: fn(&Role) -> bool) -> bool {
        self.by_body
            .borrow()
            .get(&body)
            .is_some_and(|fittings| fittings.values().any(|fitting| is_wanted(&fitting.role)))
    }

    pub fn count(&self, body: InstanceId) -> usize {
        self.by_body.borrow().get(&body).map_or(0, |fittings| fittings.len())
    }

    pub fn note_move(&self, body: InstanceId) {
        if self.by_body.borrow().contains_key(&body) {
            self.moved.borrow_mut().insert(body);
        }
    }

    pub fn note_edit(&self, body: InstanceId) {
        if self.has(body, Role::floods) {
            self.edited.borrow_mut().insert(body);
        }
    }

    fn take_move(&self, body: InstanceId) -> bool {
        take(&self.moved, body)
    }

    pub fn take_edit(&self, body: InstanceId) -> bool {
        take(&self.edited, body)
    }

    pub fn clear(&self) {
        self.by_body.take();
    }
}

/// Removes `body`, and returns whether it was there. Most ticks find the set empty, and need no hash.
fn take(set: &RefCell<HashSet<InstanceId>>, body: InstanceId) -> bool {
    let mut set = set.borrow_mut();
    !set.is_empty() && set.remove(&body)
}

/// Keeps one vessel's parts in step with the registry, and with their nodes.
#[derive(Default)]
pub(super) struct PartList {
    fittings: Option<Fittings>,
    revision: u64,
    /// Whether the parts are where their nodes are, and any move would be told.
    is_placed: bool,
    /// Whether any of them is stepped as a part.
    has_loads: bool,
    pub flooding: Option<Box<FloodLink>>,
    /// Present while any of them needs the wind.
    pub wind: Option<Box<WindLink>>,
}

impl PartList {
    pub fn has_loads(&self) -> bool {
        self.has_loads
    }

    /// The first, if there are several.
    pub fn wake(&self) -> Option<&SharedPart<WakeMaker>> {
        self.fittings.as_ref().and_then(wake_among)
    }

    /// Gives the vessel the parts that the body has now.
    pub fn refit(&mut self, registry: &PartRegistry, body: InstanceId, vessel: &mut Vessel) {
        if std::mem::replace(&mut self.revision, registry.revision.get()) == self.revision {
            return;
        }
        let fittings = registry.by_body.borrow().get(&body).cloned();
        if fittings.as_ref().map(Rc::as_ptr) != self.fittings.as_ref().map(Rc::as_ptr) {
            (self.fittings, self.is_placed) = (fittings, false);
            vessel.clear_parts();
            let all = || self.fittings.iter().flat_map(|fittings| fittings.iter());
            self.has_loads = false;
            for (_, fitting) in all().filter(|(_, fitting)| !fitting.role.floods()) {
                vessel.add_part(Box::new(fitting.part.clone()), Affine3A::IDENTITY);
                self.has_loads = true;
            }
            let needs_wind = all().any(|(_, fitting)| matches!(fitting.role, Role::InWind));
            self.wind = needs_wind.then(|| self.wind.take().unwrap_or_default());
            let mut flooding = all().filter(|(_, fitting)| fitting.role.floods()).peekable();
            if flooding.peek().is_some() {
                self.flooding.get_or_insert_default().refit(flooding);
            } else if self.flooding.take().is_some() {
                vessel.set_flooding(None);
            }
        }
    }

    /// Whether the nodes' places must be read in this tick.
    pub fn may_have_moved(&self, registry: &PartRegistry, body: InstanceId, tick: Tick) -> bool {
        // A refresh catches a change of the body's scale. Compartments hear of that from its hull.
        let is_due =
            || if self.has_loads { tick.is_refresh_for(body) } else { tick.is_full_refresh_for(body) };
        self.fittings.is_some() && (registry.take_move(body) || !self.is_placed || is_due())
    }

    /// For a body that has no ticks: whether a part that feels its own motion is not where the vessel has it.
    pub fn has_moved_part(&self, vessel: &Vessel, body: &Node3D) -> bool {
        let loads = self
            .fittings
            .iter()
            .flat_map(|fittings| fittings.values())
            .filter(|fitting| !fitting.role.floods());
        loads.enumerate().any(|(index, fitting)| {
            vessel.place_of_movable_part(index).is_some_and(|known| {
                let pose = nodes::unscaled(body.get_global_transform().glam());
                let placement = fitting.placement(&pose, nodes::scale_of(body).matrix3.into());
                placement.is_some_and(|now| {
                    !known.abs_diff_eq(now.translation.into(), 1e-4 * (1.0 + known.length()))
                })
            })
        })
    }

    pub fn forget_places(&mut self) {
        self.is_placed = false;
    }

    /// Moves each part to where its node is, in a body with that basis, rotation and origin.
    pub fn place(&mut self, basis: Mat3, rotation: Mat3, origin: Vec3, vessel: &mut Vessel) {
        let Some(fittings) = &self.fittings else { return };
        let (pose, scale) = (Affine3A::from_mat3_translation(rotation, origin), rotation.transpose() * basis);
        let placed = |floods: bool| {
            let fittings = fittings.values().filter(move |fitting| fitting.role.floods() == floods);
            fittings
                .enumerate()
                .filter_map(|(index, fitting)| Some((index, fitting.placement(&pose, scale)?)))
        };
        placed(false).for_each(|(index, placement)| vessel.place_part(index, nodes::unscaled(placement)));
        if let Some(flooding) = &mut self.flooding {
            placed(true).for_each(|(index, placement)| flooding.place(index, placement));
        }
        self.is_placed = fittings.values().all(|fitting| fitting.is_notified_of_moves(fittings));
    }

    pub fn notify_of_new_mass(&self) {
        for (&owner, fitting) in self.fittings.iter().flat_map(|fittings| fittings.iter()) {
            fitting.check_again(owner);
        }
    }
}
