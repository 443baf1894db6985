//! The waves of one resource, for its waters to read on any thread without locking the resource.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use buoyancy_core::water::appearance::WindLook;
use buoyancy_core::water::{Sea, Wave, WindWaves};

use crate::engine::settings::wave_gravity;
use crate::problems::Problems;

#[derive(Clone, Default)]
pub struct SharedSea(Arc<Mutex<Waves>>);

/// All that a `BuoyancyWaves` holds.
#[derive(Clone, Default, PartialEq)]
pub struct WaveSettings {
    pub wind: WindWaves,
    /// Metres; 0 is endless.
    pub fetch: f64,
    pub listed: Vec<Wave>,
}

#[derive(Default)]
struct Waves {
    /// As they are set, which may be out of range.
    settings: WaveSettings,
    /// It is built on first use after an edit.
    built: Option<Built>,
}

struct Built {
    sea: Arc<Sea>,
    wind_look: WindLook,
    problems: Problems,
}

impl Waves {
    fn built(&mut self) -> &Built {
        self.built.get_or_insert_with(|| build(&self.settings))
    }
}

impl SharedSea {
    pub fn set(&self, settings: WaveSettings) {
        *self.lock() = Waves { settings, built: None };
    }

    /// As they act.
    pub fn settings(&self) -> WaveSettings {
        clamped(&self.lock().settings, &mut Problems::default())
    }

    /// The same for the wind alone, which copies no list.
    pub fn wind(&self) -> WindWaves {
        clamped_wind(&self.lock().settings.wind, &mut Problems::default())
    }

    pub fn sea(&self, problems: &mut Problems) -> Arc<Sea> {
        let mut waves = self.lock();
        problems.extend(&waves.built().problems);
        Arc::clone(&waves.built().sea)
    }

    pub fn wind_look(&self) -> WindLook {
        self.lock().built().wind_look
    }

    fn lock(&self) -> MutexGuard<'_, Waves> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn clamped_wind(wind: &WindWaves, problems: &mut Problems) -> WindWaves {
    WindWaves {
        speed: problems.clamp(WindWaves::SPEED, wind.speed),
        direction: problems.clamp(WindWaves::DIRECTION, wind.direction),
        spread: problems.clamp(WindWaves::SPREAD, wind.spread),
        seed: wind.seed,
    }
}

fn clamped(WaveSettings { wind, fetch, listed }: &WaveSettings, problems: &mut Problems) -> WaveSettings {
    let wind = clamped_wind(wind, problems);
    WaveSettings { wind, fetch: problems.clamp(WindWaves::FETCH, *fetch), listed: listed.clone() }
}

fn build(settings: &WaveSettings) -> Built {
    let (mut problems, gravity) = (Problems::default(), wave_gravity());
    let WaveSettings { wind, fetch, listed } = clamped(settings, &mut problems);
    let raised = wind.waves_at_fetch(fetch, gravity);
    let wind_look = WindLook::new(&wind, &raised, gravity);
    let sea = Sea::new(listed.into_iter().chain(raised), gravity);
    if sea.sharpness() > 1.0 {
        let text = format!(
            "The waves' crests fold over, where heights are only approximate: the sum of steepness × 2π × \
             amplitude / wavelength is {:.2}. Lower some steepness or amplitude until it is below 1.",
            sea.sharpness()
        );
        problems.warn("fold", text);
    }
    Built { sea: Arc::new(sea), wind_look, problems }
}
