extends "../support/case.gd"
## A character with Godot's template controller, on a deck that moves.

var _boat
var _speed = 0.0
var _turn = 0.0


func _physics_process(_delta):
	if _speed > 0:
		var ahead = -_boat.global_basis.z.slide(Vector3.UP).normalized() * _speed
		_boat.linear_velocity = Vector3(ahead.x, _boat.linear_velocity.y, ahead.z)
		_boat.angular_velocity.y = _turn


func board(at, properties = {}):
	var deck = make_body(Vector3(4, 0.8, 6), corners(1.15, -0.4, 1.7))
	var settings = {mass = 3000, rest_depth = 0.15, position = Vector3(0, 0.25, 0)}
	_boat = add(
		deck,
		settings.merged({drag_preset = BuoyancyDragPreset.builtin("boat")}).merged(properties, true)
	)
	var walker = add_walker(at + Vector3(0, 0.7, 0))
	await seconds(2)
	return walker


func aboard(walker):
	return _boat.to_local(walker.position)


func heading_aboard(walker):
	return angle_difference(_boat.rotation.y, walker.rotation.y)


func test_a_rider_stays_put_and_turns_with_the_deck():
	add_level()
	var walker = await board(Vector3(1.5, 0, 0))
	var start = aboard(walker)
	_speed = 8.0
	_turn = 0.5
	check_between(
		await peak(60, func(): return aboard(walker).distance_to(start)), 0, 0.05, "the creep"
	)
	check_near(heading_aboard(walker), 0.0, 0.02, "the heading on deck")


func test_a_rider_keeps_their_footing_in_the_choppy_sea():
	add_water({waves = load("res://addons/buoyancy/waves/choppy.tres")})
	for model in [BuoyantBody.LIFT_FLOATERS, BuoyantBody.LIFT_HULL]:
		var walker = await board(Vector3(1.5, 1, 0), {lift_model = model})
		await seconds(2)
		var start = aboard(walker)
		_speed = 8.0
		_turn = 0.5
		var airborne = [0]
		var creep = func():
			airborne[0] += int(not walker.is_on_floor())
			return (aboard(walker) - start).slide(Vector3.UP).length()
		check_between(await peak(60, creep), 0, 0.01, "the creep")
		check_equal(airborne[0], 0, "ticks off the deck")
		_speed = 0.0
		walker.free()
		_boat.free()


func test_a_jump_lands_where_it_began():
	add_level()
	var walker = await board(Vector3(1.5, 0, 0))
	_speed = 8.0
	for turn in [0.0, 0.5]:
		_turn = turn
		await seconds(2)
		var start = aboard(walker)
		walker.jump = true
		check_between(
			await peak(1.5, func(): return aboard(walker).y) - start.y,
			0.9,
			1.2,
			"the jump's height"
		)
		check_near(aboard(walker), start, 0.05, "the landing")


func test_the_carry_ends_in_the_water_or_after_two_seconds():
	add_level()
	var walker = await board(Vector3(1.5, 0, 0))
	var rider = walker.get_node("Rider")
	_speed = 8.0
	walker.velocity.y = 15
	await seconds(1.9)
	check(rider.get_boat() == _boat and absf(aboard(walker).z) < 0.1, "it is carried for 2 s")
	await seconds(0.2)
	check_equal(rider.get_boat(), null, "its boat after that")
	walker.position = _boat.to_global(Vector3(1.5, 0.5, 0))
	walker.velocity = Vector3.ZERO
	await seconds(0.5)
	walker.walk = Vector3(3, 0, 0)
	await seconds(1)
	check_equal(rider.get_boat(), null, "its boat in the water")
	check_near(rider.get_water_depth(), -walker.position.y, 0.001, "its depth")


