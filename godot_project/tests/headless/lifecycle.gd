extends "../support/case.gd"
## A body among the things that games do to nodes.

const REST = -GRAVITY / 20
const USER_SCRIPT = """extends BuoyantBody
var calls = {}
func _ready():
	calls.ready = true
func _physics_process(_delta):
	calls.physics = true
	set_physics_process(false)
func _integrate_forces(_state):
	calls.integrate = true
"""


## Whatever `interrupt` does for a second must leave a body at rest where it was.
func check_no_jolt(interrupt, resume, properties = {}):
	add_level()
	var body = add_crate(properties.merged({position = Vector3(0, REST, 0), can_sleep = false}))
	await seconds(1)
	interrupt.call(body)
	await seconds(1)
	resume.call(body)
	var drift = await peak(2, func(): return absf(body.position.y - REST))
	check_between(drift, 0, 0.001, "the jolt")
	clear()


func test_it_floats_under_a_users_script():
	add_level()
	var body = add(make_body(Vector3.ONE, [], compile(USER_SCRIPT).new()))
	await seconds(8)
	check_near(body.position.y, REST, 0.001, "its depth")
	check_equal(body.calls.size(), 3, "the script's own callbacks")


func test_pause_gives_no_jolt():
	var pause = func(_body): get_tree().paused = true
	var resume = func(_body): get_tree().paused = false
	await check_no_jolt(pause, resume)
	await check_no_jolt(pause, resume, {process_mode = PROCESS_MODE_ALWAYS})
	await check_no_jolt(func(body): pause.call_deferred(body), resume)
	await check_no_jolt(pause, func(body): resume.call_deferred(body))


func test_freeze_and_process_mode_give_no_jolt():
	for mode in [RigidBody3D.FREEZE_MODE_STATIC, RigidBody3D.FREEZE_MODE_KINEMATIC]:
		await check_no_jolt(
			func(body): body.freeze = true, func(body): body.freeze = false, {freeze_mode = mode}
		)
	await check_no_jolt(
		func(body): body.process_mode = PROCESS_MODE_DISABLED,
		func(body): body.process_mode = PROCESS_MODE_INHERIT
	)


func test_steps_that_the_server_skips_give_no_jolt():
	var space = get_world_3d().space
	for set_active in [
		func(active): PhysicsServer3D.set_active(active),
		func(active): PhysicsServer3D.space_set_active(space, active),
	]:
		await check_no_jolt(func(_body): set_active.call(false), func(_body): set_active.call(true))


func test_steps_that_the_server_skips_store_up_no_thrust_or_weight():
	add_level()
	var boat = add_motor_boat()
	add_walker(Vector3(0, 0.6, 0))
	await seconds(5)
	made(boat.get_node("Thruster"), {throttle = 1, spool_time = 0})
	PhysicsServer3D.set_active(false)
	await seconds(2)
	PhysicsServer3D.set_active(true)
	await ticks(2)
	# At most three steps of 1,000 N on 400 kg.
	check_between(boat.linear_velocity.length(), 0.04, 3 * 2.5 / 60, "its speed")


func test_time_scale_gives_no_jolt():
	for factor in [0.0, 0.2, 3.0]:
		await check_no_jolt(
			func(_body): Engine.time_scale = factor, func(_body): Engine.time_scale = 1
		)


func test_interpolation_changes_nothing():
	var heights = []
	for interpolated in [false, true]:
		get_tree().physics_interpolation = interpolated
		add_level()
		var body = add_crate({position = Vector3(0, 1, 0)})
		await seconds(1.5)
		heights.append(body.position.y)
		clear()
	check_equal(heights[0], heights[1], "the height with interpolation")


