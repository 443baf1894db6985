//! A rider's character in a running game, from one phase of the tick to the next.

use glam::Vec3;
use godot::classes::{CharacterBody3D, Engine};
use godot::prelude::*;

use super::carrier::Carrier;
use super::deck::Mover;
use super::exceptions::CollisionExceptions;
use super::nearby::Surroundings;
use super::placement::Placement;
use super::platforms::PlatformLayers;
use super::ride::{Ride, Stance};
use crate::engine::convert::{ToEngine, ToGlam};
use crate::engine::shapes;
use crate::nodes::body::BuoyantBody;
use crate::problems::Problems;
use crate::world::reader::await_server;
use crate::world::{StepWatch, Tick, World};

/// The ride outlasts a change of parent, which is how games seat a character.
#[derive(Default)]
pub struct Passenger {
    /// Present while it is in the tree.
    character: Option<Gd<CharacterBody3D>>,
    /// Around the character's shapes when it last had any, in its own space.
    bounds: Option<Aabb>,
    ride: Ride,
    carrier: Carrier,
    /// Where another peer says that it is. It is then put there, whatever its controller does.
    remote: Option<Placement>,
    /// Whether another peer moves it, on a boat or not.
    is_remote: bool,
    /// Radians, for this tick.
    deck_turn: f32,
    /// Seconds of the last physics step.
    step_time: f32,
    platforms: PlatformLayers,
    exceptions: CollisionExceptions,
    surroundings: Surroundings,
    steps: Option<StepWatch>,
}

impl Passenger {
    pub fn boat(&self) -> Option<Gd<BuoyantBody>> {
        let own = || self.ride.boat().filter(|_| self.character.is_some() || self.ride.is_boarded());
        self.remote.map_or_else(own, |placement| placement.boat())
    }

    pub fn last_boat(&self) -> Option<Gd<BuoyantBody>> {
        self.ride.last_boat()
    }

    pub fn deck_turn(&self) -> f32 {
        self.deck_turn
    }

    pub fn placement(&self) -> Option<Placement> {
        Some(Placement::of(self.character.as_ref()?, &self.ride.boat()?, self.ride.is_pressing()))
    }

    pub fn place(&mut self, placement: Option<Placement>) {
        (self.remote, self.is_remote) = (placement, true);
        self.keep_in_place();
    }

    pub fn take_back(&mut self) {
        (self.remote, self.is_remote) = (None, false);
    }

    pub fn keep_in_place(&mut self) {
        if let Some((placement, character)) = self.remote.zip(self.character.as_mut()) {
            placement.apply_to(character);
        }
    }

    pub fn board(&mut self, boat: &Gd<BuoyantBody>) {
        let feet = self.character.as_ref().map(|character| feet_of(character, &mut self.bounds));
        self.ride.board(boat, feet);
        // It may have been put on its seat just before.
        self.character.iter().for_each(|character| self.carrier.note_pose(character));
    }

    pub fn leave(&mut self) {
        self.ride.leave();
        World::get().into_iter().for_each(|world| self.ride.remove_weight(world));
    }

    pub fn start(&mut self, world: &World, character: Gd<CharacterBody3D>) {
        (self.steps, self.surroundings) = (Some(StepWatch::new(world, &character)), Surroundings::default());
        self.ride.look_for_boat();
        if self.step_time == 0.0 && Engine::singleton().get_physics_frames() > 0 {
            self.step_time = world.clock.tick(&character).dt as f32;
        }
        self.character = Some(character);
    }

    pub fn stop(&mut self, world: &World) {
        self.exceptions.remove();
        self.ride.remove_weight(world);
        self.character.take().iter_mut().for_each(|character| self.platforms.switch_on(character));
        self.ride.note_absence();
        (self.steps, self.deck_turn) = (None, 0.0);
        self.take_back();
    }

    /// For a rider that is disabled.
    pub fn switch_off(&mut self, world: &World) {
        self.leave();
        self.ride.remove_weight(world);
        self.character.iter_mut().for_each(|character| self.platforms.switch_on(character));
        (self.carrier, self.deck_turn) = Default::default();
    }

