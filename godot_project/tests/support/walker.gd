extends CharacterBody3D
## Moves as Godot's template controller does, with fields in place of input.

const JUMP_VELOCITY = 4.5

var walk = Vector3.ZERO
## Radians a second by which `walk` turns.
var turn = 0.0
var jump = false


func _physics_process(delta):
	if not is_on_floor():
		velocity += get_gravity() * delta
	if jump and is_on_floor():
		velocity.y = JUMP_VELOCITY
		jump = false
	if turn:
		walk = walk.rotated(Vector3.UP, turn * delta)
	velocity.x = walk.x
	velocity.z = walk.z
	move_and_slide()
