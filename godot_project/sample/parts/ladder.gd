class_name Ladder
extends Area3D
## A ladder down from an edge. Its origin is on that edge, and its +Z points over the water.

## Metres between the rungs, and from the edge to a climber's middle.
const RUNG_SPACING: float = 0.28
const STAND_OFF: float = 0.4


func _ready() -> void:
	body_entered.connect(_offer.bind(self))
	body_exited.connect(_offer.bind(null))


## 1, up, for a move toward the ladder, -1 for a move away from it, and 0 for one along the edge.
func get_climb(direction: Vector3) -> float:
	var toward: float = -direction.dot(global_basis.z)
	return signf(toward) if absf(toward) > 0.3 else 0.0


## The point that a climber stays below.
func get_hold() -> Vector3:
	return to_global(Vector3.BACK * STAND_OFF)


func _offer(body: Node3D, ladder: Ladder) -> void:
	if body is Player:
		(body as Player).ladder = ladder
