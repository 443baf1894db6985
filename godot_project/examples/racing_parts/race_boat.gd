class_name RaceBoat
extends BuoyantBody
## A speedboat that counts its own gates and laps. The keys drive it, or else its autopilot.

signal passed_gate(gate: RaceGate)

## Radians to either side, and radians a second.
const FULL_LOCK: float = 0.3
const STEERING_RATE: float = 1.5
## Seconds of throttle without headway, after which it is put back on the course.
const PATIENCE: float = 3.0

## Whether it drives itself.
@export var autopilot: bool = false
## Metres to the right of each gate's middle, where the autopilot aims.
@export var lane: float = 0.0
@export var paint: Color = Color.WHITE
## Its children are the RaceGates in order, starting with the finish line.
@export var course: Node3D

var is_racing: bool = false
var gates_passed: int = 0
## Seconds. The first lap starts at the line.
var lap_time: float = 0.0
var best_lap: float = INF

var _time_stuck: float = 0.0

@onready var _outboard: Node3D = $Outboard
@onready var _thruster: BoatThruster = $Outboard/Thruster
@onready var _last_position: Vector3 = global_position
@onready var _checkpoint: Transform3D = global_transform


func _ready() -> void:
	var model: MeshInstance3D = $Model
	(model.material_override as ShaderMaterial).set_shader_parameter("paint", paint)


func _physics_process(delta: float) -> void:
	if is_racing:
		_drive(delta)
		_keep_score(delta)
		_rescue_if_stuck(delta)
	_last_position = global_position


func get_next_gate() -> RaceGate:
	return course.get_child(gates_passed % course.get_child_count())


## 0 until it first crosses the line.
func get_lap() -> int:
	return ceili(float(gates_passed) / course.get_child_count())


func is_ahead_of(rival: RaceBoat) -> bool:
	if gates_passed != rival.gates_passed:
		return gates_passed > rival.gates_passed
	var gate: Vector3 = get_next_gate().global_position
	return global_position.distance_to(gate) < rival.global_position.distance_to(gate)


func _drive(delta: float) -> void:
	var controls: Vector2 = Vector2(
		Input.get_axis("move_left", "move_right"), Input.get_axis("move_back", "move_forward")
	)
	if autopilot:
		controls = RaceAutopilot.get_controls(self, get_next_gate(), lane)
	_thruster.throttle = controls.y
	_outboard.rotation.y = move_toward(
		_outboard.rotation.y, controls.x * FULL_LOCK, STEERING_RATE * delta
	)


func _keep_score(delta: float) -> void:
	if gates_passed > 0:
		lap_time += delta
	var gate: RaceGate = get_next_gate()
	if not gate.is_crossed(_last_position, global_position):
		return
	if gate.get_index() == 0 and gates_passed > 0:
		best_lap = minf(best_lap, lap_time)
		lap_time = 0.0
	gates_passed += 1
	_checkpoint = gate.global_transform.translated_local(Vector3.RIGHT * lane)
	passed_gate.emit(gate)


func _rescue_if_stuck(delta: float) -> void:
	var is_stuck: bool = _thruster.throttle != 0.0 and linear_velocity.length() < 0.5
	_time_stuck = _time_stuck + delta if is_stuck else 0.0
	if _time_stuck > PATIENCE:
		_time_stuck = 0.0
		global_transform = _checkpoint
		reset_physics_interpolation()
