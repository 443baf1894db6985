extends Usable
## Drives a boat with an outboard motor. This node is on the deck, under the driver's seat.

## Radians to either side, and radians a second.
const FULL_LOCK: float = 0.4
const STEERING_RATE: float = 1.2

## Turns about Y, with the thruster inside it.
@export var outboard: Node3D
@export var thruster: BoatThruster
@export var mooring: Mooring
## Where the driver gets up, clear of the seat.
@export var standing_place: Node3D


func _physics_process(delta: float) -> void:
	var input: Vector2 = Vector2.ZERO
	if user:
		input.x = Input.get_axis("move_left", "move_right")
		input.y = Input.get_axis("move_back", "move_forward")
	thruster.throttle = input.y
	outboard.rotation.y = move_toward(
		outboard.rotation.y, input.x * FULL_LOCK, STEERING_RATE * delta
	)


func take(player: Player) -> void:
	super(player)
	player.sit_at(self)
	if mooring:
		mooring.cast_off()


func leave() -> void:
	user.stand_at(standing_place)
	super()
