//! What a river does in each frame.

use std::sync::Arc;

use buoyancy_core::water::appearance::WindLook;
use buoyancy_core::water::{Underlay, WindWaves};
use godot::prelude::*;

use super::BuoyancyRiver;
use crate::engine::settings::{in_editor, wave_gravity};
use crate::nodes::water::drawing::look_of;
use crate::problems::Problems;
use crate::render::{Look, RiverSurface, Style, Surroundings, Uniforms};
use crate::world::{WaterNode, World};

/// m/s of wind that would ruffle a lake as much as its own eddies do a river.
const RUFFLING: f64 = 2.5;

#[derive(Default)]
pub struct Drawing {
    surface: Option<RiverSurface>,
    pub uniforms: Uniforms,
    /// Seconds that the editor's preview is ahead of the clock.
    preview: f64,
    surroundings: Surroundings,
    /// That of all waters when those were found, and how many had a seabed.
    layout: Option<(u64, usize)>,
}

impl BuoyancyRiver {
    pub(super) fn look(&mut self) -> Option<Look> {
        let (state, style) = (self.state()?, self.read_style(&mut Problems::default()));
        let wind = WindLook::new(&WindWaves { speed: RUFFLING, ..WindWaves::default() }, &[], wave_gravity());
        Some(look_of(&self.base(), state, &self.clock, self.drawing.preview, wind, style))
    }

    pub(super) fn read_style(&self, problems: &mut Problems) -> Style {
        Style::new(self.color, self.clarity, self.foam, problems)
    }

    pub(super) fn process_frame(&mut self, world: &World) {
        let node = self.to_gd().upcast::<Node>();
        if in_editor() && node.is_inside_tree() {
            let delta = node.get_process_delta_time();
            self.drawing.preview =
                if world.is_previewing_waves.get() { self.drawing.preview + delta } else { 0.0 };
            if self.warning_watch.is_due(delta) {
                let texts = self.setup_problems().texts();
                self.warning_watch.show(texts, node);
            }
        }
        self.draw(world);
    }

    pub(super) fn draw(&mut self, world: &World) {
        let node = self.to_gd().upcast::<Node3D>();
        let Some(look) = (node.is_inside_tree() && world.can_draw()).then(|| self.look()).flatten() else {
            return self.drawing.surface = None;
        };
        self.refresh_surroundings(world, &look);
        let Drawing { surface, uniforms, surroundings, .. } = &mut self.drawing;
        surface.get_or_insert_default().update(
            &node,
            (look, surroundings),
            self.material.as_ref(),
            uniforms,
            &world.assets,
        );
    }

    /// Finds them again if any water has come, gone or moved.
    fn refresh_surroundings(&mut self, world: &World, look: &Look) {
        let (id, tick, space) = (self.base().instance_id(), world.clock.tick(&self.base()), self.space);
        // The registry reads this river too, which the guard allows.
        let snapshot = {
            let _guard = self.base_mut();
            world.waters.at(tick)
        };
        let Some(river) = look.land.river() else { return };
        let seabeds = snapshot.entries.iter().filter_map(|entry| entry.state.land.coast()?.seabed());
        let layout = Some((snapshot.layout, seabeds.count()));
        if std::mem::replace(&mut self.drawing.layout, layout) == layout {
            return;
        }
        let others = || snapshot.entries.iter().filter(|entry| entry.node != id && entry.world == space);
        let earlier = || {
            others().filter_map(|entry| {
                let other = entry.state.land.river()?;
                let is_earlier = (other.mean_width(), entry.node) > (river.mean_width(), id);
                is_earlier.then(|| (Arc::clone(other), entry.state.water.center - look.water.center))
            })
        };
        self.drawing.surroundings = Surroundings {
            joins: river.joins(look.water.center, &others().map(|entry| &entry.state).collect::<Vec<_>>()),
            underlay: Underlay::new(river, earlier()),
            rank: earlier().count(),
        };
    }
}
