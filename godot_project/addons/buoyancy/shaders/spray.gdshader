// The spray of a BoatWake. Each instance is a puff that starts as a sheet and breaks into drops.
shader_type spatial;
render_mode cull_disabled, depth_draw_never, skip_vertex_transform, specular_disabled;

// Green is smooth clouds and alpha specks, each of mean 0.5 and deviation 0.125.
uniform sampler2D patterns : filter_linear_mipmap, repeat_enable;

uniform vec3 color : source_color = vec3(0.92, 0.95, 0.97);

// x: the share of its life that is over. y: a random number. z: how far it shows.
varying flat vec3 puff;
// Above the place that it left the water at, in its own sizes.
varying float height;

void vertex() {
	float size = max(length(MODEL_MATRIX[0].xyz), 0.0001);
	vec3 center = MODELVIEW_MATRIX[3].xyz;
	// It faces the camera, and is drawn out along its flight: at first into a sheet, and then less.
	vec2 flight = MODELVIEW_MATRIX[0].xy / size;
	float sideways = length(flight);
	vec2 along = sideways > 0.001 ? flight / sideways : vec2(0.0, 1.0);
	float stretch = 1.0 + sideways * mix(1.8, 0.7, INSTANCE_CUSTOM.x);
	vec3 corner = vec3(mat2(along * stretch, vec2(-along.y, along.x) * 0.8) * VERTEX.xy * size, 0.0);
	VERTEX = center + corner;
	NORMAL = VIEW_MATRIX[1].xyz;
	height = (INSTANCE_CUSTOM.z + dot(corner, NORMAL)) / size;

	// One that is about to fill the screen fades out, and so does one that is seen from under water.
	float range = max(length(center), 0.0001);
	float from_below = (dot(center, NORMAL) - INSTANCE_CUSTOM.z) / range;
	puff = vec3(INSTANCE_CUSTOM.xy, smoothstep(1.5, 5.0, range / size) * (1.0 - smoothstep(0.06, 0.14, from_below)));
}

void fragment() {
	vec2 offset = 2.0 * UV - 1.0;
	float middle = max(1.0 - dot(offset, offset), 0.0);
	vec2 pattern = texture(patterns, UV * vec2(0.55, 0.7) + puff.y * vec2(17.0, 61.0)).ga * 8.0 - 4.0;
	// A puff grows as it flies and its drops do not, so finer specks take over.
	float finer = texture(patterns, UV * 1.3 + puff.y * vec2(43.0, 29.0)).a * 8.0 - 4.0;
	float turn = 0.5 * PI * smoothstep(0.1, 0.5, puff.x);
	float specks = pattern.y * cos(turn) + finer * sin(turn);
	float drops = smoothstep(-0.4, 0.7, 0.7 * pattern.x + specks + 2.4 * middle - 2.0 - 1.9 * puff.x);
	float mist = 0.22 * middle * middle * (1.0 - puff.x) * clamp(1.0 + 0.5 * pattern.x, 0.0, 2.0);
	float fade = smoothstep(0.0, 0.04, puff.x) * (1.0 - smoothstep(0.7, 1.0, puff.x)) * smoothstep(-0.08, 0.1 + 0.15 * puff.x, height);
	// Each has a shade of its own, or many together would be one flat white.
	ALBEDO = color * mix(vec3(0.74, 0.85, 0.9), vec3(1.0), clamp(fract(7.0 * puff.y) + 0.25 * pattern.x + 0.3 * height, 0.0, 1.0));
	ALPHA = max(0.7 * drops * smoothstep(0.0, 0.25, middle), mist) * fade * puff.z;
	NORMAL = VIEW_MATRIX[1].xyz;
	ROUGHNESS = 0.9;
}

// Drops scatter light every way, and most of it onwards.
void light() {
	float onwards = clamp(-dot(VIEW, LIGHT), 0.0, 1.0);
	DIFFUSE_LIGHT += LIGHT_COLOR * ATTENUATION / PI * (0.65 + 0.8 * onwards * onwards * onwards);
}
