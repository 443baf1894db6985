extends "case.gd"
## The base of suites that put characters on a barge, which `_speed` and `_turn` drive.

const DECK = 0.6

var _boat
var _speed = 0.0
var _turn = 0.0


func _physics_process(_delta):
	if _speed > 0:
		var ahead = -_boat.global_basis.z.slide(Vector3.UP).normalized() * _speed
		_boat.linear_velocity = Vector3(ahead.x, _boat.linear_velocity.y, ahead.z)
		_boat.angular_velocity.y = _turn


## A barge of 48 m² that draws 0.25 m.
func add_barge(properties = {}):
	var settings = {name = "Barge", mass = 12000, position = Vector3(0, 0.35, 0)}
	settings.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	_boat = add_hull([box(Vector3(6, 1.2, 8))], settings.merged(properties, true))
	return _boat


func add_aboard(x = 0.0, z = 0.0):
	return add_walker(_boat.to_global(Vector3(x, DECK + 0.01, z)))


## A character whose whole controller is that script.
func add_scripted(source, x, z = 0.0):
	var walker = add_aboard(x, z)
	remove_child(walker)
	walker.set_script(compile("extends CharacterBody3D\n" + source))
	walker.request_ready()
	return add(walker)


func aboard(walker):
	return _boat.to_local(walker.global_position)


func rider_of(walker):
	return walker.get_node("Rider")
