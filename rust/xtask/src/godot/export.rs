//! Exports a project with a release template.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use super::{Godot, debian, debian_packages, settings};
use crate::files;
use crate::platform::Platform;

/// The lines of `project.godot` without which Godot refuses to export for both kinds of Mac.
pub const TEXTURE_SETTINGS: &str = "[rendering]
textures/vram_compression/import_s3tc_bptc=true
textures/vram_compression/import_etc2_astc=true
";

/// An export preset.
pub struct Preset<'a> {
    /// Where the game is to run.
    pub platform: Platform,
    /// The release template.
    pub template: &'a Path,
    /// Its Features > Custom, with commas between them.
    pub custom_features: &'a str,
}

/// What Godot calls a platform, its processor, its installed template, and the exported game.
fn names(platform: Platform) -> [&'static str; 4] {
    match platform {
        Platform::Windows => ["Windows Desktop", "x86_64", "windows_release_x86_64.exe", "game.exe"],
        Platform::MacOs => ["macOS", "universal", "macos.zip", "game.app"],
        Platform::LinuxX86_64 => ["Linux", "x86_64", "linux_release.x86_64", "game.x86_64"],
        Platform::LinuxArm64 => ["Linux", "arm64", "linux_release.arm64", "game.arm64"],
        Platform::Web => ["Web", "wasm32", "web_dlink_nothreads_release.zip", "game.html"],
        Platform::Android => ["Android", "arm64", "android_release.apk", "game.apk"],
    }
}

/// This platform's: `$GODOT_TEMPLATE`, or on Debian the packaged one, or else the one that the user's
/// editor has installed. An isolated editor would not find that by itself.
pub fn release_template(godot: &Godot) -> Result<PathBuf> {
    let template = match std::env::var_os("GODOT_TEMPLATE") {
        Some(path) => path.into(),
        None if debian::is_host() => debian_packages()?.join("root/usr/bin/godot-template-release"),
        None => {
            let folder = settings::installed_templates(&godot.path, &godot.version).unwrap_or_default();
            folder.join(names(Platform::host())[2])
        }
    };
    ensure!(
        template.is_file(),
        "there is no {}. Install Godot's export templates, or set GODOT_TEMPLATE to the release template",
        template.display()
    );
    Ok(template)
}

/// Exports for this platform. Returns the game's program, and what Godot printed.
pub fn export(godot: &Godot, project: &Path, folder: &Path) -> Result<(PathBuf, String)> {
    let preset =
        Preset { platform: Platform::host(), template: &release_template(godot)?, custom_features: "" };
    export_with(godot, project, &preset, folder)
}

/// The same as a dedicated server, from which the visuals of all but the `kept` files are stripped.
pub fn export_server(
    godot: &Godot,
    project: &Path,
    folder: &Path,
    kept: &[&str],
) -> Result<(PathBuf, String)> {
    let preset =
        Preset { platform: Platform::host(), template: &release_template(godot)?, custom_features: "" };
    let kept: String = kept.iter().map(|path| format!(", {path:?}: \"keep\"")).collect();
    let filter = format!(
        "dedicated_server=true\nexport_filter=\"customized\"\ncustomized_files={{\"res://\": \"strip\"{kept}}}"
    );
    export_filtered(godot, project, &preset, &filter, folder)
}

/// The same as [`export`], with any preset.
pub fn export_with(
    godot: &Godot,
    project: &Path,
    preset: &Preset,
    folder: &Path,
) -> Result<(PathBuf, String)> {
    export_filtered(godot, project, preset, "export_filter=\"all_resources\"", folder)
}

/// `filter` is the preset's lines that say which resources go into the game.
fn export_filtered(
    godot: &Godot,
    project: &Path,
    preset: &Preset,
    filter: &str,
    folder: &Path,
) -> Result<(PathBuf, String)> {
    let [platform, architecture, _, name] = names(preset.platform);
    let text = format!(
        "[preset.0]\nname=\"game\"\nplatform=\"{platform}\"\nrunnable=true\n{filter}\n\
         include_filter=\"\"\nexclude_filter=\"\"\ncustom_features={:?}\n\
         [preset.0.options]\ncustom_template/release={:?}\nbinary_format/architecture=\"{architecture}\"\n\
         application/bundle_identifier=\"org.example.game\"\napplication/modify_resources=false\n\
         variant/extensions_support=true\n",
        preset.custom_features,
        preset.template.to_string_lossy()
    );
    files::write(&project.join("export_presets.cfg"), text)?;
    fs::create_dir_all(folder)?;
    let mut command = godot.command(project);
    let output = command
        .args(["--headless", "--export-release", "game"])
        .arg(folder.join(name))
        .stdin(Stdio::null())
        .output()?;
    let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(output.status.success() && folder.join(name).exists(), "the export failed:\n{log}");
    let mut program = folder.join(name);
    if preset.platform == Platform::MacOs {
        program = fs::read_dir(program.join("Contents/MacOS"))?.next().context("the app is empty")??.path();
    }
    Ok((program, log))
}
