class_name RaceGate
extends Node3D
## Two moored buoys to drive between. The course leads along -Z.

## Where the arrow hangs while this gate is the player's next.
@onready var arrow_place: Node3D = $ArrowPlace
@onready var _half_width: float = ($Right as Node3D).position.x


## Either way through counts, so a boat that has missed the gate can just turn back.
func is_crossed(from: Vector3, to: Vector3) -> bool:
	var before: Vector3 = to_local(from)
	var after: Vector3 = to_local(to)
	return (before.z > 0.0) != (after.z > 0.0) and absf(after.x) < _half_width
