// The view from under a BuoyancyWater. Its mesh is two grids that span the screen. The first lies
// on the lens, and fogs all that the depth texture shows. The second lies behind everything and
// fogs the rest, so that things are still tinted and told from the haze if that texture is empty.
shader_type spatial;
render_mode cull_disabled, depth_draw_never, skip_vertex_transform, shadows_disabled, fog_disabled;

#define BUOYANCY_SHADING
#include "waves.gdshaderinc"

uniform sampler2D screen_color : hint_screen_texture, filter_linear, repeat_disable;
uniform sampler2D screen_depth : hint_depth_texture, filter_nearest, repeat_disable;
// The flooded compartments near a camera. Three rows each take a world position to -0.5 to 0.5
// across its box. A height above 1e8 is that of one which is simply the sea.
uniform int pool_count = 0;
uniform vec4 pool_rows[12];
uniform float pool_heights[4];

// The height of the water in a compartment that has none.
const float DRY = -1e9;
// Metres by which the surface's mesh may miss the true height.
const float MESH_ERROR = 0.015;

// The world position of this part of the lens.
varying vec3 lens;
// Its metres under the surface, and the lens's radius.
varying vec2 waterline;
varying flat float is_backdrop;
// From `fragment` to `light`: what caustics add in full sunlight.
varying vec3 caustics;

// Metres from `point` along `ray` to where it leaves the water's bounds. It is negative outside them.
float to_bounds(vec3 point, vec3 ray) {
	mat2 to_world = mat2(buoyancy_bounds.xy, vec2(-buoyancy_bounds.y, buoyancy_bounds.x));
	vec3 size = vec3(buoyancy_bounds.zw, 2.0 * buoyancy_depth);
	vec3 half_size = mix(vec3(1e9), 0.5 * size, step(1e-6, size));
	vec3 local = vec3((point.xz - buoyancy_center.xz) * to_world, min(point.y - buoyancy_center.y, 0.0));
	vec3 along = vec3(ray.xz * to_world, min(ray.y, 0.0));
	vec3 exits = (half_size - local * sign(along)) / max(abs(along), 1e-6);
	return any(greaterThan(abs(local), half_size)) ? -1.0 : min(exits.x, min(exits.y, exits.z));
}

// The height of the water at a point inside a hull.
float pool_height(vec3 point) {
	vec4 place = vec4(point, 1.0);
	for (int i = 0; i < pool_count; i++) {
		vec3 in_box = abs(vec3(dot(pool_rows[3 * i], place), dot(pool_rows[3 * i + 1], place), dot(pool_rows[3 * i + 2], place)));
		if (max(in_box.x, max(in_box.y, in_box.z)) <= 0.5) {
			return pool_heights[i];
		}
	}
	return DRY;
}

