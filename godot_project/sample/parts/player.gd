class_name Player
extends CharacterBody3D
## An ordinary move_and_slide controller. Its BoatRider child gives it weight, and tells it when
## to swim.

const WALK_SPEED: float = 3.0
const SWIM_SPEED: float = 1.8
const JUMP_SPEED: float = 4.0
const CLIMB_SPEED: float = 2.5
## Metres of water at which the feet leave the ground.
const SWIM_DEPTH: float = 1.2
## Radians per pixel of mouse movement, and per second at full stick.
const MOUSE_LOOK: float = 0.003
const STICK_LOOK: float = 2.5

var can_walk: bool = true

var _climbing: bool = false

@onready var rider: BoatRider = $BoatRider
@onready var model: Node3D = $Model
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
	_move(input if can_walk else Vector2.ZERO, delta)


func is_swimming() -> bool:
	return rider.get_water_depth() > SWIM_DEPTH


## Puts the player at `place`, facing as it does.
func stand_at(place: Node3D) -> void:
	global_position = place.global_position
	global_rotation.y = place.global_rotation.y
	model.rotation.y = 0.0


func _move(input: Vector2, delta: float) -> void:
	var direction: Vector3 = global_basis * Vector3(input.x, 0.0, input.y)
	var speed: float = SWIM_SPEED if is_swimming() else WALK_SPEED
	velocity.x = direction.x * speed
	velocity.z = direction.z * speed

	# Swimming into a jetty or a boat climbs it.
	_climbing = (_climbing or is_swimming()) and is_on_wall() and input != Vector2.ZERO
	if _climbing:
		velocity.y = CLIMB_SPEED
	elif is_swimming():
		velocity.y = lerpf(velocity.y, (rider.get_water_depth() - SWIM_DEPTH - 0.1) * 5.0, 0.3)
	elif not is_on_floor():
		velocity += get_gravity() * delta
	elif can_walk and Input.is_action_just_pressed("jump"):
		velocity.y = JUMP_SPEED
	move_and_slide()

	if input != Vector2.ZERO:
		model.rotation.y = lerp_angle(model.rotation.y, atan2(-input.x, -input.y), 12.0 * delta)


func _look(turn: Vector2) -> void:
	rotate_y(-turn.x)
	model.rotate_y(turn.x)
	_camera_arm.rotation.x = clampf(_camera_arm.rotation.x - turn.y, -1.3, 0.0)
