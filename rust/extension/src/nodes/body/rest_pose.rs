//! How the body will float on still water, worked out without simulating.

use std::sync::{Arc, OnceLock};

use buoyancy_core::floaters::{Floaters, LiftSettings};
use buoyancy_core::flooding::{Amount, Flooded, Space};
use buoyancy_core::sim::LiftModel;
use buoyancy_core::statics::{Buoyancy, Floating, Waterline};
use buoyancy_core::water::DENSITY;
use buoyancy_core::{Body, Inertia};
use glam::{Mat3, Quat, Vec3};
use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::settings::Settings;
use super::shape::Shape;
use crate::engine::convert::{ToEngine, ToGlam};
use crate::engine::nodes;
use crate::engine::settings::default_gravity;
use crate::hull::{RebuildPolicy, SharedHull, mass_center};
use crate::problems::Problems;

/// Radians from its placed pose beyond which a body has capsized. A cube that rightly settles on
/// its corner turns by 55°.
const CAPSIZED: f32 = 1.0;

/// The compartments that have water, each with its amount.
pub type WaterAboard = Vec<(Arc<Space>, Amount)>;

type FindWaterAboard = fn(&Gd<RigidBody3D>, &Arc<SharedHull>) -> WaterAboard;

/// Finds the water in a body that has that hull. Compartments depend on the body's module, so it cannot
/// name them: `nodes::start` sets this.
pub static FIND_WATER_ABOARD: OnceLock<FindWaterAboard> = OnceLock::new();

/// Everything that a rest pose follows from. Lengths are metres along the body's axes.
#[derive(Clone)]
pub struct RestPoseInputs {
    pub hull: Option<Arc<SharedHull>>,
    /// `None` for a body that floats by its hull.
    pub floaters: Option<(Vec<Vec3>, LiftSettings)>,
    pub mass: f32,
    pub center_of_mass: Vec3,
    pub gravity: f32,
    pub density: f32,
    /// The world's up as the body is placed now.
    pub up: Vec3,
    pub water: WaterAboard,
}

#[derive(Clone)]
pub struct RestPose {
    pub inputs: RestPoseInputs,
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

/// Solving takes a while, and the editor asks several times a second.
#[derive(Default)]
pub struct RestPoseCache(Option<Box<RestPose>>);

impl RestPoseCache {
    pub fn get(&mut self, settings: &Settings, shape: &mut Shape, policy: RebuildPolicy) -> &RestPose {
        let inputs = RestPoseInputs::of(settings, shape, policy);
        self.0.take_if(|known| known.inputs != inputs);
        self.0.get_or_insert_with(|| Box::new(inputs.solve()))
    }

    pub fn last_inputs(&self) -> Option<&RestPoseInputs> {
        self.0.as_ref().map(|known| &known.inputs)
    }
}

/// The global transform at which the body lies on its water with that waterline.
pub fn rest_transform(settings: &Settings, waterline: &Waterline) -> Transform3D {
    let mut transform = present_transform(&settings.node);
    let up = nodes::without_scale(transform.basis.glam()) * waterline.up;
    transform.basis = Mat3::from_quat(Quat::from_rotation_arc(up, Vec3::Y)).engine() * transform.basis;
    let water = settings.water.still_water(&settings.node.clone().upcast());
    transform.origin.y = water.map_or(0.0, |water| water.level) - waterline.level;
    transform
}

fn present_transform(node: &Node3D) -> Transform3D {
    if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() }
}

impl PartialEq for RestPoseInputs {
    fn eq(&self, other: &Self) -> bool {
        let numbers = |p: &Self| {
            (p.hull.as_ref().map(Arc::as_ptr), p.mass, p.center_of_mass, p.gravity, p.density, p.up)
        };
        let address = |(space, amount): &(Arc<Space>, Amount)| (Arc::as_ptr(space), *amount);
        numbers(self) == numbers(other)
            && self.floaters == other.floaters
            && self.water.iter().map(address).eq(other.water.iter().map(address))
    }
}

impl RestPose {
    pub fn capsizes(&self) -> bool {
        self.rest.is_some_and(|rest| rest.waterline.up.angle_between(self.inputs.up) > CAPSIZED)
    }

    /// Floaters can hold a body wholly under water.
    pub fn is_submerged(&self) -> bool {
        let (Some(Rest { waterline, .. }), Some(shared)) = (self.rest, &self.inputs.hull) else {
            return false;
        };
        waterline.level >= shared.hull.solid().span(waterline.up).1
    }
}

