extends "../support/ship_case.gd"
## Compartments, leaks and sinking. The barge's figures are the closed forms of docs/accuracy.md.


func count_sinkings(boat):
	var heard = []
	boat.sank.connect(func(): heard.append(boat.position.y))
	return heard


func test_filling_time_draft_and_stability_at_the_least_and_the_most_tick_rate():
	add_level()
	for rate in [TICK_RATES[0], TICK_RATES[-1]]:
		await set_tick_rate(rate)
		# With ten times the hole of the closed form, it takes a tenth of the time.
		var holed = add_barge()
		var hold = add_compartment(holed)
		add_leak(hold, {area = 0.1})
		var shut = add_barge({center_of_mass = Vector3(0.015, -0.2, 0), position = berth(0.4)})
		add_compartment(shut, {water_volume = 4})
		# Sleep may come 0.02° short of the rest pose, and the whole heel is only 0.5°.
		shut.can_sleep = false
		var time = 0.0
		for row in [[2.5, 15.6], [4.5, 36.4]]:
			while hold.water_volume < row[0] and time < 60:
				await ticks(1)
				time += 1.0 / rate
			check_near(time, row[1], 0.02 * row[1], "the seconds to %s m³" % row[0])
		await seconds(18)
		check_near(draft_of(holed), 0.625, 0.003, "the damaged draft")
		var height = 300 / (24000 * tan(deg_to_rad(tilt_degrees(shut))))
		check_near(1.814 - height, 0.445, 0.02, "the loss of metacentric height")
		check_equal([holed.mass, holed.center_of_mass], [20000.0, Vector3(0, -0.2, 0)], "its own")
		holed.free()
		shut.free()


func test_the_rest_pose_counts_the_water_aboard():
	add_level()
	var barge = add_barge()
	var hold = add_compartment(barge, {water_volume = 4})
	check_near(hold.get_capacity(), 16.0, 0.001, "the capacity before any tick")
	var pose = barge.get_rest_pose()
	check_near(pose.draft, 0.6, 0.001, "the draft")
	check_near(pose.metacentric_height, 1.369, 0.01, "the metacentric height")
	check_near(pose.spare_load, 56000.0, 1, "the spare load")
	made(hold, {size = Vector3(1, 0, 2), position = Vector3(1.5, 0, 3), water_volume = 2})
	await seconds(30)
	pose = barge.get_rest_pose()
	check(pose.heel > 0.05 and pose.trim > 0.01, "it lists to starboard and trims by the stern")
	check_near(barge.basis.inverse().y, pose.waterline.normal, 0.001, "the simulated tilt")


func test_leaks_are_added_resized_moved_and_freed_in_play():
	add_level()
	var barge = add_barge()
	var hold = add_compartment(barge)
	await seconds(3)
	check(barge.sleeping and hold.get_water_height() == -INF, "it sleeps, and is dry")
	var leak = add_leak(hold, {position = Vector3(2, 0, 0)})
	await seconds(3)
	check(barge.sleeping and hold.water_volume == 0, "a hole above the waterline lets in nothing")
	leak.position = Vector3.DOWN
	for area in [0.01, 0.02, 0.0, 0.005]:
		leak.area = area
		await ticks(10)
		check_near(leak.get_flow(), TORRICELLI * area * sqrt(0.5), 0.02 * area, "the flow")
	leak.free()
	var volume = hold.water_volume
	await seconds(10)
	check(hold.water_volume == volume and barge.sleeping, "patched, it keeps its water and sleeps")

	hold.water_volume = 100
	check_near(hold.water_volume, 16.0, 0.001, "the volume when overfilled")
	hold.pump_rate = 2
	await seconds(3)
	check_near(hold.water_volume, 10.0, 0.04, "the volume after pumping")
	made(hold, {pump_rate = 0, size = Vector3(0, 0, 1)})
	check_near(hold.get_capacity(), 8.0, 0.001, "the capacity at once")
	await ticks(2)
	check_near(hold.water_volume, 8.0, 0.001, "the volume that still fits")
	barge.reparent(add(Node3D.new()))
	await seconds(20)
	check_near(draft_of(barge), 0.7, 0.003, "the draft under a new parent")
	made(barge, {inertia = Vector3.ONE * 1e7, can_sleep = false})
	await seconds(2)
	var inverse = PhysicsServer3D.body_get_direct_state(barge).inverse_inertia
	check_near(1e-7 / inverse.x, 1.0, 0.03, "an inertia that is set with water aboard, as a share")
	barge.inertia = Vector3.ZERO
	hold.free()
	await seconds(20)
	check_near(draft_of(barge), 0.5, 0.003, "the draft without the compartment")
	check_equal(PhysicsServer3D.body_get_param(barge, PhysicsServer3D.BODY_PARAM_MASS), 2e4, "mass")


