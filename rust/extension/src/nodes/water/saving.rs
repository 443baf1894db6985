//! A water's state, as it is saved and sent.

use buoyancy_core::net::{SavedWater, WaterConditions, WindSettings};
use buoyancy_core::water::Water;

use super::shared_sea::{SharedSea, WaveSettings};
use super::waves::BuoyancyWaves;
use super::{BuoyancyWater, invalidate_registry};
use crate::engine::convert::ToEngine;
use crate::problems::Problems;

impl BuoyancyWater {
    /// With the fetch and its own wind, which the released state has no room for.
    pub fn save(&mut self) -> (SavedWater, f64, WindSettings) {
        let Water { time, sea_origin, current, .. } = self.current_state().water;
        let WaveSettings { wind, fetch, listed } = self.wave_settings();
        (
            SavedWater { time, sea_origin, weather: WaterConditions { wind, current }, listed },
            fetch,
            self.wind_settings(&mut Problems::default()),
        )
    }

    /// Other waves come as a new resource, since the old one may be a file that others share.
    pub fn restore(&mut self, saved: &SavedWater, fetch: f64, wind: WindSettings) {
        self.advance();
        (self.wind, self.gustiness) = (wind.velocity.engine(), wind.gustiness);
        let settings = WaveSettings { wind: saved.weather.wind, fetch, listed: saved.listed.clone() };
        if settings != self.wave_settings() {
            self.set_waves(Some(BuoyancyWaves::create(settings)));
        }
        (self.clock.seconds, self.sea_origin, self.current) =
            (saved.time, saved.sea_origin, saved.weather.current.engine());
        // The tick is counted already. This tells wakes and ripples of the new origin.
        self.advance();
        invalidate_registry();
    }

    fn wave_settings(&self) -> WaveSettings {
        self.sea.as_ref().map(SharedSea::settings).unwrap_or_default()
    }
}
