//! The `BoatRider` class.
//!
//! A tick has three parts. Before any node's turn, the deck carries the character. Then the
//! character's own controller moves it. After all nodes, the rider finds what it stands on,
//! presses on that, and keeps the character from colliding with boats for the physics step.

mod deck;
mod depth;
mod exceptions;
mod floor;
mod nearby;
mod placement;

use buoyancy_core::rider::MASS;
use godot::classes::CharacterBody3D;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::signal::ConnectHandle;

use super::body::BuoyantBody;
use crate::engine::calls::defer;
use crate::engine::convert::ToGlam;
use crate::engine::settings::in_editor;
use crate::engine::shapes;
use crate::problems::{Problems, Reporter};
use crate::world::reader::await_server;
use crate::world::{StepWatch, World};
use deck::{Ride, Stance};
use depth::DepthGauge;
use exceptions::CollisionExceptions;
use nearby::NearbyBoats;
pub use placement::Placement;

/// The group through which multiplayer finds the riders.
pub const RIDER_GROUP: &str = "_buoyancy_riders";

/// Gives a [CharacterBody3D] weight and sea legs.
///
/// Add it as a child of the character, and leave the controller and the collision layers as they
/// are. The character then presses on whatever rigid body it stands on, moves and turns with the
/// deck, and can push a boat only as hard as a person of that mass could. A [RigidBody3D] has all
/// that by nature and needs no rider.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct BoatRider {
    /// The character's mass. On a lighter boat it presses with the boat's mass, and warns.
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "kg"))]
    #[init(val = MASS.default)]
    mass: f64,

    character: Option<Gd<CharacterBody3D>>,
    /// Around the character's shapes, in its own space.
    bounds: Option<Aabb>,
    ride: Ride,
    /// Where another peer says that it is. It is then put there, whatever its controller does.
    remote: Option<Placement>,
    exceptions: CollisionExceptions,
    nearby: NearbyBoats,
    steps: Option<StepWatch>,
    depth_gauge: DepthGauge,
    water_depth: f32,
    connections: Vec<ConnectHandle>,
    reporter: Reporter,
    base: Base<Node>,
}

#[godot_api]
impl INode for BoatRider {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE if !in_editor() => self.start(),
            NodeNotification::EXIT_TREE => self.stop(),
            NodeNotification::DISABLED => defer(&self.to_gd(), |mut rider| rider.bind_mut().remove_weight()),
            // Deferred, so that it comes after the controller, whichever node that is.
            NodeNotification::INTERNAL_PHYSICS_PROCESS => {
                defer(&self.to_gd(), |mut rider| rider.bind_mut().after_nodes())
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl BoatRider {
    /// Returns the boat that the character is riding, or `null`. A jump on deck still counts, and
    /// so does standing on cargo.
    #[func]
    pub fn get_boat(&self) -> Option<Gd<BuoyantBody>> {
        self.remote.map_or_else(|| self.ride.boat(), |placement| placement.boat())
    }

    /// Returns how far the character's feet are below the surface, in metres, or 0 if they are
    /// dry, as they are inside a hull. A controller can start to swim when this passes chest height.
    #[func]
    fn get_water_depth(&self) -> f64 {
        self.water_depth.into()
    }

    /// Returns what the editor's warning triangle says about this rider.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        self.setup_problems().texts()
    }
}

impl BoatRider {
    /// Where it is on the boat that it rides.
    pub fn placement(&self) -> Option<Placement> {
        Some(Placement::of(self.character.as_ref()?, &self.ride.boat()?))
    }

    /// Hands it over to another peer, or with `None`, back to its own controller.
    pub fn place(&mut self, placement: Option<Placement>) {
        self.remote = placement;
        self.keep_in_place();
    }

    fn keep_in_place(&mut self) {
        if let Some((placement, character)) = self.remote.zip(self.character.as_mut()) {
            placement.apply_to(character);
        }
    }

