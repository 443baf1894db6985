extends "../support/case.gd"
## What other threads may do while the main one runs the game. A deadlock shows as a time-out.

const Land = preload("../support/land_case.gd")
const CHOPPY = preload("res://addons/buoyancy/waves/choppy.tres")


## Godot frees a worker's physics bodies on the next tick, and reports a leak if it quits first.
func tear_down():
	await ticks(1)
	await super()


## Runs `work` on a thread, and `meanwhile` on every tick until that ends.
func on_worker(work, meanwhile = func(): pass):
	var thread = Thread.new()
	thread.start(work)
	while thread.is_alive():
		meanwhile.call()
		await ticks(1)
	return thread.wait_to_finish()


func make_model(mesh):
	var body = made(BuoyantBody.new(), {lift_model = BuoyantBody.LIFT_HULL, hull_mesh = ^"Model"})
	add(MeshInstance3D.new(), {name = "Model", mesh = mesh}, body)
	return body


func volume_of(mesh):
	var body = make_model(mesh)
	var volume = body.get_hull_volume()
	body.free()
	return volume


## Reading an ArrayMesh on a worker waits for the main thread.
func array_mesh(size):
	var mesh = ArrayMesh.new()
	var arrays = made(BoxMesh.new(), {size = size}).get_mesh_arrays()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh


func test_a_worker_sees_a_wake_while_it_grows():
	var water = add_water()
	var boat = add_motor_boat()
	add(BoatWake.new(), {}, boat)
	boat.get_node("Thruster").throttle = 1
	var search = {looks = 0, ticks = 0, is_over = false}
	var find_wave = func():
		var is_found = false
		while not is_found and search.ticks < 600:
			water.add_ripple(Vector3(100, 0, 0), 1, 0.1)
			is_found = absf(water.get_water_height(Vector3(1, 0, -5))) >= 0.005
			search.looks += 1
		search.is_over = true
		return is_found
	# Ticks are not paced here. The whole wake could pass while the worker waits for a core.
	var wait_for_a_look = func():
		var looks = search.looks
		while search.looks == looks and not search.is_over:
			OS.delay_usec(100)
		search.ticks += 1
	check(await on_worker(find_wave, wait_for_a_look), "it finds the wake")
	check(boat.position.z < -3, "once the boat has passed")


func test_a_worker_asks_a_river_and_a_coast_that_are_being_edited():
	var build = func():
		var level = Node3D.new()
		add(Land.island(61), {name = "Island"}, level)
		add(BuoyancyWater.new(), {name = "Sea", waves = CHOPPY, seabed = ^"../Island"}, level)
		add(BuoyancyShelter.new(), {name = "Shelter", position = Vector3(200, 0, 0)}, level)
		var curve = Land.curve_through([Vector3(0, 9, 0), Vector3(100, 7, 0)])
		add(BuoyancyRiver.new(), {name = "River", curve = curve}, level)
		return level
	var nodes = add(await on_worker(build)).get_children()
	await nodes[1].seabed_updated
	var count_right = func():
		var right = 0
		for i in 3000:
			var hit = nodes[3].intersect_ray(Vector3(50, 20, 0), Vector3(50, 0, 0))
			var heights = nodes[1].get_water_heights([Vector3.ZERO, Vector3(200, 0, 0)])
			right += int(is_equal_approx(hit.position.y, 8) and Array(heights) == [0.0, 0.0])
		return right
	var edit = func():
		nodes[2].falloff += 0.001
		nodes[3].width += 0.001
	check_equal(await on_worker(count_right, edit), 3000, "the right answers")


func test_a_worker_asks_a_running_water():
	var water = add_water({position = Vector3(0, 3, 0), current = Vector3(1, 0, 0)})
	water.waves = make_waves([[20.0, 0.5, Vector2.RIGHT]])
	add_raft({position = Vector3(0, 3.25, 0)})
	await ticks(2)
	var count_right = func():
		var right = 0
		for i in 20000:
			var point = Vector3(0.1 * i, 0, 0)
			var is_right = absf(water.get_water_height(point) - 3) <= 0.5
			is_right = is_right and water.get_water_normal(point).y > 0.9
			is_right = is_right and absf(water.get_water_velocity(point).x - 1) < 0.9
			right += int(is_right and water.is_point_submerged(point))
		return right
	check_equal(await on_worker(count_right), 20000, "the answers within the wave's limits")


func test_a_worker_asks_for_the_wind():
	var water = add_water({wind = Vector3(3, 0, 4), gustiness = 0.0})
	await ticks(2)
	var wind = await on_worker(water.get_wind.bind(Vector3(5, 10, 5)))
	check(wind.is_equal_approx(Vector3(3, 0, 4)), "it is the wind that was set")


func test_a_worker_is_told_that_a_moving_hull_is_dry():
	var water = add_water()
	var boat = add_hull(dinghy_planks(), {freeze = true, position = Vector3(0, -0.4, 0)})
	boat.get_hull_volume()
	for x in [0, 10]:
		boat.position.x = x
		await ticks(16 if x == 0 else 2)
		var is_wet = func(place): return water.is_point_submerged(Vector3(place, -0.2, 0))
		check_equal(
			await on_worker(func(): return [x, 10 - x].map(is_wet)), [false, true], "its answers"
		)


