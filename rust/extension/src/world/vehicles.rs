//! Vehicles on boats.
//!
//! Godot's wheels grip a moving deck, but put no weight on it, and creep when they are braked. They touch
//! nothing either, so a parked vehicle falls asleep and stays where the deck was.

use std::collections::BTreeMap;

use buoyancy_core::rider::MASS;
use buoyancy_core::{Body, parking};
use glam::Vec3;
use godot::classes::{RigidBody3D, VehicleBody3D, VehicleWheel3D};
use godot::prelude::*;

use super::load::{Load, Standing};
use super::reader::{arm_to, read_body};
use super::{Tick, World, rays, writer};
use crate::engine::convert::{ToEngine, ToGlam};
use crate::problems::{Problems, Reporter};

/// Metres past a wheel's last contact in which its ground is looked for, since both have moved.
const WHEEL_REACH: f32 = 0.25;

#[derive(Default)]
pub(super) struct Vehicles(BTreeMap<InstanceId, Vehicle>);

struct Vehicle {
    node: Gd<VehicleBody3D>,
    /// One for each boat that it is on. It may be driving from one to another.
    loads: Vec<Load>,
    /// The boat that it is parked on, and where its centre of mass belongs in that boat's space.
    spot: Option<(InstanceId, Vector3)>,
    reporter: Reporter,
}

/// The wheels that stand on one boat.
struct Footprint {
    boat: Gd<RigidBody3D>,
    wheels: Vec<Gd<VehicleWheel3D>>,
    /// Their share of all the wheels that touch anything.
    share: f32,
}

impl Vehicles {
    pub fn add(&mut self, node: Gd<VehicleBody3D>) {
        self.0.entry(node.instance_id()).or_insert(Vehicle {
            node,
            loads: Vec::new(),
            spot: None,
            reporter: Reporter::default(),
        });
    }

    pub fn tick(&mut self, world: &World, tick: Tick) {
        self.0.retain(|&id, vehicle| {
            // Ashore, it looks for a boat only now and then.
            if vehicle.loads.is_empty() && !tick.is_refresh_for(id) {
                return true;
            }
            let is_there = vehicle.node.is_instance_valid() && vehicle.node.is_inside_tree();
            let footprints = if is_there { vehicle.footprints(world) } else { Vec::new() };
            vehicle.tick(world, &footprints);
            is_there
        });
    }
}

impl Vehicle {
    fn footprints(&self, world: &World) -> Vec<Footprint> {
        let (node, mut footprints) = (&self.node, Vec::<Footprint>::new());
        if (node.is_sleeping() && self.loads.is_empty()) || node.is_freeze_enabled() || !node.can_process() {
            return footprints;
        }
        let children = node.get_children();
        let wheels = children.iter_shared().filter_map(|child| child.try_cast::<VehicleWheel3D>().ok());
        let touching: Vec<_> = wheels.filter(|wheel| wheel.is_in_contact()).collect();
        for wheel in &touching {
            let Some(boat) = boat_under(node, wheel, world) else { continue };
            let index = footprints.iter().position(|known| known.boat == boat).unwrap_or_else(|| {
                footprints.push(Footprint { boat, wheels: Vec::new(), share: 0.0 });
                footprints.len() - 1
            });
            let Footprint { wheels, share, .. } = &mut footprints[index];
            wheels.push(wheel.clone());
            *share = wheels.len() as f32 / touching.len() as f32;
        }
        footprints
    }

    fn tick(&mut self, world: &World, footprints: &[Footprint]) {
        if self.node.is_instance_valid() && !(footprints.is_empty() && self.loads.is_empty()) {
            writer::keep_awake(&self.node, !footprints.is_empty());
        }
        let is_left = |load: &mut Load| !footprints.iter().any(|footprint| load.is_on(&footprint.boat));
        self.loads.extract_if(.., is_left).for_each(|mut load| load.remove(world));
        let spot = self.spot.take();
        let Some(body) = footprints.first().and_then(|_| read_body(&self.node)) else { return };
        let center = self.node.get_global_position().glam() + body.rotation * body.center_of_mass;
        for footprint in footprints {
            self.press(world, footprint, &body, center);
            if footprint.share == 1.0 {
                self.spot = self.park(world, footprint, &body, center, spot);
            }
        }
    }

