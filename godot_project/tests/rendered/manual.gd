extends "../support/rendered_case.gd"
## Draws the very text of each shader in the manual. headless/manual.gd runs its scripts.

const Snippets = preload("../support/snippets.gd")


func test_every_shader_draws_what_its_page_says():
	var snippets = Snippets.new()
	await _try_plain_water(snippets.take("surface.md", "buoyancy_surface_point", "glsl"))
	check_equal(snippets.left_over("glsl"), [], "the list of shaders that no test draws")


## Drawing costs the Vulkan renderers ten seconds each on a software driver, so they only compile.
func _is_drawn():
	return RenderingServer.get_current_rendering_method() == "gl_compatibility"


func _try_plain_water(code):
	var material = shader_material(code)
	check(not material.shader.get_shader_uniform_list().is_empty(), "the shader compiles")
	if not _is_drawn():
		return
	# The clock stands still, so that the picture and the queries are of one moment.
	Engine.time_scale = 0
	var waves = make_waves([[12.0, 0.4, Vector2.RIGHT]])
	var water = add_water({material = material, color = Color.BLUE, waves = waves})
	var view = add_view(64)
	var camera = add_overhead_camera(view, Vector3(0, 5, 0), 16.0)
	camera.environment = white_light()
	var pins = {}
	for i in 8:
		var place = Vector3(2 * i - 7, 0, 6)
		place.y = water.get_water_height(place) + (0.05 if i % 2 else -0.05)
		pins[add_marker(place, 0.5)] = i % 2 == 1
	var place = Vector3(0, water.get_water_height(Vector3.ZERO) - 0.2, 0)
	add_hull(dinghy_planks(), {freeze = true, position = place}).get_hull_volume()
	var ripple = Vector3(-4, 0, -4)
	water.add_ripple(ripple, 1.5, -1.5)
	Engine.time_scale = 1
	await ticks(3)
	Engine.time_scale = 0

	var image = await capture(view)
	var color_at = func(point): return image.get_pixelv(camera.unproject_position(point))
	var open = color_at.call(Vector3(5, 0, -3))
	check(open.b > 0.8 and open.r < 0.3, "open water has the water's colour: %s" % open)
	check(color_at.call(ripple).g > 0.8, "foam is white: %s" % color_at.call(ripple))
	check(is_marker(color_at.call(Vector3.ZERO)), "there is no water in the boat")
	for pin in pins:
		check_equal(
			is_marker(color_at.call(pin.position)), pins[pin], "a pin's showing in the waves"
		)
