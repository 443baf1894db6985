//! The zip, from an empty project to an exported game.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use buoyancy_tests::process::{TIME_LIMIT, run};
use buoyancy_tests::verdict::{excerpt, judge_messages};
use buoyancy_tests::{damage, game};
use xtask::addon::{self, ADDON_DIR, MANIFEST};
use xtask::godot::export::export;
use xtask::godot::{PHYSICS_ENGINES, choose_physics};
use xtask::platform::Platform;

use crate::stage::Stage;

pub fn new_project(stage: &Stage, name: &str) -> Result<PathBuf> {
    let project = stage.project(name)?;
    game::create(stage.zip()?, &project)?;
    Ok(project)
}

pub fn the_zip_floats_a_crate_in_an_exported_game(stage: &Stage) -> Result<()> {
    let (godot, project, folder) =
        (stage.godot()?, new_project(stage, "a game")?, stage.project("exported")?);
    let mut first_start = godot.command(&project);
    first_start.args(["--headless", "--editor", "--quit-after", "300"]);
    judge_messages(&run(first_start, TIME_LIMIT)?)?;

    game::check_that_it_floats(godot.command(&project))?;
    let (program, log) = export(godot, &project, &folder)?;
    judge_messages(&log)?;
    for (_, engine) in PHYSICS_ENGINES {
        choose_physics(program.parent().unwrap_or(&folder), engine)?;
        game::check_that_it_floats(godot.game_command(&program))?;
    }
    Ok(())
}

pub fn the_checks_catch_a_spoiled_library(stage: &Stage) -> Result<()> {
    let library = addon::library_in(&new_project(stage, "spoiled")?);
    damage::checks_catch_each_fault(Platform::host(), &fs::read(library)?)
}

/// No double-precision Godot is published, so this turns the tags round and uses a single-precision one.
pub fn a_godot_of_the_other_precision_finds_no_library(stage: &Stage) -> Result<()> {
    let project = new_project(stage, "other precision")?;
    let manifest = project.join(ADDON_DIR).join(MANIFEST);
    fs::write(&manifest, fs::read_to_string(&manifest)?.replace(".single", ".double"))?;
    let log = stage.godot()?.import(&project)?;
    let is_refused = log.contains("No GDExtension library found") && !log.contains("godot-rust");
    ensure!(is_refused, "the library was not refused\n{}", excerpt(&log));
    Ok(())
}
