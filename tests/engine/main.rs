//! Lists each `test_` function of the suites in godot_project/tests as a cargo test, and runs it in
//! a Godot process of its own.

mod display;
mod harness;
mod project;
mod server;
mod shipping;
mod stage;

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use buoyancy_tests::suites;
use libtest_mimic::{Arguments, Trial};
use stage::{RENDERERS, Stage};
use xtask::godot::PHYSICS_ENGINES;

type Case = Box<dyn FnOnce(&Stage) -> Result<()> + Send>;
type Test = fn(&Stage) -> Result<()>;

/// Those that are written in Rust.
const OTHER_TESTS: [(&str, Test); 8] = [
    ("harness::catches_each_kind_of_failure", harness::catches_each_kind_of_failure),
    ("harness::leaves_the_users_settings_alone", harness::leaves_the_users_settings_alone),
    ("project::scripts_are_fully_typed", project::scripts_are_fully_typed),
    ("project::the_reference_is_complete_and_current", project::the_reference_is_complete_and_current),
    (
        "shipping::the_zip_floats_a_crate_in_an_exported_game",
        shipping::the_zip_floats_a_crate_in_an_exported_game,
    ),
    ("shipping::a_dedicated_server_floats_models_as_the_game_does", server::floats_models_as_the_game_does),
    ("shipping::the_checks_catch_a_spoiled_library", shipping::the_checks_catch_a_spoiled_library),
    (
        "shipping::a_godot_of_the_other_precision_finds_no_library",
        shipping::a_godot_of_the_other_precision_finds_no_library,
    ),
];

/// These also run on the library that ships. It has fewer of gdext's checks, so the use of a freed
/// object, which is a message in a debug build, would be a crash there.
const SHIPPED_SUITES: [&str; 6] =
    ["bad_values", "lifecycle", "strain_meddling", "strain_settings", "strain_storm", "threads"];

/// The one suite that uses the addon from other threads.
const THREADS_SUITE: &str = "threads";

/// Which library a case runs on.
#[derive(Clone, Copy, PartialEq)]
enum Build {
    /// The debug library with threads, unless [`prefers_shipped`].
    Standard,
    /// The one in the zip. It runs only [`SHIPPED_SUITES`].
    Shipped,
    /// That of the web and of trimmed templates. It cannot run [`THREADS_SUITE`].
    NoThreads,
}

/// Whether the library that ships takes the place of both debug ones. That spares a run of all the
/// tests two builds, and is faster. A run of a few is quicker without, since a release build takes longer.
fn prefers_shipped() -> bool {
    std::env::var_os("BUOYANCY_SHIPPED").is_some()
}

/// One way to run the suites of one folder.
#[derive(Clone)]
struct Setting {
    folder: &'static str,
    build: Build,
    label: String,
    /// The copy of the project that it runs in.
    project: String,
    arguments: Vec<&'static str>,
}

impl Setting {
    fn new(folder: &'static str, label: &str, project: &str) -> Self {
        Self {
            folder,
            build: Build::Standard,
            label: label.into(),
            project: project.into(),
            arguments: Vec::new(),
        }
    }

    /// Whether it writes to the cache folders of an editor or a renderer, which only one case may at a time.
    fn uses_caches(&self) -> bool {
        ["editor", "rendered"].contains(&self.folder)
    }

    /// Gives the second physics engine the library without threads. Library and engine do not bear on
    /// each other, so two runs of a suite try both of each, and a third would only add minutes.
    fn for_suite(&self, suite: &str) -> Self {
        let is_second_engine = self.folder == "headless" && self.label == PHYSICS_ENGINES[1].0;
        let has_no_threads = is_second_engine && suite != THREADS_SUITE && !prefers_shipped();
        if has_no_threads {
            Self { build: Build::NoThreads, project: format!("{}_no_threads", self.project), ..self.clone() }
        } else {
            self.clone()
        }
    }

    /// Whether a setting with [`Build::Shipped`] runs that suite on the same engine and library.
    fn is_duplicate(&self, suite: &str) -> bool {
        let is_shipped = self.build == Build::Standard && prefers_shipped();
        is_shipped && self.folder == "headless" && SHIPPED_SUITES.contains(&suite)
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
        let shipped = Setting { project: label.clone(), label, build: Build::Shipped, ..headless.clone() };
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

fn main() -> Result<ExitCode> {
    let mut arguments = Arguments::from_args();
    // Cases with several peers mostly wait for the wall clock, and would leave a core idle.
    arguments.test_threads.get_or_insert(std::thread::available_parallelism()?.get() + 1);
    let stage = Arc::new(Stage::new(arguments.nocapture));
    let (mut trials, mut one_at_a_time) = (Vec::new(), Vec::new());
    let trial = |name: String, run: Case| {
        let stage = Arc::clone(&stage);
        Trial::test(name, move || run(&stage).map_err(|error| format!("{error:#}").into()))
    };
    for setting in settings() {
        let mut suites = suites::list(setting.folder)?;
        if setting.build == Build::Shipped {
            suites.retain(|(suite, _)| SHIPPED_SUITES.contains(&suite.as_str()));
            ensure!(suites.len() == SHIPPED_SUITES.len(), "one of {SHIPPED_SUITES:?} is missing");
        }
        suites.retain(|(suite, _)| !setting.for_suite(suite).is_duplicate(suite));
        for (suite, cases) in suites {
            for case in cases {
                let (setting, script) = (setting.for_suite(&suite), format!("{}/{suite}.gd", setting.folder));
                let name = format!("{}::{suite}::{case}", setting.label);
                let list = if setting.uses_caches() { &mut one_at_a_time } else { &mut trials };
                list.push(trial(name, Box::new(move |stage| stage.run_case(&setting, &script, &case))));
            }
        }
    }
    for (name, test) in OTHER_TESTS {
        trials.push(trial(name.into(), Box::new(test)));
    }
    // In a row, they would leave every other thread waiting.
    let spacing = trials.len() / one_at_a_time.len().max(1);
    for (index, trial) in one_at_a_time.into_iter().enumerate().rev() {
        trials.insert(index * spacing, trial);
    }
    Ok(libtest_mimic::run(&arguments, trials).exit_code())
}
