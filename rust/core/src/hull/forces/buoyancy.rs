//! Archimedes' principle: the water's pressure, ρ g × head, pressing inward on every wet face.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3;

use crate::hull::clip::WetFaces;
use crate::hull::lanes::Vec3x8;
use crate::spatial::Wrench;

pub(super) struct Hydrostatics {
    pub wrench: Wrench,
    /// m³ under water.
    pub volume: f32,
}

pub(super) struct BuoyancySums<S: Simd> {
    up: Vec3x8<S>,
    /// Per N/m³ of the water's weight.
    force: Vec3x8<S>,
    torque: Vec3x8<S>,
    volume: f32x8<S>,
}

impl<S: Simd> BuoyancySums<S> {
    #[inline(always)]
    pub fn new(simd: S, up: Vec3) -> Self {
        let none = Vec3x8::splat(simd, Vec3::ZERO);
        Self { up: Vec3x8::splat(simd, up), force: none, torque: none, volume: f32x8::splat(simd, 0.0) }
    }

    #[inline(always)]
    pub fn add(&mut self, faces: &WetFaces<S>) {
        self.force = self.force.add_scaled(faces.normal, -faces.head);
        self.torque = self.torque - faces.head_moment.cross(faces.normal);
        // The column of water from each face up to the surface. One that faces up takes its column away.
        self.volume -= faces.area * faces.depth * faces.normal.dot(self.up);
    }

    /// In water that weighs `specific_weight` N/m³.
    #[inline(always)]
    pub fn total(&self, specific_weight: f32) -> Hydrostatics {
        let wrench = Wrench {
            linear: self.force.total() * specific_weight,
            angular: self.torque.total() * specific_weight,
        };
        Hydrostatics { wrench, volume: self.volume.reduce_sum().max(0.0) }
    }
}
