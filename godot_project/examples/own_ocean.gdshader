shader_type spatial;

uniform float time;

varying vec2 angle;

void vertex() {
	angle = vec2(0.6 * VERTEX.x - 1.5 * time, 0.8 * VERTEX.z - 1.1 * time);
	VERTEX.y = 0.25 * sin(angle.x) + 0.15 * sin(angle.y);
	NORMAL = normalize(vec3(-0.15 * cos(angle.x), 1.0, -0.12 * cos(angle.y)));
}

void fragment() {
	float band = floor((0.25 * sin(angle.x) + 0.15 * sin(angle.y) + 0.4) * 7.0) / 5.0;
	ALBEDO = mix(vec3(0.01, 0.12, 0.35), vec3(0.1, 0.5, 0.65), band);
	ROUGHNESS = 0.5;
}
