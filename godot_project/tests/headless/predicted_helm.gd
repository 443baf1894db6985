extends "../support/networked_case.gd"
## BoatSync.predict_helm, on a bad link. A peer's water is at the moment at which it shows its boat,
## so the two boats are compared at the same water time.

const DT = 1.0 / 60

var client
## The throttle and the steering that the client's player holds.
var input = [0.0, 0.0]
## For the host and the client: rows of water time, position, velocity and height on the waves.
var tracks = [[], []]


func _physics_process(delta):
	super(delta)
	if client == null:
		return
	if client.sync.helm_peer == client.id:
		made(client.sync, {throttle = input[0], steering = input[1]})
	for side in 2:
		var peer = [host, client][side]
		peer.boat.get_node("Thruster").throttle = peer.sync.throttle
		peer.boat.get_node("Rudder").angle = 0.4 * peer.sync.steering
		var boat = peer.boat
		tracks[side].append(
			[peer.water.time, boat.position, boat.linear_velocity, height_on_waves(peer)]
		)


func start(waves = CHOPPY, boat_settings = {}):
	make_boat = add_motor_boat.bind(boat_settings)
	start_host()
	host.water.waves = waves
	client = await join()
	client.sync.predict_helm = true


func take_helm():
	host.sync.helm_peer = client.id
	await seconds(3)
	check(not client.boat.freeze, "the client simulates the boat")


## For each of the client's rows that the host has since reached, its distance from the host's boat.
func misses(rows):
	var reached = rows.filter(func(row): return row[0] <= host.water.time)
	return reached.map(func(row): return row[1].distance_to(on_track(tracks[0], row[0])))


## The most that one tick has moved the boat beyond its own motion.
func greatest_correction(rows):
	var most = 0.0
	for i in range(1, rows.size()):
		var step = rows[i][1] - rows[i - 1][1]
		var beyond = [i - 1, i].map(func(j): return step.distance_to(rows[j][2] * DT))
		most = maxf(most, beyond.min())
	return most


func check_slalom():
	await take_helm()
	var from = tracks[1].size()
	for order in [[1, 0], [1, 0], [1, 1], [1, -1], [0.5, 1], [1, 0], [-1, 0], [1, -0.5]]:
		input = order
		await seconds(1.5)
	var rows = tracks[1].slice(from)
	await seconds(1)
	check_between(rows.map(func(row): return row[2].length()).max(), 3, 20, "the top speed")
	check_between(misses(rows).max(), 0, 0.3, "the distance from the host's boat")
	check_between(greatest_correction(rows), 0, 0.1, "the greatest correction")
	var heights = tracks[0].map(func(row): return [row[0], Vector3.UP * row[3]])
	var errors = rows.map(func(row): return absf(row[3] - on_track(heights, row[0]).y))
	check_between(errors.max(), 0, 0.1, "its error in height on the waves that the client draws")


func test_it_answers_within_two_ticks_and_without_prediction_after_a_round_trip():
	await start(null)
	var delays = []
	for is_predicted in [false, true]:
		client.sync.predict_helm = is_predicted
		host.sync.helm_peer = client.id
		await seconds(2.5)
		var before = client.boat.position.z - tracks[1][-1][1].z
		input = [1.0, 0.0]
		var count = 0
		while count < 60 and client.boat.position.z - tracks[1][-1][1].z > before - 1e-6:
			await ticks(1)
			count += 1
		delays.append(count)
		input = [0.0, 0.0]
		await seconds(1.5)
		host.boat.linear_velocity = Vector3.ZERO
	check_between(delays[0], 12, 40, "ticks until a shown boat moves")
	check_between(delays[1], 1, 2, "ticks until a predicted boat moves")


func test_a_boat_on_floaters_stays_with_the_hosts_through_a_slalom():
	await start()
	await check_slalom()


func test_a_hull_does_too():
	await start(CHOPPY, {lift_model = BuoyantBody.LIFT_HULL})
	await check_slalom()


func test_collisions_are_corrected_within_a_second():
	await start()
	await take_helm()
	var barge = func(): return made(make_body(Vector3(20, 3, 2)), {mass = 20000, rest_depth = 0.3})
	for obstacle in ["a wall", "a wall that only the host has", "another shared boat"]:
		input = [1.0, 0.0]
		await seconds(3)
		var ahead = -host.boat.basis.z.slide(Vector3.UP).normalized()
		var place = Transform3D(Basis.looking_at(ahead), host.boat.position + 12 * ahead)
		var bodies = []
		if obstacle == "another shared boat":
			bodies = add_shared([host, client], "Barge", barge)
		else:
			for peer in [host, client] if obstacle == "a wall" else [host]:
				bodies.append(add_block(Vector3(20, 6, 2), place.origin))
				bodies[-1].reparent(peer.view)
		for body in bodies:
			body.transform = place
		var from = tracks[1].size()
		while host.boat.linear_velocity.dot(ahead) > 1 and tracks[1].size() < from + 400:
			await ticks(1)
		check_between(tracks[0][-10][2].length(), 3, 20, "the speed into " + obstacle)
		var struck = host.water.time
		var blow = tracks[1].size()
		input = [0.0, 0.0]
		await seconds(2.6)
		var late = tracks[1].slice(from).filter(func(row): return row[0] > struck + 1)
		check_between(misses(late).max(), 0, 0.3, "the distance a second after " + obstacle)
		check(misses(tracks[1].slice(blow + 60)).max() < 0.3, "it is also right by the wall clock")
		var correction = greatest_correction(tracks[1].slice(from))
		check_between(correction, 0, 0.1, "the greatest correction after " + obstacle)
		for body in bodies:
			body.free()


