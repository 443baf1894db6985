// Fine waves, whitecaps and the pattern of foam: what is shaded and not felt. waves.gdshaderinc
// includes this file if BUOYANCY_SHADING is defined. Its functions work only in `fragment`.

group_uniforms fed_by_buoyancy_water;
// textures.rs in the core says what these hold.
uniform sampler2D buoyancy_fine_waves : filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2D buoyancy_patterns : filter_linear_mipmap_anisotropic, repeat_enable;
// For each layer, its placement, and then the cosine and sine of its phase, its slope, and its
// part in breaking. A placement is the first axis of a tile, and an offset.
uniform vec4 buoyancy_fine_layers[18];
// Two placements, and then the share of the second and how many times longer than wide they are.
uniform vec4 buoyancy_streaks[3];
group_uniforms;

struct BuoyancyFineWaves {
	vec2 slope;
	// The mean square of the slope that is too fine for this pixel.
	float blur;
	// As in BuoyancySea.
	vec2 crests;
	float crests_shown;
};

vec2 buoyancy_tile_uv(vec4 placement, vec2 rest, float stretch) {
	vec2 local = rest - buoyancy_center.xz;
	return placement.zw + vec2(dot(local, placement.xy), stretch * dot(local, vec2(-placement.y, placement.x)));
}

// Of mean 0 and deviation 1.
vec4 buoyancy_pattern(vec2 uv) {
	return texture(buoyancy_patterns, uv) * 8.0 - 4.0;
}

// `pixel` is the size of a pixel on the water, in metres.
BuoyancyFineWaves buoyancy_fine(vec2 rest, float pixel) {
	BuoyancyFineWaves fine = BuoyancyFineWaves(vec2(0.0), 0.0, vec2(0.0), 0.0);
	for (int i = 0; i < 9; i++) {
		vec4 placement = buoyancy_fine_layers[2 * i];
		vec4 layer = buoyancy_fine_layers[2 * i + 1];
		if (layer.z > 0.0) {
			vec4 texel = texture(buoyancy_fine_waves, buoyancy_tile_uv(placement, rest, 1.0)) * 8.0 - 4.0;
			float tiles_per_metre = length(placement.xy);
			float shown = 1.0 - smoothstep(0.012, 0.04, pixel * tiles_per_metre);
			vec2 slope = (texel.xy * layer.x + texel.zw * layer.y) * shown;
			vec2 axis = placement.xy / tiles_per_metre;
			fine.slope += (axis * slope.x + vec2(-axis.y, axis.x) * slope.y) * layer.z;
			fine.blur += layer.z * layer.z * (1.0 - shown * shown);
			// A wave is highest a quarter of a period after its face has been steepest.
			fine.crests += vec2((texel.z * layer.x - texel.x * layer.y) * shown, -slope.x) * (1.08 * layer.w);
			fine.crests_shown += layer.w * layer.w * shown * shown;
		}
	}
	return fine;
}

// The share of the water here that is under whitecaps. Its mean over the sea is buoyancy_wind.x.
//
// Waves come in groups, and break in the middle of the highest. The length of `crests` is the
// height of the group, and its angle tells how long ago a crest has passed. So foam starts at a
// breaking crest and fades behind it, with nothing to remember from frame to frame.
float buoyancy_whitecaps(vec2 rest, BuoyancySea sea, BuoyancyFineWaves fine) {
	float cover = buoyancy_wind.x;
	if (cover <= 0.0) {
		return 0.0;
	}
	vec2 crests = 0.75 * sea.crests + 0.66 * fine.crests;
	float shown = clamp(0.5625 * sea.crests_shown + 0.4375 * fine.crests_shown, 0.01, 1.0);
	// Half the squared length of two normal numbers passes t with the chance exp(-t).
	float energy = 0.5 * dot(crests, crests);
	float since = fract(0.06 - atan(crests.y, crests.x + 0.000001) / TAU);
	float left = smoothstep(0.0, 0.05, since) * min(1.5 * (1.0 - since) * (1.0 - since) * (1.0 - since), 1.0);
	// Half of the foam is in the caps. The means of `left` and of the step below come to 0.2.
	float caps = 0.5 * cover;
	float threshold = -log(min(caps / 0.2, 1.0));
	float fresh = left * smoothstep(threshold - 0.3, threshold + 1.2, energy) * 1.0;
	// Those that are too small for a pixel still whiten it.
	fresh += caps * (1.0 - exp(threshold - threshold / shown));

	// The other half is old, and the wind has drawn it out into streaks.
	float first = buoyancy_pattern(buoyancy_tile_uv(buoyancy_streaks[0], rest, buoyancy_streaks[2].y)).r;
	float second = buoyancy_pattern(buoyancy_tile_uv(buoyancy_streaks[1], rest, buoyancy_streaks[2].y)).r;
	vec2 lines = vec2(first, second);
	// For a normal number, this has a mean of 1.
	lines = exp(min(1.3 * lines, 2.6) - 0.7);
	return fresh + min(caps * mix(lines.x, lines.y, buoyancy_streaks[2].x), 0.6);
}

// How white a pixel is, where foam lies on that `share` of the water. On average it is that share.
float buoyancy_foam_cover(float share, vec2 rest, float pixel) {
	// Each size turns by whole numbers, so that all repeat when buoyancy_ripples wraps.
	vec2 point = rest - buoyancy_center.xz + buoyancy_ripples.xy;
	vec4 values = vec4(
			buoyancy_pattern(point).r,
			buoyancy_pattern(vec2(2.0 * point.x + point.y, 2.0 * point.y - point.x) / 8.0).r,
			buoyancy_pattern(vec2(point.x - point.y, point.x + point.y) / 16.0).r,
			buoyancy_pattern(point / 32.0).g);
	vec4 weights = vec4(0.36, 0.62, 0.58, 0.39);
	// What the texture's filter has averaged away blurs the edge instead.
	vec4 lost = smoothstep(0.0, 1.0, pixel / vec4(0.08, 0.28, 0.9, 7.0));
	float softness = sqrt(0.12 + dot(weights * weights, lost));
	float bounded = clamp(share, 0.0001, 0.97);
	float level = 1.06 * log((1.0 - bounded) / bounded);
	float above = (1.7 * dot(values, weights) - level) / softness;
	return smoothstep(0.0, 0.002, share) / (1.0 + exp(-clamp(above, -30.0, 30.0)));
}
