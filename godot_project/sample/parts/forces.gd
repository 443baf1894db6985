extends MeshInstance3D
## Draws the waterline of each body in the scene, and the forces on it.

const WEIGHT: Color = Color("ff5a4d")
const WATER: Color = Color("4de1ff")
const DRIVE: Color = Color("ffd23f")
## Metres of arrow for a force as large as the body's weight.
const ARROW_LENGTH: float = 1.2

@export var water: BuoyancyWater

var _lines: ImmediateMesh = ImmediateMesh.new()

@onready var _bodies: Array[Node] = owner.find_children("*", "BuoyantBody")


func _process(_delta: float) -> void:
	if not visible:
		return
	mesh = _lines
	_lines.clear_surfaces()
	_lines.surface_begin(Mesh.PRIMITIVE_TRIANGLES)
	for body: BuoyantBody in _bodies:
		_draw_body(body)
	_lines.surface_end()


func _draw_body(body: BuoyantBody) -> void:
	var pose: Transform3D = body.get_global_transform_interpolated()
	var level: Vector3 = Vector3(pose.origin.x, water.get_water_height(pose.origin), pose.origin.z)
	var surface: Plane = pose.inverse() * Plane(water.get_water_normal(level), level)
	var ends: PackedVector3Array = pose * body.get_waterline(surface)
	for i: int in range(0, ends.size(), 2):
		_stroke(ends[i], ends[i + 1], Color.WHITE, 1.0, 1.0)

	var weight: Vector3 = body.mass * body.get_gravity()
	var metres_per_newton: float = ARROW_LENGTH / maxf(weight.length(), 1.0)
	if body.is_in_water():
		var lift: Vector3 = body.get_water_force() * metres_per_newton
		_arrow(pose * body.center_of_mass, weight * metres_per_newton, WEIGHT)
		_arrow(pose * body.get_center_of_buoyancy(surface), lift, WATER)
	for kind: String in ["BoatThruster", "BoatRudder", "BoatSail", "BoatOar", "BoatLine"]:
		for part: Node3D in body.find_children("*", kind):
			var force: Vector3 = part.call("get_force")
			_arrow(part.global_position, force * metres_per_newton, DRIVE)


func _arrow(from: Vector3, along: Vector3, color: Color) -> void:
	var neck: Vector3 = from + along * 0.8
	_stroke(from, neck, color, 2.0, 2.0)
	_stroke(neck, from + along, color, 6.0 * minf(along.length(), 1.0), 0.0)


## A ribbon that faces the camera. Its widths are in about pixels.
func _stroke(from: Vector3, to: Vector3, color: Color, from_width: float, to_width: float) -> void:
	var sight: Vector3 = from - get_viewport().get_camera_3d().global_position
	var side: Vector3 = sight.cross(to - from).normalized() * sight.length() * 0.0015
	_lines.surface_set_color(color)
	for corner: Vector2 in [
		Vector2(0, -1), Vector2(0, 1), Vector2.ONE, Vector2(0, -1), Vector2.ONE, Vector2(1, -1)
	]:
		var width: float = lerpf(from_width, to_width, corner.x)
		_lines.surface_add_vertex(from.lerp(to, corner.x) + side * width * corner.y)
