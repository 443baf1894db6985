extends "../support/case.gd"
## Every exported number of every class, set to values that no one should type.

signal mended

const Land = preload("../support/land_case.gd")
const VALUES = [0.0, -1.0, 1e30, INF, -INF, NAN]


func numbers_of(object):
	var is_number = func(property):
		var numeric = property.type in [TYPE_FLOAT, TYPE_INT, TYPE_VECTOR2, TYPE_VECTOR3]
		return numeric and property.usage & PROPERTY_USAGE_STORAGE
	return ClassDB.class_get_property_list(object.get_class(), true).filter(is_number)


func as_type(value, type):
	match type:
		TYPE_INT:
			return int(clampf(value, -1e18, 1e18)) if not is_nan(value) else 7
		TYPE_VECTOR2:
			return Vector2.ONE * value
		TYPE_VECTOR3:
			return Vector3.ONE * value
	return value


## `choose` picks the object to abuse from a boat with a rider, its water and its preset.
func abuse(model, choose):
	var water = add_water({waves = BuoyancyWaves.new()})
	var boat = add_motor_boat({lift_model = model, can_sleep = false})
	var walker = add_walker(Vector3(0, 0.6, 0))
	var object = choose.call(boat, water, walker)
	var properties = numbers_of(object)
	check(not properties.is_empty(), "%s has numbers" % object)
	for property in properties:
		# Each vector's parts are named one by one. The launcher fails a message that is repeated.
		allow_messages([property.name])
		var before = object.get(property.name)
		boat.get_node("Thruster").throttle = 0.2
		for value in VALUES:
			object.set(property.name, as_type(value, property.type))
			await ticks(10)
			check(
				boat.transform.is_finite() and boat.linear_velocity.is_finite(),
				"%s = %s" % [property.name, value]
			)
		object.set(property.name, before)
		boat.get_node("Thruster").throttle = 0.0
		await ticks(2)
		made(
			boat,
			{
				transform = Transform3D(Basis(), Vector3(0, 0.3, 0)),
				mass = 400,
				linear_velocity = Vector3.ZERO,
				angular_velocity = Vector3.ZERO
			}
		)
		made(walker, {position = Vector3(0, 0.65, 0), velocity = Vector3.ZERO})
		mended.emit()
		await seconds(6)
		check_near(raft_draft(boat), 0.06, 0.002, "the draft once %s is mended" % property.name)
	clear()


func test_the_body_with_floaters():
	await abuse(BuoyantBody.LIFT_FLOATERS, func(boat, _water, _walker): return boat)


func test_the_body_with_a_hull():
	await abuse(BuoyantBody.LIFT_HULL, func(boat, _water, _walker): return boat)


func test_the_preset():
	await abuse(BuoyantBody.LIFT_HULL, func(boat, _water, _walker): return boat.drag_preset)


func test_the_water_and_its_waves():
	allow_messages(["crests fold over"])
	await abuse(BuoyantBody.LIFT_HULL, func(_boat, water, _walker): return water)
	await abuse(BuoyantBody.LIFT_HULL, func(_boat, water, _walker): return water.waves)


func test_the_parts_and_the_rider():
	allow_messages(["BoatThruster", "would launch"])
	allow_messages(["BoatRider", "outweighs"])
	await abuse(
		BuoyantBody.LIFT_FLOATERS, func(boat, _water, _walker): return boat.get_node("Thruster")
	)
	await abuse(BuoyantBody.LIFT_HULL, func(boat, _water, _walker): return boat.get_node("Rudder"))
	await abuse(
		BuoyantBody.LIFT_FLOATERS, func(_boat, _water, walker): return walker.get_node("Rider")
	)


func test_the_wake():
	var add_wake = func(boat, _water, _walker): return add(BoatWake.new(), {}, boat)
	await abuse(BuoyantBody.LIFT_FLOATERS, add_wake)


func test_a_sail_an_oar_and_a_line():
	var post = Marker3D.new()
	for part in [BoatSail.new(), BoatOar.new(), BoatLine.new()]:
		var fit = func(boat, water, _walker):
			if part is BoatLine:
				# It is slack, and too light to change the draft.
				add(post, {position = Vector3(0, 0, -5)})
				made(part, {other_end = post.get_path(), length = 9, weight = 0.1})
			# A light air gives a sail's values something to act on.
			water.wind = Vector3(0, 0, 0.5)
			return add(part, {position = Vector3(1, 0.5, 0)}, boat)
		await abuse(BuoyantBody.LIFT_HULL, fit)


func test_a_shelter_and_a_river():
	allow_messages(["BuoyancyRiver"])
	var add_shelter = func(_boat, water, _walker):
		water.waves.wind_speed = 3
		return add(BuoyancyShelter.new(), {size = Vector2(900, 900)})
	await abuse(BuoyantBody.LIFT_HULL, add_shelter)
	var add_river = func(_boat, _water, _walker):
		var curve = Land.curve_through([Vector3(-50, 0, 0), Vector3(50, 0, 0)])
		return add(BuoyancyRiver.new(), {curve = curve, speed = 0.01})
	await abuse(BuoyantBody.LIFT_HULL, add_river)


func test_the_assist():
	var add_assist = func(boat, _water, _walker): return add(BoatAssist.new(), {}, boat)
	await abuse(BuoyantBody.LIFT_HULL, add_assist)


func test_a_compartment_and_its_leak():
	allow_messages(["BoatCompartment", "outside the body's hull"])
	for model in [BuoyantBody.LIFT_FLOATERS, BuoyantBody.LIFT_HULL]:
		await abuse(model, func(boat, _water, _walker): return add_bilge(boat))
	await abuse(
		BuoyantBody.LIFT_HULL,
		func(boat, _water, _walker): return add(BoatLeak.new(), {}, add_bilge(boat))
	)


## It is dry again once the value that filled it is mended.
func add_bilge(boat):
	var bilge = add(BoatCompartment.new(), {name = "Bilge%d" % boat.lift_model}, boat)
	mended.connect(bilge.set.bind("water_volume", 0))
	return bilge
