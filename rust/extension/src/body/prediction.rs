//! How the body will float on still water, worked out without simulating.

use std::sync::Arc;

use buoyancy_core::floaters::{Floaters, LiftSettings};
use buoyancy_core::hull::Wake;
use buoyancy_core::statics::{Floating, Waterline};
use buoyancy_core::water::DENSITY;
use buoyancy_core::{Body, Inertia};
use glam::{Mat3, Quat, Vec3};
use godot::prelude::*;

use super::BuoyantBody;
use super::model::Model;
use crate::convert::{ToEngine, ToGlam};
use crate::hull::{Follow, SharedHull};
use crate::problems::Problems;
use crate::tick::default_gravity;
use crate::{mass_center, rigid};

/// Radians from its placed pose beyond which a body has capsized. A cube that rightly settles on
/// its corner turns by 55°.
const CAPSIZED: f32 = 1.0;

/// Everything that a prediction follows from. Lengths are metres along the body's axes.
#[derive(Clone)]
pub struct Premises {
    pub hull: Option<Arc<SharedHull>>,
    /// `None` for a body that floats by its hull.
    pub floaters: Option<(Vec<Vec3>, LiftSettings)>,
    pub mass: f32,
    pub center_of_mass: Vec3,
    pub gravity: f32,
    pub density: f32,
    /// The world's up as the body is placed now.
    pub up: Vec3,
}

#[derive(Clone)]
pub struct Prediction {
    pub premises: Premises,
    /// `None` if it sinks or has no lift.
    pub rest: Option<Rest>,
    /// Kilograms that it can carry on top of its own; negative if it sinks.
    pub spare_load: f32,
}

#[derive(Clone, Copy)]
pub struct Rest {
    pub waterline: Waterline,
    /// Of its deepest point.
    pub draft: f32,
    pub metacentric_height: f32,
}

#[godot_api(secondary)]
impl BuoyantBody {
    /// Returns how the body will lie on still water if it is let go as it is now turned. Nothing is
    /// simulated, and it works with either lift model. The keys are:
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
        let Prediction { premises, rest, spare_load } = self.predict(Follow::AtOnce);
        let mut pose = VarDictionary::new();
        pose.set("floats", rest.is_some());
        pose.set("spare_load", spare_load);
        pose.set("center_of_mass", self.unscaled(premises.center_of_mass));
        if let Some(Rest { waterline, draft, metacentric_height }) = rest {
            let normal = (rigid::scale_of(&self.base()).matrix3.transpose() * waterline.up)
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
    pub fn predict(&mut self, follow: Follow) -> Prediction {
        let premises = self.premises(follow);
        let known = self.prediction.take().filter(|known| known.premises == premises);
        let prediction = known.unwrap_or_else(|| Box::new(premises.solve()));
        Prediction::clone(self.prediction.insert(prediction))
    }

    /// The global transform at which the body lies on its water with that waterline.
    pub fn rest_transform(&self, waterline: &Waterline) -> Transform3D {
        let mut transform = self.pose();
        let up = rigid::without_scale(transform.basis.glam()) * waterline.up;
        transform.basis = Mat3::from_quat(Quat::from_rotation_arc(up, Vec3::Y)).engine() * transform.basis;
        let water = self.water_choice().still_water(&self.to_gd().upcast());
        transform.origin.y = water.map_or(0.0, |water| water.level) - waterline.level;
        transform
    }

    fn pose(&self) -> Transform3D {
        let node = self.base();
        if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() }
    }

    fn premises(&mut self, follow: Follow) -> Premises {
        // They are reported where they take effect.
        let mut ignored = Problems::default();
        self.refresh_hull(follow, &mut ignored);
        let hull = self.hull_with(follow, &mut ignored);
        let floaters = (!self.uses_hull()).then(|| {
            let mut points = Vec::new();
            self.find_floaters(&mut points, &mut ignored);
            (points, self.lift_settings(&mut ignored))
        });
        let (node, water) = (self.base(), self.water_choice().still_water(&self.to_gd().upcast()));
        Premises {
            hull,
            floaters,
            mass: node.get_mass(),
            center_of_mass: mass_center::predict(&node),
            gravity: -default_gravity().y * node.get_gravity_scale(),
            density: water.map_or(DENSITY.default as f32, |water| water.density),
            up: rigid::without_scale(self.pose().basis.glam()).row(1).normalize_or(Vec3::Y),
        }
    }
}

impl PartialEq for Premises {
    fn eq(&self, other: &Self) -> bool {
        let numbers = |p: &Self| {
            (p.hull.as_ref().map(Arc::as_ptr), p.mass, p.center_of_mass, p.gravity, p.density, p.up)
        };
        numbers(self) == numbers(other) && self.floaters == other.floaters
    }
}

impl Prediction {
    pub fn capsizes(&self) -> bool {
        self.rest.is_some_and(|rest| rest.waterline.up.angle_between(self.premises.up) > CAPSIZED)
    }

    /// Floaters can hold a body wholly under water.
    pub fn is_submerged(&self) -> bool {
        let (Some(Rest { waterline, .. }), Some(shared)) = (self.rest, &self.premises.hull) else {
            return false;
        };
        waterline.level >= shared.hull.solid().span(waterline.up).1
    }
}

impl Premises {
    pub fn has_lift(&self) -> bool {
        self.floaters.as_ref().map_or(self.hull.is_some(), |(points, _)| !points.is_empty())
    }

    /// The newtons that the body gets when it is held with the surface at `up · p = level`.
    pub fn lift(&self, up: Vec3, level: f32) -> f32 {
        self.model().with_buoyancy(self.density * self.gravity, |buoyancy| buoyancy.support(up, level).force)
    }

    /// The least `up · p` of the hull, or without one, of the floaters.
    pub fn keel(&self, up: Vec3) -> f32 {
        let floaters = self.floaters.as_ref().map_or(&[][..], |(points, _)| points);
        let points = self.hull.as_ref().map_or(floaters, |shared| shared.hull.points());
        points.iter().map(|&point| up.dot(point)).fold(f32::INFINITY, f32::min)
    }

    fn model(&self) -> Model {
        let body = Body::new(Inertia::of_box(self.mass, Vec3::ONE), self.gravity);
        match (&self.floaters, &self.hull) {
            (Some((points, settings)), _) => {
                Model::Floaters(Floaters::new(points.clone(), *settings, &body, 0.0), *settings)
            }
            (None, Some(shared)) => Model::Hull(Arc::clone(shared), Wake::default()),
            (None, None) => Model::none(&body),
        }
    }

    pub fn solve(self) -> Prediction {
        let model = self.model();
        let most_mass = match &model {
            Model::Floaters(floaters, _) => floaters.most_lift() / self.gravity.max(1e-9),
            Model::Hull(shared, _) => shared.hull.whole().volume * self.density,
        };
        let rest = model.with_buoyancy(self.density * self.gravity, |buoyancy| {
            let floating =
                Floating { buoyancy, weight: self.mass * self.gravity, center_of_mass: self.center_of_mass };
            let waterline = floating.rest(self.up)?;
            let metacentric_height = floating.metacentric_height(waterline.up)?;
            Some(Rest { waterline, draft: waterline.level - self.keel(waterline.up), metacentric_height })
        });
        Prediction { rest, spare_load: most_mass - self.mass, premises: self }
    }
}
