//! The `BoatLine` class.

mod drawing;
mod saving;
mod warnings;

use buoyancy_core::limits::Limit;
use buoyancy_core::parts::line::{BREAK_FORCE, LENGTH, WEIGHT};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Material, RigidBody3D};
use godot::prelude::*;

use super::mount::{Mount, PartNode};
use crate::engine::convert::ToEngine;
use crate::engine::settings::in_editor;
use crate::problems::Problems;
use crate::world::{self, LineSlot};
use drawing::Drawing;

/// Metres.
const THICKNESS: Limit = Limit::new("thickness", 0.0, 100.0, 0.03);

/// A rope or a chain: an anchor line, a mooring or a tow.
///
/// Put it inside a [BuoyantBody], where the line is made fast, and pick its [member other_end]. It sags, lies on the
/// ground beneath it, and draws itself. Hiding the node hides only the rope.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct BoatLine {
    /// Any Node3D. If that is a rigid body or is inside one, the line pulls that body too. Setting it ties the line
    /// anew, even a broken one, and an empty path casts off. The line lets go of a node that is freed.
    #[export]
    #[var(set, hint = NODE_PATH_VALID_TYPES, hint_string = "Node3D")]
    other_end: NodePath,

    /// Change it in play for a winch, which hauls at up to 5 m/s. If it is 0 as the line is tied, it becomes the
    /// distance between the ends and a tenth more.
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
    #[var(get, set)]
    #[init(val = LENGTH.default)]
    length: f64,

    /// The weight of one metre in water. A yacht's chain has 20, and a ship's 1000. At 0 it is a rope, which
    /// pulls only when it is taut.
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "N/m"))]
    #[var(set)]
    #[init(val = WEIGHT.default)]
    weight: f64,

    /// It breaks when its tension passes this. At 0 it never does.
    #[export(range = (0.0, 100000.0, 1.0, or_greater, suffix = "N"))]
    #[var(set)]
    #[init(val = BREAK_FORCE.default)]
    break_force: f64,

    /// The diameter that it is drawn with. It changes nothing else.
    #[export_group(name = "Look")]
    #[export(range = (0.0, 0.3, 0.001, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = THICKNESS.default)]
    thickness: f64,

    /// Takes the place of the plain colour of rope.
    #[export]
    material: Option<Gd<Material>>,

    mount: Mount<LineSlot>,
    drawing: Drawing,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for BoatLine {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as N;
        match what {
            N::INTERNAL_PROCESS if !in_editor() => return self.on_main_thread(Self::draw),
            // Frames stop coming in a pause, when it may still be shown or hidden.
            N::INTERNAL_PROCESS | N::VISIBILITY_CHANGED => self.on_main_thread(Self::draw),
            N::ENTER_TREE => self.on_main_thread(Self::ask_for_frames),
            N::EXIT_WORLD => self.drawing = Drawing::default(),
            _ => {}
        }
        self.handle(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.mount.warning_watch.shown()
    }
}

#[godot_api]
impl BoatLine {
    /// Emitted when the tension has passed [member break_force]. The line then does nothing until
    /// [member other_end] is set again.
    #[signal]
    fn broke();

    /// Returns the newtons in the line on the last physics tick, at whichever end has more.
    #[func]
    fn get_tension(&self) -> f64 {
        self.mount.part.lock().part.line.tension().into()
    }

    /// Returns its pull on its own body on the last physics tick, in newtons along the world's axes.
    #[func]
    fn get_force(&self) -> Vector3 {
        self.mount.part.lock().part.line.pulls()[0].engine()
    }

    /// Returns `true` while it holds on to its other end. That begins on the physics tick after it is tied.
    #[func]
    fn is_tied(&self) -> bool {
        self.mount.part.lock().part.tied_to().is_some()
    }

    /// Returns world positions along the line as it is drawn, from this node to the other end, or none unless it is
    /// tied. Call it from `_process` to draw links or a rope of your own.
    #[func]
    fn get_points(&self) -> PackedVector3Array {
        let shape = world::can_read(&self.base()).then(|| self.shape()).flatten();
        shape.iter().flat_map(|shape| shape.points().map(|point| (shape.ends[0] + point).engine())).collect()
    }

    /// Returns what the editor's warning triangle says about this line.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        self.setup_problems().texts()
    }

    #[func]
    fn set_other_end(&mut self, path: NodePath) {
        let mut slot = self.mount.part.lock();
        (slot.part.path, slot.part.other_end, slot.part.measured_length) = (path.to_string(), None, None);
        slot.part.is_tied_by_peer = false;
        slot.part.line.mend();
        drop(slot);
        self.edit(|line| line.other_end = path);
    }

    #[func]
    fn get_length(&self) -> f64 {
        self.mount.part.lock().part.measured_length.map_or(self.length, f64::from)
    }

    #[func]
    fn set_length(&mut self, value: f64) {
        self.mount.part.lock().part.measured_length = None;
        self.edit(|line| line.length = value);
    }

    #[func]
    fn set_weight(&mut self, value: f64) {
        self.edit(|line| line.weight = value);
    }

    #[func]
    fn set_break_force(&mut self, value: f64) {
        self.edit(|line| line.break_force = value);
    }

    #[func]
    fn set_thickness(&mut self, value: f64) {
        self.edit(|line| line.thickness = value);
    }
}

impl PartNode for BoatLine {
    type Part = LineSlot;

    fn mount(&self) -> &Mount<LineSlot> {
        &self.mount
    }

    fn mount_mut(&mut self) -> &mut Mount<LineSlot> {
        &mut self.mount
    }

    fn configure(&self, slot: &mut LineSlot, problems: &mut Problems) {
        slot.line.length = slot.measured_length.unwrap_or(problems.clamp(LENGTH, self.length) as f32);
        slot.line.weight = problems.clamp(WEIGHT, self.weight) as f32;
        slot.line.break_force = problems.clamp(BREAK_FORCE, self.break_force) as f32;
        problems.clamp(THICKNESS, self.thickness);
    }

    fn drawn_settings(&self) -> [f64; 3] {
        [f64::from(self.drawing.revision); 3]
    }

    fn check_node(&self, body: &Gd<RigidBody3D>, is_running: bool, problems: &mut Problems) {
        if world::can_read(&self.base()) {
            self.check_other_end(body, is_running, problems);
        }
    }
}
