//! The shapes of compartments, which boats of one kind share.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use buoyancy_core::flooding::Space;
use glam::{Affine3A, Vec3};

use super::shared::SharedHull;

/// The most that are shared in one hull, which keeps the search for one short.
const MAX_SHARED: usize = 512;

/// A compartment's box, cut to a hull.
#[derive(Clone)]
pub struct Cut {
    pub hull: Arc<SharedHull>,
    /// In metres along the body's axes.
    pub placement: Affine3A,
    pub size: Vec3,
    /// `None` if the box misses the hull.
    pub space: Option<Arc<Space>>,
}

/// The spaces that are in use in one hull, each with its box. A fleet that shares them keeps them in the processor's
/// cache, which halves the cost of its water.
#[derive(Default)]
pub(super) struct Spaces(Mutex<Vec<(Affine3A, Vec3, Weak<Space>)>>);

impl Cut {
    fn of(hull: &Arc<SharedHull>, placement: Affine3A, size: Vec3) -> Self {
        let mut spaces = hull.spaces.0.lock().unwrap_or_else(PoisonError::into_inner);
        spaces.retain(|(.., space)| space.strong_count() > 0);
        let known = spaces.iter().find(|known| known.1 == size && is_same_place(&known.0, &placement));
        let space = known.and_then(|(.., space)| space.upgrade()).or_else(|| {
            let space = Arc::new(Space::new(hull.hull.solid(), placement, size)?);
            if spaces.len() < MAX_SHARED {
                spaces.push((placement, size, Arc::downgrade(&space)));
            }
            Some(space)
        });
        Self { hull: Arc::clone(hull), placement, size, space }
    }

    /// The `known` one if it still fits.
    pub fn renewed(known: Option<&Self>, hull: &Arc<SharedHull>, placement: Affine3A, size: Vec3) -> Self {
        let fits = |known: &&Self| {
            Arc::ptr_eq(&known.hull, hull)
                && known.size == size
                && is_same_place(&known.placement, &placement)
        };
        known.filter(fits).cloned().unwrap_or_else(|| Self::of(hull, placement, size))
    }

    /// m³.
    pub fn capacity(&self) -> f64 {
        self.space.as_ref().map_or(0.0, |space| space.capacity().into())
    }
}

impl fmt::Debug for Cut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cut")
            .field("placement", &self.placement)
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}

/// Placements come by way of the body's rotation, so small differences are rounding.
pub fn is_same_place(a: &Affine3A, b: &Affine3A) -> bool {
    a.abs_diff_eq(*b, 2e-5 * (1.0 + a.translation.length() + a.matrix3.x_axis.length()))
}
