//! Clips every face against the water and sums what acts on the wet parts, eight faces at a time.
//!
//! Pressure is linear over a face, so the waterline cuts off one corner: the one whose sign differs
//! from the other two. The wet part is that corner, or the whole less that corner, which needs no
//! branch. Everything is in the body's axes, about its centre of mass.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use glam::{Mat3, Vec3};

use super::Solid;
use crate::WaterSample;
use crate::damper::Damper;

const LANES: usize = 8;
/// The suction behind a body over the pressure ahead of it. It gives a cube its drag coefficient
/// of 1.05 (Hoerner, Fluid-Dynamic Drag, ch. 3).
const SUCTION_SHARE: f32 = 0.3;

/// Eight faces. Unused lanes have no area.
#[derive(Clone, Debug, Default)]
pub(super) struct Batch {
    vertices: [[u16; LANES]; 3],
    corners: [[[f32; LANES]; 3]; 3],
    normal: [[f32; LANES]; 3],
    area: [f32; LANES],
}

/// Sorted by height, so that the batches of an upright hull's topsides are wholly dry and skipped.
pub(super) fn batches(solid: &Solid) -> Vec<Batch> {
    let mut faces: Vec<_> = solid.triangles.iter().zip(solid.triangles()).collect();
    let lowest = |[a, b, c]: [Vec3; 3]| a.y.min(b.y).min(c.y);
    faces.sort_by(|a, b| lowest(a.1).total_cmp(&lowest(b.1)));
    let batch = |faces: &[(&[u32; 3], [Vec3; 3])]| {
        let mut batch = Batch::default();
        for lane in 0..LANES {
            let (vertices, corners) = faces[lane.min(faces.len() - 1)];
            let (normal, double_area) =
                (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_and_length();
            batch.area[lane] = if lane < faces.len() { 0.5 * double_area } else { 0.0 };
            for i in 0..3 {
                batch.vertices[i][lane] = vertices[i] as u16;
                batch.normal[i][lane] = normal[i];
                (0..3).for_each(|axis| batch.corners[i][axis][lane] = corners[i][axis]);
            }
        }
        batch
    };
    faces.chunks(LANES).map(batch).collect()
}

/// The body and the coefficients.
pub(super) struct Setting {
    pub center_of_mass: Vec3,
    /// From the world's axes to the body's.
    pub to_body: Mat3,
    /// The water's velocity near the body, in world axes. Velocities are relative to it.
    pub stream: Vec3,
    pub velocity: Vec3,
    pub spin: Vec3,
    /// ρ g.
    pub specific_weight: f32,
    /// ½ ρ times each coefficient.
    pub pressure: f32,
    pub lift: f32,
    pub friction: f32,
}

/// Sums over the wet faces, with S the wet area, n the outward normal, r the arm and u the flow.
pub(super) struct Wetted {
    /// Hydrostatic.
    pub force: Vec3,
    pub torque: Vec3,
    pub volume: f32,
    /// Its flow force and torque are the drag at the present velocity.
    pub drag: Damper,
    /// Σ S and Σ S r².
    pub area: f32,
    pub polar_area: f32,
    /// Σ S n and Σ S |n|, axis by axis.
    pub open_area: Vec3,
    pub facing_area: Vec3,
    /// Σ S n² and Σ S (r × n)², axis by axis: how much water a motion pushes aside.
    pub sweep: [Vec3; 2],
    /// Σ S u and Σ S (r × n) (u · n).
    pub flow: [Vec3; 2],
}

type Triple<S> = [f32x8<S>; 3];

pub(super) fn measure(batches: &[Batch], setting: &Setting, water: &[WaterSample]) -> Wetted {
    dispatch!(Level::new(), simd => measure_with(simd, batches, setting, water))
}

#[inline(always)]
fn measure_with<S: Simd>(simd: S, batches: &[Batch], setting: &Setting, water: &[WaterSample]) -> Wetted {
    let zero = f32x8::splat(simd, 0.0);
    let none = [zero; 3];
    let [mut force, mut torque, mut drag_force, mut drag_torque, mut open, mut facing] = [none; 6];
    let (mut sweep, mut flow, mut matrix) = ([none; 2], [none; 2], [[zero; 6]; 6]);
    let [mut volume, mut area, mut polar_area, mut rubbing, mut polar_rubbing] = [zero; 5];
    let (center, up) = (splat(simd, setting.center_of_mass), splat(simd, setting.to_body.y_axis));

    for batch in batches {
        let heads = gather(simd, batch, water, |sample| sample.head);
        if !heads[0].max(heads[1]).max(heads[2]).simd_gt(0.0).any_true() {
            continue;
        }
        let part = WetPart::of(simd, heads);
        let (whole_area, normal) = (f32x8::load_array(simd, batch.area), load(simd, &batch.normal));
        let corners =
            [load(simd, &batch.corners[0]), load(simd, &batch.corners[1]), load(simd, &batch.corners[2])];
        let wet_area = whole_area * part.share;

        // Archimedes: the pressure ρ g h, integrated over the wet part.
        let mean_head = part.pressure[0] + part.pressure[1] + part.pressure[2];
        let pressed_at = add_scaled(blend(&corners, part.pressure), center, -mean_head);
        force = add_scaled(force, normal, -whole_area * mean_head);
        torque = add_scaled(torque, cross(pressed_at, normal), -whole_area);
        let depth = dot(gather(simd, batch, water, |sample| sample.depth), part.centroid);
        volume -= wet_area * depth * dot(normal, up);

        let arm = subtract(blend(&corners, part.centroid), center);
        let eddy = [
            dot(gather(simd, batch, water, |sample| sample.velocity.x), part.centroid) - setting.stream.x,
            dot(gather(simd, batch, water, |sample| sample.velocity.y), part.centroid) - setting.stream.y,
            dot(gather(simd, batch, water, |sample| sample.velocity.z), part.centroid) - setting.stream.z,
        ];
        let axes = setting.to_body;
        let eddy =
            blend(&[splat(simd, axes.x_axis), splat(simd, axes.y_axis), splat(simd, axes.z_axis)], eddy);
        let slip =
            subtract(cross(splat(simd, setting.spin), arm), subtract(eddy, splat(simd, setting.velocity)));
        let closing = dot(slip, normal);
        let sliding = add_scaled(slip, normal, -closing);
        let sliding_speed = dot(sliding, sliding).sqrt();

        // p = ½ ρ (C_p |v_n| + C_l |v_t|) v_n: cross-flow drag, and the lift of a plate at a small
        // angle. Suction cannot pass the static pressure, since air is drawn in: a transom runs dry.
        let ahead = wet_area * closing.abs().mul_add(setting.pressure, sliding_speed * setting.lift);
        let ventilated = whole_area * mean_head.max(0.0) * setting.specific_weight / (closing.abs() + 1e-9);
        let pressing = closing.simd_gt(0.0).select(ahead, (ahead * SUCTION_SHARE).min(ventilated));
        let friction = wet_area * sliding_speed * setting.friction;
        let drag = add_scaled(add_scaled(none, normal, -pressing * closing), sliding, -friction);
        let (lever, turning, reach) = (cross(arm, normal), cross(arm, drag), dot(arm, arm));
        let line = [normal[0], normal[1], normal[2], lever[0], lever[1], lever[2]];
        for row in 0..6 {
            let scaled = line[row] * pressing;
            for column in row..6 {
                matrix[row][column] = scaled.mul_add(line[column], matrix[row][column]);
            }
        }

        (area, polar_area) = (area + wet_area, wet_area.mul_add(reach, polar_area));
        (rubbing, polar_rubbing) = (rubbing + friction, friction.mul_add(reach, polar_rubbing));
        flow =
            [add_scaled(flow[0], eddy, wet_area), add_scaled(flow[1], lever, wet_area * dot(eddy, normal))];
        for axis in 0..3 {
            let projected = normal[axis] * wet_area;
            drag_force[axis] += drag[axis];
            drag_torque[axis] += turning[axis];
            open[axis] += projected;
            facing[axis] += projected.abs();
            sweep[0][axis] = projected.mul_add(normal[axis], sweep[0][axis]);
            sweep[1][axis] = (lever[axis] * wet_area).mul_add(lever[axis], sweep[1][axis]);
        }
    }

    let mut summed = [[0.0; 6]; 6];
    for row in 0..6 {
        for column in row..6 {
            summed[row][column] = matrix[row][column].reduce_sum();
            summed[column][row] = summed[row][column];
        }
    }
    let block = |top: usize, left: usize| {
        let column = |index: usize| Vec3::from_slice(&summed[left + index][top..]);
        Mat3::from_cols(column(0), column(1), column(2))
    };
    Wetted {
        force: total(force) * setting.specific_weight,
        torque: total(torque) * setting.specific_weight,
        volume: volume.reduce_sum().max(0.0),
        // Friction is small, so a bound on its matrix does in place of the matrix.
        drag: Damper {
            linear: block(0, 0) + Mat3::IDENTITY * rubbing.reduce_sum(),
            coupling: block(0, 3),
            angular: block(3, 3) + Mat3::IDENTITY * polar_rubbing.reduce_sum(),
            flow_force: total(drag_force),
            flow_torque: total(drag_torque),
        },
        area: area.reduce_sum(),
        polar_area: polar_area.reduce_sum(),
        open_area: total(open),
        facing_area: total(facing),
        sweep: [total(sweep[0]), total(sweep[1])],
        flow: [total(flow[0]), total(flow[1])],
    }
}

/// The part of a face under water, in barycentric coordinates λ.
struct WetPart<S: Simd> {
    /// Of the face's area.
    share: f32x8<S>,
    centroid: Triple<S>,
    /// ∫ head λ dA over the wet part, divided by the face's area.
    pressure: Triple<S>,
}

impl<S: Simd> WetPart<S> {
    #[inline(always)]
    fn of(simd: S, heads: Triple<S>) -> Self {
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let wet = [heads[0].simd_gt(0.0), heads[1].simd_gt(0.0), heads[2].simd_gt(0.0)];
        let mostly_wet = (wet[0] & wet[1]) | (wet[2] & (wet[0] | wet[1]));
        let lone = [wet[0] ^ mostly_wet, wet[1] ^ mostly_wet, wet[2] ^ mostly_wet];
        let lone_head = lone[0].select(heads[0], lone[1].select(heads[1], lone[2].select(heads[2], zero)));

        // How far the waterline lies from the lone corner along each edge. All 0 if no corner is lone.
        let is_cut = lone[0] | lone[1] | lone[2];
        let mut cuts = [zero; 3];
        let mut corner_share = mostly_wet.select(-one, one);
        for i in 0..3 {
            cuts[i] = (is_cut & !lone[i]).select(lone_head / (lone_head - heads[i]), zero);
            corner_share *= lone[i].select(one, cuts[i]);
        }
        let (whole, cut_sum) = (mostly_wet.select(one, zero), cuts[0] + cuts[1] + cuts[2]);
        let (share, head_sum) = (whole + corner_share, heads[0] + heads[1] + heads[2]);
        let per_share = one / (share * 3.0).max(1e-12);
        let mut part = Self { share, centroid: [zero; 3], pressure: [zero; 3] };
        for i in 0..3 {
            let toward = lone[i].select(-cut_sum + 3.0, cuts[i]);
            part.centroid[i] = corner_share.mul_add(toward, whole) * per_share;
            let cut_off = corner_share * lone_head * lone[i].select(toward + 1.0, toward);
            part.pressure[i] = whole.mul_add(head_sum + heads[i], cut_off) * (1.0 / 12.0);
        }
        part
    }
}

/// One number of the water at each corner of each face.
#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    batch: &Batch,
    water: &[WaterSample],
    read: impl Fn(&WaterSample) -> f32,
) -> Triple<S> {
    let mut values = [[0.0; LANES]; 3];
    for (values, vertices) in values.iter_mut().zip(&batch.vertices) {
        for (value, &vertex) in values.iter_mut().zip(vertices) {
            *value = read(&water[usize::from(vertex)]);
        }
    }
    load(simd, &values)
}

