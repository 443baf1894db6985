//! Vehicles on boats.
//!
//! Godot's wheels grip a moving deck, but put no weight on it. They touch nothing either, so a parked
//! vehicle falls asleep and stays where the deck was.

use std::collections::BTreeMap;

use buoyancy_core::rider::MASS;
use glam::Vec3;
use godot::classes::{RigidBody3D, VehicleBody3D, VehicleWheel3D};
use godot::prelude::*;

use super::load::{Load, Standing};
use super::{World, reader, static_parts, writer};
use crate::engine::convert::ToGlam;

#[derive(Default)]
pub(super) struct Vehicles(BTreeMap<InstanceId, Vehicle>);

struct Vehicle {
    node: Gd<VehicleBody3D>,
    /// One for each boat that it is on. It may be driving from one to another.
    loads: Vec<Load>,
}

impl Vehicles {
    pub fn add(&mut self, node: Gd<VehicleBody3D>) {
        self.0.entry(node.instance_id()).or_insert(Vehicle { node, loads: Vec::new() });
    }

    pub fn tick(&mut self, world: &World) {
        self.0.retain(|_, vehicle| {
            let is_there = vehicle.node.is_instance_valid() && vehicle.node.is_inside_tree();
            let shares = if is_there { vehicle.shares(world) } else { Vec::new() };
            vehicle.press(world, &shares);
            is_there
        });
    }
}

impl Vehicle {
    /// Each boat that it stands on, and how.
    fn shares(&self, world: &World) -> Vec<(Gd<RigidBody3D>, Standing)> {
        let node = &self.node;
        if node.is_sleeping() && self.loads.is_empty() || node.is_freeze_enabled() || !node.can_process() {
            return Vec::new();
        }
        let (mut boats, mut touching) = (Vec::<(Gd<RigidBody3D>, Vec3, f32)>::new(), 0.0);
        let wheels = node.get_children();
        let wheels = wheels.iter_shared().filter_map(|child| child.try_cast::<VehicleWheel3D>().ok());
        for wheel in wheels.filter(|wheel| wheel.is_in_contact()) {
            touching += 1.0;
            let Some(boat) = boat_under(&wheel, world) else { continue };
            let point = wheel.get_global_position().glam();
            match boats.iter_mut().find(|(known, ..)| *known == boat) {
                Some((_, sum, count)) => (*sum, *count) = (*sum + point, *count + 1.0),
                None => boats.push((boat, point, 1.0)),
            }
        }
        let Some(body) = (!boats.is_empty()).then(|| reader::read_body(node)).flatten() else {
            return Vec::new();
        };
        let center = node.get_global_position().glam() + body.rotation * body.center_of_mass;
        let share = |(boat, sum, count): (_, Vec3, f32)| {
            // A boat that bears all of it bears it at its centre of mass, however the wheels share it.
            let feet = if count == touching { center } else { sum / count };
            let mass = MASS.clamp((body.inertia.mass * count / touching).into()) as f32;
            (
                boat,
                Standing {
                    rider: node.instance_id(),
                    mass,
                    feet,
                    gravity: Some(body.gravity),
                    landing_speed: 0.0,
                },
            )
        };
        boats.into_iter().map(share).collect()
    }

    fn press(&mut self, world: &World, shares: &[(Gd<RigidBody3D>, Standing)]) {
        if self.node.is_instance_valid() && !(shares.is_empty() && self.loads.is_empty()) {
            writer::keep_awake(&self.node, !shares.is_empty());
        }
        let is_left = |load: &mut Load| !shares.iter().any(|(boat, _)| load.is_on(boat));
        self.loads.extract_if(.., is_left).for_each(|mut load| load.remove(world));
        for (boat, standing) in shares {
            let index = self.loads.iter().position(|load| load.is_on(boat)).unwrap_or_else(|| {
                self.loads.push(Load::default());
                self.loads.len() - 1
            });
            self.loads[index].set(world, boat, *standing);
        }
    }
}

fn boat_under(wheel: &VehicleWheel3D, world: &World) -> Option<Gd<RigidBody3D>> {
    let body = static_parts::body_of(wheel.get_contact_body()?.upcast())?;
    (body.is_class("BuoyantBody") || world.floating.borrow().has(body.instance_id())).then_some(body)
}
