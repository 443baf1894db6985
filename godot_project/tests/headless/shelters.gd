extends "../support/land_case.gd"
## BuoyancyShelter.


func add_shelter(properties = {}, parent = self):
	return add(BuoyancyShelter.new(), properties, parent)


func test_it_scales_the_waves_and_follows_every_edit_at_once():
	var water = add_water({waves = swell(1.0)})
	var holder = add(Node3D.new())
	var shelter = add_shelter({wave_scale = 0.25, size = Vector2(40, 4), falloff = 10}, holder)
	var height = func(x, z): return wave_height(water, Vector3(x, 0, z))
	check_near(height.call(19, 1), 0.5, 0.005, "the waves inside")
	check_near(height.call(0, 7), 1.25, 0.005, "the waves half way out")
	check_near(height.call(0, 19), 2.0, 0.005, "the waves outside")
	shelter.rotation.y = PI / 2
	check_near(height.call(0, 19), 0.5, 0.005, "the waves once it has turned")
	holder.position.x = 500
	await ticks(1)
	check_near(height.call(500, 19), 0.5, 0.005, "the waves where its parent has gone")
	await create_tween().tween_property(shelter, "wave_scale", 1.5, 0.2).finished
	check_near(height.call(500, 0), 3.0, 0.005, "the waves after a tween")
	shelter.free()
	check_near(height.call(500, 0), 2.0, 0.005, "the waves once it is gone")

	add_shelter({}, add(SubViewport.new(), {own_world_3d = true}))
	check_near(height.call(0, 0), 2.0, 0.005, "the waves under another world's shelter")


func test_boats_sleep_in_it_until_it_moves_and_still_feel_wakes():
	var water = add_water({waves = STORM})
	var shelter = add_shelter({size = Vector2(80, 80)})
	var rafts = add_rafts(Vector3.ZERO)
	await seconds(20)
	for raft in rafts:
		check(raft.sleeping, "%s sleeps in a storm" % raft.name)
	shelter.position.x = 200
	await ticks(3)
	for raft in rafts:
		check(not raft.sleeping, "%s wakes when the shelter goes" % raft.name)

	var boat = add_raft({mass = 900, freeze = true, position = Vector3(200, 0.15, 20)})
	add(BoatWake.new(), {}, boat)
	await tow(boat, Vector3(0, 0, -4), 6)
	check_between(highest_astern(water, boat), 0.05, 0.5, "a wake in the shelter")


func test_a_boat_drives_in_from_a_storm_with_no_jolt():
	var water = add_water({waves = STORM})
	add_shelter({size = Vector2(400, 400), falloff = 30, position = Vector3(0, 0, -280)})
	var boat = add_motor_boat({position = Vector3(0, water.get_water_height(Vector3.ZERO), 0)})
	boat.get_node("Thruster").throttle = 0.6
	await seconds(3)
	var jolts = [0.0, 0.0]
	for i in 3600:
		var before = boat.linear_velocity
		boat.get_node("Rudder").angle = clampf(boat.rotation.y, -0.5, 0.5)
		await ticks(1)
		var zone = int(boat.position.z < -50)
		jolts[zone] = maxf(jolts[zone], 60 * before.distance_to(boat.linear_velocity))
		if boat.position.z < -100:
			break
	check(boat.position.z < -100, "it gets there")
	check_between(jolts[1], 0, jolts[0], "its greatest acceleration as it comes in")
	check_between(await peak(2, func(): return absf(boat.linear_velocity.y)), 0, 0.02, "its heave")


func test_its_warnings():
	var shelter = add_shelter({scale = Vector3.ONE * 2})
	var warnings = shelter.get_setup_warnings()
	check("ignores scale" in warnings[0] and "no BuoyancyWater" in warnings[1], str(warnings))
	add_water()
	shelter.scale = Vector3.ONE
	check_equal(shelter.get_setup_warnings().size(), 0, "the warnings once it is mended")
