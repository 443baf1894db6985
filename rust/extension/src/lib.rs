//! Godot nodes and resources that make things float.
//!
//! Each node reads from the engine, calls `buoyancy_core`, and applies the result. Doc comments on
//! classes and their members become Godot's F1 help, and are written for people who use GDScript.

// Doc comments use Godot's [member name] links, which rustdoc does not know.
#![allow(rustdoc::broken_intra_doc_links)]

mod body;
mod convert;
mod drag_preset;
mod drive;
mod editor;
mod help;
mod hull;
mod mass_center;
mod problems;
mod rider;
mod rigid;
mod shapes;
mod sync;
mod tick;
mod water;

use godot::prelude::*;

struct Buoyancy;

#[gdextension]
unsafe impl ExtensionLibrary for Buoyancy {
    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            water::registry::clear();
            water::dry_hulls::clear();
            hull::revisions::clear();
            body::dormitory::clear();
        }
    }
}
