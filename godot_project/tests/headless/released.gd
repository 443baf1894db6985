extends "../support/case.gd"
## What release b05bca4 offered and stored. The files in ../released were written by that release,
## through support/record_release.gd, and never change.

const FOLDER = "res://tests/released/"
const Voyages = preload("../support/voyages.gd")
## Every stored property of every class, none at its default. level.tscn was saved from these.
const SETTINGS = {
	"Water":
	{
		current = Vector3(0.5, 0.0, -0.25),
		density = 1025.0,
		size = Vector2(80, 60),
		depth = 12.0,
		color = Color(0.25, 0.5, 0.75),
	},
	"Water:waves":
	{
		"wind_speed": 4.0,
		"wind_direction": 0.5,
		"wind_spread": 0.75,
		"wind_seed": 77,
		"wave_count": 1,
		"wave_0/wavelength": 18.0,
		"wave_0/amplitude": 0.125,
		"wave_0/direction": Vector2(0, 1),
		"wave_0/steepness": 0.5,
		"wave_0/phase": 1.5,
	},
	"Boat":
	{
		lift_model = 1,
		relative_density = 0.25,
		hull_mesh = ^"Model",
		floaters = [^"Model"],
		rest_depth = 0.125,
		floating_power = 900.0,
		max_depth = 0.75,
		water_height_node = ^"../Water",
		water_height_method = &"get_water_height",
		water_heights_method = &"get_water_heights",
		water_velocity_method = &"get_water_velocity",
		underwater_drag = 0.5,
		underwater_angular_drag = 1.5,
		air_drag = 0.25,
		air_angular_drag = 0.125,
	},
	"Boat:drag_preset":
	{
		underwater_drag = 0.25,
		underwater_angular_drag = 2.0,
		air_drag = 0.5,
		air_angular_drag = 0.125,
		axis_drag = Vector3(3, 4, 0.25),
		pressure_drag = 0.75,
		planing_lift = 0.25,
		skin_friction = 2.0,
		slamming = 0.5,
		added_mass = 1.5,
		wave_damping = 1.25,
		underwater_drag_share = 0.5,
	},
	"Boat/Thruster": {max_thrust = 700.0, throttle = 0.5, spool_time = 1.5, diameter = 0.25},
	"Boat/Rudder": {area = 0.125, angle = 0.25},
	"Boat/Sync": {snapshot_rate = 10.0},
	"Player/Rider": {mass = 65.0},
}
## Where the states in states.json were captured.
const SAVED_POSE = Transform3D(Basis(Vector3.UP, 0.5), Vector3(3, 0.25, -7))
const SAVED_VELOCITY = Vector3(1, -0.5, 2)
const SAVED_SPIN = Vector3(0.25, 0.5, -0.125)
const SAVED_TIME = 1234.5
const SEA_POINTS = [Vector3.ZERO, Vector3(13, 0, -7), Vector3(-4000, 0, 2500)]


static func holder(level, key):
	var node = level.get_node(key.get_slice(":", 0))
	return node.get(key.get_slice(":", 1)) if ":" in key else node


## One line for each thing that a script or a scene can rely on.
static func describe_classes():
	var lines = []
	for type in ClassDB.get_class_list():
		var is_ours = ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
		if is_ours and ClassDB.can_instantiate(type) and "Internal" not in type:
			lines.append("%s extends %s" % [type, ClassDB.get_parent_class(type)])
			lines.append_array(describe_members(type).map(func(line): return type + "." + line))
	lines.sort()
	return lines


static func describe_members(type):
	var lines = []
	for property in ClassDB.class_get_property_list(type, true):
		if property.type != TYPE_NIL:
			var value = var_to_str(ClassDB.class_get_property_default_value(type, property.name))
			var stored = " stored" if property.usage & PROPERTY_USAGE_STORAGE else ""
			lines.append("%s: %s = %s%s" % [property.name, type_of(property), value, stored])
	for method in ClassDB.class_get_method_list(type, true):
		var kind = " static" if method.flags & METHOD_FLAG_STATIC else ""
		lines.append(
			"%s %s -> %s%s" % [signature(method), method.default_args, type_of(method.return), kind]
		)
	for each in ClassDB.class_get_signal_list(type, true):
		lines.append(signature(each) + " signal")
	for each in ClassDB.class_get_integer_constant_list(type, true):
		lines.append("%s = %d" % [each, ClassDB.class_get_integer_constant(type, each)])
	return lines


static func signature(method):
	var types = []
	for argument in method.args:
		types.append(type_of(argument))
	return "%s(%s)" % [method.name, ", ".join(types)]


static func type_of(value):
	return value.class_name if value.type == TYPE_OBJECT else type_string(value.type)


func read(file):
	return FileAccess.get_file_as_string(FOLDER + file)


func test_every_class_member_and_default_is_still_there():
	var now = describe_classes()
	var released = JSON.parse_string(read("classes.json"))
	check(released.size() > 100, "the list was read")
	for line in released:
		check(line in now, line + " is gone or changed")


func test_a_saved_scene_opens_whole_and_runs():
	var level = load(FOLDER + "level.tscn").instantiate()
	for key in SETTINGS:
		for property in SETTINGS[key]:
			check_equal(holder(level, key).get(property), SETTINGS[key][property], key + property)
	check(level.get_node("Water").material is StandardMaterial3D, "the water has its material")
	add(level)
	await seconds(4)
	var boat = level.get_node("Boat")
	check(boat.is_in_water() and absf(boat.position.y) < 1, "the boat floats")
	check_near(boat.get_node("Thruster").get_force().length(), 350.0, 0.1, "its thrust")


func test_preset_json_opens_whole():
	var preset = BuoyancyDragPreset.from_json(read("preset.json"))
	for property in SETTINGS["Boat:drag_preset"]:
		check_equal(preset.get(property), SETTINGS["Boat:drag_preset"][property], property)


func test_saved_states_open_whole():
	var states = JSON.parse_string(read("states.json"))
	var water = add_water()
	var raft = add_raft()
	check(BoatSync.restore_state(water, states.water.hex_decode()), "the water is restored")
	check(BoatSync.restore_state(raft, states.body.hex_decode()), "the body is restored")
	check(raft.transform.is_equal_approx(SAVED_POSE), "its pose")
	check_equal(
		[raft.linear_velocity, raft.angular_velocity], [SAVED_VELOCITY, SAVED_SPIN], "motion"
	)
	check_equal([water.time, water.current], [SAVED_TIME, SETTINGS.Water.current], "the water")
	for property in SETTINGS["Water:waves"]:
		check_equal(water.waves.get(property), SETTINGS["Water:waves"][property], property)
	for i in SEA_POINTS.size():
		check_near(water.get_water_height(SEA_POINTS[i]), states.heights[i], 1e-6, "a height")


func test_floater_boats_move_as_they_did():
	var engine = ProjectSettings.get_setting("physics/3d/physics_engine")
	var released = JSON.parse_string(read("voyages.json"))[engine]
	var voyages = add(Voyages.new())
	for voyage in Voyages.TOLERANCES:
		var track = await voyages.sail(voyage)
		check_equal(track.size(), released[voyage].size(), "the length of " + voyage)
		var gap = 0.0
		for i in track.size():
			gap = maxf(gap, track[i].distance_to(str_to_var(released[voyage][i])))
		check_between(gap, 0, Voyages.TOLERANCES[voyage], "the greatest gap in " + voyage)
