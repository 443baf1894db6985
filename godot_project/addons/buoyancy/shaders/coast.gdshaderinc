// What shelters and the seabed do to the waves of a BuoyancyWater. waves.gdshaderinc includes this file.
//
// The formulas are those of water/coast/ in the core, which explains them.

group_uniforms fed_by_buoyancy_water;
// The rows of buoyancy_records that follow the wakes. They are grouped as those are.
uniform int buoyancy_shelter_count = 0;
// The seabed's height and the seconds from there to the shore, or else the shape of a river.
uniform highp sampler2D buoyancy_land : filter_nearest, repeat_disable;
// xy: the seabed's first texel, from buoyancy_center. z: the metres to the next, or 0 if there is no
// seabed. w: the mean level, as the seabed counts heights.
uniform vec4 buoyancy_seabed_layout = vec4(0.0);
// The sea as one wave: its amplitude, the height of its high waves, its wavenumber, and gravity.
uniform vec4 buoyancy_swell = vec4(0.0);
// For each wave of the surf, xy: its wave vector. z: its amplitude. w: its frequency.
uniform vec4 buoyancy_surf[4];
uniform vec4 buoyancy_surf_phases;
group_uniforms;

// The depth of water that has no seabed.
const float BUOYANCY_BOTTOMLESS = 1e6;

// What the land does at one place.
struct BuoyancyCoast {
	// Metres above the mean level.
	float rise;
	// What the open sea's waves are multiplied by.
	float gain;
	// The share of the water that is under the foam of surf.
	float foam;
	// Metres from the mean level to the seabed.
	float depth;
};

bool buoyancy_has_coast() {
	return buoyancy_shelter_count > 0 || buoyancy_seabed_layout.z > 0.0;
}

// What the shelters multiply the waves by at the world's (x, z) = `point`.
float buoyancy_shelter(vec2 point_) {
	vec2 least_and_most_ = vec2(1.0);
	for (int i = buoyancy_record_count; i < buoyancy_record_count + buoyancy_shelter_count; i++) {
		vec4 head_ = buoyancy_record(i, 0);
		vec2 offset_ = point_ - buoyancy_center.xz - head_.xy;
		if (dot(offset_, offset_) > head_.z * head_.z) {
			i += int(head_.w);
		} else if (head_.w == 0.0) {
			vec4 shape_ = buoyancy_record(i, 1);
			vec2 fade_ = buoyancy_record(i, 2).xy;
			vec2 outside_ = abs(vec2(dot(offset_, shape_.xy), dot(offset_, vec2(-shape_.y, shape_.x)))) - shape_.zw;
			float scale_ = mix(fade_.y, 1.0, smoothstep(0.0, fade_.x, length(max(outside_, 0.0))));
			least_and_most_ = vec2(min(least_and_most_.x, scale_), max(least_and_most_.y, scale_));
		}
	}
	return least_and_most_.x * least_and_most_.y;
}

// x: metres from the mean level down to the seabed. y: the seconds that a wave takes from there to
// the shore. Both are negative on land.
vec2 buoyancy_seabed(vec2 point_) {
	float cell_ = buoyancy_seabed_layout.z;
	if (cell_ <= 0.0) {
		return vec2(BUOYANCY_BOTTOMLESS);
	}
	// The texels are mixed here, since a GPU's own filter has only eight bits.
	vec2 last_ = vec2(textureSize(buoyancy_land, 0)) - 1.0;
	vec2 place_ = (point_ - buoyancy_center.xz - buoyancy_seabed_layout.xy) / cell_;
	vec2 within_ = clamp(place_, vec2(0.0), last_);
	ivec2 first_ = ivec2(min(within_, last_ - 1.0));
	vec2 share_ = within_ - vec2(first_);
	vec2 near_ = mix(texelFetch(buoyancy_land, first_, 0).xy, texelFetch(buoyancy_land, first_ + ivec2(1, 0), 0).xy, share_.x);
	vec2 far_ = mix(texelFetch(buoyancy_land, first_ + ivec2(0, 1), 0).xy, texelFetch(buoyancy_land, first_ + ivec2(1, 1), 0).xy, share_.x);
	vec2 value_ = mix(near_, far_, share_.y);
	return vec2(buoyancy_seabed_layout.w - value_.x, value_.y) + vec2(1.0, 0.1) * distance(place_, within_) * cell_;
}

// Metres that the surface may be above or below its mean, in water of that depth.
float buoyancy_wave_limit(float depth_) {
	return 0.39 * max(depth_, 0.0);
}

