extends "case.gd"
## Floater boats whose tracks are pinned by headless/released.gd.

## Metres by which a boat's corner may stray from the released track. Parts and riders may act a
## tick later than they did, which at 6 m/s is 0.1 m.
const TOLERANCES = {
	dropped_crate = 0.001,
	light_body = 0.001,
	gliding_boat = 0.001,
	raft_in_a_river = 0.001,
	boat_in_waves = 0.005,
	rocked_raft = 0.005,
	motor_boat = 0.3,
}


## Where a corner of the boat is, every half second for 8 s.
func sail(voyage):
	var boat = call(voyage)
	var track = []
	for i in 16:
		await ticks(30)
		track.append(boat.to_global(Vector3(1, 0.3, -2)))
	clear()
	return track


func dropped_crate():
	add_level()
	var crate = make_body(Vector3.ONE, corners(0.5, -0.5, 0.5))
	var pose = {position = Vector3(0, 2, 0), rotation = Vector3(0.2, 0.5, -0.3)}
	return add(crate, pose.merged({mass = 200, rest_depth = 0.2}))


func light_body():
	add_level()
	var pose = {position = Vector3(0, 0.5, 0), rotation = Vector3(0.1, 0, 0.2)}
	return add(make_body(Vector3.ONE, corners(0.5, 0, 0.5)), pose.merged({mass = 0.05}))


func gliding_boat():
	add_level()
	var motion = {linear_velocity = Vector3(1, 0, -4), angular_velocity = Vector3(0, 0.5, 0.5)}
	return add_raft(motion.merged({drag_preset = BuoyancyDragPreset.builtin("boat")}))


func raft_in_a_river():
	add_water({current = Vector3(1.5, 0, 0.5)})
	return add_raft({drag_preset = BuoyancyDragPreset.builtin("raft")})


func boat_in_waves():
	add_water({waves = load("res://addons/buoyancy/waves/choppy.tres")})
	return add_raft({drag_preset = BuoyancyDragPreset.builtin("boat"), rest_depth = 0.15})


func rocked_raft():
	add_level()
	add_walker(Vector3(0.8, 0.6, 1))
	return add_raft()


func motor_boat():
	add_level()
	var boat = add_motor_boat()
	boat.get_node("Thruster").throttle = 1.0
	boat.get_node("Rudder").angle = 0.3
	return boat