func test_a_worker_sees_a_water_that_has_changed():
	var water = add_water({waves = CHOPPY.duplicate(true)})
	# That stops the waves' clock.
	get_tree().paused = true
	var point = Vector3(3, 0, 4)
	var changes = [
		func(): water.position.y = 5,
		func(): water.waves.add_wave(30.0, 1.0, Vector2.ONE),
		func(): water.time = 7,
		func(): water.waves = null,
	]
	for change in changes:
		var before = await on_worker(water.get_water_height.bind(point))
		change.call()
		await ticks(2)
		var after = await on_worker(water.get_water_height.bind(point))
		check(after != before, "the change shows")
		check_equal(after, water.get_water_height(point), "the worker's height")


func test_a_worker_that_asks_before_the_waters_tick_gets_that_ticks_sea():
	var water = add_water({waves = CHOPPY})
	for is_paused in [false, true]:
		get_tree().paused = is_paused
		await ticks(3)
		var thread = Thread.new()
		thread.start(water.get_water_height.bind(Vector3.ONE))
		check_equal(thread.wait_to_finish(), water.get_water_height(Vector3.ONE), "its height")


func test_a_worker_reads_the_waves_of_a_running_water():
	var waves = CHOPPY.duplicate(true)
	var speed = waves.wind_speed
	add_water({waves = waves})
	add_raft()
	var count_right = func():
		return range(200000).filter(func(_i): return waves.wind_speed == speed)
	check_equal((await on_worker(count_right)).size(), 200000, "the right readings")
	waves.wind_speed = 3
	check_equal(waves.wind_speed, 3.0, "the wind that is set afterwards")


func test_a_worker_asks_a_floating_hull():
	add_water({waves = CHOPPY})
	var raft = add_raft({lift_model = BuoyantBody.LIFT_HULL})
	await ticks(2)
	var is_right = func(_i): return is_equal_approx(raft.get_hull_volume(), 4.8)
	check(await on_worker(func(): return range(5000).all(is_right)), "every volume is the box's")


func test_hulls_are_derived_on_two_threads_at_once():
	add_level()
	var meshes = range(1, 6).map(func(length): return array_mesh(Vector3(1, 1, length)))
	var add_another = func():
		if get_child_count() < 20:
			OS.delay_msec(10)
			add_hull([box(Vector3.ONE * (1 + 0.1 * get_child_count()))], {position = berth()})
	var volumes = await on_worker(func(): return meshes.map(volume_of), add_another)
	for index in 5:
		check_near(volumes[index], index + 1.0, 0.001, "a volume from the worker")


func test_a_mesh_that_a_worker_has_seen_is_derived_again_after_an_edit():
	var mesh = BoxMesh.new()
	check_near(await on_worker(volume_of.bind(mesh)), 1.0, 0.001, "the first volume")
	for length in [2.0, 3.0]:
		mesh.size.z = length
		await ticks(1)
		check_near(await on_worker(volume_of.bind(mesh)), length, 0.001, "the worker's volume")
		check_near(volume_of(mesh), length, 0.001, "the main thread's volume")


## The pool's threads outlast the engine's objects, so whatever they kept would be freed too late.
func test_a_pooled_thread_keeps_nothing_until_exit():
	var volumes = []
	var task = WorkerThreadPool.add_task(func(): volumes.append(volume_of(BoxMesh.new())))
	while not WorkerThreadPool.is_task_completed(task):
		await ticks(1)
	WorkerThreadPool.wait_for_task_completion(task)
	check_near(volumes[0], 1.0, 0.001, "the volume")


func test_a_sub_thread_group_warns_and_still_floats():
	add_level()
	var fleet = add(Node3D.new(), {name = "Fleet"})
	fleet.process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD
	expect_message(["Fleet/Crate", "sub-thread process group", "Thread Group"])
	var crate = add(make_body(), {name = "Crate", rest_depth = 0.2}, fleet)
	await seconds(8)
	check_near(crate.position.y, -0.2, 0.001, "its depth")


func test_a_level_loads_and_is_built_on_another_thread():
	var path = "res://examples/shapes.tscn"
	var first = add(
		load("res://examples/first_boat.tscn").instantiate(), {position = Vector3(100, 0, 0)}
	)
	ResourceLoader.load_threaded_request(path, "", true)
	while ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		await ticks(1)
	var thread = Thread.new()
	var scene = ResourceLoader.load_threaded_get(path)
	thread.start(scene.instantiate)
	while thread.is_alive():
		await ticks(1)
	var level = add(thread.wait_to_finish())
	await seconds(8)
	check(first.get_node("Boat").is_in_water(), "the level that was running floats")
	for body in level.find_children("*", "BuoyantBody"):
		check(body.is_in_water() and absf(body.position.y) < 1, body.name + " floats")
