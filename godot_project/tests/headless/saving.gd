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
	for row in [
		[state.slice(0, 20), "cut short"],
		[PackedByteArray([9]) + state.slice(1), "format version 9"],
		[
			state.slice(0, 2) + PackedFloat32Array([NAN]).to_byte_array() + state.slice(6),
			"not finite"
		],
		[BoatSync.capture_state(water), "another kind"],
	]:
		expect_message(["restore_state", "Raft", row[1]])
		check(not BoatSync.restore_state(boat, row[0]), "it is refused")
	check_equal(BoatSync.capture_state(boat), state, "the boat's state")
	expect_message(["capture_state", "pass a BuoyantBody"])
	check(BoatSync.capture_state(null).is_empty(), "nothing is captured of nothing")


func test_without_a_connection_a_sync_changes_nothing():
	add_level()
	var raft = add_raft()
	add(BoatSync.new(), {snapshot_rate = 20}, raft)
	expect_message(["BoatSync", "not a BuoyantBody"])
	add(BoatSync.new())
	await seconds(4)
	check(raft.sleeping and not raft.freeze, "it floats and sleeps")
