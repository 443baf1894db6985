extends "../support/case.gd"
## Bodies that know nothing of the addon: those that float by a water's float_mask, and vehicles.


func add_plain(shapes, properties, body = RigidBody3D.new()):
	for shape in shapes:
		callv("add_shape", [body] + (shape if shape is Array else [shape]))
	return add(body, properties)


func add_car(properties):
	var car = VehicleBody3D.new()
	for at in corners(0.7, -0.2, 1.1):
		var wheel = {position = at, wheel_radius = 0.3, suspension_stiffness = 50}
		add(VehicleWheel3D.new(), wheel.merged({use_as_traction = true}), car)
	return add_plain([box(Vector3(1.6, 0.5, 3))], {mass = 1000}.merged(properties), car)


## A chain of five capsules of that density, which lies level a metre above the water.
func add_ragdoll(density):
	var skeleton = Skeleton3D.new()
	var simulator = add(PhysicalBoneSimulator3D.new(), {}, skeleton)
	var shape = made(CapsuleShape3D.new(), {radius = 0.1, height = 0.4})
	for i in 5:
		skeleton.add_bone("Bone%d" % i)
		skeleton.set_bone_parent(i, i - 1)
		skeleton.set_bone_rest(i, Transform3D(Basis(), Vector3(0, 0.42, 0)))
		var bone = PhysicalBone3D.new()
		add_shape(bone, shape)
		bone.set("bone_name", "Bone%d" % i)
		var settings = {joint_type = PhysicalBone3D.JOINT_TYPE_CONE if i else 0}
		settings.joint_offset = Transform3D(Basis(), Vector3(0, -0.21, 0))
		settings.mass = density * PI * 0.01 * (0.2 + 0.4 / 3)
		add(bone, settings, simulator)
	skeleton.reset_bone_poses()
	add(skeleton, {position = berth(1), rotation = Vector3(1.4, 0, 0)})
	return simulator


func test_masked_bodies_have_the_drafts_of_hulls():
	var early = add_plain([box(Vector3(3, 1, 3))], {mass = 2700, position = berth(0.5)})
	add_water({float_mask = 1})
	var ball = add_plain(
		[made(SphereShape3D.new(), {radius = 0.5})], {mass = 130.9, position = berth(0.5)}
	)
	var dinghy = add_plain(dinghy_planks(), {mass = 900, position = berth(-0.1)})
	var car = add_car({position = berth(0.2)})
	var unmasked = add_plain([box(Vector3.ONE)], {collision_layer = 2, position = berth()})
	await seconds(30)
	check_near(early.position.y, 0.2, 0.001, "the slab's height")
	check_near(0.5 - ball.position.y, 0.32635, 0.001, "the ball's draft")
	check_near(dinghy.position.y, -0.2, 0.002, "the dinghy's keel")
	check_near(0.25 - car.position.y, 1 / 4.8, 0.002, "the car's draft")
	check(
		early.sleeping and unmasked.position.y < -100, "one sleeps afloat, and the unmasked sinks"
	)
	check_equal([early.linear_damp_mode, early.gravity_scale], [0, 1.0], "its own settings")


func test_masks_layers_and_shapes_may_change_in_play():
	var water = add_water({size = Vector2(10, 10)})
	add_water({size = Vector2(10, 10), position = Vector3(12, 0, 0)})
	var slab = [box(Vector3(2, 1, 2))]
	var body = add_plain(slab, {mass = 1000, position = berth(0.25)})
	var elsewhere = add_plain(slab, {mass = 1000, position = berth(0.25)})
	water.float_mask = 5
	await seconds(5)
	check(body.sleeping and elsewhere.position.y < -10, "only the masked water carries")
	body.get_child(0).shape = box(Vector3(4, 1, 2))
	await seconds(15)
	check_near(body.position.y, 0.375, 0.002, "its height with a wider shape")
	for row in [[body, "collision_layer", 2, 4], [water, "float_mask", 0, 4]]:
		row[0].set(row[1], row[2])
		await seconds(1.2)
		check_near(body.linear_velocity.y, -GRAVITY * 1.08, 0.7, "its fall without " + row[1])
		made(body, {position = Vector3(0, 0.375, 0), linear_velocity = Vector3.ZERO})
		row[0].set(row[1], row[3])
		await seconds(15)
		check_near(body.position.y, 0.375, 0.002, "its height with it again")


