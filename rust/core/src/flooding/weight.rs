//! What the water aboard does to its body.
//!
//! It moves with the body, and so adds to its mass and its moments of inertia. Its weight acts where it has run
//! to, which is all that there is to the free-surface effect. The engine's centre of mass is left alone, so that
//! weight comes as a torque about it. Rest poses are then exact, whatever else presses on the body.

use glam::{Mat3, Vec3};

use super::compartment::Compartment;
use crate::loads::Loads;
use crate::spatial::{Twist, Wrench};
use crate::{Body, Inertia};

/// The water aboard during one tick.
pub(crate) struct Aboard {
    /// The body, with the water's mass and inertia added.
    pub laden: Body,
    /// That of the body and the water together, in the body's own space.
    center_of_gravity: Vec3,
    /// What floating cargo presses with, beyond the level that it has raised so far.
    cargo: Wrench,
    /// The share of its weight that the water presses with. It is 0 in free fall.
    pub(super) pressing_share: f32,
    /// The share of the laden mass that has come in from the sea in this tick, and the sea's velocity.
    pub(super) intake: (f32, Vec3),
}

impl Aboard {
    /// `None` if all are dry. `density` is in kg/m³.
    pub(super) fn of(compartments: &[Compartment], body: &Body, density: f32) -> Option<Self> {
        let (mut mass, mut offset, mut moments) = (0.0, Vec3::ZERO, Vec3::ZERO);
        let mut cargo = Wrench::default();
        for (compartment, fill) in compartments.iter().filter_map(|each| Some((each, each.fill()?))) {
            let beyond = compartment.water.volume as f32 + compartment.cargo - fill.volume;
            cargo += Wrench::at(body.arm(fill.center), body.gravity * (density * beyond));
            mass += density * fill.volume;
            offset += density * fill.volume * (fill.center - body.center_of_mass);
            moments += density * fill.volume * compartment.space.gyration(fill, body.center_of_mass);
        }
        if mass == 0.0 {
            return None;
        }
        // Engines accept only a diagonal tensor. In this form, a locked axis stays locked.
        let inverse = body.inertia.inverse_tensor.diagonal();
        let inverse_tensor = Mat3::from_diagonal(inverse / (1.0 + inverse * moments));
        let inertia = Inertia { mass: body.inertia.mass + mass, inverse_tensor };
        let center_of_gravity = body.center_of_mass + offset / inertia.mass;
        Some(Self {
            laden: Body { inertia, ..*body },
            center_of_gravity,
            cargo,
            pressing_share: 1.0,
            intake: (0.0, Vec3::ZERO),
        })
    }

    /// `loads` must be for [`Self::laden`].
    pub fn add_loads(&self, loads: &mut Loads) {
        let body = &self.laden;
        let weight = body.gravity * body.inertia.mass * self.pressing_share;
        loads.add_wrench(Wrench {
            linear: Vec3::ZERO,
            angular: body.arm(self.center_of_gravity).cross(weight),
        });
        loads.add_wrench(self.cargo);

        // Water that comes in must be brought up to speed, or it would bring energy from nowhere.
        let (share, flow) = self.intake;
        if share > 0.0 {
            let change = Twist {
                linear: (flow - body.linear_velocity) * share,
                angular: body.angular_velocity * -share,
            };
            loads.add_velocity_change(change.rotated(body.rotation.transpose()));
        }
    }
}
