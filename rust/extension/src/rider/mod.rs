//! The `BoatRider` class.
//!
//! A tick has three parts. Before any node's turn, the deck carries the character. Then the
//! character's own controller moves it. After all nodes, the rider finds what it stands on,
//! presses on that, and shields boats from the character for the physics step.

mod deck;
mod placement;
mod shield;

use buoyancy_core::WaterSample;
use buoyancy_core::rider::MASS;
use buoyancy_core::water::Edge;
use glam::Vec3;
use godot::classes::CharacterBody3D;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::signal::ConnectHandle;

use crate::body::BuoyantBody;
use crate::convert::ToGlam;
use crate::problems::{Problems, Reporter, describe};
use crate::tick::{Tick, defer, in_editor};
use crate::water::{Probe, WaterLink};
use crate::{rigid, shapes};
use deck::Ride;
pub use placement::Placement;
use shield::Shield;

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
    shield: Shield,
    /// That of the boat last ridden, and that of the group.
    waters: [WaterLink; 2],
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
        problems.mend(MASS, self.mass);
        if self.parent_character().is_none() {
            let text = "Its parent is not a CharacterBody3D, so it does nothing. Make it a child of one. A \
                        RigidBody3D has weight of its own and needs no BoatRider.";
            problems.warn("parent", text);
        }
        problems
    }

    fn start(&mut self) {
        self.report(&self.setup_problems());
        self.character = self.parent_character();
        self.bounds = None;
        let active = self.character.is_some();
        self.base_mut().set_physics_process_internal(active);
        if active {
            self.base_mut().add_to_group(crate::sync::RIDER_GROUP);
            let (tree, this) = (self.base().get_tree(), self.to_gd());
            self.connections = vec![
                tree.signals().physics_frame().connect_other(&this, Self::before_nodes),
                // For controllers that move it in `_process`, and synchronizers that have just moved it.
                tree.signals().process_frame().connect_other(&this, |rider| {
                    rider.shield.lower();
                    rider.keep_in_place();
                }),
            ];
        }
    }

    fn stop(&mut self) {
        self.connections.drain(..).filter(ConnectHandle::is_connected).for_each(ConnectHandle::disconnect);
        self.shield.lower();
        if let Some(mut character) = self.character.take() {
            self.ride.hand_back(&mut character);
        }
        (self.ride, self.remote) = (Ride::default(), None);
    }

    fn before_nodes(&mut self) {
        self.shield.lower();
        if let Some(mut character) = self.character.clone().filter(|_| self.base().can_process()) {
            self.ride.carry(&mut character);
            rigid::await_server(character.get_rid());
        }
    }

    fn after_nodes(&mut self) {
        let Some(mut character) = self.character.clone() else { return };
        self.keep_in_place();
        self.ride.catch_up(&mut character);
        let tick = Tick::current(&character);
        if self.bounds.is_none() || tick.is_refresh_for(character.instance_id()) {
            self.bounds = shapes::bounds(&character);
        }
        let Some(bounds) = self.bounds.filter(|_| tick.dt > 0.0) else { return };
        let bounds = character.get_global_transform() * bounds;
        let feet = bounds.center().glam().with_y(bounds.position.y);

        let mut problems = Problems::default();
        let mass = problems.mend(MASS, self.mass) as f32;
        self.measure_depth(&character, feet, tick);
        let touched = match self.remote {
            Some(placement) => self.ride.step_remote(&placement, mass, feet, tick.dt as f32),
            None => {
                self.ride.step(&mut character, mass, (feet, self.water_depth), tick.dt as f32, &mut problems)
            }
        };
        if self.ride.deck_node().is_none() {
            self.ride.hand_back(&mut character);
        }
        self.shield.raise(&character, bounds, touched);
        self.report(&problems);
    }

    /// In the water of the boat last ridden, or in any water of the group unless it is aboard.
    fn measure_depth(&mut self, character: &Gd<CharacterBody3D>, feet: Vec3, tick: Tick) {
        // The boat reports what is wrong with its own water.
        let (mut ignored, mut waters) = (Problems::default(), std::mem::take(&mut self.waters));
        match self.ride.last_boat() {
            Some(boat) => {
                waters[0].refresh(&boat.bind().water_choice(), &boat.clone().upcast(), tick, &mut ignored)
            }
            None => waters[0] = WaterLink::default(),
        }
        waters[1].use_group(character);
        let count = if self.get_boat().is_some() { 1 } else { 2 };
        let probe = Probe { origin: feet, offsets: &[Vec3::ZERO], radius: 0.0, edge: Edge::Sharp };
        let (mut depth, mut sample) = (0.0f32, [WaterSample::DRY]);
        // While this guard lives, a user's water method may call back into the rider.
        let node = self.base_mut();
        for water in &mut waters[..count] {
            water.sample(tick, &probe, &mut sample, &mut ignored);
            depth = depth.max(sample[0].depth);
        }
        drop(node);
        self.waters = waters;
        let aboard = depth > 0.0
            && self
                .ride
                .last_boat()
                .is_some_and(|mut boat| boat.bind_mut().keeps_dry(feet + Vec3::Y * depth));
        self.water_depth = if aboard { 0.0 } else { depth };
    }

    fn report(&mut self, problems: &Problems) {
        let node = self.to_gd().upcast::<Node>();
        self.reporter.tell(problems, || describe(&node));
    }
}
