//! Every water's state, read from its node once a tick however many bodies ask.

use std::cell::{Cell, RefCell, RefMut};
use std::collections::HashMap;

use buoyancy_core::water::{Disturbances, DisturbedWater, RiseSpeed, Water};
use buoyancy_core::wind::Wind;
use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;

use super::tick::Tick;
use crate::render::Style;

/// Any Node3D in this group is water to bodies that have no path set.
pub const WATER_GROUP: &str = "buoyancy_water";

/// Seconds that a level may take to bring its water.
const NO_WATER_DELAY: f64 = 2.0;

/// A class that is a water. Any other Node3D counts as a flat one at its own height.
pub trait WaterNode {
    /// The water as of this tick, or `None` if it has no shape yet.
    fn state(&mut self) -> Option<DisturbedWater>;

    /// Its wakes and ripples as of this tick, to add to at `place`, and the current that carries them all.
    fn disturbances(&mut self, place: Vec3) -> (&mut Disturbances, Vec3);

    /// The physics layers whose plain bodies float on it.
    fn float_mask(&mut self) -> u32;

    /// Its wind, with the gusts of the moment that [`Self::state`] was last for. A river has none of its own.
    fn wind(&mut self) -> Option<Wind>;

    /// How it is drawn.
    fn style(&mut self) -> Style;
}

#[derive(Default)]
pub struct WaterRegistry {
    is_current: Cell<bool>,
    snapshot: RefCell<Snapshot>,
}

impl WaterRegistry {
    /// The waters as of this tick.
    pub fn at(&self, tick: Tick) -> RefMut<'_, Snapshot> {
        let mut snapshot = self.snapshot.borrow_mut();
        if !self.is_current.replace(true) || snapshot.tick.is_none_or(|last| last.frame != tick.frame) {
            snapshot.read_group(tick);
        }
        snapshot
    }

    /// Those of the group that have a bottom, in the world of `node`.
    pub fn with_bottoms(&self, tick: Tick, node: &Node3D) -> Vec<DisturbedWater> {
        let (snapshot, world) = (self.at(tick), node.get_world_3d().map(|world| world.instance_id()));
        let waters = snapshot.entries.iter().filter(|entry| entry.world == world).map(|entry| &entry.state);
        waters.filter(|state| state.water.depth > 0.0 || state.land.river().is_some()).cloned().collect()
    }

    /// Makes the next query read the nodes again, for a change that must count within this tick.
    pub fn invalidate(&self) {
        self.is_current.set(false);
    }

    pub fn clear(&self) {
        self.snapshot.take();
    }
}

#[derive(Clone)]
pub struct Entry {
    pub node: InstanceId,
    /// Its World3D, if it is in the group. Other waters are found only by path.
    pub world: Option<InstanceId>,
    pub state: DisturbedWater,
    pub float_mask: u32,
    /// `None` for a plain node or a river.
    pub wind: Option<Wind>,
}

#[derive(Default)]
pub struct Snapshot {
    tick: Option<Tick>,
    /// The group's waters, then those that bodies have asked for by path.
    pub entries: Vec<Entry>,
    /// Changes whenever a water of the group comes, goes or moves.
    pub layout: u64,
    /// The group as it was when `layout` last changed.
    laid_out: Vec<Entry>,
    /// For the speed at which each node rises, as a tide does.
    levels: HashMap<InstanceId, Level>,
    /// Seconds for which the group has been empty, and whether that has been reported.
    empty_for: f64,
    has_warned: bool,
}

struct Level {
    height: f32,
    frame: u64,
    rise_speed: RiseSpeed,
}

impl Snapshot {
    /// The water of any node. `hint` remembers where it was found.
    pub fn of_node(&mut self, node: InstanceId, hint: &mut usize) -> Option<&DisturbedWater> {
        self.entry_of(node, hint).map(|entry| &entry.state)
    }

    /// The same, with all else that is known of it.
    pub fn entry_of(&mut self, node: InstanceId, hint: &mut usize) -> Option<&Entry> {
        if self.entries.get(*hint).is_none_or(|entry| entry.node != node) {
            *hint = self.entries.iter().position(|entry| entry.node == node).or_else(|| {
                self.add(&Gd::try_from_instance_id(node).ok()?, None)?;
                Some(self.entries.len() - 1)
            })?;
        }
        Some(&self.entries[*hint])
    }

    /// True once for each long spell in which the group is empty.
    pub fn should_warn_no_water(&mut self) -> bool {
        self.empty_for > NO_WATER_DELAY && !std::mem::replace(&mut self.has_warned, true)
    }

    fn read_group(&mut self, tick: Tick) {
        let is_new_tick = self.tick.replace(tick).is_none_or(|last| last.frame != tick.frame);
        self.entries.clear();
        self.levels.retain(|_, level| level.frame + 1 >= tick.frame);
        let tree = Engine::singleton().get_main_loop().and_then(|main| main.try_cast::<SceneTree>().ok());
        let nodes = tree.map(|tree| tree.get_nodes_in_group(WATER_GROUP)).unwrap_or_default();
        for node in nodes.iter_shared().filter_map(|node| node.try_cast::<Node3D>().ok()) {
            self.add(&node, node.get_world_3d().map(|world| world.instance_id()));
        }
        if !self.entries.is_empty() {
            (self.empty_for, self.has_warned) = (0.0, false);
        } else if is_new_tick {
            self.empty_for += tick.dt;
        }

        let same = |(entry, old): (&Entry, &Entry)| {
            (entry.world, entry.float_mask) == (old.world, old.float_mask)
                && entry.state.has_bounds_of(&old.state)
        };
        if self.entries.len() != self.laid_out.len() || !self.entries.iter().zip(&self.laid_out).all(same) {
            self.laid_out.clone_from(&self.entries);
            self.layout += 1;
        }
    }

    fn add(&mut self, node: &Gd<Node3D>, world: Option<InstanceId>) -> Option<()> {
        let (id, Tick { frame, dt }) = (node.instance_id(), self.tick?);
        let mut entry = Entry { world, ..read_entry(node)? };
        let water = &mut entry.state.water;
        let height = water.center.y;
        let level =
            self.levels.entry(id).or_insert(Level { height, frame, rise_speed: RiseSpeed::default() });
        if level.frame != frame && dt > 0.0 {
            level.rise_speed.update(height - level.height, dt as f32, dt as f32);
            (level.height, level.frame) = (height, frame);
        }
        water.current.y += level.rise_speed.get();
        self.entries.push(entry);
        Some(())
    }
}

/// A node's water, without the node's own motion.
pub fn read(node: &Gd<Node3D>) -> Option<DisturbedWater> {
    Some(read_entry(node)?.state)
}

fn read_entry(node: &Gd<Node3D>) -> Option<Entry> {
    if !node.is_inside_tree() {
        return None;
    }
    let (state, float_mask, wind) = match node.clone().try_dynify::<dyn WaterNode>() {
        Ok(mut water) => {
            let mut water = water.dyn_bind_mut();
            (water.state()?, water.float_mask(), water.wind())
        }
        Err(plain) => (Water::flat(plain.get_global_position().y).into(), 0, None),
    };
    state.water.center.is_finite().then_some(Entry {
        node: node.instance_id(),
        world: None,
        state,
        float_mask,
        wind,
    })
}
