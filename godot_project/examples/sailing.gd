extends Node3D
## A dinghy on a triangular course, with an anchor to drop. The first leg is against the wind.

const ANCHOR: PackedScene = preload("res://sample/parts/anchor.tscn")
## Metres of chain that are let out, and the m/s at which the winch takes them in.
const SCOPE: float = 20.0
const WINCH_SPEED: float = 2.0
## Metres within which a mark counts as rounded.
const MARK_REACH: float = 7.0

var marks_rounded: int = 0

var _anchor: RigidBody3D
var _is_anchor_wanted: bool = false

@onready var _dinghy: Dinghy = $Dinghy
@onready var _chain: BoatLine = $Dinghy/Chain
@onready var _water: BuoyancyWater = $Water
@onready var _marks: Array[Node] = $Marks.get_children()
@onready var _arrow: Node3D = $Arrow
@onready var _gauges: Label = $Gauges
@onready var _instructions: String = _gauges.text


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("jump"):
		_is_anchor_wanted = not _is_anchor_wanted


func _physics_process(delta: float) -> void:
	_dinghy.steering = Input.get_axis("move_left", "move_right")
	_dinghy.is_sail_wanted = not _is_anchor_wanted
	if _is_anchor_wanted:
		_drop_anchor()
	elif _anchor:
		_weigh_anchor(delta)

	if _dinghy.position.distance_to(get_next_mark().position) < MARK_REACH:
		marks_rounded += 1
	_arrow.position = get_next_mark().position + 3.5 * Vector3.UP
	var wind: Vector3 = _water.get_wind(_dinghy.position)
	var off_wind: float = rad_to_deg(wind.angle_to(_dinghy.basis.z.slide(Vector3.UP)))
	_gauges.text = (
		"%s\n\nSpeed  %.1f m/s\nWind  %.1f m/s, %d° off the bow\nMarks  %d"
		% [_instructions, _dinghy.get_forward_speed(), wind.length(), off_wind, marks_rounded]
	)


func get_next_mark() -> Node3D:
	return _marks[marks_rounded % _marks.size()]


func _drop_anchor() -> void:
	if not _anchor:
		_anchor = ANCHOR.instantiate()
		_anchor.transform = _chain.global_transform.translated_local(Vector3.FORWARD * 0.6)
		add_child(_anchor)
		_chain.other_end = _anchor.get_node("Ring").get_path()
	_chain.length = SCOPE


func _weigh_anchor(delta: float) -> void:
	_chain.length = maxf(_chain.length - WINCH_SPEED * delta, 0.0)
	if _anchor.position.distance_to(_chain.global_position) < 1.5:
		# The chain lets go by itself.
		_anchor.queue_free()
		_anchor = null
