extends "../support/rigged_case.gd"
## Anchor lines, moorings and tows.

## The level pull, the span and the downward pull of 30 m of chain at 20 N/m, from 10 m up.
const ANCHOR_CHAIN = [
	[20, 22.135, 219], [100, 24.672, 283], [200, 25.849, 346], [500, 27.18, 490], [800, 27.726, 600]
]
const BOW = Vector3(0, 0.4, -2)


func add_seabed(depth):
	return add_block(Vector3(400, 2, 400), Vector3(0, -depth - 1, 0))


## With no weight or damping, and as dense as a boat.
func add_free_body(body, mass, at):
	add_shape(body, box(Vector3(0.4, 0.3, 1) * (mass / 20.0) ** (1 / 3.0)))
	var settings = {mass = mass, position = at, gravity_scale = 0, collision_mask = 0}
	if body is BuoyantBody:
		return add(body, settings)
	return add(body, settings.merged({linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE}))


## Lines with any weight draw it against the jetty.
func add_alongside(model, weight):
	var boat = add_raft({lift_model = model, position = berth(0.25)})
	add_block(Vector3(2, 4, 10), boat.position + Vector3(2.05, -1, 0))
	for z in [-1.8, 1.8]:
		var post = add_marker(boat.position + Vector3(2.5, 0.8, z))
		tie(boat, post, {position = Vector3(0.9, 0.2, z), weight = weight})
	return boat


func test_a_chain_lies_on_the_ground_with_the_known_pull_and_span():
	add_level()
	add_seabed(10)
	var held = []
	var pushed = []
	for row in ANCHOR_CHAIN:
		var stand = add_crate({freeze = true, position = berth()})
		var chain = {length = 30, weight = 20}
		held.append(tie(stand, add_marker(stand.position + Vector3(0, -10, -row[1])), chain))
		var boat = add_raft({position = berth(0.25), underwater_drag = 1})
		boat.add_constant_central_force(Vector3.BACK * row[0])
		var anchor = add_marker(Vector3(boat.position.x, -10, 0.4 - row[1]))
		pushed.append(tie(boat, anchor, chain.merged({position = Vector3(0, -0.245, 0)})))
		# Loose things on the bottom are no ground.
		add_free_body(RigidBody3D.new(), 1e4, stand.position + Vector3(0, -7, -12))
	await seconds(25)
	for i in ANCHOR_CHAIN.size():
		var row = ANCHOR_CHAIN[i]
		check_near(held[i].get_force(), Vector3(0, -row[2], -row[0]), 0.02 * row[2], "the pull")
		check_near(held[i].get_tension(), row[0] + 200, 0.02 * row[2], "the tension")
		var points = pushed[i].get_points()
		check_near(points[0].z - points[-1].z, row[1], 0.01 * row[1], "the span")
		check_near(Array(points).map(func(at): return at.y).min(), -10.0, 0.02, "its lowest point")


func test_a_tow_holds_and_pulls_back_equally_at_any_mass_and_tick_rate():
	add_level(-1000)
	for rate in [30, 240]:
		await set_tick_rate(rate)
		var tows = []
		# The first body's mass, the second's, and the m/s² of the two.
		for row in [[5e6, 100, 1.0], [100, 5e6, 1e-4], [5e5, 1e8, 0.005]]:
			for kind in [BuoyantBody, RigidBody3D]:
				var tug = add_free_body(BuoyantBody.new(), row[0], berth())
				var tow = add_free_body(kind.new(), row[1], tug.position + Vector3(0, 0, 30.9))
				var eye = add_marker(Vector3(0, 0, -0.5), tow)
				var line = tie(tug, eye, {length = 30, weight = 0, position = Vector3(0, 0.1, 0.5)})
				tug.add_constant_central_force(Vector3.FORWARD * row[2] * (row[0] + row[1]))
				tow.can_sleep = false
				tows.append([tug, tow, line, eye, row[2]])
		var span = func(each): return each[2].global_position.distance_to(each[3].global_position)
		var longest = await peak(6, func(): return tows.map(span).max())
		check_between(longest, 30, 31.5, "the longest span at %d Hz" % rate)
		for each in tows:
			var momentum = -(
				each[0].mass * each[0].linear_velocity + each[1].mass * each[1].linear_velocity
			)
			var impulse = 6 * each[4] * (each[0].mass + each[1].mass)
			check_near(momentum.z / impulse, 1.0, 0.02, "the momentum over the tug's impulse")
			check(each[1].linear_velocity.z < -3 * each[4], "the tow follows")
		clear()
		add_level(-1000)


