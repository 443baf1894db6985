extends "../support/rigged_case.gd"
## Wind, sails and oars.

const BREEZE = """extends Node3D
var air = Vector3.ZERO
func get_height(_at): return 0.0
func get_wind(_at): return air"""


func steer(boats, degrees, duration):
	for i in roundi(duration * Engine.physics_ticks_per_second):
		for boat in boats:
			var error = angle_difference(heading(boat), deg_to_rad(degrees))
			boat.get_node("Rudder").angle = clampf(2 * error + boat.angular_velocity.y, -0.45, 0.45)
		await ticks(1)


## 10 m², on a body that nothing moves.
func add_stand(body, properties = {}):
	add_shape(body, box(Vector3.ONE))
	add(body, {freeze = true, position = berth()}.merged(properties))
	return add(BoatSail.new(), {area = 10, position = Vector3(0, 3, 0)}, body)


func test_the_wind_is_that_of_the_waves_or_the_waters_own_with_seeded_gusts():
	var waves = made(BuoyancyWaves.new(), {wind_speed = 4, wind_direction = PI / 2, wind_seed = 7})
	var waters = [add_water({waves = waves}), add_water({waves = waves.duplicate()}), add_water()]
	var place = Vector3(30, 2, -8)
	check_near(waters[0].get_wind(place), Vector3(0, 0, 4), 1e-5, "the waves' wind")
	check_equal(waters[2].get_wind(place), Vector3.ZERO, "the wind of a water with no waves")
	for water in waters:
		made(water, {wind = Vector3(6, 0, 0), gustiness = 1})
	var sail = add_stand(BuoyantBody.new(), {water_height_node = waters[0].get_path()})
	await ticks(3)
	var gap = func(index):
		return waters[0].get_wind(place).distance_to(waters[index].get_wind(place))
	check_equal(await peak(3, gap.bind(1)), 0.0, "the gap between waters with one seed")
	check(await peak(3, gap.bind(2)) > 0.5, "another seed gives other gusts")
	var felt = waters[0].get_wind(sail.global_position)
	check_near(sail.get_apparent_wind(), felt, 0.1, "the gust at a sail")

	var before = waters[0].get_wind(place)
	check(BoatSync.restore_state(waters[2], BoatSync.capture_state(waters[0])), "it is restored")
	check_equal(waters[2].get_wind(place), before, "the wind of a restored water")
	waters[0].shift_origin(Vector3(-1000, 0, 0))
	check_near(waters[0].get_wind(place - Vector3(1000, 0, 0)), before, 1e-3, "a shifted gust")


func test_a_sail_has_the_published_drive_on_any_body_and_swings_its_children():
	var water = add_water()
	var sails = [add_stand(BuoyantBody.new()), add_stand(RigidBody3D.new())]
	var boom_end = add_marker(Vector3(0, -1, 2), sails[0])
	sails[0].mast_offset = 1
	for row in [[28, 73], [60, 161], [90, 194], [120, 204], [150, 206], [180, 206], [-90, 194]]:
		water.wind = wind_from(row[0], 5)
		await seconds(4)
		for sail in sails:
			check_near(-sail.get_force().z, row[1], 0.03 * row[1], "the drive at %d°" % row[0])
	made(sails[0], {auto_trim = false, sheet = 0.5})
	await seconds(4)
	check_near(sails[0].get_angle(), -0.5, 0.001, "the angle at the end of its sheet")
	var swung = Vector3(-3 * sin(0.5), -1, 3 * cos(0.5) - 1)
	check_near(boom_end.position, swung, 0.005, "the end of the boom")
	check_equal(sails[0].transform, Transform3D(Basis(), Vector3(0, 3, 0)), "the sail's own node")
	var copy = add(sails[0].get_parent().duplicate()).get_child(1)
	copy.hoist = 0
	var spare = add_marker(Vector3(0, 1, 2), sails[0])
	await ticks(2)
	sails[0].remove_child(spare)
	await ticks(2)
	check_near(spare.position, Vector3(0, 1, 2), 1e-4, "a child that has been taken off")
	spare.free()
	boom_end.position.y = -2
	sails[0].hoist = 0
	await ticks(2)
	check_equal([sails[0].get_force(), sails[0].get_fill()], [Vector3.ZERO, 0.0], "a furled sail")
	await seconds(3)
	check_near(boom_end.position, Vector3(0, -2, 2), 1e-4, "a boom that a script has lowered")
	check_near(copy.get_child(0).position, Vector3(0, -1, 2), 1e-4, "the boom of a furled copy")


