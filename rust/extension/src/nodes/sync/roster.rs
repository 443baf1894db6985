//! The boats, waters and riders of one multiplayer, by the ids that peers know them by.

use std::collections::BTreeMap;

use buoyancy_core::net::id_of;
use godot::classes::MultiplayerApi;
use godot::prelude::*;

use super::boat::BoatShare;
use super::rider::RiderShare;
use super::session::Session;
use super::water::WaterShare;
use super::{BoatSync, SYNC_GROUP};
use crate::engine::nodes::living;
use crate::nodes::rider::{BoatRider, RIDER_GROUP};
use crate::world::WATER_GROUP;

/// Nodes by the id of their path, each with what is kept about it.
pub type Roster<T> = BTreeMap<u32, (InstanceId, T)>;

#[derive(Default)]
pub struct Rosters {
    pub boats: Roster<BoatShare>,
    pub waters: Roster<WaterShare>,
    pub riders: Roster<RiderShare>,
    /// The sizes of the groups when they were drawn up.
    counts: [i32; 3],
}

impl Rosters {
    /// Draws them up again if that `is_due` or a group has changed in size. Returns whether any node is new.
    pub fn update(
        &mut self,
        hub: &Gd<Node>,
        multiplayer: &Gd<MultiplayerApi>,
        is_due: bool,
        session: &mut Session,
    ) -> bool {
        let counts =
            [SYNC_GROUP, WATER_GROUP, RIDER_GROUP].map(|group| hub.get_tree().get_node_count_in_group(group));
        if std::mem::replace(&mut self.counts, counts) == counts && !is_due {
            return false;
        }
        let members = |group: &str, class: &str| -> Vec<(u32, Gd<Node>)> {
            let nodes = hub.get_tree().get_nodes_in_group(group);
            let ours = nodes
                .iter_shared()
                .filter(|node| node.is_class(class) && node.get_multiplayer().as_ref() == Some(multiplayer));
            // Only the boat's or the character's name need match between peers.
            let named = |node: &Gd<Node>| {
                if node.is_class("Node3D") { node.clone() } else { node.get_parent().unwrap_or(node.clone()) }
            };
            ours.map(|node| (id_of(&hub.get_path_to(&named(&node)).to_string()), node)).collect()
        };
        let syncs = members(SYNC_GROUP, "BoatSync");
        let is_any_new = enrol(&mut self.boats, &syncs, |id, share| share.release(id, session))
            | enrol(&mut self.waters, &members(WATER_GROUP, "BuoyancyWater"), |_, _| {})
            | enrol(&mut self.riders, &members(RIDER_GROUP, "BoatRider"), |_, _| {});
        for (_, node) in syncs.iter().filter(|(id, node)| self.boats[id].0 != node.instance_id()) {
            let text = "Another BoatSync has the same id, so this one does nothing. Give each boat one, or rename this boat.";
            node.clone().cast::<BoatSync>().bind_mut().warn("twin", text);
        }
        is_any_new
    }

    /// Of every boat and water.
    pub fn authorities(&self, session: &Session) -> Vec<i32> {
        let nodes = self.boats.values().map(|boat| boat.0).chain(self.waters.values().map(|water| water.0));
        nodes.filter_map(living::<Node>).map(|node| session.authority_of(&node)).collect()
    }

    /// Leaves every node to this peer.
    pub fn release(mut self, session: &mut Session) {
        self.boats.into_iter().for_each(|(id, (_, mut share))| share.release(id, session));
        each::<BoatRider, _>(&mut self.riders, |_, rider, _| rider.bind_mut().take_back());
    }
}

/// Visits those that are in the tree.
pub fn each<N: Inherits<Node>, T>(roster: &mut Roster<T>, mut visit: impl FnMut(u32, &mut Gd<N>, &mut T)) {
    for (id, (node, kept)) in roster {
        if let Some(mut node) = living(*node) {
            visit(*id, &mut node, kept);
        }
    }
}

/// Makes the roster hold just `members`, and returns whether any of them is new.
fn enrol<T: Default>(
    roster: &mut Roster<T>,
    members: &[(u32, Gd<Node>)],
    mut release: impl FnMut(u32, &mut T),
) -> bool {
    let (mut old, mut is_new) = (std::mem::take(roster), false);
    for (id, node) in members {
        roster.entry(*id).or_insert_with(|| {
            let is_known = old.get(id).is_some_and(|(known, _)| *known == node.instance_id());
            is_new |= !is_known;
            is_known.then(|| old.remove(id)).flatten().unwrap_or_else(|| (node.instance_id(), T::default()))
        });
    }
    old.into_iter().for_each(|(id, (_, mut kept))| release(id, &mut kept));
    is_new
}
