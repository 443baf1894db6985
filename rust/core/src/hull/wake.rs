//! One tick of a hull in water.
//!
//! It works out the velocity that the body should have at the end of the tick, and returns the
//! force that gives it that. Terms that are linear in the velocity act on the present one, and so
//! vanish at rest. Quadratic drag is implicit, and allows for lift and gravity.

use glam::{Mat3, Vec3};

use super::Hull;
use super::entrained::{Entrained, Grip, Motion};
use super::faces::{self, Setting, Wetted};
use crate::drag::DragPreset;
use crate::stiffness::Steadying;
use crate::{Body, Inertia, Push, WaterSample};

/// m²/s, of water at 20 °C.
const VISCOSITY: f32 = 1e-6;
/// The friction line is for turbulent flow, and is held at this Reynolds number below it.
const LEAST_REYNOLDS: f32 = 1e4;
/// A body carries at least this share of the water that it displaces, which holds a balloon
/// released deep down to 4 g.
const LEAST_CARRIED: f32 = 0.25;
/// The side force at the stern over that of slender-body theory, per unit of lift coefficient.
const TRAILING_LIFT: f32 = 8.0;
/// The (ω·dt)² above which one tick's fall into the water could store more energy than it had.
const HARD_LANDING: f32 = 0.25;

/// A hull has damping of its own, and needs only this share of what settles light floaters.
const SETTLING_SHARE: f32 = 0.4;

/// What a hull meets during one tick.
#[derive(Clone, Copy, Debug)]
pub struct Surroundings<'a> {
    /// A sample for each of [`Hull::points`].
    pub water: &'a [WaterSample],
    /// The water's, in kg/m³.
    pub density: f32,
    /// The coefficients.
    pub drag: &'a DragPreset,
    /// Seconds.
    pub dt: f32,
}

/// The outcome of one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct HullStep {
    /// All that the water does, given that the engine applies [`DragPreset::hull_damping`].
    pub push: Push,
    /// Whether any of the hull is under water.
    pub wet: bool,
    /// m³ under water.
    pub volume: f32,
}

/// What one body's hull remembers of the water from tick to tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wake {
    entrained: Entrained,
    carried: Option<Inertia>,
    /// The mean velocity of the water on the wet faces, while any are.
    stream: Option<Vec3>,
    resumed: bool,
}

impl Wake {
    /// For a body that is put back in mid-voyage: the water around it already moves with it.
    pub fn resumed() -> Self {
        Self { resumed: true, ..Self::default() }
    }

    /// One tick.
    pub fn step(&mut self, hull: &Hull, body: &Body, around: &Surroundings) -> HullStep {
        let Surroundings { water, density, drag, dt } = *around;
        let specific_weight = density * body.downward_gravity();
        let stiffness = hull.stiffness(body.center_of_mass, specific_weight);
        let Some(first_wet) = water.iter().find(|sample| sample.is_wet()) else {
            *self = Self::default();
            return HullStep {
                push: soften_landing(hull, body, stiffness.heave, around),
                ..HullStep::default()
            };
        };

        let (to_body, stream) = (body.rotation.transpose(), self.stream.unwrap_or(first_wet.velocity));
        let (velocity, spin) = (to_body * (body.linear_velocity - stream), to_body * body.angular_velocity);
        let dynamic = |coefficient: f64| 0.5 * density * coefficient as f32;
        let setting = Setting {
            center_of_mass: body.center_of_mass,
            to_body,
            stream,
            velocity,
            spin,
            specific_weight,
            pressure: dynamic(drag.pressure_drag),
            lift: dynamic(drag.planing_lift),
            friction: dynamic(drag.skin_friction)
                * friction_coefficient(hull.size.max_element(), velocity, spin),
        };
        let mut wetted = faces::measure(&hull.batches, &setting, water);
        let volume = wetted.volume.min(hull.whole.volume);
        let tiny = 1e-6 * wetted.polar_area + 1e-20;
        let flow = [wetted.flow[0] / wetted.area.max(1e-20), wetted.flow[1] / (wetted.sweep[1] + tiny)];
        self.stream = Some(stream + body.rotation * flow[0]);

        let Steadying { carried, settling_time } =
            stiffness.steadying(&body.inertia, LEAST_CARRIED * density * volume, dt);
        let inertia = carried.unwrap_or(body.inertia);
        let grip = Grip::new(&wetted, hull.size, density, body.downward_gravity());
        let before: Motion = [velocity - flow[0], spin - flow[1]];

        if std::mem::take(&mut self.resumed) {
            (self.entrained, self.carried) = (Entrained { mass: grip.mass, velocity: before }, carried);
        }

        let damping = drag.hull_damping(true);
        let kept = [damping.linear, damping.angular].map(|rate| (1.0 - rate * dt).max(0.0));
        let mut motion = [before[0] * kept[0], before[1] * kept[1]];
        motion[0] *= (1.0 - drag.axis_drag.as_vec3() * dt).max(Vec3::ZERO);
        pick_up_water(
            &mut motion,
            &std::mem::replace(&mut self.carried, carried).unwrap_or(body.inertia),
            &inertia,
        );
        self.entrained.exchange(&mut motion, &inertia, &grip, drag, dt);
        if settling_time > 0.0 {
            let resisting = specific_weight * wetted.open_area.length() * SETTLING_SHARE * settling_time * dt;
            settle(&mut motion, to_body.y_axis, resisting / (inertia.mass + resisting));
        }
        let change = [motion[0] - before[0], motion[1] - before[1]];

        add_trailing_lift(&mut wetted, &grip, hull.whole.center - body.center_of_mass, before, drag);
        let unbalanced = wetted.force + to_body * body.gravity * body.inertia.mass;
        let foreseen = (
            change[0] + unbalanced * (dt / inertia.mass),
            change[1] + inertia.inverse_tensor * wetted.torque * dt,
        );
        let (drag_force, drag_torque) =
            wetted.drag.resist(inertia.mass, inertia.inverse_tensor, foreseen, dt);

        // The engine's damping acts against the world, and is given back here.
        let linear = change[0] + to_body * body.linear_velocity * (1.0 - kept[0]);
        let angular = change[1] + spin * (1.0 - kept[1]);
        let mut push = Push {
            force: body.rotation * (wetted.force + drag_force + linear * (inertia.mass / dt)),
            torque: body.rotation * (wetted.torque + drag_torque + inertia.momentum(angular) / dt),
            carried: None,
        };
        push.carry(body, carried);
        HullStep { push, wet: true, volume }
    }
}

