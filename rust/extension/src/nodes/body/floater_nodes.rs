//! From the list of floater paths to points of the body.

use std::hash::{DefaultHasher, Hash, Hasher};

use buoyancy_core::floaters::MAX_FLOATERS;
use glam::Vec3;
use godot::builtin::AnyArray;
use godot::classes::RigidBody3D;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::SimpleVar;

use crate::engine::nodes;
use crate::problems::Problems;

/// Metres from the body's origin.
const MAX_DISTANCE: f32 = 1e5;

impl FloaterPaths {
    /// The floaters' positions, in metres along the body's axes.
    pub fn points(&self, node: &Gd<RigidBody3D>, problems: &mut Problems) -> Vec<Vec3> {
        let (id, scale) = (node.instance_id(), nodes::scale_of(node));
        if self.0.len() > MAX_FLOATERS {
            let count = self.0.len();
            let text = format!(
                "floaters has {count} entries, and only the first {MAX_FLOATERS} are used. Remove the rest."
            );
            problems.warn("floater count", text);
        }

        let (mut points, mut any_path) = (Vec::new(), false);
        for (index, path) in self.0.iter_shared().take(MAX_FLOATERS).enumerate() {
            any_path |= !path.is_empty();
            match locate(node, id, &path) {
                Ok(point) => points.push(scale.transform_point3(point)),
                Err((cause, remedy)) => {
                    let shown = if path.is_empty() { String::new() } else { format!(" (\"{path}\")") };
                    let slot = format!("floaters[{index}]{shown}");
                    problems.warn(
                        &slot,
                        format!("{slot} {cause}, so it is skipped. {remedy}, or remove the entry."),
                    );
                }
            }
        }
        if !any_path {
            points.push(Vec3::ZERO);
        }
        points
    }
}

/// The floaters as they were last found, for telling cheaply that they are still so.
#[derive(Default)]
pub(super) struct FloaterWatch {
    /// The list, which scripts can edit in place.
    paths: FloaterPaths,
    /// Each floater's node, and the [`signature`] of them all. `None` unless all are the body's own
    /// children. The body hears when one of those leaves, and must not look again before it learns.
    known: Option<(Box<[Gd<Node3D>]>, u64)>,
}

impl FloaterWatch {
    pub fn learn(&mut self, body: &Gd<RigidBody3D>, paths: &FloaterPaths) {
        let child = |path: NodePath| {
            let node = nodes::find(body, &path)?.try_cast::<Node3D>().ok()?;
            (node.get_parent_node_3d()?.instance_id() == body.instance_id()).then_some(node)
        };
        self.paths = paths.clone();
        let itself = NodePath::from(".");
        let others = paths.0.iter_shared().take(MAX_FLOATERS).filter(|path| *path != itself);
        self.known = others.map(child).collect::<Option<Box<_>>>().map(|nodes| {
            let signature = signature(paths, &nodes);
            (nodes, signature)
        });
    }

    pub fn looks_unchanged(&self) -> bool {
        self.known.as_ref().is_some_and(|(nodes, known)| *known == signature(&self.paths, nodes))
    }
}

/// A hash of the list and of the floaters' positions.
fn signature(paths: &FloaterPaths, nodes: &[Gd<Node3D>]) -> u64 {
    let mut hasher = DefaultHasher::new();
    paths.0.hash_u32().hash(&mut hasher);
    nodes.iter().for_each(|node| node.get_position().to_array().map(f32::to_bits).hash(&mut hasher));
    hasher.finish()
}

/// A floater's local position, or the cause and the remedy.
fn locate(body: &Node, id: InstanceId, path: &NodePath) -> Result<Vec3, (&'static str, &'static str)> {
    const PICK: &str = "Pick a Marker3D inside the body";
    if path.is_empty() {
        return Err(("is empty", PICK));
    }
    let node = nodes::find(body, path).ok_or(("leads to no node", PICK))?;
    let node = node.try_cast::<Node3D>().map_err(|_| ("is not a Node3D", PICK))?;
    let transform = nodes::transform_within(&node, id)
        .ok_or(("does not move with the body", "Put it inside the body with Top Level off"))?;
    let point = Vec3::from(transform.translation);
    let near = point.length() <= MAX_DISTANCE;
    near.then_some(point).ok_or(("is not within 100 km of the body", "Move it closer"))
}

/// An `Array[NodePath]` that can be assigned an untyped array too, as a script's own typed
/// properties can. What is no path becomes an empty slot.
#[derive(Clone, Debug, Default)]
pub struct FloaterPaths(pub Array<NodePath>);

impl GodotConvert for FloaterPaths {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Array::<NodePath>::godot_shape()
    }
}

impl ToGodot for FloaterPaths {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyArray {
        self.0.clone().upcast_any_array()
    }
}

impl FromGodot for FloaterPaths {
    fn try_from_godot(paths: AnyArray) -> Result<Self, ConvertError> {
        Ok(Self(paths.try_cast_array().unwrap_or_else(|paths| {
            paths.iter_shared().map(|path| path.try_to_relaxed::<NodePath>().unwrap_or_default()).collect()
        })))
    }
}

impl SimpleVar for FloaterPaths {}
impl Export for FloaterPaths {}
