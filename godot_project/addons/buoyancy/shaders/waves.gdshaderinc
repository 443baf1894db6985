// The surface of a BuoyancyWater or a BuoyancyRiver, for any shader. Give the material to the
// water's `material`, or call its `feed_material` each frame. Positions are in world space.
//
// The waves move water sideways, so most functions take a *rest* position: the (x, z) where that
// water would be on a flat sea. The clock is already in the phases, which the node works out in
// double precision, so they are as exact after days as after a second.
//
// Every local name in these includes ends in an underscore. On Forward+ and Mobile, Godot reads a
// uniform in place of any local of the same name, and so one of yours would silently spoil them.

group_uniforms fed_by_buoyancy_water;
uniform int buoyancy_wave_count = 0;
// xy: direction times wavenumber. z: amplitude. w: amplitude times steepness.
uniform vec4 buoyancy_waves[128];
uniform float buoyancy_phases[128];
// The middle of the mean surface.
uniform vec3 buoyancy_center;
// xy: the direction of the water's X axis. zw: its size, where 0 is endless.
uniform vec4 buoyancy_bounds = vec4(1.0, 0.0, 0.0, 0.0);
// Metres to the bottom, where 0 is bottomless.
uniform float buoyancy_depth = 0.0;
// For textures. xy: an offset that follows the current. z: the clock. All wrap at 1024.
uniform vec3 buoyancy_ripples;
uniform vec3 buoyancy_color : source_color = vec3(0.03, 0.24, 0.33);
uniform float buoyancy_clarity = 1.6;
uniform float buoyancy_foam = 1.0;
uniform bool buoyancy_underwater_view = false;
// x: the share of the sea that is white. y: the mean square of its slope. z: the deviation of the
// steepness of the wind's waves. w: how many of the waves, counted from the last, those are.
uniform vec4 buoyancy_wind;
// Metres between the vertices of the node's mesh, or 0 if they are rings around the camera.
uniform float buoyancy_cell = 0.25;
// The boats to keep dry. Three rows each take a world position to shares of its bounds, and a
// layer of the maps holds its bottom and its top.
uniform int buoyancy_hull_count = 0;
uniform vec4 buoyancy_hull_rows[48];
uniform float buoyancy_hull_layers[16];
uniform sampler2DArray buoyancy_hull_maps : filter_nearest, repeat_disable;
group_uniforms;

const float BUOYANCY_RING_CELLS = 48.0;

// The sea at one rest position, without wakes and ripples.
struct BuoyancySea {
	// Where that water is now.
	vec3 position;
	// Not of unit length: y is the area that a square metre of water has been squeezed into.
	vec3 normal;
	// The steepness of the wind's waves times the cosine and the sine of their phase, in deviations.
	vec2 crests;
	// The share of the variance of `crests` that has not been faded out.
	float crests_shown;
	// What shelters and shallows multiply the open sea's waves by.
	float gain;
	// The share of the water that is under the foam of surf.
	float surf;
	// Metres from the mean level to the seabed, or BUOYANCY_BOTTOMLESS.
	float depth;
};

float buoyancy_angle(int index_, vec2 rest_) {
	return dot(buoyancy_waves[index_].xy, rest_ - buoyancy_center.xz) + buoyancy_phases[index_];
}

// Fades out a wave that samples `spacing` metres apart cannot show.
float buoyancy_fade(float wavenumber_, float spacing_) {
	return 1.0 - smoothstep(0.25 * TAU, 0.5 * TAU, wavenumber_ * spacing_);
}

#include "wakes.gdshaderinc"
#include "coast.gdshaderinc"
#include "river.gdshaderinc"

