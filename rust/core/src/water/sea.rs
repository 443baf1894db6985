//! A sum of Gerstner waves, evaluated one point at a time in doubles.
//!
//! The waves move water sideways, so the surface above a point is made of water that rests
//! somewhere else. Every query first finds that rest position.

use std::f64::consts::TAU;

use glam::{DMat2, DVec2, DVec3, Vec2};

use super::lanes::WaveGroup;
use super::wind::WAVES_IN_BAND;
use super::{MAX_LISTED_WAVES, Wave};
use crate::WaterSample;

/// The most waves in a sea: those listed by hand and those of the wind.
pub const MAX_SEA_WAVES: usize = MAX_LISTED_WAVES + WAVES_IN_BAND + 1;

/// Newton's method nearly always ends within these steps, but can cycle.
pub(super) const NEWTON_STEPS: usize = 5;
/// After that, plain iteration shrinks the error by the sharpness each step, without fail.
pub(super) const MAX_STEPS: usize = NEWTON_STEPS + 40;
/// Keeps Newton's step finite where crests fold.
pub(super) const MIN_DETERMINANT: f32 = 0.05;

/// Waves made ready for evaluation. Positions are (x, z), heights are above the mean level.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sea {
    pub(super) components: Vec<Component>,
    pub(super) groups: Vec<WaveGroup>,
    /// Σ steepness · k² · amplitude, which bounds the error left by a Newton step.
    pub(super) curvature: f32,
    pub(super) moments: Moments,
}

/// Sums of amplitude × kⁿ over the waves, which bound the error of interpolating them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Moments {
    pub second: f32,
    pub eighth: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Component {
    pub direction: DVec2,
    pub wavenumber: f64,
    pub frequency: f64,
    pub amplitude: f64,
    /// Metres of sideways motion: steepness · amplitude.
    pub sway: f64,
    pub phase: f64,
}

impl Component {
    pub fn angle(&self, rest: DVec2, time: f64) -> f64 {
        self.wavenumber * self.direction.dot(rest) - self.frequency * time + self.phase
    }
}

/// A wave with its time and a nearby origin folded into the phase, so that single precision is
/// enough: θ = wave_vector · (p − origin) + phase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LocalWave {
    /// k · direction.
    pub wave_vector: Vec2,
    /// Metres.
    pub amplitude: f32,
    /// steepness · amplitude.
    pub sway: f32,
    /// Radians, from 0 to 2π.
    pub phase: f32,
}

impl Sea {
    /// Deep-water waves under `gravity` m/s². It leaves out those that [`Wave::checked`] refuses,
    /// those of no height, and any past [`MAX_SEA_WAVES`].
    pub fn new(waves: impl IntoIterator<Item = Wave>, gravity: f64) -> Self {
        let components: Vec<Component> = waves
            .into_iter()
            .filter(|wave| wave.checked().is_ok() && wave.amplitude > 0.0)
            .take(MAX_SEA_WAVES)
            .map(|wave| Component {
                direction: wave.direction.normalize(),
                wavenumber: TAU / wave.wavelength,
                frequency: (gravity * TAU / wave.wavelength).sqrt(),
                amplitude: wave.amplitude,
                sway: wave.steepness * wave.amplitude,
                phase: wave.phase,
            })
            .collect();
        let curvature = components.iter().map(|c| c.sway * c.wavenumber * c.wavenumber).sum::<f64>() as f32;
        let moment = |power: i32| {
            components.iter().map(|c| c.amplitude * c.wavenumber.powi(power)).sum::<f64>() as f32
        };
        let moments = Moments { second: moment(2), eighth: moment(8) };
        Self { groups: components.chunks(4).map(WaveGroup::of).collect(), components, curvature, moments }
    }

    /// Whether it has no waves.
    pub fn is_flat(&self) -> bool {
        self.components.is_empty()
    }

    /// Σ steepness · k · amplitude. Above 1, crests can fold over.
    pub fn sharpness(&self) -> f64 {
        self.components.iter().map(|c| c.sway * c.wavenumber).sum()
    }

