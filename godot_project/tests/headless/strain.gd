extends "../support/case.gd"
## Seeded abuse. With BUOYANCY_LONG set, the storm lasts an hour and the chaos ten times as long.

const Land = preload("../support/land_case.gd")
const LONG = "BUOYANCY_LONG"

var _random = RandomNumberGenerator.new()
var _things = []
var _steps = 0


func set_up():
	_random.seed = 1
	await super()


func pick(choices):
	return choices[_random.randi() % choices.size()]


func any_body(at):
	var size = Vector3(pick([0.3, 1, 2]), pick([0.3, 0.8]), pick([0.5, 1, 4]))
	var density = pick([0.002, 0.05, 0.3, 0.6, 0.95])
	var preset = BuoyancyDragPreset.builtin(
		pick(["default", "crate", "buoy", "raft", "boat", "ship"])
	)
	var settings = {position = at, drag_preset = preset}
	if pick([true, false]):
		var shapes = [
			box(size),
			made(SphereShape3D.new(), {radius = size.y}),
			CapsuleShape3D.new(),
			CylinderShape3D.new()
		]
		var parts = dinghy_planks() if _random.randf() < 0.2 else [pick(shapes)]
		return add_hull(parts, settings.merged({relative_density = density}))
	var body = make_body(size, pick([[], corners(0.3 * size.x, 0, 0.3 * size.z)]))
	return add(
		body,
		settings.merged(
			{mass = 1000 * density * size.x * size.y * size.z, rest_depth = density * size.y}
		)
	)


## Two compartments, a hole to the sea and a door.
func add_flooding(body):
	var halves = [-1, 1].map(
		func(side):
			var settings = {size = Vector3(0, 0, 8), position = Vector3(0, 0, 4 * side)}
			return add(
				BoatCompartment.new(), settings.merged({open_top = pick([true, false])}), body
			)
	)
	add(BoatLeak.new(), {area = pick([0.001, 0.1, 100]), position = Vector3(0, -0.1, 0)}, halves[0])
	var door = add(BoatLeak.new(), {area = pick([0.001, 100])}, halves[1])
	for node in halves + [halves[0].get_child(0), door]:
		node.name = "%s%d" % [node.get_class(), node.get_instance_id()]
	door.other_side = door.get_path_to(halves[0])


## A sail, oars, and a line to `other`.
func add_rigging(body, other):
	var sail = {area = pick([0.1, 7, 100]), square_rig = pick([true, false]), position = Vector3.UP}
	var line = {length = pick([0, 0, 3]), weight = pick([0, 1, 20]), break_force = pick([0, 5000])}
	var parts = [
		add(BoatSail.new(), sail, body),
		add(BoatOar.new(), {effort = pick([-1, 0, 1]), position = Vector3(0.4, 0.3, 0)}, body),
		add(BoatLine.new(), line.merged({other_end = other.get_path()}), body),
	]
	add(Marker3D.new(), {}, parts[0])
	for part in parts:
		part.name = "%s%d" % [part.get_class(), part.get_instance_id()]
	return parts


