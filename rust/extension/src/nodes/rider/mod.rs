//! The `BoatRider` class.
//!
//! A tick has three parts. Before any node's turn, the deck carries the character. Then the
//! character's own controller moves it. Just before the physics step, the rider finds what it is with,
//! presses on that, and keeps the character from colliding with boats until the step is over.

mod carrier;
mod deck;
mod depth;
mod exceptions;
mod floor;
mod ladder;
mod nearby;
mod passenger;
mod phases;
mod placement;
mod platforms;
mod press;
mod ride;

use buoyancy_core::rider::MASS;
use godot::classes::CharacterBody3D;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use godot::signal::ConnectHandle;

use super::body::BuoyantBody;
use crate::engine::calls::defer;
use crate::engine::convert::ToEngine;
use crate::engine::nodes;
use crate::engine::settings::{hide_from_inspector, in_editor};
use crate::problems::{Problems, Reporter};
use crate::world::{WaterChoice, WaterMethods, World};
use depth::DepthGauge;
use passenger::Passenger;
use phases::BuoyancyInternalPhases;
pub use placement::Placement;

/// The group through which multiplayer and [`phases`] find the riders.
pub const RIDER_GROUP: &str = "_buoyancy_riders";

/// Gives a [CharacterBody3D] weight and sea legs.
///
/// Add it as a child of the character, and leave the controller and the collision layers as they
/// are. The character then presses on whatever rigid body it stands on, moves and turns with the
/// deck, and can push a boat only as hard as a person of that mass could. It stays aboard on a seat
/// or a ladder too. A [RigidBody3D] or a [VehicleBody3D] needs no rider.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct BoatRider {
    /// The character's mass. On a lighter boat it presses with the boat's mass, and warns.
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "kg"))]
    #[init(val = MASS.default)]
    mass: f64,

    /// Whether the character is turned as the deck turns. Switch it off for a controller that keeps its
    /// heading in a variable of its own, and add [method get_deck_turn] to that.
    #[export]
    #[init(val = true)]
    turns_with_deck: bool,

    /// The water for [method get_water_depth]. If empty, that is any [BuoyancyWater], and the water of the
    /// boat that was last ridden. Set it for an ocean of your own.
    #[export_group(name = "Water")]
    #[export]
    #[var(set)]
    water_height_node: NodePath,

    /// The name of a method of [member water_height_node] that takes a world position (Vector3) and
    /// returns the world height of the surface there (float).
    #[export]
    #[var(set)]
    water_height_method: StringName,

    passenger: Passenger,
    /// The boat that the signals last told of.
    announced: Option<InstanceId>,
    depth_gauge: DepthGauge,
    water_depth: f32,
    has_phases: bool,
    connections: Vec<ConnectHandle>,
    reporter: Reporter,
    base: Base<Node>,
}

#[godot_api]
impl INode for BoatRider {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            // The character may be a copy that was made in mid-ride.
            NodeNotification::PARENTED => self.restore_platform_layers(),
            NodeNotification::ENTER_TREE if !in_editor() => self.start(),
            NodeNotification::EXIT_TREE => self.stop(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "water_height_method" && !self.has_own_water() {
            hide_from_inspector(property);
        }
    }
}

#[godot_api]
impl BoatRider {
    /// Emitted when [method get_boat] has become `boat`, by itself or through [method board].
    #[signal]
    fn boarded(boat: Gd<BuoyantBody>);

    /// Emitted when the character is no longer with `boat`. That is `null` if it has been freed.
    #[signal]
    fn left(boat: Option<Gd<BuoyantBody>>);

    /// Returns the boat that the character is riding, or `null`. A jump on deck still counts, and
    /// so does a seat, a ladder or standing on cargo.
    #[func]
    pub fn get_boat(&self) -> Option<Gd<BuoyantBody>> {
        self.passenger.boat()
    }

