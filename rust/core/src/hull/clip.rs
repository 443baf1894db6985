//! Finds the wet part of each face, eight faces at a time. It knows of no force.
//!
//! Pressure is linear over a face, so the waterline cuts off one corner: the one whose sign differs
//! from the other two. The wet part is that corner, or the whole less that corner, which needs no
//! branch.

use fearless_simd::{f32x4, f32x8, prelude::*};
use glam::{Mat3, Vec3};

use super::Solid;
use super::lanes::{LANES, Vec3x8};
use crate::WaterSample;

/// Eight faces. Unused lanes have no area.
#[derive(Clone, Debug, Default)]
pub(super) struct Batch {
    vertices: [[u16; LANES]; 3],
    corners: [[[f32; LANES]; 3]; 3],
    normal: [[f32; LANES]; 3],
    area: [f32; LANES],
}

/// Sorted by height, so that the batches above an upright hull's waterline are wholly dry and skipped.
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

/// The frame that wet faces are given in: the body's axes, about its centre of mass, moving with
/// the water.
pub(super) struct Frame {
    pub center_of_mass: Vec3,
    /// From the world's axes to the body's.
    pub to_body: Mat3,
    /// A typical velocity of the water near the body, in world axes.
    pub stream: Vec3,
}

/// The wet parts of eight faces.
pub(super) struct WetFaces<S: Simd> {
    /// m².
    pub area: f32x8<S>,
    /// Outward, and of unit length.
    pub normal: Vec3x8<S>,
    /// To the centroid.
    pub arm: Vec3x8<S>,
    /// arm × normal: the torque of one newton along the normal.
    pub lever: Vec3x8<S>,
    /// Metres from the surface down to the centroid.
    pub depth: f32x8<S>,
    /// ∫ head dA, in m³. The head is the pressure in metres of water.
    pub head: f32x8<S>,
    /// ∫ head × arm dA.
    pub head_moment: Vec3x8<S>,
    /// The water's velocity at the centroid, less [`Frame::stream`].
    pub flow: Vec3x8<S>,
}

/// The upright columns from eight faces to a plane above them. Those of a face that looks up are negative.
pub(super) struct FaceColumns<S: Simd> {
    /// m², seen from above.
    pub area: f32x8<S>,
    /// The centroid of the part of the face that is below the plane.
    pub foot: Vec3x8<S>,
    /// m³.
    pub volume: f32x8<S>,
    /// The volume times its centroid is `moment` + `rise` × up.
    pub moment: Vec3x8<S>,
    pub rise: f32x8<S>,
}

impl Batch {
    /// For the plane `up · p = level`. `None` if all eight faces are above it.
    #[inline(always)]
    pub fn columns_below<S: Simd>(&self, simd: S, up: Vec3x8<S>, level: f32) -> Option<FaceColumns<S>> {
        let corners = self.corners(simd);
        let depths = [-corners[0].dot(up) + level, -corners[1].dot(up) + level, -corners[2].dot(up) + level];
        let part = WetPart::of_any(simd, depths)?;
        let plan_area = -f32x8::load_array(simd, self.area) * Vec3x8::load(simd, &self.normal).dot(up);
        Some(FaceColumns {
            area: plan_area * part.share,
            foot: Vec3x8::blend(&corners, part.centroid),
            volume: plan_area * (part.head.0[0] + part.head.0[1] + part.head.0[2]),
            moment: Vec3x8::blend(&corners, part.head) * plan_area,
            rise: plan_area * part.head.dot(Vec3x8(depths)) * 0.5,
        })
    }

    /// `None` if all eight are dry. `water` has a sample for each vertex of the hull.
    #[inline(always)]
    pub fn clip<S: Simd>(&self, simd: S, frame: &Frame, water: &[WaterSample]) -> Option<WetFaces<S>> {
        let heads = [self.heads(simd, water, 0), self.heads(simd, water, 1), self.heads(simd, water, 2)];
        let part = WetPart::of_any(simd, heads)?;
        let (whole_area, normal) = (f32x8::load_array(simd, self.area), Vec3x8::load(simd, &self.normal));
        let corners = self.corners(simd);
        let center = Vec3x8::splat(simd, frame.center_of_mass);

        let mean_head = part.head.0[0] + part.head.0[1] + part.head.0[2];
        let arm = Vec3x8::blend(&corners, part.centroid) - center;
        let (mut world_flow, mut depth) = (Vec3x8::splat(simd, -frame.stream), f32x8::splat(simd, 0.0));
        for corner in 0..3 {
            let (flows, depths) = self.flows_and_depths(simd, water, corner);
            world_flow = world_flow.add_scaled(flows, part.centroid.0[corner]);
            depth = depths.mul_add(part.centroid.0[corner], depth);
        }
        let Mat3 { x_axis, y_axis, z_axis } = frame.to_body;
        let to_body = [Vec3x8::splat(simd, x_axis), Vec3x8::splat(simd, y_axis), Vec3x8::splat(simd, z_axis)];
        Some(WetFaces {
            area: whole_area * part.share,
            normal,
            arm,
            lever: arm.cross(normal),
            depth,
            head: whole_area * mean_head,
            head_moment: Vec3x8::blend(&corners, part.head).add_scaled(center, -mean_head) * whole_area,
            flow: Vec3x8::blend(&to_body, world_flow),
        })
    }

    #[inline(always)]
    fn corners<S: Simd>(&self, simd: S) -> [Vec3x8<S>; 3] {
        let [a, b, c] = &self.corners;
        [Vec3x8::load(simd, a), Vec3x8::load(simd, b), Vec3x8::load(simd, c)]
    }

