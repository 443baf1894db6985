extends "../support/case.gd"
## Floating by Archimedes' principle.

const HULL_RAFT = {mass = 400, position = Vector3(0, 0.25, 0)}


func ball(radius):
	return made(SphereShape3D.new(), {radius = radius})


func add_model(mesh, properties = {}):
	var body = BuoyantBody.new()
	add(MeshInstance3D.new(), {name = "Model", mesh = mesh}, body)
	add_shape(body, box(Vector3.ONE * 0.5))
	return add(body, {lift_model = BuoyantBody.LIFT_HULL, hull_mesh = ^"Model"}.merged(properties))


func mesh_of(corners):
	var arrays = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array(corners)
	var mesh = ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh


func test_drafts_of_box_sphere_and_cylinder():
	for rate in [30, 60, 120]:
		await set_tick_rate(rate)
		add_level()
		var log_shape = made(CylinderShape3D.new(), {radius = 0.5, height = 4})
		var drafts = {}
		for row in [
			[box(Vector3(3, 1, 3)), 0.0, {0.1: 0.1, 0.5: 0.5, 0.9: 0.9}],
			[ball(0.5), 0.0, {0.1: 0.1958, 0.25: 0.32635, 0.75: 0.67365}],
			[log_shape, PI / 2, {0.1: 0.15648, 0.5: 0.5, 0.9: 0.84352}],
		]:
			for density in row[2]:
				var settings = {relative_density = density, position = berth(0.6 - row[2][density])}
				settings.rotation = Vector3(row[1], 0, 0)
				drafts[add_hull([row[0]], settings)] = row[2][density]
		await seconds(40)
		for body in drafts:
			check_near(0.5 - body.position.y, drafts[body], 0.001, "the draft at %d Hz" % rate)
			check_near(
				body.get_submerged_volume() * 1000 / body.mass, 1.0, 0.01, "displaced over own mass"
			)
		clear()


func test_a_rider_heels_the_raft():
	add_level()
	var raft = add_hull([box(RAFT_SIZE)], HULL_RAFT)
	add_walker(Vector3(0.8, 0.6, 0))
	await seconds(12)
	check_near(raft_draft(raft), 0.06, 0.0001, "the draft")
	check_near(tilt_degrees(raft), 1.458, 0.01, "the heel")


func test_the_square_bar_finds_its_tilt():
	add_level()
	var tilts = {}
	for row in [[0.1, 0.0], [0.25, 26.565], [0.5, 45.0]]:
		var settings = {
			relative_density = row[0],
			position = berth(0.5 - row[0]),
			rotation = Vector3(0, 0, 0.02)
		}
		tilts[add_hull([box(Vector3(1, 1, 8))], settings)] = row[1]
	await seconds(120)
	for bar in tilts:
		check_near(45 - absf(fposmod(tilt_degrees(bar), 90) - 45), tilts[bar], 0.05, "the tilt")


func test_the_tank_test_sphere():
	await set_tick_rate(240)
	add_level()
	var sphere = add_hull([ball(0.15)], {mass = 7.06, position = Vector3(0, 0.03, 0)})
	var heights = [INF, INF]
	var peaks = []
	while peaks.size() < 4:
		await ticks(1)
		heights.append(sphere.position.y)
		if heights[-2] > heights[-3] and heights[-2] >= heights[-1]:
			peaks.append(heights.size() - 2)
	check_between((peaks[3] - peaks[0]) / 720.0, 0.76, 0.79, "the period")
	var decrement = log(heights[peaks[0]] / heights[peaks[3]]) / 3
	check_between(decrement / Vector2(TAU, decrement).length(), 0.08, 0.105, "the damping ratio")


func test_a_one_kilogram_cube_splashes_settles_and_sleeps():
	for rate in [30, 60, 240]:
		await set_tick_rate(rate)
		add_level()
		var cube = add_hull([box(Vector3.ONE)], {position = Vector3(0, 2.5, 0)})
		var speeds = []
		cube.splashed.connect(func(_point, speed): speeds.append(speed))
		await seconds(0.8)
		check_between(
			await peak(10, func(): return cube.position.y), 0.4, 0.6, "its highest bounce"
		)
		check_near(cube.position.y, 0.499, 0.001, "its height")
		check(cube.sleeping and cube.is_in_water(), "it sleeps afloat")
		check(
			speeds.size() == 1 and absf(speeds[0] - sqrt(2 * GRAVITY * 2)) < 0.6,
			"splashes: %s" % [speeds]
		)
		clear()


