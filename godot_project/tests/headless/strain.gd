extends "../support/case.gd"
## Seeded abuse. With BUOYANCY_LONG set, the storm lasts an hour and the chaos ten times as long.

const Land = preload("../support/land_case.gd")
const Members = preload("../support/members.gd")
const LONG = "BUOYANCY_LONG"
const ISLAND = Vector3(-20, 0, -20)
## Signals that also come while their node is being freed, when Godot forbids changes to the tree.
const FAREWELLS = ["left", "camera_surfaced"]

var _random = RandomNumberGenerator.new()
var _things = []
var _steps = 0
var _is_over = false
## Each property and method of each class, and how often it has been used.
var _members = []
var _uses = {}
var _turn = 0
## What capture_state gave, by the id of the node.
var _states = {}
var _restored = 0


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


## The mixed bodies drift off, fill and break loose. These boats stay at work for the whole hour.
func add_fleet(water):
	var fleet = {motor = [], moored = []}
	var afloat = func(at):
		return {position = at + Vector3.UP * (water.get_water_height(at) + 0.25), name = "Boat"}
	# They circle through each other's wakes, where no land changes the waves.
	for model in [BuoyantBody.LIFT_FLOATERS, BuoyantBody.LIFT_HULL]:
		var boat = add_motor_boat(afloat.call(Vector3(12 * model, 0, -400)))
		boat.lift_model = model
		boat.get_node("Thruster").throttle = 0.6
		boat.get_node("Rudder").angle = 0.3
		for type in [BoatWake, BoatAssist, BoatSync]:
			add(type.new(), {}, boat)
		fleet.motor.append(boat)
	# Or one may lie against the other for half a minute, too slow to make a wake.
	fleet.motor[0].add_collision_exception_with(fleet.motor[1])
	var walker = add_walker(fleet.motor[0].position + Vector3.UP * 0.3)
	walker.set_physics_process(false)
	walker.get_node("Rider").board(fleet.motor[0])
	# They lie at anchor in the surf with their sails set, and are pumped as fast as they leak.
	for i in 4:
		var at = ISLAND + Vector3(-55, 0, 0).rotated(Vector3.UP, 0.3 * (i - 2))
		var boat = add_hull([box(RAFT_SIZE)], afloat.call(at).merged({mass = 1000}))
		var anchor = add(Marker3D.new(), {position = at + Vector3(0, -1.7, -8)})
		var chain = {other_end = anchor.get_path(), length = 12, weight = 20}
		add(BoatLine.new(), chain.merged({position = Vector3(0, 0, -2)}), boat)
		add(BoatSail.new(), {position = Vector3(0, 2, 0)}, boat)
		add(BoatOar.new(), {position = Vector3(1, 0.3, 0), effort = 1}, boat)
		var bilge = add(BoatCompartment.new(), {size = Vector3(0, 0, 1), pump_rate = 0.002}, boat)
		add(BoatLeak.new(), {area = 0.003, position = Vector3(0, -0.3, 0)}, bilge)
		fleet.moored.append(boat)
	return fleet


## Each is [nodes, whether one is at work, how many must be in each half minute].
func make_gauges(water, fleet):
	# The same waves, in a world with no land and no boats.
	var elsewhere = add(SubViewport.new(), {own_world_3d = true})
	var open_sea = add(BuoyancyWater.new(), {waves = water.waves}, elsewhere)
	var change = func(at):
		open_sea.time = water.time
		return absf(water.get_water_height(at) - open_sea.get_water_height(at))
	check_near(change.call(Vector3(0, 0, -800)), 0, 1e-4, "the two seas' difference, far away")
	var all = func(type): return find_children("*", type, true, false)
	var pushes = func(part): return part.get_force().length() > 10
	var makes_waves = func(boat): return change.call(boat.transform * Vector3(0, 0, 5)) > 0.02
	var is_in_surf = func(boat):
		return boat.position.distance_to(ISLAND) < 80 and change.call(boat.position) > 0.3
	return {
		"sails that draw": [all.call("BoatSail"), pushes, 4],
		"oars that pull": [all.call("BoatOar"), pushes, 4],
		"lines under load": [all.call("BoatLine"), func(line): return line.get_tension() > 200, 4],
		"leaks that run": [all.call("BoatLeak"), func(leak): return leak.get_flow() > 1e-3, 4],
		"holds with water":
		[all.call("BoatCompartment"), func(hold): return hold.water_volume > 0.01, 4],
		"wakes that raise waves": [fleet.motor, makes_waves, 2],
		"boats in surf": [fleet.moored, is_in_surf, 4],
		"riders aboard": [all.call("BoatRider"), func(rider): return rider.get_boat() != null, 1],
	}


