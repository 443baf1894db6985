//! The rigid body under a character's feet: being carried by it, and pressing on it.

use buoyancy_core::rider::{self, AIRBORNE_CARRY_TIME, Footing};
use glam::{Affine3A, Vec3};
use godot::classes::{CharacterBody3D, PhysicsRayQueryParameters3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use super::Placement;
use crate::body::BuoyantBody;
use crate::convert::{ToEngine, ToGlam};
use crate::problems::Problems;
use crate::rigid::{self, living};

/// Metres below the feet in which the floor is looked for.
const FLOOR_REACH: f32 = 0.1;
/// Metres in one tick. A longer move of the character is a teleport, and ends the ride.
const TELEPORT: f32 = 3.0;
/// Metres between two ticks that no walking explains.
const JOINT_TELEPORT: f32 = 0.3;
/// How many pieces of stacked cargo, and how many metres, a boat is looked for beneath.
const STACK: (usize, f32) = (4, 4.0);

#[derive(Default)]
pub struct Ride {
    deck: Option<Deck>,
    /// The floating body that bears the deck, which is usually the deck itself.
    boat: Option<InstanceId>,
    footing: Footing,
    /// The character's position after the last tick, and its upward speed while it was airborne.
    position: Vec3,
    falling: Option<f32>,
    /// The user's `platform_floor_layers`, while the engine's own carrying is switched off.
    platform_layers: Option<u32>,
}

struct Deck {
    node: InstanceId,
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

/// Whether the server has the body where its node is. It hears of a teleport only at the end of
/// the tick, and until then reports contacts at the old place, which would be long levers.
fn is_in_place(node: &RigidBody3D) -> bool {
    let state = PhysicsServer3D::singleton().body_get_direct_state(node.get_rid());
    state.is_some_and(|state| {
        state.get_transform().origin.distance_to(node.get_global_position()) <= JOINT_TELEPORT
    })
}

impl Ride {
    pub fn boat(&self) -> Option<Gd<BuoyantBody>> {
        self.deck.as_ref().and(self.last_boat())
    }

    pub fn deck_node(&self) -> Option<Gd<RigidBody3D>> {
        living(self.deck.as_ref()?.node)
    }

    pub fn last_boat(&self) -> Option<Gd<BuoyantBody>> {
        living(self.boat?)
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
        let Some(node) = living::<RigidBody3D>(deck.node) else { return };
        let pose = node.get_global_transform().glam();
        if mover == Mover::Script && pose == deck.pose {
            return;
        }

        let foothold = deck.pose.transform_point3(deck.foothold);
        let (mut shift, yaw) = rider::carry(&deck.pose, &pose, foothold);
        let leapt = shift.y.abs() > JOINT_TELEPORT || shift.length() > TELEPORT;
        deck.was_teleported = mover == Mover::Script && shift.length() > JOINT_TELEPORT;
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
            || moved.length() > JOINT_TELEPORT && moved.distance(shift) < 0.5 * moved.length();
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
    pub fn hand_back(&mut self, character: &mut Gd<CharacterBody3D>) {
        if let Some(layers) =
            self.platform_layers.take().filter(|_| character.get_platform_floor_layers() == 0)
        {
            character.set_platform_floor_layers(layers);
        }
    }

    /// After the controller and [`Self::catch_up`]. Returns the bodies that it rides or has pushed.
    pub fn step(
        &mut self,
        character: &mut Gd<CharacterBody3D>,
        mass: f32,
        (feet, water_depth): (Vec3, f32),
        dt: f32,
        problems: &mut Problems,
    ) -> Vec<Rid> {
        self.position = character.get_global_position().glam();
        let was_teleported = self.deck.as_ref().is_some_and(|deck| deck.was_teleported);
        let mut touched = if was_teleported { Vec::new() } else { self.shove(character, mass, dt) };

        if !character.is_on_floor() {
            self.falling = Some(character.get_velocity().y);
            self.fly(character, feet, water_depth, dt);
        } else if let Some(floor) = floor_under(character).filter(|floor| is_in_place(floor)) {
            self.stand(character, &floor, feet, mass, dt, problems);
        } else if !was_teleported {
            (self.deck, self.falling) = (None, None);
        }
        // After a teleport, no query finds these near the character.
        let ridden = self.deck_node().into_iter().chain(self.last_boat().map(Gd::upcast));
        touched.extend(ridden.map(|body| body.get_rid()));
        touched
    }

    /// As [`Self::step`], for a character that another peer moves. Its mass is this peer's own figure.
    pub fn step_remote(&mut self, placement: &Placement, mass: f32, feet: Vec3, dt: f32) -> Vec<Rid> {
        (self.deck, self.boat) = (None, Some(placement.boat));
        let Some((boat, body)) = placement.boat().and_then(|boat| Some((boat.clone(), rigid::read(&boat)?)))
        else {
            return Vec::new();
        };
        if placement.standing {
            rigid::push(&boat, self.footing.press(mass, &body, body.gravity, dt), feet);
        }
        vec![boat.get_rid()]
    }

    fn fly(&mut self, character: &mut Gd<CharacterBody3D>, feet: Vec3, water_depth: f32, dt: f32) {
        self.footing = Footing::default();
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
        character: &Gd<CharacterBody3D>,
        floor: &Gd<RigidBody3D>,
        feet: Vec3,
        mass: f32,
        dt: f32,
        problems: &mut Problems,
    ) {
        let Some(body) = rigid::read(floor) else { return };
        let arm = rigid::arm_to(floor, &body, feet);
        let carried = self.deck.as_ref().map_or(Vec3::ZERO, |deck| deck.shift);
        if let Some(speed) = self.falling.take() {
            self.footing.land(mass, &body, arm, body.velocity_at(arm).y - speed - carried.y / dt);
        }
        let pose = floor.get_global_transform().glam();
        let foothold = pose.matrix3.inverse() * (feet - Vec3::from(pose.translation));
        self.deck = Some(Deck {
            node: floor.instance_id(),
            pose,
            foothold,
            shift: carried,
            airborne: 0.0,
            was_teleported: false,
        });

        let gravity =
            Some(character.get_gravity().glam()).filter(|g| *g != Vec3::ZERO).unwrap_or(body.gravity);
        rigid::push(floor, self.footing.press(mass, &body, gravity, dt), feet);
        let boat = boat_under(floor, feet);
        self.boat = boat.as_ref().map(Gd::instance_id);
        let Some(boat) = boat.filter(|boat| !boat.is_freeze_enabled()) else { return };
        if boat.instance_id() != floor.instance_id() && is_in_place(&boat) {
            // What light cargo cannot be pressed with goes straight to the boat.
            let rest = (mass - rider::pressing_mass(mass, &body)).min(boat.get_mass());
            rigid::push(&boat, gravity * rest, feet);
        }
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
    fn shove(&self, character: &mut Gd<CharacterBody3D>, mass: f32, dt: f32) -> Vec<Rid> {
        let deck = self.deck_node();
        let mut touched = Vec::new();
        for index in 0..character.get_slide_collision_count() {
            let Some(hit) = character.get_slide_collision(index) else { continue };
            let Some(node) = hit.get_collider().and_then(|node| node.try_cast::<RigidBody3D>().ok()) else {
                continue;
            };
            if !(deck.is_some() || node.is_class("BuoyantBody")) || touched.contains(&node.get_rid()) {
                continue;
            }
            let is_wall = hit.get_normal().y.abs() < character.get_floor_max_angle().cos();
            let Some(body) = rigid::read(&node).filter(|_| is_wall && is_in_place(&node)) else { continue };
            touched.push(node.get_rid());
            if Some(&node) != deck.as_ref() {
                let (point, direction) =
                    (hit.get_position().glam(), -hit.get_normal().glam().with_y(0.0).normalize());
                let walking = (hit.get_travel() + hit.get_remainder()).glam().dot(direction) / dt;
                let carried = self.deck.as_ref().map_or(Vec3::ZERO, |deck| deck.shift / dt);
                let body = buoyancy_core::Body { linear_velocity: body.linear_velocity - carried, ..body };
                let force =
                    rider::shove(mass, &body, rigid::arm_to(&node, &body, point), direction, walking, dt);
                rigid::push(&node, force, point);
                if let Some(deck) = &deck {
                    rigid::push(deck, -force * (deck.get_mass() / mass).min(1.0), point);
                }
            }
        }
        touched
    }
}

/// The rigid body that the character stands on. A character that stands still has no slide
/// collision to tell.
fn floor_under(character: &mut Gd<CharacterBody3D>) -> Option<Gd<RigidBody3D>> {
    let down = -character.get_up_direction() * FLOOR_REACH;
    let hit = character
        .move_and_collide_ex(down)
        .test_only(true)
        .recovery_as_collision(true)
        .max_collisions(4)
        .done()?;
    let flatness = |index: &i32| hit.get_normal_ex().collision_index(*index).done().y;
    let flattest = (0..hit.get_collision_count()).max_by(|a, b| flatness(a).total_cmp(&flatness(b)))?;
    hit.get_collider_ex().collision_index(flattest).done()?.try_cast().ok()
}

/// `floor` if it is afloat, or else the floating body that it lies on.
fn boat_under(floor: &Gd<RigidBody3D>, feet: Vec3) -> Option<Gd<BuoyantBody>> {
    let afloat = |node: &Gd<RigidBody3D>| {
        node.clone().try_cast::<BuoyantBody>().ok().filter(|b| b.bind().is_in_water())
    };
    let (mut node, mut passed) = (floor.clone(), Array::new());
    for _ in 0..STACK.0 {
        if let Some(boat) = afloat(&node) {
            return Some(boat);
        }
        passed.push(node.get_rid());
        let (from, to) = (feet - Vec3::Y * 0.01, feet - Vec3::Y * STACK.1);
        let ray =
            PhysicsRayQueryParameters3D::create_ex(from.engine(), to.engine()).exclude(&passed).done()?;
        let hit = floor.get_world_3d()?.get_direct_space_state()?.intersect_ray(&ray);
        let Some(below) = hit.get("collider").and_then(|collider| collider.try_to().ok()) else { break };
        node = below;
    }
    // A boat in mid-leap is still a boat.
    floor.clone().try_cast().ok()
}
