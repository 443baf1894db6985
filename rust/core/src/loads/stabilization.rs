//! Keeps stiff lift stable.
//!
//! Lift is a spring with some natural frequency ω, and an engine that steps a spring explicitly
//! blows up once ω·dt passes 2. Softening the spring would change where a loaded body rests.
//! Instead, a body that is too light for its lift carries some water along while it is wet, as a real
//! one does. Its weight stays the same, and so does every rest pose, whatever else presses on it.

use glam::Mat3;

use crate::Inertia;
use crate::calibration::{SETTLING_TICKS, SKIPPING_LIMIT};

/// The largest (ω·dt)² left to the engine. Bobbing and rocking can add up to twice this, where an
/// explicit step with full damping just reaches its rest without passing it.
const STEP_LIMIT: f32 = 0.5;

/// Seconds: Godot's default step, and a little for rounding.
const USUAL_STEP: f32 = 1.001 / 60.0;

/// An upper bound on the stiffness of a body's lift, in any pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stiffness {
    /// N/m in heave, which is motion straight up and down.
    pub heave: f32,
    /// N·m/rad about the centre of mass, in the body's axes.
    pub rotation: Mat3,
}

/// What a body needs to stay stable. At ordinary masses that is nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stabilization {
    /// The inertia of the body and the water that it carries.
    pub carried: Option<Inertia>,
    /// Seconds. Multiplied by a stiffness, it gives the damping that settles it.
    pub settling_time: f32,
    /// The share of the carried mass that is there only because the step is longer than usual.
    pub long_step_share: f32,
}

impl Stiffness {
    /// `min_mass` lets a model ask for more water than stiffness alone calls for.
    pub fn stabilization(&self, own: &Inertia, min_mass: f32, dt: f32) -> Stabilization {
        // Times ω², this is 1 at the limit.
        let step = dt * dt / STEP_LIMIT;
        let heave_rate = self.heave / own.mass;
        let turning = largest_eigenvalue(own.inverse_tensor * self.rotation * step);

        // Damping is complete by the time water is carried in heave, so the onset is smooth.
        let excess = (heave_rate / SKIPPING_LIMIT).max(2.0 * heave_rate * step).max(turning);
        let onset = (excess - 1.0).clamp(0.0, 1.0);
        let settling_time = onset * onset * SETTLING_TICKS * dt;

        let mass = (self.heave * step).max(min_mass);
        let carried = (mass > own.mass || turning > 1.0).then(|| {
            // Engines accept only a diagonal tensor.
            let diagonal = Mat3::from_diagonal(own.inverse_tensor.diagonal());
            let turning = largest_eigenvalue(diagonal * self.rotation * step);
            Inertia {
                mass: mass.max(own.mass),
                inverse_tensor: diagonal / turning.max(min_mass / own.mass).max(1.0),
            }
        });
        let usual_mass = (self.heave * USUAL_STEP * USUAL_STEP / STEP_LIMIT).max(min_mass).max(own.mass);
        Stabilization { carried, settling_time, long_step_share: 1.0 - usual_mass / mass.max(usual_mass) }
    }
}

/// At most 32% above the largest eigenvalue, for a matrix whose eigenvalues are real and not
/// negative: the fourth root of the trace of its fourth power.
fn largest_eigenvalue(matrix: Mat3) -> f32 {
    let trace = matrix.diagonal().element_sum();
    if trace <= 0.0 {
        return 0.0;
    }
    let unit = matrix / trace;
    let square = unit * unit;
    trace * (square * square).diagonal().element_sum().max(0.0).sqrt().sqrt()
}
