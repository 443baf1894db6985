//! The one node that sends and receives for all shared boats, waters and riders.
//!
//! It is a hidden child of the multiplayer's root. Calls to each boat's own node would cost a
//! packet apiece, and make Godot print an error whenever one crossed that boat's spawning or freeing.
//! For the same reason it stays, idle, if that multiplayer is taken away: packets may still be waiting for it.

use std::collections::HashSet;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{Engine, SceneMultiplayer};
use godot::prelude::*;

use super::SYNC_GROUP;
use super::exchange::Exchange;
use super::routes::{connection_of, open_to_peers};
use super::session::Delivery;

const NAME: &str = "_BuoyancyHub";
/// The most boats that are asked in one tick whether they have another multiplayer, of which Godot tells nobody.
const MAX_ASKED: usize = 16;

#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct BuoyancyInternalHub {
    /// While there is a connection.
    exchange: Option<Exchange>,
    /// Seconds of ticks. It does not follow the time scale.
    now: f64,
    base: Base<Node>,
}

/// Adds the hub of the multiplayer that `node` is in, unless it is there.
pub(super) fn ensure_for(node: &Gd<Node>) {
    let Some(mut root) = root_for(node).filter(|root| !root.has_node(NAME)) else { return };
    let mut hub = BuoyancyInternalHub::new_alloc();
    // Peers would take the packets of a hub whose clock had begun again at 0 for stale ones.
    hub.bind_mut().now = Engine::singleton().get_physics_frames() as f64 * tick_length();
    hub.set_name(NAME);
    hub.set_process_mode(ProcessMode::ALWAYS);
    // Before any body samples the water.
    hub.set_physics_process_priority(i32::MIN);
    open_to_peers(&mut hub.clone().upcast());
    root.add_child_ex(&hub).internal(InternalMode::BACK).done();
}

#[godot_api]
impl INode for BuoyancyInternalHub {
    fn physics_process(&mut self, _delta: f64) {
        let (mut hub, dt) = (self.to_gd().upcast::<Node>(), tick_length());
        self.now += dt;
        ensure_for_boats(&hub);
        let multiplayer = connection_of(&hub).filter(|_| root_for(&hub) == hub.get_parent());
        let me = multiplayer.as_ref().map(|multiplayer| multiplayer.get_unique_id());
        self.exchange.take_if(|exchange| Some(exchange.me()) != me).into_iter().for_each(Exchange::end);
        if let Some((multiplayer, me)) = multiplayer.zip(me) {
            self.exchange.get_or_insert_with(|| Exchange::new(me)).tick(&mut hub, &multiplayer, self.now, dt);
        }
    }

    fn exit_tree(&mut self) {
        self.exchange.take().into_iter().for_each(Exchange::end);
    }
}

#[godot_api]
impl BuoyancyInternalHub {
    #[func]
    fn receive(&mut self, #[opt(default = &PackedByteArray::new())] bytes: PackedByteArray) {
        self.hear(&bytes, Delivery::Unreliable);
    }

    #[func]
    fn receive_reliably(&mut self, #[opt(default = &PackedByteArray::new())] bytes: PackedByteArray) {
        self.hear(&bytes, Delivery::Reliable);
    }
}

impl BuoyancyInternalHub {
    fn hear(&mut self, bytes: &PackedByteArray, delivery: Delivery) {
        let from = connection_of(&self.base()).map(|multiplayer| multiplayer.get_remote_sender_id());
        if let Some((exchange, from)) = self.exchange.as_mut().zip(from) {
            exchange.receive(from, bytes.as_slice(), delivery);
        }
    }
}

fn tick_length() -> f64 {
    1.0 / f64::from(Engine::singleton().get_physics_ticks_per_second())
}

/// The root of the multiplayer that `node` is in.
fn root_for(node: &Gd<Node>) -> Option<Gd<Node>> {
    let multiplayer = node.is_inside_tree().then(|| node.get_multiplayer()).flatten()?;
    let path =
        multiplayer.try_cast::<SceneMultiplayer>().map_or("/root".into(), |scene| scene.get_root_path());
    node.get_node_or_null(&path)
}

/// A packet that comes before its hub makes Godot print errors, so this is done in every tick. Many boats take turns,
/// evenly spaced, so that a branch with several is still found at once.
fn ensure_for_boats(hub: &Gd<Node>) {
    let syncs = hub.get_tree().get_nodes_in_group(SYNC_GROUP);
    let spacing = syncs.len().div_ceil(MAX_ASKED).max(1);
    let first = Engine::singleton().get_physics_frames() as usize % spacing;
    let mut seen = HashSet::new();
    for sync in (first..syncs.len()).step_by(spacing).map(|index| syncs.at(index)) {
        if seen.insert(sync.get_multiplayer().map(|multiplayer| multiplayer.instance_id())) {
            ensure_for(&sync);
        }
    }
}
