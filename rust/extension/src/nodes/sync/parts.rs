//! A shared body's parts, by the ids that peers know them by.

use std::collections::BTreeMap;

use buoyancy_core::net::id_of;
use godot::classes::RigidBody3D;
use godot::prelude::*;

use crate::nodes::parts::saving::{SavedPart, has_generated_name, parts_of};
use crate::world::{Tick, World};

#[derive(Default)]
pub struct PartList {
    parts: BTreeMap<u32, SavedPart>,
    /// How many things were fitted to the body when they were listed.
    count: usize,
}

impl PartList {
    pub fn refresh(&mut self, world: &World, body: &Gd<RigidBody3D>, tick: Tick) {
        let id = body.instance_id_unchecked();
        let count = world.part_count(id);
        if std::mem::replace(&mut self.count, count) == count && (count == 0 || !tick.is_full_refresh_for(id))
        {
            return;
        }
        // Generated names differ from peer to peer, so such parts go by their kind and their order.
        let mut unnamed = BTreeMap::<u8, u32>::new();
        let with_id = |(mut path, part): (String, SavedPart)| {
            if has_generated_name(&path) {
                let kind = part.dyn_bind().kind();
                path =
                    format!("@{kind}/{}", unnamed.entry(kind).and_modify(|count| *count += 1).or_default());
            }
            (id_of(&path), part)
        };
        self.parts = parts_of(body).into_iter().map(with_id).collect();
    }

    pub fn has(&self, id: u32) -> bool {
        self.parts.contains_key(&id)
    }

    pub fn len(&self) -> usize {
        self.parts.len()
    }

    /// Those that have not been freed.
    pub fn existing(&mut self) -> impl Iterator<Item = (u32, &mut SavedPart)> {
        self.parts.iter_mut().filter(|(_, part)| part.is_instance_valid()).map(|(id, part)| (*id, part))
    }

    /// Those that are in the tree, too.
    pub fn living(&mut self) -> impl Iterator<Item = (u32, &mut SavedPart)> {
        self.existing().filter(|(_, part)| part.is_inside_tree())
    }
}
