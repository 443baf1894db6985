//! The one node that sends and receives for all shared boats, waters and riders.
//!
//! It is a hidden child of the multiplayer's root. Calls to each boat's own node would cost a
//! packet apiece, and make Godot print an error whenever one crossed that boat's spawning or freeing.

use std::collections::{BTreeMap, BTreeSet};

use buoyancy_core::net::{Entry, Packet, Playout, SNAPSHOT_RATE, id_of};
use godot::classes::enet_packet_peer::PeerState;
use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{ENetMultiplayerPeer, Engine, MultiplayerApi, SceneMultiplayer};
use godot::prelude::*;

use super::rider::{Fleet, RiderShare};
use super::session::{Address, Session};
use super::water::WaterShare;
use super::{BoatSync, SYNC_GROUP};
use crate::engine::nodes::living;
use crate::nodes::rider::{BoatRider, RIDER_GROUP};
use crate::nodes::water::BuoyancyWater;
use crate::problems::Problems;
use crate::world::{WATER_GROUP, World};

const NAME: &str = "_BuoyancyHub";
/// Seconds between greetings to a peer that does not answer, and between answers to greetings.
const GREETING_INTERVAL: f64 = 0.5;

/// Nodes by the id of their path, each with what is kept about it.
type Roster<T> = BTreeMap<u32, (InstanceId, T)>;

#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct BuoyancyInternalHub {
    session: Session,
    boats: Roster<()>,
    waters: Roster<WaterShare>,
    riders: Roster<RiderShare>,
    /// The sizes of the groups when the rosters were drawn up.
    counts: [i32; 3],
    /// Of the boats and waters, when peers were last greeted.
    authorities: Vec<i32>,
    playouts: BTreeMap<i32, Playout>,
    /// The peers that have said hello. Others may have no hub to receive with.
    listeners: BTreeSet<i32>,
    /// Whether to greet peers that have answered before, and to send everything again; and when
    /// that was last considered.
    has_newcomers: bool,
    was_greeted: bool,
    last_greeting: Option<f64>,
    base: Base<Node>,
}

/// Adds the hub of the multiplayer that `node` is in, unless it is there.
pub(super) fn ensure_for(node: &Gd<Node>) {
    let Some(multiplayer) = node.is_inside_tree().then(|| node.get_multiplayer()).flatten() else { return };
    let path =
        multiplayer.try_cast::<SceneMultiplayer>().map_or("/root".into(), |scene| scene.get_root_path());
    let Some(mut root) = node.get_node_or_null(&path).filter(|root| !root.has_node(NAME)) else { return };
    let mut hub = BuoyancyInternalHub::new_alloc();
    hub.set_name(NAME);
    hub.set_process_mode(ProcessMode::ALWAYS);
    // Before any body samples the water.
    hub.set_physics_process_priority(i32::MIN);
    for (method, mode) in
        [("receive", TransferMode::UNRELIABLE), ("receive_reliably", TransferMode::RELIABLE)]
    {
        let mut config = VarDictionary::new();
        config.set("rpc_mode", RpcMode::ANY_PEER);
        config.set("transfer_mode", mode);
        hub.rpc_config(method, &config.to_variant());
    }
    root.add_child_ex(&hub).internal(InternalMode::BACK).done();
}

#[godot_api]
impl INode for BuoyancyInternalHub {
    fn physics_process(&mut self, _delta: f64) {
        self.session.dt = 1.0 / f64::from(Engine::singleton().get_physics_ticks_per_second());
        self.session.now += self.session.dt;
        let Some(multiplayer) = self.connection() else { return self.go_offline() };
        let (me, peers) = (multiplayer.get_unique_id(), reachable_peers(&multiplayer));
        if me != self.session.me {
            self.go_offline();
        }
        self.listeners.retain(|peer| peers.contains(peer));
        self.playouts.retain(|peer, _| peers.contains(peer));
        (self.session.me, self.session.peers) = (me, peers);

        self.draw_up_rosters(&multiplayer);
        self.greet();
        self.share();
        self.flush();
    }
}

#[godot_api]
impl BuoyancyInternalHub {
    /// Whatever is wrong with a packet, it is dropped in silence: a peer must not fill the log.
    #[func]
    fn receive(&mut self, #[opt(default = &PackedByteArray::new())] bytes: PackedByteArray) {
        let Some(from) = self.connection().map(|multiplayer| multiplayer.get_remote_sender_id()) else {
            return;
        };
        let Ok(packet) = Packet::decode(bytes.as_slice()) else { return };
        let (time, mut is_news) = (packet.time(), false);
        for entry in packet.entries {
            is_news |= self.hear(from, time, entry);
        }
        if is_news {
            self.playouts.entry(from).or_default().hear(time, self.session.now);
        }
    }

