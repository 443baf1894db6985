extends Player
## The sample's player, moved only by the peer that owns it. On deck the BoatSync places it on the
## other peers, and off the boat its MultiplayerSynchronizer does.

## Seconds for which a new player is held aboard, while the boat's first snapshots arrive.
const BOARDING_TIME: float = 1.0

var _age: float = 0.0


func _ready() -> void:
	set_physics_process(is_multiplayer_authority())
	set_process_unhandled_input(is_multiplayer_authority())
	($CameraArm/Camera as Camera3D).current = is_multiplayer_authority()


func _physics_process(delta: float) -> void:
	_age += delta
	if _age < BOARDING_TIME:
		var boat: Node3D = get_node("../../Boat")
		global_position = boat.to_global(Vector3(0.0, 0.25, 0.35 if name == &"1" else 1.05))
	super(delta)
