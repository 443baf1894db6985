//! The space that a hull keeps the sea out of.

use std::sync::OnceLock;

use glam::Vec3;

use crate::hull::{Columns, Solid};
use crate::slices::Task;

/// A hull's outside, in its body's own space. Any number of bodies can share one.
#[derive(Debug)]
pub struct Enclosure {
    /// `None` for a plain box.
    solid: Option<Solid>,
    /// Made when they are first needed, which takes about a millisecond and 300 kB.
    columns: OnceLock<Columns>,
    bounds: (Vec3, Vec3),
}

impl Enclosure {
    /// The inside of `solid`.
    pub fn new(solid: Solid) -> Self {
        Self { bounds: solid.bounds(), solid: Some(solid), columns: OnceLock::new() }
    }

    /// A box between two corners, to stand in for a hull that is still being derived.
    pub fn of_box(low: Vec3, high: Vec3) -> Self {
        Self { solid: None, columns: OnceLock::new(), bounds: (low, high) }
    }

    /// The least and the greatest corner of the box around it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.bounds
    }

    /// Metres across that box.
    pub fn diagonal(&self) -> f32 {
        self.bounds.0.distance(self.bounds.1)
    }

    /// The greatest `up · p` of that box.
    pub fn top(&self, up: Vec3) -> f32 {
        (up * self.bounds.0).max(up * self.bounds.1).element_sum()
    }

    /// Whether it is open to the sky.
    pub fn is_open(&self) -> bool {
        self.solid.as_ref().is_some_and(Solid::is_hollow)
    }

    /// False for a plain box.
    pub fn has_columns(&self) -> bool {
        self.solid.is_some()
    }

    /// `None` for a plain box.
    pub fn columns(&self) -> Option<&Columns> {
        self.solid.as_ref().map(|solid| self.columns.get_or_init(|| Columns::of(solid)))
    }

    /// Whether [`Self::columns`] has no work to do.
    pub fn is_prepared(&self) -> bool {
        self.solid.is_none() || self.columns.get().is_some()
    }

    /// Does that work, in [`crate::slices`].
    pub fn prepare(&self) -> Task<'_, ()> {
        Box::pin(async {
            if let Some(solid) = self.solid.as_ref().filter(|_| !self.is_prepared()) {
                _ = self.columns.set(Columns::in_slices(solid).await);
            }
        })
    }

    /// Whether a point of the body's own space is inside.
    pub fn contains(&self, point: Vec3) -> bool {
        (point.cmpge(self.bounds.0) & point.cmple(self.bounds.1)).all()
            && self.columns().is_none_or(|columns| columns.contains(point))
    }
}
