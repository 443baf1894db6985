extends "../support/land_case.gd"
## A water's seabed.


func test_waves_shoal_by_the_table_and_die_at_the_beach():
	var water = await add_shore(beach(0.1, 1100), swell(0.25))
	# From the dispersion relation, for a period of 8 s.
	var factors = {100: 1.0, 20: 0.918, 10: 0.933, 5: 1.023, 2: 1.225}
	for depth in factors:
		var factor = wave_height(water, Vector3(-10 * depth, 0, 0)) / 0.5
		check_near(factor, factors[depth], 0.03 * factors[depth], "the growth at %d m" % depth)
	water.waves = STORM
	for depth in [3.0, 1.0, 0.5]:
		# Surf comes in sets, so this takes the highest of a few minutes.
		var height = 0.0
		for i in 20:
			water.time = 8 * i
			height = maxf(height, wave_height(water, Vector3(-10 * depth, 0, 0)))
		check_between(height / depth, 0.5, 0.78, "a storm's height over a depth of %s m" % depth)
	for x in [0.0, 0.3, 10.0]:
		check_equal(wave_height(water, Vector3(x, 0, 0)), 0.0, "the waves on land")


func test_it_is_the_same_after_a_shift_of_the_origin():
	var ground = island()
	var water = await add_shore(ground, STORM)
	var shelter = add(BuoyancyShelter.new(), {position = Vector3(60, 0, 0), wave_scale = 0.5})
	var places = [Vector3(30, 0, 5), Vector3(45, 0, 0), Vector3(-70, 0, 0)]
	var heights = places.map(water.get_water_height)
	var offset = Vector3(-512, 0, 1024)
	for node in [ground, water, shelter]:
		node.position += offset
	water.shift_origin(offset)
	for i in 3:
		check_near(water.get_water_height(places[i] + offset), heights[i], 0.001, "the height")


func test_surf_is_the_same_at_whatever_tide_it_is_read_again():
	var water = await add_shore(island(), STORM)
	var places = [Vector3(30, 0, 5), Vector3(45, 0, 0), Vector3(-70, 0, 0)]
	made(water, {position = Vector3.UP * 0.4, time = 50})
	var heights = places.map(water.get_water_height)
	water.update_seabed()
	await water.seabed_updated
	water.time = 50
	check_equal(places.map(water.get_water_height), heights, "its heights")


func test_every_kind_of_static_shape_counts_and_nothing_else():
	var terrain = Node3D.new()
	var pose = Transform3D(Basis(Vector3.UP, 0.6), Vector3(0, -1, 0))
	var cube = made(BoxMesh.new(), {size = Vector3.ONE * 4})
	var map = made(HeightMapShape3D.new(), {map_data = PackedFloat32Array([2, 2, 2, 2])})
	var shapes = [box(cube.size), cube.create_trimesh_shape(), cube.create_convex_shape(), map]
	shapes.append(made(SphereShape3D.new(), {radius = 2}))
	shapes.append(made(CapsuleShape3D.new(), {height = 4}))
	shapes.append(made(CylinderShape3D.new(), {height = 4}))
	for shape in shapes:
		add(ground_of(shape, pose), {position = 5 * berth()}, terrain)
	add(CSGBox3D.new(), {use_collision = true, position = 5 * berth()}, terrain)
	var lands = terrain.get_child_count()
	add(CSGBox3D.new(), {position = 5 * berth()}, terrain)
	add(ground_of(shapes[0]), {position = 5 * berth()}, terrain).get_child(0).disabled = true
	for holder in [Area3D.new(), AnimatableBody3D.new(), made(RigidBody3D.new(), {freeze = true})]:
		add_shape(add(holder, {position = 5 * berth()}, terrain), shapes[0])
	var places = terrain.get_children().map(func(child): return child.position)
	var fence = made(WorldBoundaryShape3D.new(), {plane = Plane(Vector3.RIGHT, -20)})
	add(ground_of(fence), {}, terrain)
	# The water comes first, as it may in a scene.
	var water = add_water({waves = swell(0.1), seabed = ^"../Terrain"})
	add(terrain, {name = "Terrain"})
	await water.seabed_updated
	for i in places.size():
		var height = wave_height(water, places[i])
		check_near(height, 0.0 if i < lands else 0.2, 0.02, "the waves at shape %d" % i)

	var plane = made(WorldBoundaryShape3D.new(), {plane = Plane(Vector3.UP, -2)})
	water = await add_shore(ground_of(plane), swell(0.1))
	check_near(wave_height(water, Vector3(300, 0, 0)), 0.2 * 1.225, 0.005, "the waves over a plane")


