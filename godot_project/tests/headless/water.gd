extends "../support/case.gd"
## BuoyancyWater and BuoyancyWaves: queries, the clock, and bodies in moving or bounded water.

const ROWS = [[12.0, 0.5, Vector2(3, 4), 1.0, 0.3], [5.0, 0.3, Vector2(-1, 0.2), 0.9, 2.0]]


## Where the water that rests at `rest` is, by the wave convention.
func displaced(rest, time):
	var point = Vector3(rest.x, 0, rest.y)
	for row in ROWS:
		var k = TAU / row[0]
		var direction = row[2].normalized()
		var angle = k * direction.dot(rest) - sqrt(GRAVITY * k) * time + row[4]
		var sideways = -direction * row[3] * row[1] * sin(angle)
		point += Vector3(sideways.x, row[1] * cos(angle), sideways.y)
	return point


func test_queries_follow_the_wave_convention():
	var water = add_water({waves = make_waves(ROWS), position = Vector3(7, 2, -3)})
	water.current = Vector3(1, 0, 0)
	for time in [0.0, 1.0, 864000.0]:
		water.time = time
		for rest in [Vector2.ZERO, Vector2(3.3, -8), Vector2(-20, 11)]:
			var point = displaced(rest, time)
			var above = point + Vector3.UP * 2
			check_near(water.get_water_height(point), above.y, 0.001, "the height")
			check_near(water.get_water_heights([point])[0], above.y, 0.001, "the batched height")
			var along_x = displaced(rest + Vector2(0.01, 0), time) - point
			var along_z = displaced(rest + Vector2(0, 0.01), time) - point
			var normal = along_z.cross(along_x).normalized()
			check_near(water.get_water_normal(point), normal, 0.01, "the normal")
			var velocity = (displaced(rest, time + 0.01) - displaced(rest, time - 0.01)) / 0.02
			check_near(
				water.get_water_velocity(above), velocity + water.current, 0.01, "the velocity"
			)
	check_near(
		water.get_water_velocity(Vector3(0, -30, 0)), water.current, 1e-4, "the deep velocity"
	)


func test_the_clock_follows_the_physics_and_is_not_saved():
	var water = add_water()
	await seconds(1)
	check_near(water.time, 1.0, 1e-9, "the time after a second")
	water.time = 864000.0
	await ticks(1)
	check_near(water.time, 864000.0 + 1 / 60.0, 1e-9, "a tick after ten days")
	water.time = 5.0
	get_tree().paused = true
	await seconds(1)
	await get_tree().process_frame
	get_tree().paused = false
	check_equal(water.time, 5.0, "the time after a pause")
	Engine.time_scale = 0.5
	await seconds(1)
	check_near(water.time, 5.5, 0.01, "the time at half speed")
	var scene = PackedScene.new()
	scene.pack(water)
	check_equal(scene.get_state().get_node_property_count(0), 0, "saved properties")
	check_equal(scene.get_state().get_node_groups(0).size(), 0, "saved groups")


func test_waves_are_saved_whole():
	var waves = make_waves(ROWS)
	waves.wind_speed = 4
	waves.set("wave_1/steepness", 0.2)
	waves.wind_seed = 77
	var path = "user://waves_%d.tres" % OS.get_process_id()
	ResourceSaver.save(waves, path)
	var original = add_water({waves = waves})
	for copy in [load(path), waves.duplicate()]:
		var height = add_water({waves = copy}).get_water_height(Vector3(3, 0, 4))
		check_near(height, original.get_water_height(Vector3(3, 0, 4)), 1e-6, "a copy's height")
	DirAccess.remove_absolute(path)


func test_the_shipped_seas_have_their_winds_heights():
	for each in ["calm", "choppy", "storm"]:
		var waves = load("res://addons/buoyancy/waves/%s.tres" % each)
		var points = PackedVector3Array()
		for i in 6400:
			points.append(Vector3(i % 80 * 23.7, 0, floorf(i / 80.0) * 19.3))
		var squares = 0.0
		for height in add_water({waves = waves}).get_water_heights(points):
			squares += height * height
		var expected = 0.21 * waves.wind_speed ** 2 / GRAVITY
		check_near(4 * sqrt(squares / points.size()), expected, 0.05 * expected, each)


