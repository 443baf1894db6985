// Fine waves, whitecaps and the pattern of foam: what is shaded and not felt. waves.gdshaderinc
// includes this file if BUOYANCY_SHADING is defined. Its functions work only in `fragment`.

group_uniforms fed_by_buoyancy_water;
// textures.rs in the core says what these hold.
uniform sampler2D buoyancy_fine_waves : filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2D buoyancy_patterns : filter_linear_mipmap_anisotropic, repeat_enable;
// For each layer, its placement, and then the cosine and sine of its phase, its slope, and its
// part in breaking. A placement is the first axis of a tile, and an offset.
uniform vec4 buoyancy_fine_layers[20];
// Two placements, and then the share of the second and how many times longer than wide they are.
uniform vec4 buoyancy_streaks[3];
// m/s, along x and z.
uniform vec2 buoyancy_current;
// m/s^2, which sets the waves' pace.
uniform float buoyancy_gravity;
group_uniforms;

const vec3 BUOYANCY_FOAM_COLOR = vec3(0.8, 0.85, 0.88);
// Seconds for which a whitecap's foam lingers. The clock's period of 1024 s must hold a
// multiple of 16 of them, or the foam would jump when the clock wraps.
const float BUOYANCY_FOAM_LIFE = 8.0;

struct BuoyancyFineWaves {
	vec2 slope;
	// The mean square of the slope that is too fine for this pixel.
	float blur;
	// As in BuoyancySea.
	vec2 crests;
	float crests_shown;
	// The variance of `crests` before any fading.
	float breaking;
};

vec2 buoyancy_tile_uv(vec4 placement_, vec2 rest_, float stretch_) {
	vec2 local_ = rest_ - buoyancy_center.xz;
	return placement_.zw + vec2(dot(local_, placement_.xy), stretch_ * dot(local_, vec2(-placement_.y, placement_.x)));
}

// Of mean 0 and deviation 1.
vec4 buoyancy_pattern(vec2 uv_) {
	return texture(buoyancy_patterns, uv_) * 8.0 - 4.0;
}

// Metres of water in this pixel. x: along its longer side. y: as a texture sees it, which is filtered
// along the view, and so stays sharper at a low angle. A function that takes one number takes y.
vec2 buoyancy_pixel_size(vec2 rest_) {
	vec2 sides_ = vec2(length(dFdx(rest_)), length(dFdy(rest_)));
	float longer_ = max(sides_.x, sides_.y);
	return vec2(longer_, max(min(sides_.x, sides_.y), 0.3 * longer_));
}

// `exposure` is from 0 in a shelter, which leaves only the waves under a few metres, to 1 on the open sea.
BuoyancyFineWaves buoyancy_sheltered_fine(vec2 rest_, float pixel_, float exposure_) {
	BuoyancyFineWaves fine_ = BuoyancyFineWaves(vec2(0.0), 0.0, vec2(0.0), 0.0, 0.0);
	for (int i = 0; i < 10; i++) {
		vec4 placement_ = buoyancy_fine_layers[2 * i];
		vec4 layer_ = buoyancy_fine_layers[2 * i + 1];
		layer_.zw *= mix(0.8 - 0.75 * smoothstep(3.5, 6.5, float(i)), 1.0, exposure_);
		if (layer_.z > 0.0) {
			vec4 texel_ = texture(buoyancy_fine_waves, buoyancy_tile_uv(placement_, rest_, 1.0)) * 8.0 - 4.0;
			float tiles_per_metre_ = length(placement_.xy);
			float shown_ = 1.0 - smoothstep(0.012, 0.04, pixel_ * tiles_per_metre_);
			vec2 slope_ = (texel_.xy * layer_.x + texel_.zw * layer_.y) * shown_;
			vec2 axis_ = placement_.xy / tiles_per_metre_;
			fine_.slope += (axis_ * slope_.x + vec2(-axis_.y, axis_.x) * slope_.y) * layer_.z;
			fine_.blur += layer_.z * layer_.z * (1.0 - shown_ * shown_);
			// A wave is highest a quarter of a period after its face has been steepest.
			fine_.crests += vec2((texel_.z * layer_.x - texel_.x * layer_.y) * shown_, -slope_.x) * (1.22 * layer_.w);
			fine_.crests_shown += layer_.w * layer_.w * shown_ * shown_;
			fine_.breaking += layer_.w * layer_.w;
		}
	}
	return fine_;
}

BuoyancyFineWaves buoyancy_fine(vec2 rest_, float pixel_) {
	return buoyancy_sheltered_fine(rest_, pixel_, 1.0);
}

