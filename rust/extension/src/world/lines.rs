//! Works out the pull of every line as a tick begins, so that both of its bodies get the same one in their steps.

use std::collections::{BTreeMap, HashMap};

use buoyancy_core::Loads;
use buoyancy_core::parts::line::{End, Ground};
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
/// An end may move by this share of the length before the ground is looked for again on a refresh, and at once.
const GROUND_TOLERANCES: [f32; 2] = [0.03, 0.5];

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
    /// Newtons, while another peer simulates its boat. Only that peer can then break it.
    pub told_tension: Option<f32>,
    /// Whether that peer has chosen its other end, and no script here has.
    pub is_tied_by_peer: bool,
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

    /// One that has been cast off is saved as broken, so that loading a level does not moor its boat again.
    fn save(&self) -> Vec<f32> {
        let mut line = self.line;
        if self.path.is_empty() || self.other_end.is_some_and(|other| !other.lookup_validity()) {
            line.cut();
        }
        line.save()
    }

    fn restore(&mut self, state: &[f32]) {
        self.line.restore(state);
    }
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
        // A boat that is carried into another level ties up to what its path leads to there.
        slot.lock().part.other_end.take_if(|other| !other.lookup_validity());
        ends[0].set_holder(world, id, Some(body.clone()));
        let steps = StepWatch::new(world, &node);
        self.all.insert(id, Tie { node, body, slot, other: None, ends, probed_at: None, steps });
        self.has_new_holders = true;
    }

    /// Does nothing for a node that is no line.
    pub fn remove(&mut self, world: &World, node: InstanceId) {
        if let Some(mut tie) = self.all.remove(&node) {
            tie.slot.lock().part.line.let_go();
            tie.ends.iter().filter(|_| tie.other.is_some()).for_each(LineEnd::let_go);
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

    /// The most newtons with which any line pulled `body` sideways on the last tick.
    pub fn sideways_pull_on(&self, body: InstanceId) -> f32 {
        let ends = self.all.values().flat_map(|tie| [(tie, 0), (tie, 1)]);
        let own = ends.filter(|(tie, end)| tie.ends[*end].holder() == Some(body));
        own.map(|(tie, end)| tie.slot.lock().part.line.pulls()[end].with_y(0.0).length()).fold(0.0, f32::max)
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
    /// Follows the line's path if that has led nowhere yet. Returns the node that it is to hold on to.
    fn follow_path(&self) -> Option<InstanceId> {
        let slot = &mut self.slot.lock().part;
        if slot.other_end.is_none() && !slot.path.is_empty() {
            let found = nodes::find(&self.node, &NodePath::from(&slot.path));
            slot.other_end = found.filter(|node| node.is_class("Node3D")).map(|node| node.instance_id());
        }
        slot.other_end.filter(|_| !slot.line.is_broken())
    }

    /// Returns whether it now holds on to another node or body.
    fn find_other_end(&mut self, world: &World, tick: Tick) -> bool {
        let (id, wanted) = (self.node.instance_id_unchecked(), self.follow_path());
        let is_current =
            self.other.as_ref().is_some_and(|(held, node)| Some(*held) == wanted && node.get().is_some());
        // A refresh notices a node that has been moved to another body.
        if is_current && !tick.is_refresh_for(id) {
            return false;
        }
        // A line within one body pulls it nowhere.
        let other =
            wanted.and_then(nodes::living).filter(|node| nodes::body_at(node).as_ref() != Some(&self.body));
        if self.other.as_ref().is_some_and(|(held, _)| other.as_ref().map(Gd::instance_id) != Some(*held)) {
            self.ends.iter().for_each(LineEnd::let_go);
        }
        self.ends[1].set_holder(world, id, other.as_ref().and_then(nodes::body_at)) | self.hold(world, other)
    }

    /// Returns whether that is a change.
    fn hold(&mut self, world: &World, other: Option<Gd<Node3D>>) -> bool {
        if other.as_ref().map(Gd::instance_id) == self.other.as_ref().map(|(held, _)| *held) {
            return false;
        } else if other.is_none() {
            self.slot.lock().part.line.let_go();
        }
        (self.other, self.probed_at) = (other.map(|node| (node.instance_id(), WeakNode::new(node))), None);
        world.resume_ticks(self.body.instance_id());
        true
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
        let is_stale = |last: [Vec3; 2]| {
            let moved = last[0].distance(places[0]).max(last[1].distance(places[1])) / length;
            tick.is_full_refresh_for(id) || moved > GROUND_TOLERANCES[usize::from(!tick.is_refresh_for(id))]
        };
        if self.probed_at.is_none_or(is_stale) {
            slot.ground =
                ground::find(&self.body, places, length, &world.waters.with_bottoms(tick, &self.node));
            self.probed_at = Some(places);
        }

        let last_pull = slot.line.pulls()[0];
        let may_pull = match slot.told_tension {
            Some(tension) => follow(slot, tension, &self.ends, &ends, world, dt),
            None => {
                slot.line.update(&ends, slot.ground.level(), dt);
                true
            }
        };
        let line = slot.line;
        drop(guard);
        if line.pulls()[0] != last_pull {
            world.resume_ticks(self.body.instance_id_unchecked());
        }
        self.ends[1].pull(world, id, if may_pull { line.pull_on(1) } else { Pull::default() }, places[1]);
        if line.is_broken() {
            self.node.call_deferred("emit_signal", vslice!["broke"]);
        }
    }
}

/// Updates a line whose boat another peer simulates, and returns whether it may pull on its other end.
fn follow(
    slot: &mut LineSlot,
    tension: f32,
    holders: &[LineEnd; 2],
    ends: &[End; 2],
    world: &World,
    dt: f32,
) -> bool {
    let break_force = std::mem::take(&mut slot.line.break_force);
    slot.line.update(ends, slot.ground.level(), dt);
    slot.line.break_force = break_force;
    // No packet may say how hard a body that is simulated here is pulled, or tie a line to one.
    let is_other_ours =
        holders[1].holder().is_some_and(|body| !holders[1].is_held() && !world.is_predicted(body));
    if !is_other_ours && holders.iter().any(LineEnd::is_held) {
        slot.line.set_tension(ends, tension);
    }
    !(is_other_ours && slot.is_tied_by_peer)
}
