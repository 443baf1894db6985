//! Keeps Godot's moving platforms from carrying a rider a second time.
//!
//! That takes setting the character's platform layers to 0, which a saved scene must not keep. So they are
//! 0 only while controllers run, and for that time the true values lie in the character's metadata, where
//! a copy that was made meanwhile finds them.

use godot::classes::CharacterBody3D;
use godot::prelude::*;

/// The floor's and the wall's layers, as a PackedInt64Array.
const META: &str = "_buoyancy_platform_layers";
/// Ticks for which a controller is remembered to run between ticks.
const MEMORY: u32 = 120;

#[derive(Default)]
pub struct PlatformLayers {
    are_off: bool,
    /// What `move_and_slide` had last left in the character when no controller was expected to run.
    last_move: Option<Vector3>,
    /// Above 0, the controller has run at such a time, and the layers stay off.
    ticks_left: u32,
}

/// Where the last `move_and_slide` began. It changes on every call while the deck moves.
fn start_of_last_move(character: &CharacterBody3D) -> Vector3 {
    character.get_global_position() - character.get_position_delta()
}

impl PlatformLayers {
    /// Begins a time in which no controller is expected to run.
    pub fn watch(&mut self, character: &CharacterBody3D) {
        self.last_move = Some(start_of_last_move(character));
    }

    /// Ends it.
    pub fn check(&mut self, character: &CharacterBody3D) {
        if self.last_move.take().is_some_and(|last| last != start_of_last_move(character)) {
            self.ticks_left = MEMORY;
        }
    }

    pub fn switch_off(&mut self, character: &mut CharacterBody3D) {
        let layers = [character.get_platform_floor_layers(), character.get_platform_wall_layers()];
        if std::mem::replace(&mut self.are_off, true) && layers != [0; 2] {
            // The user has set new ones.
            restore(character);
        }
        let layers = [character.get_platform_floor_layers(), character.get_platform_wall_layers()];
        if layers != [0; 2] {
            character.set_meta(META, &PackedInt64Array::from(layers.map(i64::from)).to_variant());
            character.set_platform_floor_layers(0);
            character.set_platform_wall_layers(0);
        }
    }

    /// After the controllers' turn.
    pub fn end_tick(&mut self, character: &mut CharacterBody3D, is_riding: bool) {
        self.ticks_left = self.ticks_left.saturating_sub(1);
        if is_riding && self.ticks_left > 0 {
            self.switch_off(character);
        } else {
            self.switch_on(character);
        }
    }

    pub fn switch_on(&mut self, character: &mut CharacterBody3D) {
        if std::mem::take(&mut self.are_off) {
            restore(character);
        }
    }
}

/// Gives the character its layers back, except those that the user has set since.
pub fn restore(character: &mut CharacterBody3D) {
    if !character.has_meta(META) {
        return;
    }
    let layers: PackedInt64Array = character.get_meta(META).try_to().unwrap_or_default();
    character.remove_meta(META);
    if let &[floor, wall] = layers.as_slice() {
        if character.get_platform_floor_layers() == 0 {
            character.set_platform_floor_layers(floor as u32);
        }
        if character.get_platform_wall_layers() == 0 {
            character.set_platform_wall_layers(wall as u32);
        }
    }
}
