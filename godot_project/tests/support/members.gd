extends RefCounted
## The addon's classes and their members as Godot lists them, so that no suite can forget a new one.

## Each call takes milliseconds.
const SLOW_METHODS = ["get_resistance", "get_top_speed", "get_rest_pose"]


static func classes():
	var is_public = func(type):
		var is_ours = ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
		return is_ours and ClassDB.can_instantiate(type) and "Internal" not in type
	var types = Array(ClassDB.get_class_list()).filter(is_public)
	types.sort()
	return types


static func node_classes():
	return classes().filter(func(type): return ClassDB.is_parent_class(type, "Node"))


## Exported or not, and with those that the object makes up, such as `wave_0/phase`.
static func properties(object):
	var parent = ClassDB.get_parent_class(object.get_class())
	var inherited = ClassDB.class_get_property_list(parent).map(func(each): return each.name)
	var is_own = func(each):
		return each.type != TYPE_NIL and each.name not in inherited and each.name != "script"
	return object.get_property_list().filter(is_own)


## Without the properties' setters and getters.
static func methods(type):
	var accessors = []
	for property in ClassDB.class_get_property_list(type, true):
		accessors.append(String(ClassDB.class_get_property_getter(type, property.name)))
		accessors.append(String(ClassDB.class_get_property_setter(type, property.name)))
	var listed = ClassDB.class_get_method_list(type, true)
	listed.sort_custom(func(a, b): return a.name < b.name)
	return listed.filter(func(method): return method.name not in accessors)


## The names of the quick methods that take nothing and answer something.
static func readings(type):
	var is_reading = func(method):
		return not method.args and method.return.type and method.name not in SLOW_METHODS
	return methods(type).filter(is_reading).map(func(method): return method.name)


## Whether an answer is free of NaN and infinity. -INF is the height of water that is not there.
static func is_sound(answer):
	match typeof(answer):
		TYPE_FLOAT:
			return is_finite(answer) or answer == -INF
		TYPE_VECTOR2, TYPE_VECTOR3, TYPE_PLANE, TYPE_TRANSFORM3D:
			return answer.is_finite()
		TYPE_DICTIONARY:
			# Floaters with no max_depth carry any load.
			var is_endless = answer.get("spare_load") == INF
			return is_sound(answer.merged({spare_load = 0.0} if is_endless else {}, true).values())
		TYPE_ARRAY, TYPE_PACKED_VECTOR3_ARRAY, TYPE_PACKED_FLOAT32_ARRAY:
			return Array(answer).all(is_sound)
	return true
