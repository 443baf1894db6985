// Shapes the dinghy's flat sail. In the mesh, Y is up the mast and Z along the boom.
shader_type spatial;
render_mode cull_disabled;

// From -1, full to port, to 1.
uniform float belly = 0.0;
// From 0 to 1.
uniform float flapping = 0.0;

const float LUFF = 4.85;

// Metres to starboard. It is 0 along the mast and at the end of the boom.
float offset(vec2 place, float time) {
	float up = place.y / LUFF;
	float width = (2.62 + up) * (1.0 - up) + 0.06 * up;
	float aft = clamp(place.x / max(width, 0.05), 0.0, 1.0);
	float curve = 0.5 * aft * (1.0 - aft) * width * (0.5 + 0.5 * smoothstep(0.0, 0.2, up));
	float twist = 0.9 * aft * up * (1.0 - up);
	float ripple = sin(4.0 * place.x + 1.5 * place.y - 11.0 * time) * 0.25 * (curve + twist);
	return belly * (curve + twist) + flapping * ripple;
}

void vertex() {
	vec2 place = VERTEX.zy;
	VERTEX.x = offset(place, TIME);
	float along = offset(place + vec2(0.05, 0.0), TIME) - VERTEX.x;
	float upward = offset(place + vec2(0.0, 0.05), TIME) - VERTEX.x;
	NORMAL = normalize(vec3(0.05, -upward, -along));
}

void fragment() {
	ALBEDO = OUTPUT_IS_SRGB ? COLOR.rgb : pow(COLOR.rgb, vec3(2.2));
	BACKLIGHT = 0.4 * ALBEDO;
	ROUGHNESS = 0.9;
}
