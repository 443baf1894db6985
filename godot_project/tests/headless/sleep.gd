extends "../support/case.gd"
## Sleeping at the true rest, and waking.


func test_it_sleeps_only_at_its_rest():
	add_level()
	for preset in ["default", "buoy", "ship"]:
		for depth in [0.05, 0.2, 0.6]:
			var raft = add_raft({rest_depth = depth, rotation = Vector3(0.02, 0, 0.05)})
			raft.position.y = 0.4 - depth
			raft.drag_preset = BuoyancyDragPreset.builtin(preset)
			var what = "%s at %s m" % [preset, depth]
			for tick in 6000:
				await ticks(1)
				if raft.sleeping:
					break
			check(raft.sleeping, what + " sleeps")
			check_near(raft_draft(raft), depth, 0.001, "the draft of " + what)
			check_between(tilt_degrees(raft), 0, 0.05, "the tilt of " + what)
			raft.free()


func test_it_follows_the_water_after_thirty_seconds():
	for rate in [60, 240]:
		await set_tick_rate(rate)
		var level = add_level()
		var body = add_crate({rest_depth = 0.2})
		for height in [-1.0, 0.5, 0.495]:
			await seconds(30)
			check(body.sleeping, "it sleeps")
			level.position.y = height
			await seconds(8)
			check_near(body.position.y, height - 0.2, 0.001, "its height")
		clear()


func test_can_sleep_is_honoured_and_kept():
	add_level()
	var restless = add_crate({can_sleep = false, position = berth()})
	var calm = add_crate({position = berth()})
	var changes = []
	calm.sleeping_state_changed.connect(func(): changes.append(calm.sleeping))
	await seconds(15)
	check(not restless.sleeping and calm.sleeping, "only one sleeps")
	check_equal(changes, [true], "the changes of sleeping state")
	check(calm.can_sleep and calm.gravity_scale == 1, "its settings are untouched")


func test_a_sideways_push_wakes_it_without_a_dip():
	add_level()
	var raft = add_raft()
	await seconds(3)
	check(raft.sleeping, "it sleeps")
	raft.apply_central_impulse.call_deferred(Vector3(400, 0, 0))
	var dip = await peak(2, func(): return absf(raft_draft(raft) - 0.05))
	check_between(dip, 0, 0.0005, "the dip")
	check_near(raft.position.x, 1 / 3.0, 0.03, "its drift")


func test_cargo_wakes_it_and_presses_it_down():
	add_level()
	var raft = add_raft()
	await seconds(3)
	var cargo = RigidBody3D.new()
	add_shape(cargo, box(Vector3.ONE * 0.5))
	add(cargo, {mass = 80, position = Vector3(0, 0.85, 0)})
	await seconds(15)
	check_near(raft_draft(raft), 0.06, 0.001, "the draft under cargo")
	cargo.free()
	await seconds(10)
	check_near(raft_draft(raft), 0.05, 0.001, "the draft without it")


func test_a_sunken_body_sleeps_on_the_bottom():
	add_level()
	add_block(Vector3(10, 1, 10), Vector3(0, -3.5, 0))
	var body = add_crate({mass = 100})
	await seconds(10)
	check(body.sleeping and body.is_in_water(), "it sleeps")
	body.rest_depth = 0.2
	await seconds(10)
	check_near(body.position.y, -0.2, 0.001, "its depth once it can float")
