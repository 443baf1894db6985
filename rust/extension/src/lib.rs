//! Godot nodes and resources that make things float.
//!
//! Start with `nodes/body`, which is `BuoyantBody`. Each module below uses only those before it:
//!
//! | module | job |
//! | --- | --- |
//! | `engine` | Helpers for Godot's own classes |
//! | `problems` | Warnings and errors for users |
//! | `hull` | From shapes and meshes to hulls |
//! | `render` | The water's surface, the view from below, spray, and the water aboard |
//! | `world` | All that nodes share, and the tick of a vessel |
//! | `nodes` | The classes that users see |
//! | `editor` | Gizmos and the inspector |
//!
//! Doc comments on classes and their members become Godot's F1 help, and are written for people who
//! use GDScript.

// Doc comments use Godot's [member name] links, which rustdoc does not know.
#![allow(rustdoc::broken_intra_doc_links)]

mod editor;
mod engine;
mod help;
mod hull;
mod nodes;
mod problems;
mod render;
mod world;

use godot::prelude::*;

struct Buoyancy;

#[gdextension]
unsafe impl ExtensionLibrary for Buoyancy {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            world::start();
            nodes::start();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            world::end();
        }
    }
}
