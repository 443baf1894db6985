extends "../support/played_case.gd"
## The harbour, played with injected input.

## On the motor boat's deck: under the seat, and behind it.
const SEAT = Vector3(0, 0.22, 0.56)
const BEHIND_SEAT = Vector3(0, 0.22, 1.26)
const JETTY_HEIGHT = 0.6

var _scene
var _player


func set_up():
	await super()
	_scene = open("res://sample/harbour.tscn")
	_player = _scene.get_node("Player")
	await seconds(1)


func go(x, z):
	await walk_to(_player, func(): return Vector3(x, 0, z))


func go_aboard(boat, at):
	await walk_to(_player, func(): return boat.to_global(at))
	await seconds(1)
	check_equal(_player.rider.get_boat(), boat, "the player's boat")


func mean_volume(body):
	var total = 0.0
	for i in 300:
		await ticks(1)
		total += body.get_submerged_volume() / 300
	return total


## Pushes the stick toward a direction in the world.
func head(direction):
	var local = direction * _player.basis
	tilt_stick(JOY_AXIS_LEFT_X, Vector2(local.x, local.z))


func swim_at(place):
	_player.position = place + Vector3(0, -1.3, 0)
	await seconds(0.5)
	check(_player.is_swimming(), "the player swims")


func test_nothing_has_a_warning():
	for node in _scene.find_children("*").filter(
		func(each): return each.has_method("get_setup_warnings")
	):
		check_equal(node.get_setup_warnings(), PackedStringArray(), node.name + "'s warnings")


func test_the_rowing_boat_dips_and_the_motor_boat_drives():
	var rowing_boat = _scene.get_node("RowingBoat")
	var empty = await mean_volume(rowing_boat)
	await go(0, 2)
	await go_aboard(rowing_boat, Vector3(0, 0, 0.5))
	check_near(await mean_volume(rowing_boat) - empty, 0.08, 0.01, "the m³ that 80 kg adds")
	press_key(KEY_SPACE)
	await go(0, 2)
	press_key(KEY_SPACE, false)

	var boat = _scene.get_node("MotorBoat")
	await go(-0.3, -4.8)
	await go_aboard(boat, Vector3(0, 0, 1.2))
	check("take the helm" in _scene.get_node("Prompt").text, "the prompt offers the helm")
	await hold_key(KEY_E, 0.1)
	press_key(KEY_W)
	await seconds(9)
	check_between(boat.linear_velocity.length(), 6, 14, "its speed")
	press_key(KEY_D)
	check_between(await peak(5, func(): return tilt_degrees(boat)), 0, 30, "its tilt in a turn")
	check(boat.basis.x.y < -0.1, "it banks into the turn")
	check_between(boat.angular_velocity.y, -1.2, -0.3, "its turn to starboard")
	press_key(KEY_D, false)
	press_key(KEY_W, false)
	check_near(boat.to_local(_player.position), SEAT, 0.02, "the driver's place")
	await hold_key(KEY_E, 0.1)
	await seconds(15)
	check_between(boat.linear_velocity.length(), 0, 1.5, "its speed after coasting")


