extends "../support/passenger_case.gd"
## Characters that sit, climb, jump and are put about.

## The script of a controller.
const CLIMBER = """
var way = Vector3.DOWN
func _physics_process(_delta):
	velocity = way
	move_and_slide()
"""


func record_rides(walker):
	var heard = []
	rider_of(walker).boarded.connect(func(boat): heard.append(["boarded", boat]))
	rider_of(walker).left.connect(func(boat): heard.append(["left", boat]))
	return heard


func test_a_seated_character_is_carried_weighs_and_stands_up_again():
	var water = add_water()
	add_barge()
	var ways = {
		raised = func(walker, sits): walker.set_physics_process(not sits),
		shape_off = func(walker, sits): walker.get_child(0).disabled = sits,
		no_mask = func(walker, sits): walker.collision_mask = int(not sits),
		disabled = func(walker, sits): walker.process_mode = PROCESS_MODE_DISABLED * int(sits),
		child = func(walker, sits): walker.reparent(_boat if sits else self),
	}
	var walkers = {}
	for way in ways:
		walkers[way] = add_aboard(walkers.size() - 2.0)
	await seconds(1)
	var heard = record_rides(walkers.child)
	for way in ways:
		walkers[way].set_physics_process(false)
		ways[way].call(walkers[way], true)
		walkers[way].position.y += 0.4
	await seconds(10)
	check_near(_boat.position.y, 0.35 - 400 / 48000.0, 0.0003, "the barge's height")
	var seats = walkers.values().map(aboard)
	water.waves = made(BuoyancyWaves.new(), {wind_speed = 4})
	_speed = 8.0
	_turn = 0.4
	await seconds(10)
	for way in ways:
		check_near(aboard(walkers[way]), seats[ways.keys().find(way)], 0.01, "the seat, " + way)
		ways[way].call(walkers[way], false)
		walkers[way].set_physics_process(true)
	await seconds(1)
	for way in ways:
		var spot = Vector3(ways.keys().find(way) - 2, DECK, 0)
		check_near(aboard(walkers[way]), spot, 0.15, "the place after standing up, " + way)
	check_equal(heard, [], "the signals of one who never left")


func test_a_climber_is_carried_up_a_mast_and_let_go_over_the_side():
	add_level()
	add_barge()
	var climber = add_scripted(CLIMBER, 1)
	_speed = 6.0
	await seconds(1)
	climber.way = Vector3.UP
	await seconds(6)
	climber.way = Vector3.ZERO
	await seconds(3)
	check_near(aboard(climber), Vector3(1, DECK + 6, 0), 0.2, "its place on the mast")
	climber.way = Vector3.RIGHT
	await seconds(3.5)
	check_equal(rider_of(climber).get_boat(), null, "its boat, over the side")


func test_a_swimmer_who_climbs_the_side_is_carried():
	add_level()
	add_shape(
		add_barge({freeze = true, freeze_mode = RigidBody3D.FREEZE_MODE_KINEMATIC}),
		box(Vector3(1, 8, 8)),
		Vector3(2.5, 0, 0)
	)
	var source = "func _physics_process(_d):\n\tvelocity = Vector3(-1, 1, 0)\n\tmove_and_slide()"
	var climber = add_scripted(source, 3.35)
	climber.position.y = -1.5
	await seconds(0.5)
	for i in 180:
		_boat.position.z -= 3 / 60.0
		await ticks(1)
	check_near(aboard(climber).z, 0.0, 0.15, "its place along the side")


func test_a_ladder_that_is_not_touched_carries_up_and_down_through_the_water():
	add_level()
	add_shape(add_barge(), box(Vector3(0.2, 4, 8)), Vector3(2.9, 0, 0))
	_boat.axis_lock_angular_z = true
	add_block(Vector3(1, 8, 1), Vector3(-4.2, 0, 0))
	var climbers = [add_scripted(CLIMBER, 3.45), add_scripted(CLIMBER, -3.35)]
	for climber in climbers:
		made(climber, {way = Vector3.ZERO}).position.y = -1.5
	await seconds(0.5)
	var heard = climbers.map(record_rides)
	for climber in climbers:
		climber.way = Vector3.UP
	await seconds(0.2)
	_speed = 4.0
	for way in [Vector3.UP, Vector3.ZERO, Vector3.DOWN, Vector3.ZERO]:
		climbers[0].way = way
		await seconds(1.5)
	check_near(aboard(climbers[0]).z, 0.0, 0.1, "its place along the side")
	climbers[0].way = Vector3.RIGHT
	await seconds(0.1)
	check_equal(heard[0], [["boarded", _boat], ["left", _boat]], "its signals, once it swims off")
	check_equal(heard[1], [], "the signals of one who climbs a pile beside the boat")


