extends "../support/case.gd"
## Hulls that change in play, rafts of many parts, and bodies that are hard to make a hull of.

const TILE = Vector3(1, 0.4, 1)


## It waits a tick first, after which a body's hull is no longer derived on the spot.
func add_running_hull(shapes, properties):
	var body = add_hull(shapes, properties)
	await ticks(2)
	return body


## Waits until the mass, which follows the hull, is near that. Returns whether it came to be.
func reaches_mass(body, mass, tolerance = 0.03):
	for i in 3000:
		if absf(body.mass / mass - 1) <= tolerance:
			return true
		await ticks(1)
	return false


## How often the body's mass changes in that time, while `act` is called with the seconds so far.
func count_mass_changes(body, duration, act):
	var changes = 0
	for i in roundi(duration * Engine.physics_ticks_per_second):
		var before = body.mass
		act.call(float(i) / Engine.physics_ticks_per_second)
		await ticks(1)
		changes += int(body.mass != before)
	return changes


func test_a_raft_floats_on_its_old_hull_until_the_new_one_comes():
	add_level()
	var raft = await add_running_hull(
		[box(TILE)], {relative_density = 0.25, position = Vector3(0, 0.1, 0)}
	)
	for i in range(1, 9):
		add_shape(raft, box(TILE), Vector3(i % 3, 0, floori(i / 3.0)))
	await ticks(1)
	check_near(raft.mass, 100.0, 0.1, "its mass on the next tick")
	check(await reaches_mass(raft, 900.0), "its mass follows the nine tiles")
	await seconds(15)
	check_near(raft.position.y, 0.1, 0.003, "its height")


func test_a_question_gets_the_exact_hull_at_once_and_the_body_follows():
	add_level()
	var raft = await add_running_hull([box(TILE)], {mass = 100, position = Vector3(0, 0.1, 0)})
	await seconds(3)
	check(raft.sleeping, "it sleeps")
	for x in [-1, 1]:
		add_shape(raft, box(TILE), Vector3(x, 0, 0))
	await ticks(3)
	for z in [-1, 1]:
		add_shape(raft, box(TILE), Vector3(0, 0, z))
	check_near(raft.get_hull_volume(), 2.0, 0.02, "its volume while an older edit is under way")
	await seconds(10)
	check_near(raft.position.y, 0.18, 0.002, "its height")


func test_a_raft_that_grows_on_every_tick_and_changes_parent_gets_its_last_hull():
	add_level()
	var raft = await add_running_hull([box(TILE)], {relative_density = 0.25})
	for i in range(1, 120):
		add_shape(raft, box(TILE), Vector3(i % 10, 0, floori(i / 10.0)))
		await ticks(1)
	await ticks(10)
	raft.reparent(add(Node3D.new()))
	check(await reaches_mass(raft, 12000.0, 0.004), "its mass is that of 120 tiles")
	for i in 60:
		raft.get_child(-1).free()
		await ticks(1)
	check(await reaches_mass(raft, 6000.0, 0.004), "and then that of 60")


func test_barrels_in_play_float_at_their_true_draft():
	add_level()
	var barrel = made(CylinderShape3D.new(), {radius = 0.3, height = 0.9})
	var shapes = range(100).map(func(i): return [barrel, Vector3(i % 10, 0, floori(i / 10.0))])
	var raft = add_hull(
		shapes, {mass = 100 * 1000 * PI * 0.09 * 0.3, position = Vector3(0, 0.1, 0)}
	)
	await seconds(15)
	check_near(0.45 - raft.position.y, 0.3, 0.009, "its draft")
	check_between(tilt_degrees(raft), 0, 0.1, "its tilt")
	check_equal(raft.get_setup_warnings(), PackedStringArray(), "its warnings")