    fn parent_character(&self) -> Option<Gd<CharacterBody3D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    fn setup_problems(&self) -> Problems {
        let mut problems = Problems::default();
        problems.clamp(MASS, self.mass);
        if self.parent_character().is_none() {
            let text = "Its parent is not a CharacterBody3D, so it does nothing. Make it a child of one. A \
                        RigidBody3D has weight of its own and needs no BoatRider.";
            problems.warn("parent", text);
        }
        problems.check_thread_group(&self.to_gd().upcast());
        problems
    }

    fn start(&mut self) {
        self.report(&self.setup_problems());
        self.character = self.parent_character();
        (self.bounds, self.nearby) = (None, NearbyBoats::default());
        let active = self.character.is_some();
        self.base_mut().set_physics_process_internal(active);
        if let Some((character, world)) = self.character.clone().zip(World::get()) {
            (self.steps, self.depth_gauge) =
                (Some(StepWatch::new(world, &character)), DepthGauge::new(&character));
            self.base_mut().add_to_group(RIDER_GROUP);
            let (tree, this) = (self.base().get_tree(), self.to_gd());
            self.connections = vec![
                tree.signals().physics_frame().connect_other(&this, Self::before_nodes),
                // For controllers that move it in `_process`, and synchronizers that have just moved it.
                tree.signals().process_frame().connect_other(&this, |rider| {
                    rider.exceptions.remove();
                    rider.keep_in_place();
                }),
            ];
        }
    }

    fn stop(&mut self) {
        self.connections.drain(..).filter(ConnectHandle::is_connected).for_each(ConnectHandle::disconnect);
        self.exceptions.remove();
        if let Some(mut character) = self.character.take() {
            self.ride.restore_platform_layers(&mut character);
        }
        self.remove_weight();
        (self.ride, self.remote, self.steps) = (Ride::default(), None, None);
    }

    fn remove_weight(&mut self) {
        World::get().into_iter().for_each(|world| self.ride.remove_weight(world));
    }

    fn before_nodes(&mut self) {
        self.exceptions.remove();
        if let Some(mut character) = self.character.clone().filter(|_| self.base().can_process()) {
            self.ride.carry(&mut character);
            await_server(character.get_rid());
        }
    }

    fn after_nodes(&mut self) {
        let Some((mut character, world)) = self.character.clone().zip(World::get()) else { return };
        self.keep_in_place();
        self.ride.catch_up(&mut character);
        let tick = world.clock.tick(&character);
        if self.bounds.is_none() || tick.is_refresh_for(character.instance_id()) {
            self.bounds = shapes::bounds(&character);
        }
        let Some(bounds) = self.bounds else { return self.ride.remove_weight(world) };
        if tick.dt <= 0.0 {
            return;
        }
        let bounds = character.get_global_transform() * bounds;
        let feet = bounds.center().glam().with_y(bounds.position.y);

        let (mut gauge, last_boat) = (std::mem::take(&mut self.depth_gauge), self.ride.last_boat());
        let is_aboard = self.get_boat().is_some();
        // While this guard lives, a user's water method may call back into the rider.
        let node = self.base_mut();
        let water_depth = gauge.measure(world, tick, feet, last_boat, is_aboard);
        drop(node);
        (self.depth_gauge, self.water_depth) = (gauge, water_depth);
        let Some(steps) = &mut self.steps else { return };

        let mut problems = Problems::default();
        let mass = problems.clamp(MASS, self.mass) as f32;
        let stance = Stance { mass, feet, water_depth, tick, may_push: steps.has_stepped(tick) };
        let mut touched = match self.remote {
            Some(placement) => self.ride.step_remote(world, &character, &placement, &stance),
            None => self.ride.step(world, &mut character, &stance, &mut problems),
        };
        if self.ride.deck_node().is_none() {
            self.ride.restore_platform_layers(&mut character);
        }
        touched.extend(self.nearby.find(world, tick, &character, bounds));
        self.exceptions.add(&character, touched);
        self.report(&problems);
    }

    fn report(&mut self, problems: &Problems) {
        if !problems.is_empty() {
            self.reporter.report_for(&self.to_gd(), problems);
        }
    }
}
