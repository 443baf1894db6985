//! The rigid body under a character's feet: being carried by it, and pressing on it.

use buoyancy_core::rider::{self, AIRBORNE_CARRY_TIME};
use glam::{Affine3A, Vec2, Vec3};
use godot::classes::{CharacterBody3D, RigidBody3D};
use godot::prelude::*;

use super::floor::{FLOOR_REACH, boat_under, floor_under};
use super::placement::Placement;
use crate::engine::convert::{ToEngine, ToGlam};
use crate::engine::nodes::WeakNode;
use crate::nodes::body::BuoyantBody;
use crate::problems::Problems;
use crate::world::reader::{self, arm_to, read_body};
use crate::world::writer::push_at;
use crate::world::{Load, Standing, Tick, World};

/// Metres in one tick. A longer move of the character is a teleport, and ends the ride.
const TELEPORT: f32 = 3.0;
/// Metres between two ticks that no walking explains.
const MAX_WALKING_MOVE: f32 = 0.3;

/// Metres along the deck, and up from it, that the feet may move before the floor is looked for again.
const SAME_FOOTHOLD: Vec2 = Vec2::new(0.02, 0.002);

/// A character during one tick.
pub struct Stance {
    /// Kilograms.
    pub mass: f32,
    /// In world space.
    pub feet: Vec3,
    pub water_depth: f32,
    pub tick: Tick,
    /// False while the engine still holds its last push.
    pub may_push: bool,
}

#[derive(Default)]
pub struct Ride {
    deck: Option<Deck>,
    /// The floating body that bears the deck, which is usually the deck itself.
    boat: Option<WeakNode<BuoyantBody>>,
    /// Its weight on the deck, and on the boat beneath a deck that is too light for all of it.
    on_deck: Load,
    on_boat: Load,
    /// The character's position after the last tick, and its upward speed while it was airborne.
    position: Vec3,
    falling: Option<f32>,
    /// [`Deck::foothold`] when a query last found the deck under the feet.
    found_at: Option<Vec3>,
    /// The user's `platform_floor_layers`, while the engine's own carrying is switched off.
    platform_layers: Option<u32>,
}

struct Deck {
    node: WeakNode<RigidBody3D>,
    /// As of the last tick.
    pose: Affine3A,
    /// Where the feet last stood, in the deck's space.
    foothold: Vec3,
    /// That point's last movement, in metres a tick.
    shift: Vec3,
    /// Seconds since the feet left it.
    airborne: f32,
    /// In this tick, so that the physics server may not have it there yet.
    was_teleported: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Mover {
    Physics,
    Script,
}

/// After a teleport the server reports contacts at the old place, which would be long levers.
fn is_in_place(node: &RigidBody3D) -> bool {
    reader::is_in_place(node, MAX_WALKING_MOVE)
}

impl Ride {
    pub fn boat(&self) -> Option<Gd<BuoyantBody>> {
        self.deck.as_ref().and(self.last_boat())
    }

    pub fn deck_node(&self) -> Option<Gd<RigidBody3D>> {
        self.deck.as_ref()?.node.get()
    }

    pub fn last_boat(&self) -> Option<Gd<BuoyantBody>> {
        self.boat.as_ref()?.get()
    }

    /// Moves the character as the deck has moved since the last tick. The engine's own platform
    /// motion follows the tangent, and so creeps outward in a turn.
    pub fn carry(&mut self, character: &mut Gd<CharacterBody3D>) {
        self.follow_deck(character, Mover::Physics);
    }

    /// Follows a deck that a script has moved since [`Self::carry`].
    pub fn catch_up(&mut self, character: &mut Gd<CharacterBody3D>) {
        self.follow_deck(character, Mover::Script);
    }

    fn follow_deck(&mut self, character: &mut Gd<CharacterBody3D>, mover: Mover) {
        let mut transform = character.get_global_transform();
        let position = transform.origin.glam();
        self.deck.take_if(|_| position.distance(self.position) > TELEPORT);
        let Some(deck) = &mut self.deck else { return };
        let Some(node) = deck.node.get() else { return };
        let pose = node.get_global_transform().glam();
        if mover == Mover::Script && pose == deck.pose {
            return;
        }

        let foothold = deck.pose.transform_point3(deck.foothold);
        let (mut shift, yaw) = rider::carry(&deck.pose, &pose, foothold);
        let leapt = shift.y.abs() > MAX_WALKING_MOVE || shift.length() > TELEPORT;
        deck.was_teleported = mover == Mover::Script && shift.length() > MAX_WALKING_MOVE;
        if deck.airborne > 0.0 && !leapt {
            // In the air, the rider keeps the deck's heading and place but not its heaving.
            shift.y = if mover == Mover::Physics { deck.shift.y } else { 0.0 };
        }
        if mover == Mover::Physics && !leapt {
            deck.shift = shift;
        }
        if deck.airborne > 0.0 {
            let arm = position - foothold;
            shift += glam::Mat3::from_rotation_y(yaw) * arm - arm;
        }
        deck.pose = pose;
        // A character that is the deck's child, or was teleported with it, is there already.
        let moved = position - self.position;
        let came_along = node.is_ancestor_of(&*character) && !character.is_set_as_top_level()
            || moved.length() > MAX_WALKING_MOVE && moved.distance(shift) < 0.5 * moved.length();
        if !came_along && shift.is_finite() && (shift != Vec3::ZERO || yaw != 0.0) {
            transform.origin += shift.engine();
            transform.basis = Basis::from_axis_angle(Vector3::UP, yaw) * transform.basis;
            character.set_global_transform(transform);
            self.position = transform.origin.glam();
        }
        self.platform_layers.get_or_insert(character.get_platform_floor_layers());
        character.set_platform_floor_layers(0);
    }

