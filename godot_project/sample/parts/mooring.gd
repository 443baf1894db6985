class_name Mooring
extends Node
## Holds its parent at its berth, as slack lines would. It leaves it free to bob and rock.

## Per second squared and per second, so that they suit any mass.
const STIFFNESS: float = 2.0
const DAMPING: float = 1.5

@onready var _boat: RigidBody3D = get_parent()
@onready var _berth: Transform3D = _boat.global_transform


func _physics_process(_delta: float) -> void:
	var way_back: Vector3 = _berth.origin - _boat.global_position
	var pull: Vector3 = way_back * STIFFNESS - _boat.linear_velocity * DAMPING
	_boat.apply_central_force(pull.slide(Vector3.UP) * _boat.mass)
	var swing: float = _boat.global_basis.z.cross(_berth.basis.z).y
	var turn: float = swing * STIFFNESS - _boat.angular_velocity.y * DAMPING
	_boat.apply_torque(Vector3.UP * turn * _boat.mass)


func cast_off() -> void:
	set_physics_process(false)
