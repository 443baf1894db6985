// The wakes and ripples of a BuoyancyWater, and their foam. waves.gdshaderinc includes this file.
//
// The waves are the formulas of kelvin.rs and ripple.rs in the core, which explain them.

group_uniforms fed_by_buoyancy_water;
// A record to a row. Its first texel is the circle that it covers, and its kind. A positive kind
// is a group of that many records, which follow it.
uniform int buoyancy_record_count = 0;
uniform highp sampler2D buoyancy_records : filter_nearest, repeat_disable;
group_uniforms;

const float BUOYANCY_WAKE_LEGS = 32.0;
const float BUOYANCY_MAX_WAKE_SLOPE = 0.25;

vec4 buoyancy_record(int record_, int texel_) {
	return texelFetch(buoyancy_records, ivec2(texel_, record_), 0);
}

float buoyancy_limit_slope(float amplitude_, float wavenumber_) {
	float share_ = amplitude_ * wavenumber_ / BUOYANCY_MAX_WAKE_SLOPE;
	return amplitude_ * inversesqrt(1.0 + share_ * share_);
}

float buoyancy_die_away(float share_) {
	float left_ = max(1.0 - share_ * share_, 0.0);
	return left_ * left_;
}

// One of the two wave systems of a leg, at `astern` metres behind its bow and aside.
// x: the height. yz: its slope ahead and outward. w: the foam of its crest.
vec4 buoyancy_kelvin(float tangent_, float phase_shift_, vec2 astern_, float inside_,
		vec4 motion_, vec4 hull_, float spacing_, inout float crest_) {
	float secant_squared_ = 1.0 + tangent_ * tangent_;
	float age_ = astern_.x * secant_squared_ / ((secant_squared_ - 0.5) * motion_.x);
	float share_ = 1.0 - abs(age_ - motion_.z) / motion_.w;
	if (share_ <= 0.0) {
		return vec4(0.0);
	}
	float spent_ = age_ / (BUOYANCY_WAKE_LEGS * motion_.w);
	float secant_ = sqrt(secant_squared_);
	float wavenumber_ = motion_.y * secant_squared_;
	float along_ = motion_.y * secant_;
	float across_ = along_ * tangent_ * hull_.z;
	float ends_ = along_ * along_ * hull_.y * hull_.y / 12.0;
	float falloff_ = sqrt(1.0 + ends_ * ends_) * (1.0 + across_ * across_ / 32.0) * (1.0 + 0.5 * wavenumber_ * hull_.w);
	float spreading_ = sqrt(2.0 / PI * motion_.y * secant_ / (astern_.x + 0.5 * hull_.y)) * pow(inside_ * inside_ + 0.0625, -0.125);
	float amplitude_ = buoyancy_limit_slope(wavenumber_ * spreading_ * hull_.x / falloff_, wavenumber_);
	float edge_width_ = clamp(40.0 * amplitude_ / astern_.x, 0.24, 1.24);
	amplitude_ *= smoothstep(0.0, edge_width_, inside_ + 0.24) * smoothstep(0.0, 0.25 * hull_.y, astern_.x);
	amplitude_ *= (1.0 - smoothstep(6.0, 12.0, across_)) * buoyancy_die_away(spent_ * spent_);
	float phase_ = along_ * (astern_.x - astern_.y * tangent_) + phase_shift_;
	// The steepest of its crests spill, while they are young.
	float spill_ = smoothstep(0.07, 0.22, amplitude_ * wavenumber_ * cos(phase_)) * buoyancy_die_away(age_ / (12.0 * motion_.w));
	amplitude_ *= buoyancy_fade(wavenumber_, spacing_);
	crest_ += share_ * amplitude_ * wavenumber_ * cos(phase_);
	return share_ * vec4(amplitude_ * cos(phase_), amplitude_ * along_ * sin(phase_) * vec2(1.0, tangent_), spill_);
}

