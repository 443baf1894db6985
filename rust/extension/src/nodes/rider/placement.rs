//! A rider's place on a boat, as multiplayer peers tell it to each other.

use buoyancy_core::rider::heading_of;
use glam::Vec3;
use godot::classes::CharacterBody3D;
use godot::prelude::*;

use crate::engine::convert::{ToEngine, ToGlam};
use crate::engine::nodes::living;
use crate::nodes::body::BuoyantBody;

#[derive(Clone, Copy)]
pub struct Placement {
    pub boat: InstanceId,
    /// The character's origin, in the boat's own space.
    pub place: Vec3,
    /// Radians about the vertical, from the boat's heading.
    pub heading: f32,
    /// Whether it weighs on the boat.
    pub standing: bool,
}

impl Placement {
    pub fn of(character: &CharacterBody3D, boat: &Gd<BuoyantBody>, standing: bool) -> Self {
        let (pose, deck) = (character.get_global_transform().glam(), boat.get_global_transform().glam());
        Self {
            boat: boat.instance_id(),
            place: (deck.matrix3.inverse() * (pose.translation - deck.translation)).into(),
            heading: heading_of(&pose) - heading_of(&deck),
            standing,
        }
    }

    pub fn boat(&self) -> Option<Gd<BuoyantBody>> {
        living(self.boat)
    }

    pub fn apply_to(&self, character: &mut Gd<CharacterBody3D>) {
        let Some(deck) = self.boat().map(|boat| boat.get_global_transform().glam()) else { return };
        let mut pose = character.get_global_transform();
        let turn = heading_of(&deck) + self.heading - heading_of(&pose.glam());
        pose.basis = Basis::from_axis_angle(Vector3::UP, turn) * pose.basis;
        pose.origin = deck.transform_point3(self.place).engine();
        if pose.is_finite() {
            character.set_global_transform(pose);
            character.force_update_transform();
        }
    }
}
