//! The questions that scripts can ask about a body's hull and its rest pose.

use std::sync::Arc;

use buoyancy_core::hull::Displacement;
use glam::{Mat3, Vec3};
use godot::prelude::*;

use super::BuoyantBody;
use super::rest_pose::{Rest, RestPose};
use crate::engine::convert::{ToEngine, ToGlam};
use crate::engine::nodes;
use crate::hull::{HullSlot, RebuildPolicy, SharedHull};
use crate::problems::Problems;
use crate::world::{self, World};

#[godot_api(secondary)]
impl BuoyantBody {
    /// Returns the hull's volume below a plane of the body's own space, in m³. The plane's normal
    /// points up, out of the water. Like the other questions about the hull, it works with either
    /// lift model, and from any thread.
    #[func(gd_self)]
    fn get_volume_below(this: Gd<Self>, plane: Plane) -> f64 {
        HullView::of(this).displacement(plane).volume.into()
    }

    /// Returns the centre of the volume that [method get_volume_below] measures, in the body's own
    /// space, or `Vector3.ZERO` if there is none.
    #[func(gd_self)]
    fn get_center_of_buoyancy(this: Gd<Self>, plane: Plane) -> Vector3 {
        let mut view = HullView::of(this);
        (view.scale.inverse() * view.displacement(plane).center).engine()
    }

    /// Returns the hull's whole volume, in m³.
    #[func(gd_self)]
    fn get_hull_volume(this: Gd<Self>) -> f64 {
        HullView::of(this).hull.map_or(0.0, |shared| shared.hull.whole().volume.into())
    }

    /// Returns the hull that the water acts on, in the body's own space: three corners for each
    /// triangle, wound as Godot winds them. For a raft of many parts, it is a few blocks that float alike.
    #[func(gd_self)]
    fn get_hull_faces(this: Gd<Self>) -> PackedVector3Array {
        let view = HullView::of(this);
        view.unscaled(
            view.hull
                .iter()
                .flat_map(|shared| shared.hull.solid().triangles())
                .flat_map(|[a, b, c]| [a, c, b]),
        )
    }

    /// Returns the line in which a plane of the body's own space cuts the hull: two ends for each
    /// segment, ready to draw with `Mesh.PRIMITIVE_LINES`.
    #[func(gd_self)]
    fn get_waterline(this: Gd<Self>, plane: Plane) -> PackedVector3Array {
        let mut view = HullView::of(this);
        let Some(((up, level), shared)) = view.in_metres(plane).zip(view.hull.as_ref()) else {
            return PackedVector3Array::new();
        };
        view.unscaled(shared.hull.solid().outline(up, level).flatten())
    }

    /// Returns how the body will lie on still water if it is let go as it is now turned. Nothing is
    /// simulated, and it works with either lift model. The water that is now in its compartments counts. The keys are:
    ///
    /// - `floats`: `false` if it sinks. Only the next two keys are then present.
    /// - `spare_load`: the kilograms that it can carry before it sinks.
    /// - `center_of_mass`: in the body's own space.
    /// - `draft`: the depth of its lowest point, in metres.
    /// - `trim`, `heel`: in radians; positive with the bow (-Z) up, and with starboard (+X) down.
    /// - `metacentric_height`: in metres. The greater it is, the harder the body is to tip.
    /// - `waterline`, `center_of_buoyancy`: a Plane and a point, in the body's own space.
    /// - `transform`: the global transform that puts it there, at its present place and heading.
    #[func]
    fn get_rest_pose(&mut self) -> VarDictionary {
        let mut pose = VarDictionary::new();
        if !self.may_read_scene("get_rest_pose") {
            return pose;
        }
        let RestPose { inputs, rest, spare_load } = self.rest_pose(RebuildPolicy::AtOnce);
        pose.set("floats", rest.is_some());
        pose.set("spare_load", spare_load);
        pose.set("center_of_mass", self.unscaled(inputs.center_of_mass));
        if let Some(Rest { waterline, draft, metacentric_height }) = rest {
            let normal = (nodes::scale_of(&self.base()).matrix3.transpose() * waterline.up)
                .normalize_or(Vec3::Y)
                .engine();
            pose.set("draft", draft);
            pose.set("trim", waterline.trim());
            pose.set("heel", waterline.heel());
            pose.set("metacentric_height", metacentric_height);
            pose.set(
                "waterline",
                Plane { normal, d: normal.dot(self.unscaled(waterline.up * waterline.level)) },
            );
            pose.set("center_of_buoyancy", self.unscaled(waterline.center_of_buoyancy));
            pose.set("transform", self.rest_transform(&waterline));
        }
        pose
    }
}

impl BuoyantBody {
    /// Its hull, whichever lift model is in use. The body reports what is wrong with that itself.
    pub fn hull(&mut self, policy: RebuildPolicy) -> Option<Arc<SharedHull>> {
        self.shape.update(&self.settings(), policy, &mut Problems::default())
    }
}

/// A body's hull, held while the body itself is not locked.
struct HullView {
    body: Gd<BuoyantBody>,
    hull: Option<Arc<SharedHull>>,
    /// From the body's own space to metres along its axes.
    scale: Mat3,
}

impl HullView {
    fn of(mut body: Gd<BuoyantBody>) -> Self {
        let (mut problems, mut locked) = (Problems::default(), body.bind_mut());
        let settings = locked.settings();
        let geometry = locked.shape.geometry(&settings);
        let hull = if World::get().is_some() {
            let hull = locked.shape.update(&settings, RebuildPolicy::AtOnce, &mut problems);
            drop(locked);
            hull
        } else {
            // Reading a mesh waits for the main thread, which may need this body first.
            drop(locked);
            let mut slot = HullSlot::default();
            slot.update(&geometry.source, RebuildPolicy::AtOnce, world::hulls());
            slot.check(&geometry.source, &settings.hull_mesh, &mut problems);
            slot.get().cloned()
        };
        if !problems.is_empty() {
            body.bind_mut().report(&problems);
        }
        Self { body, hull, scale: geometry.scale }
    }

    fn displacement(&mut self, plane: Plane) -> Displacement {
        let cut = self.in_metres(plane).zip(self.hull.as_ref());
        cut.map(|((up, level), shared)| shared.hull.solid().below(up, level)).unwrap_or_default()
    }

    /// A plane of the body's own space, which may be scaled, as the core's `up` and `level`.
    fn in_metres(&mut self, plane: Plane) -> Option<(Vec3, f32)> {
        let normal = self.scale.inverse().transpose() * plane.normal.glam();
        let found =
            normal.try_normalize().map(|up| (up, plane.d / normal.length())).filter(|(_, d)| !d.is_nan());
        if found.is_none() {
            let mut problems = Problems::default();
            problems.error(
                "plane",
                "It was asked about a plane that has no normal. Pass Plane(Vector3.UP, height).",
            );
            self.body.bind_mut().report(&problems);
        }
        found
    }

    fn unscaled(&self, points: impl Iterator<Item = Vec3>) -> PackedVector3Array {
        let to_local = self.scale.inverse();
        points.map(|point| (to_local * point).engine()).collect()
    }
}
