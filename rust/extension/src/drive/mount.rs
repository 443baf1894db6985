//! What a thruster and a rudder have in common: a body above them, and water around them.

use buoyancy_core::water::Edge;
use buoyancy_core::{Body, WaterSample};
use glam::{Mat3, Vec3};
use godot::classes::RigidBody3D;
use godot::prelude::*;

use crate::body::BuoyantBody;
use crate::convert::ToGlam;
use crate::hull::Follow;
use crate::problems::{Problems, Reporter, describe};
use crate::rigid;
use crate::tick::Tick;
use crate::water::{Probe, WaterLink};

#[derive(Default)]
pub struct Mount {
    body: Option<Gd<RigidBody3D>>,
    water: Option<WaterLink>,
    reporter: Reporter,
}

/// A part and its surroundings during one tick. Vectors are in world axes.
pub struct Reading {
    pub node: Gd<RigidBody3D>,
    pub body: Body,
    pub position: Vec3,
    /// The part's own axes.
    pub axes: Mat3,
    /// From the body's centre of mass.
    pub arm: Vec3,
    /// The part's velocity through the water.
    pub motion: Vec3,
    pub depth: f32,
    pub density: f32,
    pub dt: f32,
}

impl Mount {
    /// For a part that has entered the tree. Returns whether it has a body to act on.
    pub fn attach(&mut self, part: &Gd<Node3D>) -> bool {
        (self.body, self.water) = (body_above(part), None);
        if self.body.is_none() {
            let mut problems = Problems::default();
            check(part, None, &mut problems);
            self.report(part, &problems);
        }
        self.body.is_some()
    }

    /// `None` while no time passes. It may call a user's water method.
    pub fn read(&mut self, part: &Node3D) -> Option<Reading> {
        let (node, tick) = (self.body.clone()?, Tick::current(part));
        if tick.dt <= 0.0 {
            return None;
        }
        // The body reports what is wrong with its own water.
        let mut ignored = Problems::default();
        let is_stale = self.water.is_none() || tick.is_refresh_for(node.instance_id());
        let water = self.water.get_or_insert_default();
        if is_stale {
            match node.clone().try_cast::<BuoyantBody>() {
                Ok(boat) => {
                    water.refresh(&boat.bind().water_choice(), &node.clone().upcast(), tick, &mut ignored)
                }
                Err(_) => water.use_group(part),
            }
        }
        let (pose, body) = (part.get_global_transform(), rigid::read(&node)?);
        let (position, mut sample) = (pose.origin.glam(), [WaterSample::DRY]);
        let probe = Probe { origin: position, offsets: &[Vec3::ZERO], radius: 0.0, edge: Edge::Sharp };
        let density = water.sample(tick, &probe, &mut sample, &mut ignored);
        let arm = rigid::arm_to(&node, &body, position);
        let (axes, motion) =
            (rigid::without_scale(pose.basis.glam()), body.velocity_at(arm) - sample[0].velocity);
        Some(Reading {
            node,
            body,
            position,
            axes,
            arm,
            motion,
            depth: sample[0].depth,
            density,
            dt: tick.dt as f32,
        })
    }

    pub fn report(&mut self, part: &Node3D, problems: &Problems) {
        self.reporter.tell(problems, || describe(part));
    }
}

pub fn body_above(part: &Node3D) -> Option<Gd<RigidBody3D>> {
    std::iter::successors(part.get_parent_node_3d(), |node| node.get_parent_node_3d())
        .find_map(|node| node.try_cast().ok())
}

/// With a `radius`, it also warns of a part that will be clear of the water.
pub fn check(part: &Gd<Node3D>, radius: Option<f32>, problems: &mut Problems) {
    let Some(body) = body_above(part) else {
        let text = "There is no body above it, so it does nothing. Make it a child of a BuoyantBody, with Top Level off.";
        return problems.warn("no body", text);
    };
    let Some((radius, mut boat)) = radius.zip(body.try_cast::<BuoyantBody>().ok()) else { return };
    let rest = boat.bind_mut().predict(Follow::OnceSettled).rest;
    let place = rigid::transform_within(part, boat.instance_id());
    let Some((rest, place)) = rest.zip(place) else { return };
    let place = rigid::scale_of(&boat).transform_point3(place.translation.into());
    let height = rest.waterline.up.dot(place) - rest.waterline.level;
    if height >= radius {
        let lower = height + radius;
        problems.warn(
            "dry",
            format!("It is above the waterline, where it does nothing. Move it {lower:.2} m down."),
        );
    }
}
