extends Node3D
## A raft run down a valley to the sea. The river, the surf and the floating need no script.

@onready var _raft: BuoyantBody = $Raft
@onready var _port_oar: BoatOar = $Raft/PortOar
@onready var _starboard_oar: BoatOar = $Raft/StarboardOar
@onready var _camera: Camera3D = $Camera
@onready var _start: Transform3D = _raft.transform


func _unhandled_input(event: InputEvent) -> void:
	var click: InputEventMouseButton = event as InputEventMouseButton
	if event.is_action_pressed("jump"):
		_raft.transform = _start
		_raft.linear_velocity = Vector3.ZERO
		_raft.angular_velocity = Vector3.ZERO
		_raft.reset_physics_interpolation()
	elif click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		_splash_at(click.position)


func _physics_process(_delta: float) -> void:
	var controls: Vector2 = Input.get_vector("move_left", "move_right", "move_back", "move_forward")
	_port_oar.effort = controls.y + controls.x
	_starboard_oar.effort = controls.y - controls.x


## Each hit shortens the ray, so the last is the nearest.
func _splash_at(pointer: Vector2) -> void:
	var from: Vector3 = _camera.project_ray_origin(pointer)
	var to: Vector3 = from + _camera.project_ray_normal(pointer) * _camera.far
	var nearest: Node = null
	for water: Node in get_tree().get_nodes_in_group("buoyancy_water"):
		var hit: Dictionary = water.call("intersect_ray", from, to)
		if hit:
			to = hit["position"]
			nearest = water
	if nearest:
		nearest.call("add_ripple", to, 1.0, -0.4)
