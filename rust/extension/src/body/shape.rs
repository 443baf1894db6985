//! The body's hull: keeping it current, the mass that follows from it, and questions about it.

use std::sync::Arc;

use buoyancy_core::hull::{Displacement, RELATIVE_DENSITY};
use glam::Vec3;
use godot::prelude::*;

use super::BuoyantBody;
use crate::convert::{ToEngine, ToGlam};
use crate::hull::{Follow, SharedHull};
use crate::problems::Problems;
use crate::rigid;
use crate::water::dry_hulls;

/// Kilograms. Godot's inspector offers nothing lighter.
const LEAST_MASS: f32 = 1e-3;

#[godot_api(secondary)]
impl BuoyantBody {
    /// Returns the hull's volume below a plane of the body's own space, in m³. The plane's normal
    /// points up, out of the water. It works with either lift model.
    #[func]
    fn get_volume_below(&mut self, plane: Plane) -> f64 {
        self.displacement(plane).volume.into()
    }

    /// Returns the centre of the volume that [method get_volume_below] measures, in the body's own
    /// space, or `Vector3.ZERO` if there is none.
    #[func]
    fn get_center_of_buoyancy(&mut self, plane: Plane) -> Vector3 {
        let center = self.displacement(plane).center;
        self.unscaled(center)
    }

    /// Returns the hull's whole volume, in m³.
    #[func]
    fn get_hull_volume(&mut self) -> f64 {
        self.current_hull().map_or(0.0, |shared| shared.hull.whole().volume.into())
    }

    /// Returns the hull that the water acts on, in the body's own space: three corners for each
    /// triangle, wound as Godot winds them.
    #[func]
    fn get_hull_faces(&mut self) -> PackedVector3Array {
        let Some(shared) = self.current_hull() else { return PackedVector3Array::new() };
        self.all_unscaled(shared.hull.solid().triangles().flat_map(|[a, b, c]| [a, c, b]))
    }

    /// Returns the line in which a plane of the body's own space cuts the hull: two ends for each
    /// segment, ready to draw with `Mesh.PRIMITIVE_LINES`.
    #[func]
    fn get_waterline(&mut self, plane: Plane) -> PackedVector3Array {
        let Some((shared, (up, level))) = self.current_hull().zip(self.in_metres(plane)) else {
            return PackedVector3Array::new();
        };
        self.all_unscaled(shared.hull.solid().outline(up, level).flatten())
    }
}

impl BuoyantBody {
    pub fn uses_hull(&self) -> bool {
        self.lift_model == Self::LIFT_HULL
    }

    /// The hull as it is now, whichever lift model is in use.
    pub fn current_hull(&mut self) -> Option<Arc<SharedHull>> {
        let mut problems = Problems::default();
        let hull = self.hull_with(Follow::AtOnce, &mut problems);
        self.report(&problems);
        hull
    }

    pub(super) fn hull_with(&mut self, follow: Follow, problems: &mut Problems) -> Option<Arc<SharedHull>> {
        let node = self.to_gd().upcast();
        self.hull.update(&node, &self.hull_mesh, follow, problems);
        self.hull.get().cloned()
    }

    /// Follows edits to the hull, for whatever depends on it.
    pub(super) fn refresh_hull(&mut self, follow: Follow, problems: &mut Problems) {
        if !(Self::LIFT_FLOATERS..=Self::LIFT_HULL).contains(&self.lift_model) {
            let text =
                format!("lift_model is {}, and acts as 0. Use LIFT_FLOATERS or LIFT_HULL.", self.lift_model);
            problems.warn("lift_model", text);
        }
        let relative_density = problems.mend(RELATIVE_DENSITY, self.relative_density) as f32;
        if self.uses_hull() || relative_density > 0.0 {
            let hull = self.hull_with(follow, problems).filter(|_| relative_density > 0.0);
            let mass = hull.map(|shared| shared.hull.mass_at(relative_density).max(LEAST_MASS));
            // Not for rounding, which would change a scene that is merely opened.
            if let Some(mass) = mass.filter(|mass| (mass - self.base().get_mass()).abs() > 1e-5 * mass) {
                self.base_mut().set_mass(mass);
            }
        } else if dry_hulls::are_drawn() {
            let node = self.to_gd().upcast();
            self.hull.update_if_hollow(&node, &self.hull_mesh);
        }
        if self.base().is_inside_tree() {
            dry_hulls::set(self.base().instance_id(), self.hull.get().filter(|shared| shared.has_inside));
        }
    }

    /// Whether a point of the world lies in the dry inside of the hull.
    pub fn keeps_dry(&mut self, point: Vec3) -> bool {
        if self.hull.get().is_none() {
            let node = self.to_gd().upcast();
            self.hull.update_if_hollow(&node, &self.hull_mesh);
        }
        let pose = self.base().get_global_transform().glam();
        let local =
            rigid::without_scale(pose.matrix3.into()).transpose() * (point - Vec3::from(pose.translation));
        self.hull.get().is_some_and(|shared| shared.has_inside && shared.columns().contains(local))
    }

    fn displacement(&mut self, plane: Plane) -> Displacement {
        let hull_and_plane = self.current_hull().zip(self.in_metres(plane));
        hull_and_plane.map(|(shared, (up, level))| shared.hull.solid().below(up, level)).unwrap_or_default()
    }

    /// A plane of the body's own space, which may be scaled, as the core's `up` and `level`.
    fn in_metres(&mut self, plane: Plane) -> Option<(Vec3, f32)> {
        let normal = rigid::scale_of(&self.base()).matrix3.inverse().transpose() * plane.normal.glam();
        let found =
            normal.try_normalize().map(|up| (up, plane.d / normal.length())).filter(|(_, d)| !d.is_nan());
        if found.is_none() {
            let mut problems = Problems::default();
            problems.error(
                "plane",
                "It was asked about a plane that has no normal. Pass Plane(Vector3.UP, height).",
            );
            self.report(&problems);
        }
        found
    }

    /// From metres along the body's axes to its own space.
    pub fn unscaled(&self, point: Vec3) -> Vector3 {
        rigid::scale_of(&self.base()).inverse().transform_point3(point).engine()
    }

    pub fn all_unscaled(&self, points: impl Iterator<Item = Vec3>) -> PackedVector3Array {
        let to_local = rigid::scale_of(&self.base()).inverse();
        points.map(|point| to_local.transform_point3(point).engine()).collect()
    }
}
