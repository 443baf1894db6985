extends "../support/case.gd"
## Capturing and restoring states.


func test_a_restored_voyage_goes_the_same_way():
	for model in [BuoyantBody.LIFT_FLOATERS, BuoyantBody.LIFT_HULL]:
		var water = add_water(
			{waves = load("res://addons/buoyancy/waves/choppy.tres"), current = Vector3.RIGHT}
		)
		var boat = add_raft({lift_model = model, linear_velocity = Vector3(0, 0, -3)})
		await seconds(3)
		var states = [water, boat].map(BoatSync.capture_state)
		check(states[1].size() <= 64, "a body's state is small")
		await seconds(3)
		var expected = boat.position
		clear()
		var copies = [add_water(), add_raft({lift_model = model})]
		await seconds(3)
		for i in 2:
			check(BoatSync.restore_state(copies[i], states[i]), "it is restored")
		await seconds(3)
		check_near(copies[1].position, expected, 0.05, "its place 3 s later")
		clear()


func test_a_winds_fetch_is_restored_and_so_is_its_absence():
	var waters = [0, 3000].map(
		func(fetch):
			return add_water(
				{waves = made(BuoyancyWaves.new(), {wind_speed = 9, wind_fetch = fetch})}
			)
	)
	var states = waters.map(BoatSync.capture_state)
	for i in 2:
		BoatSync.restore_state(waters[i], states[1 - i])
	check_equal(
		waters.map(func(water): return water.waves.wind_fetch), [3000.0, 0.0], "the fetches"
	)
	var expected = 0.0016 * 9 * sqrt(3000 / GRAVITY)
	check_near(waters[0].waves.get_significant_height(), expected, 0.001, "JONSWAP's height")


func test_a_bad_state_is_refused_with_its_cause():
	var water = add_water()
	var boat = add_raft()
	var state = BoatSync.capture_state(boat)
	var nan = PackedFloat32Array([NAN]).to_byte_array()
	var moored = add_raft({name = "Moored", position = berth()})
	var flipped = BoatSync.capture_state(moored)
	flipped[2] ^= 1
	expect_message(["restore_state", "Moored", "damaged"])
	check(not BoatSync.restore_state(moored, flipped), "one flipped bit is refused")
	for row in [
		[state.slice(0, 20), "cut short"],
		[PackedByteArray([9]) + state.slice(1), "format version 9"],
		[PackedByteArray([1, 0]) + nan + state.slice(6, -4), "not finite"],
		[BoatSync.capture_state(water), "another kind"],
	]:
		expect_message(["restore_state", "Raft", row[1]])
		check(not BoatSync.restore_state(boat, row[0]), "it is refused")
	check_equal(BoatSync.capture_state(boat), state, "the boat's state")
	expect_message(["capture_state", "pass a BuoyantBody"])
	check(BoatSync.capture_state(null).is_empty(), "nothing is captured of nothing")


func test_a_save_holds_ties_leaks_and_pumps_but_no_throttle():
	add_water()
	var posts = ["East", "West"].map(func(post): return add(Marker3D.new(), {name = post}))
	posts[1].position.x = -6
	var boat = add_motor_boat({lift_model = BuoyantBody.LIFT_HULL})
	var hold = add(BoatCompartment.new(), {pump_rate = 0.002}, boat)
	var leak = add(BoatLeak.new(), {area = 0.003}, hold)
	var line = add(BoatLine.new(), {other_end = posts[1].get_path(), length = 8}, boat)
	boat.get_node("Thruster").throttle = 1
	var state = BoatSync.capture_state(boat)
	hold.pump_rate = 0
	leak.area = 0
	line.other_end = posts[0].get_path()
	boat.get_node("Thruster").throttle = 0
	check(BoatSync.restore_state(boat, state), "it is restored")
	check_equal(
		[
			hold.pump_rate,
			leak.area,
			line.get_node(line.other_end),
			boat.get_node("Thruster").throttle
		],
		[0.002, 0.003, posts[1], 0.0],
		"the pump, the leak, the line's end and the throttle"
	)


func test_a_state_of_version_1_with_water_a_sail_and_a_line_opens_whole():
	add_water()
	var boat = add_raft({lift_model = BuoyantBody.LIFT_HULL})
	var hold = add(BoatCompartment.new(), {pump_rate = 0.002}, boat)
	var sail = add(BoatSail.new(), {auto_trim = false}, boat)
	var post = add(Marker3D.new(), {position = Vector3(9, 0, 0)})
	var line = add(BoatLine.new(), {other_end = post.get_path()}, boat)
	var singles = func(values): return Array(PackedFloat32Array(values).to_byte_array())
	# Written out by hand from docs/architecture.md. No id matches, so the parts go by their order.
	var bytes = [1, 4] + singles.call([5, 0.25, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0])
	bytes += [1, 0] + Array(PackedFloat64Array([0.125]).to_byte_array()) + [1]
	bytes += [2, 0, 0, 4] + singles.call([0.5, 0.25, -0.125, 1])
	bytes += [0, 2, 7] + singles.call([12, 0, 0, 12, 4, 0, 0])
	check(BoatSync.restore_state(boat, PackedByteArray(bytes)), "it is restored")
	check_equal(
		[boat.position.x, hold.water_volume, sail.hoist, sail.sheet, sail.get_angle(), line.length],
		[5.0, 0.125, 0.5, 0.25, -0.125, 12.0],
		"what it holds"
	)
	await ticks(2)
	check_equal(
		[hold.pump_rate, sail.auto_trim, line.is_tied()], [0.002, false, true], "what it lacks"
	)


func test_without_a_connection_a_sync_changes_nothing():
	add_level()
	var raft = add_raft()
	add(BoatSync.new(), {snapshot_rate = 20}, raft)
	expect_message(["BoatSync", "not a BuoyantBody"])
	add(BoatSync.new())
	await seconds(4)
	check(raft.sleeping and not raft.freeze, "it floats and sleeps")
