//! A derived hull, which any number of bodies share.

use std::sync::{Arc, OnceLock};

use buoyancy_core::hull::{Columns, Derived, Hull, HullError, Solid};
use buoyancy_core::slices;
use glam::Affine3A;

pub struct SharedHull {
    pub hull: Arc<Hull>,
    /// Whether water must be kept out of it.
    pub has_inside: bool,
    /// The shape that is seen, if `hull` is blocks that only float like it.
    pub outer_hull: Option<Solid>,
    columns: OnceLock<Columns>,
    /// Also keeps what it was placed from in the cache.
    derived: Arc<Derived>,
}

/// What a body does with its hull.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Needs {
    /// It floats by it.
    pub lift: bool,
    /// It takes its mass, or the shape of its wake, from it.
    pub volume: bool,
    /// It keeps water out of it.
    pub inside: bool,
}

impl SharedHull {
    pub(super) fn new(
        derived: Arc<Derived>,
        placement: &Affine3A,
        is_model: bool,
    ) -> Result<Self, HullError> {
        let has_inside =
            derived.outer_hull.as_ref().map_or(derived.solid.is_hollow() || is_model, Solid::is_hollow);
        Ok(Self {
            hull: Arc::new(Hull::unprepared(derived.solid.transformed(placement))?),
            has_inside,
            outer_hull: derived.outer_hull.as_ref().map(|solid| solid.transformed(placement)),
            columns: OnceLock::new(),
            derived,
        })
    }

    /// The greatest share by which its displacement may be off.
    pub fn miss(&self) -> f32 {
        self.derived.miss
    }

    pub fn columns(&self) -> &Columns {
        self.columns.get_or_init(|| Columns::of(self.outside()))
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
            _ = self.columns.set(Columns::in_slices(self.outside()).await);
        }
    }

    fn lacks_columns(&self, needs: Needs) -> bool {
        needs.inside && self.has_inside && self.columns.get().is_none()
    }

    fn outside(&self) -> &Solid {
        self.outer_hull.as_ref().unwrap_or(self.hull.solid())
    }
}
