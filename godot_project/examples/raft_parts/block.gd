class_name RaftBlock
extends CollisionShape3D
## A part of a raft, on a grid of 1 m. Its shape gives the lift.

@export_custom(PROPERTY_HINT_NONE, "suffix:kg") var mass: float = 1.0
## Under the deck, in it, or on it.
@export_enum("Below:-1", "Deck:0", "Above:1") var level: int = 0


func get_cell() -> Vector3i:
	return Vector3i(roundi(position.x), level, roundi(position.z))
