extends WorldEnvironment
## The sky and the sun.

## From 0, a clear day, to 1, a heavy sky.
var overcast: float = 0.0:
	set = set_overcast

@onready var _sun: DirectionalLight3D = $Sun
@onready var _sky: ProceduralSkyMaterial = environment.sky.sky_material
@onready var _clear_sky: ProceduralSkyMaterial = _sky.duplicate()
@onready var _clear_energy: float = _sun.light_energy


func _ready() -> void:
	# Compatibility adds a light that casts shadows in sRGB, which makes it much brighter.
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		_clear_energy *= 0.3
		_sun.light_energy = _clear_energy
		# So dim a sun would be a dark spot in the sky.
		_sun.sky_mode = DirectionalLight3D.SKY_MODE_LIGHT_ONLY


func set_overcast(value: float) -> void:
	overcast = value
	_sun.light_energy = _clear_energy * (1.0 - 0.75 * value)
	_sky.sky_top_color = _clear_sky.sky_top_color.lerp(Color("4b5663"), value)
	_sky.sky_horizon_color = _clear_sky.sky_horizon_color.lerp(Color("98a3ab"), value)
	_sky.ground_horizon_color = _sky.sky_horizon_color
