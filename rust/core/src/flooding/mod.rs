//! Water inside a hull: compartments, leaks, open tops and pumps.
//!
//! The water in each compartment has a level surface at all times, and does not slosh. Air leaves and enters
//! freely. A hole of area a passes 0.6 a √(2 g h), where the head h is the difference of the levels on its sides.
//!
//! ```
//! use std::sync::Arc;
//!
//! use buoyancy_core::flooding::{Compartment, Flooding, Leak, Space};
//! use buoyancy_core::hull::{Hull, Solid};
//! use buoyancy_core::sim::{LiftModel, Simulation, Vessel};
//! use buoyancy_core::{Body, Inertia, glam::Vec3, water::Water};
//!
//! // A barge of 20 t draws 0.5 m. It has a hole of 0.01 m² in its bottom.
//! let (size, mut vessel) = (Vec3::new(4.0, 2.0, 10.0), Vessel::default());
//! let hull = Hull::new(Solid::cuboid(size)).unwrap();
//! let hold = Compartment::new(Arc::new(Space::new(hull.solid(), Default::default(), Vec3::ZERO).unwrap()));
//! vessel.set_flooding(Some(Flooding::new(hull.solid(), vec![hold], vec![Leak::new(0, None, Vec3::NEG_Y, 0.01)])));
//! vessel.set_lift(LiftModel::Hull(Arc::new(hull)));
//!
//! let mut barge = Simulation::new(vessel, Body::new(Inertia::of_box(20e3, size), 9.8), Vec3::Y * 0.5);
//! for _ in 0..60 {
//!     barge.tick(&mut Water::flat(0.0), 1.0 / 60.0);
//! }
//! // 0.6 × 0.01 × √(2 × 9.8 × 0.5) is 18.8 litres a second.
//! assert!((barge.vessel.flooding().unwrap().compartments()[0].volume() - 0.0188).abs() < 2e-4);
//! ```

mod compartment;
mod flow;
mod pressure;
mod rim;
mod space;
mod statics;
mod weight;

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use compartment::Compartment;
use compartment::Contents;
use flow::{Flows, Side};
use pressure::Hole;
pub use rim::RimPoint;
pub use space::{Fill, Space};
pub use statics::{Amount, Flooded};
use weight::Aboard;

use crate::hull::Solid;
use crate::limits::Limit;
use crate::{Body, WaterSample};

/// Metres along each side of a compartment's box.
pub const SIZE: [Limit; 3] = [
    Limit::new("size.x", 0.0, 1e5, 0.0),
    Limit::new("size.y", 0.0, 1e5, 0.0),
    Limit::new("size.z", 0.0, 1e5, 0.0),
];
/// m³/s out of a compartment.
pub const PUMP_RATE: Limit = Limit::new("pump_rate", -1e6, 1e6, 0.0);
/// m² of a leak. The default is a hole 11 cm across.
pub const LEAK_AREA: Limit = Limit::new("area", 0.0, 1e6, 0.01);
/// The most compartments in one body.
pub const MAX_COMPARTMENTS: usize = 256;

/// A hole in the side of a compartment. All of its area is taken to be at one point.
#[derive(Clone, Copy, Debug)]
pub struct Leak {
    /// In the body's own space.
    pub position: Vec3,
    /// m².
    pub area: f32,
    compartment: usize,
    other_side: Option<usize>,
    inflow: f32,
}

impl Leak {
    /// A hole in the compartment with that index. It leads to the one on the `other_side`, or else to the sea.
    pub fn new(compartment: usize, other_side: Option<usize>, position: Vec3, area: f32) -> Self {
        Self { position, area, compartment, other_side, inflow: 0.0 }
    }

    /// m³/s into its compartment in the last tick.
    pub fn inflow(&self) -> f32 {
        self.inflow
    }
}

/// The compartments and the leaks of one vessel.
#[derive(Clone, Debug)]
pub struct Flooding {
    /// In line for the usual one of each, since a tick's cost is mostly in reaching its memory.
    compartments: SmallVec<[Compartment; 1]>,
    leaks: SmallVec<[Leak; 1]>,
    /// Those of the whole hull.
    bounds: (Vec3, Vec3),
    hull_volume: f32,
    /// The body's, in the last tick that had water aboard.
    last_velocity: Option<Vec3>,
    is_settled: bool,
    intake: f64,
    /// Kept only for its memory.
    holes: SmallVec<[Hole; 1]>,
}

