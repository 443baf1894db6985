//! What the addon adds to the editor.

mod inspector;

use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use inspector::BuoyancyInspector;

/// Hides a property from the inspector unless it applies. It is still saved.
pub fn show_if(applies: bool, property: &mut PropertyInfo) {
    if !applies {
        property.usage = PropertyUsageFlags::from_ord(property.usage.ord() & !PropertyUsageFlags::EDITOR.ord());
    }
}

// gdext adds it to the editor by itself, so users enable nothing.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct BuoyancyEditorPlugin {
    inspector: Option<Gd<BuoyancyInspector>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for BuoyancyEditorPlugin {
    fn enter_tree(&mut self) {
        let inspector = BuoyancyInspector::new_gd();
        self.base_mut().add_inspector_plugin(&inspector);
        self.inspector = Some(inspector);
    }

    fn exit_tree(&mut self) {
        if let Some(inspector) = self.inspector.take() {
            self.base_mut().remove_inspector_plugin(&inspector);
        }
    }
}
