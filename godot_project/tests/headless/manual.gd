extends "../support/rigged_case.gd"
## Runs the very text of each GDScript snippet in the manual, and checks what its page says of it.
##
## For a new snippet, add a function whose name starts with `_try_`. It gets an empty scene. Name
## the snippet by its page and by a word that no other snippet there has. Then:
## - for a whole script or some functions, `attach` it to a node that is not yet in the tree;
## - for loose lines, `await perform` them, with a value for each name that they take as given.
## They all share one process, to save time.

const Snippets = preload("../support/snippets.gd")
const Land = preload("../support/land_case.gd")
## Shaders are drawn by rendered/manual.gd, and `text` is for diagrams.
const LANGUAGES = ["gdscript", "glsl", "sh", "csharp", "text"]

var _snippets = Snippets.new()


func test_every_script_does_what_its_page_says():
	for method in get_script().get_script_method_list():
		if method.name.begins_with("_try_"):
			var before = checks
			await call(method.name)
			check(checks > before, "%s checks something" % method.name)
			steer(0, 0)
			clear()
			await ticks(1)
	check_equal(_snippets.left_over("gdscript"), [], "the list of snippets that no test runs")


func test_every_fence_is_known_and_every_command_and_name_exists():
	var sample = Snippets.parse("", "a ```b```\n1. c\n   ~~~gd\n   d\n   ~~~\n```\ne\n```\n")
	var found = sample.map(func(snippet): return [snippet.language, snippet.code])
	check_equal(found, [["gd", "d\n"], ["", "e\n"]], "what is found of odd fences")
	for snippet in _snippets.all:
		var place = Snippets.place_of(snippet)
		check(snippet.language in LANGUAGES, "%s is fenced as one of %s" % [place, LANGUAGES])

	var xtask = FileAccess.get_file_as_string(Snippets.path_of("rust/xtask/src/main.rs"))
	var usage = xtask.get_slice("Usage: cargo xtask", 1).get_slice('";', 0)
	check(not _snippets.written_in("sh").is_empty(), "there are commands")
	for snippet in _snippets.written_in("sh"):
		var place = Snippets.place_of(snippet)
		for path in _matches("res://\\S+", snippet.code):
			check(FileAccess.file_exists(path), "%s: %s exists" % [place, path])
		for line in _matches("(?<=cargo xtask )[^#\\n]+", snippet.code):
			var words = line.get_slice(" -- ", 0).replace(",", " ").split(" ", false)
			check('["%s"' % words[0] in xtask, "%s: xtask has %s" % [place, words[0]])
			var help = "".join(_matches("\\n  %s .*(\\n   .*)*" % words[0], usage))
			for word in words:
				check(word in _matches("[\\w-]+", help), "%s: its help has %s" % [place, word])
	check_the_names_in_the_csharp()


## This Godot cannot compile C#. But C# reaches the addon by strings, which no compiler checks.
func check_the_names_in_the_csharp():
	var nodes = {
		"": add_crate(), "Water.": add_water(), "Thruster.": add_motor_boat().get_node("Thruster")
	}
	var use = RegEx.create_from_string('(\\w+\\.)?(Connect|Call|Set|Get)\\("(\\w+)"')
	for snippet in _snippets.written_in("csharp"):
		for hit in use.search_all(snippet.code):
			check(hit.get_string(3) in nodes[hit.get_string(1)], "%s) exists" % hit.get_string())


## Gives `node` a snippet as its script. One with no `extends` gets that, and the `given` variables.
func attach(node, page, word, given = {}):
	return _give(node, _snippets.take(page, word), given)


## Runs a snippet's lines in a function of a new child of `parent`.
func perform(page, word, given = {}, parent = self):
	await add(wrap_lines(Node3D.new(), _snippets.take(page, word), given), {}, parent).act()


## Gives `node` these lines as its function `act`. `rest` is more of its script.
func wrap_lines(node, lines, given = {}, rest = ""):
	return _give(node, "func act():\n" + lines.indent("\t") + rest, given)


