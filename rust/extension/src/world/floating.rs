//! Bodies that are no `BuoyantBody`, and float because a water's `float_mask` has one of their layers.

use std::collections::BTreeMap;

use buoyancy_core::drag::DragPreset;
use godot::classes::PhysicsBody3D;
use godot::prelude::*;

use super::driver::Driver;
use super::handle::BodyKind;
use super::hull_lift::{Guess, HullLift, LIFT};
use super::tick::Tick;
use super::water_link::WaterChoice;
use super::{World, scene};
use crate::hull::{HullKeeper, MAX_MISS, Subject};
use crate::problems::{Problems, Reporter};

/// It is empty while no water has a mask.
#[derive(Default)]
pub(super) struct FloatingBodies {
    masks: BTreeMap<InstanceId, u32>,
    /// Every body of the game that forces can move, since any may change its layers.
    bodies: BTreeMap<InstanceId, Candidate>,
    /// Those that are on a masked layer.
    afloat: BTreeMap<InstanceId, Box<FloatingBody>>,
}

struct Candidate {
    node: Gd<PhysicsBody3D>,
    /// Whether it must be looked at in the next tick, and not only on its refresh.
    is_due: bool,
}

struct FloatingBody {
    driver: Driver,
    keeper: HullKeeper,
    lift: HullLift,
    has_run: bool,
    is_wet: bool,
    is_disabled: bool,
    reporter: Reporter,
}

impl FloatingBodies {
    pub fn has(&self, body: InstanceId) -> bool {
        self.afloat.contains_key(&body)
    }

    pub fn set_mask(&mut self, water: InstanceId, mask: u32) {
        let was_empty = self.masks.is_empty();
        self.masks.insert(water, mask);
        self.masks.retain(|_, mask| *mask != 0);
        if was_empty && mask != 0 {
            scene::nodes_of_class("PhysicsBody3D").for_each(|node| self.add(node));
        }
        self.bodies.values_mut().for_each(|body| body.is_due = true);
    }

    /// Takes any node that has entered the tree.
    pub fn add(&mut self, node: Gd<Node>) {
        if !self.masks.is_empty() && !node.is_class("BuoyantBody") && BodyKind::of(node.clone()).is_some() {
            // It may have come from another space.
            self.afloat.remove(&node.instance_id()).into_iter().for_each(FloatingBody::end);
            self.bodies.insert(node.instance_id(), Candidate { node: node.cast(), is_due: true });
        }
    }

    pub fn tick(&mut self, world: &World, tick: Tick) {
        let Self { masks, bodies, afloat } = self;
        let layers = masks.values().fold(0, |all, mask| all | mask);
        bodies.retain(|&id, Candidate { node, is_due }| {
            if !std::mem::take(is_due) && !tick.is_refresh_for(id) {
                return true;
            }
            let is_there = is_in_tree(node);
            if !is_there || node.get_collision_layer() & layers == 0 {
                afloat.remove(&id).into_iter().for_each(FloatingBody::end);
            } else if !afloat.contains_key(&id) {
                afloat.extend(
                    BodyKind::of(node.clone().upcast()).map(|kind| (id, FloatingBody::new(world, kind))),
                );
                world.plain_bodies.borrow_mut().remove(&id).into_iter().for_each(Driver::release);
            }
            is_there && layers != 0
        });
        afloat.extract_if(.., |_, body| !is_in_tree(body.driver.node())).for_each(|(_, body)| body.end());
        afloat.values_mut().for_each(|body| body.tick(world));
    }
}

fn is_in_tree(node: &Gd<PhysicsBody3D>) -> bool {
    node.is_instance_valid() && node.is_inside_tree()
}

impl FloatingBody {
    fn new(world: &World, kind: BodyKind) -> Box<Self> {
        let mut driver = Driver::for_guest(world, kind);
        driver.vessel.set_drag(world.share_drag(DragPreset::default()));
        let (keeper, lift, reporter) = Default::default();
        Box::new(Self { driver, keeper, lift, has_run: false, is_wet: false, is_disabled: false, reporter })
    }

    fn end(self: Box<Self>) {
        if self.driver.node().is_instance_valid() {
            self.driver.release();
        }
    }

    fn tick(&mut self, world: &World) {
        // The bones of every character that is still on its feet are frozen.
        let is_disabled = self.driver.is_frozen() || !self.driver.node().can_process();
        let was_disabled = std::mem::replace(&mut self.is_disabled, is_disabled);
        if self.is_disabled {
            return if !was_disabled {
                self.driver.disable()
            };
        }
        let Some(tick) = self.driver.begin(world) else { return };
        let is_refresh = tick.is_refresh_for(self.driver.node().instance_id_unchecked());
        let is_stale = !self.has_run
            || was_disabled
            || self.driver.must_refresh()
            || (is_refresh && !self.looks_unchanged(world));
        if is_stale {
            if !std::mem::replace(&mut self.has_run, true) {
                self.keeper.try_at_once(&self.subject(), LIFT, &world.hull_queue);
            }
            self.keeper.look_again(self.subject(), LIFT);
        }
        if self.keeper.advance(&world.hull_queue) | is_stale {
            self.refresh(world, tick);
        }
        if is_stale || is_refresh {
            let node = self.driver.node().clone();
            self.driver.water.use_masked(&node, node.get_collision_layer());
        } else if !self.is_wet && self.driver.is_idle() {
            // Water that rises to it is noticed on a refresh.
            return;
        }
        let mut problems = Problems::default();
        self.is_wet = self.driver.tick(world, tick, &mut problems).is_some_and(|step| step.immersion.wet);
        self.reporter.report_for(self.driver.node(), &problems);
    }

    fn subject(&self) -> Subject {
        Subject { body: self.driver.node().clone().upcast(), model: NodePath::default() }
    }

    fn looks_unchanged(&self, world: &World) -> bool {
        self.driver.looks_unchanged() && self.keeper.looks_unchanged(&self.subject(), &world.hull_queue.cache)
    }

    fn refresh(&mut self, world: &World, tick: Tick) {
        let (must_wake, node) = (self.driver.refresh(world), self.driver.node().clone());
        let guess = || {
            let water = WaterChoice::default().still_water(&node.clone().upcast());
            Guess { water, relative_density: None, dt: tick.dt as f32 }
        };
        if self.lift.apply(&mut self.driver, &self.keeper, must_wake, guess) {
            self.driver.vessel.set_drag(world.share_drag(DragPreset::default()));
        }
        if let Some(miss) = self.keeper.hull().map(|shared| shared.miss()).filter(|&miss| miss > MAX_MISS) {
            let mut problems = Problems::default();
            let text = format!(
                "It floats by a water's float_mask, and its displacement may be {:.0}% off, since its shapes are too \
                 intricate or too thin. Give it simpler ones, or make it a BuoyantBody with a hull_mesh.",
                100.0 * miss
            );
            problems.warn("inexact", text);
            self.reporter.report_for(&node, &problems);
        }
    }
}
