//! Runs godot_project/tests/bench with the library that ships, and prints the table.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::addon::{self, ADDON_DIR};
use crate::files::{self, project_dir};
use crate::godot::export::{TEXTURE_SETTINGS, export};
use crate::godot::settings::is_self_contained;
use crate::godot::{Godot, PHYSICS_ENGINES, choose_physics};
use crate::package::portable_library;

const PROJECT: &str = "config_version=5\n[application]\nconfig/name=\"Bench\"\n\
                       run/main_scene=\"res://tests/bench/bench.tscn\"\n\
                       [physics]\njolt_physics_3d/limits/max_bodies=32768\n";

/// The cases that are measured in a process of their own.
const GROUPS: [&str; 5] = ["edits", "wakes", "holds", "rigging", "land"];

/// Microseconds per body and tick, for each case and round.
struct Rounds(BTreeMap<String, Vec<f64>>);

/// A row's title, and its figure from those of the cases.
type Row = (&'static str, fn(&dyn Fn(&str) -> f64) -> f64);

/// Whole ticks over one another, then the cost of each thing.
const ROWS: [Row; 56] = [
    ("Four floaters on flat water, over a bare body", |t| t("floaters_flat") / t("bare")),
    ("A floater boat with thruster and rudder, over one without", |t| {
        t("motor_boat_waves") / t("boat_waves")
    }),
    ("A 200-triangle hull in waves, over the same on flat water", |t| t("hull_waves") / t("hull_flat")),
    ("That hull in waves, over a bare body", |t| t("hull_waves") / t("bare_model")),
    ("A character and its boat with a BoatRider, over without", |t| t("rider") / t("character")),
    ("The same while it walks", |t| t("walking_rider") / t("walking_character")),
    ("A bare body, µs", |t| t("bare")),
    ("Four floaters in GDScript on flat water, added µs", |t| t("script_flat") - t("bare")),
    ("Four floaters on flat water, added µs", |t| t("floaters_flat") - t("bare")),
    ("Four floaters in waves, added µs", |t| t("floaters_waves") - t("bare")),
    ("A thruster and a rudder, added µs", |t| t("motor_boat_waves") - t("boat_waves")),
    ("The hull on flat water, added µs", |t| t("hull_flat") - t("bare_model")),
    ("The hull in waves, added µs", |t| t("hull_waves") - t("bare_model")),
    ("A BoatRider that stands, added µs", |t| t("rider") - t("character")),
    ("A BoatRider that walks, added µs", |t| t("walking_rider") - t("walking_character")),
    ("Floaters asleep, added µs", |t| t("floaters_asleep") - t("bare_asleep")),
    ("A bare body among 10,000, µs", |t| t("bare_many")),
    ("Floaters on flat water among 10,000, added µs", |t| t("floaters_many") - t("bare_many")),
    ("Floaters, added bytes", |t| t("bytes_floaters") - t("bytes_bare")),
    ("The same with NodePaths of its own", |t| t("bytes_loose") - t("bytes_bare")),
    ("A hull, added bytes", |t| t("bytes_hull") - t("bytes_model")),
    ("A barrel is added to 10: the median tick, added ms", |t| t("median_10")),
    ("The longest tick, added ms", |t| t("edit_10")),
    ("The whole hull on the spot, for a query, ms", |t| t("query_10")),
    ("A barrel is added to 500: the median tick, added ms", |t| t("median_500")),
    ("The longest tick, added ms", |t| t("edit_500")),
    ("The whole hull on the spot, for a query, ms", |t| t("query_500")),
    ("A level of 200 different models: its start, ms", |t| t("level_start")),
    ("Until all have their hulls, ms", |t| t("level_done")),
    ("Eight boats with wakes, over the same without", |t| t("wakes_8") / t("fleet_8")),
    ("The wakes of 8 boats, added ms a tick", |t| t("wakes_8") - t("fleet_8")),
    ("The same with 200 crates in them", |t| t("wakes_crates") - t("fleet_crates")),
    ("The wakes of 64 boats, which is past the limit", |t| t("wakes_64") - t("fleet_64")),
    ("A dry compartment, over what its hull adds", |t| share_of_hull(t, "dry_hull")),
    ("A smaller one with an open top", |t| share_of_hull(t, "open_hull")),
    ("A wet compartment with a leak, over what its hull adds", |t| share_of_hull(t, "wet_hull")),
    ("300 ships with 1,000 crates alongside, over the two apart", |t| {
        t("crates_alongside") / (t("ships") + t("crates_alone"))
    }),
    ("The crates in their holds, over plain bodies there", |t| t("floater_cargo") / t("plain_cargo")),
    ("A rudder, added µs", |t| t("rudder") - t("no_part")),
    ("A sail in gusts, added µs", |t| t("sail") - t("no_part")),
    ("The same with a child to swing", |t| t("swung_sail") - t("no_part")),
    ("An oar, added µs", |t| t("oar") - t("no_part")),
    ("A line, added µs", |t| t("line") - t("no_part")),
    ("Eight sails on a motor boat, over the same without", |t| t("sail") / t("no_part")),
    ("Floaters on a 5 km river, over flat water", |t| t("floaters_on_long_river") / t("floaters_on_flat")),
    ("The same over a river of 140 m", |t| t("floaters_on_long_river") / t("floaters_on_short_river")),
    ("A hull on a 5 km river, over flat water", |t| t("hull_on_long_river") / t("hull_on_flat")),
    ("The same over a river of 140 m", |t| t("hull_on_long_river") / t("hull_on_short_river")),
    ("Floaters among 100 shelters, over the open storm", |t| {
        t("floaters_on_shelters") / t("floaters_on_storm")
    }),
    ("The same for a hull", |t| t("hull_on_shelters") / t("hull_on_storm")),
    ("Floaters in surf, over the open storm", |t| t("floaters_on_surf") / t("floaters_on_storm")),
    ("The same for a hull", |t| t("hull_on_surf") / t("hull_on_storm")),
    ("Reading a 2 km height map, ms", |t| t("reading_height_map")),
    ("The longest frame meanwhile, ms", |t| t("frame_height_map")),
    ("Reading a 2 km mesh, ms", |t| t("reading_mesh")),
    ("The longest frame meanwhile, ms", |t| t("frame_mesh")),
];

/// What a case adds to a hull on flat water, over what that hull adds to a bare body.
fn share_of_hull(time: &dyn Fn(&str) -> f64, case: &str) -> f64 {
    (time(case) - time("stable_hull")) / (time("stable_hull") - time("bare_model"))
}

/// Measures the editor's binary and an exported game, each on both physics engines.
pub fn bench() -> Result<()> {
    let weighings = ["bare", "floaters", "loose", "model", "hull"].map(|kind| vec!["weigh", kind]);
    let runs: Vec<_> =
        [Vec::new()].into_iter().chain(GROUPS.map(|group| vec![group])).chain(weighings).collect();
    print_table(&runs)
}

/// The same for the rows of one group.
pub fn bench_group(group: &str) -> Result<()> {
    ensure!(GROUPS.contains(&group), "there is no group \"{group}\"; pass one of {}", GROUPS.join(", "));
    print_table(&[vec![group]])
}

/// Each of the `runs` is the arguments of one process.
fn print_table(runs: &[Vec<&str>]) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut godot = Godot::find_or_fetch()?;
    // Isolating a self-contained editor replaces it, and it is the user's that is to be measured.
    if !is_self_contained(godot.path()) {
        godot = godot.isolated(&scratch.path().join("home"))?;
    }
    let (project, game_folder) = (scratch.path().join("project"), scratch.path().join("game"));
    for folder in [ADDON_DIR, "tests/bench", "tests/support"] {
        files::copy_tree(&project_dir().join(folder), &project.join(folder), &["bin"])?;
    }
    files::copy(&portable_library(scratch.path())?, &addon::library_in(&project))?;
    fs::write(project.join("project.godot"), [PROJECT, TEXTURE_SETTINGS].concat())?;
    godot.import(&project)?;
    let game =
        export(&godot, &project, &game_folder).inspect_err(|error| eprintln!("No exported game: {error:#}"));

    let mut columns = Vec::new();
    for (_, engine) in PHYSICS_ENGINES {
        columns.push((engine.to_owned(), measure(|| godot.command(&project), &project, engine, runs)?));
        if let Ok((program, _)) = &game {
            let folder = program.parent().unwrap_or(&game_folder);
            columns.push((
                format!("{engine}, exported"),
                measure(|| godot.game_command(program), folder, engine, runs)?,
            ));
        }
    }
    println!(
        "| per body and tick | {} |",
        columns.iter().map(|(title, _)| &title[..]).collect::<Vec<_>>().join(" | ")
    );
    println!("| --- |{}", " ---: |".repeat(columns.len()));
    for (title, figure) in ROWS {
        let figures: Vec<_> = columns.iter().map(|(_, rounds)| figure(&|case| rounds.least(case))).collect();
        // A case that was not run has no time.
        if !figures.iter().all(|figure| figure.is_nan()) {
            println!("| {title} | {} |", figures.into_iter().map(shown).collect::<Vec<_>>().join(" | "));
        }
    }
    Ok(())
}

fn measure(command: impl Fn() -> Command, folder: &Path, engine: &str, runs: &[Vec<&str>]) -> Result<Rounds> {
    eprintln!("Measuring {engine} in {}", folder.display());
    choose_physics(folder, engine)?;
    let mut rounds = BTreeMap::new();
    for arguments in runs {
        let output = command().args(["--headless", "--fixed-fps", "60", "--"]).args(arguments).output()?;
        let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        ensure!(output.status.success() && !log.contains("ERROR"), "the benchmark failed:\n{log}");
        let results = log.lines().find_map(|line| line.strip_prefix("RESULTS: "));
        rounds.append(&mut serde_json::from_str(results.context("the benchmark printed nothing")?)?);
    }
    Ok(Rounds(rounds))
}

impl Rounds {
    /// A busy machine only ever adds time, so each case counts with its quickest round.
    fn least(&self, case: &str) -> f64 {
        self.0.get(case).into_iter().flatten().copied().fold(f64::NAN, f64::min)
    }
}

fn shown(figure: f64) -> String {
    let decimals = if figure >= 100.0 {
        0
    } else if figure >= 10.0 {
        1
    } else {
        2
    };
    format!("{figure:.decimals$}")
}
