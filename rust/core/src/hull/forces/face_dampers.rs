//! Sums the drag on all wet faces into one [`Damper`].
//!
//! Each face is a damper along its normal and another along itself. That is the same as one that
//! acts in every direction, plus the difference along the normal, which is cheaper to sum.

use fearless_simd::{f32x8, prelude::*};
use glam::{DMat3, DVec3, Vec3};

use crate::hull::clip::WetFaces;
use crate::hull::lanes::Vec3x8;
use crate::loads::Damper;
use crate::spatial::Twist;

/// How eight faces move through the water.
pub(super) struct FaceMotion<S: Simd> {
    velocity: Vec3x8<S>,
    /// m/s along the outward normal.
    pub normal_speed: f32x8<S>,
    /// m/s along the face.
    pub sliding_speed: f32x8<S>,
}

impl<S: Simd> FaceMotion<S> {
    #[inline(always)]
    pub fn of(simd: S, faces: &WetFaces<S>, body: Twist) -> Self {
        let turning = Vec3x8::splat(simd, body.angular).cross(faces.arm);
        let velocity = turning - (faces.flow - Vec3x8::splat(simd, body.linear));
        let normal_speed = velocity.dot(faces.normal);
        let sliding = velocity.add_scaled(faces.normal, -normal_speed);
        Self { velocity, normal_speed, sliding_speed: sliding.dot(sliding).sqrt() }
    }
}

pub(super) struct FaceDampers<S: Simd> {
    force: Vec3x8<S>,
    torque: Vec3x8<S>,
    /// The upper half of Σ c l lᵀ, where l is the normal followed by the lever.
    along_normals: [[f32x8<S>; 6]; 6],
    /// The upper half of Σ c p pᵀ, where p is the arm followed by 1.
    all_ways: [[f32x8<S>; 4]; 4],
}

impl<S: Simd> FaceDampers<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let (zero, none) = (f32x8::splat(simd, 0.0), Vec3x8::splat(simd, Vec3::ZERO));
        Self { force: none, torque: none, along_normals: [[zero; 6]; 6], all_ways: [[zero; 4]; 4] }
    }

    /// `normal` and `sliding` are the faces' coefficients, in N·s/m.
    #[inline(always)]
    pub fn add(&mut self, faces: &WetFaces<S>, motion: &FaceMotion<S>, normal: f32x8<S>, sliding: f32x8<S>) {
        let difference = normal - sliding;
        let resisted = (motion.velocity * sliding).add_scaled(faces.normal, difference * motion.normal_speed);
        self.force = self.force - resisted;
        self.torque = self.torque - faces.arm.cross(resisted);

        let ([nx, ny, nz], [lx, ly, lz], [x, y, z]) = (faces.normal.0, faces.lever.0, faces.arm.0);
        add_outer(&mut self.along_normals, [nx, ny, nz, lx, ly, lz], difference);
        add_outer(&mut self.all_ways, [x, y, z, f32x8::splat(x.simd, 1.0)], sliding);
    }

    #[inline(always)]
    pub fn total(&self) -> Damper {
        let (along_normals, all_ways) =
            (symmetric_total(&self.along_normals), symmetric_total(&self.all_ways));
        let (coefficient, moment) = (all_ways[3][3], DVec3::from_slice(&all_ways[3]));
        let second_moment = block(&all_ways, 0, 0);
        // A turn ω moves the point at r with ω × r.
        let turning =
            DMat3::from_cols(DVec3::X.cross(moment), DVec3::Y.cross(moment), DVec3::Z.cross(moment));
        Damper {
            linear: block(&along_normals, 0, 0) + DMat3::IDENTITY * coefficient,
            coupling: block(&along_normals, 0, 3) + turning,
            angular: block(&along_normals, 3, 3) + DMat3::IDENTITY * second_moment.diagonal().element_sum()
                - second_moment,
            force: self.force.total().as_dvec3(),
            torque: self.torque.total().as_dvec3(),
        }
    }
}

/// Adds scale × v vᵀ to the upper half of `sums`.
#[inline(always)]
fn add_outer<S: Simd, const N: usize>(sums: &mut [[f32x8<S>; N]; N], v: [f32x8<S>; N], scale: f32x8<S>) {
    for row in 0..N {
        let scaled = v[row] * scale;
        for column in row..N {
            sums[row][column] = scaled.mul_add(v[column], sums[row][column]);
        }
    }
}

#[inline(always)]
fn symmetric_total<S: Simd, const N: usize>(upper: &[[f32x8<S>; N]; N]) -> [[f64; N]; N] {
    let mut total = [[0.0; N]; N];
    for row in 0..N {
        for column in row..N {
            total[row][column] = f64::from(upper[row][column].reduce_sum());
            total[column][row] = total[row][column];
        }
    }
    total
}

/// The 3 × 3 block of a symmetric matrix that starts at that row and column.
#[inline(always)]
fn block<const N: usize>(matrix: &[[f64; N]; N], top: usize, left: usize) -> DMat3 {
    let column = |index: usize| DVec3::from_slice(&matrix[left + index][top..]);
    DMat3::from_cols(column(0), column(1), column(2))
}
