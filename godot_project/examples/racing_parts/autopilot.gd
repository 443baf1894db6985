class_name RaceAutopilot
## Drives a boat through a gate, with the controls that a player has.

## Full lock for each radian off course.
const GAIN: float = 3.0
## Seconds that it looks ahead in a turn, so that it does not weave.
const FORESIGHT: float = 0.3
## Metres within which it steers clear of another boat.
const ELBOW_ROOM: float = 6.0


## The steering as x, to the right, and the throttle as y. The boat's siblings are its rivals.
static func get_controls(boat: RigidBody3D, gate: Node3D, lane: float) -> Vector2:
	# From afar it aims short of the gate, to line up with it. From nearby it aims through.
	var distance: float = gate.to_local(boat.global_position).z
	var aim: Vector3 = Vector3(lane, 0.0, 0.35 * distance - 4.0 * signf(distance))
	var way: Vector3 = (gate.to_global(aim) - boat.global_position).slide(Vector3.UP)
	# A fast boat slides, so its heading is partly where it moves and partly where it points.
	var heading: Vector3 = (boat.linear_velocity - 8.0 * boat.global_basis.z).slide(Vector3.UP)
	var off_course: float = way.signed_angle_to(heading, Vector3.UP)
	var steering: float = GAIN * (off_course + FORESIGHT * boat.angular_velocity.y)

	for rival: Node3D in boat.get_parent().get_children():
		if rival != boat:
			var offset: Vector3 = boat.to_local(rival.global_position)
			steering -= signf(offset.x) * maxf(1.0 - offset.length() / ELBOW_ROOM, 0.0)
	return Vector2(clampf(steering, -1.0, 1.0), 1.0 if absf(off_course) < 0.8 else 0.5)
