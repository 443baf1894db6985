// The moving surface of a BuoyancyRiver. waves.gdshaderinc includes this file if BUOYANCY_SHADING and
// BUOYANCY_RIVER are defined.
//
// The river's mesh has in UV the metres to the right of its middle and from its source, in UV2 the
// m/s and the share of foam there, and a TANGENT that points downstream. In COLOR, r is an eighth of the
// number of rivers under it, g how far in from the bank it is, and a how opaque it is over those.

group_uniforms fed_by_buoyancy_water;
// For its source and its mouth, in metres along it. x: where the lake that it joins begins. yz: where
// it starts to fade into that, and is gone. w: the lake's world height.
uniform vec4 buoyancy_joins[2];
// Metres down to those lakes' seabeds there.
uniform vec2 buoyancy_joined_depths = vec2(1e6);
group_uniforms;

// Seconds for which a pattern is carried along before it is swapped for a new one. For longer, the
// slow water at the banks would draw it out into threads. The clock's period holds a whole number.
const float BUOYANCY_FLOW_PERIOD = 2.0;

// Two patterns that drift with the water, and take turns to fade in and out.
struct BuoyancyFlow {
	// The position to give the functions of detail.gdshaderinc, for each.
	vec2 first;
	vec2 second;
	// Their weights. The squares add up to 1, so that a mix of noises keeps its strength.
	vec2 weights;
};

BuoyancyFlow buoyancy_flow(vec2 uv_, float speed_) {
	// The moment of the swap differs from place to place, or the whole river would pulse.
	vec2 cycles_ = buoyancy_ripples.z / BUOYANCY_FLOW_PERIOD + 0.12 * buoyancy_pattern(uv_ / 128.0).g + vec2(0.0, 0.5);
	vec2 spent_ = fract(cycles_);
	vec2 carried_ = uv_.y - speed_ * BUOYANCY_FLOW_PERIOD * (spent_ - 0.5);
	vec2 aside_ = uv_.x + 7.3 * mod(floor(cycles_), 8.0) + vec2(0.0, 3.1);
	// Eddies are drawn out along the current.
	return BuoyancyFlow(
			buoyancy_center.xz + vec2(0.6 * carried_.x, aside_.x),
			buoyancy_center.xz + vec2(0.6 * carried_.y, aside_.y),
			sin(PI * spent_));
}

// The fine waves, with their slope downstream and to the right. `rough` is the share of foam.
BuoyancyFineWaves buoyancy_flowing_fine(BuoyancyFlow flow_, vec2 uv_, float speed_, float rough_, float pixel_) {
	BuoyancyFineWaves fine_ = buoyancy_fine(flow_.first, pixel_);
	fine_.slope = fine_.slope * flow_.weights.x + buoyancy_fine(flow_.second, pixel_).slope * flow_.weights.y;
	float stir_ = 0.7 + 0.5 * smoothstep(0.3, 3.0, speed_) + rough_;
	// Fast water heaps up over the stones of its bed, in waves that stand still.
	vec2 heaps_ = texture(buoyancy_fine_waves, uv_.yx / 22.0).xy * 8.0 - 4.0;
	fine_.slope = fine_.slope * stir_ + heaps_ * (0.025 * smoothstep(0.5, 3.0, speed_) + 0.13 * smoothstep(0.0, 0.5, rough_));
	fine_.blur *= stir_ * stir_;
	return fine_;
}

