class_name Dinghy
extends BuoyantBody
## A sailing dinghy's controls, and the look of its cloth. Its boom swings with no script.

## Radians to either side, and radians a second.
const FULL_LOCK: float = 0.6
const STEERING_RATE: float = 1.5
## Seconds in which the sail goes up or down.
const HOIST_TIME: float = 1.5
## The height of the furled cloth, as a share of the sail's.
const FURLED_HEIGHT: float = 0.04

## From -1, to port, to 1.
var steering: float = 0.0
var is_sail_wanted: bool = false

@onready var sail: BoatSail = $Sail
@onready var _cloth: MeshInstance3D = $Sail/Cloth
@onready var _rudder: BoatRudder = $Rudder
@onready var _tiller: Node3D = $Tiller
@onready var _pennant: Node3D = $Pennant


func _physics_process(delta: float) -> void:
	_rudder.angle = move_toward(_rudder.angle, steering * FULL_LOCK, STEERING_RATE * delta)
	_tiller.rotation.y = _rudder.angle
	sail.hoist = move_toward(sail.hoist, float(is_sail_wanted), delta / HOIST_TIME)

	var wind: Vector3 = sail.get_apparent_wind() * global_basis
	_pennant.rotation.y = atan2(wind.x, wind.z)
	_cloth.scale.y = maxf(sail.hoist, FURLED_HEIGHT)
	var material: ShaderMaterial = _cloth.material_override
	material.set_shader_parameter("belly", sail.get_fill() * clampf(sail.get_angle() * 8, -1, 1))
	material.set_shader_parameter("flapping", (1.0 - sail.get_fill()) * sail.hoist)
