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

/// Metres by which cargo must be past a hull's sides or bottom to have left it. Colliders seldom match the hull
/// exactly, and a small ball would find every gap.
const LEAVING_MARGIN: f32 = 0.05;

/// The inside of one body's hull.
#[derive(Clone, Debug)]
pub struct Interior {
    /// Its shape.
    pub enclosure: Arc<Enclosure>,
    /// Whether the whole hull is under the sea. One that is open to the sky then has only its compartments as an inside.
    pub is_under: bool,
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
    /// A point of the surface, in the body's own space. `None` if it is dry.
    pub surface: Option<Vec3>,
    /// See [`crate::flooding::Compartment::is_part_of_sea`].
    pub is_sea: bool,
}

impl Interior {
    /// A dry one.
    pub fn new(enclosure: Arc<Enclosure>) -> Self {
        Self { enclosure, is_under: false, pools: SmallVec::new(), motion: Twist::default(), density: 0.0 }
    }

    /// Whether the sea has closed over a hull that is open to the sky.
    pub fn is_overwhelmed(&self) -> bool {
        self.is_under && self.enclosure.is_open()
    }

    /// Those of the compartments that have water, and while it [is overwhelmed](Self::is_overwhelmed), of all.
    pub fn pools(&self) -> &[Pool] {
        &self.pools
    }

    /// Takes the water that `body` has aboard after a step.
    pub fn set_pools(&mut self, flooding: Option<&Flooding>, body: &Body, density: f32) {
        self.pools.clear();
        let Some(flooding) = flooding else { return };
        let lists_all = self.is_overwhelmed();
        let pools = flooding.compartments().iter().enumerate().map(|(index, compartment)| Pool {
            compartment: index,
            to_box: compartment.space().to_box(),
            surface: compartment.fill().map(|fill| fill.surface),
            is_sea: compartment.is_part_of_sea(),
        });
        self.pools.extend(pools.filter(|pool| lists_all || pool.surface.is_some()));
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
        self.at_local(self.to_local(point))
    }

    /// `None` unless a body that is `size` metres across is inside. Of two boats that overlap, neither is.
    pub fn around(&self, underside: &Underside, size: f32, was_inside: bool) -> Option<Within<'_>> {
        let (enclosure, margin) = (&self.interior.enclosure, if was_inside { LEAVING_MARGIN } else { 0.0 });
        let middle = enclosure.bounds().0.midpoint(enclosure.bounds().1);
        let place =
            |point: Vec3| self.to_local(point).move_towards(middle.with_z(self.to_local(point).z), margin);
        let within =
            self.at_local(place(underside.middle)).filter(|_| Self::is_roomy(enclosure.diagonal(), size))?;
        // A compartment's box may start a little above the floor.
        let pool = within.pool.or_else(|| self.at(underside.center)?.pool);
        underside.ends.iter().all(|&end| enclosure.contains(place(end))).then_some(Within { pool, ..within })
    }

    fn at_local(&self, point: Vec3) -> Option<Within<'_>> {
        if !self.interior.enclosure.contains(point) {
            return None;
        }
        let is_in = |pool: &&Pool| {
            pool.to_box.is_none_or(|to_box| to_box.transform_point3(point).abs().max_element() <= 0.5)
        };
        let pool = self.interior.pools.iter().find(is_in);
        (pool.is_some() || !self.interior.is_overwhelmed())
            .then(|| Within { hull: self, pool: pool.filter(|pool| pool.surface.is_some()) })
    }

    /// Whether a hull that is `hull_size` metres across could hold a body of `size`.
    pub fn is_roomy(hull_size: f32, size: f32) -> bool {
        size < 0.9 * hull_size
    }

    /// The world height of a pool's surface, which is far below everything if it is dry.
    pub fn height_of(&self, pool: &Pool) -> f32 {
        pool.surface.map_or(WaterSample::DRY.depth, |surface| self.pose.transform_point3(surface).y)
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
        samples.river = None;
        if self.pool.is_some() {
            samples.density = self.hull.interior.density;
        }
    }
}
