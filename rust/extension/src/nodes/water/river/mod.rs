//! The `BuoyancyRiver` class. It is locked as `BuoyancyWater` is, and for the same reason.

mod course;
mod drawing;

use std::sync::Arc;

use buoyancy_core::water::{Channel, Disturbances, DisturbedWater, Land, RippleKind, River, Water};
use buoyancy_core::wind::Wind;
use glam::{DVec2, Vec3, Vec3Swizzles};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Curve, IPath3D, Material, Path3D, ShaderMaterial};
use godot::prelude::*;

use super::clock::WaveClock;
use super::level::{join_group, share_float_mask};
use super::queries;
use crate::engine::calls::defer;
use crate::engine::convert::{ToEngine, ToGlam};
use crate::engine::settings::{in_editor, wave_gravity};
use crate::problems::{Problems, Reporter, WarningWatch};
use crate::render;
use crate::world::{self, Feature, WaterNode, World};
use course::Course;
use drawing::Drawing;

/// A river along a curve, with a surface that slopes and bends, and a current that follows it.
///
/// Draw the curve along the middle of the surface, from the source down. Bodies, riders and parts find it as they find a
/// [BuoyancyWater]. To join it to other water, run its end a little way into that, at or under its level. Its queries may
/// be called from any thread.
#[derive(GodotClass)]
#[class(tool, init, base = Path3D)]
pub struct BuoyancyRiver {
    /// From bank to bank. Make it a little wider than its channel, so that its edges are hidden in the ground. It ignores
    /// the node's scale.
    #[export(range = (0.1, 100.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Channel::WIDTH.default)]
    width: f64,

    /// How far down the water goes; below that it is dry. Under a waterfall it is deeper by the height of the fall.
    #[export(range = (0.01, 20.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Channel::DEPTH.default)]
    depth: f64,

    /// The current in the middle of the surface. At the banks it is three fifths of that. At 0 it comes from the slope,
    /// [member depth] and [member roughness], by Manning's formula.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m/s"))]
    #[init(val = Channel::SPEED.default)]
    speed: f64,

    /// Manning's n, which slows a river whose [member speed] is 0. Concrete is 0.013, a plain river 0.03, and a stream among
    /// boulders 0.05 to 0.1.
    #[export(range = (0.01, 0.15, 0.001, or_greater))]
    #[init(val = Channel::ROUGHNESS.default)]
    roughness: f64,

    /// Multiplies [member width], from the source at its left to the mouth at its right.
    #[export]
    width_curve: Option<Gd<Curve>>,

    /// Multiplies the current in the same way.
    #[export]
    speed_curve: Option<Gd<Curve>>,

    /// As [member BuoyancyWater.float_mask]: plain bodies on these physics layers float too.
    #[export(flags_3d_physics)]
    #[var(set)]
    float_mask: i64,

    /// The colour of deep water on the built-in surface.
    #[export_group(name = "Surface")]
    #[export(color_no_alpha)]
    #[init(val = render::DEFAULT_COLOR)]
    color: Color,

    /// How far one can see into the water: this depth hides two thirds of what lies under it.
    #[export(range = (0.1, 20.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = render::CLARITY.default)]
    clarity: f64,

    /// How much foam there is: where it is steep or fast, in wakes, and along the banks.
    #[export(range = (0.0, 3.0, 0.01, or_greater))]
    #[init(val = render::FOAM.default)]
    foam: f64,

    /// Takes the place of the built-in look. The mesh's UV is metres across and along the river, its UV2 holds the speed
    /// there and the foam, and its TANGENT points downstream.
    #[export]
    material: Option<Gd<Material>>,

    course: Course,
    /// Its global position as it was last read, for threads that may not read it.
    origin: Vec3,
    clock: WaveClock,
    disturbances: Disturbances,
    /// Its World3D, which a worker may not ask the node for.
    space: Option<InstanceId>,
    drawing: Drawing,
    reporter: Reporter,
    warning_watch: WarningWatch,
    base: Base<Path3D>,
}

