// The built-in look of a BuoyancyWater. To change it, start from a copy, and give the include
// below its full path.
shader_type spatial;
render_mode cull_disabled, depth_draw_always, skip_vertex_transform;

#define BUOYANCY_SHADING
#include "waves.gdshaderinc"

// Above 0, it takes the place of the water's own clarity.
uniform float clarity : hint_range(0.0, 20.0) = 0.0;
uniform float ripple_strength : hint_range(0.0, 2.0) = 1.0;
// Times the water's own foam.
uniform float foam_strength : hint_range(0.0, 2.0) = 1.0;
uniform sampler2D screen_color : hint_screen_texture, filter_linear, repeat_disable;
uniform sampler2D screen_depth : hint_depth_texture, filter_nearest, repeat_disable;

const vec3 FOAM_COLOR = vec3(0.8, 0.85, 0.88);
// Water's index of refraction.
const float REFRACTION = 1.333;

varying vec2 rest;
varying vec3 world;
// From `fragment` to `light`. x: the mean square of the slopes within the pixel. y: how white it
// is. z: how much light comes through its crest. w: 1 if it is seen from below.
varying vec4 surface;
// In view space: the true normal, and the flatter one that shades the water's own colour.
varying vec3 facet;
varying vec3 relief;

float fifth_power(float value) {
	return value * value * value * value * value;
}

// The view-space position of whatever is drawn behind the water at `uv`.
vec3 behind(vec2 uv, mat4 unproject) {
	float depth = textureLod(screen_depth, uv, 0.0).r;
	// Nothing can be on the lens, so that means an empty texture, which counts as deep water.
	return buoyancy_unproject(uv, depth < 1.0 ? depth : 0.0, unproject);
}

void vertex() {
	vec3 point = buoyancy_surface_point(VERTEX, INV_VIEW_MATRIX[3].xyz);
	rest = point.xy;
	world = buoyancy_position(rest, point.z);
	VERTEX = (VIEW_MATRIX * vec4(world, 1.0)).xyz;
	NORMAL = VIEW_MATRIX[1].xyz;
}

