extends Camera3D
## Follows a boat from behind, without its pitch and roll.
##
## It follows the boat's interpolated pose on every frame, so its own interpolation is off.

## How fast it follows a turn and a jump, per second.
const TURN_RATE: float = 3.5
const RISE_RATE: float = 2.5
## Degrees by which the view widens for each m/s.
const WIDENING: float = 0.5

@export var boat: RigidBody3D
## From the boat to the camera, and to what the camera looks at.
@export var offset: Vector3 = Vector3(0.0, 2.9, 8.0)
@export var aim: Vector3 = Vector3(0.0, 0.7, -3.0)

var _height: float = 0.0
var _speed: float = 0.0

@onready var _heading: float = boat.global_rotation.y
@onready var _rest_fov: float = fov


func _process(delta: float) -> void:
	var pose: Transform3D = boat.get_global_transform_interpolated()
	_heading = lerp_angle(_heading, pose.basis.get_euler().y, 1.0 - exp(-TURN_RATE * delta))
	_height = lerpf(_height, pose.origin.y, 1.0 - exp(-RISE_RATE * delta))
	_speed = lerpf(_speed, boat.linear_velocity.length(), 1.0 - exp(-delta))
	var pivot: Vector3 = Vector3(pose.origin.x, _height, pose.origin.z)
	look_at_from_position(
		pivot + offset.rotated(Vector3.UP, _heading), pivot + aim.rotated(Vector3.UP, _heading)
	)
	fov = _rest_fov + WIDENING * _speed