func test_taking_and_leaving_the_helm_shows_no_jump_and_leaves_riders_and_cargo_aboard():
	await start(load("res://addons/buoyancy/waves/calm.tres"))
	var players = add_player([host, client], client, Vector3(0, 0.32, 1))
	var guests = add_player([host, client], host, Vector3(0, 0.32, -1))
	var crates = await add_cargo([host, client], Vector3(0.6, 0.42, 0))
	await seconds(3)
	var spots = [players[1], guests[0], crates[0]].map(
		func(node): return node.get_parent().get_node("Raft").to_local(node.position)
	)
	cruise = [4.0, 0.2]
	host.boat.linear_velocity = Vector3.ZERO
	for i in 120:
		cruise[0] = 4.0 * i / 120
		await ticks(1)
	await seconds(1)
	var from = tracks[1].size()
	var strays = [0.0, 0.0, 0.0]
	var crate_places = []
	var delay = host.water.time - client.water.time
	for helm_peer in [client.id, 0]:
		host.sync.helm_peer = helm_peer
		input = [0.7, 0.2]
		cruise = null
		for i in 240:
			await get_tree().process_frame
			# The crate may creep on the host's deck, and the client sees that late.
			crate_places.append(host.boat.to_local(crates[0].position))
			spots[2] = crate_places[maxi(0, crate_places.size() - 1 - roundi(delay / DT))]
			for j in 3:
				var node = [players[1], guests[1], crates[1]][j]
				strays[j] = maxf(
					strays[j], client.boat.to_local(node.position).distance_to(spots[j])
				)
		check_equal(client.boat.freeze, helm_peer == 0, "whether the client only shows the boat")
	var rows = tracks[1].slice(from)
	check_between(greatest_change_of_step(rows), 0, 0.02, "the greatest change of step")
	var steps = range(1, rows.size()).map(func(i): return (rows[i][0] - rows[i - 1][0]) / DT)
	check_between(steps.min(), 0.6, 1, "the slowest that the waves run")
	check_between(steps.max(), 1, 1.4, "the fastest")
	for j in 3:
		check_between(strays[j], 0, 0.05, "the stray of " + ["the helmsman", "a guest", "cargo"][j])


func test_other_boats_stay_on_the_waves_that_run_ahead():
	await start()
	var buoys = add_shared(
		[host, client],
		"Buoy",
		func():
			return made(make_body(), {mass = 200, rest_depth = 0.1, position = Vector3(9, 0, 0)})
	)
	await until_shown(buoys)
	await take_helm()
	var rows = [[], []]
	for i in 300:
		await ticks(1)
		for side in 2:
			rows[side].append(height_on_waves([host, client][side], buoys[side]))
	var mean = rows[0].reduce(func(sum, height): return sum + height) / 300
	var spreads = rows.map(func(row): return row.map(func(each): return absf(each - mean)).max())
	check_between(spreads[1], 0, spreads[0] + 0.1, "how far it strays from its waterline")


func test_a_teleport_a_freeze_and_a_lost_host_at_a_predicted_helm():
	await start()
	await take_helm()
	input = [1.0, 0.0]
	host.boat.position.x = 60
	var between = func(): return float(client.boat.position.x > 5 and client.boat.position.x < 55)
	check_equal(await peak(1.5, between), 0.0, "ticks on the way")
	check_between(misses(tracks[1].slice(-40)).max(), 0, 0.3, "the distance after a teleport")
	host.boat.freeze = true
	await seconds(3)
	check_near(client.boat.position, host.boat.position, 0.01, "its place while the host holds it")
	host.boat.freeze = false
	await seconds(1)
	check(not client.boat.freeze, "it is predicted again")
	client.enet.close()
	await seconds(3)
	check(not client.boat.freeze and client.sync.throttle == 0, "it is left to the client, idle")
	check_equal(PhysicsServer3D.body_get_collision_mask(client.boat.get_rid()), 1, "its mask")


func test_a_boat_that_pulls_on_a_line_is_only_shown_until_it_is_cast_off():
	await start(null)
	for peer in [host, client]:
		add(Marker3D.new(), {name = "Post", position = Vector3(0, 0, 5)}, peer.view)
		var settings = {name = "Line", position = Vector3(0, 0, 2), other_end = ^"../../Post"}
		add(BoatLine.new(), settings.merged({length = 8}), peer.boat)
	await take_helm()
	input = [1.0, 0.0]
	await seconds(9)
	check(client.boat.freeze, "it is only shown")
	check_between(misses(tracks[1].slice(-120)).max(), 0, 0.05, "its distance from the host's")
	check_between(greatest_correction(tracks[1].slice(-540)), 0, 0.1, "the greatest correction")
	host.boat.get_node("Line").other_end = ^""
	await until(func(): return not client.boat.freeze)


func test_a_boat_does_not_sweep_to_its_place_after_a_pause():
	await start(null)
	await take_helm()
	input = [1.0, 0.0]
	process_mode = PROCESS_MODE_ALWAYS
	for peer in [host, client]:
		peer.view.process_mode = PROCESS_MODE_PAUSABLE
	for is_predicted in [true, false]:
		client.sync.predict_helm = is_predicted
		await seconds(3)
		get_tree().paused = true
		await seconds(1)
		get_tree().paused = false
		var speed = await peak(1.5, func(): return client.boat.linear_velocity.length())
		check_between(speed, 4, 12, "its greatest speed afterwards")
