//! Builds the library and completes the addon folder of a project.

use std::env::consts::{ARCH, DLL_EXTENSION, DLL_PREFIX, OS};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use buoyancy_core::drag::{BUILTIN_NAMES, DragPreset};
use serde_json::Value;

use crate::files::{self, workspace_dir};

/// The addon's folder within a project.
pub const ADDON_DIR: &str = "addons/buoyancy";

/// Cargo's profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// Quick to build, with gdext's strictest checks.
    Debug,
    /// Optimised.
    Release,
}

/// Builds the library into `project`'s addon folder, adds the generated files, and returns
/// that folder.
pub fn build(profile: Profile, project: &Path) -> Result<PathBuf> {
    let mut command = cargo();
    command.arg("build").args((profile == Profile::Release).then_some("--release"));
    let folder = project.join(ADDON_DIR);
    files::copy(&compile(command)?, &folder.join(library_path()))?;
    add_generated_files(&folder)?;
    Ok(folder)
}

/// Where the .gdextension file expects this platform's library. The editor and exported games
/// share one, so that either profile makes a complete addon.
pub fn library_path() -> PathBuf {
    let arch = match (OS, ARCH) {
        ("macos", _) => "",
        (_, "aarch64") => ".arm64",
        _ => ".x86_64",
    };
    Path::new("bin").join(format!("{DLL_PREFIX}buoyancy.{OS}{arch}.{DLL_EXTENSION}"))
}

/// The cargo that is running us, in the workspace.
pub(crate) fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(workspace_dir());
    // Build scripts watch these. Passed on from `cargo run`, they would cause needless rebuilds.
    for (name, _) in std::env::vars_os() {
        if name
            .to_str()
            .is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
        {
            command.env_remove(name);
        }
    }
    command
}

/// Runs a cargo build of the extension and returns the library, wherever cargo put it.
pub(crate) fn compile(mut command: Command) -> Result<PathBuf> {
    let output = command
        .args(["--package", "buoyancy-godot", "--message-format=json-render-diagnostics"])
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    ensure!(output.status.success(), "the library did not build");
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|message| message["target"]["name"] == "buoyancy")
        .flat_map(|message| message["filenames"].as_array().cloned().unwrap_or_default())
        .filter_map(|name| name.as_str().map(PathBuf::from))
        .find(|path| path.extension().is_some_and(|extension| extension == DLL_EXTENSION))
        .context("cargo reported no library")
}

pub(crate) fn add_generated_files(folder: &Path) -> Result<()> {
    files::copy(&workspace_dir().join("LICENSE"), &folder.join("LICENSE"))?;
    for name in BUILTIN_NAMES {
        let preset = DragPreset::builtin(name).context("a built-in preset is missing")?;
        files::write(&folder.join(format!("presets/{name}.tres")), preset_resource(name, &preset)?)?;
    }
    Ok(())
}

fn preset_resource(name: &str, preset: &DragPreset) -> Result<String> {
    let mut text = format!(
        "[gd_resource type=\"BuoyancyDragPreset\" format=3]\n\n[resource]\nresource_name = \"{name}\"\n"
    );
    for (key, value) in serde_json::to_value(preset)?.as_object().context("a preset is an object")? {
        text += &match value {
            Value::Array(v) => format!("{key} = Vector3({}, {}, {})\n", v[0], v[1], v[2]),
            number => format!("{key} = {number}\n"),
        };
    }
    Ok(text)
}
