//! The `BuoyancyWater` class.

use buoyancy_core::net::{SavedWater, Weather};
use buoyancy_core::water::{CURRENT, DENSITY, DEPTH, SIZE, TIME, Water};
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, Material, ShaderMaterial};
use godot::prelude::*;

use super::dry_hulls::DryHulls;
use super::surface::{self, Look, Surface};
use super::waves::BuoyancyWaves;
use super::{GROUP, registry};
use crate::convert::{ToEngine, ToGlam};
use crate::problems::{Problems, Reporter, WarningWatch, describe};
use crate::tick::{Tick, in_editor};

/// A sea, lake or river that bodies float on, drawn as they feel it.
///
/// The node's height is the mean water level. Every [BuoyantBody] that has no
/// [member BuoyantBody.water_height_node] finds it. Hiding the node hides only its surface.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct BuoyancyWater {
    /// The waves. Quick Load offers calm, choppy and storm. Without any, the water is flat.
    #[export]
    #[var(set)]
    waves: Option<Gd<BuoyancyWaves>>,

    /// The velocity of the water, in world axes. It carries floating things along.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m/s")]
    current: Vector3,

    /// Fresh water is 1000 and sea water 1025. It affects hulls, not floaters.
    #[export(range = (500.0, 2000.0, 1.0, or_greater, or_less, suffix = "kg/m³"))]
    #[init(val = DENSITY.default)]
    density: f64,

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
    #[init(val = surface::DEFAULT_COLOR)]
    color: Color,

    /// Takes the place of the built-in look. A shader that includes
    /// `addons/buoyancy/shaders/waves.gdshaderinc` is fed the waves, even while the node is hidden.
    #[export]
    material: Option<Gd<Material>>,

    /// The waves' clock, in seconds. It advances with the physics, so it stops in a pause and
    /// follows the time scale. It can be set, and is never saved.
    #[var(get, set)]
    time: PhantomVar<f64>,

    clock: Clock,
    sea_origin: DVec2,
    surface: Option<Surface>,
    reporter: Reporter,
    warning_watch: WarningWatch,
    base: Base<Node3D>,
}

#[derive(Default)]
struct Clock {
    seconds: f64,
    /// The last tick that has been counted, and what it added.
    frame: u64,
    step: f64,
    /// Metres that the current has carried the ripples.
    drift: DVec2,
}

