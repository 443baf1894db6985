//! A real dedicated-server export, in which meshes are placeholders.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use buoyancy_tests::process::{TIME_LIMIT, run};
use buoyancy_tests::verdict::{excerpt, judge_messages};
use xtask::godot::export::export_server;
use xtask::godot::{PHYSICS_ENGINES, choose_physics};

use crate::shipping::new_project;
use crate::stage::Stage;

/// A pyramid on its tip, 1 m high, under a deck of 3 by 6 m. It holds 6 m³.
const CORNERS: [[f32; 3]; 5] =
    [[0.0, -1.0, 0.0], [-1.5, 0.0, -3.0], [1.5, 0.0, -3.0], [1.5, 0.0, 3.0], [-1.5, 0.0, 3.0]];
const FACES: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 1], [1, 3, 2], [1, 4, 3]];

const GLTF: &str = r#"{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
"nodes": [{"name": "Hull", "mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 18, "type": "VEC3",
    "min": [-1.5, -1, -3], "max": [1.5, 0, 3]}],
"bufferViews": [{"buffer": 0, "byteLength": 216}], "buffers": [{"uri": "boat.bin", "byteLength": 216}]}"#;

/// Each way that a mesh gets into a game: built into a scene, imported, inside an imported scene, and kept.
const SCENE: &str = r#"[gd_scene format=3]
[ext_resource type="Script" path="res://level.gd" id="1"]
[ext_resource type="ArrayMesh" path="res://boat.obj" id="2"]
[ext_resource type="PackedScene" path="res://boat.gltf" id="3"]
[ext_resource type="ArrayMesh" path="res://kept.obj" id="4"]
[sub_resource type="BoxMesh" id="5"]
size = Vector3(2, 1, 3)
[node name="Level" type="Node3D"]
script = ExtResource("1")
[node name="BuiltIn" type="MeshInstance3D" parent="."]
mesh = SubResource("5")
[node name="Imported" type="MeshInstance3D" parent="."]
mesh = ExtResource("2")
[node name="Scene" parent="." instance=ExtResource("3")]
[node name="Kept" type="MeshInstance3D" parent="."]
mesh = ExtResource("4")
"#;

/// The boats are made in play, and their collision shapes are far too small to float them.
const SCRIPT: &str = r#"extends Node3D
func _ready():
	var boats = get_children().map(add_boat)
	add_child(BuoyancyWater.new())
	for i in 900:
		await get_tree().physics_frame
	for boat in boats:
		print("MESH: ", boat.find_children("*", "MeshInstance3D", true, false)[0].mesh.get_class())
		print("BOAT: %.2f m3, %.2f wet; hull %d" % [boat.get_hull_volume(), boat.get_submerged_volume(), hash(boat.get_hull_faces())])
	get_tree().quit()
func add_boat(model):
	var boat = BuoyantBody.new()
	model.owner = null
	model.reparent(boat, false)
	boat.add_child(CollisionShape3D.new())
	boat.get_child(1).shape = BoxShape3D.new()
	boat.lift_model = BuoyantBody.LIFT_HULL
	boat.hull_mesh = NodePath(model.name)
	boat.mass = 3000
	add_child(boat)
	boat.position.x = 10 * get_children().filter(func(node): return node is BuoyantBody).size()
	return boat
"#;

pub fn floats_models_as_the_game_does(stage: &Stage) -> Result<()> {
    let (godot, project) = (stage.godot()?, new_project(stage, "a server")?);
    let vertices = CORNERS.map(|[x, y, z]| format!("v {x} {y} {z}\n")).concat();
    let obj = vertices + &FACES.map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1)).concat();
    let corners = FACES.as_flattened().iter().flat_map(|&corner| CORNERS[corner]);
    fs::write(project.join("boat.bin"), corners.flat_map(f32::to_le_bytes).collect::<Vec<_>>())?;
    for (name, text) in [
        ("boat.obj", &obj[..]),
        ("kept.obj", &obj),
        ("boat.gltf", GLTF),
        ("level.tscn", SCENE),
        ("level.gd", SCRIPT),
    ] {
        fs::write(project.join(name), text)?;
    }
    godot.import(&project)?;
    let in_game = lines(&play(godot.command(&project))?, "BOAT: ");
    let is_right = |boat: &String| boat.starts_with("6.00 m3, 3.00 wet");
    ensure!(in_game.len() == 4 && in_game.iter().all(is_right), "the game has {in_game:?}");

    let folder = stage.project("exported server")?;
    let (program, log) = export_server(godot, &project, &folder, &["res://kept.obj"])?;
    judge_messages(&log)?;
    for (_, engine) in PHYSICS_ENGINES {
        choose_physics(program.parent().unwrap_or(&folder), engine)?;
        let log = play(godot.game_command(&program))?;
        let is_stripped =
            lines(&log, "MESH: ") == ["PlaceholderMesh", "PlaceholderMesh", "PlaceholderMesh", "ArrayMesh"];
        ensure!(is_stripped, "the meshes are not stripped as the preset says\n{}", excerpt(&log));
        ensure!(lines(&log, "BOAT: ") == in_game, "the game has {in_game:?}\n{}", excerpt(&log));
    }
    Ok(())
}

fn play(mut game: Command) -> Result<String> {
    game.args(["--headless", "--fixed-fps", "60"]);
    let log = run(game, TIME_LIMIT)?;
    judge_messages(&log)?;
    Ok(log)
}

fn lines(log: &str, prefix: &str) -> Vec<String> {
    log.lines().filter_map(|line| line.strip_prefix(prefix)).map(str::to_owned).collect()
}
