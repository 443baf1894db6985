extends Station
## Sails the dinghy that it is in. The sail is up for as long as someone sits here.

@onready var _dinghy: Dinghy = get_parent()


func _physics_process(_delta: float) -> void:
	_dinghy.steering = get_controls().x
	_dinghy.is_sail_wanted = user != null