// The trail of one leg, `behind` its bow and `aside` to starboard.
float buoyancy_trail(float behind_, float aside_, vec4 motion_, vec4 hull_, float curvature_) {
	float age_ = behind_ / motion_.x;
	float share_ = max(1.0 - abs(age_ - motion_.z) / motion_.w, 0.0);
	// The leg is straight, and its foam follows the turn.
	float ahead_ = (motion_.z - age_) * motion_.x;
	float legs_ = max(age_, 0.0) / motion_.w;
	float across_ = abs(aside_ - 0.5 * curvature_ * ahead_ * ahead_) / (0.5 * hull_.z);
	// The middle is churned white, and fades first.
	float core_ = across_ / (1.0 + 0.4 * sqrt(legs_));
	float middle_ = (0.45 * exp(-0.3 * legs_) + 0.24 * exp(-0.04 * legs_)) * (1.0 - smoothstep(0.3, 1.3, core_));
	// What the bow throws aside runs out as two lines, the farther the faster the boat.
	float froude_ = inversesqrt(motion_.y * hull_.z);
	float out_to_ = 1.0 + min(0.7 * froude_, 2.4) * (1.0 - exp(-0.9 * legs_)) + 0.4 * sqrt(legs_);
	float share_out_ = across_ / out_to_;
	float line_ = smoothstep(0.55, 0.95, share_out_) * (0.12 + 0.2 * smoothstep(0.5, 2.0, froude_)) + 0.1;
	float sides_ = line_ * (1.0 - smoothstep(0.95, 1.15, share_out_)) * (0.3 + exp(-0.25 * legs_)) * exp(-0.04 * legs_);
	float foam_ = middle_ * smoothstep(0.3 * hull_.y, hull_.y, behind_) + sides_ * smoothstep(0.0, 0.4 * hull_.y, behind_);
	return share_ * foam_ * buoyancy_die_away(legs_ / BUOYANCY_WAKE_LEGS);
}

vec4 buoyancy_leg(int record_, vec2 point_, float spacing_, inout float crest_) {
	// The bow and the heading; the speed, wavenumber, age and interval.
	vec4 course_ = buoyancy_record(record_, 1);
	vec4 motion_ = buoyancy_record(record_, 2);
	vec2 starboard_ = vec2(-course_.w, course_.z);
	float behind_ = dot(course_.xy - point_, course_.zw);
	float aside_ = dot(point_ - course_.xy, starboard_);
	if (behind_ < 0.0001) {
		return vec4(0.0);
	}
	// The volume, length, beam and draft; the foam and the curvature.
	vec4 hull_ = buoyancy_record(record_, 3);
	vec4 trail_ = buoyancy_record(record_, 4);
	vec4 sum_ = vec4(0.0);
	vec2 astern_ = vec2(behind_, max(abs(aside_), 0.001 * behind_));
	float inside_ = 1.0 - 8.0 * astern_.y * astern_.y / (behind_ * behind_);
	if (inside_ > -0.24) {
		float within_ = max(inside_, 0.0);
		float roots_ = behind_ * (1.0 + within_ * sqrt(1.1 / (within_ + 0.1)));
		sum_ += buoyancy_kelvin(2.0 * astern_.y / roots_, 0.25 * PI, astern_, inside_, motion_, hull_, spacing_, crest_);
		sum_ += buoyancy_kelvin(0.25 * roots_ / astern_.y, -0.25 * PI, astern_, inside_, motion_, hull_, spacing_, crest_);
	}
	float foam_ = 0.4 * sum_.w + buoyancy_trail(behind_, aside_, motion_, hull_, trail_.y);
	return vec4(sum_.x, sum_.y * course_.zw + sum_.z * sign(aside_) * starboard_, foam_ * trail_.x);
}

// `ripple` is its width, height and age, and whether it moves the surface or only shades it.
vec4 buoyancy_ripple(vec2 offset_, vec4 ripple_, float spacing_, inout float crest_) {
	vec2 away_ = offset_ / ripple_.x;
	float distance_squared_ = max(dot(away_, away_), 0.000001);
	float age_ = ripple_.z;
	float bell_ = max(1.0 - distance_squared_ / 9.0, 0.0);
	float hump_ = ripple_.y * bell_ * bell_ * bell_ * buoyancy_die_away(age_ / 8.0) * cos(1.1 * age_);
	hump_ *= buoyancy_fade(0.6 / ripple_.x, spacing_);
	vec3 sum_ = hump_ * vec3(bell_, -8.0 / (9.0 * ripple_.x) * away_);

	float shortness_ = min(0.25 * age_ * age_ / distance_squared_, 6.0);
	float wavenumber_ = shortness_ / ripple_.x;
	float spectrum_ = 1.0 + 0.5 * shortness_ * shortness_;
	float amplitude_ = 1.41421356 * ripple_.y * shortness_ / (spectrum_ * sqrt(spectrum_ * (1.0 + distance_squared_)));
	amplitude_ = buoyancy_limit_slope(amplitude_, wavenumber_) * buoyancy_fade(wavenumber_, spacing_);
	amplitude_ *= smoothstep(0.15, 0.45, shortness_) * (1.0 - smoothstep(3.0, 6.0, shortness_));
	amplitude_ *= smoothstep(0.0, 3.0, age_) * buoyancy_die_away(age_ * age_ / 1600.0);
	float from_center_ = sqrt(distance_squared_);
	float phase_ = shortness_ * from_center_;
	sum_ += amplitude_ * vec3(cos(phase_), wavenumber_ * sin(phase_) * away_ / from_center_);
	crest_ += amplitude_ * wavenumber_ * cos(phase_);

	// A splash that is steep and not tiny leaves a patch of foam.
	float violence_ = smoothstep(0.05, 0.5, abs(ripple_.y) / ripple_.x) * smoothstep(0.03, 0.15, abs(ripple_.y));
	float outward_ = from_center_ / (2.0 + 2.2 * smoothstep(0.0, 6.0, age_));
	float patch_of_foam_ = buoyancy_die_away(outward_) * (0.25 + outward_);
	return vec4(sum_.x * ripple_.w, sum_.yz, violence_ * patch_of_foam_ * exp(-0.07 * age_) * buoyancy_die_away(age_ / 40.0));
}

