extends "../support/played_case.gd"
## The raft-building example, played with injected input on flat water.

## Kilograms.
const DECK = 50.0
const BARREL = 20.0
const BALLAST = 180.0
const CRATE = 60.0
const FIRST_RAFT = 9 * DECK + 4 * BARREL
## Metres. A barrel lies on its side, with its axis this far below the top of the deck.
const BARREL_RADIUS = 0.3
const BARREL_LENGTH = 0.9
const BARREL_AXIS = 0.4

var _scene
var _raft


func set_up():
	await super()
	_scene = open("res://examples/raft_building.tscn")
	_scene.get_node("Water").waves = null
	_raft = _scene.get_node("Raft")
	await ticks(2)


func send_mouse(event, x, z):
	var camera = _scene.get_node("Orbit/Camera")
	event.position = camera.unproject_position(_raft.to_global(Vector3(x, 0, z)))
	get_viewport().push_input(event, true)
	await ticks(2)


func point_at(x, z):
	await send_mouse(InputEventMouseMotion.new(), x, z)


func click(x, z, button = MOUSE_BUTTON_LEFT):
	await send_mouse(
		made(InputEventMouseButton.new(), {button_index = button, pressed = true}), x, z
	)


func tap(key):
	await hold_key(key, 0.04)


## The deck's height when these barrels bear that mass: each displaces a circular segment.
func freeboard(mass, barrels):
	var area = mass / 1000.0 / barrels / BARREL_LENGTH
	var angle = PI
	for i in 20:
		angle -= (angle - sin(angle) - 2 * area / BARREL_RADIUS ** 2) / (1 - cos(angle))
	return BARREL_AXIS + BARREL_RADIUS * cos(angle / 2)


func check_afloat(mass, barrels):
	await seconds(8)
	# The new hull is derived in real time, which a test outruns on a busy machine.
	for i in 20:
		var misses = Vector2(
			_raft.position.y - freeboard(mass, barrels),
			_raft.get_submerged_volume() - mass / 1000.0
		)
		if misses.length() > 0.005 or tilt_degrees(_raft) > 1:
			await seconds(8)
	check_near(_raft.get_submerged_volume(), mass / 1000.0, 0.01, "the m³ displaced")
	check_near(_raft.position.y, freeboard(mass, barrels), 0.01, "the deck's height")
	check_between(tilt_degrees(_raft), 0, 1, "its tilt")


func test_it_floats_by_its_barrels_as_blocks_come_and_go():
	check_equal(_raft.get_setup_warnings(), PackedStringArray(), "the raft's warnings")
	await check_afloat(FIRST_RAFT, 4)
	for key in [KEY_1, KEY_2]:
		await tap(key)
		for x in [-2, 2]:
			await click(x, 0)
	check_equal(_raft.mass, FIRST_RAFT + 2 * (DECK + BARREL), "its mass with outriggers")
	await check_afloat(FIRST_RAFT + 2 * (DECK + BARREL), 6)
	for x in [-2, 2]:
		await click(x, 0, MOUSE_BUTTON_RIGHT)
	await check_afloat(FIRST_RAFT + 2 * DECK, 4)
	check("Raft  630 kg" in _scene.get_node("Gauges").text, "the gauges show the mass")


func test_ballast_moves_the_centre_of_mass_and_heels_it():
	await tap(KEY_3)
	await click(1, 0)
	var moment = Vector3(BALLAST, 0.15 * BALLAST - 0.05 * 9 * DECK - BARREL_AXIS * 4 * BARREL, 0)
	check_near(_raft.center_of_mass, moment / (FIRST_RAFT + BALLAST), 0.001, "its centre of mass")
	await seconds(4)
	check(_raft.basis.x.y < -0.02, "the ballast's side is down")


func test_the_preview_shows_what_a_click_would_do_and_the_raft_stays_whole():
	var preview = _raft.get_node("Preview")
	await point_at(2.3, -0.8)
	check_near(preview.position, Vector3(2, -0.05, -1), 0.001, "the preview's place")
	check_equal(preview.material_override.albedo_color, _scene.CAN_ADD, "its tint by the deck")
	await point_at(1, 0)
	check_equal(preview.material_override.albedo_color, _scene.CAN_REMOVE, "its tint on a tile")
	await point_at(3, 0)
	check_equal(preview.material_override.albedo_color, _scene.NEITHER, "its tint further out")

	await click(3, 0)
	await click(1, 0)
	await click(1, 1, MOUSE_BUTTON_RIGHT)
	await click(0, 0, MOUSE_BUTTON_RIGHT)
	await tap(KEY_2)
	await click(2, 0)
	await click(1, 0, MOUSE_BUTTON_RIGHT)
	check_equal(_raft.mass, FIRST_RAFT, "its mass after clicks that are refused")
	await tap(KEY_1)
	await click(1, 0, MOUSE_BUTTON_RIGHT)
	await click(0, 1, MOUSE_BUTTON_RIGHT)
	check_equal(_raft.mass, FIRST_RAFT - DECK, "its mass when a second cut would free a corner")


func test_plain_crates_weigh_on_the_raft_and_float_beside_it():
	for x in [0, -4]:
		await point_at(x, 0)
		await tap(KEY_SPACE)
	await check_afloat(FIRST_RAFT + CRATE, 4)
	var adrift = _scene.get_node("Cargo").get_child(1)
	check_equal(adrift.get_class(), "RigidBody3D", "a crate's class")
	# Flat, or on an edge or a corner, a cube of this density has its middle 0.1 to 0.14 m up.
	check_near(adrift.position.y, 0.3 - CRATE / 1000.0 / 0.6 ** 2, 0.04, "its height")


func test_the_camera_orbits_and_zooms():
	var orbit = _scene.get_node("Orbit")
	var camera = orbit.get_node("Camera")
	var start = Vector2(orbit.rotation.y, camera.position.z)
	await hold_key(KEY_D, 0.5)
	check_near(orbit.rotation.y - start.x, 0.5 * orbit.KEY_TURN, 0.07, "its turn")
	await click(0, 0, MOUSE_BUTTON_WHEEL_DOWN)
	await seconds(1)
	check_near(camera.position.z, 1.1 * start.y, 0.01, "its distance")
