//! Everything that acts on one body during one tick, and the one solve that sums it.

mod damper;
pub(crate) mod stabilization;

use glam::{Mat3, Vec3};

pub(crate) use damper::{Damper, PointDamper};

use crate::drag::Damping;
use crate::spatial::{Twist, Wrench};
use crate::{Body, Inertia, Push};

/// The loads of one tick. Vectors are in world axes, and arms start at the centre of mass.
///
/// There are two kinds. A *force* is known when the tick starts, as lift and thrust are. A *damper*
/// opposes motion through the water, as a keel does. If each damper acted on the velocity that the
/// tick starts with, a few strong ones would together more than stop the body, and throw it back
/// faster on every tick. So all of them act on the velocity that the tick *ends* with, which they
/// are solved for together. They can then only take energy away, whatever their number and strength.
#[derive(Clone, Debug)]
pub struct Loads {
    body: Body,
    dt: f32,
    forces: Wrench,
    /// What the engine itself will apply.
    damping: Damping,
    carried: Option<Inertia>,
    /// The sum of all dampers, in the body's axes.
    damper: Option<Damper>,
    /// The part whose loads are being added, or `None` for the lift model's.
    part: Option<usize>,
    part_forces: Vec<Vec3>,
    part_dampers: Vec<(usize, PointDamper)>,
}

impl Default for Loads {
    fn default() -> Self {
        Self::new(&Body::new(Inertia::of_box(1.0, Vec3::ONE), 0.0), 0.0)
    }
}

impl Loads {
    pub(crate) fn new(body: &Body, dt: f32) -> Self {
        Self {
            body: *body,
            dt,
            forces: Wrench::default(),
            damping: Damping::default(),
            carried: None,
            damper: None,
            part: None,
            part_forces: Vec::new(),
            part_dampers: Vec::new(),
        }
    }

    /// Starts a tick, and keeps the memory of the last.
    pub(crate) fn reset(&mut self, body: &Body, dt: f32) {
        (self.body, self.dt, self.forces) = (*body, dt, Wrench::default());
        (self.damping, self.carried, self.damper, self.part) = (Damping::default(), None, None, None);
        self.part_forces.clear();
        self.part_dampers.clear();
    }

    /// The body as the tick starts.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// The length of the tick, in seconds.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// Adds a force that acts at the end of `arm`.
    pub fn add_force(&mut self, arm: Vec3, force: Vec3) {
        self.add_wrench(Wrench::at(arm, force));
    }

    /// Adds a force and a torque.
    pub fn add_wrench(&mut self, wrench: Wrench) {
        self.forces += wrench;
        if let Some(part) = self.part {
            self.part_forces[part] += wrench.linear;
        }
    }

    /// Adds a damper of `coefficient` N·s/m along the unit vector `direction`, between the end of
    /// `arm` and water that moves at `flow`.
    ///
    /// The direction is fixed to the body, and is taken where it will point when the tick ends.
    /// Otherwise a boat in a steady turn would seem to drift by one tick's worth of turning.
    pub fn add_damper(&mut self, arm: Vec3, direction: Vec3, coefficient: f32, flow: Vec3) {
        let Self { body, dt, .. } = self;
        let turned = (direction + body.angular_velocity.cross(direction) * *dt).normalize_or(direction);
        let lever = arm.cross(direction);
        let speed = (body.linear_velocity - flow).dot(turned) + body.angular_velocity.dot(lever);
        let to_body = body.rotation.transpose();
        let point = PointDamper { direction: to_body * turned, lever: to_body * lever, coefficient, speed };
        self.damper.get_or_insert_default().add(&point);
        self.part_dampers.extend(self.part.map(|part| (part, point)));
    }

