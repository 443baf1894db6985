extends "../support/case.gd"
## With physics/3d/run_on_separate_thread on.


func test_boats_float_sleep_carry_a_rider_and_drive():
	check(ProjectSettings.get_setting("physics/3d/run_on_separate_thread"), "physics has a thread")
	add_water()
	for model in [BuoyantBody.LIFT_FLOATERS, BuoyantBody.LIFT_HULL]:
		var boat = add_motor_boat({lift_model = model})
		var light = add_crate({lift_model = model, mass = 0.004, position = Vector3(9, 1, 0)})
		await seconds(8)
		check(boat.sleeping and light.is_in_water(), "the boat sleeps and the light crate floats")
		# Godot knows nothing of a character until the tick after it is added.
		await get_tree().process_frame
		var walker = add_walker(Vector3(0.8, 0.6, 0))
		await seconds(8)
		check_near(raft_draft(boat), 0.06, 0.002, "the draft")
		check_near(tilt_degrees(boat), 1.46, 0.06, "the heel")
		boat.get_node("Thruster").throttle = 1.0
		await seconds(6)
		check(boat.linear_velocity.length() > 3, "it drives")
		check_near(boat.to_local(walker.position), Vector3(0.8, 0.3, 0), 0.05, "the rider's place")
		await get_tree().process_frame
		check(boat.get_rest_pose().floats, "it can be asked between ticks")
		for node in [boat, light, walker]:
			node.free()