## Holds the arrow keys' actions, each way from -1 to 1.
func steer(ahead, right):
	var strengths = {ui_up = ahead, ui_down = -ahead, ui_right = right, ui_left = -right}
	for action in strengths:
		Input.action_release(action)
		if strengths[action] > 0:
			Input.action_press(action, strengths[action])


## Takes a finished boat out of the tree, and puts it back with a snippet as its script.
func refit(boat, page, word, given = {}):
	remove_child(boat)
	boat.request_ready()
	return add(attach(boat, page, word, given))


## The up arrow drives it ahead, and the right arrow then turns it right.
func check_driven(boat, what, speed):
	steer(1, 0)
	await seconds(3)
	check_between(boat.get_forward_speed(), speed, 30, "the speed of " + what)
	await check_steered(boat, what, 1)


func check_steered(boat, what, ahead):
	var before = heading(boat)
	steer(ahead, 1)
	await seconds(2.5)
	check_between(angle_difference(before, heading(boat)), 0.1, 3, "the right turn of " + what)


func _give(node, code, given):
	if not code.begins_with("extends"):
		var head = "extends %s\n" % node.get_class()
		for key in given:
			# With their types, so that the compiler checks the snippet as it would a user's.
			var value = given[key]
			var type = value.get_class() if value is Object else type_string(typeof(value))
			head += "var %s: %s\n" % [key, type]
		code = head + code
	node.set_script(compile(code))
	return made(node, given)


func _matches(pattern, text):
	return RegEx.create_from_string(pattern).search_all(text).map(
		func(hit): return hit.get_string()
	)


## A character that nothing but its rider moves, unless it has these lines in its controller.
func _add_character(at, lines = "pass\n", given = {}):
	var tick = "func _physics_process(_delta):\n\tact()\n\tmove_and_slide()\n"
	return _add_with_rider(wrap_lines(CharacterBody3D.new(), lines, given, tick), at)


func _add_with_rider(character, at):
	add_shape(character, CapsuleShape3D.new(), Vector3.UP)
	add(BoatRider.new(), {name = "BoatRider"}, character)
	return add(character, {position = at})


func _try_a_preset_from_json():
	var boat = add_raft()
	await perform("floaters.md", "from_json", {boat = boat})
	check_near(boat.drag_preset.underwater_drag, 0.1, 1e-6, "the preset's drag")
	check_near(boat.drag_preset.axis_drag, Vector3(3, 4, 0.1), 1e-6, "its axis drag")
	check_equal(boat.drag_preset.underwater_angular_drag, 1.0, "a value whose key is missing")


func _try_a_swell_and_a_rising_wind():
	var water = add_water()
	await perform("water.md", "add_wave", {water = water})
	var heights = range(41).map(func(x): return water.get_water_height(Vector3(x, 0, 0)))
	check_near(heights.max(), 0.4, 0.02, "the swell's height")
	check_near(heights[25], heights[5], 0.005, "its height 20 m on")
	await seconds(15)
	check_near(water.waves.wind_speed, 4.0, 0.05, "the wind after half of the 30 s")


func _try_a_splash_under_the_mouse():
	var water = add_water()
	var camera = add(Camera3D.new(), {position = Vector3(0, 5, 10), rotation = Vector3(-0.3, 0, 0)})
	var spot = Vector3(2, 0, -1)
	await ticks(2)
	var given = {water = water, camera = camera, mouse = camera.unproject_position(spot)}
	await perform("water.md", "intersect_ray", given)
	var hollow = await peak(0.5, func(): return -water.get_water_height(spot))
	check_between(hollow, 0.03, 0.11, "the hollow under the mouse")
	# The sky has no hit, and must give no error.
	await perform("water.md", "intersect_ray", given.merged({mouse = Vector2.ZERO}, true))


func _try_letting_the_storm_in():
	var water = add_water({waves = Land.swell(1.0)})
	var level = wrap_lines(Node3D.new(), _snippets.take("shores.md", "$Shelter"))
	var shelter = add(BuoyancyShelter.new(), {name = "Shelter"}, add(level))
	var height = func(): return absf(water.get_water_height(Vector3.ZERO))
	check_between(await peak(1, height), 0, 0.001, "the waves in the shelter")
	level.act()
	await seconds(10.1)
	check_equal(shelter.wave_scale, 1.0, "its scale after ten seconds")
	check_between(await peak(4, height), 0.95, 1.05, "the waves then")


