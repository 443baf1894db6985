//! Samples a sea at a hull's hundred points for the price of sixteen.
//!
//! Over a patch that is small beside the waves, the water is nearly a polynomial. So it is sampled
//! on a 4 × 4 grid around the hull, and interpolated from there with cubics. Heights must be much
//! closer than that gives. They are corrected by how far the cubics' slopes miss the true ones on the
//! grid (Hermite interpolation), which makes them exact up to the seventh degree along each side.
//! The size of that correction also tells when the patch is too large, and every point must be sampled.

use std::f32::consts::TAU;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::Water;
use super::field::{Extent, Query};
use super::lanes::{LANES, LocalSea, Phases, exp_negative, sin_cos};
use super::sea::MIN_DETERMINANT;
use crate::WaterSample;

/// Fewer points are quicker to sample one by one.
const MIN_POINTS: usize = 2 * LANES + 1;
/// The grid along each side, from -1 to 1: the Chebyshev nodes, which spread the error most evenly.
const NODES: [f32; 4] = [-0.923_879_5, -0.382_683_43, 0.382_683_43, 0.923_879_5];
/// The slope at each node of ω(x) = Π (x − node), which is zero on the grid.
const NODE_SLOPES: [f32; 4] = [-1.306_563, 0.541_196_1, -0.541_196_1, 1.306_563];
/// The greatest |ω| on the patch.
const MAX_NODE_PRODUCT: f32 = 0.125;
/// Metres. With a larger correction, what is left after it could pass 5 mm.
const MAX_CORRECTION: f32 = 0.012;
/// Metres of error that waves too short for the grid may cause. The correction cannot see those.
const MAX_SHORT_WAVE_ERROR: f32 = 0.002;
/// Metres of pressure head that may be lost by fading the waves with depth along a straight line.
const MAX_FADING_ERROR: f32 = 0.015;

/// Fills `samples` and returns true, unless the patch is too large for these waves.
pub(super) fn sample(water: &Water, query: &Query, samples: &mut [WaterSample]) -> bool {
    let Some(sea) = water.sea.as_deref().filter(|_| query.offsets.len() >= MIN_POINTS) else { return false };
    let patch = Patch::around(&query.extent);
    // Interpolating a wave through n nodes misses by up to 2 a (k L / 2)ⁿ / n!, and twice that with
    // each node counted twice.
    let short_wave_error =
        sea.moments.eighth * patch.half_size.powf(8.0).element_sum() * (4.0 / (256.0 * 40_320.0));
    if short_wave_error > MAX_SHORT_WAVE_ERROR {
        return false;
    }
    let local = water.local_sea(sea, query.origin);
    dispatch!(Level::new(), simd => {
        match Fit::new(simd, &local, &patch, water.current) {
            Some(fit) => {
                fit.evaluate(simd, &patch, local.depth, query.offsets, samples);
                true
            }
            None => false,
        }
    })
}

/// The level rectangle around a body's points, relative to its origin.
pub(super) struct Patch {
    pub center: Vec2,
    /// Along the body's longest side as seen from above, and across it.
    pub axes: [Vec2; 2],
    pub half_size: Vec2,
    /// The heights between which the points lie.
    bottom: f32,
    top: f32,
}

impl Patch {
    pub fn around(extent: &Extent) -> Self {
        let half = 0.5 * (extent.high - extent.low);
        let center = extent.rotation * extent.low.midpoint(extent.high);
        let edges = [0, 1, 2].map(|axis| extent.rotation.col(axis) * half[axis]);
        let longer = |a: Vec2, b: Vec2| if a.length_squared() >= b.length_squared() { a } else { b };
        let along = longer(longer(edges[0].xz(), edges[1].xz()), edges[2].xz()).normalize_or(Vec2::X);
        let reach = |direction: Vec3| edges.iter().map(|edge| edge.dot(direction).abs()).sum::<f32>();
        let axes = [along, along.perp()];
        let half_size = Vec2::from(axes.map(|axis| reach(Vec3::new(axis.x, 0.0, axis.y)).max(0.01)));
        Self {
            center: center.xz(),
            axes,
            half_size,
            bottom: center.y - reach(Vec3::Y),
            top: center.y + reach(Vec3::Y),
        }
    }
}

/// One number at each node. The index along the patch runs fastest.
type Grid = [f32; LANES];

/// The water on the grid.
struct Fit {
    rise: Grid,
    /// For each side, how far the cubic's slope along it falls short, over [`NODE_SLOPES`].
    corrections: [Grid; 2],
    /// The depths between which the waves' motion and pressure are interpolated.
    depths: [f32; 2],
    /// At each of those depths: the head less the depth, and the three parts of the velocity.
    below: [[Grid; 4]; 2],
}

