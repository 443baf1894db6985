//! Calls the riders at the moments of a tick that Godot has no signal for.
//!
//! After the nodes' turn, Godot runs deferred calls, timers and tweens. It then tells nodes of changed
//! transforms, runs the navigation callbacks and deferred calls again, and takes the physics step. So a
//! call that is deferred from a transform notification comes after every controller. And transform
//! notifications are the first thing in the next tick or frame, ahead of any signal.

use godot::classes::Engine;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::{BoatRider, RIDER_GROUP};
use crate::engine::calls::defer;
use crate::engine::nodes::{WeakNode, living};

/// The scene tree's metadata that holds the node's id.
const META: &str = "_buoyancy_rider_phases";

/// One hidden child of the root. It does nothing while there are no riders.
#[derive(GodotClass)]
#[class(init, internal, base = Node3D)]
pub struct BuoyancyInternalPhases {
    /// Whether the next transform notification is the one after the step.
    awaits_step: bool,
    riders: Vec<WeakNode<BoatRider>>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for BuoyancyInternalPhases {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.begin_tick(),
            Node3DNotification::TRANSFORM_CHANGED if std::mem::take(&mut self.awaits_step) => {
                self.riders().for_each(|mut rider| rider.bind_mut().after_step());
            }
            Node3DNotification::TRANSFORM_CHANGED => defer(&self.to_gd(), Self::before_step),
            _ => {}
        }
    }
}

impl BuoyancyInternalPhases {
    /// Makes sure that riders are called. The root must not be busy adding children.
    pub fn start(mut tree: Gd<SceneTree>) {
        let known = tree.has_meta(META).then(|| living::<Self>(tree.get_meta(META).try_to().ok()?)).flatten();
        let mut phases = known.unwrap_or_else(|| {
            let mut phases = Self::new_alloc();
            phases.set_process_mode(ProcessMode::ALWAYS);
            phases.set_physics_process_priority(i32::MIN);
            tree.set_meta(META, &phases.instance_id().to_variant());
            tree.get_root()
                .iter_mut()
                .for_each(|root| root.add_child_ex(&phases).internal(InternalMode::FRONT).done());
            phases.force_update_transform();
            phases.set_notify_transform(true);
            phases
        });
        if !phases.is_physics_processing_internal() {
            phases.set_physics_process_internal(true);
            // Its own turn in this tick may be past.
            if Engine::singleton().is_in_physics_frame() {
                phases.bind_mut().ask_for_notification(false);
            }
        }
    }

    fn begin_tick(&mut self) {
        self.find_riders();
        let has_riders = !self.riders.is_empty();
        self.base_mut().set_physics_process_internal(has_riders);
        self.riders().for_each(|mut rider| rider.bind_mut().before_controller());
        defer(&self.to_gd(), |mut phases| phases.bind_mut().ask_for_notification(false));
    }

    /// Nothing is borrowed while a rider has its turn, since it calls users' scripts.
    fn before_step(mut this: Gd<Self>) {
        if !Engine::singleton().is_in_physics_frame() {
            return;
        }
        let riders: Vec<_> = {
            let mut phases = this.bind_mut();
            phases.find_riders();
            phases.ask_for_notification(true);
            phases.riders().map(WeakNode::new).collect()
        };
        riders.iter().filter_map(WeakNode::get).for_each(BoatRider::before_step);
    }

    fn find_riders(&mut self) {
        let group = self.base().get_tree().get_nodes_in_group(RIDER_GROUP);
        self.riders =
            group.iter_shared().filter_map(|node| node.try_cast().ok()).map(WeakNode::new).collect();
    }

    fn riders(&self) -> impl Iterator<Item = Gd<BoatRider>> {
        self.riders.iter().filter_map(WeakNode::get)
    }

    fn ask_for_notification(&mut self, is_after_step: bool) {
        self.awaits_step = is_after_step;
        self.base_mut().set_position(Vector3::ZERO);
    }
}
