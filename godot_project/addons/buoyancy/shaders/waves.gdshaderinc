// The waves of a BuoyancyWater, with its wakes and ripples, for any shader. Give the material to
// the water's `material`, or call its `feed_material` each frame. Positions are in world space.
//
// The waves move water sideways, so most functions take a *rest* position: the (x, z) where that
// water would be on a flat sea. The clock is already in the phases, which the node works out in
// double precision, so they are as exact after days as after a second.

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
};

float buoyancy_angle(int index, vec2 rest) {
	return dot(buoyancy_waves[index].xy, rest - buoyancy_center.xz) + buoyancy_phases[index];
}

// Fades out a wave that samples `spacing` metres apart cannot show.
float buoyancy_fade(float wavenumber, float spacing) {
	return 1.0 - smoothstep(0.25 * TAU, 0.5 * TAU, wavenumber * spacing);
}

#include "wakes.gdshaderinc"

BuoyancySea buoyancy_sea(vec2 rest, float spacing) {
	vec3 moved = vec3(0.0);
	vec3 along_x = vec3(1.0, 0.0, 0.0);
	vec3 along_z = vec3(0.0, 0.0, 1.0);
	vec3 crests = vec3(0.0);
	int first_of_wind = buoyancy_wave_count - int(buoyancy_wind.w);
	for (int i = 0; i < buoyancy_wave_count; i++) {
		vec4 wave = buoyancy_waves[i];
		float wavenumber = length(wave.xy);
		float angle = buoyancy_angle(i, rest);
		float fade = buoyancy_fade(wavenumber, spacing);
		vec2 turn = vec2(cos(angle), sin(angle)) * fade;
		vec2 sideways = wave.xy * (wave.w / wavenumber);
		moved += vec3(-sideways.x * turn.y, wave.z * turn.x, -sideways.y * turn.y);
		vec3 change = vec3(sideways.x * turn.x, wave.z * turn.y, sideways.y * turn.x);
		along_x -= change * wave.x;
		along_z -= change * wave.y;
		float steepness = i < first_of_wind ? 0.0 : wave.z * wavenumber;
		crests += steepness * vec3(turn, 0.5 * steepness * fade * fade);
	}
	float deviation = max(buoyancy_wind.z, 0.000001);
	vec3 position = vec3(rest.x, buoyancy_center.y, rest.y) + moved;
	return BuoyancySea(position, cross(along_z, along_x), crests.xy / deviation, crests.z / (deviation * deviation));
}

// The unit normal of a surface that has been tilted by another `slope` along x and z.
vec3 buoyancy_tilt(vec3 normal, vec2 slope) {
	// Where crests fold over, the normal would point down, or have no length.
	float up = max(abs(normal.y), 0.01);
	return normalize(vec3(normal.x - slope.x * up, up, normal.z - slope.y * up));
}

// Where the water that rests at `rest` is now. Pass a `spacing` of 0 for every wave in full.
vec3 buoyancy_position(vec2 rest, float spacing) {
	vec3 position = buoyancy_sea(rest, spacing).position;
	return position + vec3(0.0, buoyancy_wake(position.xz, spacing).x, 0.0);
}

// xyz: the unit normal. w: how much the water is squeezed together, which peaks on crests and is 1
// where they fold.
vec4 buoyancy_normal_and_crest(vec2 rest, float spacing) {
	BuoyancySea sea = buoyancy_sea(rest, spacing);
	return vec4(buoyancy_tilt(sea.normal, buoyancy_wake(sea.position.xz, spacing).yz), 1.0 - sea.normal.y);
}

// The height of the surface above `point`, as BuoyancyWater.get_water_height gives it.
float buoyancy_height(vec2 point) {
	vec2 rest = point;
	vec3 found = buoyancy_sea(rest, 0.0).position;
	for (int i = 0; i < 32 && distance(found.xz, point) > 0.0002; i++) {
		rest += point - found.xz;
		found = buoyancy_sea(rest, 0.0).position;
	}
	return found.y + buoyancy_wake(point, 0.0).x;
}

// Whether a point is inside a boat. In `fragment`, discard the water there.
bool buoyancy_is_inside_hull(vec3 point) {
	vec4 place = vec4(point, 1.0);
	for (int i = 0; i < buoyancy_hull_count; i++) {
		vec3 share = vec3(
				dot(buoyancy_hull_rows[3 * i], place),
				dot(buoyancy_hull_rows[3 * i + 1], place),
				dot(buoyancy_hull_rows[3 * i + 2], place));
		if (share == clamp(share, 0.0, 1.0)) {
			vec2 span = textureLod(buoyancy_hull_maps, vec3(share.xz, buoyancy_hull_layers[i]), 0.0).rg;
			if (share.y > span.x && share.y < span.y) {
				return true;
			}
		}
	}
	return false;
}

// For the node's own mesh. xy: the rest position of a vertex. z: the spacing of its neighbours.
// Large water is drawn as rings that follow the camera; each snaps to its own grid, so that
// vertices do not swim, and melts into the next towards its edge.
vec3 buoyancy_surface_point(vec3 vertex, vec3 camera) {
	vec2 x_axis = buoyancy_bounds.xy;
	mat2 to_world = mat2(x_axis, vec2(-x_axis.y, x_axis.x));
	if (buoyancy_cell > 0.0) {
		return vec3(buoyancy_center.xz + to_world * vertex.xz, buoyancy_cell);
	}
	vec2 eye = (camera.xz - buoyancy_center.xz) * to_world;
	float cell = vertex.y;
	vec2 hole = round(eye / (4.0 * cell)) * 4.0;
	vec2 index = round(eye / (2.0 * cell)) * 2.0 + vertex.xz;
	index = clamp(index, hole - BUOYANCY_RING_CELLS, hole + BUOYANCY_RING_CELLS);
	vec2 away = abs(index - eye / cell);
	float melt = smoothstep(0.6, 0.93, max(away.x, away.y) / BUOYANCY_RING_CELLS);
	vec2 local = (index - mod(index, 2.0) * melt) * cell;

	away = abs(local - eye);
	float spacing = 1.5 * max(away.x, away.y) / BUOYANCY_RING_CELLS;
	vec2 half_size = mix(vec2(1e9), 0.5 * buoyancy_bounds.zw, step(1e-6, buoyancy_bounds.zw));
	return vec3(buoyancy_center.xz + to_world * clamp(local, -half_size, half_size), max(spacing, 0.0625));
}

#ifdef BUOYANCY_SHADING
#include "detail.gdshaderinc"
#include "depths.gdshaderinc"
#endif