impl Fit {
    #[inline(always)]
    fn new<S: Simd>(simd: S, local: &LocalSea, patch: &Patch, current: Vec3) -> Option<Self> {
        let mut places = [[0.0; LANES]; 2];
        for node in 0..LANES {
            let offset = Vec2::new(NODES[node % 4], NODES[node / 4]) * patch.half_size;
            (places[0][node], places[1][node]) =
                (patch.center + patch.axes[0] * offset.x + patch.axes[1] * offset.y).into();
        }
        let phases = local.phases();
        let places = [f32x16::load_array(simd, places[0]), f32x16::load_array(simd, places[1])];
        let (rest, rough_rise) = local.rest_of::<S, 1>(simd, &phases, places);

        let shallowest = (local.depth - patch.top + rough_rise.reduce_min()).max(0.0);
        let deepest = (local.depth - patch.bottom + rough_rise.reduce_max()).max(shallowest + 0.01);
        // A chord misses exp(−k d) by up to (k Δd)² / 8.
        if local.sea.moments.second * (deepest - shallowest).powi(2) / 8.0 > MAX_FADING_ERROR {
            return None;
        }
        let depths = [shallowest, deepest];
        let OnGrid { rise, slope, below } = OnGrid::sum(simd, local, &phases, rest, depths, current);

        // The slopes of the cubics through the heights, along each side.
        let (heights, derivative) = (Mat4::from_cols_array(&rise.into()), differentiation_matrix());
        let cubic_slopes = [derivative * heights, heights * derivative.transpose()];
        let (mut corrections, mut correction_size) = ([[0.0; LANES]; 2], 0.0);
        for side in 0..2 {
            let scaled_axis = patch.axes[side] * patch.half_size[side];
            let true_slope = slope[0].mul_add(scaled_axis.x, slope[1] * scaled_axis.y);
            let node_slopes =
                std::array::from_fn(|node| NODE_SLOPES[if side == 0 { node % 4 } else { node / 4 }]);
            let correction = (true_slope - f32x16::load_array(simd, cubic_slopes[side].to_cols_array()))
                / f32x16::load_array(simd, node_slopes);
            correction_size += MAX_NODE_PRODUCT * correction.abs().reduce_max();
            corrections[side] = correction.into();
        }
        (correction_size <= MAX_CORRECTION).then_some(Self { rise: rise.into(), corrections, depths, below })
    }

    /// `depth` is that of the body's origin below the mean level.
    #[inline(always)]
    fn evaluate<S: Simd>(
        &self,
        simd: S,
        patch: &Patch,
        depth: f32,
        offsets: &[Vec3],
        samples: &mut [WaterSample],
    ) {
        let per_depth = 1.0 / (self.depths[1] - self.depths[0]);
        let scaled_axes = [patch.axes[0] / patch.half_size.x, patch.axes[1] / patch.half_size.y];
        for (offsets, samples) in offsets.chunks(LANES).zip(samples.chunks_mut(LANES)) {
            let mut points = [[0.0; LANES]; 3];
            for (lane, offset) in offsets.iter().enumerate() {
                (points[0][lane], points[1][lane], points[2][lane]) = (*offset).into();
            }
            let x = f32x16::load_array(simd, points[0]) - patch.center.x;
            let z = f32x16::load_array(simd, points[2]) - patch.center.y;
            let (along, along_product) = cubic_weights(x.mul_add(scaled_axes[0].x, z * scaled_axes[0].y));
            let (across, across_product) = cubic_weights(x.mul_add(scaled_axes[1].x, z * scaled_axes[1].y));
            let mut weights = [x; LANES];
            for (node, weight) in weights.iter_mut().enumerate() {
                *weight = along[node % 4] * across[node / 4];
            }

            let rise = interpolate(&self.rise, &weights)
                + interpolate(&self.corrections[0], &weights) * along_product
                + interpolate(&self.corrections[1], &weights) * across_product;
            let depth = rise - f32x16::load_array(simd, points[1]) + depth;
            let share = (depth.max(0.0) - self.depths[0]) * per_depth;
            let mut values = [x; 4];
            for (index, value) in values.iter_mut().enumerate() {
                let upper = interpolate(&self.below[0][index], &weights);
                *value = (interpolate(&self.below[1][index], &weights) - upper).mul_add(share, upper);
            }
            let head = depth + values[0];
            for (lane, sample) in samples.iter_mut().enumerate() {
                let velocity = Vec3::new(values[1][lane], values[2][lane], values[3][lane]);
                *sample = WaterSample { depth: depth[lane], head: head[lane], velocity };
            }
        }
    }
}