    /// Keeps the character with `boat` until [method leave], whatever its controller does. It is carried
    /// from where it is, and weighs on the boat while it is on or over it. Most games need neither call.
    #[func(gd_self)]
    fn board(mut this: Gd<Self>, boat: Option<Gd<BuoyantBody>>) {
        let mut problems = Problems::default();
        match boat {
            _ if !this.bind_mut().may_act("board") => return,
            Some(boat) => this.bind_mut().passenger.board(&boat),
            None => problems.error("board", "board was given no boat, and did nothing. Pass a BuoyantBody."),
        }
        this.bind_mut().report(&problems);
        Self::announce(this);
    }

    /// Lets go of the boat at once. The character is aboard again when it next stands on a boat, climbs one
    /// or is put just above a deck. One that was seated and now falls to the deck is aboard again at once.
    #[func(gd_self)]
    fn leave(mut this: Gd<Self>) {
        if this.bind_mut().may_act("leave") {
            this.bind_mut().passenger.leave();
            Self::announce(this);
        }
    }

    /// Returns the radians by which the deck has turned about the vertical for this physics tick, or 0
    /// ashore. Add it to a camera's or a controller's own heading in `_physics_process`.
    #[func]
    fn get_deck_turn(&self) -> f64 {
        self.passenger.deck_turn().into()
    }

    /// Returns how far the character's feet are below the surface, in metres, or 0 if they are
    /// dry. Inside a hull, only the water in a [BoatCompartment] counts. A controller can start to swim when this passes chest height.
    #[func]
    fn get_water_depth(&self) -> f64 {
        self.water_depth.into()
    }

    /// Returns the velocity of the water at the character's feet, for a swimmer to drift with. It is zero if they are dry,
    /// inside a hull, or in an ocean of your own.
    #[func]
    fn get_water_velocity(&self) -> Vector3 {
        self.depth_gauge.velocity.engine()
    }

    /// Returns what the editor's warning triangle says about this rider.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        let mut problems = self.setup_problems();
        if self.has_own_water() {
            self.water_choice().check(&self.to_gd().upcast(), &mut problems);
        }
        problems.texts()
    }

    #[func]
    fn set_water_height_node(&mut self, path: NodePath) {
        self.water_height_node = path;
        self.note_water_edit();
    }

    #[func]
    fn set_water_height_method(&mut self, name: StringName) {
        self.water_height_method = name;
        self.note_water_edit();
    }
}

impl BoatRider {
    /// Where it is on the boat that it rides.
    pub fn placement(&self) -> Option<Placement> {
        self.passenger.placement()
    }

    /// Hands it back to its own controller.
    pub fn take_back(&mut self) {
        self.passenger.take_back();
    }

    /// Hands it over to another peer, who says that it is there, or on no boat.
    pub fn place(&mut self, placement: Option<Placement>) {
        self.passenger.place(placement);
    }

    fn parent_character(&self) -> Option<Gd<CharacterBody3D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    fn has_own_water(&self) -> bool {
        !(self.water_height_node.is_empty() && self.water_height_method.is_empty())
    }

    fn water_choice(&self) -> WaterChoice {
        let methods = WaterMethods { height: self.water_height_method.clone(), ..WaterMethods::default() };
        WaterChoice { path: self.water_height_node.clone(), methods }
    }

