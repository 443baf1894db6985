extends "../support/played_case.gd"
## The sample's menu, worked as a player would.

const Catalogue = preload("res://sample/menu/catalogue.gd")
const HARBOUR = "res://sample/harbour.tscn"
## What examples spawn, and no example.
const PARTS = ["network_player.tscn"]


func set_up():
	await super()
	# Headless, the window would be too small to click in.
	get_window().size = Vector2i(1280, 720)


func test_clicks_lead_from_the_harbour_through_every_example_and_back():
	var menus = get_node("/root/Launcher").get_child_count()
	check_equal(menus, 0, "the number of menus over the test runner")
	var menu = await start(HARBOUR)
	var examples = Array(DirAccess.get_files_at("res://examples")).filter(
		func(file): return file.get_extension() == "tscn" and file not in PARTS
	)
	check_equal(Catalogue.EXAMPLES.size(), examples.size(), "the number of examples in the menu")
	for scene in examples.map(func(file): return "res://examples/" + file) + [HARBOUR]:
		await click(menu.get_node("%Opener"))
		check(menu.is_open() and get_tree().paused, "the menu opens, and pauses")
		var card = menu.find_child(scene.get_file().get_basename(), true, false)
		check(card != null, "%s is in the menu" % scene)
		check(card.get_node("Rows/Picture").texture != null, "%s has a picture" % scene)
		await click(card)
		await check_playing(menu, scene)


func test_keys_and_a_gamepad_work_it_and_nothing_outlasts_a_scene():
	var menu = await start("res://examples/first_boat.tscn")
	for ways in [[KEY_M, KEY_M], [KEY_ESCAPE, KEY_ESCAPE], [JOY_BUTTON_START, JOY_BUTTON_B]]:
		await tap(ways[0])
		check(menu.is_open(), "%d opens it" % ways[0])
		await tap(ways[1])
		check(not menu.is_open() and not get_tree().paused, "%d closes it" % ways[1])
	get_tree().paused = true
	await tap(KEY_M)
	await click(menu.get_node("%Resume"))
	check(not menu.is_open() and get_tree().paused, "a scene's own pause outlasts the menu")

	Engine.time_scale = 0
	for code in [KEY_M, KEY_RIGHT, KEY_ENTER]:
		await tap(code)
	await check_playing(menu, "res://examples/shapes.tscn")
	check_equal(Engine.time_scale, 1.0, "the time scale in a new scene")
	await tap(JOY_BUTTON_START)
	for tilt in [Vector2.DOWN, Vector2.ZERO]:
		tilt_stick(JOY_AXIS_LEFT_X, tilt)
		await frames(2)
	for code in [JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_DPAD_RIGHT, JOY_BUTTON_DPAD_RIGHT, JOY_BUTTON_A]:
		await tap(code)
	await check_playing(menu, "res://examples/multiplayer.tscn")
	await check_that_a_shared_game_goes_on_until_it_is_left(menu)

	get_tree().change_scene_to_file("res://addons/buoyancy/daylight.tscn")
	await frames(3)
	check(not is_instance_valid(menu), "there is no menu over a scene of the user's own")


func check_that_a_shared_game_goes_on_until_it_is_left(menu):
	var game = get_tree().current_scene
	var address = game.find_children("*", "LineEdit")[0]
	var loopback = address.text
	await click(address)
	await tap(KEY_M)
	check(not menu.is_open() and "m" in address.text, "a text field keeps its keys")
	address.text = loopback
	game.port = 0
	game.host()
	var peer = multiplayer.multiplayer_peer
	await frames(3)
	press_key(KEY_W)
	await tap(KEY_M)
	check(menu.is_open() and not get_tree().paused, "a shared game is not paused")
	check(not Input.is_action_pressed("move_forward"), "a key that was held is let go")
	press_key(KEY_W, false)
	press_key(KEY_S)
	await frames(2)
	check(not Input.is_action_pressed("move_back"), "the player does not walk behind the menu")
	press_key(KEY_S, false)
	await click(menu.find_child("first_boat", true, false))
	await check_playing(menu, "res://examples/first_boat.tscn")
	check_equal(peer.get_connection_status(), peer.CONNECTION_DISCONNECTED, "the old connection")
	check(multiplayer.multiplayer_peer is OfflineMultiplayerPeer, "the next scene is offline")
	press_key(KEY_W)
	await frames(2)
	check(Input.is_action_pressed("move_forward"), "the keys are back")
	press_key(KEY_W, false)


func check_playing(menu, scene):
	await frames(4)
	check_equal(get_tree().current_scene.scene_file_path, scene, "the scene")
	check(not menu.is_open() and not get_tree().paused, "%s plays" % scene)


func start(scene):
	get_tree().change_scene_to_file(scene)
	await frames(3)
	return get_node("/root/Launcher/Menu")


## Unlike ticks, they also pass at a time scale of 0.
func frames(count):
	for i in count:
		await get_tree().process_frame


func click(control):
	var settings = {
		position = control.get_global_rect().get_center(), button_index = MOUSE_BUTTON_LEFT
	}
	await press_and_release(made(InputEventMouseButton.new(), settings))


## A key or a gamepad's button.
func tap(code):
	if code < JOY_BUTTON_SDL_MAX:
		await press_and_release(made(InputEventJoypadButton.new(), {button_index = code}))
	else:
		var letter = char(code).to_lower().unicode_at(0) if code < KEY_SPECIAL else 0
		var settings = {keycode = code, physical_keycode = code, unicode = letter}
		await press_and_release(made(InputEventKey.new(), settings))


func press_and_release(event):
	for pressed in [true, false]:
		Input.parse_input_event(made(event.duplicate(), {pressed = pressed}))
		await frames(1)
	await frames(1)
