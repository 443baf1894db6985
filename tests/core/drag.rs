use buoyancy_core::drag::{BUILTIN_NAMES, DragPreset, MAX_JSON_BYTES, add_water_drag};
use buoyancy_core::{Inertia, Push};
use glam::{DVec3, Vec3};
use proptest::prelude::*;

use crate::seeded;
use crate::sim::Sim;

/// A file of format version 1. Every later release must read it as it stands.
const VERSION_1: &str = r#"{
  "version": 1,
  "underwater_drag": 0.25,
  "underwater_angular_drag": 2.0,
  "air_drag": 0.5,
  "air_angular_drag": 0.125,
  "axis_drag": [3.0, 4.0, 0.2]
}"#;

#[test]
fn version_one_reads_as_people_save_it() {
    for text in [
        VERSION_1.to_owned(),
        format!("\u{feff}{}\r\n", VERSION_1.replace('\n', "\r\n")),
        VERSION_1.to_uppercase(),
        VERSION_1.replace("\"version\": 1", "\"version\": 1.0"),
    ] {
        let preset = DragPreset::from_json(&text).unwrap();
        assert_eq!((preset.underwater_drag, preset.underwater_angular_drag), (0.25, 2.0));
        assert_eq!((preset.air_drag, preset.air_angular_drag), (0.5, 0.125));
        assert_eq!(preset.axis_drag, DVec3::new(3.0, 4.0, 0.2));
    }
}

#[test]
fn missing_keys_keep_the_defaults() {
    let preset = DragPreset::from_json("{}").unwrap();
    let (wet, dry) = (preset.damping(true), preset.damping(false));
    assert_eq!([wet.linear, wet.angular, dry.linear, dry.angular], [3.0, 1.0, 0.0, 0.05]);
    assert_eq!(preset.axis_drag, DVec3::ZERO);
}

#[test]
fn every_builtin_survives_json() {
    for name in BUILTIN_NAMES {
        let preset = DragPreset::builtin(name).unwrap();
        assert!(preset.to_json().contains("\"version\": 1"));
        assert_eq!(DragPreset::from_json(&preset.to_json()), Ok(preset));
    }
}

#[test]
fn an_error_names_its_cause() {
    let huge = " ".repeat(MAX_JSON_BYTES + 1);
    for (text, cause) in [
        (r#"{"air_drg": 1}"#, "air_drg"),
        (r#"{"air_drag": -0.5}"#, "air_drag is -0.5"),
        (r#"{"axis_drag": [0, -1, 0]}"#, "axis_drag.y is -1"),
        (r#"{"axis_drag": [0, 1]}"#, "axis_drag"),
        (r#"{"air_drag": "1"}"#, "air_drag"),
        (r#"{"air_drag": 1, "Air_Drag": 2}"#, "twice"),
        (r#"{"version": 2, "new_key": 1}"#, "update the addon"),
        (r#"{"version": 0}"#, "version is 0"),
        ("{\n\"air_drag\": 1,\n}", "line 3"),
        ("[1]", "an object"),
        ("", "broken"),
        (&huge, "limit"),
    ] {
        let error = DragPreset::from_json(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn drag_brings_a_body_to_the_waters_speed_and_never_past_it(
        linear in 0.5f64..500.0,
        axis in prop::array::uniform3(0.0f32..500.0),
        rate in 15u32..240,
    ) {
        let mut preset = DragPreset::default();
        preset.underwater_drag = linear;
        let mut sim = Sim::new(Inertia::of_box(3.0, Vec3::ONE), 0.0, rate);
        sim.body.gravity = Vec3::ZERO;
        for _ in sim.ticks(15.0) {
            let mut push = Push::default();
            add_water_drag(&mut push, &sim.body, preset.damping(true), axis.into(), Vec3::X * 2.0, sim.dt);
            sim.advance(push, preset.damping(true));
            prop_assert!(sim.body.linear_velocity.x < 2.001);
        }
        prop_assert!(sim.body.linear_velocity.abs_diff_eq(Vec3::X * 2.0, 0.002));
    }

    #[test]
    fn a_damaged_file_is_read_in_range_or_refused(at in 0..VERSION_1.len(), junk in "[ -~]{0,3}") {
        let text = format!("{}{junk}{}", &VERSION_1[..at], &VERSION_1[at + 1..]);
        match DragPreset::from_json(&text) {
            Ok(preset) => prop_assert!(preset.air_drag >= 0.0 && preset.axis_drag.min_element() >= 0.0),
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }
}
