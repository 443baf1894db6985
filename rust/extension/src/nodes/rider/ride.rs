//! Decides on each tick which body a character is with, if any.
//!
//! It **stands** on a body. Off its feet it is either **held**, as on a seat or a ladder, or in **flight**.
//! One that stands or is held weighs on the body and moves rigidly with it, for as long as it is on or
//! over it. One in flight only keeps pace with it, and not for long.

use buoyancy_core::passenger::{FallWatch, RISING_SPEED};
use buoyancy_core::rider::AIRBORNE_CARRY_TIME;
use glam::{Vec2, Vec3};
use godot::classes::{CharacterBody3D, Engine, RigidBody3D, StaticBody3D};
use godot::prelude::*;

use super::deck::{Deck, velocity_at};
use super::floor::{FLOOR_REACH, Floor, boat_under, body_below, floor_under};
use super::ladder::Ladder;
use super::placement::Placement;
use super::press::{self, ContactWatch, Wall, Weight, is_in_place};
use crate::engine::convert::{ToEngine, ToGlam};
use crate::engine::nodes::WeakNode;
use crate::engine::shapes;
use crate::nodes::body::BuoyantBody;
use crate::problems::Problems;
use crate::world::reader::{arm_to, read_body};
use crate::world::{Standing, Tick, World};

/// Metres along the deck, and up from it, that the feet may move before the floor is looked for again.
const SAME_FOOTHOLD: Vec2 = Vec2::new(0.02, 0.002);
/// Metres above a deck within which a character that is put there is aboard.
const BOARDING_HEIGHT: f32 = 2.5;
/// Metres above a deck that a character is still over it, as on a mast.
const MAX_HELD_HEIGHT: f32 = 100.0;
/// Metres outside a boat's shapes that a character can be held, as on a ladder over the side.
const MAX_OVERHANG: f32 = 0.75;
/// Metres that the feet of a character that is put on a seat may lie below the deck.
const MAX_SUNK: f32 = 0.5;
/// Seconds after `leave` in which a character that drops from its seat is aboard again.
const STANDING_UP_TIME: f32 = 0.25;

/// A character during one tick.
pub struct Stance {
    pub id: InstanceId,
    /// Kilograms.
    pub mass: f32,
    /// In world space.
    pub feet: Vec3,
    /// Around its shapes, in its own space.
    pub bounds: Aabb,
    /// Metres that it has moved by itself.
    pub own_move: Vec3,
    pub water_depth: f32,
    pub tick: Tick,
    /// False while the engine still holds its last push.
    pub may_push: bool,
    pub is_near_boat: bool,
}

#[derive(Default)]
pub struct Ride {
    deck: Option<Deck>,
    /// The floating body that bears the deck, which is usually the deck itself.
    boat: Option<WeakNode<BuoyantBody>>,
    /// The boat that a script has said that it is on.
    boarded: Option<WeakNode<BuoyantBody>>,
    weight: Weight,
    contacts: ContactWatch,
    is_pressing: bool,
    is_standing: bool,
    /// Whether a held character was last found to be with its deck.
    is_over_deck: Option<bool>,
    fall_watch: FallWatch,
    ladder: Ladder,
    /// Its upward speed on the last tick, if it was in flight.
    falling: Option<f32>,
    /// The point of the deck, in its own space, at which a query last found it under the feet.
    found_at: Option<Vec3>,
    /// Whether it has been put somewhere since the last look for a boat below.
    is_newly_placed: bool,
    /// Whether it has not stood anywhere since a script called `leave`.
    has_left: bool,
    /// The tick in which it left the tree, until it has been back for one.
    absent_since: Option<u64>,
    /// What is left of [`STANDING_UP_TIME`].
    standing_up: f32,
}

/// The boat that a node is a child of, however far down.
pub fn boat_around(node: &Node3D) -> Option<Gd<BuoyantBody>> {
    std::iter::successors(node.get_parent_node_3d(), |node| node.get_parent_node_3d())
        .find_map(|node| node.try_cast().ok())
}

impl Ride {
    pub fn boat(&self) -> Option<Gd<BuoyantBody>> {
        self.boarded.as_ref().map_or_else(|| self.deck.as_ref().and(self.last_boat()), WeakNode::get)
    }

    pub fn is_boarded(&self) -> bool {
        self.boarded.is_some()
    }

    pub fn last_boat(&self) -> Option<Gd<BuoyantBody>> {
        self.boat.as_ref()?.get()
    }

    pub fn deck_node(&self) -> Option<Gd<RigidBody3D>> {
        self.deck.as_ref()?.node.get()
    }