func test_a_dinghy_of_either_model_beats_to_windward_and_a_gale_lays_it_over():
	var water = add_water({wind = wind_from(0, 5)})
	var boats = MODELS.map(func(model): return add_dinghy(model, {collision_mask = 0}))
	for degrees in [50, -50, 50]:
		await steer(boats, degrees, 16)
		for boat in boats:
			check_near(rad_to_deg(heading(boat)), degrees, 10, "the heading")
	for boat in boats:
		check_between(-boat.position.z, 20, 80, "the metres made to windward")
	var heard = []
	boats[1].capsized.connect(heard.append.bind("capsized"))
	boats[1].center_of_mass.y = 0.6
	water.wind *= 4
	await steer(boats, 80, 8)
	check_equal(heard, ["capsized"], "the signals")
	check_between(boats[1].linear_velocity.length(), 0, 3, "its speed with its sail in the water")


func test_any_water_can_have_wind_and_a_wind_wakes_a_boat():
	var ocean = add(compile(BREEZE).new(), {name = "Ocean"})
	ocean.add_to_group("buoyancy_water")
	var level = add(Node3D.new())
	var air = add_water({position = Vector3(0, -100, 0)})
	var boats = [
		add_dinghy(0),
		add_dinghy(0, {water_height_node = ocean.get_path(), water_height_method = "get_height"}),
		add_dinghy(0, {water_height_node = level.get_path()}),
		add_skiff(0, {water_height_node = level.get_path(), windage = 3}),
		add_skiff(0, {water_height_node = level.get_path()}),
	]
	var sleepers = func(): return boats.map(func(boat): return boat.sleeping)
	await seconds(8)
	check_equal(sleepers.call(), [true, true, true, true, true], "the sleepers in a calm")
	ocean.air = wind_from(170, 5)
	await seconds(2)
	check_equal(sleepers.call(), [false, false, true, true, true], "those on a script's wind")
	air.wind = wind_from(170, 5)
	await seconds(3)
	check_equal(sleepers.call(), [false, false, false, false, true], "those in any wind")
	for boat in boats.slice(0, 3):
		check_between(boat.get_forward_speed(), 0.5, 3, "the speed")
		boat.get_node("Sail").hoist = 0
	await seconds(40)
	check(boats[2].sleeping, "a boat that has furled its sail sleeps in a wind")
	boats[2].get_node("Sail").hoist = 1
	expect_message(["Ocean", "get_wind returned north"])
	ocean.air = "north"
	await seconds(1)
	check(boats[2].get_forward_speed() > 0.2, "hoisting wakes it")


func test_a_sail_warns_of_what_will_go_wrong():
	var water = add_water({wind = wind_from(0, 5)})
	for model in MODELS:
		var boat = add_dinghy(model)
		var sail = boat.get_node("Sail")
		check_equal(sail.get_setup_warnings(), PackedStringArray(), "a good dinghy's warnings")
		for row in [
			[boat.get_node("Keel"), "area", 0.01, "no keel"],
			[boat.get_node("Rudder"), "position", Vector3.DOWN, "no rudder"],
			[sail, "position", Vector3(0, 2.2, 4), "overpower the rudder"],
			[sail, "area", 0.1, "hardly move"],
			[sail, "area", 150, "capsize"],
			[sail, "position", Vector3(0, 60, 0), "sails will"],
			[sail, "rotation", Vector3(0, 2, 0), "turned"],
			[water, "wind", Vector3.ZERO, "no wind"],
		]:
			var before = row[0].get(row[1])
			row[0].set(row[1], row[2])
			check_warns(sail, row[3])
			row[0].set(row[1], before)
		var oar = add(BoatOar.new(), {position = Vector3(0, 2, 0)}, boat)
		check_warns(oar, "centreline")
		check_warns(oar, "cannot reach")


func test_oars_row_and_spin_a_skiff_of_either_model_and_swing_their_children():
	add_level()
	var boats = MODELS.map(func(model): return add_skiff(model))
	var pairs = boats.map(add_oars)
	var blade = add_marker(Vector3(-1.6, 0, 0), pairs[1][0])
	await seconds(8)
	check(boats[0].sleeping, "a boat with idle oars sleeps")
	for oar in pairs[0] + pairs[1]:
		oar.effort = 1
	await seconds(9)
	var starts = boats.map(func(boat): return boat.position)
	check_near(await peak(3.6, func(): return -blade.global_position.y), 0.1, 0.05, "its depth")
	check_between(await peak(3.6, func(): return blade.global_position.y), 0.1, 0.3, "its lift")
	for i in 2:
		check_near((starts[i] - boats[i].position).z / 7.2, 2.0, 0.3, "the speed")
		pairs[i][1].effort = -1
	await seconds(9)
	for boat in boats:
		check_between(await peak(1.8, func(): return -boat.angular_velocity.y), 0.4, 2, "the spin")
		check_between(boat.linear_velocity.length(), 0, 0.6, "the speed while it spins")


