//! Moves a body without an engine, and without collisions.

use glam::{Mat3, Quat, Vec3};

use super::vessel::{Drive, Situation, Step, Vessel};
use super::workspace::Workspace;
use crate::drag::Damping;
use crate::parts::wake::Contact;
use crate::water::WaterField;
use crate::wind::Wind;
use crate::{Body, Push};

/// One step of a body whose origin is at `position`, as both of Godot's engines take it.
///
/// That is semi-implicit Euler: damping and forces change the velocity, and the new velocity then
/// moves the body. Like those engines, it keeps the angular velocity of a free body and not its
/// angular momentum, so nothing tumbles by itself.
pub fn integrate(body: &mut Body, position: &mut Vec3, push: &Push, damping: Damping, dt: f32) {
    let inertia = push.carried.unwrap_or(body.inertia);
    let damped = damping.apply(body.twist(), dt);
    let angular_acceleration =
        body.rotation * (inertia.inverse_tensor * (body.rotation.transpose() * push.torque));
    body.linear_velocity = damped.linear + (body.gravity + push.force / inertia.mass) * dt;
    body.angular_velocity = damped.angular + angular_acceleration * dt;

    // It turns about its centre of mass, which need not be its origin.
    let center = *position + body.rotation * body.center_of_mass + body.linear_velocity * dt;
    let turned = Quat::from_scaled_axis(body.angular_velocity * dt) * Quat::from_mat3(&body.rotation);
    body.rotation = Mat3::from_quat(turned.normalize());
    *position = center - body.rotation * body.center_of_mass;
}

/// A vessel together with the body that it moves.
#[derive(Debug)]
pub struct Simulation {
    /// The boat.
    pub vessel: Vessel,
    /// Its body.
    pub body: Body,
    /// Of the body's origin.
    pub position: Vec3,
    /// Whether the vessel may come to rest.
    pub may_sleep: bool,
    /// The caller moves its clock on.
    pub wind: Wind,
    workspace: Workspace,
}

impl Simulation {
    /// One that never sleeps.
    pub fn new(vessel: Vessel, body: Body, position: Vec3) -> Self {
        Self {
            vessel,
            body,
            position,
            may_sleep: false,
            wind: Wind::default(),
            workspace: Workspace::default(),
        }
    }

    /// One whole tick. The caller moves the water's own clock on.
    pub fn tick(&mut self, water: &mut (impl WaterField + ?Sized), dt: f32) -> Step {
        self.tick_and_observe(water, dt, |_| {})
    }

    /// The same, and `observe` sees the vessel in the water before it moves.
    pub fn tick_and_observe(
        &mut self,
        water: &mut (impl WaterField + ?Sized),
        dt: f32,
        observe: impl FnOnce(&Contact),
    ) -> Step {
        let Self { vessel, body, position, may_sleep, wind, workspace } = self;
        vessel.place_probes(body, *position, workspace);
        workspace.sample(water);
        workspace.set_wind(*wind);
        let situation = Situation { dt, is_held: false, may_sleep: *may_sleep };
        let step = vessel.step(body, &situation, workspace);
        observe(&vessel.contact(body, &situation, workspace));
        match step.drive {
            Drive::Push(push) => integrate(body, position, &push, step.damping, dt),
            Drive::Rest { weight_share, stop } => {
                if stop {
                    (body.linear_velocity, body.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
                }
                let gravity = body.gravity;
                body.gravity *= weight_share;
                integrate(body, position, &Push::default(), step.damping, dt);
                body.gravity = gravity;
            }
        }
        step
    }
}