    pub fn deck_mut(&mut self) -> Option<(&mut Deck, Gd<RigidBody3D>)> {
        let node = self.deck_node()?;
        Some((self.deck.as_mut()?, node))
    }

    /// Whether the character weighs on its deck.
    pub fn is_pressing(&self) -> bool {
        self.is_pressing
    }

    /// The deck and the boat.
    pub fn bodies(&self) -> Vec<Rid> {
        let boat = self.boat().map(Gd::upcast);
        self.deck_node().into_iter().chain(boat).map(|body| body.get_rid()).collect()
    }

    /// `feet` is `None` for a character that is not in the tree.
    pub fn board(&mut self, boat: &Gd<BuoyantBody>, feet: Option<Vec3>) {
        if self.boat().as_ref() != Some(boat) {
            self.deck = None;
            feet.filter(|_| boat.is_inside_tree())
                .into_iter()
                .for_each(|feet| self.attach(boat, &boat.clone().upcast(), feet));
        }
        self.boarded = Some(WeakNode::new(boat.clone()));
    }

    pub fn leave(&mut self) {
        let was_held = !self.is_standing && self.deck.as_ref().is_some_and(|deck| deck.flight.is_none());
        self.standing_up = if was_held { STANDING_UP_TIME } else { 0.0 };
        (self.deck, self.boarded, self.has_left) = (None, None, true);
    }

    /// Returns whether the ride has ended.
    pub fn end_unless_boarded(&mut self) -> bool {
        self.deck.take_if(|_| self.boarded.is_none()).is_some()
    }

    /// For a character that a wall has stopped. Only the deck under its feet can make it go on.
    pub fn hit_wall(&mut self) {
        if !self.is_standing {
            self.end_unless_boarded();
        }
    }

    pub fn note_absence(&mut self) {
        self.absent_since = Some(Engine::singleton().get_physics_frames());
    }

    /// A character that was out of the tree for a whole tick has missed the deck's moves.
    pub fn end_if_long_absent(&mut self) {
        if self.absent_since.take().is_some_and(|tick| Engine::singleton().get_physics_frames() > tick + 1) {
            self.deck = None;
        }
    }

    /// For a character that has been put somewhere.
    pub fn look_for_boat(&mut self) {
        (self.is_newly_placed, self.is_over_deck) = (true, None);
    }

    /// For a character that a script moves a little at a time, as a tween takes it from the quay to a seat.
    pub fn look_for_seat(&mut self) {
        self.is_newly_placed |= self.deck.is_none() && !self.has_left;
    }

    /// Boards the boat under a character that has just been put there. Returns that deck's velocity.
    pub fn board_below(&mut self, character: &CharacterBody3D, feet: impl FnOnce() -> Vec3) -> Option<Vec3> {
        if !std::mem::take(&mut self.is_newly_placed) || self.deck_node().is_some() || self.boarded.is_some()
        {
            return None;
        }
        let feet = feet();
        if let Some(boat) = boat_around(character) {
            self.attach(&boat, &boat.clone().upcast(), feet);
            return None;
        }
        let (body, point) = body_below(character, feet + Vec3::Y * MAX_SUNK, BOARDING_HEIGHT + MAX_SUNK)
            .filter(|(body, _)| is_in_place(body))?;
        self.attach(&boat_under(&body, point)?, &body, point);
        self.deck.as_ref().map(|deck| deck.velocity)
    }

    /// After the controller. Returns the bodies that it has pushed.
    pub fn step(
        &mut self,
        world: &World,
        character: &mut Gd<CharacterBody3D>,
        stance: &Stance,
        problems: &mut Problems,
    ) -> Vec<Rid> {
        let (dt, speed) = (stance.tick.dt as f32, character.get_velocity().y);
        let is_flying = self.fall_watch.update(speed, stance.own_move.y, dt);
        self.is_newly_placed |= self.standing_up > 0.0 && is_flying && speed <= 0.0;
        self.standing_up -= dt;
        self.boarded.take_if(|boat| boat.is_freed());
        self.deck.take_if(|deck| deck.node.get().is_none());
        // Its controller may have had no turn yet, so it is too early to say that something holds it up.
        let is_just_put = self.board_below(character, || stance.feet).is_some();
        if let Some(boat) = self.boat().filter(|_| self.deck.is_none()) {
            self.attach(&boat, &boat.clone().upcast(), stance.feet);
        }
        if self.deck.as_ref().is_some_and(|deck| deck.was_teleported) {
            return Vec::new();
        }

        // A disabled body is in no space, and its contacts are old.
        let walls = if character.can_process() { press::walls(character) } else { Vec::new() };
        let deck = self.deck_node().zip(self.deck.as_ref().map(|deck| deck.velocity));
        let may_push = self.contacts.are_new(&walls) && stance.may_push;
        let pushed = if may_push { press::push(&walls, deck, stance.mass, dt) } else { Vec::new() };

        let falling = std::mem::replace(&mut self.falling, is_flying.then_some(speed));
        let floor = self.find_floor(character, stance, speed);
        self.is_standing = matches!(&floor, Some(Floor::Body(body, part)) if self.stand(body, part, stance));
        let is_held_up = match floor {
            _ if self.is_standing => true,
            Some(_) if self.end_unless_boarded() => false,
            None if is_flying => self.fly(character, stance, &walls),
            _ => self.hold(character, stance, &walls) && !is_just_put,
        };
        if floor.is_some() {
            self.fall_watch.land();
            (self.falling, self.has_left) = (None, false);
        }
        match self.deck_node().filter(|_| is_held_up) {
            Some(deck) => {
                self.press(world, character, &deck, stance, falling.filter(|_| self.is_standing), problems)
            }
            None => self.remove_weight(world),
        }
        pushed
    }

