class_name ShotHole
extends BoatLeak
## A leak that shows its jet, and can be patched. Its -Z points into the ship.

## m³/s below which there is no jet.
const TRICKLE: float = 0.01

@onready var _jet: CPUParticles3D = $Jet


func _process(_delta: float) -> void:
	var hold: BoatCompartment = get_parent()
	var is_drowned: bool = hold.get_water_height() > global_position.y + 0.1
	_jet.emitting = area > 0.0 and get_flow() > TRICKLE and not is_drowned
	if _jet.emitting:
		# A jet uses only 60% of its hole.
		_jet.initial_velocity_max = get_flow() / (0.6 * area)
		_jet.initial_velocity_min = 0.7 * _jet.initial_velocity_max


func patch() -> void:
	area = 0.0
	($Splinters as Node3D).hide()
	($Patch as Node3D).show()