// The share of the water that is under foam here, where it is `share` on average. Foam gathers in
// lines along the current, and there is a trace of it on any water that moves. `steepness` is from 0 on
// the level to 1 on a fall.
float buoyancy_flowing_bubbles(BuoyancyFlow flow_, vec2 uv_, float speed_, float share_, float steepness_) {
	vec2 stretch_ = vec2(1.0 / 64.0, 1.0 / 20.0);
	vec2 lines_ = vec2(buoyancy_pattern((flow_.first - buoyancy_center.xz) * stretch_).g, buoyancy_pattern((flow_.second - buoyancy_center.xz) * stretch_).g);
	float gathered_ = 0.7 * dot(lines_, flow_.weights) + 0.7 * buoyancy_pattern(uv_.yx / vec2(90.0, 36.0)).g;
	// A waterfall parts into strands.
	gathered_ = mix(gathered_, 0.5 * gathered_ + 1.5 * buoyancy_pattern(uv_ / vec2(7.0, 300.0)).g, steepness_);
	return share_ * 0.8 * exp(0.6 * gathered_) + 0.07 * smoothstep(0.2, 2.0, speed_) * smoothstep(0.4, 2.0, gathered_);
}

float buoyancy_flowing_foam_cover(BuoyancyFlow flow_, float share_, float pixel_) {
	vec2 covers_ = vec2(buoyancy_foam_cover(share_, flow_.first, pixel_), buoyancy_foam_cover(share_, flow_.second, pixel_));
	return dot(covers_, flow_.weights * flow_.weights);
}

// Whether the ragged edge of a waterfall leaves this pixel out, `inward` of its bank.
bool buoyancy_is_torn(BuoyancyFlow flow_, float inward_, float steepness_) {
	vec2 stretch_ = vec2(1.0 / 24.0, 1.0 / 6.0);
	vec2 noise_ = vec2(buoyancy_pattern((flow_.first - buoyancy_center.xz) * stretch_).g, buoyancy_pattern((flow_.second - buoyancy_center.xz) * stretch_).g);
	return inward_ < steepness_ * (0.06 + 0.04 * dot(noise_, flow_.weights));
}

// Metres by which `along` is past `distances` towards the source, and towards the mouth.
vec2 buoyancy_past(vec2 distances_, float along_) {
	return (along_ - distances_) * vec2(-1.0, 1.0);
}

// The world height to draw it at, `along` metres from its source and `range` from the camera. It lies
// just over any other water, by as much as a depth buffer can tell.
float buoyancy_joined_height(float height_, float along_, vec4 color_, float range_) {
	vec2 is_in_ = step(0.0, buoyancy_past(vec2(buoyancy_joins[0].x, buoyancy_joins[1].x), along_));
	vec2 levels_ = max(vec2(height_), vec2(buoyancy_joins[0].w, buoyancy_joins[1].w)) - height_;
	float layers_ = 8.0 * color_.r + max(is_in_.x, is_in_.y);
	return height_ + max(is_in_.x * levels_.x, is_in_.y * levels_.y) + layers_ * (0.002 + 0.0002 * range_);
}

// How opaque it is there. Its sides fade too, wherever a lake is under them.
float buoyancy_joined_alpha(float along_, vec4 color_) {
	vec2 starts_ = vec2(buoyancy_joins[0].y, buoyancy_joins[1].y);
	vec2 lengths_ = abs(vec2(buoyancy_joins[0].z, buoyancy_joins[1].z) - starts_);
	vec2 alphas_ = 1.0 - smoothstep(0.0, 1.0, buoyancy_past(starts_, along_) / max(lengths_, 0.001));
	vec2 entered_ = smoothstep(0.0, 2.0, buoyancy_past(vec2(buoyancy_joins[0].x, buoyancy_joins[1].x), along_));
	return color_.a * alphas_.x * alphas_.y * mix(1.0, smoothstep(0.0, 0.6, color_.g), max(entered_.x, entered_.y));
}

// The depth to colour it by, so that it takes on the colour of the shallows that it runs into.
float buoyancy_joined_depth(float along_) {
	vec2 short_of_ = -buoyancy_past(vec2(buoyancy_joins[0].x, buoyancy_joins[1].x), along_);
	vec2 depths_ = buoyancy_joined_depths + 0.2 * max(short_of_, 0.0);
	return min(depths_.x, depths_.y);
}
