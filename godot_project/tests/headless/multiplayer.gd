extends "../support/networked_case.gd"
## BoatSync, between real ENet peers on a bad link.


## A packet of version 2 at time 0 with two entries: a hello, and a wish for the boat of that name.
func ask_for(boat_name):
	var id = 0x811c9dc5
	for byte in ("../" + boat_name).to_utf8_buffer():
		id = ((id ^ byte) * 0x01000193) & 0xffffffff
	var varint = range(5).map(func(i): return (id >> 7 * i) & 0x7f | (0x80 if i < 4 else 0))
	return PackedByteArray([2, 0, 2, 0, 9] + varint + [1])


func test_a_late_joiner_sees_the_same_boat_on_the_same_sea():
	start_host()
	made(host.water, {waves = CHOPPY.duplicate(), time = 5000.0, current = Vector3(0.2, 0, 0)})
	host.water.waves.wind_seed = 77
	host.water.waves.add_wave(30, 0.2, Vector2.UP)
	cruise = [5.0, 0.5]
	await seconds(1)
	var client = await join()
	create_tween().tween_property(host.water.waves, "wind_speed", 3.0, 6.0)
	var rows = [[], [], [], []]
	var delay = 0.0
	var sent = client.relay.downstream
	for i in 900:
		await ticks(1)
		for side in 2:
			var peer = [host, client][side]
			rows[side].append([peer.water.time, peer.boat.position])
			rows[side + 2].append([peer.water.time, Vector3.UP * height_on_waves(peer)])
		delay = maxf(delay, host.water.time - client.water.time)
	check_between(delay, 0.1, 0.4, "the delay")
	check_follows(rows[1].slice(30), rows[0])
	var misses = rows[3].slice(30).map(
		func(row): return row[1].distance_to(on_track(rows[2], row[0]))
	)
	check_between(misses.max(), 0, 0.05, "its error in height on the waves")
	check_between(
		(client.relay.downstream - sent) / 15.0, 0, 2000, "bytes a second, with a change of weather"
	)
	check_near(
		client.boat.linear_velocity.slide(Vector3.UP).length(), 5.0, 0.5, "its speed on the client"
	)


func test_the_wind_its_fetch_and_a_boats_wake_reach_a_client():
	start_host()
	host.water.waves = made(BuoyancyWaves.new(), {wind_fetch = 2000})
	made(host.water, {wind = Vector3(3, 0, 4), gustiness = 1})
	cruise = [4.0, 0.0]
	var client = await join()
	for peer in [host, client]:
		add(BoatWake.new(), {}, peer.boat)
	await seconds(7)
	check_equal(client.water.waves.wind_fetch, 2000.0, "the client's fetch")
	var heights = [host, client].map(func(peer): return highest_astern(peer.water, peer.boat))
	check_between(heights[0], 0.01, 0.3, "the host's wake")
	check_near(heights[1], heights[0], 0.25 * heights[0], "the client's wake")
	host.water.time = client.water.time
	var gusts = [host, client].map(func(peer): return peer.water.get_wind(Vector3(9, 1, 30)))
	check(gusts[0] != host.water.wind, "there is a gust")
	check_equal(gusts[1], gusts[0], "the client's gust at the same time")
	host.water.waves.wind_fetch = 0
	await seconds(1)
	check_equal(client.water.waves.wind_fetch, 0.0, "the client's fetch once it is endless")


func test_a_host_in_another_process():
	haste = 1.0
	var path = ProjectSettings.globalize_path("res://track_%d" % OS.get_process_id())
	OS.set_environment("TRACK_FILE", path)
	var arguments = [
		"--headless", "--path", ProjectSettings.globalize_path("res://"), "res://tests/runner.tscn"
	]
	OS.create_instance(arguments + ["--", "res://tests/support/lone_host.gd", "test_host"])
	var read = func():
		return (
			FileAccess.open(path, FileAccess.READ).get_var()
			if FileAccess.file_exists(path)
			else null
		)
	while read.call() == null:
		await ticks(6)
	var client = await join(read.call())
	var shown = []
	for i in 360:
		await ticks(1)
		shown.append([client.water.time, client.boat.position])
	while not read.call() is Array:
		if client.api.get_peers():
			client.enet.disconnect_peer(1)
		await ticks(6)
	# The two processes may each be held up, so only what no timing can change is checked.
	var track = read.call()
	var misses = shown.map(func(row): return row[1].distance_to(on_track(track, row[0])))
	misses.sort()
	check_between(misses[180], 0, 0.02, "the median distance from the host's track")
	print("MEASURED: the greatest = ", misses[-1])


