//! What a body tells scripts about its last tick.

use buoyancy_core::capsize::CapsizeWatch;
use buoyancy_core::sim::{Drive, Immersion, Step};
use buoyancy_core::sinking::SinkWatch;
use glam::{Affine3A, Vec3};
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
    /// Whether `get_forward_speed` is waiting for the water's answer.
    pub is_asking_water: bool,
    capsize: CapsizeWatch,
    sinking: SinkWatch,
}

impl Status {
    /// Takes a step of a body that has that `pose`. Returns the signals to emit, with their arguments.
    pub fn update(&mut self, step: &Step, pose: &Affine3A, dt: f32) -> Vec<(&'static str, Vec<Variant>)> {
        let was_wet = std::mem::replace(&mut self.immersion, step.immersion).wet;
        self.water_force = step.water_force.unwrap_or(self.water_force);
        let mut signals = Vec::new();
        if step.immersion.wet != was_wet {
            signals.push((if was_wet { "exited_water" } else { "entered_water" }, Vec::new()));
        }
        if let Some(splash) = step.splash {
            signals.push((
                "splashed",
                vslice![(Vec3::from(pose.translation) + splash.offset).engine(), splash.speed].to_vec(),
            ));
        }
        let is_at_rest = matches!(step.drive, Drive::Rest { .. });
        if step.immersion.wet
            && let Some(is_capsized) = self.capsize.update(pose.matrix3.y_axis.y, is_at_rest, dt)
        {
            signals.push((if is_capsized { "capsized" } else { "righted" }, Vec::new()));
        }
        if self.sinking.update(step.flotation, is_at_rest, dt) {
            signals.push(("sank", Vec::new()));
        }
        signals
    }
}
