extends Usable
## Lets the player bail a boat, for as long as they stay beside this node.

## m³/s: a large bucket every second.
const RATE: float = 0.04
## Metres.
const REACH: float = 2.0

@export var bilge: BoatCompartment


func _physics_process(_delta: float) -> void:
	var is_near: bool = user != null and user.global_position.distance_to(global_position) < REACH
	var rate: float = RATE if is_near else 0.0
	if bilge.pump_rate != rate:
		bilge.pump_rate = rate


func is_offered() -> bool:
	return bilge.water_volume > 0.005
