@tool
extends "case.gd"
## The base of suites about the insides of ships.

const BARGE = Vector3(4, 2, 10)
## A full-width compartment that is 2 m long.
const SLICE = Vector3(0, 0, 2)
## 0.6 √(2 g).
const TORRICELLI = 2.656313
const LOW_CENTER = {
	center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM,
	center_of_mass = Vector3(0, -0.2, 0)
}


## A solid box of 20 t at its draft of 0.5 m, with its centre of mass 0.8 m above the keel.
func add_barge(properties = {}):
	var settings = {name = "Barge", mass = 20000, position = berth(0.5)}
	return add_hull([box(BARGE)], settings.merged(LOW_CENTER).merged(properties, true))


## The same outside, but of walls 0.1 m thick. Its floor is at y = -0.9.
func add_ship(properties = {}, is_sealed = false):
	var walls = []
	for side in [-1, 1]:
		walls.append([box(Vector3(0.1, 2, 10)), Vector3(1.95 * side, 0, 0)])
		walls.append([box(Vector3(4, 2, 0.1)), Vector3(0, 0, 4.95 * side)])
		if side < 0 or is_sealed:
			walls.append([box(Vector3(4, 0.1, 10)), Vector3(0, 0.95 * side, 0)])
	var settings = {
		name = "Ship", mass = 40000, position = berth(), inertia = Vector3(4e5, 4e5, 7e4)
	}
	settings.merge(LOW_CENTER.merged({center_of_mass = Vector3(0, -0.7, 0)}, true))
	return with_hull(add_hull(walls, settings.merged(properties, true)))


## Asking derives it on the spot. On a busy machine it could otherwise take seconds of game time.
func with_hull(body):
	body.get_hull_volume()
	return body


func add_compartment(boat, properties = {}):
	return add(BoatCompartment.new(), {name = "Hold", size = SLICE}.merged(properties, true), boat)


## In the bottom of a barge or a ship.
func add_leak(compartment, properties = {}):
	var settings = {name = "Leak", position = Vector3.DOWN}
	return add(BoatLeak.new(), settings.merged(properties, true), compartment)


## A cube of 1 m and 400 kg on the floor of a ship. It floats by its "hull", on "floaters" or by a
## water's "mask".
func add_cargo(ship, kind, z = 0.0):
	var settings = {mass = 400, position = ship.transform * Vector3(0, -0.4, z)}
	if kind == "hull":
		return add_hull([box(Vector3.ONE)], settings)
	if kind == "mask":
		return add(make_body(Vector3.ONE, [], RigidBody3D.new()), settings)
	return add(make_body(Vector3.ONE, corners(0.5, -0.5, 0.5)), settings.merged({rest_depth = 0.4}))


func draft_of(ship):
	return -(ship.transform * Vector3.DOWN).y
