//! What a water does in each frame: it draws itself, and watches for cameras that go under.

use buoyancy_core::water::DisturbedWater;
use buoyancy_core::water::appearance::WindLook;
use godot::classes::Camera3D;
use godot::prelude::*;

use super::BuoyancyWater;
use super::clock::WaveClock;
use crate::engine::calls::defer;
use crate::engine::convert::ToGlam;
use crate::engine::settings::{in_editor, shown_ticks};
use crate::problems::Problems;
use crate::render::{self, Look, NearbyHulls, Style, Surface, Uniforms};
use crate::world::World;

/// Metres by which a camera must be past the surface, so that one which floats on it gives no flood of
/// signals.
const CAMERA_MARGIN: f32 = 0.02;

#[derive(Default)]
pub struct Drawing {
    surface: Option<Surface>,
    pub uniforms: Uniforms,
    /// Seconds that the editor's preview is ahead of the clock.
    preview: f64,
    pub submerged_cameras: Vec<InstanceId>,
}

impl Drawing {
    /// Lets go of all that the rendering server holds.
    pub fn leave_world(&mut self) {
        (self.surface, self.uniforms) = Default::default();
    }
}

impl BuoyancyWater {
    pub(super) fn look(&mut self) -> Look {
        let (state, style) = (self.current_state(), self.read_style(&mut Problems::default()));
        let wind = self.sea.as_ref().map(|shared| shared.wind_look()).unwrap_or_default();
        look_of(&self.base(), state, &self.clock, self.drawing.preview, wind, style)
    }

    pub(super) fn read_style(&self, problems: &mut Problems) -> Style {
        Style {
            underwater_view: self.underwater_view,
            ..Style::new(self.color, self.clarity, self.foam, problems)
        }
    }

    pub(super) fn process_frame(&mut self, world: &World) {
        let node = self.to_gd().upcast::<Node3D>();
        if !node.is_inside_tree() {
            return;
        }
        if in_editor() {
            let delta = node.get_process_delta_time();
            self.drawing.preview =
                if world.is_previewing_waves.get() { self.drawing.preview + delta } else { 0.0 };
            if self.warning_watch.is_due(delta) {
                self.watch_seabed();
                self.warning_watch.show(self.setup_problems().texts(), node.clone().upcast());
                self.warning_watch.redraw_for([self.size.x.into(), self.size.y.into(), self.depth], node);
            }
        } else if self.underwater_view || !self.drawing.submerged_cameras.is_empty() {
            self.watch_cameras(world);
        }
        self.draw(world);
    }

    pub(super) fn draw(&mut self, world: &World) {
        let node = self.to_gd().upcast::<Node3D>();
        if node.is_inside_tree() && world.can_draw() {
            let look = self.look();
            let Drawing { surface, uniforms, .. } = &mut self.drawing;
            let surface = surface.get_or_insert_with(|| Surface::new(&node));
            surface.update(&node, look, self.material.as_ref(), uniforms, &world.assets);
        }
    }

    /// For a water that leaves the tree. It may be about to be freed, so these cannot be deferred.
    pub(super) fn release_cameras(&mut self) {
        for camera in std::mem::take(&mut self.drawing.submerged_cameras) {
            emit(&mut self.base_mut(), "camera_surfaced", camera);
        }
    }

    /// A camera that is no longer current, or no longer watched, counts as having come up.
    fn watch_cameras(&mut self, world: &World) {
        let (water, node) = (self.current_state(), self.to_gd().upcast::<Node3D>());
        let before = std::mem::take(&mut self.drawing.submerged_cameras);
        let is_under = |camera: &Gd<Camera3D>| {
            let eye = camera.get_camera_transform().origin.glam();
            let margin = if before.contains(&camera.instance_id()) { -CAMERA_MARGIN } else { CAMERA_MARGIN };
            water.water.reaches(eye, 0.0)
                && world.dry_hulls.borrow_mut().sample(&node, eye, water.sample_at(eye)).depth > margin
        };
        let cameras = if self.underwater_view { render::cameras_of(&node) } else { Vec::new() };
        let now: Vec<InstanceId> =
            cameras.into_iter().filter(is_under).map(|camera| camera.instance_id()).collect();
        for (signal, from, to) in [("camera_surfaced", &now, &before), ("camera_submerged", &before, &now)] {
            for &camera in to.iter().filter(|camera| !from.contains(camera)) {
                // Deferred, since a handler may free the water.
                defer(&node, move |mut node| emit(&mut node, signal, camera));
            }
        }
        self.drawing.submerged_cameras = now;
    }
}

/// The water of `node` between two ticks, and `preview` seconds on.
pub(super) fn look_of(
    node: &Node3D,
    DisturbedWater { mut water, land, disturbances }: DisturbedWater,
    clock: &WaveClock,
    preview: f64,
    wind: WindLook,
    style: Style,
) -> Look {
    let ahead = shown_ticks(node) * clock.step;
    water.time += ahead + preview;
    let drift = clock.drift_at(ahead + preview, water.current);
    let records = disturbances.shifted(ahead, water.current).records(water.center);
    let hulls =
        World::get().map_or_else(NearbyHulls::default, |world| world.dry_hulls.borrow_mut().on(node, &water));
    Look { water, land, records, is_disturbed: disturbances.moves_water(), wind, drift, style, hulls }
}

/// The camera may have been freed.
fn emit(water: &mut Object, signal: &str, camera: InstanceId) {
    water.emit_signal(signal, vslice![Gd::<Camera3D>::try_from_instance_id(camera).ok()]);
}
