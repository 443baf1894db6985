// The spray of a BoatWake. Each instance is a puff that starts as a sheet and breaks into drops.
shader_type spatial;
render_mode cull_disabled, depth_draw_never, skip_vertex_transform, specular_disabled;

// Green is smooth clouds and alpha specks, each of mean 0.5 and deviation 0.125.
uniform sampler2D patterns : filter_linear_mipmap, repeat_enable;

uniform vec3 color : source_color = vec3(0.92, 0.95, 0.97);

// x: the share of its life that is over. y: a random number. z: how far it shows.
varying flat vec3 puff;

void vertex() {
	float size = length(MODEL_MATRIX[0].xyz);
	vec3 center = MODELVIEW_MATRIX[3].xyz;
	// One that is about to fill the screen fades out.
	puff = vec3(INSTANCE_CUSTOM.xy, smoothstep(1.0, 4.0, length(center) / max(size, 0.0001)));
	vec2 turn = vec2(cos(40.0 * puff.y), sin(40.0 * puff.y));
	VERTEX = center + vec3(mat2(turn, vec2(-turn.y, turn.x)) * VERTEX.xy * size, 0.0);
	NORMAL = VIEW_MATRIX[1].xyz;
}

void fragment() {
	vec2 offset = 2.0 * UV - 1.0;
	float middle = max(1.0 - dot(offset, offset), 0.0);
	vec2 pattern = texture(patterns, UV * 0.5 + puff.y * vec2(17.0, 61.0)).ga * 8.0 - 4.0;
	float drops = smoothstep(-0.3, 0.5, 0.45 * pattern.x + pattern.y + 2.4 * middle - 1.7 - 2.4 * puff.x);
	float mist = 0.24 * middle * middle * (1.0 - puff.x) * clamp(1.0 + 0.4 * pattern.x, 0.0, 2.0);
	float fade = smoothstep(0.0, 0.04, puff.x) * (1.0 - smoothstep(0.7, 1.0, puff.x));
	ALBEDO = color;
	ALPHA = max(0.7 * drops * smoothstep(0.0, 0.25, middle), mist) * fade * puff.z;
	NORMAL = VIEW_MATRIX[1].xyz;
	ROUGHNESS = 0.9;
}

// Drops scatter light every way, and most of it onwards.
void light() {
	float onwards = clamp(-dot(VIEW, LIGHT), 0.0, 1.0);
	DIFFUSE_LIGHT += LIGHT_COLOR * ATTENUATION / PI * (0.65 + 0.8 * onwards * onwards * onwards);
}
