//! Watches over sleeping bodies, which then need no tick of their own.
//!
//! Being told of a tick is itself much of an awake body's cost. A dormant body is roused at once
//! when the engine wakes it or any water changes, and is looked in on as often as others refresh.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use buoyancy_core::water::Water;
use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::BuoyantBody;
use crate::tick::{REFRESH_TICKS, Tick, turn_of};
use crate::water::registry;

#[derive(Default)]
struct Dormitory {
    /// By the tick on which they are looked in on. A body leaves before it leaves the tree.
    wards: [BTreeMap<InstanceId, Gd<BuoyantBody>>; REFRESH_TICKS as usize],
    /// The waters that bodies have chosen by path, and all waters as they were last seen.
    named_waters: BTreeSet<InstanceId>,
    seen: Vec<Water>,
    warden: Option<Gd<BuoyancyInternalWarden>>,
}

thread_local! {
    static DORMITORY: RefCell<Dormitory> = RefCell::default();
}

/// What the tree's signal is connected to.
#[derive(GodotClass)]
#[class(init, internal, base = RefCounted)]
struct BuoyancyInternalWarden;

#[godot_api]
impl BuoyancyInternalWarden {
    #[func]
    fn make_rounds(&self) {
        let (woken, due) = DORMITORY.with_borrow_mut(Dormitory::rounds);
        due.into_iter().for_each(|mut body| body.bind_mut().look_in());
        woken.into_iter().for_each(|mut body| body.bind_mut().rouse());
        // Scripts have yet to move the waters, or pause the game, in this tick.
        registry::invalidate();
        Tick::forget();
    }
}

/// Stops the body's own tick. `water` is the node that it has chosen by path, if any.
pub(super) fn enter(node: &mut Gd<RigidBody3D>, water: Option<InstanceId>) {
    node.set_physics_process_internal(false);
    DORMITORY.with_borrow_mut(|dormitory| {
        let is_first = dormitory.wards.iter().all(BTreeMap::is_empty);
        if water.is_some_and(|water| dormitory.named_waters.insert(water)) && !is_first {
            // The others compare against the old list, and so are roused once.
            dormitory.seen.clear();
        } else if is_first {
            dormitory.waters_have_changed(Tick::current(node));
        }
        dormitory.warden.get_or_insert_with(|| {
            let warden = BuoyancyInternalWarden::new_gd();
            node.get_tree().connect("physics_frame", &warden.callable("make_rounds"));
            warden
        });
        dormitory.ward(node.instance_id()).insert(node.instance_id(), node.clone().cast());
    });
}

pub(super) fn leave(body: InstanceId) {
    DORMITORY.with_borrow_mut(|dormitory| dormitory.ward(body).remove(&body));
}

pub fn clear() {
    DORMITORY.take();
}

impl Dormitory {
    fn ward(&mut self, body: InstanceId) -> &mut BTreeMap<InstanceId, Gd<BuoyantBody>> {
        &mut self.wards[(turn_of(body) % REFRESH_TICKS) as usize]
    }

    /// The bodies to rouse, and those to look in on.
    fn rounds(&mut self) -> (Vec<Gd<BuoyantBody>>, Vec<Gd<BuoyantBody>>) {
        let Some(tick) = self.wards.iter().flat_map(BTreeMap::values).next().map(|body| Tick::current(body))
        else {
            self.named_waters.clear();
            return Default::default();
        };
        let disturbed = self.waters_have_changed(tick);
        // No signal tells of a script that sets `sleeping` itself.
        let woken =
            self.wards.iter().flat_map(BTreeMap::values).filter(|body| disturbed || !body.is_sleeping());
        (
            woken.cloned().collect(),
            self.wards[(tick.frame % REFRESH_TICKS) as usize].values().cloned().collect(),
        )
    }

    fn waters_have_changed(&mut self, tick: Tick) -> bool {
        registry::with(tick, |registry| {
            let mut now: Vec<Water> = registry
                .entries
                .iter()
                .filter(|entry| entry.world.is_some())
                .map(|entry| entry.water.clone())
                .collect();
            now.extend(self.named_waters.iter().filter_map(|&node| registry.of_node(node, &mut 0).cloned()));
            let same = |(a, b): (&Water, &Water)| {
                a.has_bounds_of(b) && (a.density, a.is_still()) == (b.density, b.is_still())
            };
            let changed = now.len() != self.seen.len() || !now.iter().zip(&self.seen).all(same);
            self.seen = now;
            changed
        })
    }
}
