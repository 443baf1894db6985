extends Node3D
## An overpowered boat in a rough sea. Its BoatAssist needs no script: this one only drives.

const FULL_LOCK: float = 0.4
## From the boat to the camera, and how fast the camera follows, per second.
const CAMERA_OFFSET: Vector3 = Vector3(0.0, 3.0, 6.0)
const CAMERA_RATE: float = 6.0

@export var boat: BuoyantBody
@export var outboard: Node3D
@export var thruster: BoatThruster

@onready var _camera: Camera3D = $Camera
@onready var _gauges: Label = $Gauges
@onready var _instructions: String = _gauges.text


func _physics_process(delta: float) -> void:
	thruster.throttle = Input.get_axis("move_back", "move_forward")
	outboard.rotation.y = FULL_LOCK * Input.get_axis("move_left", "move_right")
	_gauges.text = "%s\nSpeed  %.1f m/s" % [_instructions, boat.get_forward_speed()]

	var behind: Vector3 = boat.position + CAMERA_OFFSET.rotated(Vector3.UP, boat.rotation.y)
	_camera.position = _camera.position.lerp(behind, 1.0 - exp(-CAMERA_RATE * delta))
	_camera.look_at(boat.position + Vector3.UP)
