extends "../support/case.gd"
## Someone else's ocean, plugged in by the names of its methods.

const OCEAN = """extends Node
var level = 1.0
var body
func height(point):
	if body:
		body.is_in_water()
	return level if not level is float else level + 0.01 * point.x
func heights(points):
	return Array(points).map(height)
func too_few(_points):
	return PackedFloat32Array()
func flow(_point):
	return Vector3(0, 0, 2)
func flows(points):
	return Array(points).map(flow)
func packed_flows(points):
	return PackedVector3Array(flows(points))
func no_arguments():
	return 1.0
"""
## A stream on the side of +X, and a swell 60 m long that gives only its heights.
const MOVING_WATERS = """extends Node
var time = 0.0
func _physics_process(delta):
	time += delta
func flat(_point):
	return 0.0
func stream(point):
	return Vector3(0, 0, -3) if point.x > 0 else Vector3.ZERO
func swell(point):
	return 2 * cos(TAU / 60 * point.z - sqrt(9.8 * TAU / 60) * time)
"""


func add_ocean():
	return add(compile(OCEAN).new(), {name = "Ocean"})


func add_plugged(methods):
	var settings = {rest_depth = 0.2, water_height_node = ^"../Ocean", position = berth(0.8)}
	return add_crate(settings.merged(methods))


func test_single_batched_and_velocity_methods_work():
	var ocean = add_ocean()
	var single = add_plugged({water_height_method = &"height"})
	var batched = add_plugged({water_heights_method = &"heights", water_velocity_method = &"flow"})
	ocean.body = single
	await seconds(10)
	check_near(single.position.y, 0.8, 0.001, "the height by the single method")
	check_near(batched.position.y, 0.92, 0.001, "the height by the batched method")
	check_near(batched.linear_velocity.z, 2.0, 0.02, "the speed in its current")
	check(single.sleeping, "it sleeps on still water")
	ocean.level = 2
	await seconds(8)
	check_near(single.position.y, 1.8, 0.001, "the height after a rise to a whole number")


func test_a_batched_velocity_method_takes_the_place_of_the_single_one():
	add_ocean()
	var methods = {water_heights_method = &"heights", water_velocity_method = &"no_arguments"}
	var bodies = [&"flows", &"packed_flows", &"heights"].map(
		func(method): return add_plugged(methods.merged({water_velocities_method = method}))
	)
	expect_message(["ERROR", "water_velocities_method", "heights", "as many finite Vector3s"])
	await seconds(4)
	for body in bodies.slice(0, 2):
		check_near(body.linear_velocity.z, 2.0, 0.02, "the speed in its current")
	check(not bodies[2].is_in_water(), "one whose method gives floats is dry")


func test_a_bad_method_gives_one_error_and_counts_as_dry():
	add_ocean()
	for fault in [
		["water_height_method", "nope", "is not a method"],
		["water_height_method", "no_arguments", 'of "Ocean" cannot be called'],
		["water_height_method", "flow", "(Vector3)"],
		["water_heights_method", "too_few", "returned []"],
		["water_heights_method", "flows", "returned [(0"],
	]:
		expect_message(["ERROR", "/root/Test/"] + fault)
		var body = add_plugged({fault[0]: fault[1]})
		await seconds(1)
		check(not body.is_in_water() and body.position.y < -3, "it falls with " + fault[1])


func test_it_recovers_from_a_nan():
	var ocean = add_ocean()
	var body = add_plugged({water_height_method = &"height"})
	expect_message(["returned nan"])
	ocean.level = NAN
	await ticks(10)
	check(not body.is_in_water(), "it is dry")
	ocean.level = 1.0
	await seconds(8)
	check_near(body.position.y, 0.8, 0.001, "its height")


func test_a_spike_of_one_tick_does_not_throw_it():
	var ocean = add_ocean()
	var body = add_plugged({water_height_method = &"height", can_sleep = false, max_depth = 100})
	await seconds(1)
	var heard = record_signals(body)
	for spike in [5.0, -5.0]:
		ocean.level += spike
		await ticks(1)
		ocean.level -= spike
		check_between(
			await peak(1, func(): return absf(body.position.y - 0.8)), 0, 0.001, "the jolt"
		)
	check_equal(heard, [], "the signals")


func test_a_method_without_a_node_warns():
	add_level()
	expect_message(["water_height_node is empty", "never called"])
	var body = add_raft({water_height_method = &"height"})
	await seconds(1)
	check(body.is_in_water(), "it floats on the group's water meanwhile")


func test_an_uneven_current_turns_floaters_and_hulls():
	add(compile(MOVING_WATERS).new(), {name = "Ocean"})
	var methods = {water_height_method = &"flat", water_velocity_method = &"stream"}
	for model in [BuoyantBody.LIFT_FLOATERS, BuoyantBody.LIFT_HULL]:
		var raft = add_raft(methods.merged({lift_model = model, water_height_node = ^"../Ocean"}))
		raft.rotation.y = PI / 2
		var turn = 0.0
		for tick in 240:
			await ticks(1)
			turn += rad_to_deg(raft.angular_velocity.y) / 60
		# The stream takes the end at +X towards -Z, which is anticlockwise from above.
		check_between(turn, 30, 720, "the degrees turned in 4 s")
		raft.free()


func test_a_boat_stays_on_a_swell_that_gives_only_heights():
	add(compile(MOVING_WATERS).new(), {name = "Ocean"})
	var settings = {water_height_node = ^"../Ocean", water_height_method = &"swell"}
	var rafts = [BuoyantBody.LIFT_FLOATERS, BuoyantBody.LIFT_HULL].map(
		func(model): return add_raft(settings.merged({lift_model = model, position = berth(2.25)}))
	)
	await seconds(3)
	var dry_count = func(): return rafts.filter(func(raft): return not raft.is_in_water()).size()
	check_equal(await peak(20, dry_count), 0, "the boats in the air")


func test_a_water_that_sinks_takes_its_boats_along():
	await check_ebb(add_level())
	await check_ebb(add_water())


func test_a_water_that_jumps_with_its_boat_gives_no_kick():
	for water in [add_level(), add_water({position = Vector3(0, -9, 0)})]:
		var raft = add_raft({lift_model = BuoyantBody.LIFT_HULL, can_sleep = false})
		water.position.y = 0
		for jump in [0.05, 0.15, -0.15]:
			await seconds(1)
			position.y += jump
			check_between(
				await peak(1, func(): return raft.linear_velocity.length()), 0, 0.01, "the kick"
			)
		raft.free()
		water.free()


func check_ebb(level):
	var rafts = [BuoyantBody.LIFT_FLOATERS, BuoyantBody.LIFT_HULL].map(
		func(model): return add_raft({lift_model = model, position = berth(0.25)})
	)
	for tick in 600:
		await ticks(1)
		level.position.y -= minf(tick / 120.0, 1) * 2 / 60
	for raft in rafts:
		check_near(raft.linear_velocity.y, -2.0, 0.01, "its speed")
		# The node moves in steps of 3 cm.
		check_near(raft_draft(raft) + level.position.y, 0.05, 0.035, "its draft")
	clear()