func test_a_character_is_seated_from_the_quay_however_it_gets_there():
	add_level()
	add_barge()
	add_block(Vector3(2, 1, 20), Vector3(4.5, 0.5, 0))
	var walkers = [add_walker(Vector3(4, 1, -1)), add_walker(Vector3(4, 1, 1))]
	await seconds(1)
	for walker in walkers:
		walker.set_physics_process(false)
		walker.get_child(0).disabled = true
	var seats = [Vector3(0, DECK - 0.35, -1), Vector3(0, DECK + 0.4, 1)]
	walkers[0].position = _boat.to_global(seats[0])
	await (
		create_tween().tween_property(walkers[1], "position", _boat.to_global(seats[1]), 1).finished
	)
	_speed = 5.0
	await seconds(3)
	check_near(aboard(walkers[0]), seats[0], 0.03, "the place of one whose feet are in the deck")
	check_near(aboard(walkers[1]), seats[1], 0.03, "the place of one that a tween has seated")


func test_a_character_that_is_put_just_above_a_fast_deck_lands_there():
	add_level()
	add_barge()
	_speed = 12.0
	await seconds(2)
	var ashore = add_walker(Vector3(50, 900, 0))
	for moment in [get_tree().physics_frame, get_tree().process_frame]:
		await moment
		var spawned = add_walker(_boat.to_global(Vector3(1, DECK + 0.8, 0)))
		made(
			ashore,
			{position = _boat.to_global(Vector3(-1, DECK + 0.8, 0)), velocity = Vector3.ZERO}
		)
		await seconds(1)
		check_near(aboard(spawned), Vector3(1, DECK, 0), 0.08, "the place of the spawned")
		check_near(aboard(ashore), Vector3(-1, DECK, 0), 0.08, "the place of the teleported")
		spawned.free()
		ashore.position = Vector3(50, 900, 0)
		await ticks(2)


func test_jumps_beside_and_against_a_wall_keep_the_ride():
	add_water({waves = made(BuoyancyWaves.new(), {wind_speed = 4})})
	add_shape(add_barge(), box(Vector3(2, 3, 2)), Vector3(0, 2, 0))
	var walkers = [Vector2(1.31, 0), Vector2(-1.31, 0), Vector2(0, 1.31), Vector2(0, -1.31)].map(
		func(at): return add_aboard(at.x, at.y)
	)
	_speed = 8.0
	await seconds(2)
	var lost = 0
	for i in 1200:
		for walker in walkers:
			var inward = (_boat.position - walker.position).slide(Vector3.UP).normalized()
			made(walker, {jump = true, walk = inward * (i % 400 / 200)})
			lost += int(rider_of(walker).get_boat() != _boat)
		await ticks(1)
	check_equal(lost, 0, "ticks without the boat")


func test_board_and_leave_hold_whatever_the_controller_does():
	add_level()
	add_barge()
	add_block(Vector3(2, 1, 400), Vector3(8, 0, 0))
	var walker = add_walker(Vector3(8, 0.5, 0))
	var heard = record_rides(walker)
	await seconds(1)
	rider_of(walker).board(_boat)
	check_equal([rider_of(walker).get_boat(), heard], [_boat, [["boarded", _boat]]], "at once")
	_speed = 5.0
	await seconds(2)
	walker.velocity.y = 15
	await seconds(4)
	check_near(aboard(walker).z, 0.0, 0.1, "its place after a long flight over the quay")
	check_between(absf(_boat.rotation_degrees.z), 0, 0.05, "the heel that it causes from there")
	rider_of(walker).leave()
	var place = walker.position
	await seconds(1)
	check_near(walker.position, place, 0.01, "its place after leaving")
	walker.position = _boat.to_global(Vector3(0, DECK + 0.1, 0))
	await seconds(1)
	_speed = 0.0
	var ride = [["boarded", _boat], ["left", _boat]]
	check_equal(heard, ride + [["boarded", _boat]], "the signals")
	_boat.free()
	await ticks(2)
	check_equal(heard.slice(3), [["left", null]], "the signal for a boat that is freed")
	expect_message(["BoatRider", "board was given no boat"])
	rider_of(walker).board(null)


