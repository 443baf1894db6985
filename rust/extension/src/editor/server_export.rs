//! Keeps the triangles of meshes in a dedicated server, whose boats must float as the game's do.
//!
//! Godot's own export plugin turns each mesh into an empty placeholder. This one comes first, and makes
//! placeholders that hold their triangles. It does so for all meshes, since a script can make a hull of any.

use std::collections::HashMap;

use godot::classes::editor_export_preset::{ExportFilter, FileExportMode};
use godot::classes::{EditorExportPlatform, EditorExportPlugin, IEditorExportPlugin, Mesh, PlaceholderMesh};
use godot::prelude::*;

use crate::hull::surfaces;

/// Change it when the placeholders change, or Godot will go on using those that it has cached.
const PLACEHOLDER_VERSION: u64 = 1;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct BuoyancyServerExport {
    /// Whether the file that is being exported is to be stripped. Its built-in resources come with no path.
    strips_file: bool,
    /// By the mesh, for that file. Godot asks again for each node that shows one.
    made: HashMap<InstanceId, Gd<Resource>>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for BuoyancyServerExport {
    /// Plugins run in the order of their names, and Godot's is "DedicatedServer".
    fn get_name(&self) -> GString {
        "Buoyancy".into()
    }

    fn supports_platform(&self, _platform: Option<Gd<EditorExportPlatform>>) -> bool {
        true
    }

    fn begin_customize_scenes(
        &self,
        _platform: Option<Gd<EditorExportPlatform>>,
        _features: PackedStringArray,
    ) -> bool {
        self.is_for_server()
    }

    fn begin_customize_resources(
        &self,
        _platform: Option<Gd<EditorExportPlatform>>,
        _features: PackedStringArray,
    ) -> bool {
        self.is_for_server()
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        PLACEHOLDER_VERSION
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, path: GString) -> Option<Gd<Node>> {
        self.begin_file(&path);
        None
    }

    fn customize_resource(&mut self, resource: Gd<Resource>, path: GString) -> Option<Gd<Resource>> {
        if !path.is_empty() {
            self.begin_file(&path);
        }
        let mesh = resource.try_cast::<Mesh>().ok().filter(|_| self.strips_file)?;
        // A mesh with a file of its own is stripped there, once. Godot would copy it into each scene.
        let own_file = mesh.get_path().to_string();
        let is_elsewhere = path.is_empty() && own_file.starts_with("res://") && !own_file.contains("::");
        let is_exported =
            || matches!(self.mode_of(&own_file), Some(FileExportMode::STRIP | FileExportMode::KEEP));
        if (is_elsewhere && is_exported()) || mesh.clone().try_cast::<PlaceholderMesh>().is_ok() {
            return Some(mesh.upcast());
        }
        let placeholder =
            self.made.remove(&mesh.instance_id()).or_else(|| surfaces::placeholder_for(&mesh))?;
        self.made.insert(mesh.instance_id(), placeholder.clone());
        Some(placeholder)
    }

    fn end_customize_resources(&mut self) {
        self.made.clear();
    }
}

impl BuoyancyServerExport {
    fn is_for_server(&self) -> bool {
        self.base()
            .get_export_preset()
            .is_some_and(|preset| preset.get_export_filter() == ExportFilter::EXPORT_CUSTOMIZED)
    }

    fn begin_file(&mut self, path: &GString) {
        self.strips_file = self.mode_of(&path.to_string()) == Some(FileExportMode::STRIP);
        self.made.clear();
    }

    /// A file has its own mode, or else that of the nearest folder that has one.
    fn mode_of(&self, path: &str) -> Option<FileExportMode> {
        let preset = self.base().get_export_preset()?;
        let folders = path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]);
        let mut modes = std::iter::once(path).chain(folders).map(|path| preset.get_file_export_mode(path));
        modes.find(|&mode| mode != FileExportMode::NOT_CUSTOMIZED)
    }
}
