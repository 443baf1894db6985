extends "../support/case.gd"
## Times the ticks in which hulls are derived. All results are in milliseconds.

const ROUNDS = 5

var _results = {}


func time_all():
	add_water()
	for count in [10, 500]:
		await time_raft(count)
	await time_level()
	return _results


func note(case, microseconds):
	_results.get_or_add(case, []).append(microseconds / 1000.0)


## The length of each tick until `is_done` returns true, from the shortest up.
func tick_times(is_done):
	var times = []
	while not is_done.call(times.size()):
		var start = Time.get_ticks_usec()
		await ticks(1)
		times.append(Time.get_ticks_usec() - start)
	times.sort()
	return times


## Adds one barrel at a time to a raft of that many. Its mass shows when the new hull has come.
func time_raft(count):
	var barrel = made(CylinderShape3D.new(), {radius = 0.3, height = 0.9})
	var place = func(i): return Vector3(i % 20, 0, floori(i / 20.0))
	var barrels = range(count).map(func(i): return [barrel, place.call(i)])
	var raft = add_hull(barrels, {relative_density = 0.4, can_sleep = false})
	for i in ROUNDS:
		await ticks(100)
		var idle = (await tick_times(func(done): return done == 100))[50]
		var mass = raft.mass
		add_shape(raft, barrel, place.call(count + 2 * i))
		var times = await tick_times(func(_done): return raft.mass != mass)
		note("median_%d" % count, times[floori(times.size() / 2.0)] - idle)
		note("edit_%d" % count, times[-1] - idle)
		add_shape(raft, barrel, place.call(count + 2 * i + 1))
		var start = Time.get_ticks_usec()
		raft.get_hull_volume()
		note("query_%d" % count, Time.get_ticks_usec() - start)
	raft.free()


## Starts a level of 200 bodies, each with a model of its own.
func time_level():
	await seconds(2)
	var level = Node3D.new()
	for i in 200:
		var body = make_body()
		var model = made(
			CapsuleMesh.new(), {radius = 0.5 + 0.002 * i, height = 4, radial_segments = 24}
		)
		# That makes the mesh, as loading it would have.
		model.get_aabb()
		add(
			MeshInstance3D.new(),
			{name = "Model", mesh = model, rotation = Vector3(PI / 2, 0, 0)},
			body
		)
		var settings = {lift_model = BuoyantBody.LIFT_HULL, hull_mesh = ^"Model", mass = 1000}
		add(body, settings.merged({position = berth(0.2)}), level)
	var start = Time.get_ticks_usec()
	add_child(level)
	await ticks(2)
	note("level_start", Time.get_ticks_usec() - start)
	await tick_times(func(_done): return level.get_child(-1).get_submerged_volume() > 0)
	note("level_done", Time.get_ticks_usec() - start)
	level.free()
