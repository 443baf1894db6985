extends RigidBody3D
## The floater model in plain GDScript: the tests' reference and the benchmark's baseline.

@export var floaters: Array[NodePath] = []
@export var water: Node3D
@export var floating_power: float = 20.0

var _points: Array[Node3D] = []
var _underwater: bool = false


func _ready() -> void:
	for path: NodePath in floaters:
		_points.append(get_node(path))
	if _points.is_empty():
		_points.append(self)
	linear_damp_mode = DAMP_MODE_REPLACE
	angular_damp_mode = DAMP_MODE_REPLACE
	_switch_damping()


func _physics_process(_delta: float) -> void:
	var level: float = water.global_position.y
	var origin: Vector3 = global_position
	var wet: int = 0
	for floater: Node3D in _points:
		var point: Vector3 = floater.global_position
		var depth: float = level - point.y
		if depth > 0.0:
			apply_force(Vector3.UP * floating_power * depth, point - origin)
			wet += 1
	if _underwater != (wet > 0):
		_underwater = wet > 0
		_switch_damping()


func _switch_damping() -> void:
	linear_damp = 3.0 if _underwater else 0.0
	angular_damp = 1.0 if _underwater else 0.05
