extends "../support/rendered_case.gd"
## A line is drawn where its ends are shown.


## The middle of the rope in a column of pixels, in metres along Z, or NAN if there is none.
func rope_at(image, column):
	var rows = range(64).filter(func(row): return image.get_pixel(column, row).g > 0.5)
	return (0.5 * (rows[0] + rows[-1] + 1) - 32) / 16 if rows else NAN


func test_it_moves_in_every_frame_between_ticks_and_goes_when_it_lets_go():
	var view = add_view(64)
	add_overhead_camera(view, Vector3(0, 5, 0), 4.0).environment = marker_backdrop()
	var body = make_body(Vector3.ONE, [], RigidBody3D.new())
	add(body, {freeze = true, position = Vector3(-3, 0, -1.5)})
	var post = add(Marker3D.new(), {position = Vector3(3, 0, -1.5)})
	var paint = {shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED, albedo_color = Color.GREEN}
	var look = {thickness = 0.25, material = made(StandardMaterial3D.new(), paint)}
	var line = add(BoatLine.new(), look.merged({other_end = post.get_path()}), body)
	check_near(rope_at(await capture(view), 32), -1.5, 0.05, "its place at rest")

	# Four frames to a tick, and two pixels to a frame.
	await set_tick_rate(15)
	var move = func():
		body.position.z += 0.5
		post.position.z += 0.5
	get_tree().physics_frame.connect(move)
	await ticks(2)
	var places = []
	for i in 8:
		await RenderingServer.frame_post_draw
		var image = view.get_texture().get_image()
		places.append(rope_at(image, 8))
		check_near(places[-1], body.get_global_transform_interpolated().origin.z, 0.05, "its place")
		check_near(rope_at(image, 56), places[-1], 0.05, "the place of its other end")
	check_near(places[7] - places[0], 7 * 0.125, 0.07, "its way in seven frames")
	get_tree().physics_frame.disconnect(move)

	line.hide()
	check(is_nan(rope_at(await capture(view), 32)), "a hidden line is not drawn")
	line.show()
	check(not is_nan(rope_at(await capture(view), 32)), "one that is shown again is")
	post.free()
	check(is_nan(rope_at(await capture(view), 32)), "one that has let go is not")
