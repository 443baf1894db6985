extends "../support/case.gd"
## Times each case in turn, round after round, and prints microseconds per body and tick as JSON.
## `cargo xtask bench` runs it and makes the table. Arguments name the cases to run, or are
## `weigh KIND`, `edits`, `wakes`, `holds`, `rigging` or `land`.

const Reference = preload("../support/reference_body.gd")
const CHOPPY = preload("res://addons/buoyancy/waves/choppy.tres")
## Metres. Bodies that drifted into each other would time the engine's collisions.
const SPACING = 12.0
const ROUNDS = 12
const ROUNDS_OF_MANY = 4
## Microseconds for which a case is sampled in each round.
const TURN = 300_000
## A whole cycle of the rarest thing that a body does.
const TICKS = 64
const CHARACTERS = ["character", "rider", "walking_character", "walking_rider"]
## For each case: the kind of body, the water, and how many bodies.
const CASES = {
	bare = ["bare", "flat", 1000],
	script_flat = ["script", "flat", 1000],
	floaters_flat = ["floaters", "flat", 1000],
	floaters_waves = ["floaters", "waves", 1000],
	boat_waves = ["boat", "waves", 1000],
	motor_boat_waves = ["motor_boat", "waves", 1000],
	bare_model = ["model", "waves", 1000],
	hull_flat = ["hull", "flat", 1000],
	hull_waves = ["hull", "waves", 1000],
	# On flat water a hull is cheapest, and the way that it lies does not change its cost.
	stable_hull = ["stable_hull", "flat", 1000],
	dry_hull = ["dry_hull", "flat", 1000],
	open_hull = ["open_hull", "flat", 1000],
	wet_hull = ["wet_hull", "flat", 1000],
	character = ["character", "waves", 100],
	rider = ["rider", "waves", 100],
	walking_character = ["walking_character", "waves", 100],
	walking_rider = ["walking_rider", "waves", 100],
	bare_asleep = ["bare", "asleep", 1000],
	floaters_asleep = ["floaters", "asleep", 1000],
	bare_many = ["bare", "flat", 10000],
	floaters_many = ["floaters", "flat", 10000],
}

var _boat_drag = BuoyancyDragPreset.builtin("boat")
var _shape = box(Vector3(1.6, 0.6, 2.4))
var _model = made(SphereMesh.new(), {radial_segments = 24, rings = 12})
## Instances of one scene share their paths. Bodies of the kind "loose" each make their own.
var _paths = {}
var _water


func _ready():
	var arguments = Array(OS.get_cmdline_user_args())
	var results
	if "edits" in arguments:
		results = await add(preload("edits.gd").new()).time_all()
	elif "wakes" in arguments:
		results = await add(preload("wakes.gd").new()).time_all()
	elif "holds" in arguments:
		results = await add(preload("holds.gd").new()).time_all()
	elif "rigging" in arguments:
		results = await add(preload("rigging.gd").new()).time_all()
	elif "land" in arguments:
		results = await add(preload("land.gd").new()).time_all()
	elif "weigh" in arguments:
		results = await weigh(arguments[1])
	else:
		results = await time_all(arguments)
	print("RESULTS: ", JSON.stringify(results))
	get_tree().quit()


## The resident bytes that a body of this kind takes. Only a new process can tell.
func weigh(kind):
	await ticks(2)
	var before = resident_bytes()
	add_child(build(kind, "waves", 5000))
	await ticks(70)
	return {"bytes_" + kind: [(resident_bytes() - before) / 5000.0]}


func time_all(arguments):
	var names = arguments if arguments else CASES.keys()
	# Each is built once. Building them anew would scatter later rounds over the heap.
	var levels = names.map(func(case): return callv("build", CASES[case]))
	var results = {}
	for i in ROUNDS:
		for index in names.size():
			if CASES[names[index]][2] <= 1000 or i < ROUNDS_OF_MANY:
				results.get_or_add(names[index], []).append(
					await time(levels[index], CASES[names[index]])
				)
	for level in levels:
		level.free()
	return results


func build(kind, water, count):
	var level = Node3D.new()
	_water = add(BuoyancyWater.new(), {waves = CHOPPY if water == "waves" else null}, level)
	for i in count:
		var place = Vector3(SPACING * (i % 100), 0.1, SPACING * floori(i / 100.0))
		var body = make("boat" if kind in CHARACTERS else kind, water)
		add(
			body,
			{
				mass = 250 if kind == "wet_hull" else 400,
				position = place,
				can_sleep = water == "asleep"
			},
			level
		)
		if kind in CHARACTERS:
			add_character(kind).reparent(level, false)
	return level


