class_name BlockRaft
extends BuoyantBody
## A raft of RaftBlocks. The hull follows the collision shapes by itself, in the background, so
## this script only adds and frees them, and keeps the mass right.

const SIDEWAYS: Array[Vector3i] = [Vector3i.LEFT, Vector3i.RIGHT, Vector3i.FORWARD, Vector3i.BACK]

var blocks: Dictionary[Vector3i, RaftBlock] = {}


func _ready() -> void:
	for child: Node in get_children():
		if child is RaftBlock:
			blocks[(child as RaftBlock).get_cell()] = child
	_weigh()


func add_block(block: RaftBlock) -> void:
	blocks[block.get_cell()] = block
	add_child(block)
	_weigh()


func remove_block(cell: Vector3i) -> void:
	blocks[cell].queue_free()
	blocks.erase(cell)
	_weigh()


## Deck tiles join each other, and everything else is fixed to a tile.
func can_add(cell: Vector3i) -> bool:
	if blocks.has(cell):
		return false
	if cell.y != 0:
		return blocks.has(Vector3i(cell.x, 0, cell.z))
	return SIDEWAYS.any(func(step: Vector3i) -> bool: return blocks.has(cell + step))


## Whether the rest is still one piece, around the tile that the raft began with.
func can_remove(cell: Vector3i) -> bool:
	if cell == Vector3i.ZERO or not blocks.has(cell):
		return false
	var loose: Dictionary[Vector3i, RaftBlock] = blocks.duplicate()
	loose.erase(cell)
	var reached: Array[Vector3i] = [Vector3i.ZERO]
	while reached:
		var tile: Vector3i = reached.pop_back()
		if loose.erase(tile):
			loose.erase(tile + Vector3i.UP)
			loose.erase(tile + Vector3i.DOWN)
			for step: Vector3i in SIDEWAYS:
				reached.append(tile + step)
	return loose.is_empty()


## Godot's own centre of mass would take a barrel to be as dense as concrete.
func _weigh() -> void:
	var total: float = 0.0
	var moment: Vector3 = Vector3.ZERO
	for block: RaftBlock in blocks.values():
		total += block.mass
		moment += block.mass * block.position
	mass = total
	center_of_mass_mode = CENTER_OF_MASS_MODE_CUSTOM
	center_of_mass = moment / total