    /// Metres that no crest, trough or sideways motion exceeds.
    pub fn reach(&self) -> f64 {
        self.components.iter().map(|c| c.amplitude.max(c.sway)).sum()
    }

    /// Four standard deviations of the height, about the mean of the highest third of the waves.
    pub fn significant_height(&self) -> f64 {
        4.0 * self.components.iter().map(|c| 0.5 * c.amplitude * c.amplitude).sum::<f64>().sqrt()
    }

    /// The waves as a shader takes them.
    pub fn local_waves(&self, origin: DVec2, time: f64) -> impl Iterator<Item = LocalWave> {
        self.components.iter().map(move |c| LocalWave {
            wave_vector: (c.direction * c.wavenumber).as_vec2(),
            amplitude: c.amplitude as f32,
            sway: c.sway as f32,
            phase: c.angle(origin, time).rem_euclid(TAU) as f32,
        })
    }

    /// The height of the displaced surface above `point`.
    pub fn height(&self, point: DVec2, time: f64) -> f64 {
        self.rise(self.rest_of(point, time), time)
    }

    /// The unit normal of the displaced surface above `point`.
    pub fn normal(&self, point: DVec2, time: f64) -> DVec3 {
        let rest = self.rest_of(point, time);
        let (_, stretch) = self.drift(rest, time);
        let slope = |c: &Component| c.direction * (-c.amplitude * c.wavenumber * c.angle(rest, time).sin());
        let slope: DVec2 = self.components.iter().map(slope).sum();
        let along_x = DVec3::new(stretch.x_axis.x, slope.x, stretch.x_axis.y);
        let along_z = DVec3::new(stretch.y_axis.x, slope.y, stretch.y_axis.y);
        let normal = along_z.cross(along_x);
        normal.with_y(normal.y.abs()).normalize_or(DVec3::Y)
    }

    /// The water at `height` above `point`. Each wave's motion and pressure fade as exp(−k depth),
    /// with depth measured from the surface.
    pub fn sample(&self, point: DVec2, height: f64, time: f64) -> WaterSample {
        let rest = self.rest_of(point, time);
        let depth = self.rise(rest, time) - height;
        let (mut head, mut velocity) = (-height, DVec3::ZERO);
        for c in &self.components {
            let (sin, cos) = c.angle(rest, time).sin_cos();
            let fade = (-c.wavenumber * depth.max(0.0)).exp();
            let sideways = c.direction * c.sway * cos;
            velocity += DVec3::new(sideways.x, c.amplitude * sin, sideways.y) * c.frequency * fade;
            head += c.amplitude * cos * fade;
        }
        WaterSample { depth: depth as f32, head: head as f32, velocity: velocity.as_vec3() }
    }

    fn rise(&self, rest: DVec2, time: f64) -> f64 {
        self.components.iter().map(|c| c.amplitude * c.angle(rest, time).cos()).sum()
    }

    /// Where the water that rests at `rest` is now, and the derivative of that.
    fn drift(&self, rest: DVec2, time: f64) -> (DVec2, DMat2) {
        let (mut place, mut stretch) = (rest, DMat2::IDENTITY);
        for c in &self.components {
            let (sin, cos) = c.angle(rest, time).sin_cos();
            place -= c.direction * c.sway * sin;
            let squeeze = c.direction * c.sway * c.wavenumber * cos;
            stretch -= DMat2::from_cols(squeeze * c.direction.x, squeeze * c.direction.y);
        }
        (place, stretch)
    }

    fn rest_of(&self, point: DVec2, time: f64) -> DVec2 {
        let mut rest = point;
        for step in 0..MAX_STEPS {
            let (place, stretch) = self.drift(rest, time);
            let miss = point - place;
            if miss.length_squared() < 1e-12 {
                break;
            }
            let newton = step < NEWTON_STEPS && stretch.determinant() > f64::from(MIN_DETERMINANT);
            rest += if newton { stretch.inverse() * miss } else { miss };
        }
        rest
    }
}