// The foam along a waterline, at `offset` from its middle.
float buoyancy_outline_foam(int record_, vec2 offset_) {
	vec4 shape_ = buoyancy_record(record_, 1);
	vec2 point_ = vec2(dot(offset_, shape_.xy), dot(offset_, vec2(-shape_.y, shape_.x))) / shape_.zw;
	float outside_ = -1000.0;
	for (int side_ = 0; side_ < 12; side_++) {
		vec2 normal_ = vec2(cos(TAU * float(side_) / 12.0), sin(TAU * float(side_) / 12.0));
		vec4 reaches_ = buoyancy_record(record_, 3 + side_ / 4);
		outside_ = max(outside_, (dot(point_, normal_) - reaches_[side_ % 4]) / length(normal_ / shape_.zw));
	}
	// It is narrow at the bow, and spreads towards the stern.
	float width_ = min(shape_.z, shape_.w) * mix(0.9, 0.35, smoothstep(-1.0, 1.0, point_.x));
	return buoyancy_record(record_, 2).x * (1.0 - smoothstep(0.0, width_, outside_)) * smoothstep(-1.15, -0.7, point_.x);
}

// The foam behind a propeller, at `offset` from the middle of its run.
float buoyancy_wash_foam(vec2 offset_, vec4 wash_) {
	float run_ = length(wash_.xy);
	float share_ = clamp(dot(offset_, wash_.xy) / (run_ * run_) + 0.5, 0.0, 1.0);
	float aside_ = distance(offset_, wash_.xy * (share_ - 0.5)) / (wash_.z * (0.8 + 2.0 * share_));
	return wash_.w * buoyancy_die_away(aside_) * (1.0 - share_ * share_);
}

// As buoyancy_wake. To `crest` it adds the sum of each wave's height times its wavenumber.
vec4 buoyancy_wake_and_crest(vec2 point_, float spacing_, inout float crest_) {
	vec2 local_ = point_ - buoyancy_center.xz;
	vec4 sum_ = vec4(0.0);
	for (int i = 0; i < buoyancy_record_count; i++) {
		vec4 head_ = buoyancy_record(i, 0);
		vec2 offset_ = local_ - head_.xy;
		int kind_ = int(head_.w);
		if (dot(offset_, offset_) > head_.z * head_.z) {
			i += max(kind_, 0);
		} else if (kind_ == -1) {
			sum_ += buoyancy_leg(i, local_, spacing_, crest_);
		} else if (kind_ == -2) {
			sum_ += buoyancy_ripple(offset_, buoyancy_record(i, 1), spacing_, crest_);
		} else if (kind_ == -3) {
			sum_.w += buoyancy_outline_foam(i, offset_);
		} else if (kind_ == -4) {
			sum_.w += buoyancy_wash_foam(offset_, buoyancy_record(i, 1));
		}
	}
	return sum_;
}

// What wakes and ripples add above the world's (x, z) = `point`. Pass a `spacing` of 0 for every
// wave in full. x: the height. yz: its slope along x and z. w: the share that is under foam.
vec4 buoyancy_wake(vec2 point_, float spacing_) {
	float crest_ = 0.0;
	return buoyancy_wake_and_crest(point_, spacing_, crest_);
}
