//! From a body to its wind.
//!
//! That is the wind of its water: a `BuoyancyWater`'s own, or what the method `get_wind` of any other water gives.
//! Failing both, it is that of the nearest `BuoyancyWater`.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use buoyancy_core::wind::{VELOCITY, Wind};
use glam::Vec3;
use godot::classes::PhysicsBody3D;
use godot::prelude::*;

use super::World;
use super::tick::Tick;
use super::water_link::{WaterChoice, WaterLink, is_prefab};
use super::waters::{Entry, WATER_GROUP, WaterNode};
use crate::engine::convert::{ToEngine, ToGlam};
use crate::engine::nodes;
use crate::problems::{Problems, Reporter, excerpt};

const WIND_METHOD: &str = "get_wind";

#[derive(Default)]
pub(super) enum WindLink {
    #[default]
    Unknown,
    Calm,
    /// With the index at which the registry last had it.
    Water(InstanceId, usize),
    Scripted(Rc<ScriptedWind>),
}

/// One body's question to a user's method, and the last answer.
pub(super) struct ScriptedWind {
    water: InstanceId,
    body: InstanceId,
    position: Cell<Vec3>,
    velocity: Cell<Vec3>,
}

/// Users' methods are called as a tick begins, when no node is locked and they may do anything.
#[derive(Default)]
pub(super) struct ScriptedWinds {
    questions: RefCell<Vec<Weak<ScriptedWind>>>,
    reporter: RefCell<Reporter>,
}

impl WindLink {
    /// For a `body` at `position`, whose `water` has just been sampled.
    pub fn read(
        &mut self,
        world: &World,
        tick: Tick,
        water: &WaterLink,
        body: &Gd<PhysicsBody3D>,
        position: Vec3,
    ) -> Wind {
        if matches!(self, Self::Unknown) || tick.is_refresh_for(body.instance_id_unchecked()) {
            self.resolve(world, tick, water, body, position);
        }
        match self {
            Self::Unknown | Self::Calm => Wind::default(),
            Self::Water(node, hint) => {
                world.waters.at(tick).entry_of(*node, hint).and_then(|entry| entry.wind).unwrap_or_default()
            }
            Self::Scripted(question) => {
                question.position.set(position);
                Wind::steady(question.velocity.get())
            }
        }
    }

    fn resolve(
        &mut self,
        world: &World,
        tick: Tick,
        water: &WaterLink,
        body: &Gd<PhysicsBody3D>,
        position: Vec3,
    ) {
        let own = water.scripted_node().or_else(|| water.node_under(&world.waters, tick, position));
        let mut snapshot = world.waters.at(tick);
        if let Some(own) = own {
            if snapshot.entry_of(own, &mut 0).is_some_and(|entry| entry.wind.is_some()) {
                return *self = Self::Water(own, 0);
            } else if nodes::living::<Node>(own).is_some_and(|node| node.has_method(WIND_METHOD)) {
                if !matches!(self, Self::Scripted(question) if question.water == own) {
                    *self =
                        Self::Scripted(world.scripted_winds.add(world, own, body.instance_id(), position));
                }
                return;
            }
        }
        let space = body.get_world_3d().map(|world| world.instance_id());
        let windy = snapshot.entries.iter().filter(|entry| entry.wind.is_some() && entry.world == space);
        let distance = |entry: &&Entry| entry.state.water.center.distance_squared(position);
        let nearest = windy.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        *self = nearest.map_or(Self::Calm, |entry| Self::Water(entry.node, 0));
    }
}

impl ScriptedWinds {
    fn add(&self, world: &World, water: InstanceId, body: InstanceId, position: Vec3) -> Rc<ScriptedWind> {
        world.start_scene_ticks();
        let question =
            Rc::new(ScriptedWind { water, body, position: position.into(), velocity: Cell::default() });
        self.questions.borrow_mut().push(Rc::downgrade(&question));
        question
    }

    pub fn tick(&self, world: &World) {
        self.questions.borrow_mut().retain(|question| question.strong_count() > 0);
        let questions: Vec<_> = self.questions.borrow().iter().filter_map(Weak::upgrade).collect();
        for question in questions {
            let velocity = self.ask(&question).unwrap_or_default();
            if question.velocity.replace(velocity) == Vec3::ZERO && velocity != Vec3::ZERO {
                world.resume_ticks(question.body);
            }
        }
    }

    fn ask(&self, question: &ScriptedWind) -> Option<Vec3> {
        let position = question.position.get().engine();
        let answer = nodes::living::<Node>(question.water)?.try_call(WIND_METHOD, vslice![position]).ok();
        let velocity = answer.as_ref().and_then(|answer| answer.try_to::<Vector3>().ok()).map(ToGlam::glam);
        let velocity = velocity.filter(|velocity| f64::from(velocity.length()) <= VELOCITY[0].max);
        if velocity.is_none() {
            let cause = answer.map_or("cannot be called with one Vector3".into(), |answer| {
                format!("returned {}", excerpt(&answer))
            });
            let (mut problems, most) = (Problems::default(), VELOCITY[0].max);
            let text = format!(
                "{WIND_METHOD} {cause}, so there is no wind. It must take a world position, and return a Vector3 of at \
                 most {most} m/s."
            );
            problems.error(question.water.to_string(), text);
            self.reporter.borrow_mut().report_for(&*nodes::living::<Node>(question.water)?, &problems);
        }
        velocity
    }
}

/// For the editor, where no method is called: the strongest wind that `body` may meet, or `None` if that is not known.
pub fn expected_wind(body: &Gd<Node>, choice: &WaterChoice) -> Option<Wind> {
    if !body.is_inside_tree() {
        return None;
    }
    let chosen = Some(&choice.path).filter(|path| !path.is_empty()).and_then(|path| nodes::find(body, path));
    let has_wind = |node: &Gd<Node>| node.has_method(WIND_METHOD);
    let mut waters: Vec<_> = chosen.into_iter().filter(has_wind).collect();
    if waters.is_empty() {
        waters.extend(body.get_tree().get_nodes_in_group(WATER_GROUP).iter_shared().filter(has_wind));
    }
    let wind_of = |node: Gd<Node>| node.try_dynify::<dyn WaterNode>().ok()?.dyn_bind_mut().wind();
    let winds: Vec<_> = waters.into_iter().map(wind_of).collect::<Option<_>>()?;
    let strongest = winds.into_iter().max_by(|a, b| a.gust_speed().total_cmp(&b.gust_speed()));
    strongest.or_else(|| (!is_prefab(body)).then(Wind::default))
}

/// Warns if that wind is a calm.
pub fn check_wind(wind: Option<Wind>, problems: &mut Problems) {
    if wind.is_some_and(|wind| wind.is_calm()) {
        let text = "The level has no wind. Set wind on the BuoyancyWater, or wind_speed in its waves. Give any other \
                    water a method get_wind(position).";
        problems.warn("no wind", text);
    }
}
