//! Builds a river from its node's curve, and again whenever that or a setting has changed.

use std::sync::Arc;

use buoyancy_core::water::{Channel, CourseFault, River};
use glam::{Mat3, Vec3};
use godot::classes::Curve;
use godot::prelude::*;

use super::BuoyancyRiver;
use crate::engine::convert::ToGlam;
use crate::engine::settings::wave_gravity;
use crate::problems::Problems;
use crate::world;

#[derive(Default)]
pub struct Course {
    /// `None` while the curve makes none.
    pub river: Option<Arc<River>>,
    pub problems: Problems,
    inputs: Option<Inputs>,
}

/// All that it is built from. Numbers are held as bits, since NaN would never equal itself.
#[derive(PartialEq)]
struct Inputs {
    settings: [u64; 4],
    basis: [u32; 9],
    curves: [Option<(InstanceId, u64)>; 3],
}

impl BuoyancyRiver {
    /// `basis` is the node's global one. Returns whether it was built again.
    pub(super) fn refresh_course(&mut self, basis: Mat3) -> bool {
        let (curve, cache) = (self.base().get_curve(), world::hulls());
        let revision = |curve: &Option<Gd<Curve>>| curve.as_ref().map(|curve| cache.revision_of(curve));
        let inputs = Some(Inputs {
            settings: [self.width, self.depth, self.speed, self.roughness].map(f64::to_bits),
            basis: basis.to_cols_array().map(f32::to_bits),
            curves: [
                curve.as_ref().map(|curve| cache.revision_of(curve)),
                revision(&self.width_curve),
                revision(&self.speed_curve),
            ],
        });
        if inputs == self.course.inputs {
            return false;
        }

        let mut problems = Problems::default();
        let channel = Channel {
            width: problems.clamp(Channel::WIDTH, self.width) as f32,
            depth: problems.clamp(Channel::DEPTH, self.depth) as f32,
            speed: problems.clamp(Channel::SPEED, self.speed) as f32,
            roughness: problems.clamp(Channel::ROUGHNESS, self.roughness) as f32,
            gravity: wave_gravity() as f32,
            width_scale: &scale_by(&self.width_curve),
            speed_scale: &scale_by(&self.speed_curve),
        };
        let line = curve.map_or_else(Vec::new, |curve| {
            let handles = |index| {
                [curve.get_point_position(index), curve.get_point_in(index), curve.get_point_out(index)]
            };
            let corners: Vec<Vec3> =
                (0..curve.get_point_count()).flat_map(handles).map(ToGlam::glam).collect();
            // Godot would take for ever to bake such a curve. Its corners fail in the same way.
            let is_absurd = !corners.iter().all(|corner| corner.length() < 1e6);
            let points = if is_absurd {
                corners
            } else {
                curve.get_baked_points().as_slice().iter().map(|point| point.glam()).collect()
            };
            points.into_iter().map(|point| basis * point).collect()
        });
        let river = River::new(&line, &channel).inspect_err(|fault| {
            let text = format!("Its curve {fault}, so there is no river. Draw it along the middle of the surface, from the source down.");
            problems.warn("curve", text);
        });
        river.iter().flat_map(River::faults).for_each(|fault| warn_of(fault, &mut problems));
        self.course = Course { river: river.ok().map(Arc::new), problems, inputs };
        true
    }
}

/// From a share of the river's length to the curve's value. A curve with no points yet changes nothing.
fn scale_by(curve: &Option<Gd<Curve>>) -> impl Fn(f32) -> f32 {
    let curve = curve.as_ref().filter(|curve| curve.get_point_count() > 0);
    let domain = curve.map(|curve| (curve, curve.get_min_domain(), curve.get_domain_range()));
    move |share| domain.map_or(1.0, |(curve, start, range)| curve.sample(start + share * range))
}

fn warn_of(fault: &CourseFault, problems: &mut Problems) {
    let (key, text) = match *fault {
        CourseFault::TightBend { distance, radius, width } => (
            "bend",
            format!(
                "A bend {distance:.0} m from its start is tighter than its width: the radius is {radius:.1} m, and the width \
                 {width:.1} m. Its inner bank may fold over. Widen the bend with the curve's handles, or narrow the river there."
            ),
        ),
        CourseFault::Uphill { distance, rise } => (
            "uphill",
            format!(
                "It runs uphill by {rise:.2} m, up to {distance:.0} m from its start. It flows from the curve's first point to \
                 its last: lower the points there, or draw it the other way."
            ),
        ),
        CourseFault::NoFall => (
            "no fall",
            "It is level and speed is 0, so it does not flow. Raise the curve's first point, or set speed."
                .into(),
        ),
    };
    problems.warn(key, text);
}
