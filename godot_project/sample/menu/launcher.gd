extends CanvasLayer
## An autoload that lays the menu over the harbour and the examples, which know nothing of it. Over
## any other scene it does nothing.

const Catalogue := preload("catalogue.gd")

var _menu: Control


func _ready() -> void:
	layer = 100
	process_mode = Node.PROCESS_MODE_ALWAYS
	get_tree().root.child_entered_tree.connect(_follow_scene.unbind(1), CONNECT_DEFERRED)
	_follow_scene.call_deferred()


func _follow_scene() -> void:
	var scene: Node = get_tree().current_scene
	var is_listed: bool = scene != null and Catalogue.has(scene.scene_file_path)
	if is_listed and not _menu:
		_menu = (load("res://sample/menu/menu.tscn") as PackedScene).instantiate()
		add_child(_menu)
	elif scene and _menu and not is_listed:
		_menu.queue_free()
		_menu = null