func test_a_rudder_feels_a_stroke_but_not_a_jump():
	add_level()
	var rudders = []
	for is_nested in [false, true]:
		var raft = add_raft({mass = 4e5, floating_power = 196e5, position = berth(0.25)})
		var holder = add(Node3D.new(), {}, raft) if is_nested else raft
		rudders.append(add(BoatRudder.new(), {area = 0.5, position = Vector3.DOWN * 2}, holder))
	var moved = [rudders[0], rudders[1].get_parent()]
	await seconds(5)
	check(moved[1].get_parent().sleeping, "it sleeps")
	for node in moved:
		node.position.x = 1
	for rudder in rudders:
		check_equal(await peak(0.1, func(): return rudder.get_force().length()), 0.0, "a jump")
	await seconds(1)
	for i in 20:
		await ticks(1)
		for node in moved:
			node.position.x -= 2.0 / 60
	for rudder in rudders:
		check_near(rudder.get_force().x, 500 * 0.5 * 1.18 * 4, 20, "the drag of a plate")


func test_sails_oars_and_lines_are_saved():
	add_water({wind = wind_from(100, 5)})
	var post = add_marker(Vector3(0, 1, 0))
	var rig = func():
		var boat = add_dinghy(0, {position = Vector3(0, -0.06, -5)})
		add_oars(boat)[0].effort = 1
		tie(boat, post, {name = "Warp", length = 40})
		tie(boat, post, {name = "Thread", break_force = 100})
		tie(boat, post, {name = "Painter"})
		return boat
	var boat = rig.call()
	boat.get_node("Painter").other_end = ^""
	boat.get_node("Sail").hoist = 0.8
	boat.get_node("Warp").length = 9
	await seconds(4)
	var state = BoatSync.capture_state(boat)
	var angle = boat.get_node("Sail").get_angle()
	await seconds(4)
	var expected = boat.position
	boat.free()
	boat = rig.call()
	check(BoatSync.restore_state(boat, state), "it is restored")
	check_equal(boat.get_node("Sail").get_angle(), angle, "the sail's angle")
	await seconds(4)
	check_near(boat.position, expected, 0.1, "its place 4 s later")
	check(boat.get_node("Warp").is_tied(), "the warp holds")
	check(not boat.get_node("Thread").is_tied(), "the thread is still broken")
	check(not boat.get_node("Painter").is_tied(), "the painter is still cast off")
	boat.get_node("Thread").other_end = add_marker(boat.position + Vector3(30, 0, 0)).get_path()
	await ticks(2)
	check_near(boat.get_node("Thread").length, 33.0, 0.1, "a length that is still automatic")
	for i in 200:
		add(BoatOar.new(), {position = Vector3.RIGHT}, boat)
	check(BoatSync.restore_state(boat, BoatSync.capture_state(boat)), "a galley is restored")


func test_a_plain_body_that_has_hung_still_falls_when_its_line_lets_go():
	await set_tick_rate(240)
	var weights = range(2).map(func(_i): return make_body(Vector3.ONE, [], RigidBody3D.new()))
	var gantry = add(make_body(Vector3.ONE, [], RigidBody3D.new()), {freeze = true})
	add(weights[0], {position = Vector3(0, -3, 0), linear_damp = 3})
	add(weights[1], {position = Vector3(5, -3, 0), linear_damp = 3})
	var lines = [
		tie(gantry, weights[0], {length = 3}),
		tie(weights[1], add_marker(Vector3(5, 0, 0)), {length = 3})
	]
	await seconds(4)
	var heights = weights.map(func(weight): return weight.position.y)
	lines[0].other_end = ^""
	lines[1].free()
	await seconds(1)
	for i in 2:
		# At a damping of 3.1 it falls by g (t - (1 - exp(-3.1 t)) / 3.1) / 3.1.
		check_near(heights[i] - weights[i].position.y, 2.19, 0.05, "its fall")
