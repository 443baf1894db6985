extends Station
## Rows a boat with a pair of oars.

@export var port_oar: BoatOar
@export var starboard_oar: BoatOar
## What is shown of the oars while nobody rows.
@export var stowed_oars: Node3D


func _physics_process(_delta: float) -> void:
	var controls: Vector2 = get_controls()
	port_oar.effort = controls.y + controls.x
	starboard_oar.effort = controls.y - controls.x


func take(player: Player) -> void:
	super(player)
	# A rower faces the stern, but the camera should see where the boat goes.
	player.rotate_y(PI)
	_show_oars(true)


func leave() -> void:
	_show_oars(false)
	super()


func _show_oars(are_out: bool) -> void:
	port_oar.visible = are_out
	starboard_oar.visible = are_out
	stowed_oars.visible = not are_out
