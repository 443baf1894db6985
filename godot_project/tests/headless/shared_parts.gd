extends "../support/networked_case.gd"
## Parts and cargo, as other peers see them.


## The motor boat as a hull, with one of each part that is saved. A script has named the oars.
func add_rigged_boat():
	var boat = add_motor_boat({lift_model = BuoyantBody.LIFT_HULL})
	add(BoatSail.new(), {name = "Sail", position = Vector3(0, 2, 0), area = 3, hoist = 0}, boat)
	for side in [-1, 1]:
		add(BoatOar.new(), {position = Vector3(side, 0.1, 0)}, boat)
	add(BoatLine.new(), {name = "Line", position = Vector3(0, 0, -2)}, boat)
	var hold = add(BoatCompartment.new(), {name = "Hold", size = Vector3(1, 0, 1)}, boat)
	add(BoatLeak.new(), {name = "Leak", position = Vector3(0, -0.3, 0), area = 0}, hold)
	return boat


func oar_of(peer):
	return peer.boat.find_children("*", "BoatOar", false, false)[1]


func add_post(peer, at):
	return add(Marker3D.new(), {name = "Post", position = at}, peer.view)


func test_every_peer_sees_the_same_sails_oars_and_water_aboard():
	make_boat = add_rigged_boat
	start_host()
	made(host.water, {wind = Vector3(5, 0, 0), gustiness = 1})
	var early = await join()
	made(host.boat.get_node("Sail"), {hoist = 0.7, auto_trim = false, sheet = 0.6})
	oar_of(host).effort = 0.8
	made(host.boat.get_node("Hold"), {water_volume = 0.2, pump_rate = 0.01})
	host.boat.get_node("Hold/Leak").area = 0.001
	host.boat.get_node("Rudder").angle = 0.1
	var peers = [host, early, await join()]
	# A part that keeps changing is sent again and again, but this one only once, and reliably.
	for peer in peers:
		await until(func(): return peer.boat.get_node("Hold/Leak").area > 0)
	var tracks = [[], [], []]
	for i in 240:
		await ticks(1)
		for side in 3:
			var boat = peers[side].boat
			var seen = Vector3(
				boat.get_node("Sail").get_angle(),
				sin(TAU * oar_of(peers[side]).get_phase()),
				boat.get_node("Hold").water_volume
			)
			tracks[side].append([peers[side].water.time, seen])
	for side in [1, 2]:
		var worst = Vector3.ZERO
		for row in tracks[side].slice(30):
			worst = worst.max((row[1] - on_track(tracks[0], row[0])).abs())
		check_between(worst.x, 0, 0.03, "the error of the sail's angle")
		check_between(worst.y, 0, 0.1, "the error of the sine of the oar's phase")
		check_between(worst.z, 0, 0.002, "the error of the water aboard, in m³")
		for row in [
			["Sail", "hoist", 0.7],
			["Sail", "sheet", 0.6],
			["Sail", "auto_trim", false],
			["Hold", "pump_rate", 0.01],
			["Hold/Leak", "area", 0.001],
			["Rudder", "angle", 0.1]
		]:
			check_equal(peers[side].boat.get_node(row[0]).get(row[1]), row[2], row[1])

	early.boat.get_node("Sail").hoist = 0.1
	await seconds(2)
	check_equal(early.boat.get_node("Sail").hoist, 0.7, "a hoist that a client has meddled with")
	early.enet.close()
	await ticks(3)
	check_equal(oar_of(early).effort, 0.0, "the effort once the host has gone")
	check_equal(early.boat.get_node("Sail").hoist, 0.7, "the hoist then")


