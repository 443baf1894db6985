//! Copies of the project, one for each physics engine, in which the cases run. The checkout's own
//! project is left alone, since it may be open in the editor.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use tempfile::TempDir;
use xtask::addon::{self, Profile};
use xtask::files::{self, project_dir};
use xtask::godot::{Godot, PHYSICS_ENGINES, choose_physics};
use xtask::package::portable_library;

use crate::display::Display;
use crate::{Setting, verdict};

/// Rendering methods and their drivers.
pub const RENDERERS: [(&str, &str); 3] =
    [("gl_compatibility", "opengl3"), ("mobile", "vulkan"), ("forward_plus", "vulkan")];
/// Only a hang takes this long. `BUOYANCY_LONG` lifts it for the long strain tests.
pub const TIME_LIMIT: Duration = Duration::from_secs(240);

/// Everything is prepared on first use, so that listing or filtering tests needs no engine.
#[derive(Default)]
pub struct Stage {
    verbose: bool,
    projects: OnceLock<Result<(Godot, TempDir)>>,
    /// Copies with the library that ships, which takes minutes to build.
    shipped_projects: OnceLock<Result<()>>,
    display: OnceLock<Result<Display>>,
    /// Held by an editor or a renderer. Two at once would write to the same cache folders.
    caches: Mutex<()>,
}

fn shared<T>(cell: &OnceLock<Result<T>>, prepare: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get_or_init(prepare).as_ref().map_err(|error| anyhow!("{error:#}"))
}

impl Stage {
    pub fn new(verbose: bool) -> Self {
        Self { verbose, ..Self::default() }
    }

    pub fn godot(&self) -> Result<&Godot> {
        Ok(&shared(&self.projects, prepare)?.0)
    }

    pub fn project(&self, name: &str) -> Result<PathBuf> {
        Ok(shared(&self.projects, prepare)?.1.path().join(name))
    }

    /// The command that runs one case. `script` is relative to the project's tests folder.
    pub fn command(&self, setting: &Setting, script: &str, case: &str) -> Result<Command> {
        if setting.is_shipped {
            shared(&self.shipped_projects, || self.prepare_shipped())?;
        }
        let mut command = self.godot()?.command(&self.project(&setting.project)?);
        // Makes glibc overwrite freed memory, so that a late use of it crashes and does not pass by luck.
        command.env("MALLOC_PERTURB_", "165");
        command.args(&setting.arguments).args(["res://tests/runner.tscn", "--"]);
        command.args([format!("res://tests/{script}"), format!("test_{case}")]);
        self.isolate(&mut command)?;
        if setting.folder == "rendered" {
            shared(&self.display, Display::open)?.use_for(&mut command);
        }
        Ok(command)
    }

    /// Keeps the user's own editor settings and saved games out of it.
    pub fn isolate(&self, command: &mut Command) -> Result<()> {
        let home = self.project("home")?;
        command.env("XDG_CONFIG_HOME", &home).env("XDG_DATA_HOME", &home);
        Ok(())
    }

    pub fn run_case(&self, setting: &Setting, script: &str, case: &str) -> Result<()> {
        let _alone = ["editor", "rendered"]
            .contains(&setting.folder)
            .then(|| self.caches.lock().unwrap_or_else(PoisonError::into_inner));
        if setting.folder == "editor" {
            // Or it would open the last case's scenes again.
            fs::remove_file(self.project("editor")?.join(".godot/editor/editor_layout.cfg")).ok();
        }
        let limit = if std::env::var_os("BUOYANCY_LONG").is_some() { Duration::MAX } else { TIME_LIMIT };
        let log = run(self.command(setting, script, case)?, limit)?;
        if self.verbose {
            let figures = log.lines().filter_map(|line| line.strip_prefix("MEASURED: "));
            figures.for_each(|figure| println!("{} {case}: {figure}", setting.label));
        }
        verdict::judge(&log)
    }

    fn prepare_shipped(&self) -> Result<()> {
        let library = portable_library(&self.project("")?)?;
        for (physics, _) in PHYSICS_ENGINES {
            let project = self.project(&format!("{physics}_shipped"))?;
            files::copy_tree(&self.project(physics)?, &project, &["bin"])?;
            files::copy(&library, &project.join(addon::ADDON_DIR).join(addon::library_path()))?;
        }
        Ok(())
    }
}

fn prepare() -> Result<(Godot, TempDir)> {
    let godot = Godot::find_or_fetch()?;
    let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let imported = root.path().join("editor");
    files::copy_tree(&project_dir(), &imported, &[".godot", "bin", "override.cfg"])?;
    addon::build(Profile::Debug, &imported)?;
    verdict::judge_messages(&godot.import(&imported)?)?;
    for (name, engine) in PHYSICS_ENGINES {
        let project = root.path().join(name);
        files::copy_tree(&imported, &project, &[])?;
        choose_physics(&project, engine)?;
        let threaded = root.path().join(format!("{name}_threaded"));
        files::copy_tree(&project, &threaded, &[])?;
        let settings = fs::read_to_string(project.join("override.cfg"))? + "3d/run_on_separate_thread=true\n";
        fs::write(threaded.join("override.cfg"), settings)?;
    }
    Ok((godot, root))
}

/// Runs a command to its end and returns all that it printed. A crash or a hang is an error.
pub fn run(mut command: Command, limit: Duration) -> Result<String> {
    let mut file: File = tempfile::tempfile()?;
    let mut child =
        command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file.try_clone()?).spawn()?;
    let start = Instant::now();
    while child.try_wait()?.is_none() && start.elapsed() < limit {
        std::thread::sleep(Duration::from_millis(10));
    }
    let status = child.try_wait()?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    let log = String::from_utf8_lossy(&bytes).into_owned();
    match status {
        None => bail!("timed out\n{}", verdict::excerpt(&log)),
        Some(status) if !status.success() => bail!("ended with {status}\n{}", verdict::excerpt(&log)),
        Some(_) => Ok(log),
    }
}
