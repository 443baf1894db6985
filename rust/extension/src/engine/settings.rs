//! How the project is set up, and how it is being run.

use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

pub fn in_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

pub fn uses_jolt() -> bool {
    ProjectSettings::singleton().get_setting("physics/3d/physics_engine").stringify() == "Jolt Physics"
}

/// The project's default gravity, in m/s².
pub fn default_gravity() -> Vector3 {
    let setting = |name: &str| ProjectSettings::singleton().get_setting(name);
    let strength: f32 = setting("physics/3d/default_gravity").try_to_relaxed().unwrap_or(9.8);
    setting("physics/3d/default_gravity_vector").try_to().unwrap_or(Vector3::DOWN) * strength
}

/// It is still saved.
pub fn hide_from_inspector(property: &mut PropertyInfo) {
    property.usage = PropertyUsageFlags::from_ord(property.usage.ord() & !PropertyUsageFlags::EDITOR.ord());
}

/// The project's gravity. Without any, waves would stand still, so they then take the Earth's.
pub fn wave_gravity() -> f64 {
    let setting = ProjectSettings::singleton().get_setting("physics/3d/default_gravity");
    setting.try_to_relaxed::<f64>().ok().map(f64::abs).filter(|gravity| gravity.is_normal()).unwrap_or(9.8)
}

/// The ticks by which this frame is ahead of the last tick. Interpolated bodies are shown a tick behind, and
/// what is drawn around them must be too.
pub fn shown_ticks(node: &Node) -> f64 {
    let interpolated = node.is_inside_tree() && node.get_tree().is_physics_interpolation_enabled();
    Engine::singleton().get_physics_interpolation_fraction() - f64::from(u8::from(interpolated))
}

pub fn has_physics_thread() -> bool {
    ProjectSettings::singleton().get_setting_with_override("physics/3d/run_on_separate_thread").booleanize()
}
