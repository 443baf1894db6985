//! All the state that nodes share, and the tick that joins a vessel to a body. That is in [`driver`].
//!
//! One static holds it all. Any thread may use [`hulls`] and [`water_inside`]. The [`World`] belongs to the main thread,
//! and other threads hand their work over with [`World::run`].

mod compartments;
mod disturbing;
mod driver;
mod floating;
mod flooding;
mod ground;
mod handle;
mod hull_lift;
mod interiors;
mod land;
mod line_end;
mod lines;
mod load;
mod parts;
pub mod rays;
pub mod reader;
mod scene;
mod scripted_water;
mod sleeping;
pub mod static_parts;
mod steps;
mod stowage;
mod tick;
mod vehicles;
mod water_link;
mod waters;
mod wind_link;
pub mod writer;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use buoyancy_core::drag::DragPreset;
use buoyancy_core::sim::Workspace;
use godot::classes::{DisplayServer, RigidBody3D};
use godot::prelude::*;
use send_wrapper::SendWrapper;

pub use compartments::{CompartmentSlot, Fault, LeakSlot};
pub use driver::Driver;
pub use ground::find_in_editor as ground_in_editor;
pub use hull_lift::{Guess, HullLift, USUAL_FULLNESS};
pub use interiors::water_inside;
pub use land::{Feature, LandRegistry};
pub use lines::{AUTOMATIC_SLACK, LineSlot};
pub use load::{Load, Standing};
pub use parts::{Fitting, SharedPart};
pub use scripted_water::WaterMethods;
pub use sleeping::Sleeper;
pub use steps::StepWatch;
pub use tick::{Clock, REFRESH_TICKS, Tick};
pub use water_link::{WaterChoice, WaterLink, is_prefab};
pub use waters::{WATER_GROUP, WaterNode, WaterRegistry};
pub use wind_link::{check_wind, expected_wind};

use crate::engine::calls::callable;
use crate::engine::settings::{has_physics_thread, wave_gravity};
use crate::hull::{HullCache, HullQueue};
use crate::render::{Assets, DryHulls};
use floating::FloatingBodies;
use interiors::{Interiors, SharedIndex};
use lines::Lines;
use parts::{PartRegistry, Role};
use scene::SceneWatch;
use sleeping::SleepingSet;
use steps::StepCounters;
use vehicles::Vehicles;
use wind_link::ScriptedWinds;

/// Metres in one tick: 15 m/s at 60 ticks a second. A body that moves farther has moved suddenly.
pub const MAX_USUAL_MOVE: f32 = 0.25;

struct Shared {
    hulls: Arc<HullCache>,
    interiors: Arc<SharedIndex>,
    world: SendWrapper<World>,
}

static SHARED: OnceLock<Shared> = OnceLock::new();

/// The thread that calls this is the main thread.
pub fn start() {
    SHARED.get_or_init(|| {
        let world = World::default();
        let (hulls, interiors) = (Arc::clone(&world.hull_queue.cache), Arc::clone(&world.interiors.shared));
        Shared { hulls, interiors, world: SendWrapper::new(world) }
    });
}

/// Lets go of every Godot object, while the engine is still there.
pub fn end() {
    if let Some(world) = World::get() {
        world.hull_queue.clear();
        world.waters.clear();
        world.dry_hulls.take();
        world.interiors.clear();
        world.parts.clear();
        world.plain_bodies.take();
        world.floating.take();
        world.vehicles.take();
        world.lines.take();
        world.scene.take();
        world.sleeping.take();
    }
    hulls().clear();
}

pub fn hulls() -> &'static HullCache {
    &SHARED.get().expect("no class exists before the library has started").hulls
}

fn shared_index() -> &'static SharedIndex {
    &SHARED.get().expect("no class exists before the library has started").interiors
}

/// Whether this thread may read the node's place in the scene. Godot keeps the tree to the main thread.
pub fn can_read(node: &Node) -> bool {
    World::get().is_some() || !node.is_inside_tree()
}

/// Each field is borrowed by itself, and none while a user's script runs.
#[derive(Default)]
pub struct World {
    pub clock: Clock,
    pub waters: WaterRegistry,
    pub land: LandRegistry,
    pub hull_queue: HullQueue,
    pub interiors: Interiors,
    pub dry_hulls: RefCell<DryHulls>,
    pub assets: Assets,
    /// Whether the editor shows the waves moving.
    pub is_previewing_waves: Cell<bool>,
    parts: PartRegistry,
    /// Of the bodies that have parts but do not float.
    plain_bodies: RefCell<HashMap<InstanceId, Driver>>,
    floating: RefCell<FloatingBodies>,
    vehicles: RefCell<Vehicles>,
    lines: RefCell<Lines>,
    /// The bodies that are simulated here only ahead of the peer that has authority over them.
    predicted: RefCell<HashSet<InstanceId>>,
    scripted_winds: ScriptedWinds,
    scene: RefCell<SceneWatch>,
    sleeping: RefCell<SleepingSet>,
    step_counters: StepCounters,
    workspace: Cell<Option<Box<Workspace>>>,
    last_drag: RefCell<Arc<DragPreset>>,
    /// The last frame on which a body came into the scene or moved suddenly.
    sudden_move_frame: Cell<u64>,
    can_draw: OnceCell<bool>,
    wave_gravity: OnceCell<f32>,
    has_physics_thread: OnceCell<bool>,
    has_warned_long_steps: Cell<bool>,
    has_warned_many_wakes: Cell<bool>,
}

