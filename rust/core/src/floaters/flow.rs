//! Makes floaters go with moving water.
//!
//! An engine damps a body against the world: it takes rate × velocity away. Adding rate × the
//! water's velocity makes that damping act against the water instead. So a body ends up drifting at
//! the water's speed, and turning as fast as the water turns.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Floaters;
use crate::drag::{Damping, DragPreset};
use crate::loads::Loads;
use crate::spatial::Wrench;
use crate::water::RiverFlow;
use crate::{Body, WaterSample};

impl Floaters {
    /// For a wet body. `currents` has the current at each floater, or is empty if they are all alike.
    pub(crate) fn add_flow(
        &self,
        water: &[WaterSample],
        currents: &[Vec3],
        drag: &DragPreset,
        loads: &mut Loads,
    ) {
        let (body, inertia, damping, dt) = (loads.body(), loads.inertia(), loads.damping(), loads.dt());
        let acceleration = linear_drag(body, damping, drag.axis_drag.as_vec3(), self.mean_flow(water), dt);
        let mut wrench = Wrench { linear: acceleration * inertia.mass, angular: Vec3::ZERO };
        if !currents.is_empty() {
            let turning = self.turning_rate(body, water, currents) * damping.angular.min(1.0 / dt);
            wrench.angular = body.rotation * inertia.momentum(body.rotation.row(1) * turning);
        }
        loads.add_wrench(wrench);
    }

    /// Gives the water that the floaters take the place of the river's own acceleration, which carries the body round
    /// a bend.
    pub(crate) fn add_river(&self, water: &[WaterSample], river: &RiverFlow, loads: &mut Loads) {
        let lift: f32 = water.iter().map(|sample| self.lift(sample.depth)).sum();
        let displaced = (lift / loads.body().downward_gravity()).min(loads.inertia().mass);
        loads.add_force(Vec3::ZERO, river.acceleration * displaced);
    }

    /// The mean velocity of the water at the wet floaters.
    pub(crate) fn mean_flow(&self, water: &[WaterSample]) -> Vec3 {
        let (sum, count) = self
            .wet(water)
            .fold((Vec3::ZERO, 0.0f32), |(sum, count), (_, at)| (sum + at.velocity, count + 1.0));
        sum / count.max(1.0)
    }

    /// Radians a second about the vertical: the rigid turn that best fits the current at the wet
    /// floaters, Σ r × u / Σ r², with r taken from their middle. Waves are left out, since their
    /// water stretches and squeezes but does not turn.
    fn turning_rate(&self, body: &Body, water: &[WaterSample], currents: &[Vec3]) -> f32 {
        let wet = || {
            let floaters = self.points.iter().zip(currents).zip(water).filter(|(_, sample)| sample.is_wet());
            floaters.map(|((&point, current), _)| (body.arm(point).xz(), current.xz()))
        };
        let Some((_, first_current)) = wet().next() else { return 0.0 };
        let middle = wet().map(|(arm, _)| arm).sum::<Vec2>() / wet().count() as f32;
        let (mut moment, mut spread) = (0.0, 0.0);
        for (arm, current) in wet() {
            // Less the first, so that an even current gives exactly zero.
            moment += (current - first_current).perp_dot(arm - middle);
            spread += (arm - middle).length_squared();
        }
        /// m². Floaters that are nearly in one place tell nothing of the turn.
        const MIN_SPREAD: f32 = 1e-4;
        moment / f32::max(spread, MIN_SPREAD)
    }
}

/// The acceleration that the engine's own `damping` leaves out, in water that moves at `flow`.
/// `axis_drag` takes its share of the speed that the engine leaves, so that the two together never
/// reverse the motion.
pub(crate) fn linear_drag(body: &Body, damping: Damping, axis_drag: Vec3, flow: Vec3, dt: f32) -> Vec3 {
    let rate = damping.linear.min(1.0 / dt);
    if axis_drag == Vec3::ZERO {
        return rate * flow;
    }
    let slip = body.rotation.transpose() * (body.linear_velocity - flow);
    let axis_rate = axis_drag.min(Vec3::splat(1.0 / dt - rate));
    rate * flow - body.rotation * (axis_rate * slip)
}
