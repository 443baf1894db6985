extends "../support/networked_case.gd"
## Connections as games set them up, and who is sent what.


## A server and its client.
func connect_websockets():
	var sockets = [WebSocketMultiplayerPeer.new(), WebSocketMultiplayerPeer.new()]
	var probe = TCPServer.new()
	probe.listen(0, Relay.LOOPBACK)
	var port = probe.get_local_port()
	probe.stop()
	sockets[0].create_server(port, Relay.LOOPBACK)
	sockets[1].create_client("ws://%s:%d" % [Relay.LOOPBACK, port])
	return sockets.map(add_peer)


## For when the authority's boat has just been moved far along +x.
func check_catches_up(peer, authority, what):
	var almost_there = authority.boat.position.x - 1
	await until(func(): return peer.boat.position.x > almost_there)
	await seconds(0.5)
	check_near(peer.boat.position, authority.boat.position, 0.01, what)


func check_leaves_the_helm(authority, helmsman):
	var id = helmsman.api.get_unique_id()
	authority.sync.helm_peer = id
	await until(func(): return helmsman.sync.helm_peer == id)
	# Unlike `close`, this waits for the server's answer. Meanwhile there are new orders to send.
	helmsman.enet.disconnect_peer(1)
	for i in 10:
		helmsman.sync.steering = i / 10.0
		await ticks(1)
	await until(func(): return authority.sync.helm_peer == 0)
	check_equal(authority.sync.steering, 0.0, "the steering once the helmsman has left")


func test_a_boat_keeps_its_speed_as_it_is_handed_back_and_forth():
	make_boat = add_raft.bind({underwater_drag = 0.0, can_sleep = false})
	start_host()
	var peers = [host, await join()]
	host.boat.linear_velocity = Vector3(0, 0, -4)
	await seconds(1)
	for turn in 4:
		var next = peers[(turn + 1) % 2]
		hand_over(peers, next)
		next.sync.helm_peer = next.api.get_unique_id()
		await seconds(0.2)
		# Its velocity would not tell: Godot Physics leaves that as it was on a frozen body.
		var frozen_at = peers[turn % 2].boat.position.z
		await until(func(): return peers[turn % 2].boat.position.z < frozen_at - 1)
		await seconds(1.5)
		for peer in peers:
			check_near(peer.boat.linear_velocity.z, -4.0, 0.3, "the speed")
			check_equal(peer.boat.freeze, peer != next, "whether it is frozen")
			check_equal(peer.sync.helm_peer, next.api.get_unique_id(), "the helm that went with it")


func test_a_multiplayer_that_is_set_late_is_ready_for_a_waiting_client():
	sets_multiplayer = false
	start_host()
	sets_multiplayer = true
	# With no relay between them, its greeting comes within a few ticks of the host's first poll.
	var enet = ENetMultiplayerPeer.new()
	enet.create_client(Relay.LOOPBACK, host.port)
	var client = add_peer(enet)
	await ticks(2)
	get_tree().set_multiplayer(host.api, host.view.get_path())
	host.boat.position.x = 20
	await check_catches_up(client, host, "the client's boat")


func test_a_multiplayer_that_is_taken_away_with_packets_on_their_way_and_given_back():
	start_host()
	host.boat.can_sleep = false
	var client = await join()
	cruise = [2.0, 0.0]
	await seconds(1)
	for peer in [host, client]:
		get_tree().set_multiplayer(null, peer.view.get_path())
	cruise = null
	host.boat.linear_velocity = Vector3.ZERO
	await seconds(1)
	check(not client.boat.freeze, "the client has its boat back")
	for peer in [host, client]:
		get_tree().set_multiplayer(peer.api, peer.view.get_path())
	host.boat.position.x = 20
	await check_catches_up(client, host, "the client's boat")


func test_a_host_that_loads_its_level_again():
	start_host()
	var client = await join()
	host.view.remove_child(host.boat)
	await seconds(1)
	host.boat.position.x = 20
	host.view.add_child(host.boat)
	await check_catches_up(client, host, "a boat that has come back")
	var parent = host.view.get_parent()
	parent.remove_child(host.view)
	host.boat.position.x = 40
	parent.add_child(host.view)
	await check_catches_up(client, host, "a level that has")


func test_clients_see_each_others_boats_without_the_servers_relay():
	server_relay = false
	start_host()
	var peers = [host, await join(), await join()]
	hand_over(peers, peers[1])
	await seconds(1)
	peers[1].sync.helm_peer = peers[2].id
	peers[1].boat.position.x = 30
	await until(func(): return peers[2].sync.helm_peer and host.boat.position.x > 29)
	await seconds(0.5)
	peers[2].sync.throttle = 1.0
	await seconds(2)
	check_equal(Array(peers[2].api.get_peers()), [1], "the peers that Godot tells of")
	for peer in peers:
		check_near(peer.boat.position, Vector3(30, 0.25, 0), 0.01, "the boat")
	check_equal(peers[1].sync.throttle, 1.0, "the throttle from the other client")