#[godot_api]
impl INode3D for BuoyancyWater {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as N;
        match what {
            N::ENTER_TREE | N::EXTENSION_RELOADED => {
                self.clock.frame = Engine::singleton().get_physics_frames();
                let mut node = self.base_mut();
                node.add_to_group(GROUP);
                node.set_process_internal(true);
                node.set_physics_process_internal(!in_editor());
                registry::invalidate();
            }
            N::UNPAUSED if !Engine::singleton().is_in_physics_frame() => {
                self.clock.frame = Engine::singleton().get_physics_frames();
            }
            N::EXIT_WORLD => self.surface = None,
            N::INTERNAL_PHYSICS_PROCESS => self.advance(),
            // Frames stop coming in a pause, when the water may still be shown or hidden.
            N::INTERNAL_PROCESS | N::VISIBILITY_CHANGED | N::READY => self.draw(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl BuoyancyWater {
    /// Returns the world height of the surface above or below a world position. Like the other
    /// queries it ignores the bounds; see [method is_point_submerged].
    #[func]
    fn get_water_height(&mut self, position: Vector3) -> f64 {
        self.state().height(position.glam())
    }

    /// Returns [method get_water_height] for each position, faster than one call apiece.
    #[func]
    fn get_water_heights(&mut self, positions: PackedVector3Array) -> PackedFloat32Array {
        let water = self.state();
        positions.as_slice().iter().map(|position| water.height(position.glam()) as f32).collect()
    }

    /// Returns the surface's unit normal above or below a world position.
    #[func]
    fn get_water_normal(&mut self, position: Vector3) -> Vector3 {
        self.state().normal(position.glam()).engine()
    }

    /// Returns the water's velocity at a world position: the waves' orbital motion, which fades
    /// with depth, plus [member current].
    #[func]
    fn get_water_velocity(&mut self, position: Vector3) -> Vector3 {
        self.state().sample_at(position.glam()).velocity.engine()
    }

    /// Returns `true` if a world position is within the bounds and below the surface.
    #[func]
    fn is_point_submerged(&mut self, position: Vector3) -> bool {
        let water = self.state();
        water.reaches(position.glam(), 0.0) && water.sample_at(position.glam()).is_wet()
    }

    /// For games that shift their origin: call it when you have moved everything, this node
    /// included, by `offset`. The waves then move with the rest.
    #[func]
    fn shift_origin(&mut self, offset: Vector3) {
        if offset.is_finite() {
            self.sea_origin -= offset.glam().xz().as_dvec2();
            registry::invalidate();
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
            surface::feed(material.get_rid(), &self.look());
        }
    }

    /// Returns what the editor's warning triangle says about this water.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        let mut problems = Problems::default();
        self.read(&mut problems);
        let basis = crate::rigid::scale_of(&self.base());
        let up =
            self.base().is_inside_tree().then(|| self.base().get_global_basis().col_b().normalized_or_zero());
        if basis != glam::Affine3A::IDENTITY || up.is_some_and(|up| up.y < 0.9999) {
            let text = "Water is always level and ignores scale, but this node is tilted or scaled. Reset \
                        those, and use size to set its extent.";
            problems.warn("transform", text);
        }
        problems.texts()
    }

    #[func]
    fn get_time(&self) -> f64 {
        self.clock.seconds + self.uncounted_tick().map_or(0.0, |tick| tick.dt)
    }

    #[func]
    fn set_time(&mut self, seconds: f64) {
        self.advance();
        match TIME.check(seconds) {
            Ok(seconds) => self.clock.seconds = seconds,
            Err(fault) => self.refuse("time", &format!("{fault}. The clock was left as it was.")),
        }
        registry::invalidate();
        self.draw();
    }

    #[func]
    fn set_waves(&mut self, waves: Option<Gd<BuoyancyWaves>>) {
        self.waves = waves;
        registry::invalidate();
    }
}

impl BuoyancyWater {
    /// The water as of this tick.
    pub fn state(&mut self) -> Water {
        self.advance();
        let mut problems = Problems::default();
        let water = self.read(&mut problems);
        if !problems.is_empty() && !in_editor() {
            let node = self.to_gd().upcast::<Node>();
            self.reporter.tell(&problems, || describe(&node));
        }
        water
    }

    pub fn save(&mut self) -> SavedWater {
        let Water { time, sea_origin, current, .. } = self.state();
        let (wind, listed) = self.waves.as_ref().map(|waves| waves.bind().values()).unwrap_or_default();
        SavedWater { time, sea_origin, weather: Weather { wind, current }, listed }
    }

    /// Other waves come as a new resource, since the old one may be a file that others share.
    pub fn restore(&mut self, saved: &SavedWater) {
        let now = self.save();
        if (now.weather.wind, &now.listed) != (saved.weather.wind, &saved.listed) {
            self.waves = Some(BuoyancyWaves::create(saved.weather.wind, &saved.listed));
        }
        (self.clock.seconds, self.sea_origin, self.current) =
            (saved.time, saved.sea_origin, saved.weather.current.engine());
        registry::invalidate();
    }

    fn read(&self, problems: &mut Problems) -> Water {
        let node = self.base();
        let transform =
            if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() };
        let sea = self.waves.as_ref().map(|waves| {
            let waves = waves.bind();
            let (sea, faults) = waves.sea();
            problems.extend(faults);
            sea.clone()
        });
        let mut mend = |limit, value: f32| problems.mend(limit, value.into()) as f32;
        Water {
            center: transform.origin.glam(),
            axis: transform.basis.col_a().glam().xz().normalize_or(Vec2::X),
            size: Vec2::new(mend(SIZE[0], self.size.x), mend(SIZE[1], self.size.y)),
            current: Vec3::from([0, 1, 2].map(|axis| mend(CURRENT[axis], self.current.glam()[axis]))),
            depth: problems.mend(DEPTH, self.depth) as f32,
            density: problems.mend(DENSITY, self.density) as f32,
            sea: sea.filter(|sea| !sea.is_flat()),
            time: self.clock.seconds,
            sea_origin: self.sea_origin,
        }
    }

    fn uncounted_tick(&self) -> Option<Tick> {
        let frame = Engine::singleton().get_physics_frames();
        (frame != self.clock.frame).then(|| {
            let node = self.base();
            let runs = !in_editor() && node.is_inside_tree() && node.can_process();
            if runs { Tick::current(&node) } else { Tick { frame, dt: 0.0 } }
        })
    }

    /// Counts this tick, if that has not been done. Whoever asks first does it, so that all nodes
    /// see the same time whatever their order.
    fn advance(&mut self) {
        let Some(tick) = self.uncounted_tick() else { return };
        (self.clock.frame, self.clock.step) = (tick.frame, tick.dt);
        self.clock.seconds += self.clock.step;
        let drift = self.current.glam().xz().as_dvec2() * self.clock.step;
        self.clock.drift += if drift.is_finite() { drift } else { DVec2::ZERO };
    }

    /// The water between two ticks. Interpolated bodies are shown a tick behind, and it with them.
    fn look(&mut self) -> Look {
        let mut water = self.state();
        let node = self.base();
        let interpolated = node.is_inside_tree() && node.get_tree().is_physics_interpolation_enabled();
        let ticks =
            Engine::singleton().get_physics_interpolation_fraction() - f64::from(u8::from(interpolated));
        let ahead = ticks * self.clock.step;
        water.time += ahead;
        let drift = self.clock.drift + water.current.xz().as_dvec2() * ahead;
        Look { water, drift, color: self.color, hulls: DryHulls::near(&node) }
    }

    fn draw(&mut self) {
        let node = self.to_gd().upcast::<Node3D>();
        if !node.is_inside_tree() {
            return;
        }
        if in_editor() && self.warning_watch.is_due(node.get_process_delta_time()) {
            let warnings = self.get_setup_warnings();
            self.warning_watch.show(warnings, node.clone().upcast());
            self.warning_watch.redraw_for([self.size.x.into(), self.size.y.into(), self.depth], node.clone());
        }
        if surface::can_draw() {
            let look = self.look();
            self.surface.get_or_insert_with(Surface::default).update(&node, look, self.material.as_ref());
        }
    }

    fn refuse(&mut self, key: &str, text: &str) {
        let mut problems = Problems::default();
        problems.error(key, text);
        let node = self.to_gd().upcast::<Node>();
        self.reporter.tell(&problems, || describe(&node));
    }
}
