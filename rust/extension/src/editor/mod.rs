//! What the addon adds to the editor.

mod actions;
mod compartment_handles;
mod damage_readout;
mod drawing;
mod flooding_figures;
mod gizmos;
mod handles;
mod inspector;
mod land_figures;
mod make_boat;
mod performance;
mod plot;
mod readout;
mod rigging_figures;
mod server_export;
mod water_handles;
mod widgets;

use godot::classes::{EditorInterface, EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use gizmos::BuoyancyGizmos;
use inspector::BuoyancyInspector;
use server_export::BuoyancyServerExport;

// gdext adds it to the editor by itself, so users enable nothing.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct BuoyancyEditorPlugin {
    parts: Option<(Gd<BuoyancyInspector>, Gd<BuoyancyGizmos>, Gd<BuoyancyServerExport>)>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for BuoyancyEditorPlugin {
    fn enter_tree(&mut self) {
        let (inspector, gizmos) = (BuoyancyInspector::new_gd(), BuoyancyGizmos::new_gd());
        self.base_mut().add_inspector_plugin(&inspector);
        self.base_mut().add_node_3d_gizmo_plugin(&gizmos);
        let export = BuoyancyServerExport::new_gd();
        self.base_mut().add_export_plugin(&export);
        self.parts = Some((inspector, gizmos, export));
        self.base_mut().call_deferred("show_again", &[]);
    }

    fn exit_tree(&mut self) {
        if let Some((inspector, gizmos, export)) = self.parts.take() {
            // A gizmo keeps a bare pointer to its plugin.
            nodes_with_gizmos().for_each(|mut node| node.clear_gizmos());
            self.base_mut().remove_inspector_plugin(&inspector);
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmos);
            self.base_mut().remove_export_plugin(&export);
        }
    }
}

#[godot_api]
impl BuoyancyEditorPlugin {
    /// After a hot reload, a scene is already open.
    #[func]
    fn show_again(&self) {
        for mut node in nodes_with_gizmos() {
            node.clear_gizmos();
            node.update_gizmos();
            node.notify_property_list_changed();
        }
    }
}

fn nodes_with_gizmos() -> impl Iterator<Item = Gd<Node3D>> {
    let root = EditorInterface::singleton().get_edited_scene_root();
    let below =
        root.as_ref().map(|root| root.find_children_ex("*").type_("Node3D").done()).unwrap_or_default();
    let nodes: Vec<_> = below.iter_shared().chain(root).filter_map(|node| node.try_cast().ok()).collect();
    nodes.into_iter().filter(gizmos::has_one)
}
