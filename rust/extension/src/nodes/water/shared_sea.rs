//! The waves of one resource, for its waters to read on any thread without locking the resource.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use buoyancy_core::water::{Sea, Wave, WindWaves};
use godot::prelude::*;

use crate::problems::Problems;

#[derive(Clone, Default)]
pub struct SharedSea(Arc<Mutex<Waves>>);

#[derive(Default)]
struct Waves {
    /// As it is set, which may be out of range.
    wind: WindWaves,
    listed: Vec<Wave>,
    /// The sea and what is wrong with it. It is built on first use after an edit.
    built: Option<(Arc<Sea>, Problems)>,
}

impl SharedSea {
    pub fn set(&self, wind: WindWaves, listed: &[Wave]) {
        *self.lock() = Waves { wind, listed: listed.to_vec(), built: None };
    }

    /// The wind as it acts, and the listed waves.
    pub fn values(&self) -> (WindWaves, Vec<Wave>) {
        let waves = self.lock();
        (clamped(waves.wind, &mut Problems::default()), waves.listed.clone())
    }

    pub fn sea(&self, problems: &mut Problems) -> Arc<Sea> {
        let Waves { wind, listed, built } = &mut *self.lock();
        let (sea, faults) = built.get_or_insert_with(|| build(*wind, listed));
        problems.extend(faults);
        Arc::clone(sea)
    }

    fn lock(&self) -> MutexGuard<'_, Waves> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn clamped(wind: WindWaves, problems: &mut Problems) -> WindWaves {
    WindWaves {
        speed: problems.clamp(WindWaves::SPEED, wind.speed),
        direction: problems.clamp(WindWaves::DIRECTION, wind.direction),
        spread: problems.clamp(WindWaves::SPREAD, wind.spread),
        seed: wind.seed,
    }
}

fn build(wind: WindWaves, listed: &[Wave]) -> (Arc<Sea>, Problems) {
    let (mut problems, gravity) = (Problems::default(), wave_gravity());
    let sea = Sea::new(listed.iter().copied().chain(clamped(wind, &mut problems).waves(gravity)), gravity);
    if sea.sharpness() > 1.0 {
        let text = format!(
            "The waves' crests fold over, where heights are only approximate: the sum of steepness × 2π × \
             amplitude / wavelength is {:.2}. Lower some steepness or amplitude until it is below 1.",
            sea.sharpness()
        );
        problems.warn("fold", text);
    }
    (Arc::new(sea), problems)
}

/// The project's gravity. Without any, waves would stand still, so they then take the Earth's.
fn wave_gravity() -> f64 {
    let setting = godot::classes::ProjectSettings::singleton().get_setting("physics/3d/default_gravity");
    setting.try_to_relaxed::<f64>().ok().map(f64::abs).filter(|gravity| gravity.is_normal()).unwrap_or(9.8)
}
