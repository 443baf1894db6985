@tool
extends "../support/readout_case.gd"
## The read-out, the buttons and the gizmos.

var _level


func edit_raft(properties = {}):
	_level = Node3D.new()
	add(BuoyancyWater.new(), {name = "Sea", position = Vector3(0, 2, 0)}, _level)
	add(
		make_body(RAFT_SIZE),
		{name = "Raft", mass = 400, lift_model = BuoyantBody.LIFT_HULL}.merged(properties, true),
		_level
	)
	_level = await edit(_level)
	return await inspect(_level.get_node("Raft"))


func test_the_readout_and_the_warnings_follow_edits():
	var raft = await edit_raft()
	# GM = KB + BM - KG = 0.025 + 4 / (12 * 0.05) - 0.3.
	var titles = ["Draft", "Trim", "Heel", "Metacentric Height", "Spare Load"]
	check_equal(
		titles.map(figure), ["0.050 m", "level", "level", "6.39 m", "4400.0 kg"], "the figures"
	)
	check_warning(raft, [])
	raft.mass = 1
	check_warning(raft, ["default mass of 1 kg", "Set Mass for Draft"])
	raft.mass = 400
	raft.get_child(0).shape.size.z = 2
	await wait(0.5)
	check_equal(figure("Draft"), "0.100 m", "the draft of a shorter raft")
	made(
		raft,
		{
			center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM,
			center_of_mass = Vector3(0.1, 0, 0)
		}
	)
	await wait(0.5)
	check_equal(figure("Heel"), "1.9° to starboard", "the heel")
	raft.center_of_mass.y = 4
	check_warning(raft, ["will capsize", "Lower its centre of mass"])
	raft.mass = 2500
	check_warning(raft, ["will sink", "displaces only 2400.0 kg", "Lower the mass"])
	await wait(0.5)
	check_equal(readout().get_child(0).text, "Will sink", "the verdict")


