//! The `BuoyancyWaves` resource.

use buoyancy_core::water::{MAX_LISTED_WAVES, Wave, WaveError, WindWaves};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use super::shared_sea::{SharedSea, WaveSettings};
use super::wave_list;
use crate::engine::convert::ToGlam;
use crate::problems::{Problems, Reporter};

/// The waves of a [BuoyancyWater].
///
/// Set [member wind_speed] for a natural sea, list Gerstner waves by hand, or do both. Calm, choppy
/// and storm are in `addons/buoyancy/waves/`. A new resource has no waves.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct BuoyancyWaves {
    /// Above 0, adds the sea that this wind raises in open water. The higher waves are about
    /// 0.2 m high at 3 m/s, 1 m at 7 m/s and 5 m at 15 m/s. It can be tweened without jumps, as can
    /// the direction and the spread.
    #[export_group(name = "Wind", prefix = "wind_")]
    #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = WindWaves::SPEED.default)]
    wind_speed: f64,

    /// Metres of open water that the wind has blown over; 0 is endless. Less gives the short,
    /// steep sea of a lake or a coast, which looks and feels far rougher to a small boat: 20 m/s over 20 km
    /// raises waves 1.4 m high and 33 m long. It can be tweened between any two values above 0.
    #[export(range = (0.0, 100000.0, 1.0, or_greater, exp, suffix = "m"))]
    #[var(set)]
    #[init(val = WindWaves::FETCH.default)]
    wind_fetch: f64,

    /// Where the wind's waves travel to, in radians from world +X towards +Z.
    #[export(range = (-180.0, 180.0, 0.1, or_greater, or_less, radians_as_degrees))]
    #[var(set)]
    #[init(val = WindWaves::DIRECTION.default)]
    wind_direction: f64,

    /// How far to either side of [member wind_direction] waves travel, in radians. Small values
    /// give long crests; less than 20° acts as 20°.
    #[export(range = (20.0, 180.0, 0.1, radians_as_degrees))]
    #[var(set)]
    #[init(val = WindWaves::SPREAD.default)]
    wind_spread: f64,

    /// Picks one of the seas that this wind could raise. The same seed and time give the same sea
    /// on every machine.
    #[export]
    #[var(set)]
    wind_seed: i64,

    /// How many waves are listed by hand, at most 64. Each is a set of properties, such as
    /// `wave_0/wavelength`, with the meanings that [method add_wave] gives.
    #[export_group(name = "")]
    #[export]
    #[var(get, set)]
    wave_count: PhantomVar<i64>,

    listed: Vec<Wave>,
    shared: SharedSea,
    reporter: Reporter,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for BuoyancyWaves {
    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        wave_list::properties(self.listed.len())
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        let (index, field) = wave_list::parse(&property)?;
        Some(field.read(self.listed.get(index)?))
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let Some((index, field)) = wave_list::parse(&property) else { return false };
        let Some(wave) = self.listed.get(index).and_then(|wave| field.with(*wave, &value)) else {
            return false;
        };
        match wave.checked() {
            Ok(wave) => self.edit(|waves| waves.listed[index] = wave),
            Err(error) => self.refuse(&property.to_string(), error),
        }
        true
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let name = property.property_name.to_string();
        if name == "wave_count" {
            // Makes the inspector show the list with its add, remove and reorder buttons.
            property.usage |= PropertyUsageFlags::ARRAY;
            property.class_name = "Listed Waves,wave_".into();
        }
    }
}

#[godot_api]
impl BuoyancyWaves {
    /// Lists a wave. `wavelength` is from crest to crest and `amplitude` from the mean level to a
    /// crest, in metres. `direction` is the world (x, z) that it travels towards. `steepness` 0
    /// makes a sine wave and 1 a trochoid, in which the water moves in circles. `phase` is in radians.
    ///
    /// Returns `false`, with an error, for a wavelength of 0 or less, a zero direction, or a 65th wave.
    #[func]
    fn add_wave(
        &mut self,
        wavelength: f64,
        amplitude: f64,
        direction: Vector2,
        #[opt(default = 1.0)] steepness: f64,
        #[opt(default = 0.0)] phase: f64,
    ) -> bool {
        let wave = Wave { wavelength, amplitude, direction: direction.glam().as_dvec2(), steepness, phase };
        let full = self.listed.len() >= MAX_LISTED_WAVES;
        let checked = if full { Err(WaveError::TooMany) } else { wave.checked() };
        match checked {
            Ok(wave) => self.edit_list(|listed| listed.push(wave)),
            Err(error) => self.refuse("add_wave", error),
        }
        checked.is_ok()
    }

