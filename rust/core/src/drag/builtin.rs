//! The built-in presets. The files that the inspector offers are generated from these.

use glam::DVec3;

use super::DragPreset;

/// The names that [`DragPreset::builtin`] knows.
pub const BUILTIN_NAMES: [&str; 6] = ["default", "crate", "buoy", "raft", "boat", "ship"];

impl DragPreset {
    /// The built-in preset of that name, in any letter case.
    pub fn builtin(name: &str) -> Option<Self> {
        let preset = |underwater_drag, underwater_angular_drag, axis_drag: [f64; 3]| Self {
            underwater_drag,
            underwater_angular_drag,
            axis_drag: DVec3::from(axis_drag),
            ..Self::DEFAULT
        };
        Some(match name.trim().to_ascii_lowercase().as_str() {
            "default" => Self::DEFAULT,
            // Blunt: bobs a few times, and soon stops drifting and spinning.
            "crate" => preset(1.5, 2.0, [0.0, 1.0, 0.0]),
            // Holds its place, but keeps bobbing and nodding.
            "buoy" => preset(0.6, 0.5, [1.5, 0.0, 1.5]),
            // Flat: hardly bobs or rocks, and slides equally in any direction.
            "raft" => preset(0.5, 4.0, [0.0, 6.0, 0.0]),
            // Glides forward, resists sliding sideways and settles within a few bobs.
            "boat" => preset(0.1, 2.0, [3.0, 4.0, 0.2]),
            // The same, slowly: 8 m/s at 50 t takes 20 kN.
            "ship" => preset(0.02, 0.8, [1.0, 2.0, 0.03]),
            _ => return None,
        })
    }
}
