//! The `BuoyancyWater` class, and beside it the other classes that make water.
//!
//! Workers may ask it questions. gdext makes one thread wait for another's exclusive borrow, but can
//! panic once two have shared one. So each query borrows it exclusively, just long enough to copy it.

mod clock;
mod coast;
mod drawing;
mod level;
mod queries;
mod river;
mod saving;
mod seabed;
mod shared_sea;
mod shelter;
mod wave_list;
mod waves;
mod wind;

use buoyancy_core::water::{
    CURRENT, DENSITY, DEPTH, Disturbances, DisturbedWater, RippleKind, SIZE, TIME, Water,
};
use buoyancy_core::wind::{GUSTINESS, Wind};
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Camera3D, Engine, Material, ShaderMaterial};
use godot::prelude::*;

use crate::engine::calls::defer;
use crate::engine::convert::{ToEngine, ToGlam};
use crate::engine::settings::{in_editor, wave_gravity};
use crate::problems::{Problems, Reporter, WarningWatch};
use crate::render;
use crate::world::{self, WaterNode, World};
use clock::WaveClock;
use coast::CoastCache;
use drawing::Drawing;
use level::{check_level, invalidate_registry, join_group, share_float_mask};
pub use river::BuoyancyRiver;
use seabed::SeabedKeeper;
use shared_sea::SharedSea;
pub use shelter::BuoyancyShelter;
use waves::BuoyancyWaves;

/// A sea or a lake that bodies float on, drawn as they feel it.
///
/// The node's height is the mean water level. Every [BuoyantBody] that has no
/// [member BuoyantBody.water_height_node] finds it. Hiding the node hides only its surface. Its
/// queries may be called from any thread.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct BuoyancyWater {
    /// The waves. Quick Load offers calm, choppy and storm. Without any, the water is flat.
    #[export]
    #[var(set)]
    waves: Option<Gd<BuoyancyWaves>>,

    /// The terrain: a node with static collision shapes at or under it. Waves then grow in the shallows, break into surf
    /// and die at the shore. The highest shape at each place is the bottom, so leave bridges and jetties out of it.
    #[export]
    #[var(set)]
    seabed: NodePath,

    /// The velocity of the water, in world axes. It carries floating things along.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m/s")]
    current: Vector3,

    /// Fresh water is 1000 and sea water 1025. It affects hulls, not floaters.
    #[export(range = (500.0, 2000.0, 1.0, or_greater, or_less, suffix = "kg/m³"))]
    #[init(val = DENSITY.default)]
    density: f64,

    /// Plain [RigidBody3D]s, [VehicleBody3D]s and [PhysicalBone3D]s on these physics layers float too, by
    /// their collision shapes and their mass. A [BuoyantBody] floats on any layer.
    #[export(flags_3d_physics)]
    #[var(set)]
    float_mask: i64,

    /// The air's velocity, in world axes. It drives a [BoatSail], and pushes a body that has
    /// [member BuoyantBody.windage]. While it is zero, the wind is that of [member waves]. It raises no waves itself.
    #[export_group(name = "Air")]
    #[export]
    #[var(get = get_steady_wind, set = set_steady_wind, hint = NONE, hint_string = "suffix:m/s")]
    wind: Vector3,

    /// How much the wind's speed and direction vary. The open sea is about 0.3, and a squall 1. The gusts follow from
    /// [member BuoyancyWaves.wind_seed] and [member time], so they are the same on every machine.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = GUSTINESS.default)]
    gustiness: f64,

    /// The extent along the node's X and Z, centred on the node. A side of 0 is endless. The bounds
    /// turn with the node about Y, and ignore its scale.
    #[export_group(name = "Bounds")]
    #[export]
    #[var(hint = RANGE, hint_string = "0,1000,0.01,or_greater,hide_slider,suffix:m")]
    pub size: Vector2,

    /// How far down the water goes; a cave below that is dry. 0 is bottomless.
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = DEPTH.default)]
    pub depth: f64,

    /// The colour of deep water on the built-in surface.
    #[export_group(name = "Surface")]
    #[export(color_no_alpha)]
    #[init(val = render::DEFAULT_COLOR)]
    color: Color,

    /// How far one can see into the water from above: this depth hides two thirds of what lies under it.
    /// A harbour has about 1 m, and a lagoon 8. A camera under water sees five times as far.
    #[export(range = (0.1, 20.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = render::CLARITY.default)]
    clarity: f64,

    /// How much foam there is: whitecaps, wakes, and the line along shores and hulls. At 1, whitecaps cover
    /// as much of the sea as they really do in that wind.
    #[export(range = (0.0, 3.0, 0.01, or_greater))]
    #[init(val = render::FOAM.default)]
    foam: f64,

    /// Tints and fogs the view of any camera that is under this water, and adds caustics. It also turns on
    /// [signal camera_submerged] and [signal camera_surfaced]. No [Environment] is changed.
    #[export]
    underwater_view: bool,

    /// Takes the place of the built-in look. A shader that includes
    /// `addons/buoyancy/shaders/waves.gdshaderinc` is fed the waves, even while the node is hidden.
    #[export]
    material: Option<Gd<Material>>,

    /// The waves' clock, in seconds. It advances with the physics, so it stops in a pause and
    /// follows the time scale. It can be set, and is never saved.
    #[var(get, set)]
    time: PhantomVar<f64>,

    /// That of `waves`.
    sea: Option<SharedSea>,
    seabed_keeper: SeabedKeeper,
    coast: CoastCache,
    clock: WaveClock,
    /// Its global transform as it was last read, for threads that may not read it.
    placement: Transform3D,
    sea_origin: DVec2,
    disturbances: Disturbances,
    /// Its World3D, which a worker may not ask the node for.
    space: Option<InstanceId>,
    drawing: Drawing,
    reporter: Reporter,
    warning_watch: WarningWatch,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for BuoyancyWater {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as N;
        match what {
            N::ENTER_TREE | N::EXTENSION_RELOADED => self.start(),
            N::UNPAUSED if !Engine::singleton().is_in_physics_frame() => self.clock.skip_to_now(),
            // For workers, which may not read the node. No tick would do it in a pause.
            N::TRANSFORM_CHANGED => self.on_main_thread(|water, _| water.read_placement()),
            N::PAUSED | N::DISABLED => self.clock.step = 0.0,
            N::EXIT_TREE => {
                share_float_mask(self.base().instance_id(), self.float_mask, 0);
                self.seabed_keeper.suspend();
                self.release_cameras();
            }
            N::EXIT_WORLD => self.drawing.leave_world(),
            N::INTERNAL_PHYSICS_PROCESS => self.on_main_thread(|water, world| {
                water.advance();
                world.interiors.share();
            }),
            N::INTERNAL_PROCESS => self.on_main_thread(Self::process_frame),
            // Frames stop coming in a pause, when the water may still be shown or hidden.
            N::VISIBILITY_CHANGED | N::READY => self.on_main_thread(Self::draw),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.setup_problems().texts()
    }
}

