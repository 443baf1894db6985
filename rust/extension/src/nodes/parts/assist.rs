//! The `BoatAssist` class.

use buoyancy_core::parts::Assist;
use buoyancy_core::parts::assist::{AIR_CONTROL, BANK, UPRIGHT};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::mount::{Mount, PartNode};
use crate::problems::Problems;

/// Arcade handling: it keeps a boat upright, leans it into turns and lets it be steered in the air.
///
/// Put it anywhere inside a [BuoyantBody], with either lift model. It needs no script, since it
/// takes the steering from the boat's own [BoatThruster] and [BoatRudder]. It only turns the boat,
/// and never pushes it along.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct BoatAssist {
    /// How firmly the boat is turned back once it tilts by more than 20°. At 1 it comes upright from
    /// any pose, and at 0 it can capsize as a real boat does.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = UPRIGHT.default)]
    upright: f64,

    /// How far it leans into a turn. At 1 it leans as a bicycle does, up to 34°.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = BANK.default)]
    bank: f64,

    /// How well it follows the steering in a jump, and levels itself for the landing. At 1, 30° of
    /// steering turns it by 86° a second. An outboard steers only while its throttle is open.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = AIR_CONTROL.default)]
    air_control: f64,

    mount: Mount<Assist>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for BoatAssist {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.handle(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.mount.warning_watch.shown()
    }
}

#[godot_api]
impl BoatAssist {
    /// Returns what the editor's warning triangle says about this node.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        self.setup_problems().texts()
    }

    #[func]
    fn set_upright(&mut self, value: f64) {
        self.edit(|assist| assist.upright = value);
    }

    #[func]
    fn set_bank(&mut self, value: f64) {
        self.edit(|assist| assist.bank = value);
    }

    #[func]
    fn set_air_control(&mut self, value: f64) {
        self.edit(|assist| assist.air_control = value);
    }
}

impl PartNode for BoatAssist {
    type Part = Assist;

    fn mount(&self) -> &Mount<Assist> {
        &self.mount
    }

    fn mount_mut(&mut self) -> &mut Mount<Assist> {
        &mut self.mount
    }

    fn configure(&self, assist: &mut Assist, problems: &mut Problems) {
        assist.upright = problems.clamp(UPRIGHT, self.upright) as f32;
        assist.bank = problems.clamp(BANK, self.bank) as f32;
        assist.air_control = problems.clamp(AIR_CONTROL, self.air_control) as f32;
    }

    fn drawn_settings(&self) -> [f64; 3] {
        [0.0; 3]
    }
}