/// All that a [`Flooding`] remembers from tick to tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FloodingState {
    contents: Vec<Contents>,
    last_velocity: Option<Vec3>,
}

impl Flooding {
    /// The compartments must be spaces of `hull`, and each leak must join two different things.
    pub fn new(hull: &Solid, compartments: Vec<Compartment>, leaks: Vec<Leak>) -> Self {
        let is_valid = |leak: &Leak| {
            leak.compartment.max(leak.other_side.unwrap_or(0)) < compartments.len()
                && leak.other_side != Some(leak.compartment)
        };
        assert!(leaks.iter().all(is_valid), "a leak names no compartment, or the same one twice");
        let (bounds, hull_volume) = (hull.bounds(), hull.whole().volume);
        Self {
            compartments: compartments.into_iter().collect(),
            leaks: leaks.into_iter().collect(),
            bounds,
            hull_volume,
            last_velocity: None,
            is_settled: false,
            intake: 0.0,
            holes: SmallVec::new(),
        }
    }

    /// In the order in which they were given.
    pub fn compartments(&self) -> &[Compartment] {
        &self.compartments
    }

    /// For changing their settings and their water.
    pub fn compartments_mut(&mut self) -> &mut [Compartment] {
        &mut self.compartments
    }

    /// In the order in which they were given.
    pub fn leaks(&self) -> &[Leak] {
        &self.leaks
    }

    /// For moving and resizing them.
    pub fn leaks_mut(&mut self) -> &mut [Leak] {
        &mut self.leaks
    }

    /// Whether no water came, went or moved in the last tick.
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// The m³ that came in from outside in the last tick, less what ran out.
    pub fn intake(&self) -> f64 {
        self.intake
    }

    /// What was aboard in the last tick, for [`Flooded`].
    pub(crate) fn water(&self) -> Vec<(Arc<Space>, Amount)> {
        let water = |each: &Compartment| Some((Arc::clone(&each.space), Amount::Volume(each.fill()?.volume)));
        self.compartments.iter().filter_map(water).collect()
    }

    /// Where it needs the sea, in the body's own space: at each leak to the sea, and then along each open rim.
    pub(crate) fn probes(&self) -> impl Iterator<Item = Vec3> {
        let leaks = self.leaks.iter().filter(|leak| leak.other_side.is_none()).map(|leak| leak.position);
        let rims = self.compartments.iter().filter(|each| each.open_top).flat_map(|each| each.space.rim());
        leaks.chain(rims.map(|point| point.inlet))
    }

    /// Whether there may be water aboard after the next step.
    pub(crate) fn may_hold_water(&self) -> bool {
        let may_fill = |each: &Compartment| each.volume() > 0.0 || each.open_top || each.pump_rate < 0.0;
        !self.leaks.is_empty() || self.compartments.iter().any(may_fill)
    }

    /// The greatest `up · p` of the box around the hull.
    pub(crate) fn top(&self, up: Vec3) -> f32 {
        (up * self.bounds.0).max(up * self.bounds.1).element_sum()
    }

    /// The m³ that a submarine has taken in on purpose: water that has come through no opening, as long as it
    /// fills less than half of the hull.
    pub(crate) fn ballast(&self) -> f32 {
        let tanks =
            self.compartments.iter().filter(|each| !(each.has_leaked_in() || each.open_top || each.is_sea));
        Some(tanks.map(Compartment::occupied).sum())
            .filter(|&volume| volume < 0.5 * self.hull_volume)
            .unwrap_or(0.0)
    }

