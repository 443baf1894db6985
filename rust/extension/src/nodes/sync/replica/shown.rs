//! A replica that is moved along its snapshots, as a kinematic body.

use buoyancy_core::net::{BoatState, Journey, Kinematics, Refloating};
use godot::classes::{PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use crate::engine::convert::ToGlam;
use crate::engine::nodes::scale_of;
use crate::nodes::sync::fleet::{Fleet, Member};
use crate::nodes::sync::session::{Session, pace_of};
use crate::world::reader::{arm_to_center_of_mass, read_origin_motion};
use crate::world::writer::{move_kinematic, set_pose};
use crate::world::{Load, Standing, World};

#[derive(Default)]
pub struct ShownBody {
    /// Where it is to be after this tick's step.
    target: Option<Kinematics>,
    /// The same in the space of the carrier with that id.
    on_deck: Option<(u32, Kinematics)>,
    /// Whether no time passed for it on the last tick.
    was_paused: bool,
    refloating: Refloating,
    /// The bodies that it is kept from touching, each with whether that is this one's doing and not the user's.
    exceptions: Vec<(Rid, bool)>,
    /// Its weight, on a carrier that is simulated here.
    load: Load,
}

impl ShownBody {
    pub fn target(&self) -> Option<&Kinematics> {
        self.target.as_ref()
    }

    /// Moves it to where the journey is at `time`, and returns the snapshot that is in force then.
    pub fn show(
        &mut self,
        world: &World,
        boat: &Member,
        fleet: &Fleet,
        journey: &mut Journey,
        time: f64,
        session: &Session,
    ) -> Option<BoatState> {
        journey.newest()?;
        let (mut body, dt) = (boat.body.clone(), session.dt as f32);
        let carrier = match journey.advance(time) {
            Some(id) => Some(fleet.get(id)?),
            None => None,
        };
        // Nothing could stop a kinematic body, and a predicted boat is not even at the same moment as this one.
        let others = fleet.predicted.iter().chain(carrier.map(|carrier| &carrier.body));
        self.keep_from(&body, others.filter(|other| **other != body).collect());

        let deck = carrier.map(|carrier| read_origin_motion(&carrier.body));
        let drifted = || {
            let now = read_origin_motion(&body);
            deck.map_or(now, |deck| now.within(&deck)).after(dt)
        };
        let shown = journey.show(time, 1.0 / boat.rate, drifted)?;
        // Its snapshots go on meanwhile. It would cover all that way in one step, and fling whatever it met.
        let was_paused = std::mem::replace(&mut self.was_paused, pace_of(&boat.body) == 0.0);
        if self.was_paused {
            return Some(shown.state);
        }
        let last =
            std::mem::replace(&mut self.on_deck, carrier.map(|carrier| (carrier.id, shown.kinematics)));
        let (target, is_teleport) = match carrier.zip(deck) {
            Some((carrier, deck)) => {
                let target =
                    Some(shown.kinematics.carried_by(&deck.after(dt))).filter(Kinematics::is_valid)?;
                // The deck may not have come to where it was expected: it is predicted, or has been teleported.
                let now = last.filter(|(id, _)| *id == carrier.id).map(|(_, place)| place.carried_by(&deck));
                now.iter().filter(|now| now.is_valid()).for_each(|now| set_pose(&mut body, now));
                let has_jumped =
                    now.zip(self.target).is_some_and(|(now, aim)| now.is_teleport_from(&aim, 0.0));
                (target, shown.is_teleport || has_jumped)
            }
            None => (self.refloat(boat, &shown.kinematics, session), shown.is_teleport),
        };
        move_kinematic(&mut body, self.target.insert(target), is_teleport || was_paused);
        if is_teleport || was_paused {
            body.reset_physics_interpolation();
        }
        let bears_it = |carrier: &&Member| {
            !carrier.body.is_freeze_enabled() && carrier.has_on_deck(shown.kinematics.position)
        };
        self.weigh_on(world, &body, carrier.filter(bears_it));
        Some(shown.state)
    }

    /// Takes back all that it has done to others. The body may have been freed.
    pub fn end(&mut self, world: &World, body: Option<&Gd<RigidBody3D>>) {
        body.into_iter().for_each(|body| self.keep_from(body, Vec::new()));
        self.load.remove(world);
        *self = Self::default();
    }

    fn refloat(&mut self, boat: &Member, shown: &Kinematics, session: &Session) -> Kinematics {
        if session.leading_waters.is_empty() {
            self.refloating = Refloating::default();
            return *shown;
        }
        let (bounds, scale) = (boat.bounds(), scale_of(&boat.body));
        let shape = [bounds.center(), bounds.size / 2.0].map(|vector| scale.transform_vector3(vector.glam()));
        self.refloating.apply(shown, shape, &session.leading_waters, session.dt as f32)
    }

    fn weigh_on(&mut self, world: &World, body: &Gd<RigidBody3D>, carrier: Option<&Member>) {
        let Some(carrier) = carrier else { return self.load.remove(world) };
        let feet = body.get_global_position().glam() + arm_to_center_of_mass(body);
        let standing = Standing {
            rider: body.instance_id(),
            mass: body.get_mass(),
            feet,
            gravity: None,
            landing_speed: 0.0,
        };
        self.load.set(world, &carrier.body, standing);
    }

    fn keep_from(&mut self, body: &Gd<RigidBody3D>, others: Vec<&Gd<RigidBody3D>>) {
        if self.exceptions.is_empty() && others.is_empty() {
            return;
        }
        let mut server = PhysicsServer3D::singleton();
        let is_over = |(rid, _): &mut (Rid, bool)| others.iter().all(|other| other.get_rid() != *rid);
        for (rid, _) in self.exceptions.extract_if(.., is_over).filter(|(_, is_added)| *is_added) {
            server.body_remove_collision_exception(body.get_rid(), rid);
        }
        for other in others {
            if self.exceptions.iter().all(|(rid, _)| *rid != other.get_rid()) {
                let is_users = body
                    .clone()
                    .get_collision_exceptions()
                    .contains(&other.clone().upcast::<PhysicsBody3D>());
                if !is_users {
                    server.body_add_collision_exception(body.get_rid(), other.get_rid());
                }
                self.exceptions.push((other.get_rid(), !is_users));
            }
        }
    }
}
