//! The rings that spread from a hump of water: the problem of Cauchy and Poisson, by stationary phase.
//!
//! The hump holds waves of every length, and long ones travel faster. After the time t, those at the
//! distance r have the wavenumber k = g t² / 4 r², and the phase k r.
//!
//! `wakes.gdshaderinc` repeats [`LocalRipple::add_waves`].

use std::f32::consts::SQRT_2;

use fearless_simd::{f32x16, prelude::*};
use glam::{DVec2, Vec2, Vec3};

use super::sums::{LocalWaves, Points, Sums, die_away, limit_slope, ramp};
use super::{BodyId, Circle};
use crate::calibration::CRATER_DEPTH;
use crate::limits::Limit;
use crate::water::{DENSITY, Extent};

/// Times are in units of √(width / g). The hump has fallen by the first, and the rings are gone by the
/// second.
const HUMP_TIME: f32 = 8.0;
const LIFE: f32 = 40.0;
/// The longest waves that are kept, as k · width. Longer ones are too low to notice, and would race ahead.
const LONGEST: f32 = 0.15;

/// A hump of water that is let go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ripple {
    /// In the world. Its y does not matter.
    pub position: Vec3,
    /// See [`Self::RADIUS`].
    pub radius: f32,
    /// See [`Self::HEIGHT`].
    pub height: f32,
}

/// Who feels a ripple.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RippleKind {
    /// Every body and every query.
    Felt,
    /// All but the body that made it.
    MadeBy(BodyId),
    /// None. It shades the surface, and does not move it.
    OnlyDrawn,
}

impl Ripple {
    /// Metres.
    pub const RADIUS: Limit = Limit::new("radius", 0.01, 1000.0, 1.0);
    /// Metres; a hollow if negative. More than the radius acts as the radius.
    pub const HEIGHT: Limit = Limit::new("height", -100.0, 100.0, 0.0);

    /// The crater of a body of `mass` kg that falls in at `speed` m/s. `extent` is around its lift model.
    pub fn of_fall(position: Vec3, extent: &Extent, mass: f32, speed: f32) -> Self {
        let mut sides = (extent.high - extent.low).to_array();
        sides.sort_by(f32::total_cmp);
        // Floaters may all be in one place, and then only the mass tells of a size.
        let side = (sides[1] * sides[2]).sqrt().max((mass / DENSITY.default as f32).cbrt());
        let radius = Self::RADIUS.clamp((0.6 * side).into()) as f32;
        Self { position, radius, height: -(CRATER_DEPTH * speed * radius.sqrt()).min(0.5 * radius) }
    }
}

/// A ripple on its way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rings {
    kind: RippleKind,
    /// Where it started, and the m/s at which it drifts from there.
    place: DVec2,
    drift: Vec2,
    start: f64,
    /// With no centre or age.
    waves: LocalRipple,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LocalRipple {
    pub center: Vec2,
    /// The hump's standard deviation, in metres.
    pub width: f32,
    pub height: f32,
    /// √(g / width), per second.
    rate: f32,
    /// Seconds times that rate.
    pub age: f32,
}

impl Rings {
    pub fn new(
        ripple: Ripple,
        kind: RippleKind,
        (place, drift): (DVec2, Vec2),
        start: f64,
        gravity: f32,
    ) -> Self {
        let (width, height) = (0.5 * ripple.radius, ripple.height.clamp(-ripple.radius, ripple.radius));
        let waves =
            LocalRipple { center: Vec2::ZERO, width, height, rate: (gravity / width).sqrt(), age: 0.0 };
        Self { kind, place, drift, start, waves }
    }

    pub fn is_felt(&self) -> bool {
        self.kind != RippleKind::OnlyDrawn
    }

    pub fn is_felt_by(&self, viewer: Option<BodyId>) -> bool {
        viewer.is_none_or(|body| self.kind != RippleKind::MadeBy(body))
    }

    pub fn has_ended(&self, now: f64) -> bool {
        self.age(now) >= LIFE
    }

    /// The least radius is that of its foam.
    pub fn bounds(&self, now: f64) -> Circle {
        Circle {
            center: self.center(now),
            radius: self.waves.width * (0.5 * self.age(now) / LONGEST.sqrt()).max(4.2),
        }
    }

    pub fn local(&self, origin: DVec2, now: f64) -> LocalRipple {
        LocalRipple { center: (self.center(now) - origin).as_vec2(), age: self.age(now), ..self.waves }
    }

    fn center(&self, now: f64) -> DVec2 {
        self.place + self.drift.as_dvec2() * (now - self.start)
    }

    fn age(&self, now: f64) -> f32 {
        ((now - self.start) as f32 * self.waves.rate).max(0.0)
    }
}

impl LocalRipple {
    #[inline(always)]
    pub fn add_waves<S: Simd>(&self, points: &Points<S>, sums: &mut Sums<S>) {
        let Self { width, height, rate, age, .. } = *self;
        let splat = |value: f32| f32x16::splat(points.x.simd, value);
        // In widths.
        let (dx, dz) =
            ((points.x - self.center.x) * width.recip(), (points.z - self.center.y) * width.recip());
        let distance_squared = (dx * dx + dz * dz).max(1e-6);

        // Stationary phase holds only at a distance. In the middle, the hump swings and settles at about
        // the frequency of its strongest wave.
        if age < HUMP_TIME {
            let bell = (distance_squared * (-1.0 / 9.0) + 1.0).max(1e-6);
            let hump = LocalWaves {
                amplitude: bell * bell * bell * bell * die_away(splat(age / HUMP_TIME)) * height,
                phase: splat(1.1 * age),
                wavenumber: splat(1.2 / width),
                frequency: splat(1.1 * rate),
                direction: [splat(0.0); 2],
            };
            let fall = sums.add(&hump, points) * (-8.0 / (9.0 * width)) / bell;
            sums.slope[0] += fall * dx;
            sums.slope[1] += fall * dz;
        }

        let distance = distance_squared.sqrt();
        let shortness = (distance_squared.recip() * (0.25 * age * age)).min(6.0);
        let (wavenumber, spectrum) = (shortness * width.recip(), shortness * shortness * 0.5 + 1.0);
        let amplitude =
            shortness * (SQRT_2 * height) / (spectrum * (spectrum * (distance_squared + 1.0)).sqrt());
        let rings = LocalWaves {
            amplitude: limit_slope(amplitude, wavenumber)
                * ramp(shortness, LONGEST, 3.0 * LONGEST)
                * ramp(shortness, 6.0, 3.0)
                * ramp(splat(age), 0.0, 3.0)
                * die_away(splat((age / LIFE).powi(2))),
            phase: shortness * distance,
            wavenumber,
            frequency: shortness.sqrt() * rate,
            direction: [dx / distance, dz / distance],
        };
        sums.add(&rings, points);
    }
}
