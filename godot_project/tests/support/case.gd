@tool
extends Node3D
## The base of every suite: checks, waiting, and the things that scenarios are built from.

const GRAVITY = 9.8
const TICK_RATES = [30, 60, 120, 240]
const RAFT_SIZE = Vector3(2, 0.6, 4)

var checks = 0
var _next_berth = 0


func run(test):
	await set_up()
	await call(test)
	print("CHECKS: ", checks)
	await tear_down()
	get_tree().quit()


func set_up():
	await get_tree().physics_frame


func tear_down():
	await get_tree().process_frame


func check(holds, what):
	checks += 1
	if not holds:
		print("FAILED: ", what)


func check_equal(actual, expected, what):
	check(actual == expected, "%s is %s, not %s" % [what, actual, expected])


func check_near(actual, expected, tolerance, what):
	var miss = actual - expected
	miss = absf(miss) if miss is float or miss is int else miss.length()
	print("MEASURED: %s = %s (expected %s)" % [what, actual, expected])
	check(miss <= tolerance, "%s is %s, not %s ± %s" % [what, actual, expected, tolerance])


func check_between(actual, low, high, what):
	print("MEASURED: %s = %s" % [what, actual])
	check(actual >= low and actual <= high, "%s is %s, not %s to %s" % [what, actual, low, high])


## One warning or error must contain all of `parts`. Any message that is not expected fails.
func expect_message(parts):
	checks += 1
	print("EXPECT: ", " & ".join(parts))


## Warnings or errors that contain all of `parts` may come, each of them once.
func allow_messages(parts):
	print("ALLOW: ", " & ".join(parts))


## As the system counts them. Godot's own count would miss what Rust allocates.
func resident_bytes():
	var output = []
	var process = OS.get_process_id()
	if OS.get_name() == "Windows":
		var query = "(Get-Process -Id %d).PrivateMemorySize64" % process
		OS.execute("powershell", ["-NoProfile", "-Command", query], output)
		return int(output[0])
	if OS.get_name() != "Linux":
		OS.execute("ps", ["-o", "rss=", "-p", process], output)
		return 1024 * int(output[0])
	var pages = FileAccess.open("/proc/self/statm", FileAccess.READ).get_line().split_floats(" ")
	# Less the pages of files, which the system drops at will, and which could hide a leak.
	return 4096 * int(pages[1] - pages[2])


func ticks(count):
	for i in count:
		await get_tree().physics_frame


func seconds(duration):
	await ticks(roundi(duration * Engine.physics_ticks_per_second))


## The greatest value that `measure` returns on any tick.
func peak(duration, measure):
	var most = -INF
	for i in roundi(duration * Engine.physics_ticks_per_second):
		await get_tree().physics_frame
		var value = measure.call()
		most = maxf(most, INF if is_nan(value) else value)
	return most


func set_tick_rate(rate):
	Engine.physics_ticks_per_second = rate
	await get_tree().process_frame
	await ticks(2)


func clear():
	for child in get_children():
		child.free()
	_next_berth = 0


## A place of its own at this height.
func berth(height = 0.0):
	_next_berth += 1
	return Vector3(12.0 * (_next_berth - 1), height, 0)


func add(node, properties = {}, parent = self):
	for key in properties:
		assert(key in node, key)
		node.set(key, properties[key])
	parent.add_child(node)
	return node


## A plain Node3D as the water.
func add_level(height = 0.0):
	var level = add(Node3D.new(), {name = "Level", position = Vector3(0, height, 0)})
	level.add_to_group("buoyancy_water")
	return level


func add_water(properties = {}):
	return add(BuoyancyWater.new(), properties)


func add_shape(body, shape, at = Vector3.ZERO):
	return add(CollisionShape3D.new(), {shape = shape, position = at}, body)


func box(size):
	var shape = BoxShape3D.new()
	shape.size = size
	return shape


func add_block(size, at):
	var block = StaticBody3D.new()
	add_shape(block, box(size))
	return add(block, {position = at})


