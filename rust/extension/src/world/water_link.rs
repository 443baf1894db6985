//! From a node to the water that it is in, whichever kind that is.

use std::cmp::Ordering;

use buoyancy_core::water::{
    BodyId, DisturbedWater, HeightField, HeightHistory, Query, Samples, WaterField, Waters, deepest_of,
};
use glam::Vec3;
use godot::prelude::*;
use smallvec::SmallVec;

use super::scripted_water::{ScriptedOcean, WaterMethods};
use super::tick::Tick;
use super::waters::{self, Entry, Snapshot, WATER_GROUP, WaterRegistry};
use crate::engine::convert::ToGlam;
use crate::engine::nodes;
use crate::problems::Problems;

/// Metres that a node may move before the waters near it are searched for again.
const SEARCH_MARGIN: f32 = 4.0;
const NO_WATER: &str = "There is no water to float on. Add a BuoyancyWater to the level, or set \
                        water_height_node to a Node3D at the water level.";

/// A body's water settings.
#[derive(Default)]
pub struct WaterChoice {
    pub path: NodePath,
    pub methods: WaterMethods,
}

/// A water without its waves.
#[derive(Clone, Copy)]
pub struct StillWater {
    pub level: f32,
    pub density: f32,
}

impl WaterChoice {
    /// For the editor, where no method is called.
    pub fn check(&self, owner: &Gd<Node>, problems: &mut Problems) {
        self.check_methods_have_a_node(problems);
        if !self.path.is_empty() {
            if let Some(node) = self.resolve(owner, problems) {
                self.methods.exist_on(&node, problems);
            }
        } else if owner.is_inside_tree() && !is_prefab(owner) && !owner.get_tree().has_group(WATER_GROUP) {
            problems.warn("no water", NO_WATER);
        }
    }

    fn check_methods_have_a_node(&self, problems: &mut Problems) {
        if self.path.is_empty() && self.methods.any_is_named() {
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
            owner.get_tree().get_nodes_in_group(WATER_GROUP)
        } else {
            return None;
        };
        let place = if owner.is_inside_tree() { owner.get_global_position().glam() } else { Vec3::ZERO };
        let nodes = nodes.iter_shared().filter_map(|node| node.try_cast::<Node3D>().ok());
        let waters = nodes.filter(|node| node.is_inside_tree()).filter_map(|node| waters::read(&node));
        let distance =
            |water: &DisturbedWater| (!water.reaches(place, 0.0), (water.level(place) - place.y).abs());
        let nearest =
            waters.min_by(|a, b| distance(a).partial_cmp(&distance(b)).unwrap_or(Ordering::Equal))?;
        Some(StillWater { level: nearest.level(place), density: nearest.water.density })
    }

    /// The node of the water that the deepest of those `offsets` from `origin` is in. No method is called.
    pub fn node_at(&self, owner: &Gd<Node3D>, origin: Vec3, offsets: &[Vec3]) -> Option<Gd<Node>> {
        if !self.path.is_empty() {
            return self.resolve(&owner.clone().upcast(), &mut Problems::default());
        }
        let nodes = owner.get_tree().get_nodes_in_group(WATER_GROUP);
        let nodes = nodes.iter_shared().filter_map(|node| node.try_cast::<Node3D>().ok());
        let (waters, nodes): (Vec<_>, Vec<_>) = nodes
            .filter(|node| node.get_world_3d() == owner.get_world_3d())
            .filter_map(|node| Some((waters::read(&node)?, node)))
            .unzip();
        Some(nodes[deepest_of(&waters, origin, offsets)?].clone().upcast())
    }

