//! Every water's state, read from its node once a tick however many bodies ask.

use std::cell::RefCell;

use buoyancy_core::water::Water;
use godot::classes::Engine;
use godot::prelude::*;

use super::{BuoyancyWater, GROUP};
use crate::tick::Tick;

pub struct Entry {
    pub node: InstanceId,
    /// Its World3D, if it is in the group. Other waters are found only by path.
    pub world: Option<InstanceId>,
    pub water: Water,
}

#[derive(Default)]
pub struct Registry {
    frame: Option<u64>,
    /// The group's waters, then those that bodies have asked for by path.
    pub entries: Vec<Entry>,
    /// The group as it was when `layout` last changed.
    laid_out: Vec<(Option<InstanceId>, Water)>,
    /// Changes whenever a water of the group comes, goes or moves.
    pub layout: u64,
    /// Seconds for which the group has been empty, or `None` once that has been reported.
    empty_for: Option<f64>,
}

thread_local! {
    static REGISTRY: RefCell<Registry> = RefCell::new(Registry { empty_for: Some(0.0), ..Registry::default() });
}

pub fn with<R>(tick: Tick, read: impl FnOnce(&mut Registry) -> R) -> R {
    REGISTRY.with_borrow_mut(|registry| {
        if registry.frame.replace(tick.frame) != Some(tick.frame) {
            registry.read_group(tick);
        }
        read(registry)
    })
}

/// Makes the next query read the nodes again, for a change that must count within this tick.
pub fn invalidate() {
    REGISTRY.with(|registry| registry.try_borrow_mut().map(|mut registry| registry.frame = None).ok());
}

pub fn clear() {
    REGISTRY.take();
}

impl Registry {
    /// Seconds that a level may take to bring its water.
    const PATIENCE: f64 = 2.0;

    /// The water of any node. `hint` remembers where it was found.
    pub fn of_node(&mut self, node: InstanceId, hint: &mut usize) -> Option<&Water> {
        if self.entries.get(*hint).is_none_or(|entry| entry.node != node) {
            *hint = self.entries.iter().position(|entry| entry.node == node).or_else(|| {
                let water = read(&Gd::try_from_instance_id(node).ok()?)?;
                self.entries.push(Entry { node, world: None, water });
                Some(self.entries.len() - 1)
            })?;
        }
        Some(&self.entries[*hint].water)
    }

    /// True once for each long spell in which the group is empty.
    pub fn take_drought(&mut self) -> bool {
        self.empty_for.take_if(|seconds| *seconds > Self::PATIENCE).is_some()
    }

    fn read_group(&mut self, tick: Tick) {
        self.entries.clear();
        let tree = Engine::singleton().get_main_loop().and_then(|main| main.try_cast::<SceneTree>().ok());
        let nodes = tree.map(|tree| tree.get_nodes_in_group(GROUP)).unwrap_or_default();
        for node in nodes.iter_shared().filter_map(|node| node.try_cast::<Node3D>().ok()) {
            let world = node.get_world_3d().map(|world| world.instance_id());
            self.entries.extend(read(&node).map(|water| Entry { node: node.instance_id(), world, water }));
        }
        self.empty_for =
            if self.entries.is_empty() { self.empty_for.map(|s| s + tick.dt) } else { Some(0.0) };

        let same =
            |(entry, old): (&Entry, &(_, Water))| entry.world == old.0 && entry.water.has_bounds_of(&old.1);
        if self.entries.len() != self.laid_out.len() || !self.entries.iter().zip(&self.laid_out).all(same) {
            self.laid_out.clear();
            self.laid_out.extend(self.entries.iter().map(|entry| (entry.world, entry.water.clone())));
            self.layout += 1;
        }
    }
}

pub fn read(node: &Gd<Node3D>) -> Option<Water> {
    if !node.is_inside_tree() {
        return None;
    }
    let water = match node.clone().try_cast::<BuoyancyWater>() {
        Ok(mut water) => water.bind_mut().state(),
        Err(plain) => Water::flat(plain.get_global_position().y),
    };
    water.center.is_finite().then_some(water)
}
