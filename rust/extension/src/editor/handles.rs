//! Passes the drags of gizmo handles to the kind of node that has them.

use glam::Vec3;
use godot::classes::{Camera3D, Geometry3D};
use godot::prelude::*;

use super::{compartment_handles, water_handles};
use crate::engine::convert::ToEngine;
use crate::nodes::parts::BoatCompartment;
use crate::nodes::water::{BuoyancyShelter, BuoyancyWater};

pub enum Resizable {
    /// Or a shelter, whose handles work alike. With their places.
    Water(Gd<Node3D>, PackedVector3Array),
    Compartment(Gd<BoatCompartment>),
}

impl Resizable {
    pub fn of(node: Gd<Node3D>) -> Option<Self> {
        godot::classes::match_class! { node.clone(),
            water @ BuoyancyWater => Some(Self::Water(node, water_handles::places(&water.bind()))),
            shelter @ BuoyancyShelter => Some(Self::Water(node, water_handles::shelter_places(&shelter.bind()))),
            compartment @ BoatCompartment => Some(Self::Compartment(compartment)),
            _ => None,
        }
    }

    pub fn places(&self) -> PackedVector3Array {
        match self {
            Self::Water(_, places) => places.clone(),
            Self::Compartment(compartment) => compartment_handles::places(&compartment.bind()),
        }
    }

    pub fn name(&self, id: i32) -> &'static str {
        match self {
            Self::Water(water, _) => water_handles::property(water, id),
            Self::Compartment(_) => "size and position",
        }
    }

    /// What [`Self::release`] gets back.
    pub fn value(&self, id: i32) -> Variant {
        match self {
            Self::Water(water, _) => water.get(self.name(id)),
            Self::Compartment(compartment) => compartment_handles::value(compartment),
        }
    }

    pub fn drag(self, id: i32, camera: &Camera3D, pointer: Vector2) {
        match self {
            Self::Water(water, _) => water_handles::drag(water, id, camera, pointer),
            Self::Compartment(compartment) => compartment_handles::drag(compartment, id, camera, pointer),
        }
    }

    pub fn release(self, id: i32, before: &Variant, cancel: bool) {
        match self {
            Self::Water(water, _) => water_handles::release(water, id, before, cancel),
            Self::Compartment(compartment) => compartment_handles::release(compartment, before, cancel),
        }
    }
}

/// How far from `start` along the unit vector `direction` the pointer is. Both are in the node's own space.
pub fn pulled_to(node: &Node3D, start: Vec3, direction: Vec3, camera: &Camera3D, pointer: Vector2) -> f32 {
    const FAR: f32 = 4096.0;
    let (to_local, eye) = (node.get_global_transform().affine_inverse(), camera.project_ray_origin(pointer));
    let sight = [to_local * eye, to_local * (eye + camera.project_ray_normal(pointer) * FAR)];
    let (start, end) = (start.engine(), (start + direction * FAR).engine());
    Geometry3D::singleton().get_closest_points_between_segments(start, end, sight[0], sight[1])[0]
        .distance_to(start)
}