#[godot_api]
impl BuoyancyWater {
    /// Emitted when a viewport's current camera goes under this water, if [member underwater_view] is on.
    /// A camera inside a dry hull is not under water.
    #[signal]
    fn camera_submerged(camera: Gd<Camera3D>);

    /// Emitted when that camera comes up again or stops being current, or when the water leaves the tree.
    /// It is `null` if it has been freed.
    #[signal]
    fn camera_surfaced(camera: Option<Gd<Camera3D>>);

    /// Emitted when [member seabed] has been read. That starts as the water enters the tree, and on
    /// [method update_seabed].
    #[signal]
    fn seabed_updated();

    /// Returns the world height of the surface above or below a world position. Like the other
    /// queries it includes wakes and ripples, and ignores the bounds; see [method is_point_submerged].
    #[func(gd_self)]
    fn get_water_height(mut this: Gd<Self>, position: Vector3) -> f64 {
        let water = this.bind_mut().current_state();
        water.height(position.glam())
    }

    /// Returns [method get_water_height] for each position, faster than one call apiece.
    #[func(gd_self)]
    fn get_water_heights(mut this: Gd<Self>, positions: PackedVector3Array) -> PackedFloat32Array {
        let water = this.bind_mut().current_state();
        queries::heights(&water, &positions)
    }

    /// Returns the surface's unit normal above or below a world position.
    #[func(gd_self)]
    fn get_water_normal(mut this: Gd<Self>, position: Vector3) -> Vector3 {
        let water = this.bind_mut().current_state();
        water.normal(position.glam()).engine()
    }

    /// Returns the water's velocity at a world position: the waves' orbital motion, which fades
    /// with depth, plus [member current].
    #[func(gd_self)]
    fn get_water_velocity(mut this: Gd<Self>, position: Vector3) -> Vector3 {
        let water = this.bind_mut().current_state();
        water.sample_at(position.glam()).velocity.engine()
    }

