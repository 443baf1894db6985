extends "../support/case.gd"
## Wakes and ripples, as queries and other bodies feel them.

const MODELS = [BuoyantBody.LIFT_FLOATERS, BuoyantBody.LIFT_HULL]


func add_wake(boat, properties = {}):
	return add(BoatWake.new(), properties.merged({name = "Wake"}), boat)


func add_towed(properties = {}):
	var boat = add_raft(properties.merged({freeze = true}))
	add_wake(boat)
	return boat


## Twice the mean distance between the zeros of the surface, from `from` to `to` metres astern.
func wavelength_astern(water, boat, from, to):
	var zeros = []
	var last = 0.0
	for i in 1000:
		var behind = lerpf(from, to, i / 1000.0)
		var height = water.get_water_height(boat.position + Vector3(0, 0, behind))
		if height * last < 0:
			zeros.append(behind)
		last = height
	return 2 * (zeros[-1] - zeros[0]) / (zeros.size() - 1) if zeros.size() > 1 else 0.0


func test_transverse_waves_follow_the_speed_through_the_water():
	for row in [[MODELS[0], 60, 3.0, 0.0], [MODELS[1], 30, 2.0, 1.0], [MODELS[1], 240, 5.0, 0.0]]:
		await set_tick_rate(row[1])
		var water = add_water({current = Vector3(0, 0, row[3])})
		var boat = add_towed({lift_model = row[0]})
		await tow(boat, Vector3(0, 0, row[3] - row[2]), 13)
		var expected = TAU * row[2] * row[2] / GRAVITY
		var found = wavelength_astern(water, boat, 1, 1 + 1.4 * expected)
		check_near(found, expected, 0.02 * expected, "their length at %s m/s" % row[2])
		var outside = boat.position + Vector3(12 * tan(deg_to_rad(22)), 0, 10)
		check_equal(water.get_water_height(outside), 0.0, "the height outside the wedge")
		clear()


func test_a_boat_that_moves_on_slow_frames_has_the_same_wake():
	var water = add_water()
	var boat = add_towed()
	for i in 300:
		await ticks(3)
		boat.position.z -= 3 * 8.0 / 60
	var expected = TAU * 64 / GRAVITY
	check_near(wavelength_astern(water, boat, 1, 50), expected, 0.1 * expected, "their length")


func test_the_height_follows_the_hull_from_a_duck_to_a_ship():
	await set_tick_rate(30)
	var slopes = []
	for length in [0.3, 300.0]:
		var water = add_water()
		var size = Vector3(0.15, 0.1, 1) * length
		var boat = add_hull([box(size)], {relative_density = 0.5, freeze = true})
		add_wake(boat)
		await tow(boat, Vector3(0, 0, -0.3 * sqrt(GRAVITY * length)), 5 * sqrt(length))
		var highest = 0.0
		for i in 400:
			var place = boat.position + Vector3(0.02 * (i % 20), 0, 0.5 + 0.002 * i) * length
			highest = maxf(highest, water.get_water_height(place))
		check_between(highest / length, 0.002, 0.03, "a wave's height, in lengths of %s m" % length)
		slopes.append(highest / length)
		clear()
	check_near(slopes[0], slopes[1], 0.1 * slopes[1], "the duck's, by Froude's law")


func test_a_passing_boat_wakes_a_sleeper_and_rocks_it_and_all_goes_still():
	for model in MODELS:
		var water = add_water()
		var dinghy = add_hull(dinghy_planks(), {mass = 120, position = Vector3(5, -0.03, -25)})
		var far_off = add_raft({position = Vector3(60, 0.25, -25)})
		await seconds(6)
		check(dinghy.sleeping and far_off.sleeping, "both sleep at first")
		var boat = add_motor_boat({lift_model = model, mass = 700})
		add_wake(boat)
		boat.get_node("Thruster").throttle = 1
		var roll = await peak(16, func(): return tilt_degrees(dinghy))
		check_between(roll, 1, 15, "the dinghy's roll")
		check(far_off.sleeping, "one that the wake does not reach sleeps on")
		boat.free()
		await seconds(18)
		check_equal(highest_astern(water, dinghy), 0.0, "the waves that are left")
		check_between(tilt_degrees(dinghy), 0, 0.1, "the dinghy's roll afterwards")
		clear()


func test_a_boat_is_not_driven_by_its_own_wake():
	for model in MODELS:
		for throttle in [0.35, 1.0]:
			var runs = []
			for has_wake in [false, true]:
				var water = add_water()
				var boat = add_motor_boat({lift_model = model})
				boat.get_node("Thruster").throttle = throttle
				if has_wake:
					add_wake(boat, {wave_scale = 3})
				await seconds(15)
				runs.append(boat.position)
				check_equal(
					highest_astern(water, boat) > 0.005, has_wake, "whether there are waves"
				)
				clear()
			check_near(runs[1], runs[0], 0.002, "its place with a wake")


func test_a_wake_outlasts_a_pause_a_new_time_and_a_shift_of_the_origin():
	var water = add_water()
	var boat = add_towed()
	await tow(boat, Vector3(0, 0, -3), 6)
	get_tree().paused = true
	await ticks(2)
	var before = highest_astern(water, boat)
	check_between(before, 0.01, 0.2, "the wake")
	await seconds(30)
	water.time = 5000
	var offset = Vector3(900, 0, -300)
	water.position += offset
	boat.position += offset
	water.shift_origin(offset)
	check_near(highest_astern(water, boat), before, 0.001, "the wake afterwards")
	await get_tree().process_frame
	get_tree().paused = false
	await tow(boat, Vector3(0, 0, -3), 3)
	check_near(highest_astern(water, boat), before, 0.15 * before, "the wake as it goes on")


