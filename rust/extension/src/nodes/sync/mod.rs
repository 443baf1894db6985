//! The `BoatSync` class, which holds only settings. `hub` does the talking, and keeps all that is known of a body.

mod boat;
mod exchange;
mod fleet;
mod greetings;
mod hub;
mod parts;
mod replica;
mod rider;
mod roster;
mod routes;
mod saving;
mod sender;
mod session;
mod water;

use buoyancy_core::net::SNAPSHOT_RATE;
use godot::classes::RigidBody3D;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use crate::engine::calls::defer;
use crate::engine::settings::in_editor;
use crate::problems::{Problems, Reporter};

/// The group through which a hub finds its boats.
const SYNC_GROUP: &str = "_buoyancy_syncs";
/// Seconds for which other peers may be loading a boat before their silence is reported.
const PATIENCE: f64 = 10.0;

/// Shares a boat, its parts, its water and its riders between multiplayer peers.
///
/// Add it as a child of a [BuoyantBody] that has the same path on every peer. This node's
/// multiplayer authority simulates the boat. The other peers freeze it and show its snapshots, on a
/// sea that is set to the same moment. They see the same sails, oars, lines and water aboard.
///
/// Characters with a [BoatRider] are kept in their place on deck. So is cargo, which is any lighter
/// [RigidBody3D] with a BoatSync of its own. Without a connection it does nothing.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct BoatSync {
    /// Snapshots a second while the boat moves. More are shown sooner, and take more bandwidth.
    #[export(range = (2.0, 60.0, 1.0, or_greater, suffix = "/s"))]
    #[init(val = SNAPSHOT_RATE.default)]
    snapshot_rate: f64,

    /// Makes the boat answer the helm at once. The peer at the helm then simulates it ahead of the authority, and
    /// is corrected smoothly. The script that passes [member throttle] and [member steering] on must run on
    /// that peer too.
    #[export]
    predict_helm: bool,

    /// The peer that may set [member throttle] and [member steering], or 0 to leave them to the
    /// authority. Only the authority can change it, and it goes back to 0 when that peer leaves.
    #[var]
    helm_peer: i64,

    /// From -1 to 1. The peer at the helm sets it, and every peer can read it. Pass it on to a
    /// [BoatThruster] from a script.
    #[var]
    throttle: f64,

    /// From -1 to 1, shared as [member throttle] is. Turn a [BoatRudder] or an outboard by it.
    #[var]
    steering: f64,

    visibility_filters: Vec<Callable>,
    /// Whether the authority's filters keep the boat from this peer.
    is_hidden: bool,
    /// Counts teleports. It outlasts what the hub knows, since a boat may come back into the tree elsewhere.
    epoch: u8,
    reporter: Reporter,
    base: Base<Node>,
}

#[godot_api]
impl INode for BoatSync {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE && !in_editor() {
            self.report(&self.setup_problems());
            self.base_mut().add_to_group(SYNC_GROUP);
            // The tree takes no new node while it is adding this one.
            defer(&self.to_gd().upcast(), |this| hub::ensure_for(&this));
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl BoatSync {
    /// Emitted on a peer when the authority's visibility filters hide the boat from it, or show it again. A hidden
    /// boat stays frozen where it was last seen.
    #[signal]
    fn visibility_changed(is_visible: bool);

    /// Sends the boat only to peers for whose id `filter` returns `true`, and to the peer at its helm. Filters count on
    /// the authority, which calls each a few times a second for each peer. All of them must agree.
    #[func]
    fn add_visibility_filter(&mut self, filter: Callable) {
        self.visibility_filters.retain(|known| known.is_valid() && *known != filter);
        self.visibility_filters.push(filter);
    }

    /// Takes back a filter that was given to [method add_visibility_filter].
    #[func]
    fn remove_visibility_filter(&mut self, filter: Callable) {
        self.visibility_filters.retain(|known| *known != filter);
    }

    /// Returns the state of a [BuoyantBody] (pose, motion, the water aboard, sails, oars and lines) or a
    /// [BuoyancyWater] (clock, waves, wind and current) as bytes for a save game. It needs no BoatSync node and no connection.
    #[func]
    fn capture_state(node: Option<Gd<Node3D>>) -> PackedByteArray {
        saving::capture(node)
            .inspect_err(|text| godot_error!("BoatSync.capture_state: {text}."))
            .unwrap_or_default()
    }

    /// Puts a body or a water back as [method capture_state] found it. Bytes that are cut short,
    /// damaged or of the other kind of node print an error, change nothing and return `false`.
    #[func]
    fn restore_state(node: Option<Gd<Node3D>>, state: PackedByteArray) -> bool {
        saving::restore(node, state.as_slice())
            .inspect_err(|text| godot_error!("BoatSync.restore_state: {text}."))
            .is_ok()
    }

    /// Returns what the editor's warning triangle says about this node.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        self.setup_problems().texts()
    }
}

impl BoatSync {
    fn body(&self) -> Option<Gd<RigidBody3D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    fn setup_problems(&self) -> Problems {
        let mut problems = Problems::default();
        problems.clamp(SNAPSHOT_RATE, self.snapshot_rate);
        if self.body().is_none() {
            problems.warn(
                "parent",
                "Its parent is not a BuoyantBody or another RigidBody3D, so it does nothing. Make it a child of one.",
            );
        }
        problems
    }

    /// It is one call, since borrowing a node is costly.
    fn body_and_rate(&mut self) -> (Option<Gd<RigidBody3D>>, f64) {
        let mut problems = Problems::default();
        let rate = problems.clamp(SNAPSHOT_RATE, self.snapshot_rate);
        if !problems.is_empty() {
            self.report(&problems);
        }
        (self.body(), rate)
    }

    fn set_hidden(&mut self, is_hidden: bool) {
        if std::mem::replace(&mut self.is_hidden, is_hidden) != is_hidden {
            self.to_gd().call_deferred("emit_signal", vslice!["visibility_changed", !is_hidden]);
        }
    }

    /// Prints it once.
    fn warn(&mut self, key: &str, text: &str) {
        self.report(&Problems::warning(key, text));
    }

    fn report(&mut self, problems: &Problems) {
        self.reporter.report_for(&self.to_gd(), problems);
    }
}
