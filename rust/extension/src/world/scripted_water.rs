//! Someone else's ocean, sampled by calling its methods.

use buoyancy_core::water::HeightSource;
use glam::Vec3;
use godot::builtin::AnyArray;
use godot::prelude::*;

use crate::engine::convert::{ToEngine, ToGlam};
use crate::engine::nodes::living;
use crate::problems::{Problems, excerpt};

/// Heights in metres and speeds in m/s past these are mistakes, and could overflow a force.
const MAX_HEIGHT: f32 = 1e7;
const MAX_SPEED: f32 = 1e3;

/// One of the methods that a body can name.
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
const VELOCITIES: Role = Role {
    property: "water_velocities_method",
    signature: "take a PackedVector3Array and return an array of as many finite Vector3s",
};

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
        if result.is_none() && node.is_instance_valid() {
            let cause = format!("of \"{}\" cannot be called with that one argument", node.get_name());
            self.fail(name, &cause, problems);
        }
        result
    }

    fn refuse<T>(self, name: &StringName, value: &Variant, problems: &mut Problems) -> Option<T> {
        let kind = godot::global::type_string(value.get_type().ord().into());
        self.fail(name, &format!("returned {} ({kind})", excerpt(value)), problems);
        None
    }
}

/// The names of the methods. One that is not used is empty.
#[derive(Clone, Default, PartialEq)]
pub struct WaterMethods {
    pub height: StringName,
    pub heights: StringName,
    pub velocity: StringName,
    pub velocities: StringName,
}

impl WaterMethods {
    pub fn any_is_named(&self) -> bool {
        self.give_heights() || !self.velocity.is_empty() || !self.velocities.is_empty()
    }

    pub fn give_heights(&self) -> bool {
        !self.height.is_empty() || !self.heights.is_empty()
    }

    /// Whether `node` has every one that is named.
    pub fn exist_on(&self, node: &Gd<Node>, problems: &mut Problems) -> bool {
        let roles = [
            (HEIGHT, &self.height),
            (HEIGHTS, &self.heights),
            (VELOCITY, &self.velocity),
            (VELOCITIES, &self.velocities),
        ];
        let missing = roles.into_iter().find(|(_, name)| !name.is_empty() && !node.has_method(*name));
        if let Some((role, name)) = missing {
            role.fail(name, &format!("is not a method of \"{}\"", node.get_name()), problems);
        }
        missing.is_none()
    }
}

pub struct ScriptedOcean<'a> {
    /// It is looked up for each call, since a script may free it.
    pub node: InstanceId,
    pub methods: &'a WaterMethods,
    pub problems: &'a mut Problems,
}

impl ScriptedOcean<'_> {
    /// Calls a method, and passes its answer through `parse`.
    fn ask<T>(
        &mut self,
        role: Role,
        name: &StringName,
        argument: Variant,
        parse: impl Fn(&Variant) -> Option<T>,
    ) -> Option<T> {
        let value =
            role.call(&mut Gd::try_from_instance_id(self.node).ok()?, name, argument, self.problems)?;
        parse(&value).or_else(|| role.refuse(name, &value, self.problems))
    }
}

impl HeightSource for ScriptedOcean<'_> {
    fn heights(&mut self, points: &[Vec3], heights: &mut Vec<f32>) -> Option<()> {
        let methods = self.methods;
        if !methods.heights.is_empty() {
            let parse = |value: &Variant| {
                numbers(value).filter(|all| all.len() == points.len() && all.iter().all(is_height))
            };
            heights.extend(self.ask(HEIGHTS, &methods.heights, packed(points), parse)?);
        } else if !methods.height.is_empty() {
            for point in points {
                let parse = |value: &Variant| number(value).filter(is_height);
                heights.push(self.ask(HEIGHT, &methods.height, point.engine().to_variant(), parse)?);
            }
        } else {
            heights.resize(points.len(), living::<Node3D>(self.node)?.get_global_position().y);
        }
        Some(())
    }

    fn velocities(&mut self, points: &[Vec3], velocities: &mut Vec<Vec3>) -> Option<()> {
        let methods = self.methods;
        if !methods.velocities.is_empty() {
            let parse = |value: &Variant| {
                vectors(value).filter(|all| all.len() == points.len() && all.iter().all(is_velocity))
            };
            let all = self.ask(VELOCITIES, &methods.velocities, packed(points), parse)?;
            velocities.extend(all.into_iter().map(ToGlam::glam));
        } else if !methods.velocity.is_empty() {
            for point in points {
                let parse = |value: &Variant| value.try_to::<Vector3>().ok().filter(is_velocity);
                velocities
                    .push(self.ask(VELOCITY, &methods.velocity, point.engine().to_variant(), parse)?.glam());
            }
        }
        Some(())
    }
}

fn packed(points: &[Vec3]) -> Variant {
    points.iter().map(|point| point.engine()).collect::<PackedVector3Array>().to_variant()
}

fn is_velocity(velocity: &Vector3) -> bool {
    velocity.length() <= MAX_SPEED
}

fn vectors(value: &Variant) -> Option<Vec<Vector3>> {
    match value.get_type() {
        VariantType::PACKED_VECTOR3_ARRAY => Some(value.to::<PackedVector3Array>().to_vec()),
        _ => items(value, |item| item.try_to().ok()),
    }
}

fn is_height(height: &f32) -> bool {
    height.abs() <= MAX_HEIGHT
}

fn number(value: &Variant) -> Option<f32> {
    value
        .try_to::<f64>()
        .ok()
        .or_else(|| value.try_to::<i64>().ok().map(|whole| whole as f64))
        .map(|v| v as f32)
}

fn numbers(value: &Variant) -> Option<Vec<f32>> {
    match value.get_type() {
        VariantType::PACKED_FLOAT32_ARRAY => Some(value.to::<PackedFloat32Array>().to_vec()),
        VariantType::PACKED_FLOAT64_ARRAY => {
            Some(value.to::<PackedFloat64Array>().as_slice().iter().map(|&v| v as f32).collect())
        }
        _ => items(value, number),
    }
}

/// Each is checked, since Godot would turn an Array of anything into a packed array of zeros.
fn items<T>(value: &Variant, parse: impl Fn(&Variant) -> Option<T>) -> Option<Vec<T>> {
    value.try_to::<AnyArray>().ok()?.iter_shared().map(|item| parse(&item)).collect()
}
