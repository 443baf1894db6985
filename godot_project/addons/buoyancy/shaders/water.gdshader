// The built-in look of a BuoyancyWater. To change it, start from a copy, and give the include
// below its full path. With `#define BUOYANCY_RIVER` above that, it is the look of a BuoyancyRiver.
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

// Wakes and ripples are shaded as if they were this many times as steep, to stand out from the sea.
const float WAKE_EMPHASIS = 1.6;
// The mean square of the slopes that mirror some part of the sun's disc.
const float SUN_SPREAD = 0.00003;

varying vec2 rest;
varying vec3 world;
#ifdef BUOYANCY_RIVER
// The world's unit vector downstream.
varying vec3 downstream;
#endif
// From `fragment` to `light`. x: the mean square of the slopes within the pixel. y: how white it
// is. z: how much light comes through its crest.
varying vec3 surface;
// In view space: the true normal, and the flatter one that shades the water's own colour.
varying vec3 facet;
varying vec3 relief;
// What caustics add to the bottom in full sunlight.
varying vec3 caustics;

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
#ifdef BUOYANCY_RIVER
	world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	world.y = buoyancy_joined_height(world.y, UV.y, COLOR, distance(world, INV_VIEW_MATRIX[3].xyz)) + buoyancy_wake(world.xz, 0.5).x;
	rest = UV;
	downstream = TANGENT;
#else
	vec3 point = buoyancy_surface_point(VERTEX, INV_VIEW_MATRIX[3].xyz);
	rest = point.xy;
	world = buoyancy_position(rest, point.z);
#endif
	VERTEX = (VIEW_MATRIX * vec4(world, 1.0)).xyz;
	NORMAL = VIEW_MATRIX[1].xyz;
}

