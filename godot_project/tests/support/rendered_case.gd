extends "case.gd"
## The base of suites that read pixels back.

const INCLUDE = '#include "res://addons/buoyancy/shaders/waves.gdshaderinc"\n'


func frames(count):
	for i in count:
		await get_tree().process_frame


func add_view(pixels):
	var always = SubViewport.UPDATE_ALWAYS
	return add(
		SubViewport.new(), {size = Vector2i(pixels, pixels), render_target_update_mode = always}
	)


func add_overhead_camera(view, at, span):
	var settings = {
		projection = Camera3D.PROJECTION_ORTHOGONAL,
		size = span,
		far = 20.0,
		position = at,
		rotation = Vector3(-PI / 2, 0, 0),
	}
	return add(Camera3D.new(), settings, view)


func capture(view):
	await frames(3)
	await RenderingServer.frame_post_draw
	return view.get_texture().get_image()


func shader_material(code):
	var material = ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = code
	return material


## The built-in surface's shader, to be changed.
func water_source():
	var source = FileAccess.get_file_as_string("res://addons/buoyancy/shaders/water.gdshader")
	return source.replace('#include "waves.gdshaderinc"', INCLUDE)


func colors_of(image, rect = Rect2i(Vector2i.ZERO, image.get_size())):
	var colors = []
	for y in range(rect.position.y, rect.end.y):
		for x in range(rect.position.x, rect.end.x):
			colors.append(image.get_pixel(x, y))
	return colors


## Even white light from all round, and nothing to mirror. A thing then shows its own colour.
func white_light():
	var settings = {
		ambient_light_source = Environment.AMBIENT_SOURCE_COLOR, ambient_light_color = Color.WHITE
	}
	return made(marker_backdrop(), settings)


## The mean share of foam in a picture under white light. Water has next to no red.
func whiteness(colors):
	var add_red = func(sum, color): return sum + color.srgb_to_linear().r
	return colors.reduce(add_red, 0.0) / colors.size() / 0.8


## A level square in a colour that no water has.
func add_marker(at, side, parent = self):
	var mesh = PlaneMesh.new()
	mesh.size = Vector2(side, side)
	mesh.material = StandardMaterial3D.new()
	mesh.material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	mesh.material.albedo_color = Color.MAGENTA
	return add(MeshInstance3D.new(), {mesh = mesh, position = at}, parent)


func marker_backdrop():
	var environment = Environment.new()
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = Color.MAGENTA
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	return environment


func is_marker(color):
	return color.r > 0.95 and color.b > 0.95 and color.g < 0.1