func test_a_storm_launches_nothing_and_leaks_nothing():
	var water = add_water({waves = load("res://addons/buoyancy/waves/storm.tres")})
	# Some of the bodies start in surf, in a shelter or in a river's mouth.
	water.seabed = add(Land.island(), {position = Vector3(-20, 0, -20)}).get_path()
	add(BuoyancyShelter.new(), {position = Vector3(150, 0, 60), wave_scale = 0.3})
	var course = Land.curve_through([Vector3(-60, 0.5, 150), Vector3(60, -0.5, 150)])
	add(BuoyancyRiver.new(), {curve = course, width = 30})
	await water.seabed_updated
	var bodies = []
	for i in 200:
		var at = Vector3(15.0 * (i % 15), 0, 15.0 * floori(i / 15.0))
		bodies.append(any_body(at + Vector3.UP * water.get_water_height(at)))
	for body in bodies.slice(0, 20):
		add(BoatWake.new(), {}, body)
	for body in bodies.slice(10, 40):
		add_flooding(body)
	for i in range(30, 50):
		add_rigging(bodies[i], bodies[i + 15])
	# In the storm's own wind, sails would rightly pass the speed that is checked below.
	made(water, {wind = Vector3(3, 0, 0), gustiness = 1})
	await seconds(10)
	var memory = resident_bytes()
	var highest = 0.0
	var fastest = 0.0
	for i in 14400 if OS.has_environment(LONG) else 120:
		await ticks(15)
		for body in bodies:
			var height = body.position.y - water.get_water_height(body.position)
			highest = maxf(highest, height if body.transform.is_finite() else INF)
			fastest = maxf(fastest, body.linear_velocity.length())
	# No crest throws a thing higher than the waves are, or faster than a fall from that height.
	var wave_height = water.waves.get_significant_height()
	check_between(highest, 0, wave_height, "the greatest height above the surface")
	check_between(fastest, 0, sqrt(4 * GRAVITY * wave_height), "the greatest speed")
	check_between((resident_bytes() - memory) / 1e6, -INF, 2, "the growth of memory, in MB")
	# A gauge that cannot see a leak would pass the check above.
	var leak = "leak".repeat(10_000_000).to_ascii_buffer()
	check(resident_bytes() - memory > leak.size() / 2.0, "a leak would show")


func test_random_meddling_causes_no_error_or_leak():
	for text in [
		"floaters[",
		"water_height_node",
		"no water",
		"outweighs",
		"no hull",
		"no body above",
		"not a CharacterBody3D",
		"would launch",
		"keeps its own heading",
		"holds no water",
		"overlaps",
		"other_side",
		"other_end",
		"seabed",
		"tighter than its width",
		"uphill",
		"does not flow",
	]:
		allow_messages(["WARNING", text])
	var orphans = Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)
	var broken = 0
	while _steps < (100000 if OS.has_environment(LONG) else 10000):
		for i in 3:
			meddle()
		await pick([get_tree().physics_frame, get_tree().process_frame])
		broken += (
			find_children("*", "BuoyantBody", true, false)
			. filter(func(body): return not body.transform.is_finite())
			. size()
		)
	await get_tree().process_frame
	get_tree().paused = false
	clear()
	await ticks(2)
	check_equal(broken, 0, "poses that were not finite")
	check_equal(
		Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT), orphans, "the orphans"
	)
	add_level()
	var raft = add_raft()
	await seconds(5)
	check_near(raft_draft(raft), 0.05, 0.001, "the draft of a new raft afterwards")


func somewhere():
	return Vector3(
		_random.randf_range(-8, 8), _random.randf_range(-1, 2), _random.randf_range(-8, 8)
	)


func spawn():
	match _random.randi() % 12:
		0:
			var waves = pick([null, load("res://addons/buoyancy/waves/choppy.tres")])
			var size = pick([Vector2.ZERO, Vector2(9, 9)])
			var settings = {float_mask = pick([0, 1]), underwater_view = pick([true, false])}
			settings.merge({wind = pick([Vector3.ZERO, Vector3.BACK * 6]), gustiness = 1})
			return add_water(settings.merged({size = size, waves = waves}))
		1:
			return add_walker(somewhere())
		2:
			var boat = add_motor_boat({position = somewhere()})
			made(boat.get_node("Thruster"), {throttle = 0.3, power = pick([0, 3000])})
			add(BoatAssist.new(), {}, boat)
			add(BoatWake.new(), {}, boat)
			boat.capsized.connect(meddle.bind(boat))
			return boat
		3:
			var plain = pick([RigidBody3D, VehicleBody3D]).new()
			add_shape(plain, box(Vector3.ONE))
			if plain is VehicleBody3D:
				add(VehicleWheel3D.new(), {position = Vector3(0, -0.5, 0), brake = 5}, plain)
			return add(plain, {mass = 200, position = somewhere()})
		4, 5:
			return spawn_land()
	var body = any_body(somewhere())
	if _random.randf() < 0.3:
		add_flooding(body)
	if _things and _random.randf() < 0.4:
		body.windage = pick([0, 2])
		add_rigging(body, pick(_things))[2].broke.connect(meddle.bind(body))
	body.sank.connect(meddle.bind(body))
	body.entered_water.connect(meddle.bind(body))
	body.exited_water.connect(meddle.bind(body))
	body.splashed.connect(meddle.bind(body).unbind(2))
	return body


