extends "case.gd"
## Seeded bodies, parts and values for the strain suites.

const Members = preload("members.gd")
## The environment variable that asks for a suite's full length.
const LONG = "BUOYANCY_LONG"

var _random = RandomNumberGenerator.new()


func set_up():
	_random.seed = 1
	await super()


func pick(choices):
	return choices[_random.randi() % choices.size()]


func somewhere():
	return Vector3(
		_random.randf_range(-8, 8), _random.randf_range(-1, 2), _random.randf_range(-8, 8)
	)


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
	var object = ShaderMaterial.new() if type == &"Material" else ClassDB.instantiate(type)
	if object is Curve:
		for x in [0, 0.5, 1]:
			object.add_point(Vector2(x, _random.randf()))
	return pick([null, object])