func test_a_wake_stays_on_its_own_water_and_does_no_harm_on_others():
	var sea = add_water()
	var lake = add_water({position = Vector3(0, 10, 0), size = Vector2(80, 80), depth = 3})
	var boat = add_towed({position = Vector3(0, 10.25, 0)})
	await tow(boat, Vector3(0, 0, -3), 6)
	check(highest_astern(lake, boat) > 0.01, "it is on the lake")
	check_equal(highest_astern(sea, boat), 0.0, "the waves on the sea below")
	clear()
	add_level()
	boat = add_towed()
	await tow(boat, Vector3(0, 0, -8), 1)
	check(boat.get_node("Wake").get_spray_strength() > 0.3, "a plain level still gives spray")


func test_scripts_read_the_strengths_whatever_is_drawn():
	for model in MODELS:
		add_water()
		var boat = add_motor_boat({lift_model = model, position = Vector3(0, 2, 0)})
		var wake = add_wake(boat, {spray = 0, foam = 0, wave_scale = 0})
		var read = func():
			return Vector3(
				wake.get_spray_strength(), wake.get_slam_strength(), wake.get_wash_strength()
			)
		check_between(await peak(2, wake.get_slam_strength), 0.5, 1, "the slam of a fall")
		await seconds(8)
		check_equal(read.call(), Vector3.ZERO, "the strengths at rest")
		check(boat.sleeping, "it sleeps as one with no wake does")
		boat.get_node("Thruster").throttle = 1
		await seconds(6)
		check_between(read.call().x, 0.2, 1, "the spray under way")
		check_between(read.call().z, 0.2, 1, "the wash under way")
		check_equal(highest_astern(get_child(0), boat), 0.0, "the waves at a scale of 0")
		clear()


func test_a_ripple_spreads_and_wakes_a_sleeper():
	var water = add_water()
	var raft = add_raft({position = Vector3(6, 0.25, 0)})
	await seconds(4)
	check(raft.sleeping, "it sleeps at first")
	water.add_ripple(Vector3(0, 7, 0), 2, 0.5)
	check_near(water.get_water_height(Vector3.ZERO), 0.5, 0.001, "the hump")
	check(water.is_point_submerged(Vector3(0, 0.4, 0)), "a point within it is wet")
	check(water.get_water_normal(Vector3(1, 0, 0)).x > 0.1, "its side slopes")
	check_between(await peak(6, func(): return tilt_degrees(raft)), 1, 15, "the raft's roll")
	await seconds(25)
	check(raft.sleeping, "it sleeps again")
	water.add_ripple(Vector3(99, 0, 0), 0.1, 50)
	check_near(water.get_water_height(Vector3(99, 0, 0)), 0.1, 0.001, "a hump that is too steep")
	for cause in ["radius is 0", "height is NaN", "position is"]:
		expect_message(["BuoyancyWater", "add_ripple did nothing", cause])
	for row in [[Vector3.ZERO, 0, 1], [Vector3.ZERO, 1, NAN], [Vector3.INF, 1, 1]]:
		water.callv("add_ripple", row)
	check_equal(water.get_water_height(Vector3.ZERO), 0.0, "the height after bad ones")


func test_only_the_fall_of_a_body_with_a_wake_is_felt():
	for has_wake in [true, false]:
		var water = add_water()
		var crate = add_crate({mass = 300, rest_depth = 0.1, position = Vector3(0, 2, 0)})
		if has_wake:
			add_wake(crate)
		var rings = await peak(4, func(): return water.get_water_height(Vector3(2, 0, 0)))
		check_between(rings, 0.005 if has_wake else 0.0, 0.1 if has_wake else 0.0, "its rings")
		clear()


func test_one_boat_too_many_is_told_once():
	var water = add_water()
	var fleet = add(Node3D.new())
	for i in 34:
		add_towed({name = "Boat%d" % i, position = Vector3(30 * i, 0.25, 0)}).reparent(fleet)
	expect_message(["Boat32", "32 boats", "Disabled"])
	await tow(fleet, Vector3(0, 0, -3), 5)
	var with_wakes = fleet.get_children().filter(func(boat): return highest_astern(water, boat) > 0)
	check_equal(with_wakes.size(), 32, "the wakes")
	var fast = add_towed({name = "Fast", position = Vector3(-30, 0.25, 0)})
	tow(fleet, Vector3(0, 0, -3), 3)
	await tow(fast, Vector3(0, 0, -7), 3)
	check(highest_astern(water, fast) > 0.005, "a much faster boat gets one")


func test_boats_that_go_nowhere_in_waves_make_no_wake():
	var waves = load("res://addons/buoyancy/waves/choppy.tres")
	var waters = [0, 50].map(
		func(y): return add_water({waves = waves, position = Vector3.DOWN * y})
	)
	var boat = add_towed()
	await seconds(8)
	var heights = waters.map(highest_astern.bind(boat))
	check_near(heights[0], heights[1], 1e-5, "the waves beside it, and those of an empty sea")