func test_riders_stay_on_deck_and_weigh_what_the_host_says():
	start_host()
	var peers = [host, await join(), await join()]
	var copies = add_player(peers, peers[1], Vector3(0, 0.32, 0))
	copies[1].get_node("Rider").mass = 400
	await seconds(1)
	copies[1].walk = Vector3(1.6, 0, 0)
	await ticks(2)
	check(copies[1].position.x > 0.02, "its owner sees it move at once")
	await ticks(28)
	copies[1].walk = Vector3.ZERO
	await seconds(8)
	for peer in peers:
		check_near(tilt_degrees(peer.boat), 1.47, 0.1, "the heel under 80 kg")
	var spot = peers[1].boat.to_local(copies[1].position)
	host.water.waves = load("res://addons/buoyancy/waves/calm.tres")
	cruise = [10.0, 0.3]
	var stray = func():
		return (
			range(3)
			. map(func(i): return peers[i].boat.to_local(copies[i].position).distance_to(spot))
			. max()
		)
	var worst = 0.0
	for i in 900:
		await get_tree().process_frame
		worst = maxf(worst, stray.call())
	check_between(worst, 0, 0.05, "the rider's stray on any peer")
	check_equal(copies[2].get_node("Rider").get_boat(), peers[2].boat, "its boat on the third peer")

	cruise = null
	host.water.waves = null
	peers[1].enet.close()
	host.enet.disconnect_peer(peers[1].id)
	await seconds(20)
	check_between(tilt_degrees(peers[2].boat), 0, 0.1, "the heel once its peer has left")
	check(
		not peers[1].boat.freeze and peers[1].boat.is_in_water(),
		"the peer that left floats its own boat"
	)


func test_only_the_allowed_peer_steers():
	start_host()
	var client = await join()
	var steer = func():
		made(client.sync, {throttle = 9.0, steering = -0.5, helm_peer = client.id})
		return host.sync.throttle
	check_equal(await peak(1.5, steer), 0.0, "the throttle without leave")
	host.sync.helm_peer = client.id
	check_equal(await peak(2, steer), 1.0, "the throttle at the helm")
	check_near(host.sync.steering, -0.5, 0.01, "the steering")
	var other = await join()
	check_equal(
		[other.sync.helm_peer, other.sync.throttle],
		[client.id, 1.0],
		"the helm as a third peer sees it"
	)
	host.enet.disconnect_peer(client.id)
	await seconds(2)
	check_equal(
		[host.sync.helm_peer, other.sync.throttle], [0, 0.0], "the helm once that peer has left"
	)


func test_a_teleport_signals_and_sleep():
	start_host()
	var client = await join()
	await seconds(3)
	check(host.boat.sleeping and client.boat.is_in_water(), "the boat sleeps afloat")
	check_between(await bandwidth_to(client, 10), 0, 200, "bytes a second while it sleeps")
	var heard = record_signals(client.boat)
	client.boat.splashed.connect(func(_point, speed): heard.append(roundi(speed / 2)))
	host.boat.position = Vector3(50, 2.2, 0)
	var between = func():
		return float(client.boat.position.x > 0.01 and client.boat.position.x < 49.99)
	check_equal(await peak(1.15, between), 0.0, "ticks on the way")
	check_equal(heard.slice(0, 3), ["exited", "entered", 3], "the signals")
	await seconds(8)
	check_near(client.boat.position, host.boat.position, 0.01, "its place")
	check_equal(client.boat.get_submerged_floater_count(), 4, "its wet floaters")


func test_forged_and_damaged_packets_change_nothing():
	start_host()
	var peers = [host, await join(), await join()]
	# This peer now believes that the boat and the water are its own, and says so to all who ask.
	var forger = peers[1]
	for peer in [host, peers[2]]:
		peer.view.get_node("_BuoyancyHub").rpc_id(forger.id, "receive_reliably", ask_for("Raft"))
	forger.view.set_multiplayer_authority(forger.id)
	await ticks(2)
	made(forger.boat, {position = Vector3(9, 9, 9)})
	made(forger.water, {waves = CHOPPY, time = 777.0})
	forger.boat.get_node("Thruster").throttle = 1.0
	var noise = PackedByteArray()
	noise.resize(5000)
	noise.fill(2)
	for bytes in [noise, noise.slice(0, 30), PackedByteArray()]:
		forger.view.get_node("_BuoyancyHub").rpc("receive_reliably", bytes)
	var sent = peers[2].relay.downstream
	await seconds(4)
	check(peers[2].relay.downstream - sent > 2000, "the forgeries arrive")
	for peer in [host, peers[2]]:
		check_near(peer.boat.position, Vector3(0, 0.25, 0), 0.002, "the boat")
		check(peer.water.waves == null and peer.water.time < 200, "the water is as it was")
		check_equal(peer.boat.get_node("Thruster").throttle, 0.0, "the throttle")


