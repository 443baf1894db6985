extends "../support/played_case.gd"
## The first sample and the examples, as they are shipped.


func test_the_player_boards_heels_the_boat_jumps_and_swims_back():
	var scene = open("res://examples/first_boat.tscn")
	var boat = scene.get_node("Boat")
	var player = scene.get_node("Player")
	await seconds(1)
	check_equal(boat.get_setup_warnings(), PackedStringArray(), "the boat's warnings")
	scene.get_node("Water").waves = null
	await walk_to(player, func(): return boat.to_global(Vector3(0, 0, 0.2)))
	await seconds(5)
	check_equal(player.rider.get_boat(), boat, "the player's boat")
	check_near(-boat.to_global(Vector3(0, 0, 0.2)).y, 0.14 * 480 / 400, 0.003, "the draft")
	await walk_to(player, func(): return boat.to_global(Vector3(-0.5, 0, 0.2)))
	await seconds(4)
	check_between(rad_to_deg(asin(boat.global_basis.x.y)), 2, 5, "the heel to port")
	check("Draft  168 mm\nHeel  3." in scene.gauges.text, scene.gauges.text)

	var standing = player.position.y
	press_key(KEY_SPACE)
	check_between(await peak(0.5, func(): return player.position.y) - standing, 0.6, 1, "the jump")
	press_key(KEY_SPACE, false)
	await walk_to(player, func(): return Vector3(-5, 0, 4))
	await seconds(2)
	check(player.is_swimming(), "the player swims")
	await walk_to(player, func(): return Vector3(0, 0, 4))
	await seconds(1)
	check_near(player.position.y, 0.6, 0.01, "the player's height on the jetty")


func test_keys_walk_and_the_stick_looks():
	var player = open("res://examples/first_boat.tscn").get_node("Player")
	var start = player.transform
	await hold_key(KEY_S, 0.25)
	check_near(start.inverse() * player.position, Vector3(0, 0, 0.75), 0.1, "a step back")
	tilt_stick(JOY_AXIS_RIGHT_X, Vector2.RIGHT)
	await seconds(0.4)
	check_near(start.basis.get_euler().y - player.rotation.y, 1.0, 0.1, "a turn to the right")


func test_the_examples_float_their_bodies():
	for example in ["two_lakes", "scripted_water", "shapes"]:
		var scene = open("res://examples/%s.tscn" % example)
		await seconds(30)
		for body in scene.find_children("*", "BuoyantBody"):
			check_equal(
				body.is_in_water(), body.name != "CaveCrate", "%s/%s is wet" % [example, body.name]
			)
			check_between(body.position.y, -1, 5, "its height")
		clear()


func test_the_arcade_boat_jumps_and_leans_into_a_turn():
	var boat = open("res://examples/arcade.tscn").get_node("MotorBoat")
	var heard = record_signals(boat)
	press_key(KEY_W)
	press_key(KEY_A)
	await seconds(3)
	press_key(KEY_A, false)
	check_between(await peak(30, func(): return tilt_degrees(boat)), 0, 50, "its tilt")
	check(heard.count("exited") > 2 and boat.get_forward_speed() > 12, "it is fast, and jumps")
	press_key(KEY_D)
	await seconds(4)
	check_between(-boat.basis.x.y, sin(0.2), sin(0.8), "its lean to starboard")