// As it would be with no land.
BuoyancySea buoyancy_open_sea(vec2 rest_, float spacing_) {
	vec3 moved_ = vec3(0.0);
	vec3 along_x_ = vec3(1.0, 0.0, 0.0);
	vec3 along_z_ = vec3(0.0, 0.0, 1.0);
	vec3 crests_ = vec3(0.0);
	int first_of_wind_ = buoyancy_wave_count - int(buoyancy_wind.w);
	for (int i = 0; i < buoyancy_wave_count; i++) {
		vec4 wave_ = buoyancy_waves[i];
		float wavenumber_ = length(wave_.xy);
		float angle_ = buoyancy_angle(i, rest_);
		float fade_ = buoyancy_fade(wavenumber_, spacing_);
		vec2 turn_ = vec2(cos(angle_), sin(angle_)) * fade_;
		vec2 sideways_ = wave_.xy * (wave_.w / wavenumber_);
		moved_ += vec3(-sideways_.x * turn_.y, wave_.z * turn_.x, -sideways_.y * turn_.y);
		vec3 change_ = vec3(sideways_.x * turn_.x, wave_.z * turn_.y, sideways_.y * turn_.x);
		along_x_ -= change_ * wave_.x;
		along_z_ -= change_ * wave_.y;
		float steepness_ = i < first_of_wind_ ? 0.0 : wave_.z * wavenumber_;
		crests_ += steepness_ * vec3(turn_, 0.5 * steepness_ * fade_ * fade_);
	}
	float deviation_ = max(buoyancy_wind.z, 0.000001);
	vec3 position_ = vec3(rest_.x, buoyancy_center.y, rest_.y) + moved_;
	return BuoyancySea(position_, cross(along_z_, along_x_), crests_.xy / deviation_, crests_.z / (deviation_ * deviation_), 1.0, 0.0, BUOYANCY_BOTTOMLESS);
}

// Land changes only the height, so in a shelter the water still sways as the open sea would. Lay a
// texture at mix(position.xz, rest, min(gain, 1.0)) to keep it still.
BuoyancySea buoyancy_sea(vec2 rest_, float spacing_) {
	BuoyancySea sea_ = buoyancy_open_sea(rest_, spacing_);
	if (buoyancy_has_coast()) {
		// The slope comes from two more places close by. A loop keeps the compiled shader small.
		vec2 open_slope_ = -sea_.normal.xz / max(abs(sea_.normal.y), 0.01);
		float step_ = max(spacing_, 0.1);
		vec3 rises_ = vec3(0.0);
		BuoyancyCoast coast_;
		for (int i = 2; i >= 0; i--) {
			vec2 aside_ = step_ * vec2(float(i == 1), float(i == 2));
			coast_ = buoyancy_coast(sea_.position.xz + aside_, sea_.position.y - buoyancy_center.y + dot(open_slope_, aside_), spacing_);
			rises_ = vec3(coast_.rise, rises_.xy);
		}
		float kept_ = min(coast_.gain, 1.0);
		vec2 slope_ = (rises_.yz - rises_.x) / step_;
		vec3 normal_ = vec3(-slope_.x, 1.0, -slope_.y) * mix(1.0, sea_.normal.y, kept_);
		vec3 position_ = vec3(sea_.position.x, buoyancy_center.y + coast_.rise, sea_.position.z);
		sea_ = BuoyancySea(position_, normal_, sea_.crests * kept_, sea_.crests_shown, coast_.gain, coast_.foam, coast_.depth);
	}
	return sea_;
}

// The world height of the whole surface at a place where the open sea would be at `open`.
float buoyancy_height_from(vec3 open_, float spacing_) {
	float rise_ = open_.y - buoyancy_center.y;
	float limit_ = BUOYANCY_BOTTOMLESS;
	if (buoyancy_has_coast()) {
		BuoyancyCoast coast_ = buoyancy_coast(open_.xz, rise_, spacing_);
		rise_ = coast_.rise;
		limit_ = buoyancy_wave_limit(coast_.depth);
	}
	return buoyancy_center.y + clamp(rise_ + buoyancy_wake(open_.xz, spacing_).x, -limit_, limit_);
}

// The unit normal of a surface that has been tilted by another `slope` along x and z.
vec3 buoyancy_tilt(vec3 normal_, vec2 slope_) {
	// Where crests fold over, the normal would point down, or have no length.
	float up_ = max(abs(normal_.y), 0.01);
	return normalize(vec3(normal_.x - slope_.x * up_, up_, normal_.z - slope_.y * up_));
}

// Where the water that rests at `rest` is now. Pass a `spacing` of 0 for every wave in full.
vec3 buoyancy_position(vec2 rest_, float spacing_) {
	vec3 open_ = buoyancy_open_sea(rest_, spacing_).position;
	return vec3(open_.x, buoyancy_height_from(open_, spacing_), open_.z);
}