func test_created_floaters_have_the_hulls_stiffness_and_survive_a_reload():
	await edit_raft()
	await press_undo_and_redo("Create Floaters from Shape")
	await press("Create Floaters from Shape")
	saved()
	var copy = ResourceLoader.load(scene_path, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	var raft = copy.get_node("Raft")
	check_equal(
		[raft.lift_model, raft.floaters.size(), raft.get_child_count()],
		[0, 4, 5],
		"the model and counts"
	)
	check_near(
		raft.get_node(raft.floaters[3]).position, Vector3(0.577, -0.3, 1.155), 0.003, "a floater"
	)
	var pose = raft.get_rest_pose()
	check_near(
		Vector3(pose.draft, pose.metacentric_height, pose.spare_load / 1000),
		Vector3(0.05, 6.392, 4.4),
		0.01,
		"its figures"
	)
	copy.free()


func test_the_mass_is_set_for_a_draft():
	var raft = await edit_raft()
	var floaters = {lift_model = 0, relative_density = 0.0, floaters = [^"Keel"]}
	add(Marker3D.new(), {name = "Keel", position = Vector3(0, -0.3, 0)}, raft).owner = _level
	for row in [[{}, 0.2, 1600.0], [{relative_density = 0.1}, 0.3, 2400.0]]:
		made(raft, row[0])
		await wait(0.3)
		readout().find_children("*", "SpinBox", true, false)[0].value = row[1]
		await press_undo_and_redo("Set Mass for Draft")
		check_near(raft.mass, row[2], 0.5, "the mass")
	made(
		raft,
		floaters.merged(
			{rest_depth = 0.1, center_of_mass_mode = 1, center_of_mass = Vector3(0, -0.5, 0)}
		)
	)
	await wait(0.3)
	readout().find_children("*", "SpinBox", true, false)[0].value = 0.25
	await press_undo_and_redo("Set Mass for Draft")
	check_equal([raft.mass, raft.rest_depth], [2000.0, 0.25], "the mass and the rest depth")


func test_the_body_is_moved_to_its_rest_pose():
	var raft = await edit_raft({position = Vector3(3, 9, 1), rotation = Vector3(0, 1, 0.3)})
	await press_undo_and_redo("Move to Rest Pose")
	check_near(raft.position, Vector3(3, 2.25, 1), 0.001, "its place")
	check_near(raft.rotation, Vector3(0, 1, 0), 0.001, "its rotation")


func test_every_node_has_a_gizmo_and_an_icon_and_saving_changes_nothing():
	var raft = await edit_raft({relative_density = 0.2})
	for part in [BoatThruster.new(), BoatRudder.new()]:
		add(part, {position = Vector3(0, 0.5, 2)}, raft).owner = _level
		check_warning(part, ["above the waterline", "m down"])
	var thruster = made(raft.get_child(1), {position = Vector3(0, -0.5, 2)})
	raft.lift_model = BuoyantBody.LIFT_FLOATERS
	check_warning(thruster, ["will hardly move", "drag preset"])
	var rigging = [BoatSail.new(), BoatOar.new(), BoatLine.new()]
	for part in rigging:
		add(part, {position = Vector3(1, 0.5, 0)}, raft).owner = _level
	check_warning(rigging[2], ["other_end is empty"])
	var post = add(
		Marker3D.new(), {position = rigging[2].global_position + Vector3(9, 0, 0)}, _level
	)
	post.owner = _level
	rigging[2].other_end = rigging[2].get_path_to(post)
	check_warning(rigging[2], [])
	# A catenary that is a tenth longer than its span dips by a fifth of that span.
	check_near(post.position.y - rigging[2].get_points()[24].y, 1.8, 0.01, "the line's dip")
	await wait(0.3)
	check_equal(rigging[2].length, 0.0, "the length of a line in the editor")
	var before = saved()
	EditorInterface.reload_scene_from_path(scene_path)
	await wait(1.0)
	check_equal(saved(), before, "the scene after opening and saving")
	var nodes = EditorInterface.get_edited_scene_root().find_children("*").filter(
		func(node): return node.get_class().begins_with("B")
	)
	check_equal([nodes.size(), nodes.all(has_our_gizmo)], [7, true], "the gizmos")
	var config = ConfigFile.new()
	config.load("res://addons/buoyancy/buoyancy.gdextension")
	for each in ClassDB.get_class_list():
		if (
			ClassDB.class_get_api_type(each) == ClassDB.API_EXTENSION
			and ClassDB.can_instantiate(each)
			and "Internal" not in each
		):
			check(
				load("res://addons/buoyancy/" + config.get_value("icons", each)) is Texture2D,
				each + " has an icon"
			)


func has_our_gizmo(node):
	return node.get_gizmos().any(
		func(gizmo): return gizmo.get_plugin().get_class() == "BuoyancyGizmos"
	)


func test_a_hot_reload_keeps_the_settings_and_the_tools():
	var raft = await edit_raft({drag_preset = BuoyancyDragPreset.builtin("boat")})
	_level.get_node("Sea").waves = make_waves([[5.0, 0.1, Vector2.UP]])
	var before = saved()
	for i in 2:
		var status = GDExtensionManager.reload_extension(
			"res://addons/buoyancy/buoyancy.gdextension"
		)
		check_equal(status, GDExtensionManager.LOAD_STATUS_OK, "the reload")
		await wait(1.0)
	check_equal(saved(), before, "the scene")
	check(has_our_gizmo(raft), "the gizmo is back")
	raft.mass = 800
	await wait(0.5)
	check_equal(figure("Draft"), "0.100 m", "the draft")


func test_a_waters_handle_is_dragged_and_undone():
	await edit_raft()
	var water = made(_level.get_node("Sea"), {size = Vector2(2, 2), position = Vector3.ZERO})
	await drag_handle(water, Vector3(-1, 0, 0), Vector3(-2, 0, 0))
	check_equal(water.size, Vector2(4, 2), "the size")
	await use_shortcut(KEY_Z, false)
	check_equal(water.size, Vector2(2, 2), "the size after an undo")
