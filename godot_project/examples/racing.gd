extends Node3D
## A race round an island, lap after lap. This script starts it and keeps the score.

@export var player: RaceBoat
## Rough, since the boats have no friction of their own, so as to slip past each other.
@export var ground: PhysicsMaterial

var _boats: Array[RaceBoat] = []

@onready var _countdown: Timer = $Countdown
@onready var _arrow: Node3D = $Arrow
@onready var _gauges: Label = $Gauges
@onready var _notice: Label = $Notice


func _ready() -> void:
	for land: MeshInstance3D in $Land.get_children():
		land.create_trimesh_collision()
		(land.get_child(0) as StaticBody3D).physics_material_override = ground
	_boats.assign($Boats.get_children())
	await _countdown.timeout
	for boat: RaceBoat in _boats:
		boat.is_racing = true


func _process(delta: float) -> void:
	var gate: RaceGate = player.get_next_gate()
	_arrow.position = _arrow.position.lerp(
		gate.arrow_place.global_position, 1.0 - exp(-8.0 * delta)
	)
	_arrow.rotate_y(2.0 * delta)

	var lines: PackedStringArray = [
		"Place  %d of %d" % [get_place(player), _boats.size()],
		"Lap %d  %.2f s" % [maxi(player.get_lap(), 1), player.lap_time],
		"Best  %.2f s" % player.best_lap if player.best_lap < INF else "Best  –",
		"Speed  %.1f m/s" % absf(player.get_forward_speed()),
	]
	_gauges.text = "\n".join(lines)

	_notice.text = ""
	if not player.is_racing:
		_notice.text = str(ceili(_countdown.time_left))
	elif player.to_local(gate.global_position).z > 10.0:
		_notice.text = "The next gate is behind you"
	_notice.visible = not _notice.text.is_empty()


## 1 for the leader.
func get_place(boat: RaceBoat) -> int:
	var place: int = 1
	for rival: RaceBoat in _boats:
		if rival.is_ahead_of(boat):
			place += 1
	return place
