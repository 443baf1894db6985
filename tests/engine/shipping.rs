//! The zip, from an empty project to an exported game.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Result, ensure};
use xtask::files;
use xtask::godot::export::export;
use xtask::godot::{PHYSICS_ENGINES, choose_physics};

use crate::stage::{Stage, TIME_LIMIT, run};
use crate::verdict::{excerpt, judge_messages};

/// The README's steps for a crate, as the editor saves them.
const SCENE: &str = r#"[gd_scene format=3]
[ext_resource type="Script" path="res://level.gd" id="1"]
[ext_resource type="BuoyancyDragPreset" path="res://addons/buoyancy/presets/crate.tres" id="2"]
[sub_resource type="BoxShape3D" id="3"]
[node name="Level" type="Node3D"]
script = ExtResource("1")
[node name="Water" type="BuoyancyWater" parent="."]
[node name="Crate" type="BuoyantBody" parent="."]
mass = 200.0
rest_depth = 0.1
drag_preset = ExtResource("2")
[node name="Shape" type="CollisionShape3D" parent="Crate"]
shape = SubResource("3")
"#;
const SCRIPT: &str = r#"extends Node3D
func _ready():
	await get_tree().create_timer(10.0).timeout
	print("DRY: %d%%" % roundi(100 * ($Crate.position.y + 0.5)))
	get_tree().quit()
"#;
const PROJECT: &str = "config_version=5\n[application]\nrun/main_scene=\"res://level.tscn\"\n";

pub fn the_zip_floats_a_crate_in_an_exported_game(stage: &Stage) -> Result<()> {
    let (godot, scratch) = (stage.godot()?, tempfile::tempdir()?);
    let (zip, project) = (scratch.path().join("addon.zip"), scratch.path().join("a game"));
    xtask::package::package(&zip)?;
    zip::ZipArchive::new(File::open(&zip)?)?.extract(&project)?;
    check_contents(&project)?;
    for (name, text) in [("level.tscn", SCENE), ("level.gd", SCRIPT), ("project.godot", PROJECT)] {
        fs::write(project.join(name), text)?;
    }

    let mut first_start = godot.command(&project);
    first_start.args(["--headless", "--editor", "--quit-after", "300"]);
    stage.isolate(&mut first_start)?;
    judge_messages(&run(first_start, TIME_LIMIT)?)?;

    let floats = |mut game: std::process::Command| {
        game.args(["--headless", "--fixed-fps", "60"]);
        let log = run(game, TIME_LIMIT)?;
        ensure!(log.contains("DRY: 40%"), "the crate does not rest 0.1 m deep\n{}", excerpt(&log));
        judge_messages(&log)
    };
    floats(godot.command(&project))?;
    let (game, log) = export(godot, &project, &scratch.path().join("game"))?;
    judge_messages(&log)?;
    for (_, engine) in PHYSICS_ENGINES {
        choose_physics(game.parent().unwrap_or(scratch.path()), engine)?;
        floats(std::process::Command::new(&game))?;
    }
    Ok(())
}

fn check_contents(project: &Path) -> Result<()> {
    let addon = Path::new(xtask::addon::ADDON_DIR);
    let listed = files::list(project, &[])?;
    let strays: Vec<_> = listed
        .iter()
        .filter(|file| !file.starts_with(addon) || file.to_string_lossy().contains("test"))
        .collect();
    ensure!(strays.is_empty(), "the zip holds {strays:?}");
    for file in [
        "LICENSE",
        "icons/BuoyantBody.svg",
        "shaders/waves.gdshaderinc",
        "presets/boat.tres",
        "waves/storm.tres",
    ] {
        ensure!(listed.contains(&addon.join(file)), "the zip lacks {file}");
    }
    let notices = fs::read_to_string(project.join(addon).join("THIRD_PARTY_NOTICES.txt"))?;
    ensure!(
        ["godot-core", "MPL-2.0", "glam", "Apache License"].iter().all(|name| notices.contains(name)),
        "a notice is missing"
    );
    if cfg!(target_os = "linux") {
        let needed =
            xtask::glibc::newest_needed(&fs::read(project.join(addon).join(xtask::addon::library_path()))?)?;
        ensure!(needed <= (2, 31), "the library needs glibc {needed:?}");
    }
    Ok(())
}