    fn press(
        &mut self,
        world: &World,
        Footprint { boat, wheels, share }: &Footprint,
        body: &Body,
        center: Vec3,
    ) {
        // A boat that bears all of it bears it at its centre of mass, however the wheels share it.
        let middle = || {
            wheels.iter().map(|wheel| wheel.get_global_position().glam()).sum::<Vec3>() / wheels.len() as f32
        };
        let standing = Standing {
            rider: self.node.instance_id(),
            mass: MASS.clamp((body.inertia.mass * share).into()) as f32,
            feet: if *share == 1.0 { center } else { middle() },
            gravity: Some(body.gravity),
            landing_speed: 0.0,
        };
        let index = self.loads.iter().position(|load| load.is_on(boat)).unwrap_or_else(|| {
            self.loads.push(Load::default());
            self.loads.len() - 1
        });
        self.loads[index].set(world, boat, standing);
        if standing.mass > boat.get_mass() && !boat.is_freeze_enabled() {
            let (mass, name, light) = (body.inertia.mass, boat.get_name(), boat.get_mass());
            let text = format!(
                "At {mass:.0} kg it outweighs \"{name}\" ({light:.1} kg), so it presses with only that. Give that \
                 boat a mass of at least {mass:.0} kg."
            );
            let mut problems = Problems::default();
            problems.warn(format!("outweighs {}", boat.instance_id()), text);
            self.reporter.report_for(&self.node, &problems);
        }
    }

    /// Holds it at `spot` if it is braked. Returns the spot for the next tick.
    fn park(
        &self,
        world: &World,
        Footprint { boat, wheels, .. }: &Footprint,
        body: &Body,
        center: Vec3,
        spot: Option<(InstanceId, Vector3)>,
    ) -> Option<(InstanceId, Vector3)> {
        let (deck, dt) = (read_body(boat)?, world.clock.tick(boat).dt as f32);
        let speed = body.linear_velocity.distance(deck.velocity_at(arm_to(boat, &deck, center)));
        let is_driven = wheels.iter().any(|wheel| wheel.get_engine_force() != 0.0);
        // Godot takes a brake's value for an impulse in each tick.
        let impulse: f32 = wheels.iter().map(|wheel| wheel.get_brake()).sum();
        let grip = (impulse / (body.inertia.mass * dt)).min(body.gravity.length());
        if is_driven || speed > parking::MAX_PARKED_SPEED || grip.is_nan() || grip <= 0.0 || dt <= 0.0 {
            return None;
        }
        let known = spot.filter(|(known, _)| *known == boat.instance_id());
        let offset = known.map_or(Vec3::ZERO, |(_, spot)| center - boat.to_global(spot).glam());
        let (acceleration, offset) =
            parking::hold(offset.reject_from_normalized(body.rotation.y_axis), grip, dt);
        writer::push_at(&self.node, acceleration * body.inertia.mass, center);
        Some((boat.instance_id(), boat.to_local((center - offset).engine())))
    }
}

/// It casts a ray, since `get_contact_body` returns freed memory once the ground has been freed.
fn boat_under(vehicle: &VehicleBody3D, wheel: &VehicleWheel3D, world: &World) -> Option<Gd<RigidBody3D>> {
    let (contact, normal) = (wheel.get_contact_point().glam(), wheel.get_contact_normal().glam());
    let ends = [contact + normal * wheel.get_radius(), contact - normal * WHEEL_REACH];
    let body = rays::cast(vehicle, ends, vehicle.get_collision_mask(), &array![vehicle.get_rid()])?.body;
    (body.is_class("BuoyantBody") || world.floating.borrow().has(body.instance_id())).then_some(body)
}
