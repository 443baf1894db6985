//! Keeps the body's damping in step with its drag settings and with being wet or dry.

use std::cell::RefCell;
use std::sync::Arc;

use buoyancy_core::drag::{Damping, DragPreset};
use godot::classes::rigid_body_3d::DampMode;
use godot::prelude::*;

use super::BuoyantBody;
use crate::problems::Problems;

/// Bodies mostly come in runs with the same drag, which then share one copy.
fn shared(drag: DragPreset) -> Arc<DragPreset> {
    thread_local! {
        static LAST: RefCell<Arc<DragPreset>> = RefCell::default();
    }
    LAST.with_borrow_mut(|last| {
        if **last != drag {
            *last = Arc::new(drag);
        }
        Arc::clone(last)
    })
}

impl BuoyantBody {
    /// The preset if one is set, and otherwise the body's own four values.
    pub(super) fn drag_settings(&self, problems: &mut Problems) -> DragPreset {
        let (mut drag, owner) = if let Some(preset) = &self.drag_preset {
            (preset.bind().values(), "drag_preset.")
        } else {
            let mut own = DragPreset::default();
            own.underwater_drag = self.underwater_drag;
            own.underwater_angular_drag = self.underwater_angular_drag;
            own.air_drag = self.air_drag;
            own.air_angular_drag = self.air_angular_drag;
            (own, "")
        };
        drag.mend(|fault| problems.out_of_range(owner, fault));
        drag
    }

    /// The damping, per second, that the engine applies while it is wet.
    pub fn wet_damping(&self) -> f32 {
        self.damping(&self.drag_settings(&mut Problems::default()), true).linear
    }

    fn damping(&self, drag: &DragPreset, wet: bool) -> Damping {
        if self.uses_hull() { drag.hull_damping(wet) } else { drag.damping(wet) }
    }

    pub(super) fn edit_drag(&mut self, change: impl FnOnce(&mut Self)) {
        change(self);
        self.reload_drag();
    }

    pub(super) fn reload_drag(&mut self) {
        if self.simulation.is_running() {
            let mut problems = Problems::default();
            self.simulation.drag = shared(self.drag_settings(&mut problems));
            self.report(&problems);
            self.switch_damping();
        }
    }

    /// Hears edits to the preset for as long as the body is simulated.
    pub(super) fn follow_preset(&mut self) {
        if let Some(connection) = self.preset_connection.take().filter(|c| c.is_connected()) {
            connection.disconnect();
        }
        if let Some(preset) = self.drag_preset.clone().filter(|_| self.simulation.is_running()) {
            let connection = preset.signals().changed().connect_other(&self.to_gd(), Self::reload_drag);
            self.preset_connection = Some(Box::new(connection));
        }
    }

    pub(super) fn switch_damping(&mut self) {
        let damping = self.damping(&self.simulation.drag, self.simulation.is_wet());
        let mut node = self.base_mut();
        // In the default mode the project's damping is added, and a drag of 0 would not be 0.
        node.set_linear_damp_mode(DampMode::REPLACE);
        node.set_angular_damp_mode(DampMode::REPLACE);
        node.set_linear_damp(damping.linear);
        node.set_angular_damp(damping.angular);
    }
}
