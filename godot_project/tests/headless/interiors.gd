extends "../support/ship_case.gd"
## Inside a hull there is no sea, for bodies, riders and queries alike.

const KINDS = ["hull", "floaters", "mask"]


func test_cargo_rests_in_a_dry_hold_weighs_on_the_ship_and_floats_overboard():
	var water = add_water({float_mask = 1})
	var ship = add_ship()
	var cargo = [0, 1, 2].map(func(i): return add_cargo(ship, KINDS[i], 2.0 * (i - 1)))
	var is_wet = func(): return float(cargo[0].is_in_water() or cargo[1].is_in_water())
	check_equal(await peak(15, is_wet), 0.0, "the cargo's wetness at any time")
	for crate in cargo:
		check_near(ship.to_local(crate.position).y, -0.4, 0.03, "a crate's height")
		check(not water.is_point_submerged(crate.position), "its place is dry")
	check_near(draft_of(ship), 41200 / 40000.0, 0.003, "the laden draft")
	check(water.is_point_submerged(Vector3(2.1, -0.5, 0)), "it is wet alongside")
	check(water.is_point_submerged(Vector3(0, -1.1, 0)), "and under the keel")

	for crate in cargo:
		made(crate, {position = Vector3(4, 0.1, crate.position.z), sleeping = false})
	await seconds(15)
	for crate in cargo:
		check_between(crate.position.y, 0.05, 0.2, "a crate's height overboard")
	check_near(draft_of(ship), 1.0, 0.003, "the light draft")


func test_cargo_stays_dry_in_a_seaway_and_when_the_origin_is_shifted():
	add_water({waves = load("res://addons/buoyancy/waves/choppy.tres")})
	var ship = add_ship({lift_model = BuoyantBody.LIFT_FLOATERS, rest_depth = 1.0})
	for point in corners(1.9, -1, 4):
		ship.floaters.append(ship.get_path_to(add(Marker3D.new(), {position = point}, ship)))
	var crate = add_cargo(ship, "hull")
	var heard = record_signals(crate)
	for i in 4:
		await seconds(2)
		for body in [ship, crate]:
			body.position.x += 50
	check_equal(heard, [], "the crate's signals")


func test_boats_that_touch_or_overlap_do_not_dry_each_other_out():
	var water = add_water()
	var ship = add_ship({freeze = true})
	var dinghies = []
	# Alongside, through the side, and with its bow over the rail.
	for place in [Vector3(2.75, -0.1, 3), Vector3(1.8, -0.1, -3), Vector3(3, -0.1, 0)]:
		dinghies.append(add_hull(dinghy_planks(), {freeze = true, position = place}))
	dinghies[2].rotation = Vector3(0.7, PI / 2, 0)
	var twin = add_ship({freeze = true, position = Vector3(0, 0.05, 0)})
	var ghost = add_cargo(ship, "hull")
	ghost.collision_mask = 2
	var excepted = add_cargo(ship, "hull", 2)
	for hull in [ship, twin]:
		excepted.add_collision_exception_with(hull)
	await seconds(8)
	for boat in dinghies + [ship, twin]:
		check(boat.is_in_water(), "the boat at %s is in the sea" % boat.position)
	for crate in [ghost, excepted]:
		check_between(crate.position.y, 0, 0.2, "the height of a crate that the floor cannot hold")
	for hull in [ship, twin]:
		made(hull, {visible = false, process_mode = PROCESS_MODE_DISABLED})
	await ticks(2)
	check(water.is_point_submerged(Vector3(0, -0.5, -4)), "a hull that is out of play is no hole")


func test_a_sealed_hull_is_dry_at_any_depth_and_an_open_one_is_not():
	var water = add_water()
	for is_sealed in [true, false]:
		var ship = add_ship({freeze = true, position = berth(-300)}, is_sealed)
		var crate = add_cargo(ship, "floaters", 2)
		var crew = add_walker(ship.position + Vector3(0, -0.9, 0))
		crew.get_child(0).shape.height = 1.5
		crew.get_child(0).position.y = 0.75
		await seconds(1)
		var depth = crew.get_node("Rider").get_water_depth()
		check_near(depth, 0.0 if is_sealed else 300.9, 0.02, "the crew's depth")
		check_equal(crate.is_in_water(), not is_sealed, "the crate's wetness")
		check_equal(water.is_point_submerged(ship.position), not is_sealed, "the cabin's")
		add_compartment(ship, {position = Vector3(0, 0, -3)})
		await ticks(3)
		check(
			not water.is_point_submerged(ship.position - Vector3(0, 0, 3)), "a compartment is dry"
		)
		check_equal(water.is_point_submerged(ship.position), not is_sealed, "the rest's wetness")
		var diver = add_walker(ship.position + Vector3(0, 1, -3 if is_sealed else -6))
		await ticks(2)
		check_near(diver.get_node("Rider").get_water_depth(), 299.0, 0.1, "a diver's depth")
		ship.free()
		check(water.is_point_submerged(crate.position), "the sea is back once the hull is freed")


func test_cargo_and_riders_are_in_the_water_of_a_compartment():
	var water = add_water({float_mask = 1})
	for kind in KINDS:
		var ship = add_ship({mass = 30000, position = berth(-0.05)})
		var hold = add_compartment(ship, {size = Vector3(0, 0, 3), water_volume = 9.6})
		var crate = add_cargo(ship, kind)
		crate.lock_rotation = true
		var dry_crate = add_cargo(ship, "hull", 3.5)
		var crew = add_walker(ship.transform * Vector3(0, -0.9, -3.5))
		crew.get_node("Rider").mass = 400
		await seconds(20)
		# The crate displaces 0.4 m³ of the 12 m² pool, and so the ship carries its weight.
		var level = hold.get_water_height()
		check_near(level - ship.position.y + 1, 10 / 12.0, 0.005, "the water's depth")
		check_near(draft_of(ship), 40800 / 40000.0, 0.003, "the draft")
		check_near(level - crate.position.y + 0.5, 0.4, 0.01, "the draft of a crate in it")
		check(not dry_crate.is_in_water(), "the next hold is dry")
		check_equal(crew.get_node("Rider").get_water_depth(), 0.0, "the depth there")
		for rise in [-0.02, 0.02]:
			var point = Vector3(ship.position.x + 1, level + rise, 1)
			check_equal(water.is_point_submerged(point), rise < 0, "the wetness at its surface")
		crew.position = ship.transform * Vector3(1.2, -0.89, 0)
		await ticks(5)
		check_near(crew.get_node("Rider").get_water_depth(), 10 / 12.0 - 0.1, 0.03, "a rider's")
		for body in [ship, crate, dry_crate, crew]:
			body.free()


func test_cargo_that_nearly_fills_its_pool_comes_to_rest():
	add_water()
	var ship = add_ship({mass = 20000})
	# Its box starts above the floor.
	var settings = {size = Vector3(0, 3, 4), position = Vector3(0, 0.75, 0), water_volume = 8}
	add_compartment(ship, settings)
	var container = add_hull([box(Vector3(3.4, 0.8, 3.4))], {mass = 4624})
	await seconds(40)
	var speed = func(): return container.linear_velocity.distance_to(ship.linear_velocity)
	check_between(await peak(3, speed), 0, 0.01, "its speed in the hold")
	check_near(container.get_submerged_volume(), 4.624, 0.02, "what it displaces")
	check_near(draft_of(ship), 32624 / 40000.0, 0.003, "the draft")