#[godot_api]
impl IPath3D for BuoyancyRiver {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as N;
        match what {
            N::ENTER_TREE | N::EXTENSION_RELOADED => self.start(),
            N::PAUSED | N::DISABLED => self.clock.step = 0.0,
            N::EXIT_TREE => {
                share_float_mask(self.base().instance_id(), self.float_mask, 0);
                self.space = None;
                World::get().into_iter().for_each(|world| world.land.set(&self.to_gd().upcast(), None));
            }
            N::EXIT_WORLD => self.drawing = Drawing::default(),
            N::TRANSFORM_CHANGED => self.on_main_thread(|river, _| river.advance()),
            N::INTERNAL_PHYSICS_PROCESS => self.on_main_thread(|river, world| {
                river.advance();
                river.report_problems();
                world.interiors.share();
            }),
            N::INTERNAL_PROCESS => self.on_main_thread(Self::process_frame),
            N::VISIBILITY_CHANGED => self.on_main_thread(Self::draw),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warning_watch.shown()
    }
}

#[godot_api]
impl BuoyancyRiver {
    /// Returns the world height of the surface above or below a world position, with wakes and ripples. Outside the river
    /// it is that of the nearest stretch; see [method is_point_submerged].
    #[func(gd_self)]
    fn get_water_height(mut this: Gd<Self>, position: Vector3) -> f64 {
        let water = this.bind_mut().state_or_flat();
        water.height(position.glam())
    }

    /// Returns [method get_water_height] for each position, faster than one call apiece.
    #[func(gd_self)]
    fn get_water_heights(mut this: Gd<Self>, positions: PackedVector3Array) -> PackedFloat32Array {
        let water = this.bind_mut().state_or_flat();
        queries::heights(&water, &positions)
    }

    /// Returns the surface's unit normal above or below a world position.
    #[func(gd_self)]
    fn get_water_normal(mut this: Gd<Self>, position: Vector3) -> Vector3 {
        let water = this.bind_mut().state_or_flat();
        water.normal(position.glam()).engine()
    }

    /// Returns this river's own velocity at a world position. Where it meets other water, bodies feel a mix of both.
    #[func(gd_self)]
    fn get_water_velocity(mut this: Gd<Self>, position: Vector3) -> Vector3 {
        let water = this.bind_mut().state_or_flat();
        water.sample_at(position.glam()).velocity.engine()
    }

    /// Returns `true` if a world position is between the banks, above the bed and below the surface. Inside a hull it is
    /// dry, as for [method BuoyancyWater.is_point_submerged].
    #[func(gd_self)]
    fn is_point_submerged(mut this: Gd<Self>, position: Vector3) -> bool {
        let mut river = this.bind_mut();
        let (water, space) = (river.state(), river.space);
        drop(river);
        water.is_some_and(|water| queries::is_submerged(&water, space, position))
    }

    /// As [method BuoyancyWater.intersect_ray]. It hits waterfalls too.
    #[func(gd_self)]
    fn intersect_ray(mut this: Gd<Self>, from: Vector3, to: Vector3) -> VarDictionary {
        let water = this.bind_mut().state();
        water.map(|water| queries::ray_hit(&water, from, to)).unwrap_or_default()
    }

    /// As [method BuoyancyWater.add_ripple]. The rings drift downstream.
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

    /// Gives this river to one more material whose shader includes `waves.gdshaderinc`. Call it from `_process`.
    /// [member material] is fed without this.
    #[func]
    fn feed_material(&mut self, material: Option<Gd<ShaderMaterial>>) {
        if let Some((material, look)) = material.zip(self.look()) {
            let world = World::get().filter(|world| world.can_draw());
            self.drawing.uniforms.feed(material.get_rid(), &look, world.map(|world| &world.assets));
        }
    }

