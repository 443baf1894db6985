extends MeshInstance3D
## An ocean that knows nothing of the addon. Its shader repeats the formula of get_height.

var _time: float = 0.0


func _physics_process(delta: float) -> void:
	_time += delta
	var material: ShaderMaterial = material_override
	material.set_shader_parameter("time", _time)


func get_height(point: Vector3) -> float:
	return 0.25 * sin(0.6 * point.x - 1.5 * _time) + 0.15 * sin(0.8 * point.z - 1.1 * _time)