void fragment() {
	vec2 pixel = buoyancy_pixel_size(rest);
	float sight = clarity > 0.0 ? clarity : buoyancy_clarity;
	vec3 eye = INV_VIEW_MATRIX[3].xyz;
	float range = length(VERTEX);

	// The shape.
	float wake_crest = 0.0;
	vec4 wake = buoyancy_wake_and_crest(world.xz, 1.5 * pixel.x, wake_crest);
#ifdef BUOYANCY_RIVER
	vec2 ahead = normalize(downstream.xz);
	vec3 upright = vec3(-downstream.y * ahead, length(downstream.xz)).xzy;
	BuoyancySea sea = BuoyancySea(world, upright / upright.y, vec2(0.0), 1.0, 1.0, 0.0, buoyancy_joined_depth(UV.y));
	float falling = smoothstep(0.3, 0.8, abs(downstream.y));
	BuoyancyFlow flow = buoyancy_flow(UV, UV2.x);
	BuoyancyFineWaves fine = buoyancy_flowing_fine(flow, UV, UV2.x, min(UV2.y, 1.0), pixel.y);
	fine.slope = ahead * fine.slope.x + vec2(-ahead.y, ahead.x) * fine.slope.y;
	float roughening = ripple_strength;
	float breaking = buoyancy_flowing_bubbles(flow, UV, UV2.x, UV2.y, falling);
#else
	BuoyancySea sea = buoyancy_sea(rest, 1.5 * pixel.x);
	float exposure = min(sea.gain, 1.0);
	vec2 place = mix(world.xz, rest, exposure);
	BuoyancyFineWaves fine = buoyancy_sheltered_fine(place, pixel.y, exposure);
	// Gusts roughen the water in patches.
	float gust = buoyancy_pattern((place - buoyancy_center.xz + buoyancy_ripples.xy + buoyancy_ripples.z) / 256.0).g;
	float roughening = ripple_strength * (1.0 + 0.14 * gust);
	float breaking = buoyancy_whitecaps(place, sea, fine, pixel) + sea.surf;
#endif
	vec2 slope = WAKE_EMPHASIS * wake.yz + fine.slope * roughening;
	float steepness = buoyancy_wind.z * sea.gain;
	float blur = fine.blur * roughening * roughening + steepness * steepness * max(1.0 - sea.crests_shown, 0.0);
	facet = mat3(VIEW_MATRIX) * buoyancy_tilt(sea.normal, slope);
	relief = normalize(mix(VIEW_MATRIX[1].xyz, facet, 0.6));
	// Of the facets within a pixel, those that face the camera are the ones that are seen. And one
	// that faces away would mirror the ground, where real water mirrors more water.
	NORMAL = FRONT_FACING ? facet : -facet;
	NORMAL = normalize(NORMAL + VIEW * max(0.05 + 0.75 * sqrt(blur) - dot(NORMAL, VIEW), 0.0));
	vec3 mirrored = reflect(-VIEW, NORMAL);
	float too_low = FRONT_FACING ? max(0.04 - dot(mirrored, VIEW_MATRIX[1].xyz), 0.0) : 0.0;
	NORMAL = normalize(VIEW + normalize(mirrored + too_low * VIEW_MATRIX[1].xyz));

	// What lies behind, bent by the slope. Empty sky at the far plane counts as deep water.
	vec3 floor_point = behind(SCREEN_UV, INV_PROJECTION_MATRIX);
	float thickness = distance(floor_point, VERTEX);
	vec2 bent_uv = SCREEN_UV + slope * min(thickness, 1.0) * 0.25 / max(-VERTEX.z, 2.0);
	vec3 bent_point = behind(bent_uv, INV_PROJECTION_MATRIX);
	if (bent_point.z > VERTEX.z) {
		bent_uv = SCREEN_UV;
		bent_point = floor_point;
	}
	vec3 seen = buoyancy_from_engine(textureLod(screen_color, bent_uv, 0.0).rgb);
	float path = FRONT_FACING ? distance(bent_point, VERTEX) : 0.3 * range;
	vec3 passed = exp(-(path + 0.25 + 0.02 * range) * buoyancy_absorption(sight));

	// Foam. Listed waves have no wind to whiten them, and do so where they come near to folding.
	// Trails that overlap are little whiter than one.
	float folding = 0.7 * smoothstep(0.4, 0.8, 1.0 - sea.normal.y);
	float shore = 0.6 * (1.0 - smoothstep(0.0, 0.2, thickness));
	float trails = wake.w * inversesqrt(1.0 + 1.3 * wake.w * wake.w);
	float bubbles = (breaking + folding + trails + shore) * buoyancy_foam * foam_strength;
#ifdef BUOYANCY_RIVER
	float foam = buoyancy_flowing_foam_cover(flow, bubbles, pixel.y);
	bool is_torn = buoyancy_is_torn(flow, COLOR.g, falling);
	ALPHA = buoyancy_joined_alpha(UV.y, COLOR);
#else
	float foam = buoyancy_foam_cover(bubbles, place, pixel.y);
#endif

	// The water's own colour. Light scatters out through the thin water of a crest, and from the
	// bubbles under foam. From above there is too little to mirror for a wake to show as it does to
	// a moving eye, so its crests are lightened and its troughs darkened, the low ones most of all.
	vec3 color = buoyancy_from_engine(buoyancy_color);
	float crest = clamp(1.0 - sea.normal.y + 0.07 * fine.crests.x, -0.2, 0.5);
	float lift = wake_crest / (0.06 + abs(wake_crest)) * clamp(1.0 + 5.0 * (fine.slope.x + fine.slope.y), 0.3, 1.7);
	vec3 deep = color * (1.0 + vec3(1.0, 2.6, 1.8) * crest) * exp(lift * vec3(0.8, 0.85, 0.7));
	// Light that comes back from the seabed makes shallows paler and greener, even where the bottom cannot be made out.
	deep *= 1.0 + vec3(2.2, 2.6, 1.1) * exp(-max(sea.depth, 0.0) / (2.5 * sight));
	// Looking down, hardly any sky is mirrored, so there the fine waves show in the colour instead.
	float looking_down = smoothstep(0.15, 0.7, abs(dot(VIEW, VIEW_MATRIX[1].xyz)));
	float ripple_shade = dot(fine.slope * roughening, vec2(0.8, 0.6)) / sqrt(buoyancy_wind.y + 0.01);
	deep *= exp(looking_down * clamp(ripple_shade, -1.5, 1.5) * vec3(0.7, 0.55, 0.42));
	float milky = 0.8 * smoothstep(0.05, 0.7, bubbles);
	deep = mix(deep, color * vec3(2.0, 4.5, 2.8) + 0.04, milky);
	passed *= 1.0 - milky;

	vec3 albedo = mix(deep * (1.0 - passed), BUOYANCY_FOAM_COLOR, foam);
	vec3 through = seen * passed * (1.0 - foam) * (1.0 - fifth_power(1.0 - clamp(dot(NORMAL, VIEW), 0.0, 1.0)));
	caustics = vec3(0.0);
	if (buoyancy_underwater_view) {
		vec3 floor_normal = buoyancy_normal_of((INV_VIEW_MATRIX * vec4(floor_point, 1.0)).xyz, eye);
		vec3 bottom = (INV_VIEW_MATRIX * vec4(bent_point, 1.0)).xyz;
		caustics = through * buoyancy_caustics(bottom, floor_normal, length(bent_point), sight);
		albedo = buoyancy_with_meniscus(albedo, FRAGCOORD.z, VIEWPORT_SIZE.y);
	}
	ALBEDO = buoyancy_to_engine(albedo);
	EMISSION = buoyancy_to_engine(through);
	ROUGHNESS = mix(0.05 + 0.9 * sqrt(blur), 0.8, foam);
	SPECULAR = 0.35;
	// A glint is never narrower than a pixel, or it would flicker.
	float turning = dot(dFdx(facet), dFdx(facet)) + dot(dFdy(facet), dFdy(facet));
	surface = vec3(blur + 0.1 * turning, foam, clamp(0.3 + 0.25 * (sea.crests.x + fine.crests.x), 0.0, 1.3));

	// Last, since the derivatives above need every pixel of a quad. The underwater view draws the
	// underside itself. And far away, a depth buffer cannot tell the back of a crest from its front,
	// so that from above, the back would show as a dark speck.
	bool hides_underside = buoyancy_underwater_view || (range > 40.0 && eye.y > buoyancy_center.y);
	if (buoyancy_is_inside_hull(world) || (!FRONT_FACING && hides_underside)) {
		discard;
	}
#ifdef BUOYANCY_RIVER
	if (is_torn) {
		discard;
	}
#endif
}

