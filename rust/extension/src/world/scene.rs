//! Finds the nodes that are not the addon's own but that it acts on, and gives them their tick. Lines and
//! users' winds have theirs here too, since it comes before that of any node.

use std::cell::{Cell, OnceCell};

use godot::classes::{Engine, StaticBody3D, VehicleBody3D};
use godot::prelude::*;

use super::{World, static_parts};

/// It does nothing until a game has a `BuoyantBody`, a `BoatLine`, or a water with a `float_mask`.
#[derive(Default)]
pub(super) struct SceneWatch {
    listener: OnceCell<Gd<BuoyancyInternalSceneListener>>,
    is_ticking: Cell<bool>,
}

/// What the tree's signals are connected to.
#[derive(GodotClass)]
#[class(init, internal, base = RefCounted)]
struct BuoyancyInternalSceneListener;

#[godot_api]
impl BuoyancyInternalSceneListener {
    #[func]
    fn on_node_added(&self, node: Gd<Node>) {
        let Some(world) =
            World::get().filter(|_| node.clone().try_cast::<godot::classes::PhysicsBody3D>().is_ok())
        else {
            return;
        };
        if let Ok(part) = node.clone().try_cast::<StaticBody3D>() {
            return static_parts::keep_from_boat(part);
        }
        add_vehicle(world, &node);
        world.floating.borrow_mut().add(node);
    }

    #[func]
    fn on_tick(&self) {
        let (Some(world), Some(root)) = (World::get(), root()) else { return };
        if !root.get_tree().is_paused() {
            world.scripted_winds.tick(world);
            let tick = world.clock.tick(&root);
            world.lines.borrow_mut().tick(world, tick);
            world.vehicles.borrow_mut().tick(world, tick);
            world.floating.borrow_mut().tick(world, tick);
        }
        // Scripts have yet to move the waters, or pause the game, in this tick.
        world.waters.invalidate();
        world.clock.forget();
    }
}

impl SceneWatch {
    pub fn start(&self, world: &World) {
        let Some(root) = root().filter(|_| self.listener.get().is_none()) else { return };
        let listener = self.listener.get_or_init(BuoyancyInternalSceneListener::new_gd);
        root.get_tree().connect("node_added", &listener.callable("on_node_added"));
        nodes_of_class("VehicleBody3D").for_each(|node| add_vehicle(world, &node));
    }

    /// After [`Self::start`], when there is first anything to tick.
    pub fn start_ticks(&self) {
        if let Some((listener, root)) = self.listener.get().zip(root())
            && !self.is_ticking.replace(true)
        {
            root.get_tree().connect("physics_frame", &listener.callable("on_tick"));
        }
    }
}

/// Every such node of the game.
pub(super) fn nodes_of_class(class: &str) -> impl Iterator<Item = Gd<Node>> + use<> {
    let found = root().map(|root| root.find_children_ex("*").type_(class).owned(false).done());
    let found: Vec<_> =
        found.unwrap_or_default().iter_shared().filter(|node| node.is_inside_tree()).collect();
    found.into_iter()
}

fn add_vehicle(world: &World, node: &Gd<Node>) {
    if let Ok(vehicle) = node.clone().try_cast::<VehicleBody3D>() {
        world.vehicles.borrow_mut().add(vehicle);
        world.scene.borrow().start_ticks();
    }
}

fn root() -> Option<Gd<Node>> {
    let tree = Engine::singleton().get_main_loop()?.try_cast::<SceneTree>().ok()?;
    Some(tree.get_root()?.upcast())
}