    /// Gives the character its platform layers back, unless the user has set new ones.
    pub fn restore_platform_layers(&mut self, character: &mut Gd<CharacterBody3D>) {
        if let Some(layers) =
            self.platform_layers.take().filter(|_| character.get_platform_floor_layers() == 0)
        {
            character.set_platform_floor_layers(layers);
        }
    }

    /// After the controller and [`Self::catch_up`]. Returns the bodies that it rides or has pushed.
    pub fn step(
        &mut self,
        world: &World,
        character: &mut Gd<CharacterBody3D>,
        stance: &Stance,
        problems: &mut Problems,
    ) -> Vec<Rid> {
        self.position = character.get_global_position().glam();
        let was_teleported = self.deck.as_ref().is_some_and(|deck| deck.was_teleported);
        let may_push = stance.may_push && !was_teleported;
        let mut touched = if may_push {
            self.push_obstacles(character, stance.mass, stance.tick.dt as f32)
        } else {
            Vec::new()
        };

        if !character.is_on_floor() {
            self.remove_weight(world);
            self.falling = Some(character.get_velocity().y);
            self.fly(character, stance);
        } else if let Some(floor) = self.find_floor(character, stance) {
            self.stand(world, character, &floor, stance, problems);
        } else if !was_teleported {
            self.remove_weight(world);
            (self.deck, self.falling) = (None, None);
        }
        // After a teleport, no query finds these near the character.
        let ridden = self.deck_node().into_iter().chain(self.last_boat().map(Gd::upcast));
        touched.extend(ridden.map(|body| body.get_rid()));
        touched
    }

    /// As [`Self::step`], for a character that another peer moves. Its mass is this peer's own figure.
    pub fn step_remote(
        &mut self,
        world: &World,
        character: &Gd<CharacterBody3D>,
        placement: &Placement,
        stance: &Stance,
    ) -> Vec<Rid> {
        let boat = placement.boat();
        (self.deck, self.boat) = (None, boat.clone().map(WeakNode::new));
        let boat = boat.map(Gd::upcast::<RigidBody3D>);
        self.on_boat.remove(world);
        match boat.as_ref().filter(|_| placement.standing) {
            Some(boat) => {
                let Stance { mass, feet, .. } = *stance;
                self.on_deck.set(
                    world,
                    boat,
                    Standing {
                        rider: character.instance_id(),
                        mass,
                        feet,
                        gravity: None,
                        landing_speed: 0.0,
                    },
                );
            }
            None => self.on_deck.remove(world),
        }
        boat.iter().map(|boat| boat.get_rid()).collect()
    }

    pub fn remove_weight(&mut self, world: &World) {
        self.on_deck.remove(world);
        self.on_boat.remove(world);
    }

    /// The query costs as much as the controller's whole move, so a character that stands still on
    /// its deck makes it only on a refresh.
    fn find_floor(
        &mut self,
        character: &mut Gd<CharacterBody3D>,
        stance: &Stance,
    ) -> Option<Gd<RigidBody3D>> {
        let has_stayed = self.deck.as_ref().zip(self.found_at).is_some_and(|(deck, found_at)| {
            let moved = stance.feet - deck.pose.transform_point3(found_at);
            deck.airborne == 0.0
                && !deck.was_teleported
                && moved.with_y(0.0).length() <= SAME_FOOTHOLD.x
                && moved.y.abs() <= SAME_FOOTHOLD.y
        });
        let is_known = has_stayed && !stance.tick.is_refresh_for(character.instance_id());
        is_known.then(|| self.deck_node()).flatten().or_else(|| {
            self.found_at = None;
            floor_under(character).filter(|floor| is_in_place(floor))
        })
    }

    fn fly(&mut self, character: &mut Gd<CharacterBody3D>, stance: &Stance) {
        let (feet, water_depth, dt) = (stance.feet, stance.water_depth, stance.tick.dt as f32);
        let Some(deck) = &mut self.deck else { return };
        deck.airborne += dt;
        // A boat's floor may itself lie below the waterline.
        let overboard =
            water_depth > 0.0 && feet.y < deck.pose.transform_point3(deck.foothold).y - FLOOR_REACH;
        if overboard {
            self.deck = None;
        } else if deck.airborne >= AIRBORNE_CARRY_TIME {
            let velocity = character.get_velocity() + (deck.shift / dt).engine();
            character.set_velocity(velocity);
            self.deck = None;
        }
    }