func test_standing_up_after_leave_lands_on_the_spot():
	add_level()
	add_barge()
	var walker = add_aboard()
	walker.set_physics_process(false)
	walker.position.y += 0.5
	rider_of(walker).board(_boat)
	_speed = 10.0
	await seconds(2)
	rider_of(walker).leave()
	walker.set_physics_process(true)
	await seconds(1)
	check_near(aboard(walker), Vector3(0, DECK, 0), 0.1, "its place")


func test_a_jump_is_the_same_at_any_change_of_time_scale():
	add_level()
	add_barge({gravity_scale = 0, position = Vector3(0, 50, 0), linear_velocity = Vector3(3, 1, 0)})
	var walker = add_aboard()
	rider_of(walker).mass = 0
	await seconds(1)
	check_near(_boat.linear_velocity, Vector3(3, 1, 0), 0.001, "the first rider has not shoved it")
	for scale in [0.0, 0.1, 2.0]:
		for wait in [1, 2, 20]:
			walker.jump = true
			await ticks(wait)
			Engine.time_scale = scale
			var highest = await peak(0.3, func(): return aboard(walker).y)
			Engine.time_scale = 1
			highest = maxf(highest, await peak(1.2, func(): return aboard(walker).y))
			check_near(highest - DECK, 4.5 * 4.5 / (2 * GRAVITY), 0.1, "its height at %s" % scale)
			check_near(aboard(walker), Vector3(0, DECK, 0), 0.02, "its landing")


func test_a_load_or_a_shift_of_both_moves_the_rider_once():
	var level = add_level()
	add_barge()
	var walker = add_aboard(1)
	_speed = 4.0
	_turn = 0.3
	await seconds(2)
	for moment in [get_tree().physics_frame, get_tree().process_frame]:
		for wait in [0, 1, 15]:
			for step in [Vector3(0.1, 0, 0), Vector3(0, 0.2, 2), Vector3(-900, 30, 0)]:
				var start = aboard(walker)
				walker.jump = wait > 0
				await ticks(wait)
				await moment
				for node in [level, _boat, walker]:
					node.position += step
				await seconds(1.2)
				check_near(aboard(walker), start, 0.05, "its place after %s at %d" % [step, wait])
		for wait in [3, 40]:
			await moment
			var saved = [BoatSync.capture_state(_boat), walker.transform, aboard(walker)]
			var heading = walker.rotation.y - _boat.rotation.y
			await ticks(wait)
			await moment
			BoatSync.restore_state(_boat, saved[0])
			walker.transform = saved[1]
			await ticks(5)
			check_near(aboard(walker), saved[2], 0.02, "its place after a load")
			var turned = angle_difference(heading, walker.rotation.y - _boat.rotation.y)
			check_near(turned, 0.0, 0.01, "its turn on deck")


func test_a_deck_at_any_angle_turns_its_rider_as_it_turns():
	add_water({waves = made(BuoyancyWaves.new(), {wind_speed = 3})})
	for row in [
		[Vector3(6, 1, 6), Vector3(0, 0, PI)],
		[Vector3(1, 6, 6), Vector3(0, 0, PI / 2)],
		[Vector3(6, 6, 1), Vector3(-PI / 2, 0, 0)]
	]:
		var raft = add_hull([box(row[0])], {mass = 9000, position = berth(0.25), rotation = row[1]})
		var walker = add_walker(raft.position + Vector3(1, 0.6, 0))
		await seconds(2)
		var start = [raft.basis, walker.rotation.y]
		for i in 180:
			raft.angular_velocity.y = 0.4
			await ticks(1)
		var turn = (raft.basis * start[0].inverse()).get_euler().y
		check_near(walker.rotation.y - start[1], turn, 0.02, "its turn on a deck at %s" % row[1])


