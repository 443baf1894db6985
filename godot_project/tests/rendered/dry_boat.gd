extends "../support/rendered_case.gd"
## No water is drawn inside an open hull.

const OWN_SHADER = """shader_type spatial;
render_mode unshaded, world_vertex_coords;
#include "res://addons/buoyancy/shaders/waves.gdshaderinc"
varying vec3 world;
void vertex() { world = VERTEX; }
void fragment() {
	ALBEDO = vec3(0.0, 0.2, 0.5);
	if (buoyancy_is_inside_hull(world)) { discard; }
}"""


func test_the_floor_shows_below_the_waterline():
	var view = add_view(64)
	add_overhead_camera(view, Vector3(50, 5, 0), 4.0).environment = marker_backdrop()
	var water = add_water({size = Vector2(8, 8), position = Vector3(50, 0, 0)})
	# The backdrop shows wherever no water is drawn. The boat's half beam is 12 pixels.
	var boat = add_hull(dinghy_planks(), {freeze = true, position = Vector3(50, -0.2, 0)})
	for row in [
		[null, BuoyantBody.LIFT_HULL], [shader_material(OWN_SHADER), BuoyantBody.LIFT_FLOATERS]
	]:
		water.material = row[0]
		made(boat, {lift_model = row[1], position = Vector3(50, -0.2, 0), rotation = Vector3.ZERO})
		var image = await capture(view)
		for pixel in [Vector2i(32, 32), Vector2i(43, 55), Vector2i(20, 8)]:
			check(is_marker(image.get_pixelv(pixel)), "%s is dry" % pixel)
		for pixel in [Vector2i(44, 32), Vector2i(19, 32), Vector2i(32, 56)]:
			check(not is_marker(image.get_pixelv(pixel)), "%s is water" % pixel)
		boat.rotation.y = PI / 2
		image = await capture(view)
		check(
			is_marker(image.get_pixel(52, 32)) and not is_marker(image.get_pixel(32, 52)),
			"it turns with the boat"
		)
		boat.position.y = -0.6
		check(
			not is_marker((await capture(view)).get_pixel(32, 32)),
			"water closes over a sunken boat"
		)
	boat.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	# Setting the time draws the water within a tick, before this move.
	await get_tree().physics_frame
	water.time = 1
	boat.position.y = -0.2
	await RenderingServer.frame_post_draw
	check(
		is_marker(view.get_texture().get_image().get_pixel(32, 32)), "it is dry in the same frame"
	)
	boat.free()
	check(not is_marker((await capture(view)).get_pixel(32, 32)), "and over one that is freed")