## The quickest of a few samples, which a busy machine disturbs least.
func time(level, case):
	var bodies = level.get_children().filter(func(child): return child is RigidBody3D)
	var characters = level.get_children().filter(func(child): return child is CharacterBody3D)
	for i in characters.size():
		characters[i].position = bodies[i].transform * Vector3(0, 0.4, 0)
	add_child(level)
	await ticks(180 if case[1] == "asleep" else 32)
	if not bodies.all(func(body): return body.sleeping == (case[1] == "asleep")):
		push_error("the bodies of %s do not sleep or wake as they should" % [case])
	if case[0] == "hull" and bodies[0].get_hull_faces().size() < 3 * 198:
		push_error("the hull has too few triangles")
	var samples = []
	var end = Time.get_ticks_usec() + TURN
	while Time.get_ticks_usec() < end:
		var start = Time.get_ticks_usec()
		await ticks(TICKS)
		samples.append((Time.get_ticks_usec() - start) / float(TICKS * bodies.size()))
	if characters.filter(func(each): return each.position.y < -2).size() > 0.05 * bodies.size():
		push_error("the characters of %s have fallen overboard" % [case])
	remove_child(level)
	return samples.min()


## Without a rider it would shove its boat, so it is then on a layer that the boat ignores.
func add_character(kind):
	var character = add_walker(Vector3.ZERO)
	if kind.begins_with("walking"):
		# In a circle 0.2 m in radius.
		made(character, {walk = Vector3(2, 0, 0), turn = 10.0})
	if kind.ends_with("character"):
		character.get_node("Rider").free()
		character.collision_layer = 2
	return character


## All four kinds weigh the same and stay upright, so that their hulls have the same work. The leak
## is too small to change that.
func add_compartment(body, kind):
	made(body, {center_of_mass_mode = 1, center_of_mass = Vector3(0, -0.3, 0)})
	if kind == "open_hull":
		add(BoatCompartment.new(), {open_top = true, size = Vector3(0.8, 0, 1.2)}, body)
	elif kind == "dry_hull":
		add(BoatCompartment.new(), {}, body)
	elif kind == "wet_hull":
		var whole_hull = add(BoatCompartment.new(), {water_volume = 0.15}, body)
		add(BoatLeak.new(), {area = 1e-5, position = Vector3(0, -0.3, 0)}, whole_hull)


func make(kind, water):
	var body
	match kind:
		"bare", "model":
			body = made(RigidBody3D.new(), {gravity_scale = 0.0})
			# It drifts a little and settles, as the others do.
			body.linear_velocity.y = 0.0 if water == "asleep" else 0.01
		"script":
			body = made(Reference.new(), {water = _water, floating_power = 4900})
		"floaters", "loose":
			body = made(BuoyantBody.new(), {floating_power = 4900})
		"boat", "motor_boat":
			body = made(BuoyantBody.new(), {floating_power = 9800, drag_preset = _boat_drag})
		"hull", "stable_hull", "dry_hull", "open_hull", "wet_hull":
			body = made(
				BuoyantBody.new(), {lift_model = BuoyantBody.LIFT_HULL, hull_mesh = ^"Model"}
			)
	add_shape(body, _shape)
	if kind.ends_with("_hull"):
		add_compartment(body, kind)
	if kind.ends_with("hull") or kind == "model":
		add(MeshInstance3D.new(), {name = "Model", mesh = _model, scale = _shape.size}, body)
		return body
	if kind == "motor_boat":
		# Under way, but so slowly that the boats keep their distance.
		add(BoatThruster.new(), {position = Vector3(0, -0.5, 1), throttle = 0.02}, body)
		add(BoatRudder.new(), {position = Vector3(0, -0.5, 1.2), angle = 0.3}, body)
	var spread = 0.46 if kind in ["bare", "script", "floaters", "loose"] else 0.8
	for point in corners(spread, -0.3, 1.5 * spread):
		var marker = add(
			Marker3D.new(), {name = "F%d" % body.get_child_count(), position = point}, body
		)
		if kind != "bare":
			var path = NodePath(marker.name)
			body.floaters.append(path if kind == "loose" else _paths.get_or_add(marker.name, path))
	return body