float buoyancy_share_within(float height_, float limit_) {
	float ratio_ = min(abs(height_) / max(limit_, 1e-9), 1e4);
	ratio_ *= ratio_;
	ratio_ *= ratio_;
	return inversesqrt(sqrt(sqrt(1.0 + ratio_ * ratio_)));
}

float buoyancy_shoaling(float relative_depth_) {
	float x_ = min(relative_depth_, 3.5);
	float kh_ = sqrt(x_ * x_ + x_ / (1.0 + x_ * (0.6522 + x_ * (0.4622 + x_ * x_ * (0.0864 + x_ * 0.0675)))));
	float slowing_ = x_ / kh_;
	return mix(inversesqrt(slowing_ + kh_ * (1.0 - slowing_ * slowing_)), 1.0, smoothstep(2.5, 3.5, x_));
}

// At the world's (x, z) = `point`, where the open sea would be `open_rise` metres above its mean.
BuoyancyCoast buoyancy_coast(vec2 point_, float open_rise_, float spacing_) {
	float scale_ = buoyancy_shelter(point_);
	vec2 bottom_ = buoyancy_seabed(point_);
	if (buoyancy_seabed_layout.z <= 0.0 || buoyancy_swell.x <= 0.0) {
		return BuoyancyCoast(scale_ * open_rise_, scale_, 0.0, bottom_.x);
	}
	// The map's shore lies a little out from the real one. The waves end there, but their foam runs on.
	float depth_ = max(bottom_.x, 0.001);
	float limit_ = buoyancy_wave_limit(depth_);
	float grown_ = scale_ * buoyancy_shoaling(buoyancy_swell.z * depth_);
	float broken_ = (1.0 - smoothstep(60.0, 120.0, bottom_.y)) * smoothstep(0.65, 0.95, grown_ * buoyancy_swell.y / depth_);
	float gain_ = (1.0 - broken_ * broken_) * grown_ * buoyancy_share_within(grown_ * buoyancy_swell.x, limit_);
	float rise_ = gain_ * open_rise_;
	float foam_ = 0.7 * smoothstep(0.55, 1.1, rise_ / limit_);
	if (broken_ > 0.0) {
		vec2 sum_ = vec2(0.0);
		for (int i = 0; i < 4; i++) {
			float angle_ = buoyancy_surf_phases[i] + buoyancy_surf[i].w * bottom_.y - dot(buoyancy_surf[i].xy, point_ - buoyancy_center.xz);
			sum_ += buoyancy_surf[i].z * vec2(cos(angle_), sin(angle_));
		}
		float envelope_ = max(length(sum_), 1e-6);
		float share_ = broken_ * (2.0 - broken_);
		float shown_ = buoyancy_fade(buoyancy_surf[0].w * inversesqrt(buoyancy_swell.w * max(depth_, 0.5)), spacing_);
		rise_ += shown_ * share_ * grown_ * buoyancy_share_within(grown_ * envelope_, limit_) * sum_.x * (1.0 - 0.5 * sum_.y / envelope_);

		// A breaker's front is white, and leaves foam behind it that thins until the next one comes.
		// It is ragged, and whiter in some places than in others.
		vec2 place_ = point_ - buoyancy_center.xz;
		vec2 wander_ = sin(place_ * 0.23 + 2.0 * sin(place_.yx * 0.11));
		vec2 jitter_ = sin(place_ * 1.1 + 2.5 * wander_.yx + 1.5 * sin(place_.yx * 0.7));
		float since_ = fract(0.14 + 0.03 * (wander_.x + wander_.y) + 0.011 * (jitter_.x + jitter_.y) + atan(sum_.y, sum_.x + 1e-9) / TAU);
		float trail_ = smoothstep(0.0, 0.035, since_) * (1.7 * exp(-11.0 * since_) + 0.42 * (1.0 - since_) * (1.0 - since_));
		float violence_ = smoothstep(0.5, 1.25, grown_ * envelope_ / limit_) * smoothstep(0.0, 0.25, scale_ * buoyancy_swell.x);
		violence_ *= 0.8 + 0.35 * wander_.x * wander_.y + 0.12 * jitter_.x * jitter_.y;
		foam_ += share_ * (violence_ * mix(0.3, trail_, shown_) + 0.04 * smoothstep(0.1, 0.6, scale_ * buoyancy_swell.x));
	}
	float is_wet_ = step(0.001, bottom_.x);
	return BuoyancyCoast(is_wet_ * rise_ * buoyancy_share_within(rise_, limit_), is_wet_ * gain_, foam_, bottom_.x);
}