    /// Returns what the editor's warning triangle says about this river.
    #[func]
    fn get_setup_warnings(&mut self) -> PackedStringArray {
        self.setup_problems().texts()
    }

    #[func]
    fn set_float_mask(&mut self, mask: i64) {
        if self.base().is_inside_tree() {
            share_float_mask(self.base().instance_id(), self.float_mask, mask);
        }
        self.float_mask = mask;
    }
}

#[godot_dyn]
impl WaterNode for BuoyancyRiver {
    fn state(&mut self) -> Option<DisturbedWater> {
        self.advance();
        let water = Water { center: self.origin, time: self.clock.seconds, ..Water::flat(0.0) };
        let land = Land::River(self.course.river.clone()?);
        Some(DisturbedWater { water, land, disturbances: self.disturbances.clone() })
    }

    fn disturbances(&mut self, place: Vec3) -> (&mut Disturbances, Vec3) {
        self.advance();
        let flow = self.course.river.as_ref().map(|river| river.nearest(place - self.origin).velocity);
        self.disturbances.set_drift(flow.unwrap_or_default());
        (&mut self.disturbances, Vec3::ZERO)
    }

    fn float_mask(&mut self) -> u32 {
        self.float_mask as u32
    }

    fn wind(&mut self) -> Option<Wind> {
        None
    }

    fn style(&mut self) -> render::Style {
        self.read_style(&mut Problems::default())
    }
}

impl BuoyancyRiver {
    /// Its shape in world axes from its position, if its curve makes one.
    pub fn shape(&self) -> Option<&Arc<River>> {
        self.course.river.as_ref()
    }

    /// With no curve yet, its queries answer for still water at its own height.
    fn state_or_flat(&mut self) -> DisturbedWater {
        self.state().unwrap_or_else(|| Water::flat(self.origin.y).into())
    }

    fn start(&mut self) {
        self.clock.skip_to_now();
        self.space = join_group(self.to_gd().upcast(), self.float_mask);
        self.advance();
        let mut problems = Problems::default();
        problems.check_thread_group(&self.to_gd().upcast());
        if !in_editor() {
            self.reporter.report_for(&self.to_gd(), &problems);
        }
    }

    /// Brings its shape and its clock up to date, if this thread may.
    fn advance(&mut self) {
        let mut node = self.to_gd();
        if world::can_read(&node) {
            let pose = if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() };
            self.origin = pose.origin.glam();
            if self.refresh_course(pose.basis.glam()) && in_editor() {
                node.call_deferred("update_gizmos", &[]);
            }
            self.clock.count_tick(&node, Vec3::ZERO);
            if let Some(world) = World::get().filter(|_| self.space.is_some()) {
                let river = self.course.river.clone().filter(|_| self.origin.is_finite());
                world.land.set(&node.upcast(), river.map(|river| Feature::River(river, self.origin)));
            }
        }
        // Wakes move with the node, as when a game shifts its origin.
        let origin = if self.origin.is_finite() { -self.origin.xz().as_dvec2() } else { DVec2::ZERO };
        self.disturbances.advance_to(self.clock.elapsed, origin);
    }

    fn setup_problems(&mut self) -> Problems {
        self.advance();
        let mut problems = self.course.problems.clone();
        self.read_style(&mut problems);
        problems.check_thread_group(&self.to_gd().upcast());
        problems
    }

    /// Not before its first tick, since a script may fill the curve after adding the node.
    fn report_problems(&mut self) {
        let mut problems = Problems::default();
        self.read_style(&mut problems);
        let node = self.to_gd();
        [&problems, &self.course.problems]
            .into_iter()
            .for_each(|problems| self.reporter.report_for(&node, problems));
    }

    /// Acts at once on the main thread. On another, the action is deferred to the main thread.
    fn on_main_thread(&mut self, act: fn(&mut Self, &World)) {
        match World::get() {
            Some(world) => act(self, world),
            None => defer(&self.to_gd(), move |mut river| river.bind_mut().on_main_thread(act)),
        }
    }
}
