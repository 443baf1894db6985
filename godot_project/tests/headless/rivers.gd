extends "../support/land_case.gd"
## BuoyancyRiver.

const STRAIGHT = [Vector3.ZERO, Vector3(500, -0.5, 0)]


func test_it_answers_queries_and_follows_edits():
	var river = add_river(STRAIGHT, {depth = 1, position = Vector3(0, 10, 0)})
	var middle = Vector3(250, 9.5, 0)
	check_near(river.get_water_height(middle), 9.75, 0.001, "its height")
	check_near(
		river.get_water_heights([middle, Vector3(900, 0, 50)])[1], 9.5, 0.001, "past its end"
	)
	check_near(river.get_water_normal(middle), Vector3(0.001, 1, 0), 0.0001, "its normal")
	# Manning's mean is 0.933 m/s, and the surface runs 15% faster.
	check_near(river.get_water_velocity(middle).x, 1.073, 0.01, "its speed")
	check(river.is_point_submerged(middle), "a point in it is wet")
	for step in [Vector3.UP * 0.3, Vector3.DOWN, Vector3.BACK * 5.1]:
		check(not river.is_point_submerged(middle + step), "a point %s from there is dry" % step)
	var hit = river.intersect_ray(middle + Vector3.UP * 9, middle)
	check_near(hit.position, Vector3(250, 9.75, 0), 0.001, "a ray's hit")

	made(river, {speed = 2, width_curve = Curve.new(), speed_curve = Curve.new()})
	check_near(river.get_water_velocity(middle).x, 2.0, 0.001, "the speed that is set")
	for curve in [river.width_curve, river.speed_curve]:
		curve.add_point(Vector2(0, 1))
		curve.add_point(Vector2(1, 0.2))
	check_near(river.get_water_velocity(middle).x, 1.2, 0.001, "the speed along a curve")
	check(river.is_point_submerged(middle + Vector3.BACK * 2.9), "it is 6 m wide there")
	check(not river.is_point_submerged(middle + Vector3.BACK * 3.1), "and no wider")
	river.curve.set_point_position(1, Vector3(500, -4, 0))
	check_near(river.get_water_height(middle), 8.0, 0.001, "its height once a point has moved")
	river.rotation.y = PI / 2
	check_near(
		river.get_water_velocity(Vector3(0, 8, -250)).z, -1.2, 0.001, "its speed when turned"
	)


func test_bodies_drift_round_its_bends_at_the_waters_speed():
	var river = add_river(meander(240, 0.04), {speed = 3})
	var rafts = add_rafts(Vector3(5, -0.2, 14.5))
	rafts.append(add_hull(dinghy_planks(), {mass = 150, position = Vector3(10, -0.4, 13)}))
	var heard = rafts.map(record_signals)
	await seconds(12)
	var slip = func(raft):
		return raft.linear_velocity.distance_to(river.get_water_velocity(raft.position))
	var fastest = await peak(50, func(): return rafts.map(slip).max())
	check_between(fastest, 0, 0.45, "the greatest speed through the water")
	for i in 3:
		check_between(rafts[i].position.x, 130, 170, "how far it has come")
		check_equal(heard[i], ["entered"], "its signals")
		check_equal(rafts[i].get_water(), river, "its water")


func test_rafts_come_through_rapids_and_a_waterfall():
	var points = [Vector3(0, 12, 0), Vector3(15, 11.9, 0), Vector3(45, 7, 0), Vector3(55, 6.9, 0)]
	add_river(points + [Vector3(55, 0.1, 0), Vector3(400, 0, 0)], {speed = 3})
	var rafts = add_rafts(Vector3(5, 12, 0))
	var speed = func(): return rafts.map(func(raft): return raft.linear_velocity.length()).max()
	check_between(await peak(40, speed), 5, sqrt(9 + 2 * GRAVITY * 7.5), "the greatest speed")
	for raft in rafts:
		check_between(raft.position.x, 90, 130, "how far it has come")
		check_between(raft.position.y, -0.5, 0.6, "its height")


