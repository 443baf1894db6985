//! The two tiling textures of the water's surface, as rows of red, green, blue and alpha bytes.
//!
//! They are made at start-up, so that an export which leaves out unreferenced files still has its water.
//! A channel that is called normal holds a number of mean 0 and deviation 1, as byte / 255 · 8 − 4.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, Vec4};

/// Pixels along each side.
pub const SIDE: usize = 256;
/// The wavelengths of [`fine_waves`] in one side. Its waves span an octave around that.
pub(super) const WAVES_IN_TILE: f64 = 17.0;

/// Waves that travel along +x, give or take 80°. Red and green are their slope along x and y, and blue
/// and alpha the same a quarter of a period later. Each pair is normal when taken together.
pub fn fine_waves() -> Vec<u8> {
    let turns: Vec<Vec2> = (0..SIDE).map(|step| Vec2::from_angle(TAU * step as f32 / SIDE as f32)).collect();
    let mut pixels = vec![Vec4::ZERO; SIDE * SIDE];
    let mut variance = 0.0;
    // Whole numbers of waves along both sides make it tile. The sum is taken along x first, for speed.
    for across in -24..=24 {
        let mut row = [Vec4::ZERO; SIDE];
        for along in 1..=24 {
            let cell = IVec2::new(along, across);
            let (direction, count) = cell.as_vec2().normalize_and_length();
            if !(12.0..=24.0).contains(&count) || direction.x < 0.17 {
                continue;
            }
            let chance = random(cell, 0);
            let slope = (-(1.0 - chance.x).ln()).sqrt() * direction.x.sqrt() / count;
            variance += 0.5 * slope * slope;
            for (x, sum) in row.iter_mut().enumerate() {
                let wave = Vec2::from_angle(TAU * chance.y).rotate(turns[along as usize * x % SIDE]) * slope;
                *sum += Vec4::from((direction * wave.x, direction * wave.y));
            }
        }
        for (y, pixels) in pixels.chunks_mut(SIDE).enumerate() {
            let turn = turns[(across * y as i32).rem_euclid(SIDE as i32) as usize];
            for (pixel, sum) in pixels.iter_mut().zip(row) {
                *pixel += sum * turn.x + Vec4::new(-sum.z, -sum.w, sum.x, sum.y) * turn.y;
            }
        }
    }
    pixels.iter().flat_map(|pixel| (pixel / variance.sqrt()).to_array().map(normal_byte)).collect()
}

/// Red is the lace of foam, green smooth clouds, and alpha specks; all three are normal. Blue is the
/// bright net that waves focus onto the bottom, from 0 to 1.
pub fn patterns() -> Vec<u8> {
    let points = || (0..SIDE * SIDE).map(|i| Vec2::new((i % SIDE) as f32, (i / SIDE) as f32) / SIDE as f32);
    let bent = |point: Vec2| point + clouds(point, 8, 1) * 0.035 + clouds(point, 24, 2) * 0.012;
    let cells: Vec<[Vec2; 3]> = points()
        .map(|point| {
            let bent = bent(point);
            [nearest_two(bent, 7, 3), nearest_two(bent, 19, 4), nearest_two(point, 32, 5)]
        })
        .collect();
    // Foam gathers on the walls between bubbles.
    let wall = |[first, second]: [f32; 2]| second - first;
    let lace = points().zip(&cells).map(|(point, [large, small, _])| {
        0.25 * clouds(point, 40, 6).x + 0.3 * clouds(point, 5, 7).x
            - wall(large.to_array())
            - 0.8 * wall(small.to_array())
    });
    let octaves = [(4, 1.0), (9, 0.9), (19, 0.7), (41, 0.5)];
    let cloud =
        points().map(|point| octaves.iter().map(|&(cells, gain)| gain * clouds(point, cells, 8).x).sum());
    let [lace, cloud, specks] =
        [made_normal(lace), made_normal(cloud), made_normal(cells.iter().map(|[_, _, fine]| -fine.x))];
    let net = |index: usize| (255.0 * (-7.0 * wall(cells[index][0].to_array())).exp()) as u8;
    (0..SIDE * SIDE).flat_map(|index| [lace[index], cloud[index], net(index), specks[index]]).collect()
}

/// Keeps the values' order, and gives them a normal distribution. A shader can then tell what share of
/// the pattern lies above any level.
fn made_normal(values: impl Iterator<Item = f32>) -> Vec<u8> {
    let mut ranked: Vec<(f32, usize)> = values.zip(0..).collect();
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut bytes = vec![0; ranked.len()];
    for (rank, &(_, index)) in ranked.iter().enumerate() {
        // The logistic curve is within 1% of the normal one when it is 1.7 times as steep.
        let share = (rank as f32 + 0.5) / ranked.len() as f32;
        bytes[index] = normal_byte((share / (1.0 - share)).ln() / 1.7);
    }
    bytes
}

fn normal_byte(value: f32) -> u8 {
    ((value / 8.0 + 0.5) * 255.0).round() as u8
}

/// Two channels of smooth noise from -1 to 1, with that many `cells` along each side.
fn clouds(point: Vec2, cells: i32, seed: u32) -> Vec2 {
    let point = point * cells as f32;
    let (corner, share) = (point.floor().as_ivec2(), point - point.floor());
    let blend = share * share * (3.0 - 2.0 * share);
    let at = |x: i32, y: i32| random(wrapped(corner + IVec2::new(x, y), cells), seed + cells as u32 * 16);
    at(0, 0).lerp(at(1, 0), blend.x).lerp(at(0, 1).lerp(at(1, 1), blend.x), blend.y) * 2.0 - 1.0
}

/// The distances, in cells, to the two nearest of points that are scattered one to a cell.
fn nearest_two(point: Vec2, cells: i32, seed: u32) -> Vec2 {
    let point = point * cells as f32;
    let mut nearest = Vec2::MAX;
    for index in 0..9 {
        let cell = point.floor().as_ivec2() + IVec2::new(index % 3 - 1, index / 3 - 1);
        let distance = point.distance_squared(cell.as_vec2() + random(wrapped(cell, cells), seed));
        nearest = Vec2::new(nearest.x.min(distance), nearest.y.min(nearest.x.max(distance)));
    }
    nearest.map(f32::sqrt)
}

/// For a cell that is at most one tile outside.
fn wrapped(cell: IVec2, cells: i32) -> IVec2 {
    cell.map(|index| index + if index < 0 { cells } else { -cells * i32::from(index >= cells) })
}

/// Two numbers from 0 to just under 1.
fn random(cell: IVec2, seed: u32) -> Vec2 {
    let key = (cell.x as u32).wrapping_add((cell.y as u32) << 10).wrapping_add(seed << 20);
    let bits = key.wrapping_add(1).wrapping_mul(2_654_435_761);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(2_246_822_519);
    let bits = (bits ^ (bits >> 13)).wrapping_mul(3_266_489_917);
    let bits = bits ^ (bits >> 16);
    Vec2::new((bits & 0xffff) as f32, (bits >> 16) as f32) / 65536.0
}
