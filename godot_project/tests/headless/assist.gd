extends "../support/hull_case.gd"
## BoatAssist, on a jet ski of 3 m with either lift model.

const MODELS = [BuoyantBody.LIFT_FLOATERS, BuoyantBody.LIFT_HULL]
const FULL = {upright = 1, bank = 1, air_control = 1}


func add_jet_ski(model, assist = FULL, properties = {}):
	var settings = {lift_model = model, mass = 250, rest_depth = 0.15}.merged(properties)
	if model == BuoyantBody.LIFT_FLOATERS:
		settings.drag_preset = BuoyancyDragPreset.builtin("boat")
	var ski = add_boat(prism(3), 0.2, 0.18, settings)
	for point in corners(0.35, 0.05, 0.8):
		var marker = add(Marker3D.new(), {position = point + Vector3(0, 0, 0.2)}, ski)
		ski.floaters += [ski.get_path_to(marker)]
	add_outboard(ski, {max_thrust = 6 * ski.mass})
	add(BoatAssist.new(), {name = "Assist"}.merged(assist), ski)
	return ski


func test_a_jet_ski_jumps_waves_for_ten_minutes_and_stays_upright():
	add_water({waves = made(BuoyancyWaves.new(), {wind_speed = 8})})
	var skis = MODELS.map(add_jet_ski)
	var jumps = skis.map(record_signals)
	var tilt = 0.0
	for leg in 60:
		for ski in skis:
			ski.get_node("Outboard").rotation.y = [0, 0.2, 0, -0.2][leg % 4]
		tilt = maxf(tilt, await peak(10, func(): return skis.map(tilt_degrees).max()))
	check_between(tilt, 10, 70, "the greatest tilt")
	for heard in jumps:
		check_between(heard.count("exited"), 30, 3000, "the jumps")


func test_it_comes_upright_from_any_pose_and_then_sleeps():
	add_level()
	for model in MODELS:
		for turn in [Vector3(0, 0, PI), Vector3(PI, 0, 0), Vector3(1.5, 1, 0), Vector3(0, 2, -2)]:
			var ski = add_jet_ski(model, FULL, {rotation = turn})
			ski.get_node("Outboard").throttle = 0
			await seconds(4)
			check_between(tilt_degrees(ski), 0, 20, "its tilt after %s" % turn)
			ski.free()
	var raft = add_raft({lift_model = BuoyantBody.LIFT_HULL, rotation = Vector3(0, 0, PI)})
	await seconds(3)
	check(raft.sleeping, "a raft sleeps upside down")
	add(BoatAssist.new(), {}, raft)
	await seconds(90)
	check(raft.sleeping and tilt_degrees(raft) < 0.1, "with an assist it sleeps upright")


func test_it_leans_into_a_turn_to_either_side():
	add_level()
	for model in MODELS:
		for side in [-1, 1]:
			var leans = []
			for bank in [0, 1]:
				var ski = add_jet_ski(model, {upright = 1, bank = bank})
				await seconds(5)
				ski.get_node("Outboard").rotation.y = 0.15 * side
				await seconds(8)
				leans.append(side * heel_degrees(ski))
				ski.free()
			check_between(leans[1], maxf(leans[0] + 3, 15), 45, "its lean, over %s" % leans[0])


func test_an_outboard_or_a_rudder_steers_it_in_the_air():
	add_level()
	# Air control, the outboard's and the rudder's angle, and the radians a second to starboard.
	for row in [[1, 0.6, 0, 1.5], [1, 0, -0.6, -1.5], [0.5, 0.6, 0, 0.75], [0, 0.6, 0, 0.0]]:
		var pose = {position = Vector3(0, 30, 0), rotation = Vector3(0.3, 0, 0)}
		var ski = add_jet_ski(BuoyantBody.LIFT_HULL, {air_control = row[0], bank = 0}, pose)
		ski.get_node("Outboard").rotation.y = row[1]
		add(BoatRudder.new(), {angle = row[2], position = Vector3(0, 0, 1.5)}, ski)
		await seconds(2)
		check_near(-ski.angular_velocity.y, row[3], 0.1, "its rate of turn")
		check_near(tilt_degrees(ski), 0.0 if row[0] else rad_to_deg(0.3), 4, "its tilt")
		ski.free()


func test_with_nothing_to_correct_it_changes_nothing():
	add_water({waves = preload("res://addons/buoyancy/waves/calm.tres")})
	var rafts = [add_raft({collision_mask = 0}), add_raft({collision_mask = 0})]
	add(BoatAssist.new(), FULL.merged({bank = 0}, true), rafts[1])
	await seconds(10)
	check_near(rafts[1].basis.y, rafts[0].basis.y, 1e-4, "the way that it is tilted")


func test_without_a_body_it_warns_once():
	expect_message(["BoatAssist", "no body above it", "Make it a child"])
	add(BoatAssist.new())
	await ticks(10)