impl RestPoseInputs {
    pub(super) fn of(settings: &Settings, shape: &mut Shape, policy: RebuildPolicy) -> Self {
        // They are reported where they take effect.
        let mut ignored = Problems::default();
        shape.refresh(settings, policy, &mut ignored);
        let (node, water) = (&settings.node, settings.water.still_water(&settings.node.clone().upcast()));
        let hull = shape.update(settings, policy, &mut ignored);
        let aboard = hull.as_ref().zip(FIND_WATER_ABOARD.get()).map(|(shared, find)| find(node, shared));
        Self {
            water: aboard.unwrap_or_default(),
            hull,
            floaters: settings.floaters(&mut ignored),
            mass: node.get_mass(),
            center_of_mass: mass_center::predict(node),
            gravity: -default_gravity().y * node.get_gravity_scale(),
            density: water.map_or(DENSITY.default as f32, |water| water.density),
            up: nodes::without_scale(present_transform(node).basis.glam()).row(1).normalize_or(Vec3::Y),
        }
    }

    pub fn has_lift(&self) -> bool {
        self.floaters.as_ref().map_or(self.hull.is_some(), |(points, _)| !points.is_empty())
    }

    /// The newtons that the body gets when it is held with the surface at `up · p = level`.
    pub fn lift(&self, up: Vec3, level: f32) -> f32 {
        self.with_floating(|floating, _| floating.buoyancy.support(up, level).force).unwrap_or(0.0)
    }

    /// Kilograms of water aboard, but for any that is open to the sea.
    pub fn water_mass(&self) -> f32 {
        self.density * self.water.iter().map(|(_, amount)| amount.volume()).sum::<f32>()
    }

    /// The metres of arm by which lift turns it back from that `heel`, whichever side is weaker.
    pub fn righting_arm(&self, heel: f32) -> Option<f32> {
        let arms = self.with_floating(|floating, _| {
            [Vec3::Z, Vec3::NEG_Z].map(|axis| floating.righting_arm(axis, heel))
        })?;
        Some(arms[0]?.min(arms[1]?))
    }

    /// Lends out the body with its water, and its lift without that.
    fn with_floating<R>(&self, ask: impl FnOnce(Floating, &dyn Buoyancy) -> R) -> Option<R> {
        let (specific_weight, weight) = (self.density * self.gravity, self.mass * self.gravity);
        self.model().with_buoyancy(specific_weight, |dry| {
            let buoyancy = &Flooded { buoyancy: dry, water: &self.water, specific_weight };
            ask(Floating { buoyancy, weight, center_of_mass: self.center_of_mass }, dry)
        })
    }

    /// The least `up · p` of the hull, or without one, of the floaters.
    pub fn keel(&self, up: Vec3) -> f32 {
        let floaters = self.floaters.as_ref().map_or(&[][..], |(points, _)| points);
        let points = self.hull.as_ref().map_or(floaters, |shared| shared.hull.points());
        points.iter().map(|&point| up.dot(point)).fold(f32::INFINITY, f32::min)
    }

    fn model(&self) -> LiftModel {
        let body = Body::new(Inertia::of_box(self.mass, Vec3::ONE), self.gravity);
        match (&self.floaters, &self.hull) {
            (Some((points, settings)), _) => {
                LiftModel::Floaters(Floaters::new(points.clone(), *settings, &body, 0.0))
            }
            (None, Some(shared)) => LiftModel::Hull(Arc::clone(&shared.hull)),
            (None, None) => LiftModel::None,
        }
    }

    pub fn solve(self) -> RestPose {
        let max_mass = match self.model() {
            LiftModel::None => 0.0,
            LiftModel::Floaters(floaters) => floaters.most_lift() / self.gravity.max(1e-9),
            LiftModel::Hull(hull) => hull.whole().volume * self.density,
        };
        let rest = self.with_floating(|floating, dry| {
            let mut waterline = floating.rest(self.up)?;
            waterline.center_of_buoyancy = dry.support(waterline.up, waterline.level).center;
            // The same righting moment, shared with the weight of the water aboard.
            let metacentric_height =
                floating.metacentric_height(waterline.up)? * (self.mass / (self.mass + self.water_mass()));
            Some(Rest { waterline, draft: waterline.level - self.keel(waterline.up), metacentric_height })
        });
        RestPose { rest: rest.flatten(), spare_load: max_mass - self.mass - self.water_mass(), inputs: self }
    }
}