func test_bad_waves_are_refused_and_folded_ones_warn():
	var waves = BuoyancyWaves.new()
	expect_message(["add_wave is refused", "wavelength is 0"])
	check(not waves.add_wave(0, 1, Vector2.RIGHT, 1, 0), "a zero wavelength")
	check(not waves.add_wave(-1, 1, Vector2.RIGHT, 1, 0), "a negative wavelength")
	expect_message(["add_wave is refused", "direction is (0, 0)"])
	check(not waves.add_wave(1, 1, Vector2.ZERO, 1, 0), "a zero direction")
	expect_message(["limit is 64"])
	for i in 66:
		waves.add_wave(1 + i, 0.2, Vector2.RIGHT.rotated(i))
	check_equal(waves.wave_count, 64, "the number of waves")
	expect_message(["wave_3/wavelength is refused"])
	waves.set("wave_3/wavelength", NAN)
	check_equal(waves.get("wave_3/wavelength"), 4.0, "a wavelength after a refused edit")

	expect_message(["BuoyancyWater", "crests fold over"])
	var water = add_water({waves = waves})
	var body = add_crate({rest_depth = 0.2})
	check_between(await peak(3, func(): return absf(body.position.y)), 0, 13, "a body's height")
	check(is_finite(water.get_water_height(Vector3.ONE)), "heights are finite")


func test_an_origin_shift_keeps_the_sea():
	var water = add_water({waves = make_waves(ROWS)})
	var offset = Vector3(-1024, 0, 512)
	var before = water.get_water_height(Vector3(1030, 0, -500))
	water.position += offset
	water.shift_origin(offset)
	check_near(water.get_water_height(Vector3(1030, 0, -500) + offset), before, 1e-6, "the height")


func test_a_river_carries_bodies_at_its_own_speed():
	add_water({current = Vector3(2, 0, 0)})
	var bodies = [add_crate(), add_crate({mass = 0.004, position = Vector3(0, 0, 5)})]
	bodies.append(add_raft({drag_preset = BuoyancyDragPreset.builtin("boat")}))
	bodies[2].position.z = 10
	await seconds(10)
	for body in bodies:
		check_near(body.linear_velocity, Vector3(2, 0, 0), 0.02, "its velocity")
	check_equal(bodies[0].linear_damp, 3.0, "its damping")


func test_waves_carry_and_rock_a_raft():
	var water = add_water({waves = make_waves([[40.0, 0.5, Vector2.RIGHT, 1.0, PI / 2]])})
	var raft = add_raft()
	await seconds(10)
	var gap = func(): return absf(water.get_water_height(raft.position) + 0.25 - raft.position.y)
	check_between(await peak(6, gap), 0, 0.02, "its gap to the surface")
	var slope = rad_to_deg(TAU / 40 * 0.5)
	check_near(await peak(6, func(): return tilt_degrees(raft)), slope, 0.1 * slope, "its roll")
	var orbital = 0.5 * sqrt(GRAVITY * TAU / 40)
	check_near(
		await peak(6, func(): return raft.linear_velocity.x), orbital, 0.15 * orbital, "its surge"
	)
	check(not raft.sleeping, "it stays awake")


func test_bodies_find_their_own_water_among_a_hundred():
	var bodies = []
	for i in 100:
		var place = berth(i * 0.5)
		add_water({size = Vector2(6, 6), depth = 3, position = place})
		if i % 11 == 0:
			bodies.append(add_crate({rest_depth = 0.2, position = place}))
	var in_cave = add_crate({position = Vector3(12, -5, 0), gravity_scale = 0})
	var ashore = add_crate({position = Vector3(6, -1, 0), gravity_scale = 0})
	await seconds(8)
	for body in bodies:
		check_near(body.position.y, body.position.x / 24 - 0.2, 0.001, "its height")
	check(not in_cave.is_in_water() and not ashore.is_in_water(), "the cave and the shore are dry")


func test_bounds_turn_with_the_node():
	var water = add_water({size = Vector2(20, 2), rotation = Vector3(0, PI / 4, 0)})
	check(water.is_point_submerged(water.basis * Vector3(9, -1, 0)), "along its length")
	check(not water.is_point_submerged(Vector3(9, -1, 0)), "along the world's X")


func test_a_body_crosses_between_waters_without_a_jolt():
	for x in [0, 10, 19]:
		add_water({size = Vector2(10, 10), current = Vector3(2, 0, 0), position = Vector3(x, 0, 0)})
	var raft = add_raft({linear_velocity = Vector3(2, 0, 0)})
	var heard = record_signals(raft)
	check_between(
		await peak(10, func(): return absf(raft_draft(raft) - 0.05)), 0, 0.0005, "the jolt"
	)
	check_near(raft.position.x, 20.0, 0.1, "its place")
	check_equal(heard, ["entered"], "the signals")
