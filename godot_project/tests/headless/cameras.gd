extends "../support/case.gd"
## The signals of a camera that goes under water.


func test_each_viewports_camera_is_told_once_each_way():
	var water = add_water({size = Vector2(20, 20)})
	var heard = []
	water.camera_submerged.connect(func(camera): heard.append(["under", camera]))
	water.camera_surfaced.connect(func(camera): heard.append(["up", camera]))
	var first = add(Camera3D.new(), {position = Vector3(0, -1, 0)})
	var second = add(Camera3D.new(), {position = Vector3(0, 1, 0)}, add(SubViewport.new()))
	add(
		Camera3D.new(),
		{position = Vector3(0, -1, 0)},
		add(SubViewport.new(), {own_world_3d = true})
	)
	for row in [
		[func(): pass, []],
		[func(): water.underwater_view = true, [["under", first]]],
		[func(): second.position.y = -1, [["under", second]]],
		[func(): first.position.y = 0.01, []],
		[func(): first.position.y = 0.1, [["up", first]]],
		[func(): first.position = Vector3(11, -1, 0), []],
		[func(): water.add_ripple(Vector3.ZERO, 100, -2), [["up", second]]],
		[func(): second.position.y = -9, [["under", second]]],
		[func(): second.get_parent().free(), [["up", null]]],
		[func(): first.position = Vector3(0, -9, 0), [["under", first]]],
		[func(): water.underwater_view = false, [["up", first]]],
		[func(): water.underwater_view = true, [["under", first]]],
		[func(): water.queue_free(), [["up", first]]],
	]:
		heard.clear()
		row[0].call()
		await ticks(4)
		check_equal(heard, row[1], "the signals")