#[inline(always)]
fn load<S: Simd>(simd: S, rows: &[[f32; LANES]; 3]) -> Triple<S> {
    [f32x8::load_array(simd, rows[0]), f32x8::load_array(simd, rows[1]), f32x8::load_array(simd, rows[2])]
}

#[inline(always)]
fn splat<S: Simd>(simd: S, v: Vec3) -> Triple<S> {
    [f32x8::splat(simd, v.x), f32x8::splat(simd, v.y), f32x8::splat(simd, v.z)]
}

#[inline(always)]
fn total<S: Simd>(v: Triple<S>) -> Vec3 {
    Vec3::new(v[0].reduce_sum(), v[1].reduce_sum(), v[2].reduce_sum())
}

#[inline(always)]
fn dot<S: Simd>(a: Triple<S>, b: Triple<S>) -> f32x8<S> {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}

#[inline(always)]
fn cross<S: Simd>(a: Triple<S>, b: Triple<S>) -> Triple<S> {
    [a[1].mul_sub(b[2], a[2] * b[1]), a[2].mul_sub(b[0], a[0] * b[2]), a[0].mul_sub(b[1], a[1] * b[0])]
}

#[inline(always)]
fn subtract<S: Simd>(a: Triple<S>, b: Triple<S>) -> Triple<S> {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
fn add_scaled<S: Simd>(sum: Triple<S>, v: Triple<S>, scale: f32x8<S>) -> Triple<S> {
    [v[0].mul_add(scale, sum[0]), v[1].mul_add(scale, sum[1]), v[2].mul_add(scale, sum[2])]
}

#[inline(always)]
fn blend<S: Simd>(vectors: &[Triple<S>; 3], weights: Triple<S>) -> Triple<S> {
    let first = [vectors[0][0] * weights[0], vectors[0][1] * weights[0], vectors[0][2] * weights[0]];
    add_scaled(add_scaled(first, vectors[1], weights[1]), vectors[2], weights[2])
}
