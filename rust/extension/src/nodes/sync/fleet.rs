//! What boats, cargo and riders need to know of one another during one tick.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::BoatSync;
use crate::engine::convert::ToEngine;
use crate::engine::shapes;

/// Metres beyond a boat's shapes at which a weight can rest, on cargo or at the very edge.
const DECK_MARGIN: f32 = 3.0;

/// One shared body.
pub struct Member {
    pub id: u32,
    pub sync: Gd<BoatSync>,
    pub body: Gd<RigidBody3D>,
    pub authority: i32,
    /// Snapshots a second.
    pub rate: f64,
    /// As of the last tick: the peers that this one sends it to, the body that it lies on, and whether it is predicted.
    pub viewers: Rc<[i32]>,
    pub carrier: Option<u32>,
    pub is_predicted: bool,
    /// It outlasts the tick, since it is slow to work out.
    pub known_bounds: Rc<OnceCell<Aabb>>,
}

impl Member {
    /// Around its shapes, in its own space.
    pub fn bounds(&self) -> Aabb {
        *self.known_bounds.get_or_init(|| shapes::bounds(&self.body).unwrap_or_default())
    }

    /// Whether a weight may rest at that place of its own space. Farther out, one would be a lever to capsize it with.
    pub fn has_on_deck(&self, place: Vec3) -> bool {
        self.bounds().grow(DECK_MARGIN).contains_point(place.engine())
    }
}

pub struct Fleet {
    members: BTreeMap<u32, Member>,
    /// The bodies that this peer predicts.
    pub predicted: Vec<Gd<RigidBody3D>>,
    /// Kilograms.
    pub greatest_mass: f32,
}

impl Fleet {
    pub fn new(members: impl Iterator<Item = Member>) -> Self {
        let members: BTreeMap<_, _> = members.map(|member| (member.id, member)).collect();
        Self {
            predicted: members
                .values()
                .filter(|boat| boat.is_predicted)
                .map(|boat| boat.body.clone())
                .collect(),
            greatest_mass: members.values().map(|boat| boat.body.get_mass()).fold(0.0, f32::max),
            members,
        }
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.members.values()
    }

    pub fn get(&self, id: u32) -> Option<&Member> {
        self.members.get(&id)
    }

    pub fn with_body(&self, body: InstanceId) -> Option<&Member> {
        self.members().find(|member| member.body.instance_id_unchecked() == body)
    }
}
