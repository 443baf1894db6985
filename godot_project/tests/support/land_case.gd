extends "case.gd"
## The base of suites with terrain and rivers. Their builders are static, for suites of other bases.

const STORM = preload("res://addons/buoyancy/waves/storm.tres")


## A sine wave with a period of 8 s.
static func swell(amplitude, direction = Vector2.RIGHT):
	var waves = BuoyancyWaves.new()
	waves.add_wave(GRAVITY * 64 / TAU, amplitude, direction, 0.0, 0.0)
	return waves


## A static body, not yet in the tree.
static func ground_of(shape, pose = Transform3D()):
	var ground = StaticBody3D.new()
	ground.add_child(CollisionShape3D.new())
	ground.get_child(0).shape = shape
	ground.get_child(0).transform = pose
	return ground


## A slab that rises along +X, with its shore at x = 0.
static func beach(slope, length, width = 40.0):
	var slab = BoxShape3D.new()
	slab.size = Vector3(length, 2, width)
	var tilted = Transform3D(Basis(Vector3.BACK, atan(slope)))
	return ground_of(slab, tilted.translated_local(Vector3(20 - length / 2.0, -1, 0)))


## A height map of a cone that rises by 1 in 20, with its shore 20 m from the origin.
static func island(side = 201):
	var map = HeightMapShape3D.new()
	map.map_width = side
	map.map_depth = side
	var heights = PackedFloat32Array()
	for z in side:
		for x in side:
			heights.append(1.0 - 0.05 * (Vector2(x, z) - Vector2.ONE * (side - 1) / 2.0).length())
	map.map_data = heights
	return ground_of(map)


static func curve_through(points):
	var curve = Curve3D.new()
	for point in points:
		curve.add_point(point)
	return curve


## Along +X. It swings 15 m to either side in each 120 m.
static func meander(length, slope):
	var curve = Curve3D.new()
	for i in roundi(length / 60.0) + 1:
		# Handles of 0.364 of a half period make a sine.
		var handle = Vector3(1, -slope, 0) * 60 * 0.364
		var place = Vector3(60 * i, -slope * 60 * i, 15 if i % 2 == 0 else -15)
		curve.add_point(place, -handle, handle)
	return curve


func add_river(points, properties = {}):
	var curve = points if points is Curve3D else curve_through(points)
	return add(BuoyancyRiver.new(), {curve = curve}.merged(properties))


func add_shore(ground, waves):
	var water = add_water({waves = waves, seabed = add(ground).get_path()})
	await water.seabed_updated
	return water


## From trough to crest, over 8 s of the water's clock.
func wave_height(water, place):
	var start = water.time
	var heights = []
	for i in 80:
		water.time = start + 0.1 * i
		heights.append(water.get_water_height(place))
	water.time = start
	return heights.max() - heights.min()


## A raft on floaters and one with a hull, which pass through each other.
func add_rafts(place):
	var settings = {position = place + Vector3.UP * 0.25, collision_layer = 2, name = "Floaters"}
	var floaters = add_raft(settings.merged({drag_preset = BuoyancyDragPreset.builtin("raft")}))
	settings.merge({mass = 1200, name = "Hull", position = place + Vector3.UP * 0.15}, true)
	return [floaters, add_hull([box(RAFT_SIZE)], settings)]