impl World {
    /// `None` on any thread but the main one.
    pub fn get() -> Option<&'static Self> {
        SHARED.get().map(|shared| &shared.world).filter(|world| world.valid()).map(|world| &**world)
    }

    /// Calls `action` at once on the main thread. From another, it is deferred to the main thread.
    pub fn run(action: impl Fn(&Self) + Send + Sync + 'static) {
        match Self::get() {
            Some(world) => action(world),
            None => {
                callable("deferred", move || Self::get().into_iter().for_each(&action)).call_deferred(&[])
            }
        }
    }

    /// False in a headless run.
    pub fn can_draw(&self) -> bool {
        *self.can_draw.get_or_init(|| DisplayServer::singleton().get_name() != "headless")
    }

    /// m/s², for wakes and ripples.
    pub fn wave_gravity(&self) -> f32 {
        *self.wave_gravity.get_or_init(|| wave_gravity() as f32)
    }

    fn has_physics_thread(&self) -> bool {
        *self.has_physics_thread.get_or_init(has_physics_thread)
    }

    /// Whether a `BoatWake` acts on `body`.
    pub fn has_wake(&self, body: InstanceId) -> bool {
        self.parts.has(body, |role| matches!(role, Role::Wake(_)))
    }

    /// Whether a `BoatCompartment` does.
    pub fn has_compartments(&self, body: InstanceId) -> bool {
        self.parts.has(body, |role| matches!(role, Role::Compartment(_)))
    }

    /// How many parts and weights do.
    pub fn part_count(&self, body: InstanceId) -> usize {
        self.parts.count(body)
    }

    /// See [`Lines::sideways_pull_on`].
    pub fn sideways_pull_on(&self, body: InstanceId) -> f32 {
        self.lines.borrow().sideways_pull_on(body)
    }

    pub fn set_predicted(&self, body: InstanceId, is_predicted: bool) {
        let mut predicted = self.predicted.borrow_mut();
        if is_predicted {
            predicted.insert(body)
        } else {
            predicted.remove(&body)
        };
    }

    fn is_predicted(&self, body: InstanceId) -> bool {
        self.predicted.borrow().contains(&body)
    }

    /// True once, since the cause is the same for every body.
    pub fn should_warn_long_steps(&self) -> bool {
        !self.has_warned_long_steps.replace(true)
    }

    /// Whether a body has just come or moved suddenly, so that it could be anywhere. It holds for a
    /// second tick, since the physics server hears of a teleport only when the first ends.
    pub fn has_sudden_move(&self, tick: Tick) -> bool {
        tick.frame <= self.sudden_move_frame.get() + 1
    }

    /// Bodies mostly come in runs with the same drag, which then share one copy.
    pub fn share_drag(&self, drag: DragPreset) -> Arc<DragPreset> {
        let mut last = self.last_drag.borrow_mut();
        if **last != drag {
            *last = Arc::new(drag);
        }
        Arc::clone(&last)
    }

    /// Makes a part act on `body` from that body's next tick on. `owner` is the node that it stands for.
    pub fn attach(&self, body: InstanceId, owner: InstanceId, fitting: Fitting) {
        if let (Role::Line(slot), [node, ..], Ok(body)) =
            (&fitting.role, fitting.nodes(), Gd::try_from_instance_id(body))
        {
            self.start_scene_ticks();
            self.lines.borrow_mut().insert(self, node.clone(), body, slot.clone());
        }
        self.parts.insert(body, owner, fitting);
        self.resume_ticks(body);
    }

    pub fn detach(&self, body: InstanceId, owner: InstanceId) {
        self.resume_ticks(body);
        self.lines.borrow_mut().remove(self, owner);
        if self.parts.remove(body, owner) == 0 {
            self.plain_bodies.borrow_mut().remove(&body);
        }
    }

    /// Makes `body` read its parts' places on its next tick.
    pub fn note_part_moved(&self, body: InstanceId) {
        self.parts.note_move(body);
        if self.has_compartments(body) {
            self.resume_ticks(body);
        }
    }

    /// For an edit of one of its parts that must act even if `body` is asleep.
    pub fn note_part_edited(&self, body: InstanceId) {
        self.parts.note_edit(body);
        self.resume_ticks(body);
    }

    /// Steps the parts of a body that is no BuoyantBody. Only the first call in a tick does anything.
    pub fn step_plain_body(&self, body: &Gd<RigidBody3D>) {
        if self.floating.borrow().has(body.instance_id()) {
            return;
        }
        let mut drivers = self.plain_bodies.borrow_mut();
        drivers
            .entry(body.instance_id())
            .or_insert_with(|| Driver::new(self, body.clone()))
            .tick_without_lift(self);
    }

    /// From now on, sees to the static bodies in boats and the vehicles on them.
    pub fn watch_scene(&self) {
        self.scene.borrow().start(self);
    }

    /// From now on, has a turn at the start of each tick.
    fn start_scene_ticks(&self) {
        self.watch_scene();
        self.scene.borrow().start_ticks();
    }

    /// Makes the plain bodies on those layers float on `water`.
    pub fn set_float_mask(&self, water: InstanceId, mask: u32) {
        if mask != 0 {
            self.start_scene_ticks();
        }
        self.floating.borrow_mut().set_mask(water, mask);
    }

    /// Stops a sleeping body's ticks until something disturbs it.
    pub fn suspend_ticks(&self, sleeper: Sleeper) {
        self.sleeping.borrow_mut().insert(sleeper, self);
    }

    /// Does nothing to a body that has its ticks.
    pub fn resume_ticks(&self, body: InstanceId) {
        self.sleeping.borrow_mut().remove(body);
    }
}
