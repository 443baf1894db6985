extends BuoyantBody
## Chains a buoy to the seabed beneath wherever it is placed.

## Metres.
const DEPTH: float = 5.0


func _ready() -> void:
	var sinker: Marker3D = Marker3D.new()
	sinker.top_level = true
	sinker.position = global_position + DEPTH * Vector3.DOWN
	add_child(sinker)
	($Chain as BoatLine).other_end = sinker.get_path()