func test_a_masked_body_drifts_with_the_current_and_bears_a_rider():
	add_water({float_mask = 1, current = Vector3(1, 0, 0)})
	var raft = add_plain([box(RAFT_SIZE)], {mass = 400, position = Vector3(0, 0.25, 0)})
	var walker = add_walker(Vector3(0, 0.6, 0))
	await seconds(60)
	check_near(raft.linear_velocity.x, 1.0, 0.03, "its speed")
	check_near(raft_draft(raft), 0.06, 0.001, "its draft")
	check_near(raft.to_local(walker.position), Vector3(0, 0.3, 0), 0.05, "the rider's place")


func test_a_ragdoll_floats_calmly():
	add_water({float_mask = 1})
	for rate in [30, 60]:
		await set_tick_rate(rate)
		# With each, the draft of a capsule that lies level.
		var dolls = {add_ragdoll(95.0): 0.033, add_ragdoll(500.0): 0.1, add_ragdoll(905.0): 0.167}
		var bones = find_children("*", "PhysicalBone3D", true, false)
		await ticks(10)
		check(bones.all(func(bone): return bone.global_position.y > 1), "bones at rest stay put")
		for doll in dolls:
			doll.physical_bones_start_simulation()
		await seconds(20)
		var speed = func(): return bones.map(func(bone): return bone.linear_velocity.length()).max()
		check_between(await peak(2, speed), 0, 0.05, "the fastest bone at %d Hz" % rate)
		for doll in dolls:
			for bone in doll.get_children():
				check_near(0.1 - bone.global_position.y, dolls[doll], 0.01, "a bone's draft")
			doll.get_parent().free()


func test_a_parked_car_weighs_on_a_ferry_and_travels_with_it():
	var car = add_car({position = Vector3(2, 1.6, 0)})
	car.brake = 30
	var water = add_water()
	var ferry = add_hull([box(Vector3(8, 1.2, 20))], {mass = 32000, position = Vector3(0, 0.4, 0)})
	await seconds(20)
	check_near(ferry.position.y, 0.4 - 1 / 160.0, 0.0003, "the ferry's height")
	# The car's moment over the stiffness of the waterplane, less that of the weights above buoyancy.
	var stiffness = 1000 * 20 * pow(8, 3) / 12 - 32000 * 0.5 - 1000 * 1.66
	var spot = ferry.to_local(car.position)
	check_near(-ferry.rotation.z, 1000 * spot.x / stiffness, 0.0001, "its heel")
	water.waves = made(BuoyancyWaves.new(), {wind_speed = 4})
	var sail = func():
		ferry.linear_velocity.z = move_toward(ferry.linear_velocity.z, -5, 0.02)
		return (ferry.to_local(car.position) - spot).slide(Vector3.UP).length()
	check_between(await peak(30, sail), 0, 0.1, "the car's creep")
	water.waves = null
	made(car, {brake = 0, engine_force = 1000})
	await seconds(25)
	check_near(ferry.position.y, 0.4, 0.002, "the ferry's height once the car has driven off")


func test_a_car_outlasts_its_ground_and_says_when_it_outweighs_a_raft():
	add_level()
	var ground = add_block(Vector3(10, 1, 10), Vector3(0, 1.5, 0))
	var raft = add_hull([box(Vector3(6, 1, 6))], {mass = 900, position = Vector3(0, 0.475, 0)})
	add_car({position = Vector3(0, 2.7, 0), can_sleep = false})
	await seconds(2)
	expect_message(["VehicleBody3D", "outweighs", "900.0 kg"])
	await get_tree().process_frame
	ground.free()
	await seconds(15)
	check_near(raft.position.y, 0.45, 0.003, "the height of a raft that bears its own mass again")