func test_an_anchor_holds_then_drags_and_is_weighed():
	add_level()
	add_seabed(5)
	var boat = add_skiff(0)
	var anchor = make_body(Vector3(0.6, 0.1, 0.6), [], RigidBody3D.new())
	add(anchor, {mass = 30, position = Vector3(0, -4.95, -20)})
	var line = tie(boat, anchor, {length = 20, weight = 10, position = BOW})
	boat.constant_force = Vector3.BACK * 150
	await seconds(15)
	check_near(anchor.position.z, -20.0, 0.3, "the anchor's place under half of its weight")
	check_near(-line.get_force().z, 150.0, 8, "the pull")
	boat.constant_force = Vector3.BACK * 450
	await seconds(5)
	check_between(anchor.position.z, -17, 0, "its place under more than its weight")
	boat.constant_force = Vector3.ZERO
	line.length = 2
	check_between(await peak(12, func(): return boat.linear_velocity.length()), 0, 6, "the speed")
	check_near(anchor.position.distance_to(line.global_position), 2.0, 0.1, "the line that is out")
	check_between(anchor.position.y, -2, -0.5, "the height of a weighed anchor")


func test_a_line_breaks_once_lets_go_of_a_freed_end_and_can_be_tied_again():
	add_level()
	var boat = add_skiff(0)
	var post = add_marker(BOW + Vector3(0, 0, -5))
	var line = tie(boat, post, {name = "Line", position = BOW})
	var heard = []
	line.broke.connect(func(): heard.append(line.is_tied()))
	boat.constant_force = Vector3.BACK * 200
	await seconds(6)
	check_near(line.length, 5.5, 0.01, "the length that it has taken")
	check_near(line.get_tension(), 200.0, 10, "the tension")
	line.break_force = 1000
	await seconds(1)
	check_equal(heard, [], "the signals below its force")
	boat.constant_force = Vector3.BACK * 1200
	await seconds(1)
	check_equal([heard, line.get_tension()], [[false], 0.0], "the signals and the tension")
	check(boat.linear_velocity.z > 2 and line.get_points().is_empty(), "it has let go")

	made(boat, {constant_force = Vector3.BACK * 200, linear_velocity = Vector3.ZERO})
	made(line, {other_end = post.get_path(), break_force = 0})
	await seconds(6)
	check_near(boat.linear_velocity.length(), 0.0, 0.1, "its speed on a new line")
	boat.reparent(add(Node3D.new()))
	post.reparent(add(Node3D.new()))
	boat.position.z += 300
	check_between(await peak(2, func(): return boat.linear_velocity.length()), 4, 8, "a haul")
	post.free()
	await ticks(2)
	line.length = 3
	await ticks(2)
	check(not line.is_tied() and line.get_force() == Vector3.ZERO, "a freed end lets go")
	expect_message(["Line", "other_end", "leads to no node"])
	line.other_end = ^"Nowhere"
	await ticks(20)
	line.other_end = ^".."
	check_warns(line, "own body")
	made(line, {other_end = add_marker(Vector3.ZERO).get_path(), weight = 1000})
	check_warns(line, "haul them together")
	check_warns(line, "will pull a body")


func test_moored_boats_sleep_and_a_winch_or_a_moved_end_wakes_them():
	var water = add_water({depth = 3})
	var moorings = []
	for model in MODELS:
		var boat = add_skiff(model)
		var posts = [-7, 7].map(func(z): return add_marker(Vector3(boat.position.x, -3, z)))
		var chain = {length = 6.6, weight = 20}
		tie(boat, posts[1], chain.merged({position = Vector3(0, 0.4, 2)}))
		moorings.append([boat, tie(boat, posts[0], chain.merged({position = BOW})), posts[0]])
	var pair = [add_skiff(0), add_skiff(0)]
	tie(pair[0], add_marker(Vector3(0, 0.4, 0), pair[1]), {length = 20, weight = 5})
	var alongside = MODELS.map(add_alongside.bind(0)) + MODELS.map(add_alongside.bind(40))
	await seconds(40)
	for boat in [moorings[0][0], moorings[1][0]] + pair + alongside:
		check(boat.sleeping, "%s sleeps" % boat.name)
	check(moorings[0][1].get_tension() > 70, "a sleeper's line still has its tension")
	moorings[0][1].length = 6.2
	moorings[1][2].position.z -= 0.4
	await seconds(1)
	for mooring in moorings:
		check_between(-mooring[0].position.z, 0.02, 0.6, "the way that it is hauled")

	var boat = moorings[0][0]
	boat.get_child(-2).free()
	boat.windage = 2.5
	water.wind = wind_from(90, 16)
	await seconds(60)
	check_near(rad_to_deg(heading(boat)), -90.0, 25, "the heading of a boat that lies to the wind")
