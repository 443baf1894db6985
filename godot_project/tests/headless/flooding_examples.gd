extends "../support/played_case.gd"
## The ship that is shot at and the submarine, with injected input.


func click(scene, button, place):
	var pointer = scene.get_node("Orbit/Camera").unproject_position(place)
	var event = made(InputEventMouseButton.new(), {button_index = button, position = pointer})
	get_viewport().push_input(made(event, {pressed = true}), true)
	await ticks(2)


func test_a_ship_is_holed_patched_bailed_and_sunk():
	var scene = open("res://examples/flooding.tscn")
	var ship = scene.get_node("Ship")
	var hold = ship.get_node("MainHold")
	check(hold.get_capacity() > 10, "the hold is cut to the hull, which is derived for that")
	await seconds(2)
	await click(scene, MOUSE_BUTTON_LEFT, ship.to_global(Vector3(2, 0.8, 0)))
	for node in [ship, hold, hold.get_child(0)]:
		check_equal(node.get_setup_warnings(), PackedStringArray(), node.name + "'s warnings")
	await seconds(8)
	await click(scene, MOUSE_BUTTON_RIGHT, hold.get_child(0).global_position)
	var volume = hold.water_volume
	await seconds(1)
	check(volume > 0.5 and hold.water_volume == volume, "a patch stops the water at %s" % volume)
	await hold_key(KEY_SPACE, 6)
	check_equal(hold.water_volume, 0.0, "the water after bailing")

	for z in [-2.9, -2.2, -0.6, 0.5, 1.8, 2.8]:
		await click(scene, MOUSE_BUTTON_LEFT, ship.to_global(Vector3(2, 0.8, z)))
	for i in 120:
		await seconds(1)
		if ship.position.y < -5:
			break
	await seconds(3)
	check("Sunk" in scene.get_node("Gauges").text, "the gauges tell that it has sunk")


func test_the_submarine_dives_drives_at_its_depth_and_surfaces():
	var scene = open("res://examples/submarine.tscn")
	var submarine = scene.get_node("Submarine")
	var cabin = submarine.get_node("Cabin")
	await hold_key(KEY_E, 2)
	await seconds(25)
	check_near(submarine.position.y, -6.0, 0.15, "its height")
	check(not scene.get_node("Water").is_point_submerged(cabin.global_position), "its cabin is dry")
	press_key(KEY_W)
	await hold_key(KEY_D, 12)
	press_key(KEY_W, false)
	check(submarine.position.x > 3 and submarine.position.z < -3, "it has turned to starboard")
	check_near(submarine.position.y, -6.0, 0.5, "its height under way")
	await hold_key(KEY_SPACE, 3)
	await seconds(15)
	check_between(submarine.position.y, -0.9, -0.4, "its height at the surface")
