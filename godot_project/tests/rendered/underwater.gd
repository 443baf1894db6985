extends "../support/rendered_case.gd"
## The view from below, in two viewports that share a world.

const PIXELS = 48


func add_eye(at):
	var settings = {position = at, environment = white_light()}
	return add(Camera3D.new(), settings, add_view(PIXELS))


func look(camera):
	return await capture(camera.get_parent())


## Every row of a column that shows the bare backdrop.
func dry_rows(image, column):
	return colors_of(image, Rect2i(column, 0, 1, PIXELS)).filter(is_marker).size()


func test_each_camera_gets_its_own_fog_waterline_and_dry_hull():
	var water = add_water({size = Vector2(60, 60), clarity = 3})
	var diver = add_eye(Vector3(0, -2, 0))
	var sailor = add_eye(Vector3(0, 2, 0))
	var under = []
	water.camera_submerged.connect(under.append)
	Engine.time_scale = 0
	check(is_marker((await look(diver)).get_pixel(24, 40)), "it is off by default")

	water.underwater_view = true
	var environment = diver.environment
	var settings = var_to_bytes_with_objects(environment)
	diver.rotation.x = -PI / 2
	var reds = []
	for depth in [2.5, 5, 12]:
		var marker = add_marker(Vector3(0, -depth, 0), 50)
		var colors = colors_of(await look(diver))
		reds.append(whiteness(colors))
		marker.free()
	check(0.8 > reds[0] and reds[0] > reds[1] and reds[1] > reds[2], "red fades: %s" % [reds])
	var sky = 24 + 24 * (2.0 / 30) / tan(deg_to_rad(37.5))
	check_near(dry_rows(await look(sailor), 24), sky, 1, "the other camera's rows of sky")
	check_equal(under, [diver], "the cameras that went under")
	check(
		diver.environment == environment and var_to_bytes_with_objects(environment) == settings,
		"the Environment is as it was"
	)

	await check_caustics(diver)
	await check_horizon(water, diver)

	diver.rotation.x = PI / 2
	diver.fov = 110
	var image = await look(diver)
	check(image.get_pixel(24, 24).r > 0.5, "the sky shows overhead")
	check(image.get_pixel(0, 0).r < 0.2, "and not past the critical angle of 49°")
	diver.get_parent().free()
	await check_waterline(water, sailor)
	await check_dry_hull(water, sailor, under)


func check_caustics(camera):
	var bottom = add_marker(Vector3(0, -4, 0), 50)
	var sun = add(DirectionalLight3D.new(), {rotation = Vector3(-PI / 2, 0, 0)})
	for row in [[true, 0.1, 1], [false, 0, 0.08]]:
		sun.visible = row[0]
		var blues = colors_of(await look(camera), Rect2i(12, 12, 24, 24)).map(
			func(color): return color.b
		)
		check_between(
			blues.max() - blues.min(), row[1], row[2], "the caustics, with a sun %s" % row[0]
		)
	bottom.free()


## Neither the far waves nor the Environment's fog show through the haze.
func check_horizon(water, camera):
	made(water, {size = Vector2.ZERO, waves = made(BuoyancyWaves.new(), {wind_speed = 10})})
	made(camera.environment, {fog_enabled = true, fog_light_color = Color.RED, fog_density = 0.05})
	made(camera, {rotation = Vector3.ZERO, fov = 3})
	var reds = colors_of(await look(camera)).map(func(color): return color.r)
	check_between(reds.max(), 0, 0.1, "the red on the horizon")
	made(water, {size = Vector2(60, 60), waves = null})
	camera.environment.fog_enabled = false


## The lens is 0.2 m high, and looks along a crest from half way up its side.
func check_waterline(water, camera):
	water.waves = make_waves([[10.0, 0.4, Vector2.RIGHT, 0.0, PI / 2]])
	water.time = 0
	made(camera, {position = Vector3.ZERO, fov = 90, near = 0.1, rotation = Vector3(0.3, 0, 0)})
	camera.position -= camera.basis * Vector3(0, 0, -0.1)
	var image = await look(camera)
	for column in [4, 43]:
		var aside = (column + 0.5 - 24) / 24 * 0.1
		var rise = water.get_water_height(Vector3(aside, 0, 0)) / cos(0.3)
		check_near(
			dry_rows(image, column), 24 - 240 * rise, 1.5, "the dry rows of column %d" % column
		)
	water.waves = null


func check_dry_hull(water, camera, under):
	water.underwater_view = false
	var boat = add_hull(dinghy_planks(), {freeze = true, position = Vector3(0, -0.4, 0)})
	made(camera, {position = Vector3(0, -0.2, 0), rotation = Vector3(-PI / 2, 0, 0), near = 0.05})
	await frames(3)
	under.clear()
	water.underwater_view = true
	check_equal(dry_rows(await look(camera), 24), 0, "the dry rows through a glass bottom")
	add_marker(Vector3(0, 0.01, 0), 1.4, boat)
	check_equal(dry_rows(await look(camera), 24), PIXELS, "the dry rows inside a hull")
	check_equal(under, [], "the cameras that went under")
	boat.position.x = 2
	check_equal(dry_rows(await look(camera), 24), 0, "the dry rows beside it")
	check_equal(under, [camera], "the cameras that went under")
	await check_flooded_hull(boat, camera, under)


## The camera is 0.2 m above the boat's keel, and looks at its floor.
func check_flooded_hull(boat, camera, under):
	boat.position.x = 0
	var hold = add(BoatCompartment.new(), {size = Vector3(0, 0, 1)}, boat)
	camera.fov = 60
	under.clear()
	# Bodies need time to pass in order to have ticks.
	Engine.time_scale = 1
	hold.water_volume = 1.5 * 0.1
	await ticks(2)
	check_equal(dry_rows(await look(camera), 24), 0, "the dry rows above a compartment's water")
	camera.position.z = 0.5
	check_near(dry_rows(await look(camera), 24), PIXELS / 2.0, 1, "those over its bulkhead")
	camera.position.z = 0
	hold.hide()
	check_equal(dry_rows(await look(camera), 24), PIXELS, "those with the water hidden")
	check_equal(under, [], "the cameras that went under")
	hold.water_volume = 1.5 * 0.35
	await ticks(2)
	check_equal(dry_rows(await look(camera), 24), 0, "the dry rows under its water")
	check_equal(under, [camera], "the cameras that went under that")
