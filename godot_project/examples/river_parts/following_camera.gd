extends Camera3D
## Follows a raft from upstream, however the raft spins.

## Metres behind the raft, above the water there, and ahead of the raft that it looks at.
const DISTANCE: float = 8.5
const HEIGHT: float = 3.8
const LEAD: float = 4.0
## How fast it follows a bend or a fall, per second.
const FOLLOW_RATE: float = 2.0

@export var raft: RigidBody3D
@export var river: BuoyancyRiver

## From the raft to the water under the camera.
var _upstream: Vector3 = Vector3.BACK * DISTANCE


func _process(delta: float) -> void:
	var place: Vector3 = raft.get_global_transform_interpolated().origin
	var along: float = river.curve.get_closest_offset(river.to_local(place))
	var here: Vector3 = river.curve.sample_baked(maxf(along, DISTANCE))
	var behind: Vector3 = river.curve.sample_baked(maxf(along - DISTANCE, 0.0))
	_upstream = _upstream.lerp(behind - here, 1.0 - exp(-FOLLOW_RATE * delta))
	var aim: Vector3 = place - _upstream.slide(Vector3.UP) * LEAD / DISTANCE
	look_at_from_position(place + _upstream + HEIGHT * Vector3.UP, aim)
