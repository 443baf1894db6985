extends "../support/case.gd"
## Times 50 boats with eight parts of one kind each, in microseconds a part and tick.

const BOATS = 50
const PARTS = 8
const ROUNDS = 12
const TICKS = 128
## A "rudder" is there to compare with. A "swung_sail" has a child to move.
const KINDS = ["no_part", "rudder", "sail", "swung_sail", "oar", "line"]


func time_all():
	var results = {}
	for i in ROUNDS:
		for kind in KINDS:
			results.get_or_add(kind, []).append(await time(kind))
			clear()
	return results


func time(kind):
	add_water({wind = Vector3(3, 0, 0), gustiness = 0.5, current = Vector3(0, 0, 0.3)})
	add_block(Vector3(2000, 1, 2000), Vector3(0, -4.5, 0))
	for i in BOATS:
		var boat = add_motor_boat({position = berth(0.25), can_sleep = false, collision_layer = 2})
		for index in PARTS if kind != "no_part" else 0:
			var outward = Vector3.RIGHT.rotated(Vector3.UP, TAU * (index + 0.5) / PARTS)
			add_part(kind, boat, outward)
	await ticks(60)
	var samples = []
	for i in 5:
		var start = Time.get_ticks_usec()
		await ticks(TICKS)
		samples.append((Time.get_ticks_usec() - start) / float(TICKS * BOATS * PARTS))
	return samples.min()


## Each is at work: the sails draw in gusts, the oars row, and the chains lie partly on the ground.
func add_part(kind, boat, outward):
	match kind:
		"rudder":
			add(BoatRudder.new(), {position = outward + Vector3.DOWN, angle = 0.2}, boat)
		"sail", "swung_sail":
			var sail = add(BoatSail.new(), {position = outward + Vector3.UP, area = 0.5}, boat)
			if kind == "swung_sail":
				add(Node3D.new(), {}, sail)
		"oar":
			add(BoatOar.new(), {position = outward, effort = 0.3}, boat)
		"line":
			var place = boat.position + 12 * outward + 4.25 * Vector3.DOWN
			var anchor = add(Marker3D.new(), {position = place})
			var chain = {other_end = anchor.get_path(), length = 13, weight = 10}
			add(BoatLine.new(), chain.merged({position = outward}), boat)
