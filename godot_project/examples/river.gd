extends Node3D
## Sends whatever has drifted out of sight back upstream.

const REACH: float = 25.0


func _physics_process(_delta: float) -> void:
	for body: BuoyantBody in get_tree().get_nodes_in_group("flotsam"):
		if body.position.x > REACH:
			body.position.x -= 2.0 * REACH
			body.reset_physics_interpolation()
