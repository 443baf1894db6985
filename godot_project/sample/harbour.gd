extends Node3D
## The harbour's keys and captions. The floating itself needs no script.

## Each weather's name, the m/s of wind that its waves are for, its cloud, the m/s of wind in the
## sails, and the share of the waves that gets past the breakwater. The scene is saved in the first.
const WEATHERS: Array[Array] = [
	["Storm", 17.0, 0.35, 5.5, 0.02], ["Calm", 1.8, 0.0, 4.5, 1.0], ["Breezy", 6.0, 0.2, 7.0, 0.4]
]
## Metres within which things can be taken.
const REACH: float = 1.5

var _weather: int = 0
var _change: Tween
var _held: Usable

@onready var _player: Player = $Player
@onready var _water: BuoyancyWater = $Water
@onready var _forces: Node3D = $Forces
@onready var _gauges: Label = $Gauges
@onready var _prompt: Label = $Prompt


func _ready() -> void:
	$Daylight.set("overcast", WEATHERS[_weather][2])


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("use"):
		_use()
	elif event.is_action_pressed("weather"):
		_next_weather()
	elif event.is_action_pressed("forces"):
		_forces.visible = not _forces.visible


func _process(_delta: float) -> void:
	var near: Usable = _nearest_usable()
	_prompt.visible = _held != null or near != null or _player.is_swimming()
	if _held or near:
		_prompt.text = "E or X:  " + (_held.leave_text if _held else near.take_text)
	else:
		_prompt.text = "Swim into a ladder or a boat to climb out"

	_gauges.text = WEATHERS[_weather][0]
	var boat: BuoyantBody = _player.rider.get_boat()
	if boat:
		# Each boat's origin is on its keel.
		var draft: float = _water.get_water_height(boat.global_position) - boat.global_position.y
		var heel: float = rad_to_deg(asin(absf(boat.global_basis.x.y)))
		var speed: float = boat.linear_velocity.slide(Vector3.UP).length()
		_gauges.text += (
			"\nDraft  %d mm\nHeel  %.1f°\nSpeed  %.1f m/s"
			% [maxf(draft, 0.0) * 1000.0, heel, speed]
		)
		var bilge: BoatCompartment = boat.get_node_or_null("Bilge")
		if bilge and bilge.water_volume > 0.0:
			_gauges.text += "\nWater  %d litres" % (bilge.water_volume * 1000.0)


func _use() -> void:
	if _held:
		_held.leave()
		_held = null
		return
	_held = _nearest_usable()
	if _held:
		_held.take(_player)


func _nearest_usable() -> Usable:
	var nearest: Usable = null
	var least: float = REACH
	for usable: Usable in get_tree().get_nodes_in_group("usable"):
		var distance: float = usable.global_position.distance_to(_player.global_position)
		if distance < least and usable.is_offered():
			nearest = usable
			least = distance
	return nearest


func _next_weather() -> void:
	_weather = (_weather + 1) % WEATHERS.size()
	if _change:
		_change.kill()
	_change = create_tween().set_parallel().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	_change.tween_property(_water.waves, "wind_speed", WEATHERS[_weather][1], 4.0)
	_change.tween_property($Daylight, "overcast", WEATHERS[_weather][2], 4.0)
	_change.tween_property(_water, "wind", _water.wind.normalized() * WEATHERS[_weather][3], 4.0)
	# The shelters keep ahead of a sea that rises, and wait for one that falls.
	var is_rising: bool = WEATHERS[_weather][1] > _water.waves.wind_speed
	for shelter: Node in $Shelters.get_children():
		var fade: PropertyTweener = _change.tween_property(
			shelter, "wave_scale", WEATHERS[_weather][4], 4.0
		)
		fade.set_trans(Tween.TRANS_QUINT).set_ease(Tween.EASE_OUT if is_rising else Tween.EASE_IN)