func test_damping_signals_and_sinking():
	add_water()
	var stone = add_hull(
		[ball(0.5)], {relative_density = 2.5, position = Vector3(0, 1, 0), air_drag = 0.25}
	)
	var heard = record_signals(stone)
	await ticks(2)
	check_equal(stone.linear_damp, 0.25, "its air drag")
	await seconds(3)
	check(stone.position.y < -5 and heard == ["entered"], "it has sunk")
	check_equal([stone.linear_damp, stone.angular_damp], [0.0, 0.0], "its damping")
	stone.drag_preset = made(BuoyancyDragPreset.new(), {underwater_drag_share = 0.5})
	check_equal([stone.linear_damp, stone.angular_damp], [1.5, 0.5], "half the pair")
	stone.lift_model = BuoyantBody.LIFT_FLOATERS
	check_equal(stone.linear_damp, 3.0, "its damping with floaters")


func test_every_kind_of_water_carries_a_hull():
	var brine = add_water({density = 1250, size = Vector2(10, 10)})
	var river = add_water(
		{current = Vector3(0, 0, 2), size = Vector2(10, 0), position = Vector3(12, 1, 0)}
	)
	var source = "extends Node\nfunc height(_at):\n\treturn -3.0"
	add(Node.new(), {name = "Ocean", script = compile(source)})
	var slab = [box(Vector3(2, 1, 2))]
	var bodies = [0, 1, -3].map(
		func(y): return add_hull(slab, {relative_density = 0.5, position = berth(y)})
	)
	made(bodies[2], {water_height_node = ^"../Ocean", water_height_method = &"height"})
	await seconds(40)
	check_near(bodies[0].position.y, 0.1, 0.002, "its height in brine")
	check_near(bodies[1].linear_velocity, river.current, 0.02, "its velocity in the river")
	check_near(bodies[2].position.y, -3.0, 0.002, "its height on scripted water")
	brine.density = 1000
	await seconds(20)
	check_near(bodies[0].position.y, 0.0, 0.002, "its height once the water is fresh")


func test_shapes_count_once_and_edits_are_noticed():
	add_level()
	var body = add_hull(
		[box(Vector3(2, 1, 2)), [box(Vector3(2, 1, 2)), Vector3(1, 0, 0)]],
		{relative_density = 0.25}
	)
	check_near(body.mass, 1500.0, 5, "the mass of two overlapping boxes")
	check_near(body.get_volume_below(Plane(Vector3.UP, 0)), 3.0, 0.01, "the lower half")
	check_near(
		body.get_center_of_buoyancy(Plane(Vector3.UP, 0)),
		Vector3(0.5, -0.25, 0),
		0.003,
		"its centre"
	)
	var first = body.get_child(0)
	body.get_child(1).disabled = true
	var tetrahedron = made(
		ConvexPolygonShape3D.new(),
		{points = [Vector3.ZERO, Vector3.UP, Vector3.RIGHT, Vector3.BACK]}
	)
	for row in [
		[func(): pass, 4.0],
		[func(): first.shape.size.x = 3, 6.0],
		[func(): first.scale = Vector3.ONE * 0.5, 0.75],
		[func(): first.shape = made(CapsuleShape3D.new(), {radius = 1, height = 4}), 10 * PI / 24],
		[func(): first.shape = tetrahedron, 1 / 48.0],
		[
			func(): tetrahedron.points = Transform3D().scaled(Vector3.ONE * 6) * tetrahedron.points,
			4.5
		],
	]:
		row[0].call()
		await ticks(18)
		check_near(body.mass, 250 * row[1], row[1], "the mass")


func test_a_dinghy_floats_as_a_boat_and_keeps_its_rider_dry():
	add_level()
	var dinghy = add_hull(dinghy_planks(), {mass = 820, position = Vector3(0, -0.2, 0)})
	var rider = add_walker(Vector3(0, -0.1, 0)).get_node("Rider")
	await seconds(15)
	check_near(-dinghy.position.y, 0.2, 0.002, "the draft")
	check_equal(
		[rider.get_boat(), rider.get_water_depth()], [dinghy, 0.0], "the rider's boat and depth"
	)


