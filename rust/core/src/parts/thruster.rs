//! A propeller as a part. Its formulas are in [`crate::thruster`].

use glam::Vec3;

use super::{Part, PartContext};
use crate::loads::Loads;
use crate::thruster::{DIAMETER, Jet, MAX_THRUST, SPOOL_TIME, THROTTLE, spool_towards, wet_share};

/// A propeller that pushes along its own -Z. Each setting must be within its limit.
#[derive(Clone, Copy, Debug)]
pub struct Thruster {
    /// See [`MAX_THRUST`].
    pub max_thrust: f32,
    /// See [`THROTTLE`].
    pub throttle: f32,
    /// See [`SPOOL_TIME`].
    pub spool_time: f32,
    /// See [`DIAMETER`].
    pub diameter: f32,
    /// The share of full thrust that it has reached.
    spool: f32,
    thrust: Vec3,
}

impl Default for Thruster {
    fn default() -> Self {
        Self {
            max_thrust: MAX_THRUST.default as f32,
            throttle: THROTTLE.default as f32,
            spool_time: SPOOL_TIME.default as f32,
            diameter: DIAMETER.default as f32,
            spool: 0.0,
            thrust: Vec3::ZERO,
        }
    }
}

impl Thruster {
    /// The most thrust, in newtons per kilogram of the body. No boat gains speed this fast, so more
    /// comes from a mass that was never set.
    pub const MAX_ACCELERATION: f32 = 100.0;
}

impl Part for Thruster {
    fn prepare(&mut self, at: &PartContext, jets: &mut Vec<Jet>) {
        self.spool = spool_towards(self.spool, self.throttle, self.spool_time, at.dt);
        self.thrust = Vec3::ZERO;
        if self.spool != 0.0 {
            let water = at.water[0];
            let full = self.max_thrust.min(Self::MAX_ACCELERATION * at.body.inertia.mass);
            self.thrust = -at.axes.z_axis * (full * self.spool * wet_share(water.depth, self.diameter));
            jets.push(Jet::new(
                at.arm,
                self.thrust,
                at.velocity() - water.velocity,
                self.diameter,
                at.density,
            ));
        }
    }

    fn add_loads(&self, at: &PartContext, _jets: &[Jet], loads: &mut Loads) {
        loads.add_force(at.arm, self.thrust);
    }

    fn allows_sleep(&self) -> bool {
        self.throttle == 0.0 && self.spool == 0.0
    }

    fn save(&self) -> Vec<f32> {
        vec![self.spool]
    }

    fn restore(&mut self, state: &[f32]) {
        self.spool = state[0].clamp(-1.0, 1.0);
    }
}
