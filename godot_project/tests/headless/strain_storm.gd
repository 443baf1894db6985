extends "../support/random_case.gd"
## Every kind of node in a storm, for 40 s. With BUOYANCY_LONG set, it lasts an hour.

const Land = preload("../support/land_case.gd")
const ISLAND = Vector3(-20, 0, -20)


## The mixed bodies drift off, fill and break loose. These boats stay at work for the whole hour.
func add_fleet(water):
	var fleet = {motor = [], moored = []}
	var afloat = func(at):
		return {position = at + Vector3.UP * (water.get_water_height(at) + 0.25), name = "Boat"}
	# They circle through each other's wakes, where no land changes the waves.
	for model in [BuoyantBody.LIFT_FLOATERS, BuoyantBody.LIFT_HULL]:
		var boat = add_motor_boat(afloat.call(Vector3(12 * model, 0, -400)))
		boat.lift_model = model
		boat.get_node("Thruster").throttle = 0.6
		boat.get_node("Rudder").angle = 0.3
		for type in [BoatWake, BoatAssist, BoatSync]:
			add(type.new(), {}, boat)
		fleet.motor.append(boat)
	# Or one may lie against the other for half a minute, too slow to make a wake.
	fleet.motor[0].add_collision_exception_with(fleet.motor[1])
	var walker = add_walker(fleet.motor[0].position + Vector3.UP * 0.3)
	walker.set_physics_process(false)
	walker.get_node("Rider").board(fleet.motor[0])
	# They lie at anchor in the surf with their sails set, and are pumped as fast as they leak.
	for i in 4:
		var at = ISLAND + Vector3(-55, 0, 0).rotated(Vector3.UP, 0.3 * (i - 2))
		var boat = add_hull([box(RAFT_SIZE)], afloat.call(at).merged({mass = 1000}))
		var anchor = add(Marker3D.new(), {position = at + Vector3(0, -1.7, -8)})
		var chain = {other_end = anchor.get_path(), length = 12, weight = 20}
		add(BoatLine.new(), chain.merged({position = Vector3(0, 0, -2)}), boat)
		add(BoatSail.new(), {position = Vector3(0, 2, 0)}, boat)
		add(BoatOar.new(), {position = Vector3(1, 0.3, 0), effort = 1}, boat)
		var bilge = add(BoatCompartment.new(), {size = Vector3(0, 0, 1), pump_rate = 0.002}, boat)
		add(BoatLeak.new(), {area = 0.003, position = Vector3(0, -0.3, 0)}, bilge)
		fleet.moored.append(boat)
	return fleet


## Each is [nodes, whether one is at work, how many must be in each half minute].
func make_gauges(water, fleet):
	# The same waves, in a world with no land and no boats.
	var elsewhere = add(SubViewport.new(), {own_world_3d = true})
	var open_sea = add(BuoyancyWater.new(), {waves = water.waves}, elsewhere)
	var change = func(at):
		open_sea.time = water.time
		return absf(water.get_water_height(at) - open_sea.get_water_height(at))
	check_near(change.call(Vector3(0, 0, -800)), 0, 1e-4, "the two seas' difference, far away")
	var all = func(type): return find_children("*", type, true, false)
	var pushes = func(part): return part.get_force().length() > 10
	var makes_waves = func(boat): return change.call(boat.transform * Vector3(0, 0, 5)) > 0.02
	var is_in_surf = func(boat):
		return boat.position.distance_to(ISLAND) < 80 and change.call(boat.position) > 0.3
	return {
		"sails that draw": [all.call("BoatSail"), pushes, 4],
		"oars that pull": [all.call("BoatOar"), pushes, 4],
		"lines under load": [all.call("BoatLine"), func(line): return line.get_tension() > 200, 4],
		"leaks that run": [all.call("BoatLeak"), func(leak): return leak.get_flow() > 1e-3, 4],
		"holds with water":
		[all.call("BoatCompartment"), func(hold): return hold.water_volume > 0.01, 4],
		"wakes that raise waves": [fleet.motor, makes_waves, 2],
		"boats in surf": [fleet.moored, is_in_surf, 4],
		"riders aboard": [all.call("BoatRider"), func(rider): return rider.get_boat() != null, 1],
	}


func test_a_storm_launches_nothing_and_leaks_nothing():
	var water = add_water({waves = load("res://addons/buoyancy/waves/storm.tres")})
	# Some of the bodies start in surf, in a shelter or in a river's mouth.
	water.seabed = add(Land.island(), {position = ISLAND}).get_path()
	add(BuoyancyShelter.new(), {position = Vector3(150, 0, 60), wave_scale = 0.3})
	var course = Land.curve_through([Vector3(-60, 0.5, 150), Vector3(60, -0.5, 150)])
	add(BuoyancyRiver.new(), {curve = course, width = 30})
	await water.seabed_updated
	var bodies = []
	for i in 200:
		var at = Vector3(15.0 * (i % 15), 0, 15.0 * floori(i / 15.0))
		bodies.append(any_body(at + Vector3.UP * water.get_water_height(at)))
	for body in bodies.slice(0, 20):
		add(BoatWake.new(), {}, body)
	for body in bodies.slice(10, 40):
		add_flooding(body)
	for i in range(30, 50):
		add_rigging(bodies[i], bodies[i + 15])
	# In the storm's own wind, sails would rightly pass the speed that is checked below.
	made(water, {wind = Vector3(3, 0, 0), gustiness = 1})
	var fleet = add_fleet(water)
	bodies += fleet.motor + fleet.moored
	for type in Members.node_classes():
		check(find_children("*", type, true, false), "the storm has a " + type)
	var gauges = make_gauges(water, fleet)
	await seconds(10)
	# A hull's inside is mapped when a point is first sought in it, which takes 300 kB for good.
	for body in bodies:
		water.is_point_submerged(body.transform * Vector3(0, 0.1, 0))
	var memory = resident_bytes()
	var highest = 0.0
	var fastest = 0.0
	var fewest = {}
	for half_minute in 120 if OS.has_environment(LONG) else 1:
		var idle = {}
		for what in gauges:
			idle[what] = gauges[what][0]
		for i in 120:
			await ticks(15)
			for body in bodies:
				var height = body.position.y - water.get_water_height(body.position)
				highest = maxf(highest, height if body.transform.is_finite() else INF)
				fastest = maxf(fastest, body.linear_velocity.length())
			for what in gauges:
				idle[what] = idle[what].filter(func(node): return not gauges[what][1].call(node))
		for what in gauges:
			var at_work = gauges[what][0].size() - idle[what].size()
			fewest[what] = mini(fewest.get(what, at_work), at_work)
	for what in gauges:
		check_between(fewest[what], gauges[what][2], INF, "the fewest %s in half a minute" % what)
	# No crest throws a thing higher than the waves are, or faster than a fall from that height.
	var wave_height = water.waves.get_significant_height()
	check_between(highest, 0, wave_height, "the greatest height above the surface")
	check_between(fastest, 0, sqrt(4 * GRAVITY * wave_height), "the greatest speed")
	check_between((resident_bytes() - memory) / 1e6, -INF, 2, "the growth of memory, in MB")
	# A gauge that cannot see a leak would pass the check above.
	var leak = "leak".repeat(10_000_000).to_ascii_buffer()
	check(resident_bytes() - memory > leak.size() / 2.0, "a leak would show")