func test_a_script_that_sets_the_mass_on_every_tick_does_not_launch_a_flooded_boat():
	add_level()
	var barge = add_barge({mass = 500, position = berth(0.9)})
	add_compartment(barge, {size = Vector3(1, 0, 2), water_volume = 3.5})
	var set_mass = func():
		barge.mass = 500
		return barge.linear_velocity.length()
	check_between(await peak(3, set_mass), 0, 0.2, "its greatest speed")
	check_near(draft_of(barge), 0.1, 0.002, "its draft")


func test_a_door_levels_two_compartments_and_loses_nothing():
	add_level()
	var barge = add_barge({freeze = true})
	var fore = add_compartment(barge, {name = "Fore", position = Vector3.FORWARD, water_volume = 6})
	var door = add_leak(fore, {position = Vector3(0, -1, 1), area = 0, other_side = ^"../../Aft"})
	var aft = add_compartment(barge, {name = "Aft", position = Vector3(0, 0, 2)})
	aft.scale.z = 2
	await seconds(1)
	check_equal(aft.water_volume, 0.0, "the water behind a shut door")
	door.area = 2
	await ticks(2)
	check(door.get_flow() < 0, "it runs out of the door's own compartment")
	await seconds(4)
	check_near(aft.water_volume, 4.0, 0.001, "the water in the one that is twice as long")
	check_near(fore.water_volume + aft.water_volume, 6.0, 1e-9, "the water in both")
	expect_message(["BoatLeak", "Fore/Leak", "other_side", "leads to no node", "shut"])
	aft.free()
	await seconds(1)
	check_near(fore.water_volume, 2.0, 0.001, "the water that is left")


func test_a_holed_boat_sinks_once_and_rests_on_the_bottom():
	add_water()
	add_block(Vector3(200, 1, 200), Vector3(0, -8.5, 0))
	var boats = [add_barge(), add_raft({rest_depth = 0.1, position = berth(0.2)})]
	var sinkings = boats.map(count_sinkings)
	for boat in boats:
		var keel = Vector3(0.1, -0.5 * boat.get_child(0).shape.size.y, -1)
		add_leak(add_compartment(boat, {size = Vector3.ZERO}), {position = keel, area = 2})
	var fastest = func(): return boats.map(func(boat): return boat.linear_velocity.length()).max()
	check_between(await peak(70, fastest), 0.3, 4, "the greatest speed on the way down")
	for i in 2:
		check(sinkings[i].size() == 1 and sinkings[i][0] < -1, "it sank once: %s" % [sinkings[i]])
		check_between(boats[i].position.y, -7.8, -5.9, "its height")
		check_near(boats[i].linear_velocity, Vector3.ZERO, 0.01, "its velocity")
	check(boats[0].sleeping, "the wreck sleeps")


func test_an_open_boat_is_swamped_by_depth_a_load_or_a_list_and_pours_out():
	add_water()
	var boats = {}
	for case in ["deep", "closed", "calm", "overloaded", "heeled"]:
		var height = -5.0 if case in ["deep", "closed"] else -0.05
		boats[case] = add_hull(dinghy_planks(), {mass = 225, position = berth(height)})
		add_compartment(with_hull(boats[case]), {size = Vector3.ZERO, open_top = case != "closed"})
	boats.overloaded.add_constant_central_force(Vector3.DOWN * 2100 * GRAVITY)
	made(boats.heeled, {freeze = true, rotation = Vector3(0, 0, 0.8)})
	boats.heeled.position.y = 0
	var sinkings = [boats.deep, boats.closed].map(count_sinkings)
	await seconds(8)
	var share = func(case):
		return (
			boats[case].get_node("Hold").water_volume / boats[case].get_node("Hold").get_capacity()
		)
	check(boats.deep.position.y < -5 and share.call("deep") > 0.99, "one that is deep stays down")
	check(boats.closed.position.y > -1, "without an open top, it comes up")
	check_equal(sinkings.map(func(heard): return heard.size()), [1, 0], "their sinkings")
	check_equal(share.call("calm"), 0.0, "the water in a boat that lies upright")
	check(share.call("overloaded") > 0.99, "an overloaded one fills")
	check_between(share.call("heeled"), 0.05, 0.5, "the share of a heeled one that fills")
	made(boats.heeled, {position = Vector3(0, 3, 0), rotation = Vector3(0, 0, 2)})
	await seconds(2)
	check_between(share.call("heeled"), 0, 0.001, "its share once it is tipped out")


