//! From a node to the water that it is in, whichever kind that is.

use std::cmp::Ordering;

use buoyancy_core::WaterSample;
use buoyancy_core::water::{DENSITY, Edge, Water, sample_waters};
use glam::Vec3;
use godot::prelude::*;
use smallvec::SmallVec;

use super::GROUP;
use super::registry::{self, Registry};
use super::scripted::{self, Scripted};
use crate::convert::ToGlam;
use crate::problems::Problems;
use crate::rigid;
use crate::tick::Tick;

/// Metres that a node may move before the waters near it are searched for again.
const SEARCH_MARGIN: f32 = 4.0;
const NO_WATER: &str = "There is no water to float on. Add a BuoyancyWater to the level, or set \
                        water_height_node to a Node3D at the water level.";

/// A body's water settings.
pub struct WaterChoice<'a> {
    pub path: &'a NodePath,
    pub height_method: &'a StringName,
    pub heights_method: &'a StringName,
    pub velocity_method: &'a StringName,
}

/// A water without its waves.
#[derive(Clone, Copy)]
pub struct StillWater {
    pub level: f32,
    pub density: f32,
}

impl WaterChoice<'_> {
    /// Whether any method is named.
    pub fn is_scripted(&self) -> bool {
        [self.height_method, self.heights_method, self.velocity_method].iter().any(|name| !name.is_empty())
    }

    /// For the editor, where no method is called.
    pub fn check(&self, owner: &Gd<Node>, problems: &mut Problems) {
        self.check_methods_have_a_node(problems);
        if !self.path.is_empty() {
            if let Some(node) = self.resolve(owner, problems) {
                scripted::has_methods(&node, self, problems);
            }
        } else if owner.is_inside_tree() && !is_prefab(owner) && !owner.get_tree().has_group(GROUP) {
            problems.warn("no water", NO_WATER);
        }
    }

    fn check_methods_have_a_node(&self, problems: &mut Problems) {
        if self.path.is_empty() && self.is_scripted() {
            let text = "A water method is named but water_height_node is empty, so it is never called. Pick \
                        the node that has the method, or clear the name.";
            problems.warn("method without node", text);
        }
    }

    /// The water that `owner` is in, or else the nearest above or below it. No method is called.
    pub fn still_water(&self, owner: &Gd<Node3D>) -> Option<StillWater> {
        let nodes = if !self.path.is_empty() {
            self.resolve(&owner.clone().upcast(), &mut Problems::default()).into_iter().collect()
        } else if owner.is_inside_tree() {
            owner.get_tree().get_nodes_in_group(GROUP)
        } else {
            return None;
        };
        let place = if owner.is_inside_tree() { owner.get_global_position().glam() } else { Vec3::ZERO };
        let nodes = nodes.iter_shared().filter_map(|node| node.try_cast::<Node3D>().ok());
        let waters = nodes.filter(|node| node.is_inside_tree()).filter_map(|node| registry::read(&node));
        let distance = |water: &Water| (!water.reaches(place, 0.0), (water.center.y - place.y).abs());
        let nearest =
            waters.min_by(|a, b| distance(a).partial_cmp(&distance(b)).unwrap_or(Ordering::Equal))?;
        Some(StillWater { level: nearest.center.y, density: nearest.density })
    }

    fn resolve(&self, owner: &Gd<Node>, problems: &mut Problems) -> Option<Gd<Node>> {
        let node = rigid::find(owner, self.path);
        let gives_height = !self.height_method.is_empty() || !self.heights_method.is_empty();
        let cause = match &node {
            None => "leads to no node",
            Some(_) if gives_height => return node,
            Some(node) if node.clone().try_cast::<Node3D>().is_err() => "is not a Node3D",
            Some(node) if node.instance_id() == owner.instance_id() || owner.is_ancestor_of(node) => {
                "moves with the body"
            }
            Some(_) => return node,
        };
        let setting = format!("water_height_node (\"{}\")", self.path);
        let remedy = "Pick the level's water, or clear the path to use any BuoyancyWater";
        problems.warn(&setting, format!("{setting} {cause}, so the body stays dry. {remedy}."));
        None
    }
}

/// Whether the node is the scene being edited, or is all that matters in it. Its water is then in
/// the level that will instance it.
fn is_prefab(node: &Gd<Node>) -> bool {
    let Some(root) = node.get_tree().get_edited_scene_root() else { return false };
    let is_wrapper = root.get_child_count() == 1 && node.get_parent().as_ref() == Some(&root);
    root.instance_id() == node.instance_id() || is_wrapper || root.is_class("PhysicsBody3D")
}

/// Where to sample.
pub struct Probe<'a> {
    pub origin: Vec3,
    /// From the origin, in world axes.
    pub offsets: &'a [Vec3],
    /// No offset is longer.
    pub radius: f32,
    pub edge: Edge,
}