    #[func]
    fn receive_reliably(&mut self, #[opt(default = &PackedByteArray::new())] bytes: PackedByteArray) {
        self.receive(bytes);
    }
}

impl BuoyancyInternalHub {
    fn connection(&self) -> Option<Gd<MultiplayerApi>> {
        let multiplayer = self.base().get_multiplayer()?;
        let peer =
            multiplayer.get_multiplayer_peer().filter(|peer| !peer.is_class("OfflineMultiplayerPeer"))?;
        (peer.get_connection_status() == ConnectionStatus::CONNECTED).then_some(multiplayer)
    }

    fn go_offline(&mut self) {
        each::<BoatSync, _>(&mut self.boats, |_, sync, ()| sync.bind_mut().go_offline());
        each::<BoatRider, _>(&mut self.riders, |_, rider, _| rider.bind_mut().take_back());
        (self.boats, self.waters, self.riders, self.counts) = Default::default();
        (self.playouts, self.listeners, self.session.me) = Default::default();
    }

    fn draw_up_rosters(&mut self, multiplayer: &Gd<MultiplayerApi>) {
        let (hub, groups) = (self.to_gd().upcast::<Node>(), [SYNC_GROUP, WATER_GROUP, RIDER_GROUP]);
        let counts = groups.map(|group| hub.get_tree().get_node_count_in_group(group));
        if std::mem::replace(&mut self.counts, counts) == counts
            && !World::get().is_some_and(|world| world.clock.tick(&hub).is_refresh_for(hub.instance_id()))
        {
            return;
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
        let syncs = members(groups[0], "BoatSync");
        self.has_newcomers |= enrol(&mut self.boats, &syncs)
            | enrol(&mut self.waters, &members(groups[1], "BuoyancyWater"))
            | enrol(&mut self.riders, &members(groups[2], "BoatRider"));
        for (_, node) in syncs.iter().filter(|(id, node)| self.boats[id].0 != node.instance_id()) {
            let mut problems = Problems::default();
            problems.warn("twin", "Another BoatSync has the same id, so this one does nothing. Give each boat one, or rename this boat.");
            node.clone().cast::<BoatSync>().bind_mut().report(&problems);
        }
    }

    /// Asks each authority for its state, and sends ours again to those who have asked.
    fn greet(&mut self) {
        if self.last_greeting.is_some_and(|then| self.session.now - then < GREETING_INTERVAL) {
            return;
        }
        let nodes = self.boats.values().map(|boat| boat.0).chain(self.waters.values().map(|water| water.0));
        let authorities: Vec<i32> =
            nodes.filter_map(living::<Node>).map(|node| self.session.authority_of(&node)).collect();
        let mut strangers = BTreeSet::from_iter(authorities.iter().copied());
        let has_newcomers = std::mem::take(&mut self.has_newcomers) || authorities != self.authorities;
        self.authorities = authorities;
        strangers.retain(|peer| {
            self.session.peers.contains(peer) && (has_newcomers || !self.playouts.contains_key(peer))
        });
        if self.was_greeted || !strangers.is_empty() {
            self.last_greeting = Some(self.session.now);
        }
        strangers.into_iter().for_each(|peer| self.transmit("receive_reliably", &[peer], &[Entry::Hello]));
        if std::mem::take(&mut self.was_greeted) {
            each::<BoatSync, _>(&mut self.boats, |_, sync, ()| sync.bind_mut().repeat());
            self.waters.values_mut().for_each(|(_, share)| share.repeat());
            self.riders.values_mut().for_each(|(_, share)| share.repeat());
        }
    }

    fn share(&mut self) {
        let fleet = self.fleet();
        let Self { session, boats, waters, riders, playouts, .. } = self;
        let mut slowest = None::<f64>;
        each::<BoatSync, _>(boats, |_, sync, ()| {
            slowest = Some(sync.bind_mut().rate().min(slowest.unwrap_or(f64::MAX)))
        });
        session.interval = 1.0 / slowest.unwrap_or(SNAPSHOT_RATE.default);
        let (now, dt, interval) = (session.now, session.dt, session.interval);
        session.shown = playouts
            .iter_mut()
            .filter_map(|(peer, playout)| Some((*peer, playout.advance(now, dt, interval)?)))
            .collect();

        each::<BuoyancyWater, _>(waters, |id, water, share| share.share(id, water, session));
        each::<BoatRider, _>(riders, |id, rider, share| share.share(id, rider, &fleet, session));
        each::<BoatSync, _>(boats, |id, sync, ()| sync.bind_mut().share(id, session));
    }

    fn fleet(&self) -> Fleet {
        let boat = |(id, (node, ())): (&u32, &(InstanceId, ()))| {
            let sync = living::<BoatSync>(*node)?;
            Some((*id, (sync.bind().boat()?, self.session.authority_of(&sync))))
        };
        self.boats.iter().filter_map(boat).collect()
    }

    /// Returns whether the entry was news that is shown by the sender's clock.
    fn hear(&mut self, from: i32, time: f64, entry: Entry) -> bool {
        let sync = |id: u32| living::<BoatSync>(self.boats.get(&id)?.0);
        match entry {
            Entry::Boat(id, state) => {
                sync(id).is_some_and(|mut sync| sync.bind_mut().hear_snapshot(from, time, state))
            }
            Entry::Clock(id, _)
            | Entry::Weather(id, _)
            | Entry::Waves(id, _)
            | Entry::Fetch(id, _)
            | Entry::Wind(id, _) => {
                self.waters.get_mut(&id).is_some_and(|(_, share)| share.hear(from, time, entry))
            }
            Entry::Rider(id, seat) => {
                let boat = seat.and_then(|seat| Some((seat.boat, sync(seat.boat)?)));
                let boat = boat.and_then(|(id, sync)| {
                    Some((id, (sync.bind().boat()?, self.session.authority_of(&sync))))
                });
                let (fleet, me) = (Fleet::from_iter(boat), self.session.me);
                self.riders.get_mut(&id).is_some_and(|(_, share)| share.hear(from, time, seat, &fleet, me))
            }
            Entry::Helm(id, helm) => {
                if let Some(mut sync) = sync(id) {
                    sync.bind_mut().hear_helm(from, time, self.session.now, helm);
                }
                false
            }
            _ => {
                self.listeners.insert(from);
                self.was_greeted = true;
                false
            }
        }
    }

    fn flush(&mut self) {
        let listeners: Vec<i32> = self.listeners.iter().copied().collect();
        for (address, entries) in std::mem::take(&mut self.session.outgoing) {
            match address {
                Address::Listeners => self.transmit("receive", &listeners, &entries),
                Address::Peer(peer) => self.transmit("receive", &[peer], &entries),
                // Each of these can fill a packet.
                Address::ListenersReliably => {
                    entries.chunks(1).for_each(|one| self.transmit("receive_reliably", &listeners, one))
                }
            }
        }
    }

    fn transmit(&self, method: &str, peers: &[i32], entries: &[Entry]) {
        for packet in Packet::split(self.session.now, entries) {
            let bytes = PackedByteArray::from(packet.encode()).to_variant();
            for &peer in peers.iter().filter(|peer| self.session.peers.contains(peer)) {
                self.to_gd().rpc_id(peer.into(), method, std::slice::from_ref(&bytes));
            }
        }
    }
}

/// ENet lists a peer that is on its way out, but prints an error for each packet to it.
fn reachable_peers(multiplayer: &Gd<MultiplayerApi>) -> Vec<i32> {
    let mut peers = multiplayer.get_peers().to_vec();
    let enet =
        multiplayer.get_multiplayer_peer().and_then(|peer| peer.try_cast::<ENetMultiplayerPeer>().ok());
    if let Some(enet) = enet.filter(|_| multiplayer.is_server()) {
        peers
            .retain(|&peer| enet.get_peer(peer).is_some_and(|peer| peer.get_state() == PeerState::CONNECTED));
    }
    peers
}

fn each<N: Inherits<Node>, T>(roster: &mut Roster<T>, mut visit: impl FnMut(u32, &mut Gd<N>, &mut T)) {
    for (id, (node, kept)) in roster {
        if let Some(mut node) = living(*node) {
            visit(*id, &mut node, kept);
        }
    }
}

/// Makes the roster hold just `members`, and returns whether any of them is new.
fn enrol<T: Default>(roster: &mut Roster<T>, members: &[(u32, Gd<Node>)]) -> bool {
    let (mut old, mut is_new) = (std::mem::take(roster), false);
    for (id, node) in members {
        roster.entry(*id).or_insert_with(|| {
            let known = old.remove(id).filter(|(known, _)| *known == node.instance_id());
            is_new |= known.is_none();
            known.unwrap_or_else(|| (node.instance_id(), T::default()))
        });
    }
    is_new
}
