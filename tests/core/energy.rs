//! Still water never adds energy, whatever a vessel is made of.

use std::sync::Arc;

use buoyancy_core::drag::DragPreset;
use buoyancy_core::floaters::{Floaters, LiftSettings};
use buoyancy_core::hull::{Hull, Solid};
use buoyancy_core::parts::{Oar, Rudder, Sail, Weight, Windage};
use buoyancy_core::sim::{Drive, LiftModel, Simulation, Vessel};
use buoyancy_core::water::Water;
use buoyancy_core::{Body, Inertia};
use glam::{Affine3A, Mat3, Quat, Vec3};
use proptest::prelude::*;

use crate::boats::thruster;
use crate::hull_motion::{any_solid, vector};
use crate::hulls::prism;
use crate::seeded;
use crate::sim::GRAVITY;

#[derive(Clone, Debug)]
enum AnyLift {
    None,
    /// Points as shares of the size, and the rest depth that the power is for, likewise.
    Floaters(Vec<Vec3>, f32),
    Hull,
}

#[derive(Clone, Debug)]
enum AnyPart {
    /// The area over the size squared, and the angle.
    Foil(f32, f32),
    IdleThruster,
    IdleOar,
    /// In a calm. The area over the size squared, and whether it is square.
    Sail(f32, bool),
    Windage(f32),
    /// As a share of the body's mass.
    Rider(f32),
}

#[derive(Clone, Debug)]
struct Mix {
    solid: Solid,
    relative_density: f32,
    lift: AnyLift,
    /// Each with its place as shares of the size, and its turn.
    parts: Vec<(AnyPart, Vec3, Vec3)>,
    drag: DragPreset,
    rate: u32,
    /// The turn, velocity and spin that it starts with, and its height in sizes.
    start: (Vec3, Vec3, Vec3, f32),
}

pub fn power_of_ten(exponents: std::ops::Range<f32>) -> impl Strategy<Value = f32> {
    exponents.prop_map(|exponent| 10f32.powf(exponent))
}

/// Each value from nothing to several times any built-in preset's.
fn any_drag() -> impl Strategy<Value = DragPreset> {
    let value = || prop_oneof![1 => Just(0.0), 4 => power_of_ten(-2.0..1.0).prop_map(f64::from)];
    proptest::array::uniform14(value()).prop_map(|values| {
        let mut drag = DragPreset::default();
        let mut axes = [0.0; 3];
        [
            drag.underwater_drag,
            drag.underwater_angular_drag,
            drag.air_drag,
            drag.air_angular_drag,
            axes[0],
            axes[1],
            axes[2],
            drag.pressure_drag,
            drag.planing_lift,
            drag.skin_friction,
            drag.slamming,
            drag.added_mass,
            drag.wave_damping,
            drag.underwater_drag_share,
        ] = values;
        drag.axis_drag = (glam::DVec3::from(axes)) * 10.0;
        drag.underwater_drag *= 10.0;
        drag.clamp(|_| {});
        drag
    })
}

fn any_plain_part() -> impl Strategy<Value = AnyPart> {
    prop_oneof![
        4 => (power_of_ten(-3.0..1.0), -3.2f32..3.2).prop_map(|(area, angle)| AnyPart::Foil(area, angle)),
        1 => Just(AnyPart::IdleThruster),
        1 => (0.0f32..1.0).prop_map(AnyPart::Rider),
    ]
}

fn any_rigging() -> impl Strategy<Value = AnyPart> {
    prop_oneof![
        1 => Just(AnyPart::IdleOar),
        3 => (power_of_ten(-1.0..3.0), any::<bool>()).prop_map(|(area, is_square)| AnyPart::Sail(area, is_square)),
        1 => power_of_ten(-1.0..3.0).prop_map(AnyPart::Windage),
    ]
}

fn any_mix(part: impl Strategy<Value = AnyPart>) -> impl Strategy<Value = Mix> {
    let floaters = (prop::collection::vec(vector(0.5), 1..7), power_of_ten(-3.0..0.0));
    let lift = prop_oneof![
        1 => Just(AnyLift::None),
        3 => floaters.prop_map(|(points, depth)| AnyLift::Floaters(points, depth)),
        3 => Just(AnyLift::Hull),
    ];
    let parts = prop::collection::vec((part, vector(0.6), vector(3.0)), 0..9);
    let rate = prop::sample::select(vec![8, 15, 30, 60, 120, 240]);
    let start = (vector(3.0), vector(10.0), vector(4.0), -2.0f32..1.0, power_of_ten(-2.0..0.0))
        .prop_map(|(turn, velocity, spin, height, share)| (turn, velocity * share, spin * share, height));
    let planing_hull = power_of_ten(-1.0..1.0).prop_map(|length| prism(length, 0.3 * length, 15.0));
    let solid = prop_oneof![5 => any_solid(), 1 => planing_hull];
    (solid, power_of_ten(-3.0..1.3), lift, parts, any_drag(), rate, start).prop_map(
        |(solid, relative_density, lift, parts, drag, rate, start)| Mix {
            solid,
            relative_density,
            lift,
            parts,
            drag,
            rate,
            start,
        },
    )
}