    /// As [`Self::step`], for a character that another peer moves. Its mass is this peer's own figure.
    pub fn step_remote(&mut self, world: &World, placement: &Placement, stance: &Stance) {
        let boat = placement.boat();
        (self.deck, self.boat) = (None, boat.clone().map(WeakNode::new));
        match boat.filter(|_| placement.standing) {
            Some(boat) => {
                let standing = Standing {
                    rider: stance.id,
                    mass: stance.mass,
                    feet: stance.feet,
                    gravity: None,
                    landing_speed: 0.0,
                };
                self.weight.set(world, &boat.upcast(), None, standing, &mut Problems::default());
            }
            None => self.weight.remove(world),
        }
    }

    pub fn remove_weight(&mut self, world: &World) {
        self.is_pressing = false;
        self.weight.remove(world);
    }

    fn attach(&mut self, boat: &Gd<BuoyantBody>, deck: &Gd<RigidBody3D>, foothold: Vec3) {
        self.deck = Some(Deck::new(deck, foothold, velocity_at(deck, foothold)));
        (self.boat, self.found_at, self.is_over_deck) = (Some(WeakNode::new(boat.clone())), None, None);
    }

    /// The query costs as much as the controller's whole move. So a character that stands still on its
    /// deck makes it only on a refresh, and one in the air only near a boat.
    fn find_floor(
        &mut self,
        character: &mut Gd<CharacterBody3D>,
        stance: &Stance,
        speed: f32,
    ) -> Option<Floor> {
        let has_stayed = self.deck.as_ref().zip(self.found_at).is_some_and(|(deck, found_at)| {
            let moved = stance.feet - deck.pose().transform_point3(found_at);
            moved.with_y(0.0).length() <= SAME_FOOTHOLD.x && moved.y.abs() <= SAME_FOOTHOLD.y
        });
        if has_stayed && self.is_standing && !stance.tick.is_refresh_for(character.instance_id()) {
            return Some(Floor::Body(self.deck_node()?, self.deck.as_ref()?.part()));
        }
        self.found_at = None;
        let is_on_floor = character.is_on_floor();
        // One that has made the whole of this tick's fall has yet to land, however close it is.
        let is_dropping =
            !self.is_standing && speed < 0.0 && stance.own_move.y < 0.99 * speed * stance.tick.dt as f32;
        let may_touch = (self.deck.is_some() || stance.is_near_boat) && speed < RISING_SPEED && !is_dropping;
        let floor = ((is_on_floor || may_touch) && character.can_process())
            .then(|| floor_under(character, is_on_floor))?;
        floor.filter(|floor| !matches!(floor, Floor::Body(body, _) if !is_in_place(body)))
    }

    /// Makes `floor` the deck, unless it has nothing to do with the boat that a script has boarded.
    fn stand(&mut self, floor: &Gd<RigidBody3D>, part: &Option<Gd<StaticBody3D>>, stance: &Stance) -> bool {
        // While it stands on the boat itself, there is nothing more to look for.
        let known = self.last_boat().filter(|boat| {
            boat.instance_id() == floor.instance_id() && !stance.tick.is_refresh_for(boat.instance_id())
        });
        let boat = known.or_else(|| boat_under(floor, stance.feet));
        if self.boarded.is_some() && boat != self.boat() {
            return false;
        }
        let deck = Deck::new(floor, stance.feet, self.deck.as_ref().map_or(Vec3::ZERO, |deck| deck.velocity))
            .on_part(part.clone());
        self.found_at.get_or_insert_with(|| deck.local_foothold());
        (self.deck, self.boat, self.is_over_deck) = (Some(deck), boat.map(WeakNode::new), None);
        true
    }

