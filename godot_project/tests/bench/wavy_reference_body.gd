extends "../support/reference_body.gd"
## The baseline in Gerstner waves, as a careful script would do it: constants worked out once, and
## three rounds of inverting the sideways motion. It leaves out the water's velocity.

## For each wave: the wave vector, the amplitude and the frequency.
static var waves: PackedVector4Array
## For each wave: direction times steepness times amplitude.
static var sways: PackedVector2Array
static var time: float = 0.0


func _physics_process(_delta: float) -> void:
	var level: float = water.global_position.y
	var origin: Vector3 = global_position
	var wet: int = 0
	for floater: Node3D in _points:
		var point: Vector3 = floater.global_position
		var depth: float = level + height(Vector2(point.x, point.z)) - point.y
		if depth > 0.0:
			apply_force(Vector3.UP * floating_power * depth, point - origin)
			wet += 1
	if _underwater != (wet > 0):
		_underwater = wet > 0
		_switch_damping()


static func height(point: Vector2) -> float:
	var now: float = time
	var all_waves: PackedVector4Array = waves
	var all_sways: PackedVector2Array = sways
	var rest: Vector2 = point
	for attempt: int in 3:
		var next: Vector2 = point
		for i: int in all_waves.size():
			var wave: Vector4 = all_waves[i]
			next += all_sways[i] * sin(wave.x * rest.x + wave.y * rest.y - wave.w * now)
		rest = next
	var rise: float = 0.0
	for wave: Vector4 in all_waves:
		rise += wave.z * cos(wave.x * rest.x + wave.y * rest.y - wave.w * now)
	return rise