func spawn_land():
	match _random.randi() % 4:
		0:
			return add(BuoyancyShelter.new(), {position = somewhere(), falloff = 3})
		1:
			return add(Land.ground_of(box(Vector3.ONE * 3)), {position = somewhere()})
	var course = Land.curve_through([somewhere(), somewhere(), somewhere()])
	var river = {curve = course, width = pick([1, 10]), float_mask = pick([0, 1])}
	return add(BuoyancyRiver.new(), river)


## Godot itself forbids freeing `sender` at once, while its signal is being emitted.
func meddle(sender = null):
	_steps += 1
	_things = _things.filter(is_instance_valid)
	if _things.size() < 12 or (_things.size() < 30 and _random.randf() < 0.2):
		_things.append(spawn())
		# Messages are told apart by the node's name.
		for node in (
			[_things[-1]]
			+ _things[-1].get_children().filter(func(child): return not child is Marker3D)
		):
			node.name = "%s%d" % [node.get_class(), node.get_instance_id()]
		return
	var thing = sender if sender and _random.randf() < 0.5 else pick(_things)
	var other = pick(_things)
	var parts = thing.get_children().filter(func(child): return not child is CollisionShape3D)
	match _random.randi() % 20:
		0:
			if sender:
				thing.queue_free()
			else:
				thing.free()
		1:
			if other != thing and not thing.is_ancestor_of(other):
				thing.reparent(other if other is BuoyancyWater else self)
		2:
			thing.position = somewhere()
		3:
			thing.set("freeze", pick([true, false, false]))
		4:
			thing.process_mode = pick(
				[
					PROCESS_MODE_INHERIT,
					PROCESS_MODE_INHERIT,
					PROCESS_MODE_ALWAYS,
					PROCESS_MODE_DISABLED
				]
			)
		5:
			# Godot Physics prints an error of its own if a pause ends inside a tick.
			get_tree().paused = (
				_random.randf() < 0.15 or (get_tree().paused and Engine.is_in_physics_frame())
			)
		6 when parts:
			pick(parts).queue_free()
		7 when parts:
			var part = pick(parts)
			if part not in _things and other != thing:
				part.reparent(other)
		8:
			thing.set("water_height_node", pick([^"", thing.get_path_to(other)]))
		9:
			thing.set("lift_model", pick([0, 1]))
		10:
			thing.set("sleeping", pick([true, false]))
		11:
			thing.set("float_mask", pick([0, 1]))
		12 when thing is RigidBody3D and thing.get_child_count() < 9:
			var is_static = thing is BuoyantBody and _random.randf() < 0.3
			var holder = add(StaticBody3D.new(), {}, thing) if is_static else thing
			add_shape(holder, box(Vector3.ONE), 0.1 * somewhere())
		13, 14:
			for rider in find_children("*", "BoatRider", true, false):
				if other is BuoyantBody:
					rider.board(other)
				else:
					rider.leave()
		15 when thing.has_method("add_ripple"):
			thing.add_ripple(somewhere(), pick([0.05, 1, 20]), pick([-0.5, 0.2]))
		16:
			for compartment in thing.find_children("*", "BoatCompartment", true, false):
				made(compartment, {water_volume = pick([0, 0.1, 9]), pump_rate = pick([0, -1, 1])})
		17:
			for line in thing.find_children("*", "BoatLine", true, false):
				made(line, pick([{other_end = other.get_path()}, {length = pick([0, 2, 50])}]))
		18:
			for water in find_children("*", "BuoyancyWater", true, false):
				water.seabed = pick([^"", other.get_path(), get_path()])
		19 when thing is BuoyancyRiver:
			thing.curve.set_point_position(1, somewhere())
