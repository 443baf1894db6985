extends RefCounted
## What the menu offers. Each entry is a scene, its title and two short lines about it. Its picture
## is the 16:9 JPEG in pictures/ that has the scene's name.

const HARBOUR: Array[String] = [
	"res://sample/harbour.tscn", "The harbour", "Walk, swim, row and drive, in a calm or a storm."
]
const EXAMPLES: Array[Array] = [
	[
		"res://examples/first_boat.tscn",
		"First boat",
		"Four floaters, and a player whose weight tips the boat."
	],
	["res://examples/shapes.tscn", "Shapes", "Each body floats by its own shape and density."],
	[
		"res://examples/racing.tscn",
		"Racing",
		"Race three rivals through their wakes, and off a ramp."
	],
	["res://examples/arcade.tscn", "Arcade", "Jump the waves in a boat that always lands upright."],
	[
		"res://examples/sailing.tscn",
		"Sailing",
		"Tack a dinghy round three marks, and drop its anchor."
	],
	["res://examples/river.tscn", "River", "Row a raft down rapids and over a waterfall."],
	["res://examples/flooding.tscn", "Flooding", "Shoot holes in a ship, then patch it and bail."],
	[
		"res://examples/submarine.tscn",
		"Submarine",
		"Dive on ballast, and look out from a dry cabin."
	],
	[
		"res://examples/raft_building.tscn",
		"Raft building",
		"Add decks and barrels to a raft while it floats."
	],
	[
		"res://examples/two_lakes.tscn",
		"Two lakes",
		"Water at two heights, with a dry cave beneath."
	],
	[
		"res://examples/scripted_water.tscn",
		"Scripted water",
		"Float things on an ocean of your own."
	],
	[
		"res://examples/multiplayer.tscn",
		"Multiplayer",
		"Share a boat and its helm between two windows."
	],
]


static func has(scene: String) -> bool:
	return scene == HARBOUR[0] or EXAMPLES.any(func(entry: Array) -> bool: return entry[0] == scene)
