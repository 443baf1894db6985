extends Node3D
## Shoots holes in a ship, patches them and bails. The flooding itself needs no script.

## The physics layer of the planking that shots hit.
const PLANKING: int = 2
## m³/s out of each compartment, which is far more than a crew could manage.
const BAILING_RATE: float = 0.4
## Pixels from the pointer within which a hole is patched.
const PATCH_REACH: float = 60.0

@export var hole: PackedScene
@export var spray: PackedScene

var _compartments: Array[BoatCompartment] = []
var _holes: Array[ShotHole] = []
## Where on the screen a shot is waiting for the next physics tick, in which rays may be cast.
var _shots: Array[Vector2] = []
var _has_sunk: bool = false

@onready var _ship: BuoyantBody = $Ship
@onready var _camera: Camera3D = $Orbit/Camera
@onready var _gauges: Label = $Gauges


func _ready() -> void:
	_compartments.assign(_ship.find_children("*", "BoatCompartment"))
	_ship.sank.connect(func() -> void: _has_sunk = true)
	var model: MeshInstance3D = $Ship/Hull
	model.create_trimesh_collision()
	(model.get_child(0) as StaticBody3D).collision_layer = PLANKING


func _unhandled_input(event: InputEvent) -> void:
	var click: InputEventMouseButton = event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		_shots.append(click.position)
	elif click and click.pressed and click.button_index == MOUSE_BUTTON_RIGHT:
		_patch(click.position)
	elif event.is_action_pressed("weather"):
		get_tree().reload_current_scene()


func _physics_process(_delta: float) -> void:
	for pointer: Vector2 in _shots:
		_shoot(pointer)
	_shots.clear()
	for compartment: BoatCompartment in _compartments:
		compartment.pump_rate = BAILING_RATE if Input.is_action_pressed("jump") else 0.0


func _process(_delta: float) -> void:
	_gauges.text = "Sunk" if _has_sunk else "Open holes  %d" % _holes.size()
	for compartment: BoatCompartment in _compartments:
		_gauges.text += "\n%s  %.1f m³" % [compartment.name.capitalize(), compartment.water_volume]


func _shoot(pointer: Vector2) -> void:
	var from: Vector3 = _camera.project_ray_origin(pointer)
	var aim: Vector3 = _camera.project_ray_normal(pointer)
	var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(
		from, from + 200.0 * aim, PLANKING
	)
	var hit: Dictionary = get_world_3d().direct_space_state.intersect_ray(ray)
	if hit.is_empty():
		return
	var point: Vector3 = hit["position"]
	var normal: Vector3 = hit["normal"]
	var splash: CPUParticles3D = spray.instantiate()
	splash.position = point
	splash.finished.connect(splash.queue_free)
	add_child(splash)
	splash.emitting = true

	# Only a hit on the outside of the hull makes a hole, and not one on a deck or inside a hold.
	var outward: Vector3 = point - _ship.to_global(Vector3(0.0, 2.0, 0.0))
	if normal.dot(outward.normalized()) < 0.15 or _ship.to_local(point).y > 1.8:
		return
	var leak: ShotHole = hole.instantiate()
	var compartment: BoatCompartment = _compartment_at(point)
	var place: Transform3D = Transform3D(
		Basis.looking_at(-normal, _ship.basis.y + 0.1 * aim), point
	)
	leak.transform = compartment.global_transform.affine_inverse() * place
	compartment.add_child(leak)
	_holes.append(leak)
	_ship.apply_impulse(3000.0 * aim, point - _ship.global_position)


## They lie in a row, so it is the one whose middle is nearest.
func _compartment_at(point: Vector3) -> BoatCompartment:
	var nearest: BoatCompartment = _compartments[0]
	for compartment: BoatCompartment in _compartments:
		if absf(compartment.to_local(point).z) < absf(nearest.to_local(point).z):
			nearest = compartment
	return nearest


func _patch(pointer: Vector2) -> void:
	var nearest: ShotHole = null
	var least: float = PATCH_REACH
	for leak: ShotHole in _holes:
		var distance: float = _camera.unproject_position(leak.global_position).distance_to(pointer)
		if distance < least:
			nearest = leak
			least = distance
	if nearest:
		nearest.patch()
		_holes.erase(nearest)