func _try_reading_the_seabed_again():
	var ground = add(
		Land.ground_of(box(Vector3(20, 2, 20)), Transform3D(Basis(), Vector3.DOWN * 40))
	)
	var water = add_water({waves = Land.swell(1.0), seabed = ground.get_path()})
	await water.seabed_updated
	ground.get_child(0).position.y = 0
	var height = func(): return absf(water.get_water_height(Vector3.ZERO))
	check_between(await peak(4, height), 0.8, 1.2, "the waves on new land that is not yet read")
	await perform("shores.md", "update_seabed", {water = water})
	check_between(await peak(1, height), 0, 0.001, "the waves there as soon as the snippet ends")


func _try_swimming_in_a_river():
	add(
		BuoyancyRiver.new(),
		{curve = Land.curve_through([Vector3.LEFT * 50, Vector3.RIGHT * 50]), speed = 2}
	)
	var lines = _snippets.take("rivers.md", "stroke")
	var swimmers = [-1.3, -0.5].map(
		func(y):
			var rider = BoatRider.new()
			var swimmer = _add_character(berth(y), lines, {rider = rider, stroke = Vector3.RIGHT})
			swimmer.rider = swimmer.get_node("BoatRider")
			rider.free()
			return swimmer
	)
	await seconds(1)
	check_near(swimmers[0].position.x, 3.0, 0.2, "the way of 1 s at 1 m/s, in a current of 2")
	check_equal(swimmers[1].velocity, Vector3.ZERO, "the velocity of one who wades")


func _try_muffling_the_sound():
	var heard = []
	var given = {water = add_water({underwater_view = true}), heard = heard}
	var muffle = "func muffle(is_on):\n\theard.append(is_on)\n"
	add(wrap_lines(Node.new(), _snippets.take("surface.md", "muffle"), given, muffle)).act()
	var camera = add(Camera3D.new())
	for height in [2, -2, 2]:
		camera.position.y = height
		await ticks(4)
	check_equal(heard, [true, false], "the muffling of a dive")


func _try_a_wakes_sounds():
	add_water()
	var boat = add_motor_boat({position = Vector3(0, 2, 0)})
	var given = {wake = add(BoatWake.new(), {}, boat)}
	for sound in ["hiss", "churn", "thump"]:
		given[sound] = add(AudioStreamPlayer3D.new(), {stream = AudioStreamPolyphonic.new()})
	add(attach(Node.new(), "wakes.md", "get_slam_strength", given))
	await ticks(5)
	check(not given.thump.playing, "there is no thump in the air")
	check_equal(await peak(1, func(): return float(given.thump.playing)), 1.0, "a landing's thump")
	given.thump.stop()
	await seconds(5)
	check(given.hiss.volume_db < -40 and given.churn.volume_db < -40, "a boat at rest is silent")
	boat.get_node("Thruster").throttle = 1
	await seconds(4)
	check_between(given.hiss.volume_db, -25, 0, "the hiss under way")
	check_between(given.churn.volume_db, -25, 0, "the churn under way")


func _try_a_cannonballs_ripple():
	var water = add_water()
	var spot = Vector3(5, 0, 3)
	await perform("wakes.md", "cannonball", {water = water, cannonball = add_marker(spot)})
	var hollow = await peak(0.3, func(): return -water.get_water_height(spot))
	check_between(hollow, 0.3, 0.51, "the cannonball's hollow")
	var ring = await peak(3, func(): return water.get_water_height(spot + Vector3.RIGHT * 2))
	check_between(ring, 0.01, 0.5, "its rings 2 m away")


func _try_an_outboard_motor():
	add_water()
	var boat = add_skiff(BuoyantBody.LIFT_HULL, {mass = 300})
	add(
		BoatThruster.new(),
		{name = "BoatThruster", position = Vector3(0, -0.15, 2), power = 3000},
		boat
	)
	await check_driven(refit(boat, "boats.md", "_thruster"), "a boat with an outboard", 2)


