//! The `BoatCompartment` class.

mod warnings;

use std::sync::{Arc, Mutex, PoisonError};

use buoyancy_core::flooding::{Amount, MAX_COMPARTMENTS, PUMP_RATE, SIZE};
use buoyancy_core::net::PartState;
use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::mount::{self, Mount, PartNode};
use super::saving::{SavedNode, kind};
use crate::engine::convert::ToGlam;
use crate::engine::nodes;
use crate::engine::settings::in_editor;
use crate::hull::{Cut, RebuildPolicy, SharedHull, is_same_place};
use crate::nodes::body::{BuoyantBody, WaterAboard};
use crate::problems::Problems;
use crate::render::{PoolView, Style};
use crate::world::WaterNode;
use crate::world::{self, CompartmentSlot, World};

/// m³: more than any hull holds. It keeps an infinite volume, which means full, out of sums.
const MAX_VOLUME: f64 = 1e15;

/// A space in a boat that can fill with water: a hold, a bilge or a ballast tank.
///
/// Put it inside a [BuoyantBody], with either lift model. Water comes in through its [BoatLeak] children,
/// over its rim if it has an [member open_top], or by a pump. The water lies level, so its weight runs to the
/// low side, and the boat lists, capsizes or sinks. Cargo floats in it, and a [BoatRider] reads its depth. The
/// body's [member RigidBody3D.mass] is not changed. Hiding the node hides only the water.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct BoatCompartment {
    /// A box about this node, which is cut to the body's hull. Along an axis that is left at 0, it takes in the
    /// whole hull: (0, 0, 4) is a slice 4 m long.
    #[export]
    #[var(set, hint = RANGE, hint_string = "0,100,0.001,or_greater,hide_slider,suffix:m")]
    size: Vector3,

    /// The water in it, in m³; each is 1,000 litres, or about a tonne. Set it to bail, or to fill a tank at once.
    /// It stays between 0 and [method get_capacity].
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "m³"))]
    #[var(get, set)]
    water_volume: PhantomVar<f64>,

    /// Whether it is open to the sky, as a rowing boat is. Water then comes in wherever the sea is above its
    /// rim, and pours out when the boat tips.
    #[export]
    #[var(set)]
    open_top: bool,

    /// The m³ that a pump takes out in each second, or lets in if it is negative. A hand pump manages 0.001.
    #[export(range = (-1.0, 1.0, 0.0001, or_greater, or_less, suffix = "m³/s"))]
    #[var(set)]
    #[init(val = PUMP_RATE.default)]
    pump_rate: f64,

    mount: Mount<CompartmentSlot>,
    /// What was last worked out on the spot, for the editor or for a question.
    known_cut: Mutex<Option<Cut>>,
    view: Option<PoolView>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for BoatCompartment {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as N;
        match what {
            N::INTERNAL_PROCESS | N::VISIBILITY_CHANGED if !in_editor() => {
                return self.on_main_thread(Self::draw);
            }
            N::ENTER_TREE => self.on_main_thread(Self::ask_for_frames),
            N::EXIT_WORLD | N::DISABLED => {
                let slot = &mut self.mount.part.lock().part;
                (self.view, slot.cut, slot.fill, slot.fault) = Default::default();
            }
            _ => {}
        }
        self.handle(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.mount.warning_watch.shown()
    }
}

#[godot_api]
impl BoatCompartment {
    /// Returns the m³ that it holds when it is full.
    #[func]
    fn get_capacity(&self) -> f64 {
        let running = self.running_cut().filter(|cut| !world::can_read(&self.base()) || self.is_current(cut));
        running.or_else(|| self.cut(RebuildPolicy::AtOnce)).map_or(0.0, |cut| cut.capacity())
    }

