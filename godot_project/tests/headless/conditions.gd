extends "../support/case.gd"
## The known raft, with floaters and as a hull, where games put it.


func add_rafts(at = Vector3.ZERO, parent = self):
	var rafts = [0, 1].map(func(model): return add_raft({lift_model = model, can_sleep = false}))
	for i in 2:
		rafts[i].reparent(parent, false)
		rafts[i].position = at + Vector3(6 * i, 0.3, 0)
	return rafts


func check_drafts(rafts, level, draft, what):
	for raft in rafts:
		check_near(level + raft_draft(raft), draft, 0.002, "the draft " + what)


func add_area(properties):
	var area = Area3D.new()
	add_shape(area, box(Vector3.ONE * 100))
	return add(area, properties)


func test_changing_the_tick_rate_disturbs_nothing():
	add_level()
	var rafts = add_rafts()
	await seconds(8)
	for rate in [15, 240, 30, 144, 15, 60]:
		Engine.physics_ticks_per_second = rate
		var miss = func(): return rafts.map(func(raft): return absf(raft_draft(raft) - 0.05)).max()
		check_between(await peak(3, miss), 0, 0.002, "the draft's error at %d Hz" % rate)


func test_ten_kilometres_from_the_origin():
	var far = Vector3(1e4, 0, -1e4)
	var water = add_water()
	var rafts = add_rafts(far)
	for raft in rafts:
		add_walker(raft.position + Vector3(0.8, 0.35, 0))
	await seconds(12)
	check_drafts(rafts, 0, 0.06, "far away")
	for raft in rafts:
		check_near(tilt_degrees(raft), 1.46, 0.06, "the heel")
	water.waves = make_waves([[60.0, 0.3, Vector2.ONE]])
	await seconds(10)
	for raft in rafts:
		check_near(
			water.get_water_height(raft.position) - raft.position.y,
			-0.24,
			0.015,
			"its place on a long wave"
		)


func test_each_world_has_its_own_water():
	var fleets = {}
	for level in [0, 3, -2]:
		var view = add(SubViewport.new(), {own_world_3d = true})
		add(BuoyancyWater.new(), {position = Vector3(0, level, 0)}, view)
		fleets[level] = add_rafts(Vector3(0, level, 0), view)
	await seconds(8)
	for level in fleets:
		check_drafts(fleets[level], level, 0.05, "in the world at %d" % level)


func test_under_a_scaled_parent_it_floats_as_it_predicts():
	add_level()
	var rafts = add_rafts(Vector3.ZERO, add(Node3D.new(), {scale = Vector3.ONE * 2}))
	if ProjectSettings.get_setting("physics/3d/physics_engine") != "Jolt Physics":
		for raft in rafts:
			expect_message([raft.name, "Godot Physics drops a body's scale"])
	await seconds(15)
	# Jolt keeps a body's scale and Godot Physics drops it.
	var scale_now = rafts[1].global_basis.get_scale().x
	check_near(raft_draft(rafts[0]), 0.05, 0.001, "the draft on floaters")
	check_near(raft_draft(rafts[1]), 0.05 / scale_now / scale_now, 0.001, "the hull's draft")
	for raft in rafts:
		check_near(raft.get_rest_pose().draft, raft_draft(raft), 0.001, "the predicted draft")


func test_areas_that_override_gravity_or_damping():
	add_level()
	var rafts = add_rafts()
	var area = add_area(
		{gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE, gravity = GRAVITY / 2}
	)
	made(area, {linear_damp_space_override = Area3D.SPACE_OVERRIDE_REPLACE, linear_damp = 50})
	await seconds(10)
	check_near(raft_draft(rafts[0]), 0.025, 0.001, "the draft on floaters of a fixed power")
	check_near(
		raft_draft(rafts[1]), 0.05, 0.001, "the hull's draft, since the water is lighter too"
	)
	check_equal(
		PhysicsServer3D.body_get_direct_state(rafts[0].get_rid()).total_linear_damp,
		3.0,
		"the damping"
	)
	for raft in rafts:
		expect_message([raft.name, "gravity", "does not point down"])
	area.gravity_direction = Vector3(1, -0.5, 0).normalized()
	await seconds(1)


## Jolt gives the centre of mass by way of world positions. Were its rounding taken for an edit, the
## body would be tuned anew on every tick, and so would never sleep.
func test_a_custom_centre_of_mass_far_away_is_not_taken_for_an_edit():
	add_level()
	var rafts = add_rafts(Vector3(3000, 0, 3000))
	for raft in rafts:
		raft.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
		made(raft, {center_of_mass = Vector3(0.01, -0.4, 0.03), can_sleep = true})
		raft.rotation.y = 1
	# The hull glides for over a minute.
	await seconds(120)
	for raft in rafts:
		check(raft.sleeping, "it sleeps")
	check_drafts(rafts, 0, 0.05, "far away")