func test_the_driver_sits_looks_around_and_stands_up_at_full_speed():
	var boat = _scene.get_node("MotorBoat")
	var off = func(place): return boat.to_local(_player.position).distance_to(place)
	_scene.get_node("Water").waves = null
	await go(-0.95, -5.4)
	await hold_key(KEY_E, 0.1)
	check_equal(_player.rider.get_boat(), boat, "the boat of a driver who came from the jetty")
	check_equal(_player.model.mesh, Player.SEATED, "the pose")
	var partings = []
	_player.rider.left.connect(partings.append)
	press_key(KEY_SPACE)
	await seconds(3)
	press_key(KEY_SPACE, false)
	check_near(boat.get_submerged_volume(), (520 + 80) / 1000.0, 0.01, "the m³ with a driver")

	press_key(KEY_W)
	check_between(await peak(8, off.bind(SEAT)), 0, 0.02, "the metres off the seat")
	var heading = _player.rotation.y - boat.rotation.y
	tilt_stick(JOY_AXIS_RIGHT_X, Vector2.RIGHT)
	await seconds(0.4)
	tilt_stick(JOY_AXIS_RIGHT_X, Vector2.ZERO)
	var turn = angle_difference(_player.rotation.y - boat.rotation.y, heading)
	check_near(turn, 0.4 * Player.STICK_LOOK, 0.1, "a look to the right")
	press_key(KEY_D)
	check_between(await peak(2, off.bind(SEAT)), 0, 0.02, "the metres off the seat in a turn")
	check_near(_player.model.global_basis.y, boat.basis.y, 0.02, "the sailor's lean")
	check_near(_player.model.global_basis.z, boat.basis.z, 0.03, "the sailor's facing")
	press_key(KEY_D, false)
	await seconds(3)

	check_between(boat.linear_velocity.length(), 6, 14, "the speed at which the driver gets up")
	press_key(KEY_W, false)
	await hold_key(KEY_E, 0.05)
	check_between(await peak(2, off.bind(BEHIND_SEAT)), 0, 0.1, "the metres from behind the seat")
	check(_player.is_on_floor(), "the player stands")
	check_equal(_player.model.mesh, Player.STANDING, "the pose")
	check_near(_player.model.global_basis.y, Vector3.UP, 0.001, "the sailor's up")
	check_equal(partings, [], "the boats that were left")


func test_the_rowing_boat_is_rowed_and_the_dinghy_sails():
	var rowing_boat = _scene.get_node("RowingBoat")
	await go(0, 2)
	await go_aboard(rowing_boat, Vector3(0, 0, 0.3))
	for is_tied in [false, true, false]:
		await hold_key(KEY_E, 0.1)
		check_equal(rowing_boat.get_node("BowLine").is_tied(), is_tied, "the bow line's hold")
	await hold_key(KEY_A, 3)
	await hold_key(KEY_W, 7)
	check_between(rowing_boat.get_forward_speed(), 1.4, 2.3, "the rowing boat's speed")
	await hold_key(KEY_E, 0.1)
	check(not rowing_boat.get_node("BowLine").is_tied(), "it is too far out to be made fast")

	var dinghy = _scene.get_node("Dinghy")
	made(_player, {position = Vector3(0, JETTY_HEIGHT, -7.3), velocity = Vector3.ZERO})
	await go_aboard(dinghy, Vector3(0, 0, 1))
	check("set sail" in _scene.get_node("Prompt").text, "the prompt offers to sail")
	await hold_key(KEY_E, 0.1)
	await seconds(7)
	check_between(dinghy.get_forward_speed(), 1.2, 3, "the dinghy's speed")
	press_key(KEY_A)
	check_between(
		await peak(3, func(): return dinghy.angular_velocity.y), 0.25, 1, "its turn to port"
	)


func test_each_ladder_leads_up_and_down():
	for ladder in _scene.find_children("*Ladder"):
		var out = ladder.global_basis.z
		await swim_at(ladder.position.slide(Vector3.UP) + out)
		head(-out)
		await seconds(0.7)
		var from = _player.position.y
		await seconds(0.5)
		check_near(_player.position.y - from, 0.5 * Player.LADDER_SPEED, 0.03, "the climb")
		head(Vector3.ZERO)
		await ticks(2)
		var hold = _player.position
		await seconds(0.5)
		check_near(_player.position, hold, 0.01, "the place of a climber who rests")
		check(_player.model.mesh in Player.CLIMBING, "the sailor holds on")
		await walk_to(_player, func(): return ladder.position - out)
		await seconds(0.3)
		check_near(_player.position.y, JETTY_HEIGHT, 0.01, "the height above " + ladder.name)

		head(out)
		var fall = await peak(2.2, func(): return -_player.velocity.y)
		check_between(fall, 0, Player.LADDER_SPEED + 0.2, "the speed of the way down")
		check(_player.ladder == null and _player.position.y < -1, "the player has swum off")
		head(Vector3.ZERO)


func test_a_swimmer_climbs_a_boat_but_not_the_bare_jetty():
	await swim_at(Vector3(2, 0, 1))
	head(Vector3.LEFT)
	check_between(await peak(2, func(): return _player.position.y), -1.5, -1, "the feet's height")
	var prompt = _scene.get_node("Prompt")
	check(prompt.visible and "ladder" in prompt.text, "the prompt names the way out")
	head(Vector3.ZERO)
	await swim_at(Vector3(-4.5, 0, -4.6))
	await go_aboard(_scene.get_node("MotorBoat"), Vector3(0, 0, 1.4))