    /// Returns the world height of the water's surface in it, as of the last physics tick, or `-INF` if it is dry.
    #[func]
    fn get_water_height(&self) -> f64 {
        let fill = self.mount.part.lock().part.fill;
        let height = fill.zip(self.mount.body()).map(|(fill, body)| {
            let pose = body.get_global_transform();
            pose.origin.y + (nodes::without_scale(pose.basis.glam()) * fill.surface).y
        });
        height.map_or(f64::NEG_INFINITY, f64::from)
    }

    /// Returns what the editor's warning triangle says about this compartment.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        self.setup_problems().texts()
    }

    #[func]
    pub fn get_water_volume(&self) -> f64 {
        self.mount.part.lock().part.volume
    }

    #[func]
    fn set_water_volume(&mut self, volume: f64) {
        if volume.is_nan() {
            let text = "water_volume was set to NaN, and is left as it was. Set it to a number of m³.";
            return self.refuse("water_volume", text);
        }
        // Before its first tick, its size may be yet to come. Then only an infinite volume is cut down.
        let running = self.running_cut().filter(|cut| self.is_current(cut));
        let cut =
            running.or_else(|| (volume >= MAX_VOLUME).then(|| self.cut(RebuildPolicy::AtOnce)).flatten());
        let most = cut.map_or(MAX_VOLUME, |cut| cut.capacity());
        self.edit(|compartment| {
            let slot = &mut compartment.mount.part.lock().part;
            (slot.volume, slot.is_volume_new) = (volume.clamp(0.0, most), true);
        });
    }

    #[func]
    fn set_size(&mut self, size: Vector3) {
        self.edit(|compartment| compartment.size = size);
    }

    #[func]
    fn set_open_top(&mut self, is_open: bool) {
        self.edit(|compartment| compartment.open_top = is_open);
    }

    #[func]
    fn set_pump_rate(&mut self, rate: f64) {
        self.edit(|compartment| compartment.pump_rate = rate);
    }
}

impl BoatCompartment {
    /// Those that act on `body`, in the order of the scene tree.
    pub fn all_of(body: &Gd<RigidBody3D>) -> Vec<Gd<Self>> {
        mount::nodes_of::<Self>(body)
    }

    /// The water that those of `body` hold now, given its hull.
    pub fn water_aboard(body: &Gd<RigidBody3D>, hull: &Arc<SharedHull>) -> WaterAboard {
        let water = |compartment: &Gd<Self>| {
            let compartment = compartment.bind();
            let volume = Some(compartment.get_water_volume() as f32).filter(|&volume| volume > 0.0)?;
            let space = compartment.cut_to(hull, body)?.space?;
            let amount = Amount::Volume(volume.min(space.capacity()));
            Some((space, amount))
        };
        Self::all_of(body).iter().take(MAX_COMPARTMENTS).filter_map(water).collect()
    }

    /// Within its limits.
    pub fn box_size(&self) -> Vec3 {
        self.clamped_size(&mut Problems::default())
    }

    pub fn is_open(&self) -> bool {
        self.open_top
    }

    /// The body above it, if that can hold water.
    pub fn boat(&self) -> Option<Gd<BuoyantBody>> {
        mount::body_of(&self.to_gd().upcast())?.try_cast().ok()
    }

    /// Its shape in its body's hull as that is now. `None` if there is no such hull.
    pub fn cut(&self, policy: RebuildPolicy) -> Option<Cut> {
        let mut boat = world::can_read(&self.base()).then(|| self.boat()).flatten()?;
        let shared = boat.bind_mut().hull(policy)?;
        self.cut_to(&shared, &boat.upcast())
    }

    /// The same for a caller that has the body and its hull at hand.
    fn cut_to(&self, hull: &Arc<SharedHull>, body: &Gd<RigidBody3D>) -> Option<Cut> {
        let placement = mount::scaled_placement_in(&self.to_gd().upcast(), body)?;
        let mut known = self.known_cut.lock().unwrap_or_else(PoisonError::into_inner);
        *known = Some(Cut::renewed(known.as_ref(), hull, placement, self.box_size()));
        known.clone()
    }