    fn resolve(&self, owner: &Gd<Node>, problems: &mut Problems) -> Option<Gd<Node>> {
        let node = nodes::find(owner, &self.path);
        let cause = match &node {
            None => "leads to no node",
            Some(_) if self.methods.give_heights() => return node,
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
pub fn is_prefab(node: &Gd<Node>) -> bool {
    let Some(root) = node.get_tree().get_edited_scene_root() else { return false };
    let is_wrapper = root.get_child_count() == 1 && node.get_parent().as_ref() == Some(&root);
    root.instance_id() == node.instance_id() || is_wrapper || root.is_class("PhysicsBody3D")
}

#[derive(Default)]
pub struct WaterLink {
    source: Source,
    /// The body that does not feel its own fresh waves, or 0.
    owner: BodyId,
}

#[derive(Default)]
enum Source {
    #[default]
    None,
    Group(Nearby),
    /// With the index at which the registry last had it.
    Node(InstanceId, usize),
    Scripted(Box<Scripted>),
}

struct Scripted {
    node: InstanceId,
    methods: WaterMethods,
    history: HeightHistory,
}

/// The waters of the group that a node could touch without moving far.
struct Nearby {
    world: Option<InstanceId>,
    /// The layers of a body that floats only on waters whose `float_mask` has one of them.
    layers: Option<u32>,
    indices: SmallVec<[usize; 2]>,
    /// The registry's layout, and the ball that was searched.
    layout: Option<u64>,
    center: Vec3,
    radius: f32,
}

impl WaterLink {
    /// For the water as that body feels it.
    pub fn of_body(body: InstanceId) -> Self {
        Self { source: Source::None, owner: body.to_i64() }
    }

    /// Resolves the choice again. What is still valid keeps its state.
    pub fn refresh(&mut self, choice: &WaterChoice, owner: &Gd<Node3D>, problems: &mut Problems) {
        self.refresh_from(choice, &owner.clone().upcast(), owner, problems);
    }

    /// The same, where the node that holds the settings is not the one that is in the water.
    pub fn refresh_from(
        &mut self,
        choice: &WaterChoice,
        holder: &Gd<Node>,
        owner: &Node3D,
        problems: &mut Problems,
    ) {
        if choice.path.is_empty() {
            choice.check_methods_have_a_node(problems);
            return self.use_group(owner);
        }
        let Some(node) = choice.resolve(holder, problems) else {
            self.source = Source::None;
            return;
        };
        let (id, methods) = (node.instance_id(), &choice.methods);
        if !methods.any_is_named() {
            if self.node() != Some(id) {
                self.source = Source::Node(id, 0);
            }
        } else if !methods.exist_on(&node, problems) {
            self.source = Source::None;
        } else if !matches!(&self.source, Source::Scripted(old) if old.node == id && old.methods == *methods)
        {
            self.source = Source::Scripted(Box::new(Scripted {
                node: id,
                methods: methods.clone(),
                history: HeightHistory::default(),
            }));
        }
    }

    /// Uses whichever water of the group `owner` is in.
    pub fn use_group(&mut self, owner: &Node3D) {
        self.use_group_on(owner, None);
    }

    /// The same, but only those whose `float_mask` has one of these layers.
    pub fn use_masked(&mut self, owner: &Node3D, layers: u32) {
        self.use_group_on(owner, Some(layers));
    }

    fn use_group_on(&mut self, owner: &Node3D, layers: Option<u32>) {
        let world = owner.get_world_3d().map(|world| world.instance_id());
        if !matches!(&self.source, Source::Group(nearby) if (nearby.world, nearby.layers) == (world, layers))
        {
            self.source = Source::Group(Nearby {
                world,
                layers,
                indices: SmallVec::new(),
                layout: None,
                center: Vec3::ZERO,
                radius: 0.0,
            });
        }
    }

    /// Warns, for one body only, of a level that has long had no water.
    pub fn check_group(&self, registry: &WaterRegistry, tick: Tick, problems: &mut Problems) {
        if matches!(self.source, Source::Group(_)) && registry.at(tick).should_warn_no_water() {
            problems.warn("no water", NO_WATER);
        }
    }

    /// Whether sampling runs a user's script.
    pub fn is_scripted(&self) -> bool {
        matches!(self.source, Source::Scripted(_))
    }

    /// The node of a water that was chosen by its path.
    pub fn node(&self) -> Option<InstanceId> {
        if let Source::Node(node, _) = self.source { Some(node) } else { None }
    }

    /// The node of a user's ocean.
    pub fn scripted_node(&self) -> Option<InstanceId> {
        if let Source::Scripted(scripted) = &self.source { Some(scripted.node) } else { None }
    }

    /// The node of the water whose surface is nearest to `place`, among those that were last sampled.
    pub fn node_under(&self, registry: &WaterRegistry, tick: Tick, place: Vec3) -> Option<InstanceId> {
        let Source::Group(nearby) = &self.source else { return self.node() };
        let snapshot = registry.at(tick);
        let entries = nearby.indices.iter().filter_map(|&index| snapshot.entries.get(index));
        let gap = |entry: &&Entry| (entry.state.level(place) - place.y).abs();
        let under = entries.filter(|entry| entry.state.reaches(place, 0.0));
        Some(under.min_by(|a, b| gap(a).total_cmp(&gap(b)).then_with(|| a.state.precedence(&b.state)))?.node)
    }

    /// Whether it follows its water without being refreshed.
    pub fn is_resolved(&self) -> bool {
        match &self.source {
            Source::Group(nearby) => !nearby.indices.is_empty(),
            Source::Node(node, _) => node.lookup_validity(),
            Source::None | Source::Scripted(_) => false,
        }
    }

    /// Fills `samples`. Without `needs_velocity`, a user's ocean is asked only for its heights.
    pub fn sample(
        &mut self,
        registry: &WaterRegistry,
        tick: Tick,
        (query, samples): (Query, &mut Samples),
        needs_velocity: bool,
        problems: &mut Problems,
    ) {
        match &mut self.source {
            Source::None => samples.set_dry(),
            Source::Node(node, hint) => {
                let mut snapshot = registry.at(tick);
                let felt = snapshot.of_node(*node, hint).map(|water| water.felt_by(self.owner));
                Waters(felt.into_iter()).sample_all(&query, samples)
            }
            Source::Group(nearby) => nearby
                .waters(&registry.at(tick), self.owner, query.origin, query.extent.radius)
                .sample_all(&query, samples),
            Source::Scripted(scripted) => {
                let Scripted { node, methods, history } = &mut **scripted;
                let source = ScriptedOcean { node: *node, methods, problems };
                HeightField { source, history, dt: needs_velocity.then_some(tick.dt as f32) }
                    .sample_all(&query, samples);
            }
        }
    }

    /// Whether nothing within `radius` of `center` will move unless a water is changed.
    pub fn is_still_within(
        &mut self,
        registry: &WaterRegistry,
        tick: Tick,
        center: Vec3,
        radius: f32,
    ) -> bool {
        match &mut self.source {
            Source::Node(node, hint) => registry.at(tick).of_node(*node, hint).is_some_and(|state| {
                Waters(std::iter::once(state.felt_by(self.owner))).is_still_within(center, radius)
            }),
            Source::Group(nearby) => {
                nearby.waters(&registry.at(tick), self.owner, center, radius).is_still_within(center, radius)
            }
            Source::None | Source::Scripted(_) => false,
        }
    }
}

impl Nearby {
    /// Those that may reach into that ball.
    fn waters<'a>(
        &'a mut self,
        snapshot: &'a Snapshot,
        owner: BodyId,
        center: Vec3,
        radius: f32,
    ) -> impl WaterField {
        let is_covered = self.center.distance(center) + radius <= self.radius;
        if !is_covered || self.layout != Some(snapshot.layout) {
            (self.layout, self.center, self.radius) = (Some(snapshot.layout), center, radius + SEARCH_MARGIN);
            let near = snapshot.entries.iter().enumerate().filter(|(_, entry)| {
                entry.world == self.world
                    && self.layers.is_none_or(|layers| layers & entry.float_mask != 0)
                    && entry.state.reaches(center, self.radius)
            });
            self.indices.clear();
            self.indices.extend(near.map(|(index, _)| index));
        }
        Waters(self.indices.iter().map(move |&index| snapshot.entries[index].state.felt_by(owner)))
    }
}
