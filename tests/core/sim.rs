//! A body on one water, for tests that call a lift model directly.

use buoyancy_core::drag::Damping;
use buoyancy_core::sim::integrate;
use buoyancy_core::water::Water;
use buoyancy_core::{Body, Inertia, Push, WaterSample};
use glam::Vec3;

pub const GRAVITY: f32 = 9.8;
pub const RAFT: Vec3 = Vec3::new(2.0, 0.6, 4.0);

pub struct Sim {
    pub body: Body,
    /// Of the body's origin.
    pub position: Vec3,
    pub water: Water,
    pub dt: f32,
    /// A force that the lift model knows nothing of, and its point in the body's space.
    pub load: (Vec3, Vec3),
    samples: Vec<WaterSample>,
    offsets: Vec<Vec3>,
}

impl Sim {
    pub fn new(inertia: Inertia, height: f32, rate: u32) -> Self {
        Self {
            body: Body::new(inertia, GRAVITY),
            position: Vec3::Y * height,
            water: Water::flat(0.0),
            dt: 1.0 / rate as f32,
            load: (Vec3::ZERO, Vec3::ZERO),
            samples: Vec::new(),
            offsets: Vec::new(),
        }
    }

    pub fn ticks(&self, seconds: f32) -> std::ops::Range<u32> {
        0..(seconds / self.dt).round() as u32
    }

    pub fn sample(&mut self, points: &[Vec3]) -> (&Body, &[WaterSample]) {
        self.offsets.clear();
        self.offsets.extend(points.iter().map(|&point| self.body.rotation * point));
        self.samples.resize(points.len(), WaterSample::DRY);
        self.water.sample(self.position, &self.offsets, &mut self.samples);
        (&self.body, &self.samples)
    }

    pub fn advance(&mut self, mut push: Push, damping: Damping) {
        push.add_at(self.body.arm(self.load.1), self.load.0);
        integrate(&mut self.body, &mut self.position, &push, damping, self.dt);
        self.water.time += f64::from(self.dt);
    }

    pub fn tilt_degrees(&self) -> f32 {
        self.body.rotation.y_axis.cross(Vec3::Y).length().atan2(self.body.rotation.y_axis.y).to_degrees()
    }
}
