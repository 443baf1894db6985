//! Hands the F1 help to `cargo xtask docs`, which writes the class reference from it.

use godot::prelude::*;

#[derive(GodotClass)]
#[class(no_init, internal, base = Object)]
struct BuoyancyHelp;

#[godot_api]
impl BuoyancyHelp {
    #[func]
    fn get_pages() -> PackedStringArray {
        // Not a stable part of gdext, but the only way to the very text that the editor is given.
        godot::docs::__gather_xml_docs().map(|page| GString::from(&page)).collect()
    }
}
