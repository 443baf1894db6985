//! What a body tells scripts about its last tick.

use buoyancy_core::sim::{Immersion, Step};
use glam::Vec3;
use godot::prelude::*;

use crate::engine::convert::ToEngine;

/// It outlasts a change of parent, so that one gives no false signal.
#[derive(Default)]
pub struct Status {
    pub immersion: Immersion,
    /// Newtons, in world axes.
    pub water_force: Vec3,
    /// It was the tree's pause that stopped the body, and not its process mode.
    pub was_paused: bool,
}

impl Status {
    /// Takes a step of a body whose origin is at `origin`. Returns the signals to emit, with their arguments.
    pub fn update(&mut self, step: &Step, origin: Vec3) -> Vec<(&'static str, Vec<Variant>)> {
        let was_wet = std::mem::replace(&mut self.immersion, step.immersion).wet;
        self.water_force = step.water_force.unwrap_or(self.water_force);
        let mut signals = Vec::new();
        if step.immersion.wet != was_wet {
            signals.push((if was_wet { "exited_water" } else { "entered_water" }, Vec::new()));
        }
        if let Some(splash) = step.splash {
            signals.push(("splashed", vslice![(origin + splash.offset).engine(), splash.speed].to_vec()));
        }
        signals
    }
}
