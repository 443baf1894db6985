extends "../support/case.gd"
## The floater model: its three rules, its tuning, and its stability.

const Reference = preload("../support/reference_body.gd")


func compare_with_reference(size, points, properties):
	var level = add_level()
	properties = properties.merged({can_sleep = false, collision_mask = 0})
	var ours = add(make_body(size, points), properties)
	var plain = add(make_body(size, points, Reference.new()), properties.merged({water = level}))
	var gap = func():
		var corner = size / 2
		return (ours.global_transform * corner).distance_to(plain.global_transform * corner)
	check_between(await peak(6, gap), 0, 0.002, "the greatest gap to the reference")
	check(ours.is_in_water(), "it ends in the water")


func test_one_floater_matches_the_reference():
	await compare_with_reference(Vector3.ONE, [], {position = Vector3(0, 1, 0)})


func test_four_floaters_match_the_reference():
	var start = {position = Vector3(0, 1.5, 0), rotation = Vector3(0.3, 0.5, -0.4)}
	await compare_with_reference(Vector3.ONE, corners(0.5, -0.5, 0.5), start)
	clear()
	start.merge({mass = 400, floating_power = 5000})
	await compare_with_reference(RAFT_SIZE, corners(1, -0.3, 2), start)


func test_off_centre_mass_that_starts_wet_matches_the_reference():
	var start = {
		rotation = Vector3(0.1, 0, 0.2),
		center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM,
		center_of_mass = Vector3(0.2, -0.2, 0.1),
		gravity_scale = 1.5,
	}
	await compare_with_reference(Vector3(2, 0.5, 3), corners(1, -0.2, 1.5), start)


func test_rest_depth_holds_at_any_mass_and_tick_rate():
	for rate in TICK_RATES:
		await set_tick_rate(rate)
		add_level()
		var bodies = []
		for mass in [0.01, 400, 50000]:
			for points in [[], corners(0.5, 0, 0.5)]:
				var settings = {mass = mass, rest_depth = 0.2, position = berth(0.3)}
				bodies.append(add(make_body(Vector3.ONE, points), settings))
		var plain = add_crate({position = berth()})
		await seconds(10)
		for body in bodies:
			check_near(body.position.y, -0.2, 0.001, "%s kg at %d Hz" % [body.mass, rate])
		check_near(plain.position.y, -GRAVITY / 20, 0.001, "the default at %d Hz" % rate)
		clear()


func test_rest_depth_follows_mass_and_gravity_scale():
	add_level()
	var body = add_crate({mass = 5000, rest_depth = 0.2, position = Vector3(0, -0.2, 0)})
	await seconds(0.3)
	body.mass = 0.01
	check_between(await peak(2, func(): return absf(body.position.y + 0.2)), 0, 0.002, "the jolt")
	body.gravity_scale = 2
	await seconds(8)
	check_near(body.position.y, -0.2, 0.001, "the depth at twice the gravity")


func test_max_depth_sinks_an_overloaded_boat_and_tames_a_deep_one():
	add_level()
	var overloaded = add_crate({mass = 10, rest_depth = 0.2, position = berth()})
	overloaded.constant_force = Vector3.DOWN * 2.2 * 10 * GRAVITY
	var loaded = add_crate({mass = 10, rest_depth = 0.2, position = berth()})
	loaded.constant_force = Vector3.DOWN * 1.5 * 10 * GRAVITY
	var deep = add_crate({mass = 10, rest_depth = 0.2, position = berth(-3)})
	# Twice its weight against a damping of 3 gives 6.5 m/s at most, and v² / 2g is 2.2 m.
	check_between(await peak(10, func(): return deep.position.y), -0.2, 1.0, "the leap")
	check_between(overloaded.position.y, -INF, -4, "the overloaded depth")
	check_near(loaded.position.y, -0.5, 0.002, "the loaded depth")


func test_a_four_gram_body_never_explodes():
	for rate in [15] + TICK_RATES:
		for size in [Vector3.ONE, Vector3.ONE * 0.05]:
			await set_tick_rate(rate)
			add_level()
			var start = {mass = 0.004, position = Vector3(0, 1, 0), rotation = Vector3(0.1, 0, 0.2)}
			var body = add(make_body(size, corners(0.5, 0, 0.5)), start)
			await seconds(0.5)
			var what = "%s m at %d Hz" % [size.x, rate]
			check_between(
				await peak(6 if rate > 15 else 30, func(): return body.position.y),
				-1,
				0.5,
				"bounce, " + what
			)
			check_near(body.position.y, -0.004 * GRAVITY / 80, 0.001, "rest, " + what)
			check(body.linear_velocity.length() < 0.01, "it is at rest, " + what)
			check_near(body.mass, 0.004, 1e-9, "its mass")
			clear()


func test_a_light_body_carries_cargo_at_the_true_depth_and_falls_freely():
	var level = add_level()
	var body = add(make_body(Vector3(1, 0.2, 1), corners(0.5, 0, 0.5)), {mass = 0.004})
	var cargo = RigidBody3D.new()
	add_shape(cargo, box(Vector3.ONE * 0.4))
	add(cargo, {mass = 0.1, position = Vector3(0, 0.3, 0)})
	await seconds(10)
	check_near(body.position.y, -0.104 * GRAVITY / 80, 0.001, "the depth under cargo")
	cargo.free()
	level.position.y = -100
	await seconds(1)
	check_near(body.linear_velocity.y, -GRAVITY, 0.4, "its speed after a second's fall")
	var mass = PhysicsServer3D.body_get_param(body.get_rid(), PhysicsServer3D.BODY_PARAM_MASS)
	check_near(mass, 0.004, 1e-9, "its mass in the engine")


func test_damping_switches_with_the_state_and_only_then():
	var level = add_level(-10)
	var body = add_crate({gravity_scale = 0, floating_power = 0, can_sleep = false})
	var heard = record_signals(body)
	for wet in [false, true, false, true]:
		level.position.y = 10 if wet else -10
		await ticks(3)
		var state = PhysicsServer3D.body_get_direct_state(body.get_rid())
		check_near(state.total_linear_damp, 3.0 if wet else 0.0, 1e-6, "linear damping")
		check_near(state.total_angular_damp, 1.0 if wet else 0.05, 1e-6, "angular damping")
		check_equal(body.get_submerged_floater_count(), int(wet), "wet floaters")
	check_equal(heard, ["entered", "exited", "entered"], "the signals")
	body.linear_damp = 7
	await seconds(1)
	check_equal(body.linear_damp, 7.0, "damping between changes of state")
	body.underwater_drag = 5
	check_equal(body.linear_damp, 5.0, "damping after an edit")


func test_the_readme_steps_float_a_crate():
	add_water()
	var crate = BuoyantBody.new()
	add_shape(crate, BoxShape3D.new())
	add(crate, {mass = 200, rest_depth = 0.1, position = Vector3(0, 2, 0)})
	check_equal(crate.get_setup_warnings(), PackedStringArray(), "its warnings")
	await seconds(10)
	check_between(crate.position.y + 0.5, 0.3, 0.5, "the dry share")
