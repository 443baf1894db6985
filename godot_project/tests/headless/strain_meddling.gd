extends "../support/random_case.gd"
## Random edits to a running scene. With BUOYANCY_LONG set, there are ten times as many.

const Land = preload("../support/land_case.gd")
## Signals that also come while their node is being freed, when Godot forbids changes to the tree.
const FAREWELLS = ["left", "camera_surfaced"]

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
	# Any node may be picked as a body's water, and this one's get_water_height takes no position.
	allow_messages(["ERROR", "water_height_method", "BoatCompartment", "cannot be called"])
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


## A method may ask for a node.
func any_object(type):
	return any_instance(type) if ClassDB.is_parent_class(type, "Node") else super(type)