func test_a_shape_that_cannot_be_measured_says_so():
	add_level()
	expect_message(["BuoyantBody", "displacement may be", "simpler model"])
	var pole = box(Vector3(0.1, 1, 0.1))
	var poles = range(400).map(func(i): return [pole, Vector3(i * 37 % 101, 0, i * 59 % 103)])
	var body = add_hull(poles, {mass = 1000})
	await ticks(30)
	check("displacement may be" in body.get_setup_warnings()[0], "the editor's warning")


func test_a_moving_part_is_left_where_it_rested_and_blocks_no_edit():
	add_level()
	for rate in [20, 240]:
		await set_tick_rate(rate)
		var parts = [box(Vector3(2, 1, 4)), [box(Vector3(1, 1, 1)), Vector3(0, 0.25, 0)]]
		var boat = await add_running_hull(parts, {relative_density = 0.25, position = berth(0.25)})
		# It is lifted out of the hull as it is animated, so each hull would give another mass.
		var turret = boat.get_child(1)
		var tween = create_tween().set_loops()
		for height in [1.0, 0.3]:
			tween.tween_property(turret, "position:y", height, 0.7)
		check_equal(await count_mass_changes(boat, 4, func(_time): pass), 0, "hulls for the turret")
		add_shape(boat, box(Vector3(2, 1, 4)), Vector3(2, 0, 0))
		check(await reaches_mass(boat, 250 * 16.25, 0.02), "the pontoon counts at %d Hz" % rate)
		tween.kill()
		turret.position.y = 1.0
		check(await reaches_mass(boat, 250 * 17.0, 0.01), "the turret counts once it rests")
		boat.free()


func test_a_part_that_stops_and_goes_soon_makes_no_more_hulls():
	add_level()
	var parts = [box(Vector3(2, 1, 4)), [box(Vector3(1, 1, 1)), Vector3(0, 0.25, 0)]]
	var boat = await add_running_hull(parts, {relative_density = 0.25, position = berth(0.25)})
	var step = func(time): boat.get_child(1).position.y = 0.3 + 0.01 * floorf(time)
	check_between(await count_mass_changes(boat, 15, step), 1, 6, "hulls in the first 15 s")
	await seconds(0.5)
	var later = func(time): step.call(time + 15)
	check_equal(await count_mass_changes(boat, 15, later), 0, "hulls in the next 15 s")


func test_a_level_of_many_models_stays_afloat_until_their_hulls_come():
	add_level()
	var boats = []
	for i in 8:
		var model = made(PrismMesh.new(), {size = Vector3(4, 1, 5), left_to_right = 0.5})
		var boat = make_body(Vector3(4, 1, 5))
		add(MeshInstance3D.new(), {name = "Model", mesh = model}, boat)
		var settings = {lift_model = BuoyantBody.LIFT_HULL, hull_mesh = ^"Model", mass = 4375}
		# The lower quarter of the prism holds 7/16 of its 10 m³. The last two start too high and too low.
		settings.position = berth(0.25 + {6: 1.0, 7: -0.2}.get(i, 0.0))
		settings.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
		boats.append(add(boat, settings))
	await ticks(1)
	var waiting = func(): return boats.filter(func(boat): return boat.get_submerged_volume() == 0)
	check_equal(waiting.call().size(), 5, "boats that wait for a hull")
	var stray = 0.0
	for i in 5000:
		for boat in boats.slice(0, 6):
			stray = maxf(stray, absf(boat.position.y - 0.25))
		if waiting.call().is_empty():
			break
		await ticks(1)
	check_between(stray, 0, 0.01, "the greatest stray from the placed draft")
	await seconds(15)
	for boat in boats:
		check_near(boat.position.y, 0.25, 0.005, "its height")
		check_equal(boat.linear_damp, 0.0, "its damping")


func test_a_placeholder_gives_way_to_the_collision_shapes():
	add_level()
	expect_message(["BuoyantBody", "placeholder", "collision shapes", "Keep"])
	var boat = make_body(Vector3(2, 1, 4))
	add(MeshInstance3D.new(), {name = "Model", mesh = BoxMesh.new().create_placeholder()}, boat)
	add(boat, {lift_model = BuoyantBody.LIFT_HULL, hull_mesh = ^"Model", mass = 2000})
	await seconds(15)
	check_near(boat.position.y, 0.25, 0.002, "its height")


