// As sample/models/painted.tres, but the boat's white takes a colour, and its blue stripe turns white.
shader_type spatial;

uniform vec3 paint : source_color = vec3(1.0);

void vertex() {
	bool is_white = COLOR.b > 0.88;
	bool is_blue = COLOR.b - COLOR.r > 0.4;
	vec3 color = is_blue ? vec3(0.95) : COLOR.rgb;
	color = OUTPUT_IS_SRGB ? color : pow(color, vec3(2.2));
	COLOR.rgb = is_white ? paint : color;
}

void fragment() {
	ALBEDO = COLOR.rgb;
	ROUGHNESS = 0.6;
}
