extends "case.gd"
## The base of suites with several peers. Each has a world, a multiplayer and an ENet socket of its
## own, and each client goes through a relay.

const CHOPPY = preload("res://addons/buoyancy/waves/choppy.tres")
const Relay = preload("relay.gd")
## ENet measures in real time, so the game may run only this much faster than that.
const HASTE = 4.0
## The x at which a client's copy of a body waits for its first snapshot.
const UNSHOWN = -2000.0

var haste = HASTE
## The speed and the rate of turn at which the host's boat is held, if any.
var cruise = null
var host
## Makes each peer's boat.
var make_boat = add_motor_boat
var server_relay = true
## Whether a new peer's branch is given its multiplayer before its boat.
var sets_multiplayer = true

var _due = 0.0


func _physics_process(_delta):
	_due = maxf(_due + 1e6 / 60 / haste, Time.get_ticks_usec() - 1e5)
	OS.delay_usec(maxi(0, int(_due) - Time.get_ticks_usec()))
	if cruise:
		var ahead = -host.boat.global_basis.z.slide(Vector3.UP).normalized() * cruise[0]
		host.boat.linear_velocity = Vector3(ahead.x, host.boat.linear_velocity.y, ahead.z)
		host.boat.angular_velocity.y = cruise[1]


func add_peer(enet):
	var view = add(SubViewport.new(), {own_world_3d = true})
	var api = SceneMultiplayer.new()
	api.server_relay = server_relay
	if sets_multiplayer:
		get_tree().set_multiplayer(api, view.get_path())
	api.multiplayer_peer = enet
	var water = add(BuoyancyWater.new(), {name = "Sea"}, view)
	var boat = make_boat.call()
	boat.reparent(view)
	var sync = add(BoatSync.new(), {name = "Sync"}, boat)
	return {view = view, api = api, enet = enet, water = water, boat = boat, sync = sync}


## ENet would take the uneven pace of a hastened game for congestion, and drop packets itself.
func turn_off_throttle(server):
	var weak = weakref(server)
	server.peer_connected.connect(
		func(id): weak.get_ref().get_peer(id).throttle_configure(5000, 32, 0)
	)


func start_host():
	var enet = ENetMultiplayerPeer.new()
	enet.set_bind_ip(Relay.LOOPBACK)
	enet.create_server(0)
	if haste > 1:
		turn_off_throttle(enet)
	host = add_peer(enet)
	host.port = enet.host.get_local_port()


func join(port = host.port, is_answered = true):
	var relay = add(Relay.new(port, get_child_count()))
	var enet = ENetMultiplayerPeer.new()
	enet.create_client(Relay.LOOPBACK, relay.port)
	var peer = add_peer(enet).merged({relay = relay, id = enet.get_unique_id()})
	peer.boat.position.x = UNSHOWN
	if is_answered:
		await until_shown([peer.boat])
	await seconds(2)
	return peer


## Waits for what comes reliably. ENet sends that again by the wall clock, and so after many ticks.
func until(holds):
	for i in 3000:
		if holds.call():
			return
		await ticks(1)
	check(false, "it waited in vain")


func until_shown(bodies):
	await until(func(): return bodies.all(func(body): return body.position.x > 0.5 * UNSHOWN))


## A copy of what `make` returns on each peer, with a BoatSync.
func add_shared(peers, body_name, make):
	var copies = []
	for peer in peers:
		var body = made(make.call(), {name = body_name})
		add(BoatSync.new(), {name = "Sync"}, body)
		if peer != host:
			body.position.x = UNSHOWN
		copies.append(add(body, {}, peer.view))
	return copies


## A plain crate of 20 kg on each peer's deck.
func add_cargo(peers, at, body_name = "Crate"):
	var make = func():
		var crate = make_body(Vector3(0.7, 0.2, 0.7), [], RigidBody3D.new())
		return made(crate, {mass = 20, transform = host.boat.transform.translated_local(at)})
	var crates = add_shared(peers, body_name, make)
	await until_shown(crates)
	return crates


func hand_over(peers, to):
	for peer in peers:
		peer.sync.set_multiplayer_authority(to.api.get_unique_id())


## The bytes a second that the host sends to a client.
func bandwidth_to(client, duration):
	var sent = client.relay.downstream
	await seconds(duration)
	return (client.relay.downstream - sent) / float(duration)


func height_on_waves(peer, body = peer.boat):
	return body.position.y - peer.water.get_water_height(body.position)


## The same character on each peer. It belongs to `owner_peer`, and only there does it move itself.
func add_player(peers, owner_peer, at):
	var copies = []
	for peer in peers:
		var walker = add_walker(peer.boat.to_global(at))
		walker.name = "Player%d" % owner_peer.api.get_unique_id()
		walker.reparent(peer.view)
		walker.set_multiplayer_authority(owner_peer.api.get_unique_id())
		walker.set_physics_process(peer == owner_peer)
		copies.append(walker)
	return copies


## Where a track of [water time, position] rows is at that water time.
func on_track(track, time):
	var after = clampi(
		track.bsearch_custom([time], func(a, b): return a[0] < b[0]), 1, track.size() - 1
	)
	return track[after - 1][1].lerp(
		track[after][1], inverse_lerp(track[after - 1][0], track[after][0], time)
	)


func greatest_change_of_step(rows):
	var changes = range(2, rows.size()).map(
		func(i): return (rows[i][1] - 2 * rows[i - 1][1] + rows[i - 2][1]).length()
	)
	return changes.max()


func check_follows(shown, track):
	var miss = 0.0
	for i in range(2, shown.size()):
		miss = maxf(miss, shown[i][1].distance_to(on_track(track, shown[i][0])))
	check_between(miss, 0, 0.05, "the distance from the host's track at the same water time")
	check_between(greatest_change_of_step(shown), 0, 0.02, "the greatest change of step")
