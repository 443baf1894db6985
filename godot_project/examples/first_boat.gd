extends Node3D
## Shows the boat's draft and heel. The floating itself needs no script.

@export var boat: BuoyantBody
@export var gauges: Label

@onready var _water: BuoyancyWater = $Water


func _process(_delta: float) -> void:
	# The boat's origin is on its keel.
	var draft: float = _water.get_water_height(boat.global_position) - boat.global_position.y
	var heel: float = rad_to_deg(asin(absf(boat.global_basis.x.y)))
	gauges.text = "Draft  %d mm\nHeel  %.1f°" % [roundi(draft * 1000.0), heel]
