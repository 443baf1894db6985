extends "../support/case.gd"
## Every property and every argument of every class, given values that no one should type.

const Land = preload("../support/land_case.gd")
const Members = preload("../support/members.gd")
const Networked = preload("../support/networked_case.gd")
const NUMBERS = [0.0, -1.0, 1e30, INF, -INF, NAN]
## Which case abuses which classes. `fit` says how each is put to work.
const CASES = {
	body = ["BuoyantBody", "BuoyancyDragPreset"],
	waters = ["BuoyancyWater", "BuoyancyWaves", "BuoyancyShelter", "BuoyancyRiver"],
	driving = ["BoatThruster", "BoatRudder", "BoatAssist", "BoatWake", "BoatRider", "BoatSync"],
	rigging = ["BoatSail", "BoatOar", "BoatLine"],
	flooding = ["BoatCompartment", "BoatLeak"],
}
const ON_FLOATERS = ["BoatThruster", "BoatRider", "BoatWake", "BoatSync"]
const ON_BOTH_MODELS = ["BuoyantBody", "BoatCompartment"]
const DRAFT = 0.06
const DRAFT_TOLERANCE = 0.002

var _water
var _boat
var _walker
var _rounds = 0


func test_the_body_and_its_preset():
	allow_messages(["BuoyantBody", "a plane that has no normal"])
	var listed = CASES.values().reduce(func(all, some): return all + some)
	listed.sort()
	check_equal(listed, Members.classes(), "the list of classes in CASES")
	await abuse_all(CASES.body)


func test_the_waters():
	allow_messages(["crests fold over"])
	allow_messages(["BuoyancyRiver"])
	await abuse_all(CASES.waters)


func test_the_drive_the_rider_and_the_sync():
	allow_messages(["BoatThruster", "would launch"])
	allow_messages(["BoatRider", "outweighs"])
	await abuse_all(CASES.driving)


func test_a_sail_an_oar_and_a_line():
	await abuse_all(CASES.rigging)


func test_a_compartment_and_its_leak():
	allow_messages(["BoatCompartment", "outside the body's hull"])
	await abuse_all(CASES.flooding)


## Without a connection, a sync does nothing with its values.
func test_a_sync_at_either_end_of_a_connection():
	var network = add(Networked.new())
	network.start_host()
	var peers = [network.host, await network.join()]
	for peer in peers:
		peer.water.float_mask = 2
		var crate = made(RigidBody3D.new(), {name = "Crate", mass = 100, collision_layer = 2})
		add_shape(crate, box(Vector3.ONE))
		add(BoatSync.new(), {name = "Sync"}, crate)
		peer.crate = add(crate, {position = Vector3(8, 0, 0)}, peer.view)
	var properties = Members.properties(peers[0].sync)
	for body in ["boat", "crate"]:
		var syncs = peers.map(func(peer): return peer[body].get_node("Sync"))
		for property in properties.filter(func(each): return each.type == TYPE_BOOL):
			for sync in syncs:
				sync.set(property.name, true)
		for sync in syncs:
			for property in properties:
				syncs[0].helm_peer = peers[1].id
				await ticks(10)
				await abuse_shared(sync, property, peers)
	await seconds(4)
	for body in ["boat", "crate"]:
		peers[0][body].position.z += 3
	await seconds(2)
	for body in ["boat", "crate"]:
		check_near(peers[1][body].position, peers[0][body].position, 0.05, "the client's " + body)


func abuse_shared(sync, property, peers):
	allow_messages(["BoatSync", property.name])
	var before = sync.get(property.name)
	for value in bad_values(property):
		sync.set(property.name, value)
		await ticks(6)
		var what = "%s = %s on %s" % [property.name, value, sync.get_path()]
		for peer in peers:
			check(Members.is_sound([peer.boat.transform, peer.crate.transform]), what)
			var other = peer.view.get_node("%s/Sync" % sync.get_parent().name)
			if other != sync:
				check(
					absf(other.throttle) <= 1 and absf(other.steering) <= 1,
					"the helm, with " + what
				)
	sync.set(property.name, before)


func abuse_all(types):
	for type in types:
		if type in ON_FLOATERS + ON_BOTH_MODELS:
			await abuse(type, BuoyantBody.LIFT_FLOATERS)
		if type not in ON_FLOATERS:
			await abuse(type, BuoyantBody.LIFT_HULL)


