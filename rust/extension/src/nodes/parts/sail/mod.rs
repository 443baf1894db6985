//! The `BoatSail` class.

mod warnings;

use buoyancy_core::parts::Sail;
use buoyancy_core::parts::sail::{AREA, HOIST, MAST_OFFSET, SHEET};
use glam::Affine3A;
use godot::classes::RigidBody3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::mount::{Mount, PartNode};
use super::saving::{SavedNode, kind};
use crate::engine::convert::ToEngine;
use crate::problems::Problems;
use warnings::RigCheck;

/// A sail that drives a boat with the wind of its water.
///
/// Put it inside a [BuoyantBody], at the middle of the cloth, with its Y along the mast and its -Z ahead. It trims
/// itself, and its children swing with it. To sail upwind the boat also needs a keel, which is a [BoatRudder] that is
/// left straight. The wind is that of [method BuoyancyWater.get_wind].
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct BoatSail {
    /// The area of one side of the cloth. A dinghy has about 7 m², and a 10 m yacht 50.
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m²"))]
    #[var(set)]
    #[init(val = AREA.default)]
    area: f64,

    /// The share of the area that is set. At 0 it is furled, and does nothing. Values beyond 0 and 1 act as those.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = HOIST.default)]
    hoist: f64,

    /// Sets the sail for each course, so that a player only steers. It also pushes the bow round, the way that the
    /// rudder is put, while the boat lies head to wind.
    #[export]
    #[var(set)]
    #[init(val = true)]
    auto_trim: bool,

    /// While [member auto_trim] is off: how far the sail may swing to either side, in radians. Too far, and it
    /// flaps. Too little, and it heels the boat and hardly drives it.
    #[export(range = (0.0, 90.0, 0.1, radians_as_degrees))]
    #[var(set)]
    #[init(val = SHEET.default)]
    sheet: f64,

    /// The cloth hangs across the boat from a yard, and not along it from a boom. It then sails no nearer than
    /// about 60° to the wind.
    #[export]
    #[var(set)]
    square_rig: bool,

    /// How far ahead of this node the mast is. The sail and its children swing about that.
    #[export(range = (0.0, 5.0, 0.01, or_greater, or_less, suffix = "m"))]
    #[var(set)]
    #[init(val = MAST_OFFSET.default)]
    mast_offset: f64,

    /// How far its children have been swung. It is stored only so that a copy of a boat under way can put them back.
    #[var(get, set, usage_flags = [STORAGE])]
    children_pose: PhantomVar<Transform3D>,

    mount: Mount<Sail>,
    rig_check: RigCheck,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for BoatSail {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.handle(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.mount.warning_watch.shown()
    }
}

#[godot_api]
impl BoatSail {
    /// Returns how far it has swung about Y, in radians. It is positive with a boom to starboard (+X), or with a
    /// yard's starboard end ahead.
    #[func]
    fn get_angle(&self) -> f64 {
        self.mount.part.lock().part.angle().into()
    }

    /// Returns the lift and drag of the last physics tick, in newtons along the world's axes.
    #[func]
    fn get_force(&self) -> Vector3 {
        self.force()
    }

    /// Returns the wind as the moving sail meets it, in m/s along the world's axes. A flag on the mast points this way.
    /// It is not kept up while the boat sleeps.
    #[func]
    fn get_apparent_wind(&self) -> Vector3 {
        self.mount.part.lock().part.apparent_wind().engine()
    }

    /// Returns 0 while the sail flaps or is furled, and 1 while it draws. Shape the cloth or play a sound by it.
    #[func]
    fn get_fill(&self) -> f64 {
        self.mount.part.lock().part.fill().into()
    }

    /// Returns what the editor's warning triangle says about this sail. What is wrong with the whole rig is told by
    /// a boat's largest sail.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        self.setup_problems().texts()
    }

    #[func]
    fn get_children_pose(&self) -> Transform3D {
        self.mount.children.pose()
    }

    #[func]
    fn set_children_pose(&mut self, pose: Transform3D) {
        self.mount.children.inherit(pose);
    }

    #[func]
    fn set_area(&mut self, value: f64) {
        self.edit(|sail| sail.area = value);
    }

    #[func]
    fn set_hoist(&mut self, value: f64) {
        self.edit(|sail| sail.hoist = value);
    }

    #[func]
    fn set_auto_trim(&mut self, value: bool) {
        self.edit(|sail| sail.auto_trim = value);
    }

    #[func]
    fn set_sheet(&mut self, value: f64) {
        self.edit(|sail| sail.sheet = value);
    }

    #[func]
    fn set_square_rig(&mut self, value: bool) {
        self.edit(|sail| sail.square_rig = value);
    }

    #[func]
    fn set_mast_offset(&mut self, value: f64) {
        self.edit(|sail| sail.mast_offset = value);
    }
}

impl PartNode for BoatSail {
    type Part = Sail;

    const SWING: Option<fn(&Sail) -> Affine3A> = Some(Sail::pose);

    fn mount(&self) -> &Mount<Sail> {
        &self.mount
    }

    fn mount_mut(&mut self) -> &mut Mount<Sail> {
        &mut self.mount
    }

    fn configure(&self, sail: &mut Sail, problems: &mut Problems) {
        sail.area = problems.clamp(AREA, self.area) as f32;
        sail.hoist = problems.clamp_control(HOIST, self.hoist) as f32;
        sail.sheet = problems.clamp_control(SHEET, self.sheet) as f32;
        sail.mast_offset = problems.clamp(MAST_OFFSET, self.mast_offset) as f32;
        (sail.auto_trim, sail.is_square) = (self.auto_trim, self.square_rig);
    }

    fn drawn_settings(&self) -> [f64; 3] {
        let swing = f64::from(self.configured().max_angle());
        [self.area, self.mast_offset, if self.square_rig { -swing } else { swing }]
    }

    fn check_node(&self, body: &Gd<RigidBody3D>, is_running: bool, problems: &mut Problems) {
        if !is_running {
            self.rig_check.check(&self.to_gd(), body, problems);
        }
    }
}

#[godot_dyn]
impl SavedNode for BoatSail {
    fn kind(&self) -> u8 {
        kind::SAIL
    }

    fn controls(&self) -> Vec<f64> {
        vec![HOIST.clamp(self.hoist), SHEET.clamp(self.sheet), self.auto_trim.into()]
    }

    fn set_controls(&mut self, controls: &[f64]) {
        let controls = (HOIST.clamp(controls[0]), SHEET.clamp(controls[1]), controls[2] != 0.0);
        self.edit(|sail| (sail.hoist, sail.sheet, sail.auto_trim) = controls);
    }

    fn state(&self) -> Vec<f64> {
        self.mount.state()
    }

    fn set_state(&mut self, state: &[f64]) {
        self.mount.set_state(state);
    }
}