func test_models_and_concave_shapes_give_their_outer_hull():
	var open_box = Array(made(BoxMesh.new(), {size = Vector3(2, 1, 4)}).get_faces())
	var corners_kept = []
	for i in range(0, open_box.size(), 3):
		if open_box[i].y + open_box[i + 1].y + open_box[i + 2].y < 1.4:
			corners_kept += open_box.slice(i, i + 3)
	var mesh = mesh_of(corners_kept)
	add_level()
	var boat = add_model(mesh, {mass = 2000})
	var mirrored = add_model(mesh, {position = Vector3(20, 0, 0), freeze = true})
	mirrored.get_node("Model").scale = Vector3(-2, 1, 1)
	check_near(mirrored.get_hull_volume(), 16.0, 0.05, "the mirrored model's volume")
	var concave = add_hull(
		[mesh.create_trimesh_shape()], {position = Vector3(40, 0, 0), freeze = true}
	)
	check_near(concave.get_hull_volume(), 8.0, 0.03, "the concave shape's volume")
	await seconds(20)
	check_near(boat.position.y, 0.25, 0.002, "its height")
	mesh.clear_surfaces()
	mesh.add_surface_from_arrays(
		Mesh.PRIMITIVE_TRIANGLES, made(BoxMesh.new(), {size = Vector3(4, 1, 4)}).get_mesh_arrays()
	)
	await seconds(20)
	check_near(boat.position.y, 0.375, 0.002, "its height after the mesh is edited")


func test_what_has_no_hull_gets_one_message():
	add_level()
	for row in [
		[PlaneMesh.new(), "is flat"],
		[ArrayMesh.new(), "has no triangles"],
		[mesh_of([Vector3.ZERO, Vector3.UP, Vector3(NAN, 0, 1)]), "not finite"],
		[null, "holds no mesh"],
	]:
		expect_message(["BuoyantBody", 'hull_mesh ("Model")', row[1], "Pick"])
		add_model(row[0], {position = berth()})
	expect_message(["has no hull", "Add an enabled box"])
	var bare = add_hull([])
	await seconds(1)
	check(bare.position.y < -4 and bare.get_volume_below(Plane(Vector3.UP, 0)) == 0, "it falls")


func test_the_rest_pose_of_a_barge():
	add_level(3)
	var barge = add_hull([box(Vector3(12, 8, 65))], {relative_density = 0.5, freeze = true})
	var pose = barge.get_rest_pose()
	check_near(pose.draft, 4.0, 0.001, "the draft")
	check_near(pose.metacentric_height, 1.0, 0.001, "the metacentric height")
	check_near(pose.spare_load, 3.12e6, 100, "the spare load")
	check_near(pose.transform.origin.y, 3.0, 0.001, "its height")
	for row in [[10, 0.18175], [25, 0.56046], [30, 0.75]]:
		var up = Vector3.UP.rotated(Vector3.BACK, deg_to_rad(row[0]))
		check_near(
			barge.get_center_of_buoyancy(Plane(up, 0)).slide(up).length(), row[1], 0.001, "the arm"
		)
	barge.relative_density = 1.1
	check(not barge.get_rest_pose().floats, "it sinks")


func test_the_prediction_agrees_with_the_simulation():
	add_level()
	var wedge = made(
		ConvexPolygonShape3D.new(),
		{points = corners(1, 0.4, 2) + corners(0.7, -0.3, 1) + [Vector3(0, 0.4, -3)]}
	)
	var custom = {
		center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM,
		center_of_mass = Vector3(0.15, 0, 0.3)
	}
	var bodies = [
		add_hull([wedge, [ball(0.4), Vector3(0.4, 0.5, 1)]], {mass = 1500, position = berth()}),
		add_hull(dinghy_planks(), custom.merged({mass = 600, position = berth()})),
		add_raft(custom.merged({position = berth(0.25)})),
	]
	var poses = bodies.map(func(body): return body.get_rest_pose())
	await seconds(40)
	for i in bodies.size():
		var up = bodies[i].global_basis.inverse() * Vector3.UP
		check_near(-bodies[i].position.y, poses[i].waterline.d, 0.002, "the level")
		check_near(rad_to_deg(atan2(-up.x, up.y)), rad_to_deg(poses[i].heel), 0.1, "the heel")
		check_near(rad_to_deg(asin(-up.z)), rad_to_deg(poses[i].trim), 0.1, "the trim")
