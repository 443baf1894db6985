//! What all part nodes have in common: being fitted to the body above them, and their warnings.

use buoyancy_core::parts::Part;
use glam::{Affine3A, Vec3};
use godot::classes::RigidBody3D;
use godot::classes::notify::Node3DNotification;
use godot::obj::WithBaseField;
use godot::prelude::*;

use super::swing::SwungChildren;
use crate::engine::calls::defer;
use crate::engine::convert::ToEngine;
use crate::engine::nodes;
use crate::engine::settings::in_editor;
use crate::hull::RebuildPolicy;
use crate::nodes::body::BuoyantBody;
use crate::problems::{Problems, Reporter, WarningWatch};
use crate::world::{Fitting, SharedPart, World};

/// A node that stands for one core part. It passes its notifications to [`Self::handle`], and makes
/// its edits through [`Self::edit`].
pub trait PartNode: WithBaseField<Base = Node3D> + Inherits<Node3D> {
    type Part: Part + Default;

    /// For a part that swings its children: from where they rest to where they are.
    const SWING: Option<fn(&Self::Part) -> Affine3A> = None;

    fn mount(&self) -> &Mount<Self::Part>;

    fn mount_mut(&mut self) -> &mut Mount<Self::Part>;

    /// Gives the core part the node's settings, each within its limit.
    fn configure(&self, part: &mut Self::Part, problems: &mut Problems);

    /// Metres from its origin to its lowest point, for a part that works only in the water.
    fn reach(_part: &Self::Part) -> Option<f32> {
        None
    }

    /// The settings that its gizmo shows.
    fn drawn_settings(&self) -> [f64; 3];

    /// What is wrong with it on that body. Unless `is_running`, that includes mere advice.
    fn check_body(_part: &Self::Part, _body: &Gd<RigidBody3D>, _is_running: bool, _problems: &mut Problems) {}

    /// The same for what only the node knows. The core part is not locked meanwhile.
    fn check_node(&self, _body: &Gd<RigidBody3D>, _is_running: bool, _problems: &mut Problems) {}

    fn handle(&mut self, what: Node3DNotification) {
        use Node3DNotification as N;
        match what {
            N::ENTER_TREE | N::EXTENSION_RELOADED if in_editor() => {
                self.base_mut().set_process_internal(true)
            }
            N::INTERNAL_PROCESS => watch_warnings(self),
            N::ENTER_TREE | N::ENABLED | N::DISABLED | N::PAUSED | N::UNPAUSED if !in_editor() => {
                self.on_main_thread(fit)
            }
            N::LOCAL_TRANSFORM_CHANGED => self.on_main_thread(|node, world| {
                node.mount().body.iter().for_each(|body| world.note_part_moved(body.instance_id()));
            }),
            N::EXIT_TREE => self.on_main_thread(unfit),
            N::INTERNAL_PHYSICS_PROCESS => self.on_main_thread(tick),
            N::CHILD_ORDER_CHANGED if Self::SWING.is_some() && self.mount().body.is_some() => {
                self.on_main_thread(|node, _| ask_for_ticks(node))
            }
            _ => {}
        }
    }

    /// Acts at once on the main thread. On another, the action is deferred to the main thread.
    fn on_main_thread(&mut self, act: fn(&mut Self, &World)) {
        match World::get() {
            Some(world) => act(self, world),
            None => defer(&self.to_gd(), move |mut node| node.bind_mut().on_main_thread(act)),
        }
    }

    /// For a part that draws something in a running game.
    fn ask_for_frames(&mut self, world: &World) {
        if world.can_draw() {
            self.base_mut().set_process_internal(true);
        }
    }

    /// Prints why a value was not taken, once.
    fn refuse(&mut self, key: &str, text: &str) {
        let (this, mut problems) = (self.to_gd().upcast::<Node3D>(), Problems::default());
        problems.error(key, text);
        self.mount_mut().reporter.report_for(&this, &problems);
    }

    /// The edit acts on the body's next tick.
    fn edit(&mut self, change: impl FnOnce(&mut Self)) {
        change(self);
        let Some(body) = &self.mount().body else { return };
        let (problems, allows_sleep) = apply_settings(self);
        if !allows_sleep {
            let body = body.instance_id();
            World::run(move |world| world.note_part_edited(body));
        }
        if !problems.is_empty() {
            report_soon::<Self>(self.base().instance_id());
        }
    }

    /// A new core part with the node's settings.
    fn configured(&self) -> Self::Part {
        let mut part = Self::Part::default();
        self.configure(&mut part, &mut Problems::default());
        part
    }

