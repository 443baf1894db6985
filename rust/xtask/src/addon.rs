//! Builds the library and completes the addon folder of a project.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cargo;
use crate::files::{self, workspace_dir};
use crate::platform::{Library, Platform, Variant};

/// The addon's folder within a project.
pub const ADDON_DIR: &str = "addons/buoyancy";
/// The file in that folder that tells Godot of the libraries.
pub const MANIFEST: &str = "buoyancy.gdextension";

/// Cargo's profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// Quick to build, with gdext's strictest checks.
    Debug,
    /// Optimised.
    Release,
}

/// Builds the library into `project`'s addon folder, adds the licence, and returns that folder.
pub fn build(profile: Profile, project: &Path) -> Result<PathBuf> {
    let folder = project.join(ADDON_DIR);
    files::copy(&compile(profile, Variant::Standard)?, &library_in(project))?;
    add_licence(&folder)?;
    Ok(folder)
}

/// Builds the library for this machine, and returns it.
pub fn compile(profile: Profile, variant: Variant) -> Result<PathBuf> {
    let mut command = cargo::command();
    command.arg("build").args((profile == Profile::Release).then_some("--release"));
    variant.configure(&mut command)?;
    cargo::compile_extension(command)
}

/// Where the .gdextension file expects this platform's library. The editor and exported games
/// share one, so that either profile makes a complete addon.
pub fn library_path() -> PathBuf {
    Library::standard(Platform::host()).path().into()
}

/// That library's file in `project`.
pub fn library_in(project: &Path) -> PathBuf {
    project.join(ADDON_DIR).join(library_path())
}

pub(crate) fn add_licence(folder: &Path) -> Result<()> {
    files::copy(&workspace_dir().join("LICENSE"), &folder.join("LICENSE"))
}
