@tool
extends "case.gd"
## The base of suites about sails, oars and lines.

const MODELS = [BuoyantBody.LIFT_FLOATERS, BuoyantBody.LIFT_HULL]


## From that many degrees off the port bow of a boat that points along -Z.
func wind_from(degrees, speed):
	return Vector3.BACK.rotated(Vector3.UP, deg_to_rad(degrees)) * speed


## A flat-bottomed boat of 4.2 by 1.5 m, with its keel at y = 0.
func add_skiff(model, properties = {}):
	var shape = ConvexPolygonShape3D.new()
	var points = [Vector3(0, 0.5, -2.1), Vector3(0, 0.05, -1.9)]
	for side in [-1, 1]:
		points.append_array([Vector3(0.75 * side, 0.5, -0.3), Vector3(0.6 * side, 0, -0.3)])
		points.append_array([Vector3(0.75 * side, 0.5, 0.8), Vector3(0.6 * side, 0, 0.8)])
		points.append_array([Vector3(0.6 * side, 0.5, 2.1), Vector3(0.5 * side, 0.1, 2.1)])
	shape.points = points
	var boat = make_body(Vector3.ONE, corners(0.6, 0, 1.4))
	boat.get_child(0).shape = shape
	var settings = {
		name = "Skiff",
		lift_model = model,
		mass = 150,
		rest_depth = 0.08,
		position = berth(-0.06),
		center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM,
		center_of_mass = Vector3(0, 0.2, 0.1),
	}
	if model == BuoyantBody.LIFT_FLOATERS:
		settings.drag_preset = BuoyancyDragPreset.builtin("boat")
	add(boat, settings.merged(properties, true))
	# Asking derives it on the spot. On a busy machine it could otherwise take seconds of game time.
	boat.get_hull_volume()
	return boat


func add_dinghy(model, properties = {}):
	var boat = add_skiff(model, {name = "Dinghy", mass = 220}.merged(properties, true))
	add(BoatSail.new(), {name = "Sail", position = Vector3(0, 2.2, 0)}, boat)
	add(BoatRudder.new(), {name = "Keel", area = 0.35, position = Vector3(0, -0.4, 0.1)}, boat)
	add(BoatRudder.new(), {name = "Rudder", area = 0.14, position = Vector3(0, -0.2, 2.1)}, boat)
	return boat


func add_oars(boat):
	return [-0.75, 0.75].map(
		func(side): return add(BoatOar.new(), {position = Vector3(side, 0.5, 0.3)}, boat)
	)


func add_marker(at, parent = self):
	return add(Marker3D.new(), {position = at}, parent)


func tie(body, other, properties = {}):
	return add(BoatLine.new(), {other_end = other.get_path()}.merged(properties), body)


## Radians to starboard of -Z.
func heading(boat):
	return atan2(-boat.global_basis.z.x, boat.global_basis.z.z)


func check_warns(node, part):
	var warnings = "\n".join(node.get_setup_warnings())
	check(part in warnings, '"%s" is not among: %s' % [part, warnings])
