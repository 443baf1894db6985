extends Station
## Drives a boat with an outboard motor.

## Radians to either side, and radians a second.
const FULL_LOCK: float = 0.4
const STEERING_RATE: float = 1.2

## Turns about Y, with the thruster inside it.
@export var outboard: Node3D
@export var thruster: BoatThruster


func _physics_process(delta: float) -> void:
	var controls: Vector2 = get_controls()
	thruster.throttle = controls.y
	outboard.rotation.y = move_toward(
		outboard.rotation.y, controls.x * FULL_LOCK, STEERING_RATE * delta
	)
