// What water does to the light that passes through it. waves.gdshaderinc includes this file if
// BUOYANCY_SHADING is defined. Colours here are linear.

// How many times farther one sees under water than into it. From above, the light has to go down
// and come up again, and then to outshine the sky's reflection.
const float BUOYANCY_UNDERWATER_RANGE = 5.0;

// The Compatibility renderer gives and takes its colours in sRGB, and the others linear.
vec3 buoyancy_from_engine(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return pow(max(color, 0.0), vec3(2.2));
#else
	return color;
#endif
}

vec3 buoyancy_to_engine(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return pow(max(color, 0.0), vec3(1.0 / 2.2));
#else
	return color;
#endif
}

// The view-space position of the point at `uv` with that value from the depth texture.
vec3 buoyancy_unproject(vec2 uv, float depth, mat4 unproject) {
	vec3 clip = vec3(uv * 2.0 - 1.0, depth);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	clip.z = clip.z * 2.0 - 1.0;
#endif
	vec4 view = unproject * vec4(clip, 1.0);
	// With a very distant far plane, w rounds to 0 there.
	return view.xyz / max(view.w, 1e-7);
}

// The share of the light that is lost in each metre. Colours unlike the water's go first.
vec3 buoyancy_absorption(float clarity) {
	vec3 color = buoyancy_from_engine(buoyancy_color);
	vec3 tint = color / max(max(color.r, color.g), max(color.b, 0.001));
	return mix(vec3(2.0), vec3(0.8), tint) / clarity;
}

// Under water: the share of the light that is left after `metres`.
vec3 buoyancy_passed(float metres, float clarity) {
	return exp(-max(metres, 0.0) / BUOYANCY_UNDERWATER_RANGE * buoyancy_absorption(clarity));
}

// The albedo of endless water, from `eye` along the unit `ray`. It is brightest overhead.
vec3 buoyancy_haze(vec3 eye, vec3 ray, float clarity) {
	vec3 color = buoyancy_from_engine(buoyancy_color);
	float glow = 1.9 * exp(1.1 * ray.y);
	return min(color * vec3(1.0, 1.35, 1.0) * glow, 1.0) * buoyancy_passed(0.4 * (buoyancy_center.y - eye.y), clarity);
}

// How many times brighter the waves' focusing makes something under water at `point`, which is
// seen from `range` metres away and whose unit `normal` that is.
float buoyancy_caustics(vec3 point, vec3 normal, float range, float clarity) {
	float depth = buoyancy_center.y - point.y;
	// The slant gives walls a pattern too. Speeds are whole tiles in the clock's period.
	vec2 place = point.xz - buoyancy_center.xz + buoyancy_ripples.xy + vec2(0.4, 0.25) * depth;
	float travel = buoyancy_ripples.z / 32.0;
	float blur = log2(1.0 + 0.08 * range + 0.1 * max(depth, 0.0));
	vec2 sway = textureLod(buoyancy_fine_waves, place / 32.0 + travel * vec2(1.0, 0.25), 1.0).xy - 0.5;
	float first = textureLod(buoyancy_patterns, (place + sway * 0.6) / 4.0 + travel * vec2(1.0, 0.5), blur).b;
	vec2 turned = vec2(place.x - place.y, place.x + place.y);
	float second = textureLod(buoyancy_patterns, (turned - sway * 0.8) / 8.0 + travel * vec2(-0.75, 1.0), blur).b;
	float strength = smoothstep(0.0, 0.5, depth) * smoothstep(-0.2, 0.7, normal.y) * buoyancy_passed(0.5 * depth, clarity).g;
	return 1.0 + strength * (1.1 * (first * first + second * second) + 3.0 * first * second - 0.45);
}

// The unit normal of whatever the depth texture shows at the world's `point`, turned towards `eye`.
vec3 buoyancy_normal_of(vec3 point, vec3 eye) {
	vec3 normal = cross(dFdx(point), dFdy(point));
	return normal * sign(dot(normal, eye - point)) / max(length(normal), 1e-20);
}
