class_name DepthKeeper
extends Node
## Holds the submarine that it is in at a depth, by pumping its ballast tanks.

## The most m/s at which it dives or rises.
const MAX_SPEED: float = 0.7
## The most m³/s of each pump.
const MAX_RATE: float = 0.3

@export var tanks: Array[BoatCompartment]

## Metres from the surface down to the submarine's origin. At 0 it empties its tanks.
var depth: float = 0.0

@onready var _submarine: BuoyantBody = get_parent()
## The m³ of ballast with which it neither rises nor sinks.
@onready var _neutral: float = _submarine.get_hull_volume() - _submarine.mass / 1000.0


func _physics_process(_delta: float) -> void:
	var wanted_speed: float = clampf(0.3 * (depth + _submarine.position.y), -MAX_SPEED, MAX_SPEED)
	var too_slow: float = wanted_speed + _submarine.linear_velocity.y
	var ballast: float = (
		_neutral + 0.2 * _submarine.mass / 1000.0 * too_slow if depth > 0.0 else 0.0
	)
	for tank: BoatCompartment in tanks:
		var excess: float = tank.water_volume - ballast / tanks.size()
		tank.pump_rate = clampf(4.0 * excess, -MAX_RATE, MAX_RATE)
