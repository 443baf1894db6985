extends Node3D
## Swings the camera inside it around a body.

## Radians per pixel of mouse movement, and per second with a key.
const MOUSE_TURN: float = 0.006
const KEY_TURN: float = 1.8

@export var target: Node3D
## Whether it goes down with a body that sinks.
@export var follows_down: bool = false

var _dragged: Vector2 = Vector2.ZERO
var _zoom: float = 1.0

@onready var _camera: Camera3D = $Camera
@onready var _distance: float = _camera.position.z


func _unhandled_input(event: InputEvent) -> void:
	var motion: InputEventMouseMotion = event as InputEventMouseMotion
	var button: InputEventMouseButton = event as InputEventMouseButton
	if motion and motion.button_mask & MOUSE_BUTTON_MASK_MIDDLE:
		_dragged -= motion.screen_relative * MOUSE_TURN
	elif button and button.pressed and button.button_index == MOUSE_BUTTON_WHEEL_UP:
		_zoom = maxf(_zoom / 1.1, 0.5)
	elif button and button.pressed and button.button_index == MOUSE_BUTTON_WHEEL_DOWN:
		_zoom = minf(_zoom * 1.1, 4.0)


func _physics_process(delta: float) -> void:
	var keys: Vector2 = Input.get_vector("move_left", "move_right", "move_forward", "move_back")
	var turn: Vector2 = _dragged + keys * KEY_TURN * delta
	_dragged = Vector2.ZERO
	rotation.y += turn.x
	# Once it has gone down, it looks from the side, or it would still be above the surface.
	var steepest: float = lerpf(-1.4, -0.25, smoothstep(0.0, 4.0, -position.y))
	rotation.x = clampf(rotation.x + turn.y, steepest, -0.15)
	# It follows the drift, but not the bobbing.
	var place: Vector3 = target.position
	place.y = minf(place.y + 2.0, 0.0) if follows_down else 0.0
	position = position.lerp(place, 1.0 - exp(-2.0 * delta))
	_camera.position.z = lerpf(_camera.position.z, _distance * _zoom, 1.0 - exp(-12.0 * delta))
