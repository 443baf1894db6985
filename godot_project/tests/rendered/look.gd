extends "../support/rendered_case.gd"
## Whitecaps, foam, spray and light on the built-in surface.


func test_whitecaps_follow_monahans_law_and_a_boat_leaves_foam_and_spray():
	var view = add_view(160)
	var camera = add_overhead_camera(view, Vector3(0, 30, 0), 400)
	made(camera, {environment = white_light(), far = 60})
	var water = add_water({waves = BuoyancyWaves.new(), color = Color(0, 0.24, 0.33)})
	for row in [[2.0, 0], [10.0, 0], [20.0, 0], [20.0, 5000]]:
		made(water.waves, {wind_speed = row[0], wind_fetch = row[1]})
		camera.size = row[0] * row[0] * (0.3 if row[1] else 2.0)
		var cover = 0.0
		for i in 3:
			water.time = 1000.0 * i
			cover += whiteness(colors_of(await capture(view))) / 3
		var expected = 3.84e-6 * pow(row[0], 3.41)
		check_near(cover, expected, 0.3 * expected + 0.001, "the whitecaps of %s" % [row])
	await check_lingering_and_streaks(water, view, camera)
	water.foam = 0
	check_between(whiteness(colors_of(await capture(view))), 0, 0.001, "those with no foam")
	camera.size = 40
	await check_boat(made(water, {waves = null, foam = 1}), view)


func check_lingering_and_streaks(water, view, camera):
	made(water.waves, {wind_speed = 20, wind_fetch = 0})
	camera.size = 400
	var pictures = []
	for time in [0, 2, 300]:
		water.time = time
		pictures.append(colors_of(await capture(view)).map(func(color): return whiteness([color])))
	# Real whitecaps take more than 2 s to fade to 1 / e.
	check_between(correlation(pictures[0], pictures[1]), 0.37, 1, "what is left after 2 s")
	check_near(correlation(pictures[0], pictures[2]), 0.0, 0.15, "what is left after 5 minutes")

	# From nearer, the thin foam between the caps. The wind blows along X.
	camera.size = 80
	var thin = colors_of(await capture(view)).map(func(color): return minf(whiteness([color]), 0.1))
	var change = func(step): return 1.0 - correlation(thin.slice(step), thin.slice(0, -step))
	var ratio = change.call(view.size.x) / change.call(1)
	check_between(ratio, 1.25, INF, "how much faster it changes across the wind than along it")


func correlation(first, second):
	var sums = Vector2.ZERO
	var products = Vector3.ZERO
	for i in first.size():
		sums += Vector2(first[i], second[i])
		products += Vector3(first[i] * first[i], second[i] * second[i], first[i] * second[i])
	var spread = (
		products - Vector3(sums.x * sums.x, sums.y * sums.y, sums.x * sums.y) / first.size()
	)
	return spread.z / sqrt(spread.x * spread.y)


## It runs up the middle of the picture, at 4 pixels to the metre.
func check_boat(water, view):
	view.render_target_update_mode = SubViewport.UPDATE_DISABLED
	var boat = add_raft({name = "Boat", freeze = true, position = Vector3(0, 0.2, 30)})
	var wake = add(BoatWake.new(), {}, boat)
	add_raft({position = Vector3(14, 12, 14)})
	await tow(boat, Vector3(0, 0, -10), 4.3)
	Engine.time_scale = 0
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var with_spray = await capture(view)
	wake.hide()
	var image = await capture(view)
	var white_in = func(rect): return whiteness(colors_of(image, rect))
	var fresh = white_in.call(Rect2i(76, 38, 8, 20))
	check_between(fresh, 0.3, 1, "the foam just astern")
	check_between(white_in.call(Rect2i(76, 130, 8, 30)), 0.05, 0.8 * fresh, "that of 3 s ago")
	check_between(white_in.call(Rect2i(90, 130, 6, 30)), 0.02, 1, "that which has spread")
	check_between(white_in.call(Rect2i(84, 22, 1, 8)), 0.2, 1, "that along the hull")
	check_between(white_in.call(Rect2i(0, 0, 55, 160)), 0, 0.001, "that far to one side")
	var beside = Rect2i(86, 20, 12, 30)
	var spray = whiteness(colors_of(with_spray, beside)) - white_in.call(beside)
	check_between(spray, 0.03, 1, "the spray beside it")

	var around = colors_of(image, Rect2i(146, 126, 12, 20)).map(func(color): return color.g)
	check_between(around.max() - around.min(), 0.02, 1, "the contrast of a fallen raft's rings")
	check_equal(water.get_water_height(Vector3(17.5, 0, 14)), 0.0, "their height")


func test_light_clarity_and_a_missing_depth_texture():
	var view = add_view(96)
	var camera = add_overhead_camera(view, Vector3(0, 3, 0), 4)
	made(camera, {environment = white_light(), projection = Camera3D.PROJECTION_PERSPECTIVE})
	var water = add_water()
	Engine.time_scale = 0

	# The light, the eye and the mirrored ray are all in line.
	var lamp = add(OmniLight3D.new(), {omni_range = 10}, camera)
	for row in [[0.0, 0, 0.2], [2.0, 0.4, 1]]:
		lamp.light_specular = row[0]
		var lit = colors_of(await capture(view))
		var brightest = lit.map(func(color): return color.r).max()
		check_between(brightest, row[1], row[2], "the glint at a Specular of %s" % row[0])
		check_between(whiteness(lit), 0, 0.01, "the white of the whole picture")
	lamp.free()

	var bottom = add_marker(Vector3(0, -2, 0), 50)
	var reds = []
	for clarity in [0.5, 20.0]:
		water.clarity = clarity
		reds.append(whiteness(colors_of(await capture(view))))
	check(reds[0] < 0.01 and reds[1] > 0.5, "clarity shows the bottom: %s" % [reds])

	water.clarity = 1.6
	bottom.hide()
	var deep = colors_of(await capture(view))
	made(bottom, {visible = true, position = Vector3(0, -0.5, 0)})
	water.material = shader_material(spoiled_source())
	var colors = colors_of(await capture(view))
	var misses = range(colors.size()).map(
		func(i): return absf(colors[i].r - deep[i].r) + absf(colors[i].g - deep[i].g)
	)
	check_between(misses.max(), 0, 0.02, "its difference from deep water, with no depths")

	bottom.free()
	made(water, {waves = made(BuoyancyWaves.new(), {wind_speed = 8}), foam = 0})
	made(camera, {far = 4000, fov = 4, rotation = Vector3(-0.035, 0, 0)})
	view.size = Vector2i(1200, 24)
	var specks = 0
	for i in 3:
		water.time = 7.0 * i
		specks += colors_of(await capture(view)).filter(is_underside).size()
	check_equal(specks, 0, "the specks of the sea's underside below the horizon")


## The shader with a depth texture that is all 0 on the left and all 1 on the right, and with a
## yellow underside.
func spoiled_source():
	var source = water_source()
	for row in [
		["textureLod(screen_depth, uv, 0.0).r", "step(0.5, uv.x)"],
		[
			"buoyancy_to_engine(through)",
			"FRONT_FACING ? buoyancy_to_engine(through) : vec3(1, 1, 0)"
		],
	]:
		check(row[0] in source, "the shader has %s" % row[0])
		source = source.replace(row[0], row[1])
	return source


func is_underside(color):
	return color.r > 0.9 and color.g > 0.9
