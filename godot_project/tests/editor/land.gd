@tool
extends "../support/readout_case.gd"
## Shelters, seabeds and rivers in the editor.

const Land = preload("../support/land_case.gd")


func edit_level():
	var root = Node3D.new()
	add(Land.beach(0.1, 60), {name = "Beach"}, root)
	add(BuoyancyWater.new(), {name = "Sea", waves = Land.swell(0.25), seabed = ^"../Beach"}, root)
	var shelter = {name = "Shelter", size = Vector2(2, 2), falloff = 1, wave_scale = 0.9}
	add(BuoyancyShelter.new(), shelter, root)
	var curve = Land.curve_through([Vector3(0, 9, 50), Vector3(40, 8, 50)])
	add(BuoyancyRiver.new(), {name = "River", curve = curve}, root)
	return await edit(root)


func test_edits_show_at_once_and_a_shelters_handles_are_dragged():
	var level = await edit_level()
	var sea = level.get_node("Sea")
	var river = level.get_node("River")
	var shelter = level.get_node("Shelter")
	var before = saved()
	for node in [sea, river, shelter]:
		check_warning(node, [])
		var plugins = node.get_gizmos().map(func(gizmo): return gizmo.get_plugin().get_class())
		check("BuoyancyGizmos" in plugins, "%s has a gizmo" % node.name)
	await wait(0.5)
	check_equal(sea.get_water_height(Vector3(5, 0, 9)), 0.0, "the waves on the beach")
	check_equal(saved(), before, "the scene once it has been drawn")
	level.get_node("Beach").get_child(0).position.y -= 5
	await wait(0.8)
	check(sea.get_water_height(Vector3(5, 0, 9)) > 0.2, "there are waves once the beach is lowered")

	river.curve.set_point_position(1, Vector3(40, 11, 50))
	check_near(
		river.get_water_height(Vector3(20, 9, 50)), 10.0, 0.001, "the dragged river's height"
	)
	check_warning(river, ["uphill"])

	await drag_handle(shelter, Vector3(-1, 0, 0), Vector3(-1.5, 0, 0))
	await drag_handle(shelter, Vector3(2.5, 0, 0), Vector3(2, 0, 0))
	check_equal([shelter.size, shelter.falloff], [Vector2(3, 2), 0.5], "the size and the falloff")
	await use_shortcut(KEY_Z, false)
	check_equal(shelter.falloff, 1.0, "the falloff after an undo")

	var status = GDExtensionManager.reload_extension("res://addons/buoyancy/buoyancy.gdextension")
	check_equal(status, GDExtensionManager.LOAD_STATUS_OK, "a hot reload")
	await wait(1.0)
	check_equal(sea.get_water_height(Vector3(19, 0, 9)) > 0.0, true, "the waves after that")
	check_near(river.get_water_height(Vector3(20, 9, 50)), 10.0, 0.001, "the river after that")