func abuse(type, model):
	# The launcher fails a message that is repeated, and tells them apart by the node's path.
	_rounds += 1
	_water = add_water({name = "Sea%d" % _rounds, waves = BuoyancyWaves.new()})
	_boat = add_motor_boat({name = "Raft%d" % _rounds, lift_model = model, can_sleep = false})
	_walker = add_walker(Vector3(0, 0.6, 0))
	_walker.name = "Walker%d" % _rounds
	var object = fit(type)
	check_equal(object.get_class(), type, "what was fitted")
	var properties = Members.properties(object)
	check(not properties.is_empty(), "%s has properties" % type)
	for property in properties:
		await abuse_property(object, property)
	for method in Members.methods(type):
		await abuse_method(object, method)
	await mend(object, "its methods")
	await seconds(6)
	check_near(raft_draft(_boat), DRAFT, DRAFT_TOLERANCE, "the last draft with a %s" % type)
	clear()


## One of that class, which acts on the boat but does not change its draft.
func fit(type):
	var object
	match type:
		"BuoyantBody":
			object = _boat
		"BuoyancyDragPreset":
			object = _boat.drag_preset
		"BuoyancyWater", "BuoyancyWaves":
			_water.waves.add_wave(20, 0.0002, Vector2.RIGHT)
			object = _water if type == "BuoyancyWater" else _water.waves
		"BuoyancyShelter":
			_water.waves.wind_speed = 3
			object = add(BuoyancyShelter.new(), {size = Vector2(900, 900)})
		"BuoyancyRiver":
			var curve = Land.curve_through([Vector3(-50, 0, 0), Vector3(50, 0, 0)])
			object = add(BuoyancyRiver.new(), {curve = curve, speed = 0.01})
		"BoatThruster", "BoatRudder":
			object = _boat.get_node(type.trim_prefix("Boat"))
		"BoatRider":
			object = _walker.get_node("Rider")
		"BoatLeak":
			object = add(BoatLeak.new(), {}, fit("BoatCompartment"))
		"BoatSail", "BoatOar", "BoatLine":
			# A light air gives a sail's values something to act on.
			_water.wind = Vector3(0, 0, 0.5)
			object = ClassDB.instantiate(type)
			add(Marker3D.new(), {}, object)
			if object is BoatLine:
				# It is slack, and too light to change the draft.
				var post = add(Marker3D.new(), {position = Vector3(0, 0, -5)})
				made(object, {other_end = post.get_path(), length = 9, weight = 0.1})
			add(object, {position = Vector3(1, 0.5, 0)}, _boat)
		_:
			object = add(ClassDB.instantiate(type), {}, _boat)
	return object


func abuse_property(object, property):
	# Each vector's parts are named one by one.
	allow_messages([property.name.get_file()])
	var before = {property.name: object.get(property.name)}
	if property.type == TYPE_STRING_NAME:
		before.water_height_node = object.water_height_node
		object.water_height_node = _water.get_path()
	if property.name == "wave_count":
		for each in Members.properties(object):
			before[each.name] = object.get(each.name)
	_boat.get_node("Thruster").throttle = 0.2
	var readings = Members.readings(object.get_class())
	for value in bad_values(property):
		object.set(property.name, value)
		await ticks(10)
		var what = "%s.%s = %s" % [object.get_class(), property.name, value]
		check_boat(what)
		for reading in readings:
			check(Members.is_sound(object.call(reading)), "%s, with %s" % [reading, what])
	made(object, before)
	await mend(object, property.name)


## One argument at a time is bad.
func abuse_method(object, method):
	allow_messages([method.name])
	var what = "%s.%s" % [object.get_class(), method.name]
	if not method.args:
		check(Members.is_sound(object.call(method.name)), what)
	for index in method.args.size():
		for value in bad_values(method.args[index]):
			var arguments = method.args.map(plain_value)
			arguments[index] = value
			if method.flags & METHOD_FLAG_STATIC:
				# It has no node to remember what it has said, and answers each bad call.
				expect_message(["ERROR: %s:" % what])
			object.callv(method.name, arguments)
			await ticks(1)
			check_boat("%s%s" % [what, arguments])
	if method.name == "add_ripple":
		# Only the newest are kept, and the rest would take a minute to die away.
		for i in 64:
			object.add_ripple(Vector3(40, 0, 0), 0.01, 0.0001)


