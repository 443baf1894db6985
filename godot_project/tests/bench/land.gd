extends "../support/land_case.gd"
## Times 200 bodies on each kind of water, in microseconds a body and tick, and the reading of a
## seabed, in milliseconds.

const BODIES = 200
const ROUNDS = 8
const TICKS = 64
const WATERS = ["flat", "short_river", "long_river", "storm", "shelters", "surf"]


func time_all():
	var results = {}
	for i in ROUNDS:
		for water in WATERS:
			for model in ["floaters", "hull"]:
				results.get_or_add("%s_on_%s" % [model, water], []).append(await time(model, water))
				clear()
	for kind in ["height_map", "mesh"]:
		results.merge(await time_reading(kind))
		clear()
	return results


## The bodies pass through each other, and are in the same places on every water.
func time(model, kind):
	var water = await add_kind(kind)
	for i in BODIES:
		var place = Vector3(30 + 0.15 * i, 0, 15 * cos(PI * (30 + 0.15 * i) / 60))
		place.y = water.get_water_height(place)
		var settings = {
			position = place, can_sleep = false, collision_layer = 2, collision_mask = 0
		}
		if model == "hull":
			add_hull([made(SphereShape3D.new(), {radius = 1})], settings.merged({mass = 2000}))
		else:
			add_raft(settings)
	await ticks(60)
	var samples = []
	for i in 4:
		var start = Time.get_ticks_usec()
		await ticks(TICKS)
		samples.append((Time.get_ticks_usec() - start) / float(TICKS * BODIES))
	return samples.min()


func add_kind(kind):
	match kind:
		"flat":
			return add_water()
		"short_river", "long_river":
			return add_river(meander(120 if kind == "short_river" else 4500, 0.002), {speed = 2})
		"surf":
			return await add_shore(island(), STORM)
		"shelters":
			for i in 100:
				var place = Vector3(40 * (i % 10 - 4), 0, 40 * floori(i / 10.0 - 4))
				add(BuoyancyShelter.new(), {position = place, wave_scale = 0.5})
	return add_water({waves = STORM})


## An island 2 km across, with a height every metre or a triangle every 2 m, at 60 frames a second.
func time_reading(kind):
	var ground = island(2049)
	if kind == "mesh":
		var faces = PackedVector3Array()
		for i in 1024 * 1024:
			for step in [0, 1, 1024, 1, 1025, 1024]:
				var corner = Vector2(i % 1024 + step % 2, floori(i / 1024.0) + int(step > 1))
				corner = 2 * corner - Vector2(1024, 1024)
				faces.append(Vector3(corner.x, 1.0 - 0.05 * corner.length(), corner.y))
		ground.get_child(0).shape = made(ConcavePolygonShape3D.new(), {data = faces})
	# It is kept from the physics, whose own work on it is not what is timed.
	add(ground, {process_mode = PROCESS_MODE_DISABLED})
	var water = add_water({waves = STORM})
	var results = {"reading_" + kind: [], "frame_" + kind: []}
	for i in 3:
		var start = Time.get_ticks_usec()
		var longest = 0
		water.seabed = ground.get_path()
		while water.is_updating_seabed():
			var frame_start = Time.get_ticks_usec()
			await ticks(1)
			longest = maxi(longest, Time.get_ticks_usec() - frame_start)
			OS.delay_usec(maxi(16667 - (Time.get_ticks_usec() - frame_start), 0))
		results["reading_" + kind].append((Time.get_ticks_usec() - start) / 1000.0)
		results["frame_" + kind].append(longest / 1000.0)
	return results
