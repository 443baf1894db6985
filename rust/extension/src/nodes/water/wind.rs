//! A water's wind, from its own settings and its waves'.

use buoyancy_core::net::WindSettings;
use buoyancy_core::wind::{GUSTINESS, VELOCITY, Wind};
use glam::{DVec2, Vec3};

use super::BuoyancyWater;
use super::shared_sea::SharedSea;
use crate::problems::Problems;

impl BuoyancyWater {
    /// As they act.
    pub(super) fn wind_settings(&self, problems: &mut Problems) -> WindSettings {
        let mut settings = WindSettings::default();
        settings.velocity = problems.clamp_vector(VELOCITY, self.wind);
        settings.gustiness = problems.clamp(GUSTINESS, self.gustiness);
        settings
    }

    pub(super) fn read_wind(&self, problems: &mut Problems) -> Wind {
        let (own, waves) =
            (self.wind_settings(problems), self.sea.as_ref().map(SharedSea::wind).unwrap_or_default());
        let of_waves = (DVec2::from_angle(waves.direction) * waves.speed).as_vec2();
        Wind {
            velocity: if own.velocity == Vec3::ZERO {
                Vec3::new(of_waves.x, 0.0, of_waves.y)
            } else {
                own.velocity
            },
            gustiness: own.gustiness as f32,
            seed: waves.seed,
            time: self.clock.seconds + self.clock.lag(),
            origin: self.sea_origin,
        }
    }
}
