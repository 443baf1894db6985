// The level of a BuoyancyRiver at any place. waves.gdshaderinc includes this file.
//
// The search is that of water/river/ in the core, which explains it.

group_uniforms fed_by_buoyancy_water;
// buoyancy_land holds two texels for each of this many nodes of a tree, and then two for each
// cross-section. It is 0 for water that is no river.
uniform int buoyancy_river_nodes = 0;
group_uniforms;

// The height of a river where it has no water.
const float BUOYANCY_NO_RIVER = -1e6;

vec4 buoyancy_river_texel(int index_) {
	return texelFetch(buoyancy_land, ivec2(index_ % 1024, index_ / 1024), 0);
}

// Metres by which `local` is downstream of the cross-section whose first texel that is.
float buoyancy_river_lead(int texel_, vec2 local_) {
	return dot(local_ - buoyancy_river_texel(texel_).xz, buoyancy_river_texel(texel_ + 1).xy);
}

// The world height of the river's highest stretch at the world's (x, z) = `point`, without wakes.
float buoyancy_river_level(vec2 point_) {
	vec2 local_ = point_ - buoyancy_center.xz;
	float level_ = BUOYANCY_NO_RIVER;
	for (int i = 0; i < buoyancy_river_nodes; i++) {
		vec4 head_ = buoyancy_river_texel(2 * i);
		ivec2 range_ = 2 * (buoyancy_river_nodes + ivec2(buoyancy_river_texel(2 * i + 1).xy));
		if (distance(local_, head_.xy) > head_.z) {
			i += int(head_.w);
		} else if (range_.x < range_.y && buoyancy_river_lead(range_.x, local_) >= -0.002 && buoyancy_river_lead(range_.y, local_) <= 0.002) {
			for (int halving_ = 0; halving_ < 6 && range_.y - range_.x > 2; halving_++) {
				int middle_ = (range_.x + range_.y) / 4 * 2;
				range_ = buoyancy_river_lead(middle_, local_) >= 0.0 ? ivec2(middle_, range_.y) : ivec2(range_.x, middle_);
			}
			float past_ = max(buoyancy_river_lead(range_.x, local_), 0.0);
			float share_ = past_ / max(past_ + max(-buoyancy_river_lead(range_.y, local_), 0.0), 1e-9);
			vec4 section_ = mix(buoyancy_river_texel(range_.x), buoyancy_river_texel(range_.y), share_);
			vec2 ahead_ = normalize(mix(buoyancy_river_texel(range_.x + 1).xy, buoyancy_river_texel(range_.y + 1).xy, share_));
			if (abs(dot(local_ - section_.xz, vec2(-ahead_.y, ahead_.x))) <= section_.w + 0.002) {
				level_ = max(level_, buoyancy_center.y + section_.y);
			}
		}
	}
	return level_;
}
