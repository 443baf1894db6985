@tool
extends MeshInstance3D
## Makes a model solid. It does so in the editor too, so that a water's seabed works there.
##
## Mesh > Create Collision Shape does the same, but stores every triangle in the scene file.


func _ready() -> void:
	var body: StaticBody3D = StaticBody3D.new()
	var collider: CollisionShape3D = CollisionShape3D.new()
	collider.shape = mesh.create_trimesh_shape()
	body.add_child(collider)
	add_child(body)
