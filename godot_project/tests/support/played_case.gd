extends "case.gd"
## The base of suites that play a scene with injected input.


func open(path):
	return add(load(path).instantiate())


func press_key(code, pressed = true):
	var event = InputEventKey.new()
	event.physical_keycode = code
	event.pressed = pressed
	Input.parse_input_event(event)


func hold_key(code, duration):
	press_key(code)
	await seconds(duration)
	press_key(code, false)
	await ticks(2)


func tilt_stick(x_axis, value):
	for axis in 2:
		var event = InputEventJoypadMotion.new()
		event.axis = x_axis + axis
		event.axis_value = value[axis]
		Input.parse_input_event(event)


## Steers with the left stick until the player is over the place that `target` returns.
func walk_to(player, target, patience = 12.0):
	var way = Vector2.INF
	for i in roundi(patience * Engine.physics_ticks_per_second):
		var local = player.to_local(target.call())
		way = Vector2(local.x, local.z)
		if way.length() < 0.08:
			break
		tilt_stick(JOY_AXIS_LEFT_X, way.normalized() * clampf(way.length() * 2, 0.4, 1))
		await ticks(1)
	tilt_stick(JOY_AXIS_LEFT_X, Vector2.ZERO)
	await ticks(2)
	check(way.length() < 0.08, "the player at %s reaches %s" % [player.position, target.call()])
