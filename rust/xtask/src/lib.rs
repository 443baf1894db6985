//! Builds the addon and runs it in Godot. The in-engine tests use the same steps.

pub mod addon;
pub mod bench;
pub mod files;
pub mod glibc;
pub mod godot;
mod notices;
pub mod package;
pub mod reference;
