extends "../support/case.gd"
## How parts join their body's one step.


## Deep under water, with no weight, lift or damping of its own.
func add_bare(body, properties = {}):
	add_shape(body, box(Vector3.ONE))
	var settings = {gravity_scale = 0, position = berth(-20), can_sleep = false}
	if body is BuoyantBody:
		settings.merge({floating_power = 0, underwater_drag = 0, underwater_angular_drag = 0})
	else:
		var replace = RigidBody3D.DAMP_MODE_REPLACE
		settings.merge({linear_damp_mode = replace, angular_damp_mode = replace})
	return add(body, settings.merged(properties, true))


## Of a 1 m cube.
func energy_of(body):
	var spin = body.angular_velocity.length_squared() / 6
	return 0.5 * body.mass * (body.linear_velocity.length_squared() + spin)


func test_the_order_of_siblings_changes_nothing():
	add_level()
	for kind in [BuoyantBody, RigidBody3D]:
		var thrusters = []
		var rudders = []
		for is_reversed in [false, true]:
			var body = add_bare(kind.new(), {mass = 400})
			thrusters.append(made(BoatThruster.new(), {spool_time = 0}))
			rudders.append(made(BoatRudder.new(), {angle = 0.3, position = Vector3(0, 0, 0.2)}))
			var parts = [thrusters[-1], rudders[-1]]
			if is_reversed:
				parts.reverse()
			parts.map(body.add_child)
		await ticks(3)
		for thruster in thrusters:
			thruster.throttle = 1
		var gap = func(): return rudders[0].get_force().distance_to(rudders[1].get_force())
		check_between(await peak(0.5, gap), 0, 0.01, "the gap between the rudders' forces")
		check(rudders[0].get_force().length() > 100, "they are in the wash")
		for rudder in rudders:
			rudder.get_parent().free()


func test_many_large_keels_only_slow_a_light_body():
	add_level()
	for rate in [15, 60, 240]:
		await set_tick_rate(rate)
		for kind in [BuoyantBody, RigidBody3D]:
			for mass in [0.1, 20]:
				var body = add_bare(kind.new(), {mass = mass})
				for i in 5:
					var place = {
						position = Vector3(0, 0, 0.2 * i - 0.3), rotation = Vector3(0, 0, i)
					}
					add(BoatRudder.new(), place.merged({area = 1.0}), body)
				await ticks(3)
				made(body, {linear_velocity = Vector3(0.2, 0, -5), angular_velocity = Vector3.UP})
				var energies = [energy_of(body)]
				var gain = func():
					energies.append(energy_of(body))
					return (energies[-1] - energies[-2]) / energies[0]
				var what = "%s kg at %d Hz" % [mass, rate]
				check_between(await peak(1, gain), -1, 1e-5, "the gain in one tick of " + what)
				check(energies[-1] < 0.9 * energies[0], "the keels slow " + what)
				body.free()


func test_a_thruster_gives_any_body_its_force_over_its_mass():
	add_level()
	for kind in [BuoyantBody, RigidBody3D]:
		var body = add_bare(kind.new(), {mass = 500})
		# Two of them, and one of those deeper in the tree, so that a doubled step would show.
		for parent in [body, add(Node3D.new(), {}, body)]:
			add(BoatThruster.new(), {spool_time = 0, throttle = 0.5}, parent)
		await ticks(5)
		var before = body.linear_velocity
		await seconds(1)
		check_near(body.linear_velocity - before, Vector3(0, 0, -2), 0.001, "the speed gained")


func test_a_control_acts_within_one_tick_whatever_the_priority():
	add_level()
	var helm = compile(
		"extends Node\nsignal ticked\nfunc _physics_process(_delta):\n\tticked.emit()"
	)
	for kind in [BuoyantBody, RigidBody3D]:
		for priority in [-1, 1]:
			var body = add_bare(kind.new(), {mass = 400})
			var thruster = add(BoatThruster.new(), {spool_time = 0}, body)
			var helmsman = add(helm.new(), {process_physics_priority = priority})
			await ticks(3)
			await helmsman.ticked
			thruster.throttle = 1
			var steps = 0
			while body.linear_velocity == Vector3.ZERO and steps < 10:
				await helmsman.ticked
				steps += 1
			# A script that runs after the body has missed this tick's step.
			check_equal(steps, 1 if priority < 0 else 2, "the steps until it moves")
			await ticks(1)


func test_a_part_that_is_moved_to_another_body_acts_on_that_alone():
	add_level()
	var bodies = [add_bare(BuoyantBody.new()), add_bare(RigidBody3D.new())]
	var thruster = add(
		BoatThruster.new(), {spool_time = 0, throttle = 1, max_thrust = 2}, bodies[1]
	)
	for index in [0, 1, 0]:
		thruster.reparent(bodies[index], false)
		await ticks(2)
		var before = bodies.map(func(body): return body.linear_velocity.z)
		await seconds(0.5)
		check_near(
			bodies[index].linear_velocity.z - before[index], -1.0, 0.001, "its new body's gain"
		)
		check_equal(bodies[1 - index].linear_velocity.z, before[1 - index], "the other's speed")


func test_a_hull_drives_alike_at_eight_times_the_speed():
	add_level()
	expect_message(["A physics step is 0.13 s long", "physics_ticks_per_second"])
	var figures = []
	for time_scale in [1, 8]:
		Engine.time_scale = time_scale
		var boat = add_motor_boat({lift_model = BuoyantBody.LIFT_HULL, mass = 800})
		made(boat.get_node("Thruster"), {throttle = 1, max_thrust = 1500})
		boat.get_node("Rudder").angle = 0.3
		await seconds(40.0 / time_scale)
		figures.append(Vector2(boat.linear_velocity.length(), boat.angular_velocity.y))
		boat.free()
	check_near(figures[1].x / figures[0].x, 1.0, 0.1, "the speed over that at time scale 1")
	check_near(figures[1].y / figures[0].y, 1.0, 0.1, "the rate of turn over that at time scale 1")


func test_a_part_that_is_turned_acts_so_on_the_next_tick():
	add_level()
	var body = add_bare(BuoyantBody.new(), {freeze = true})
	var arm = add(Node3D.new(), {}, body)
	var own = add(BoatThruster.new(), {spool_time = 0, throttle = 1, max_thrust = 10}, body)
	var nested = add(own.duplicate(), {}, arm)
	for angle in range(1, 10):
		own.rotation.y = angle
		arm.rotation.y = angle
		await ticks(1)
		for thruster in [own, nested]:
			var thrust = 10 * Vector3.FORWARD.rotated(Vector3.UP, angle)
			check_near(thruster.get_force(), thrust, 0.001, "the thrust")


func test_a_boat_on_floaters_warns_as_soon_as_long_steps_spoil_its_steering():
	add_level()
	expect_message(["A physics step is 0.05 s long", "past 0.04 s"])
	add_motor_boat().get_node("Thruster").throttle = 1
	Engine.time_scale = 3
	await seconds(1)
