extends "../support/case.gd"
## Times each case in turn, round after round, and prints microseconds per body and tick as JSON.
## `cargo xtask bench` runs it and makes the table. Arguments name the cases to run, or are
## `weigh KIND`.

const Reference = preload("../support/reference_body.gd")
const WavyReference = preload("wavy_reference_body.gd")
const ROUNDS = 12
const ROUNDS_OF_MANY = 4
## Microseconds for which a case is sampled in each round.
const TURN = 600_000
## A whole cycle of the rarest thing that a body does.
const TICKS = 64
## Scripts have no such cycle. Short stretches give them the same chance of a quiet one.
const SCRIPT_TICKS = 4
## For each case: the kind of body, the water, and how many bodies.
const CASES = {
	bare = ["bare", "flat", 1000],
	script_flat = ["script", "flat", 1000],
	floaters_flat = ["floaters", "flat", 1000],
	script_waves = ["script", "waves", 1000],
	floaters_waves = ["floaters", "waves", 1000],
	bare_model = ["model", "waves", 1000],
	hull_waves = ["hull", "waves", 1000],
	bare_asleep = ["bare", "asleep", 1000],
	floaters_asleep = ["floaters", "asleep", 1000],
	bare_many = ["bare", "flat", 10000],
	floaters_many = ["floaters", "flat", 10000],
}

var _shape = box(Vector3(1.6, 0.6, 2.4))
var _model = made(SphereMesh.new(), {radial_segments = 24, rings = 12})
## Instances of one scene share their paths. Bodies of the kind "loose" each make their own.
var _paths = {}
var _water


func _ready():
	var arguments = Array(OS.get_cmdline_user_args())
	var results = await weigh(arguments[1]) if "weigh" in arguments else await time_all(arguments)
	print("RESULTS: ", JSON.stringify(results))
	get_tree().quit()


func _physics_process(_delta):
	if is_instance_valid(_water):
		WavyReference.time = _water.time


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
			if CASES[names[index]][2] == 1000 or i < ROUNDS_OF_MANY:
				results.get_or_add(names[index], []).append(
					await time(levels[index], CASES[names[index]])
				)
	for level in levels:
		level.free()
	return results


func build(kind, water, count):
	var level = Node3D.new()
	_water = add(BuoyancyWater.new(), {waves = eight_waves() if water == "waves" else null}, level)
	for i in count:
		var place = Vector3(5.0 * (i % 100), 0.1, 5.0 * floori(i / 100.0))
		add(make(kind, water), {mass = 400, position = place, can_sleep = water == "asleep"}, level)
	return level


## The quickest of a few samples, which a busy machine disturbs least.
func time(level, case):
	add_child(level)
	_water = level.get_child(0)
	var bodies = level.get_children().slice(1)
	await ticks(120 if case[1] == "asleep" else 16)
	if not bodies.all(func(body): return body.sleeping == (case[1] == "asleep")):
		push_error("the bodies of %s do not sleep or wake as they should" % [case])
	if case[0] == "hull" and bodies[0].get_hull_faces().size() < 3 * 198:
		push_error("the hull has too few triangles")
	var samples = []
	var stretch = SCRIPT_TICKS if case[0] == "script" else TICKS
	var end = Time.get_ticks_usec() + TURN
	while Time.get_ticks_usec() < end:
		var start = Time.get_ticks_usec()
		await ticks(stretch)
		samples.append((Time.get_ticks_usec() - start) / float(stretch * bodies.size()))
	remove_child(level)
	return samples.min()


func make(kind, water):
	var body
	match kind:
		"bare", "model":
			body = made(RigidBody3D.new(), {gravity_scale = 0.0})
			# It drifts a little and settles, as the others do.
			body.linear_velocity.y = 0.0 if water == "asleep" else 0.01
		"script":
			body = (WavyReference if water == "waves" else Reference).new()
			made(body, {water = _water, floating_power = 4900})
		"floaters", "loose":
			body = made(BuoyantBody.new(), {floating_power = 4900})
		"hull":
			body = made(
				BuoyantBody.new(), {lift_model = BuoyantBody.LIFT_HULL, hull_mesh = ^"Model"}
			)
	add_shape(body, _shape)
	if kind in ["hull", "model"]:
		add(MeshInstance3D.new(), {name = "Model", mesh = _model, scale = _shape.size}, body)
		return body
	for point in corners(0.46, -0.3, 0.7):
		var marker = add(
			Marker3D.new(), {name = "F%d" % body.get_child_count(), position = point}, body
		)
		if kind != "bare":
			var path = NodePath(marker.name)
			body.floaters.append(path if kind == "loose" else _paths.get_or_add(marker.name, path))
	return body


func eight_waves():
	var waves = BuoyancyWaves.new()
	WavyReference.waves.clear()
	WavyReference.sways.clear()
	for i in 8:
		var wavelength = 40.0 * pow(0.72, i)
		var direction = Vector2.from_angle(0.9 * i)
		var amplitude = 0.006 * wavelength
		waves.add_wave(wavelength, amplitude, direction)
		var k = TAU / wavelength
		WavyReference.waves.append(
			Vector4(k * direction.x, k * direction.y, amplitude, sqrt(GRAVITY * k))
		)
		WavyReference.sways.append(direction * amplitude)
	return waves