## A box with a marker at each of `points`, not yet in the tree.
func make_body(size = Vector3.ONE, points = [], body = BuoyantBody.new()):
	add_shape(body, box(size))
	for point in points:
		var marker = add(
			Marker3D.new(), {name = "F%d" % body.floaters.size(), position = point}, body
		)
		body.floaters.append(NodePath(marker.name))
	return body


func add_crate(properties = {}):
	return add(make_body(), properties)


## A body that floats by these shapes, each a Shape3D or a [Shape3D, position] pair.
func add_hull(shapes, properties = {}):
	var body = BuoyantBody.new()
	body.lift_model = BuoyantBody.LIFT_HULL
	for shape in shapes:
		callv("add_shape", [body] + (shape if shape is Array else [shape]))
	return add(body, properties)


## A floor and four walls, 1.5 by 0.5 by 3 m outside, with the keel at y = 0.
func dinghy_planks():
	var planks = [[box(Vector3(1.5, 0.04, 3)), Vector3(0, 0.02, 0)]]
	for side in [-1, 1]:
		planks.append([box(Vector3(0.04, 0.5, 3)), Vector3(0.73 * side, 0.25, 0)])
		planks.append([box(Vector3(1.5, 0.5, 0.04)), Vector3(0, 0.25, 1.48 * side)])
	return planks


func made(resource, properties):
	for key in properties:
		resource.set(key, properties[key])
	return resource


func corners(x, y, z):
	return [Vector3(-x, y, -z), Vector3(x, y, -z), Vector3(-x, y, z), Vector3(x, y, z)]


## The 400 kg raft at its draft of 50 mm. Floaters at half-size / √3 give a box's true stiffness.
func add_raft(properties = {}):
	var raft = make_body(RAFT_SIZE, corners(1 / sqrt(3), -0.3, 2 / sqrt(3)))
	var settings = {
		name = "Raft", mass = 400, floating_power = 19600, position = Vector3(0, 0.25, 0)
	}
	return add(raft, settings.merged(properties, true))


## The raft with the boat preset, and a default thruster and rudder at its stern.
func add_motor_boat(properties = {}):
	var boat = add_raft({drag_preset = BuoyancyDragPreset.builtin("boat")}.merged(properties))
	add(BoatThruster.new(), {name = "Thruster", position = Vector3(0, -0.4, 1.8)}, boat)
	add(BoatRudder.new(), {name = "Rudder", position = Vector3(0, -0.45, 2)}, boat)
	return boat


func raft_draft(raft):
	return -(raft.global_transform * Vector3(0, -0.3, 0)).y


func tilt_degrees(body):
	return rad_to_deg(body.global_basis.y.angle_to(Vector3.UP))


## A character with Godot's template controller and a BoatRider, its feet at `at`.
func add_walker(at):
	var walker = preload("walker.gd").new()
	add_shape(walker, CapsuleShape3D.new(), Vector3(0, 1, 0)).shape.radius = 0.3
	add(BoatRider.new(), {name = "Rider"}, walker)
	return add(walker, {position = at})


## A list that gains each of the body's water signals by name.
func record_signals(body):
	var heard = []
	body.entered_water.connect(func(): heard.append("entered"))
	body.exited_water.connect(func(): heard.append("exited"))
	return heard


## How far the surface is from the water's level at most, 4 to 12 m astern of a boat.
func highest_astern(water, boat):
	var points = PackedVector3Array()
	for i in 800:
		points.append(boat.global_transform * Vector3(0.25 * (i % 25 - 12), 0, 4 + 0.01 * i))
	var heights = Array(water.get_water_heights(points))
	return maxf(heights.max() - water.position.y, water.position.y - heights.min())


## Moves a frozen body at `velocity`, as an animation would.
func tow(body, velocity, duration):
	for i in roundi(duration * Engine.physics_ticks_per_second):
		await get_tree().physics_frame
		body.position += velocity / Engine.physics_ticks_per_second


func make_waves(rows):
	var waves = BuoyancyWaves.new()
	for row in rows:
		waves.callv("add_wave", row)
	return waves


func compile(source):
	var script = GDScript.new()
	script.source_code = source
	script.reload()
	return script
