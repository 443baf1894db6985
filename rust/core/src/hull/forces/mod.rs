//! The forces on a hull, one to a file, and the order in which they act.
//!
//! Buoyancy, friction, pressure drag, separation and planing act face by face. The others act on the
//! wet part as a whole. All of it is in the body's axes, and velocities are relative to the water.

mod added_mass;
mod buoyancy;
mod carving;
mod face_dampers;
mod friction;
mod heaping;
mod landing;
mod long_steps;
mod low_speed_drag;
mod planing;
mod pressure_drag;
mod river;
mod separation;
mod settling;
mod side_force;
mod slamming;
mod spray;
mod under_way;
mod wave_making;

use std::mem;

use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Hull;
use super::clip::Frame;
use super::lanes::Vec3x8;
use super::wetted::{Wetted, WettedSums};
use crate::calibration::MIN_CARRIED_SHARE;
use crate::drag::DragPreset;
use crate::loads::{Damper, Loads};
use crate::spatial::{Twist, Wrench};
use crate::water::RiverFlow;
use crate::{Inertia, WaterSample};
use added_mass::{AddedMass, EntrainedWater};
use buoyancy::{BuoyancySums, Hydrostatics};
use face_dampers::{FaceDampers, FaceMotion};
use friction::Friction;
use planing::Planing;
use pressure_drag::PressureDrag;
use separation::Separation;
use under_way::UnderWay;

/// What a hull meets during one tick.
pub(crate) struct Inputs<'a> {
    pub hull: &'a Hull,
    /// A sample for each of [`Hull::points`].
    pub water: &'a [WaterSample],
    /// The water's, in kg/m³.
    pub density: f32,
    pub drag: &'a DragPreset,
    pub river: Option<RiverFlow>,
}

/// What one body's hull remembers from tick to tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct HullState {
    entrained: EntrainedWater,
    /// The inertia that the body moved with in the last tick, if that was not its own.
    carried: Option<Inertia>,
    /// The mean velocity of the water on the wet faces, while any are. In world axes.
    stream: Option<Vec3>,
    last: LastImmersion,
    is_resumed: bool,
}

/// How the hull lay in the water. The forces on its faces need that before those are summed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct LastImmersion {
    /// m³ under water.
    volume: f32,
    /// 1 less [`Wetted::surfaced_share`], so that a hull which comes out of the air starts at the surface.
    sunk_share: f32,
}

impl HullState {
    /// For a body that is put back in mid-voyage: the water around it already moves with it.
    pub fn resumed() -> Self {
        Self { is_resumed: true, ..Self::default() }
    }

    /// Joules in the motion of the water that moves with the hull.
    pub fn entrained_energy(&self, drag: &DragPreset) -> f32 {
        self.entrained.energy(drag)
    }

    /// One tick. Returns the m³ under water, or `None` if the hull is dry.
    pub fn add_loads(&mut self, inputs: &Inputs, loads: &mut Loads) -> Option<f32> {
        let Inputs { hull, water, density, drag, river } = *inputs;
        assert!(water.len() >= hull.points().len(), "a hull needs a sample for each of its points");
        let (body, dt) = (*loads.body(), loads.dt());
        let specific_weight = density * body.downward_gravity();
        let stiffness = hull.stiffness(body.center_of_mass, specific_weight);
        let first_wet = water.iter().find(|sample| sample.is_wet());
        loads.set_damping(drag.hull_damping(first_wet.is_some()));
        let Some(first_wet) = first_wet else {
            *self = Self::default();
            landing::add_braking(hull, water, stiffness.heave, loads);
            return None;
        };

        let (to_body, stream) = (body.rotation.transpose(), self.stream.unwrap_or(first_wet.velocity));
        let frame = Frame { center_of_mass: body.center_of_mass, to_body, stream };
        let through_stream = Twist { linear: body.linear_velocity - stream, ..body.twist() }.rotated(to_body);
        let way = UnderWay::new(inputs, &body, through_stream.linear, self.last);
        let friction = Friction::new(drag, density, hull.size.max_element(), &way, through_stream);
        let FaceSums { wetted, hydrostatics, mut dampers, separation } = dispatch!(Level::new(), simd => {
            sum_faces(simd, inputs, &frame, &way, &friction, through_stream, specific_weight)
        });
        self.stream = Some(stream + body.rotation * wetted.flow.linear);
        let motion = through_stream - wetted.flow;
        let volume = hydrostatics.volume.min(hull.whole.volume);
        self.last = LastImmersion { volume, sunk_share: 1.0 - wetted.surfaced_share() };

        let stabilization = stiffness.stabilization(&body.inertia, MIN_CARRIED_SHARE * density * volume, dt);
        loads.carry(stabilization.carried);
        let added_mass = AddedMass::of(&wetted, density, body.downward_gravity());
        if mem::take(&mut self.is_resumed) {
            (self.entrained, self.carried) =
                (EntrainedWater::moving(&added_mass, motion), stabilization.carried);
        }

        // Each of these takes a share of the present motion away, and so vanishes at rest.
        let (inertia, damping) = (loads.inertia(), loads.damping());
        let mut slowed = damping.apply(motion, dt);
        slowed.linear *= (1.0 - drag.axis_drag.as_vec3() * dt).max(Vec3::ZERO);
        if stabilization.long_step_share > 0.0 {
            slowed = long_steps::undo_drag(motion, slowed, stabilization.long_step_share);
            slowed = long_steps::turn_with_hull(slowed, to_body.y_axis, stabilization.long_step_share, dt);
        }
        let last_inertia = mem::replace(&mut self.carried, stabilization.carried).unwrap_or(body.inertia);
        slowed = settling::pick_up_water(slowed, &last_inertia, &inertia);
        let low_speed_drag = low_speed_drag::over_tick(&wetted, &added_mass, slowed, inputs, &way, dt);
        slowed = self.entrained.exchange(slowed, &inertia, &added_mass, &low_speed_drag, drag, dt);
        let bobbing_damping = specific_weight * wetted.waterplane_area * stabilization.settling_time;
        slowed = settling::settle(slowed, &inertia, to_body.y_axis, bobbing_damping, dt);

        // The engine damps against the world and not the water, so what it takes is given back.
        let own = body.twist().rotated(to_body);
        let engine_change = damping.apply(own, dt) - own;
        loads.add_velocity_change((slowed - motion) - engine_change);
        let (buoyancy, displaced) =
            (hydrostatics.wrench.rotated(body.rotation), (density * volume).min(inertia.mass));
        loads.add_wrench(river.map_or(buoyancy, |river| river::in_current(buoyancy, &river, displaced)));
        add_under_way(&mut dampers, &way, &wetted, &friction, separation, motion, inputs);
        loads.add_summed_dampers(dampers);
        Some(volume)
    }
}