    /// Newtons on the last tick, in world axes.
    fn force(&self) -> Vector3 {
        self.mount().part.lock().force.engine()
    }

    /// What the editor's warning triangle says.
    fn setup_problems(&self) -> Problems {
        let (node, mut problems) = (self.to_gd().upcast::<Node3D>(), Problems::default());
        let mut part = Self::Part::default();
        self.configure(&mut part, &mut problems);
        if let Some(body) = find_body(&node, &mut problems) {
            Self::reach(&part).into_iter().for_each(|reach| check_depth(&node, &body, reach, &mut problems));
            Self::check_body(&part, &body, false, &mut problems);
            self.check_node(&body, false, &mut problems);
        }
        problems
    }
}

#[derive(Default)]
pub struct Mount<P> {
    pub part: SharedPart<P>,
    /// While the part is fitted to it.
    body: Option<Gd<RigidBody3D>>,
    /// Whether that is no BuoyantBody, and so does not step its own parts.
    is_on_plain_body: bool,
    pub(super) children: SwungChildren,
    reporter: Reporter,
    pub warning_watch: WarningWatch,
}

impl<P> Mount<P> {
    /// The body that it is fitted to.
    pub fn body(&self) -> Option<&Gd<RigidBody3D>> {
        self.body.as_ref()
    }
}

impl<P: Part> Mount<P> {
    /// That of the core part.
    pub fn state(&self) -> Vec<f64> {
        self.part.lock().part.save().into_iter().map(f64::from).collect()
    }

    pub fn set_state(&self, state: &[f64]) {
        self.part.lock().part.restore(&state.iter().map(|&value| value as f32).collect::<Vec<_>>());
    }
}

/// Whether a part that lies below `body` in the tree belongs to it, and is not disabled.
pub fn acts_on(part: &Gd<Node>, body: &Gd<RigidBody3D>) -> bool {
    part.clone().try_cast().is_ok_and(|part| body_of(&part).as_ref() == Some(body))
        && nodes::runs_with(part, body.instance_id())
}

/// The nodes of one class that act on `body` in a running game, in the order of the scene tree.
pub fn nodes_of<N: PartNode + Inherits<Node>>(body: &Gd<RigidBody3D>) -> Vec<Gd<N>> {
    let candidates = body.find_children_ex("*").type_(&N::class_id().to_string()).owned(false).done();
    candidates
        .iter_shared()
        .filter(|node| acts_on(node, body))
        .filter_map(|node| node.try_cast().ok())
        .collect()
}

/// The same, each with a new core part that has its settings, and its placement in metres along the body's axes.
pub fn fitted_to<N: PartNode + Inherits<Node>>(body: &Gd<RigidBody3D>) -> Vec<(Gd<N>, N::Part, Affine3A)> {
    let fitted = |part: Gd<N>| {
        let (placement, configured) = (placement_in(&part.clone().upcast(), body)?, part.bind().configured());
        Some((part, configured, placement))
    };
    nodes_of(body).into_iter().filter_map(fitted).collect()
}

/// In metres along the body's axes.
pub fn scaled_placement_in(part: &Gd<Node3D>, body: &Gd<RigidBody3D>) -> Option<Affine3A> {
    Some(nodes::scale_of(body) * nodes::transform_within(part, body.instance_id())?)
        .filter(Affine3A::is_finite)
}

/// The same with no scale.
fn placement_in(part: &Gd<Node3D>, body: &Gd<RigidBody3D>) -> Option<Affine3A> {
    scaled_placement_in(part, body).map(nodes::unscaled)
}

/// The nearest above it.
pub fn body_of(part: &Gd<Node3D>) -> Option<Gd<RigidBody3D>> {
    nodes::body_at(&part.get_parent_node_3d()?)
}

/// Fits it or takes it off, as its place and its process mode say.
fn fit<N: PartNode>(node: &mut N, world: &World) {
    let (this, mut problems) = (node.to_gd().upcast::<Node3D>(), Problems::default());
    let body = this.is_inside_tree().then(|| find_body(&this, &mut problems)).flatten();
    let body = body.filter(|_| nodes::runs_in_play(&this.clone().upcast()));
    node.mount_mut().reporter.report_for(&this, &problems);
    if body == node.mount().body {
        return;
    }
    unfit(node, world);
    let Some(body) = body else { return };
    let (id, body_id) = (this.instance_id(), body.instance_id());
    world.attach(body_id, id, Fitting::on_node(&node.mount().part, this.clone(), body_id, report_soon::<N>));
    node.base_mut().set_notify_local_transform(true);
    node.mount_mut().is_on_plain_body = !body.is_class("BuoyantBody");
    node.mount_mut().body = Some(body);
    ask_for_ticks(node);
    node.edit(|_| {});
}