func test_boats_come_and_go_through_a_spawner():
	start_host()
	var client = await join()
	var spawn = func(x):
		var boat = made(make_body(), {position = Vector3(x, 3, 0), rest_depth = 0.2})
		boat.add_child(BoatSync.new())
		return boat
	var spawners = [host, client].map(
		func(peer):
			add(Node3D.new(), {name = "Fleet"}, peer.view)
			return add(
				MultiplayerSpawner.new(),
				{name = "Spawner", spawn_path = ^"../Fleet", spawn_function = spawn},
				peer.view
			)
	)
	var boats = range(1, 21).map(func(i): return spawners[0].spawn(5 * i))
	await seconds(2)
	var copies = client.view.get_node("Fleet")
	await until(
		func(): return copies.get_child_count() == 20 and copies.get_child(19).position.y < 1
	)
	await seconds(6)
	for boat in boats:
		check_near(
			client.view.get_node("Fleet/%s" % boat.name).position,
			boat.position,
			0.01,
			"a boat's place"
		)
		boat.apply_central_impulse(Vector3.UP)
	await ticks(10)
	for boat in boats:
		boat.free()
	await until(func(): return copies.get_child_count() == 0)
	# Snapshots that come after the boats have gone must print nothing.
	await seconds(1)
	check_equal(copies.get_child_count(), 0, "the boats that are left")


func test_the_example_is_hosted_joined_and_driven():
	var games = []
	for i in 2:
		var view = add(SubViewport.new(), {own_world_3d = true})
		get_tree().set_multiplayer(SceneMultiplayer.new(), view.get_path())
		games.append(add(load("res://examples/multiplayer.tscn").instantiate(), {port = 0}, view))
	games[0].get_node("Menu/Host").pressed.emit()
	turn_off_throttle(games[0].multiplayer.multiplayer_peer)
	games[1].port = games[0].multiplayer.multiplayer_peer.host.get_local_port()
	games[1].get_node("Menu/Join").pressed.emit()
	await seconds(3)
	var id = games[1].multiplayer.get_unique_id()
	games[1].toggle_helm.rpc_id(1)
	await seconds(1)
	games[0].get_node("Players/1").can_walk = false
	Input.action_press("move_forward")
	await seconds(6)
	for game in games:
		check(game.get_node("Boat").linear_velocity.length() > 4, "the boat is under way")
		check(not game.get_node("Boat").freeze, "both the host and the helmsman simulate it")
		var place = game.get_node("Boat").to_local(game.get_node("Crate").position)
		check_near(place, Vector3(0, 0.57, 1.8), 0.3, "the crate's place")
		for player in ["1", str(id)]:
			check_equal(
				game.get_node("Players/" + player).rider.get_boat(),
				game.get_node("Boat"),
				"a player's boat"
			)


func test_a_boat_is_put_back_elsewhere_handed_to_its_rider_and_freed():
	start_host()
	var client = await join()
	host.view.remove_child(host.boat)
	host.boat.position.x = 100
	host.view.add_child(host.boat)
	var between = func():
		return float(client.boat.position.x > 0.01 and client.boat.position.x < 99.99)
	check_equal(await peak(2, between), 0.0, "ticks on the way")

	add_player([host, client], client, Vector3(0, 0.32, 0))
	await seconds(2)
	hand_over([host, client], client)
	client.boat.get_node("Thruster").throttle = 1.0
	await until(func(): return host.boat.position.z < -8)
	check(host.boat.freeze, "the host follows the client's boat")
	host.boat.queue_free()
	add(BoatSync.new(), {}, client.boat).free()
	await seconds(1)


func test_a_boat_or_a_sea_that_the_host_lacks_warns_once():
	start_host()
	var client = await join()
	var stray = add(made(make_body(), {name = "Stray", rest_depth = 0.2}), {}, client.view)
	add(BoatSync.new(), {}, stray)
	expect_message(["Stray", "sends nothing", "same path"])
	add_shared([client], "Claimed", make_body)[0].set_multiplayer_authority(client.id)
	expect_message(["Claimed", "no other asks", "same authority"])
	add(BuoyancyWater.new(), {name = "Pond", position = Vector3(0, -50, 0)}, client.view)
	add(
		BuoyancyWater.new(),
		{name = "Bay", waves = CHOPPY, position = Vector3(0, -60, 0)},
		client.view
	)
	expect_message(["Bay", "sends nothing for this water", "same path"])
	await seconds(11)
	check(stray.freeze, "it waits, frozen")
