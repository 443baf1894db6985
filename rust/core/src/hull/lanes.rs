//! Numbers and vectors for eight faces at once, in the processor's vector registers.
//!
//! Everything that touches these is inlined, so that it is compiled for the instructions that are
//! chosen at run time.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3;

pub(super) const LANES: usize = 8;

/// Three numbers for each face: a vector, or one value for each corner.
#[derive(Clone, Copy)]
pub(super) struct Vec3x8<S: Simd>(pub [f32x8<S>; 3]);

impl<S: Simd> Vec3x8<S> {
    #[inline(always)]
    pub fn splat(simd: S, v: Vec3) -> Self {
        Self([f32x8::splat(simd, v.x), f32x8::splat(simd, v.y), f32x8::splat(simd, v.z)])
    }

    #[inline(always)]
    pub fn load(simd: S, rows: &[[f32; LANES]; 3]) -> Self {
        Self([
            f32x8::load_array(simd, rows[0]),
            f32x8::load_array(simd, rows[1]),
            f32x8::load_array(simd, rows[2]),
        ])
    }

    /// The sum over the faces.
    #[inline(always)]
    pub fn total(self) -> Vec3 {
        Vec3::new(self.0[0].reduce_sum(), self.0[1].reduce_sum(), self.0[2].reduce_sum())
    }

    #[inline(always)]
    pub fn dot(self, Self(b): Self) -> f32x8<S> {
        self.0[0].mul_add(b[0], self.0[1].mul_add(b[1], self.0[2] * b[2]))
    }

    #[inline(always)]
    pub fn cross(self, Self(b): Self) -> Self {
        let a = self.0;
        Self([
            a[1].mul_sub(b[2], a[2] * b[1]),
            a[2].mul_sub(b[0], a[0] * b[2]),
            a[0].mul_sub(b[1], a[1] * b[0]),
        ])
    }

    /// self + v × scale.
    #[inline(always)]
    pub fn add_scaled(self, Self(v): Self, scale: f32x8<S>) -> Self {
        let sum = self.0;
        Self([v[0].mul_add(scale, sum[0]), v[1].mul_add(scale, sum[1]), v[2].mul_add(scale, sum[2])])
    }

    /// The sum of three vectors, each times one of `weights`.
    #[inline(always)]
    pub fn blend(vectors: &[Self; 3], Self(weights): Self) -> Self {
        (vectors[0] * weights[0]).add_scaled(vectors[1], weights[1]).add_scaled(vectors[2], weights[2])
    }
}

impl<S: Simd> Add for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, Self(b): Self) -> Self {
        Self([self.0[0] + b[0], self.0[1] + b[1], self.0[2] + b[2]])
    }
}

impl<S: Simd> Sub for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, Self(b): Self) -> Self {
        Self([self.0[0] - b[0], self.0[1] - b[1], self.0[2] - b[2]])
    }
}

impl<S: Simd> Mul<f32x8<S>> for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f32x8<S>) -> Self {
        Self([self.0[0] * scale, self.0[1] * scale, self.0[2] * scale])
    }
}
