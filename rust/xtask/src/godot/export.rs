//! Exports a project for this platform with the release template.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use super::{Godot, debian, debian_packages};
use crate::files;

/// Returns the game's program, and what Godot printed. The template is `$GODOT_TEMPLATE`, or on
/// Debian the packaged one, or else the one that the editor has installed.
pub fn export(godot: &Godot, project: &Path, folder: &Path) -> Result<(PathBuf, String)> {
    let template = match std::env::var_os("GODOT_TEMPLATE") {
        Some(path) => path.into(),
        None if debian::is_host() => debian_packages()?.join("root/usr/bin/godot-template-release"),
        None => PathBuf::new(),
    };
    let (platform, name, architecture) = match (OS, ARCH) {
        ("windows", _) => ("Windows Desktop", "game.exe", "x86_64"),
        ("macos", _) => ("macOS", "game.app", "universal"),
        (_, "aarch64") => ("Linux", "game.arm64", "arm64"),
        _ => ("Linux", "game.x86_64", "x86_64"),
    };
    let preset = format!(
        "[preset.0]\nname=\"game\"\nplatform=\"{platform}\"\nrunnable=true\nexport_filter=\"all_resources\"\n\
         include_filter=\"\"\nexclude_filter=\"\"\n[preset.0.options]\ncustom_template/release={:?}\n\
         binary_format/architecture=\"{architecture}\"\napplication/bundle_identifier=\"org.example.game\"\n\
         application/modify_resources=false\n",
        template.to_string_lossy()
    );
    files::write(&project.join("export_presets.cfg"), preset)?;
    fs::create_dir_all(folder)?;
    let mut command = godot.command(project);
    let output = command
        .args(["--headless", "--export-release", "game"])
        .arg(folder.join(name))
        .stdin(Stdio::null())
        .output()?;
    let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(
        output.status.success() && folder.join(name).exists(),
        "the export failed. Install Godot's export templates, or set GODOT_TEMPLATE to the release template.\n{log}"
    );
    let mut program = folder.join(name);
    if OS == "macos" {
        program = fs::read_dir(program.join("Contents/MacOS"))?.next().context("the app is empty")??.path();
    }
    Ok((program, log))
}
