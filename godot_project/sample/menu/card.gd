extends Button
## One scene in the menu.

var scene: String


func describe(entry: Array) -> void:
	scene = entry[0]
	name = scene.get_file().get_basename()
	($Rows/Picture as TextureRect).texture = load("res://sample/menu/pictures/%s.jpg" % name)
	($Rows/Title as Label).text = entry[1]
	($Rows/About as Label).text = entry[2]


func mark_as_playing(is_playing: bool) -> void:
	($Rows/Picture/Playing as Label).visible = is_playing