impl Mix {
    /// With each rider's mass and place.
    fn launch(&self, gravity: f32) -> (Simulation, Vec<(f32, Vec3)>) {
        let ((low, high), hull) = (self.solid.bounds(), Hull::new(self.solid.clone()).unwrap());
        let (size, mass) = ((high - low).max_element(), hull.mass_at(self.relative_density));
        let (turn, linear_velocity, angular_velocity, height) = self.start;
        let body = Body {
            rotation: Mat3::from_quat(Quat::from_scaled_axis(turn)),
            center_of_mass: hull.whole().center,
            linear_velocity,
            angular_velocity,
            ..Body::new(Inertia::of_box(mass, high - low), gravity)
        };
        let (mut vessel, mut riders) = (Vessel::default(), Vec::new());
        vessel.set_drag(Arc::new(self.drag));
        vessel.set_lift(match &self.lift {
            AnyLift::None => LiftModel::None,
            AnyLift::Hull => LiftModel::Hull(Arc::new(hull)),
            AnyLift::Floaters(points, depth) => {
                let settings = LiftSettings { rest_depth: depth * size, ..LiftSettings::default() };
                let points = points.iter().map(|&point| point * size).collect();
                LiftModel::Floaters(Floaters::new(points, settings, &body, 1.0 / self.rate as f32))
            }
        });
        for (part, place, turn) in &self.parts {
            let placement = Affine3A::from_rotation_translation(Quat::from_scaled_axis(*turn), *place * size);
            match *part {
                AnyPart::Foil(area, angle) => {
                    vessel.add_part(Box::new(Rudder::new(area * size * size, angle)), placement)
                }
                AnyPart::IdleThruster => vessel.add_part(thruster(1e3, 0.0), placement),
                AnyPart::IdleOar => vessel.add_part(Box::<Oar>::default(), placement),
                AnyPart::Sail(area, is_square) => {
                    let mut sail = Box::<Sail>::default();
                    (sail.area, sail.is_square) = (area * size * size, is_square);
                    vessel.add_part(sail, placement)
                }
                AnyPart::Windage(area) => {
                    let windage = Windage::new(area * size * size, vessel.extent());
                    vessel.add_part(Box::new(windage), Affine3A::IDENTITY)
                }
                AnyPart::Rider(share) => {
                    let mut weight = Box::<Weight>::default();
                    weight.mass = share * mass;
                    riders.push((weight.mass, *place * size));
                    vessel.add_part(weight, placement)
                }
            };
        }
        (Simulation::new(vessel, body, Vec3::Y * height * size), riders)
    }

    /// On every tick, the kinetic energy may grow by no more than the work of weight and lift, which
    /// only trade it for height. Those come from the plain statics, and not from the step.
    fn check(&self, gravity: f32) -> Result<(), TestCaseError> {
        let ((mut boat, riders), dt) = (self.launch(gravity), 1.0 / self.rate as f32);
        for tick in 0..60 {
            let (before, level, entrained) = (boat.body, -boat.position.y, boat.vessel.entrained_energy());
            let Drive::Push(push) = boat.tick(&mut Water::flat(0.0), dt).drive else { unreachable!() };
            let after = Body { rotation: before.rotation, ..boat.body };

            let lift = boat
                .vessel
                .lift()
                .with_buoyancy(1000.0 * gravity, |lift| lift.support(before.rotation.row(1), level));
            let weights = riders.iter().copied().chain([(before.inertia.mass, before.center_of_mass)]);
            let forces = weights
                .map(|(mass, point)| (-mass * gravity, point))
                .chain(lift.map(|lift| (lift.force, lift.center)));
            let works: Vec<f32> =
                forces.map(|(force, point)| force * after.velocity_at(after.arm(point)).y * dt).collect();

            let inertia = push.carried.unwrap_or(before.inertia);
            let (old, new) = (
                kinetic(&before, &inertia) + entrained,
                kinetic(&after, &inertia) + boat.vessel.entrained_energy(),
            );
            // Single precision, over a sum of a few hundred faces.
            let rounding =
                1e-3 * (old + works.iter().map(|work| work.abs()).sum::<f32>()) + 1e-12 * inertia.mass;
            let allowed = old + works.iter().sum::<f32>() + rounding;
            prop_assert!(new <= allowed, "tick {tick}: {new} J from {old} J, where {allowed} J is the most");
        }
        Ok(())
    }
}

pub fn kinetic(body: &Body, inertia: &Inertia) -> f32 {
    let spin = body.rotation.transpose() * body.angular_velocity;
    0.5 * (inertia.mass * body.linear_velocity.length_squared() + inertia.momentum(spin).dot(spin))
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn no_tick_adds_more_energy_than_weight_and_lift_pay_for(mix in any_mix(any_plain_part())) {
        mix.check(GRAVITY)?;
    }

    #[test]
    fn without_gravity_the_energy_falls_on_every_tick(mix in any_mix(any_plain_part())) {
        mix.check(0.0)?;
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn in_a_calm_no_sail_adds_energy(mix in any_mix(any_rigging())) {
        mix.check(0.0)?;
        mix.check(GRAVITY)?;
    }
}
