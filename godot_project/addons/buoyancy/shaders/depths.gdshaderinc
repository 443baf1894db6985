// What water does to the light that passes through it. waves.gdshaderinc includes this file if
// BUOYANCY_SHADING is defined. Colours here are linear.

// How many times farther one sees under water than into it. From above, the light has to go down
// and come up again, and then to outshine the sky's reflection.
const float BUOYANCY_UNDERWATER_RANGE = 5.0;

// The Compatibility renderer gives and takes its colours in sRGB, and the others linear.
vec3 buoyancy_from_engine(vec3 color_) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return pow(max(color_, 0.0), vec3(2.2));
#else
	return color_;
#endif
}

vec3 buoyancy_to_engine(vec3 color_) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return pow(max(color_, 0.0), vec3(1.0 / 2.2));
#else
	return color_;
#endif
}

// The view-space position of the point at `uv` with that value from the depth texture.
vec3 buoyancy_unproject(vec2 uv_, float depth_, mat4 unproject_) {
	vec3 clip_ = vec3(uv_ * 2.0 - 1.0, depth_);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	clip_.z = clip_.z * 2.0 - 1.0;
#endif
	vec4 view_ = unproject_ * vec4(clip_, 1.0);
	// With a very distant far plane, w rounds to 0 there.
	return view_.xyz / max(view_.w, 1e-7);
}

// The share of the light that is lost in each metre. Colours unlike the water's go first.
vec3 buoyancy_absorption(float clarity_) {
	vec3 color_ = buoyancy_from_engine(buoyancy_color);
	vec3 tint_ = color_ / max(max(color_.r, color_.g), max(color_.b, 0.001));
	return mix(vec3(2.0), vec3(0.8), tint_) / clarity_;
}

// Under water: the share of the light that is left after `metres`.
vec3 buoyancy_passed(float metres_, float clarity_) {
	// The power keeps the loss of red as plain to see as it is from above.
	vec3 loss_ = buoyancy_absorption(1.0);
	return exp(-max(metres_, 0.0) * loss_ * sqrt(loss_) / (BUOYANCY_UNDERWATER_RANGE * clarity_));
}

// The albedo of endless water, from `eye` along the unit `ray`. It is brightest overhead.
vec3 buoyancy_haze(vec3 eye_, vec3 ray_, float clarity_) {
	vec3 color_ = buoyancy_from_engine(buoyancy_color);
	vec3 glow_ = color_ * vec3(1.0, 1.35, 1.0) * 2.3 * exp(1.1 * ray_.y);
	return glow_ / (1.0 + 1.5 * glow_.g) * buoyancy_passed(0.4 * (buoyancy_center.y - eye_.y), clarity_);
}

// The share by which the waves' focusing brightens something under water at `point`, which is
// seen from `range` metres away and whose unit `normal` that is.
float buoyancy_caustics(vec3 point_, vec3 normal_, float range_, float clarity_) {
	float depth_ = buoyancy_center.y - point_.y;
	// The slant gives walls a pattern too. Speeds are whole tiles in the clock's period.
	vec2 place_ = point_.xz - buoyancy_center.xz + buoyancy_ripples.xy + vec2(0.4, 0.25) * depth_;
	float travel_ = buoyancy_ripples.z / 32.0;
	float blur_ = log2(1.0 + 0.08 * range_ + 0.1 * max(depth_, 0.0));
	vec2 sway_ = textureLod(buoyancy_fine_waves, place_ / 32.0 + travel_ * vec2(1.0, 0.25), 1.0).xy - 0.5;
	float first_ = textureLod(buoyancy_patterns, (place_ + sway_ * 0.6) / 4.0 + travel_ * vec2(1.0, 0.5), blur_).b;
	vec2 turned_ = vec2(place_.x - place_.y, place_.x + place_.y);
	float second_ = textureLod(buoyancy_patterns, (turned_ - sway_ * 0.8) / 8.0 + travel_ * vec2(-0.75, 1.0), blur_).b;
	float strength_ = smoothstep(0.0, 0.5, depth_) * smoothstep(-0.2, 0.7, normal_.y) * buoyancy_passed(0.5 * depth_, clarity_).g;
	return strength_ * (1.5 * (first_ * first_ + second_ * second_) + 4.0 * first_ * second_);
}

// The unit normal of whatever the depth texture shows at the world's `point`, turned towards `eye`.
vec3 buoyancy_normal_of(vec3 point_, vec3 eye_) {
	vec3 normal_ = cross(dFdx(point_), dFdy(point_));
	return normal_ * sign(dot(normal_, eye_ - point_)) / max(length(normal_), 1e-20);
}

// What one light gives to the haze and to caustics, by the sine of its `elevation`. Only the sun
// counts, since a lamp beside the lens would light all of the sea.
vec3 buoyancy_daylight(bool is_directional_, vec3 color_, float elevation_) {
	return is_directional_ ? color_ / PI * max(elevation_, 0.0) : vec3(0.0);
}

// Water clings to the lens where that cuts the surface, as a dark line with a bright edge. `depth`
// is the fragment's own, which is 1 on the lens.
vec3 buoyancy_with_meniscus(vec3 albedo_, float depth_, float screen_height_) {
	float from_lens_ = (1.0 - depth_) / max(fwidth(depth_), 1e-9) / (0.02 * screen_height_);
	float line_ = buoyancy_die_away(from_lens_) * step(0.3, depth_);
	return mix(albedo_ * (1.0 - 0.8 * line_), BUOYANCY_FOAM_COLOR, 0.5 * buoyancy_die_away(3.0 * from_lens_) * line_);
}
