extends "case.gd"
## Writes the files that headless/released.gd reads, with the library of the release that is being
## pinned. Run it on each physics engine:
## `godot --headless --fixed-fps 60 res://tests/runner.tscn -- PATH_OF_THIS_SCRIPT record`.

const Released = preload("../headless/released.gd")


func record():
	write("classes.json", Released.describe_classes())
	var level = make_level()
	var scene = PackedScene.new()
	scene.pack(level)
	ResourceSaver.save(scene, Released.FOLDER + "level.tscn")
	var preset = level.get_node("Boat").drag_preset
	FileAccess.open(Released.FOLDER + "preset.json", FileAccess.WRITE).store_line(preset.to_json())
	record_states(add(level))
	clear()
	await record_voyages()


func write(file, data):
	var text = JSON.stringify(data, "\t", true, true)
	FileAccess.open(Released.FOLDER + file, FileAccess.WRITE).store_line(text)


func make_level():
	var level = made(Node3D.new(), {name = "Level"})
	var look = {waves = BuoyancyWaves.new(), material = StandardMaterial3D.new()}
	add(BuoyancyWater.new(), look.merged({name = "Water"}), level)
	var boat = add(
		BuoyantBody.new(), {name = "Boat", drag_preset = BuoyancyDragPreset.new()}, level
	)
	add_shape(boat, box(RAFT_SIZE)).name = "Shape"
	add(
		MeshInstance3D.new(), {name = "Model", mesh = made(BoxMesh.new(), {size = RAFT_SIZE})}, boat
	)
	add(BoatThruster.new(), {name = "Thruster", position = Vector3(0, -0.6, 1.8)}, boat)
	add(BoatRudder.new(), {name = "Rudder", position = Vector3(0, -0.6, 2)}, boat)
	add(BoatSync.new(), {name = "Sync"}, boat)
	var player = add(CharacterBody3D.new(), {name = "Player"}, level)
	add(BoatRider.new(), {name = "Rider"}, player)
	for key in Released.SETTINGS:
		made(Released.holder(level, key), Released.SETTINGS[key])
	for node in level.find_children("*", "", true, false):
		node.owner = level
	return level


func record_states(level):
	var water = made(level.get_node("Water"), {time = Released.SAVED_TIME})
	water.shift_origin(Vector3(100, 0, -50))
	var boat = made(level.get_node("Boat"), {transform = Released.SAVED_POSE})
	made(boat, {linear_velocity = Released.SAVED_VELOCITY, angular_velocity = Released.SAVED_SPIN})
	var states = {heights = Released.SEA_POINTS.map(water.get_water_height)}
	states.body = BoatSync.capture_state(boat).hex_encode()
	states.water = BoatSync.capture_state(water).hex_encode()
	write("states.json", states)


func record_voyages():
	var known = FileAccess.get_file_as_string(Released.FOLDER + "voyages.json")
	var engines = JSON.parse_string(known) if known else {}
	var tracks = engines.get_or_add(ProjectSettings.get_setting("physics/3d/physics_engine"), {})
	var voyages = add(Released.Voyages.new())
	for voyage in Released.Voyages.TOLERANCES:
		tracks[voyage] = (await voyages.sail(voyage)).map(var_to_str)
	write("voyages.json", engines)