    /// Returns the air's velocity at a world position, with its gusts. It is the same at every height.
    #[func(gd_self)]
    fn get_wind(mut this: Gd<Self>, position: Vector3) -> Vector3 {
        let mut water = this.bind_mut();
        water.advance();
        let wind = water.reported_wind();
        drop(water);
        if position.is_finite() { wind.at(position.glam()) } else { wind.velocity }.engine()
    }

    /// Returns `true` if a world position is within the bounds and below the surface. Inside a hull it is dry, but
    /// for the water in a [BoatCompartment]. Hulls count as they lay when this physics tick began.
    #[func(gd_self)]
    fn is_point_submerged(mut this: Gd<Self>, position: Vector3) -> bool {
        let mut water = this.bind_mut();
        let (state, space) = (water.current_state(), water.space);
        drop(water);
        queries::is_submerged(&state, space, position)
    }

    /// Returns where the line between two world positions first crosses the surface within the bounds, from above or
    /// below, as for a bullet or a mouse pick. The dictionary has its `position` and the surface's `normal` there, and is
    /// empty if there is no hit. Land and boats do not stop it.
    #[func(gd_self)]
    fn intersect_ray(mut this: Gd<Self>, from: Vector3, to: Vector3) -> VarDictionary {
        let water = this.bind_mut().current_state();
        queries::ray_hit(&water, from, to)
    }

    /// Raises a hump of water at a world position, which falls and spreads as rings. They are in the
    /// queries, and rock bodies. `radius` is from 0.01 to 1000 m, and a negative `height` makes a hollow.
    /// A height of more than the radius acts as the radius.
    /// A pebble is about 0.2 and -0.05, and a cannonball 1 and -0.5. The newest 64 are kept.
    #[func]
    fn add_ripple(&mut self, position: Vector3, radius: f64, height: f64) {
        let mut problems = Problems::default();
        if let Some(ripple) =
            queries::ripple(position, radius, height, &mut problems).filter(|_| !in_editor())
        {
            self.disturbances(ripple.position).0.add_ripple(ripple, RippleKind::Felt, wave_gravity() as f32);
        }
        self.reporter.report_for(&self.to_gd(), &problems);
    }

    /// For games that shift their origin: call it when you have moved everything, this node
    /// included, by `offset`. The waves then move with the rest.
    #[func]
    fn shift_origin(&mut self, offset: Vector3) {
        if offset.is_finite() {
            self.sea_origin -= offset.glam().xz().as_dvec2();
            self.advance();
            invalidate_registry();
        } else {
            self.refuse(
                "shift_origin",
                &format!("shift_origin was given {offset}, and did nothing. Pass a finite offset."),
            );
        }
    }

    /// Gives this frame's waves to one more material whose shader includes `waves.gdshaderinc`.
    /// Call it from `_process`. [member material] is fed without this.
    #[func]
    fn feed_material(&mut self, material: Option<Gd<ShaderMaterial>>) {
        if let Some(material) = material {
            let (look, world) = (self.look(), World::get().filter(|world| world.can_draw()));
            self.drawing.uniforms.feed(material.get_rid(), &look, world.map(|world| &world.assets));
        }
    }

    /// Returns what the editor's warning triangle says about this water.
    #[func]
    fn get_setup_warnings(&mut self) -> PackedStringArray {
        self.setup_problems().texts()
    }

    #[func]
    fn get_time(&self) -> f64 {
        let mut clock = self.clock;
        if !world::can_read(&self.base()) {
            return clock.seconds + clock.lag();
        }
        clock.count_tick(&self.base(), Vec3::ZERO);
        clock.seconds
    }

    #[func]
    fn set_time(&mut self, seconds: f64) {
        self.advance();
        match TIME.check(seconds) {
            Ok(seconds) => self.clock.seconds = seconds,
            Err(fault) => self.refuse("time", &format!("{fault}. The clock was left as it was.")),
        }
        invalidate_registry();
        self.on_main_thread(Self::draw);
    }

    #[func]
    fn set_float_mask(&mut self, mask: i64) {
        if self.base().is_inside_tree() {
            share_float_mask(self.base().instance_id(), self.float_mask, mask);
        }
        self.float_mask = mask;
    }

    #[func]
    fn set_seabed(&mut self, path: NodePath) {
        self.seabed = path;
        self.order_seabed();
    }

    #[func]
    fn get_steady_wind(&self) -> Vector3 {
        self.wind
    }

    #[func]
    fn set_steady_wind(&mut self, velocity: Vector3) {
        self.wind = velocity;
        invalidate_registry();
    }

