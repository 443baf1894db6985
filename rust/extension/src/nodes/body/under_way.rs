//! The questions that scripts can ask about a body's water and its speed through it.

use std::sync::Arc;

use buoyancy_core::sim::{Trial, TrialLift};
use buoyancy_core::water::{Query, Samples};
use glam::Vec3;
use godot::prelude::*;

use super::{BuoyantBody, RestPoseInputs};
use crate::engine::convert::ToGlam;
use crate::engine::nodes;
use crate::hull::RebuildPolicy;
use crate::problems::Problems;
use crate::world::{WaterChoice, WaterLink, World};

#[godot_api(secondary)]
impl BuoyantBody {
    /// Returns the body's speed through the water along its own -Z, in m/s, as a boat's speedometer
    /// shows it. It is negative going astern, and 0 for a boat that drifts with a current.
    #[func(gd_self)]
    fn get_forward_speed(mut this: Gd<Self>) -> f64 {
        if !this.bind_mut().may_read_scene("get_forward_speed") || !this.is_inside_tree() {
            return 0.0;
        }
        let (pose, mut velocity) = (this.get_global_transform(), this.get_linear_velocity().glam());
        // A user's water method may ask for the speed too, and then gets that over the ground.
        if let Some(world) = World::get()
            && !std::mem::replace(&mut this.bind_mut().status.is_asking_water, true)
        {
            // At its lowest point, since a user's ocean is asked for its flow only under water.
            let (choice, offsets) = (this.bind().water_choice(), this.bind().lift_offsets());
            let lowest = offsets.into_iter().min_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or_default();
            velocity -= flow_at(world, &choice, &this.clone().upcast(), pose.origin.glam() + lowest);
            if this.is_instance_valid() {
                this.bind_mut().status.is_asking_water = false;
            }
        }
        velocity.dot(-nodes::without_scale(pose.basis.glam()).z_axis).into()
    }

    /// Returns the water that the body was in on the last physics tick, or `null` if it was dry. That
    /// is [member water_height_node] if it is set, and otherwise the water that it is deepest in.
    #[func]
    fn get_water(&mut self) -> Option<Gd<Node>> {
        if !(self.may_read_scene("get_water") && self.is_in_water() && self.base().is_inside_tree()) {
            return None;
        }
        let origin = self.simulation.as_ref().map(|simulation| simulation.driver.pose().translation);
        self.water_choice().node_at(
            &self.to_gd().upcast(),
            origin.unwrap_or_default().into(),
            &self.lift_offsets(),
        )
    }
}

impl BuoyantBody {
    /// A copy of the body for predicting its speed, with no parts yet. `None` if nothing holds it up.
    pub(in crate::nodes) fn bare_trial(&mut self, policy: RebuildPolicy) -> Option<Trial> {
        let settings = self.settings();
        let inputs = RestPoseInputs::of(&settings, &mut self.shape, policy);
        let lift = match inputs.floaters {
            Some((points, lift)) => (!points.is_empty()).then_some(TrialLift::Floaters(points, lift))?,
            None => TrialLift::Hull(Arc::clone(&inputs.hull?.hull)),
        };
        Some(Trial {
            lift,
            drag: settings.drag(&mut Problems::default()),
            mass: inputs.mass,
            center_of_mass: inputs.center_of_mass,
            gravity: inputs.gravity,
            density: inputs.density,
            foils: Vec::new(),
            thrusters: Vec::new(),
        })
    }

    /// From the origin to the points of the lift model, as of the last tick. There are none while the
    /// body's own water method runs.
    fn lift_offsets(&self) -> Vec<Vec3> {
        let Some(simulation) = &self.simulation else { return Vec::new() };
        let (pose, points) = (simulation.driver.pose(), simulation.driver.vessel.lift().points());
        points.iter().map(|&point| pose.transform_vector3(point)).collect()
    }
}

/// The water's velocity at a point of the world. It may call a user's water method.
fn flow_at(world: &World, choice: &WaterChoice, node: &Gd<Node3D>, point: Vec3) -> Vec3 {
    // The body's tick reports what is wrong with its water.
    let (mut link, mut samples, mut ignored) =
        (WaterLink::of_body(node.instance_id()), Samples::default(), Problems::default());
    link.refresh(choice, node, &mut ignored);
    samples.reset(1);
    let query = (Query::point(point), &mut samples);
    link.sample(&world.waters, world.clock.tick(node), query, true, &mut ignored);
    samples.points[0].velocity
}