void fragment() {
	vec2 footprint = vec2(length(dFdx(rest)), length(dFdy(rest)));
	float pixel = max(footprint.x, footprint.y);
	// Textures are filtered along the view, and so stay sharper at a low angle.
	float texel = max(min(footprint.x, footprint.y), 0.3 * pixel);
	float sight = clarity > 0.0 ? clarity : buoyancy_clarity;
	vec3 eye = INV_VIEW_MATRIX[3].xyz;
	vec3 ray = -(mat3(INV_VIEW_MATRIX) * VIEW);
	float range = length(VERTEX);

	BuoyancySea sea = buoyancy_sea(rest, 1.5 * pixel);
	BuoyancyFineWaves fine = buoyancy_fine(rest, texel);
	float wake_crest = 0.0;
	vec4 wake = buoyancy_wake_and_crest(world.xz, 1.5 * pixel, wake_crest);
	// Gusts roughen the water in patches.
	float gust = buoyancy_pattern((rest - buoyancy_center.xz + buoyancy_ripples.xy + buoyancy_ripples.z) / 256.0).g;
	float roughening = ripple_strength * (1.0 + 0.14 * gust);
	vec2 slope = wake.yz + fine.slope * roughening;
	vec3 normal = buoyancy_tilt(sea.normal, slope);
	float blur = fine.blur * roughening * roughening + buoyancy_wind.z * buoyancy_wind.z * max(1.0 - sea.crests_shown, 0.0);

	vec3 floor_point = behind(SCREEN_UV, INV_PROJECTION_MATRIX);
	vec3 floor_world = (INV_VIEW_MATRIX * vec4(floor_point, 1.0)).xyz;
	vec3 floor_normal = buoyancy_normal_of(floor_world, eye);
	float thickness = distance(floor_point, VERTEX);
	vec2 bent_uv = SCREEN_UV + slope * min(thickness, 1.0) * 0.25 / max(-VERTEX.z, 2.0);
	vec3 bent_point = behind(bent_uv, INV_PROJECTION_MATRIX);
	if (bent_point.z > VERTEX.z) {
		bent_uv = SCREEN_UV;
		bent_point = floor_point;
	}
	vec3 seen = buoyancy_from_engine(textureLod(screen_color, bent_uv, 0.0).rgb);

	// Listed waves have no wind to whiten them, and do so where they come near to folding.
	float folding = 0.7 * smoothstep(0.4, 0.8, 1.0 - sea.normal.y);
	float shore = 0.6 * (1.0 - smoothstep(0.0, 0.2, thickness));
	// Trails that overlap are little whiter than one.
	float trails = wake.w * inversesqrt(1.0 + 1.3 * wake.w * wake.w);
	float bubbles = (buoyancy_whitecaps(rest, sea, fine, texel) + folding + trails + shore) * buoyancy_foam * foam_strength;
	float foam = buoyancy_foam_cover(bubbles, rest, texel);

	bool is_below = !FRONT_FACING;
	vec3 albedo;
	vec3 emission;
	if (is_below) {
		// The sky shows only through a window overhead. Beyond it the surface mirrors the depths.
		float facing = clamp(dot(normal, ray), 0.0, 1.0);
		float leaving = 1.0 - REFRACTION * REFRACTION * (1.0 - facing * facing);
		float window = smoothstep(-0.02 - 4.0 * blur, 0.3, leaving) * (1.0 - foam);
		vec3 passed = buoyancy_passed(range, sight);
		vec3 mirrored = buoyancy_haze(world, reflect(ray, normal) * vec3(1.0, 1.6, 1.0) + vec3(0.0, 0.7, 0.0), sight);
		albedo = mix(buoyancy_haze(eye, ray, sight), mix(mirrored * (1.0 - window), 0.6 * FOAM_COLOR, foam), passed);
		emission = seen * passed * window * max(1.3 + 3.0 * (ray.y - facing), 0.0);
		NORMAL = VIEW_MATRIX[1].xyz;
		ROUGHNESS = 0.9;
		SPECULAR = 0.0;
	} else {
		NORMAL = mat3(VIEW_MATRIX) * normal;
		// A facet that faces away would mirror the ground, where real water mirrors more water. Of
		// those within a pixel, the ones that face the camera are the ones that are seen.
		NORMAL = normalize(NORMAL + VIEW * max(0.05 + 0.75 * sqrt(blur) - dot(NORMAL, VIEW), 0.0));
		if (buoyancy_underwater_view) {
			vec3 bent_world = (INV_VIEW_MATRIX * vec4(bent_point, 1.0)).xyz;
			seen *= buoyancy_caustics(bent_world, floor_normal, length(bent_point), sight);
		}
		// Empty sky at the far plane counts as deep water.
		vec3 passed = exp(-(distance(bent_point, VERTEX) + 0.25 + 0.02 * range) * buoyancy_absorption(sight));
		// Light scatters out through the thin water of a crest, and from the bubbles under foam.
		float crest = clamp(1.0 - sea.normal.y + 0.03 * fine.crests.x, -0.15, 0.5);
		vec3 color = buoyancy_from_engine(buoyancy_color);
		vec3 deep = color * (1.0 + vec3(1.0, 2.6, 1.8) * crest);
		// From above, water mirrors too little for a wake to show as it does to a moving eye. So its
		// crests are lightened and its troughs darkened, the low ones most of all.
		float lift = wake_crest / (0.07 + abs(wake_crest));
		deep = deep * (1.0 + 0.6 * lift) + vec3(0.035, 0.06, 0.065) * max(lift, 0.0) * max(lift, 0.0);
		float milky = 0.8 * smoothstep(0.05, 1.0, bubbles);
		deep = mix(deep, color * vec3(2.0, 4.5, 2.8) + 0.05, milky);
		passed *= 1.0 - milky;
		float mirror = fifth_power(1.0 - clamp(dot(NORMAL, VIEW), 0.0, 1.0));
		albedo = mix(deep * (1.0 - passed), FOAM_COLOR, foam);
		emission = seen * passed * (1.0 - foam) * (1.0 - mirror);
		ROUGHNESS = mix(0.05 + 0.9 * sqrt(blur), 0.8, foam);
		SPECULAR = 0.35;
	}
	facet = mat3(VIEW_MATRIX) * normal;
	relief = normalize(mix(VIEW_MATRIX[1].xyz, facet, 0.6));
	// Water clings to the lens where that cuts the surface, as a dark line with a bright edge.
	float from_lens = (1.0 - FRAGCOORD.z) / max(fwidth(FRAGCOORD.z), 1e-9) / (0.012 * VIEWPORT_SIZE.y);
	float meniscus = buoyancy_die_away(from_lens) * step(0.3, FRAGCOORD.z) * float(buoyancy_underwater_view);
	albedo = mix(albedo * (1.0 - meniscus), FOAM_COLOR, 0.6 * fifth_power(meniscus * meniscus));
	ALBEDO = buoyancy_to_engine(albedo);
	EMISSION = buoyancy_to_engine(emission);
	surface = vec4(blur, foam, clamp(0.3 + 0.25 * (sea.crests.x + 0.5 * fine.crests.x), 0.0, 1.0), float(is_below));

	// Last, since the derivatives above need every pixel of a quad. Far away, a depth buffer cannot
	// tell the back of a crest from its front, and the back would show as a dark speck. And what is
	// lost in the haze is left to the underwater view, which the Environment's fog does not reach.
	bool is_speck = range > 40.0 && eye.y > buoyancy_center.y;
	bool is_lost = buoyancy_underwater_view && range > 8.0 * BUOYANCY_UNDERWATER_RANGE * sight;
	if (buoyancy_is_inside_hull(world) || (is_below && (is_speck || is_lost))) {
		discard;
	}
}