func test_a_line_is_tied_strained_broken_and_cast_off_on_every_peer():
	make_boat = add_rigged_boat
	start_host()
	var client = await join()
	var lines = [host, client].map(func(peer): return peer.boat.get_node("Line"))
	var breaks = []
	lines[1].broke.connect(func(): breaks.append(client.water.time))
	# The client's own limit must not count, and its post comes late.
	lines[1].break_force = 1
	made(lines[0], {length = 6, other_end = add_post(host, Vector3(0, 0, -7)).get_path()})
	await seconds(1)
	var post = add_post(client, Vector3(0, 0, -7))
	host.boat.constant_force = Vector3(0, 0, 300)
	await seconds(10)
	check(lines[1].is_tied() and lines[1].get_node(lines[1].other_end) == post, "it is tied")
	check_equal(lines[1].length, 6.0, "its length")
	check_near(lines[1].get_tension(), 300.0, 30, "its tension")
	lines[0].break_force = 100
	await until(func(): return not lines[1].is_tied())
	await seconds(1)
	check_equal(breaks.size(), 1, "the signals of its breaking")
	made(lines[0], {break_force = 0, length = 30, other_end = lines[0].other_end})
	await until(lines[1].is_tied)
	lines[0].other_end = ^""
	await until(func(): return not lines[1].is_tied())
	await seconds(1)
	check_equal(breaks.size(), 1, "the same once it is cast off")


func test_a_client_cannot_tie_its_line_to_what_the_host_simulates():
	make_boat = add_rigged_boat
	start_host()
	var client = await join()
	var buoy = func(): return made(make_body(), {rest_depth = 0.2, position = Vector3(0, 0, -9)})
	var buoys = add_shared([host, client], "Buoy", buoy)
	hand_over([host, client], client)
	made(client.boat.get_node("Line"), {length = 1, other_end = buoys[1].get_path()})
	await until(host.boat.get_node("Line").is_tied)
	await seconds(3)
	check_near(buoys[0].position.z, -9.0, 0.01, "the host's buoy")


func test_parts_that_do_not_change_send_nothing():
	make_boat = add_rigged_boat
	start_host()
	var client = await join()
	await seconds(6)
	var rigged = await bandwidth_to(client, 6)
	for part in host.boat.get_children():
		if part is Node3D and not part is CollisionShape3D and not part is Marker3D:
			part.free()
	await seconds(3)
	check_near(
		rigged, await bandwidth_to(client, 6), 20.0, "bytes a second, with parts and without"
	)


func test_cargo_keeps_its_place_on_every_peer_and_falls_overboard():
	start_host()
	var peers = [host, await join()]
	peers.append(await join())
	var crates = await add_cargo(peers, Vector3(0.3, 0.42, 0.5))
	var upper = await add_cargo(peers, Vector3(0.3, 0.64, 0.5), "Upper")
	await seconds(2)
	host.water.waves = load("res://addons/buoyancy/waves/calm.tres")
	cruise = [0.0, 0.2]
	var tracks = [[], [], [], [], [], []]
	for i in 600:
		cruise[0] = minf(8.0, i / 40.0)
		await get_tree().process_frame
		for side in 6:
			var peer = peers[side % 3]
			var place = peer.boat.to_local((crates + upper)[side].position)
			tracks[side].append([peer.water.time, place])
	for side in [1, 2, 4, 5]:
		var own = tracks[side - side % 3]
		var misses = tracks[side].slice(30).map(
			func(row): return row[1].distance_to(on_track(own, row[0]))
		)
		check_between(misses.max(), 0, 0.05, "its distance from its place on the host's deck")
	check(tracks[0][-1][1].y > 0.35, "it is still aboard")

	cruise = null
	for crate in [crates[0], upper[0]]:
		crate.apply_central_impulse(host.boat.basis * Vector3(100, 50, 0))
	var rows = [[], []]
	for i in 150:
		await ticks(1)
		for side in 2:
			rows[side].append([peers[side].water.time, crates[side].position])
	check(crates[1].position.y < -3, "it sinks on the client")
	var misses = rows[1].slice(30).map(
		func(row): return row[1].distance_to(on_track(rows[0], row[0]))
	)
	check_between(misses.max(), 0, 0.3, "its distance from the host's on the way")


func test_the_hosts_cargo_weighs_on_a_clients_boat():
	start_host()
	var client = await join()
	hand_over([host, client], client)
	client.boat.position.x = 1
	await until(func(): return host.boat.position.x > 0.9)
	var crates = await add_cargo([host, client], Vector3(0, 0.42, 0))
	await seconds(8)
	# 420 kg on 8 m² of water.
	check_near(raft_draft(client.boat), 0.0525, 0.001, "the draft")
	check_near(client.boat.to_local(crates[1].position), Vector3(0, 0.4, 0), 0.05, "its place")
