extends "../support/random_case.gd"
## Every stored property of every class, at random values.


func test_no_setting_is_lost_when_a_scene_is_saved():
	for type in Members.classes():
		for i in 10:
			var object = ClassDB.instantiate(type)
			var stored = Members.properties(object).filter(
				func(each): return each.usage & PROPERTY_USAGE_STORAGE
			)
			for property in stored:
				object.set(property.name, any_value(property, object, self))
			var copy = saved_and_loaded(object)
			for property in stored:
				var what = "%s.%s" % [type, property.name]
				check_equal(copy.get(property.name), object.get(property.name), what)
			if object is Node:
				object.free()
				copy.free()


func saved_and_loaded(object):
	if object is Resource:
		return object.duplicate()
	var scene = PackedScene.new()
	scene.pack(object)
	return scene.instantiate()
