//! A derived hull, which any number of bodies share.

use std::sync::Arc;

use buoyancy_core::hull::{Derived, Hull, HullError, Solid};
use buoyancy_core::interior::Enclosure;
use buoyancy_core::slices;
use glam::Affine3A;

use super::cut::Spaces;

pub struct SharedHull {
    pub hull: Arc<Hull>,
    /// Whether water must be kept out of it.
    pub has_inside: bool,
    /// The shape that is seen, if `hull` is blocks that only float like it.
    pub outer_hull: Option<Solid>,
    /// The space within the shape that is seen.
    pub enclosure: Arc<Enclosure>,
    pub(super) spaces: Spaces,
    /// Also keeps what it was placed from in the cache.
    derived: Arc<Derived>,
}

/// What a body does with its hull.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Needs {
    /// It floats by it.
    pub lift: bool,
    /// It takes its mass, or the shape of its wake or its compartments, from it.
    pub volume: bool,
    /// It keeps water out of it.
    pub inside: bool,
    /// The surface is drawn around it.
    pub drawn: bool,
}

impl SharedHull {
    pub(super) fn new(
        derived: Arc<Derived>,
        placement: &Affine3A,
        is_model: bool,
    ) -> Result<Self, HullError> {
        let hull = Hull::unprepared(derived.solid.transformed(placement))?;
        let outer_hull = derived.outer_hull.as_ref().map(|solid| solid.transformed(placement));
        let looks_hollow =
            outer_hull.as_ref().map_or(derived.solid.is_hollow() || is_model, Solid::is_hollow);
        let outside =
            outer_hull.as_ref().filter(|solid| !solid.vertices().is_empty()).unwrap_or(hull.solid());
        Ok(Self {
            has_inside: looks_hollow || derived.holds_air,
            enclosure: Arc::new(Enclosure::new(outside.clone())),
            hull: Arc::new(hull),
            outer_hull,
            spaces: Spaces::default(),
            derived,
        })
    }

    /// The greatest share by which its displacement may be off.
    pub fn miss(&self) -> f32 {
        self.derived.miss
    }

    /// Whether it can serve those needs without first working for milliseconds.
    pub fn is_prepared(&self, needs: Needs) -> bool {
        (!needs.lift || self.hull.has_tables()) && !self.lacks_columns(needs)
    }

    pub(super) async fn prepare(&self, needs: Needs) {
        if needs.lift {
            self.hull.make_tables().await;
        }
        if self.lacks_columns(needs) {
            slices::pause().await;
            self.enclosure.prepare().await;
        }
    }

    fn lacks_columns(&self, needs: Needs) -> bool {
        needs.drawn && self.has_inside && !self.enclosure.is_prepared()
    }
}
