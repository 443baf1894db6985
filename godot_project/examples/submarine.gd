extends Node3D
## The submarine's keys and gauges. Its diving is in flooding_parts/depth_keeper.gd.

## Metres, and metres a second while a key is held.
const MAX_DEPTH: float = 12.0
const DEPTH_RATE: float = 3.0
## Radians.
const FULL_RUDDER: float = 0.45

@onready var _submarine: BuoyantBody = $Submarine
@onready var _keeper: DepthKeeper = $Submarine/DepthKeeper
@onready var _thruster: BoatThruster = $Submarine/Thruster
@onready var _rudder: BoatRudder = $Submarine/Rudder
@onready var _propeller: Node3D = $Submarine/Propeller
@onready var _cabin: Camera3D = $Submarine/Cabin
@onready var _chase: Camera3D = $Chase
@onready var _gauges: Label = $Gauges


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("forces"):
		(_chase if _cabin.current else _cabin).make_current()


func _physics_process(delta: float) -> void:
	var deeper: float = Input.get_axis("jump", "use")
	_keeper.depth = clampf(_keeper.depth + deeper * DEPTH_RATE * delta, 0.0, MAX_DEPTH)
	_thruster.throttle = Input.get_axis("move_back", "move_forward")
	_rudder.angle = FULL_RUDDER * Input.get_axis("move_left", "move_right")
	_propeller.rotate_z(20.0 * _thruster.throttle * delta)


func _process(_delta: float) -> void:
	var ballast: float = 0.0
	for tank: BoatCompartment in _keeper.tanks:
		ballast += tank.water_volume
	_gauges.text = (
		"Ordered  %.1f m\nDepth  %.1f m\nBallast  %d litres"
		% [_keeper.depth, -_submarine.position.y, 1000.0 * ballast]
	)