    /// Returns whether the deck bears the character.
    fn hold(&mut self, character: &CharacterBody3D, stance: &Stance, walls: &[Wall]) -> bool {
        let climb = stance.own_move.y / stance.tick.dt as f32;
        let climbed = self.ladder.boat_climbed(character, stance, walls, self.deck.is_some());
        if let Some(boat) = climbed.as_ref().filter(|_| self.deck.is_none()) {
            self.attach(boat, &boat.clone().upcast(), stance.feet);
        }
        let Some((deck, node)) = self.deck.as_ref().zip(self.deck_node()) else { return false };
        let climbs_ashore =
            climb.abs() > RISING_SPEED && !walls.is_empty() && walls.iter().all(|wall| wall.body.is_none());
        let is_swimming = stance.water_depth > 0.0 && climbed.is_none() && stance.own_move != Vec3::ZERO;
        let velocity = deck.velocity;

        self.is_over_deck.take_if(|_| is_swimming || stance.tick.is_refresh_for(stance.id));
        let is_over_deck =
            self.is_over_deck.unwrap_or_else(|| self.is_over(&node, character, stance.feet, is_swimming));
        self.is_over_deck = Some(is_over_deck);
        if (is_over_deck && !climbs_ashore) || !self.end_unless_boarded() {
            self.deck = Some(Deck::new(&node, stance.feet, velocity));
        }
        is_over_deck
    }

    /// A swimmer is with a boat only if its deck is right below.
    fn is_over(
        &self,
        deck: &Gd<RigidBody3D>,
        character: &CharacterBody3D,
        feet: Vec3,
        is_swimming: bool,
    ) -> bool {
        let boat = self.last_boat().map_or_else(|| deck.clone(), Gd::upcast);
        let is_beside = || {
            let [from, to] =
                [feet, feet - Vec3::Y * MAX_HELD_HEIGHT].map(|point| boat.to_local(point.engine()));
            shapes::bounds(&boat).is_some_and(|bounds| bounds.grow(MAX_OVERHANG).intersects_segment(from, to))
        };
        boat_around(character).is_some_and(|around| around.instance_id() == boat.instance_id())
            || body_below(character, feet, MAX_HELD_HEIGHT)
                .is_some_and(|(body, _)| body == *deck || body == boat)
            || (!is_swimming && is_beside())
    }

    /// Returns false, since nothing bears the character.
    fn fly(&mut self, character: &mut Gd<CharacterBody3D>, stance: &Stance, walls: &[Wall]) -> bool {
        let bodies = self.bodies();
        let Some(deck) = &mut self.deck else { return false };
        // Sliding down the boat's own wall, or jumping off it, is no way to leave.
        let is_touching =
            walls.iter().flat_map(|wall| &wall.body).any(|body| bodies.contains(&body.get_rid()));
        let flight = deck.flight.filter(|_| !is_touching).unwrap_or(0.0) + stance.tick.dt as f32;
        (deck.flight, self.is_over_deck) = (Some(flight), None);
        // A boat's floor may itself lie below the waterline.
        let is_overboard = stance.water_depth > 0.0 && stance.feet.y < deck.foothold().y - FLOOR_REACH;
        let velocity = deck.velocity;
        let has_ended = (is_overboard || flight >= AIRBORNE_CARRY_TIME) && self.end_unless_boarded();
        if has_ended && !is_overboard {
            let velocity = character.get_velocity() + velocity.engine();
            character.set_velocity(velocity);
        }
        false
    }

    /// `falling` is the character's upward speed just before, if it has landed in this tick.
    fn press(
        &mut self,
        world: &World,
        character: &CharacterBody3D,
        deck: &Gd<RigidBody3D>,
        stance: &Stance,
        falling: Option<f32>,
        problems: &mut Problems,
    ) {
        let Stance { mass, feet, .. } = *stance;
        let landing = falling.and_then(|speed| {
            let (body, carried) = (read_body(deck)?, self.deck.as_ref()?.velocity.y);
            Some(body.velocity_at(arm_to(deck, &body, feet)).y - speed - carried)
        });
        let gravity = character
            .can_process()
            .then(|| character.get_gravity().glam())
            .filter(|gravity| *gravity != Vec3::ZERO);
        let standing =
            Standing { rider: stance.id, mass, feet, gravity, landing_speed: landing.unwrap_or(0.0) };
        self.is_pressing = true;
        self.weight.set(world, deck, self.last_boat().map(Gd::upcast), standing, problems);
    }
}
