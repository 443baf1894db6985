class_name Usable
extends Node3D
## Something that the player can take hold of and let go of again.

## What the prompt offers, before and after.
@export var take_text: String
@export var leave_text: String

var user: Player


func _ready() -> void:
	add_to_group("usable")


## Whether there is any point in taking it now.
func is_offered() -> bool:
	return true


func take(player: Player) -> void:
	user = player


func leave() -> void:
	user = null