func test_a_forced_kick_prints_nothing_and_leaves_the_boat_to_the_server():
	start_host()
	var peers = [host, await join(), await join()]
	hand_over(peers, peers[1])
	# Godot's relay prints an error for each packet that is already on its way to the kicked peer.
	peers[1].boat.position.x = 10
	await until(func(): return peers[2].boat.position.x > 9)
	await seconds(2)
	host.enet.disconnect_peer(peers[1].id, true)
	await seconds(1)
	check(not host.boat.freeze, "the host simulates the boat")
	host.boat.position.x = 30
	await check_catches_up(peers[2], host, "the other client's boat")


func test_a_helmsman_that_leaves_prints_nothing_while_its_connection_closes():
	start_host()
	var peers = [host, await join(), await join()]
	await check_leaves_the_helm(host, peers[1])
	# This one's orders go to another client, by way of the server.
	peers[1] = await join()
	hand_over(peers, peers[1])
	await check_leaves_the_helm(peers[1], peers[2])


func test_a_websocket_helmsman_does_too():
	var peers = connect_websockets()
	await until(func(): return peers[0].api.get_peers().size() == 1)
	await check_leaves_the_helm(peers[0], peers[1])


func test_websocket_peers_share_a_boat_and_survive_a_kick():
	var peers = connect_websockets()
	peers[0].boat.position.x = 30
	await check_catches_up(peers[1], peers[0], "the client's boat")
	peers[0].enet.disconnect_peer(peers[1].enet.get_unique_id(), true)
	await seconds(2)
	check(not peers[0].boat.freeze, "the host still simulates it")


func test_a_peer_of_another_version_is_told_of_once():
	var source = """extends Node
var versions = []
func _init():
	rpc_config("receive", {rpc_mode = MultiplayerAPI.RPC_MODE_ANY_PEER})
	rpc_config("receive_reliably", {rpc_mode = MultiplayerAPI.RPC_MODE_ANY_PEER})
func receive(_bytes):
	pass
func receive_reliably(bytes):
	versions.append(bytes[0])
	if bytes[0] == 1:
		for i in 3:
			receive.rpc(PackedByteArray([1, 9, 1, 0]))
"""
	# It stands in for a host of version 1, which answers only a hello of its own version.
	start_host()
	host.sync.free()
	var old_hub = add(compile(source).new(), {name = "_BuoyancyHub"}, host.view)
	expect_message(["BoatSync", "Peer 1", "version 1", "version 2", "same release"])
	await join(host.port, false)
	await until(func(): return 1 in old_hub.versions)
	await seconds(8)
	var count = old_hub.versions.size()
	await seconds(2)
	check_equal(old_hub.versions.size(), count, "the greetings once the version is known")


func test_a_filter_keeps_far_boats_from_a_peer():
	start_host()
	var peers = [host, await join(), await join()]
	var sights = {peers[1].id: 0.0, peers[2].id: 1e9}
	var fleet = []
	for i in 40:
		var make = func():
			return made(
				make_body(),
				{rest_depth = 0.2, can_sleep = false, position = Vector3(9 + 3 * i, 0, 0)}
			)
		var copies = add_shared(peers, "Boat%d" % i, make)
		copies[0].constant_force = Vector3.FORWARD
		copies[0].get_node("Sync").add_visibility_filter(
			func(peer): return copies[0].position.x < sights[peer]
		)
		fleet.append(copies)
	var heard = []
	fleet[0][1].get_node("Sync").visibility_changed.connect(heard.append)
	await until_shown(fleet.map(func(copies): return copies[2]))
	await until(func(): return heard.size() == 1)
	await seconds(1)
	check_between(
		await bandwidth_to(peers[1], 3), 0, 300, "bytes a second to a peer that sees none"
	)
	check_between(await bandwidth_to(peers[2], 1), 2e4, 4e4, "and to one that sees 40")
	sights[peers[1].id] = 10.0
	fleet[1][0].get_node("Sync").helm_peer = peers[1].id
	await until_shown([fleet[0][1], fleet[1][1]])
	await seconds(1)
	check_near(fleet[2][1].position.x, UNSHOWN, 0.01, "a boat that is too far, and not steered")
	sights[peers[1].id] = 0.0
	await until(func(): return heard.size() == 3)
	check_equal(heard, [false, true, false], "the signals")

	expect_message(["Raft/Sync", "visibility filter returned 7", "true or false"])
	host.sync.add_visibility_filter(func(_peer): return 7)
	var hide_all = func(_peer): return false
	host.sync.add_visibility_filter(hide_all)
	await seconds(1)
	host.sync.remove_visibility_filter(hide_all)
	host.boat.position.x = -20
	await until(func(): return peers[1].boat.position.x < -19)
	await seconds(0.5)
	check_near(peers[1].boat.position.x, -20.0, 0.01, "a boat with no filter left")