func test_riders_parts_plain_bodies_and_wakes_find_it():
	var river = add_river([Vector3(0, 0, 50), Vector3(0, 0, -450)], {speed = 1, width = 30})
	made(river, {float_mask = 4, position = Vector3(0, 5, 0)})
	var plain = add(
		RigidBody3D.new(), {mass = 500, position = Vector3(5, 5, 0), collision_layer = 4}
	)
	add_shape(plain, box(Vector3.ONE))
	var boat = add_motor_boat({position = Vector3(0, 5.25, 0)})
	add(BoatWake.new(), {}, boat)
	boat.get_node("Thruster").throttle = 0.6
	add_block(Vector3(2, 1, 2), Vector3(-8, 3.7, 0))
	var walker = add_walker(Vector3(-8, 4.2, 0))
	await seconds(10)
	check_near(plain.position.y, 5.0, 0.03, "the height of a plain body")
	check_near(walker.get_node("Rider").get_water_depth(), 0.8, 0.02, "a wader's depth")
	# 8 m from the middle of 30, it has lost 0.39 × (8 / 15)² of its speed.
	check_near(walker.get_node("Rider").get_water_velocity().z, -0.889, 0.02, "the current there")
	check_between(boat.get_forward_speed(), 2, 9, "the boat's speed through the water")
	check_near(-boat.linear_velocity.z - boat.get_forward_speed(), 1.0, 0.1, "what the river adds")
	check_between(highest_astern(river, boat), 0.01, 0.5, "its wake")


func test_a_raft_runs_from_a_lake_through_two_rivers_into_a_storm_in_any_order():
	var ends = []
	for order in [[0, 1, 2, 3], [3, 2, 1, 0]]:
		var waters = [
			add_water({size = Vector2(60, 60), position = Vector3(-30, 6, 0)}),
			add_river([Vector3(-2, 6, 0), Vector3(50, 4, 0)], {speed = 3}),
			add_river([Vector3(45, 4.2, 0), Vector3(130, -0.2, 0)], {speed = 3, width = 14}),
			add_water({waves = STORM}),
		]
		for index in order:
			move_child(waters[index], -1)
		var rafts = add_rafts(Vector3(-5, 6, 0))
		await seconds(2)
		var heard = rafts.map(record_signals)
		var jolt = 0.0
		for i in 46 * 60:
			var before = rafts.map(func(raft): return raft.linear_velocity)
			await ticks(1)
			for j in 2:
				jolt = maxf(jolt, before[j].distance_to(rafts[j].linear_velocity))
		# Where two slopes meet, the water's own fall changes by up to 0.15 m/s.
		check_between(jolt, 0, 0.15, "the greatest change of speed in a tick")
		check_equal(heard, [[], []], "the signals on the way")
		check_equal(rafts[1].get_water(), waters[3], "the water at the end")
		ends.append(rafts[1].position)
		clear()
	check_near(ends[0], ends[1], 0.01, "where it ends in the other order")


func test_of_waters_at_one_level_a_river_gives_the_current_in_any_order():
	for is_stream_first in [true, false]:
		var lake = add_water()
		var stream = add_water({size = Vector2(200, 10), current = Vector3.RIGHT})
		var river = add_river([Vector3(-50, 0, 50), Vector3(150, 0, 50)], {speed = 2})
		move_child(lake, -1 if is_stream_first else 0)
		var crates = [add_crate(), add_crate({position = Vector3(0, 0, 50)})]
		await seconds(5)
		check_near(crates[0].linear_velocity.x, 1.0, 0.02, "the speed in a bounded water")
		check_near(crates[1].linear_velocity.x, 2.0, 0.04, "the speed in a river")
		check_equal(
			crates.map(func(crate): return crate.get_water()), [stream, river], "their waters"
		)
		clear()


func test_a_new_river_wakes_a_sleeper():
	add_water()
	var raft = add_raft()
	await seconds(8)
	check(raft.sleeping, "it sleeps on the lake")
	add_river([Vector3(-50, 0, 0), Vector3(50, 0, 0)], {speed = 1})
	await seconds(3)
	check_near(raft.linear_velocity.x, 1.0, 0.1, "its speed")


func test_each_mistake_warns_once():
	var hairpin = [Vector3.ZERO, Vector3(40, -1, 0), Vector3(40, -1, 6), Vector3(0, -2, 6)]
	var mistakes = {
		"tighter than its width": hairpin,
		"uphill by 2.00 m": [Vector3.ZERO, Vector3(40, 2, 0)],
		"does not flow": [Vector3(0, 77.7, 0), Vector3(40, 77.7, 0)],
		"needs two points": [],
		"the limit is": [Vector3.ZERO, Vector3.RIGHT * 1e9],
		"not finite": [Vector3.ZERO, Vector3.INF],
	}
	for text in mistakes:
		expect_message(["WARNING", "BuoyancyRiver", text])
		var river = add_river(mistakes[text])
		check_equal(river.get_setup_warnings().size(), 1, "the warnings for " + text)
		check(is_finite(river.get_water_height(Vector3.ONE)), "its height is finite")
		await ticks(3)
		river.curve = curve_through(STRAIGHT)
		check_equal(river.get_setup_warnings().size(), 0, "the warnings once it is mended")