    #[func]
    fn set_waves(&mut self, waves: Option<Gd<BuoyancyWaves>>) {
        self.sea = waves.clone().map(|mut waves| waves.bind_mut().shared_sea());
        self.waves = waves;
        invalidate_registry();
    }
}

#[godot_dyn]
impl WaterNode for BuoyancyWater {
    fn state(&mut self) -> Option<DisturbedWater> {
        Some(self.current_state())
    }

    fn disturbances(&mut self, _place: Vec3) -> (&mut Disturbances, Vec3) {
        self.advance();
        let current = self.current(&mut Problems::default());
        (&mut self.disturbances, current)
    }

    fn float_mask(&mut self) -> u32 {
        self.float_mask as u32
    }

    fn wind(&mut self) -> Option<Wind> {
        Some(self.reported_wind())
    }

    fn style(&mut self) -> render::Style {
        self.read_style(&mut Problems::default())
    }
}

impl BuoyancyWater {
    fn current_state(&mut self) -> DisturbedWater {
        self.advance();
        let mut problems = Problems::default();
        let water = self.read(&mut problems);
        self.report(&problems);
        let disturbances = self.disturbances.shifted(water.time - self.clock.seconds, water.current);
        DisturbedWater { land: self.coast.land(&water, self.seabed_keeper.map.as_ref()), water, disturbances }
    }

    fn reported_wind(&mut self) -> Wind {
        let mut problems = Problems::default();
        let wind = self.read_wind(&mut problems);
        self.report(&problems);
        wind
    }

    fn current(&self, problems: &mut Problems) -> Vec3 {
        problems.clamp_vector(CURRENT, self.current)
    }

    fn read(&self, problems: &mut Problems) -> Water {
        self.read_style(problems);
        let sea = self.sea.as_ref().map(|shared| shared.sea(problems)).filter(|sea| !sea.is_flat());
        let mut clamp = |limit, value: f32| problems.clamp(limit, value.into()) as f32;
        Water {
            center: self.placement.origin.glam(),
            axis: self.placement.basis.col_a().glam().xz().normalize_or(Vec2::X),
            size: Vec2::new(clamp(SIZE[0], self.size.x), clamp(SIZE[1], self.size.y)),
            current: self.current(problems),
            depth: problems.clamp(DEPTH, self.depth) as f32,
            density: problems.clamp(DENSITY, self.density) as f32,
            sea,
            time: self.clock.seconds + self.clock.lag(),
            sea_origin: self.sea_origin,
        }
    }

    fn setup_problems(&self) -> Problems {
        let (node, mut problems) = (self.to_gd(), Problems::default());
        self.read(&mut problems);
        self.read_wind(&mut problems);
        self.check_seabed(&mut problems);
        check_level(&node.clone().upcast(), "Water", &mut problems);
        problems.check_thread_group(&node.upcast());
        problems
    }

    fn start(&mut self) {
        self.clock.skip_to_now();
        self.advance();
        let mut problems = Problems::default();
        problems.check_thread_group(&self.to_gd().upcast());
        self.report(&problems);
        self.space = join_group(self.to_gd().upcast(), self.float_mask);
        self.coast = CoastCache::default();
        self.resume_seabed();
    }

    /// Brings its place and its clock up to date, if this thread may. Whoever asks first in a tick
    /// does it, so that all nodes see the same time whatever their order.
    fn advance(&mut self) {
        let node = self.to_gd();
        if world::can_read(&node) {
            self.read_placement();
            self.clock.count_tick(&node, self.current(&mut Problems::default()));
            if let Some(world) = World::get() {
                self.seabed_keeper.follow();
                self.coast.refresh(&world.land, self.space);
            }
        }
        self.disturbances.advance_to(self.clock.elapsed, self.sea_origin - self.clock.drift);
    }

    fn read_placement(&mut self) {
        let node = self.to_gd();
        self.placement =
            if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() };
    }

    /// Acts at once on the main thread. On another, the action is deferred to the main thread.
    fn on_main_thread(&mut self, act: fn(&mut Self, &World)) {
        match World::get() {
            Some(world) => act(self, world),
            None => defer(&self.to_gd(), move |mut water| water.bind_mut().on_main_thread(act)),
        }
    }

    /// What a worker finds is left for the main thread, which will find it too.
    fn report(&mut self, problems: &Problems) {
        if !problems.is_empty() && !in_editor() && world::can_read(&self.base()) {
            self.reporter.report_for(&self.to_gd(), problems);
        }
    }

    fn refuse(&mut self, key: &str, text: &str) {
        let mut problems = Problems::default();
        problems.error(key, text);
        self.reporter.report_for(&self.to_gd(), &problems);
    }
}
