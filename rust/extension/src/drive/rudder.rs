//! The `BoatRudder` class.

use std::mem;

use buoyancy_core::foil::{ANGLE, AREA, Foil};
use glam::{Mat3, Vec3};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::mount::{self, Mount, Reading};
use super::thruster::for_each_jet;
use crate::convert::ToEngine;
use crate::problems::{Problems, WarningWatch};
use crate::rigid;
use crate::tick::in_editor;

/// m/s through the water below which it is at rest, and leaves a sleeping boat asleep.
const LEAST_FLOW: f32 = 0.01;

/// A rudder, or with its angle left at 0, a keel.
///
/// It is a blade that stands along this node's Y, with its leading edge towards -Z. Put it inside a
/// [BuoyantBody], below the waterline. It works only while water flows past it; just behind a
/// [BoatThruster], the propeller's wash does that even at a standstill.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct BoatRudder {
    /// The area of one side of the blade, which is twice as deep as it is long. A rudder needs up to
    /// 1% of the boat's length times its beam, and a keel about 3%.
    #[export(range = (0.0, 2.0, 0.001, or_greater, suffix = "m²"))]
    #[init(val = AREA.default)]
    area: f64,

    /// The blade's turn about Y, in radians. At the stern, a positive angle steers to starboard
    /// (right). It stalls at about 0.5 (30°) to the flow.
    #[export(range = (-45.0, 45.0, 0.1, or_greater, or_less, radians_as_degrees))]
    #[init(val = ANGLE.default)]
    pub angle: f64,

    force: Vec3,
    mount: Mount,
    warning_watch: WarningWatch,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for BoatRudder {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            Node3DNotification::INTERNAL_PROCESS => {
                let node = self.to_gd();
                if self.warning_watch.is_due(node.get_process_delta_time()) {
                    let warnings = self.get_setup_warnings();
                    self.warning_watch.show(warnings, node.clone().upcast());
                    self.warning_watch.redraw_for([self.area, self.angle, 0.0], node.upcast());
                }
            }
            Node3DNotification::ENTER_TREE | Node3DNotification::EXTENSION_RELOADED => {
                let mut node = self.to_gd().upcast();
                let runs = !in_editor() && self.mount.attach(&node);
                node.set_physics_process_internal(runs);
                node.set_process_internal(in_editor());
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warning_watch.shown()
    }
}

#[godot_api]
impl BoatRudder {
    /// Returns the lift and drag of the last physics tick, in newtons along the world's axes.
    #[func]
    fn get_force(&self) -> Vector3 {
        self.force.engine()
    }

    /// Returns what the editor's warning triangle says about this rudder.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        let mut problems = Problems::default();
        let foil = self.foil(&mut problems);
        mount::check(&self.base(), Some(0.5 * foil.span()), &mut problems);
        problems.texts()
    }
}

impl BoatRudder {
    /// In the node's own axes.
    pub fn foil(&self, problems: &mut Problems) -> Foil {
        let normal = Mat3::from_rotation_y(problems.mend(ANGLE, self.angle) as f32).x_axis;
        Foil { area: problems.mend(AREA, self.area) as f32, normal, stock: Vec3::Y }
    }

    fn tick(&mut self) {
        let mut problems = Problems::default();
        let (foil, mut mount) = (self.foil(&mut problems), mem::take(&mut self.mount));
        let reading = mount.read(&self.base_mut());
        self.force = reading.map_or(Vec3::ZERO, |at| {
            let force = force_on(Foil { normal: at.axes * foil.normal, stock: at.axes.y_axis, ..foil }, &at);
            rigid::push(&at.node, force, at.position);
            force
        });
        mount.report(&self.base(), &problems);
        self.mount = mount;
    }
}

fn force_on(foil: Foil, at: &Reading) -> Vec3 {
    let force_at = |motion: Vec3| foil.force(motion, at.density) * foil.wet_share(at.depth);
    let mass = if at.node.is_freeze_enabled() { f32::MAX } else { at.body.mass_at(at.arm, foil.normal) };
    let flows = at.motion.length() >= LEAST_FLOW;
    let free = if flows { force_at(at.motion) } else { Vec3::ZERO };
    let (mut force, mut unwashed) = (foil.steadied(free, at.motion.dot(foil.normal), mass, at.dt), 1.0f32);
    let (rotation, to_body) = (at.body.rotation, at.body.rotation.transpose());
    for_each_jet(at.node.instance_id(), |jet| {
        let (share, velocity) = jet.wash(to_body * at.arm, foil.span());
        let added = (force_at(at.motion - rotation * velocity) - free) * share.min(unwashed);
        force += jet.limit(added, to_body * foil.normal);
        unwashed = (unwashed - share).max(0.0);
    });
    force
}