func test_a_storm_launches_nothing_and_leaks_nothing():
	var water = add_water({waves = load("res://addons/buoyancy/waves/storm.tres")})
	# Some of the bodies start in surf, in a shelter or in a river's mouth.
	water.seabed = add(Land.island(), {position = ISLAND}).get_path()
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
	var fleet = add_fleet(water)
	bodies += fleet.motor + fleet.moored
	for type in Members.node_classes():
		check(find_children("*", type, true, false), "the storm has a " + type)
	var gauges = make_gauges(water, fleet)
	await seconds(10)
	# A hull's inside is mapped when a point is first sought in it, which takes 300 kB for good.
	for body in bodies:
		water.is_point_submerged(body.transform * Vector3(0, 0.1, 0))
	var memory = resident_bytes()
	var highest = 0.0
	var fastest = 0.0
	var fewest = {}
	for half_minute in 120 if OS.has_environment(LONG) else 1:
		var idle = {}
		for what in gauges:
			idle[what] = gauges[what][0]
		for i in 120:
			await ticks(15)
			for body in bodies:
				var height = body.position.y - water.get_water_height(body.position)
				highest = maxf(highest, height if body.transform.is_finite() else INF)
				fastest = maxf(fastest, body.linear_velocity.length())
			for what in gauges:
				idle[what] = idle[what].filter(func(node): return not gauges[what][1].call(node))
		for what in gauges:
			var at_work = gauges[what][0].size() - idle[what].size()
			fewest[what] = mini(fewest.get(what, at_work), at_work)
	for what in gauges:
		check_between(fewest[what], gauges[what][2], INF, "the fewest %s in half a minute" % what)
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
		"two points that lie apart",
		"crests fold over",
		"not a BuoyantBody",
		"hull_mesh",
	]:
		allow_messages(["WARNING", text])
	allow_messages(["ERROR", "_method", "is not a method of"])
	allow_messages(["ERROR", "update_seabed", "seabed is empty"])
	list_members()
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
	_is_over = true
	await get_tree().process_frame
	get_tree().paused = false
	clear()
	await ticks(2)
	check_equal(broken, 0, "poses that were not finite")
	check_equal(_uses.keys().filter(func(key): return not _uses[key]), [], "what was never used")
	check_between(_restored, 20, INF, "the states that were restored")
	check_equal(
		Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT), orphans, "the orphans"
	)
	add_level()
	var raft = add_raft()
	await seconds(5)
	check_near(raft_draft(raft), 0.05, 0.001, "the draft of a new raft afterwards")


func test_no_setting_is_lost_when_a_scene_is_saved():
	for type in Members.classes():
		for i in 10:
			var object = ClassDB.instantiate(type)
			var stored = Members.properties(object).filter(
				func(each): return each.usage & PROPERTY_USAGE_STORAGE
			)
			for property in stored:
				object.set(property.name, any_value(property, object, self))
			var copy = saved_and_loaded(object)
			for property in stored:
				var what = "%s.%s" % [type, property.name]
				check_equal(copy.get(property.name), object.get(property.name), what)
			if object is Node:
				object.free()
				copy.free()


func saved_and_loaded(object):
	if object is Resource:
		return object.duplicate()
	var scene = PackedScene.new()
	scene.pack(object)
	return scene.instantiate()


func somewhere():
	return Vector3(
		_random.randf_range(-8, 8), _random.randf_range(-1, 2), _random.randf_range(-8, 8)
	)