    /// The head at one corner of each face.
    #[inline(always)]
    fn heads<S: Simd>(&self, simd: S, water: &[WaterSample], corner: usize) -> f32x8<S> {
        let mut heads = [0.0; LANES];
        for (head, &vertex) in heads.iter_mut().zip(&self.vertices[corner]) {
            *head = water[usize::from(vertex)].head;
        }
        f32x8::load_array(simd, heads)
    }

    /// The water's velocity and depth at one corner of each face. Each sample is read as one vector,
    /// and four are then transposed, which is quicker than reading each number by itself.
    #[inline(always)]
    fn flows_and_depths<S: Simd>(
        &self,
        simd: S,
        water: &[WaterSample],
        corner: usize,
    ) -> (Vec3x8<S>, f32x8<S>) {
        let mut halves = [[f32x4::splat(simd, 0.0); 4]; 2];
        for (half, vertices) in halves.iter_mut().zip(self.vertices[corner].chunks_exact(4)) {
            for (row, &vertex) in half.iter_mut().zip(vertices) {
                let WaterSample { velocity, depth, .. } = water[usize::from(vertex)];
                *row = f32x4::load_array(simd, velocity.extend(depth).to_array());
            }
            let [a, b, c, d] = *half;
            let (low, high) = ([a.zip_low(c), b.zip_low(d)], [a.zip_high(c), b.zip_high(d)]);
            *half = [
                low[0].zip_low(low[1]),
                low[0].zip_high(low[1]),
                high[0].zip_low(high[1]),
                high[0].zip_high(high[1]),
            ];
        }
        let [a, b] = halves;
        (Vec3x8([a[0].combine(b[0]), a[1].combine(b[1]), a[2].combine(b[2])]), a[3].combine(b[3]))
    }
}

/// The part of a face under water, in barycentric coordinates λ: a weight for each corner.
struct WetPart<S: Simd> {
    /// Of the face's area.
    share: f32x8<S>,
    centroid: Vec3x8<S>,
    /// ∫ head λ dA over the wet part, divided by the face's area.
    head: Vec3x8<S>,
}

impl<S: Simd> WetPart<S> {
    /// `None` if every corner is dry.
    #[inline(always)]
    fn of_any(simd: S, heads: [f32x8<S>; 3]) -> Option<Self> {
        if !heads[0].max(heads[1]).max(heads[2]).simd_gt(0.0).any_true() {
            return None;
        }
        let is_all_wet = heads[0].min(heads[1]).min(heads[2]).simd_gt(0.0).all_true();
        Some(if is_all_wet { Self::whole(simd, heads) } else { Self::of(simd, heads) })
    }

    /// What [`Self::of`] gives if every corner is wet.
    #[inline(always)]
    fn whole(simd: S, [a, b, c]: [f32x8<S>; 3]) -> Self {
        let (sum, twelfth) = (a + b + c, f32x8::splat(simd, 1.0 / 12.0));
        Self {
            share: f32x8::splat(simd, 1.0),
            centroid: Vec3x8::splat(simd, Vec3::splat(1.0 / 3.0)),
            head: Vec3x8([sum + a, sum + b, sum + c]) * twelfth,
        }
    }

    #[inline(always)]
    fn of(simd: S, heads: [f32x8<S>; 3]) -> Self {
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let wet = [heads[0].simd_gt(0.0), heads[1].simd_gt(0.0), heads[2].simd_gt(0.0)];
        let mostly_wet = (wet[0] & wet[1]) | (wet[2] & (wet[0] | wet[1]));
        let lone = [wet[0] ^ mostly_wet, wet[1] ^ mostly_wet, wet[2] ^ mostly_wet];
        let lone_head = lone[0].select(heads[0], lone[1].select(heads[1], lone[2].select(heads[2], zero)));

        // How far the waterline lies from the lone corner along each edge. All 0 if no corner is lone.
        // Their product is the corner's share of the area, which is negative if it is taken away.
        let is_cut = lone[0] | lone[1] | lone[2];
        let mut cuts = [zero; 3];
        let mut corner_share = mostly_wet.select(-one, one);
        for i in 0..3 {
            cuts[i] = (is_cut & !lone[i]).select(lone_head / (lone_head - heads[i]), zero);
            corner_share *= lone[i].select(one, cuts[i]);
        }

        // Over any triangle, the mean of two linear functions' product is (Σ f g + Σ f Σ g) / 12,
        // summed over its corners. The head is zero at the two corners on the waterline.
        let (whole, cut_sum) = (mostly_wet.select(one, zero), cuts[0] + cuts[1] + cuts[2]);
        let (share, head_sum) = (whole + corner_share, heads[0] + heads[1] + heads[2]);
        let per_share = one / (share * 3.0).max(1e-12);
        let mut part = Self { share, centroid: Vec3x8([zero; 3]), head: Vec3x8([zero; 3]) };
        for i in 0..3 {
            // λᵢ, summed over the corners of the triangle that is cut off.
            let weight = lone[i].select(-cut_sum + 3.0, cuts[i]);
            part.centroid.0[i] = corner_share.mul_add(weight, whole) * per_share;
            let cut_off = corner_share * lone_head * lone[i].select(weight + 1.0, weight);
            part.head.0[i] = whole.mul_add(head_sum + heads[i], cut_off) * (1.0 / 12.0);
        }
        part
    }
}
