extends SceneTree
## Prints the F1 help and the members of each public class as JSON, for `cargo xtask docs`.


func _init() -> void:
	var classes: Dictionary = {}
	for name: String in ClassDB.get_class_list():
		var is_ours: bool = ClassDB.class_get_api_type(name) == ClassDB.API_EXTENSION
		if is_ours and ClassDB.can_instantiate(name) and "Internal" not in name:
			classes[name] = _members(name)
	var pages: PackedStringArray = ClassDB.class_call_static("BuoyancyHelp", "get_pages")
	print("HELP: ", JSON.stringify({classes = classes, pages = pages}))
	quit()


func _members(name: String) -> Dictionary:
	var members: Dictionary = {}
	var accessors: Array[StringName] = []
	for property: Dictionary in ClassDB.class_get_property_list(name, true):
		if property.type != TYPE_NIL:
			var value: Variant = ClassDB.class_get_property_default_value(name, property.name)
			var type: String = (
				property.class_name if property.type == TYPE_OBJECT else type_string(property.type)
			)
			var shown: String = String.num(value, 4) if value is float else var_to_str(value)
			var is_saved: bool = property.usage & PROPERTY_USAGE_STORAGE
			members[property.name] = ": %s = %s" % [type, shown] if is_saved else ": " + type
			accessors.append(ClassDB.class_get_property_getter(name, property.name))
			accessors.append(ClassDB.class_get_property_setter(name, property.name))
	for method: Dictionary in (
		ClassDB.class_get_method_list(name, true) + ClassDB.class_get_signal_list(name, true)
	):
		if method.name not in accessors:
			members[method.name] = _signature(method)
	for constant: String in ClassDB.class_get_integer_constant_list(name, true):
		members[constant] = " = %d" % ClassDB.class_get_integer_constant(name, constant)
	return members


func _signature(method: Dictionary) -> String:
	var arguments: PackedStringArray = []
	for argument: Dictionary in method.args:
		arguments.append("%s: %s" % [argument.name, _type_of(argument)])
	for i: int in method.default_args.size():
		arguments[i - method.default_args.size()] += " = " + var_to_str(method.default_args[i])
	var returns: String = "" if method.return.type == TYPE_NIL else " -> " + _type_of(method.return)
	var kind: String = " (static)" if method.flags & METHOD_FLAG_STATIC else ""
	return "(%s)%s%s" % [", ".join(arguments), returns, kind]


func _type_of(value: Dictionary) -> String:
	return value.class_name if value.type == TYPE_OBJECT else type_string(value.type)
