//! The forces on a hull, one to a file, and the order in which they act.
//!
//! Buoyancy, pressure drag and friction act face by face. The others act on the wet part as a whole.
//! All of it is in the body's axes, and velocities are relative to the water.

mod added_mass;
mod buoyancy;
mod face_dampers;
mod friction;
mod landing;
mod long_steps;
mod low_speed_drag;
mod pressure_drag;
mod settling;
mod slamming;
mod tracking;

use std::mem;

use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Hull;
use super::clip::Frame;
use super::wetted::{Wetted, WettedSums};
use crate::calibration::MIN_CARRIED_SHARE;
use crate::drag::DragPreset;
use crate::loads::{Damper, Loads};
use crate::spatial::Twist;
use crate::{Inertia, WaterSample};
use added_mass::{AddedMass, EntrainedWater};
use buoyancy::{BuoyancySums, Hydrostatics};
use face_dampers::{FaceDampers, FaceMotion};
use friction::Friction;
use pressure_drag::PressureDrag;

/// What a hull meets during one tick.
pub(crate) struct Inputs<'a> {
    pub hull: &'a Hull,
    /// A sample for each of [`Hull::points`].
    pub water: &'a [WaterSample],
    /// The water's, in kg/m³.
    pub density: f32,
    pub drag: &'a DragPreset,
}

/// What one body's hull remembers from tick to tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct HullState {
    entrained: EntrainedWater,
    /// The inertia that the body moved with in the last tick, if that was not its own.
    carried: Option<Inertia>,
    /// The mean velocity of the water on the wet faces, while any are. In world axes.
    stream: Option<Vec3>,
    is_resumed: bool,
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
        let Inputs { hull, water, density, drag } = *inputs;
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
        let FaceSums { wetted, hydrostatics, mut dampers } =
            dispatch!(Level::new(), simd => sum_faces(simd, inputs, &frame, through_stream, specific_weight));
        self.stream = Some(stream + body.rotation * wetted.flow.linear);
        let motion = through_stream - wetted.flow;
        let volume = hydrostatics.volume.min(hull.whole.volume);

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
        let low_speed_drag =
            low_speed_drag::over_tick(&wetted, &added_mass, slowed, inputs, body.downward_gravity(), dt);
        slowed = self.entrained.exchange(slowed, &inertia, &added_mass, &low_speed_drag, drag, dt);
        let bobbing_damping = specific_weight * wetted.waterplane_area * stabilization.settling_time;
        slowed = settling::settle(slowed, &inertia, to_body.y_axis, bobbing_damping, dt);

        // The engine damps against the world and not the water, so what it takes is given back.
        let own = body.twist().rotated(to_body);
        let engine_change = damping.apply(own, dt) - own;
        loads.add_velocity_change((slowed - motion) - engine_change);
        loads.add_wrench(hydrostatics.wrench.rotated(body.rotation));
        dampers.add(&tracking::damper(
            &wetted,
            &added_mass,
            hull.whole.center - body.center_of_mass,
            motion,
            drag,
        ));
        loads.add_summed_dampers(dampers);
        Some(volume)
    }
}

struct FaceSums {
    wetted: Wetted,
    hydrostatics: Hydrostatics,
    dampers: Damper,
}

/// Clips the hull, and hands each batch of wet faces to the forces that act face by face.
#[inline(always)]
fn sum_faces<S: Simd>(
    simd: S,
    inputs: &Inputs,
    frame: &Frame,
    motion: Twist,
    specific_weight: f32,
) -> FaceSums {
    let Inputs { hull, water, density, drag } = *inputs;
    let pressure_drag = PressureDrag::new(drag, density, specific_weight);
    let friction = Friction::new(drag, density, hull.size.max_element(), motion);
    let (mut wetted, mut buoyancy, mut dampers) =
        (WettedSums::new(simd), BuoyancySums::new(simd, frame.to_body.y_axis), FaceDampers::new(simd));
    for batch in &hull.batches {
        let Some(faces) = batch.clip(simd, frame, water) else { continue };
        let moving = FaceMotion::of(simd, &faces, motion);
        wetted.add(&faces);
        buoyancy.add(&faces);
        dampers.add(
            &faces,
            &moving,
            pressure_drag.coefficient(&faces, &moving),
            friction.coefficient(&faces, &moving),
        );
    }
    FaceSums {
        wetted: wetted.total(hull.size),
        hydrostatics: buoyancy.total(specific_weight),
        dampers: dampers.total(),
    }
}