func test_walking_off_and_leaning_never_launch_the_boat():
	add_level()
	var raft = add_raft({drag_preset = BuoyancyDragPreset.builtin("boat")})
	add_shape(raft, box(Vector3(0.1, 1, 4)), Vector3(-0.95, 0.8, 0))
	made(raft, {center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM})
	var walker = add_walker(Vector3(0, 0.6, 0))
	var speed = func(): return raft.linear_velocity.slide(Vector3.UP).length()
	# 80 kg at 5 m/s, shared with 400 kg.
	var most = 5.0 * 80 / 480
	for row in [
		["off the edge", Vector3(0, 0.32, 0), 5], ["into the rail", Vector3(0, 0.32, 0), -5]
	]:
		var fastest = 0.0
		for i in 20:
			made(
				walker,
				{position = raft.to_global(row[1]), velocity = Vector3.ZERO, walk = Vector3.ZERO}
			)
			await seconds(0.3)
			walker.walk = raft.global_basis.x.slide(Vector3.UP) * row[2]
			fastest = maxf(fastest, await peak(1, speed))
		check_between(fastest, 0, most, "the boat's speed after walking " + row[0])
	add_block(Vector3(400, 1, 400), Vector3(0, -1.3, 0))
	var pushed = 0.0
	for i in 20:
		walker.position = raft.to_global(Vector3(0, 0, 2.6)).slide(Vector3.UP) + Vector3(0, -0.8, 0)
		made(walker, {velocity = Vector3.ZERO, walk = -5 * raft.global_basis.z.slide(Vector3.UP)})
		pushed = maxf(pushed, await peak(1, speed))
	check_between(pushed, 0.1, most, "the boat's speed when its hull is pushed")


func test_a_child_of_the_boat_and_a_controller_in_process_are_carried_once():
	add_level()
	var child = await board(Vector3(1, 0, 0))
	child.reparent(_boat)
	var idler = add_walker(Vector3(-1, 0.7, 0))
	idler.set_physics_process(false)
	get_tree().process_frame.connect(idler._physics_process.bind(1.0 / 60))
	await seconds(1)
	_speed = 8.0
	await seconds(4)
	check_near(child.position, Vector3(1, 0.4, 0), 0.05, "the child's place")
	check_near(
		aboard(idler), Vector3(-1, 0.4, 0), 0.05, "the place of the one that moves in _process"
	)


func test_a_short_teleport_of_both_and_a_rider_freed_in_mid_tick():
	add_level()
	var walker = await board(Vector3.ZERO)
	await get_tree().process_frame
	for node in [_boat, walker]:
		node.position.x += 2
	await seconds(1)
	check_near(aboard(walker), Vector3(0, 0.4, 0), 0.05, "its place")
	var source = "extends Node\nvar prey\nfunc _physics_process(_d):\n\tprey.free()\n\tqueue_free()"
	add(compile(source).new(), {prey = walker, process_physics_priority = 9})
	await ticks(3)
	check(not is_instance_valid(walker), "it is gone")


func test_depth_is_measured_in_other_waters_after_a_ride():
	add_water({name = "Pond", size = Vector2(20, 20)})
	add_water({size = Vector2(20, 20), position = Vector3(100, 0, 0)})
	add_block(Vector3.ONE, Vector3(100, -2, 0))
	var walker = await board(Vector3.ZERO, {water_height_node = ^"../Pond"})
	walker.position = Vector3(100, -1.5, 0)
	await seconds(0.5)
	check_near(walker.get_node("Rider").get_water_depth(), 1.5, 0.01, "its depth")


func test_a_boat_that_is_teleported_in_mid_tick_takes_its_rider_along():
	var level = add_level()
	var walker = await board(Vector3(1, 0, 0))
	await seconds(4)
	var once = "extends Node\nvar act\nfunc _physics_process(_d):\n\tact.call()\n\tqueue_free()"
	for priority in [-1, 1]:
		for how in ["alone", "at once", "with the rider"]:
			for step in [Vector3(1, 0, 0), Vector3(0, 2, 0), Vector3(500, -20, 0)]:
				var start = aboard(walker)
				var teleport = func():
					level.position.y += step.y
					_boat.position += step
					if how == "at once":
						_boat.force_update_transform()
					elif how == "with the rider":
						walker.position += step
				add(compile(once).new(), {act = teleport, process_physics_priority = priority})
				var what = " after %s %s at priority %d" % [step, how, priority]
				var spin = await peak(1, func(): return _boat.angular_velocity.length())
				check_between(spin, 0, 0.1, "the boat's spin" + what)
				check_near(aboard(walker), start, 0.05, "the rider's place" + what)


func test_a_frozen_boat_that_a_script_moves_carries_its_rider():
	add_level()
	var walker = await board(Vector3(1, 0, 0))
	made(_boat, {freeze_mode = RigidBody3D.FREEZE_MODE_KINEMATIC, freeze = true})
	var start = aboard(walker)
	var source = "extends Node\nfunc _physics_process(d):\n\tget_parent().position.z -= 5 * d"
	add(compile(source).new(), {}, _boat)
	await seconds(3)
	check_between(_boat.position.z, -16, -14, "the boat's place")
	check_near(aboard(walker), start, 0.1, "the rider's place")