func test_it_follows_its_node_and_is_read_again_on_request_even_in_a_pause():
	var ground = beach(0.1, 100)
	var water = await add_shore(ground, swell(0.25))
	var place = Vector3(5, 0, 0)
	ground.position.x = 25
	check_near(wave_height(water, place), 0.5 * 1.225, 0.02, "the waves once the beach has moved")
	add_shape(ground, box(Vector3.ONE * 4), place - ground.position)
	get_tree().paused = true
	water.update_seabed()
	check(water.is_updating_seabed(), "it is being read")
	check(wave_height(water, place) > 0.5, "the old bottom holds meanwhile")
	await water.seabed_updated
	check(not water.is_updating_seabed(), "it has been read")
	check_equal(wave_height(water, place), 0.0, "the waves on a new rock")
	get_tree().paused = false
	water.seabed = ^""
	check_near(wave_height(water, place), 0.5, 0.005, "the waves with no seabed")
	expect_message(["ERROR", "update_seabed did nothing"])
	water.update_seabed()


func test_a_large_map_is_read_over_many_frames_and_may_be_freed_meanwhile():
	var map = made(HeightMapShape3D.new(), {map_width = 1025, map_depth = 1025})
	var ground = add(ground_of(map), {process_mode = PROCESS_MODE_DISABLED})
	var waters = [0, 1].map(func(_i): return add_water({waves = STORM, seabed = ground.get_path()}))
	await ticks(2)
	check(waters[0].is_updating_seabed(), "the game goes on while it is read")
	waters[1].free()
	await waters[0].seabed_updated
	check_equal(wave_height(waters[0], Vector3(500, 0, -500)), 0.0, "the waves on its land")
	waters[0].update_seabed()
	await ticks(2)
	ground.free()
	await waters[0].seabed_updated
	expect_message(["WARNING", "seabed", "leads to no node"])
	check(wave_height(waters[0], Vector3.ZERO) > 0.5, "there are waves once the ground is gone")


func test_a_seabed_with_no_shapes_warns_once():
	expect_message(["BuoyancyWater", "seabed", "no static collision shapes", "update_seabed()"])
	var water = await add_shore(MeshInstance3D.new(), swell(0.25))
	check_equal(water.get_setup_warnings().size(), 1, "its warnings")
	water.update_seabed()
	await water.seabed_updated
	check_near(wave_height(water, Vector3.ZERO), 0.5, 0.005, "its waves")


func test_crates_wash_ashore_and_stay_whichever_way_the_waves_run():
	var water = await add_shore(beach(0.06, 150, 200), swell(0.6))
	for direction in [Vector2.RIGHT, Vector2.LEFT]:
		water.waves = swell(0.6, direction)
		var settings = {mass = 60, position = Vector3(-22, 0, 0)}
		var crates = [add_hull([box(Vector3.ONE * 0.6)], settings)]
		settings.merge({position = Vector3(-22, 0, 9), rest_depth = 0.15}, true)
		crates.append(add(make_body(Vector3(0.8, 0.4, 0.8), corners(0.4, -0.2, 0.4)), settings))
		await seconds(110)
		var places = crates.map(func(crate): return crate.position)
		await seconds(24)
		for i in 2:
			# Each draws under 0.2 m, which is the depth 3.3 m out.
			check_between(places[i].x, -3.5, 0, "where crate %d lies" % i)
			check_near(crates[i].position, places[i], 0.3, "where it lies three waves later")
			crates[i].free()


func test_a_boat_runs_aground_and_floats_off_on_the_tide():
	var water = await add_shore(beach(0.05, 100), swell(0.1))
	var boats = add_rafts(Vector3(-14, 0, 0))
	for boat in boats:
		boat.linear_velocity.x = 2
		boat.constant_force = Vector3.RIGHT * 0.5 * boat.mass
	await seconds(25)
	for boat in boats:
		boat.constant_force = Vector3.LEFT * 0.1 * boat.mass
	await create_tween().tween_property(water, "position:y", -0.5, 4.0).finished
	var places = boats.map(func(boat): return boat.position)
	await seconds(5)
	for i in 2:
		check(not boats[i].is_in_water(), "it is high and dry at low water")
		check_near(boats[i].position, places[i], 0.02, "its place aground")
	await create_tween().tween_property(water, "position:y", 1.0, 12.0).finished
	await seconds(10)
	for i in 2:
		check_between(boats[i].position.y, 0.9, 1.5, "its height at high water")
		check_between(boats[i].position.x, -INF, places[i].x - 0.5, "its place once it is afloat")
	check(wave_height(water, Vector3(5, 0, 0)) > 0.2, "waves run over what was the beach")


func test_a_ray_hits_the_surface_that_queries_give():
	var water = await add_shore(island(), STORM)
	for x in [30.0, 60.0, 400.0]:
		var from = Vector3(x, 9, 4)
		var way = Vector3(1, -0.4, 0.3)
		var hit = water.intersect_ray(from, from + 1000 * way)
		check_near(hit.position.y, water.get_water_height(hit.position), 0.001, "its height")
		check_near(from.direction_to(hit.position), way.normalized(), 0.001, "its direction")
		check_near(hit.normal, water.get_water_normal(hit.position), 0.001, "its normal")
	for to in [Vector3(900, 30, 0), Vector3.INF, Vector3(NAN, 0, 0), Vector3(0, 30, 0)]:
		check_equal(water.intersect_ray(Vector3(0, 30, 0), to), {}, "the hit towards %s" % to)