    pub fn before_nodes(&mut self, turns: bool) {
        self.exceptions.remove();
        let Some(character) = &mut self.character else { return };
        self.platforms.check(character);
        self.ride.end_if_long_absent();
        self.carrier.carry(
            character,
            &mut self.ride,
            &self.surroundings,
            Mover::Physics(self.step_time),
            turns,
        );
        // A script between the ticks has put it over the boat as that was before the step.
        if let Some(velocity) = self.ride.board_below(character, || feet_of(character, &mut self.bounds)) {
            character.global_translate((velocity * self.step_time).engine());
            self.carrier.note_pose(character);
        }
        self.deck_turn = std::mem::take(&mut self.carrier.turn);
        self.platforms.watch(character);
        await_server(character.get_rid());
    }

    pub fn before_controller(&mut self) {
        if let Some(character) = &mut self.character {
            self.platforms.check(character);
            if self.ride.deck_node().is_some() {
                self.platforms.switch_off(character);
            }
        }
    }

    /// Follows a deck that a script has moved in this tick. Returns the character, the tick and the place
    /// of the feet, unless no time passes.
    pub fn catch_up(&mut self, world: &World, turns: bool) -> Option<(Gd<CharacterBody3D>, Tick, Vec3)> {
        self.keep_in_place();
        let character = self.character.as_mut()?;
        self.carrier.carry(character, &mut self.ride, &self.surroundings, Mover::Script, turns);
        world.clock.forget();
        let tick = world.clock.tick(character);
        self.step_time = tick.dt as f32;
        if tick.dt <= 0.0 {
            self.platforms.end_tick(character, self.ride.deck_node().is_some());
            // At time scale 0, Jolt still pushes apart what overlaps.
            self.exceptions
                .add(character, self.ride.bodies().into_iter().chain(self.surroundings.boats()).collect());
            return None;
        }
        if tick.is_refresh_for(character.instance_id()) {
            self.bounds = shapes::bounds(character).or(self.bounds);
        }
        Some((character.clone(), tick, feet_of(character, &mut self.bounds)))
    }

    /// After [`Self::catch_up`].
    pub fn step(&mut self, world: &World, tick: Tick, mass: f32, water_depth: f32, problems: &mut Problems) {
        let Some((character, steps)) = self.character.as_mut().zip(self.steps.as_mut()) else { return };
        let stance = Stance {
            id: character.instance_id(),
            mass,
            feet: feet_of(character, &mut self.bounds),
            bounds: self.bounds.unwrap_or_default(),
            own_move: self.carrier.own_move,
            water_depth,
            tick,
            may_push: steps.has_stepped(tick),
            is_near_boat: self.surroundings.boats().next().is_some(),
        };
        let mut touched = Vec::new();
        match self.remote {
            Some(placement) => self.ride.step_remote(world, &placement, &stance),
            // Where a synchronizer has left it says nothing about being aboard.
            None if self.is_remote && !character.is_on_floor() => {
                self.ride.end_unless_boarded();
                self.ride.remove_weight(world);
            }
            None => touched = self.ride.step(world, character, &stance, problems),
        }
        if self.carrier.is_turn_undone {
            let text = "Its controller keeps its own heading and turns the character back, so the view will snap or \
                        drift on a turning boat. Switch turns_with_deck off, and add get_deck_turn() to that heading \
                        in _physics_process.";
            problems.warn("turn", text);
        }
        self.platforms.end_tick(character, self.ride.deck_node().is_some());
        self.platforms.watch(character);

        let mut ridden = self.ride.bodies();
        ridden.extend(self.remote.and_then(|placement| placement.boat()).map(|boat| boat.get_rid()));
        let bounds = character.get_global_transform() * self.bounds.unwrap_or_default();
        self.surroundings.update(world, tick, character, bounds, &ridden);
        // After a teleport, no query finds the last boat near the character.
        let last_boat = self.ride.last_boat().map(|boat| boat.get_rid());
        touched.extend(ridden.into_iter().chain(last_boat).chain(self.surroundings.boats()));
        self.exceptions.add(character, touched);
    }

    pub fn after_step(&mut self) {
        self.exceptions.remove();
    }
}

/// The middle of the bottom of its shapes, in world space. It measures `bounds` if they are not known.
fn feet_of(character: &CharacterBody3D, bounds: &mut Option<Aabb>) -> Vec3 {
    *bounds = bounds.or_else(|| shapes::bounds(character));
    let placed = character.get_global_transform() * bounds.unwrap_or_default();
    placed.center().glam().with_y(placed.position.y)
}