// The foam on crests that are breaking now, with a mean of `cover`.
//
// Waves come in groups, and break in the middle of the highest. The length of `crests` is the
// height of the group, and its angle tells how long ago a crest has passed.
float buoyancy_breaking_foam(float cover_, BuoyancySea sea_, BuoyancyFineWaves fine_) {
	vec2 crests_ = (sea_.crests + fine_.crests) * inversesqrt(1.0 + fine_.breaking);
	float shown_ = clamp((sea_.crests_shown + fine_.crests_shown) / (1.0 + fine_.breaking), 0.01, 1.0);
	// Half the squared length of two normal numbers passes t with the chance exp(-t).
	float energy_ = 0.5 * dot(crests_, crests_);
	float since_ = fract(0.06 - atan(crests_.y, crests_.x + 0.000001) / TAU);
	float left_ = smoothstep(0.0, 0.05, since_) * min(1.5 * (1.0 - since_) * (1.0 - since_) * (1.0 - since_), 1.0);
	// The 0.21 is a calibration: the mean white of a breaking group.
	float threshold_ = -log(min(cover_ / 0.21, 1.0));
	float fresh_ = 1.25 * left_ * smoothstep(threshold_ - 1.0, threshold_ + 2.6, energy_);
	// Those that are too small for a pixel still whiten it.
	return fresh_ + cover_ * (1.0 - exp(threshold_ - threshold_ / shown_));
}

// The foam that broken crests have left behind, with a mean of `cover`. As it ages it takes on the
// pattern of `streaks`.
//
// Nothing is kept from frame to frame. Each place works out again where the crests were at two past
// moments, and takes a new moment when the foam of one has faded. The moments differ from place to
// place, or the whole sea would pulse.
float buoyancy_lingering_foam(float cover_, vec2 rest_, float streaks_, vec2 pixel_) {
	vec2 point_ = rest_ - buoyancy_center.xz + buoyancy_ripples.xy;
	vec2 cycles_ = buoyancy_ripples.z / BUOYANCY_FOAM_LIFE + 0.2 * buoyancy_pattern(point_ / 512.0).g + vec2(0.0, 0.5);
	vec2 spent_ = fract(cycles_);
	vec2 crests_ = vec2(0.0);
	float variance_ = 0.0;
	for (int i = buoyancy_wave_count - int(buoyancy_wind.w); i < buoyancy_wave_count; i++) {
		float wavenumber_ = length(buoyancy_waves[i].xy);
		float steepness_ = buoyancy_waves[i].z * wavenumber_ * buoyancy_fade(wavenumber_, 1.5 * pixel_.x);
		// As the drifting water meets it.
		float frequency_ = sqrt(buoyancy_gravity * wavenumber_) - dot(buoyancy_waves[i].xy, buoyancy_current);
		crests_ += steepness_ * cos(buoyancy_angle(i, rest_) + frequency_ * BUOYANCY_FOAM_LIFE * spent_);
		variance_ += 0.5 * steepness_ * steepness_;
	}
	// Noise makes the patches ragged, as the fine waves do to the caps.
	vec2 noise_ = vec2(
			buoyancy_pattern(point_ / 64.0 + floor(cycles_.x) * vec2(0.375, 0.5625)).g,
			buoyancy_pattern(point_ / 64.0 + floor(cycles_.y) * vec2(0.6875, 0.3125) + 0.2).g);
	float ragged_ = 0.5 * (1.0 - smoothstep(0.5, 3.0, pixel_.y));
	crests_ = crests_ * sqrt((1.0 - ragged_ * ragged_) / max(variance_, 1e-12)) + ragged_ * noise_;

	// The sum of `left` has a mean of 0.7, so patches lie on cover / 0.7 of the water. A normal number
	// passes `threshold` with that chance (Abramowitz and Stegun, 26.2.22).
	vec2 left_ = 1.2 * smoothstep(0.0, 0.07, spent_) * (1.0 - spent_) * (1.0 - spent_);
	float root_ = sqrt(-2.0 * log(clamp(cover_ / 0.7, 1e-9, 0.5)));
	float threshold_ = root_ - (2.30753 + 0.27061 * root_) / (1.0 + (0.99229 + 0.04481 * root_) * root_);
	vec2 patches_ = left_ * smoothstep(threshold_ - 0.6, threshold_ + 0.9, crests_);
	float foam_ = dot(patches_, mix(vec2(1.0), vec2(streaks_), min(1.2 * spent_, 0.8)));
	return mix(cover_, foam_, smoothstep(0.01, 0.2, variance_ / max(buoyancy_wind.z * buoyancy_wind.z, 1e-12)));
}

