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

vec4 buoyancy_record(int record, int texel) {
	return texelFetch(buoyancy_records, ivec2(texel, record), 0);
}

float buoyancy_limit_slope(float amplitude, float wavenumber) {
	float share = amplitude * wavenumber / BUOYANCY_MAX_WAKE_SLOPE;
	return amplitude * inversesqrt(1.0 + share * share);
}

float buoyancy_die_away(float share) {
	float left = max(1.0 - share * share, 0.0);
	return left * left;
}

// One of the two wave systems of a leg, at `astern` metres behind its bow and aside.
// x: the height. yz: its slope ahead and outward. w: the foam of its crest.
vec4 buoyancy_kelvin(float tangent, float phase_shift, vec2 astern, float inside, vec4 motion, vec4 hull, float spacing) {
	float secant_squared = 1.0 + tangent * tangent;
	float age = astern.x * secant_squared / ((secant_squared - 0.5) * motion.x);
	float share = 1.0 - abs(age - motion.z) / motion.w;
	if (share <= 0.0) {
		return vec4(0.0);
	}
	float secant = sqrt(secant_squared);
	float wavenumber = motion.y * secant_squared;
	float along = motion.y * secant;
	float across = along * tangent * hull.z;
	float ends = along * along * hull.y * hull.y / 12.0;
	float falloff = sqrt(1.0 + ends * ends) * (1.0 + across * across / 32.0) * (1.0 + 0.5 * wavenumber * hull.w);
	float spreading = sqrt(2.0 / PI * motion.y * secant / (astern.x + 0.5 * hull.y)) * pow(inside * inside + 0.0625, -0.125);
	float amplitude = buoyancy_limit_slope(wavenumber * spreading * hull.x / falloff, wavenumber);
	amplitude *= smoothstep(-0.24, 0.0, inside) * smoothstep(0.0, 0.25 * hull.y, astern.x);
	amplitude *= (1.0 - smoothstep(6.0, 12.0, across)) * buoyancy_die_away(age / (BUOYANCY_WAKE_LEGS * motion.w));
	float phase = along * (astern.x - astern.y * tangent) + phase_shift;
	// The steepest of its crests spill, while they are young.
	float spill = smoothstep(0.07, 0.22, amplitude * wavenumber * cos(phase)) * buoyancy_die_away(age / (12.0 * motion.w));
	amplitude *= buoyancy_fade(wavenumber, spacing);
	return share * vec4(amplitude * cos(phase), amplitude * along * sin(phase) * vec2(1.0, tangent), spill);
}

// The trail of one leg, `behind` its bow and `aside` to starboard.
float buoyancy_trail(float behind, float aside, vec4 motion, vec4 hull, float curvature) {
	float age = behind / motion.x;
	float share = max(1.0 - abs(age - motion.z) / motion.w, 0.0);
	// The leg is straight, and its foam follows the turn.
	float ahead = (motion.z - age) * motion.x;
	float legs = max(age, 0.0) / motion.w;
	float widening = 1.0 + 0.42 * sqrt(legs);
	float across = abs(aside - 0.5 * curvature * ahead * ahead) / (0.5 * hull.z * widening);
	// It is whitest in the middle at first, and later along its edges, where the water wells up and spreads.
	float body = 1.0 - smoothstep(0.55, 1.3, across);
	float fresh = exp(-0.3 * legs) * (1.0 - 0.45 * smoothstep(0.1, 0.7, across));
	float old = (0.14 + 0.3 * smoothstep(0.3, 0.85, across)) * exp(-0.05 * legs);
	float start = smoothstep(0.3 * hull.y, hull.y, behind);
	return share * body * start * (0.6 * fresh + old) * buoyancy_die_away(legs / BUOYANCY_WAKE_LEGS);
}

vec4 buoyancy_leg(int record, vec2 point, float spacing) {
	// The bow and the heading; the speed, wavenumber, age and interval.
	vec4 course = buoyancy_record(record, 1);
	vec4 motion = buoyancy_record(record, 2);
	vec2 starboard = vec2(-course.w, course.z);
	float behind = dot(course.xy - point, course.zw);
	float aside = dot(point - course.xy, starboard);
	if (behind < 0.0001) {
		return vec4(0.0);
	}
	// The volume, length, beam and draft; the foam and the curvature.
	vec4 hull = buoyancy_record(record, 3);
	vec4 trail = buoyancy_record(record, 4);
	vec4 sum = vec4(0.0);
	vec2 astern = vec2(behind, max(abs(aside), 0.001 * behind));
	float inside = 1.0 - 8.0 * astern.y * astern.y / (behind * behind);
	if (inside > -0.24) {
		float roots = behind * (1.0 + sqrt(max(inside, 0.0)));
		sum += buoyancy_kelvin(2.0 * astern.y / roots, 0.25 * PI, astern, inside, motion, hull, spacing);
		sum += buoyancy_kelvin(0.25 * roots / astern.y, -0.25 * PI, astern, inside, motion, hull, spacing);
	}
	float foam = 0.4 * sum.w + buoyancy_trail(behind, aside, motion, hull, trail.y);
	return vec4(sum.x, sum.y * course.zw + sum.z * sign(aside) * starboard, foam * trail.x);
}