#[derive(Clone, Default)]
pub struct WaterLink(Source);

#[derive(Clone, Default)]
enum Source {
    #[default]
    None,
    Group(Nearby),
    Node(InstanceId, usize),
    Scripted(Box<Scripted>),
}

/// The waters of the group that a node could touch without moving far.
#[derive(Clone)]
struct Nearby {
    world: Option<InstanceId>,
    indices: SmallVec<[usize; 2]>,
    /// The registry's layout, and the probe's origin and radius, at the last search.
    searched: (u64, Vec3, f32),
}

impl WaterLink {
    /// Resolves the choice again. What is still valid keeps its state.
    pub fn refresh(&mut self, choice: &WaterChoice, owner: &Gd<Node3D>, tick: Tick, problems: &mut Problems) {
        if choice.path.is_empty() {
            choice.check_methods_have_a_node(problems);
            self.use_group(owner);
            if registry::with(tick, Registry::take_drought) {
                problems.warn("no water", NO_WATER);
            }
            return;
        }
        let Some(node) = choice.resolve(&owner.clone().upcast(), problems) else {
            self.0 = Source::None;
            return;
        };
        if !choice.is_scripted() {
            if !matches!(self.0, Source::Node(id, _) if id == node.instance_id()) {
                self.0 = Source::Node(node.instance_id(), 0);
            }
        } else if !scripted::has_methods(&node, choice, problems) {
            self.0 = Source::None;
        } else if !matches!(&self.0, Source::Scripted(old) if old.calls(&node, choice)) {
            self.0 = Source::Scripted(Box::new(Scripted::new(&node, choice)));
        }
    }

    /// Uses whichever water of the group `owner` is in.
    pub fn use_group(&mut self, owner: &Node3D) {
        let world = owner.get_world_3d().map(|world| world.instance_id());
        if !matches!(&self.0, Source::Group(nearby) if nearby.world == world) {
            self.0 = Source::Group(Nearby {
                world,
                indices: SmallVec::new(),
                searched: (u64::MAX, Vec3::ZERO, 0.0),
            });
        }
    }

    /// Whether sampling runs a user's script.
    pub fn is_scripted(&self) -> bool {
        matches!(self.0, Source::Scripted(_))
    }

    /// The node of a water that was chosen by its path.
    pub fn node(&self) -> Option<InstanceId> {
        if let Source::Node(node, _) = self.0 { Some(node) } else { None }
    }

    /// Whether it follows its water without being refreshed.
    pub fn is_settled(&self) -> bool {
        match &self.0 {
            Source::Group(nearby) => !nearby.indices.is_empty(),
            Source::Node(node, _) => node.lookup_validity(),
            Source::None | Source::Scripted(_) => false,
        }
    }

    /// Fills `samples`, and returns the water's density.
    pub fn sample(
        &mut self,
        tick: Tick,
        probe: &Probe,
        samples: &mut [WaterSample],
        problems: &mut Problems,
    ) -> f32 {
        let density = match &mut self.0 {
            Source::None => None,
            Source::Node(node, hint) => registry::with(tick, |registry| {
                sample_among(registry.of_node(*node, hint).into_iter(), probe, samples)
            }),
            Source::Group(nearby) => registry::with(tick, |registry| {
                nearby.search(registry, probe);
                sample_among(
                    nearby.indices.iter().map(|&index| &registry.entries[index].water),
                    probe,
                    samples,
                )
            }),
            Source::Scripted(scripted) => {
                scripted.sample(probe, samples, problems).map(|()| DENSITY.default as f32)
            }
        };
        density.unwrap_or_else(|| {
            samples.fill(WaterSample::DRY);
            DENSITY.default as f32
        })
    }
}

impl Nearby {
    fn search(&mut self, registry: &Registry, probe: &Probe) {
        let (layout, origin, radius) = self.searched;
        let moved = origin.distance_squared(probe.origin) > SEARCH_MARGIN * SEARCH_MARGIN;
        if moved || layout != registry.layout || radius != probe.radius {
            self.searched = (registry.layout, probe.origin, probe.radius);
            self.indices.clear();
            let near = registry.entries.iter().enumerate().filter(|(_, entry)| {
                entry.world == self.world && entry.water.reaches(probe.origin, probe.radius + SEARCH_MARGIN)
            });
            self.indices.extend(near.map(|(index, _)| index));
        }
    }
}

fn sample_among<'a>(
    waters: impl ExactSizeIterator<Item = &'a Water> + Clone,
    probe: &Probe,
    samples: &mut [WaterSample],
) -> Option<f32> {
    let first = waters.clone().next()?;
    if waters.len() == 1 && first.reaches(probe.origin, -probe.radius) {
        first.sample(probe.origin, probe.offsets, samples);
        return Some(first.density);
    }
    sample_waters(waters, probe.edge, probe.origin, probe.offsets, samples).map(|water| water.density)
}