// Lines along the wind, with a mean of 1. They wander, and blur with distance, so that their tiles
// do not show.
float buoyancy_streak_pattern(vec2 rest_, float pixel_) {
	vec2 place_ = rest_ + 1.2 * buoyancy_pattern((rest_ - buoyancy_center.xz + buoyancy_ripples.xy + 0.25 * buoyancy_ripples.z) / 256.0).g;
	float first_ = buoyancy_pattern(buoyancy_tile_uv(buoyancy_streaks[0], place_, buoyancy_streaks[2].y)).r;
	float second_ = buoyancy_pattern(buoyancy_tile_uv(buoyancy_streaks[1], place_, buoyancy_streaks[2].y)).r;
	vec2 lines_ = mix(exp(min(1.3 * vec2(first_, second_), 2.6) - 0.7), vec2(1.0), smoothstep(0.4, 2.5, pixel_));
	return mix(lines_.x, lines_.y, buoyancy_streaks[2].x);
}

// The share of the water here that is under whitecaps. Its mean over the open sea is buoyancy_wind.x.
float buoyancy_whitecaps(vec2 rest_, BuoyancySea sea_, BuoyancyFineWaves fine_, vec2 pixel_) {
	float cover_ = buoyancy_wind.x;
	if (cover_ <= 0.0) {
		return 0.0;
	}
	float streaks_ = buoyancy_streak_pattern(rest_, pixel_.y);
	float foam_ = buoyancy_breaking_foam(0.22 * cover_, sea_, fine_);
	foam_ += buoyancy_lingering_foam(0.45 * cover_, rest_, streaks_, pixel_);
	foam_ += min(0.33 * cover_ * streaks_, 0.35);
	// Sheltered waves do not break.
	foam_ *= smoothstep(0.2, 0.9, sea_.gain);
	// Towards the horizon, much of it is hidden behind crests.
	return foam_ * (1.0 - 0.6 * smoothstep(6.0, 25.0, pixel_.y));
}

// How white a pixel is, where foam lies on that `share` of the water. On average it is that share.
float buoyancy_foam_cover(float share_, vec2 rest_, float pixel_) {
	// Lace of six sizes, each about three times the last. Each turns by whole numbers, so that all
	// repeat when buoyancy_ripples wraps.
	vec2 point_ = rest_ - buoyancy_center.xz + buoyancy_ripples.xy;
	vec2 skewed_ = vec2(2.0 * point_.x + point_.y, 2.0 * point_.y - point_.x);
	vec2 turned_ = vec2(point_.x - point_.y, point_.x + point_.y);
	vec3 small_ = vec3(buoyancy_pattern(point_).r, buoyancy_pattern(skewed_ / 8.0).r, buoyancy_pattern(turned_ / 16.0).r);
	vec3 large_ = vec3(buoyancy_pattern(point_ / 32.0).g, buoyancy_pattern(skewed_ / 256.0).r, buoyancy_pattern(turned_ / 512.0).r);
	// A size fades out before its tiles would show, and far away the largest take over.
	vec3 tiles_ = vec3(1.0, 3.6, 11.3);
	vec3 small_lost_ = smoothstep(tiles_ / 130.0, tiles_ / 35.0, vec3(pixel_));
	vec3 large_lost_ = smoothstep(tiles_ / 5.0, tiles_ / 1.4, vec3(pixel_));
	vec3 small_weights_ = vec3(0.36, 0.62, 0.58) * (1.0 - small_lost_);
	vec3 large_weights_ = vec3(0.39, 0.45 * large_lost_.x, 0.35 * large_lost_.y) * (1.0 - large_lost_);
	// What is left of the pattern's variance blurs its edges. Thick foam is also half clear in places,
	// where thin foam is only there or not.
	float blurred_ = max(1.0 - dot(small_weights_, small_weights_) - dot(large_weights_, large_weights_), 0.0);
	float bounded_ = clamp(share_ * inversesqrt(1.0 + 0.9 * share_ * share_), 0.0001, 0.9);
	float spread_ = 0.16 + 0.9 * bounded_;
	// The logistic curve is near the normal one when it is 1.7 times as steep. Its tails are longer,
	// which the root makes up for; that is a calibration.
	float level_ = sqrt(0.75 + 1.3 * spread_) * log((1.0 - bounded_) / bounded_);
	float above_ = (1.7 * (dot(small_, small_weights_) + dot(large_, large_weights_)) - level_) / sqrt(spread_ + blurred_);
	return smoothstep(0.0, 0.001, share_) / (1.0 + exp(-clamp(above_, -30.0, 30.0)));
}
