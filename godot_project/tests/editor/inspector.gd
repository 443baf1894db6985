@tool
extends "../support/editor_case.gd"
## Warnings, fields and saving, in the real editor.


func test_warnings_give_cause_and_remedy():
	var level = Node3D.new()
	add(make_body(), {name = "Crate"}, level)
	add(Node.new(), {name = "Plain"}, level)
	level = await edit(level)
	var crate = level.get_node("Crate")
	check_warning(crate, ["no water", "Add a BuoyancyWater"])
	add(BuoyancyWater.new(), {}, level)
	check_warning(crate, [])
	for row in [
		["water_height_node", ^"../Lake", ["../Lake", "leads to no node", "Pick"]],
		["water_height_node", ^"../Plain", ["not a Node3D"]],
		["floaters", [^"Bow"], ["Bow", "leads to no node", "Pick a Marker3D"]],
		["floaters", [^".."], ["does not move with the body"]],
		["rest_depth", 0.6, ["whole body will be under water", "below 0.50 m"]],
		["mass", 400.0, ["whole body will be under water", "Set rest_depth"]],
		["max_depth", 0.1, ["will sink", "Raise floating_power or max_depth"]],
		["air_drag", -1.0, ["air_drag is -1", "acts as 0"]],
		["custom_integrator", true, ["Turn it off"]],
	]:
		var before = crate.get(row[0])
		crate.set(row[0], row[1])
		check_warning(crate, row[2])
		crate.set(row[0], before)


func test_a_boat_in_its_own_scene_has_no_warning():
	check_warning(await edit(make_body(Vector3.ONE, corners(0.5, 0, 0.5))), [])


func test_fields_are_hidden_or_read_only_when_they_do_not_apply():
	var body = await edit(make_body())
	for property in ["linear_damp", "linear_damp_mode", "angular_damp", "angular_damp_mode"]:
		check(usage(body, property) & PROPERTY_USAGE_READ_ONLY, property + " is read-only")
	for row in [
		["rest_depth", 0.2, "floating_power"], ["drag_preset", BuoyancyDragPreset.new(), "air_drag"]
	]:
		check(usage(body, row[2]) & PROPERTY_USAGE_EDITOR, row[2] + " is shown")
		body.set(row[0], row[1])
		check(not usage(body, row[2]) & PROPERTY_USAGE_EDITOR, row[2] + " is hidden")
		check(usage(body, row[2]) & PROPERTY_USAGE_STORAGE, row[2] + " is still saved")


func test_nothing_simulates_and_saving_changes_nothing():
	var level = Node3D.new()
	add(make_body(Vector3.ONE, corners(0.5, 0, 0.5)), {name = "Crate", rest_depth = 0.2}, level)
	add(BuoyancyWater.new(), {name = "Sea", waves = make_waves([[5.0, 0.1, Vector2.UP]])}, level)
	level = await edit(level)
	var properties = func():
		var lines = Array(FileAccess.get_file_as_string(scene_path).split("\n"))
		return lines.filter(func(line): return not line.begins_with("["))
	var before = properties.call()
	await wait(0.5)
	EditorInterface.save_scene_as(scene_path, false)
	check_equal(properties.call(), before, "the saved properties")
	check_equal(level.get_node("Sea").time, 0.0, "the clock")
	check(not level.get_node("Crate").is_in_water(), "the crate has had no tick")
