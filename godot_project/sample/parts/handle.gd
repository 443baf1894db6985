extends Usable
## Lets the player carry the body that this node is in.

const OVERHEAD: Vector3 = Vector3(0.0, 2.1, 0.0)
const PUT_DOWN: Vector3 = Vector3(0.0, 0.45, -0.85)

@onready var _cargo: RigidBody3D = get_parent()
@onready var _layer: int = _cargo.collision_layer


func _physics_process(_delta: float) -> void:
	if user:
		_cargo.global_transform = user.model.global_transform.translated_local(OVERHEAD)


func take(player: Player) -> void:
	super(player)
	_cargo.freeze = true
	_cargo.collision_layer = 0


func leave() -> void:
	_cargo.global_transform = user.model.global_transform.translated_local(PUT_DOWN)
	_cargo.collision_layer = _layer
	_cargo.freeze = false
	super()
