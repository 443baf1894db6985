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


func test_a_body_leads_with_floaters_water_and_drag():
	var body = await edit(make_body())
	EditorInterface.inspect_object(body)
	await wait(0.3)
	var inspector = EditorInterface.get_inspector()
	var fields = inspector.find_children("*", "EditorProperty", true, false)
	var shown = fields.map(func(field): return String(field.get_edited_property()))
	# Two fields stand above the groups. With floaters, hull_mesh keeps the sea out of the boat.
	var leading = ["lift_model", "hull_mesh", "floaters", "rest_depth", "floating_power"]
	check_equal(shown.slice(0, leading.size()), leading, "the first fields")
	var later = ["water_height_node", "drag_preset", "underwater_drag", "windage", "mass"]
	check_equal(shown.filter(func(field): return field in later), later, "the order of the rest")
	var groups = ClassDB.class_get_property_list("BuoyantBody", true).filter(
		func(property): return property.usage & PROPERTY_USAGE_GROUP
	)
	var names = groups.map(func(group): return group.name)
	check_equal(names.slice(0, 3), ["Floaters", "Water", "Drag"], "the first groups")


func test_a_wake_warns_of_what_it_lacks():
	var level = Node3D.new()
	add(BoatWake.new(), {name = "Wake"}, add(make_body(), {name = "Crate"}, level))
	add(RigidBody3D.new(), {name = "Plain"}, level)
	add(BuoyancyWater.new(), {name = "Sea"}, level)
	level = await edit(level)
	var wake = level.get_node("Crate/Wake")
	check_warning(wake, [])
	check_warning(add(BoatWake.new(), {}, level), ["no body above"])
	var on_plain = add(BoatWake.new(), {}, level.get_node("Plain"))
	check_warning(on_plain, ["does not float", "float_mask"])
	level.get_node("Sea").float_mask = 1
	check_warning(on_plain, [])
	wake.get_parent().water_height_node = ^"../Plain"
	check_warning(wake, ["not a BuoyancyWater", "spray"])
	made(wake, {wave_scale = 0, foam = 0})
	add(BoatWake.new(), {}, wake.get_parent())
	check_warning(wake, ["more than one", "Remove"])


func test_nothing_simulates_and_saving_changes_nothing():
	var level = Node3D.new()
	add(make_body(Vector3.ONE, corners(0.5, 0, 0.5)), {name = "Crate", rest_depth = 0.2}, level)
	add(BuoyancyWater.new(), {name = "Sea", waves = make_waves([[5.0, 0.1, Vector2.UP]])}, level)
	level = await edit(level)
	var properties = func():
		var lines = Array(FileAccess.get_file_as_string(scene_path).split("\n"))
		return lines.filter(func(line): return not line.begins_with("["))
	var before = properties.call()
	EditorInterface.inspect_object(level.get_node("Sea"))
	await wait(0.3)
	var buttons = EditorInterface.get_inspector().find_children("*", "CheckButton", true, false)
	buttons.filter(func(button): return button.text == "Preview Waves")[0].button_pressed = true
	await wait(0.5)
	var undo = EditorInterface.get_editor_undo_redo()
	check(not undo.get_history_undo_redo(undo.get_object_history_id(level)).has_undo(), "no edit")
	EditorInterface.save_scene_as(scene_path, false)
	check_equal(properties.call(), before, "the saved properties")
	check_equal(level.get_node("Sea").time, 0.0, "the clock")
	check(not level.get_node("Crate").is_in_water(), "the crate has had no tick")
