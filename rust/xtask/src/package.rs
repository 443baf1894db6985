//! The zip that users install.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;

use crate::addon::{self, ADDON_DIR};
use crate::files::{self, project_dir};
use crate::{glibc, notices};

/// Writes the addon, with an optimised library for this platform, in the Asset Library's layout.
pub fn package(out: &Path) -> Result<()> {
    let staging = tempfile::tempdir()?;
    let folder = staging.path().join(ADDON_DIR);
    files::copy_tree(&project_dir().join(ADDON_DIR), &folder, &["bin", "presets"])?;
    addon::add_generated_files(&folder)?;
    files::copy(&portable_library(staging.path())?, &folder.join(addon::library_path()))?;
    files::write(&folder.join("THIRD_PARTY_NOTICES.txt"), notices::collect()?)?;

    let out_folder = out.parent().unwrap_or(Path::new("."));
    let created = fs::create_dir_all(out_folder).and_then(|()| File::create(out));
    let mut zip = zip::ZipWriter::new(created.with_context(|| format!("cannot write {}", out.display()))?);
    for file in files::list(&folder, &[])? {
        let name = file.iter().fold(ADDON_DIR.to_owned(), |name, part| format!("{name}/{}", part.display()));
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(&fs::read(folder.join(file))?)?;
    }
    zip.finish()?;
    Ok(())
}

/// A release build that also loads on older systems than this one, and on both kinds of Mac.
pub fn portable_library(scratch: &Path) -> Result<PathBuf> {
    let build = |mut command: Command, target: &[&str]| {
        command.args(["--release", "--locked"]).args(target);
        addon::compile(command)
    };
    let plain = || {
        let mut command = addon::cargo();
        command.arg("build");
        command
    };
    match OS {
        "linux" => {
            let (major, minor) = glibc::OLDEST;
            let library = build(
                glibc::zigbuild()?,
                &["--target", &format!("{ARCH}-unknown-linux-gnu.{major}.{minor}")],
            )?;
            let needed = glibc::newest_needed(&fs::read(&library)?)?;
            ensure!(needed <= glibc::OLDEST, "the library needs glibc {}.{}", needed.0, needed.1);
            Ok(library)
        }
        "macos" => {
            let universal = scratch.join("universal.dylib");
            let mut lipo = Command::new("lipo");
            for target in ["aarch64-apple-darwin", "x86_64-apple-darwin"] {
                lipo.arg(
                    build(plain(), &["--target", target])
                        .with_context(|| format!("try `rustup target add {target}`"))?,
                );
            }
            ensure!(lipo.args(["-create", "-output"]).arg(&universal).status()?.success(), "lipo failed");
            Ok(universal)
        }
        _ => build(plain(), &[]),
    }
}