func spawn():
	match _random.randi() % 13:
		0:
			var waves = pick([null, load("res://addons/buoyancy/waves/choppy.tres").duplicate()])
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
			add(BoatSync.new(), {}, boat)
			return boat
		3:
			var plain = pick([RigidBody3D, VehicleBody3D]).new()
			add_shape(plain, box(Vector3.ONE))
			if plain is VehicleBody3D:
				add(VehicleWheel3D.new(), {position = Vector3(0, -0.5, 0), brake = 5}, plain)
			elif pick([true, false]):
				add(BoatSync.new(), {}, plain)
			return add(plain, {mass = 200, position = somewhere()})
		4, 5, 6:
			return spawn_scenery()
	var body = any_body(somewhere())
	if _random.randf() < 0.3:
		add_flooding(body)
	if _things and _random.randf() < 0.4:
		body.windage = pick([0, 2])
		add_rigging(body, pick(_things))
	return body


func spawn_scenery():
	match _random.randi() % 6:
		0:
			return add(BuoyancyShelter.new(), {position = somewhere(), falloff = 3})
		1:
			return add(Land.ground_of(box(Vector3.ONE * 3)), {position = somewhere()})
		2, 3:
			# Any node at all, and most often where it does not belong.
			return add(ClassDB.instantiate(pick(Members.node_classes())))
	var course = Land.curve_through([somewhere(), somewhere(), somewhere()])
	var river = {curve = course, width = pick([1, 10]), float_mask = pick([0, 1])}
	return add(BuoyancyRiver.new(), river)


## Makes a new thing one of those that are meddled with, from each of its signals too.
func adopt(thing):
	_things.append(thing)
	for node in [thing] + thing.get_children().filter(func(child): return not child is Marker3D):
		# Messages are told apart by the node's name.
		node.name = "%s%d" % [node.get_class(), node.get_instance_id()]
		if ClassDB.class_get_api_type(node.get_class()) == ClassDB.API_EXTENSION:
			for each in ClassDB.class_get_signal_list(node.get_class(), true):
				var handler = hear.bind(thing.get_instance_id())
				handler = handler.unbind(each.args.size()) if each.args else handler
				node.connect(each.name, handler, CONNECT_DEFERRED if each.name in FAREWELLS else 0)


## A part may have outlived the thing that it came with.
func hear(id):
	if not _is_over:
		meddle(instance_from_id(id), true)


## Godot itself forbids freeing a node at once, while its signal is being emitted.
func meddle(sender = null, is_in_signal = false):
	_steps += 1
	_things = _things.filter(is_instance_valid)
	if _things.size() < 12 or (_things.size() < 30 and _random.randf() < 0.2):
		adopt(spawn())
		return
	var thing = sender if sender and _random.randf() < 0.5 else pick(_things)
	var other = pick(_things)
	var parts = thing.get_children().filter(func(child): return not child is CollisionShape3D)
	match _random.randi() % 25:
		0:
			if is_in_signal:
				thing.queue_free()
			else:
				thing.free()
		1:
			if other != thing and not thing.is_ancestor_of(other):
				thing.reparent(other if other is BuoyancyWater else self)
		2:
			thing.set("position", somewhere())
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
		19 when thing is BuoyancyRiver and thing.curve:
			thing.curve.set_point_position(1, somewhere())
		20 when thing is Node3D:
			thing.visible = pick([true, true, false])
		21 when thing is BuoyantBody or thing is BuoyancyWater:
			save_or_restore(thing)
		22, 23, 24:
			use_next_member(other)


## By the time that a state is restored, its node may have lost or gained parts.
func save_or_restore(node):
	var id = node.get_instance_id()
	if id in _states:
		if BoatSync.restore_state(node, _states[id]):
			_restored += 1
		else:
			expect_message(["ERROR", "restore_state", "a BoatCompartment that the body lacks"])
		_states.erase(id)
	else:
		_states[id] = BoatSync.capture_state(node)