func test_a_submarine_dives_holds_its_depth_and_surfaces():
	add_level()
	var submarine = add_ship({mass = 76000, position = Vector3(0, -0.9, 0)}, true)
	var tank = add_compartment(submarine, {size = Vector3(2, 0, 2)})
	var sinkings = count_sinkings(submarine)
	for depth in [12.0, 0.0]:
		for i in 60 * 60:
			await ticks(1)
			# As in docs/flooding.md.
			var wanted_speed = clampf(0.15 * (depth + submarine.position.y), -0.5, 0.5)
			var wanted = 4.0 + 76000 / 8000.0 * (wanted_speed + submarine.linear_velocity.y)
			tank.pump_rate = clampf(2.0 * (tank.water_volume - wanted), -1.0, 1.0)
		check_near(-submarine.position.y, depth, 0.1 if depth else 1.0, "its depth")
	check_equal(sinkings, [], "its sinkings")


func test_a_saved_state_holds_the_water_aboard():
	add_level()
	var barge = add_barge()
	var holds = [-1, 1].map(
		func(z): return add_compartment(barge, {name = "Hold%d" % z, position = Vector3(0, 0, z)})
	)
	var dry = BoatSync.capture_state(barge)
	holds[1].water_volume = 3
	var wet = BoatSync.capture_state(barge)
	check(BoatSync.restore_state(barge, dry) and holds[1].water_volume == 0, "a dry state dries it")
	barge.move_child(holds[1], 0)
	check(BoatSync.restore_state(barge, wet), "it is restored")
	await seconds(1)
	check_equal(holds.map(func(hold): return hold.water_volume), [0.0, 3.0], "the water, by name")
	holds[1].name = "Renamed"
	holds[1].water_volume = 0
	check(BoatSync.restore_state(barge, wet) and holds[1].water_volume == 3, "or else by order")
	await check_that_a_restored_wreck_sinks()
	var plain = add_barge({name = "Plain"})
	expect_message(["restore_state", "Plain", "BoatCompartment that the body lacks"])
	check(not BoatSync.restore_state(plain, wet) and plain.position.x > 0, "it is refused")
	check(BoatSync.restore_state(plain, dry), "a dry state needs no compartments")


## Its water must not turn into ballast, in a saved state or under a new parent.
func check_that_a_restored_wreck_sinks():
	var wrecks = [0, 1].map(func(_i): return add_barge({mass = 70000, position = berth(-3)}))
	var leak = add_leak(add_compartment(wrecks[0]), {area = 10})
	add_compartment(wrecks[1])
	await seconds(1)
	leak.free()
	BoatSync.restore_state(wrecks[1], BoatSync.capture_state(wrecks[0]))
	wrecks[1].position.x += 12
	wrecks[0].reparent(add(Node3D.new()))
	var sinkings = wrecks.map(count_sinkings)
	await seconds(3)
	check_equal(sinkings.map(func(heard): return heard.size()), [1, 1], "their sinkings")


func test_each_mistake_gets_one_message():
	add_level()
	var barge = add_barge()
	var hold = add_compartment(barge, {water_volume = 1})
	expect_message(["BoatCompartment", "Barge/Second", 'overlaps "Hold" by 8.000 m³', "Move"])
	add_compartment(barge, {name = "Second", position = Vector3(0, 0, 1)})
	expect_message(["Barge/Outside", "outside the body's hull"])
	add_compartment(barge, {name = "Outside", position = Vector3(0, 0, 9)})
	expect_message(["BoatLeak", "Barge/Leak", "not inside a BoatCompartment"])
	add_leak(barge)
	expect_message(["Hold/Leak", "is its own compartment"])
	add_leak(hold, {other_side = ^".."})
	expect_message(["Barge/Hold", "NaN"])
	hold.water_volume = NAN
	expect_message(["Plain/Hold", "not a BuoyantBody"])
	add_compartment(add(RigidBody3D.new(), {name = "Plain", position = berth()}))
	expect_message(["Shapeless/Hold", "no hull"])
	add_compartment(add(BuoyantBody.new(), {name = "Shapeless", position = berth()}))
	var crowded = add_barge({name = "Crowded"})
	expect_message(["Crowded/Hold256", "more than 256"])
	for i in 257:
		var settings = {size = Vector3(0, 0, 0.03), position = Vector3(0, 0, 0.03 * i - 4)}
		add_compartment(crowded, settings.merged({name = "Hold%d" % i}))
	await seconds(2)
	check_equal(hold.water_volume, 1.0, "the water")