    fn stand(
        &mut self,
        world: &World,
        character: &Gd<CharacterBody3D>,
        floor: &Gd<RigidBody3D>,
        stance: &Stance,
        problems: &mut Problems,
    ) {
        let Stance { mass, feet, tick, .. } = *stance;
        let carried = self.deck.as_ref().map_or(Vec3::ZERO, |deck| deck.shift);
        let landing = self.falling.take().and_then(|speed| {
            let body = read_body(floor)?;
            Some(body.velocity_at(arm_to(floor, &body, feet)).y - speed - carried.y / tick.dt as f32)
        });
        let pose = floor.get_global_transform().glam();
        let foothold = pose.matrix3.inverse() * (feet - Vec3::from(pose.translation));
        self.found_at.get_or_insert(foothold);
        self.deck = Some(Deck {
            node: WeakNode::new(floor.clone()),
            pose,
            foothold,
            shift: carried,
            airborne: 0.0,
            was_teleported: false,
        });

        // While it stands on the boat itself, there is nothing more to look for.
        let known = self.last_boat().filter(|boat| {
            boat.instance_id() == floor.instance_id() && !tick.is_refresh_for(boat.instance_id())
        });
        let boat = known.or_else(|| boat_under(floor, feet));
        self.boat = boat.clone().map(WeakNode::new);
        let boat = boat.map(Gd::upcast::<RigidBody3D>).filter(|boat| !boat.is_freeze_enabled());
        let beneath = boat.as_ref().filter(|&boat| boat != floor && is_in_place(boat));
        // A body holds only one load from each rider. So when the rider steps from cargo down to the boat,
        // `on_boat` must be taken off before `on_deck` is put on.
        if beneath.is_none() || self.on_boat.is_on(floor) {
            self.on_boat.remove(world);
        }

        let gravity = Some(character.get_gravity().glam()).filter(|gravity| *gravity != Vec3::ZERO);
        let standing = Standing {
            rider: character.instance_id(),
            mass,
            feet,
            gravity,
            landing_speed: landing.unwrap_or(0.0),
        };
        self.on_deck.set(world, floor, standing);
        if let Some(boat) = beneath {
            // What light cargo cannot be pressed with goes straight to the boat.
            let mass = (mass - floor.get_mass()).max(0.0);
            self.on_boat.set(world, boat, Standing { mass, landing_speed: 0.0, ..standing });
        }
        let Some(boat) = boat else { return };
        if mass > boat.get_mass() {
            let (name, light) = (boat.get_name(), boat.get_mass());
            let text = format!(
                "At {mass} kg it outweighs \"{name}\" ({light} kg), so it presses with only {light} kg. Give \
                 that boat a mass of at least {mass} kg, and a rest_depth or a hull to carry it."
            );
            problems.warn(format!("outweighs {}", boat.instance_id()), text);
        }
    }

    /// Pushes the boats that the character walked into, and aboard, any cargo. The deck takes the
    /// reaction, so nobody moves a boat by leaning on its own rail.
    fn push_obstacles(&self, character: &mut Gd<CharacterBody3D>, mass: f32, dt: f32) -> Vec<Rid> {
        let deck = self.deck_node();
        let mut touched = Vec::new();
        for index in 0..character.get_slide_collision_count() {
            let Some(hit) = character.get_slide_collision(index) else { continue };
            let is_wall = hit.get_normal().y.abs() < character.get_floor_max_angle().cos();
            let wall = is_wall.then(|| hit.get_collider()).flatten();
            let Some(node) = wall.and_then(|node| node.try_cast::<RigidBody3D>().ok()) else {
                continue;
            };
            if !(deck.is_some() || node.is_class("BuoyantBody")) || touched.contains(&node.get_rid()) {
                continue;
            }
            let Some(body) = read_body(&node).filter(|_| is_in_place(&node)) else { continue };
            touched.push(node.get_rid());
            if Some(&node) != deck.as_ref() {
                let (point, direction) =
                    (hit.get_position().glam(), -hit.get_normal().glam().with_y(0.0).normalize());
                let walking = (hit.get_travel() + hit.get_remainder()).glam().dot(direction) / dt;
                let carried = self.deck.as_ref().map_or(Vec3::ZERO, |deck| deck.shift / dt);
                let body = buoyancy_core::Body { linear_velocity: body.linear_velocity - carried, ..body };
                let force = rider::shove(mass, &body, arm_to(&node, &body, point), direction, walking, dt);
                push_at(&node, force, point);
                if let Some(deck) = &deck {
                    push_at(deck, -force * (deck.get_mass() / mass).min(1.0), point);
                }
            }
        }
        touched
    }
}
