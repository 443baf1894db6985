@tool
extends "editor_case.gd"
## The base of suites that use the top of a body's inspector.


func inspect(body):
	EditorInterface.inspect_object(body)
	await wait(0.3)
	return body


func readout():
	return EditorInterface.get_inspector().find_child("BuoyancyReadout", true, false)


func figure(title):
	return readout().find_child(title, true, false).text


func press(text):
	for button in readout().find_children("*", "Button", true, false):
		if button.text == text:
			button.pressed.emit()
	await wait(0.4)


func use_shortcut(key, with_shift):
	var settings = {
		keycode = key,
		pressed = true,
		command_or_control_autoremap = true,
		shift_pressed = with_shift
	}
	get_viewport().push_input(made(InputEventKey.new(), settings))
	await wait(0.3)


func saved():
	EditorInterface.save_scene_as(scene_path, false)
	return FileAccess.get_file_as_string(scene_path)


## One undo must give the saved file as it was, and one redo as the button left it.
func press_undo_and_redo(text):
	var before = saved()
	await press(text)
	var after = saved()
	check(after != before, text + " changes the scene")
	await use_shortcut(KEY_Z, false)
	check_equal(saved(), before, "the scene after an undo")
	await use_shortcut(KEY_Z, true)
	check_equal(saved(), after, "the scene after a redo")
	await wait(0.4)


## Selects `node`, and drags with the mouse from one place of the world to another.
func drag_handle(node, from, to):
	get_window().size = Vector2i(1600, 900)
	EditorInterface.set_main_screen_editor("3D")
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	await wait(1.0)
	var view = EditorInterface.get_editor_viewport_3d()
	var on_screen = func(place):
		return view.get_parent().global_position + view.get_camera_3d().unproject_position(place)
	var button = {button_index = MOUSE_BUTTON_LEFT, position = on_screen.call(from), pressed = true}
	var moved = {position = on_screen.call(to), button_mask = MOUSE_BUTTON_MASK_LEFT}
	var released = button.merged({position = moved.position, pressed = false}, true)
	for event in [
		made(InputEventMouseMotion.new(), {position = button.position}),
		made(InputEventMouseButton.new(), button),
		made(InputEventMouseMotion.new(), moved),
		made(InputEventMouseButton.new(), released),
	]:
		get_viewport().push_input(event)
		await wait(0.1)
