//! `BuoyantBody`: a rigid body that floats.
//!
//! This file is the class as users see it. Its tick is in `lifecycle.rs`, which hands the work to
//! `world/driver.rs`. The rules for floaters and damping are in the core's `floaters.rs`.

mod floater_nodes;
mod lifecycle;
mod queries;
mod rest_pose;
mod settings;
mod shape;
mod simulation;
mod status;
mod under_way;
mod warnings;
mod windage;

use buoyancy_core::drag::{self as drag_limits, DragPreset};
use buoyancy_core::floaters::{FLOATING_POWER, MAX_DEPTH, REST_DEPTH};
use buoyancy_core::hull::RELATIVE_DENSITY;
use buoyancy_core::parts::windage::WINDAGE;
use buoyancy_core::statics::Waterline;
use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::classes::{IRigidBody3D, RigidBody3D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use super::drag_preset::BuoyancyDragPreset;
use crate::engine::calls::defer;
use crate::engine::convert::ToEngine;
use crate::engine::nodes;
use crate::engine::settings::{hide_from_inspector, in_editor};
use crate::hull::RebuildPolicy;
use crate::problems::{Problems, Reporter};
use crate::world::{self, WaterChoice, WaterMethods, World};
use floater_nodes::FloaterPaths;
use rest_pose::RestPoseCache;
pub use rest_pose::{FIND_WATER_ABOARD, RestPose, RestPoseInputs, WaterAboard};
use settings::Settings;
use shape::Shape;
use simulation::Simulation;
use status::Status;
use warnings::EditorWatch;

/// A rigid body that floats.
///
/// On each physics tick, every floater that is under water is pushed up in proportion to its
/// depth. A crate is its own floater; a boat has markers at bow, stern, port and starboard.
/// Give it a real [member RigidBody3D.mass] and a [member rest_depth], and add a [BuoyancyWater] to
/// the level.
///
/// With [member lift_model] set to Hull it needs no floaters: it floats by
/// Archimedes' principle, from its own shape and its mass.
///
/// The body sets its own [member RigidBody3D.linear_damp] and [member RigidBody3D.angular_damp]
/// when it enters or leaves the water; edit the drag values instead. A script on it may define
/// `_ready`, `_physics_process` and `_integrate_forces` as usual.
#[derive(GodotClass)]
#[class(tool, init, base = RigidBody3D)]
pub struct BuoyantBody {
    /// What holds the body up: [constant LIFT_FLOATERS] or [constant LIFT_HULL].
    #[export(enum = (Floaters = 0, Hull = 1))]
    #[var(set)]
    lift_model: i64,

    /// Above 0, sets [member RigidBody3D.mass] from the hull's volume. 1 is fresh water, and pine
    /// is 0.5. The air in a boat counts as part of its hull, so a boat is about 0.1 to 0.3.
    #[export(range = (0.0, 2.0, 0.001, or_greater))]
    #[var(set)]
    #[init(val = RELATIVE_DENSITY.default)]
    relative_density: f64,

    /// A [MeshInstance3D] or an imported model inside this body, from which its hull is derived.
    /// The model may be open, leaky, inside out or in overlapping parts; its hidden children are
    /// left out. If empty, the hull comes from the collision shapes. With floaters, it serves to
    /// keep water from being drawn inside the boat.
    #[export]
    #[var(set, hint = NODE_PATH_VALID_TYPES, hint_string = "Node3D")]
    hull_mesh: NodePath,

    /// The points that the water pushes up: Node3Ds inside this body, such as markers on the bottom
    /// of a hull. If the list is empty, the body's origin is the one floater. Floaters that are
    /// moved, added or freed at run time are noticed within 8 physics ticks.
    #[export_group(name = "Floaters")]
    #[export]
    #[var(set)]
    floaters: FloaterPaths,

    /// Above 0, the floaters rest this far below the surface at any mass, and
    /// [member floating_power] is not used.
    #[export(range = (0.0, 2.0, 0.001, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = REST_DEPTH.default)]
    rest_depth: f64,

    /// The upward force on each floater, in newtons per metre of depth. It must grow with the
    /// body's mass, so [member rest_depth] is usually easier.
    #[export(range = (0.0, 1000.0, 0.001, or_greater, suffix = "N/m"))]
    #[var(set)]
    #[init(val = FLOATING_POWER.default)]
    floating_power: f64,

    /// Lift stops growing below this depth, so that an overloaded boat sinks and one released from
    /// deep down does not leap out. 0 means three times [member rest_depth] if that is set, and
    /// otherwise no limit.
    #[export(range = (0.0, 5.0, 0.001, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = MAX_DEPTH.default)]
    max_depth: f64,

    /// The water to float on: a [BuoyancyWater], or any Node3D, whose global Y is then the water
    /// level. If empty, the body floats on whichever water of the group `buoyancy_water` it is in.
    /// Every [BuoyancyWater] is in that group.
    #[export_group(name = "Water")]
    #[export]
    #[var(set)]
    water_height_node: NodePath,

    /// For an ocean of your own: the name of a method of [member water_height_node] that takes a
    /// world position (Vector3) and returns the world height of the surface there (float).
    #[export]
    #[var(set)]
    water_height_method: StringName,

    /// A faster form of [member water_height_method], used in its place: it takes a
    /// PackedVector3Array and returns an array with one height for each position.
    #[export]
    #[var(set)]
    water_heights_method: StringName,

    /// The name of a method of [member water_height_node] that takes a world position and returns
    /// the water's velocity there (Vector3), so that currents carry the body.
    #[export]
    #[var(set)]
    water_velocity_method: StringName,

    /// A faster form of [member water_velocity_method], used in its place: it takes a
    /// PackedVector3Array and returns an array with one velocity for each position.
    #[export]
    #[var(set)]
    water_velocities_method: StringName,

    /// Takes the place of the four drag values, and adds drag along the body's own axes. Quick Load
    /// offers crate, buoy, raft, boat and ship.
    #[export_group(name = "Drag")]
    #[export]
    #[var(set)]
    drag_preset: Option<Gd<BuoyancyDragPreset>>,

    /// Linear damping while the body is in the water, relative to the water.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "/s"))]
    #[var(set)]
    #[init(val = drag_limits::UNDERWATER_DRAG.default)]
    underwater_drag: f64,

    /// Angular damping while the body is in the water.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "/s"))]
    #[var(set)]
    #[init(val = drag_limits::UNDERWATER_ANGULAR_DRAG.default)]
    underwater_angular_drag: f64,

    /// Linear damping while the body is out of the water. The project's default is not added.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "/s"))]
    #[var(set)]
    #[init(val = drag_limits::AIR_DRAG.default)]
    air_drag: f64,

    /// Angular damping while the body is out of the water. The project's default is not added.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "/s"))]
    #[var(set)]
    #[init(val = drag_limits::AIR_ANGULAR_DRAG.default)]
    air_angular_drag: f64,

    /// The area that the body shows to the wind from the side, above the water. With it a boat drifts downwind, and one
    /// that is moored by its bow swings to face the wind. At 0 the wind pushes only its [BoatSail]s.
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m²"))]
    #[var(set)]
    #[init(val = WINDAGE.default)]
    windage: f64,

    /// Present while the body is in the tree of a running game.
    simulation: Option<Simulation>,
    /// Something has been edited since the simulation last read the settings.
    is_edited: bool,
    status: Status,
    shape: Shape,
    rest_pose: RestPoseCache,
    reporter: Reporter,
    watch: Option<Box<EditorWatch>>,
    base: Base<RigidBody3D>,
}

#[godot_api]
impl IRigidBody3D for BuoyantBody {
    // A script on the node would silence `physics_process` and the other virtuals. Notifications
    // always arrive, and the internal one survives the script's `set_physics_process(false)`.
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as N;
        match what {
            N::INTERNAL_PHYSICS_PROCESS => self.on_main_thread(Self::tick),
            N::ENTER_TREE | N::EXTENSION_RELOADED if in_editor() => {
                self.base_mut().set_process_internal(true)
            }
            N::INTERNAL_PROCESS => self.watch_warnings(),
            N::ENTER_TREE => self.on_main_thread(Self::start),
            N::READY => self.refresh_shape(true),
            N::EXIT_TREE => self.on_main_thread(Self::stop),
            N::CHILD_ORDER_CHANGED | N::ENABLED => self.edit(|_| {}),
            N::DISABLED => self.edit(|body| body.simulation.iter_mut().for_each(|run| run.driver.disable())),
            N::PAUSED => self.status.was_paused = self.base().get_tree().is_paused(),
            N::UNPAUSED => self.on_main_thread(Self::end_pause),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.watch.as_ref().map(|watch| watch.warnings.shown()).unwrap_or_default()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let applies = match property.property_name.to_string().as_str() {
            "linear_damp" | "linear_damp_mode" | "angular_damp" | "angular_damp_mode" => {
                property.usage |= PropertyUsageFlags::READ_ONLY;
                true
            }
            "mass" if self.relative_density > 0.0 => {
                property.usage |= PropertyUsageFlags::READ_ONLY;
                true
            }
            "floaters" | "rest_depth" | "max_depth" => !self.uses_hull(),
            "floating_power" => !self.uses_hull() && self.rest_depth <= 0.0,
            "relative_density" => self.uses_hull() || self.relative_density != 0.0,
            "water_height_method"
            | "water_heights_method"
            | "water_velocity_method"
            | "water_velocities_method" => {
                !self.water_height_node.is_empty() || self.water_choice().methods.any_is_named()
            }
            "underwater_drag" | "underwater_angular_drag" => self.drag_preset.is_none() && !self.uses_hull(),
            "air_drag" | "air_angular_drag" => self.drag_preset.is_none(),
            _ => true,
        };
        if !applies {
            hide_from_inspector(property);
        }
    }
}

#[godot_api]
impl BuoyantBody {
    /// The water pushes up each of [member floaters] in proportion to its depth. Cheap and easy to tune.
    #[constant]
    pub const LIFT_FLOATERS: i64 = settings::LIFT_FLOATERS;

    /// The water presses on the body's hull, and drags, lifts and slams each wet face of it.
    #[constant]
    pub const LIFT_HULL: i64 = settings::LIFT_HULL;

    /// Emitted when the body goes from dry to wet. Like the other signals, it is emitted after all
    /// nodes have had their physics tick, so a handler may edit the body or call `queue_free`.
    #[signal]
    fn entered_water();

    /// Emitted when the last wet part of the body leaves the water.
    #[signal]
    fn exited_water();

    /// Emitted when part of the body hits the water at 1 m/s or more, at most four times a second.
    /// `point` is on the surface, in world space, and `speed` is in m/s, relative to the water.
    #[signal]
    fn splashed(point: Vector3, speed: f64);

    /// Emitted when the body has lain in the water on its side or upside down, more than 70° from
    /// upright, for 2 seconds. It is not emitted again until [signal righted] has been.
    #[signal]
    fn capsized();

    /// Emitted when a capsized body has been within 45° of upright, in the water, for 2 seconds.
    #[signal]
    fn righted();

    /// Emitted when the body has been wholly under water for 2 seconds, and is too heavy to come up, with the water
    /// in its [BoatCompartment]s. A submarine's ballast does not count. It is not emitted again until the body has
    /// been light enough to float.
    #[signal]
    fn sank();

    /// Returns `true` if any part of the body was under water on the last physics tick.
    #[func]
    pub fn is_in_water(&self) -> bool {
        self.status.immersion.wet
    }

    /// Returns how many floaters were under water on the last physics tick.
    #[func]
    fn get_submerged_floater_count(&self) -> i64 {
        self.status.immersion.wet_floaters as i64
    }

    /// Returns how much of the hull was under water on the last physics tick, in m³. With floaters
    /// it is 0.
    #[func]
    fn get_submerged_volume(&self) -> f64 {
        self.status.immersion.volume.into()
    }

    /// Returns the force that the water put on the body on the last physics tick, in newtons along
    /// the world's axes. Damping is not part of it.
    #[func]
    fn get_water_force(&self) -> Vector3 {
        self.status.water_force.engine()
    }

    /// Returns what the editor's warning triangle says about this body, each entry with its cause
    /// and its remedy.
    #[func]
    fn get_setup_warnings(&mut self) -> PackedStringArray {
        if !self.may_read_scene("get_setup_warnings") {
            return PackedStringArray::new();
        }
        warnings::check_setup(&self.settings(), &mut self.shape, &mut self.rest_pose, RebuildPolicy::AtOnce)
            .texts()
    }

    #[func]
    fn set_lift_model(&mut self, model: i64) {
        self.edit_hull(|body| body.lift_model = model);
        self.edit_drag(|_| {});
        self.show_other_fields(true);
    }

    #[func]
    fn set_relative_density(&mut self, value: f64) {
        let switches = (value > 0.0) != (self.relative_density > 0.0);
        self.edit_hull(|body| body.relative_density = value);
        self.show_other_fields(switches);
    }

    #[func]
    fn set_hull_mesh(&mut self, path: NodePath) {
        self.edit_hull(|body| body.hull_mesh = path);
    }

    #[func]
    fn set_floaters(&mut self, paths: FloaterPaths) {
        self.edit(|body| body.floaters = paths);
    }

    #[func]
    fn set_rest_depth(&mut self, value: f64) {
        let switches = (value > 0.0) != (self.rest_depth > 0.0);
        self.edit(|body| body.rest_depth = value);
        self.show_other_fields(switches);
    }

    #[func]
    fn set_floating_power(&mut self, value: f64) {
        self.edit(|body| body.floating_power = value);
    }

    #[func]
    fn set_max_depth(&mut self, value: f64) {
        self.edit(|body| body.max_depth = value);
    }

    #[func]
    fn set_water_height_node(&mut self, path: NodePath) {
        self.edit(|body| body.water_height_node = path);
        self.show_other_fields(true);
    }

    #[func]
    fn set_water_height_method(&mut self, name: StringName) {
        self.edit(|body| body.water_height_method = name);
    }

    #[func]
    fn set_water_heights_method(&mut self, name: StringName) {
        self.edit(|body| body.water_heights_method = name);
    }

    #[func]
    fn set_water_velocity_method(&mut self, name: StringName) {
        self.edit(|body| body.water_velocity_method = name);
    }

    #[func]
    fn set_water_velocities_method(&mut self, name: StringName) {
        self.edit(|body| body.water_velocities_method = name);
    }

    #[func]
    fn set_drag_preset(&mut self, preset: Option<Gd<BuoyancyDragPreset>>) {
        self.edit_drag(|body| body.drag_preset = preset);
        self.show_other_fields(true);
    }

    #[func]
    fn set_underwater_drag(&mut self, value: f64) {
        self.edit_drag(|body| body.underwater_drag = value);
    }

    #[func]
    fn set_underwater_angular_drag(&mut self, value: f64) {
        self.edit_drag(|body| body.underwater_angular_drag = value);
    }

    #[func]
    fn set_air_drag(&mut self, value: f64) {
        self.edit_drag(|body| body.air_drag = value);
    }

    #[func]
    fn set_air_angular_drag(&mut self, value: f64) {
        self.edit_drag(|body| body.air_angular_drag = value);
    }

    #[func]
    fn set_windage(&mut self, value: f64) {
        self.edit(|body| body.windage = value);
    }
}

impl BuoyantBody {
    /// Which water the body is set to float on.
    pub fn water_choice(&self) -> WaterChoice {
        let methods = WaterMethods {
            height: self.water_height_method.clone(),
            heights: self.water_heights_method.clone(),
            velocity: self.water_velocity_method.clone(),
            velocities: self.water_velocities_method.clone(),
        };
        WaterChoice { path: self.water_height_node.clone(), methods }
    }

    /// The damping, per second, that the engine applies while it is wet.
    pub fn wet_damping(&self) -> f32 {
        let settings = self.settings();
        settings.damping(&settings.drag(&mut Problems::default()), true).linear
    }

    /// For a body that is given a new pose and motion from outside.
    pub fn resume(&mut self) {
        self.edit(|body| body.simulation.iter_mut().for_each(|simulation| simulation.driver.resume()));
    }

    pub fn rest_pose(&mut self, policy: RebuildPolicy) -> RestPose {
        self.rest_pose.get(&self.settings(), &mut self.shape, policy).clone()
    }

    /// The global transform at which the body lies on its water with that waterline.
    pub fn rest_transform(&self, waterline: &Waterline) -> Transform3D {
        rest_pose::rest_transform(&self.settings(), waterline)
    }

    /// From metres along the body's axes to its own space.
    pub fn unscaled(&self, point: Vec3) -> Vector3 {
        nodes::scale_of(&self.base()).inverse().transform_point3(point).engine()
    }

    fn uses_hull(&self) -> bool {
        self.lift_model == Self::LIFT_HULL
    }

    fn settings(&self) -> Settings {
        let mut own_drag = DragPreset::default();
        (own_drag.underwater_drag, own_drag.underwater_angular_drag) =
            (self.underwater_drag, self.underwater_angular_drag);
        (own_drag.air_drag, own_drag.air_angular_drag) = (self.air_drag, self.air_angular_drag);
        Settings {
            node: self.to_gd().upcast(),
            lift_model: self.lift_model,
            relative_density: self.relative_density,
            hull_mesh: self.hull_mesh.clone(),
            floaters: self.floaters.clone(),
            floating_power: self.floating_power,
            rest_depth: self.rest_depth,
            max_depth: self.max_depth,
            water: self.water_choice(),
            drag_preset: self.drag_preset.clone(),
            own_drag,
            windage: self.windage,
        }
    }

    fn edit(&mut self, change: impl FnOnce(&mut Self)) {
        change(self);
        self.is_edited = true;
        if self.simulation.as_ref().is_some_and(|simulation| simulation.is_suspended) {
            let id = self.base().instance_id();
            World::run(move |world| world.resume_ticks(id));
        }
    }

    /// The mass follows at once, unless the body's shapes may not be there yet.
    fn edit_hull(&mut self, change: impl FnOnce(&mut Self)) {
        let model = self.hull_mesh.clone();
        self.edit(change);
        if self.base().is_node_ready() {
            self.refresh_shape(self.hull_mesh != model);
        }
    }

    /// The damping follows at once.
    fn edit_drag(&mut self, change: impl FnOnce(&mut Self)) {
        change(self);
        match self.simulation {
            Some(_) => self.on_main_thread(Self::reload_drag),
            None => self.is_edited = true,
        }
    }

    fn refresh_shape(&mut self, has_new_model: bool) {
        if world::can_read(&self.base()) {
            self.shape.refresh_after_edit(&self.settings(), has_new_model);
        }
    }

    fn watch_warnings(&mut self) {
        let mut watch = self.watch.take().unwrap_or_default();
        if watch.warnings.is_due(self.base().get_process_delta_time()) {
            watch.update(&self.settings(), &mut self.shape, &mut self.rest_pose);
        }
        self.watch = Some(watch);
    }

    fn show_other_fields(&mut self, needed: bool) {
        if needed && in_editor() {
            self.base_mut().notify_property_list_changed();
        }
    }

    /// Prints an error if this thread may not read what that method needs.
    pub(super) fn may_read_scene(&mut self, method: &str) -> bool {
        let may_read = world::can_read(&self.base());
        if !may_read {
            let mut problems = Problems::default();
            problems.error(
                method,
                format!("{method} reads the scene tree, so it gave nothing. Call it from the main thread."),
            );
            self.report(&problems);
        }
        may_read
    }

    pub(super) fn report(&mut self, problems: &Problems) {
        if !problems.is_empty() {
            let node = self.to_gd();
            if world::can_read(&node) {
                self.reporter.report_for(&node, problems);
            } else {
                let problems = problems.clone();
                defer(&node, move |mut body| body.bind_mut().report(&problems));
            }
        }
    }
}