    /// Moves the water on by one tick. `sea` has a sample for each probe. Returns `None` if none is aboard.
    pub(crate) fn step(
        &mut self,
        body: &Body,
        sea: &[WaterSample],
        density: f32,
        is_wet: bool,
        dt: f32,
    ) -> Option<Aboard> {
        let up = body.rotation.row(1);
        self.is_settled =
            self.compartments.iter_mut().fold(true, |is_settled, each| each.begin_tick(up, dt) & is_settled);
        let before = self.volume();
        self.leaks.iter_mut().for_each(|leak| leak.inflow = 0.0);
        let has_openings = !(sea.is_empty() && self.leaks.is_empty());
        if has_openings && (before > 0.0 || sea.iter().any(WaterSample::is_wet)) {
            self.let_water_through(up, body.downward_gravity(), sea, dt);
        }
        self.intake = self.volume() - before;
        self.find_parts_of_sea();
        let last_velocity = self.last_velocity.take();
        let mut aboard = Aboard::of(&self.compartments, body, density)?;
        self.last_velocity = Some(body.linear_velocity);

        // Out of the water, only the body's acceleration tells a fall from lying on the ground.
        if let Some(last) = last_velocity.filter(|_| !is_wet && body.gravity != Vec3::ZERO) {
            let falling =
                (body.linear_velocity - last).dot(body.gravity) / (dt * body.gravity.length_squared());
            aboard.pressing_share = (1.0 - falling).clamp(0.0, 1.0);
        }
        if let Some(inlet) = sea.iter().find(|sample| sample.is_wet()) {
            aboard.intake = (density * self.intake as f32 / aboard.laden.inertia.mass, inlet.velocity);
        }
        Some(aboard)
    }

    fn find_parts_of_sea(&mut self) {
        let Self { compartments, leaks, .. } = self;
        compartments.iter_mut().for_each(|each| each.is_sea = each.open_top && each.is_full());
        let mut has_spread = compartments.iter().any(Compartment::is_full);
        while std::mem::take(&mut has_spread) {
            for leak in leaks.iter().filter(|leak| leak.area > 0.0) {
                let sides = [Some(leak.compartment), leak.other_side];
                if sides.iter().any(|side| side.is_none_or(|index| compartments[index].is_sea)) {
                    for index in sides.into_iter().flatten() {
                        let compartment = &mut compartments[index];
                        has_spread |=
                            compartment.is_full() && !std::mem::replace(&mut compartment.is_sea, true);
                    }
                }
            }
        }
    }

    fn volume(&self) -> f64 {
        self.compartments.iter().map(Compartment::volume).sum()
    }

    fn let_water_through(&mut self, up: Vec3, gravity: f32, sea: &[WaterSample], dt: f32) {
        let Self { compartments, leaks, holes, .. } = self;
        let (mut flows, mut sea) = (Flows::new(compartments, up, gravity, dt), sea);
        holes.clear();
        for (index, leak) in leaks.iter().enumerate() {
            let (sill, area) = (up.dot(leak.position), leak.area);
            let next_sample =
                || Side::sea(sill, sea.split_off_first().expect("there is a sample for each probe"));
            let outside = leak.other_side.map_or_else(next_sample, Side::Inside);
            holes.extend((area > 0.0).then_some(Hole {
                leak: index,
                inside: leak.compartment,
                outside,
                sill,
                area,
                head: sill,
                inflow: None,
            }));
        }
        if holes.iter().any(|hole| matches!(hole.outside, Side::Inside(_))) {
            pressure::pass_through_full(&mut flows, holes);
            // Downstream first. A compartment that is fed faster than it drains then ends the tick full.
            for hole in holes.iter_mut() {
                hole.head = flows.wet_level(hole.outside).max(flows.wet_level(Side::Inside(hole.inside)));
            }
            holes.sort_unstable_by(|a, b| a.head.total_cmp(&b.head).then(a.leak.cmp(&b.leak)));
        }
        for &Hole { leak, inside, outside, sill, area, inflow, .. } in holes.iter() {
            let inflow =
                inflow.unwrap_or_else(|| flows.through_hole([outside, Side::Inside(inside)], sill, area));
            leaks[leak].inflow = inflow as f32 / dt;
        }
        for index in 0..flows.compartments.len() {
            if flows.compartments[index].open_top {
                let along_rim = sea.split_off(..flows.compartments[index].space.rim().len());
                flows.over_rim(index, along_rim.expect("there is a sample for each probe"));
            }
        }
        self.is_settled &= flows.is_settled;
    }

    pub(crate) fn save(&self) -> FloodingState {
        FloodingState {
            contents: self.compartments.iter().map(|each| each.water).collect(),
            last_velocity: self.last_velocity,
        }
    }

    pub(crate) fn fits(&self, state: &FloodingState) -> bool {
        state.contents.len() == self.compartments.len()
            && state.contents.iter().all(|water| water.volume.is_finite())
    }

    /// Takes a state that [`Self::fits`].
    pub(crate) fn restore(&mut self, state: &FloodingState) {
        self.compartments.iter_mut().zip(&state.contents).for_each(|(each, water)| each.water = *water);
        self.last_velocity = state.last_velocity;
    }
}
