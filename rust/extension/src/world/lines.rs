//! Works out the pull of every line as a tick begins, so that both of its bodies get the same one in their steps.

use std::collections::{BTreeMap, HashMap};

use buoyancy_core::Loads;
use buoyancy_core::parts::line::Ground;
use buoyancy_core::parts::{Line, Part, PartContext, Propulsion, Pull};
use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::line_end::LineEnd;
use super::{SharedPart, StepWatch, Tick, World, ground};
use crate::engine::convert::ToGlam;
use crate::engine::nodes::{self, WeakNode};

/// A line with no length is this many times as long as the distance between its ends.
pub const AUTOMATIC_SLACK: f32 = 1.1;
/// An end may move by this share of the length before the ground is looked for again.
const GROUND_TOLERANCE: f32 = 0.03;

/// What a line's node and the world both hold.
#[derive(Debug, Default)]
pub struct LineSlot {
    pub line: Line,
    /// To its other end. It is followed once, so that either node may then be moved about the tree.
    pub path: String,
    /// What that led to.
    pub other_end: Option<InstanceId>,
    /// The length that it took when it was tied, if it had none.
    pub measured_length: Option<f32>,
    pub ground: Ground,
}

impl LineSlot {
    /// The node that it holds on to now.
    pub fn tied_to(&self) -> Option<Gd<Node3D>> {
        self.other_end.filter(|_| !self.line.is_broken()).and_then(nodes::living)
    }
}

impl Part for LineSlot {
    fn probes(&self, points: &mut Vec<Vec3>) {
        self.line.probes(points);
    }

    fn add_loads(&self, at: &PartContext, propulsion: &Propulsion, loads: &mut Loads) {
        self.line.add_loads(at, propulsion, loads);
    }

    fn pull(&self) -> Option<Pull> {
        self.line.pull()
    }

    fn save(&self) -> Vec<f32> {
        self.line.save()
    }

    fn restore(&mut self, state: &[f32]) {
        self.line.restore(state);
    }
}

/// The rigid body that a node is, or is inside.
pub fn holder_of(node: &Gd<Node3D>) -> Option<Gd<RigidBody3D>> {
    std::iter::successors(Some(node.clone()), |node| node.get_parent_node_3d())
        .find_map(|node| node.try_cast().ok())
}

#[derive(Default)]
pub(super) struct Lines {
    /// By the line's node.
    all: BTreeMap<InstanceId, Tie>,
    has_new_holders: bool,
}

/// One line. Its node and its body are in the tree for as long as it is listed.
struct Tie {
    node: Gd<Node3D>,
    body: Gd<RigidBody3D>,
    slot: SharedPart<LineSlot>,
    other: Option<(InstanceId, WeakNode<Node3D>)>,
    ends: [LineEnd; 2],
    /// Where the ends were when the ground was last looked for.
    probed_at: Option<[Vec3; 2]>,
    steps: StepWatch,
}

impl Lines {
    pub fn insert(
        &mut self,
        world: &World,
        node: Gd<Node3D>,
        body: Gd<RigidBody3D>,
        slot: SharedPart<LineSlot>,
    ) {
        let (id, mut ends) = (node.instance_id(), <[LineEnd; 2]>::default());
        ends[0].set_holder(world, id, Some(body.clone()));
        let steps = StepWatch::new(world, &node);
        self.all.insert(id, Tie { node, body, slot, other: None, ends, probed_at: None, steps });
        self.has_new_holders = true;
    }

    /// Does nothing for a node that is no line.
    pub fn remove(&mut self, world: &World, node: InstanceId) {
        if let Some(mut tie) = self.all.remove(&node) {
            tie.slot.lock().part.line.let_go();
            tie.ends[1].set_holder(world, node, None);
            self.has_new_holders = true;
        }
    }

    pub fn tick(&mut self, world: &World, tick: Tick) {
        for tie in self.all.values_mut() {
            self.has_new_holders |= tie.find_other_end(world, tick);
        }
        if std::mem::take(&mut self.has_new_holders) {
            self.count_lines_of_holders();
        }
        self.all.values_mut().for_each(|tie| tie.tick(world, tick));
    }