/// The forces that come of the hull's speed along its length. `separation` is summed from the faces.
fn add_under_way(
    dampers: &mut Damper,
    way: &UnderWay,
    wetted: &Wetted,
    friction: &Friction,
    separation: Wrench,
    motion: Twist,
    inputs: &Inputs,
) {
    let drag = wave_making::drag(way, wetted, inputs.density)
        + spray::drag(way, wetted, friction)
        + heaping::drag(way, inputs);
    dampers.add_resistance(way.heading, separation + Wrench::at(Vec3::ZERO, way.heading * -drag), motion);
    side_force::add(dampers, way, wetted, motion, inputs);
    if way.skimming > 0.0 {
        carving::add(dampers, way, motion, inputs);
    }
}

struct FaceSums {
    wetted: Wetted,
    hydrostatics: Hydrostatics,
    dampers: Damper,
    separation: Wrench,
}

/// Clips the hull, and hands each batch of wet faces to the forces that act face by face.
#[inline(always)]
fn sum_faces<S: Simd>(
    simd: S,
    inputs: &Inputs,
    frame: &Frame,
    way: &UnderWay,
    friction: &Friction,
    motion: Twist,
    specific_weight: f32,
) -> FaceSums {
    let Inputs { hull, water, density, drag, .. } = *inputs;
    let pressure_drag = PressureDrag::new(drag, density, specific_weight);
    let planing = Planing::new(way, drag, density, frame.to_body.y_axis);
    let mut separation = Separation::new(simd, way, inputs, specific_weight);
    let (heading, fairness) = (Vec3x8::splat(simd, way.heading), way.shape.fairness);
    let (mut wetted, mut buoyancy, mut dampers) =
        (WettedSums::new(simd), BuoyancySums::new(simd, frame.to_body.y_axis), FaceDampers::new(simd));
    for batch in &hull.batches {
        let Some(faces) = batch.clip(simd, frame, water) else { continue };
        let moving = FaceMotion::of(simd, &faces, motion);
        wetted.add(&faces);
        buoyancy.add(&faces);
        dampers.add_friction(&faces, &moving, friction.coefficient(&faces, &moving));

        // As far as the hull is fair, its speed along its length meets no pressure drag. Separation,
        // waves and planing take that place.
        let ahead = faces.normal.dot(heading);
        let bluff = moving.without(way.heading * (way.speed * fairness), heading, ahead * fairness);
        dampers.add_pressure(&faces, &bluff, pressure_drag.coefficient(&faces, &bluff));
        let mut suction = separation.behind_stern(&faces, ahead);
        if let Some(planing) = &planing {
            let to_stern = (faces.arm.dot(heading) - way.stern).max(0.0);
            dampers.add_pressure(&faces, &moving, planing.coefficient(&faces, &moving, to_stern));
            suction = suction.max(separation.ahead_of_transom(&faces, to_stern));
        }
        separation.add(&faces, suction);
    }
    FaceSums {
        wetted: wetted.total(hull.size),
        hydrostatics: buoyancy.total(specific_weight),
        dampers: dampers.total(),
        separation: separation.total(),
    }
}