// Water's colour comes from below its surface, so ripples make it glint but hardly shade it.
void light() {
	vec3 light = LIGHT_COLOR * ATTENUATION / PI;
	float backlight = 1.6 * surface.z * (1.0 - surface.y) * fifth_power(clamp(0.5 - 0.5 * dot(VIEW, LIGHT), 0.0, 1.0));
	DIFFUSE_LIGHT += light * (max(dot(relief, LIGHT), 0.0) + backlight);
	SPECULAR_LIGHT += caustics * min(buoyancy_daylight(LIGHT_IS_DIRECTIONAL, LIGHT_COLOR, dot(VIEW_MATRIX[1].xyz, LIGHT)), 1.0);

	// Slopes are normally distributed (Beckmann), with Schlick's Fresnel term for water. A light
	// that is straight behind the water has no halfway vector.
	vec3 halfway = LIGHT + VIEW;
	halfway /= max(length(halfway), 0.0001);
	float level = max(dot(facet, halfway), 0.01);
	float spread = max(surface.x, 0.0) + SUN_SPREAD;
	float facets = exp(min(1.0 - 1.0 / (level * level), 0.0) / spread) / (spread * level * level * level * level);
	float fresnel = 0.02 + 0.98 * fifth_power(1.0 - clamp(dot(VIEW, halfway), 0.0, 1.0));
	float glint = facets * fresnel * smoothstep(0.0, 0.05, dot(facet, LIGHT)) / (4.0 * max(dot(facet, VIEW), 0.2));
	// The limit keeps a low sun's own colour in its glitter.
	SPECULAR_LIGHT += light * SPECULAR_AMOUNT * (1.0 - surface.y) * glint / (1.0 + 0.2 * glint);
}