    fn count_lines_of_holders(&mut self) {
        let mut counts = HashMap::new();
        for end in self.all.values().filter(|tie| tie.other.is_some()).flat_map(|tie| &tie.ends) {
            *counts.entry(end.holder()).or_insert(0) += 1;
        }
        for end in self.all.values_mut().flat_map(|tie| &mut tie.ends) {
            end.line_count = counts.get(&end.holder()).copied().unwrap_or(1);
        }
    }
}

impl Tie {
    /// Returns whether what holds that end has changed.
    fn find_other_end(&mut self, world: &World, tick: Tick) -> bool {
        let (id, slot) = (self.node.instance_id_unchecked(), &mut self.slot.lock().part);
        if slot.other_end.is_none() && !slot.path.is_empty() {
            let found = nodes::find(&self.node, &NodePath::from(&slot.path));
            slot.other_end = found.filter(|node| node.is_class("Node3D")).map(|node| node.instance_id());
        }
        let known = self.other.as_ref().filter(|(_, node)| node.get().is_some()).map(|(id, _)| *id);
        let is_same = known.is_some() && known == slot.other_end && !slot.line.is_broken();
        if is_same && !tick.is_refresh_for(id) {
            return false;
        }

        let other = slot.tied_to();
        let holder = other.as_ref().and_then(holder_of);
        // A line within one body pulls it nowhere.
        let other = other.filter(|_| holder.as_ref() != Some(&self.body));
        let has_new_holder = self.ends[1].set_holder(world, id, holder.filter(|_| other.is_some()));
        let is_new = other.as_ref().map(Gd::instance_id) != self.other.as_ref().map(|(id, _)| *id);
        if is_new {
            if other.is_none() {
                slot.line.let_go();
            }
            (self.other, self.probed_at) =
                (other.map(|node| (node.instance_id(), WeakNode::new(node))), None);
            world.resume_ticks(self.body.instance_id());
        }
        has_new_holder || is_new
    }

    fn tick(&mut self, world: &World, tick: Tick) {
        let Some(other) = self.other.as_ref().and_then(|(_, node)| node.get()) else { return };
        if tick.dt <= 0.0 || !self.steps.has_stepped(tick) {
            return;
        }
        let (id, dt) = (self.node.instance_id_unchecked(), tick.dt as f32);
        let places = [&self.node, &other].map(|node| node.get_global_position().glam());
        let ends = [0, 1].map(|end| self.ends[end].read(places[end], tick.is_refresh_for(id), dt));

        let mut guard = self.slot.lock();
        let slot = &mut guard.part;
        let distance = places[0].distance(places[1]);
        if !slot.line.is_holding() && slot.line.length == 0.0 && distance.is_finite() {
            slot.line.length = *slot.measured_length.insert(AUTOMATIC_SLACK * distance);
        }
        let length = slot.line.paid_out().max(distance);
        let has_moved =
            |last: [Vec3; 2]| (0..2).any(|end| last[end].distance(places[end]) > GROUND_TOLERANCE * length);
        let is_stale = |last| tick.is_full_refresh_for(id) || (tick.is_refresh_for(id) && has_moved(last));
        if self.probed_at.is_none_or(is_stale) {
            slot.ground =
                ground::find(&self.body, places, length, &world.waters.with_bottoms(tick, &self.node));
            self.probed_at = Some(places);
        }

        let last_pull = slot.line.pulls()[0];
        slot.line.update(&ends, slot.ground.level(), dt);
        let (pulls, is_broken) = (slot.line.pulls(), slot.line.is_broken());
        drop(guard);
        if pulls[0] != last_pull {
            world.resume_ticks(self.body.instance_id_unchecked());
        }
        self.ends[1].pull(world, id, pulls[1], places[1]);
        if is_broken {
            self.node.call_deferred("emit_signal", vslice!["broke"]);
        }
    }
}