func list_members():
	for type in Members.classes():
		var sample = ClassDB.instantiate(type)
		for member in Members.properties(sample) + Members.methods(type):
			_members.insert(_random.randi() % (_members.size() + 1), [type, member])
			_uses["%s.%s" % [type, member.name]] = 0
		if sample is Node:
			sample.free()


## Sets a property or calls a method, as a game might. All of them take their turn.
func use_next_member(other):
	_turn += 1
	var type = _members[_turn % _members.size()][0]
	var member = _members[_turn % _members.size()][1]
	var object = any_instance(type)
	var key = "%s.%s" % [type, member.name]
	_uses[key] += 1
	if "args" not in member:
		object.set(member.name, any_value(member, object, other))
	elif key in ["BoatSync.capture_state", "BoatSync.restore_state"]:
		save_or_restore(any_instance(pick(["BuoyantBody", "BuoyancyWater"])))
	elif key == "BuoyancyDragPreset.from_json":
		check(BuoyancyDragPreset.from_json(object.to_json()), "a preset is read back")
	else:
		var arguments = member.args.map(any_value.bind(object, other))
		var answer = object.callv(member.name, arguments)
		check(Members.is_sound(answer), "%s%s is %s" % [key, arguments, answer])


## One that is in play. If there is none, it is made.
func any_instance(type):
	if not ClassDB.is_parent_class(type, "Node"):
		var holder = any_instance("BuoyancyWater" if type == "BuoyancyWaves" else "BuoyantBody")
		var property = {BuoyancyWaves = "waves", BuoyancyDragPreset = "drag_preset"}[type]
		if not holder.get(property):
			holder.set(property, ClassDB.instantiate(type))
		return holder.get(property)
	var found = find_children("*", type, true, false)
	if found:
		return pick(found)
	var node = add(ClassDB.instantiate(type))
	adopt(node)
	return node


## A fair value for a property or an argument of `object`.
func any_value(slot, object, other):
	var value
	match slot.type:
		TYPE_BOOL:
			value = pick([true, false])
		TYPE_INT:
			value = pick([0, 1])
		TYPE_FLOAT:
			value = _random.randf_range(0.1, 1)
			if slot.hint == PROPERTY_HINT_RANGE:
				var bounds = slot.hint_string.split_floats(",")
				if "radians_as_degrees" in slot.hint_string:
					bounds = Array(bounds).map(deg_to_rad)
				var usual = ClassDB.class_get_property_default_value(object.get_class(), slot.name)
				value = pick([usual, bounds[0], lerpf(bounds[0], bounds[1], value ** 4)])
		TYPE_VECTOR2:
			value = Vector2(_random.randf_range(1, 30), _random.randf_range(1, 30))
		TYPE_VECTOR3:
			value = somewhere().abs() / 2
		TYPE_PACKED_VECTOR3_ARRAY:
			value = PackedVector3Array([somewhere(), somewhere()])
		TYPE_COLOR:
			value = Color.from_hsv(_random.randf(), 1, 1)
		TYPE_PLANE:
			value = Plane(somewhere().normalized(), 0.1)
		TYPE_TRANSFORM3D:
			value = Transform3D(Basis(Vector3.UP, _random.randf()))
		TYPE_STRING:
			value = "raft"
		TYPE_STRING_NAME:
			var method = "get_" + slot.name.trim_suffix("_method")
			value = pick([&"", method])
		TYPE_NODE_PATH:
			value = pick([^"", other.get_path()])
		TYPE_ARRAY:
			var paths = object.get_children().map(object.get_path_to).slice(pick([0, 1, 9]))
			value = Array(paths, TYPE_NODE_PATH, &"", null)
		TYPE_CALLABLE:
			value = func(peer): return peer != 2
		TYPE_OBJECT:
			value = any_object(slot.class_name)
		_:
			check(false, "this suite has values of the type %s" % type_string(slot.type))
	return value


func any_object(type):
	if ClassDB.is_parent_class(type, "Node"):
		return any_instance(type)
	var object = ShaderMaterial.new() if type == &"Material" else ClassDB.instantiate(type)
	if object is Curve:
		for x in [0, 0.5, 1]:
			object.add_point(Vector2(x, _random.randf()))
	return pick([null, object])
