extends "../support/played_case.gd"
## The racing example, on autopilot and with injected input.

var _scene
var _boat


func set_up():
	await super()
	_scene = open("res://examples/racing.tscn")
	_boat = _scene.get_node("Boats/Player")
	await ticks(2)


func test_the_autopilot_passes_every_gate_jumps_the_ramp_and_is_timed():
	check_equal(_boat.get_setup_warnings(), PackedStringArray(), "the boat's warnings")
	var gates = _scene.get_node("Course").get_children()
	var ramp = _scene.get_node("Ramp")
	var passed = []
	_boat.passed_gate.connect(passed.append)
	_boat.autopilot = true
	var jump = {height = 0.0, speed = INF, tilt = 0.0, dry_time = 0.0}
	for i in 55 * Engine.physics_ticks_per_second:
		await ticks(1)
		# From the ramp's foot until well after the landing.
		if AABB(Vector3(-10, -5, -30), Vector3(20, 15, 36)).has_point(
			ramp.to_local(_boat.position)
		):
			jump.height = maxf(jump.height, _boat.position.y)
			jump.speed = minf(jump.speed, _boat.linear_velocity.length())
			jump.tilt = maxf(jump.tilt, tilt_degrees(_boat))
			jump.dry_time += 0.0 if _boat.is_in_water() else get_physics_process_delta_time()
		if _boat.get_lap() == 2:
			break
	check_equal(passed, gates + [gates[0]], "the gates passed")
	check_between(jump.height, 2, 3.5, "the jump's height")
	check_between(jump.dry_time, 1, 2.5, "its seconds out of the water")
	check_between(jump.speed, 11, 17, "its least speed")
	check_between(jump.tilt, 5, 35, "its greatest tilt")
	check_between(_boat.best_lap, 32, 42, "the lap's time")
	await ticks(2)
	check("Best  %.2f s" % _boat.best_lap in _scene.get_node("Gauges").text, "the gauges show it")
	var boats = _scene.get_node("Boats").get_children()
	for boat in boats:
		check(boat.gates_passed >= gates.size() - 1, "%s keeps up" % boat.name)
	var places = boats.map(_scene.get_place)
	places.sort()
	check_equal(places, [1, 2, 3, 4], "the places")


func test_the_keys_drive_it_after_the_countdown_and_it_is_rescued_when_aground():
	for rival in _scene.get_node("Boats").get_children():
		_boat.add_collision_exception_with(rival)
	press_key(KEY_W)
	await seconds(2.5)
	check_between(_boat.get_forward_speed(), -1, 1, "its speed in the countdown")
	await seconds(6)
	check_between(_boat.get_forward_speed(), 12, 17, "its speed")
	check_equal(_boat.gates_passed, 1, "the gates passed")
	var heading = _boat.rotation.y
	await hold_key(KEY_A, 1.5)
	check_between(angle_difference(heading, _boat.rotation.y), 0.3, 1.5, "its turn to the left")

	# Facing the island's beach, from the harbour.
	_boat.transform = Transform3D(Basis(Vector3.UP, PI), Vector3(15, 0, 0))
	_boat.linear_velocity = Vector3.ZERO
	var line = _scene.get_node("Course/Finish").position
	var nearest = -await peak(12, func(): return -_boat.position.distance_to(line))
	check_between(nearest, 0, 2, "its distance from the last gate, once put back")