// `ripple` is its width, height and age, and whether it moves the surface or only shades it.
vec4 buoyancy_ripple(vec2 offset, vec4 ripple, float spacing) {
	vec2 away = offset / ripple.x;
	float distance_squared = max(dot(away, away), 0.000001);
	float age = ripple.z;
	float bell = max(1.0 - distance_squared / 9.0, 0.0);
	float hump = ripple.y * bell * bell * bell * buoyancy_die_away(age / 8.0) * cos(1.1 * age);
	hump *= buoyancy_fade(0.6 / ripple.x, spacing);
	vec3 sum = hump * vec3(bell, -8.0 / (9.0 * ripple.x) * away);

	float shortness = min(0.25 * age * age / distance_squared, 6.0);
	float wavenumber = shortness / ripple.x;
	float spectrum = 1.0 + 0.5 * shortness * shortness;
	float amplitude = 1.41421356 * ripple.y * shortness / (spectrum * sqrt(spectrum * (1.0 + distance_squared)));
	amplitude = buoyancy_limit_slope(amplitude, wavenumber) * buoyancy_fade(wavenumber, spacing);
	amplitude *= smoothstep(0.15, 0.45, shortness) * (1.0 - smoothstep(3.0, 6.0, shortness));
	amplitude *= smoothstep(0.0, 3.0, age) * buoyancy_die_away(age / 40.0);
	float from_center = sqrt(distance_squared);
	float phase = shortness * from_center;
	sum += amplitude * vec3(cos(phase), wavenumber * sin(phase) * away / from_center);

	// A splash that is steep and not tiny leaves a patch of foam.
	float violence = smoothstep(0.1, 0.7, abs(ripple.y) / ripple.x) * smoothstep(0.03, 0.15, abs(ripple.y));
	float patch_of_foam = buoyancy_die_away(from_center / (3.0 + 0.4 * sqrt(age) * smoothstep(2.0, 8.0, age)));
	return vec4(sum.x * ripple.w, sum.yz, violence * patch_of_foam * exp(-0.07 * age) * buoyancy_die_away(age / 40.0));
}

// The foam along a waterline, at `offset` from its middle.
float buoyancy_outline_foam(int record, vec2 offset) {
	vec4 shape = buoyancy_record(record, 1);
	vec2 point = vec2(dot(offset, shape.xy), dot(offset, vec2(-shape.y, shape.x))) / shape.zw;
	float outside = -1000.0;
	for (int side = 0; side < 12; side++) {
		vec2 normal = vec2(cos(TAU * float(side) / 12.0), sin(TAU * float(side) / 12.0));
		vec4 reaches = buoyancy_record(record, 3 + side / 4);
		outside = max(outside, (dot(point, normal) - reaches[side % 4]) / length(normal / shape.zw));
	}
	// It is narrow at the bow, and spreads towards the stern.
	float width = min(shape.z, shape.w) * mix(0.9, 0.35, smoothstep(-1.0, 1.0, point.x));
	return buoyancy_record(record, 2).x * (1.0 - smoothstep(0.0, width, outside)) * smoothstep(-1.15, -0.7, point.x);
}

// The foam behind a propeller, at `offset` from the middle of its run.
float buoyancy_wash_foam(vec2 offset, vec4 wash) {
	float run = length(wash.xy);
	float share = clamp(dot(offset, wash.xy) / (run * run) + 0.5, 0.0, 1.0);
	float aside = distance(offset, wash.xy * (share - 0.5)) / (wash.z * (0.8 + 2.0 * share));
	return wash.w * buoyancy_die_away(aside) * (1.0 - share * share);
}

// What wakes and ripples add above the world's (x, z) = `point`. Pass a `spacing` of 0 for every
// wave in full. x: the height. yz: its slope along x and z. w: the share that is under foam.
vec4 buoyancy_wake(vec2 point, float spacing) {
	vec2 local = point - buoyancy_center.xz;
	vec4 sum = vec4(0.0);
	for (int i = 0; i < buoyancy_record_count; i++) {
		vec4 head = buoyancy_record(i, 0);
		vec2 offset = local - head.xy;
		int kind = int(head.w);
		if (dot(offset, offset) > head.z * head.z) {
			i += max(kind, 0);
		} else if (kind == -1) {
			sum += buoyancy_leg(i, local, spacing);
		} else if (kind == -2) {
			sum += buoyancy_ripple(offset, buoyancy_record(i, 1), spacing);
		} else if (kind == -3) {
			sum.w += buoyancy_outline_foam(i, offset);
		} else if (kind == -4) {
			sum.w += buoyancy_wash_foam(offset, buoyancy_record(i, 1));
		}
	}
	return sum;
}
