extends "../support/ship_case.gd"
## Times 300 open ships and 1,000 crates, in milliseconds a tick.

const CHOPPY = preload("res://addons/buoyancy/waves/choppy.tres")
const ROUNDS = 4
const TICKS = 64
## Metres.
const SPACING = 20.0
## For each case: whether there are ships, the kind of crate, and its metres from a ship's middle.
const CASES = {
	ships = [true, "", 0],
	crates_alone = [false, "floaters", 4],
	crates_alongside = [true, "floaters", 4],
	plain_cargo = [true, "mask", 0],
	floater_cargo = [true, "floaters", 0],
}


func time_all():
	var results = {}
	for i in ROUNDS:
		for case in CASES:
			results.get_or_add(case, []).append(await callv("time", CASES[case]))
			clear()
	return results


func time(has_ships, kind, offset):
	add_water({waves = CHOPPY})
	var places = range(300).map(
		func(i): return Vector3(SPACING * (i % 20), 0, SPACING * floori(i / 20.0))
	)
	for place in places if has_ships else []:
		add_ship({position = place})
	for i in 1000 if kind else 0:
		var origin = places[i % 300] + Vector3(offset, 0, 0)
		add_cargo({transform = Transform3D(Basis(), origin)}, kind, 2.0 * floori(i / 300.0) - 3)
	await ticks(180)
	var samples = []
	for i in 3:
		var start = Time.get_ticks_usec()
		await ticks(TICKS)
		samples.append((Time.get_ticks_usec() - start) / (1000.0 * TICKS))
	return samples.min()