    fn note_water_edit(&mut self) {
        self.depth_gauge = DepthGauge::default();
        if in_editor() {
            self.base_mut().call_deferred("update_configuration_warnings", &[]);
            self.base_mut().notify_property_list_changed();
        }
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

    fn restore_platform_layers(&self) {
        self.parent_character().iter_mut().for_each(|character| platforms::restore(character));
    }

    fn start(&mut self) {
        self.report(&self.setup_problems());
        self.restore_platform_layers();
        let Some((character, world)) = self.parent_character().zip(World::get()) else { return };
        self.passenger.start(world, character);
        (self.depth_gauge, self.has_phases) = (DepthGauge::default(), false);
        self.base_mut().add_to_group(RIDER_GROUP);
        let (tree, this) = (self.base().get_tree(), self.to_gd());
        defer(&tree, BuoyancyInternalPhases::start);
        self.connections = vec![
            tree.signals().physics_frame().connect_other(&this, Self::before_nodes),
            // For synchronizers that have just moved it.
            tree.signals().process_frame().connect_other(&this, |rider| rider.passenger.keep_in_place()),
        ];
    }

    fn stop(&mut self) {
        self.connections.drain(..).filter(ConnectHandle::is_connected).for_each(ConnectHandle::disconnect);
        World::get().into_iter().for_each(|world| self.passenger.stop(world));
        let Some(boat) = self.announced.filter(|_| World::get().is_some()) else { return };
        if nodes::is_being_deleted(self.to_gd().upcast()) {
            self.announced = None;
            let boat = Gd::<Object>::try_from_instance_id(boat).ok();
            self.base_mut().emit_signal("left", &[boat.to_variant()]);
        } else {
            // By then, one that only changes its parent is back.
            defer(&self.to_gd(), Self::announce);
        }
    }

    /// Disabling the character only switches its controller off, as for a seat.
    fn is_enabled(&self) -> bool {
        let node = self.base();
        node.can_process()
            || node
                .get_parent()
                .is_some_and(|parent| nodes::runs_with(&self.to_gd().upcast(), parent.instance_id()))
    }

    fn before_nodes(&mut self) {
        if !std::mem::replace(&mut self.has_phases, true) {
            BuoyancyInternalPhases::start(self.base().get_tree());
        }
        if self.is_enabled() {
            self.passenger.before_nodes(self.turns_with_deck);
        }
    }

    fn before_controller(&mut self) {
        self.passenger.before_controller();
    }

    fn before_step(mut this: Gd<Self>) {
        World::get().into_iter().for_each(|world| this.bind_mut().step(world));
        Self::announce(this);
    }

    fn after_step(&mut self) {
        self.passenger.after_step();
    }

    fn step(&mut self, world: &World) {
        if !self.is_enabled() {
            return self.passenger.switch_off(world);
        }
        let Some((character, tick, feet)) = self.passenger.catch_up(world, self.turns_with_deck) else {
            return;
        };
        let (mut gauge, mut problems) = (std::mem::take(&mut self.depth_gauge), Problems::default());
        if gauge.is_stale(tick, &character) {
            gauge.choose_water(&self.water_choice(), &self.to_gd().upcast(), &character, &mut problems);
        }
        let (last_boat, is_aboard) = (self.passenger.last_boat(), self.get_boat().is_some());
        // While this guard lives, a user's water method may call back into the rider.
        let node = self.base_mut();
        let water_depth = gauge.measure(world, tick, feet, last_boat, is_aboard, &mut problems);
        drop(node);
        (self.depth_gauge, self.water_depth) = (gauge, water_depth);

        let mass = problems.clamp(MASS, self.mass) as f32;
        self.passenger.step(world, tick, mass, water_depth, &mut problems);
        self.report(&problems);
    }

    /// Emits the signals for a change of boat. Nothing is borrowed meanwhile, so a handler may call back.
    fn announce(mut this: Gd<Self>) {
        while this.is_instance_valid() {
            let mut rider = this.bind_mut();
            let boat = rider.get_boat().map(|boat| boat.instance_id());
            let (signal, subject) = match rider.announced.take() {
                known if known == boat => return rider.announced = known,
                Some(known) => ("left", known),
                None => ("boarded", *rider.announced.insert(boat.expect("it differs from none"))),
            };
            drop(rider);
            let subject = Gd::<Object>::try_from_instance_id(subject).ok();
            this.clone().upcast::<Object>().emit_signal(signal, &[subject.to_variant()]);
        }
    }

    /// Prints an error if this is not the main thread.
    fn may_act(&mut self, method: &str) -> bool {
        let may_act = crate::world::can_read(&self.base());
        if !may_act {
            let mut problems = Problems::default();
            problems.error(
                "thread",
                format!("{method} did nothing on this thread. Call it from the main thread."),
            );
            let name = self.base().get_name();
            self.reporter.tell(&problems, || format!("BoatRider \"{name}\""));
        }
        may_act
    }

    fn report(&mut self, problems: &Problems) {
        if !problems.is_empty() {
            self.reporter.report_for(&self.to_gd(), problems);
        }
    }
}
