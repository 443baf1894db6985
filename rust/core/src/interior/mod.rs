//! The one answer to "is there water here?" for a place inside a hull.
//!
//! Inside a hull there is no sea. It is dry there, but for the water in its compartments. Bodies, riders,
//! queries and cameras all ask a [`PlacedInterior`], and let the [`Within`] that it finds change their samples of
//! the sea.
//!
//! ```
//! use std::sync::Arc;
//!
//! use buoyancy_core::glam::{Affine3A, Vec3};
//! use buoyancy_core::hull::Solid;
//! use buoyancy_core::interior::{Enclosure, Interior, PlacedInterior};
//! use buoyancy_core::water::Water;
//!
//! let cabin = Interior::new(Arc::new(Enclosure::new(Solid::sphere(2.0))));
//! let (sea, place) = (Water::flat(0.0), Vec3::NEG_Y * 20.0);
//! let submarine = PlacedInterior::new(Arc::new(cabin), Affine3A::from_translation(place));
//! assert!(!submarine.at(place).unwrap().sample(place, sea.sample_at(place)).is_wet());
//! assert!(submarine.at(place + Vec3::X * 3.0).is_none());
//! ```

mod enclosure;
mod index;
mod underside;

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3A};
use smallvec::SmallVec;

pub use enclosure::Enclosure;
pub use index::InteriorIndex;
pub use underside::Underside;

use crate::flooding::Flooding;
use crate::spatial::Twist;
use crate::water::{Query, Samples};
use crate::{Body, WaterSample};

/// The inside of one body's hull.
#[derive(Clone, Debug)]
pub struct Interior {
    /// Its shape.
    pub enclosure: Arc<Enclosure>,
    /// Whether the sea has closed over a hull that is open to the sky, and has no compartments to fill.
    pub is_overwhelmed: bool,
    pools: SmallVec<[Pool; 1]>,
    /// That of the body's origin, which the pools move with.
    motion: Twist,
    /// kg/m³ in the pools.
    density: f32,
}

/// The water in one compartment.
#[derive(Clone, Copy, Debug)]
pub struct Pool {
    /// The compartment's index in its [`Flooding`].
    pub compartment: usize,
    /// From the body's own space to ±½ across the compartment's box. `None` for the whole hull.
    pub to_box: Option<Affine3A>,
    /// A point of the surface, in the body's own space.
    pub surface: Vec3,
    /// See [`Flooding::is_part_of_sea`].
    pub is_sea: bool,
}

impl Interior {
    /// A dry one.
    pub fn new(enclosure: Arc<Enclosure>) -> Self {
        Self {
            enclosure,
            is_overwhelmed: false,
            pools: SmallVec::new(),
            motion: Twist::default(),
            density: 0.0,
        }
    }

    /// Those of the compartments that have water.
    pub fn pools(&self) -> &[Pool] {
        &self.pools
    }

    /// Takes the water that `body` has aboard after a step.
    pub fn set_pools(&mut self, flooding: Option<&Flooding>, body: &Body, density: f32) {
        self.pools.clear();
        let Some(flooding) = flooding else { return };
        self.pools.extend(flooding.compartments().iter().enumerate().filter_map(|(index, compartment)| {
            let (surface, to_box) = (compartment.fill()?.surface, compartment.space().to_box());
            Some(Pool { compartment: index, to_box, surface, is_sea: flooding.is_part_of_sea(index) })
        }));
        self.motion =
            Twist { linear: body.velocity_at(body.arm(Vec3::ZERO)), angular: body.angular_velocity };
        self.density = density;
    }
}

/// An [`Interior`] where its body is.
#[derive(Clone, Debug)]
pub struct PlacedInterior {
    /// What is inside.
    pub interior: Arc<Interior>,
    /// From the body's own space to the world's, with no scale.
    pub pose: Affine3A,
}

/// A place inside a hull.
#[derive(Clone, Copy, Debug)]
pub struct Within<'a> {
    /// That hull.
    pub hull: &'a PlacedInterior,
    /// The water of the compartment that the place is in, even if the place is above it.
    pub pool: Option<&'a Pool>,
}

impl PlacedInterior {
    /// `pose` must have no scale.
    pub fn new(interior: Arc<Interior>, pose: Affine3A) -> Self {
        Self { interior, pose }
    }

    /// `None` if that point of the world is outside.
    pub fn at(&self, point: Vec3) -> Option<Within<'_>> {
        let local = self.to_local(point);
        let is_in = |pool: &&Pool| {
            pool.to_box.is_none_or(|to_box| to_box.transform_point3(local).abs().max_element() <= 0.5)
        };
        (!self.interior.is_overwhelmed && self.interior.enclosure.contains(local))
            .then(|| Within { hull: self, pool: self.interior.pools.iter().find(is_in) })
    }

    /// `None` unless a body that is `size` metres across is inside. Of two boats that overlap, neither is.
    pub fn around(&self, underside: &Underside, size: f32) -> Option<Within<'_>> {
        let enclosure = &self.interior.enclosure;
        let within = self.at(underside.middle).filter(|_| Self::is_roomy(enclosure.diagonal(), size))?;
        underside.ends.iter().all(|&end| enclosure.contains(self.to_local(end))).then_some(within)
    }

    /// Whether a hull that is `hull_size` metres across could hold a body of `size`.
    pub fn is_roomy(hull_size: f32, size: f32) -> bool {
        size < 0.9 * hull_size
    }

    /// The world height of a pool's surface.
    pub fn height_of(&self, pool: &Pool) -> f32 {
        self.pose.transform_point3(pool.surface).y
    }

    fn to_local(&self, point: Vec3) -> Vec3 {
        self.pose.matrix3.mul_transpose_vec3a(Vec3A::from(point) - self.pose.translation).into()
    }

    fn world_bounds(&self) -> (Vec3A, Vec3A) {
        let (low, high) = self.interior.enclosure.bounds();
        let middle = self.pose.transform_point3a(low.midpoint(high).into());
        let reach = self.pose.matrix3.abs() * Vec3A::from(0.5 * (high - low));
        (middle - reach, middle + reach)
    }
}

impl Within<'_> {
    /// The water at a `point` of the world, where the sea would be as in `sea`.
    pub fn sample(&self, point: Vec3, sea: WaterSample) -> WaterSample {
        let Some(pool) = self.pool else { return WaterSample::DRY };
        let own = WaterSample::still(self.hull.height_of(pool) - point.y);
        let velocity = self.hull.interior.motion.at(point - Vec3::from(self.hull.pose.translation));
        WaterSample { velocity, ..if pool.is_sea && sea.depth > own.depth { sea } else { own } }
    }

    /// Turns a body's samples of the sea into those of the water here.
    pub fn replace(&self, query: &Query, samples: &mut Samples) {
        for (sample, &offset) in samples.points.iter_mut().zip(query.offsets) {
            *sample = self.sample(query.origin + offset, *sample);
        }
        samples.currents.clear();
        if self.pool.is_some() {
            samples.density = self.hull.interior.density;
        }
    }
}
