extends "../support/passenger_case.gd"
## The ways in which games move their characters, each on a moving deck.

## The scripts of controllers.
const AVOIDER = """
var agent = NavigationAgent3D.new()
func _ready():
	agent.avoidance_enabled = true
	add_child(agent)
	agent.target_position = Vector3.ONE
	agent.velocity_computed.connect(move)
func _physics_process(_delta):
	agent.velocity = Vector3.ZERO
"""
const COLLIDER = """
func _physics_process(delta):
	velocity.y -= 0.16
	if move_and_collide(velocity * delta):
		velocity.y = 0
"""
const NO_VELOCITY = """
var way = Vector3.ZERO
func %s(delta):
	move_and_collide(way * delta)
	move_and_collide(Vector3.DOWN * delta)
"""
const TIMED = """
func _physics_process(_delta):
	get_tree().create_timer(0, true, %s).timeout.connect(move)
"""
const OWN_HEADING = """
var yaw = 0.0
var follows = false
func _physics_process(_delta):
	if follows:
		yaw += $Rider.get_deck_turn()
	rotation.y = yaw
	velocity.y = -1
	move_and_slide()
"""


func test_a_controller_finds_the_deck_solid_whenever_it_moves():
	add_level()
	add_barge()
	var move = "func move(_any = null):\n\tvelocity.y -= 0.16\n\tmove_and_slide()\n"
	var tween = "func _ready():\n\tcreate_tween().set_process_mode(%d).tween_method(move, 0, 1, 99)"
	var controllers = {
		physics_timer = TIMED % true,
		frame_timer = TIMED % false,
		physics_tween = tween % Tween.TWEEN_PROCESS_PHYSICS,
		frame_tween = tween % Tween.TWEEN_PROCESS_IDLE,
		deferred = "func _physics_process(_d):\n\tmove.call_deferred()",
		early_signal = "func _init():\n\tEngine.get_main_loop().physics_frame.connect(move)",
		avoidance = AVOIDER,
		collide = COLLIDER,
	}
	var walkers = {}
	for way in controllers:
		walkers[way] = add_scripted(move + controllers[way], 0, 0.9 * walkers.size() - 3.15)
		walkers[way].position.y += 0.1
	await seconds(8)
	check_near(_boat.position.y, 0.35 - 640 / 48000.0, 0.0005, "the barge's height")
	for i in 300:
		_speed = minf(0.05 * i, 8)
		await ticks(1)
	for way in controllers:
		var spot = Vector3(0, DECK, 0.9 * controllers.keys().find(way) - 3.15)
		check_near(aboard(walkers[way]), spot, 0.1, "the place of " + way)


func test_a_controller_with_its_own_heading_follows_the_deck_or_is_told_how():
	add_level()
	add_barge()
	var follower = made(add_scripted(OWN_HEADING, -2), {follows = true})
	rider_of(follower).turns_with_deck = false
	var fixed = add_aboard(-1)
	rider_of(fixed).turns_with_deck = false
	var looker = add_aboard(0)
	add_scripted(OWN_HEADING, 1).name = "Stubborn"
	var snapper = made(add_aboard(2), {name = "Snapper"})
	expect_message(["Stubborn", "keeps its own heading", "turns_with_deck", "get_deck_turn"])
	expect_message(["Snapper", "keeps its own heading"])
	_speed = 3.0
	_turn = 0.4
	for i in 180:
		looker.rotate_y(-0.01 * sin(0.1 * i))
		await ticks(1)
	snapper.rotation.y = 0.01
	await ticks(2)
	await get_tree().process_frame
	check_near(follower.yaw, _boat.rotation.y, 0.01, "the heading that follows get_deck_turn")
	check_equal(fixed.rotation.y, 0.0, "the heading that is left alone")
	check_near(aboard(fixed), Vector3(-1, DECK, 0), 0.02, "its place")


func test_a_controller_that_sets_no_velocity_walks_on_a_moving_deck():
	add_level()
	for is_scripted in [false, true]:
		add_barge({position = berth(0.35), freeze = is_scripted})
		_boat.freeze_mode = RigidBody3D.FREEZE_MODE_KINEMATIC
		var walkers = [
			add_scripted(NO_VELOCITY % "_physics_process", -1, 3),
			add_scripted(NO_VELOCITY % "_process", 1, 3)
		]
		await seconds(0.5)
		_speed = 0.0 if is_scripted else 4.0
		for i in 150:
			if is_scripted:
				_boat.position.z -= 4 / 60.0
			for walker in walkers:
				walker.way = Vector3.FORWARD * (3 if i >= 30 else 0)
			await ticks(1)
		for walker in walkers:
			check_near(aboard(walker).z, -3.0, 0.25, "its place, scripted: %s" % is_scripted)
			walker.free()


func test_a_controller_that_is_switched_off_stops_pushing():
	add_level()
	add_barge()
	var crate = RigidBody3D.new()
	add_shape(crate, box(Vector3.ONE))
	add(crate, {mass = 10, position = Vector3(-1, 1.5, 0)})
	var walker = add_aboard(-2)
	await seconds(1)
	walker.walk = Vector3.RIGHT
	await seconds(1)
	walker.set_physics_process(false)
	await seconds(0.5)
	var place = _boat.to_local(crate.position)
	check_between(place.x, -0.9, 1, "how far the crate was pushed")
	await seconds(2)
	check_near(_boat.to_local(crate.position), place, 0.01, "its place afterwards")
