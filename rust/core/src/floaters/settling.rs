//! Keeps a body that is very light for its floaters from skipping over the surface.

use glam::Vec3;

use super::Floaters;
use crate::WaterSample;
use crate::loads::{Damper, Loads, PointDamper};
use crate::spatial::Twist;

impl Floaters {
    /// Whether the body is so light for its lift that a tick adds to the plain model. Only then
    /// does it read the body's velocity.
    pub fn needs_settling(&self) -> bool {
        self.stabilization.settling_time > 0.0
    }

    /// Damps each wet floater's own bobbing. The force is zero at rest, so no rest pose changes.
    ///
    /// It acts on the present velocity alone. As one of the tick's dampers it would also hold back
    /// the lift, and the body would creep to its rest.
    pub(super) fn add_settling(&self, water: &[WaterSample], loads: &mut Loads) {
        loads.carry(self.stabilization.carried);
        let body = loads.body();
        let (up, coefficient) = (body.rotation.row(1), self.power * self.stabilization.settling_time);
        let mut damper = Damper::default();
        for (point, sample) in self.wet(water) {
            let speed = (body.velocity_at(body.arm(point)) - sample.velocity).y;
            let lever = (point - body.center_of_mass).cross(up);
            damper.add(&PointDamper { direction: up, lever, coefficient, speed });
        }
        let mut wrench =
            damper.solve(&loads.inertia(), Twist::default(), loads.dt()).wrench.rotated(body.rotation);
        // Only rounding is removed: every floater is pushed straight up or down.
        (wrench.linear, wrench.angular.y) = (Vec3::Y * wrench.linear.y, 0.0);
        loads.add_wrench(wrench);
    }
}
