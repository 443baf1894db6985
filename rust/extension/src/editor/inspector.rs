//! Additions to the inspectors of a body, a compartment and a water or a river.

use godot::classes::text_server::AutowrapMode;
use godot::classes::{CheckButton, EditorInspectorPlugin, IEditorInspectorPlugin, Label};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};

use super::damage_readout::BuoyancyInternalDamageReadout;
use super::readout::BuoyancyInternalReadout;
use crate::world::World;

const DAMPING_NOTE: &str = "Damping is switched as the body enters and leaves the water. Edit it under Drag.";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorInspectorPlugin)]
pub struct BuoyancyInspector {
    base: Base<EditorInspectorPlugin>,
}

#[godot_api]
impl IEditorInspectorPlugin for BuoyancyInspector {
    fn can_handle(&self, object: Option<Gd<Object>>) -> bool {
        object.is_some_and(|object| {
            ["BuoyantBody", "BuoyancyWater", "BuoyancyRiver", "BoatCompartment"]
                .iter()
                .any(|&class| object.is_class(class))
        })
    }

    fn parse_category(&mut self, object: Option<Gd<Object>>, category: GString) {
        if category == "BuoyancyWater" || category == "BuoyancyRiver" {
            let switch = wave_preview(&self.base().callable("preview_waves"));
            self.base_mut().add_custom_control(&switch);
        } else if let Some(compartment) =
            object.clone().and_then(|object| object.try_cast().ok()).filter(|_| category == "BoatCompartment")
        {
            self.base_mut().add_custom_control(&BuoyancyInternalDamageReadout::create(&compartment));
        } else if let Some(body) =
            object.and_then(|object| object.try_cast().ok()).filter(|_| category == "BuoyantBody")
        {
            self.base_mut().add_custom_control(&BuoyancyInternalReadout::create(body));
        }
    }

    fn parse_property(
        &mut self,
        _object: Option<Gd<Object>>,
        _type: VariantType,
        name: GString,
        _hint: PropertyHint,
        _hint_string: GString,
        _usage: PropertyUsageFlags,
        _wide: bool,
    ) -> bool {
        if name == "linear_damp_mode" || name == "angular_damp_mode" {
            self.base_mut().add_custom_control(&note(DAMPING_NOTE));
        }
        false
    }
}

#[godot_api]
impl BuoyancyInspector {
    #[func]
    fn preview_waves(&self, is_on: bool) {
        World::get().into_iter().for_each(|world| world.is_previewing_waves.set(is_on));
    }
}

/// It is no property, so it changes no scene and is not in the undo history.
fn wave_preview(on_toggled: &Callable) -> Gd<CheckButton> {
    let mut switch = CheckButton::new_alloc();
    switch.set_text("Preview Waves");
    switch.set_tooltip_text(
        "Shows all waves and rivers moving in the editor. Nothing in the scene is changed.",
    );
    switch.set_pressed(World::get().is_some_and(|world| world.is_previewing_waves.get()));
    switch.connect("toggled", on_toggled);
    switch
}

fn note(text: &str) -> Gd<Label> {
    let mut label = Label::new_alloc();
    label.set_text(text);
    label.set_autowrap_mode(AutowrapMode::WORD_SMART);
    label.set_modulate(Color::WHITE.with_alpha(0.7));
    label
}
