extends "../support/case.gd"
## Bodies that a game holds still, and then lets go.

const HOLDS = {
	frozen = [{freeze = true}, {freeze = false}],
	locked = [{lock_rotation = true}, {lock_rotation = false}],
	roll_locked = [{axis_lock_angular_z = true}, {axis_lock_angular_z = false}],
	disabled = [{process_mode = PROCESS_MODE_DISABLED}, {process_mode = PROCESS_MODE_INHERIT}],
}


func add_assisted_boat(lift_model):
	var boat = add_motor_boat({lift_model = lift_model})
	add(BoatAssist.new(), {}, boat)
	return boat


func add_light_hull(at):
	return add_hull([box(Vector3(1, 0.3, 1))], {mass = 2, position = at})


## The engines report a false inertia while a body is held, and Godot Physics for one step more.
func test_a_body_that_was_held_rolls_like_one_that_was_not():
	add_level()
	var kinds = {
		assisted_floaters = add_assisted_boat.bind(BuoyantBody.LIFT_FLOATERS),
		assisted_hull = add_assisted_boat.bind(BuoyantBody.LIFT_HULL),
		raft = add_raft,
		light_hull = add_light_hull.bind(Vector3(0, 0.148, 0)),
	}
	for kind in kinds:
		var free_spin = await spin_after(kinds[kind].call(), [{}, {}], 20, 0)
		check(free_spin > 0.5, "a heeled %s rolls back" % kind)
		for hold in HOLDS:
			for timing in [[20, 0], [20, 20], [0, 20]]:
				var spin = await spin_after(kinds[kind].call(), HOLDS[hold], timing[0], timing[1])
				var what = "the spin of %s, %s at %s" % [kind, hold, timing]
				check_near(spin, free_spin, 0.1 * free_spin, what)


## The fastest roll of a body that is held for `duration` ticks from `start`, and let go heeled.
func spin_after(body, hold, start, duration):
	body.disable_mode = CollisionObject3D.DISABLE_MODE_MAKE_STATIC
	await ticks(start)
	made(body, hold[0])
	await ticks(duration)
	body.rotation.z = 0.6
	made(body, hold[1])
	var spin = await peak(0.5, func(): return body.angular_velocity.length())
	body.free()
	return spin


## Its last force was sized for the water that it carried, and Godot Physics keeps that for later.
func test_a_light_body_that_is_picked_up_in_mid_tick_is_not_launched():
	add_level()
	var hand = add(Node3D.new())
	for row in [
		[HOLDS.frozen, self], [HOLDS.disabled, self], [HOLDS.frozen, hand], [[{}, {}], hand]
	]:
		var body = add_light_hull(Vector3(0, -3, 0))
		await ticks(5)
		var pick_up = func():
			made(body, row[0][0]).position.y = 5
			body.linear_velocity = Vector3.ZERO
			if row[1] == hand:
				body.reparent(hand)
		pick_up.call_deferred()
		await ticks(3)
		# As for a bucket that is emptied. It overwrites the mass in the physics server.
		body.mass = 1.5
		made(body, row[0][1])
		var speed = await peak(0.1, func(): return body.linear_velocity.length())
		# A fall alone would give it 1 to 1.5 m/s.
		check_between(speed, 0.3, 2, "its speed after %s" % [row])
		body.free()
