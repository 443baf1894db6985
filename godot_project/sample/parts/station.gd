class_name Station
extends Usable
## A seat from which the player works the boat that this node is in. This node is under the seat.
## Taking it casts off, and leaving it near the berth makes the boat fast again.

## Metres by which a line may fall short of its old place, and still be tied there.
const LINE_REACH: float = 1.5

## Where the player gets up, clear of the seat.
@export var standing_place: Node3D

## Each line that has been cast off, with where it led.
var _berth: Dictionary[BoatLine, NodePath] = {}


func take(player: Player) -> void:
	super(player)
	player.sit_at(self)
	for line: BoatLine in get_parent().find_children("*", "BoatLine"):
		if line.is_tied():
			# Otherwise it would take a new length from wherever the boat next lies.
			line.length = line.length
			_berth[line] = line.other_end
			line.other_end = ^""


func leave() -> void:
	for line: BoatLine in _berth:
		var post: Node3D = line.get_node(_berth[line])
		if line.global_position.distance_to(post.global_position) < line.length + LINE_REACH:
			line.other_end = _berth[line]
	user.stand_at(standing_place)
	super()


## Right and ahead, each from -1 to 1. It is zero while the seat is empty.
func get_controls() -> Vector2:
	if not user:
		return Vector2.ZERO
	return Vector2(
		Input.get_axis("move_left", "move_right"), Input.get_axis("move_back", "move_forward")
	)