// xyz: the unit normal. w: how much the water is squeezed together, which peaks on crests and is 1
// where they fold.
vec4 buoyancy_normal_and_crest(vec2 rest_, float spacing_) {
	BuoyancySea sea_ = buoyancy_sea(rest_, spacing_);
	return vec4(buoyancy_tilt(sea_.normal, buoyancy_wake(sea_.position.xz, spacing_).yz), 1.0 - sea_.normal.y);
}

// The height of the surface above `point`, as get_water_height gives it. Beyond the banks of a river
// it is about BUOYANCY_NO_RIVER.
float buoyancy_height(vec2 point_) {
	vec2 rest_ = point_;
	vec3 found_ = buoyancy_open_sea(rest_, 0.0).position;
	for (int i = 0; i < 32 && distance(found_.xz, point_) > 0.0002; i++) {
		rest_ += point_ - found_.xz;
		found_ = buoyancy_open_sea(rest_, 0.0).position;
	}
	float height_ = buoyancy_height_from(vec3(point_.x, found_.y, point_.y), 0.0);
	return buoyancy_river_nodes > 0 ? height_ - buoyancy_center.y + buoyancy_river_level(point_) : height_;
}

// Whether a point is inside a boat. In `fragment`, discard the water there.
bool buoyancy_is_inside_hull(vec3 point_) {
	vec4 place_ = vec4(point_, 1.0);
	for (int i = 0; i < buoyancy_hull_count; i++) {
		vec3 share_ = vec3(
				dot(buoyancy_hull_rows[3 * i], place_),
				dot(buoyancy_hull_rows[3 * i + 1], place_),
				dot(buoyancy_hull_rows[3 * i + 2], place_));
		if (share_ == clamp(share_, 0.0, 1.0)) {
			vec2 span_ = textureLod(buoyancy_hull_maps, vec3(share_.xz, buoyancy_hull_layers[i]), 0.0).rg;
			if (share_.y > span_.x && share_.y < span_.y) {
				return true;
			}
		}
	}
	return false;
}

// For the node's own mesh. xy: the rest position of a vertex. z: the spacing of its neighbours.
// Large water is drawn as rings that follow the camera; each snaps to its own grid, so that
// vertices do not swim, and melts into the next towards its edge.
vec3 buoyancy_surface_point(vec3 vertex_, vec3 camera_) {
	vec2 x_axis_ = buoyancy_bounds.xy;
	mat2 to_world_ = mat2(x_axis_, vec2(-x_axis_.y, x_axis_.x));
	if (buoyancy_cell > 0.0) {
		return vec3(buoyancy_center.xz + to_world_ * vertex_.xz, buoyancy_cell);
	}
	vec2 eye_ = (camera_.xz - buoyancy_center.xz) * to_world_;
	float cell_ = vertex_.y;
	vec2 hole_ = round(eye_ / (4.0 * cell_)) * 4.0;
	vec2 index_ = round(eye_ / (2.0 * cell_)) * 2.0 + vertex_.xz;
	index_ = clamp(index_, hole_ - BUOYANCY_RING_CELLS, hole_ + BUOYANCY_RING_CELLS);
	vec2 away_ = abs(index_ - eye_ / cell_);
	float melt_ = smoothstep(0.6, 0.93, max(away_.x, away_.y) / BUOYANCY_RING_CELLS);
	vec2 local_ = (index_ - mod(index_, 2.0) * melt_) * cell_;

	away_ = abs(local_ - eye_);
	float spacing_ = 1.5 * max(away_.x, away_.y) / BUOYANCY_RING_CELLS;
	vec2 half_size_ = mix(vec2(1e9), 0.5 * buoyancy_bounds.zw, step(1e-6, buoyancy_bounds.zw));
	return vec3(buoyancy_center.xz + to_world_ * clamp(local_, -half_size_, half_size_), max(spacing_, 0.0625));
}

#ifdef BUOYANCY_SHADING
#include "detail.gdshaderinc"
#include "depths.gdshaderinc"
#ifdef BUOYANCY_RIVER
#include "flow.gdshaderinc"
#endif
#endif
