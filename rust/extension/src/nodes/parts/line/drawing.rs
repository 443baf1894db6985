//! Where a line is shown in each frame, in a game and in the editor.

use buoyancy_core::parts::line::{Ground, SEGMENTS, points};
use glam::Vec3;
use godot::classes::{Engine, Material};
use godot::prelude::*;

use super::{BoatLine, THICKNESS};
use crate::engine::convert::ToGlam;
use crate::engine::nodes;
use crate::engine::settings::in_editor;
use crate::nodes::parts::mount::{PartNode, body_of};
use crate::render::LineView;
use crate::world::{self, AUTOMATIC_SLACK, World};

/// The editor looks for the ground under a line that has not moved once in this many frames.
const GROUND_FRAMES: u64 = 30;

/// All that a line's points follow from.
#[derive(Clone, PartialEq)]
pub struct Shape {
    /// In world space.
    pub ends: [Vec3; 2],
    length: f32,
    thickness: f32,
    ground: Ground,
}

impl Shape {
    /// In world axes, from the first end.
    pub fn points(&self) -> [Vec3; SEGMENTS + 1] {
        points(self.ends, self.length, &self.ground, 0.5 * self.thickness)
    }
}

#[derive(Default)]
pub(super) struct Drawing {
    view: Option<LineView>,
    shown: Option<Shape>,
    /// It is held for as long as the view uses it.
    material: Option<Gd<Material>>,
    /// Changes whenever the shape does.
    pub revision: u32,
}

impl BoatLine {
    /// `None` unless it is tied.
    pub fn shape(&self) -> Option<Shape> {
        let node = Some(self.to_gd().upcast::<Node3D>()).filter(|node| node.is_inside_tree())?;
        let shape = if in_editor() { self.shape_in_editor(&node) } else { self.shape_in_game(node) };
        shape.filter(|shape| (shape.ends[0] - shape.ends[1]).length().is_finite())
    }

    pub(super) fn draw(&mut self, world: &World) {
        let shape = (world.can_draw() && self.base().is_visible_in_tree()).then(|| self.shape()).flatten();
        if shape == self.drawing.shown && self.material == self.drawing.material {
            return;
        }
        let (node, drawing) = (self.to_gd().upcast::<Node3D>(), &mut self.drawing);
        match shape.as_ref().filter(|shape| shape.thickness > 0.0) {
            Some(shape) => {
                let view = drawing.view.get_or_insert_with(|| LineView::new(&node));
                view.set_material(self.material.as_ref());
                view.update(shape.ends[0], &shape.points(), shape.thickness);
            }
            None => drawing.view = None,
        }
        (drawing.shown, drawing.material) = (shape, self.material.clone());
        drawing.revision = drawing.revision.wrapping_add(1);
    }

    /// Between the ends as this frame shows them, which with physics interpolation is not where they are.
    fn shape_in_game(&self, node: Gd<Node3D>) -> Option<Shape> {
        let slot = &self.mount.part.lock().part;
        let ends =
            [node, slot.tied_to()?].map(|mut end| end.get_global_transform_interpolated().origin.glam());
        // A line within one body is never updated, and so never measured.
        let length = or_automatic(slot.line.paid_out(), ends);
        Some(Shape { ends, length, thickness: self.drawn_thickness(), ground: slot.ground.clone() })
    }

    fn shape_in_editor(&self, node: &Gd<Node3D>) -> Option<Shape> {
        let other = nodes::find(node, &self.other_end)?
            .try_cast::<Node3D>()
            .ok()
            .filter(|end| end.is_inside_tree())?;
        let ends = [node, &other].map(|end| end.get_global_position().glam());
        let length = or_automatic(self.configured().line.length, ends);
        let is_due = Engine::singleton().get_process_frames().is_multiple_of(GROUND_FRAMES);
        let known = self
            .drawing
            .shown
            .as_ref()
            .filter(|shown| (shown.ends, shown.length) == (ends, length) && !is_due);
        let find = || Some(world::ground_in_editor(&body_of(node)?, ends, length));
        let ground = known.map(|shown| shown.ground.clone()).or_else(find).unwrap_or_default();
        Some(Shape { ends, length, thickness: self.drawn_thickness(), ground })
    }

    fn drawn_thickness(&self) -> f32 {
        THICKNESS.clamp(self.thickness) as f32
    }
}

/// The `length`, or if that is 0, what a line between those `ends` would take.
fn or_automatic(length: f32, ends: [Vec3; 2]) -> f32 {
    if length > 0.0 { length } else { AUTOMATIC_SLACK * ends[0].distance(ends[1]) }
}