    fn clamped_size(&self, problems: &mut Problems) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| problems.clamp(SIZE[axis], self.size.glam()[axis].into()) as f32))
    }

    fn running_cut(&self) -> Option<Cut> {
        self.mount.part.lock().part.cut.clone()
    }

    /// Whether the node has been neither resized nor moved since the body's tick made `cut`.
    fn is_current(&self, cut: &Cut) -> bool {
        let body = self.mount.body().filter(|_| world::can_read(&self.base()));
        let placement = body.and_then(|body| mount::scaled_placement_in(&self.to_gd().upcast(), body));
        cut.size == self.size.glam()
            && placement.is_some_and(|placement| is_same_place(&placement, &cut.placement))
    }

    fn draw(&mut self, world: &World) {
        let slot = &self.mount.part.lock().part;
        let space = slot.cut.as_ref().and_then(|cut| cut.space.as_ref());
        let (Some(fill), Some(space), Some(body)) = (slot.fill, space, self.mount.body()) else {
            return self.view = None;
        };
        let node = self.to_gd().upcast::<Node3D>();
        // A full one has no surface.
        let is_shown = fill.area > 0.0 && node.is_visible_in_tree();
        let hull =
            is_shown.then(|| world.dry_hulls.borrow_mut().of_body(&node, body.instance_id())).flatten();
        let Some(hull) = hull else { return self.view = None };
        let water = slot
            .water
            .and_then(|id| Gd::<Node>::try_from_instance_id(id).ok()?.try_dynify::<dyn WaterNode>().ok());
        let style = water.map_or_else(Style::default, |mut water| water.dyn_bind_mut().style());
        let view = self.view.get_or_insert_with(|| PoolView::new(&node, &world.assets));
        view.update(&hull, space, &fill, style, node.get_process_delta_time());
    }
}

impl PartNode for BoatCompartment {
    type Part = CompartmentSlot;

    fn mount(&self) -> &Mount<CompartmentSlot> {
        &self.mount
    }

    fn mount_mut(&mut self) -> &mut Mount<CompartmentSlot> {
        &mut self.mount
    }

    fn configure(&self, slot: &mut CompartmentSlot, problems: &mut Problems) {
        (slot.size, slot.open_top) = (self.clamped_size(problems), self.open_top);
        slot.pump_rate = problems.clamp(PUMP_RATE, self.pump_rate) as f32;
    }

    fn drawn_settings(&self) -> [f64; 3] {
        let cut = self.cut(RebuildPolicy::OnceSettled);
        let shape = cut
            .and_then(|cut| cut.space)
            .map_or(self.size.length().into(), |space| Arc::as_ptr(&space).addr() as f64);
        [shape, self.get_water_volume(), f64::from(u8::from(self.open_top))]
    }

    fn check_node(&self, body: &Gd<RigidBody3D>, is_running: bool, problems: &mut Problems) {
        self.check(body, is_running, problems);
    }
}

#[godot_dyn]
impl SavedNode for BoatCompartment {
    fn kind(&self) -> u8 {
        kind::COMPARTMENT
    }

    fn controls(&self) -> Vec<f64> {
        vec![PUMP_RATE.clamp(self.pump_rate)]
    }

    fn set_controls(&mut self, controls: &[f64]) {
        self.set_pump_rate(PUMP_RATE.clamp(controls[0]));
    }

    fn state(&self) -> Vec<f64> {
        let slot = &self.mount.part.lock().part;
        vec![slot.volume, slot.has_leaked_in.into()]
    }

    fn set_state(&mut self, state: &[f64]) {
        self.set_water_volume(state[0]);
        self.mount.part.lock().part.has_leaked_in = state[1] != 0.0;
    }

    /// A predicted boat takes it too, since nothing else would correct the water that it has taken in.
    fn follow(&mut self, told: &PartState, _is_predicted: bool) {
        if told.state != self.state() {
            self.set_state(&told.state);
        }
    }
}
