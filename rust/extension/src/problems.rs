//! What is wrong with a node's set-up. The same texts are configuration warnings in the editor,
//! and are printed once in a running game.

use buoyancy_core::limits::{Limit, OutOfRange};
use glam::Vec3;
use godot::prelude::*;

use crate::engine::nodes;

#[derive(Clone, PartialEq)]
struct Problem {
    /// The same while the cause lasts, even if the numbers in the text change.
    key: String,
    /// The cause, then the remedy.
    text: String,
    is_error: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct Problems(Vec<Problem>);

impl Problems {
    /// Just that one.
    pub fn warning(key: impl Into<String>, text: impl Into<String>) -> Self {
        let mut problems = Self::default();
        problems.warn(key, text);
        problems
    }

    pub fn warn(&mut self, key: impl Into<String>, text: impl Into<String>) {
        self.0.push(Problem { key: key.into(), text: text.into(), is_error: false });
    }

    pub fn error(&mut self, key: impl Into<String>, text: impl Into<String>) {
        self.0.push(Problem { key: key.into(), text: text.into(), is_error: true });
    }

    /// `value` if it is within `limit`, and otherwise its stand-in, with a warning.
    pub fn clamp(&mut self, limit: Limit, value: f64) -> f64 {
        if let Err(fault) = limit.check(value) {
            self.out_of_range("", fault);
        }
        limit.clamp(value)
    }

    /// The same for each axis of a vector.
    pub fn clamp_vector(&mut self, limits: [Limit; 3], value: Vector3) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| self.clamp(limits[axis], value.to_array()[axis].into()) as f32))
    }

    /// The same for a player's control. Inputs that are added up often pass its limit, which is no mistake.
    pub fn clamp_control(&mut self, limit: Limit, value: f64) -> f64 {
        if value.is_finite() { limit.clamp(value) } else { self.clamp(limit, value) }
    }

    /// `owner` is the property that holds the setting, with a dot, if the node itself does not.
    pub fn out_of_range(&mut self, owner: &str, fault: OutOfRange) {
        let stand_in = fault.limit.clamp(fault.value);
        let text = format!("{owner}{fault}. It acts as {stand_in} until you set it within that range.");
        self.warn(format!("{owner}{}", fault.limit.name), text);
    }

    /// Warns if the node would have its ticks on a sub-thread.
    pub fn check_thread_group(&mut self, node: &Gd<Node>) {
        if let Some(owner) = nodes::sub_thread_owner(node) {
            let text = format!(
                "It is in a sub-thread process group, but must work on the main thread, and so does that \
                 after all other nodes. Set Process > Thread Group of \"{}\" to Inherit or Main Thread.",
                owner.get_name()
            );
            self.warn("thread group", text);
        }
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn texts(&self) -> PackedStringArray {
        self.0.iter().map(|problem| GString::from(&problem.text)).collect()
    }
}

/// Prints each problem of one object once.
#[derive(Default)]
pub struct Reporter {
    told: Vec<String>,
}

impl Reporter {
    pub fn report_for(&mut self, node: &Node, problems: &Problems) {
        self.tell(problems, || describe(node));
    }

    pub fn tell(&mut self, problems: &Problems, name: impl Fn() -> String) {
        for Problem { key, text, is_error } in &problems.0 {
            if self.told.contains(key) {
                continue;
            }
            self.told.push(key.clone());
            if *is_error {
                godot_error!("{}: {text}", name());
            } else {
                godot_warn!("{}: {text}", name());
            }
        }
    }
}

/// The start of what a user's method has returned, short enough for a message.
pub fn excerpt(value: &Variant) -> String {
    value.stringify().to_string().chars().take(60).collect()
}

/// A node's class and path, for the start of a message.
pub fn describe(node: &Node) -> String {
    let place = if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() };
    format!("{} \"{place}\"", node.get_class())
}

/// Keeps a node's warning triangle current in the editor. Its causes lie in other nodes and in
/// resources, which send no signal when they change.
#[derive(Default)]
pub struct WarningWatch {
    shown: PackedStringArray,
    seconds: f64,
    drawn: [u64; 3],
}

impl WarningWatch {
    const INTERVAL: f64 = 0.2;

    pub fn shown(&self) -> PackedStringArray {
        self.shown.clone()
    }

    /// Takes each frame's length, and is true when it is time to look again.
    pub fn is_due(&mut self, delta: f64) -> bool {
        self.seconds -= delta;
        let due = self.seconds <= 0.0;
        if due {
            self.seconds = Self::INTERVAL;
        }
        due
    }

    /// Has the node's gizmo drawn again if the settings that it shows have changed.
    pub fn redraw_for(&mut self, settings: [f64; 3], mut node: Gd<Node3D>) {
        if std::mem::replace(&mut self.drawn, settings.map(f64::to_bits)) != self.drawn {
            node.update_gizmos();
        }
    }

    pub fn show(&mut self, warnings: PackedStringArray, mut node: Gd<Node>) {
        if warnings != self.shown {
            self.shown = warnings;
            node.call_deferred("update_configuration_warnings", &[]);
        }
    }
}