func test_a_scene_that_is_packed_in_mid_ride_has_the_characters_own_settings():
	add_level()
	add_barge()
	var walker = made(add_aboard(), {platform_floor_layers = 5, platform_wall_layers = 3})
	for child in walker.get_children():
		child.owner = walker
	_speed = 3.0
	await seconds(1)
	var copies = []
	var pack = func():
		var scene = PackedScene.new()
		scene.pack(walker)
		copies.append_array([scene.instantiate(), walker.duplicate()])
	pack.call()
	var source = "extends Node\nvar act\nfunc _physics_process(_d):\n\tact.call()\n\tqueue_free()"
	add(compile(source).new(), {act = pack})
	await get_tree().process_frame
	pack.call()
	check_equal(copies.size(), 6, "the copies")
	for copy in copies:
		# Godot gives a duplicate its properties last, so that one is mended as it enters the tree.
		if copies.find(copy) % 2:
			add(copy)
		var settings = [
			copy.platform_floor_layers, copy.platform_wall_layers, copy.get_meta_list().size()
		]
		check_equal(settings, [5, 3, 0], "a copy's layers and metadata")
	copies.map(func(copy): copy.free())


func test_a_fast_boat_carries_nobody_through_a_wall():
	add_level()
	for speed in [10.0, 40.0, 90.0]:
		add_barge({gravity_scale = 0, position = berth(5)})
		var walkers = [add_aboard(-1), add_aboard(1)]
		await seconds(0.5)
		walkers[1].set_physics_process(false)
		# A thin bridge that the barge passes under.
		add_block(Vector3(10, 3, 0.05), _boat.position + Vector3(0, 2.4, -15.3))
		_boat.linear_velocity.z = -speed
		await seconds(2.5)
		for walker in walkers:
			check_between(walker.position.z, -15.3, -14, "its place at %d m/s" % speed)
			check_equal(rider_of(walker).get_boat(), null, "its boat")


func test_a_rider_knows_scripted_water_without_a_boat():
	var source = "extends Node\nfunc height(at):\n\treturn 0.1 * at.x"
	add(Node.new(), {name = "Ocean", script = compile(source)})
	add_block(Vector3.ONE, Vector3(20, -0.5, 0))
	var rider = rider_of(add_walker(Vector3(20, 0, 0)))
	made(rider, {water_height_node = ^"../../Ocean", water_height_method = &"height"})
	await ticks(3)
	check_near(rider.get_water_depth(), 2.0, 0.01, "its depth")
	expect_message(["BoatRider", "depth"])
	rider.water_height_method = &"depth"
	await ticks(20)
	check_equal(
		[rider.get_water_depth(), rider.get_setup_warnings().size()], [0.0, 1], "with a wrong name"
	)


func test_a_fast_boat_that_a_script_moves_carries_and_lets_go():
	add_level()
	add_barge({freeze = true, freeze_mode = RigidBody3D.FREEZE_MODE_KINEMATIC})
	var walkers = [add_aboard(-1), add_aboard(1)]
	await seconds(0.5)
	walkers[1].walk = Vector3.RIGHT * 3
	for i in 180:
		_boat.position.z -= 0.4
		await ticks(1)
	check_near(aboard(walkers[0]), Vector3(-1, DECK, 0), 0.45, "the place of the one who stays")
	check_equal(rider_of(walkers[1]).get_boat(), null, "the boat of the one who walks off")


func test_a_lift_and_a_belt_aboard_add_their_own_motion():
	add_level()
	add_barge()
	var parts = [
		made(AnimatableBody3D.new(), {sync_to_physics = false, position = Vector3(-2, DECK, 0)}),
		made(StaticBody3D.new(), {position = Vector3(2, DECK, 0)})
	]
	var walkers = []
	for part in parts:
		add_shape(part, box(Vector3(1, 0.4, 6)))
		add(part, {}, _boat)
		walkers.append(add_walker(part.global_position + Vector3(0, 0.25, 0)))
	await seconds(1)
	_speed = 3.0
	parts[1].constant_linear_velocity = Vector3.BACK
	var tween = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(parts[0], "position", Vector3(-2, DECK + 2, -1), 2)
	await seconds(2)
	check_near(aboard(walkers[0]), Vector3(-2, DECK + 2.2, -1), 0.1, "the place on the lift")
	check_near(aboard(walkers[1]), Vector3(2, DECK + 0.2, 2), 0.1, "the place on the belt")


func test_a_character_that_is_removed_or_deleted_has_left():
	add_level()
	add_barge()
	var walkers = [add_aboard(-1), add_aboard(1)]
	await seconds(0.5)
	var heard = walkers.map(record_rides)
	remove_child(walkers[0])
	walkers[1].queue_free()
	await ticks(2)
	check_equal(heard, [[["left", _boat]], [["left", _boat]]], "the signals")
	walkers[0].free()
