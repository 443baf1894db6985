extends "../support/rendered_case.gd"
## Shelters, shores and rivers are drawn as they are felt.

const Land = preload("../support/land_case.gd")
const PIXELS = 64
## Spreads heights from -4 to 4 m over eight-bit channels: red coarse, green a 16-tooth saw.
const HEIGHTS = """
uniform float span;
void fragment() {
	float share = clamp(buoyancy_height((UV - 0.5) * span) / 8.0 + 0.5, 0.0, 0.999);
	COLOR = vec4(floor(share * 16.0) / 15.0, fract(share * 16.0), 0.0, 1.0);
}
"""


func add_coast():
	var island = add(Land.island(), {position = Vector3(-20, 0, 3)})
	var water = add_water({waves = Land.STORM, seabed = island.get_path(), time = 864000.0})
	for i in 100:
		var place = Vector3(45 + 30 * (i % 10), 0, 30 * floori(i / 10.0) - 40)
		var shelter = {
			position = place, size = Vector2(9, 5), falloff = 12, wave_scale = 0.4 * (i % 4)
		}
		add(BuoyancyShelter.new(), shelter).rotation.y = i
	await water.seabed_updated
	# The clock stands still, so that the picture and the queries are of one moment.
	Engine.time_scale = 0
	return water


func add_bend():
	var curve = Land.curve_through([Vector3(-8, 2, -9), Vector3(0, 1, 0), Vector3(1, 0.5, 12)])
	curve.set_point_in(1, Vector3(-2, 0.2, -4))
	curve.set_point_out(1, Vector3(2, -0.2, 4))
	return add(BuoyancyRiver.new(), {curve = curve, width = 5, position = Vector3(1, -0.5, 0)})


func place_of(x, y, span):
	return Vector3((x + 0.5) / PIXELS - 0.5, 0, (y + 0.5) / PIXELS - 0.5) * span


## Seen from above, the surface must hide pins that end `gap` under it, and no others.
func count_wrong_pins(water, view, center, gap):
	var pins = {}
	for i in 225:
		var pixel = Vector2i(4 + i % 15 * 4, 4 + floori(i / 15.0) * 4)
		var place = center + place_of(pixel.x, pixel.y, 8.0)
		place.y = water.get_water_height(place)
		if water.is_point_submerged(place + Vector3.DOWN * 0.1):
			pins[pixel] = [
				add_marker(place + Vector3.UP * (gap if i % 2 else -gap), 0.05), i % 2 == 1
			]
	var image = await capture(view)
	check(pins.size() > 100, "most pins are in the water")
	pins.values().map(func(pin): pin[0].free())
	return (
		pins.keys().filter(func(at): return is_marker(image.get_pixelv(at)) != pins[at][1]).size()
	)


func black_surface(defines = ""):
	var source = water_source().substr(0, water_source().find("void fragment()"))
	var fragment = "void fragment() { ALBEDO = vec3(0.0); SPECULAR = 0.0; }"
	return shader_material(defines + source + fragment)


func test_the_include_and_the_surface_give_the_cpus_heights():
	var material = shader_material("shader_type canvas_item;\n" + INCLUDE + HEIGHTS)
	var view = add_view(PIXELS)
	add(ColorRect.new(), {size = Vector2(PIXELS, PIXELS), material = material}, view)
	var sea = made(await add_coast(), {material = material, visible = false})
	var river = made(add_bend(), {visible = false})
	for water in [sea, river]:
		var span = 200.0 if water == sea else 24.0
		material.set_shader_parameter("span", span)
		sea.material = null
		water.material = material
		var image = await capture(view)
		var worst = 0.0
		for i in PIXELS * PIXELS:
			var place = place_of(i % PIXELS, floori(i / float(PIXELS)), span)
			var color = image.get_pixel(i % PIXELS, floori(i / float(PIXELS)))
			var drawn = ((roundf(color.r * 15) + color.g) / 16 - 0.5) * 8
			place.y = water.get_water_height(place)
			var is_wet = water.is_point_submerged(place + Vector3.DOWN * 0.1)
			worst = maxf(worst, absf(drawn - (place.y if is_wet else -4.0)))
		check_between(worst, 0, 0.005, "the greatest gap on a " + water.get_class())

	view.get_child(0).free()
	river.position.y = 30
	made(river, {material = black_surface("#define BUOYANCY_RIVER\n"), visible = true})
	made(sea, {material = black_surface(), visible = true})
	# In the surf, at the edge of a shelter, and on the river.
	for center in [Vector3(25, 0, 10), Vector3(75, 0, -30), Vector3(1, 31, 0)]:
		var camera = add_overhead_camera(view, center + Vector3.UP * 5, 8.0)
		var water = river if center.y > 0 else sea
		check_equal(
			await count_wrong_pins(water, view, center, 0.01), 0, "wrong pins at %s" % center
		)
		camera.free()


