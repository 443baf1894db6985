// The built-in look of a BuoyancyWater. To adjust it, give the water a ShaderMaterial with this
// shader; to change it, start from a copy.
shader_type spatial;
render_mode cull_disabled, depth_draw_always, skip_vertex_transform;

#include "waves.gdshaderinc"

// Metres of water that hide two thirds of what lies behind them.
uniform float clarity : hint_range(0.1, 20.0) = 1.6;
uniform float ripple_strength : hint_range(0.0, 2.0) = 1.0;
uniform float foam_strength : hint_range(0.0, 2.0) = 1.0;
uniform sampler2D screen_color : hint_screen_texture, filter_linear, repeat_disable;
uniform sampler2D screen_depth : hint_depth_texture, filter_nearest, repeat_disable;

// Turns and enlarges by whole numbers, so that every octave repeats when the first does.
const mat2 NEXT_OCTAVE = mat2(vec2(2.0, 1.0), vec2(-1.0, 2.0));

varying vec2 rest;
varying vec3 world;

// A vector in -1..1 for each point of a lattice that repeats after 256.
vec2 scatter(vec2 cell) {
	uvec2 wrapped = uvec2(ivec2(cell) & ivec2(255));
	uint bits = (wrapped.x + (wrapped.y << 8u) + 1u) * 2654435761u;
	bits = (bits ^ (bits >> 15u)) * 2246822519u;
	bits ^= bits >> 13u;
	return vec2(float(bits & 65535u), float(bits >> 16u)) / 32767.5 - 1.0;
}

// Two channels of smooth noise.
vec2 noise(vec2 point) {
	vec2 cell = floor(point);
	vec2 blend = smoothstep(0.0, 1.0, point - cell);
	vec2 near = mix(scatter(cell), scatter(cell + vec2(1.0, 0.0)), blend.x);
	vec2 far = mix(scatter(cell + vec2(0.0, 1.0)), scatter(cell + vec2(1.0, 1.0)), blend.x);
	return mix(near, far, blend.y);
}

// The view-space position of whatever is drawn behind the water at `uv`.
vec3 behind(vec2 uv, mat4 unproject) {
	vec3 clip = vec3(uv * 2.0 - 1.0, textureLod(screen_depth, uv, 0.0).r);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	clip.z = clip.z * 2.0 - 1.0;
#endif
	vec4 view = unproject * vec4(clip, 1.0);
	return view.xyz / view.w;
}

void vertex() {
	vec3 point = buoyancy_surface_point(VERTEX, INV_VIEW_MATRIX[3].xyz);
	rest = point.xy;
	world = buoyancy_position(rest, point.z);
	VERTEX = (VIEW_MATRIX * vec4(world, 1.0)).xyz;
	NORMAL = VIEW_MATRIX[1].xyz;
}

void fragment() {
	float pixel = max(length(dFdx(rest)), length(dFdy(rest)));
	vec4 waves = buoyancy_normal_and_crest(rest, 1.5 * pixel);

	// Ripples are too small to feel. Far away they blur into roughness.
	vec2 point = (rest - buoyancy_center.xz + buoyancy_ripples.xy) * 0.5;
	vec2 flow = vec2(0.25, 0.0) * buoyancy_ripples.z;
	vec2 slope = vec2(0.0);
	float froth = 0.0;
	float cells_per_pixel = 0.5 * pixel;
	for (int octave = 0; octave < 5; octave++) {
		vec2 value = noise(point + flow) * (1.0 - smoothstep(0.3, 1.0, cells_per_pixel));
		slope += value * (octave < 4 ? 0.055 : 0.03);
		froth += (abs(value.x) - 0.3 * (1.0 - smoothstep(0.3, 1.0, cells_per_pixel))) * 0.6;
		point = NEXT_OCTAVE * point;
		flow = vec2(-flow.x - flow.y, flow.x - flow.y);
		cells_per_pixel *= 2.236;
	}
	vec3 normal = normalize(waves.xyz + vec3(slope.x, 0.0, slope.y) * ripple_strength);
	NORMAL = mat3(VIEW_MATRIX) * (FRONT_FACING ? normal : -normal);
	// A facet that faces away would mirror the ground, where real water mirrors more water.
	NORMAL = normalize(NORMAL + VIEW * max(0.12 - dot(NORMAL, VIEW), 0.0));

	vec3 floor_point = behind(SCREEN_UV, INV_PROJECTION_MATRIX);
	float thickness = distance(floor_point, VERTEX);
	vec2 bent_uv = SCREEN_UV + slope * min(thickness, 1.0) * 0.5 / max(-VERTEX.z, 2.0);
	vec3 bent_point = behind(bent_uv, INV_PROJECTION_MATRIX);
	bool is_hidden = bent_point.z > VERTEX.z;
	vec3 seen = textureLod(screen_color, is_hidden ? SCREEN_UV : bent_uv, 0.0).rgb;
	float path = is_hidden ? thickness : distance(bent_point, VERTEX);
	if (!FRONT_FACING) {
		path = length(VERTEX) * 0.3;
	}
	// Red is absorbed first. Empty sky at the far plane counts as deep water.
	vec3 tint = buoyancy_color / max(max(buoyancy_color.r, buoyancy_color.g), max(buoyancy_color.b, 0.001));
	vec3 passed = exp(-(path + 0.25 + 0.02 * length(VERTEX)) / clarity * mix(vec3(2.0), vec3(0.8), tint));

	float crest = smoothstep(0.2, 0.42, waves.w + 0.13 * froth);
	float shore = 1.0 - smoothstep(0.0, 0.14, thickness + 0.12 * froth);
	float foam = clamp((crest * (0.7 - froth) + 0.5 * shore) * foam_strength, 0.0, 1.0);
	// Light scatters out through the thin water of a crest.
	vec3 deep = buoyancy_color * (1.0 + vec3(1.0, 2.6, 1.8) * clamp(waves.w, -0.15, 0.5));
	float mirror = pow(1.0 - clamp(dot(NORMAL, VIEW), 0.0, 1.0), 5.0);

	ALBEDO = mix(deep * (1.0 - passed), vec3(0.85, 0.9, 0.92), foam);
	EMISSION = seen * passed * (1.0 - foam) * (1.0 - mirror);
	ROUGHNESS = mix(0.06 + 0.2 * smoothstep(0.05, 2.0, pixel), 0.7, foam);
	SPECULAR = 0.35;
	// Last, since the derivatives above need every pixel of a quad.
	if (buoyancy_is_inside_hull(world)) {
		discard;
	}
}

// Water's colour comes from below its surface, so ripples make it glint but hardly shade it.
void light() {
	float facing = max(dot(NORMAL, LIGHT), 0.0);
	vec3 light = LIGHT_COLOR * ATTENUATION / PI;
	DIFFUSE_LIGHT += light * mix(max(dot(VIEW_MATRIX[1].xyz, LIGHT), 0.0), facing, 0.25);

	// The GGX distribution, with Schlick's Fresnel term for water.
	vec3 halfway = normalize(LIGHT + VIEW);
	float width = pow(ROUGHNESS + 0.04, 4.0);
	float off_peak = mix(1.0, width, pow(max(dot(NORMAL, halfway), 0.0), 2.0));
	float along = max(dot(VIEW, halfway), 0.1);
	float fresnel = 0.02 + 0.98 * pow(1.0 - along, 5.0);
	SPECULAR_LIGHT += light * min(width / (off_peak * off_peak) * fresnel * facing / (4.0 * along * along), 8.0);
}
