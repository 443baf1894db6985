extends "../support/played_case.gd"
## The raft run, played with injected input.


func test_the_raft_runs_down_the_valley_to_the_sea():
	var scene = open("res://examples/river.tscn")
	var raft = scene.get_node("Raft")
	var start = raft.position
	await seconds(5)
	for node in scene.find_children("*").filter(
		func(each): return each.has_method("get_setup_warnings")
	):
		check_equal(node.get_setup_warnings(), PackedStringArray(), "the warnings of " + node.name)
	await hold_key(KEY_W, 6)
	check_between(raft.get_forward_speed(), 0.4, 2, "its speed under oars")
	await hold_key(KEY_SPACE, 0.1)
	check_near(raft.position, start, 0.5, "its place once it is sent back")
	await seconds(100)
	check_between(raft.position.z, -80, -10, "how far it has come")
	check_equal(raft.get_water(), scene.get_node("Sea"), "its water")
	check_between(tilt_degrees(raft), 0, 20, "its tilt")


func test_a_click_makes_a_ripple_under_the_pointer():
	var scene = open("res://examples/river.tscn")
	await ticks(5)
	var river = scene.get_node("River")
	var place = scene.get_node("Raft").position + Vector3(1, 0, -6)
	place.y = river.get_water_height(place)
	var pointer = scene.get_node("Camera").unproject_position(place)
	var click = {button_index = MOUSE_BUTTON_LEFT, pressed = true, position = pointer}
	get_viewport().push_input(made(InputEventMouseButton.new(), click), true)
	check_near(river.get_water_height(place), place.y - 0.4, 0.02, "the height there")