func test_a_static_body_inside_a_boat_is_a_deck_like_any_other():
	add_level()
	var boat = add_hull([box(Vector3(4, 1, 8))], {mass = 8000, position = Vector3(0, 0.25, 0)})
	var model = add(Node3D.new(), {}, boat)
	await seconds(1)
	var deck = StaticBody3D.new()
	add_shape(deck, box(Vector3(3, 0.4, 6)), Vector3(0, 0.5, 0))
	add(deck, {}, model)
	var walker = add_walker(Vector3(0, 1, 0))
	await seconds(10)
	check_near(boat.position.y, 0.25 - 80 / 32000.0, 0.0005, "its height with a rider on that deck")
	var drive = func():
		boat.linear_velocity.z = -5
		return (boat.to_local(walker.position) - Vector3(0, 0.7, 0)).length()
	check_between(await peak(3, drive), 0, 0.03, "the rider's slip")
	deck.reparent(self)
	check_equal(deck.get_collision_exceptions().size(), 0, "its exceptions outside the boat")


func test_other_colliders_inside_a_boat_are_named():
	add_level()
	var cargo = made(RigidBody3D.new(), {freeze = true})
	add_shape(cargo, box(Vector3.ONE))
	var inner = {
		Cabin = made(CSGBox3D.new(), {use_collision = true}), Tiles = GridMap.new(), Cargo = cargo
	}
	var boat = add_hull([box(Vector3(4, 1, 8))], {mass = 8000, position = Vector3(0, 0.25, 0)})
	for title in inner:
		add(inner[title], {name = title, position = Vector3(0, 5, 0)}, boat)
		expect_message(["BuoyantBody", title, "pushed away"])
	await ticks(2)
	check_equal(boat.get_setup_warnings().size(), 3, "the editor's warnings")
	inner.Cabin.use_collision = false
	inner.Tiles.collision_layer = 2
	cargo.add_collision_exception_with(boat)
	check_equal(boat.get_setup_warnings(), PackedStringArray(), "its warnings after the remedies")


func test_a_new_density_takes_the_old_hull_until_the_new_one_comes():
	add_level()
	var tiles = [box(TILE), [box(TILE), Vector3.RIGHT]]
	var raft = await add_running_hull(tiles, {relative_density = 0.25})
	add_shape(raft, box(TILE), Vector3.LEFT)
	raft.relative_density = 0.5
	check_near(raft.mass, 400.0, 8, "its mass at once")
	check(await reaches_mass(raft, 600.0), "its mass follows the third tile")


func test_a_body_that_waits_for_its_hull_has_a_likely_mass_and_a_script_the_exact_one():
	add_level()
	var rafts = []
	for count in range(2, 8):
		var raft = made(BuoyantBody.new(), {lift_model = BuoyantBody.LIFT_HULL})
		for i in count:
			add_shape(raft, box(TILE), Vector3(0, 0, i))
		if count == 7:
			raft.set_script(compile("extends BuoyantBody"))
		rafts.append(add(raft, {relative_density = 0.25, position = berth(0.1)}))
	check_between(rafts[4].mass, 300, 590, "the estimate for six tiles of 100 kg")
	check_near(rafts[5].mass, 700.0, 14, "the mass of the one with a script")
	check(await reaches_mass(rafts[4], 600.0), "the estimate gives way")


func test_a_body_of_one_centimetre_floats():
	add_level()
	var shapes = [box(Vector3.ONE * 0.01), made(SphereShape3D.new(), {radius = 0.005})]
	var bodies = shapes.map(
		func(shape): return add_hull([shape], {relative_density = 0.5, position = berth(0.02)})
	)
	check_near(bodies[0].mass, 0.0005, 1e-7, "the cube's mass")
	await seconds(10)
	for body in bodies:
		check_near(body.position.y, 0.0, 0.0005, "its height")
