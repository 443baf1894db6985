//! What the 3D view shows of sails, oars and lines.

use buoyancy_core::parts::{Oar, Sail};
use glam::Vec3;
use godot::prelude::*;

use super::drawing::{arc, arrow, ball, rectangle};
use crate::engine::convert::{ToEngine, ToGlam};
use crate::engine::nodes;
use crate::nodes::parts::{BoatLine, BoatOar, BoatSail, PartNode};

/// The height of a sail over its foot, as it is drawn.
const SAIL_ASPECT: f32 = 2.0;

/// The cloth at its true area and at rest, its middle, its mast, and how far it swings.
pub fn of_sail(node: &BoatSail) -> PackedVector3Array {
    let sail = node.configured();
    let Sail { area, mast_offset, .. } = sail;
    let (mast, size) = (Vec3::NEG_Z * mast_offset, area.sqrt());
    let mut lines: Vec<_> =
        ball(Vec3::ZERO, 0.03 * size).chain(arrow(Vec3::ZERO, Vec3::NEG_Z * 0.4 * size)).collect();
    if sail.is_square {
        let (half_width, half_height) = (Vec3::X * 0.5 * size, Vec3::Y * 0.5 * size);
        lines.extend(
            rectangle(Vec3::ZERO, half_width, half_height).chain([mast - half_height, mast + half_height]),
        );
        for end in [half_width, -half_width] {
            lines.extend(arc(mast + half_height, Vec3::Y, end - mast, sail.max_angle()));
        }
    } else {
        // A triangle's middle is a third of the way from each of its square sides.
        let foot =
            if mast_offset > 0.1 * size { 3.0 * mast_offset } else { (2.0 * area / SAIL_ASPECT).sqrt() };
        let height = 2.0 * area / foot.max(1e-6);
        let tack = Vec3::new(0.0, -height / 3.0, -foot / 3.0);
        let (head, clew, pivot) = (tack + Vec3::Y * height, tack + Vec3::Z * foot, mast.with_y(tack.y));
        lines.extend([tack, head, head, clew, clew, tack, pivot, mast.with_y(head.y)]);
        lines.extend(arc(pivot, Vec3::Y, clew - pivot, sail.max_angle()));
    }
    let to_local = nodes::scale_of(&node.base()).inverse();
    lines.into_iter().map(|point| to_local.transform_point3(point).engine()).collect()
}

/// The shaft and the blade at rest, and the blade's sweep.
pub fn of_oar(node: &BoatOar) -> PackedVector3Array {
    let [blade, up] = node.rest_axes();
    let lines = [-0.3 * blade, 0.85 * blade].into_iter().chain(ball(Vec3::ZERO, 0.02 * blade.length()));
    let sweep = arc(Vec3::ZERO, up.normalize_or(Vec3::Y), blade, Oar::max_sweep());
    lines.chain(rectangle(blade, 0.15 * blade, 0.06 * up)).chain(sweep).map(ToEngine::engine).collect()
}

/// The line as it hangs, and both of its ends.
pub fn of_line(node: &BoatLine) -> PackedVector3Array {
    const MARK: f32 = 0.06;
    let Some(shape) = node.shape() else { return ball(Vec3::ZERO, MARK).map(ToEngine::engine).collect() };
    let (points, to_local) = (shape.points(), node.base().get_global_basis().glam().inverse());
    let ends = ball(Vec3::ZERO, MARK).chain(ball(shape.ends[1] - shape.ends[0], MARK));
    points.windows(2).flatten().copied().chain(ends).map(|point| (to_local * point).engine()).collect()
}
