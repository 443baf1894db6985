extends "../support/rendered_case.gd"
## What is drawn is what is felt.

const SPAN = 16.0
const PIXELS = 64
## Spreads heights from -2 to 2 m over eight-bit channels: red coarse, green a 16-tooth saw.
const ENCODE = """
vec3 encode(float height) {
	float share = height / 4.0 + 0.5;
	return vec3(floor(share * 16.0) / 15.0, fract(share * 16.0), 0.0);
}
"""
## Its uniforms have names that a local of the include might have had.
const OWN_SHADER = """
uniform float amplitude;
uniform float point;
uniform float sum;
void fragment() {
	COLOR = vec4(encode(buoyancy_height(vec2(100.0, -40.0) + (UV - 0.5) * 16.0)), 1.0);
}
"""


func add_sea(properties = {}):
	var waves = make_waves(
		[[9.0, 0.35, Vector2(1, 0.4), 1.0, 0.5], [4.0, 0.1, Vector2(-0.3, 1), 0.8, 0]]
	)
	waves.wind_speed = 4
	var water = add_water(properties.merged({waves = waves}))
	# The clock stands still, so that the picture and the queries are of one moment.
	Engine.time_scale = 0
	await frames(3)
	return water


## Leaves a wake that ends 10 m past `center` in a turn, and a ripple, and stops the clock.
func disturb(water, center):
	Engine.time_scale = 1
	var boat = add_raft({mass = 900, freeze = true, position = center + Vector3(-14, 0.15, 0)})
	boat.position.y += water.position.y
	boat.rotation.y = -PI / 2
	add(BoatWake.new(), {spray = 0}, boat)
	water.add_ripple(center + Vector3(-3, 0, 3), 2.0, 0.4)
	for i in 12:
		await tow(boat, Vector3(4, 0, 0).rotated(Vector3.UP, 0.03 * (i - 6)), 0.5)
	Engine.time_scale = 0
	await frames(3)


func place_of(x, y, center):
	var offset = (Vector2(x + 0.5, y + 0.5) / PIXELS - Vector2(0.5, 0.5)) * SPAN
	return center + Vector3(offset.x, 0, offset.y)


func test_a_users_shader_gives_the_cpus_heights():
	var material = shader_material("shader_type canvas_item;\n" + INCLUDE + ENCODE + OWN_SHADER)
	var water = await add_sea({material = material, visible = false, position = Vector3(5, 0.3, 9)})
	var view = add_view(PIXELS)
	add(ColorRect.new(), {size = Vector2(PIXELS, PIXELS), material = material}, view)
	for time in [0.0, 3600.0, 864000.0]:
		if time == 3600.0:
			view.render_target_update_mode = SubViewport.UPDATE_DISABLED
			await disturb(water, Vector3(100, 0, -40))
			view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		water.time = time
		var image = await capture(view)
		var worst = 0.0
		for y in PIXELS:
			for x in PIXELS:
				var color = image.get_pixel(x, y)
				var drawn = ((roundf(color.r * 15) + color.g) / 16 - 0.5) * 4
				var felt = water.get_water_height(place_of(x, y, Vector3(100, 0, -40)))
				worst = maxf(worst, absf(drawn - felt))
		check_between(worst, 0, 0.005, "the greatest gap at %d s" % time)
	water.waves = null
	check_between(highest_astern(water, get_child(-1)), 0.05, 0.5, "the wake that was in it")


## Pins stand `gap` proud of the CPU's surface, or end that far under it. Seen from above, the real
## surface must hide the one kind and not the other, as far as they are `near` the camera.
func count_wrong_pins(water, view, gap, near = INF):
	var pins = {}
	for i in 225:
		var pixel = Vector2i(4 + i % 15 * 4, 4 + floori(i / 15.0) * 4)
		var place = place_of(pixel.x, pixel.y, Vector3(3, 0, 2))
		place.y = water.get_water_height(place) + (gap if i % 2 else -gap)
		pins[pixel] = add_marker(place, 0.05)
	var image = await capture(view)
	var wrong = 0
	for i in 225:
		var pixel = pins.keys()[i]
		var is_near = (pins[pixel].position - Vector3(3, 0, 2)).length() < near
		wrong += int(is_near and is_marker(image.get_pixelv(pixel)) != (i % 2 == 1))
		pins[pixel].free()
	return wrong


func test_the_built_in_surface_is_within_five_millimetres_and_ten_in_a_wake():
	var source = water_source().substr(0, water_source().find("void fragment()"))
	var black = shader_material(source + "void fragment() { ALBEDO = vec3(0.0); SPECULAR = 0.0; }")
	for size in [Vector2.ZERO, Vector2(32, 30)]:
		var water = await add_sea({material = black, size = size, rotation = Vector3(0, 0.4, 0)})
		water.waves = make_waves(
			[[12.0, 0.5, Vector2(1, 0.4), 1.0, 0.5], [7.0, 0.1, Vector2(-0.3, 1), 0.8, 0]]
		)
		var view = add_view(PIXELS)
		add_overhead_camera(view, Vector3(3, 5, 2), SPAN)
		for time in [0.0, 3600.0]:
			water.time = time
			check_equal(await count_wrong_pins(water, view, 0.005), 0, "wrong pins at %d s" % time)
		view.render_target_update_mode = SubViewport.UPDATE_DISABLED
		water.waves = null
		await disturb(water, Vector3(3, 0, 2))
		view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		check_equal(await count_wrong_pins(water, view, 0.01, 5), 0, "wrong pins near by in a wake")
		check_equal(await count_wrong_pins(water, view, 0.02, 8), 0, "wrong pins within 8 m")
		clear()


func test_it_reaches_the_horizon_fills_its_size_and_can_be_hidden():
	var view = add_view(PIXELS)
	var camera = add(Camera3D.new(), {position = Vector3(5000, 3, 0)}, view)
	camera.environment = marker_backdrop()
	var water = await add_sea()
	var image = await capture(view)
	check(is_marker(image.get_pixel(32, 30)), "there is sky above the horizon")
	check(not is_marker(image.get_pixel(32, 32)), "there is water just below it")

	camera.free()
	add_overhead_camera(view, Vector3(0, 5, 0), SPAN).environment = marker_backdrop()
	water.size = Vector2(8, 200)
	image = await capture(view)
	check(not is_marker(image.get_pixel(20, 3)), "there is water within its size")
	check(is_marker(image.get_pixel(10, 32)), "there is none beyond")
	water.hide()
	check(is_marker((await capture(view)).get_pixel(32, 32)), "there is none when it is hidden")


func test_it_moves_on_every_frame_between_ticks():
	Engine.physics_ticks_per_second = 10
	var material = shader_material("shader_type spatial;\n" + INCLUDE)
	add_water({waves = make_waves([[10.0, 0.1, Vector2.RIGHT]]), material = material})
	await ticks(3)
	var last = null
	for i in 20:
		await RenderingServer.frame_post_draw
		var phase = RenderingServer.material_get_param(material.get_rid(), "buoyancy_phases")[0]
		if last != null:
			check_near(
				angle_difference(phase, last),
				sqrt(GRAVITY * TAU / 10) / 60,
				0.005,
				"a frame's phase"
			)
		last = phase
