extends Node3D
## Throws up spray wherever the player, or a body with no BoatWake of its own, hits the water.

@export var spray: PackedScene
@export var player: Player
@export var water: BuoyancyWater

var _player_was_dry: bool = true


func _ready() -> void:
	for body: BuoyantBody in owner.find_children("*", "BuoyantBody"):
		if body.find_children("*", "BoatWake").is_empty():
			body.splashed.connect(splash)


func _physics_process(_delta: float) -> void:
	var depth: float = player.rider.get_water_depth()
	if _player_was_dry and depth > 0.0 and player.velocity.y < -2.0:
		splash(player.global_position + Vector3.UP * depth, -player.velocity.y)
		water.add_ripple(player.global_position, 0.5, -0.04 * player.velocity.y)
	_player_was_dry = depth == 0.0


func splash(point: Vector3, speed: float) -> void:
	var drops: CPUParticles3D = spray.instantiate()
	drops.position = point
	drops.initial_velocity_min = 0.3 * speed
	drops.initial_velocity_max = minf(1.0 + 0.6 * speed, 5.0)
	drops.finished.connect(drops.queue_free)
	add_child(drops)
	drops.emitting = true
