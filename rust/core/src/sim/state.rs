//! All that a vessel remembers from tick to tick.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::lift::Immersion;
use super::sleep::SleepState;
use super::vessel::Vessel;
use crate::flooding::FloodingState;
use crate::hull::forces::HullState;
use crate::motion::MotionEstimate;
use crate::spatial::Twist;
use crate::splash::SplashWatch;

/// A vessel's state, without its settings and without the body's pose and motion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VesselState {
    hull: Option<HullState>,
    sleep: SleepState,
    splashes: SplashWatch,
    immersion: Immersion,
    before_braking: Option<Twist>,
    parts: Vec<Vec<f32>>,
    part_motions: Vec<Option<MotionEstimate>>,
    flooding: Option<FloodingState>,
}

/// A state does not fit the vessel's parts or compartments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateMismatch;

impl fmt::Display for StateMismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the state was saved from a vessel with other parts")
    }
}

impl std::error::Error for StateMismatch {}

impl Vessel {
    /// Its whole state. Restored into a vessel with the same settings, it gives the same steps, bit
    /// for bit.
    pub fn save(&self) -> VesselState {
        VesselState {
            hull: self.hull_state.as_deref().copied(),
            sleep: self.sleep,
            splashes: self.splashes.clone(),
            immersion: self.immersion,
            before_braking: self.before_braking,
            parts: self.parts.iter().map(|fitted| fitted.part.save()).collect(),
            part_motions: self.parts.iter().map(|fitted| fitted.motion).collect(),
            flooding: self.flooding.as_ref().map(|flooding| flooding.save()),
        }
    }

    /// Takes what [`Self::save`] gave. On an error nothing is changed.
    pub fn restore(&mut self, state: &VesselState) -> Result<(), StateMismatch> {
        let VesselState { hull, sleep, splashes, immersion, before_braking, parts, part_motions, flooding } =
            state;
        let lengths = self.parts.iter().map(|fitted| fitted.part.save().len());
        if !lengths.eq(parts.iter().map(Vec::len)) || !parts.iter().flatten().all(|value| value.is_finite()) {
            return Err(StateMismatch);
        }
        match (&mut self.flooding, flooding) {
            (Some(own), Some(saved)) if own.fits(saved) => own.restore(saved),
            (None, None) => {}
            _ => return Err(StateMismatch),
        }
        self.hull_state = hull.map(Box::new);
        (self.sleep, self.immersion, self.before_braking) = (*sleep, *immersion, *before_braking);
        self.splashes.clone_from(splashes);
        self.parts.iter_mut().zip(parts).for_each(|(fitted, state)| fitted.part.restore(state));
        for (fitted, motion) in self.parts.iter_mut().zip(part_motions) {
            if let Some((own, saved)) = fitted.motion.as_mut().zip(*motion) {
                *own = saved;
            }
        }
        Ok(())
    }
}
