extends "../support/case.gd"
## A character's weight on a boat, with default collision layers.

const DECK = 0.55


func test_the_known_raft_dips_heels_and_comes_back():
	add_level()
	var raft = add_raft()
	await seconds(3)
	var walker = add_walker(Vector3(0.8, DECK + 0.05, 0))
	await seconds(12)
	check_near(raft_draft(raft), 0.06, 0.002, "the draft")
	check_between(tilt_degrees(raft), 1.4, 1.55, "the heel")
	check(raft.global_basis.x.y < 0, "the rider's side is down")
	check_between(Vector2(raft.position.x, raft.position.z).length(), 0, 0.02, "the raft's drift")
	check_equal(walker.get_node("Rider").get_boat(), raft, "the rider's boat")
	check_equal([walker.collision_layer, raft.collision_mask], [1, 1], "the layers")
	walker.free()
	await seconds(12)
	check_near(raft_draft(raft), 0.05, 0.001, "the draft without the rider")
	check_between(tilt_degrees(raft), 0, 0.05, "the heel without the rider")


func test_a_landing_gives_the_deck_the_riders_momentum():
	add_level()
	var raft = add_raft()
	add_walker(Vector3(0, DECK + 2, 0))
	# A plastic collision at 6.3 m/s leaves both at 1.04 m/s, which a spring of 78,400 N/m
	# stops within 82 mm; the standing weight adds up to 20 mm.
	check_between(await peak(1.2, func(): return raft_draft(raft)), 0.09, 0.152, "the deepest dip")
	check_between(await peak(5, func(): return raft.linear_velocity.length()), 0, 1.04, "its speed")
	check_between(Vector2(raft.position.x, raft.position.z).length(), 0, 0.02, "the raft's drift")


func test_a_rider_who_outweighs_the_boat_gets_one_warning():
	add_level()
	expect_message(["BoatRider", 'outweighs "Raft" (1 kg)', "at least 80 kg"])
	var raft = add_raft({mass = 1, rest_depth = 0.05})
	add_walker(Vector3(0, DECK + 0.3, 0))
	check_between(await peak(8, func(): return raft.linear_velocity.length()), 0, 2.5, "its speed")
	check_near(raft_draft(raft), 0.1, 0.002, "the draft")


func test_several_riders_add_up():
	add_level()
	var raft = add_raft()
	for z in [-1, 0, 1]:
		add_walker(Vector3(0, DECK + 0.05, z))
	await seconds(10)
	check_near(raft_draft(raft), 0.08, 0.002, "the draft")


func test_weight_passes_through_cargo():
	add_level()
	var raft = add_raft()
	var cargo = RigidBody3D.new()
	add_shape(cargo, box(Vector3(1, 0.4, 1)))
	add(cargo, {mass = 20, position = Vector3(0, DECK + 0.2, 0)})
	var walker = add_walker(Vector3(0, DECK + 0.45, 0))
	await seconds(10)
	check_near(raft_draft(raft), 0.0625, 0.002, "the draft")
	check_equal(walker.get_node("Rider").get_boat(), raft, "the rider's boat")


## Jolt prints an error for such a force, and Godot Physics stores it up.
func test_a_shove_puts_no_force_on_a_boat_that_is_out_of_the_simulation():
	var ways = {
		removed = CollisionObject3D.DISABLE_MODE_REMOVE,
		made_static = CollisionObject3D.DISABLE_MODE_MAKE_STATIC,
	}
	for way in ways:
		add_level()
		var raft = add_raft({disable_mode = ways[way]})
		add_block(Vector3(20, 0.2, 20), Vector3(0, 2, 0))
		var crate = add_crate({mass = 10, position = Vector3(1.2, 2.6, 0)})
		var walker = add_walker(Vector3(0, 2.1, 0))
		await ticks(5)
		walker.get_node("Rider").board(raft)
		raft.process_mode = PROCESS_MODE_DISABLED
		walker.walk = Vector3.RIGHT * 2
		await seconds(2)
		check_between(crate.position.x, 1.3, INF, "the place of the shoved crate")
		walker.free()
		raft.process_mode = PROCESS_MODE_INHERIT
		await ticks(3)
		check_near(raft.linear_velocity.x, 0.0, 0.001, "the speed of a raft that was %s" % way)
		clear()


func test_areas_rays_and_own_exceptions_are_undisturbed():
	add_level()
	var raft = add_raft()
	var ghost = add_crate({position = Vector3(2, 0, 0), rest_depth = 0.2})
	var walker = add_walker(Vector3(0.5, DECK + 0.05, 0))
	walker.add_collision_exception_with(ghost)
	var area = Area3D.new()
	add_shape(area, box(Vector3.ONE), Vector3(0.5, 2, 0))
	add(area)
	var visits = []
	area.body_entered.connect(visits.append)
	await seconds(2)
	check_equal(visits, [walker], "the area's visits")
	var ray = PhysicsRayQueryParameters3D.create(Vector3(0.5, 5, 0), Vector3(0.5, 0, 0))
	check_equal(
		get_world_3d().direct_space_state.intersect_ray(ray).collider, walker, "the ray's hit"
	)
	check(walker.get_collision_exceptions() == [ghost], "its own exception is all that it has")
	raft.free()
	await ticks(3)
	check_equal(walker.platform_floor_layers, 0xFFFFFFFF, "its platform layers")


func test_a_rider_without_a_character_warns():
	expect_message(["BoatRider", "not a CharacterBody3D"])
	add(BoatRider.new())
	await ticks(5)


func test_a_boat_that_appears_beside_a_character_is_not_stopped_by_it():
	add_block(Vector3(4, 1, 4), Vector3(0, -0.5, 0))
	add_level(-5)
	var walker = add_walker(Vector3.ZERO)
	for wait in range(20, 28):
		for is_new in [false, true]:
			var boat = made(
				make_body(), {mass = 1e4, gravity_scale = 0, position = Vector3(99, 1, 0)}
			)
			if not is_new:
				add(boat)
			await ticks(wait)
			boat.position = walker.position + Vector3(1.2, 1, 0)
			boat.linear_velocity = Vector3(-10, 0, 0)
			if is_new:
				add(boat)
			await ticks(5)
			check_near(boat.linear_velocity.x, -10.0, 0.1, "its speed")
			boat.free()
			walker.position = Vector3.ZERO


func test_a_standing_character_notices_that_its_deck_has_gone():
	add_level()
	for wait in range(120, 128):
		var raft = add_raft()
		var walker = add_walker(Vector3(0, 0.6, 0))
		await ticks(wait)
		check(walker.get_node("Rider").get_boat() == raft, "it is aboard")
		var pier = add_block(Vector3(1, 0.1, 1), walker.position + Vector3.DOWN * 0.05)
		raft.collision_layer = 0
		raft.collision_mask = 0
		await ticks(10)
		check(walker.get_node("Rider").get_boat() == null, "it stands on the pier")
		for node in [raft, walker, pier]:
			node.free()


func test_a_character_that_turns_solid_inside_a_deck_does_not_push_it_down():
	add_level()
	for wait in range(20, 28):
		var raft = add_raft({can_sleep = false})
		var walker = made(
			add_walker(Vector3(0, 0.35, 0)), {collision_layer = 0, collision_mask = 0}
		)
		walker.set_physics_process(false)
		await ticks(wait)
		made(walker, {collision_layer = 1, collision_mask = 1})
		var dip = await peak(0.3, func(): return absf(raft.position.y - 0.25))
		check_between(dip, 0, 0.001, "the dip")
		raft.free()
		walker.free()
