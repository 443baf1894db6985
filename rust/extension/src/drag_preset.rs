//! The `BuoyancyDragPreset` resource.

use buoyancy_core::drag::{self, BUILTIN_NAMES, DragPreset};
use godot::prelude::*;

use crate::convert::ToEngine;

/// How water and air slow a [BuoyantBody].
///
/// Assign one to [member BuoyantBody.drag_preset]. The built-in ones are in
/// `addons/buoyancy/presets/`, where Quick Load finds them: default, crate, buoy, raft, boat and
/// ship. Rates are per second and do not depend on mass: at a rate of 3, a body loses 95% of its
/// speed in a second.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct BuoyancyDragPreset {
    /// Linear damping while the body is in the water, relative to the water.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "/s"))]
    #[var(set)]
    #[init(val = drag::UNDERWATER_DRAG.default)]
    underwater_drag: f64,

    /// Angular damping while the body is in the water.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "/s"))]
    #[var(set)]
    #[init(val = drag::UNDERWATER_ANGULAR_DRAG.default)]
    underwater_angular_drag: f64,

    /// Linear damping while the body is out of the water.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "/s"))]
    #[var(set)]
    #[init(val = drag::AIR_DRAG.default)]
    air_drag: f64,

    /// Angular damping while the body is out of the water.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "/s"))]
    #[var(set)]
    #[init(val = drag::AIR_ANGULAR_DRAG.default)]
    air_angular_drag: f64,

    /// More linear damping in the water, along the body's own axes: X resists sliding sideways,
    /// Y settles bobbing, and Z slows it going forward.
    #[export]
    #[var(set, hint = RANGE, hint_string = "0,10,0.001,or_greater,suffix:/s")]
    axis_drag: Vector3,

    base: Base<Resource>,
}

#[godot_api]
impl BuoyancyDragPreset {
    /// Returns a copy of the built-in preset "default", "crate", "buoy", "raft", "boat" or "ship".
    /// Any other name prints an error and returns `null`.
    #[func]
    fn builtin(name: GString) -> Option<Gd<Self>> {
        let Some(values) = DragPreset::builtin(&name.to_string()) else {
            let known = BUILTIN_NAMES.join(", ");
            godot_error!("BuoyancyDragPreset.builtin: no preset is named \"{name}\". Use one of: {known}.");
            return None;
        };
        let mut preset = Self::create(&values);
        preset.set_name(&name.to_lower());
        Some(preset)
    }

    /// Reads a preset written by [method to_json]. A missing key keeps its default. Broken JSON,
    /// an unknown key or a negative value prints an error that names it and returns `null`.
    #[func]
    fn from_json(text: GString) -> Option<Gd<Self>> {
        DragPreset::from_json(&text.to_string())
            .inspect_err(|error| godot_error!("BuoyancyDragPreset.from_json: {error}. No preset was made."))
            .ok()
            .map(|values| Self::create(&values))
    }

    /// Returns the preset as versioned JSON.
    #[func]
    fn to_json(&self) -> GString {
        let mut values = self.values();
        values.mend(|fault| {
            let written = fault.limit.mend(fault.value);
            godot_warn!("BuoyancyDragPreset.to_json: {fault}. {written} was written in its place.");
        });
        GString::from(&values.to_json())
    }

    #[func]
    fn set_underwater_drag(&mut self, value: f64) {
        self.edit(|preset| preset.underwater_drag = value);
    }

    #[func]
    fn set_underwater_angular_drag(&mut self, value: f64) {
        self.edit(|preset| preset.underwater_angular_drag = value);
    }

    #[func]
    fn set_air_drag(&mut self, value: f64) {
        self.edit(|preset| preset.air_drag = value);
    }

    #[func]
    fn set_air_angular_drag(&mut self, value: f64) {
        self.edit(|preset| preset.air_angular_drag = value);
    }

    #[func]
    fn set_axis_drag(&mut self, value: Vector3) {
        self.edit(|preset| preset.axis_drag = value);
    }
}

impl BuoyancyDragPreset {
    /// The values as they are set, which may be out of range.
    pub fn values(&self) -> DragPreset {
        let mut values = DragPreset::default();
        values.underwater_drag = self.underwater_drag;
        values.underwater_angular_drag = self.underwater_angular_drag;
        values.air_drag = self.air_drag;
        values.air_angular_drag = self.air_angular_drag;
        // By way of its shortest decimal form, so that JSON shows 0.2 and not 0.20000000298.
        values.axis_drag = self.axis_drag.to_array().map(|v| v.to_string().parse().unwrap_or(f64::NAN)).into();
        values
    }

    fn create(values: &DragPreset) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            underwater_drag: values.underwater_drag,
            underwater_angular_drag: values.underwater_angular_drag,
            air_drag: values.air_drag,
            air_angular_drag: values.air_angular_drag,
            axis_drag: values.axis_drag.as_vec3().engine(),
            base,
        })
    }

    fn edit(&mut self, change: impl FnOnce(&mut Self)) {
        change(self);
        self.base_mut().emit_changed();
    }
}
