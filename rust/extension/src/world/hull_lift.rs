//! Floats a vessel on its body's hull, or on a stand-in until the first hull has come.

use std::sync::Arc;

use buoyancy_core::drag::DragPreset;
use buoyancy_core::floaters::{Floaters, LiftSettings, StandIn};
use buoyancy_core::sim::LiftModel;
use glam::Vec3;

use super::driver::Driver;
use super::water_link::StillWater;
use crate::engine::convert::ToGlam;
use crate::engine::nodes;
use crate::hull::{HullKeeper, Needs};

pub const LIFT: Needs = Needs { lift: true, volume: false, inside: false, drawn: false };
/// The share of the box around it that a boat or a raft fills, for want of a hull.
pub const USUAL_FULLNESS: f32 = 0.6;

#[derive(Default)]
pub struct HullLift {
    stand_in: Option<Box<StandIn>>,
}

/// What a stand-in needs to know besides the body.
pub struct Guess {
    pub water: Option<StillWater>,
    pub relative_density: Option<f32>,
    pub dt: f32,
}

impl HullLift {
    /// Gives the vessel the best lift that there is. A stand-in brings a boat's drag with it, so the caller
    /// must set the body's own again if this returns true.
    pub fn apply(
        &mut self,
        driver: &mut Driver,
        keeper: &HullKeeper,
        must_wake: bool,
        guess: impl FnOnce() -> Guess,
    ) -> bool {
        if let Some(shared) = keeper.prepared(LIFT) {
            driver.body_around(shared.hull.points());
            let vessel = &mut driver.vessel;
            if must_wake || !matches!(vessel.lift(), LiftModel::Hull(old) if Arc::ptr_eq(old, &shared.hull)) {
                vessel.set_lift(LiftModel::Hull(Arc::clone(&shared.hull)));
            }
        } else if keeper.is_expecting() {
            let guess = guess();
            self.stand_in = self.stand_in.take().or_else(|| stand_in(driver, keeper, &guess).map(Box::new));
            let StandIn { points, lift } = self.stand_in.as_deref().cloned().unwrap_or_else(no_floaters);
            let body = *driver.body_around(&points);
            driver.vessel.set_lift(LiftModel::Floaters(Floaters::new(points, lift, &body, guess.dt)));
            driver.vessel.set_drag(DragPreset::builtin("boat").unwrap_or_default().into());
            return false;
        } else {
            Self::remove(driver);
        }
        self.end()
    }

    /// For a body that goes over to floaters of its own. Returns the same as [`Self::apply`].
    pub fn end(&mut self) -> bool {
        self.stand_in.take().is_some()
    }

    /// No lift. Unlike [`LiftModel::None`], it still has the body's air damping.
    pub fn remove(driver: &mut Driver) {
        let StandIn { points, lift } = no_floaters();
        driver.vessel.set_lift(LiftModel::Floaters(Floaters::new(points, lift, driver.body(), 0.0)));
    }
}

fn no_floaters() -> StandIn {
    StandIn { points: Vec::new(), lift: LiftSettings::default() }
}

fn stand_in(driver: &Driver, keeper: &HullKeeper, guess: &Guess) -> Option<StandIn> {
    let pose = driver.node().get_global_transform().glam();
    let rotation = nodes::without_scale(pose.matrix3.into());
    let (low, high) = keeper.last_seen()?.source.as_ref().ok()?.bounds(rotation)?;
    let StillWater { level, density } = guess.water.unwrap_or(StillWater { level: f32::MIN, density: 1e3 });
    let full_load = USUAL_FULLNESS * density * (high - low).element_product();
    let wet_share = guess.relative_density.unwrap_or(driver.body().inertia.mass / full_load);
    // Until its first step, the engine may not know the centre of mass.
    let center = driver.known_center_of_mass().unwrap_or(rotation.transpose() * Vec3::midpoint(low, high));
    Some(StandIn::new((low, high), rotation, center, level - pose.translation.y, wet_share))
}
