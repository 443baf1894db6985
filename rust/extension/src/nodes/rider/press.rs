//! A character's weight on its deck, and its push on what it walks into.

use buoyancy_core::rider;
use glam::Vec3;
use godot::classes::{CharacterBody3D, RigidBody3D};
use godot::prelude::*;

use super::deck::MAX_WALKING_MOVE;
use crate::engine::convert::ToGlam;
use crate::problems::Problems;
use crate::world::reader::{self, arm_to, read_body};
use crate::world::static_parts::body_of;
use crate::world::writer::push_at;
use crate::world::{Load, Standing, World};

/// After a teleport the server reports contacts at the old place, which would be long levers.
pub fn is_in_place(node: &RigidBody3D) -> bool {
    reader::is_in_place(node, MAX_WALKING_MOVE)
}

/// Its weight on the deck, and on the boat beneath a deck that is too light for all of it.
#[derive(Default)]
pub struct Weight {
    on_deck: Load,
    on_boat: Load,
}

impl Weight {
    /// `boat` bears the `deck`, and is usually the same body.
    pub fn set(
        &mut self,
        world: &World,
        deck: &Gd<RigidBody3D>,
        boat: Option<Gd<RigidBody3D>>,
        standing: Standing,
        problems: &mut Problems,
    ) {
        let (boat, mass) = (boat.filter(|boat| !boat.is_freeze_enabled()), standing.mass);
        let beneath = boat.as_ref().filter(|&boat| boat != deck && is_in_place(boat));
        // A body holds only one load from each rider. So when the rider steps from cargo down to the boat,
        // `on_boat` must be taken off before `on_deck` is put on.
        if beneath.is_none() || self.on_boat.is_on(deck) {
            self.on_boat.remove(world);
        }
        self.on_deck.set(world, deck, standing);
        if let Some(boat) = beneath {
            // What light cargo cannot be pressed with goes straight to the boat.
            let mass = (mass - deck.get_mass()).max(0.0);
            self.on_boat.set(world, boat, Standing { mass, landing_speed: 0.0, ..standing });
        }
        if let Some(boat) = boat.filter(|boat| mass > boat.get_mass()) {
            let (name, light) = (boat.get_name(), boat.get_mass());
            let text = format!(
                "At {mass} kg it outweighs \"{name}\" ({light} kg), so it presses with only {light} kg. Give \
                 that boat a mass of at least {mass} kg, and a rest_depth or a hull to carry it."
            );
            problems.warn(format!("outweighs {}", boat.instance_id()), text);
        }
    }

    pub fn remove(&mut self, world: &World) {
        self.on_deck.remove(world);
        self.on_boat.remove(world);
    }
}

/// Something steep that the character's last `move_and_slide` has met.
pub struct Wall {
    /// `None` for the ground's.
    pub body: Option<Gd<RigidBody3D>>,
    point: Vec3,
    /// Level, and into it.
    direction: Vec3,
    /// Metres that the character meant to go that way.
    approach: f32,
}

pub fn walls(character: &mut Gd<CharacterBody3D>) -> Vec<Wall> {
    let wall = |index: i32| {
        let hit = character.get_slide_collision(index)?;
        (hit.get_normal().y.abs() < character.get_floor_max_angle().cos()).then(|| {
            let direction = -hit.get_normal().glam().with_y(0.0).normalize();
            let approach = (hit.get_travel() + hit.get_remainder()).glam().dot(direction);
            Wall {
                body: hit.get_collider().and_then(body_of),
                point: hit.get_position().glam(),
                direction,
                approach,
            }
        })
    };
    (0..character.get_slide_collision_count()).filter_map(wall).collect()
}

/// A controller that is switched off leaves its last contacts in the character.
#[derive(Default)]
pub struct ContactWatch(Option<Vec3>);

impl ContactWatch {
    /// Whether the walls differ from those of the last call.
    pub fn are_new(&mut self, walls: &[Wall]) -> bool {
        let point = walls.iter().find(|wall| wall.body.is_some()).map(|wall| wall.point);
        std::mem::replace(&mut self.0, point) != point
    }
}

/// Pushes the boats that the character walked into, and aboard, any cargo. Its `deck`, which comes with its
/// velocity, takes the reaction, so nobody moves a boat by leaning on its own rail. Returns all those bodies.
pub fn push(walls: &[Wall], deck: Option<(Gd<RigidBody3D>, Vec3)>, mass: f32, dt: f32) -> Vec<Rid> {
    let (deck, carried) = deck.map_or((None, Vec3::ZERO), |(node, velocity)| (Some(node), velocity));
    let mut touched = Vec::new();
    for Wall { body: node, point, direction, approach } in walls {
        let Some(node) = node else { continue };
        if !(deck.is_some() || node.is_class("BuoyantBody")) || touched.contains(&node.get_rid()) {
            continue;
        }
        let Some(body) = read_body(node).filter(|_| is_in_place(node)) else { continue };
        touched.push(node.get_rid());
        if Some(node) != deck.as_ref() {
            let body = buoyancy_core::Body { linear_velocity: body.linear_velocity - carried, ..body };
            let force = rider::shove(mass, &body, arm_to(node, &body, *point), *direction, approach / dt, dt);
            push_at(node, force, *point);
            if let Some(deck) = &deck {
                push_at(deck, -force * (deck.get_mass() / mass).min(1.0), *point);
            }
        }
    }
    touched
}
