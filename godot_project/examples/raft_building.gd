extends Node3D
## Builds a raft with the mouse. What concerns the floating is in raft_parts/raft.gd.

const CAN_ADD: Color = Color(0.45, 1.0, 0.5, 0.4)
const CAN_REMOVE: Color = Color(1.0, 0.25, 0.15, 0.5)
const NEITHER: Color = Color(1.0, 1.0, 1.0, 0.15)
## Metres above the deck from which a crate falls, clear of a stack of two.
const DROP_HEIGHT: float = 2.0

## Scenes of RaftBlocks, for the keys from 1 up.
@export var kinds: Array[PackedScene]
## A plain RigidBody3D, on a layer that is in the water's float_mask.
@export var crate: PackedScene

## The block in hand. It stays out of the tree, so that it is no part of the hull.
var _block: RaftBlock
var _pointer: Vector2 = Vector2.ZERO

@onready var _raft: BlockRaft = $Raft
@onready var _preview: MeshInstance3D = $Raft/Preview
@onready var _tint: StandardMaterial3D = _preview.material_override
@onready var _camera: Camera3D = $Orbit/Camera
@onready var _gauges: Label = $Gauges


func _ready() -> void:
	_choose(0)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _block:
		_block.free()


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_pointer = (event as InputEventMouse).position
	if event is InputEventMouseButton and event.is_pressed():
		_click((event as InputEventMouseButton).button_index)
	elif event is InputEventKey and event.is_pressed() and not event.is_echo():
		_press((event as InputEventKey).physical_keycode)


func _physics_process(_delta: float) -> void:
	_preview.visible = _aim()
	_preview.transform = _block.transform
	var cell: Vector3i = _block.get_cell()
	if _raft.can_add(cell):
		_tint.albedo_color = CAN_ADD
	else:
		_tint.albedo_color = CAN_REMOVE if _raft.can_remove(cell) else NEITHER

	# This volume is free to read. get_hull_volume() would stall the frame after an edit.
	var litres: float = _raft.get_submerged_volume() * 1000.0
	_gauges.text = (
		"In hand  %s, %d kg\nRaft  %d kg\nDisplaces  %d litres"
		% [_block.name, _block.mass, _raft.mass, litres]
	)


func _click(button: MouseButton) -> void:
	if not _aim():
		return
	if button == MOUSE_BUTTON_LEFT and _raft.can_add(_block.get_cell()):
		_raft.add_block(_block.duplicate() as RaftBlock)
	elif button == MOUSE_BUTTON_RIGHT and _raft.can_remove(_block.get_cell()):
		_raft.remove_block(_block.get_cell())


func _press(key: Key) -> void:
	if key >= KEY_1 and key < KEY_1 + kinds.size():
		_choose(key - KEY_1)
	elif key == KEY_SPACE and _aim():
		var cargo: RigidBody3D = crate.instantiate()
		cargo.position = (
			_raft.to_global(_block.position.slide(Vector3.UP)) + Vector3.UP * DROP_HEIGHT
		)
		cargo.rotation.y = _raft.rotation.y
		$Cargo.add_child(cargo)
	elif key == KEY_R:
		get_tree().reload_current_scene()


func _choose(kind: int) -> void:
	if _block:
		_block.free()
	_block = kinds[kind].instantiate()
	_preview.mesh = (_block.get_node("Model") as MeshInstance3D).mesh


## Moves the block in hand to the square under the pointer. Returns false if that is in the sky.
func _aim() -> bool:
	var deck: Plane = _raft.global_transform * Plane.PLANE_XZ
	var hit: Variant = deck.intersects_ray(
		_camera.project_ray_origin(_pointer), _camera.project_ray_normal(_pointer)
	)
	if hit == null:
		return false
	var square: Vector3 = _raft.to_local(hit).round()
	_block.position = Vector3(square.x, _block.position.y, square.z)
	return true