/// Being told of a tick is costly, so only a part that has work in one is.
fn ask_for_ticks<N: PartNode>(node: &mut N) {
    let swings = N::SWING.is_some() && (node.base().get_child_count() > 0 || node.mount().children.has_any());
    let has_work = node.mount().body.is_some() && (node.mount().is_on_plain_body || swings);
    node.mount_mut().children.forget_list();
    node.base_mut().set_physics_process_internal(has_work);
}

fn tick<N: PartNode>(node: &mut N, world: &World) {
    let mount = node.mount();
    mount.body.iter().filter(|_| mount.is_on_plain_body).for_each(|body| world.step_plain_body(body));
    if let Some(pose) = N::SWING.map(|pose_of| pose_of(&mount.part.lock().part)) {
        // A child's script may hear of its move and call the part, which the guard allows.
        let mut children = std::mem::take(&mut node.mount_mut().children);
        children.show(&node.base_mut(), pose);
        node.mount_mut().children = children;
    }
}

fn unfit<N: PartNode>(node: &mut N, world: &World) {
    if let Some(body) = node.mount_mut().body.take() {
        world.detach(body.instance_id(), node.base().instance_id());
        node.base_mut().set_physics_process_internal(false);
    }
}

/// Returns what is wrong in a running game, and whether the part lets its body sleep.
fn apply_settings<N: PartNode>(node: &N) -> (Problems, bool) {
    let (Mount { part, body, .. }, mut problems) = (node.mount(), Problems::default());
    body.iter().for_each(|body| node.check_node(body, true, &mut problems));
    let part = &mut part.lock().part;
    node.configure(part, &mut problems);
    body.iter().for_each(|body| N::check_body(part, body, true, &mut problems));
    (problems, part.allows_sleep() && !part.catches_wind())
}

/// Looks again once scripts have had their turn, since they may still mend what is wrong.
fn report_soon<N: PartNode>(node: InstanceId) {
    let Ok(node) = Gd::<N>::try_from_instance_id(node) else { return };
    defer(&node, |mut node| {
        let (this, mut node) = (node.clone().upcast::<Node3D>(), node.bind_mut());
        let (problems, _) = apply_settings(&*node);
        node.mount_mut().reporter.report_for(&this, &problems);
    });
}

fn watch_warnings<N: PartNode>(node: &mut N) {
    let this = node.to_gd().upcast::<Node3D>();
    if node.mount_mut().warning_watch.is_due(this.get_process_delta_time()) {
        // Its body may read it in turn, which the guard allows.
        let (own, guard) = (node.to_gd(), node.base_mut());
        let (warnings, drawn) = (own.bind().setup_problems().texts(), own.bind().drawn_settings());
        drop(guard);
        node.mount_mut().warning_watch.show(warnings, this.clone().upcast());
        node.mount_mut().warning_watch.redraw_for(drawn, this);
    }
}

fn find_body(part: &Gd<Node3D>, problems: &mut Problems) -> Option<Gd<RigidBody3D>> {
    let body = body_of(part);
    match &body {
        None => {
            let text = "There is no body above it, so it does nothing. Make it a child of a BuoyantBody, with Top Level off.";
            problems.warn("no body", text);
        }
        // A BuoyantBody has this warning itself.
        Some(body) if !body.is_class("BuoyantBody") => problems.check_thread_group(&part.clone().upcast()),
        Some(_) => {}
    }
    body
}

/// Warns of a part that will be clear of the water.
fn check_depth(part: &Gd<Node3D>, body: &Gd<RigidBody3D>, reach: f32, problems: &mut Problems) {
    let Ok(mut boat) = body.clone().try_cast::<BuoyantBody>() else { return };
    let rest = boat.bind_mut().rest_pose(RebuildPolicy::OnceSettled).rest;
    let Some((rest, place)) = rest.zip(placement_in(part, body)) else { return };
    let height = rest.waterline.up.dot(Vec3::from(place.translation)) - rest.waterline.level;
    if height >= reach {
        let text = format!(
            "It is above the waterline, where it does nothing. Move it {:.2} m down.",
            height + reach
        );
        problems.warn("dry", text);
    }
}
