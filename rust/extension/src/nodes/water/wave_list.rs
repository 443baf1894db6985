//! Listed waves as Godot properties: `wave_0/wavelength`, `wave_0/amplitude` and so on.

use buoyancy_core::water::Wave;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo};

use crate::engine::convert::{ToEngine, ToGlam};

#[derive(Clone, Copy)]
pub enum Field {
    Wavelength,
    Amplitude,
    Direction,
    Steepness,
    Phase,
}

/// Each field with its name and its range in the inspector.
const FIELDS: [(Field, &str, &str); 5] = [
    (Field::Wavelength, "wavelength", "0.1,200,0.01,or_greater,exp,suffix:m"),
    (Field::Amplitude, "amplitude", "0,3,0.001,or_greater,suffix:m"),
    (Field::Direction, "direction", ""),
    (Field::Steepness, "steepness", "0,1,0.01"),
    (Field::Phase, "phase", "-180,180,0.1,or_greater,or_less,radians_as_degrees"),
];

pub fn properties(count: usize) -> Vec<PropertyInfo> {
    let describe = |index: usize, (field, name, range): (Field, &str, &str)| {
        let path = format!("wave_{index}/{name}");
        match field {
            Field::Direction => PropertyInfo::new_export::<Vector2>(&path),
            _ => PropertyInfo::new_export::<f64>(&path)
                .with_hint_info(PropertyHintInfo { hint: PropertyHint::RANGE, hint_string: range.into() }),
        }
    };
    (0..count).flat_map(|index| FIELDS.map(|field| describe(index, field))).collect()
}

/// The wave and the field that a property's name refers to.
pub fn parse(property: &StringName) -> Option<(usize, Field)> {
    let property = property.to_string();
    let (index, name) = property.strip_prefix("wave_")?.split_once('/')?;
    Some((index.parse().ok()?, FIELDS.iter().find(|field| field.1 == name)?.0))
}

impl Field {
    pub fn read(self, wave: &Wave) -> Variant {
        match self {
            Self::Wavelength => wave.wavelength.to_variant(),
            Self::Amplitude => wave.amplitude.to_variant(),
            Self::Direction => wave.direction.as_vec2().engine().to_variant(),
            Self::Steepness => wave.steepness.to_variant(),
            Self::Phase => wave.phase.to_variant(),
        }
    }

    /// `wave` with this field set, or `None` if the value has the wrong type.
    pub fn with(self, mut wave: Wave, value: &Variant) -> Option<Wave> {
        let number = value.try_to_relaxed::<f64>().ok();
        match self {
            Self::Wavelength => wave.wavelength = number?,
            Self::Amplitude => wave.amplitude = number?,
            Self::Direction => wave.direction = value.try_to_relaxed::<Vector2>().ok()?.glam().as_dvec2(),
            Self::Steepness => wave.steepness = number?,
            Self::Phase => wave.phase = number?,
        }
        Some(wave)
    }
}