func _try_adding_a_barrel():
	add_water()
	var raft = add_hull([box(Vector3(2, 0.3, 2))], {mass = 300})
	var barrel = made(CylinderShape3D.new(), {radius = 0.3, height = 0.9})
	var given = {raft = raft, barrel_shape = barrel}
	var builder = add(attach(Node.new(), "boats.md", "add_barrel", given))
	await ticks(2)
	builder.add_barrel(Vector3(0, -0.6, 0))
	await ticks(2)
	check_near(raft.get_hull_volume(), 1.2 + PI * 0.09 * 0.9, 0.05, "the raft with its barrel")
	check_equal(raft.mass, 315.0, "its mass")


func _try_a_wind_of_ones_own():
	add(attach(Node3D.new(), "sailing.md", "get_wind")).add_to_group("buoyancy_water")
	var boat = add_dinghy(BuoyantBody.LIFT_HULL, {rotation = Vector3(0, PI, 0)})
	await seconds(5)
	check_between(boat.linear_velocity.z, 0.5, 5, "the speed of a boat before that wind")


func _try_steering_under_sail():
	add_water({wind = wind_from(90, 5)})
	var boat = refit(add_dinghy(BuoyantBody.LIFT_HULL), "sailing.md", "_rudder")
	await seconds(6)
	await check_steered(boat, "a dinghy", 0)


func _try_rowing():
	add_water()
	var boat = add_skiff(BuoyantBody.LIFT_HULL)
	var oars = add_oars(boat)
	oars[0].name = "PortOar"
	oars[1].name = "StarboardOar"
	await check_driven(refit(boat, "sailing.md", "$PortOar"), "a rowing boat", 0.7)


func _try_anchoring():
	add_water()
	add_block(Vector3(200, 1, 200), Vector3(0, -5.5, 0))
	var boat = add_skiff(BuoyantBody.LIFT_HULL)
	var chain = add(BoatLine.new(), {name = "Chain", position = Vector3(0, 0.4, -2.1)}, boat)
	refit(boat, "sailing.md", "drop_anchor")
	boat.anchor_scene = load("res://sample/parts/anchor.tscn")
	boat.drop_anchor()
	var anchor = get_node("Anchor")
	# On Godot Physics it would fall asleep as it hangs, and stay there once it is cast off.
	await seconds(3)
	check_near(anchor.position.y, -5.0, 0.3, "the height of the anchor on the seabed")
	check_equal([chain.get_node(chain.other_end), chain.length], [anchor, 30.0], "the chain")
	# Most of the slack in one go.
	boat.winch_in(24.0)
	for i in 6 * 60:
		boat.winch_in(1 / 60.0)
		await ticks(1)
	check_near(anchor.position.distance_to(chain.global_position), 1.0, 0.2, "the chain, wound in")
	boat.cast_off()
	await seconds(3)
	check_near(anchor.position.y, -5.0, 0.3, "the height of the anchor that is cast off")


func _try_holing_a_boat():
	add_water()
	var barge = add_hull([box(Vector3(4, 2, 10))], {mass = 20000, position = Vector3(7, 0.5, 0)})
	var hold = add(BoatCompartment.new(), {size = Vector3(0, 0, 2)}, barge)
	var gun = add(attach(Node.new(), "flooding.md", "on_hit"))
	gun.on_hit(hold, Vector3(9, 1, 0))
	await seconds(1)
	check_equal(hold.water_volume, 0.0, "the water from a hit above the waterline")
	gun.on_hit(hold, Vector3(7, -0.5, 0))
	await seconds(2)
	check_near(hold.water_volume, 2 * 0.6 * 0.05 * sqrt(GRAVITY), 0.02, "that from one below it")


