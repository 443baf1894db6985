//! Lists each `test_` function of the suites in godot_project/tests as a cargo test, and runs it in
//! a Godot process of its own.

mod display;
mod project;
mod shipping;
mod stage;
mod verdict;

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Trial};
use stage::{RENDERERS, Stage};
use xtask::files::{self, project_dir};
use xtask::godot::PHYSICS_ENGINES;

type Case = Box<dyn FnOnce(&Stage) -> Result<()> + Send>;

/// These also run on the library that ships. It has fewer of gdext's checks, so the use of a freed
/// object, which is a message in a debug build, would be a crash there.
const SHIPPED_SUITES: [&str; 3] = ["lifecycle", "strain", "threads"];

/// One way to run the suites of one folder.
#[derive(Clone)]
struct Setting {
    folder: &'static str,
    /// Whether it runs only [`SHIPPED_SUITES`], on the library that ships.
    is_shipped: bool,
    label: String,
    /// The copy of the project that it runs in.
    project: String,
    arguments: Vec<&'static str>,
}

impl Setting {
    fn new(folder: &'static str, label: &str, project: &str) -> Self {
        Self {
            folder,
            is_shipped: false,
            label: label.into(),
            project: project.into(),
            arguments: Vec::new(),
        }
    }
}

fn settings() -> Vec<Setting> {
    let jolt = PHYSICS_ENGINES[0].0;
    let mut settings = Vec::new();
    for (physics, _) in PHYSICS_ENGINES {
        let arguments = vec!["--headless", "--fixed-fps", "60"];
        let headless = Setting { arguments, ..Setting::new("headless", physics, physics) };
        let threaded =
            Setting { folder: "threaded", project: format!("{physics}_threaded"), ..headless.clone() };
        let label = format!("{physics}_shipped");
        let shipped = Setting { project: label.clone(), label, is_shipped: true, ..headless.clone() };
        settings.extend([headless, threaded, shipped]);
    }
    for (method, driver) in RENDERERS {
        let mut arguments = vec!["--rendering-method", method, "--rendering-driver", driver];
        arguments.extend(["--audio-driver", "Dummy", "--resolution", "320x180", "--fixed-fps", "60"]);
        settings.push(Setting { arguments, ..Setting::new("rendered", method, jolt) });
    }
    let arguments = vec!["--headless", "--editor"];
    settings.push(Setting { arguments, ..Setting::new("editor", "editor", "editor") });
    settings
}

/// The suites of a folder, each with its cases.
fn suites(folder: &str) -> Result<Vec<(String, Vec<String>)>> {
    let folder = project_dir().join("tests").join(folder);
    let mut suites = Vec::new();
    for file in files::list(&folder, &[])?.iter().filter(|file| file.extension() == Some("gd".as_ref())) {
        let source = std::fs::read_to_string(folder.join(file))?;
        let names = source.lines().filter_map(|line| line.strip_prefix("func test_")?.split_once('('));
        let cases: Vec<String> = names.map(|(name, _)| name.to_owned()).collect();
        ensure!(!cases.is_empty(), "{} has no cases", file.display());
        suites.push((file.with_extension("").display().to_string(), cases));
    }
    ensure!(!suites.is_empty(), "{} has no suites", folder.display());
    Ok(suites)
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::from_args();
    let stage = Arc::new(Stage::new(arguments.nocapture));
    let mut trials = Vec::new();
    let mut add = |name: String, run: Case| {
        let stage = Arc::clone(&stage);
        trials.push(Trial::test(name, move || run(&stage).map_err(|error| format!("{error:#}").into())));
    };
    for setting in settings().into_iter().map(Arc::new) {
        let mut suites = suites(setting.folder)?;
        if setting.is_shipped {
            suites.retain(|(suite, _)| SHIPPED_SUITES.contains(&suite.as_str()));
            ensure!(suites.len() == SHIPPED_SUITES.len(), "one of {SHIPPED_SUITES:?} is missing");
        }
        for (suite, cases) in suites {
            for case in cases {
                let (setting, script) = (Arc::clone(&setting), format!("{}/{suite}.gd", setting.folder));
                let name = format!("{}::{suite}::{case}", setting.label);
                add(name, Box::new(move |stage| stage.run_case(&setting, &script, &case)));
            }
        }
    }
    add("harness::catches_each_kind_of_failure".into(), Box::new(verdict::catches_each_kind_of_failure));
    add("project::scripts_are_fully_typed".into(), Box::new(project::scripts_are_fully_typed));
    add(
        "project::the_reference_is_complete_and_current".into(),
        Box::new(project::the_reference_is_complete_and_current),
    );
    add(
        "shipping::the_zip_floats_a_crate_in_an_exported_game".into(),
        Box::new(shipping::the_zip_floats_a_crate_in_an_exported_game),
    );
    Ok(libtest_mimic::run(&arguments, trials).exit_code())
}
