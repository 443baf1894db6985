//! Tells a boat that has sunk from one that a wave has buried, and from a submarine that has dived.

use glam::Vec3;

use crate::Body;
use crate::flooding::Flooding;
use crate::sim::LiftModel;
use crate::statics::Buoyancy;
use crate::water::Samples;

/// Seconds for which a body must stay sunk, or afloat again.
const HOLD_TIME: f32 = 2.0;
/// A body that is too heavy by less than this share hovers, and does not sink.
const NEUTRAL_SHARE: f32 = 1e-3;

/// How a body fares in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flotation {
    /// It is light enough to float, though it may be under water for now.
    Buoyant,
    /// It is too heavy to float, but some of it is still above the water.
    Overloaded,
    /// It is too heavy to float, and wholly under.
    Sunk,
}

impl Flotation {
    /// `laden` includes the water aboard. `first` is the offset of the first sample from the body's origin.
    pub(crate) fn of(
        lift: &LiftModel,
        flooding: Option<&Flooding>,
        laden: &Body,
        first: Option<&Vec3>,
        samples: &Samples,
    ) -> Self {
        let (mass, water) = (laden.inertia.mass, &samples.points[..lift.points().len()]);
        let without_ballast = || mass - samples.density * flooding.map_or(0.0, Flooding::ballast);
        let (most_mass, is_under) = match (lift, flooding, first.zip(water.first())) {
            (LiftModel::Hull(hull), ..) => (samples.density * hull.whole().volume, None),
            // Floaters need have no limit to their lift, so this goes by where the hull's top would be.
            (LiftModel::Floaters(floaters), Some(flooding), Some((offset, sample)))
                if flooding.may_hold_water() =>
            {
                let (up, level) = (laden.rotation.row(1), offset.y + sample.depth);
                let top = flooding.top(up);
                (floaters.support(up, top).force / laden.downward_gravity(), Some(level > top))
            }
            (LiftModel::Floaters(floaters), _, Some(_)) => {
                (floaters.most_lift() / laden.downward_gravity(), None)
            }
            _ => return Self::Buoyant,
        };
        let most_mass = most_mass * (1.0 + NEUTRAL_SHARE);
        if !(mass > most_mass && without_ballast() > most_mass) {
            Self::Buoyant
        } else if is_under.unwrap_or_else(|| water.iter().all(|sample| sample.is_wet())) {
            Self::Sunk
        } else {
            Self::Overloaded
        }
    }
}

/// Follows one body, which starts afloat.
#[derive(Clone, Copy, Debug, Default)]
pub struct SinkWatch {
    has_sunk: bool,
    /// Seconds for which it has been otherwise.
    seconds: f32,
}

impl SinkWatch {
    /// Takes a tick. A body that `is_at_rest` will stay as it is. Returns whether it has just sunk.
    pub fn update(&mut self, flotation: Flotation, is_at_rest: bool, dt: f32) -> bool {
        let has_changed = flotation == if self.has_sunk { Flotation::Buoyant } else { Flotation::Sunk };
        self.seconds = if has_changed { self.seconds + dt } else { 0.0 };
        let is_certain = has_changed && (is_at_rest || self.seconds >= HOLD_TIME);
        if is_certain {
            *self = Self { has_sunk: !self.has_sunk, seconds: 0.0 };
        }
        is_certain && self.has_sunk
    }
}
