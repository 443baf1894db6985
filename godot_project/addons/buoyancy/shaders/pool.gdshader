// The water in a BoatCompartment. Its mesh is a level square, of which only the part inside both
// the compartment's box and the hull is drawn.
shader_type spatial;
render_mode cull_disabled, depth_draw_always;

#define BUOYANCY_SHADING
#include "waves.gdshaderinc"

// They take a world position to -0.5 to 0.5 across the box.
uniform vec4 box_rows[3];
// The ripples go with the boat.
uniform mat4 to_body;
// It wraps at 1024, and the ripples move by whole tiles in that time.
uniform float seconds;
// Whether the whole hull is. It then shows only from inside, since a hull's map takes in some of the
// open deck too, where it would hang in the sea.
uniform bool is_under_sea;
uniform sampler2D screen_color : hint_screen_texture, filter_linear, repeat_disable;
uniform sampler2D screen_depth : hint_depth_texture, filter_nearest, repeat_disable;

// It is murkier than the sea, and has this many times the water's clarity added to the light's
// path, so that a puddle can be told from a dry floor.
const float MURKINESS = 2.5;
const float LEAST_PATH = 0.6;

varying vec3 world;

void vertex() {
	world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

void fragment() {
	vec3 local = (to_body * vec4(world, 1.0)).xyz;
	// The height keeps the pattern from being drawn out on a boat that lies on its side.
	vec2 place = local.xz + local.y * vec2(0.8, 0.6);
	float travel = seconds / 32.0;
	vec4 first = texture(buoyancy_fine_waves, place / 7.0 + travel * vec2(0.5, 0.25)) * 8.0 - 4.0;
	vec4 second = texture(buoyancy_fine_waves, place.yx / 3.0 - travel * vec2(0.75, 1.0)) * 8.0 - 4.0;
	vec2 turn = vec2(cos(TAU * seconds / 2.0), sin(TAU * seconds / 2.0));
	vec2 slope = 0.035 * (first.xy * turn.x + first.zw * turn.y + second.yx * turn.y - second.wz * turn.x);
	vec3 facet = mat3(VIEW_MATRIX) * normalize(vec3(-slope.x, 1.0, -slope.y));
	NORMAL = FRONT_FACING ? facet : -facet;

	// Nothing can be on the lens, so a depth of 1 means an empty texture, which counts as deep water.
	float depth = textureLod(screen_depth, SCREEN_UV, 0.0).r;
	float thickness = distance(buoyancy_unproject(SCREEN_UV, depth < 1.0 ? depth : 0.0, INV_PROJECTION_MATRIX), VERTEX);
	vec2 bent_uv = SCREEN_UV + slope * min(thickness, 1.0) * 0.25 / max(-VERTEX.z, 2.0);
	bool is_in_front = textureLod(screen_depth, bent_uv, 0.0).r > FRAGCOORD.z;
	vec3 seen = buoyancy_from_engine(textureLod(screen_color, is_in_front ? SCREEN_UV : bent_uv, 0.0).rgb);
	float path = FRONT_FACING ? thickness : 0.3 * length(VERTEX);
	vec3 passed = exp(-(MURKINESS * path + LEAST_PATH * buoyancy_clarity) * buoyancy_absorption(buoyancy_clarity));

	// A line of bubbles where it meets a wall or the cargo.
	float lace = buoyancy_pattern(place + travel * vec2(1.0, 0.0)).r;
	float foam = min(buoyancy_foam, 1.0) * 0.5 * (1.0 - smoothstep(0.0, 0.05, thickness - 0.015 * lace));
	float shade = clamp(10.0 * dot(slope, vec2(0.8, 0.6)), -1.0, 1.0);
	vec3 color = buoyancy_from_engine(buoyancy_color) * exp(shade * vec3(0.5, 0.4, 0.3)) * vec3(1.5, 2.4, 1.9);
	ALBEDO = buoyancy_to_engine(mix(color * (1.0 - passed), BUOYANCY_FOAM_COLOR, foam));
	EMISSION = buoyancy_to_engine(seen * passed * (1.0 - foam));
	ROUGHNESS = mix(0.12, 0.8, foam);
	SPECULAR = 0.35;

	vec4 point = vec4(world, 1.0);
	vec3 in_box = abs(vec3(dot(box_rows[0], point), dot(box_rows[1], point), dot(box_rows[2], point)));
	bool is_hidden = is_under_sea && !buoyancy_is_inside_hull(INV_VIEW_MATRIX[3].xyz);
	if (is_hidden || max(in_box.x, max(in_box.y, in_box.z)) > 0.5 || !buoyancy_is_inside_hull(world)) {
		discard;
	}
}
