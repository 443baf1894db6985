extends "../support/played_case.gd"
## The sailing example, played with injected input.

const CLOSE_HAULED = deg_to_rad(50)


## Radians to starboard of -Z, which is where the wind comes from.
func bearing(way):
	return atan2(way.x, -way.z)


func test_the_dinghy_rounds_the_course_anchors_and_weighs():
	var scene = open("res://examples/sailing.tscn")
	var boat = scene.get_node("Dinghy")
	for node in boat.find_children("*", "Boat*") + [boat, boat.sail]:
		check_equal(node.get_setup_warnings(), PackedStringArray(), node.name + "'s warnings")
	var course = CLOSE_HAULED
	var most_tilt = 0.0
	for i in 150 * Engine.physics_ticks_per_second:
		var direct = bearing(scene.get_next_mark().position - boat.position)
		# It holds its tack until it can reach the mark on the other.
		course = direct if absf(direct) > CLOSE_HAULED else CLOSE_HAULED * signf(course)
		var error = angle_difference(bearing(-boat.basis.z), course)
		tilt_stick(JOY_AXIS_LEFT_X, Vector2(clampf(5 * error + boat.angular_velocity.y, -1, 1), 0))
		await ticks(1)
		most_tilt = maxf(most_tilt, tilt_degrees(boat))
		if scene.marks_rounded == 3:
			break
	check_equal(scene.marks_rounded, 3, "the marks that it has rounded")
	check_between(most_tilt, 5, 35, "its greatest heel")

	tilt_stick(JOY_AXIS_LEFT_X, Vector2.ZERO)
	var dropped_at = boat.position
	await hold_key(KEY_SPACE, 0.1)
	await seconds(30)
	check_between(boat.position.distance_to(dropped_at), 0, 25, "its distance from the anchor")
	check_between(boat.linear_velocity.length(), 0, 0.6, "its speed at anchor")
	check_near(scene.get_node("Anchor").position.y, -4.95, 0.3, "the anchor's height")
	await hold_key(KEY_SPACE, 0.1)
	await seconds(13)
	check(not scene.has_node("Anchor") and boat.sail.hoist == 1, "it is under sail again")
