//! The `BoatRudder` class.

use buoyancy_core::foil::{ANGLE, AREA, Foil};
use buoyancy_core::parts::Rudder;
use glam::Affine3A;
use godot::classes::RigidBody3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::mount::{Mount, PartNode, fitted_to};
use super::saving::{SavedNode, kind};
use crate::problems::Problems;

/// A rudder, or with its angle left at 0, a keel.
///
/// It is a blade that stands along this node's Y, with its leading edge towards -Z. Put it inside a
/// [BuoyantBody], below the waterline. It works only while water flows past it; just behind a
/// [BoatThruster], the propeller's wash does that even at a standstill. It also feels its own motion, so a
/// script or an animation can move it as a paddle or a tail.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct BoatRudder {
    /// The area of one side of the blade, which is twice as deep as it is long. A rudder needs up to
    /// 1% of the boat's length times its beam, and a keel about 3%.
    #[export(range = (0.0, 2.0, 0.001, or_greater, suffix = "m²"))]
    #[var(set)]
    #[init(val = AREA.default)]
    area: f64,

    /// The blade's turn about Y, in radians. At the stern, a positive angle steers to starboard
    /// (right). It stalls at about 0.5 (30°) to the flow.
    #[export(range = (-45.0, 45.0, 0.1, or_greater, or_less, radians_as_degrees))]
    #[var(set)]
    #[init(val = ANGLE.default)]
    angle: f64,

    mount: Mount<Rudder>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for BoatRudder {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.handle(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.mount.warning_watch.shown()
    }
}

#[godot_api]
impl BoatRudder {
    /// Returns the lift and drag of the last physics tick, in newtons along the world's axes.
    #[func]
    fn get_force(&self) -> Vector3 {
        self.force()
    }

    /// Returns what the editor's warning triangle says about this rudder.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        self.setup_problems().texts()
    }

    #[func]
    fn set_area(&mut self, value: f64) {
        self.edit(|rudder| rudder.area = value);
    }

    #[func]
    fn set_angle(&mut self, value: f64) {
        self.edit(|rudder| rudder.angle = value);
    }
}

impl BoatRudder {
    /// In the node's own axes.
    pub fn foil(&self) -> Foil {
        self.configured().foil()
    }

    /// Each of those on `body`, held straight and with its placement, for a trial.
    pub fn all_straight(body: &Gd<RigidBody3D>) -> Vec<(Rudder, Affine3A)> {
        let fitted = fitted_to::<Self>(body).into_iter();
        fitted.map(|(_, rudder, placement)| (Rudder::new(rudder.foil().area, 0.0), placement)).collect()
    }
}

impl PartNode for BoatRudder {
    type Part = Rudder;

    fn mount(&self) -> &Mount<Rudder> {
        &self.mount
    }

    fn mount_mut(&mut self) -> &mut Mount<Rudder> {
        &mut self.mount
    }

    fn configure(&self, rudder: &mut Rudder, problems: &mut Problems) {
        let angle = problems.clamp(ANGLE, self.angle) as f32;
        *rudder = Rudder::new(problems.clamp(AREA, self.area) as f32, angle);
    }

    fn reach(rudder: &Rudder) -> Option<f32> {
        Some(0.5 * rudder.foil().span())
    }

    fn drawn_settings(&self) -> [f64; 3] {
        [self.area, self.angle, 0.0]
    }
}

#[godot_dyn]
impl SavedNode for BoatRudder {
    fn kind(&self) -> u8 {
        kind::RUDDER
    }

    fn controls(&self) -> Vec<f64> {
        vec![ANGLE.clamp(self.angle)]
    }

    fn set_controls(&mut self, controls: &[f64]) {
        self.set_angle(ANGLE.clamp(controls[0]));
    }

    fn has_held_controls(&self) -> bool {
        true
    }
}
