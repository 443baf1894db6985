class_name Player
extends CharacterBody3D
## An ordinary move_and_slide controller. Its BoatRider child gives it weight, and tells it when
## to swim. It also keeps it aboard while it sits or climbs, with no help from this script.

const STANDING: Mesh = preload("res://sample/models/sailor.obj")
const SEATED: Mesh = preload("res://sample/models/sailor_seated.obj")
const CLIMBING: Array[Mesh] = [
	preload("res://sample/models/sailor_climbing_left.obj"),
	preload("res://sample/models/sailor_climbing_right.obj"),
]

const WALK_SPEED: float = 3.0
const SWIM_SPEED: float = 1.8
const JUMP_SPEED: float = 4.0
const CLIMB_SPEED: float = 2.5
const LADDER_SPEED: float = 1.4
## Metres of water at which the feet leave the ground.
const SWIM_DEPTH: float = 1.2
## Radians per pixel of mouse movement, and per second at full stick.
const MOUSE_LOOK: float = 0.003
const STICK_LOOK: float = 2.5

var can_walk: bool = true
## The ladder within reach, if any.
var ladder: Ladder

var _seat: Node3D
var _climbing: bool = false

@onready var rider: BoatRider = $BoatRider
@onready var model: MeshInstance3D = $Model
@onready var _camera_arm: SpringArm3D = $CameraArm


func _unhandled_input(event: InputEvent) -> void:
	var motion: InputEventMouseMotion = event as InputEventMouseMotion
	if motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		_look(motion.screen_relative * MOUSE_LOOK)
	elif event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed("ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _physics_process(delta: float) -> void:
	_look(Input.get_vector("look_left", "look_right", "look_up", "look_down") * STICK_LOOK * delta)
	var input: Vector2 = Input.get_vector("move_left", "move_right", "move_forward", "move_back")
	if not can_walk:
		input = Vector2.ZERO
	var direction: Vector3 = global_basis * Vector3(input.x, 0.0, input.y)
	if _seat:
		# The body stays upright, for the camera. Only the model leans with the boat.
		model.global_basis = _seat.global_basis
	elif _is_on_ladder(direction):
		_climb_ladder(direction)
	else:
		_move(direction, delta)


func is_swimming() -> bool:
	return rider.get_water_depth() > SWIM_DEPTH


## Seats the player at `place`, facing as it does, until stand_at is called.
func sit_at(place: Node3D) -> void:
	_seat = place
	global_position = place.global_position
	global_rotation.y = place.global_rotation.y
	velocity = Vector3.ZERO
	model.mesh = SEATED


## Stands the player at `place`, and leaves the view as it is.
func stand_at(place: Node3D) -> void:
	_seat = null
	global_position = place.global_position
	model.rotation = Vector3(0.0, model.rotation.y, 0.0)


func _move(direction: Vector3, delta: float) -> void:
	var speed: float = SWIM_SPEED if is_swimming() else WALK_SPEED
	velocity.x = direction.x * speed
	velocity.z = direction.z * speed

	# Swimming into a boat or a rock climbs it.
	_climbing = (_climbing or is_swimming()) and direction != Vector3.ZERO and _has_handhold()
	if _climbing:
		velocity.y = CLIMB_SPEED
	elif is_swimming():
		velocity.y = lerpf(velocity.y, (rider.get_water_depth() - SWIM_DEPTH - 0.1) * 5.0, 0.3)
	elif not is_on_floor():
		velocity += get_gravity() * delta
	elif can_walk and Input.is_action_just_pressed("jump"):
		velocity.y = JUMP_SPEED
	move_and_slide()

	model.mesh = STANDING
	if direction != Vector3.ZERO:
		var heading: float = atan2(-direction.x, -direction.z)
		model.global_rotation.y = lerp_angle(model.global_rotation.y, heading, 12.0 * delta)


func _has_handhold() -> bool:
	for i: int in get_slide_collision_count():
		var wall: Node = get_slide_collision(i).get_collider() as Node
		if is_on_wall() and wall and not wall.is_in_group("unclimbable"):
			return true
	return false


## A swimmer takes hold only by swimming at it. Stepping off the top takes hold too.
func _is_on_ladder(direction: Vector3) -> bool:
	if not ladder or is_on_floor() or global_position.y >= ladder.global_position.y:
		return false
	return not is_swimming() or ladder.get_climb(direction) > 0.0


func _climb_ladder(direction: Vector3) -> void:
	velocity = (ladder.get_hold() - global_position) * 10.0
	velocity.y = ladder.get_climb(direction) * LADDER_SPEED
	move_and_slide()
	model.global_rotation.y = ladder.global_rotation.y
	model.mesh = CLIMBING[posmod(floori(global_position.y / Ladder.RUNG_SPACING), 2)]


func _look(turn: Vector2) -> void:
	rotate_y(-turn.x)
	model.rotate_y(turn.x)
	_camera_arm.rotation.x = clampf(_camera_arm.rotation.x - turn.y, -1.3, 0.0)
