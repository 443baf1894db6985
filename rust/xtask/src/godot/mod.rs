//! Finds or fetches Godot, and runs it.

mod debian;
pub mod export;
pub mod official;

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::addon::ADDON_DIR;
use crate::files::{self, locked_cache};

/// The oldest Godot that the library loads in.
const OLDEST: (u32, u32) = (4, 4);
const REMEDY: &str = "Install Godot 4.4 or later from https://godotengine.org/download, then put it on \
                      PATH as `godot` or set GODOT to the path of the program";

/// Our name for each, and Godot's.
pub const PHYSICS_ENGINES: [(&str, &str); 2] =
    [("jolt", "Jolt Physics"), ("godot_physics", "GodotPhysics3D")];

/// A Godot editor that is new enough.
#[derive(Clone, Debug)]
pub struct Godot {
    path: PathBuf,
}

impl Godot {
    /// The one in `$GODOT`, else one on PATH, else one fetched into the user's cache folder.
    pub fn find_or_fetch() -> Result<Self> {
        if let Some(path) = env::var_os("GODOT").filter(|path| !path.is_empty()) {
            return Self::at(Path::new(&path))
                .with_context(|| format!("GODOT is set, but not to a usable Godot. {REMEDY}"));
        }
        let on_path = ["godot", "godot4", "Godot"].iter().find_map(|name| Self::at(Path::new(name)).ok());
        on_path.map_or_else(Self::fetch, Ok).with_context(|| format!("Godot could not be fetched. {REMEDY}"))
    }

    /// The program at `path`, if it runs and is new enough. A bare name is looked up on PATH.
    pub fn at(path: &Path) -> Result<Self> {
        let bundled = path.join("Contents/MacOS/Godot");
        let path = if bundled.is_file() { &bundled } else { path };
        let path = if path.is_file() { std::path::absolute(path)? } else { path.to_owned() };
        let output = Command::new(&path)
            .args(["--headless", "--version"])
            .stdin(Stdio::null())
            .output()
            .with_context(|| format!("cannot run {}", path.display()))?;
        let version = String::from_utf8_lossy(&output.stdout).lines().find_map(parse_version);
        let (major, minor) = version.with_context(|| format!("{} printed no version", path.display()))?;
        ensure!((major, minor) >= OLDEST, "{} is Godot {major}.{minor}", path.display());
        Ok(Self { path })
    }

    fn fetch() -> Result<Self> {
        let (cache, _lock) = locked_cache()?;
        let official = || {
            let release = official::Release::for_this_platform()?;
            Self::at(&release.fetch(official::RELEASES_URL, &cache.join("official"))?)
        };
        if !debian::is_host() {
            return official();
        }
        debian::fetch(&cache).or_else(|error| {
            eprintln!("Debian's packages did not work ({error:#}); trying the official release.");
            official()
        })
    }

    /// The program.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A command that runs Godot in `project`.
    pub fn command(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.path);
        // With this set, gdext's debug build captures a backtrace on every call into a node.
        command.env_remove("RUST_BACKTRACE").arg("--path").arg(project);
        command
    }

    /// Imports `project`, without which it loads no extension. Returns what Godot printed.
    pub fn import(&self, project: &Path) -> Result<String> {
        // Godot aborts at the end of an import during which it discovered a gdext library.
        let list = project.join(".godot/extension_list.cfg");
        let known = fs::read_to_string(&list).unwrap_or_default();
        let entry = format!("res://{ADDON_DIR}/buoyancy.gdextension\n");
        if !known.contains(entry.trim_end()) {
            files::write(&list, entry + &known)?;
        }
        let output = self.command(project).args(["--headless", "--import"]).stdin(Stdio::null()).output()?;
        let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        ensure!(output.status.success(), "the import ended with {}:\n{log}", output.status);
        Ok(log)
    }
}

/// Makes the project or the exported game in `folder` use that engine.
pub fn choose_physics(folder: &Path, engine: &str) -> Result<()> {
    files::write(&folder.join("override.cfg"), format!("[physics]\n3d/physics_engine=\"{engine}\"\n"))
}

/// On Debian, the folder of a private copy of its Godot packages, fetched if need be. It has
/// `bin/Xvfb`, and the export templates in `root/usr/bin/`.
pub fn debian_packages() -> Result<PathBuf> {
    ensure!(debian::is_host(), "this is not Debian");
    let (cache, _lock) = locked_cache()?;
    debian::fetch(&cache)?;
    Ok(debian::folder(&cache))
}

/// Major and minor of a line such as `4.6.3.stable.official.abcdef`.
fn parse_version(line: &str) -> Option<(u32, u32)> {
    let mut parts = line.trim().split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}