    /// Adds a damper of `coefficient` N·m·s/rad that brings the turning about the unit vector `axis`
    /// towards `rate`. Unless that is 0, it is a motor and can add energy.
    pub fn add_turning_damper(&mut self, axis: Vec3, coefficient: f32, rate: f32) {
        let excess = self.body.angular_velocity.dot(axis) - rate;
        let point = PointDamper::about(self.body.rotation.transpose() * axis, coefficient, excess);
        self.damper.get_or_insert_default().add(&point);
    }

    /// Adds dampers that are already summed, in the body's axes.
    pub(crate) fn add_summed_dampers(&mut self, sum: Damper) {
        debug_assert!(self.damper.is_none() && self.part.is_none(), "the lift model adds its loads first");
        self.damper = Some(sum);
    }

    /// Sets the damping that the engine is to apply.
    pub(crate) fn set_damping(&mut self, damping: Damping) {
        self.damping = damping;
    }

    pub(crate) fn damping(&self) -> Damping {
        self.damping
    }

    /// Makes the body move with this greater inertia. See [`stabilization`].
    pub(crate) fn carry(&mut self, carried: Option<Inertia>) {
        // Floaters are tuned for the empty body, and flood water may have made it heavier than that since.
        let own = &self.body.inertia;
        self.carried = carried.map(|carried| Inertia {
            mass: carried.mass.max(own.mass),
            inverse_tensor: Mat3::from_diagonal(
                carried.inverse_tensor.diagonal().min(own.inverse_tensor.diagonal()),
            ),
        });
    }

    /// The body's own inertia, plus that of any water that it carries.
    pub(crate) fn inertia(&self) -> Inertia {
        self.carried.unwrap_or(self.body.inertia)
    }

    /// Adds what changes the velocity by `change` within this tick. It is in the body's axes.
    pub(crate) fn add_velocity_change(&mut self, change: Twist) {
        let inertia = self.inertia();
        let wrench = Wrench {
            linear: change.linear * (inertia.mass / self.dt),
            angular: inertia.momentum(change.angular) / self.dt,
        };
        self.add_wrench(wrench.rotated(self.body.rotation));
    }

    /// The sum of the forces that have been added so far.
    pub(crate) fn forces(&self) -> Wrench {
        self.forces
    }

    /// Counts what is added from now on as the next part's.
    pub(crate) fn begin_part(&mut self) {
        self.part = Some(self.part_forces.len());
        self.part_forces.push(Vec3::ZERO);
    }

    /// After [`Self::solve`]: the force of each part.
    pub(crate) fn part_forces(&self) -> &[Vec3] {
        &self.part_forces
    }

    /// The sum of all loads. `is_held` is for a body that no force can move, such as a frozen one.
    pub(crate) fn solve(&mut self, is_held: bool) -> Push {
        let (body, inertia) = (&self.body, self.inertia());
        let mut total = self.forces;
        if let Some(damper) = &self.damper {
            let solution =
                if is_held { damper.held() } else { damper.solve(&inertia, self.undamped_change(), self.dt) };
            total += solution.wrench.rotated(body.rotation);
            for (part, point) in &self.part_dampers {
                self.part_forces[*part] += body.rotation * point.force(&solution);
            }
        }
        // Carried water weighs nothing, since the water around it holds it up.
        let force = total.linear - body.gravity * (inertia.mass - body.inertia.mass);
        Push { force, torque: total.angular, carried: self.carried }
    }

    /// The change of velocity, in the body's axes, that the tick would bring without the dampers.
    fn undamped_change(&self) -> Twist {
        let (body, inertia, dt) = (&self.body, self.inertia(), self.dt);
        let to_body = body.rotation.transpose();
        let lost = |rate: f32| (rate * dt).min(1.0);
        let force = self.forces.linear + body.gravity * body.inertia.mass;
        Twist {
            linear: to_body
                * (force * (dt / inertia.mass) - body.linear_velocity * lost(self.damping.linear)),
            angular: inertia.inverse_tensor * (to_body * self.forces.angular) * dt
                - to_body * body.angular_velocity * lost(self.damping.angular),
        }
    }
}
