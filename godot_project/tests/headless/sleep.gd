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


## A 3,000 t box with a low centre of mass, afloat 2 km from the origin.
func add_ship(can_sleep):
	var size = Vector3(12, 8, 65)
	var place = 10 * berth() + Vector3(0, 4 - 3000.0 / (size.x * size.z), 2100)
	var ship = add_hull([box(size)], {mass = 3e6, position = place, can_sleep = can_sleep})
	ship.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	ship.center_of_mass = Vector3(0, -1.6, 0)
	add(BoatThruster.new(), {name = "Thruster", position = Vector3(0, -1.6, 32.5)}, ship)
	return ship


func test_a_ship_feels_the_least_push_of_any_kind_at_any_moment():
	add_level()
	var force = Vector3(0, 0, -1000)
	# Each is called on every tick.
	var pushes = {
		thruster = func(ship): ship.get_node("Thruster").throttle = 1,
		force = func(ship): ship.apply_central_force(force),
		impulse = func(ship): ship.apply_central_impulse(force / 60),
		deferred_force = func(ship): ship.apply_central_force.call_deferred(force),
		constant_force = func(ship): ship.constant_force = force,
		torque = func(ship): ship.apply_torque(Vector3(0, 2e4, 0)),
		server = func(ship): PhysicsServer3D.body_apply_central_force(ship.get_rid(), force),
	}
	var motion = func(ship): return ship.linear_velocity.z + 20 * ship.angular_velocity.y
	# From before the rest begins until the ship has long been asleep.
	for wait in [20, 31, 45, 61, 62, 75, 91, 300]:
		var pairs = {}
		for kind in pushes:
			pairs[kind] = [add_ship(false), add_ship(true)]
		await ticks(wait)
		check(wait < 300 or pairs.force[1].sleeping, "it sleeps")
		for tick in 180:
			for kind in pushes:
				pairs[kind].map(pushes[kind])
			await ticks(1)
		for kind in pushes:
			var share = motion.call(pairs[kind][1]) / motion.call(pairs[kind][0])
			check_near(share, 1.0, 0.02, "its share of a %s after %d ticks" % [kind, wait])
			pairs[kind].map(func(ship): ship.free())
		_next_berth = 0


func test_a_sleeper_sees_every_water_that_reaches_it():
	var arrivals = {
		new_water = func(_other): add_level(1),
		rising_water = func(other): other.position.y = 1,
		waves_from_below = func(other): other.waves = make_waves([[60.0, 2.0, Vector2.RIGHT]]),
		moving_pool = func(_other): get_node("Pool").position.x = 0,
		growing_pool = func(_other): get_node("Pool").size = Vector2(500, 500),
	}
	for kind in arrivals:
		add_water({size = Vector2(50, 50)})
		add_water({name = "Pool", size = Vector2(50, 50), position = Vector3(200, 1, 0)})
		var other = add_water({position = Vector3(0, -1, 0)})
		var raft = add_raft({rest_depth = 0.05})
		await seconds(4)
		check(raft.sleeping, "it sleeps before " + kind)
		arrivals[kind].call(other)
		var rise = await peak(10, func(): return raft.position.y - 0.25)
		# Lift of three times its weight, over 1 m, could throw it 2 m further.
		check_between(rise, 0.9, 3, "its rise with " + kind)
		clear()


func test_it_does_not_doze_off_in_a_trough_under_a_calm_water():
	add_water({size = Vector2(100, 100)})
	add_water({waves = make_waves([[200.0, 1.0, Vector2.RIGHT]])})
	var raft = add_raft({lift_model = BuoyantBody.LIFT_HULL})
	# The wave's period is 11.3 s, and half of that is calm.
	for i in 3:
		var rise = await peak(12, func(): return raft.position.y - 0.25)
		check_near(rise, 1.0, 0.1, "its rise on a crest")


func test_a_sleeper_that_is_thrown_up_does_not_hang_in_the_air():
	add_level()
	var crates = range(40).map(
		func(_i): return add_crate({rest_depth = 0.1, position = berth(-0.1)})
	)
	await seconds(4)
	check(crates.all(func(crate): return crate.sleeping), "all sleep")
	for index in crates.size():
		crates[index].apply_central_impulse(Vector3.UP * (1 + 0.1 * index))
	await seconds(8)
	for crate in crates:
		check_near(crate.position.y, -0.1, 0.001, "its height")


func test_a_sleeper_that_is_disabled_but_kept_active_has_its_weight():
	add_level()
	var raft = add_raft({disable_mode = CollisionObject3D.DISABLE_MODE_KEEP_ACTIVE})
	await seconds(3)
	check(raft.sleeping, "it sleeps")
	raft.process_mode = PROCESS_MODE_DISABLED
	raft.position.y = 30
	await seconds(1)
	check(raft.position.y < 28, "it falls")
