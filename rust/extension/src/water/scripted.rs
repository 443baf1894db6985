//! Someone else's ocean, sampled by calling its methods.

use buoyancy_core::WaterSample;
use buoyancy_core::water::SpikeFilter;
use glam::Vec3;
use godot::builtin::AnyArray;
use godot::prelude::*;

use super::{Probe, WaterChoice};
use crate::convert::{ToEngine, ToGlam};
use crate::problems::Problems;

/// Metres in a tick. A longer move is a teleport, after which old heights mean nothing.
const TELEPORT: f32 = 10.0;
/// Heights in metres and speeds in m/s past these are mistakes, and could overflow a force.
const HIGHEST: f32 = 1e7;
const FASTEST: f32 = 1e3;

/// One of the three methods that a body can name.
#[derive(Clone, Copy)]
struct Role {
    property: &'static str,
    signature: &'static str,
}

const HEIGHT: Role =
    Role { property: "water_height_method", signature: "take a Vector3 and return a finite float" };
const HEIGHTS: Role = Role {
    property: "water_heights_method",
    signature: "take a PackedVector3Array and return an array of as many finite floats",
};
const VELOCITY: Role =
    Role { property: "water_velocity_method", signature: "take a Vector3 and return a finite Vector3" };

impl Role {
    fn fail(self, name: &StringName, cause: &str, problems: &mut Problems) {
        let Self { property, signature } = self;
        let text = format!(
            "{property} \"{name}\" {cause}, so the body counts as dry. It must name a method of \
             water_height_node, which must {signature}."
        );
        problems.error(format!("{property} {name}"), text);
    }

    fn call(
        self,
        node: &mut Gd<Node>,
        name: &StringName,
        argument: Variant,
        problems: &mut Problems,
    ) -> Option<Variant> {
        let result = node.try_call(name, &[argument]).ok();
        if result.is_none() {
            self.fail(name, "cannot be called with that one argument", problems);
        }
        result
    }

    fn refuse<T>(self, name: &StringName, value: &Variant, problems: &mut Problems) -> Option<T> {
        let shown: String = value.stringify().to_string().chars().take(60).collect();
        let kind = godot::global::type_string(value.get_type().ord().into());
        self.fail(name, &format!("returned {shown} ({kind})"), problems);
        None
    }
}

/// Whether `node` has every method that `choice` names.
pub fn has_methods(node: &Gd<Node>, choice: &WaterChoice, problems: &mut Problems) -> bool {
    let roles = [
        (HEIGHT, choice.height_method),
        (HEIGHTS, choice.heights_method),
        (VELOCITY, choice.velocity_method),
    ];
    let missing = roles.into_iter().find(|(_, name)| !name.is_empty() && !node.has_method(*name));
    if let Some((role, name)) = missing {
        role.fail(name, &format!("is not a method of \"{}\"", node.get_name()), problems);
    }
    missing.is_none()
}

#[derive(Clone)]
pub struct Scripted {
    node: InstanceId,
    height: StringName,
    heights: StringName,
    velocity: StringName,
    filters: Vec<SpikeFilter>,
    last_origin: Vec3,
}

impl Scripted {
    pub fn new(node: &Gd<Node>, choice: &WaterChoice) -> Self {
        Self {
            node: node.instance_id(),
            height: choice.height_method.clone(),
            heights: choice.heights_method.clone(),
            velocity: choice.velocity_method.clone(),
            filters: Vec::new(),
            last_origin: Vec3::ZERO,
        }
    }

    pub fn calls(&self, node: &Gd<Node>, choice: &WaterChoice) -> bool {
        (self.node, &self.height, &self.heights, &self.velocity)
            == (node.instance_id(), choice.height_method, choice.heights_method, choice.velocity_method)
    }

    /// `None` if the ocean is gone or gave a bad answer.
    pub fn sample(
        &mut self,
        probe: &Probe,
        samples: &mut [WaterSample],
        problems: &mut Problems,
    ) -> Option<()> {
        let mut node = Gd::<Node>::try_from_instance_id(self.node).ok()?;
        let points: PackedVector3Array =
            probe.offsets.iter().map(|&offset| (probe.origin + offset).engine()).collect();
        let heights = self.heights_at(&mut node, &points, problems)?;

        if std::mem::replace(&mut self.last_origin, probe.origin).distance(probe.origin) > TELEPORT {
            self.filters.clear();
        }
        self.filters.resize(points.len(), SpikeFilter::default());
        for (index, sample) in samples.iter_mut().enumerate() {
            let height = self.filters[index].filter(heights[index]);
            *sample = WaterSample::still(height - probe.origin.y - probe.offsets[index].y);
        }
        if !self.velocity.is_empty() && samples.iter().any(WaterSample::is_wet) {
            for (sample, point) in samples.iter_mut().zip(points.as_slice()) {
                let value = VELOCITY.call(&mut node, &self.velocity, point.to_variant(), problems)?;
                let velocity = value.try_to::<Vector3>().ok().filter(|velocity| velocity.length() <= FASTEST);
                sample.velocity =
                    velocity.or_else(|| VELOCITY.refuse(&self.velocity, &value, problems))?.glam();
            }
        }
        Some(())
    }

    fn heights_at(
        &self,
        node: &mut Gd<Node>,
        points: &PackedVector3Array,
        problems: &mut Problems,
    ) -> Option<Vec<f32>> {
        if !self.heights.is_empty() {
            let value = HEIGHTS.call(node, &self.heights, points.to_variant(), problems)?;
            let heights =
                numbers(&value).filter(|all| all.len() == points.len() && all.iter().all(is_height));
            heights.or_else(|| HEIGHTS.refuse(&self.heights, &value, problems))
        } else if !self.height.is_empty() {
            let height_at = |point: &Vector3| {
                let value = HEIGHT.call(node, &self.height, point.to_variant(), problems)?;
                number(&value).filter(is_height).or_else(|| HEIGHT.refuse(&self.height, &value, problems))
            };
            points.as_slice().iter().map(height_at).collect()
        } else {
            let level = node.clone().try_cast::<Node3D>().ok().filter(|node| node.is_inside_tree())?;
            Some(vec![level.get_global_position().y; points.len()])
        }
    }
}

fn is_height(height: &f32) -> bool {
    height.abs() <= HIGHEST
}

fn number(value: &Variant) -> Option<f32> {
    value
        .try_to::<f64>()
        .ok()
        .or_else(|| value.try_to::<i64>().ok().map(|whole| whole as f64))
        .map(|v| v as f32)
}

fn numbers(value: &Variant) -> Option<Vec<f32>> {
    if let Ok(singles) = value.try_to::<PackedFloat32Array>() {
        Some(singles.to_vec())
    } else if let Ok(doubles) = value.try_to::<PackedFloat64Array>() {
        Some(doubles.as_slice().iter().map(|&v| v as f32).collect())
    } else {
        value.try_to::<AnyArray>().ok()?.iter_shared().map(|item| number(&item)).collect()
    }
}
