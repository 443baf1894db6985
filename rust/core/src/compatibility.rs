//! Released items that the crate itself no longer needs, as thin wrappers. Each keeps the path that
//! it was released under.

use glam::Vec3;

use crate::drag::{Damping, DragPreset};
use crate::floaters::{self, Floaters};
use crate::foil::Foil;
use crate::hull::Hull;
use crate::hull::forces::{HullState, Inputs};
use crate::limits::{Limit, OutOfRange};
use crate::loads::Loads;
use crate::net::{Entry, Kinematics};
use crate::{Body, Push, WaterSample, splash};

/// The earlier name of [`crate::net::WaterConditions`].
pub use crate::net::WaterConditions as Weather;
/// The earlier name of [`crate::water::WindWaves`].
pub use crate::water::WindWaves as Wind;

/// The outcome of one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct FloaterStep {
    /// Lift, and whatever keeps it stable.
    pub push: Push,
    /// How many floaters are under water.
    pub wet_count: usize,
    /// The mean velocity of the water at the wet floaters.
    pub flow: Vec3,
}

impl Floaters {
    /// The released name of [`Self::needs_settling`].
    pub fn needs_steadying(&self) -> bool {
        self.needs_settling()
    }

    /// One tick. `water` holds a sample for each of [`Self::points`].
    pub fn step(&self, body: &Body, water: &[WaterSample], dt: f32) -> FloaterStep {
        let mut loads = Loads::new(body, dt);
        let wet_count = self.add_loads(water, &DragPreset::default(), &mut loads);
        FloaterStep { push: loads.solve(false), wet_count, flow: self.mean_flow(water) }
    }
}

/// Adds the drag on a wet body that the engine's own `damping` leaves out: it makes that damping
/// act against water that moves at `flow`, and adds `axis_drag` along the body's own axes.
pub fn add_water_drag(push: &mut Push, body: &Body, damping: Damping, axis_drag: Vec3, flow: Vec3, dt: f32) {
    push.force +=
        push.carried.unwrap_or(body.inertia).mass * floaters::linear_drag(body, damping, axis_drag, flow, dt);
}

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

/// What one body's hull remembers of the water from tick to tick. It is not a trail of waves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wake(HullState);

impl Wake {
    /// For a body that is put back in mid-voyage: the water around it already moves with it.
    pub fn resumed() -> Self {
        Self(HullState::resumed())
    }

    /// One tick.
    pub fn step(&mut self, hull: &Hull, body: &Body, around: &Surroundings) -> HullStep {
        let Surroundings { water, density, drag, dt } = *around;
        let mut loads = Loads::new(body, dt);
        let volume = self.0.add_loads(&Inputs { hull, water, density, drag, river: None }, &mut loads);
        HullStep { push: loads.solve(false), wet: volume.is_some(), volume: volume.unwrap_or(0.0) }
    }
}

impl Foil {
    /// Scales `force` down where a large foil on a light body would overshoot. `slip` is the speed
    /// of the water across the blade, and `mass` what a push on the blade feels. It keeps at most
    /// two foils on one body stable.
    pub fn steadied(&self, force: Vec3, slip: f32, mass: f32, dt: f32) -> Vec3 {
        let (limit, across) = (0.5 * mass * slip.abs() / dt, force.dot(self.normal).abs());
        if across > limit { force * (limit / across) } else { force }
    }
}

/// The earlier name of [`splash::MIN_SPEED`].
pub const LEAST_SPEED: f32 = splash::MIN_SPEED;

/// The one version that packets and saved states first shared. Use [`crate::net::PACKET_VERSION`] or
/// [`crate::net::SAVE_VERSION`].
pub const FORMAT_VERSION: u8 = 1;

impl Limit {
    /// The earlier name of [`Self::clamp`].
    pub fn mend(&self, value: f64) -> f64 {
        self.clamp(value)
    }
}

impl DragPreset {
    /// The earlier name of [`Self::clamp`].
    pub fn mend(&mut self, report: impl FnMut(OutOfRange)) {
        self.clamp(report);
    }
}

impl Kinematics {
    /// The earlier name of [`Self::is_valid`].
    pub fn is_sound(&self) -> bool {
        self.is_valid()
    }
}

impl Entry {
    /// The earlier name of [`Self::is_valid`].
    pub fn is_sound(&self) -> bool {
        self.is_valid()
    }
}