func check_boat(what):
	check(_boat.transform.is_finite() and _boat.linear_velocity.is_finite(), what)
	check(_walker.transform.is_finite(), "the walker, with " + what)


## Drops the boat in again. Within 6 s it must have kept its draft for half a second.
func mend(object, what):
	_boat.get_node("Thruster").throttle = 0.0
	await ticks(2)
	var at_rest = {linear_velocity = Vector3.ZERO, angular_velocity = Vector3.ZERO}
	made(_boat, at_rest.merged({transform = Transform3D(Basis(), Vector3(0, 0.3, 0)), mass = 400}))
	made(_walker, {position = Vector3(0, 0.65, 0), velocity = Vector3.ZERO})
	for bilge in _boat.find_children("*", "BoatCompartment", false, false):
		bilge.water_volume = 0
	var steady = 0
	for i in 360:
		await get_tree().physics_frame
		steady = steady + 1 if absf(raft_draft(_boat) - DRAFT) <= DRAFT_TOLERANCE else 0
		if steady == 30:
			break
	var facts = [raft_draft(_boat), object.get_class(), what]
	check(steady == 30, "the draft is %s after abuse of a %s: %s" % facts)


## `slot` is a property or an argument, as Godot describes it.
func bad_values(slot):
	var values = []
	match slot.type:
		TYPE_BOOL:
			values = [true, false, true]
		TYPE_STRING, TYPE_STRING_NAME:
			# No method, and those that take too little, take something else, or answer otherwise.
			values = ["no such thing", "get_class", "is_class", "to_local", "is_point_submerged"]
		TYPE_NODE_PATH:
			values = [^"", ^"Nowhere", ^".", ^"..", ^"/root", ^".:name"]
			values += [_water, _boat, _walker].map(func(node): return node.get_path())
		TYPE_ARRAY:
			var paths = bad_values({type = TYPE_NODE_PATH})
			for list in [[], paths, [^"F0", ^"F0", ^"F0"]]:
				values.append(Array(list, TYPE_NODE_PATH, &"", null))
		TYPE_PACKED_BYTE_ARRAY:
			values = [PackedByteArray(), PackedByteArray([255, 255, 255, 255])]
		TYPE_CALLABLE:
			values = [Callable(), Callable(self, "no_such_thing"), get_class, str]
		TYPE_OBJECT:
			values = [null] + bad_objects(slot.class_name)
		_:
			values = NUMBERS.map(filled.bind(slot.type))
	return values


func bad_objects(type):
	match type:
		&"Curve":
			var curves = [Curve.new()]
			for number in NUMBERS:
				curves.append(made(Curve.new(), {min_value = -1e30, max_value = 1e30}))
				curves[-1].add_point(Vector2(0, 1), 0, number)
				curves[-1].add_point(Vector2(1, number))
			return curves
		&"Material", &"ShaderMaterial":
			return [ShaderMaterial.new()]
		&"Node3D", &"BuoyantBody":
			# It is in no tree, and is freed while it may still be in use.
			var stray = BuoyantBody.new()
			get_tree().create_timer(0.1).timeout.connect(stray.free)
			return [stray]
	return [ClassDB.instantiate(type)]


## A value of that type with `number` in each of its parts.
func filled(number, type):
	var vector = Vector3.ONE * number
	var values = {
		TYPE_FLOAT: number,
		TYPE_INT: 7 if is_nan(number) else int(clampf(number, -1e18, 1e18)),
		TYPE_VECTOR2: Vector2.ONE * number,
		TYPE_VECTOR3: vector,
		TYPE_COLOR: Color(number, number, number, number),
		TYPE_PLANE: Plane(vector, number),
		TYPE_TRANSFORM3D: Transform3D(Basis.from_scale(vector), vector),
		TYPE_PACKED_VECTOR3_ARRAY: PackedVector3Array([vector]),
	}
	check(type in values, "this suite has values of the type %s" % type_string(type))
	return values.get(type)


func plain_value(argument):
	match argument.type:
		TYPE_OBJECT:
			return _boat
		TYPE_PACKED_BYTE_ARRAY:
			return BoatSync.capture_state(_boat)
		TYPE_BOOL, TYPE_STRING, TYPE_STRING_NAME, TYPE_CALLABLE:
			return type_convert("", argument.type)
	return filled(1.0, argument.type)