// Water's colour comes from below its surface, so ripples make it glint but hardly shade it.
void light() {
	float from_above = max(dot(VIEW_MATRIX[1].xyz, LIGHT), 0.0);
	if (surface.w > 0.5) {
		// As in underwater.gdshader, so that the two meet with no seam.
		DIFFUSE_LIGHT += LIGHT_IS_DIRECTIONAL ? LIGHT_COLOR / PI * from_above : vec3(0.0);
	} else {
		float facing = max(dot(facet, LIGHT), 0.0);
		vec3 light = LIGHT_COLOR * ATTENUATION / PI;
		float through = 1.2 * surface.z * (1.0 - surface.y) * fifth_power(clamp(0.5 - 0.5 * dot(VIEW, LIGHT), 0.0, 1.0));
		DIFFUSE_LIGHT += light * (max(dot(relief, LIGHT), 0.0) + through);

		// Slopes are normally distributed (Beckmann), with Schlick's Fresnel term for water. A light
		// that is straight behind the water has no halfway vector.
		vec3 halfway = LIGHT + VIEW;
		halfway /= max(length(halfway), 0.0001);
		float along = clamp(dot(VIEW, halfway), 0.0, 1.0);
		float level = max(dot(facet, halfway), 0.01);
		float spread = surface.x + 0.0003;
		float facets = exp(min(1.0 - 1.0 / (level * level), 0.0) / spread) / (spread * level * level * level * level);
		float fresnel = 0.02 + 0.98 * fifth_power(1.0 - along);
		float glint = facets * fresnel * smoothstep(0.0, 0.05, facing) / (4.0 * max(dot(facet, VIEW), 0.2));
		SPECULAR_LIGHT += light * SPECULAR_AMOUNT * (1.0 - surface.y) * glint / (1.0 + 0.2 * glint);
	}
}
