//! Which peers there are, and the way to each.

use std::collections::BTreeMap;

use buoyancy_core::net::{Entry, Packet};
use godot::classes::enet_packet_peer::PeerState;
use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::classes::web_socket_peer::State;
use godot::classes::{ENetPacketPeer, MultiplayerApi, WebSocketPeer};
use godot::prelude::*;

use super::session::{Delivery, SERVER, Session};

/// The most clients that one packet lists.
const MAX_LISTED_PEERS: usize = 750;

#[derive(Default)]
pub struct Routes {
    /// The peers that Godot can send to.
    direct: Vec<i32>,
    /// What ENet or WebSocket has for each peer that this one is connected to. It is kept, since asking for that of a
    /// client who has been kicked prints an error.
    sockets: BTreeMap<i32, Option<Gd<Object>>>,
    /// The server's clients, as it last listed them. Godot does not tell a client of them if `server_relay` is off, or of
    /// one's being kicked by force.
    clients: Vec<i32>,
    /// On the server, the listeners that have that list.
    told: Vec<i32>,
}

impl Routes {
    /// Gives the session the peers of this tick. The server passes them on.
    pub fn update(&mut self, multiplayer: &Gd<MultiplayerApi>, session: &mut Session) {
        self.direct = multiplayer.get_peers().to_vec();
        if session.me == SERVER {
            self.direct = self.with_open_socket(multiplayer, self.direct.clone());
            session.set_peers(self.direct.clone());
            self.list_clients(session);
            return;
        }
        if self.clients.is_empty() {
            session.set_peers(self.direct.clone());
        } else {
            session.set_peers(
                [SERVER].iter().chain(&self.clients).copied().filter(|&peer| peer != session.me).collect(),
            );
        }
        // All of a client's packets go by way of the server.
        if self.direct.contains(&SERVER) && self.with_open_socket(multiplayer, vec![SERVER]).is_empty() {
            self.direct.clear();
        }
    }

    /// Takes the server's list.
    pub fn hear_clients(&mut self, clients: &[u32]) {
        self.clients = clients.iter().map(|&peer| peer as i32).collect();
    }

    /// Makes the server send that peer its list again.
    pub fn repeat_for(&mut self, peer: i32) {
        self.told.retain(|&told| told != peer);
    }

    /// Sends all that the session has to send. Packets for clients that Godot cannot reach go through the server's hub.
    pub fn flush(&self, hub: &mut Gd<Node>, session: &mut Session) {
        let outgoing = std::mem::take(&mut session.outgoing);
        for ((peer, delivery), entries) in
            outgoing.iter().filter(|((peer, _), _)| session.peers.contains(peer))
        {
            for packet in Packet::split(session.now, entries) {
                if self.direct.contains(peer) {
                    transmit(hub, *peer, *delivery, &packet.encode());
                } else if self.direct.contains(&SERVER) {
                    let entries = vec![Entry::Relayed(*peer as u32, packet.encode())];
                    transmit(hub, SERVER, *delivery, &Packet { entries, ..packet }.encode());
                }
            }
        }
    }

    /// Does nothing unless Godot can reach that peer.
    pub fn send_bytes(&self, hub: &mut Gd<Node>, peer: i32, bytes: &[u8]) {
        if self.direct.contains(&peer) {
            transmit(hub, peer, Delivery::Reliable, bytes);
        }
    }

    /// Godot lists a peer that is on its way out or was kicked by force, but prints an error for each packet to it.
    fn with_open_socket(&mut self, multiplayer: &Gd<MultiplayerApi>, mut peers: Vec<i32>) -> Vec<i32> {
        let has_sockets = |transport: &Gd<Object>| {
            ["ENetMultiplayerPeer", "WebSocketMultiplayerPeer"].iter().any(|&class| transport.is_class(class))
        };
        let Some(mut transport) = multiplayer.get_multiplayer_peer().map(Gd::upcast).filter(has_sockets)
        else {
            return peers;
        };
        self.sockets.retain(|peer, _| peers.contains(peer));
        peers.retain(|&peer| {
            let socket = self
                .sockets
                .entry(peer)
                .or_insert_with(|| transport.call("get_peer", vslice![peer]).try_to().ok());
            socket.clone().is_some_and(is_open)
        });
        peers
    }

    fn list_clients(&mut self, session: &mut Session) {
        if self.clients != self.direct {
            (self.clients, self.told) = (self.direct.clone(), Vec::new());
        }
        let untold: Vec<i32> =
            session.listeners.iter().copied().filter(|peer| !self.told.contains(peer)).collect();
        if !untold.is_empty() {
            let listed = self.clients.iter().filter(|_| self.clients.len() <= MAX_LISTED_PEERS);
            session.send(
                &untold,
                Delivery::Reliable,
                Entry::Peers(listed.map(|&peer| peer as u32).collect()),
            );
            self.told.extend(untold);
        }
    }
}

/// The multiplayer that `node` is in, while that has a connection.
pub fn connection_of(node: &Node) -> Option<Gd<MultiplayerApi>> {
    let multiplayer = node.get_multiplayer()?;
    let peer = multiplayer.get_multiplayer_peer().filter(|peer| !peer.is_class("OfflineMultiplayerPeer"))?;
    (peer.get_connection_status() == ConnectionStatus::CONNECTED).then_some(multiplayer)
}

/// Lets any peer call the hub's two methods for receiving.
pub fn open_to_peers(hub: &mut Gd<Node>) {
    for (delivery, mode) in
        [(Delivery::Unreliable, TransferMode::UNRELIABLE), (Delivery::Reliable, TransferMode::RELIABLE)]
    {
        let mut config = VarDictionary::new();
        config.set("rpc_mode", RpcMode::ANY_PEER);
        config.set("transfer_mode", mode);
        hub.rpc_config(method_for(delivery), &config.to_variant());
    }
}

fn method_for(delivery: Delivery) -> &'static str {
    match delivery {
        Delivery::Unreliable => "receive",
        Delivery::Reliable => "receive_reliably",
    }
}

fn transmit(hub: &mut Gd<Node>, peer: i32, delivery: Delivery, bytes: &[u8]) {
    hub.rpc_id(peer.into(), method_for(delivery), vslice![PackedByteArray::from(bytes)]);
}

fn is_open(socket: Gd<Object>) -> bool {
    if socket.is_class("ENetPacketPeer") {
        socket.cast::<ENetPacketPeer>().get_state() == PeerState::CONNECTED
    } else {
        socket.cast::<WebSocketPeer>().get_ready_state() == State::OPEN
    }
}
