//! Slows a very light hull on its last tick in the air.
//!
//! A dry body feels no lift, so one tick can carry it deep into the water for free. For a light one,
//! the lift at that depth would throw it out faster than it came.

use glam::Vec3;

use crate::WaterSample;
use crate::hull::Hull;
use crate::loads::Loads;
use crate::spatial::Wrench;

/// The (ω·dt)² of the lift above which one tick's fall can store more energy than the body had.
const HARD_LANDING: f32 = 0.25;

/// Brakes the body so that its speed pays for the depth that it reaches. `stiffness` is in N/m.
pub(super) fn add_braking(hull: &Hull, water: &[WaterSample], stiffness: f32, loads: &mut Loads) {
    let (body, dt) = (loads.body(), loads.dt());
    let mass = body.inertia.mass;
    if stiffness * dt * dt < HARD_LANDING * mass {
        return;
    }
    let mut coming = loads.damping().apply(body.twist(), dt);
    coming.linear += body.gravity * dt;
    let spin = body.rotation.transpose() * coming.angular;
    let momentum = body.inertia.momentum(spin);
    // Times an arm, it gives that point's upward speed from the spin.
    let rise_per_arm = body.rotation.row(1).cross(spin);

    let (mut kept, mut braked_rise) = (1.0f32, 0.0);
    for (&point, sample) in hull.points().iter().zip(water) {
        let rise = coming.linear.y - sample.velocity.y;
        let (gap, travel) = (-sample.depth, -(rise + rise_per_arm.dot(point - body.center_of_mass)) * dt);
        if travel * kept > gap {
            // With E the kinetic energy and k the stiffness, the share f of the motion that is kept
            // solves E f² + ½ k (f travel − gap)² = E.
            let energy = (mass * rise * rise + momentum.dot(spin)) / stiffness;
            let root = (energy * (energy + travel * travel - gap * gap)).sqrt();
            let share = (travel * gap + root) / (energy + travel * travel);
            if share < kept {
                (kept, braked_rise) = (share, rise);
            }
        }
    }
    let rate = (kept - 1.0) / dt;
    loads.add_wrench(Wrench {
        linear: Vec3::Y * (mass * braked_rise * rate),
        angular: body.rotation * momentum * rate,
    });
}