## The ground must show nowhere between the banks: at a tributary, at a corner or at a fork.
func check_joins(view, camera):
	add_marker(Vector3(500, 7, 0), 200)
	var lines = [[-60, 0, 0, 0, 10], [-12, 40, -12, 0, 5], [0, 0, 50, 30, 8], [0, 0, 50, -30, 8]]
	lines += [[-60, 60, 0, 60, 10], [0, 60, 40, 100, 10]]
	var rivers = []
	for line in lines:
		var ends = [0, 2].map(
			func(i): return Vector3(500 + line[i], 9 - 0.002 * line[i], line[i + 1])
		)
		rivers.append(add(BuoyancyRiver.new(), {curve = Land.curve_through(ends), width = line[4]}))
	made(rivers[1], {speed = 1, position = Vector3.UP * 0.01})
	camera.size = 32.0
	for z in [0, 60]:
		camera.position = Vector3(498, 15, z)
		var image = await capture(view)
		var holes = 0
		for i in PIXELS * PIXELS:
			var pixel = Vector2i(i % PIXELS, floori(i / float(PIXELS)))
			var place = Vector3(498, 8.5, z) + place_of(pixel.x, pixel.y, 32.0)
			var is_wet = rivers.any(func(river): return river.is_point_submerged(place))
			var is_in_wedge = place.distance_to(Vector3(500, 8.5, 60)) < 4
			var color = image.get_pixelv(pixel)
			holes += int((is_wet or is_in_wedge) and color.r > color.g + 0.6)
		check_between(holes, 0, 4, "the pixels of ground at z = %d" % z)


func test_surf_and_rapids_are_white_shallows_are_pale_and_joins_have_no_edge():
	var view = add_view(PIXELS)
	var camera = made(add_overhead_camera(view, Vector3.ZERO, 6.0), {environment = white_light()})
	var look_at = func(x, z):
		camera.position = Vector3(x, 12, z)
		return colors_of(await capture(view))
	var greenness = func(colors): return colors.reduce(func(sum, color): return sum + color.g, 0.0)
	var water = add_water({waves = Land.swell(0.9), seabed = add(Land.island()).get_path()})
	await water.seabed_updated
	Engine.time_scale = 0
	camera.size = 30.0
	for x in [-35, 35]:
		# At two moments half a period apart, so that one has a breaker in view.
		water.time = 0
		var colors = await look_at.call(x, 0)
		water.time = 4
		colors += await look_at.call(x, 0)
		check_between(whiteness(colors), 0.05, 0.6, "the surf at x = %d" % x)
	check_between(whiteness(await look_at.call(300, 0)), 0, 0.02, "the foam on the open sea")

	camera.size = 6.0
	water.waves = null
	var shallows = greenness.call(await look_at.call(35, 0))
	var paling = shallows / greenness.call(await look_at.call(300, 0))
	check_between(paling, 1.2, 3, "the shallows' green over that of deep water")

	water.seabed = ^""
	var points = [Vector3(0, 8, 0), Vector3(40, 7.95, 0), Vector3(60, 0.2, 0), Vector3(200, 0, 0)]
	add(
		BuoyancyRiver.new(),
		{curve = Land.curve_through(points), color = Color(0, 0.6, 0), speed = 1}
	)
	check_between(whiteness(await look_at.call(20, 0)), 0, 0.05, "the foam on a slow stretch")
	check_between(whiteness(await look_at.call(50, 0)), 0.3, 1, "the foam on rapids")
	var greens = []
	for x in [190, 207.5, 225]:
		greens.append(greenness.call(await look_at.call(x, 0)))
	var share = inverse_lerp(greens[2], greens[0], greens[1])
	check_between(share, 0.15, 0.7, "the river's share of the colour half way through its plume")
	await check_joins(view, camera)