void vertex() {
	is_backdrop = VERTEX.z;
	POSITION = vec4(VERTEX.xy, VERTEX.z > 0.5 ? CLIP_SPACE_FAR : 0.9999, 1.0);
	float radius = length(buoyancy_unproject(vec2(1.0), 1.0, INV_PROJECTION_MATRIX));
	VERTEX = buoyancy_unproject(0.5 * VERTEX.xy + 0.5, 1.0, INV_PROJECTION_MATRIX);
	NORMAL = VIEW_MATRIX[1].xyz;
	lens = (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;

	vec3 eye = INV_VIEW_MATRIX[3].xyz;
	float pool = buoyancy_is_inside_hull(eye) ? pool_height(eye) : DRY;
	bool is_in_pool = abs(pool) < 1e8;
	waterline = vec2((is_in_pool ? pool : buoyancy_height(lens.xz)) - lens.y, radius);
	if (eye.y - max(is_in_pool ? pool : DRY, buoyancy_height(eye.xz)) > 2.0 * radius + MESH_ERROR) {
		// No part of this camera's lens is wet, so no pixel is drawn.
		POSITION = vec4(2.0, 2.0, 0.5, 1.0);
	}
}

void fragment() {
	vec3 ray = -(mat3(INV_VIEW_MATRIX) * VIEW);
	// Water clings to the lens along the waterline, and bends the view there.
	float meniscus = buoyancy_die_away(waterline.x / (0.012 * waterline.y));
	vec2 uv = SCREEN_UV + vec2(0.0, 0.012 * meniscus);
	float depth = textureLod(screen_depth, uv, 0.0).r;
	// With MSAA, a pixel on the edge of a thing may have the depth of the sky beside it.
	for (int i = 0; i < 4 && depth <= 0.0 && is_backdrop < 0.5; i++) {
		vec2 beside = vec2(float(i % 2), float(i / 2)) * 2.0 - 1.0;
		depth = textureLod(screen_depth, uv + beside / VIEWPORT_SIZE, 0.0).r;
	}
	vec3 point = (INV_VIEW_MATRIX * vec4(buoyancy_unproject(uv, depth, INV_PROJECTION_MATRIX), 1.0)).xyz;
	vec3 normal = buoyancy_normal_of(point, lens);

	// Close to the surface, a ray counts as being where it ends. If it has to cross to get there, the
	// surface is drawn over it anyway. So the waterline is exactly where the lens cuts the mesh.
	bool is_known = is_backdrop < 0.5 && depth > 0.0 && depth < 1.0;
	// For every pixel, since Mesa's software Vulkan crashes if only some sum the waves.
	float surface = buoyancy_sea(point.xz, 0.0).position.y;
	bool ends_wet = is_known ? point.y < surface : ray.y < 0.0;
	bool is_wet = abs(waterline.x) < MESH_ERROR ? ends_wet : waterline.x > 0.0;
	float inside = to_bounds(lens, ray);
	if (buoyancy_is_inside_hull(lens)) {
		float pool = pool_height(lens);
		// What is under the sea and well outside the hull is seen through a window. The margin is for
		// walls that lie a little outside the hull's map.
		float short_of_it = is_known ? max(0.8 * distance(point, lens) - 0.1, 0.0) : 1e4;
		// Near the horizon, a ray reaches the far plane before the surface.
		bool sees_sea = is_known ? ends_wet : is_backdrop > 0.5 && lens.y + 50.0 * ray.y < buoyancy_center.y;
		bool is_window = sees_sea && !buoyancy_is_inside_hull(lens + ray * short_of_it);
		is_wet = pool > 1e8 ? is_wet : lens.y < pool || is_window;
	}

	vec3 seen = buoyancy_from_engine(textureLod(screen_color, uv, 0.0).rgb);
	float range = is_backdrop > 0.5 ? 1e6 : 0.5 * BUOYANCY_UNDERWATER_RANGE * buoyancy_clarity;
	float focus = 0.0;
	if (is_known) {
		range = distance(point, lens);
		// The daylight has come down to it through the water too.
		seen *= 0.8 * buoyancy_passed(0.5 * (buoyancy_center.y - point.y), buoyancy_clarity);
		// A pool's floor and walls may lie right on its bounds.
		focus = buoyancy_caustics(point, normal, range, buoyancy_clarity) * step(range, 1.1 * inside + 0.1);
	}
	vec3 passed = buoyancy_passed(min(range, inside) + buoyancy_clarity, buoyancy_clarity);
	float shade = 1.0 - 0.6 * meniscus;
	ALBEDO = buoyancy_to_engine(buoyancy_haze(lens, ray, buoyancy_clarity) * (1.0 - passed) * shade);
	EMISSION = buoyancy_to_engine(seen * passed * shade);
	caustics = seen * passed * focus;
	NORMAL = VIEW_MATRIX[1].xyz;
	ROUGHNESS = 0.9;
	SPECULAR = 0.0;
	if (!is_wet || inside < 0.0) {
		discard;
	}
}

void light() {
	vec3 daylight = buoyancy_daylight(LIGHT_IS_DIRECTIONAL, LIGHT_COLOR, dot(VIEW_MATRIX[1].xyz, LIGHT));
	DIFFUSE_LIGHT += daylight;
	SPECULAR_LIGHT += caustics * min(daylight, 1.0);
}