func _try_a_submarine():
	# A dive is long, and this halves its cost.
	await set_tick_rate(30)
	add_water()
	var settings = {
		mass = 0.95 * 80000,
		position = Vector3(0, -0.9, 0),
		center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM,
		center_of_mass = Vector3(0, -0.7, 0),
	}
	var submarine = add_hull([box(Vector3(4, 2, 10))], settings)
	add(BoatCompartment.new(), {name = "Tank", size = Vector3(2, 0, 2)}, submarine)
	refit(submarine, "flooding.md", "ballast")
	submarine.sank.connect(check.bind(false, "a dive is no sinking"))
	await seconds(50)
	var miss = await peak(5, func(): return absf(submarine.position.y + submarine.depth))
	check_between(miss, 0, 0.2, "the submarine's distance from its depth")
	await set_tick_rate(60)


func _try_boarding_and_leaving():
	add_water()
	var boat = add_raft({freeze = true})
	var skier = _add_character(
		Vector3(0, 0, 10), _snippets.take("passengers.md", ".board("), {boat = boat}
	)
	skier.set_physics_process(false)
	skier.act()
	await ticks(2)
	await tow(boat, Vector3.FORWARD * 5, 1)
	await ticks(2)
	check_near(skier.position.z, 5.0, 0.1, "the place of a skier who has boarded")
	wrap_lines(skier, _snippets.take("passengers.md", ".leave(")).act()
	await tow(boat, Vector3.FORWARD * 5, 1)
	check_near(skier.position.z, 5.0, 0.1, "that of one who has left")


func _try_a_heading_in_a_variable():
	add_water()
	var boat = add_raft({freeze = true})
	var character = attach(CharacterBody3D.new(), "passengers.md", "get_deck_turn", {yaw = 0.0})
	_add_with_rider(character, Vector3(0, 0.56, 0)).get_node("BoatRider").turns_with_deck = false
	await ticks(10)
	for i in 50:
		boat.rotation.y += 0.02
		await ticks(1)
	await ticks(3)
	check_near(character.rotation.y, 1.0, 0.01, "the heading on a deck that has turned by 1")


func _try_swimming():
	add_water()
	var swimmer = _add_character(
		Vector3(0, -4, 0), _snippets.take("passengers.md", "get_water_depth")
	)
	await seconds(2)
	check_near(swimmer.position.y, -1.3, 0.01, "the height of a swimmer's feet")


func _try_the_helm():
	add_water()
	var boat = add_motor_boat()
	boat.get_node("Thruster").name = "BoatThruster"
	boat.get_node("Rudder").name = "BoatRudder"
	var sync = add(BoatSync.new(), {name = "BoatSync"}, boat)
	refit(boat, "multiplayer.md", "helm_peer")
	steer(1, 0)
	await seconds(1)
	check_near(boat.get_forward_speed(), 0.0, 0.01, "the speed with no one at the helm")
	sync.helm_peer = multiplayer.get_unique_id()
	await check_driven(boat, "a shared boat", 2)


func _try_a_visibility_filter():
	var boat = add_raft()
	add(BoatSync.new(), {name = "BoatSync"}, boat)
	var players = add(Node3D.new(), {name = "Players"})
	for row in [["2", 100], ["3", 900]]:
		add(Node3D.new(), {name = row[0], position = Vector3(row[1], 0, 0)}, players)
	refit(boat, "multiplayer.md", "add_visibility_filter")
	check_equal([2, 3, 4].map(boat._is_near), [true, false, false], "who sees the boat")
	boat.get_node("BoatSync").visibility_changed.emit(false)
	check(not boat.visible, "a hidden boat is not drawn")


func _try_a_save_game():
	var water = add_water({waves = Land.swell(0.2)})
	var boat = add_raft()
	await seconds(1)
	var saved = [water.time, boat.position]
	var play_on = func():
		boat.position.x += 30
		await seconds(1)
	# The game goes on between the snippet's saving and its loading.
	var lines = _snippets.take("multiplayer.md", "capture_state")
	var loading = lines.rfind("\n", lines.find("restore_state")) + 1
	lines = lines.insert(loading, "await play_on.call()\n")
	await add(wrap_lines(Node.new(), lines, {water = water, boat = boat, play_on = play_on})).act()
	check_near(water.time, saved[0], 1e-6, "the loaded sea's time")
	check_near(boat.position, saved[1], 0.01, "the loaded boat's place")
