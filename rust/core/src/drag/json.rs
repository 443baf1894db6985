//! Presets as versioned JSON: one object with `version` and any of the preset's fields.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::DragPreset;

/// The version that is written, and the newest that is read.
pub const FORMAT_VERSION: u64 = 1;
/// Longer text is refused unread. A whole preset takes about 400 bytes.
pub const MAX_JSON_BYTES: usize = 64 * 1024;

/// Why a text is not a preset. Its message names the key or the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PresetError(String);

impl fmt::Display for PresetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for PresetError {}

impl DragPreset {
    /// The preset as indented JSON.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Versioned<'a> {
            version: u64,
            #[serde(flatten)]
            preset: &'a DragPreset,
        }
        serde_json::to_string_pretty(&Versioned { version: FORMAT_VERSION, preset: self })
            .expect("numbers under string keys always serialise")
    }

    /// Reads a preset. A missing key keeps its default, and a missing version means 1. A byte
    /// order mark and the letter case of keys make no difference.
    pub fn from_json(text: &str) -> Result<Self, PresetError> {
        if text.len() > MAX_JSON_BYTES {
            let size = text.len();
            return Err(PresetError(format!(
                "the text has {size} bytes, over the limit of {MAX_JSON_BYTES}"
            )));
        }
        let Entries(mut entries) = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| PresetError(format!("the JSON is broken: {error}")))?;
        // Before the keys, since a newer file's unknown keys are not the user's mistake.
        check_version(entries.remove("version"))?;

        // One key at a time, because serde does not say which value had the wrong type.
        for (key, value) in &entries {
            let alone = Value::Object(Map::from_iter([(key.clone(), value.clone())]));
            Self::deserialize(alone).map_err(|error| PresetError(format!("key {key:?}: {error}")))?;
        }
        let mut preset =
            Self::deserialize(Value::Object(entries)).map_err(|error| PresetError(error.to_string()))?;
        let mut fault = None;
        preset.clamp(|found| fault = fault.or(Some(found)));
        fault.map_or(Ok(preset), |fault| Err(PresetError(fault.to_string())))
    }
}

fn check_version(version: Option<Value>) -> Result<(), PresetError> {
    let Some(version) = version else { return Ok(()) };
    // Godot's own JSON class writes 1 back as 1.0.
    match version.as_f64() {
        Some(number) if number == FORMAT_VERSION as f64 => Ok(()),
        Some(number) if number > FORMAT_VERSION as f64 => Err(PresetError(format!(
            "version {version} is newer than this addon's version {FORMAT_VERSION}; update the addon"
        ))),
        _ => Err(PresetError(format!("version is {version}, but must be {FORMAT_VERSION}"))),
    }
}

/// An object's entries under lower-case keys. Unlike a plain map, it refuses a repeated key.
struct Entries(Map<String, Value>);

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(Map::new()))
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object in braces")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<String, Value>()? {
            if self.0.insert(key.to_lowercase(), value).is_some() {
                return Err(serde::de::Error::custom(format!("key {key:?} appears twice")));
            }
        }
        Ok(self)
    }
}
