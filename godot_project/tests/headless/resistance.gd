extends "../support/hull_case.gd"
## Hulls in a towing tank, with default coefficients. docs/accuracy.md gives the sources.


func check_drag(boat, speed, known, tolerance):
	var drag = await tow(boat, speed)
	check_near(drag / known, 1.0, tolerance, "the drag at %.2f m/s over %.4f N" % [speed, known])
	check_near(boat.get_resistance(speed) / drag, 1.0, 0.03, "the prediction over the tow")


func test_wigleys_hull_meets_the_drag_of_the_tank():
	add_level()
	var mesh = wigley(1.8)
	for row in [[0.41, 7.07], [0.45, 8.39], [0.5, 8.67], [0.6, 8.07], [0.8, 6.72]]:
		var speed = row[0] * sqrt(GRAVITY * 1.8)
		var known = row[1] * 1e-3 * 500 * speed ** 2 * 0.1488 * 1.8 ** 2
		await check_drag(add_boat(mesh, 0.1125, 0.06), speed, known, 0.2)


func test_a_yacht_is_easy_to_push_until_its_hull_speed():
	add_level()
	var mesh = yacht()
	for row in [[0.2, 214], [0.25, 393], [0.3, 679], [0.35, 1234], [0.4, 2741], [0.45, 5770]]:
		await check_drag(add_boat(mesh, 0.796, 0.7), row[0] * sqrt(GRAVITY * 10), row[1], 0.3)


func test_a_prism_planes_as_savitsky_says():
	add_level()
	var mesh = prism(6)
	for row in [
		[6, 1220, 5.52],
		[7, 1291, 5.56],
		[8, 1317, 5.28],
		[10, 1347, 4.42],
		[12, 1423, 3.62],
		[15, 1658, 2.73]
	]:
		var boat = add_boat(mesh, 0.24, 0, {mass = 1000, center_of_mass = Vector3(0, 0.45, 1)})
		await check_drag(boat, row[0], row[1], 0.2)
		check_near(trim_degrees(boat), row[2], 1.5, "the trim at %s m/s" % row[0])


func test_the_predicted_top_speed_is_reached():
	add_level()
	var planing = prism(6)
	for row in [[planing, 0.24, 4e3], [planing, 0.24, 4e4], [yacht(), 0.796, 2e4]]:
		var boat = add_boat(row[0], row[1], 0.45)
		add_outboard(boat, {power = row[2], diameter = 0.3})
		add(BoatRudder.new(), {area = 0.1, position = Vector3(0, -0.3, 2.5)}, boat)
		var predicted = boat.get_top_speed()
		await seconds(60)
		check_near(boat.get_forward_speed() / predicted, 1.0, 0.03, "the share of %s" % predicted)
		boat.free()


func test_floaters_meet_the_drag_of_their_preset():
	add_level()
	var boat = add_raft({drag_preset = BuoyancyDragPreset.builtin("boat")})
	for speed in [8, -3]:
		check_near(boat.get_resistance(speed), 0.3 * 400 * absf(speed), 1, "the drag")
	check_equal([boat.get_resistance(0), boat.get_top_speed()], [0.0, 0.0], "with no speed")
	add(BoatThruster.new(), {max_thrust = 960, position = Vector3(0, -0.45, 2)}, boat)
	add(
		BoatThruster.new(), {position = Vector3(0, -0.45, -2), rotation = Vector3.UP * PI / 2}, boat
	)
	var spare = add(Node3D.new(), {process_mode = PROCESS_MODE_DISABLED}, boat)
	add(BoatThruster.new(), {position = Vector3(0, -0.45, 2)}, spare)
	check_near(boat.get_top_speed(), 8.0, 0.1, "the top speed, by the one thruster that drives")
	expect_message(["Raft", "get_resistance", "NaN", "Pass -200 to 200"])
	check_equal([NAN, INF].map(boat.get_resistance), [0.0, 0.0], "the drag at no real speed")


func test_thrust_from_power_is_that_of_real_propellers():
	var water = add_water()
	var boat = add_motor_boat({freeze = true, mass = 1e4, position = Vector3(0, -3, 0)})
	var thruster = made(boat.get_node("Thruster"), {spool_time = 0, throttle = 1})
	# Watts, diameter, m/s, the Wageningen B series' newtons, and the tolerance.
	for row in [
		[45e3, 0.3, 0, 4164, 0.3],
		[45e3, 0.3, 5, 3629, 0.15],
		[45e3, 0.3, 15, 2228, 0.15],
		[20e3, 0.45, 0, 3646, 0.15],
		[20e3, 0.45, 4, 2714, 0.15],
		[1e6, 2.2, 6, 99300, 0.15]
	]:
		made(thruster, {power = row[0], diameter = row[1]})
		water.current = Vector3(0, 0, row[2])
		await ticks(2)
		check_near(-thruster.get_force().z / row[3], 1.0, row[4], "the share of %s N" % row[3])
	water.current = Vector3.ZERO
	made(thruster, {throttle = -1, reverse_share = 0.6})
	await ticks(2)
	var bollard_pull = (2000 * PI * 1.1 ** 2) ** (1.0 / 3) * 7e5 ** (2.0 / 3)
	check_near(thruster.get_force().z / bollard_pull, 0.6, 1e-3, "the share of thrust astern")