func test_crates_sink_the_raft_and_the_player_swims_back():
	var raft = _scene.get_node("Raft")
	var places = corners(0.55, 0, 0.5)
	places.reverse()
	for i in 4:
		var crate = _scene.get_node("Cargo/Crate%d" % (i + 1))
		await go(-0.1, crate.position.z)
		await hold_key(KEY_E, 0.1)
		check(crate.position.y > 2, "the crate is carried")
		await go(0, raft.position.z + places[i].z)
		await go(raft.position.x + places[i].x - 0.85, raft.position.z + places[i].z)
		await hold_key(KEY_E, 0.1)
		if i < 3:
			press_key(KEY_SPACE)
			await go(0, raft.position.z + places[i].z)
			press_key(KEY_SPACE, false)
	var deck_depth = func(): return -raft.to_global(Vector3(0, 0.3, 0)).y
	check_between(await peak(4, deck_depth), 0, 1.5, "the deck's depth")
	await go(2.5, 1)
	await go(2.5, 4.4)
	await seconds(1)
	check(_player.is_swimming(), "the player swims")
	await go(0, 4.4)
	await seconds(1)
	check_near(_player.position.y, JETTY_HEIGHT, 0.01, "the player's height on the jetty")


func test_splashes_weather_and_forces():
	var crate = _scene.get_node("Cargo/Crate1")
	crate.position = Vector3(6, 2, 0)
	_player.position = Vector3(6, 2, 4)
	await seconds(0.8)
	check_equal(_scene.get_node("Splashes").get_child_count(), 2, "the sprays")
	await hold_key(KEY_F, 0.1)
	check(_scene.get_node("Forces").mesh.get_aabb().size.x > 5, "forces are drawn")
	var water = _scene.get_node("Water")
	var rise = func(place): return absf(water.get_water_height(place))
	check_between(await peak(6, rise.bind(Vector3(0, 0, -90))), 0.8, 4, "the storm outside")
	check_between(await peak(4, rise.bind(Vector3(0, 0, -20))), 0, 0.06, "the waves inside")
	for i in 2:
		await hold_key(KEY_R, 0.1)
	await seconds(20)
	check_near(water.waves.wind_speed, 6.0, 0.001, "the wind")
	check("Breezy" in _scene.get_node("Gauges").text, "the gauges name the weather")
	for boat in ["RowingBoat", "MotorBoat", "Raft", "Dinghy"]:
		check_between(absf(_scene.get_node(boat).position.x), 1.5, 5, boat + " is moored")
		check_between(tilt_degrees(_scene.get_node(boat)), 0, 30, boat + "'s tilt")


func test_the_rowing_boat_is_bailed_and_then_swamped_by_a_lopsided_load():
	var boat = _scene.get_node("RowingBoat")
	var bilge = boat.get_node("Bilge")
	check(bilge.get_capacity() < boat.get_hull_volume() - 0.42, "the rest can carry the boat")
	await go(0, 2)
	await go_aboard(boat, Vector3(0, 0, 0.5))
	bilge.water_volume = 0.08
	await ticks(3)
	check("bail" in _scene.get_node("Prompt").text, "the prompt offers to bail")
	await hold_key(KEY_E, 0.1)
	await seconds(2.5)
	check_equal(bilge.water_volume, 0.0, "the water after bailing")
	await hold_key(KEY_E, 0.1)

	_player.position = Vector3(0, JETTY_HEIGHT, 6)
	for i in 5:
		var place = Vector3(-0.42, 0.62 + 0.62 * floori(i / 3.0), 1.1 - 0.65 * (i % 3))
		_scene.get_node("Cargo").get_child(i).transform = boat.transform.translated_local(place)
		_scene.get_node("Cargo").get_child(i).sleeping = false
		await seconds(0.5)
	check_between(await peak(8, func(): return bilge.water_volume), 1, 3, "the m³ that it ships")
	check_between(boat.position.y, -1, 1, "its height, afloat on the space under its floor")
