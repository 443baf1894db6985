@tool
extends "case.gd"
## The base of suites that run in the editor.

var scene_path = "res://tests/scratch_%d.tscn" % OS.get_process_id()


func set_up():
	await wait(0.5)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await wait(0.1)


func tear_down():
	DirAccess.remove_absolute(scene_path)
	await wait(0.2)


func wait(duration):
	await get_tree().create_timer(duration).timeout


## Saves `root` as a scene, frees it, and returns the root of that scene as the editor opens it.
func edit(root):
	for node in root.find_children("*", "", true, false):
		node.owner = root
	root.name = "Root"
	var scene = PackedScene.new()
	scene.pack(root)
	root.free()
	ResourceSaver.save(scene, scene_path)
	EditorInterface.open_scene_from_path(scene_path)
	await wait(0.3)
	return EditorInterface.get_edited_scene_root()


## The node's one warning must contain all of `parts`; with no parts, it must have none.
func check_warning(node, parts):
	var warnings = node.get_setup_warnings()
	var found = warnings.size() == 1 and parts.all(func(part): return part in warnings[0])
	check(found if parts else warnings.is_empty(), "%s for %s" % [warnings, parts])


func usage(object, property):
	return object.get_property_list().filter(func(each): return each.name == property)[0].usage
