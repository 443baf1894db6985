extends "../support/case.gd"
## Times a fleet with wakes and without, in milliseconds a tick.

const CHOPPY = preload("res://addons/buoyancy/waves/choppy.tres")
const ROUNDS = 6
const TICKS = 120
## Metres, and m/s.
const SPACING = 9.0
const SPEED = 10.0
## For each case: the boats, whether they have wakes, and the crates that float in their way.
const CASES = {
	fleet_8 = [8, false, 0],
	wakes_8 = [8, true, 0],
	fleet_64 = [64, false, 0],
	wakes_64 = [64, true, 0],
	fleet_crates = [8, false, 200],
	wakes_crates = [8, true, 200],
}


func time_all():
	var results = {}
	for i in ROUNDS:
		for case in CASES:
			results.get_or_add(case, []).append(await callv("time", CASES[case]))
			clear()
	return results


## The boats run in two files, so that all but the first are in other boats' wakes.
func time(count, has_wakes, crates):
	add_water({waves = CHOPPY})
	var boats = []
	for i in count:
		var body = made(
			BuoyantBody.new(), {lift_model = BuoyantBody.LIFT_HULL, hull_mesh = ^"Model"}
		)
		var model = made(SphereMesh.new(), {radial_segments = 24, rings = 12})
		add(MeshInstance3D.new(), {name = "Model", mesh = model, scale = Vector3(1.8, 1, 5)}, body)
		add_shape(body, box(Vector3(1.8, 1, 5)))
		add(BoatThruster.new(), {position = Vector3(0, -0.5, 1), throttle = 0.1}, body)
		if has_wakes:
			add(BoatWake.new(), {}, body)
		boats.append(add(body, {mass = 900, position = Vector3(3 * (i % 2), 0, SPACING * i)}))
	await drive(boats, 1000)
	for i in crates:
		var place = boats[0].position + Vector3(-3 - 1.5 * (i % 5), 0, 0.6 * i)
		var crate = make_body(Vector3.ONE, corners(0.3, -0.3, 0.3))
		add(crate, {mass = 200, rest_depth = 0.1, position = place})
	await drive(boats, 10)
	var start = Time.get_ticks_usec()
	await drive(boats, TICKS)
	return (Time.get_ticks_usec() - start) / (1000.0 * TICKS)


func drive(boats, count):
	for i in count:
		for boat in boats:
			boat.linear_velocity = Vector3(0, boat.linear_velocity.y, -SPEED)
			boat.angular_velocity = (
				boat.basis.z.cross(Vector3.BACK) + boat.basis.y.cross(Vector3.UP)
			)
		await ticks(1)
