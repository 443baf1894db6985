//! Puts a wet body to sleep at its true rest, and wakes it when the water moves.
//!
//! Left to themselves, Jolt never lets a body sleep while lift is applied, and Godot Physics lets
//! it sleep anywhere that it is slow.

use buoyancy_core::WaterSample;
use buoyancy_core::sleep::{STILL_DISTANCE, Stillness, grounded_share};
use buoyancy_core::statics::Floating;
use glam::Vec3;
use godot::prelude::*;

use super::link::EngineLink;
use super::model::Model;

/// The water at a body's points.
pub(super) struct Sampled<'a> {
    /// From the body's origin, in world axes.
    pub offsets: &'a [Vec3],
    pub samples: &'a [WaterSample],
    pub density: f32,
}

#[derive(Default)]
pub(super) struct Slumber {
    stillness: Stillness,
    /// The surface's height above the body's origin when it fell asleep.
    level: Option<f32>,
    density: f32,
}

impl Slumber {
    pub fn is_asleep(&self) -> bool {
        self.level.is_some()
    }

    /// For an awake, wet body. Returns true if it has now been put to sleep.
    pub fn try_sleep(&mut self, link: &mut EngineLink, model: &Model, water: &Sampled, dt: f32) -> bool {
        let body = link.body;
        if !self.stillness.update(link.origin, body.rotation, dt) || !link.node.is_able_to_sleep() {
            return false;
        }
        let Some(level) = still_level(water) else { return false };
        let share = model.with_buoyancy(water.density * body.downward_gravity(), |buoyancy| {
            let floating = Floating { buoyancy, weight: body.weight(), center_of_mass: body.center_of_mass };
            grounded_share(&floating, body.rotation.row(1), level)
        });
        let Some(share) = share else { return false };

        // Each of the first four would wake it again.
        link.node.set_linear_velocity(Vector3::ZERO);
        link.node.set_angular_velocity(Vector3::ZERO);
        link.overrides.keep_awake(&link.node, false);
        link.overrides.reduce_gravity(&link.node, Some(share));
        link.node.set_sleeping(true);
        link.node.call_deferred("emit_signal", &["sleeping_state_changed".to_variant()]);
        link.stepped = false;
        (self.level, self.density) = (Some(level), water.density);
        true
    }

    /// For a sleeping body: whether neither it nor the water has been disturbed.
    pub fn is_undisturbed(&self, link: &EngineLink, water: &Sampled) -> bool {
        let unmoved = |(now, then): (f32, f32)| (now - then).abs() <= STILL_DISTANCE;
        still_level(water).zip(self.level).is_some_and(unmoved)
            && water.density == self.density
            && link.is_sleeping()
    }

    pub fn wake(&mut self, link: &mut EngineLink) {
        if self.level.take().is_some() {
            self.stillness = Stillness::default();
            link.overrides.reduce_gravity(&link.node, None);
            link.overrides.keep_awake(&link.node, true);
            link.wake();
        }
    }
}

/// The surface's height above the body's origin, if the water is level and at rest at every wet point.
fn still_level(water: &Sampled) -> Option<f32> {
    let mut wet = water.offsets.iter().zip(water.samples).filter(|(_, sample)| sample.is_wet()).peekable();
    let level = wet.peek().map(|(offset, sample)| offset.y + sample.depth)?;
    wet.all(|(offset, sample)| {
        sample.velocity == Vec3::ZERO && (offset.y + sample.depth - level).abs() <= STILL_DISTANCE
    })
    .then_some(level)
}
