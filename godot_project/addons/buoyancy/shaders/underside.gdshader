// The surface of a BuoyancyWater as its underwater view shows it from below. It is apart from
// water.gdshader so that the Environment's fog can be left out.
shader_type spatial;
render_mode cull_front, depth_draw_always, skip_vertex_transform, shadows_disabled, fog_disabled;

#define BUOYANCY_SHADING
#include "waves.gdshaderinc"

uniform sampler2D screen_color : hint_screen_texture, filter_linear, repeat_disable;
// Metres above the mean level that no wave reaches.
uniform float highest_crest;

// Water's index of refraction.
const float REFRACTION = 1.333;

varying vec2 rest;
varying vec3 world;

void vertex() {
	vec3 eye = INV_VIEW_MATRIX[3].xyz;
	world = eye;
	rest = eye.xz;
	float in_air = 1.0;
	// For a camera that is well above the water, every triangle shrinks to a point.
	if (eye.y < buoyancy_center.y + highest_crest) {
		vec3 point = buoyancy_surface_point(VERTEX, eye);
		rest = point.xy;
		world = buoyancy_position(rest, point.z);
		in_air = clamp(10.0 * (eye.y - buoyancy_sea(eye.xz, 0.0).position.y), -1.0, 1.0);
	}
	// A depth buffer cannot tell the two sides of a distant crest apart. So this side is moved a
	// little away from a camera in the air, and towards one under water.
	VERTEX = (VIEW_MATRIX * vec4(world, 1.0)).xyz;
	VERTEX *= 1.0 + 0.005 * in_air * smoothstep(10.0, 100.0, length(VERTEX));
	NORMAL = VIEW_MATRIX[1].xyz;
}

void fragment() {
	vec2 pixel = buoyancy_pixel_size(rest);
	vec3 ray = -(mat3(INV_VIEW_MATRIX) * VIEW);
	BuoyancySea sea = buoyancy_sea(rest, 1.5 * pixel.x);
	vec2 place = mix(world.xz, rest, min(sea.gain, 1.0));
	BuoyancyFineWaves fine = buoyancy_sheltered_fine(place, pixel.y, min(sea.gain, 1.0));
	vec4 wake = buoyancy_wake(world.xz, 1.5 * pixel.x);
	vec3 normal = buoyancy_tilt(sea.normal, wake.yz + fine.slope);
	float bubbles = (buoyancy_whitecaps(place, sea, fine, pixel) + sea.surf + wake.w) * buoyancy_foam;
	float foam = buoyancy_foam_cover(bubbles, place, pixel.y);

	// The sky shows only through a window overhead. Beyond it the surface mirrors the depths.
	float facing = clamp(dot(normal, ray), 0.0, 1.0);
	float leaving = 1.0 - REFRACTION * REFRACTION * (1.0 - facing * facing);
	float window = smoothstep(-0.02 - 4.0 * fine.blur, 0.3, leaving) * (1.0 - foam);
	vec2 uv = SCREEN_UV + 0.2 * normal.xz / max(-VERTEX.z, 2.0);
	vec3 sky = buoyancy_from_engine(textureLod(screen_color, uv, 0.0).rgb) * max(1.3 + 3.0 * (ray.y - facing), 0.0);
	// The mirrored ray is raised, or all of the mirror would be as dark as the deep.
	vec3 mirrored = reflect(ray, normal) * vec3(1.0, 1.6, 1.0) + vec3(0.0, 0.7, 0.0);
	vec3 own = mix(buoyancy_haze(world, mirrored, buoyancy_clarity) * (1.0 - window), BUOYANCY_FOAM_COLOR, foam);

	vec3 passed = buoyancy_passed(length(VERTEX), buoyancy_clarity);
	vec3 albedo = mix(buoyancy_haze(INV_VIEW_MATRIX[3].xyz, ray, buoyancy_clarity), own, passed);
	ALBEDO = buoyancy_to_engine(buoyancy_with_meniscus(albedo, FRAGCOORD.z, VIEWPORT_SIZE.y));
	EMISSION = buoyancy_to_engine(sky * passed * window);
	NORMAL = VIEW_MATRIX[1].xyz;
	ROUGHNESS = 0.9;
	SPECULAR = 0.0;
	if (buoyancy_is_inside_hull(world)) {
		discard;
	}
}

void light() {
	DIFFUSE_LIGHT += buoyancy_daylight(LIGHT_IS_DIRECTIONAL, LIGHT_COLOR, dot(VIEW_MATRIX[1].xyz, LIGHT));
}
