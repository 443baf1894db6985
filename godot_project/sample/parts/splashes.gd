extends Node3D
## Throws up spray wherever a body in the scene hits the water.

@export var spray: PackedScene


func _ready() -> void:
	for body: BuoyantBody in owner.find_children("*", "BuoyantBody"):
		body.splashed.connect(splash)


func splash(point: Vector3, speed: float) -> void:
	var drops: CPUParticles3D = spray.instantiate()
	drops.position = point
	drops.initial_velocity_min = 0.3 * speed
	drops.initial_velocity_max = minf(1.0 + 0.6 * speed, 5.0)
	drops.finished.connect(drops.queue_free)
	add_child(drops)
	drops.emitting = true