func test_floaters_that_move_come_and_go_are_noticed():
	add_level()
	var body = add(make_body(Vector3.ONE, corners(0.5, 0, 0.5)), {lock_rotation = true})
	await seconds(8)
	check(body.sleeping, "it sleeps")
	for path in body.floaters:
		body.get_node(path).position.y = -0.3
	await seconds(8)
	check_near(body.position.y, 0.3 - GRAVITY / 80, 0.001, "its height on lowered floaters")

	add(Marker3D.new(), {name = "Extra", position = Vector3(0, -0.3, 0)}, body)
	body.floaters.append(^"Extra")
	await ticks(9)
	check_equal(body.get_submerged_floater_count(), 5, "wet floaters with one added")
	expect_message(["/root/Test/", 'floaters[0] ("F0") leads to no node'])
	body.get_node("F0").free()
	await ticks(9)
	check_equal(body.get_submerged_floater_count(), 4, "wet floaters with one freed")
	await seconds(1)


func test_an_empty_slot_is_skipped_with_one_warning():
	add_level()
	expect_message(["floaters[0] is empty", "remove the entry"])
	var body = add_crate({floaters = [NodePath(), "."]})
	await seconds(8)
	check_near(body.position.y, REST, 0.001, "its depth on one floater")
	check_equal(body.floaters.get_typed_builtin(), TYPE_NODE_PATH, "the array's type")


func test_water_that_arrives_late_or_is_freed_is_noticed():
	expect_message(['water_height_node ("../Pond") leads to no node'])
	var body = add_crate({water_height_node = ^"../Pond", gravity_scale = 0, floating_power = 0})
	var heard = record_signals(body)
	await seconds(1)
	for i in 2:
		var pond = add(Node3D.new(), {name = "Pond", position = Vector3(0, 1, 0)})
		await ticks(10)
		check(body.is_in_water(), "it finds the water")
		pond.free()
		await ticks(2)
		check(not body.is_in_water(), "it loses the water")
	check_equal(heard, ["entered", "exited", "entered", "exited"], "the signals")


func test_a_level_without_water_gets_one_warning():
	expect_message(["no water to float on", "Add a BuoyancyWater"])
	for i in 3:
		add_crate({position = berth()})
	await seconds(6)


func test_duplicating_instancing_and_reparenting_work():
	add_level()
	var body = add(make_body(Vector3.ONE, corners(0.5, 0, 0.5)), {rest_depth = 0.2})
	for child in body.get_children():
		child.owner = body
	await seconds(8)
	var heard = record_signals(body)
	var scene = PackedScene.new()
	scene.pack(body)
	var copies = [body.duplicate(), scene.instantiate()]
	for copy in copies:
		add(copy, {position = berth(2) + Vector3.BACK * 5})
		check_equal(copy.linear_damp, 0.0, "a copy's damping in the air")
	body.reparent(add(Node3D.new(), {position = Vector3(3, 4, 5)}))
	await seconds(1)
	var parent = body.get_parent()
	parent.remove_child(body)
	await seconds(1)
	parent.add_child(body)
	await seconds(10)
	for each in copies + [body]:
		check_near(each.global_position.y, -0.2, 0.001, "its depth")
	check_equal(heard, [], "the signals of a body that stayed wet")


func test_handlers_may_read_edit_and_free_the_body():
	add_level()
	var body = add_crate({position = Vector3(2, 1.25, 3)})
	var seen = {}
	body.entered_water.connect(
		func():
			seen.wet = body.is_in_water()
			body.underwater_drag = 2
			body.floaters = [^"."]
			body.reparent(add(Node3D.new()))
	)
	body.splashed.connect(
		func(point, speed):
			seen.merge({point = point, speed = speed})
			body.queue_free()
	)
	await seconds(1)
	check(seen.wet and not is_instance_valid(body), "it was read and freed")
	check_near(seen.point, Vector3(2, 0, 3), 0.001, "the splash's point")
	check_near(seen.speed, sqrt(2 * GRAVITY * 1.25), 0.2, "the splash's speed")


func test_a_gentle_entry_does_not_splash():
	add_level()
	var body = add_crate({position = Vector3(0, 0.01, 0)})
	var heard = record_signals(body)
	body.splashed.connect(func(_point, _speed): heard.append("splashed"))
	await seconds(3)
	check_equal(heard, ["entered"], "the signals")
