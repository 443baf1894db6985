//! A force from outside the vessel, such as that of another boat's line.

use glam::Vec3;

use super::{Part, PartContext, Propulsion};
use crate::loads::Loads;

/// Whoever causes it keeps it up to date, even while the vessel is at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pull {
    /// Where it acts, in the part's own space.
    pub point: Vec3,
    /// From that point to where it is applied, in world axes. It is zero unless the body is too light for the force.
    pub shift: Vec3,
    /// Newtons, in world axes.
    pub force: Vec3,
}

impl Part for Pull {
    fn probes(&self, _points: &mut Vec<Vec3>) {}

    fn add_loads(&self, at: &PartContext, _propulsion: &Propulsion, loads: &mut Loads) {
        loads.add_force(at.arm + at.axes * self.point + self.shift, self.force);
    }

    fn pull(&self) -> Option<Pull> {
        Some(*self)
    }
}