/// The sum of the waves at the nodes.
struct OnGrid<S: Simd> {
    rise: f32x16<S>,
    /// Of the surface, along the world's x and z.
    slope: [f32x16<S>; 2],
    below: [[Grid; 4]; 2],
}

impl<S: Simd> OnGrid<S> {
    /// `rest` is where the water that is now at each node rests.
    #[inline(always)]
    fn sum(
        simd: S,
        local: &LocalSea,
        phases: &Phases,
        rest: [f32x16<S>; 2],
        depths: [f32; 2],
        current: Vec3,
    ) -> Self {
        let zero = f32x16::splat(simd, 0.0);
        let [mut rise, mut fall_x, mut fall_z, mut xx, mut xz, mut zz] = [zero; 6];
        let mut below = [[zero, zero + current.x, zero + current.y, zero + current.z]; 2];
        // Four waves at the first depth, then the same at the second.
        let fading_depths = f32x16::load_array(simd, std::array::from_fn(|lane| depths[lane / 4 % 2]));
        for (group, phases) in local.sea.groups.iter().zip(phases) {
            let fades = exp_negative(group.spread::<S, 4>(simd, 0).wavenumber * fading_depths);
            for index in 0..4 {
                let wave = group.spread::<S, 1>(simd, index);
                let (sin, cos) = sin_cos(&wave, f32x16::splat(simd, phases[index]), rest);
                let (height, quadrature) = (cos * wave.amplitude, sin * wave.amplitude);
                rise += height;
                fall_x = quadrature.mul_add(wave.turns[0], fall_x);
                fall_z = quadrature.mul_add(wave.turns[1], fall_z);
                xx = cos.mul_add(wave.squeeze[0], xx);
                xz = cos.mul_add(wave.squeeze[1], xz);
                zz = cos.mul_add(wave.squeeze[2], zz);
                let at_surface = [height, cos * wave.orbit[0], sin * wave.orbit[1], cos * wave.orbit[2]];
                for (level, sums) in below.iter_mut().enumerate() {
                    for (sum, value) in sums.iter_mut().zip(at_surface) {
                        *sum = value.mul_add(fades[4 * level + index], *sum);
                    }
                }
            }
        }
        // The slope over rest positions is steeper in the world where crests squeeze the water together.
        let (xx, zz) = (-xx + 1.0, -zz + 1.0);
        let scale = (xx * zz - xz * xz).max(MIN_DETERMINANT).recip() * -TAU;
        let slope = [(zz * fall_x + xz * fall_z) * scale, (xx * fall_z + xz * fall_x) * scale];
        let mut grids = [[[0.0; LANES]; 4]; 2];
        for (grids, [head, x, y, z]) in grids.iter_mut().zip(below) {
            *grids = [(head - rise).into(), x.into(), y.into(), z.into()];
        }
        Self { rise, slope, below: grids }
    }
}

/// The weight of each of [`NODES`] in the cubic at `x` (Lagrange's basis), and ω(x).
#[inline(always)]
fn cubic_weights<S: Simd>(x: f32x16<S>) -> ([f32x16<S>; 4], f32x16<S>) {
    let gaps = [x - NODES[0], x - NODES[1], x - NODES[2], x - NODES[3]];
    let (first_two, last_two) = (gaps[0] * gaps[1], gaps[2] * gaps[3]);
    let weights = [
        gaps[1] * last_two * NODE_SLOPES[0].recip(),
        gaps[0] * last_two * NODE_SLOPES[1].recip(),
        gaps[3] * first_two * NODE_SLOPES[2].recip(),
        gaps[2] * first_two * NODE_SLOPES[3].recip(),
    ];
    (weights, first_two * last_two)
}

#[inline(always)]
fn interpolate<S: Simd>(grid: &Grid, weights: &[f32x16<S>; LANES]) -> f32x16<S> {
    let mut sum = weights[0] * grid[0];
    for node in 1..LANES {
        sum = weights[node].mul_add(grid[node], sum);
    }
    sum
}

/// Takes values at [`NODES`] to the slopes there of the cubic through them.
#[inline(always)]
fn differentiation_matrix() -> Mat4 {
    let entry = |row: usize, column: usize| {
        if row == column {
            (0..4).filter(|&other| other != row).map(|other| 1.0 / (NODES[row] - NODES[other])).sum()
        } else {
            NODE_SLOPES[row] / (NODE_SLOPES[column] * (NODES[row] - NODES[column]))
        }
    };
    let column =
        |column: usize| Vec4::new(entry(0, column), entry(1, column), entry(2, column), entry(3, column));
    Mat4::from_cols(column(0), column(1), column(2), column(3))
}