/// The ITTC 1957 line: C_f = 0.075 / (log₁₀ Re − 2)².
fn friction_coefficient(length: f32, velocity: Vec3, spin: Vec3) -> f32 {
    let speed = velocity.length() + 0.25 * length * spin.length();
    0.075 / ((speed * length / VISCOSITY).max(LEAST_REYNOLDS).log10() - 2.0).powi(2)
}

/// Shares a body's momentum with the water that it has begun to carry.
fn pick_up_water(motion: &mut Motion, before: &Inertia, now: &Inertia) {
    motion[0] *= (before.mass / now.mass).min(1.0);
    let yielding = |inertia: &Inertia| inertia.inverse_tensor.diagonal().element_sum();
    if yielding(now) < yielding(before) {
        motion[1] *= yielding(now) / yielding(before);
    }
}

/// Takes `share` of the bobbing and rocking out of a body so light that it would hop on the surface.
fn settle([velocity, spin]: &mut Motion, up: Vec3, share: f32) {
    *velocity -= velocity.project_onto_normalized(up) * share;
    *spin -= spin.reject_from_normalized(up) * share;
}

/// Water that a hull has pushed sideways leaves its stern with that momentum: a force of speed ×
/// added mass per length × drift (Lighthill, J. Fluid Mech. 9, 1960). It keeps a long hull on its
/// course. The opposite Munk moment, which makes real bare hulls wander, is left out.
fn add_trailing_lift(
    wetted: &mut Wetted,
    grip: &Grip,
    center: Vec3,
    [velocity, spin]: Motion,
    drag: &DragPreset,
) {
    let (along, across) = if grip.size.z >= grip.size.x { (2, 0) } else { (0, 2) };
    let slenderness = 1.0 - grip.size[across] / grip.size[along];
    let per_length = grip.mass[0][across] / grip.size[along];
    let coefficient =
        TRAILING_LIFT * drag.planing_lift as f32 * slenderness * per_length * velocity[along].abs();
    let arm = Vec3::AXES[along] * (center[along] - 0.5 * grip.size[along].copysign(velocity[along]));
    wetted.drag.add(arm, Vec3::AXES[across], coefficient, -(velocity + spin.cross(arm)));
}

/// Slows a light, dry body so that the depth which it reaches in this tick is paid for by its speed.
fn soften_landing(hull: &Hull, body: &Body, stiffness: f32, around: &Surroundings) -> Push {
    let (inertia, dt) = (&body.inertia, around.dt);
    if stiffness * dt * dt < HARD_LANDING * inertia.mass {
        return Push::default();
    }
    let spin = body.rotation.transpose() * body.angular_velocity;
    let (up, momentum) = (body.rotation.row(1), inertia.momentum(spin));
    let next_rise = body.linear_velocity.y + body.gravity.y * dt;
    let (mut kept, mut braked_rise) = (1.0f32, 0.0);
    let tipping =
        Mat3::from_cols(spin.cross(Vec3::X), spin.cross(Vec3::Y), spin.cross(Vec3::Z)).transpose() * up;
    for (&point, sample) in hull.points().iter().zip(around.water) {
        let rise = next_rise - sample.velocity.y;
        let (gap, travel) = (-sample.depth, -(rise + tipping.dot(point - body.center_of_mass)) * dt);
        if travel * kept > gap {
            // The share f of the motion with E f² + ½ k (f travel − gap)² = E.
            let energy = (inertia.mass * rise * rise + momentum.dot(spin)) / stiffness;
            let root = (energy * (energy + travel * travel - gap * gap)).sqrt();
            let share = (travel * gap + root) / (energy + travel * travel);
            if share < kept {
                (kept, braked_rise) = (share, rise);
            }
        }
    }
    let braking = (kept - 1.0) / dt;
    Push {
        force: Vec3::Y * (inertia.mass * braked_rise * braking),
        torque: body.rotation * momentum * braking,
        carried: None,
    }
}