    /// Removes every listed wave. The wind's waves stay.
    #[func]
    fn clear_waves(&mut self) {
        self.edit_list(Vec::clear);
    }

    /// Returns the significant wave height in metres: about the mean height, from trough to crest,
    /// of the highest third of the waves.
    #[func]
    fn get_significant_height(&self) -> f64 {
        self.shared.sea(&mut Problems::default()).significant_height()
    }

    #[func]
    fn get_wave_count(&self) -> i64 {
        self.listed.len() as i64
    }

    #[func]
    fn set_wave_count(&mut self, count: i64) {
        if count > MAX_LISTED_WAVES as i64 {
            self.refuse("wave_count", WaveError::TooMany);
        }
        // Not refused outright, so that a file with too many waves still opens with the first 64.
        self.edit_list(|listed| {
            listed.resize(count.clamp(0, MAX_LISTED_WAVES as i64) as usize, Wave::default())
        });
    }

    #[func]
    fn set_wind_speed(&mut self, value: f64) {
        self.edit(|waves| waves.wind_speed = value);
    }

    #[func]
    fn set_wind_fetch(&mut self, value: f64) {
        self.edit(|waves| waves.wind_fetch = value);
    }

    #[func]
    fn set_wind_direction(&mut self, value: f64) {
        self.edit(|waves| waves.wind_direction = value);
    }

    #[func]
    fn set_wind_spread(&mut self, value: f64) {
        self.edit(|waves| waves.wind_spread = value);
    }

    #[func]
    fn set_wind_seed(&mut self, value: i64) {
        self.edit(|waves| waves.wind_seed = value);
    }
}

impl BuoyancyWaves {
    /// It follows every later edit.
    pub fn shared_sea(&self) -> SharedSea {
        self.shared.clone()
    }

    pub fn create(WaveSettings { wind, fetch, listed }: WaveSettings) -> Gd<Self> {
        let mut waves = Self::new_gd();
        let mut fields = waves.bind_mut();
        WindWaves {
            speed: fields.wind_speed,
            direction: fields.wind_direction,
            spread: fields.wind_spread,
            seed: fields.wind_seed,
        } = wind;
        (fields.wind_fetch, fields.listed) = (fetch, listed);
        fields.share();
        drop(fields);
        waves
    }

    fn share(&self) {
        let wind = WindWaves {
            speed: self.wind_speed,
            direction: self.wind_direction,
            spread: self.wind_spread,
            seed: self.wind_seed,
        };
        self.shared.set(WaveSettings { wind, fetch: self.wind_fetch, listed: self.listed.clone() });
    }

    fn edit(&mut self, change: impl FnOnce(&mut Self)) {
        change(self);
        self.share();
        self.base_mut().emit_changed();
    }

    fn edit_list(&mut self, change: impl FnOnce(&mut Vec<Wave>)) {
        self.edit(|waves| change(&mut waves.listed));
        self.base_mut().notify_property_list_changed();
    }

    fn refuse(&mut self, what: &str, error: WaveError) {
        let mut problems = Problems::default();
        let text = format!("{what} is refused: {error}.");
        // A tween could offer a new bad value on every frame.
        let cause = if let WaveError::Range(fault) = error { fault.limit.name } else { &text };
        problems.error(format!("{what} {cause}"), &text);
        let path = self.base().get_path();
        let name =
            || if path.is_empty() { "BuoyancyWaves".into() } else { format!("BuoyancyWaves \"{path}\"") };
        self.reporter.tell(&problems, name);
    }
}
