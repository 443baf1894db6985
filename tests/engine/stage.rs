//! Copies of the project, one for each physics engine, in which the cases run. The checkout's own
//! project is left alone, since it may be open in the editor.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::Result;
use buoyancy_tests::process::{TIME_LIMIT, run};
use buoyancy_tests::{shared, suites, verdict};
use tempfile::TempDir;
use xtask::addon::{self, Profile};
use xtask::files::{self, project_dir};
use xtask::godot::{Godot, PHYSICS_ENGINES, choose_physics};
use xtask::platform::Variant;

use crate::display::Display;
use crate::{Build, Setting, prefers_shipped};

/// Rendering methods and their drivers.
pub const RENDERERS: [(&str, &str); 3] =
    [("gl_compatibility", "opengl3"), ("mobile", "vulkan"), ("forward_plus", "vulkan")];

/// Everything is prepared on first use, so that listing or filtering tests needs no engine.
#[derive(Default)]
pub struct Stage {
    verbose: bool,
    root: OnceLock<Result<TempDir>>,
    /// It is set once the projects are there too.
    godot: OnceLock<Result<Godot>>,
    /// Each of these takes minutes to build.
    zip: OnceLock<Result<PathBuf>>,
    shipped_projects: OnceLock<Result<()>>,
    no_threads_projects: OnceLock<Result<()>>,
    display: OnceLock<Result<Display>>,
    /// Held by an editor or a renderer. Two at once would write to the same cache folders.
    caches: Mutex<()>,
}

impl Stage {
    pub fn new(verbose: bool) -> Self {
        Self { verbose, ..Self::default() }
    }

    pub fn godot(&self) -> Result<&Godot> {
        shared(&self.godot, || self.prepare())
    }

    pub fn project(&self, name: &str) -> Result<PathBuf> {
        self.godot()?;
        self.path(name)
    }

    /// The one that `BUOYANCY_ZIP` names, or else a new one for this platform.
    pub fn zip(&self) -> Result<&PathBuf> {
        shared(&self.zip, || {
            if let Some(zip) = std::env::var_os("BUOYANCY_ZIP") {
                return Ok(files::workspace_dir().join(zip));
            }
            let zip = self.path("addon.zip")?;
            xtask::package::package(&zip).map(|()| zip)
        })
    }

    /// The command that runs one case. `script` is relative to the project's tests folder.
    pub fn command(&self, setting: &Setting, script: &str, case: &str) -> Result<Command> {
        match setting.build {
            Build::Standard => &(),
            Build::Shipped => {
                shared(&self.shipped_projects, || self.copy_projects("shipped", &self.shipped_library()?))?
            }
            Build::NoThreads => shared(&self.no_threads_projects, || {
                self.copy_projects("no_threads", &addon::compile(Profile::Debug, Variant::Trimmed)?)
            })?,
        };
        let mut command = self.godot()?.command(&self.project(&setting.project)?);
        // Makes glibc overwrite freed memory, so that a late use of it crashes and does not pass by luck.
        command.env("MALLOC_PERTURB_", "165");
        // The manual's suites read their snippets from there.
        command.env("BUOYANCY_REPOSITORY", files::workspace_dir());
        suites::choose_case(command.args(&setting.arguments), script, case);
        if setting.folder == "rendered" {
            shared(&self.display, Display::open)?.use_for(&mut command);
        }
        Ok(command)
    }

    pub fn run_case(&self, setting: &Setting, script: &str, case: &str) -> Result<()> {
        let _alone =
            setting.uses_caches().then(|| self.caches.lock().unwrap_or_else(PoisonError::into_inner));
        if setting.folder == "editor" {
            // Or it would open the last case's scenes again.
            fs::remove_file(self.project("editor")?.join(".godot/editor/editor_layout.cfg")).ok();
        }
        // The long strain tests take hours.
        let limit = if std::env::var_os("BUOYANCY_LONG").is_some() { Duration::MAX } else { TIME_LIMIT };
        let log = run(self.command(setting, script, case)?, limit)?;
        if self.verbose {
            let figures = log.lines().filter_map(|line| line.strip_prefix("MEASURED: "));
            figures.for_each(|figure| println!("{} {case}: {figure}", setting.label));
        }
        verdict::judge(&log)
    }

    fn path(&self, name: &str) -> Result<PathBuf> {
        Ok(shared(&self.root, || Ok(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?))?.path().join(name))
    }

    fn shipped_library(&self) -> Result<PathBuf> {
        let unzipped = self.path("unzipped")?;
        zip::ZipArchive::new(File::open(self.zip()?)?)?.extract(&unzipped)?;
        Ok(addon::library_in(&unzipped))
    }

    /// Makes a project for each physics engine, with another library and with `suffix` to its name.
    fn copy_projects(&self, suffix: &str, library: &Path) -> Result<()> {
        for (physics, _) in PHYSICS_ENGINES {
            let project = self.project(&format!("{physics}_{suffix}"))?;
            files::copy_tree(&self.project(physics)?, &project, &["bin"])?;
            files::copy(library, &addon::library_in(&project))?;
        }
        Ok(())
    }

    fn prepare(&self) -> Result<Godot> {
        let godot = Godot::find_or_fetch()?.isolated(&self.path("home")?)?;
        let imported = self.path("editor")?;
        files::copy_tree(&project_dir(), &imported, &[".godot", "bin", "override.cfg"])?;
        if prefers_shipped() {
            files::copy(&self.shipped_library()?, &addon::library_in(&imported))?;
        } else {
            addon::build(Profile::Debug, &imported)?;
        }
        verdict::judge_messages(&godot.import(&imported)?)?;
        for (name, engine) in PHYSICS_ENGINES {
            let project = self.path(name)?;
            files::copy_tree(&imported, &project, &[])?;
            choose_physics(&project, engine)?;
            let threaded = self.path(&format!("{name}_threaded"))?;
            files::copy_tree(&project, &threaded, &[])?;
            let settings =
                fs::read_to_string(project.join("override.cfg"))? + "3d/run_on_separate_thread=true\n";
            fs::write(threaded.join("override.cfg"), settings)?;
        }
        Ok(godot)
    }
}
